//! `review`: what waits for a person, and saving an answer.

use super::judge::edit_ledger;
use crate::coverage::{JoinedClause, Standing};
use crate::finding::{Refusal, Result};
use crate::inputs::Disk;
use crate::ledger::{Entry, Verdict};
use crate::project::Project;
use crate::vocabulary::{ClauseId, Disposition, Wording};

/// Something that waits for a person.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    Clause(&'a JoinedClause<'a>),
    Removal(&'a Entry),
}

pub enum Answer {
    Set(Verdict),
    /// The change is recorded, as by `accept ID`.
    Accept,
}

impl Project {
    /// What fails the gate comes first, then what is merely unreviewed.
    pub fn questions(&self) -> Vec<Question<'_>> {
        let coverage = self.coverage();
        let unrecorded = coverage.clauses.iter().filter(|clause| clause.standing != Standing::Current);
        let removals = coverage.stale_entries.iter().copied().map(Question::Removal);
        let unreviewed = coverage.clauses.iter().filter(|clause| {
            clause.standing == Standing::Current && clause.disposition == Some(Disposition::Unreviewed)
        });
        unrecorded.map(Question::Clause).chain(removals).chain(unreviewed.map(Question::Clause)).collect()
    }

    /// The files are read again, since an answer holds only for the wording that was shown. Returns what was done.
    pub fn save_answer(&self, root: &Disk, question: Question<'_>, answer: Answer) -> Result<Vec<String>> {
        let id = question.id().as_str();
        edit_ledger(root, |now, edit| {
            if now.wording_of(id) != self.wording_of(id) {
                return Err(Refusal::new(
                    "the clause changed while it was on the screen",
                    "look at it again",
                ));
            }
            match answer {
                Answer::Set(verdict) => now.set(edit, id, verdict),
                Answer::Accept => edit.accept(&[id.to_owned()]),
            }
        })
    }

    fn wording_of(&self, id: &str) -> Option<&Wording> {
        self.coverage().clause(id).map(|joined| &joined.clause.wording)
    }
}

impl<'a> Question<'a> {
    pub fn id(self) -> &'a ClauseId {
        match self {
            Self::Clause(clause) => &clause.id,
            Self::Removal(entry) => &entry.id,
        }
    }
}
