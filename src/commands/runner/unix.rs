//! Starting a program so that it can be ended with all its children, and ending them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use process_wrap::std::{CommandWrap, ProcessGroup};

/// Every binary format has a NUL byte within so many bytes.
const HEADER_SIZE: u64 = 128;

/// Gives the program a process group of its own.
pub fn set_apart(command: &mut CommandWrap) -> io::Result<()> {
    // Some C libraries would hand such a file to a shell, and an empty one would pass every audit.
    if is_text_without_interpreter(Path::new(command.command().get_program())) {
        return Err(Errno::ENOEXEC.into());
    }
    command.wrap(ProcessGroup::leader());
    Ok(())
}

/// A child may have started a process group of its own, as `timeout` does. Only Linux lists a process's children.
pub fn end_descendants(parent: u32) {
    for child in children_of(parent) {
        end_descendants(child);
        if let Ok(pid) = i32::try_from(child) {
            // This fails only if there is nothing left to end.
            let _ = kill(Pid::from_raw(pid), Signal::SIGKILL);
        }
    }
}

fn children_of(parent: u32) -> Vec<u32> {
    let Ok(threads) = fs::read_dir(format!("/proc/{parent}/task")) else { return Vec::new() };
    let mut children = Vec::new();
    for thread in threads.flatten() {
        let listed = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(listed.split_whitespace().filter_map(|pid| pid.parse::<u32>().ok()));
    }
    children
}

/// A file that is not executable, or cannot be read, is left for the system to refuse.
fn is_text_without_interpreter(program: &Path) -> bool {
    if which::which(program).is_err() {
        return false;
    }
    let mut header = Vec::new();
    let read = File::open(program).and_then(|file| file.take(HEADER_SIZE).read_to_end(&mut header));
    read.is_ok() && !header.starts_with(b"#!") && !header.contains(&0)
}
