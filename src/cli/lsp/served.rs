//! One project, as it was last checked.

use std::path::{Path, PathBuf};

use lsp_types::Location;

use super::documents::Documents;
use super::places::{range_of, uri_of};
use crate::base::finding::{Finding, Place, Refusal};
use crate::base::path::FilePath;
use crate::commands::workspace::Workspace;
use crate::files::{Disk, Watched};
use crate::project::Project;
use crate::project::check::Strictness;

pub struct Served {
    pub folder: Folder,
    pub workspace: Workspace,
    pub watched: Watched,
    pub findings: Vec<Finding>,
    pub refusal: Option<Refusal>,
    reading: Reading,
}

enum Reading {
    Current(Project),
    /// A file is malformed just now. Ids can still be looked up in the project as it last was, but not positions.
    Earlier(Option<Project>),
}

/// A project's folder, as the editor spells it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Folder(PathBuf);

impl Served {
    /// None if the folder has gone.
    pub fn check(folder: Folder, documents: &Documents, earlier: Option<Self>) -> Option<Self> {
        let unsaved = documents.iter().filter(|(_, document)| !document.is_saved);
        let unsaved = unsaved.filter(|(path, _)| path.starts_with(&folder.0) || path.exists());
        let unsaved = unsaved.map(|(path, document)| (folder.name_of(path), document.text.clone())).collect();
        let workspace = Workspace { disk: Disk::open(&folder.0).ok()?, unsaved, shown: None };
        let watched = Watched::new(workspace.files(), &workspace.disk);
        let (reading, findings, refusal) = match Project::load(watched.clone()) {
            Ok(project) => {
                let (findings, refusal) = match project.check(Strictness::AsConfigured) {
                    Ok(findings) => (findings, None),
                    Err(of_a_page) => (project.findings.clone(), Some(of_a_page)),
                };
                (Reading::Current(project), findings, refusal)
            }
            Err(refusal) => {
                (Reading::Earlier(earlier.and_then(Self::into_project)), Vec::new(), Some(refusal))
            }
        };
        Some(Self { folder, workspace, watched, findings, refusal, reading })
    }

    pub fn current(&self) -> Option<&Project> {
        match &self.reading {
            Reading::Current(project) => Some(project),
            Reading::Earlier(_) => None,
        }
    }

    pub fn latest(&self) -> Option<&Project> {
        match &self.reading {
            Reading::Current(project) => Some(project),
            Reading::Earlier(project) => project.as_ref(),
        }
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.watched.was_asked_for(&self.folder.name_of(path))
    }

    fn into_project(self) -> Option<Project> {
        match self.reading {
            Reading::Current(project) => Some(project),
            Reading::Earlier(project) => project,
        }
    }
}

impl Folder {
    /// That of the nearest config, from this path upward.
    pub fn around(path: &Path) -> Option<Self> {
        let folder = path.ancestors().find(|folder| folder.join(crate::files::CONFIG_FILE).exists())?;
        Some(Self(folder.to_owned()))
    }

    pub fn as_path(&self) -> &Path {
        &self.0
    }

    pub fn name_of(&self, path: &Path) -> FilePath {
        FilePath::of(
            path.strip_prefix(&self.0)
                .unwrap_or(Path::new(&FilePath::of(path).seen_from(&FilePath::of(&self.0)))),
        )
    }

    pub fn path_of(&self, file: &FilePath) -> PathBuf {
        FilePath::of(&self.0.join(file.as_str())).as_str().into()
    }

    pub fn location(&self, place: &Place) -> Option<Location> {
        Some(Location::new(uri_of(&self.path_of(place.file()))?, range_of(place)))
    }
}
