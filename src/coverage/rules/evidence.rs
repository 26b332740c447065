//! Evidence has to agree with itself, and a test that the ledger names has to exist.

use crate::base::finding::{Code, Finding};
use crate::base::text::spelling::Suggester;
use crate::coverage::Coverage;
use crate::sources::Readings;
use crate::sources::evidence::Presence;

pub(super) fn conflicts(coverage: &Coverage<'_>) -> impl Iterator<Item = Finding> {
    coverage.clauses.iter_enumerated().filter_map(|(index, clause)| {
        let [exception, citation] = clause.evidence.conflict?;
        let message = format!("this excepts `{}`, which the code also cites", clause.id);
        let finding = Finding::new(Code::ConflictingEvidence, exception.place.clone(), message);
        Some(finding.note("cited at", citation.place.to_string()).about(&clause.id).doubting(&[index]))
    })
}

pub(super) fn missing_tests(read: &Readings, coverage: &Coverage<'_>) -> Vec<Finding> {
    let inventory = &read.inventory;
    let mut suggester = Suggester::default();
    let mut findings = Vec::new();
    for (index, clause) in coverage.clauses.iter_enumerated() {
        let Some(entry) = clause.entry else { continue };
        for test in &entry.verdict.tests {
            let missing = |what: &str| {
                let place = read.ledger.place(entry.origin, "tests");
                Finding::new(Code::MissingTest, place, format!("the test `{test}` {what}"))
                    .about(&entry.id)
                    .doubting(&[index])
            };
            findings.push(match inventory.presence(test) {
                None | Some(Presence::Present) => continue,
                Some(Presence::Skipped) => missing("is marked as skipped, or as a to-do")
                    .help("let it run, or judge the clause again with `mustcov set`"),
                Some(Presence::Missing) => {
                    let known = inventory.tests.iter().map(|known| known.name.as_str());
                    let own_name = test.rsplit("::").next().unwrap_or(test);
                    let help = suggester.suggest(own_name, known, Code::MissingTest.remedy());
                    missing("is in none of the evidence files").help(help)
                }
            });
        }
    }
    findings
}
