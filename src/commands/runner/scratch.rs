//! A scratch copy of the work tree, in which breaks are tried. Nothing here writes outside that copy.
//!
//! It stays at one path in the user's cache, so that what was built in it lasts. Beside it stand the project's path and
//! the list of what was copied, which is all that a later run replaces or removes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, io};

use etcetera::BaseStrategy;
use walkdir::WalkDir;

use crate::base::Digest;
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::files::output::Lock;
use crate::files::{Disk, GIT_VARIABLES, Glob};

const CACHE_VARIABLE: &str = "MUSTCOV_CACHE";
const ORIGIN: &str = "origin";
const LIST: &str = "copied";
/// Tools write to these folders of `node_modules`, so the copy gets its own.
const CACHES: [&str; 4] = [".cache", ".tmp", ".vite", ".vite-temp"];

pub struct Scratch {
    /// The user's work tree.
    tree: PathBuf,
    copy: PathBuf,
    /// The project's folder within the copy.
    project: Disk,
    /// Each copied file, with the time that it has for as long as nothing touches it.
    files: BTreeMap<PathBuf, SystemTime>,
    /// The file that holds a break, as it was. The user may have edited the original since.
    unbroken: Option<(PathBuf, Vec<u8>)>,
    cargo_target: PathBuf,
    _lock: Lock,
}

/// Each link of the copy, with its target.
type Links = BTreeMap<PathBuf, PathBuf>;

impl Scratch {
    /// Brings the copy up to date. It waits while another run is using that. `link` is relative to the project.
    pub fn open(project: &Disk, link: &[&Glob]) -> Result<Self> {
        let tree = project.work_tree();
        let home = home_of(project, &tree).map_err(refusal)?;
        let lock = Lock::wait_for(&Disk::open(&home)?)?;
        let copy = home.join("tree").join(tree.root().file_name().unwrap_or_default());
        let folder = copy.join(tree.name_of(project.root()).as_str());
        fs::create_dir_all(&folder).map_err(refusal)?;
        let linked: Vec<PathBuf> = link.iter().flat_map(|glob| matches(glob, project)).collect();
        let is_target_linked = linked.contains(&project.root().join("target"));
        let mut scratch = Self {
            tree: tree.root().to_owned(),
            cargo_target: if is_target_linked { &home } else { &folder }.join("target"),
            project: Disk::open(&folder)?,
            copy,
            files: BTreeMap::new(),
            unbroken: None,
            _lock: lock,
        };
        let skip = Vec::from_iter(linked.iter().map(|path| Glob::literal(tree.name_of(path))));
        let mut files = tree.work_files(&skip)?;
        files.retain(|file| !skip.iter().any(|glob| glob.matches(file)));
        scratch.fill(&files, &linked, &home.join(LIST)).map_err(refusal)?;
        Ok(scratch)
    }

    pub fn project(&self) -> &Disk {
        &self.project
    }

