//! Giving a clause its verdict.

use foldhash::HashSet;

use super::Edit;
use crate::base::finding::{Code, Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::{count, list, shorten};
use crate::base::{CheckId, ClauseIndex, Disposition, RulingId, RulingIndex};
use crate::coverage::JoinedClause;
use crate::coverage::rules::{Fault, Validator};
use crate::sources::attachments::Attachments;
use crate::sources::breaks::Misfit;
use crate::sources::evidence::Inventory;
use crate::sources::ledger::{Break, Verdict};

impl Edit<'_> {
    /// Replaces a clause's entry, on today's wording and basis.
    pub fn set(&mut self, index: ClauseIndex, verdict: Verdict) -> Result<()> {
        let (config, inputs) = (&self.sources.config, self.inputs);
        if !verdict.tests.iter().all(|name| self.tests().has_sought(name)) {
            self.seek_tests(verdict.tests.iter())?;
        }
        let exists = |name: &FilePath| Attachments::exists(name, config, inputs);
        let clause = &self.coverage.clauses[index];
        let verdict =
            Verdict { disposition: self.sources.config.dispositions.spelt(verdict.disposition), ..verdict };
        for Fault { code, message, help, .. } in
            Validator::new(self.sources, self.coverage, &exists, self.tests()).faults(clause, &verdict)
        {
            // A decision may be accepted in the same change, so this one is left to `check`.
            if code != Code::InactiveRuling {
                return Err(Refusal::new(message, help));
            }
            self.done.push(format!("note: {message}, so `mustcov check` will fail"));
        }
        let is_new = |edit: &&Break| clause.verdict().is_none_or(|old| !old.breaks.contains(edit));
        for edit in verdict.breaks.iter().filter(is_new) {
            if let Some(misfit) = Misfit::of(edit, config, inputs) {
                return Err(Refusal::new(format!("the break {edit} {misfit}"), misfit.remedy()));
            }
        }
        let own_id =
            |id| self.coverage.ruling(RulingId::as_str(id)).map_or(id, |joined| &joined.ruling.id).clone();
        let rulings = verdict.rulings.iter().map(own_id).collect();
        self.settle_twins(index);
        let verdict = Verdict { rulings, ..verdict };
        let entry = self.confirm(index);
        entry.verdict = verdict;
        let line = outcome(clause, &entry.verdict, clause.disposition_with(entry, config));
        self.done.push(line);
        Ok(())
    }

    /// It reads every evidence file, so a caller with many verdicts gives all their names at once.
    pub fn seek_tests<'n>(&mut self, names: impl Iterator<Item = &'n String>) -> Result<()> {
        let mut names = names.peekable();
        if names.peek().is_some() {
            self.sought_tests = Some(Inventory::load(names, self.sources.test_files(self.inputs))?);
        }
        Ok(())
    }

    fn tests(&self) -> &Inventory {
        self.sought_tests.as_ref().unwrap_or(&self.sources.attachments.tests)
    }

    pub fn mark_applied(&mut self, ruling: RulingIndex, note: &str) {
        self.record_applied(ruling, Some(note));
        self.done.push(format!("`{}` is now applied", self.sources.decisions.rulings[ruling].id));
    }
}

/// `given` is the disposition that it has with this verdict, which may be derived.
fn outcome(clause: &JoinedClause<'_>, new: &Verdict, given: Option<Disposition>) -> String {
    let now = given.as_ref().unwrap_or(&new.disposition);
    let verb = if clause.disposition.as_ref() == Some(now) { "stays" } else { "is now" };
    let mut line = format!("`{}` {verb} `{now}`", clause.id);
    let was = clause.given.as_ref().filter(|was| ![now, &Disposition::Unreviewed].contains(was));
    if let Some(was) = was {
        line += &format!(" instead of `{was}`");
    }
    if !new.breaks.is_empty() {
        line += &format!(", with {}", count(new.breaks.len(), "break"));
    }
    let dropped = clause.verdict().map(|old| dropped(old, new)).unwrap_or_default();
    if !dropped.is_empty() {
        line += &format!("; that drops {}", dropped.join(", and "));
    }
    line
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
    pub depends: Option<Vec<String>>,
    pub breaks: Option<Vec<Break>>,
    /// These are added to the others.
    pub more_breaks: Vec<Break>,
    pub note: Option<String>,
}

impl Patch {
    pub fn applied_to(&self, old: Verdict) -> Verdict {
        let mut breaks = self.breaks.clone().unwrap_or(old.breaks);
        for edit in &self.more_breaks {
            breaks.extend((!breaks.contains(edit)).then(|| edit.clone()));
        }
        Verdict {
            breaks,
            disposition: self.disposition.clone().unwrap_or(old.disposition),
            checks: distinct(&self.checks, |id| CheckId::from(id)).unwrap_or(old.checks),
            rulings: distinct(&self.rulings, |id| RulingId::from(id)).unwrap_or(old.rulings),
            guards: distinct(&self.guards, FilePath::with_words).unwrap_or(old.guards),
            tests: distinct(&self.tests, str::to_owned).unwrap_or(old.tests),
            depends: distinct(&self.depends, FilePath::with_words).unwrap_or(old.depends),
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
        lost("part", &old.depends, &new.depends),
        Some(list(
            old.breaks
                .iter()
                .filter(|edit| !new.breaks.contains(edit))
                .map(|edit| format!("the break {edit}")),
        ))
        .filter(|lost| !lost.is_empty()),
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
