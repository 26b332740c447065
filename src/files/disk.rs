//! The files under a folder on disk, and walking them with or without what `.gitignore` names.
#![expect(clippy::disallowed_types, reason = "it opens files")]

use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use super::gitignore::{self, GIT, Rules};
use super::store::{Content, Listed, SAMPLE_SIZE};
use super::{CONFIG_FILE, Glob};
use super::{Files, Ignored, Kind, SIZE_LIMIT, Walk};
use crate::base::finding::{Place, Refusal, Result};
use crate::base::path::FilePath;

#[derive(Clone, Debug)]
pub struct Disk {
    /// Absolute, with symbolic links resolved.
    root: PathBuf,
}

impl Disk {
    pub fn open(folder: &Path) -> Result<Self> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Refusal::new(format!("cannot open the folder `{}`: {cause}", folder.display()), "check the path")
        };
        let root = dunce::canonicalize(folder).map_err(|error| refuse(&error))?;
        if root.is_dir() { Ok(Self { root }) } else { Err(refuse(&"it is a file")) }
    }

    /// The nearest folder, from this one upward, that holds `name`.
    pub fn nearest_with(&self, name: &str) -> Option<Self> {
        let root = self.root.ancestors().find(|folder| folder.join(name).exists())?;
        Some(Self { root: root.to_owned() })
    }

    pub fn repository(&self) -> Option<Self> {
        self.nearest_with(GIT)
    }

    /// This folder's path within its git repository, which is empty if it is in none.
    pub fn within_repository(&self) -> FilePath {
        self.repository().map(|repository| repository.name_of(&self.root)).unwrap_or_default()
    }

    /// The nearest git work tree, or else this folder. One that ignores this folder's config is not its work tree.
    pub fn work_tree(&self) -> Self {
        let holds_it =
            |tree: &Self| !gitignore::ignores(&tree.root, &self.root.join(CONFIG_FILE), Kind::File);
        self.repository().filter(holds_it).unwrap_or_else(|| self.clone())
    }

    /// The files and links that git would commit from this folder, and none from a folder that is marked as a cache.
    pub fn work_files(&self, skip: &[Glob]) -> Result<Vec<FilePath>> {
        let listed =
            self.list(&FilePath::default(), Walk { ignored: Ignored::Skipped, skip, ..Walk::DEEP })?;
        let mut files = Vec::from_iter(listed.into_iter().map(|(path, _)| path));
        let caches =
            Vec::from_iter(files.iter().filter(|path| path.name() == "CACHEDIR.TAG").map(FilePath::folder));
        files.retain(|path| !caches.iter().any(|cache| path.below(cache).is_some()));
        files.extend(self.tracked_but_ignored().unwrap_or_default());
        Ok(files)
    }

    /// What git tracks below this folder although a `.gitignore` names it. It may be gone from the disk.
    pub fn tracked_but_ignored(&self) -> Result<Vec<FilePath>> {
        let has_index = |top: Self| top.root.join(GIT).is_file() || top.root.join(GIT).join("index").exists();
        if !self.nearest_with(GIT).is_some_and(has_index) {
            return Ok(Vec::new());
        }
        super::git::tracked_but_ignored(self).map_err(|reason| {
            let message =
                format!("git cannot say which files of `{}` it tracks: {reason}", self.root.display());
            Refusal::new(message, "install git, or settle what it says; or examine a copy without `.git`")
        })
    }

    pub fn modified(&self, path: &FilePath) -> Option<SystemTime> {
        fs::metadata(self.full_path(path)).ok()?.modified().ok()
    }

    pub fn size(&self, path: &FilePath) -> Option<usize> {
        fs::metadata(self.full_path(path)).ok()?.len().try_into().ok()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn full_path(&self, path: &FilePath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// Without `..`, and with its links as they stand.
    pub fn spelt_path(&self, path: &FilePath) -> PathBuf {
        let full = self.full_path(path);
        if path.leads_outside() { FilePath::of(&full).as_str().into() } else { full }
    }

    /// With its links resolved, as far as it exists.
    pub(super) fn real_path(&self, path: &FilePath) -> PathBuf {
        let full = self.full_path(path);
        let real = |known: &Path| Some(dunce::canonicalize(known).ok()?.join(full.strip_prefix(known).ok()?));
        full.ancestors().find_map(real).unwrap_or_else(|| self.spelt_path(path))
    }

    /// How mustcov spells a path that the user or the system gave.
    pub fn name_of(&self, path: &Path) -> FilePath {
        FilePath::of(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// Whether the `.gitignore` files in this folder name the path. It need not exist.
    pub fn ignores(&self, path: &FilePath, kind: Kind) -> bool {
        gitignore::ignores(&self.root, &self.full_path(path), kind)
    }

    /// What an entry is. None for a folder.
    fn classify(&self, path: &Path, kind: FileType) -> Option<Listed> {
        if kind.is_dir() {
            return None;
        }
        if !kind.is_symlink() {
            return Some(if kind.is_file() { Listed::File } else { Listed::Special });
        }
        Some(match fs::metadata(path) {
            Err(_) => Listed::DanglingLink,
            Ok(target) if target.is_file() => Listed::LinkedFile,
            Ok(target) if !target.is_dir() => Listed::Special,
            Ok(_) if self.leads_upward(path) => Listed::Loop,
            Ok(_) => Listed::LinkedFolder,
        })
    }

    fn leads_upward(&self, link: &Path) -> bool {
        let Ok(target) = dunce::canonicalize(link) else { return false };
        let holder = link.parent().and_then(|folder| dunce::canonicalize(folder).ok());
        self.root.starts_with(&target) || holder.is_some_and(|holder| holder.starts_with(&target))
    }
}

impl Files for Disk {
    fn read(&self, path: &FilePath) -> Result<Option<Content>> {
        let refuse = |cause: &dyn std::fmt::Display, help| {
            Refusal::at(Place::File(path.clone()), format!("cannot read `{path}`: {cause}"), help)
        };
        let failed = |error: io::Error| refuse(&error, "check the path and the file's permissions");
        let file = match open_without_waiting(&self.full_path(path)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            opened => opened.map_err(failed)?,
        };
        let metadata = file.metadata().map_err(failed)?;
        if metadata.is_dir() {
            return Err(refuse(&"it is a folder", "name a file, or a glob"));
        }
        if !metadata.is_file() {
            return Err(refuse(&"it is no regular file", "name a regular file"));
        }
        let content = if metadata.len() > SIZE_LIMIT {
            first_bytes(file, SAMPLE_SIZE).map(Content::TooLarge)
        } else {
            first_bytes(file, metadata.len()).map(Content::Whole)
        };
        content.map(Some).map_err(failed)
    }

    fn kind(&self, path: &FilePath) -> Option<Kind> {
        kind_at(&self.full_path(path))
    }

    fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>> {
        if self.kind(folder) != Some(Kind::Folder) {
            return Ok(Vec::new());
        }
        let start = self.full_path(folder);
        let name_of = |path: &Path| {
            let rest = &path.as_os_str().as_encoded_bytes()[start.as_os_str().len()..];
            folder.child(String::from_utf8_lossy(rest).trim_start_matches(std::path::is_separator))
        };
        // The rules go by where the folder really is, which its path may not show.
        let real = if walk.ignored == Ignored::Skipped { dunce::canonicalize(&start).ok() } else { None };
        let mut rules = Rules::default();
        real.iter()
            .flat_map(|real| Vec::from_iter(real.ancestors()))
            .rev()
            .for_each(|above| rules.enter(above));
        let is_wanted = |entry: &DirEntry| {
            let kind = if entry.file_type().is_dir() { Kind::Folder } else { Kind::File };
            let is_of_no_use = entry.depth() == 1
                && !walk.only.is_empty()
                && !walk.only.iter().any(|name| entry.file_name() == name.as_str());
            let is_skipped =
                kind == Kind::Folder && walk.skip.iter().any(|glob| glob.covers(&name_of(entry.path())));
            if is_of_no_use || is_skipped || entry.file_name() == GIT {
                return false;
            }
            let Some(real) = real.as_ref().filter(|_| kind == Kind::Folder || !rules.are_none()) else {
                return true;
            };
            let real = real.join(entry.path().strip_prefix(&start).unwrap_or(entry.path()));
            let is_ignored = rules.name(&real, kind);
            if kind == Kind::Folder && !is_ignored {
                rules.enter(&real);
            }
            !is_ignored
        };
        let mut listed = Vec::new();
        for entry in
            WalkDir::new(&start).min_depth(1).max_depth(walk.depth).into_iter().filter_entry(is_wanted)
        {
            let entry = entry.map_err(|error| {
                Refusal::new(
                    format!("cannot list `{folder}`: {error}"),
                    "check the folder's permissions, or name it in `skip`",
                )
            })?;
            listed.extend(
                self.classify(entry.path(), entry.file_type()).map(|kind| (name_of(entry.path()), kind)),
            );
        }
        Ok(listed)
    }

    fn resolve(&self, path: &FilePath) -> FilePath {
        self.name_of(&self.real_path(path))
    }

    fn disk(&self) -> Option<&Disk> {
        Some(self)
    }
}

/// What is at a path of the system, such as an editor or a command line gives.
pub fn kind_at(path: &Path) -> Option<Kind> {
    Some(if fs::metadata(path).ok()?.is_dir() { Kind::Folder } else { Kind::File })
}

fn first_bytes(mut file: File, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Opening a named pipe would otherwise wait for a writer.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}
