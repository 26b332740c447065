//! The join with one run's results. It stands beside the join, so that results cannot enter a page.

mod owners;
#[cfg(test)]
mod tests;

use foldhash::HashSet;
use serde::Serialize;

use super::{Cite, Coverage, JoinedClause};
use crate::base::finding::{Code, Finding, Place, apply_policy};
use crate::base::index::TiVec;
use crate::base::spelling::Suggester;
use crate::base::{ClauseId, ClauseIndex, Disposition, Outcome};
use crate::sources::Sources;
use crate::sources::evidence::junit::{Case, TestResults};
use crate::sources::evidence::measured::Executed;
use crate::sources::evidence::{Claim, Inventory, Test};
pub use owners::{Fate, Owners};

/// What became of each clause's tests, and of the code that implements it.
#[derive(Default)]
pub struct Outcomes {
    /// None unless results were given.
    runs: Option<TiVec<ClauseIndex, Vec<TestRun>>>,
    pub executed: Executed,
    pub files: Vec<ResultFile>,
    /// The `tested` clauses whose code never ran.
    unexecuted: HashSet<ClauseIndex>,
    /// Those of tests, of code and of the floors that fail by them, at the levels that the config gives.
    pub findings: Vec<Finding>,
}

/// A file that a run of the tests has left.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct ResultFile {
    pub file: crate::base::path::FilePath,
    /// When it was last written, in UTC, as RFC 3339 spells it.
    pub modified: Option<String>,
}

/// The clauses whose test did not pass or did not reach them. They keep their dispositions, but do not count as enforced.
#[derive(Default)]
pub struct Refuted(HashSet<ClauseId>);

/// A test that a clause relies on.
pub struct Reliance<'a> {
    /// As the ledger or the source has it.
    pub name: &'a str,
    pub test: &'a Test,
    /// The end of the name, if that is one row of the test.
    pub row: Option<&'a str>,
    /// Where it is cited. None if the ledger names it.
    pub citation: Option<&'a Place>,
}

impl Refuted {
    pub fn of(coverage: &Coverage<'_>, outcomes: Option<&Outcomes>) -> Self {
        let Some(outcomes) = outcomes else { return Self::default() };
        let failed = coverage.clauses.iter_enumerated().filter(|(index, _)| {
            outcomes.of(*index) > Some(Outcome::Passed) || outcomes.unexecuted.contains(index)
        });
        Self(failed.map(|(_, clause)| clause.id.clone()).collect())
    }

    /// Whether the clause would count as enforced, but for its test.
    pub fn holds(&self, clause: &JoinedClause<'_>) -> bool {
        self.0.contains(&clause.id) && clause.disposition.as_ref().is_some_and(Disposition::is_enforced)
    }
}

#[derive(Serialize)]
pub struct TestRun {
    pub name: String,
    pub outcome: Outcome,
}

/// Of the clauses whose disposition is `tested`.
#[derive(Serialize)]
pub struct Tally {
    pub tested: usize,
    pub passed: usize,
}

impl<'a> JoinedClause<'a> {
    /// Its named tests, and then those that its citations are bound to, even if they never run.
    pub fn reliances(&self, inventory: &'a Inventory) -> Vec<Reliance<'a>> {
        let mut all = Vec::new();
        for name in self.verdict().into_iter().flat_map(|verdict| &verdict.tests) {
            let has_one_that_runs = inventory.running(name).next().is_some();
            for named in inventory.named(name) {
                let (test, row) = (&inventory.tests[named.test], named.row.as_deref());
                all.extend((test.runs() == has_one_that_runs).then_some(Reliance {
                    name,
                    test,
                    row,
                    citation: None,
                }));
            }
        }
        for Cite { annotation, .. } in &self.evidence.all {
            let citation = Some(&annotation.place);
            all.extend(annotation.binding.tests().iter().map(|test| Reliance {
                name: &test.name,
                test,
                row: None,
                citation,
            }));
        }
        let mut seen = HashSet::default();
        all.retain(|Reliance { test, row, .. }| seen.insert((test.key(), *row)));
        all
    }
}

impl Outcomes {
    pub fn add_results(
        &mut self,
        sources: &Sources,
        coverage: &Coverage<'_>,
        inventory: &Inventory,
        results: &TestResults,
    ) {
        let owners = Owners::new(inventory, results);
        let mut suggester = Suggester::default();
        let mut findings = Vec::new();
        let mut runs_of = |clause: &JoinedClause<'_>| {
            let run = |Reliance { name, test, row, citation }| {
                let fate = owners.fate(test, row);
                if fate.outcome() != Outcome::Passed {
                    let in_ledger =
                        || sources.ledger.place(clause.entry.and_then(|entry| entry.origin), "tests");
                    let finding = fate.finding(citation.cloned().unwrap_or_else(in_ledger), name);
                    let known =
                        results.cases.iter().map(|known| known.name.as_str()).filter(|known| *known != name);
                    findings.push(
                        match fate {
                            Fate::Absent => {
                                finding.help(suggester.suggest(name, known, Code::FailingTest.remedy()))
                            }
                            _ => finding,
                        }
                        .about(&clause.id),
                    );
                }
                TestRun { name: name.to_owned(), outcome: fate.outcome() }
            };
            let mut runs: Vec<TestRun> = clause.reliances(inventory).into_iter().map(run).collect();
            // That it is missing has a finding of its own.
            let names = clause.verdict().into_iter().flat_map(|verdict| &verdict.tests);
            let missing = names.filter(|name| inventory.named(name).is_empty());
            runs.extend(missing.map(|name| TestRun { name: name.clone(), outcome: Outcome::Absent }));
            runs
        };
        self.runs = Some(coverage.clauses.iter().map(&mut runs_of).collect());
        self.findings.extend(apply_policy(findings, |code| sources.config.policy(code)));
    }

