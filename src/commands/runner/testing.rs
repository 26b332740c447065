//! Starting the runners of `[[tests]]` on the tests that clauses rely on, and taking their results.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::process::Command;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::invocation::{as_argument, fill};
use super::output::FIRST_SHELL_CODE;
use super::process::{self, Captured, Failure};
use super::scratch::Scratch;
use crate::base::Outcome;
use crate::base::finding::Place;
use crate::base::path::FilePath;
use crate::base::phrase::{argument, shorten};
use crate::config::TestRunner;
use crate::files::{Disk, Glob, Ignored, Inputs};
use crate::sources::evidence::address::Address;
use crate::sources::evidence::junit::{TestResults, is_junit};
use crate::sources::evidence::names::Spelling;
use crate::sources::evidence::{Inventory, Module, Test};

/// How many of its last lines a message quotes, of each stream of a runner.
const LINES_QUOTED: usize = 15;
/// In characters.
const LONGEST_LINE: usize = 200;

/// One start of a runner. It holds only what the runner's command takes, so that equal commands are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Batch {
    /// Its position among the config's.
    runner: usize,
    /// None if no file shows where some test runs, so that the runner has to look for itself.
    files: Option<BTreeSet<FilePath>>,
    names: BTreeSet<String>,
}

/// The runners of a project, and where each test runs.
pub struct Testing<'a> {
    runners: &'a [TestRunner],
    /// By a test's key.
    addresses: HashMap<(&'a FilePath, usize), Vec<Address<'a>>>,
    /// The files that a runner can be given. Others hold only data, or tests that other files share.
    runnable: HashSet<&'a FilePath>,
}

/// Where tests run.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub project: &'a Disk,
    /// If it is given, they run there and not in the project.
    pub scratch: Option<&'a Scratch>,
}

/// The results of some batches, and the end of what their runners printed.
#[derive(Default)]
pub struct Ran {
    pub results: TestResults,
    pub printed: String,
}

/// Why a runner gave no results that count.
pub struct Breakdown {
    /// That of the runner in the config.
    pub place: Option<Place>,
    /// A whole sentence.
    pub cause: String,
    pub printed: String,
}

impl<'a> Testing<'a> {
    pub fn new(runners: &'a [TestRunner], inventory: &'a Inventory) -> Self {
        let mut testing = Self { runners, addresses: HashMap::default(), runnable: HashSet::default() };
        for address in inventory.addresses() {
            testing.runnable.extend((!address.is_shared() && !address.is_data()).then_some(address.file));
            testing.addresses.entry(address.test.key()).or_default().push(address);
        }
        testing
    }

    pub fn runners_of(&self, test: &Test) -> Vec<&'a TestRunner> {
        self.places_of(test).into_iter().map(|(runner, _)| &self.runners[runner]).collect()
    }

    /// Its addresses that have a runner, each with the position of that.
    fn places_of<'s>(&'s self, test: &'s Test) -> Vec<(usize, &'s Address<'s>)> {
        let with_runner = |address: &'s Address<'s>| {
            let has_it =
                |runner: &TestRunner| runner.path.as_ref().is_none_or(|glob| glob.matches(address.file));
            Some((self.runners.iter().position(has_it)?, address))
        };
        self.addresses.get(&test.key()).into_iter().flatten().filter_map(with_runner).collect()
    }

    /// One for each runner that has some of these tests.
    pub fn batches<'t>(&'t self, tests: impl Iterator<Item = &'t Test>) -> Vec<Batch> {
        let mut batches = BTreeMap::new();
        for (runner, address) in tests.flat_map(|test| self.places_of(test)) {
            let batch = batches.entry(runner).or_insert(Batch {
                runner,
                files: Some(BTreeSet::new()),
                names: BTreeSet::new(),
            });
            if self.runners[runner].takes("{tests}") {
                // Go picks only among the outermost tests.
                let outermost =
                    address.suites.first().filter(|_| address.test.naming.module == Module::GoPackage);
                batch.names.insert(
                    outermost.and_then(|suite| suite.written()).unwrap_or(&address.test.name).to_owned(),
                );
            }
            let is_given = self.runners[runner].takes("{files}") && self.runnable.contains(address.file);
            batch.files = batch.files.take().filter(|_| is_given);
            batch.files.iter_mut().for_each(|files| files.extend([address.file.clone()]));
        }
        batches.into_values().collect()
    }

    pub fn run(&self, batches: &[Batch], site: Site<'_>) -> Result<Ran, Breakdown> {
        let mut ran = Ran::default();
        for batch in batches {
            let runner = &self.runners[batch.runner];
            let done = run_one(runner, batch, site, &mut ran);
            done.map_err(|cause| Breakdown {
                place: Some(runner.place.clone()),
                cause: format!("`{}` {cause}", command_of(runner)),
                printed: ran.printed.clone(),
            })?;
        }
        Ok(ran)
    }
}

impl Site<'_> {
    fn folder(&self) -> &Disk {
        self.scratch.map_or(self.project, Scratch::project)
    }

    /// A program that git ignores, as in a virtual environment, is only in the project.
    pub fn program(&self, runner: &TestRunner) -> Option<std::path::PathBuf> {
        let name = runner.program.replace("{dir}", ".");
        super::locate(&name, self.folder()).or_else(|| super::locate(&name, self.project))
    }
}

