//! The parts of a verdict that a person gives.

use foldhash::HashSet;

use crate::base::path::FilePath;
use crate::base::text::phrase::{list, shorten};
use crate::base::{CheckId, Disposition, RulingId};
use crate::sources::ledger::Verdict;

/// In characters.
const LONGEST_NOTE_SHOWN: usize = 200;

/// None is a part that is not given. An empty one clears it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Patch {
    pub disposition: Option<Disposition>,
    pub checks: Option<Vec<String>>,
    pub rulings: Option<Vec<String>>,
    pub guards: Option<Vec<String>>,
    pub tests: Option<Vec<String>>,
    pub note: Option<String>,
}

impl Patch {
    pub fn applied_to(&self, old: Verdict) -> Verdict {
        Verdict {
            disposition: self.disposition.clone().unwrap_or(old.disposition),
            checks: distinct(&self.checks, |id| CheckId::from(id)).unwrap_or(old.checks),
            rulings: distinct(&self.rulings, |id| RulingId::from(id)).unwrap_or(old.rulings),
            guards: distinct(&self.guards, FilePath::new).unwrap_or(old.guards),
            tests: distinct(&self.tests, str::to_owned).unwrap_or(old.tests),
            note: self.note.clone().or(old.note).filter(|note| !note.trim().is_empty()),
        }
    }
}

fn distinct<T>(names: &Option<Vec<String>>, typed: impl Fn(&str) -> T) -> Option<Vec<T>> {
    let mut seen = HashSet::default();
    let names =
        names.as_ref()?.iter().map(|name| name.trim()).filter(|name| !name.is_empty() && seen.insert(*name));
    Some(names.map(typed).collect())
}

/// What the old verdict had and the new one lacks, in words.
pub(super) fn dropped(old: &Verdict, new: &Verdict) -> Vec<String> {
    let note = old.note.as_ref().filter(|_| old.note != new.note);
    let parts = [
        lost("check", &old.checks, &new.checks),
        lost("ruling", &old.rulings, &new.rulings),
        lost("guard", &old.guards, &new.guards),
        lost("test", &old.tests, &new.tests),
        note.map(|note| format!("the note \"{}\"", shorten(note, LONGEST_NOTE_SHOWN))),
    ];
    parts.into_iter().flatten().collect()
}

fn lost<T: PartialEq + std::fmt::Display>(noun: &str, old: &[T], new: &[T]) -> Option<String> {
    let names: Vec<String> =
        old.iter().filter(|name| !new.contains(name)).map(|name| format!("`{name}`")).collect();
    let plural = if names.len() == 1 { "" } else { "s" };
    (!names.is_empty()).then(|| format!("the {noun}{plural} {}", list(names)))
}
