//! Statuses and rulings, as people write them.

use super::lexicon::Lexicon;
use super::references::Reference;
use super::{Doubt, rulings, status};
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::config::{DecisionWords, Syntax};
use crate::markup::Document;

fn parse(record: &str) -> Document {
    Document::parse(&Source::new(FilePath::new("0001-a.md"), record.to_owned()), Syntax::Markdown).unwrap()
}

/// `expected` is the status, then any doubt, `> SUCCESSOR`s and `< PREDECESSOR`s.
#[track_caller]
fn check(record: &str, expected: &str) {
    let stated = status::read(&parse(record), &Lexicon::new(&DecisionWords::default()));
    let mut found = stated.status.name().to_owned();
    found.push_str(match stated.doubt {
        None => "",
        Some(Doubt::Absent) => " absent",
        Some(Doubt::Empty) => " empty",
        Some(Doubt::Unknown(_)) => " unknown",
        Some(Doubt::Undecided(_)) => " undecided",
        Some(Doubt::OutOfOrder(_)) => " unordered",
        Some(Doubt::Contradicted { .. }) => " contradicted",
        Some(Doubt::Successor(_)) => " successor",
    });
    found.extend(stated.successors.iter().map(|Reference { name, .. }| format!(" > {name}")));
    found.extend(stated.predecessors.iter().map(|Reference { name, .. }| format!(" < {name}")));
    assert_eq!(found, expected, "{record}");
}

#[track_caller]
fn check_section(section: &str, expected: &str) {
    check(&format!("# 1. Clay\n\n## Status\n\n{section}\n\n## Decision\n\nClay.\n"), expected);
}

// mustcov: tests status-decision-must-come-first-place-1494
#[test]
fn the_first_place_that_has_a_status_decides() {
    check("---\nstatus: proposed\n---\n# A\n\n## Status\n\nAccepted\n", "other contradicted");
    check("---\nstatus:\n---\n# A\n\n## Status\n\nRejected\n", "rejected");
    check("---\n  status: rejected\n---\n# A\n", "rejected");
    check("---\nreview:\n  status: rejected\n---\n# A\n", "accepted absent");
    check("+++\nstatus = \"rejected\"\n+++\n# A\n", "rejected");
    check("# A\n\nStatus: Rejected\n\n## Status\n\nAccepted\n", "other contradicted");
    check("# A\n\nStatus: Accepted\n\n## Option B\n\nStatus: Rejected\n", "accepted");
    check("# A\n\nStatus: Accepted\n\n## Option B\n\n### Status\n\nRejected\n", "accepted");
    check("# A\n\n## Options\n\n### B\n\nStatus: Rejected\n\n#### Status\n\nRejected\n", "accepted absent");
    check("# A\n\n## Facts\n\n### Status\n\nRejected\n", "rejected");
    check("### A\n\nStatus: Rejected\n", "rejected");
    check("# A\n\n## 1. Status: Rejected\n", "rejected");
    check("# Status: how to report it\n\nStatus: Accepted\n", "accepted");
}

#[test]
fn labels_and_rows() {
    check("# A\n\n**Status**: `Rejected` | **Date**: 2020\n", "rejected");
    check("# A\n\n**Status**  \nRejected\n", "rejected");
    check("# A\n\ndate: 2020\nstatus: rejected\n", "rejected");
    check("# A\n\n> 📌 **Status:** ❌ Rejected\n", "rejected");
    check("# A\n\nStatus:\n\n- [ ] Accepted\n- [x] Rejected\n", "rejected");
    check("# A\n\n- Status:\n- Date: 2020\n", "other empty");
    check("# A\n\nStatus: Proposed\nApproved by: nobody yet\n", "proposed");
    check("# A\n\n`Status: Rejected` is an example.\n", "accepted absent");
    check("# A\n\n| Status | Superseded by |\n|-|-|\n| Accepted | |\n", "accepted");
    check("# A\n\n| Status | Approved by |\n|-|-|\n| Proposed | |\n", "proposed");
    check("# A\n\n| Status | Rejected |\n|-|-|\n| Date | 2020 |\n", "rejected");
    check("# A\n\n| Clause | Ruling | Status |\n|-|-|-|\n| lids | Drop | done |\n", "accepted absent");
    check("# A\n\n<table><tr><th>Status</th><td><b>Rejected</b></td></tr></table>\n", "rejected");
}