/// An error completes a sentence that starts with the command.
fn run_one(runner: &TestRunner, batch: &Batch, site: Site<'_>, ran: &mut Ran) -> Result<(), String> {
    let failed = |error: &dyn std::fmt::Display| format!("could not be run: {error}");
    let temporary = tempfile::Builder::new().prefix("mustcov-").tempdir().map_err(|error| failed(&error))?;
    let own_file = Glob::literal(FilePath::new("results.xml"));
    let (folder, glob) = match &runner.results {
        Some(glob) => (site.folder().clone(), glob),
        None => (Disk::open(temporary.path()).map_err(|refusal| failed(&refusal))?, &own_file),
    };
    let inputs = Inputs::users_own(folder.clone());
    let found = || inputs.find(glob, Ignored::Listed).unwrap_or_default();
    for old in found().iter().filter(|old| inputs.skim(old).is_some_and(|source| is_junit(source.text()))) {
        fs::remove_file(folder.full_path(old))
            .map_err(|error| failed(&format!("`{old}` cannot be removed: {error}")))?;
    }
    let results = folder.full_path(glob.as_path());
    let command = command(runner, batch, site, results.as_os_str()).map_err(|cause| failed(&cause))?;
    let finished = process::run(command, None, runner.timeout).map_err(|failure| {
        let cause = failure.to_string();
        if let Failure::Timeout(_, streams) = failure {
            ran.printed.extend(streams.map(|stream| last_lines(&stream.finish())));
        }
        cause
    })?;
    ran.printed.extend([&finished.stdout, &finished.stderr].map(last_lines));
    let code = finished.status.code().ok_or_else(|| format!("crashed ({})", finished.status))?;
    if found().is_empty() {
        let place = runner.results.as_ref().map_or(String::new(), |glob| format!(" to `{glob}`"));
        return Err(format!("exited with {code}, and wrote no results{place}"));
    }
    let before = ran.results.cases.len();
    ran.results
        .add(glob, &inputs)
        .map_err(|refusal| format!("exited with {code}, and {}", refusal.message))?;
    let among = runner.path.clone().map(Arc::new);
    ran.results.cases[before..].iter_mut().for_each(|case| case.among = among.clone());
    let failures = ran.results.cases[before..].iter().filter(|case| case.outcome == Outcome::Failed).count();
    // A shell reports a signal by such a code, and Mocha the number of its failures.
    if code >= FIRST_SHELL_CODE && failures < FIRST_SHELL_CODE as usize {
        return Err(format!("crashed, with the exit code {code}"));
    }
    if code != 0 && failures == 0 {
        return Err(format!("exited with {code}, although its results hold no failure"));
    }
    Ok(())
}

fn command(runner: &TestRunner, batch: &Batch, site: Site<'_>, results: &OsStr) -> Result<Command, String> {
    let folder = site.folder().root();
    let any_name = Vec::from_iter(batch.names.iter().map(|name| as_pattern(name))).join("|");
    let value_of = |name: &str| match name {
        "dir" => Some(folder.as_os_str()),
        "results" => Some(results),
        "tests" => Some(any_name.as_ref()),
        _ => None,
    };
    let mut command =
        Command::new(site.program(runner).ok_or(format!("`{}` is not installed", runner.program))?);
    for written in &runner.arguments {
        let filled: Vec<OsString> = match written.as_str() {
            "{files}" => batch.files.iter().flatten().map(|file| as_argument(file).into()).collect(),
            "{tests}" => batch
                .names
                .iter()
                .map(|name| fill(written, |_| Some(name.as_ref())))
                .collect::<Result<_, _>>()?,
            _ => vec![fill(written, value_of)?],
        };
        command.args(filled);
    }
    command.current_dir(folder).env("PWD", folder);
    site.scratch.inspect(|scratch| scratch.set_apart(&mut command));
    for (name, written) in &runner.env {
        command.env(name, fill(written, value_of)?);
    }
    Ok(command)
}

/// A regular expression that Go, JavaScript and Rust read alike.
fn as_pattern(name: &str) -> String {
    let escaped = |piece: &&str| {
        let with_backslash = |c: char| [r"\.+*?()|[]{}^$/".contains(c).then_some('\\'), Some(c)];
        piece.chars().flat_map(with_backslash).flatten().collect::<String>()
    };
    Vec::from_iter(Spelling::of(name).pieces().iter().map(escaped)).join(".*")
}

fn command_of(runner: &TestRunner) -> String {
    let words = [&runner.program].into_iter().chain(&runner.arguments).take_while(|word| !word.contains('{'));
    Vec::from_iter(words.map(|word| argument(word))).join(" ")
}

fn last_lines(stream: &Captured) -> String {
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&stream.bytes)).to_string();
    let last = Vec::from_iter(text.lines().rev().filter(|line| !line.trim().is_empty()).take(LINES_QUOTED));
    last.into_iter().rev().map(|line| format!("{}\n", shorten(line.trim_end(), LONGEST_LINE))).collect()
}