    /// Keeps a command from building into the user's folders, and from working on the user's repository.
    pub fn set_apart(&self, command: &mut Command) {
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            command.env(name, &self.cargo_target);
        }
        for name in GIT_VARIABLES {
            command.env_remove(name);
        }
    }

    /// Makes the copy hold the work tree with one file replaced. That undoes the last break, and what its tests did.
    pub fn with_only(&mut self, replaced: Option<(&Path, &[u8])>) -> io::Result<()> {
        let now = SystemTime::now();
        let replaced = replaced.map(|(path, bytes)| {
            let real = dunce::canonicalize(path)?;
            let name = real.strip_prefix(&self.tree).ok().filter(|name| self.files.contains_key(*name));
            let not_copied =
                || io::Error::other("the file is linked, or outside the work tree, so the copy lacks it");
            Ok::<_, io::Error>((name.ok_or_else(not_copied)?.to_owned(), bytes))
        });
        let replaced = replaced.transpose()?;
        if let Some((name, bytes)) = self.unbroken.take() {
            self.write(&name, &bytes, now)?;
        }
        let is_touched =
            |(name, time): &(&PathBuf, &SystemTime)| modified(&self.copy.join(name)) != Some(**time);
        for name in Vec::from_iter(self.files.iter().filter(is_touched).map(|(name, _)| name.clone())) {
            self.copy_file(&name, now)?;
        }
        let Some((name, bytes)) = replaced else { return Ok(()) };
        self.unbroken = Some((name.clone(), fs::read(self.copy.join(&name))?));
        self.write(&name, bytes, now)
    }

    fn fill(&mut self, names: &[FilePath], linked: &[PathBuf], list: &Path) -> io::Result<()> {
        let (mut files, mut links) = (BTreeSet::new(), Links::new());
        for name in names.iter().map(|name| PathBuf::from(name.as_str())) {
            let path = self.tree.join(&name);
            if let Ok(written) = fs::read_link(&path) {
                let stays_within = written.is_relative() && self.within_copy(&path).is_some();
                let elsewhere = || self.within_copy(&path).or_else(|| dunce::canonicalize(&path).ok());
                links.insert(name, (!stays_within).then(elsewhere).flatten().unwrap_or(written));
            } else if path.is_file() {
                files.insert(name);
            }
        }
        linked.iter().try_for_each(|path| self.mirror(path, &mut links))?;
        for old in fs::read_to_string(list).unwrap_or_default().split_terminator('\0').map(Path::new) {
            let is_link = self.copy.join(old).is_symlink();
            if !(if is_link { links.contains_key(old) } else { files.contains(old) }) {
                self.remove(old)?;
            }
        }
        fs::write(
            list,
            files.iter().chain(links.keys()).map(|name| format!("{}\0", name.display())).collect::<String>(),
        )?;
        let now = SystemTime::now();
        files.iter().try_for_each(|name| self.copy_file(name, now))?;
        for (name, target) in &links {
            if fs::read_link(self.copy.join(name)).ok().as_ref() != Some(target) {
                symlink(target, self.vacated(name)?)?;
            }
        }
        Ok(())
    }

    /// Links to what a folder holds. Where a link in it leads into the work tree, as in a workspace's `node_modules`,
    /// the copy has the folders on the way, and a link into itself.
    fn mirror(&self, linked: &Path, links: &mut Links) -> io::Result<()> {
        let leads_to_source = |path: &Path| {
            let is_among_linked = |target: &PathBuf| {
                target
                    .strip_prefix(&self.copy)
                    .is_ok_and(|name| name.iter().any(|part| Some(part) == linked.file_name()))
            };
            self.within_copy(path).filter(|target| !is_among_linked(target))
        };
        let entries =
            WalkDir::new(linked).min_depth(1).into_iter().flatten().filter(|entry| entry.path_is_symlink());
        let redirected: Links = entries
            .filter_map(|entry| Some((entry.path().to_owned(), leads_to_source(entry.path())?)))
            .collect();
        let on_the_way: BTreeSet<&Path> =
            redirected.keys().flat_map(|path| path.ancestors().skip(1)).collect();
        let mut waiting = vec![linked.to_owned()];
        while let Some(path) = waiting.pop() {
            if path.is_dir() && (path == linked || on_the_way.contains(&*path)) {
                let inner = fs::read_dir(&path)?
                    .flatten()
                    .filter(|entry| !CACHES.iter().any(|name| entry.file_name() == *name));
                waiting.extend(inner.map(|entry| entry.path()));
            } else if let Ok(name) = path.strip_prefix(&self.tree) {
                links.insert(name.to_owned(), redirected.get(&path).unwrap_or(&path).clone());
            }
        }
        Ok(())
    }

    /// The place in the copy of what a link leads to. None if that is outside the work tree.
    fn within_copy(&self, link: &Path) -> Option<PathBuf> {
        Some(self.copy.join(dunce::canonicalize(link).ok()?.strip_prefix(&self.tree).ok()?))
    }

    /// A file that is the same keeps its time, so that nothing is built again for its sake.
    fn copy_file(&mut self, name: &Path, now: SystemTime) -> io::Result<()> {
        let (original, copied) = (self.tree.join(name), self.copy.join(name));
        let bytes = fs::read(&original)
            .map_err(|error| io::Error::other(format!("`{}`: {error}", name.display())))?;
        let permissions = |path: &Path| Some(fs::symlink_metadata(path).ok()?.permissions());
        if permissions(&original) != permissions(&copied) || fs::read(&copied).ok().as_ref() != Some(&bytes) {
            return self.write(name, &bytes, now);
        }
        self.files.insert(name.to_owned(), modified(&copied).unwrap_or(now));
        Ok(())
    }

    /// Python takes a file for unchanged if it has the same size and the same second, so each version gets a later one.
    fn write(&mut self, name: &Path, bytes: &[u8], now: SystemTime) -> io::Result<()> {
        let time = modified(&self.copy.join(name)).map_or(now, |last| now.max(last + Duration::from_secs(1)));
        let mut file = File::create_new(self.vacated(name)?)?;
        io::Write::write_all(&mut file, bytes)?;
        file.set_modified(time)?;
        self.files.insert(name.to_owned(), file.metadata()?.modified()?);
        file.set_permissions(fs::metadata(self.tree.join(name))?.permissions())
    }

    /// The path in the copy, with nothing there, and with nothing but folders of the copy on the way.
    fn vacated(&self, name: &Path) -> io::Result<PathBuf> {
        let mut path = self.copy.clone();
        for part in name.parent().into_iter().flatten() {
            path.push(part);
            if !fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_dir()) {
                clear(&path)?;
                fs::create_dir(&path)?;
            }
        }
        let path = self.copy.join(name);
        clear(&path).map(|()| path)
    }

    /// With the folders that it leaves empty.
    fn remove(&self, name: &Path) -> io::Result<()> {
        let path = self.vacated(name)?;
        let mut folders =
            path.ancestors().skip(1).take_while(|folder| !self.project.root().starts_with(folder));
        // This fails at the first that holds something.
        let _ = folders.try_for_each(fs::remove_dir);
        Ok(())
    }
}

