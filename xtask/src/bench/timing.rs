//! The time and the peak memory of a whole process.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Result, built};

/// The task by which a command's peak memory is measured, from a process that has no other child.
pub const PEAK_MEMORY: &str = "peak-memory";

/// A command line, and how long each of its runs took.
pub(super) struct Contender {
    words: Vec<OsString>,
    exit_code: i32,
    times: Vec<Duration>,
}

impl Contender {
    pub fn new(program: impl Into<OsString>, arguments: &str) -> Self {
        let words = [program.into()].into_iter().chain(arguments.split(' ').map(Into::into)).collect();
        Self { words, exit_code: 0, times: Vec::new() }
    }

    pub fn mustcov(arguments: &str) -> Result<Self> {
        Ok(Self::new(built("release", "mustcov")?, arguments))
    }

    /// For a command that is meant to find errors in this folder.
    pub fn finding_errors_in(mut self, folder: &Path) -> Self {
        self.words.push(folder.into());
        Self { exit_code: 1, ..self }
    }

    pub fn run(&self, folder: &Path) -> Result {
        let mut command = quiet(&self.words, folder);
        match command.status()? {
            status if status.code() == Some(self.exit_code) => Ok(()),
            status => Err(format!("{command:?} ended with {status}").into()),
        }
    }

    pub fn time(&mut self, folder: &Path) -> Result {
        let started = Instant::now();
        self.run(folder)?;
        self.times.push(started.elapsed());
        Ok(())
    }

    pub fn median(&self) -> f64 {
        median(&self.times)
    }

    /// Its time, and its peak memory in one further run.
    pub fn cell(&self, folder: &Path) -> Result<String> {
        let mut measuring = Command::new(std::env::current_exe()?);
        let memory = measuring.arg(PEAK_MEMORY).args(&self.words).current_dir(folder).output()?.stdout;
        let time = self.median();
        let decimals = if time < 100.0 { 1 } else { 0 };
        Ok(format!("{time:.decimals$} ms, {}", String::from_utf8_lossy(&memory).trim()))
    }

    /// Its cell, when there is nothing to take turns with.
    pub fn alone(mut self, folder: &Path) -> Result<String> {
        const RUNS: usize = 5;
        for _ in 0..RUNS {
            self.time(folder)?;
        }
        self.cell(folder)
    }
}

/// In milliseconds.
pub(super) fn median(times: &[Duration]) -> f64 {
    let mut times = times.to_vec();
    times.sort();
    times.get(times.len() / 2).map_or(0.0, |median| median.as_secs_f64() * 1_000.0)
}

pub fn peak_memory(words: &[String]) -> Result {
    quiet(&words.iter().map(Into::into).collect::<Vec<_>>(), Path::new(".")).status()?;
    #[cfg(unix)]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        let unit = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
        println!("{} MiB", (getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() + unit / 2) / unit);
    }
    Ok(())
}

fn quiet(words: &[OsString], folder: &Path) -> Command {
    let mut command = Command::new(words.first().cloned().unwrap_or_default());
    command.args(words.iter().skip(1)).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    command
}
