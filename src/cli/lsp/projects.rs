//! The projects that the editor's folders and files belong to, and which of them need a new check.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{Location, Position, Uri};

use super::findings::Published;
use super::places::{Cursor, path_of, range_of, uri_of};
use super::server::{Document, Documents, Truth};
use crate::base::finding::{Finding, Place, Refusal};
use crate::base::path::FilePath;
use crate::commands::Workspace;
use crate::files::{CONFIG_FILE, Disk, Watched, kind_at};
use crate::project::{Project, Strictness};

#[derive(Default)]
pub struct Projects {
    /// The folders that are open in the editor.
    roots: Vec<PathBuf>,
    documents: Documents,
    served: BTreeMap<Folder, Served>,
    /// Those that are to be checked, or dropped.
    behind: BTreeSet<Folder>,
    published: Published,
}

impl Projects {
    pub fn new(roots: Vec<PathBuf>) -> Self {
        Self { roots, ..Self::default() }
    }

    pub fn get(&self, folder: &Folder) -> Option<&Served> {
        self.served.get(folder)
    }

    pub fn is_behind(&self) -> bool {
        !self.behind.is_empty()
    }

    pub fn put(&mut self, uri: Uri, version: i32, text: String) {
        let Some(path) = path_of(&uri) else { return };
        self.documents.insert(path.clone(), Document::new(&path, uri, version, text));
        self.touch(&path);
    }

    pub fn mark_saved(&mut self, uri: &Uri) {
        let Some(path) = path_of(uri) else { return };
        self.touch(&path);
    }

    pub fn close(&mut self, uri: &Uri) {
        let Some(path) = path_of(uri) else { return };
        self.documents.remove(&path);
        self.touch(&path);
    }

    pub fn look_at_disk(&mut self) {
        self.fall_behind(|served| served.watched.has_changed());
    }

    pub fn follow_own_writes(&mut self) {
        self.documents.iter_mut().for_each(|(path, document)| document.compare(path, Truth::Disk));
        self.look_at_disk();
    }

    /// Checks each project that is behind, and publishes the diagnostics.
    pub fn catch_up(&mut self) {
        self.documents.iter_mut().for_each(|(path, document)| document.compare(path, Truth::Editor));
        let wanted = self.wanted();
        for folder in std::mem::take(&mut self.behind) {
            let earlier = self.served.remove(&folder);
            if wanted.contains(&folder)
                && let Some(served) = Served::check(folder.clone(), &self.documents, earlier)
            {
                self.served.insert(folder, served);
            }
        }
        self.published.renew(self.served.values(), &self.documents);
    }

    /// It is in the innermost project that reads the file, or else in the nearest.
    pub fn cursor(&self, uri: &Uri, position: Position) -> Option<Cursor<'_>> {
        let path = path_of(uri)?;
        let reading = self.served.values().rfind(|served| served.reads(&path));
        let served = reading.or_else(|| self.get(&Folder::around(&path)?))?;
        Cursor::new(served, served.folder.name_of(&path), self.documents.get(&path)?, position)
    }

    /// A file that is not on disk yet could be taken in by any glob.
    fn touch(&mut self, path: &Path) {
        self.fall_behind(|served| served.reads(path) || kind_at(path).is_none());
    }

    /// So do the projects that have come or gone.
    fn fall_behind(&mut self, is_affected: impl Fn(&Served) -> bool) {
        let affected = self.served.values().filter(|served| is_affected(served));
        self.behind.extend(affected.map(|served| served.folder.clone()));
        let known = self.served.keys().cloned().collect();
        self.behind.extend(self.wanted().symmetric_difference(&known).cloned());
    }

    fn wanted(&self) -> BTreeSet<Folder> {
        self.roots.iter().chain(self.documents.keys()).filter_map(|path| Folder::around(path)).collect()
    }
}

// One project, as it was last checked.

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
        let unsaved = documents.iter().filter(|(_, document)| document.truth == Truth::Editor);
        let unsaved = unsaved.filter(|(path, _)| path.starts_with(&folder.0) || kind_at(path).is_some());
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
        let folder = path.ancestors().find(|folder| kind_at(&folder.join(CONFIG_FILE)).is_some())?;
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
