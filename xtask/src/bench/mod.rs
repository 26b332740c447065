//! Times whole processes in turn: mustcov, Duvet if it is installed, and a bare parse as the floor.

mod editor;
mod inputs;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Result, built, cargo, succeed};

/// The task by which a command's peak memory is measured, from a process that has no other child.
pub const PEAK_MEMORY: &str = "peak-memory";

struct Case {
    name: &'static str,
    scale: usize,
    sources: usize,
    runs: usize,
    duvet: Peer,
}

/// A command line, and how long each of its runs took.
struct Contender {
    words: Vec<OsString>,
    times: Vec<Duration>,
}

#[derive(PartialEq, Eq)]
enum Peer {
    Measured,
    /// Its time grows faster than the input, and this one would take it many minutes. Only `--large` runs it.
    LeftOut,
}

const CASES: [Case; 5] = [
    Case { name: "One standard", scale: 1, sources: 0, runs: 51, duvet: Peer::Measured },
    Case { name: "10 times that", scale: 10, sources: 0, runs: 11, duvet: Peer::Measured },
    Case { name: "100 times that", scale: 100, sources: 0, runs: 5, duvet: Peer::Measured },
    Case { name: "1,000 times that", scale: 1_000, sources: 0, runs: 3, duvet: Peer::LeftOut },
    Case {
        name: "One standard and 5,000 source files (21 MB)",
        scale: 1,
        sources: 5_000,
        runs: 11,
        duvet: Peer::Measured,
    },
];

pub fn run(args: &[String]) -> Result {
    let (is_large, sample) = match args {
        [] => (false, None),
        [flag] if flag == "--large" => (true, None),
        [flag, file] if flag == "--standard" => {
            (false, Some(std::fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?))
        }
        _ => return Err("bench takes --large, or --standard FILE".into()),
    };
    cargo("build --release --locked --workspace --bin mustcov --bin floor")?;
    let has_duvet = Command::new("duvet").arg("--help").output().is_ok();
    if !has_duvet {
        eprintln!(
            "Duvet is not on the PATH; `cargo install duvet --version 0.4.3 --locked` adds its column."
        );
    }
    println!("| Input | mustcov | Duvet | Times as fast | Bare parse |\n| --- | --- | --- | --- | --- |");
    for case in &CASES {
        let is_wanted = match case.duvet {
            Peer::Measured => sample.is_none() || case.sources == 0,
            Peer::LeftOut => is_large,
        };
        if is_wanted {
            measure(case, sample.as_deref(), has_duvet && case.duvet == Peer::Measured)?;
        }
    }
    if sample.is_none() {
        editor::run()?;
        audit()?;
    }
    Ok(())
}

/// The readiness example on a repository of 5,000 files.
fn audit() -> Result {
    const RUNS: usize = 11;
    let scratch = tempfile::tempdir()?;
    inputs::write(scratch.path(), 1, 5_000)?;
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/agent-ready");
    let mut command = quiet(&command_line(built("release", "mustcov")?, "audit"), &example);
    command.arg(scratch.path());
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let started = Instant::now();
        if command.status()?.code() != Some(1) {
            return Err("the audit did not end with findings".into());
        }
        times.push(started.elapsed());
    }
    println!("\nThe audit of 5,000 source files takes {:.0} ms.", median(&times));
    Ok(())
}

/// Gives the project in this folder a full ledger and fresh pages.
fn set_up(folder: &Path) -> Result {
    let binary = built("release", "mustcov")?;
    succeed(&mut quiet(&command_line(&binary, "accept --new"), folder))?;
    succeed(&mut quiet(&command_line(&binary, "update"), folder))
}

/// In milliseconds.
fn median(times: &[Duration]) -> f64 {
    let mut times = times.to_vec();
    times.sort();
    times.get(times.len() / 2).map_or(0.0, |median| median.as_secs_f64() * 1_000.0)
}

fn measure(case: &Case, sample: Option<&str>, with_duvet: bool) -> Result {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    inputs::write(folder, case.scale, case.sources)?;
    if let Some(sample) = sample {
        std::fs::write(folder.join("STANDARD.md"), inputs::copies(sample, case.scale))?;
    }
    set_up(folder)?;
    let mut mustcov = Contender::new(built("release", "mustcov")?, "check");
    let mut floor = Contender::new(built("release", "floor")?, "STANDARD.md");
    let mut duvet = with_duvet.then(|| Contender::new("duvet", "report --ci"));
    if with_duvet {
        succeed(&mut quiet(&command_line("duvet", "report --ci false"), folder))?;
    }
    // In turn, so that a busy moment of the machine falls on all alike.
    for _ in 0..case.runs {
        for contender in [&mut mustcov, &mut floor].into_iter().chain(&mut duvet) {
            contender.time(folder)?;
        }
    }
    let comparison = match &duvet {
        Some(duvet) => {
            format!("{} | {:.1}", duvet.cell(folder)?, median(&duvet.times) / median(&mustcov.times))
        }
        None => "– | –".to_owned(),
    };
    println!("| {} | {} | {comparison} | {} |", case.name, mustcov.cell(folder)?, floor.cell(folder)?);
    Ok(())
}

impl Contender {
    fn new(program: impl Into<OsString>, arguments: &str) -> Self {
        Self { words: command_line(program, arguments), times: Vec::new() }
    }

    fn time(&mut self, folder: &Path) -> Result {
        let started = Instant::now();
        succeed(&mut quiet(&self.words, folder))?;
        self.times.push(started.elapsed());
        Ok(())
    }

    /// Its time, and its peak memory in one further run.
    fn cell(&self, folder: &Path) -> Result<String> {
        let mut measuring = Command::new(std::env::current_exe()?);
        let memory = measuring.arg(PEAK_MEMORY).args(&self.words).current_dir(folder).output()?.stdout;
        let time = median(&self.times);
        let decimals = if time < 100.0 { 1 } else { 0 };
        Ok(format!("{time:.decimals$} ms, {}", String::from_utf8_lossy(&memory).trim()))
    }
}

fn command_line(program: impl Into<OsString>, arguments: &str) -> Vec<OsString> {
    [program.into()].into_iter().chain(arguments.split(' ').map(Into::into)).collect()
}

pub fn peak_memory(words: &[String]) -> Result {
    succeed(&mut quiet(&words.iter().map(Into::into).collect::<Vec<_>>(), Path::new(".")))?;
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
