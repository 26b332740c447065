//! Giving a clause its verdict.

use super::{Edit, patch};
use crate::base::finding::{Code, Refusal, Result};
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
            Verdict { disposition: self.read.config.dispositions.spelt(verdict.disposition), ..verdict };
        for Fault { code, message, help, .. } in
            Validator::new(self.read, self.coverage, guards).faults(clause, &verdict)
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
        self.done.push(format!("`{}` is now applied", self.read.decisions.rulings[ruling].id));
    }

    fn cite_check(&mut self, id: &CheckId, citing: ClauseIndex) {
        let Some(index) = self.read.registry.position(id.as_str()) else { return };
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
        let Some(index) = self.read.decisions.find(id.as_str()) else { return id.clone() };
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
    let dropped = clause.verdict().map(|old| patch::dropped(old, new)).unwrap_or_default();
    if !dropped.is_empty() {
        line += &format!("; that drops {}", dropped.join(", and "));
    }
    line
}

/// A record that other clauses rely on is theirs too, and is not renewed by judging this one.
fn is_only(clause: ClauseIndex, relying: &[ClauseIndex]) -> bool {
    relying.iter().all(|other| *other == clause)
}
