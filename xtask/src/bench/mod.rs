//! Times whole processes in turn: mustcov, Duvet if it is installed, and a bare parse as the floor.

mod editor;
mod inputs;
mod markup;
mod tasks;
mod timing;

use std::path::Path;
use std::process::Command;

use self::timing::Contender;
pub use self::timing::{PEAK_MEMORY, peak_memory};
use crate::{Result, built, cargo};

struct Case {
    name: &'static str,
    scale: usize,
    sources: usize,
    runs: usize,
    duvet: Peer,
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
    Case { name: "250 times that", scale: 250, sources: 0, runs: 3, duvet: Peer::LeftOut },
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
        tasks::growth()?;
        tasks::others()?;
        editor::run()?;
    }
    Ok(())
}

/// Gives the project in this folder a full ledger and fresh pages.
fn set_up(folder: &Path) -> Result {
    Contender::mustcov("accept --new")?.run(folder)?;
    Contender::mustcov("update")?.run(folder)
}

/// The same, with a verdict on every clause, so that `check` has each one's basis to compare.
fn set_up_judged(folder: &Path) -> Result {
    Contender::mustcov("set --file STANDARD.md --disposition manual --note Read.")?.run(folder)?;
    set_up(folder)
}

fn measure(case: &Case, sample: Option<&str>, with_duvet: bool) -> Result {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    inputs::write(folder, case.scale, case.sources)?;
    if let Some(sample) = sample {
        std::fs::write(folder.join("STANDARD.md"), inputs::copies(sample, case.scale))?;
    }
    set_up_judged(folder)?;
    let mut mustcov = Contender::mustcov("check")?;
    let mut floor = Contender::new(built("release", "floor")?, "STANDARD.md");
    let mut duvet = with_duvet.then(|| Contender::new("duvet", "report --ci"));
    if with_duvet {
        Contender::new("duvet", "report --ci false").run(folder)?;
    }
    // In turn, so that a busy moment of the machine falls on all alike.
    for _ in 0..case.runs {
        for contender in [&mut mustcov, &mut floor].into_iter().chain(&mut duvet) {
            contender.time(folder)?;
        }
    }
    let comparison = match &duvet {
        Some(duvet) => {
            format!("{} | {:.1}", duvet.cell(folder)?, duvet.median() / mustcov.median())
        }
        None => "– | –".to_owned(),
    };
    println!("| {} | {} | {comparison} | {} |", case.name, mustcov.cell(folder)?, floor.cell(folder)?);
    Ok(())
}
