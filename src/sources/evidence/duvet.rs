//! Duvet's annotations in source files, and its exception and to-do files.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use toml::de::{DeTable, DeValue};

use super::{Annotation, Found, Quote, Remarks, Target};
use crate::base::finding::{Result, Source};
use crate::base::text::{fold, line_at};
use crate::base::{phrase, spelling};
use crate::config::{DuvetStyle, DuvetType};
use crate::files::parse;

const KEYS: [&str; 7] = ["source", "type", "level", "format", "reason", "feature", "tracking-issue"];

enum Line<'a> {
    Entry { key: &'a str, value: &'a str },
    Quoted(&'a str),
    Other,
}

/// An annotation that is still being read.
struct Draft<'a> {
    first_line: &'a str,
    last_line: &'a str,
    target: Option<&'a str>,
    kind: DuvetType,
    reasons: Vec<&'a str>,
    issue: Option<&'a str>,
    feature: Option<&'a str>,
    quote: Vec<&'a str>,
    fault: Option<Malformed>,
}

struct Malformed {
    message: String,
    help: String,
}

pub(super) fn read(source: &Arc<Source>, style: &DuvetStyle, found: &mut Found) {
    let text = source.text();
    let mut read_up_to = 0;
    for marker in memchr::memmem::find_iter(text.as_bytes(), &style.key_prefix) {
        if marker >= read_up_to {
            read_up_to = read_run(source, source.offset_of(line_at(text, marker)), style, found);
        }
    }
}

/// Reads the annotations on the consecutive lines from `start` on. Returns the end of the last line looked at.
fn read_run(source: &Arc<Source>, start: usize, style: &DuvetStyle, found: &mut Found) -> usize {
    let mut drafts: Vec<Draft<'_>> = Vec::new();
    let mut end = start;
    for line in source.text()[start..].split('\n') {
        end = source.offset_of(line) + line.len();
        match (classify(line.trim(), style), drafts.last_mut()) {
            (Line::Quoted(""), Some(open)) if open.quote.is_empty() => {}
            (Line::Quoted(words), Some(open)) => open.quote.push(words),
            (Line::Entry { key, value }, Some(open)) if open.takes(key) => open.set(key, value),
            (Line::Entry { key, value }, _) => {
                let mut draft = Draft::new(line.trim(), style.default_type);
                draft.set(key, value);
                drafts.push(draft);
            }
            (Line::Quoted(_), None) | (Line::Other, _) => break,
        }
        if let Some(open) = drafts.last_mut() {
            open.last_line = line;
        }
    }
    for draft in drafts {
        draft.finish(source, found);
    }
    end
}

fn classify<'a>(line: &'a str, style: &DuvetStyle) -> Line<'a> {
    let entry = match (line.strip_prefix(&style.key_prefix), line.strip_prefix(&style.quote_prefix)) {
        (None, None) => return Line::Other,
        (None, Some(words)) => return Line::Quoted(words.trim()),
        // One prefix may start with the other, as `#` and `#=` do. Then the longer one counts.
        (Some(entry), Some(words)) if words.len() < entry.len() => return Line::Quoted(words.trim()),
        (Some(entry), _) => entry.trim(),
    };
    // `//=====` and `//===- Title ---===//` are decoration.
    if entry.is_empty() || entry.starts_with(['=', '-', '*']) {
        return Line::Other;
    }
    // A line without a key is the target, even if its address holds a `=`.
    match entry.split_once('=').filter(|(key, _)| !key.contains(['/', '#', '.'])) {
        Some((key, value)) => Line::Entry { key: key.trim(), value: value.trim() },
        None => Line::Entry { key: "source", value: entry },
    }
}

impl<'a> Draft<'a> {
    fn new(first_line: &'a str, kind: DuvetType) -> Self {
        Self {
            first_line,
            last_line: first_line,
            target: None,
            kind,
            reasons: Vec::new(),
            issue: None,
            feature: None,
            quote: Vec::new(),
            fault: None,
        }
    }

    /// A key after the quote, or a second target, starts the next annotation.
    fn takes(&self, key: &str) -> bool {
        self.quote.is_empty() && !(key == "source" && self.target.is_some())
    }

    fn set(&mut self, key: &str, value: &'a str) {
        match key.to_lowercase().as_str() {
            "source" => self.target = Some(value),
            "reason" => self.reasons.push(value),
            "tracking-issue" => self.issue = Some(value),
            "feature" => self.feature = Some(value),
            "type" => match DuvetType::deserialize(StrDeserializer::<Error>::new(&value.to_lowercase())) {
                Ok(kind) => self.kind = kind,
                Err(_) => {
                    let help = "use implementation, test, implication, exception or todo".to_owned();
                    self.fault =
                        Some(Malformed { message: format!("`{value}` is no type of annotation"), help });
                }
            },
            known if KEYS.contains(&known) => {}
            _ => {
                let help = spelling::suggest(key, KEYS, &format!("use one of: {}", phrase::list(KEYS)));
                self.fault = Some(Malformed { message: format!("`{key}` is no key of an annotation"), help });
            }
        }
    }

    fn finish(self, source: &Arc<Source>, found: &mut Found) {
        let place = source.place_of(self.first_line);
        if let Some(Malformed { message, help }) = self.fault {
            return found.broken(place, message, help);
        }
        let Some(target) = self.target else {
            let help = "start it with a line `DOCUMENT#SECTION`";
            return found.broken(place, "this annotation names no document", help);
        };
        let end = source.offset_of(self.last_line) + self.last_line.len();
        let start = self.quote.first().map_or(end, |words| source.offset_of(words));
        let target = Target::Quote(Quote::new(target, self.quote.join(" "), start..end));
        let remarks = Remarks {
            reason: Some(self.reasons.join(" ")).filter(|reason| !reason.is_empty()),
            issue: self.issue.map(str::to_owned),
            feature: self.feature.map(str::to_owned),
        };
        found.annotations.extend(Annotation::new(self.kind, place, target, remarks));
    }
}

// Duvet's exception and to-do files.

/// Every TOML file that is not empty has one of these.
pub(super) const TOML_MARKERS: [&str; 3] = ["[", "=", "#"];

pub(super) fn read_toml(source: &Arc<Source>, found: &mut Found) -> Result<()> {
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
