//! The keys that the objects of `pack.json` and the rubric may have, and what their values look like.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::base::finding::{Code, Finding, Source};
use crate::base::text::phrase::{list, shorten};
use crate::base::text::{fold, spelling};
use crate::config::Config;
use crate::sources::registry::Detection;

const SEVERITIES: [&str; 5] = ["critical", "high", "medium", "low", "info"];
const CONFIDENCES: [&str; 3] = ["high", "medium", "low"];
/// In characters.
const LONGEST_VALUE_SHOWN: usize = 60;

#[derive(Clone, Copy)]
pub(super) enum Object {
    Pack,
    Check,
    Rating,
}

#[derive(Clone, Copy)]
enum Shape {
    PackId,
    CheckId,
    Version,
    Severity,
    Confidence,
    Detection,
    Flag,
    Text,
    Texts,
    Rules,
    /// Reading the object has made sure of it.
    AsRead,
}

impl Object {
    fn keys(self) -> &'static [(&'static str, Shape)] {
        match self {
            Self::Pack => &[
                ("id", Shape::PackId),
                ("name", Shape::AsRead),
                ("version", Shape::Version),
                ("applies_when", Shape::AsRead),
                ("tags", Shape::Texts),
                ("severity_floor", Shape::Severity),
                ("tools", Shape::AsRead),
                ("checks", Shape::AsRead),
            ],
            Self::Check => &[
                ("id", Shape::CheckId),
                ("severity", Shape::Severity),
                ("confidence", Shape::Confidence),
                ("detection", Shape::Detection),
                ("tool", Shape::Text),
                ("rule", Shape::Rules),
                ("fallback", Shape::Text),
                ("auto_fixable", Shape::Flag),
            ],
            Self::Rating => &[
                ("severity", Shape::Severity),
                ("confidence", Shape::Confidence),
                ("fix_confidence", Shape::Confidence),
            ],
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Pack => "a pack",
            Self::Check => "a pack's check",
            Self::Rating => "an entry of the rubric",
        }
    }
}

/// `text` is a slice of the source, and holds the object.
pub(super) fn findings(object: Object, text: &str, source: &Arc<Source>, config: &Config) -> Vec<Finding> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).unwrap_or_default();
    let mut fields: Vec<(&str, &str)> = fields.iter().map(|(key, raw)| (key.as_str(), raw.get())).collect();
    fields.sort_by_key(|(_, written)| source.offset_of(written));
    let mut findings = Vec::new();
    for (key, written) in fields {
        match object.keys().iter().find(|(known, _)| *known == key) {
            None => findings.push(unknown_key(object, key, written, source)),
            Some((_, shape)) if shape.fits(&serde_json::from_str(written).unwrap_or_default(), config) => {}
            Some((_, shape)) => {
                let message = format!("`{key}` cannot be {}", shorten(&fold(written), LONGEST_VALUE_SHOWN));
                let finding = Finding::new(Code::InvalidPack, source.place_of(written), message);
                findings.push(finding.help(shape.remedy(config)));
            }
        }
    }
    findings
}

fn unknown_key(object: Object, key: &str, value: &str, source: &Arc<Source>) -> Finding {
    let before = &source.text()[..source.offset_of(value)];
    let up_to_key = before.trim_end_matches(|c: char| c == ':' || c.is_whitespace());
    let start = up_to_key.strip_suffix('"').and_then(|inside| inside.rfind('"')).unwrap_or(up_to_key.len());
    let known = || object.keys().iter().map(|(known, _)| *known);
    let help = spelling::suggest(key, known(), &format!("use one of: {}", list(known())));
    let message = format!("`{key}` is no key of {}", object.name());
    Finding::new(Code::InvalidPack, source.place(start..up_to_key.len()), message).help(help)
}

impl Shape {
    fn fits(self, value: &Value, config: &Config) -> bool {
        let is_text = |test: &dyn Fn(&str) -> bool| value.as_str().is_some_and(test);
        let is_texts = || value.as_array().is_some_and(|items| items.iter().all(Value::is_string));
        match self {
            Self::PackId => is_text(&|id| is_id(id, "_-")),
            Self::CheckId => is_text(&|id| is_id(id, "_-.")),
            Self::Version => is_text(&is_version),
            Self::Severity => is_text(&|name| is_severity(name, config)),
            Self::Confidence => is_text(&|name| CONFIDENCES.contains(&name)),
            // A name that is none in any letter case is an `incomplete-check`.
            Self::Detection => {
                is_text(&|name| Detection::named(name).is_none_or(|known| known.name() == name))
            }
            Self::Flag => value.is_boolean(),
            Self::Text => value.is_string(),
            Self::Texts => is_texts(),
            Self::Rules => value.is_string() || is_texts(),
            Self::AsRead => true,
        }
    }

    fn remedy(self, config: &Config) -> String {
        let one_of = |names: &[&str]| format!("use one of: {}", list(names));
        match self {
            Self::PackId => "write `owner/name`, in lower-case letters, digits, `_` and `-`".to_owned(),
            Self::CheckId => {
                "write `group/name`, in lower-case letters, digits, `_`, `-` and, in the name, `.`".to_owned()
            }
            Self::Version => "write three numbers, as in `1.0.0`".to_owned(),
            Self::Severity if config.severity.is_empty() => one_of(&SEVERITIES),
            Self::Severity => {
                one_of(&Vec::from_iter(config.severity.iter().map(|known| known.name.as_str())))
            }
            Self::Confidence => one_of(&CONFIDENCES),
            Self::Detection => "write it in lower case".to_owned(),
            Self::Flag => "write `true` or `false`, without quotes".to_owned(),
            Self::Text | Self::AsRead => "give a string, or remove the key".to_owned(),
            Self::Texts => "give a list of strings".to_owned(),
            Self::Rules => "give a string or a list of strings, or remove the key".to_owned(),
        }
    }
}

/// `marks` are those that the part after the slash may hold.
fn is_id(id: &str, marks: &str) -> bool {
    let is_made_of = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9') || marks.contains(c))
    };
    id.split_once('/').is_some_and(|(group, name)| is_made_of(group, "_-") && is_made_of(name, marks))
}

fn is_version(version: &str) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    version.split('.').count() == 3 && version.split('.').all(is_number)
}

/// The config's severities, if it has any, take the place of the format's.
fn is_severity(name: &str, config: &Config) -> bool {
    if config.severity.is_empty() {
        return SEVERITIES.contains(&name);
    }
    config.severity.iter().any(|known| known.name.eq_ignore_ascii_case(name))
}
