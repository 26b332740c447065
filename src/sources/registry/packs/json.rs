//! A pack's `pack.json`, and the severity rubric of all packs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::NOT_GIVEN;
use crate::base::finding::{Code, Finding, Result, Source};
use crate::base::phrase::{list, shorten};
use crate::base::spelling;
use crate::base::text::fold;
use crate::config::Config;
use crate::files::parse;
use crate::sources::registry::Detection;
use crate::sources::registry::catalogue::{Declaration, Entry, value_place};
use crate::sources::registry::reader::RegistryReader;

/// The pack's own keys are looked for from the top of the file.
const TOP: usize = 0;

pub(super) struct Manifest {
    /// The pack's id, or else the name of its folder.
    pub code: String,
    pub name: Option<String>,
    pub applies_when: Vec<String>,
    pub tools: Vec<String>,
    /// Each is in the pack's family, and has the pack's conditions before its own.
    pub checks: Vec<Declaration>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object that describes a pack")]
struct ManifestKeys<'a> {
    id: String,
    name: String,
    version: String,
    applies_when: Vec<String>,
    tools: Vec<String>,
    #[serde(borrow)]
    checks: Vec<&'a RawValue>,
}

impl RegistryReader<'_> {
    pub(super) fn manifest(&mut self, source: &Arc<Source>, rubric: Option<&Rubric>) -> Result<Manifest> {
        let keys: ManifestKeys<'_> = parse::json_object(source)?;
        self.require_pack_keys(&keys, source);
        self.findings.extend(shape_findings(Object::Pack, source.text(), source, self.config));
        for check in &keys.checks {
            self.findings.extend(shape_findings(Object::Check, check.get(), source, self.config));
        }
        let code = if is_blank(&keys.id) { source.path().folder().name().to_owned() } else { keys.id };
        let conditions = self.conditions(&keys.applies_when, source, TOP);
        let mut checks = Vec::new();
        for entry in Entry::all_in_json(source, &keys.checks)? {
            let Some(declaration) = self.declare(entry, source) else { continue };
            self.require_check_keys(&declaration);
            if let Some(rubric) = rubric {
                self.findings.extend(rubric.compare(&declaration));
            }
            if self.claim_id(&declaration) {
                let applies_when = [conditions.clone(), declaration.applies_when].concat();
                checks.push(Declaration { family: code.clone(), applies_when, ..declaration });
            }
        }
        let name = if is_blank(&keys.name) { None } else { Some(keys.name) };
        Ok(Manifest { code, name, applies_when: keys.applies_when, tools: keys.tools, checks })
    }

    fn require_pack_keys(&mut self, keys: &ManifestKeys<'_>, source: &Arc<Source>) {
        for (key, is_missing) in [
            ("id", is_blank(&keys.id)),
            ("name", is_blank(&keys.name)),
            ("version", is_blank(&keys.version)),
            ("applies_when", keys.applies_when.is_empty()),
            ("checks", keys.checks.is_empty()),
        ] {
            if is_missing {
                let message = format!("the pack has no `{key}`");
                self.report(Code::IncompleteCheck, value_place(source, TOP, key), message);
            }
        }
    }

    fn require_check_keys(&mut self, declaration: &Declaration) {
        let Declaration { id, place, details, .. } = declaration;
        let needs_tool = matches!(details.detection, Some(Detection::Tool | Detection::Hybrid));
        for (key, is_missing) in [
            ("severity", details.severity.is_none()),
            ("confidence", details.confidence.is_none()),
            ("detection", details.detection.is_none()),
            ("tool", needs_tool && details.tool.is_none()),
        ] {
            if is_missing {
                self.report(Code::IncompleteCheck, place.clone(), format!("`{id}` has no `{key}`"));
            }
        }
    }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

// The severity rubric, which rates the checks of all packs.

pub(super) struct Rubric {
    source: Arc<Source>,
    entries: BTreeMap<String, RubricEntry>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a `severity` and a `confidence`")]
pub(super) struct Rating {
    pub severity: Option<String>,
    confidence: Option<String>,
    pub fix_confidence: Option<String>,
}

struct RubricEntry {
    rating: Rating,
    /// Where its object stands.
    span: Range<usize>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the `checks` that it rates")]
struct RubricKeys<'a> {
    #[serde(borrow)]
    checks: BTreeMap<String, &'a RawValue>,
}

impl Rubric {
    pub fn read(source: &Arc<Source>) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (id, raw) in parse::json_object::<RubricKeys<'_>>(source)?.checks {
            let rating = parse::json(source, raw.get())?;
            let start = source.offset_of(raw.get());
            entries.insert(id, RubricEntry { rating, span: start..start + raw.get().len() });
        }
        Ok(Self { source: Arc::clone(source), entries })
    }

    pub fn rating(&self, id: &str) -> Option<&Rating> {
        self.entries.get(id).map(|entry| &entry.rating)
    }

    /// The keys and values that its entries must not have.
    pub fn faults(&self, config: &Config) -> Vec<Finding> {
        let objects = self.entries.values().map(|entry| &self.source.text()[entry.span.clone()]);
        objects.flat_map(|text| shape_findings(Object::Rating, text, &self.source, config)).collect()
    }

    pub fn compare(&self, declaration: &Declaration) -> Vec<Finding> {
        let Declaration { id, place, details, .. } = declaration;
        let Some(RubricEntry { rating, span }) = self.entries.get(id.as_str()) else {
            let message = format!("`{id}` is not in the rubric");
            let help = format!("add its severity and confidence to `{}`", self.source.path());
            return vec![Finding::new(Code::RegistryMismatch, place.clone(), message).help(help)];
        };
        let mut findings = Vec::new();
        for (name, declared, rated) in [
            ("severity", &details.severity, &rating.severity),
            ("confidence", &details.confidence, &rating.confidence),
        ] {
            let rated = rated.as_deref().unwrap_or(NOT_GIVEN);
            if let Some(declared) = declared
                && !declared.eq_ignore_ascii_case(rated)
            {
                let message = format!("the {name} of `{id}` is `{rated}` here, but `{declared}` at {place}");
                let rated_at = value_place(&self.source, span.start, rated);
                findings.push(Finding::new(Code::RegistryMismatch, rated_at, message));
            }
        }
        findings
    }
}

// The keys that the objects of `pack.json` and the rubric may have, and what their values look like.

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
pub(super) fn shape_findings(
    object: Object,
    text: &str,
    source: &Arc<Source>,
    config: &Config,
) -> Vec<Finding> {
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
