//! The severity rubric, which rates the checks of all packs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::NOT_GIVEN;
use crate::finding::{Code, Finding, Result, Source};
use crate::inputs::parse;
use crate::registry::declaration::{Declaration, value_place};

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
    offset: usize,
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
            entries.insert(id, Entry { rating, offset: source.offset_of(raw.get()) });
        }
        Ok(Self { source: Arc::clone(source), entries })
    }

    pub fn rating(&self, id: &str) -> Option<&Rating> {
        self.entries.get(id).map(|entry| &entry.rating)
    }

    pub fn compare(&self, declaration: &Declaration) -> Vec<Finding> {
        let Declaration { id, place, details, .. } = declaration;
        let Some(Entry { rating, offset }) = self.entries.get(id.as_str()) else {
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
                let rated_at = value_place(&self.source, *offset, rated);
                findings.push(Finding::new(Code::RegistryMismatch, rated_at, message));
            }
        }
        findings
    }
}
