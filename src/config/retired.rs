//! The keys that only the configs of earlier releases have. `migrate` removes them.

use std::sync::Arc;

use toml::de::DeTable;

use crate::base::finding::{Refusal, Source};

/// Each with the table that it stands in, if any.
pub const KEYS: [(Option<&str>, &str); 3] =
    [(None, "format"), (Some("findings"), "wrong-syntax"), (Some("findings"), "guessed-encoding")];

/// None if the config has no such key.
pub(super) fn refusal(source: &Arc<Source>) -> Option<Refusal> {
    let top = DeTable::parse(source.text()).ok()?.into_inner();
    KEYS.into_iter().find_map(|(table, key)| {
        let table = table.map_or(Some(&top), |name| top.get(name)?.get_ref().as_table())?;
        let (written, _) = table.get_key_value(key)?;
        let cause = format!("`{}` has the key `{key}`, which only an earlier mustcov took", source.path());
        Some(Refusal::unmigrated(source.place(written.span()), cause))
    })
}
