//! Times what Duvet has no counterpart for.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::inputs::Quoting;
use super::timing::Contender;
use super::{inputs, markup, set_up, set_up_judged};
use crate::{Result, built, cargo, succeed};

const COMMANDS: [&str; 10] = [
    "extract STANDARD.md",
    "check",
    "update",
    "accept --all",
    "list",
    "suggest",
    "diff HEAD",
    "report --format json",
    "report --format csv",
    "report --format html",
];

/// `suggest` needs some to rank.
const TESTS_FOR_EACH_STANDARD: usize = 50;

/// Each command on two projects, one ten times as large as the other.
pub fn growth() -> Result {
    let small = tempfile::tempdir()?;
    let large = tempfile::tempdir()?;
    for (folder, scale) in [(small.path(), 10), (large.path(), 100)] {
        inputs::write_with_tests(folder, scale, scale * TESTS_FOR_EACH_STANDARD, Quoting::Nothing)?;
        set_up(folder)?;
        commit(folder)?;
    }
    println!("\n| Command | 10 times | 100 times |\n| --- | --- | --- |");
    for command in COMMANDS {
        let cell = |folder: &Path| Contender::mustcov(command)?.alone(folder);
        println!("| `{command}` | {} | {} |", cell(small.path())?, cell(large.path())?);
    }
    Ok(())
}

pub fn others() -> Result {
    println!("\n| Task | Time and memory |\n| --- | --- |");
    println!(
        "| `check` of 2,000 clauses in 40 documents, with 1,600 quotes in 1,000 files | {} |",
        quotes()?
    );
    println!("| `check --junit` of one standard, with 60,000 tests and their results | {} |", results()?);
    println!(
        "| `check --coverage` of 50 MB of LCOV, of which 1,000 files are cited | {} |",
        line_coverage()?
    );
    println!("| `suggest` for 10 times one standard, against 5,000 tests | {} |", suggestions()?);
    println!("| `audit` of 5,000 source files by the readiness example | {} |", audit()?);
    for scale in [1, 10] {
        println!("| `assert_fresh` without optimisation, on {scale} × 86 KB | {} |", drift_guard(scale)?);
    }
    for syntax in &markup::SYNTAXES {
        let scratch = tempfile::tempdir()?;
        fs::write(scratch.path().join(syntax.file), syntax.document())?;
        let cell = Contender::mustcov(&format!("extract {}", syntax.file))?.alone(scratch.path())?;
        println!("| `extract` of 8 MB of {} | {cell} |", syntax.name);
    }
    Ok(())
}

/// The library, built as a user's tests build it.
fn drift_guard(scale: usize) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    inputs::write(scratch.path(), scale, 0)?;
    set_up_judged(scratch.path())?;
    cargo("build --locked --package xtask --bin guard")?;
    Contender::new(built("debug", "guard")?, "").alone(scratch.path())
}

fn quotes() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    inputs::write_many_documents(scratch.path())?;
    set_up(scratch.path())?;
    Contender::mustcov("check")?.alone(scratch.path())
}

fn results() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    inputs::write_with_tests(scratch.path(), 1, 60_000, Quoting::EachRule)?;
    set_up(scratch.path())?;
    Contender::mustcov(&format!("check --junit {}", inputs::RESULTS))?.alone(scratch.path())
}

fn line_coverage() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    inputs::write_with_line_coverage(scratch.path())?;
    set_up(scratch.path())?;
    Contender::mustcov(&format!("check --coverage {}", inputs::LINE_COVERAGE))?.alone(scratch.path())
}

fn suggestions() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    inputs::write_with_tests(scratch.path(), 10, 5_000, Quoting::Nothing)?;
    set_up(scratch.path())?;
    Contender::mustcov("suggest")?.alone(scratch.path())
}

fn audit() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    inputs::write(scratch.path(), 1, 5_000)?;
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/agent-ready");
    Contender::mustcov("audit")?.finding_errors_in(scratch.path()).alone(&example)
}

fn commit(folder: &Path) -> Result {
    let identity = "-c user.name=bench -c user.email=bench@example.org";
    for arguments in ["init --quiet", "add --all", &format!("{identity} commit --quiet --message start")] {
        succeed(Command::new("git").args(arguments.split(' ')).current_dir(folder))?;
    }
    Ok(())
}
