//! One module for each command, and what several of them share. They return values, and print nothing.

pub mod accept;
pub mod audit;
pub mod copies;
pub mod diff;
pub mod edit;
pub mod extract;
pub mod init;
pub mod migrate;
pub mod new;
pub mod prove;
pub mod report;
pub mod results;
pub mod review;
pub mod runner;
pub mod selection;
pub mod set;
pub mod sheet;
pub mod suggest;
pub mod update;

use std::collections::BTreeMap;

use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::files::output::Batch;
use crate::files::{Disk, Memory, State};
use crate::project::Project;

// A project's folder as its user sees it.

/// An operation reads the unsaved texts in place of their files, and refuses to write one of those files.
#[derive(Clone)]
pub struct Workspace {
    pub disk: Disk,
    /// What an editor has changed and not saved.
    pub unsaved: BTreeMap<FilePath, String>,
    /// The state for which the operation was offered, in `review` or in an editor.
    pub shown: Option<State>,
}

impl Workspace {
    pub fn files(&self) -> Memory {
        let on_disk = Memory::over(self.disk.clone());
        self.unsaved.iter().fold(on_disk, |files, (path, text)| files.with(path.as_str(), text.as_str()))
    }

    /// The project, for editing it. An answer holds only for what was shown.
    fn load(&self) -> Result<Project> {
        let project = Project::load(self.files())?;
        if self.shown.is_some_and(|shown| shown != project.state) {
            Err(Self::out_of_date())
        } else {
            Ok(project)
        }
    }

    pub fn out_of_date() -> Refusal {
        Refusal::new(
            "nothing was saved, since the project changed while this was on the screen",
            "look at it again",
        )
    }

    fn batch(&self) -> Batch<'_> {
        Batch::new(&self.disk).sparing(self.unsaved.keys().cloned().collect())
    }
}

impl From<Disk> for Workspace {
    fn from(disk: Disk) -> Self {
        Self { disk, unsaved: BTreeMap::new(), shown: None }
    }
}
