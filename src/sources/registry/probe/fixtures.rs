//! Fixtures that stand in a catalogue.

use serde_json::Value;

use super::key::Key;
use crate::base::path::FilePath;
use crate::sources::registry::FileTable;
use crate::sources::registry::reader::Reader;

const HELP: &str = "give each file's path, in quotes, and its text, as in `{ \"docs/a.md\" = \"Text\" }`";

impl Reader<'_> {
    /// One table of files, or a list of them. If one is at fault, none is taken.
    pub(super) fn cases(&mut self, key: Key<'_>, value: &Value) -> Vec<FileTable> {
        let tables = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        tables.iter().map(file_table).collect::<Result<_, _>>().unwrap_or_else(|cause| {
            self.report_key(key, &cause, HELP);
            Vec::new()
        })
    }
}

fn file_table(value: &Value) -> Result<FileTable, String> {
    let file = |(name, text): (&String, &Value)| {
        let path = FilePath::new(name);
        if path.leads_outside() || path.as_str().is_empty() {
            return Err(format!("has `{name}`, which is no path inside the fixture"));
        }
        Ok((path, text.as_str().ok_or_else(|| format!("gives `{name}` no text"))?.to_owned()))
    };
    value.as_object().ok_or("is no table of files")?.iter().map(file).collect()
}
