//! The severity rubric, which rates the checks of all packs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::NOT_GIVEN;
use super::shapes::{self, Object};
use crate::base::finding::{Code, Finding, Result, Source};
use crate::config::Config;
use crate::files::parse;
use crate::sources::registry::declaration::{Declaration, value_place};

pub(super) struct Rubric {
    source: Arc<Source>,
    entries: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a `severity` and a `confidence`")]
pub(super) struct Rating {
    pub severity: Option<String>,
    confidence: Option<String>,
    pub fix_confidence: Option<String>,
}

struct Entry {
    rating: Rating,
    /// Where its object stands.
    span: Range<usize>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the `checks` that it rates")]
struct Keys<'a> {
    #[serde(borrow)]
    checks: BTreeMap<String, &'a RawValue>,
}

impl Rubric {
    pub fn read(source: &Arc<Source>) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (id, raw) in parse::json_object::<Keys<'_>>(source)?.checks {
            let rating = parse::json(source, raw.get())?;
            let start = source.offset_of(raw.get());
            entries.insert(id, Entry { rating, span: start..start + raw.get().len() });
        }
        Ok(Self { source: Arc::clone(source), entries })
    }

    pub fn rating(&self, id: &str) -> Option<&Rating> {
        self.entries.get(id).map(|entry| &entry.rating)
    }

    /// The keys and values that its entries must not have.
    pub fn faults(&self, config: &Config) -> Vec<Finding> {
        let objects = self.entries.values().map(|entry| &self.source.text()[entry.span.clone()]);
        objects.flat_map(|text| shapes::findings(Object::Rating, text, &self.source, config)).collect()
    }

    pub fn compare(&self, declaration: &Declaration) -> Vec<Finding> {
        let Declaration { id, place, details, .. } = declaration;
        let Some(Entry { rating, span }) = self.entries.get(id.as_str()) else {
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
