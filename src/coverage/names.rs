//! The names of clauses. An id names one, and a label the clauses of the one rule that the standard gives it to.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use foldhash::HashMap;

use crate::base::finding::{Place, Refusal};
use crate::base::index::TiSlice;
use crate::base::path::FilePath;
use crate::base::phrase::list;
use crate::base::text::words;
use crate::base::{ClauseId, ClauseIndex, DocumentIndex, Label};
use crate::sources::standard::Standards;

/// More would bury the remedy.
const MOST_PLACES_NAMED: usize = 5;

pub struct Names {
    by_id: HashMap<ClauseId, ClauseIndex>,
    by_label: HashMap<LabelKey, Vec<Labelled>>,
    sorted_ids: OnceLock<Vec<ClauseId>>,
}

/// A label without its letter case and its kind of separators, since a function's name can hold `1_4_7` but not `1.4.7`.
#[derive(PartialEq, Eq, Hash)]
pub struct LabelKey(String);

/// A place that gives a label, and the clauses that have it from there.
struct Labelled {
    place: Place,
    clauses: Vec<ClauseIndex>,
}

impl Names {
    pub fn new(ids: &TiSlice<ClauseIndex, ClauseId>, standards: &Standards) -> Self {
        let of_clauses = standards.clauses.iter_enumerated().filter_map(|(index, clause)| {
            Some((clause.label.as_ref()?, clause.document, clause.labelled_at, Some(index)))
        });
        let of_others =
            standards.other_labels.iter().map(|(label, document, at)| (label, *document, *at, None));
        let mut by_label: HashMap<LabelKey, Vec<Labelled>> = HashMap::default();
        let mut positions: HashMap<(&Label, DocumentIndex, usize), usize> = HashMap::default();
        for (label, document, at, clause) in of_clauses.chain(of_others) {
            let places = by_label.entry(label.into()).or_default();
            let position = *positions.entry((label, document, at)).or_insert_with(|| {
                places
                    .push(Labelled { place: standards.source(document).line_place(at), clauses: Vec::new() });
                places.len() - 1
            });
            places[position].clauses.extend(clause);
        }
        // Reversed, so that of two clauses with one id the first is found.
        let by_id = ids.iter_enumerated().rev().map(|(index, id)| (id.clone(), index)).collect();
        Self { by_id, by_label, sorted_ids: OnceLock::new() }
    }

    pub fn with_id(&self, id: &str) -> Option<ClauseIndex> {
        self.by_id.get(id).copied()
    }

    /// In the order of the standard.
    pub fn starting_with(&self, start: &str) -> Vec<&ClauseId> {
        let sorted =
            self.sorted_ids.get_or_init(|| Vec::from_iter(BTreeSet::from_iter(self.by_id.keys().cloned())));
        let onward = sorted[sorted.partition_point(|id| id.as_str() < start)..].iter();
        let mut ids = Vec::from_iter(onward.take_while(|id| id.as_str().starts_with(start)));
        ids.sort_by_key(|id| self.with_id(id.as_str()));
        ids
    }

    pub fn has_labels(&self) -> bool {
        !self.by_label.is_empty()
    }

    /// The clause with this id, or else those with this label, unless that is ambiguous.
    pub fn clauses(&self, name: &str) -> &[ClauseIndex] {
        match self.by_id.get(name) {
            Some(clause) => std::slice::from_ref(clause),
            None => match self.places(name)[..] {
                [only] => &only.clauses,
                _ => &[],
            },
        }
    }

    /// Why a label names no clause, if it is given in several places.
    pub fn ambiguity(&self, name: &str) -> Option<Refusal> {
        let places =
            Some(self.places(name)).filter(|places| places.len() > 1 && !self.by_id.contains_key(name))?;
        let shown = places.iter().take(MOST_PLACES_NAMED).map(|labelled| labelled.place.to_string());
        let more =
            (places.len() > MOST_PLACES_NAMED).then(|| format!("{} more", places.len() - MOST_PLACES_NAMED));
        let message =
            format!("the label `{name}` is given in {} places: {}", places.len(), list(shown.chain(more)));
        let files: Vec<&FilePath> = places.iter().map(|labelled| labelled.place.file()).collect();
        let is_unique = |path: &&str| files.iter().filter(|file| has_parts(file, path)).count() == 1;
        let help = match files[0].parts().chain([files[0].as_str()]).find(is_unique) {
            Some(path) => {
                format!("put a part of the file's path before it, as in `{path}#{}`", self.split(name).1)
            }
            None => "give each rule a label of its own, or name the clause by its id".to_owned(),
        };
        Some(Refusal::new(message, help))
    }

    /// `PATH#LABEL` as its path and its label. A label may hold a `#` itself.
    pub fn split<'n>(&self, name: &'n str) -> (Option<&'n str>, &'n str) {
        match name.split_once('#') {
            Some((path, label)) if !self.by_label.contains_key(&LabelKey::of(name)) => (Some(path), label),
            _ => (None, name),
        }
    }

    fn places(&self, name: &str) -> Vec<&Labelled> {
        let (path, label) = self.split(name);
        let all = self.by_label.get(&LabelKey::of(label)).into_iter().flatten();
        all.filter(|labelled| path.is_none_or(|path| has_parts(labelled.place.file(), path))).collect()
    }
}

/// Whether `path` is a run of whole parts of the file's path.
pub fn has_parts(file: &FilePath, path: &str) -> bool {
    format!("/{file}/").contains(&format!("/{}/", path.trim_matches('/')))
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
