//! What may be read. A branch can hold any link, include or config, so none of those is trusted to stay within bounds.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};

use super::gitignore::{GIT, ignores};
use super::{CONFIG_FILE, Disk, Glob, Ignored, Kind};
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;

/// Further folders that may be read, ignored files included. It is a list like `PATH`.
const ALLOW: &str = "MUSTCOV_ALLOW";

/// All its paths are absolute, with links resolved.
pub(super) struct Boundary {
    disk: Disk,
    /// Finding it takes a reading of `.gitignore`, which a plain file of the project can do without.
    work_tree: OnceLock<WorkTree>,
    allowed: Vec<PathBuf>,
    named: Vec<(Glob, NamedBy)>,
    /// Whether the way to each is free of links. Finding out takes a system call for each part of its path.
    folders: Mutex<HashMap<FilePath, bool>>,
    /// The files that a listing has shown to be behind no link, so that thousands of them need no system call.
    listed: RwLock<HashSet<FilePath>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NamedBy {
    /// With what becomes of the ignored files that it matches.
    Config(Ignored),
    CommandLine,
}

/// How a path was come by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// The config names the file, or a glob has found it.
    Direct,
    /// A document or a template includes it.
    Included,
    /// It is a folder, of which only the names are read.
    Listed,
}

enum WorkTree {
    None,
    /// The outermost that does not ignore the config.
    At(PathBuf),
    /// The nearest, where each ignores the config. A branch can bring that about, so it is still a limit.
    Ignoring(PathBuf),
}

impl Boundary {
    pub fn of_project(disk: &Disk) -> Self {
        let listed = env::var_os(ALLOW).unwrap_or_default();
        let allowed =
            env::split_paths(&listed).filter_map(|folder| dunce::canonicalize(folder).ok()).collect();
        Self { work_tree: OnceLock::new(), allowed, ..Self::of_folder(disk) }
    }

    /// Nothing widens this one. The folder's own `.gitignore` files hold, whether or not it is a work tree.
    pub fn of_folder(disk: &Disk) -> Self {
        Self {
            disk: disk.clone(),
            work_tree: WorkTree::At(disk.root().into()).into(),
            allowed: Vec::new(),
            named: Vec::new(),
            folders: Mutex::default(),
            listed: RwLock::default(),
        }
    }

    pub fn name(&mut self, glob: Glob, by: NamedBy) {
        self.named.push((glob, by));
    }

    /// The refusal names the path, and says nothing of what is there.
    pub fn admit(&self, path: &FilePath, route: Route) -> Result<()> {
        let is_listed = || self.listed.read().unwrap_or_else(PoisonError::into_inner).contains(path);
        if route != Route::Included && !path.is_in_git() && (is_listed() || self.is_inside_without_link(path))
        {
            return Ok(());
        }
        let spelt = self.disk.spelt_path(path);
        let real = self.real(path);
        let verb = if real == spelt { "is" } else { "leads, through a link, to what is" };
        let refuse = |place: &str, help: &str| Err(Refusal::new(format!("`{path}` {verb} {place}"), help));
        if self.is_in_git(&real) {
            return refuse("in a `.git` folder, where nothing is read", "name a file of the project instead");
        }
        if self.allowed.iter().any(|folder| real.starts_with(folder)) {
            return Ok(());
        }
        if !self.holds(&real) {
            let place = match self.work_tree() {
                WorkTree::None => "outside the project, and outside the folders that are named for it",
                WorkTree::At(_) | WorkTree::Ignoring(_) => "outside the project's git work tree",
            };
            return refuse(
                place,
                &format!("move it in, or list its folder in the environment variable {ALLOW}"),
            );
        }
        let is_reached = route == Route::Included || (route == Route::Direct && real != spelt);
        if is_reached && self.is_ignored(&real) && !self.is_named(&real) {
            let help = format!(
                "commit it, name it in the config, or list its folder in the environment variable {ALLOW}"
            );
            return refuse("a file that git ignores", &help);
        }
        Ok(())
    }

