//! The old words of a changed part. The ledger has only their opening, so the rest comes from git, where there is git.

use super::baseline;
use super::parts::{self, PartEdit};
use crate::base::finding::Place;
use crate::coverage::basis::{Change, Detail, Held, Passage, hunks};
use crate::files::{self, Disk};
use crate::project::Project;

/// A change that was committed unconfirmed is sought in so many of the last commits that wrote the ledger.
const MOST_COMMITS: usize = 3;

pub struct History<'a> {
    project: &'a Project,
    root: &'a Disk,
    /// The revisions that are still to be read, the next last. None until one is needed.
    unread: Option<Vec<String>>,
    read: Vec<Project>,
}

impl<'a> History<'a> {
    pub fn new(project: &'a Project, root: &'a Disk) -> Self {
        Self { project, root, unread: None, read: Vec::new() }
    }

    /// The edits of each changed part. A part whose old words git does not hold is left out.
    pub fn edits(&mut self, change: &Change<'_>) -> Vec<PartEdit> {
        let basis = &self.project.coverage().basis;
        let fallback = Place::File(self.project.config().ledger.clone());
        let mut edits = Vec::new();
        for held in &change.parts {
            let Some(old) = self.as_on_record(held) else { continue };
            let today = held.passages(basis);
            edits.extend(parts::hunks_between(&old, &today).iter().map(|hunk| parts::edit(hunk, &fallback)));
        }
        edits.dedup_by(|a, b| (&a.before, &a.after) == (&b.before, &b.after));
        edits
    }

    fn as_on_record(&mut self, held: &Held<'_>) -> Option<Vec<Passage>> {
        let record = self.project.sources().ledger.part(&held.stamp?.part)?;
        for position in 0.. {
            let coverage = self.revision(position)?.coverage();
            let passages = coverage
                .parts()
                .find(|part| part.name == record.name)
                .map(|part| coverage.basis.passages(part, Detail::Pieces));
            if let Some(passages) = passages.filter(|passages| hunks(&record.lines, passages).is_empty()) {
                return Some(passages);
            }
        }
        None
    }

    fn revision(&mut self, position: usize) -> Option<&Project> {
        let unread = self.unread.get_or_insert_with(|| {
            let commits = files::commits_of(self.root, &self.project.config().ledger, MOST_COMMITS);
            commits.into_iter().rev().chain(["HEAD".to_owned()]).collect()
        });
        while self.read.len() <= position {
            self.read.extend(
                baseline::at_revision(self.project, self.root, &unread.pop()?).map(|earlier| earlier.project),
            );
        }
        self.read.get(position)
    }
}
