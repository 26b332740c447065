//! How many clauses may have each disposition.

use crate::config::{Ceiling, Config};
use crate::coverage::Coverage;
use crate::finding::{Code, Finding, Fix, Remedy};
use crate::text::phrase::count;
use crate::vocabulary::Disposition;

pub(super) fn unreviewed(coverage: &Coverage<'_>) -> Option<Finding> {
    let first = coverage.clauses.iter().find(|clause| clause.disposition == Some(Disposition::Unreviewed))?;
    let message = match coverage.count(&Disposition::Unreviewed) {
        1 => "1 clause has no verdict yet".to_owned(),
        number => format!("{number} clauses have no verdict yet; this is the first"),
    };
    let remedy = Remedy::offer("run", Fix::Review)
        .and_say(", or `mustcov list --disposition unreviewed` and `mustcov set`");
    Some(Finding::new(Code::UnreviewedClauses, first.place(), message).help(remedy))
}

pub(super) fn ceilings(config: &Config, coverage: &Coverage<'_>) -> Vec<Finding> {
    // While a clause waits for its verdict, a count may be low for that reason alone.
    let is_settled = coverage.clauses.iter().all(|clause| clause.disposition.is_some());
    let mut findings = Vec::new();
    for Ceiling { disposition, most } in &config.ceilings {
        let place = config.place(most);
        let most = **most;
        let number = coverage.count(disposition);
        let counted = format!("`{disposition}` has {}", count(number, "clause"));
        if number > most {
            let message = format!("{counted}, but its ceiling is {most}");
            let list = format!("mustcov list --disposition {disposition}");
            let help = format!("`{list}` shows them; judge some otherwise, or raise the ceiling");
            findings.push(Finding::new(Code::OverCeiling, place, message).help(help));
        } else if number < most && is_settled {
            let message = format!("{counted}, fewer than its ceiling of {most}");
            let help = format!("lower it to {number}, so that the gain cannot be lost");
            findings.push(Finding::new(Code::SlackCeiling, place, message).help(help));
        }
    }
    findings
}
