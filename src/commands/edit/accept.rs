//! Accepting what a person names.

use foldhash::HashMap;

use super::Edit;
use crate::base::finding::{Refusal, Result};
use crate::base::text::phrase::count;
use crate::base::{CheckIndex, ClauseIndex, EntryIndex};
use crate::coverage::{Named, Standing};
use crate::sources::ledger::{RulingRecord, Verdict};

impl Edit<'_> {
    /// Accepts whatever has happened to the clauses, checks, rulings and sections with these names.
    pub fn accept(&mut self, ids: &[String]) -> Result<()> {
        let mut entries_by_id = HashMap::<&str, Vec<EntryIndex>>::default();
        for (index, entry) in self.read.ledger.entries.iter_enumerated() {
            entries_by_id.entry(entry.id.as_str()).or_default().push(index);
        }
        for id in ids {
            let id = self.coverage.in_full(id)?;
            let named = self.coverage.named(id);
            for one in &named {
                let what = self.accept_named(*one);
                self.done.push(format!("`{id}`: {what}"));
            }
            let entries = entries_by_id.get(id).map_or(&[][..], Vec::as_slice);
            if self.drop_unattached(entries) + self.drop_vanished_ruling(id) > 0 {
                self.done.push(format!("`{id}`: dropped from the ledger"));
            } else if named.is_empty() {
                let what = self.accept_section(id).ok_or_else(|| self.nothing_to_accept(id))?;
                self.done.push(format!("`{id}`: {what}"));
            }
        }
        Ok(())
    }

    /// Returns how many of these entries it dropped.
    pub(super) fn drop_unattached(&mut self, entries: &[EntryIndex]) -> usize {
        entries.iter().filter_map(|entry| self.unattached[*entry].take()).count()
    }

    /// Returns how many records it dropped.
    fn drop_vanished_ruling(&mut self, id: &str) -> usize {
        if self.coverage.ruling(id).is_some() {
            return 0;
        }
        let is_its = |record: &mut RulingRecord| record.applied && record.id.as_str() == id;
        self.rulings.extract_if(.., is_its).count()
    }

    /// Returns what it did.
    fn accept_named(&mut self, named: Named) -> &'static str {
        match named {
            Named::Clause(clause) => self.accept_clause(clause),
            Named::Check(check) if !self.is_cited(check) => "nothing to accept, since no clause cites it",
            Named::Check(check) => {
                self.record_check(check);
                "recorded the check as it stands"
            }
            Named::Ruling(ruling) => {
                self.record_ruling(ruling, None);
                "recorded the ruling as it stands"
            }
        }
    }

    /// The ledger keeps no record of any other check.
    fn is_cited(&self, check: CheckIndex) -> bool {
        let id = &self.read.registry.checks[check].id;
        self.read.ledger.entries.iter().any(|entry| entry.verdict.checks.contains(id))
    }

    fn accept_clause(&mut self, clause: ClauseIndex) -> &'static str {
        match self.coverage.clauses[clause].standing {
            Standing::Current if self.coverage.clauses[clause].doubts.is_empty() => {
                return "nothing to accept";
            }
            Standing::Current => {
                return "its wording has not changed; `mustcov check` shows what keeps it pending";
            }
            Standing::Ambiguous => {
                self.drop_twin(clause);
                return "dropped, as the twin that has gone";
            }
            Standing::New => self.settle_twins(clause),
            Standing::Moved | Standing::Changed => {}
        }
        self.record(clause);
        "recorded as it stands"
    }

    fn nothing_to_accept(&self, id: &str) -> Refusal {
        let cites = |verdict: &Verdict| {
            verdict.checks.iter().any(|check| check.as_str() == id)
                || verdict.rulings.iter().any(|ruling| ruling.as_str() == id)
        };
        match self.entries.iter().flatten().filter(|entry| cites(&entry.verdict)).count() {
            0 if id.contains('#') => self.no_such_section(id),
            0 => self.coverage.unknown_id(id),
            citing => {
                let message = format!("`{id}` is gone, but is still cited by {}", count(citing, "clause"));
                Refusal::new(message, "judge each again with `mustcov set`")
            }
        }
    }
}
