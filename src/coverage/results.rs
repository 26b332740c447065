//! The join with one run's results. It stands beside the join, so that results cannot enter a page.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{Cite, Coverage, JoinedClause};
use crate::base::finding::{Code, Finding, Place, apply_policy};
use crate::base::index::TiVec;
use crate::base::spelling::Suggester;
use crate::base::{ClauseId, ClauseIndex, Disposition, Outcome};
use crate::sources::Sources;
use crate::sources::evidence::Test;
use crate::sources::evidence::junit::TestResults;
use crate::sources::evidence::names::Names;

/// What became of each clause's tests.
pub struct Outcomes {
    runs: TiVec<ClauseIndex, Vec<TestRun>>,
    /// One for each test that did not pass, and each floor that fails by those, at the levels that the config gives.
    pub findings: Vec<Finding>,
}

/// The clauses with a test that did not pass. They keep their dispositions, but do not count as enforced.
#[derive(Default)]
pub struct Refuted(HashSet<ClauseId>);

impl Refuted {
    pub fn of(coverage: &Coverage<'_>, outcomes: Option<&Outcomes>) -> Self {
        let Some(outcomes) = outcomes else { return Self::default() };
        let failed = coverage
            .clauses
            .iter_enumerated()
            .filter(|(index, _)| outcomes.of(*index) > Some(Outcome::Passed));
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
    /// Cited by an implication, say, or from outside any test.
    pub without_test: usize,
}

struct Joiner<'a> {
    sources: &'a Sources,
    results: &'a TestResults,
    names: Names<'a>,
    /// How many tests have each name.
    namesakes: HashMap<&'a str, usize>,
    suggester: Suggester,
    findings: Vec<Finding>,
}

impl Outcomes {
    /// `declared` are the tests of the evidence files. They are needed only if a result has nothing but a name.
    pub fn new(sources: &Sources, coverage: &Coverage<'_>, results: &TestResults, declared: &[Test]) -> Self {
        let mut namesakes = HashMap::<&str, usize>::default();
        for test in declared {
            *namesakes.entry(&test.name).or_default() += 1;
        }
        let names = Names::new(&results.names);
        let mut joiner = Joiner {
            sources,
            results,
            names,
            namesakes,
            suggester: Suggester::default(),
            findings: Vec::new(),
        };
        let runs = coverage.clauses.iter().map(|clause| joiner.runs(clause)).collect();
        Self { runs, findings: apply_policy(joiner.findings, |code| sources.config.policy(code)) }
    }

    /// Its named tests, and then those that its citations are bound to.
    pub fn runs(&self, clause: ClauseIndex) -> &[TestRun] {
        &self.runs[clause]
    }

    /// The worst of its tests, if it has any.
    pub fn of(&self, clause: ClauseIndex) -> Option<Outcome> {
        self.runs[clause].iter().map(|run| run.outcome).max()
    }

    pub fn tally(&self, coverage: &Coverage<'_>) -> Tally {
        let clauses = coverage.clauses.iter_enumerated();
        let tested = clauses.filter(|(_, clause)| clause.disposition == Some(Disposition::Tested));
        let with = |outcome| tested.clone().filter(|(index, _)| self.of(*index) == outcome).count();
        Tally {
            tested: tested.clone().count(),
            passed: with(Some(Outcome::Passed)),
            without_test: with(None),
        }
    }
}

impl Joiner<'_> {
    fn runs(&mut self, clause: &JoinedClause<'_>) -> Vec<TestRun> {
        let mut runs = Vec::new();
        if let Some(entry) = clause.entry {
            for name in &entry.verdict.tests {
                let run = TestRun { name: name.clone(), outcome: self.worst(&self.names.of_named(name)) };
                if run.outcome != Outcome::Passed {
                    self.report(&run, self.sources.ledger.place(entry.origin, "tests"), clause);
                }
                runs.push(run);
            }
        }
        // Several citations of the clause may be bound to one test.
        let mut seen = HashSet::default();
        for Cite { annotation, .. } in &clause.evidence.all {
            for test in annotation.binding.tests() {
                if !seen.insert(std::ptr::from_ref(test)) {
                    continue;
                }
                let run = TestRun { name: test.name.clone(), outcome: self.outcome(test) };
                if run.outcome != Outcome::Passed {
                    self.report(&run, annotation.place.clone(), clause);
                }
                runs.push(run);
            }
        }
        runs
    }

    /// Of a test that is marked as skipped, nextest says nothing, and Jest says of a to-do that it passed.
    fn outcome(&self, test: &Test) -> Outcome {
        let mut cases = self.names.of_declared(test);
        if cases.is_empty() && self.namesakes.get(test.name.as_str()) == Some(&1) {
            cases = self.names.bare(test);
        }
        let reported = self.worst(&cases);
        if test.is_skipped { reported.max(Outcome::Skipped) } else { reported }
    }

    fn worst(&self, cases: &[usize]) -> Outcome {
        cases.iter().map(|case| self.results.outcomes[*case]).max().unwrap_or(Outcome::Absent)
    }

    fn report(&mut self, TestRun { name, outcome }: &TestRun, place: Place, clause: &JoinedClause<'_>) {
        let failing = |what: &str| {
            Finding::new(Code::FailingTest, place, format!("the test `{name}` {what}")).about(&clause.id)
        };
        self.findings.push(match outcome {
            Outcome::Passed => return,
            Outcome::Failed => failing("failed"),
            Outcome::Skipped => failing("was skipped"),
            Outcome::Absent => {
                let known = self.results.names.iter().map(|known| known.name.as_str());
                let help = self.suggester.suggest(name, known, Code::FailingTest.remedy());
                failing("is not among the results").help(help)
            }
        });
    }
}
