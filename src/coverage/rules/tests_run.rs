//! Every test that the ledger names has to have passed.

use crate::coverage::Coverage;
use crate::evidence::junit::{Outcome, TestResults};
use crate::finding::{Code, Finding};
use crate::ledger::Ledger;
use crate::text::spelling::Suggester;

pub fn failing_tests(ledger: &Ledger, coverage: &Coverage<'_>, results: &TestResults) -> Vec<Finding> {
    let names = results.names();
    let mut suggester = Suggester::default();
    let mut findings = Vec::new();
    for entry in coverage.clauses.iter().filter_map(|clause| clause.entry) {
        for test in &entry.verdict.tests {
            let failing = |what: &str| {
                let place = ledger.place(entry.origin, "tests");
                Finding::new(Code::FailingTest, place, format!("the test `{test}` {what}")).about(&entry.id)
            };
            findings.push(match results.outcome(test) {
                Some(Outcome::Passed) => continue,
                Some(Outcome::Failed) => failing("failed"),
                Some(Outcome::Skipped) => failing("was skipped"),
                None => {
                    let help = suggester.suggest(test, names.iter().copied(), Code::FailingTest.remedy());
                    failing("is not among the results").help(help)
                }
            });
        }
    }
    findings
}
