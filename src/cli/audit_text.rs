//! What `mustcov audit` prints for a person.

use std::fmt::Write;

use anstyle::Style;

use super::output::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME, paint};
use crate::base::finding::human::Extent;
use crate::base::text::fold;
use crate::base::text::phrase::{count, printable};
use crate::commands::audit_outline::{AuditItem, AuditOutline};
use crate::commands::runner::audit::{Audit, CheckStatus, Conformance, Score};

/// Without `--all-findings`, so many findings are shown under a check, and so many checks that need nothing done.
const FEW: usize = 10;
/// The length of `not-applicable`, which is the longest status.
const STATUS_WIDTH: usize = 14;

pub fn whole(audit: &Audit<'_>, outline: &AuditOutline<'_>, extent: Extent) -> String {
    let most = match extent {
        Extent::All => usize::MAX,
        Extent::FirstFew => FEW,
    };
    let mut out = String::new();
    for alike in outline.items.chunk_by(|a, b| a.result.status == b.result.status) {
        match alike[0].result.status {
            CheckStatus::Fail => out.extend(alike.iter().map(|item| failure(item, most))),
            status @ (CheckStatus::Pass | CheckStatus::NotApplicable) if alike.len() > most => {
                let _ = writeln!(
                    out,
                    "{}  {}; `--all-findings` names them",
                    label(status),
                    count(alike.len(), "check")
                );
            }
            _ => out.extend(alike.iter().map(|item| head(item, item.result.reason.as_deref()))),
        }
    }
    format!("{}\n\n{}", out.trim_end(), totals(audit, outline.score))
}

pub fn totals(audit: &Audit<'_>, score: Score) -> String {
    let clauses = if audit.clauses.is_empty() { String::new() } else { count_of_clauses(audit) };
    let score = match score {
        Score { of: 0, .. } => String::new(),
        Score { passed, of } => paint(BOLD, format_args!("Score: {passed} of {of}.")) + "\n",
    };
    score + &clauses + &count_of_checks(audit)
}

fn failure(item: &AuditItem<'_>, most: usize) -> String {
    let mut out = head(item, item.result.severity);
    let mut add = |style: Style, lead: &str, text: &str| {
        let lead = if lead.is_empty() { String::new() } else { paint(style, format_args!("{lead} ")) };
        let _ = writeln!(out, "{:STATUS_WIDTH$}    {lead}{}", "", printable(&fold(text)));
    };
    for rule in &item.rules {
        add(BAD, "violated:", &format!("{} ({})", rule.wording, rule.place));
    }
    if let Some(passes) = item.passes {
        add(FAINT, "passes when:", passes);
    }
    let findings = &item.result.findings;
    for found in findings.iter().take(most) {
        let place = found.file.as_ref().map_or_else(String::new, |_| format!("{} ", found.place()));
        add(NAME, &place, &found.message);
    }
    if findings.len() > most {
        add(FAINT, "", &format!("… and {} more; `--all-findings` shows them", findings.len() - most));
    }
    for remedy in &item.remedies {
        let playbook = remedy.file.map_or(remedy.playbook, |file| file.as_str());
        add(GOOD, "fix:", &remedy.step.map_or(playbook.to_owned(), |step| format!("{step} ({playbook})")));
    }
    out + "\n"
}

fn head(item: &AuditItem<'_>, remark: Option<&str>) -> String {
    let title = item.title.map_or_else(String::new, |title| format!("  {}", printable(&fold(title))));
    let remark = remark.map_or_else(String::new, |remark| paint(FAINT, format_args!("  ({remark})")));
    format!("{}  {}{title}{remark}\n", label(item.result.status), paint(BOLD, item.result.check))
}

fn label(status: CheckStatus) -> String {
    let style = match status {
        CheckStatus::Pass => GOOD,
        CheckStatus::NotApplicable => FAINT,
        CheckStatus::NotRun => DOUBTFUL,
        CheckStatus::Fail | CheckStatus::Error => BAD,
    };
    paint(style, format_args!("{:>STATUS_WIDTH$}", status.name()))
}

fn count_of_clauses(audit: &Audit<'_>) -> String {
    let with = |conformance| audit.clauses.iter().filter(|result| result.conformance == conformance).count();
    format!(
        "Of {}: {} violated, {} met, {} not known.\n",
        count(audit.clauses.len(), "clause"),
        with(Conformance::Fail),
        with(Conformance::Pass),
        with(Conformance::Unknown)
    )
}

fn count_of_checks(audit: &Audit<'_>) -> String {
    let mut line =
        format!("{} of {} failed", audit.count(CheckStatus::Fail), count(audit.checks.len(), "check"));
    for (number, fate) in [
        (audit.count(CheckStatus::Error), "gave an error"),
        (audit.count(CheckStatus::NotRun), "did not run"),
        (audit.count(CheckStatus::NotApplicable), "did not apply"),
    ] {
        if number > 0 {
            let _ = write!(line, ", {number} {fate}");
        }
    }
    line + ".\n"
}
