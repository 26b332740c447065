//! Duvet's exception and to-do files.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::{Annotation, Claim, Found, Quote, Target, line_at};
use crate::finding::{Result, Source};
use crate::inputs::parse;
use crate::text::fold;

/// Every TOML file that is not empty has one of these.
pub(super) const MARKERS: [&str; 3] = ["[", "=", "#"];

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
    let default_target = text_of(file.get_ref(), "target");
    for (offset, kind, table) in tables {
        let place = source.place_of(line_at(source.text(), offset));
        let Some(target) = text_of(table, "target").or(default_target.clone()) else {
            let help = "add `target = \"DOCUMENT#SECTION\"`";
            found.broken(place, "this table has no `target`, and neither has its file", help);
            continue;
        };
        let Some(words) = text_of(table, "quote") else {
            found.broken(
                place,
                "this table has no `quote`",
                "add the words of the standard that it is about",
            );
            continue;
        };
        let target = Target::Quote(Quote::new(&target, words));
        found.annotations.push(Annotation { kind, place, target, reason: text_of(table, "reason") });
    }
    Ok(())
}

fn text_of(table: &DeTable<'_>, key: &str) -> Option<String> {
    table.get(key).map(toml::Spanned::get_ref).and_then(DeValue::as_str).map(fold)
}
