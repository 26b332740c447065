//! The text of a ledger of format 1 or 2, rewritten in today's format. Its digests go, and its comments stay.

use std::sync::Arc;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::earlier::Earlier;
use crate::base::finding::Source;
use crate::commands::edit::write::{comments, remove, set};
use crate::sources::ledger::FORMAT;

/// What the ledger knew of the bases, and its text without that. None unless it is of an earlier format.
pub fn in_todays_format(ledger: &Arc<Source>) -> Option<(Earlier, String)> {
    let text = Some(ledger.text()).filter(|text| !text.trim().is_empty())?;
    let earlier: Earlier = toml::from_str(text).ok()?;
    let mut document: DocumentMut = match earlier.format {
        Some(1 | 2) => text.parse().ok()?,
        Some(_) => return None,
        None => {
            // Editors look for a `#:schema` line at the very top.
            let is_directive = |line: &&str| line.starts_with("#:") && line.ends_with('\n');
            let (above, rest) =
                text.split_at(text.split_inclusive('\n').take_while(is_directive).map(str::len).sum());
            format!("{above}format = {FORMAT}\n{rest}").parse().ok()?
        }
    };
    set(&mut document, "format", FORMAT.into());
    let of_inline_tables: String = ["clause", "check", "ruling", "surroundings"]
        .map(|key| comments::of_inline_tables(&document, key))
        .concat();
    let mut take = |key| -> Vec<Table> {
        document.remove(key).and_then(|item| item.into_array_of_tables().ok()).into_iter().flatten().collect()
    };
    let (mut clauses, mut exclusions) = (take("clause"), take("excluded"));
    let (mut applied, cited): (Vec<_>, Vec<_>) = take("ruling")
        .into_iter()
        .partition(|ruling| ruling.get("applied").and_then(Item::as_bool) == Some(true));
    let mut dropped = [cited, take("check"), take("surroundings")].concat();

    comments::tie_to_table_above(
        [&mut clauses, &mut exclusions, &mut applied, &mut dropped].into_iter().flatten(),
    );
    clauses.iter_mut().for_each(|clause| remove(clause, "judged"));
    for ruling in &mut applied {
        ["text", "digest"].into_iter().for_each(|key| remove(ruling, key));
    }
    let closing = comments::hand_on(
        dropped.iter(),
        [&mut clauses, &mut exclusions, &mut applied].into_iter().flatten(),
    );
    for (key, tables) in [("clause", clauses), ("excluded", exclusions), ("ruling", applied)] {
        let apart = tables.into_iter().map(|mut table| {
            let prefix = format!("\n{}", comments::above(&table));
            table.decor_mut().set_prefix(prefix);
            table
        });
        document.insert(key, Item::ArrayOfTables(ArrayOfTables::from_iter(apart)));
    }
    Some((earlier, format!("{document}\n{closing}{of_inline_tables}")))
}
