//! How many clauses may, or have to, have each disposition, and how many findings a ceiling is kept for.

use std::collections::BTreeSet;

use crate::base::finding::{Code, Finding, Fix, Remedy};
use crate::base::phrase::count;
use crate::base::{Disposition, Strength};
use crate::config::{Bound, BoundKind, Config, Counted};
use crate::coverage::results::Refuted;
use crate::coverage::{Coverage, JoinedClause, Standing};

/// The counts of a project, together with its other findings at their levels.
pub struct Gate<'a> {
    config: &'a Config,
    coverage: &'a Coverage<'a>,
    findings: &'a [Finding],
    errors: BTreeSet<Code>,
}

pub(super) fn unreviewed(config: &Config, coverage: &Coverage<'_>) -> Option<Finding> {
    let mut open = coverage.gated().filter(|clause| clause.disposition == Some(Disposition::Unreviewed));
    let first = open.next()?;
    let message = match 1 + open.count() {
        1 => format!("{} has no verdict yet", clauses(1, config)),
        number => format!("{} have no verdict yet; this is the first", clauses(number, config)),
    };
    let remedy = Remedy::offer("run", Fix::Review)
        .and_say(", or `mustcov list --disposition unreviewed` and `mustcov set`");
    Some(Finding::new(Code::UnreviewedClauses, first.place(), message).help(remedy))
}

impl<'a> Gate<'a> {
    pub fn new(config: &'a Config, coverage: &'a Coverage<'a>, findings: &'a [Finding]) -> Self {
        let errors =
            findings.iter().filter(|finding| finding.is_error()).map(|finding| finding.code).collect();
        Self { config, coverage, findings, errors }
    }

    /// What a bound is held against today. None if only a run of tests or tools could tell.
    pub fn count(&self, Bound { kind, counted, .. }: &Bound) -> Option<usize> {
        match counted {
            Counted::Findings(code) if code.needs_a_run() => None,
            Counted::Findings(code) => {
                Some(self.findings.iter().filter(|finding| finding.code == *code).count())
            }
            Counted::Enforced | Counted::With(_) => Some(self.coverage.count_of(*kind, counted)),
        }
    }

    /// While a pending clause fails the gate by itself, the counts of clauses are not final.
    pub fn first_unsettled(&self) -> Option<&JoinedClause<'a>> {
        self.coverage.clauses.iter().find(|clause| self.is_unsettled(clause))
    }

    /// The findings about the ceilings and the floors on clauses.
    pub fn of_clauses(&self) -> Vec<Finding> {
        let finding = |bound: &Bound| match (&bound.counted, bound.kind) {
            (Counted::Findings(_), _) => None,
            (_, BoundKind::Ceiling) => self.ceiling(bound),
            (_, BoundKind::Floor) => self.floor(bound, 0),
        };
        self.config.bounds.iter().filter_map(finding).collect()
    }

    /// The ceilings on findings that are higher than they need be.
    pub fn of_findings(&self) -> Vec<Finding> {
        let on_findings =
            self.config.bounds.iter().filter(|bound| matches!(bound.counted, Counted::Findings(_)));
        let slack = |bound: &Bound| {
            let today = self.count(bound)?;
            self.slack(bound, today, &count(today, "finding"))
        };
        on_findings.filter_map(slack).collect()
    }

    /// The floors that hold only by these clauses, whose tests did not pass.
    pub fn floors_without(&self, refuted: &Refuted) -> Vec<Finding> {
        let floors = self.config.bounds.iter().filter(|bound| bound.kind == BoundKind::Floor);
        let without_them = |bound: &Bound| {
            let failed = self.coverage.gated().filter(|clause| refuted.holds(clause));
            let dispositions = failed.filter_map(|clause| clause.disposition.as_ref());
            self.floor(bound, dispositions.filter(|disposition| bound.counted.includes(disposition)).count())
        };
        floors.filter(|bound| self.floor(bound, 0).is_none()).filter_map(without_them).collect()
    }

    fn is_unsettled(&self, clause: &JoinedClause<'_>) -> bool {
        clause.doubts.iter().any(|code| self.errors.contains(code))
    }

    fn ceiling(&self, bound: &Bound) -> Option<Finding> {
        let Bound { counted, number: most, .. } = bound;
        let today = self.count(bound)?;
        let clauses = clauses(today, self.config);
        if bound.allows(today) {
            return self.slack(bound, today, &clauses).filter(|_| self.first_unsettled().is_none());
        }
        let list = format!("mustcov list --disposition {counted}");
        let help = format!("`{list}` shows them; judge some otherwise, or raise the ceiling with");
        let message = format!("`{counted}` has {clauses}, but its ceiling is {}", **most);
        let finding = Finding::new(Code::OverCeiling, self.config.place(most), message);
        Some(finding.help(Remedy::offer(help, Fix::AcceptGate)))
    }

    fn slack(
        &self,
        Bound { counted, number: most, .. }: &Bound,
        today: usize,
        in_words: &str,
    ) -> Option<Finding> {
        (today < **most).then(|| {
            let help = format!("so that the gain cannot be lost, lower it to {today} with");
            let message = format!("`{counted}` has {in_words}, fewer than its ceiling of {}", **most);
            Finding::new(Code::SlackCeiling, self.config.place(most), message)
                .help(Remedy::offer(help, Fix::AcceptGate))
        })
    }

    fn floor(&self, bound: &Bound, lost: usize) -> Option<Finding> {
        let Bound { counted, number: fewest, .. } = bound;
        let today = self.count(bound)?.saturating_sub(lost);
        // While a verdict in doubt fails the gate by itself, it may come back, and is not yet a loss.
        let may_return =
            |clause: &&JoinedClause<'_>| clause.standing != Standing::New && self.is_unsettled(clause);
        if bound.allows(today + self.coverage.gated().filter(may_return).count()) {
            return None;
        }
        let message =
            format!("`{counted}` has {}, but its floor is {}", clauses(today, self.config), **fewest);
        let help = "restore what was lost, which `mustcov diff REV` shows; or lower the floor with";
        let finding = Finding::new(Code::UnderFloor, self.config.place(fewest), message);
        Some(if lost == 0 {
            finding.help(Remedy::offer(help, Fix::AcceptGate))
        } else {
            finding.help("make the tests pass")
        })
    }
}

fn clauses(number: usize, config: &Config) -> String {
    count(number, Strength::noun_from(config.gate_level))
}
