//! Duvet's annotations in source files: lines of keys, then lines of quoted text.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::{Annotation, Found, Quote, Remarks, Target, line_at};
use crate::base::finding::Source;
use crate::base::text::{phrase, spelling};
use crate::config::{DuvetStyle, DuvetType};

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
