//! The files of a git revision, with those of its submodules. And what else is asked of git, which `check` never starts.
#![expect(clippy::disallowed_types, reason = "reading a revision takes git")]

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use super::gitignore::{GITIGNORE, Rules};
use super::store::{Content, Listed, SAMPLE_SIZE};
use super::{Disk, Files, Ignored, Kind, SIZE_LIMIT, Walk};
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::text::fold;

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
        let commit = commit_named(&repository, name)?;
        let listing = repository.ask(&["ls-tree", "-r", "-z", "--full-tree", &commit])?.map_err(refused)?;
        let top = disk.root().ancestors().nth(project.parts().count()).unwrap_or(disk.root());
        let mut revision = Self { project, files: BTreeMap::new(), unreadable: Vec::new() };
        revision.add_tree(&repository, &FilePath::default(), &listing, top)?;
        Ok(revision)
    }

    /// Refuses if this file of the project lies in a submodule that cannot be read, or under a filter.
    pub fn refuse_unreadable(&self, path: &FilePath) -> Result<()> {
        let Some(full) = self.follow(&self.project.join(path.as_str())) else { return Ok(()) };
        match self.unreadable.iter().find(|(submodule, _)| full.below(submodule).is_some()) {
            Some((submodule, reason)) => Err(Refusal::new(
                format!("the submodule `{submodule}` cannot be read: {reason}"),
                "run `git submodule update --init`, and `git fetch` in the submodule; or use `mustcov diff --ledger`",
            )),
            None => match self.filtered_by(&full) {
                Some(attributes) => Err(Refusal::new(
                    format!("`{attributes}` puts `{path}` under a filter, so git does not hold its text"),
                    "mustcov runs no filter; check the revision out elsewhere and use `mustcov diff --from PATH`, or use `--ledger`",
                )),
                None => Ok(()),
            },
        }
    }

    /// The `.gitattributes` that gives the file a filter, as Git LFS and git-crypt do. The last line that fits decides.
    fn filtered_by(&self, full: &FilePath) -> Option<FilePath> {
        self.files.get(full)?;
        let mut found = None;
        for folder in [FilePath::default()].into_iter().chain(full.folders_above()) {
            let attributes = folder.child(".gitattributes");
            let Some(text) = self.files.get(&attributes).and_then(Blob::text) else { continue };
            for (pattern, rest) in text.lines().filter_map(|line| line.trim().split_once([' ', '\t'])) {
                let is_about_filter =
                    |word: &&str| word.starts_with("filter=") || ["-filter", "!filter"].contains(word);
                let Some(attribute) = rest.split_whitespace().rfind(is_about_filter) else { continue };
                let mut rules = Rules::default();
                rules.add(Path::new(folder.as_str()), pattern);
                if rules.name(Path::new(full.as_str()), Kind::File) {
                    found = attribute.starts_with("filter=").then(|| attributes.clone());
                }
            }
        }
        found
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
            Some(Kind::File) => Listed::LinkedFile,
            Some(Kind::Folder) if holds(full) || holds(&self.project) => Listed::Loop,
            Some(Kind::Folder) => Listed::LinkedFolder,
        }
    }

    fn ignore_rules(&self) -> Rules {
        let mut files: Vec<_> = self.files.iter().filter(|(path, _)| path.name() == GITIGNORE).collect();
        files.sort_by_key(|(path, _)| path.parts().count());
        let mut rules = Rules::default();
        for (path, blob) in files {
            rules.add(Path::new(path.folder().as_str()), &blob.text().unwrap_or_default());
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
        let is_named = |path: &FilePath, kind| rules.name(Path::new(path.as_str()), kind);
        let is_ignored = |path: &FilePath| {
            let mut folders = path.folders_above().filter(|folder| folder.below(&full).is_some());
            folders.any(|folder| is_named(&folder, Kind::Folder)) || is_named(path, Kind::File)
        };
        let reached = self.below(&full).filter(|path| walk.reaches(&full, path) && !is_ignored(path));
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

// From what a person calls a revision to its commit.

const NAME_A_COMMIT: &str =
    "name a commit, branch or tag of this repository; in a shallow clone, fetch it first";
/// All that `git rev-parse --verify` says of a name that it does not know.
const UNKNOWN: &str = "fatal: Needed a single revision";

/// The last commits that changed a file, the latest first. There are none where git cannot say.
pub fn commits_of(disk: &Disk, path: &FilePath, most: usize) -> Vec<String> {
    let arguments = ["rev-list", &format!("--max-count={most}"), "HEAD", "--", path.as_str()];
    let listing = Repository::at(disk.root()).ask(&arguments).ok().and_then(Result::ok);
    listing.unwrap_or_default().lines().map(str::to_owned).collect()
}

/// None where git cannot say, as before the first commit.
pub fn commit_at_head(disk: &Disk) -> Option<String> {
    commit_named(&Repository::at(disk.root()), "HEAD").ok()
}

/// The files that git tracks although a `.gitignore` names them. An error is git's reason for not saying.
pub(super) fn tracked_but_ignored(disk: &Disk) -> Result<Vec<FilePath>, String> {
    files_listed(disk, &["--cached", "--ignored"])
}

/// The files that git neither tracks nor ignores.
pub fn untracked(disk: &Disk) -> Result<Vec<FilePath>, String> {
    files_listed(disk, &["--others"])
}

fn files_listed(disk: &Disk, flags: &[&str]) -> Result<Vec<FilePath>, String> {
    // The repository's own config could name a program as its monitor.
    let question = [&["-c", "core.fsmonitor=false", "ls-files", "-z", "--exclude-standard"], flags].concat();
    let names = Repository::at(disk.root()).ask(&question).map_err(|refusal| refusal.message)??;
    Ok(names.split_terminator('\0').map(|name| FilePath::default().child(name)).collect())
}

/// A commit, a tag or a tree. `REV...` is the commit at which `HEAD` left `REV`.
pub fn commit_named(repository: &Repository, revision: &str) -> Result<String> {
    let refusal =
        |cause: &str, help| Refusal::new(format!("cannot read the revision `{revision}`: {cause}"), help);
    let verify = |name: &str| repository.ask(&["rev-parse", "--verify", "--end-of-options", name]);
    let commit = |name: &str| {
        verify(name)?.map_err(|reason| match reason.as_str() {
            UNKNOWN => refusal("git knows no commit of that name", NAME_A_COMMIT),
            reason => refusal(reason, NAME_A_COMMIT),
        })
    };
    // A name may hold `..` itself, as `:/to be continued...` does. git answers `^REV` with `^ID`, which is no revision.
    if let Ok(id) = verify(revision)?
        && id.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        return Ok(id);
    }
    match revision.split_once("..") {
        None => commit(&format!("{revision}^{{commit}}")),
        Some((start, "" | "HEAD")) => commit(start),
        Some((start, "." | ".HEAD")) => {
            repository.ask(&["merge-base", &commit(start)?, "HEAD"])?.map_err(|reason| {
                let cause = if reason.is_empty() { "it shares no commit with HEAD" } else { &reason };
                refusal(cause, "in a shallow clone, fetch more history, as with `git fetch --unshallow`")
            })
        }
        Some(_) => Err(refusal(
            "the later side is always the files as they are now",
            "check out the later revision, and name only the earlier, as `REV` or `REV...`",
        )),
    }
}

// Asking git about one repository.

/// In a hook or under `git rebase --exec`, these name the repository that started mustcov, whatever the folder.
pub const INHERITED: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
];