    /// Takes note of the files that a listing of this folder has shown to be no links. It enters no linked folder.
    pub fn note_listed<'a>(&self, folder: &FilePath, files: impl Iterator<Item = &'a FilePath>) {
        if self.is_inside_without_link(folder) {
            self.listed.write().unwrap_or_else(PoisonError::into_inner).extend(files.cloned());
        }
    }

    /// Whether a link on the way leads out of the project or its work tree, or into `.git`.
    pub fn is_left_by_link(&self, path: &FilePath) -> bool {
        let spelt = self.disk.spelt_path(path);
        let real = self.real(path);
        if real == spelt {
            return false;
        }
        let on_the_way: Vec<PathBuf> =
            spelt.ancestors().filter_map(|step| dunce::canonicalize(step).ok()).collect();
        let leaves = |folder: &Path| {
            !real.starts_with(folder) && on_the_way.iter().any(|step| step.starts_with(folder))
        };
        let leaves_tree = matches!(self.work_tree(), WorkTree::At(top) if leaves(top));
        leaves(self.disk.root()) || leaves_tree || self.is_in_git(&real)
    }

    fn real(&self, path: &FilePath) -> PathBuf {
        if self.is_inside_without_link(path) { self.disk.full_path(path) } else { self.disk.real_path(path) }
    }

    fn is_inside_without_link(&self, path: &FilePath) -> bool {
        if path.leads_outside() {
            return false;
        }
        let in_direct_folder = *(self.folders.lock().unwrap_or_else(PoisonError::into_inner))
            .entry(path.folder())
            .or_insert_with_key(|folder| self.disk.real_path(folder) == self.disk.full_path(folder));
        in_direct_folder && !self.disk.full_path(path).is_symlink()
    }

    /// The folders above the project do not count, since a tool may check a project out below a `.git`.
    fn is_in_git(&self, real: &Path) -> bool {
        let shared = real.iter().zip(self.disk.root()).take_while(|(its, ours)| its == ours).count();
        real.iter().skip(shared).any(|part| part.eq_ignore_ascii_case(GIT))
    }

    fn holds(&self, real: &Path) -> bool {
        if real.starts_with(self.disk.root())
            || matches!(self.work_tree(), WorkTree::At(top) if real.starts_with(top))
        {
            return true;
        }
        let config_may_widen = match self.work_tree() {
            WorkTree::None => true,
            WorkTree::At(_) => false,
            WorkTree::Ignoring(top) => real.starts_with(top),
        };
        let mut widening =
            self.named.iter().filter(|(_, by)| config_may_widen || *by == NamedBy::CommandLine);
        widening.any(|(glob, _)| real.starts_with(self.folder_of(glob)))
    }

    fn folder_of(&self, glob: &Glob) -> PathBuf {
        let base = glob.base();
        let is_folder = base != *glob.as_path() || self.disk.full_path(&base).is_dir();
        self.disk.real_path(&if is_folder { base } else { base.folder() })
    }

    fn is_named(&self, real: &Path) -> bool {
        let absolute = FilePath::of(real);
        let relative = FilePath::new(&absolute.seen_from(&FilePath::of(self.disk.root())));
        let mut naming = self.named.iter().filter(|(_, by)| *by != NamedBy::Config(Ignored::Skipped));
        naming.any(|(glob, _)| glob.matches(&relative) || glob.matches(&absolute))
    }

    fn is_ignored(&self, real: &Path) -> bool {
        matches!(self.work_tree(), WorkTree::At(top) if ignores(top, real, Kind::File))
    }

    fn work_tree(&self) -> &WorkTree {
        self.work_tree.get_or_init(|| {
            let config = self.disk.root().join(CONFIG_FILE);
            let tops: Vec<&Path> =
                self.disk.root().ancestors().filter(|folder| folder.join(GIT).exists()).collect();
            match (tops.iter().rfind(|top| !ignores(top, &config, Kind::File)), tops.first()) {
                (Some(outermost), _) => WorkTree::At(outermost.into()),
                (None, Some(nearest)) => WorkTree::Ignoring(nearest.into()),
                (None, None) => WorkTree::None,
            }
        })
    }
}
