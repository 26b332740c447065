//! Putting on record what the latest format watches, in a ledger that has none of it.

use foldhash::HashSet;

use super::{Edit, Sweep};
use crate::coverage::Standing;
use crate::ledger::{Entry, Verdict};
use crate::path::FilePath;
use crate::standard::ids;
use crate::vocabulary::{ClauseId, ClauseIndex, Disposition};

/// A clause of today, and the entry of each old clause that held some of its keywords. None is for keywords that were
/// in no clause.
pub struct Carried<'a> {
    pub clause: ClauseIndex,
    pub entries: Vec<Option<&'a Entry>>,
}

impl Carried<'_> {
    /// It has a verdict only if all of its keywords had that one.
    fn verdict(&self) -> Option<&Verdict> {
        let first = &self.entries.first()?.as_ref()?.verdict;
        self.entries
            .iter()
            .all(|entry| entry.is_some_and(|entry| entry.verdict.is_like(first)))
            .then_some(first)
    }
}

impl Edit<'_> {
    /// Replaces the entries of these files. An id stays with the first clause that has one of its keywords.
    pub fn carry(&mut self, files: &HashSet<&FilePath>, carried: &[Carried<'_>]) {
        let mut recorded: Vec<Option<ClauseId>> =
            self.coverage.clauses.iter().map(|joined| Some(joined.id.clone())).collect();
        let mut kept = HashSet::default();
        for Carried { clause, entries } in carried {
            let heir_of = entries.iter().flatten().find(|entry| kept.insert(&entry.id));
            recorded[usize::from(*clause)] = heir_of.map(|entry| entry.id.clone());
        }
        let old_entries = &self.read.ledger.entries;
        let taken = old_entries
            .iter()
            .map(|entry| &entry.id)
            .chain(recorded.iter().flatten())
            .cloned()
            .collect::<Vec<_>>();
        let ids = ids(&self.read.standards.clauses, recorded, &taken);
        for entry in self.entries.iter_mut().chain(&mut self.unattached) {
            entry.take_if(|entry| files.contains(&entry.file));
        }
        let mut judged = HashSet::default();
        for one in carried {
            let id = &ids[one.clause];
            let origin =
                one.entries.iter().flatten().find(|entry| entry.id == *id).and_then(|entry| entry.origin);
            let verdict = one.verdict().cloned();
            judged.extend(one.entries.iter().flatten().filter(|_| verdict.is_some()).map(|entry| &entry.id));
            let entry = self.record(one.clause);
            *entry = Entry { id: id.clone(), origin, verdict: verdict.unwrap_or_default(), ..entry.clone() };
        }
        self.record_exclusions();
        self.report(files.len(), "document", "read anew, each in its own syntax");
        self.report(
            carried.iter().filter(|one| one.verdict().is_none()).count(),
            "clause",
            "of those recorded as `unreviewed`",
        );
        for Entry { id, verdict, .. } in
            old_entries.iter().filter(|entry| files.contains(&entry.file) && !judged.contains(&entry.id))
        {
            if verdict.disposition != Disposition::Unreviewed {
                let dropped = [format!("`{}`", verdict.disposition)]
                    .into_iter()
                    .chain(super::patch::dropped(verdict, &Verdict::default()));
                self.done.push(format!(
                    "no clause has just the keywords of `{id}`; that drops {}",
                    dropped.collect::<Vec<_>>().join(", and ")
                ));
            }
        }
    }

    /// No clause was pending in the old format, so any new one is found by the new format alone.
    pub fn migrate(&mut self) {
        let found = self.clauses_that_are(Standing::New);
        self.record_each(&found);
        self.report(found.len(), "newly found clause", "recorded as `unreviewed`");
        self.complete_check_records();
        self.complete_ruling_records();
        self.sweep(Sweep::Moved);
        if let Some(watch) = &self.coverage.watch {
            self.accept_changes(watch);
            let sections = watch.surroundings.outline.sections.iter();
            let watched = sections.filter(|section| !section.clauses.is_empty()).count();
            self.report(watched, "section", "put on record with the text around the clauses");
        }
    }
}
