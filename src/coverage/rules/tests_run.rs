//! Every test that the ledger names has to have passed.

use crate::coverage::Coverage;
use crate::evidence::junit::{Outcome, TestResults};
use crate::finding::{Code, Finding};
use crate::text::spelling::Suggester;

pub fn failing_tests(coverage: &Coverage, results: &TestResults) -> Vec<Finding> {
    let (ledger, names, mut suggester) = (&coverage.read.ledger, results.names(), Suggester::default());
    let named = (0..coverage.clauses.len()).filter_map(|clause| coverage.entry(clause));
    let tests = named.flat_map(|entry| entry.verdict.tests.iter().map(move |test| (entry, test)));
    let findings = tests.filter_map(|(entry, test)| {
        let remedy = Code::FailingTest.remedy();
        let (what, help) = match results.outcome(test) {
            Some(Outcome::Passed) => return None,
            Some(Outcome::Failed) => ("failed", remedy.to_owned()),
            Some(Outcome::Skipped) => ("was skipped", remedy.to_owned()),
            None => ("is not among the results", suggester.suggest(test, names.iter().copied(), remedy)),
        };
        let finding = Finding::new(
            Code::FailingTest,
            ledger.place(entry.origin, "tests"),
            format!("the test `{test}` {what}"),
        );
        Some(finding.about(&entry.id).help(help))
    });
    findings.collect()
}
