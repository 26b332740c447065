//! The files of a git revision. Only `diff` uses this, so no other command starts git.
#![expect(clippy::disallowed_types, reason = "reading a revision takes git")]

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::Disk;
use super::files::{Content, Files, Kind, Listed, SAMPLE_SIZE, SIZE_LIMIT, Walk};
use crate::finding::{Refusal, Result};
use crate::path::FilePath;

/// How `git ls-tree` starts the line of a symbolic link.
const LINK_MODE: &str = "120000 blob ";
/// A longer chain of links is taken for a circle, as Linux does.
const LONGEST_CHAIN: usize = 40;

pub struct Revision {
    commit: String,
    /// The project's folder within the repository.
    project: FilePath,
    /// Every file of the repository, from its root.
    paths: BTreeSet<FilePath>,
    /// The object that holds the target of each of those that are links.
    links: BTreeMap<FilePath, String>,
    /// One `git cat-file` serves every read.
    reader: Mutex<(Child, BufReader<ChildStdout>)>,
}

impl Revision {
    pub fn open(disk: &Disk, revision: &str) -> Result<Self> {
        let git = |arguments: &[&str]| {
            let mut command = Command::new("git");
            command.arg("-C").arg(disk.root()).args(arguments).stdin(Stdio::null());
            command
        };
        let answer = |arguments: &[&str]| {
            let output = git(arguments).output().map_err(failed)?;
            if output.status.success() {
                return Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned());
            }
            let said = String::from_utf8_lossy(&output.stderr);
            let cause = said.lines().next().unwrap_or("git knows no commit of that name");
            let help = "name a commit, branch or tag of this repository; in a shallow clone, fetch it first";
            Err(Refusal::new(format!("cannot read the revision `{revision}`: {cause}"), help))
        };
        let wanted = format!("{revision}^{{commit}}");
        let commit = answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted])?;
        let project = FilePath::new(&answer(&["rev-parse", "--show-prefix"])?);
        let listing = answer(&["ls-tree", "-r", "-z", "--full-tree", &commit])?;
        let mut paths = BTreeSet::new();
        let mut links = BTreeMap::new();
        for (header, path) in listing.split_terminator('\0').filter_map(|line| line.split_once('\t')) {
            paths.insert(FilePath::new(path));
            if let Some(object) = header.strip_prefix(LINK_MODE) {
                links.insert(FilePath::new(path), object.to_owned());
            }
        }
        let mut cat = git(&["cat-file", "--batch", "--follow-symlinks"]);
        let mut child = cat.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(failed)?;
        let output = child.stdout.take().ok_or_else(|| failed(io::ErrorKind::BrokenPipe.into()))?;
        Ok(Self { commit, project, paths, links, reader: Mutex::new((child, BufReader::new(output))) })
    }

    fn below<'a>(&'a self, folder: &'a FilePath) -> impl Iterator<Item = &'a FilePath> {
        let alike = self.paths.range(folder..).take_while(|path| path.as_str().starts_with(folder.as_str()));
        alike.filter(|path| path.below(folder).is_some())
    }

    /// A path from the repository's root with its links resolved. None if they go in a circle.
    fn follow(&self, full: &FilePath) -> Option<FilePath> {
        let mut path = full.clone();
        for _ in 0..LONGEST_CHAIN {
            let on_the_way = path.folders_above().chain([path.clone()]);
            let Some((link, object)) = on_the_way.filter_map(|part| self.links.get_key_value(&part)).next()
            else {
                return Some(path);
            };
            let Ok(Some(Content::Whole(target))) = self.object(object) else { return None };
            let target = String::from_utf8_lossy(&target);
            let target =
                if target.starts_with('/') { FilePath::new(&target) } else { link.folder().join(&target) };
            path = target.join(path.below(link).unwrap_or_default());
        }
        None
    }

    fn kind_from_root(&self, full: &FilePath) -> Option<Kind> {
        if self.paths.contains(full) {
            Some(Kind::File)
        } else {
            self.below(full).next().map(|_| Kind::Folder)
        }
    }

    fn classify(&self, full: &FilePath) -> Listed {
        if !self.links.contains_key(full) {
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

    /// Nothing if the name is not that of a file's content.
    fn object(&self, name: &str) -> Result<Option<Content>> {
        let (child, output) = &mut *self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let input = child.stdin.as_mut().ok_or_else(|| failed(io::ErrorKind::BrokenPipe.into()))?;
        input.write_all(format!("{name}\n").as_bytes()).map_err(failed)?;
        let mut header = String::new();
        output.read_line(&mut header).map_err(failed)?;
        let mut fields = header.split_whitespace().rev();
        let Some(size) = fields.next().and_then(|size| size.parse::<u64>().ok()) else { return Ok(None) };
        // A line break follows the content, and has to be consumed with it.
        let mut content = output.take(size + 1);
        let is_too_large = size > SIZE_LIMIT;
        let mut bytes = Vec::new();
        let wanted = if is_too_large { SAMPLE_SIZE } else { size };
        content.by_ref().take(wanted).read_to_end(&mut bytes).map_err(failed)?;
        io::copy(&mut content, &mut io::sink()).map_err(failed)?;
        if fields.next() != Some("blob") {
            return Ok(None);
        }
        Ok(Some(if is_too_large { Content::TooLarge(bytes) } else { Content::Whole(bytes) }))
    }
}

impl Files for Revision {
    fn read(&self, path: &FilePath) -> Result<Option<Content>> {
        let full = self.project.join(path.as_str());
        if full.leads_outside() || full.as_str().contains('\n') {
            return Ok(None);
        }
        self.object(&format!("{}:{full}", self.commit))
    }

    fn kind(&self, path: &FilePath) -> Option<Kind> {
        self.kind_from_root(&self.follow(&self.project.join(path.as_str()))?)
    }

    fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>> {
        let Some(full) = self.follow(&self.project.join(folder.as_str())) else { return Ok(Vec::new()) };
        let reached = self.below(&full).filter(|path| walk.reaches(&full, path));
        Ok(reached.filter_map(|path| Some((folder.join(path.below(&full)?), self.classify(path)))).collect())
    }

    fn resolve(&self, path: &FilePath) -> FilePath {
        let real = self.follow(&self.project.join(path.as_str()));
        real.map_or_else(|| path.clone(), |real| FilePath::new(&real.seen_from(&self.project)))
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        // Waiting closes git's input, which ends it.
        let _ = self.reader.get_mut().unwrap_or_else(PoisonError::into_inner).0.wait();
    }
}

fn failed(error: io::Error) -> Refusal {
    Refusal::new(format!("cannot run git: {error}"), "install git, and put it on the PATH")
}