#[test]
fn linked_titles_and_later_prose_are_no_status() {
    check_section("Proposed\n\nAmends [2. Accepted payment methods](0002-b.md)", "proposed");
    check_section("Accepted\n\n[Rejected pots are reused](0002-b.md) builds on it.", "accepted");
    check_section("Accepted\n\nRejected designs are listed below.", "accepted");
    check_section(
        "Accepted\n\nThe other design was\nrejected by the board (deprecated in 2020).",
        "accepted",
    );
    check_section("Accepted\n\nSuperseded designs are listed in [3](0003-c.md).", "accepted");
    check_section("Accepted, see [2. Rejected pots](0002-b.md)", "accepted");
    check_section("Accepted\n\nADR-3 was superseded by ADR-5.", "accepted");
    check_section("Pending\n\nAccepted designs are listed below.", "other unknown");
}

// mustcov: tests status-must-be-read-first-word-4d84
#[test]
fn the_first_word_counts_if_no_other_stage_follows() {
    check_section("Accepted with changes, and approved by the board", "accepted");
    check_section("Date: 2020-01-02\n\n[Accepted](minutes.md)", "accepted");
    check_section("~~Accepted~~ Rejected", "rejected");
    check_section("Accepted\n\nProposed by Ann", "accepted");
    for line in [
        "Proposed; approved by the safety group, waiting for the board",
        "Proposed → Accepted",
        "Accepted in 2020 and deprecated since 2021",
        "Accepted by the board, but\nreverted in May",
        "Accepted. Withdrawn in May.",
        "Accepted, but no longer in force",
        "Accepted, and will be superseded by 7",
        "Accepted (ADR-3 was superseded by ADR-5)",
        "Accepted?",
        "{proposed | accepted | superseded by ADR-0123}",
        "Accepted | Superseded by ADR-0123",
    ] {
        check_section(line, "other undecided");
    }
    for line in
        ["Acepted", "Not accepted", "Withdrawn", "Draft 2024-01-02, approved by Ann", "Amends [2](0002-b.md)"]
    {
        check_section(line, "other unknown");
    }
    for line in ["", "~~Accepted~~", "<del>Accepted</del>", "Supersedes nothing"] {
        check_section(line, "other empty");
    }
}

#[test]
fn a_later_line_that_names_a_later_stage_is_a_contradiction() {
    for line in [
        "Withdrawn on 3 May",
        "Deprecated",
        "Built in May. This decision was reverted.",
        "2021-03-04: Rejected",
    ] {
        check_section(&format!("Accepted\n\n{line}"), "other contradicted");
        check_section(&format!("Rejected\n\n{line}"), "rejected");
    }
    check_section("- Proposed\n- Accepted", "other contradicted");
    check("# A\n\n- Status: Accepted\n  - Reverted in May\n", "other contradicted");
}

// mustcov: tests dated-list-must-be-last-entry-1300
#[test]
fn the_last_entry_of_a_dated_list_counts() {
    check_section("- 3 May 2020: Proposed\n- 2020/06/01: Accepted\n\nAnn took the minutes.", "accepted");
    check_section("Proposed: 2020-01-02\nAccepted: 2020-01-02\nDeprecated on 1 May 2021", "deprecated");
    check_section("1. Rejected (2019)\n2. Accepted (2020)", "accepted");
    check_section("| Status | Date |\n|-|-|\n| Proposed | 2020 |\n| Accepted | 2021 |", "accepted");
    check_section("Accepted\n\n- 2020: Proposed\n- 2021: Accepted", "accepted");
    check("# A\n\nStatus:\n\n- 2020: Accepted\n- 2021: Deprecated\n", "deprecated");
    check_section("- 2020: Accepted\n- 2021: On hold", "other unknown");
    check_section("- Accepted (2020)\n- On hold (2021)", "other unknown");
    check_section("Accepted (2020)\n\nAmended in 2021.", "accepted");
    check_section("- 2020: Accepted\n- 2021: Reverted", "other unknown");
    check_section("- 2020: Proposed\n- 2021: Accepted, then withdrawn", "other undecided");
    check_section("- 2021-02-01: Deprecated\n- 2021-01-31: Accepted", "other unordered");
    check_section("- 2 May 2021: Deprecated\n- 1 May 2021: Accepted", "other unordered");
}

