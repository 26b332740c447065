//! `prove`: a counterexample for each claim. A check has its fixtures, and a test its breaks.

mod breaks;
mod checks;

use foldhash::HashSet;
use serde::Serialize;

use super::runner::{Runner, Scope};
use crate::base::finding::{Code, Finding, Result};
use crate::base::{ClauseIndex, Disposition};
use crate::coverage::JoinedClause;
pub use breaks::{Announce, BreakProof};
pub use checks::Proof;

pub struct Proofs<'a> {
    pub proofs: Vec<Proof<'a>>,
    pub breaks: Vec<BreakProof<'a>>,
    pub findings: Vec<Finding>,
    /// The `checked` clauses, and those whose checks are all proved.
    pub checked: Share,
    /// The `tested` clauses that were asked for, and those that have breaks, all of them proved.
    pub tested: Share,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    Checks,
    Breaks,
}

pub struct Share {
    pub all: usize,
    pub proved: usize,
    /// Those that would be among them, were their verdicts not in doubt.
    pub pending: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ProofResult {
    Proved,
    Silent,
    Noisy,
    Error,
    NotRun,
}

impl<'a> Runner<'a> {
    /// Tries the checks and the breaks of the clauses that are named. Without a name, it tries all that its scope takes in.
    pub fn prove(
        mut self,
        names: &[String],
        scope: &Scope,
        only: Option<Kind>,
        announce: Announce<'_>,
    ) -> Result<Proofs<'a>> {
        let coverage = self.project.coverage();
        let mut clauses = coverage.all_named(names)?;
        if !clauses.is_empty() {
            let cited = clauses.iter().flat_map(|clause| coverage.clauses[*clause].checks());
            let ids =
                Vec::from_iter(cited.map(|id| id.as_str()).chain(scope.checks.iter().map(String::as_str)));
            let all = self.project.sources().registry.checks.iter();
            self.checks = all.filter(|check| ids.contains(&check.id.as_str())).collect();
        } else if scope.checks.is_empty() {
            clauses.extend(coverage.clauses.keys());
        }
        match only {
            Some(Kind::Checks) => clauses.clear(),
            Some(Kind::Breaks) => self.checks.clear(),
            None => {}
        }
        self.prove_all(&clauses, announce)
    }

    fn prove_all(&self, clauses: &[ClauseIndex], announce: Announce<'_>) -> Result<Proofs<'a>> {
        let proofs = self.prove_checks()?;
        let breaks = self.prove_breaks(clauses, announce)?;
        let of_checks = proofs.iter().zip(&self.checks).filter_map(|(proof, check)| proof.finding(check));
        let mut findings: Vec<Finding> =
            of_checks.chain(breaks.iter().filter_map(BreakProof::finding)).collect();
        let mut results =
            proofs.iter().map(|proof| proof.result).chain(breaks.iter().map(|proof| proof.result));
        if results.all(|result| result == ProofResult::NotRun) {
            let message = "no check and no break ran, so nothing is proved";
            findings.push(Finding::new(Code::NothingRan, self.project.config().whole_file(), message));
        }
        let is_proved = |result| result == ProofResult::Proved;
        let checks: HashSet<_> =
            proofs.iter().filter(|proof| is_proved(proof.result)).map(|proof| proof.check).collect();
        let of_clauses = breaks.chunk_by(|one, next| one.clause == next.clause);
        let tested: HashSet<_> = of_clauses
            .filter(|all| all.iter().all(|proof| is_proved(proof.result)))
            .map(|all| all[0].clause)
            .collect();
        let all = &self.project.coverage().clauses;
        let asked_for = clauses.iter().map(|clause| &all[*clause]);
        Ok(Proofs {
            checked: Share::of(all.iter(), Disposition::Checked, |clause| {
                clause.checks().iter().all(|id| checks.contains(id))
            }),
            tested: Share::of(asked_for, Disposition::Tested, |clause| tested.contains(&clause.id)),
            findings: self.with_doubts(findings),
            proofs,
            breaks,
        })
    }
}

impl Share {
    fn of<'c>(
        clauses: impl Iterator<Item = &'c JoinedClause<'c>>,
        disposition: Disposition,
        is_proved: impl Fn(&JoinedClause<'_>) -> bool,
    ) -> Self {
        let given = clauses.filter(|clause| clause.given.as_ref() == Some(&disposition));
        let (counting, pending): (Vec<_>, Vec<_>) = given.partition(|clause| clause.disposition.is_some());
        let proved = counting.iter().filter(|clause| is_proved(clause)).count();
        Self { all: counting.len(), proved, pending: pending.len() }
    }
}
