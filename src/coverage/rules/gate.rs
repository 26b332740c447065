//! How many clauses may, or have to, have each disposition.

use crate::config::{Bound, BoundKind, Config};
use crate::coverage::{Coverage, JoinedClause, Standing};
use crate::finding::{Code, Finding, Fix, Policy, Remedy};
use crate::text::phrase::count;
use crate::vocabulary::{Disposition, Strength};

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

pub(super) fn bounds(config: &Config, coverage: &Coverage<'_>) -> Vec<Finding> {
    let finding = |bound: &Bound| match bound.kind {
        BoundKind::Ceiling => ceiling(bound, config, coverage),
        BoundKind::Floor => floor(bound, config, coverage),
    };
    config.bounds.iter().filter_map(finding).collect()
}

fn ceiling(bound: &Bound, config: &Config, coverage: &Coverage<'_>) -> Option<Finding> {
    let Bound { counted, number: most, .. } = bound;
    let today = coverage.count_of(counted);
    let has = format!("`{counted}` has {}", clauses(today, config));
    if !bound.allows(today) {
        let list = format!("mustcov list --disposition {counted}");
        let help = format!("`{list}` shows them; judge some otherwise, or raise the ceiling with");
        let message = format!("{has}, but its ceiling is {}", **most);
        let finding = Finding::new(Code::OverCeiling, config.place(most), message);
        return Some(finding.help(Remedy::offer(help, Fix::AcceptGate)));
    }
    if today == **most || coverage.first_pending().is_some() {
        return None;
    }
    let help = format!("so that the gain cannot be lost, lower it to {today} with");
    let message = format!("{has}, fewer than its ceiling of {}", **most);
    Some(
        Finding::new(Code::SlackCeiling, config.place(most), message)
            .help(Remedy::offer(help, Fix::AcceptGate)),
    )
}

fn floor(bound: &Bound, config: &Config, coverage: &Coverage<'_>) -> Option<Finding> {
    let Bound { counted, number: fewest, .. } = bound;
    let today = coverage.count_of(counted);
    if bound.allows(today + may_return(config, coverage)) {
        return None;
    }
    let message = format!("`{counted}` has {}, but its floor is {}", clauses(today, config), **fewest);
    let help = "restore what was lost, which `mustcov diff REV` shows; or lower the floor with";
    Some(
        Finding::new(Code::UnderFloor, config.place(fewest), message)
            .help(Remedy::offer(help, Fix::AcceptGate)),
    )
}

/// A changed or relabelled clause may get its verdict back. While it fails the gate by itself, it is not yet a loss.
fn may_return(config: &Config, coverage: &Coverage<'_>) -> usize {
    let is_error = |code| config.policy(code) == Policy::Error;
    let fails_by_itself = |clause: &&JoinedClause<'_>| {
        (clause.standing == Standing::Changed && is_error(Code::ChangedClause))
            || (clause.doubted_citation.is_some() && is_error(Code::RelabelledClause))
    };
    coverage.gated().filter(fails_by_itself).count()
}

fn clauses(number: usize, config: &Config) -> String {
    count(number, Strength::noun_from(config.gate_level))
}
