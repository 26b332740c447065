//! Giving a clause its verdict.

use foldhash::HashSet;

use super::Edit;
use crate::base::finding::{Code, Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::{list, shorten};
use crate::base::{CheckId, ClauseIndex, Disposition, RulingId, RulingIndex};
use crate::coverage::JoinedClause;
use crate::coverage::rules::{Fault, Validator};
use crate::sources::Guards;
use crate::sources::ledger::Verdict;

impl Edit<'_> {
    /// Replaces a clause's entry, at today's wording. `guards` are those of the verdict that exist.
    pub fn set(&mut self, index: ClauseIndex, verdict: Verdict, guards: &Guards) -> Result<()> {
        let clause = &self.coverage.clauses[index];
        let verdict =
            Verdict { disposition: self.sources.config.dispositions.spelt(verdict.disposition), ..verdict };
        for Fault { code, message, help, .. } in
            Validator::new(self.sources, self.coverage, guards).faults(clause, &verdict)
        {
            // A decision may be accepted in the same change, so this one is left to `check`.
            if code != Code::InactiveRuling {
                return Err(Refusal::new(message, help));
            }
            self.done.push(format!("note: {message}, so `mustcov check` will fail"));
        }
        for id in &verdict.checks {
            self.cite_check(id, index);
        }
        let rulings = verdict.rulings.iter().map(|id| self.cite_ruling(id, index)).collect();
        self.settle_twins(index);
        let verdict = Verdict { rulings, ..verdict };
        self.done.push(outcome(clause, &verdict));
        self.record(index).verdict = verdict;
        Ok(())
    }

    pub fn mark_applied(&mut self, ruling: RulingIndex, note: &str) {
        self.record_ruling(ruling, Some(note));
        self.done.push(format!("`{}` is now applied", self.sources.decisions.rulings[ruling].id));
    }

    fn cite_check(&mut self, id: &CheckId, citing: ClauseIndex) {
        let Some(index) = self.sources.registry.position(id.as_str()) else { return };
        let check = &self.coverage.checks[index];
        if check.records.is_empty() || is_only(citing, &check.clauses) {
            let today = self.record_check(index);
            if check.records.first().is_some_and(|old| old.differs_from(&today)) {
                self.report_renewal(id.as_str());
            }
        }
    }

    /// Returns the ruling's own id, by whichever name it was cited.
    fn cite_ruling(&mut self, id: &RulingId, citing: ClauseIndex) -> RulingId {
        let Some(index) = self.sources.decisions.find(id.as_str()) else { return id.clone() };
        let joined = &self.coverage.rulings[index];
        if joined.records.is_empty() || (is_only(citing, &joined.clauses) && joined.applied().is_none()) {
            self.record_ruling(index, None);
            if joined.records.first().is_some_and(|old| joined.differs_from(old)) {
                self.report_renewal(joined.ruling.id.as_str());
            }
        }
        joined.ruling.id.clone()
    }

    fn report_renewal(&mut self, id: &str) {
        self.done.push(format!("`{id}` has changed, and is now on record as it stands"));
    }
}

fn outcome(clause: &JoinedClause<'_>, new: &Verdict) -> String {
    let mut line = format!("`{}` is now `{}`", clause.id, new.disposition);
    let was = clause.given.as_ref().filter(|was| ![&new.disposition, &Disposition::Unreviewed].contains(was));
    if let Some(was) = was {
        line += &format!(" instead of `{was}`");
    }
    if clause.doubts.contains(&Code::ChangedContext) && new.disposition.is_verdict() {
        line += ", but pending until its surroundings are accepted";
    }
    let dropped = clause.verdict().map(|old| dropped(old, new)).unwrap_or_default();
    if !dropped.is_empty() {
        line += &format!("; that drops {}", dropped.join(", and "));
    }
    line
}

/// A record that other clauses rely on is theirs too, and is not renewed by judging this one.
fn is_only(clause: ClauseIndex, relying: &[ClauseIndex]) -> bool {
    relying.iter().all(|other| *other == clause)
}

// The parts of a verdict that a person gives.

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
pub fn dropped(old: &Verdict, new: &Verdict) -> Vec<String> {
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
