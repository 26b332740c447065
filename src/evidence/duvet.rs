//! Duvet's annotations in source files: lines of keys, then lines of quoted text.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::{Annotation, Claim, Cursor, Found, Target};
use crate::config::DuvetType;
use crate::finding::Source;
use crate::text::{phrase, spelling};

const KEYS: [&str; 7] = ["source", "type", "level", "format", "reason", "feature", "tracking-issue"];

/// An annotation that is still being read.
struct Draft<'a> {
    first_line: &'a str,
    target: Option<&'a str>,
    kind: DuvetType,
    reasons: Vec<&'a str>,
    quote: Vec<&'a str>,
    /// What is wrong with it, and the remedy.
    fault: Option<(String, String)>,
}

pub(super) fn read(
    source: &Arc<Source>,
    [keys, quoted]: [&str; 2],
    default_type: DuvetType,
    found: &mut Found,
) {
    let (text, mut cursor, mut done) = (source.text(), Cursor::new(source), 0);
    for hit in memchr::memmem::find_iter(text.as_bytes(), keys) {
        if hit < done {
            continue;
        }
        let mut draft: Option<Draft<'_>> = None;
        for line in text[source.offset_of(cursor.line_at(hit))..].split('\n') {
            done = source.offset_of(line) + line.len();
            let line = line.trim();
            // One prefix may start with the other, as `#` and `#=` do.
            let words =
                line.strip_prefix(quoted).filter(|_| quoted.len() > keys.len() || !line.starts_with(keys));
            match (words, line.strip_prefix(keys).map(str::trim).filter(|rest| !is_banner(rest)), &mut draft)
            {
                (Some(words), _, Some(open)) => open.quote.push(words.trim()),
                (None, Some(entry), _) => {
                    let (key, value) = split_entry(entry);
                    if let Some(whole) = draft
                        .take_if(|open| !open.quote.is_empty() || (key == "source" && open.target.is_some()))
                    {
                        whole.finish(&mut cursor, found);
                    }
                    let fresh = || Draft {
                        first_line: line,
                        target: None,
                        kind: default_type,
                        reasons: Vec::new(),
                        quote: Vec::new(),
                        fault: None,
                    };
                    draft.get_or_insert_with(fresh).set(key, value);
                }
                _ => break,
            }
        }
        if let Some(whole) = draft {
            whole.finish(&mut cursor, found);
        }
    }
}

/// `//=====` and `//===- Title ---===//` are decoration.
fn is_banner(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['=', '-', '*'])
}

/// A line without a key is the target, even if its address holds a `=`.
fn split_entry(entry: &str) -> (&str, &str) {
    let keyed = entry.split_once('=').filter(|(key, _)| !key.contains(['/', '#', '.']));
    keyed.map_or(("source", entry), |(key, value)| (key.trim(), value.trim()))
}

impl<'a> Draft<'a> {
    fn set(&mut self, key: &str, value: &'a str) {
        match key.to_lowercase().as_str() {
            "source" => self.target = Some(value),
            "reason" => self.reasons.push(value),
            "type" => match DuvetType::deserialize(StrDeserializer::<Error>::new(&value.to_lowercase())) {
                Ok(kind) => self.kind = kind,
                Err(_) => {
                    let help = "use implementation, test, implication, exception or todo";
                    self.fault = Some((format!("`{value}` is no type of annotation"), help.to_owned()));
                }
            },
            known if KEYS.contains(&known) => {}
            _ => {
                let help = spelling::suggest(key, KEYS, &format!("use one of: {}", phrase::list(KEYS)));
                self.fault = Some((format!("`{key}` is no key of an annotation"), help));
            }
        }
    }

    fn finish(self, cursor: &mut Cursor<'_>, found: &mut Found) {
        let place = cursor.place(self.first_line);
        match (self.fault, self.target, Claim::of(self.kind)) {
            (Some((message, help)), ..) => found.broken(place, message, help),
            (None, None, _) => found.broken(
                place,
                "this annotation names no document",
                "start it with a line `DOCUMENT#SECTION`",
            ),
            (None, Some(target), Some(kind)) => {
                let reason = Some(self.reasons.join(" ")).filter(|reason| !reason.is_empty());
                found.annotations.push(Annotation {
                    kind,
                    place,
                    target: Target::quoting(target, self.quote.join(" ")),
                    reason,
                });
            }
            // `type=spec` states a requirement, and is no evidence for one.
            (None, Some(_), None) => {}
        }
    }
}