pub struct Repository {
    folder: PathBuf,
    /// One `git cat-file` serves every read. It is started by the first.
    reader: Mutex<Option<(Child, BufReader<ChildStdout>)>>,
}

/// What git printed, or else its reason for failing, which may be empty.
pub type Answer = Result<String, String>;

impl Repository {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), reader: Mutex::new(None) }
    }

    pub fn ask(&self, arguments: &[&str]) -> Result<Answer> {
        let output = self.command(arguments).output().map_err(failed)?;
        Ok(if output.status.success() {
            Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
        } else {
            Err(fold(&String::from_utf8_lossy(&output.stderr)))
        })
    }

    pub fn blob(&self, id: &str) -> Result<Content> {
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let (child, output) = match &mut *reader {
            Some(started) => started,
            none => none.insert(self.start_reader().map_err(failed)?),
        };
        read_blob(child, output, id).map_err(|error| {
            Refusal::new(format!("git cannot read the object {id}: {error}"), "fetch it, or run `git fsck`")
        })
    }

    fn start_reader(&self) -> io::Result<(Child, BufReader<ChildStdout>)> {
        let mut child =
            self.command(&["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((child, BufReader::new(output)))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).args(arguments).stdin(Stdio::null());
        for name in INHERITED {
            command.env_remove(name);
        }
        command
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        if let Some((child, _)) = self.reader.get_mut().unwrap_or_else(PoisonError::into_inner) {
            // Waiting closes git's input, which ends it.
            let _ = child.wait();
        }
    }
}

fn read_blob(child: &mut Child, output: &mut BufReader<ChildStdout>, id: &str) -> io::Result<Content> {
    child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{id}\n").as_bytes())?;
    let mut header = String::new();
    output.read_line(&mut header)?;
    let size = header.split_whitespace().next_back().and_then(|size| size.parse::<u64>().ok());
    let size = size.ok_or(io::ErrorKind::NotFound)?;
    // A line break follows the content, and has to be consumed with it.
    let mut content = output.take(size + 1);
    let is_too_large = size > SIZE_LIMIT;
    let mut bytes = Vec::new();
    content.by_ref().take(if is_too_large { SAMPLE_SIZE } else { size }).read_to_end(&mut bytes)?;
    io::copy(&mut content, &mut io::sink())?;
    Ok(if is_too_large { Content::TooLarge(bytes) } else { Content::Whole(bytes) })
}

fn failed(error: io::Error) -> Refusal {
    Refusal::new(format!("cannot run git: {error}"), "install git, and put it on the PATH")
}
