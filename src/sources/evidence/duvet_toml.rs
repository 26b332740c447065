//! Duvet's exception and to-do files.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::{Annotation, Found, Quote, Remarks, Target, line_at};
use crate::base::finding::{Result, Source};
use crate::base::text::fold;
use crate::config::DuvetType;
use crate::files::parse;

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
            "exception" => DuvetType::Exception,
            "todo" => DuvetType::Todo,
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
        let written = table.get("quote").map_or(offset..offset, |quote| quote.span());
        let target = Target::Quote(Quote::new(&target, words, written));
        let remarks = Remarks {
            reason: text_of(table, "reason"),
            issue: text_of(table, "tracking-issue").or_else(|| text_of(table, "tracking_issue")),
            feature: text_of(table, "feature"),
        };
        found.annotations.extend(Annotation::new(kind, place, target, remarks));
    }
    Ok(())
}

fn text_of(table: &DeTable<'_>, key: &str) -> Option<String> {
    match table.get(key)?.get_ref() {
        DeValue::String(text) => Some(fold(text)),
        DeValue::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
