//! Duvet's exception and to-do files.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::{Annotation, Claim, Cursor, Found, Target};
use crate::finding::{Result, Source};
use crate::inputs::parse;
use crate::text::fold;

pub(super) fn read(source: &Arc<Source>, found: &mut Found) -> Result<()> {
    // Any other TOML file that the glob catches is none of our business, valid or not.
    let lower = source.text().to_lowercase();
    if !lower.contains("exception") && !lower.contains("todo") {
        return Ok(());
    }
    let Ok(file) = DeTable::parse(source.text()) else { return parse::toml::<toml::Table>(source).map(drop) };
    let mut tables = Vec::new();
    for (name, value) in file.get_ref() {
        let kind = match name.get_ref().to_lowercase().trim_end_matches('s') {
            "exception" => Claim::Exception,
            "todo" => Claim::Todo,
            _ => continue,
        };
        let all = value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array);
        tables.extend(
            all.iter().filter_map(|table| Some((table.span().start, kind, table.get_ref().as_table()?))),
        );
    }
    tables.sort_by_key(|(offset, ..)| *offset);
    let mut cursor = Cursor::new(source);
    for (offset, kind, table) in tables {
        let place = cursor.place(cursor.line_at(offset));
        match (
            text_of(table, "target").or_else(|| text_of(file.get_ref(), "target")),
            text_of(table, "quote"),
        ) {
            (Some(target), Some(quote)) => {
                found.annotations.push(Annotation {
                    kind,
                    place,
                    target: Target::quoting(&target, quote),
                    reason: text_of(table, "reason"),
                });
            }
            (None, _) => found.broken(
                place,
                "this table has no `target`, and neither has its file",
                "add `target = \"DOCUMENT#SECTION\"`",
            ),
            (_, None) => found.broken(
                place,
                "this table has no `quote`",
                "add the words of the standard that it is about",
            ),
        }
    }
    Ok(())
}

fn text_of(table: &DeTable<'_>, key: &str) -> Option<String> {
    table.get(key).map(toml::Spanned::get_ref).and_then(DeValue::as_str).map(fold)
}
