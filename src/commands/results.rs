//! The project together with a run of its tests, and what a release cannot confirm without one.

use std::borrow::Cow;
use std::time::{Duration, UNIX_EPOCH};

use super::runner::signals;
use super::runner::testing::{Breakdown, Site, Testing};
use super::update::Copies;
use crate::base::Disposition;
use crate::base::finding::{Code, Finding, Refusal, Result};
use crate::base::parallel::Cores;
use crate::base::path::FilePath;
use crate::coverage::results::{Outcomes, Refuted, ResultFile};
use crate::files::{Disk, Files, Glob, Ignored, Inputs, Walk};
use crate::project::Project;
use crate::sources::evidence::Inventory;
use crate::sources::evidence::junit::TestResults;
use crate::sources::evidence::measured::Measured;

/// What is known of a run, or is to be found out.
#[derive(Default)]
pub struct Run<'a> {
    pub junit: Vec<Glob>,
    pub coverage: Vec<Glob>,
    /// The project's folder.
    pub root: Option<&'a Disk>,
    pub tests: Tests,
}

/// Whether the runners of `[[tests]]` are started.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tests {
    #[default]
    LeftAlone,
    Started,
}

/// Reads the run's files from the folder `here`. If there is no run, the project stays as it is.
pub fn with_results(project: Project, run: &Run<'_>, here: impl Files + 'static) -> Result<Project> {
    let starting = run.root.filter(|_| run.tests == Tests::Started && !project.config().tests.is_empty());
    let has_results = starting.is_some() || !run.junit.is_empty();
    if !has_results && run.coverage.is_empty() {
        return Ok(project);
    }
    let (sources, coverage, inputs) = (project.sources(), project.coverage(), Inputs::users_own(here));
    let mut outcomes = Outcomes::default();
    let dated = |path: &FilePath| dated(path, &inputs, run.root);
    if has_results {
        let read = |mut results: TestResults| {
            run.junit.iter().try_for_each(|glob| results.add(glob, &inputs)).map(|()| results)
        };
        let (results, inventory) = match starting {
            Some(root) => {
                inventory(&project).and_then(|all| Ok((read(start_tests(&project, &all, root)?), Ok(all))))?
            }
            None => Cores::all().both(|| read(TestResults::default()), || inventory(&project)),
        };
        let (inventory, results) = (inventory?, results?);
        outcomes.add_results(sources, coverage, &inventory, &results);
        outcomes.files.extend(results.files.iter().map(dated));
    }
    // The tests may have written these just now.
    if !run.coverage.is_empty() {
        let root = run.root.map(|root| FilePath::of(root.root())).unwrap_or_default();
        let mut files =
            project.inputs.list(&FilePath::default(), Walk { ignored: Ignored::Skipped, ..Walk::DEEP })?;
        files.extend_from_slice(&sources.evidence_files);
        let mut measured = Measured::new(&sources.annotations, &project.inputs, &files, root);
        for glob in &run.coverage {
            let paths = inputs.matching(glob, Ignored::Listed)?;
            measured.add(glob.as_path(), paths.iter().map(|path| inputs.required(path)))?;
            outcomes.files.extend(paths.iter().map(dated));
        }
        outcomes.add_coverage(sources, coverage, measured.executed());
    }
    if !outcomes.findings.iter().any(Finding::is_error) {
        let floors = project.gate(&project.findings).floors_without(&Refuted::of(coverage, Some(&outcomes)));
        outcomes.findings.extend(project.at_their_levels(floors));
    }
    Ok(Project { outcomes: Some(outcomes), ..project })
}

fn dated(path: &FilePath, here: &Inputs, root: Option<&Disk>) -> ResultFile {
    /// The years that RFC 3339 and humantime can spell end here, in seconds after 1970.
    const YEAR_10000: Duration = Duration::from_secs(253_402_300_800);
    let full = here.disk().map(|here| here.full_path(path));
    let time = here.disk().and_then(|here| here.modified(path));
    let time = time.filter(|time| time.duration_since(UNIX_EPOCH).is_ok_and(|age| age < YEAR_10000));
    ResultFile {
        file: root.zip(full).map_or_else(|| path.clone(), |(root, full)| root.name_of(&full)),
        modified: time.map(|time| humantime::format_rfc3339_seconds(time).to_string()),
    }
}

/// All tests of the evidence files, since any of them may own a result.
pub fn inventory(project: &Project) -> Result<Cow<'_, Inventory>> {
    let sources = project.sources();
    // They have been read already if the ledger names one.
    if sources.ledger.entries.iter().any(|entry| !entry.verdict.tests.is_empty()) {
        return Ok(Cow::Borrowed(&sources.attachments.tests));
    }
    Inventory::load(std::iter::empty(), sources.test_files(&project.inputs)).map(Cow::Owned)
}

/// A runner that gives no results is a refusal, so that no level can make it a pass.
fn start_tests(project: &Project, inventory: &Inventory, root: &Disk) -> Result<TestResults> {
    let testing = Testing::new(&project.config().tests, inventory);
    let reliances = project.coverage().clauses.iter().flat_map(|clause| clause.reliances(inventory));
    let batches = testing.batches(reliances.map(|reliance| reliance.test).filter(|test| test.runs()));
    let ran = signals::watch(|| testing.run(&batches, Site { project: root, scratch: None }))?;
    ran.map(|ran| ran.results).map_err(|Breakdown { place, cause, printed }| {
        let printed = if printed.is_empty() {
            printed
        } else {
            format!(". The end of what it printed:\n{}", printed.trim_end())
        };
        Refusal {
            place,
            ..Refusal::new(
                cause,
                format!("run it by hand, and correct the tests or this `[[tests]]`{printed}"),
            )
        }
    })
}

/// What a release would otherwise take on trust.
pub fn unconfirmed(project: &Project, copies: Copies) -> Vec<Finding> {
    let mut findings = Vec::from_iter(tested_without_results(project));
    if copies == Copies::Kept {
        for command in project.config().commands() {
            let message = format!("`{}` was not compared with what its command prints", command.copy);
            let finding = Finding::new(
                Code::Unconfirmed,
                command.place.clone().unwrap_or_else(|| project.config().whole_file()),
                message,
            );
            findings.push(finding.help("add `--run`, which starts that command"));
        }
    }
    project.at_their_levels(findings)
}

fn tested_without_results(project: &Project) -> Option<Finding> {
    let mut clauses = project.coverage().clauses.iter_enumerated().filter(|(index, clause)| {
        clause.disposition == Some(Disposition::Tested) && project.outcome(*index).is_none()
    });
    let (_, first) = clauses.next()?;
    let message = match 1 + clauses.count() {
        1 => "this clause is `tested`, but has no test result".to_owned(),
        number => format!("{number} clauses are `tested`, but have no test result; this is the first"),
    };
    let help = if project.config().tests.is_empty() {
        "give the tests' results with `--junit FILE`; or say in `[[tests]]` how to run them, and add `--run`"
    } else {
        "add `--run`, which starts the tests, or give their results with `--junit FILE`"
    };
    Some(Finding::new(Code::Unconfirmed, first.place(), message).help(help))
}