/// The folder for this project's copy. Those of projects that are gone are removed.
fn home_of(project: &Disk, tree: &Disk) -> io::Result<PathBuf> {
    let given = env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let cache = given
        .or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("mustcov")))
        .unwrap_or_default();
    let cache = std::path::absolute(cache)?;
    let known = cache.ancestors().find_map(|folder| dunce::canonicalize(folder).ok()).unwrap_or_default();
    if known.starts_with(tree.root()) {
        return Err(io::Error::other(format!("`{}` is within the work tree", cache.display())));
    }
    let origin = project.root().to_string_lossy();
    let home = cache.join(Digest::of([origin.as_bytes()]).to_string());
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&home)?;
    fs::write(home.join(ORIGIN), origin.as_bytes())?;
    for other in fs::read_dir(&cache)?.flatten() {
        let origin = fs::read_to_string(other.path().join(ORIGIN)).unwrap_or_default();
        if other.file_name() == *Digest::of([&origin]).to_string() && !Path::new(&origin).exists() {
            // Another run may be removing it too.
            let _ = fs::remove_dir_all(other.path());
        }
    }
    dunce::canonicalize(home)
}

/// The files and folders that a glob names, and nothing within those.
fn matches(glob: &Glob, project: &Disk) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut waiting = vec![glob.base()];
    while let Some(name) = waiting.pop() {
        let path = project.spelt_path(&name);
        if glob.matches(&name) {
            found.extend(path.exists().then_some(path));
        } else if !path.is_symlink()
            && !name.is_in_git()
            && (name == glob.base() || glob.may_match_below(&name))
        {
            let entries = fs::read_dir(path).into_iter().flatten().flatten();
            waiting.extend(entries.map(|entry| name.child(&entry.file_name().to_string_lossy())));
        }
    }
    found
}

/// A link is removed, and never followed.
fn clear(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        // On Windows, a link to a folder is removed as a folder is.
        Ok(_) => fs::remove_file(path).or_else(|_| fs::remove_dir(path)),
        Err(_) => Ok(()),
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::symlink_metadata(path).ok()?.modified().ok()
}

#[cfg(windows)]
fn symlink(target: &Path, link: PathBuf) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if link.with_file_name("").join(target).is_file() {
        symlink_file(target, link)
    } else {
        symlink_dir(target, link)
    }
}

fn refusal(error: io::Error) -> Refusal {
    let help =
        format!("set {CACHE_VARIABLE} to a folder outside the work tree, in which there is room to write");
    Refusal::new(format!("cannot make the scratch copy: {error}"), help)
}
