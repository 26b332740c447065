//! What a report was made from. No page has this, since a page depends on the project's files alone.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::path::FilePath;
use crate::coverage::results::{Outcomes, ResultFile};
use crate::files::{Disk, commit_at_head};
use crate::sources::standard::Standards;

/// The files are read as they stand, so they may hold edits that their commits lack.
#[derive(Serialize, JsonSchema)]
pub struct Origin<'a> {
    /// The commit that the project has checked out. Null outside git.
    commit: Option<String>,
    standards: Vec<StandardOrigin<'a>>,
    /// The files of test results and of line coverage.
    results: &'a [ResultFile],
}

#[derive(Serialize, JsonSchema)]
struct StandardOrigin<'a> {
    name: &'a str,
    /// Of the repository that holds it, which may be a submodule.
    commit: Option<String>,
}

impl<'a> Origin<'a> {
    pub fn of(standards: &'a Standards, outcomes: Option<&'a Outcomes>, disk: Option<&Disk>) -> Self {
        let mut commits = HashMap::default();
        let mut commit_in = |folder: FilePath| {
            let repository = Disk::open(&disk?.full_path(&folder)).ok()?.repository()?;
            commits.entry(repository.root().to_owned()).or_insert_with(|| commit_at_head(&repository)).clone()
        };
        let commit = commit_in(FilePath::default());
        let each = standards.standards.iter().map(|standard| {
            let first = standards.documents[standard.documents.clone()].first();
            let commit = first.and_then(|document| commit_in(document.source.path().folder()));
            StandardOrigin { name: &standard.name, commit }
        });
        Self { commit, standards: each.collect(), results: outcomes.map_or(&[], |outcomes| &outcomes.files) }
    }
}
