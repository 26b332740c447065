//! Rewriting the ledger, with its comments and with every value that did not change as it was written.

pub mod comments;
mod fields;
mod tables;
#[cfg(test)]
mod tests;

use toml_edit::{DocumentMut, TomlError};

use self::tables::{Kind, NewTable, OldTables};
use crate::base::finding::{Place, Refusal, Result};
use crate::sources::ledger::{
    CheckRecord, Entry, ExclusionRecord, FORMAT, Ledger, RulingRecord, SurroundingsRecord,
};

/// One thing in the ledger's next version.
pub enum Row<'a> {
    /// A comment that names a file or a section. It parts the entries of neighbouring sections, so that
    /// branches which add to each of them merge.
    Landmark(&'a str),
    Entry(&'a Entry),
    Exclusion(&'a ExclusionRecord),
    Check(&'a CheckRecord),
    Ruling(&'a RulingRecord),
    Surroundings(&'a SurroundingsRecord),
}

const HEAD: &str = "# The verdict on each clause, and the wording that it was given for.\n\
                    # Edit it with `mustcov set` and `mustcov accept`, or by hand. Your comments are kept.\n";

impl Ledger {
    /// The text of a ledger that holds exactly these rows, in this order.
    pub fn rewrite(&self, rows: &[Row<'_>], reader: i64) -> Result<String> {
        let mut document = self.document()?;
        document.entry("reader").or_insert(reader.into());

        // Tables that were written inline become headed ones, which have no room for these comments.
        let of_inline_tables: String =
            Kind::ALL.iter().map(|kind| comments::of_inline_tables(&document, kind.key())).collect();
        let mut old = OldTables::take_from(&mut document);
        comments::tie_to_table_above(old.iter_mut());

        let mut new = Vec::new();
        let mut landmarks = String::new();
        for row in rows {
            let (kind, origin, fields) = match row {
                Row::Landmark(name) => {
                    landmarks.push_str(&comments::landmark(name));
                    continue;
                }
                Row::Entry(entry) => (Kind::Clause, entry.origin, fields::of_entry(entry)),
                Row::Exclusion(record) => (Kind::Excluded, record.origin, fields::of_exclusion(record)),
                Row::Check(record) => (Kind::Check, record.origin, fields::of_check(record)),
                Row::Ruling(record) => (Kind::Ruling, record.origin, fields::of_ruling(record)),
                Row::Surroundings(record) => {
                    (Kind::Surroundings, record.origin, fields::of_surroundings(record))
                }
            };
            let mut table = old.take(kind, origin).unwrap_or_default();
            fields::fill(&mut table, fields);
            new.push(NewTable { kind, table, landmarks: std::mem::take(&mut landmarks) });
        }

        let of_dropped_tables = comments::hand_on(old.iter(), new.iter_mut().map(|new| &mut new.table));
        let below_last_table = new.last_mut().map(|last| comments::untie(&mut last.table));
        tables::put_into(&mut document, new);

        let closing = [
            landmarks,
            below_last_table.unwrap_or_default(),
            of_dropped_tables,
            of_inline_tables,
            comments::in_space(Some(document.trailing())),
        ]
        .concat();
        document.set_trailing(if closing.is_empty() { closing } else { format!("\n{closing}") });
        Ok(document.to_string())
    }

    fn document(&self) -> Result<DocumentMut> {
        let text = self.source.text();
        let text = if text.trim().is_empty() { &format!("{HEAD}format = {FORMAT}\n") } else { text };
        text.parse().map_err(|error: TomlError| {
            Refusal::at(
                Place::File(self.path().clone()),
                format!("cannot edit the ledger: {}", error.message()),
                "correct the file",
            )
        })
    }
}
