//! Asking git about one repository.
#![expect(clippy::disallowed_types, reason = "reading a revision takes git")]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::base::finding::{Refusal, Result};
use crate::base::text::fold;
use crate::files::SIZE_LIMIT;
use crate::files::files::{Content, SAMPLE_SIZE};

/// In a hook or under `git rebase --exec`, these name the repository that started mustcov, whatever the folder.
const INHERITED: [&str; 8] = [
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
pub type Answer = std::result::Result<String, String>;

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