#[test]
fn successors() {
    check_section("Accepted (superseded by 0002)", "superseded > 0002");
    check_section("Accepted\nsuperseded by **ADR-2**, ADR-3 and 4", "superseded > ADR-2 > ADR-3 > 4");
    check_section("Accepted\n\nThis ADR has been superseded by\nADR 2 on 2020-01-02.", "superseded > 2");
    check_section("Accepted, then replaced by [B](0002-b.md)", "superseded > 0002-b");
    check_section("Superseded on 3 May 2020 by kiln/0002", "superseded > kiln/0002");
    check_section("Superseded by [the next][n].\n\n[n]: ../0002-b/README.md", "superseded > 0002-b");
    check_section("[Superseded by ADR-2](0002-b.md)", "superseded > 0002-b");
    check_section("Superseded by [ADR-2](https://example.org/pull/1234)", "superseded > ADR-2");
    check_section("Superseded by the move to S3", "superseded");
    check_section("Accepted\nSuperseded by: N/A", "accepted");
    check_section("Superseded by 7 as part of the move", "superseded > 7");
    check_section("Accepted\n\nPartly **superseded** by 7", "accepted");
    check_section("Accepted\n\nSuperseded by 7 in part", "accepted");
    check_section("Superseded in part by 7", "other successor");
    check_section("Superseded by 7, except for lids", "other successor");
    check_section("Accepted\n\nSuperseded by the move to S3", "other contradicted");
    check("# A\n\nStatus: Accepted\nSuperseded by: the move to S3\n", "other successor");
    check("# A\n\n- Status: Accepted\n- Superseded by:\n- Related to [3](0003-c.md)\n", "accepted");
    check("---\nstatus: accepted\nsuperseded_by: [2, 3]\n---\n# A\n", "superseded > 2 > 3");
    check("---\nstatus: superseded by [2: B](0002-b.md)\n---\n# A\n", "superseded > 0002-b");
    check("# A\n\n- Status: accepted\n\n## Links\n\n- Superseded by [B](0002-b.md)\n", "superseded > 0002-b");
    check("# A\n\nStatus: accepted\n\n## Context\n\n- Tin\n  - Superseded by ADR-5\n", "accepted");
}

#[test]
fn predecessors() {
    check_section(
        "Accepted\n\nSupersedes [2. B](0002-b.md) and ADR-3, and amends ADR-4",
        "accepted < 0002-b < ADR-3",
    );
    check("# A\n\nStatus: accepted\n\nSupersedes:\n\n- ADR-2: B\n- 3\n", "accepted < ADR-2 < 3");
    check_section("Accepted (supersedes 2)", "accepted < 2");
    check("---\nstatus: accepted\nsupersedes:\n  - ADR-2\n---\n# A\n", "accepted < ADR-2");
    check("# A\n\nStatus: accepted\n\n## Context\n\nThis decision supersedes ADR-2.\n", "accepted < ADR-2");
    for partly in [
        "Partly supersedes ADR-2",
        "Supersedes ADR-2 in part",
        "Supersedes section 3 of ADR-2",
        "Supersedes ADR-2's rule on lids",
        "Supersedes ADR-2 for kilns only",
        "Supersedes ADR-2, part 3",
        "Supersedes 2 earlier drafts",
    ] {
        check_section(&format!("Accepted\n\n{partly}"), "accepted");
    }
}

#[test]
fn what_only_looks_like_a_ruling() {
    const TABLE: &str = "| Clause | Ruling |\n|-|-|\n| lids | Drop |\n";
    let check = |record: &str, expected: &[(usize, &str)]| {
        let findings = rulings::unread_in_decision(&parse(record));
        assert_eq!(findings.len(), expected.len(), "{record}");
        for (finding, (line, words)) in findings.iter().zip(expected) {
            assert_eq!(finding.place.line(), Some(*line), "{record}");
            assert!(finding.message.contains(words), "{record}: {}", finding.message);
        }
    };
    check("Thus:\n| **Clause** | Ruling |\n| lids | Drop |\n", &[(2, "make no table")]);
    check("A\n\n    | Clause | Ruling |\n    |-|-|\n", &[(3, "indentation")]);
    check(&format!("{TABLE}\n| doors | Drop |\n"), &[(5, "cut off")]);
    check(&format!("{TABLE}<!-- Ask. -->\n| doors | Drop |\n"), &[(5, "cut off")]);
    check(&format!("{TABLE}| doors | Drop | unless hot |\n"), &[(4, "more cells")]);
    for header in [
        "Cluase | Ruling",
        "Clause id | Disposition",
        "Clause | Decision",
        "Rulings | |\n|-|-|\n| Clause | Ruling",
    ] {
        check(&format!("| {header} |\n|-|-|\n"), &[(1, "columns are named")]);
    }
    check(&format!("{TABLE}| `a \\| b` | Drop |\n\nEither a | b.\n\n# Next\n\n| a | b |\n"), &[]);
    check(&format!("```\n{TABLE}```\n\n<!--\n{TABLE}-->\n\n| Option | Disposition |\n|-|-|\n"), &[]);
}
