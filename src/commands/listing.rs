//! What a catalogue says, apart from its layout, so that the file can be compared with what its command prints.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::base::CheckId;
use crate::base::finding::{Result, Source};
use crate::base::text::phrase::list;
use crate::sources::registry::catalogue::Catalogue;
use crate::sources::registry::declaration::Keys;

#[derive(Default, PartialEq)]
pub struct Listing {
    version: Option<String>,
    expressions: Option<serde_json::Value>,
    checks: Vec<Keys>,
}

/// How a later listing differs from an earlier one. If all lists are empty, something besides the checks does.
pub struct Difference {
    pub new: Vec<CheckId>,
    pub gone: Vec<CheckId>,
    pub changed: Vec<CheckId>,
}

impl Listing {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let catalogue = Catalogue::parse(source)?;
        let version = catalogue.version();
        let checks = catalogue.checks.into_iter().map(|entry| entry.keys).collect();
        Ok(Self { version, expressions: catalogue.expressions, checks })
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    /// The position, from 1, of the first check that has no id.
    pub fn first_without_id(&self) -> Option<usize> {
        self.checks.iter().position(|keys| keys.id().is_none()).map(|index| index + 1)
    }

    pub fn since(&self, earlier: &Self) -> Option<Difference> {
        if self == earlier {
            return None;
        }
        let before: HashMap<CheckId, &Keys> = earlier.by_id().collect();
        let mut new = Vec::new();
        let mut changed = Vec::new();
        for (id, keys) in self.by_id() {
            match before.get(&id) {
                None => new.push(id),
                Some(old) if *old != keys => changed.push(id),
                Some(_) => {}
            }
        }
        let now: HashSet<CheckId> = self.by_id().map(|(id, _)| id).collect();
        let gone = earlier.by_id().map(|(id, _)| id).filter(|id| !now.contains(id)).collect();
        Some(Difference { new, gone, changed })
    }

    fn by_id(&self) -> impl Iterator<Item = (CheckId, &Keys)> {
        self.checks.iter().filter_map(|keys| Some((keys.id()?, keys)))
    }
}

impl Difference {
    /// Labelled lines, as in `gone: K1, K2`.
    pub fn notes(&self) -> Vec<(&'static str, String)> {
        let kinds = [("new", &self.new), ("gone", &self.gone), ("changed", &self.changed)];
        let notes: Vec<_> = kinds
            .into_iter()
            .filter(|(_, ids)| !ids.is_empty())
            .map(|(label, ids)| (label, list(ids)))
            .collect();
        if notes.is_empty() {
            vec![("changed", "the order of the checks, the shared expressions or the version".to_owned())]
        } else {
            notes
        }
    }
}
