//! The names of clauses: an id names one, and a label all that have it.

use foldhash::HashMap;

use crate::base::index::TiSlice;
use crate::base::text::words;
use crate::base::{ClauseId, ClauseIndex, Label};
use crate::sources::standard::Clause;

pub struct Names {
    by_id: HashMap<ClauseId, ClauseIndex>,
    by_label: HashMap<LabelKey, Vec<ClauseIndex>>,
}

/// A label without its letter case and its kind of separators, since a function's name can hold `1_4_7` but not `1.4.7`.
#[derive(PartialEq, Eq, Hash)]
pub struct LabelKey(String);

impl Names {
    pub fn new(ids: &TiSlice<ClauseIndex, ClauseId>, clauses: &TiSlice<ClauseIndex, Clause>) -> Self {
        let mut by_label: HashMap<LabelKey, Vec<ClauseIndex>> = HashMap::default();
        for (index, clause) in clauses.iter_enumerated() {
            if let Some(label) = &clause.label {
                by_label.entry(label.into()).or_default().push(index);
            }
        }
        // Reversed, so that of two clauses with one id the first is found.
        let by_id = ids.iter_enumerated().rev().map(|(index, id)| (id.clone(), index)).collect();
        Self { by_id, by_label }
    }

    pub fn with_id(&self, id: &str) -> Option<ClauseIndex> {
        self.by_id.get(id).copied()
    }

    pub fn has_labels(&self) -> bool {
        !self.by_label.is_empty()
    }

    /// The clause with this id, or else those with this label.
    pub fn clauses(&self, name: &str) -> &[ClauseIndex] {
        match self.by_id.get(name) {
            Some(clause) => std::slice::from_ref(clause),
            None => self.by_label.get(&LabelKey::of(name)).map_or(&[], Vec::as_slice),
        }
    }
}

impl LabelKey {
    pub fn of(name: &str) -> Self {
        Self(words(name).collect::<Vec<_>>().join(".").to_lowercase())
    }
}

impl From<&Label> for LabelKey {
    fn from(label: &Label) -> Self {
        Self::of(label.as_str())
    }
}
