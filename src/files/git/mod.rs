//! The files of a git revision, with those of its submodules. Only `diff` uses this, so no other command starts git.

mod commit;
mod repository;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use self::repository::Repository;
use super::files::{Content, Listed};
use super::gitignore::{self, Rules};
use super::{Disk, Files, Ignored, Kind, Walk};
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;

/// The modes by which `git ls-tree` tells what is no plain file.
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
/// A longer chain of links is taken for a circle, as Linux does.
const LONGEST_CHAIN: usize = 40;

/// Its own paths start from the repository's root.
pub struct Revision {
    /// The project's folder within the repository.
    project: FilePath,
    files: BTreeMap<FilePath, Blob>,
    /// The submodules that cannot be read, each with the reason. They count as empty.
    unreadable: Vec<(FilePath, String)>,
}

struct Blob {
    repository: Arc<Repository>,
    id: String,
    is_link: bool,
}

impl Revision {
    pub fn open(disk: &Disk, name: &str) -> Result<Self> {
        let refused = |reason: String| {
            let help = "settle what git says; without git, use `mustcov diff --ledger` or `--from PATH`";
            Refusal::new(format!("cannot read the revision `{name}`: {reason}"), help)
        };
        let repository = Arc::new(Repository::at(disk.root()));
        let project = FilePath::new(&repository.ask(&["rev-parse", "--show-prefix"])?.map_err(refused)?);
        let commit = commit::named(&repository, name)?;
        let listing = repository.ask(&["ls-tree", "-r", "-z", "--full-tree", &commit])?.map_err(refused)?;
        let top = disk.root().ancestors().nth(project.parts().count()).unwrap_or(disk.root());
        let mut revision = Self { project, files: BTreeMap::new(), unreadable: Vec::new() };
        revision.add_tree(&repository, &FilePath::default(), &listing, top)?;
        Ok(revision)
    }

    /// Refuses if this file of the project lies in a submodule that cannot be read.
    pub fn refuse_unreadable(&self, path: &FilePath) -> Result<()> {
        let Some(full) = self.follow(&self.project.join(path.as_str())) else { return Ok(()) };
        match self.unreadable.iter().find(|(submodule, _)| full.below(submodule).is_some()) {
            Some((submodule, reason)) => Err(Refusal::new(
                format!("the submodule `{submodule}` cannot be read: {reason}"),
                "run `git submodule update --init`, and `git fetch` in the submodule; or use `mustcov diff --ledger`",
            )),
            None => Ok(()),
        }
    }

    fn add_tree(
        &mut self,
        repository: &Arc<Repository>,
        folder: &FilePath,
        listing: &str,
        top: &Path,
    ) -> Result<()> {
        for (header, name) in listing.split_terminator('\0').filter_map(|line| line.split_once('\t')) {
            let path = folder.child(name);
            let mode = header.split(' ').next();
            let id = header.rsplit(' ').next().unwrap_or_default();
            if mode == Some(SUBMODULE_MODE) {
                self.add_submodule(path, id, top)?;
            } else {
                let is_link = mode == Some(LINK_MODE);
                self.files
                    .insert(path, Blob { repository: Arc::clone(repository), id: id.to_owned(), is_link });
            }
        }
        Ok(())
    }

    fn add_submodule(&mut self, path: FilePath, commit: &str, top: &Path) -> Result<()> {
        let checkout = top.join(path.as_str());
        let repository = Arc::new(Repository::at(&checkout));
        // Without its own `.git`, git would answer for the repository around it.
        let answer = if checkout.join(".git").exists() {
            repository.ask(&["ls-tree", "-r", "-z", "--full-tree", commit])?
        } else {
            Err("it is not checked out".to_owned())
        };
        match answer {
            Ok(listing) => self.add_tree(&repository, &path, &listing, top)?,
            Err(reason) => self.unreadable.push((path, reason)),
        }
        Ok(())
    }

    fn below<'a>(&'a self, folder: &'a FilePath) -> impl Iterator<Item = &'a FilePath> {
        let onward = self.files.range(folder..).map(|(path, _)| path);
        let alike = onward.take_while(|path| path.as_str().starts_with(folder.as_str()));
        alike.filter(|path| path.below(folder).is_some())
    }

    /// A path with its links resolved. None if they go in a circle.
    fn follow(&self, full: &FilePath) -> Option<FilePath> {
        let mut path = full.clone();
        for _ in 0..LONGEST_CHAIN {
            let on_the_way = path.folders_above().chain([path.clone()]);
            let first_link =
                on_the_way.filter_map(|part| self.files.get_key_value(&part)).find(|(_, blob)| blob.is_link);
            let Some((link, blob)) = first_link else { return Some(path) };
            let target = blob.text()?;
            let target =
                if target.starts_with('/') { FilePath::new(&target) } else { link.folder().join(&target) };
            path = target.join(path.below(link).unwrap_or_default());
        }
        None
    }

    fn kind_from_root(&self, full: &FilePath) -> Option<Kind> {
        if self.files.contains_key(full) {
            Some(Kind::File)
        } else {
            self.below(full).next().map(|_| Kind::Folder)
        }
    }

    fn classify(&self, full: &FilePath) -> Listed {
        if self.files.get(full).is_none_or(|blob| !blob.is_link) {
            return Listed::File;
        }
        let Some(target) = self.follow(full) else { return Listed::DanglingLink };
        let holds = |path: &FilePath| *path == target || path.below(&target).is_some();
        match self.kind_from_root(&target) {
            None => Listed::DanglingLink,
            Some(Kind::File) => Listed::File,
            Some(Kind::Folder) if holds(full) || holds(&self.project) => Listed::Loop,
            Some(Kind::Folder) => Listed::LinkedFolder,
        }
    }

    fn ignore_rules(&self) -> Rules {
        let mut files: Vec<_> =
            self.files.iter().filter(|(path, _)| path.name() == gitignore::CONFIG_FILE).collect();
        files.sort_by_key(|(path, _)| path.parts().count());
        let mut rules = Rules::default();
        for (path, blob) in files {
            rules.add(path.folder(), &blob.text().unwrap_or_default());
        }
        rules
    }
}

impl Blob {
    fn text(&self) -> Option<String> {
        let Ok(Content::Whole(bytes)) = self.repository.blob(&self.id) else { return None };
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Files for Revision {
    fn read(&self, path: &FilePath) -> Result<Option<Content>> {
        let blob = self.follow(&self.project.join(path.as_str())).and_then(|full| self.files.get(&full));
        blob.map(|blob| blob.repository.blob(&blob.id)).transpose()
    }

    fn kind(&self, path: &FilePath) -> Option<Kind> {
        self.kind_from_root(&self.follow(&self.project.join(path.as_str()))?)
    }

    fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>> {
        let Some(full) = self.follow(&self.project.join(folder.as_str())) else { return Ok(Vec::new()) };
        let rules = if walk.ignored == Ignored::Skipped { self.ignore_rules() } else { Rules::default() };
        // A walk on disk leaves out an ignored file even if git tracks it, so a revision has to as well.
        let reached = self
            .below(&full)
            .filter(|path| walk.reaches(&full, path) && !rules.ignore(path, Kind::File, &full));
        Ok(reached.filter_map(|path| Some((folder.child(path.below(&full)?), self.classify(path)))).collect())
    }

    fn resolve(&self, path: &FilePath) -> FilePath {
        let real = self.follow(&self.project.join(path.as_str()));
        real.map_or_else(|| path.clone(), |real| FilePath::new(&real.seen_from(&self.project)))
    }

    fn disk(&self) -> Option<&Disk> {
        None
    }
}
