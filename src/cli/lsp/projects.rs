//! The projects that the editor's folders and files belong to, and which of them need a new check.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{Position, Uri};

use super::cursor::Cursor;
use super::diagnostics::Published;
use super::documents::{Document, Documents};
use super::places::path_of;
use super::served::{Folder, Served};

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
        self.documents.entry(path.clone()).and_modify(|document| document.is_saved = true);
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

    /// Checks each project that is behind, and publishes the diagnostics.
    pub fn catch_up(&mut self) {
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
        self.fall_behind(|served| served.reads(path) || !path.exists());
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
