//! Each rule on a project of one clause, whose ledger is written by hand.

use snapbox::{assert_data_eq, str};

use super::gate::Gate;
use super::*;
use crate::coverage::Joined;

const STANDARD: &str = "# Pots\n\nA lid MUST fit the pot well.\n";
const CONFIG: &str = "ledger = 'l.toml'
standard = [{ path = 'S.md' }]
registry = [{ kind = 'catalogue', path = 'c.json' }]
evidence = [
  { kind = 'comments', path = 't.rs' },
  { kind = 'pattern', path = 't.rs', pattern = 'TODO (?<id>.+)', type = 'todo' },
]
decisions = { path = 'adr' }
";
const ENTRY: &str = "format = 3
[[clause]]
id = 'lid'
file = 'S.md'
section = ['Pots']
text = 'A lid MUST fit the pot well.'
";

/// `verdict` goes on from the entry, at line 7. `files` replace those of the same name.
fn joined(verdict: &str, files: &[(&str, &str)]) -> Joined {
    let ledger = format!("{ENTRY}{verdict}");
    let usual = [
        ("mustcov.toml", CONFIG),
        ("l.toml", &ledger),
        ("S.md", STANDARD),
        ("c.json", r#"{"checks": [{"id": "K1"}]}"#),
        ("t.rs", "#[test]\nfn fits() {}\n#[test]\n#[ignore]\nfn shuts() {}\n"),
        ("adr/0001-lids.md", "# Lids\n\nStatus: Proposed\n"),
    ];
    Joined::of(&[&usual, files].concat()).0
}

fn shown(findings: impl IntoIterator<Item = Finding>) -> String {
    findings
        .into_iter()
        .map(|finding| format!("{} at {}: {}\n", finding.code, finding.place, finding.full_text()))
        .collect()
}

fn faults(verdicts: &[&str]) -> String {
    let of_one = |verdict: &&str| {
        let joined = joined(verdict, &[]);
        let (sources, coverage) = (joined.sources(), joined.coverage());
        let findings = verdicts::entries(sources, coverage);
        assert!(
            findings.is_empty() || coverage.clauses.raw[0].disposition.is_none(),
            "{verdict} still counts"
        );
        findings
    };
    shown(verdicts.iter().flat_map(of_one))
}

fn after_edit(standard: &str) -> String {
    let joined = joined("disposition = 'unreviewed'", &[("S.md", standard)]);
    let (sources, coverage) = (joined.sources(), joined.coverage());
    let findings =
        [clauses::standings(sources, coverage), clauses::stale_entries(sources, coverage)].concat();
    shown(findings.into_iter().chain(clauses::new_exclusions(&sources.standards, coverage)))
}

#[test]
fn a_verdict_has_what_its_disposition_needs() {
    assert_eq!(
        faults(&["disposition = 'checked'\nchecks = ['K1']", "disposition = 'tested'\ntests = ['fits']"]),
        ""
    );
    let verdicts = [
        "disposition = 'checked'",
        "disposition = 'tested'",
        "disposition = 'gap'\nnote = ' '",
        "disposition = 'lead-in'",
    ];
    assert_data_eq!(
        faults(&verdicts),
        str![[r#"
incomplete-entry at l.toml:7: `checked` needs a check
help: name one with `--check`, or in `checks`, or choose another disposition
incomplete-entry at l.toml:7: `tested` needs evidence
help: name a test with `--test` or in `tests`, or cite the clause in a comment, or choose another disposition
incomplete-entry at l.toml:7: `gap` needs a note
help: write one with `--note`, or in `note`, or choose another disposition
unknown-disposition at l.toml:7: no disposition is called `lead-in`
help: use one of checked, tested, house, partial, implemented, manual, ruled, gap, unreviewed, grader-facing, not-applicable, or declare it under `[dispositions]`

"#]]
    );
}

#[test]
fn a_verdict_names_only_what_exists_and_holds() {
    let verdicts = [
        "disposition = 'chekced'",
        "disposition = 'checked'\nchecks = ['K2']",
        "disposition = 'house'\nnote = 'In CI.'\nguards = ['ci.sh']",
        "disposition = 'ruled'\nrulings = ['0001']",
        "disposition = 'tested'\ntests = ['fit', 'shuts']",
    ];
    assert_data_eq!(
        faults(&verdicts),
        str![[r#"
unknown-disposition at l.toml:7: no disposition is called `chekced`
help: did you mean `checked`? Otherwise use one of checked, tested, house, partial, implemented, manual, ruled, gap, unreviewed, grader-facing, not-applicable, or declare it under `[dispositions]`
unknown-check at l.toml:8: the registry has no check `K2`
help: did you mean `K1`? Otherwise add it to the registry, or cite another
missing-guard at l.toml:9: the guard `ci.sh` does not exist in the project
help: name a file of the project that git does not ignore, relative to `mustcov.toml`, or some of its lines as `FILE#WORDS`
inactive-ruling at l.toml:8: the decision 0001 is proposed
help: cite an accepted decision, or judge the clause again with `mustcov set`
missing-test at l.toml:8: the test `fit` is in none of the evidence files
help: did you mean `fits`? Otherwise add the test's file to `[[evidence]]`, restore the test, or judge the clause again with `mustcov set`
missing-test at l.toml:8: the test `shuts` is skipped or expected to fail, by `#[ignore]` on line 4 of t.rs
help: let it run, or name another

"#]]
    );
}

#[test]
fn each_kind_of_edit_has_a_finding_of_its_own() {
    assert_eq!(after_edit(&STANDARD.replace(" the ", "\nthe ")), "");
    assert_data_eq!(
        after_edit(&STANDARD.replace("well", "tightly")),
        str![[r#"
changed-clause at S.md:3: the wording changed since it was reviewed
was: A lid MUST fit the pot [-well-] {+tightly+}.
note: recorded without a verdict of its own
help: if that still holds, run `mustcov accept lid`

"#]]
    );
    assert_data_eq!(
        after_edit(&STANDARD.replace("Pots", "Jars")),
        str![[r#"
moved-clause at S.md:3: this clause has moved, and its verdict follows it
was: S.md › Pots
now: S.md › Jars
help: run `mustcov accept --moved`

"#]]
    );
    assert_data_eq!(
        after_edit(&STANDARD.replace("MUST", "SHOULD")),
        str![[r#"
stale-entry at l.toml:6: this clause is demoted: its keyword is not tracked
note: it stood under S.md › Pots, recorded without a verdict of its own
now: it is this sentence, at S.md:3:
A lid [-MUST-] {+SHOULD+} fit the pot well.
help: if that was meant, run `mustcov accept lid`

"#]]
    );
    assert_data_eq!(
        after_edit(&format!("{STANDARD}\nA jug MUST pour.\n\n    MUST\n")),
        str![[r#"
unmapped-clause at S.md:5: this clause has no entry in the ledger
help: judge it, as in `mustcov set jug-must-pour-8a83 --disposition checked --check CHECK`,
or leave it for later with `mustcov accept --new`
new-exclusion at S.md:7: this keyword is excluded as `code-block`, and that is not on record
help: if it is a rule, move it into the prose; if not, run `mustcov accept --new`

"#]]
    );
}

#[test]
fn a_to_do_outweighs_a_test() {
    let held_back = |citations: &str| {
        let code = format!("{citations}\n#[test]\nfn fits() {{}}\n");
        joined("disposition = 'unreviewed'", &[("t.rs", &code)]).coverage().clauses.raw[0].is_held_back()
    };
    assert!(held_back("// TODO lid\n// mustcov: tests lid"));
    assert!(!held_back("// TODO lid"));
    assert!(!held_back("// mustcov: tests lid"));
}

#[test]
fn the_gate_holds_each_count_to_its_bound() {
    let under = |gate: &str| {
        let joined =
            joined("disposition = 'unreviewed'", &[("mustcov.toml", &format!("{CONFIG}[gate]\n{gate}"))]);
        shown(Gate::new(&joined.sources().config, joined.coverage(), &[]).of_clauses())
    };
    assert_eq!(under("max = { unreviewed = 1 }\nmin = { enforced = 0 }"), "");
    assert_data_eq!(
        under("max = { unreviewed = 0, gap = 1 }\nmin = { enforced = 1 }"),
        str![[r#"
slack-ceiling at mustcov.toml:10: `gap` has 0 clauses, fewer than its ceiling of 1
help: so that the gain cannot be lost, lower it to 0 with `mustcov accept --gate`
over-ceiling at mustcov.toml:10: `unreviewed` has 1 clause, but its ceiling is 0
help: `mustcov list --disposition unreviewed` shows them; judge some otherwise, or raise the ceiling with `mustcov accept --gate`
under-floor at mustcov.toml:11: `enforced` has 0 clauses, but its floor is 1
help: restore what was lost, which `mustcov diff REV` shows; or lower the floor with `mustcov accept --gate`

"#]]
    );
}