    pub fn add_coverage(&mut self, sources: &Sources, coverage: &Coverage<'_>, executed: Executed) {
        let mut findings = Vec::new();
        for (index, clause) in coverage.clauses.iter_enumerated() {
            let cites = clause.evidence.shown().map(|cite| cite.annotation);
            let implementing =
                Vec::from_iter(cites.filter(|annotation| annotation.kind == Claim::Implements));
            if let [first, others @ ..] = &implementing[..]
                && clause.disposition == Some(Disposition::Tested)
                && implementing.iter().all(|annotation| executed.of(annotation) == Some(false))
            {
                let message = format!("`{}` is `tested`, but no test ran the code below this", clause.id);
                let finding = Finding::new(Code::Unexecuted, first.place.clone(), message).about(&clause.id);
                findings.push(
                    others
                        .iter()
                        .fold(finding, |finding, other| finding.note("nor", other.place.to_string())),
                );
                self.unexecuted.insert(index);
            }
        }
        self.executed = executed;
        self.findings.extend(apply_policy(findings, |code| sources.config.policy(code)));
    }

    pub fn has_results(&self) -> bool {
        self.runs.is_some()
    }

    pub fn runs(&self, clause: ClauseIndex) -> &[TestRun] {
        self.runs.as_ref().map_or(&[], |runs| &runs[clause])
    }

    /// The worst of its tests, if it has any.
    pub fn of(&self, clause: ClauseIndex) -> Option<Outcome> {
        self.runs(clause).iter().map(|run| run.outcome).max()
    }

    /// None without results.
    pub fn tally(&self, coverage: &Coverage<'_>) -> Option<Tally> {
        let clauses = coverage.clauses.iter_enumerated();
        let tested = clauses.filter(|(_, clause)| clause.disposition == Some(Disposition::Tested));
        let passed = tested.clone().filter(|(index, _)| self.of(*index) == Some(Outcome::Passed)).count();
        self.has_results().then(|| Tally { tested: tested.count(), passed })
    }
}

impl Fate<'_> {
    /// A sentence about the test of this name.
    pub fn sentence(&self, name: &str) -> String {
        let what = match self {
            Self::Passed => "passed".to_owned(),
            Self::Absent => "is not among the results".to_owned(),
            Self::Unsure(case, None) => {
                format!("has no result of its own: `{}` may be another test's", case.name)
            }
            Self::Unsure(case, Some(rival)) => {
                format!(
                    "has no result of its own: `{}` may as well be that of a test in {}",
                    case.name, rival.file
                )
            }
            Self::Skipped => "was skipped".to_owned(),
            Self::Failed(case) if case.name.ends_with(name) => "failed".to_owned(),
            Self::Failed(case) => format!("failed, as `{}`", case.name),
            Self::FailedAround(case) => {
                format!("did not pass: `{}` failed, which may be its own or part of it", case.name)
            }
        };
        format!("the test `{name}` {what}")
    }

    /// What the runner says of its failure.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Failed(Case { message, .. }) | Self::FailedAround(Case { message, .. }) => {
                Some(message.as_str()).filter(|message| !message.is_empty())
            }
            Self::Passed | Self::Absent | Self::Unsure(..) | Self::Skipped => None,
        }
    }

    fn finding(&self, place: Place, name: &str) -> Finding {
        let finding = Finding::new(Code::FailingTest, place, self.sentence(name));
        match (self, self.message()) {
            (Self::Unsure(..), _) => {
                finding.help("have the runner write each result's file, or give the test a name of its own")
            }
            (_, Some(message)) => finding.note("it said", message),
            (_, None) => finding,
        }
    }
}
