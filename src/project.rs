//! A project, read and joined, and `check`. This is all that the drift guard needs, and where each command starts.

use std::path::Path;
use std::sync::Arc;

use crate::base::finding::{Code, Finding, Level, Policy, Refusal, Result, apply_policy};
use crate::base::path::FilePath;
use crate::base::{ClauseIndex, Outcome};
use crate::config::Config;
use crate::coverage::results::{Outcomes, Refuted};
use crate::coverage::rules::gate::Gate;
use crate::coverage::{Coverage, Joined};
use crate::files::{self, Disk, Files, Inputs, State};
use crate::render::json::{Origin, Report};
use crate::render::pages::orphans::Outputs;
use crate::render::pages::{self, Plan, links};
use crate::sources::Sources;

/// A project, read and joined.
pub struct Project {
    pub joined: Joined,
    /// All but those about the pages and the results, at the levels that the config gives them.
    pub findings: Vec<Finding>,
    /// None unless results were given.
    pub outcomes: Option<Outcomes>,
    /// The first `unread-file`, even if the config allows those.
    pub first_unread: Option<Finding>,
    /// Of the files as they were read. An answer is for this state, and no other.
    pub state: State,
    pub inputs: Arc<Inputs>,
}

/// The folder of the nearest config, from `start` upward.
pub fn locate(start: &Path) -> Result<Disk> {
    let here = Disk::open(start)?;
    here.nearest_with(files::CONFIG_FILE).ok_or_else(|| {
        let message =
            format!("there is no `{}` in `{}` or above it", files::CONFIG_FILE, here.root().display());
        let help =
            "run `mustcov init` to start one, or `mustcov extract FILE` to read a document without one";
        Refusal::new(message, help)
    })
}

impl Project {
    pub fn open(disk: &Disk) -> Result<Self> {
        Self::load(disk.clone())
    }

    pub fn load(files: impl Files + 'static) -> Result<Self> {
        let mut inputs = Inputs::new(files);
        Self::load_with(Config::load(&mut inputs)?, inputs)
    }

    pub fn load_with(config: Config, inputs: Inputs) -> Result<Self> {
        let (sources, mut findings) = Sources::load(config, &inputs)?;
        let (joined, of_join) = Joined::new(sources);
        findings.extend(of_join);
        findings.extend(inputs.findings());
        let config = &joined.sources().config;
        if config.policy(Code::BrokenLink) != Policy::Allow {
            findings.extend(links::broken_in_sources(joined.sources(), &inputs));
        }
        let first_unread = findings.iter().find(|finding| finding.code == Code::UnreadFile).cloned();
        let mut findings = apply_policy(findings, |code| config.policy(code));
        let of_gate = Gate::new(config, joined.coverage(), &findings).of_clauses();
        findings.extend(apply_policy(of_gate, |code| config.policy(code)));
        Ok(Self {
            joined,
            findings,
            outcomes: None,
            first_unread,
            state: inputs.state(),
            inputs: Arc::new(inputs),
        })
    }

    pub fn sources(&self) -> &Sources {
        self.joined.sources()
    }

    pub fn config(&self) -> &Config {
        &self.sources().config
    }

    pub fn coverage(&self) -> &Coverage<'_> {
        self.joined.coverage()
    }

    pub fn documents(&self) -> impl Iterator<Item = &FilePath> {
        self.sources().standards.documents.iter().map(|document| document.source.path())
    }

    pub fn report(&self) -> Report<'_> {
        let findings = self.findings.iter().chain(self.findings_of_results());
        Report::new(self.sources(), self.coverage(), findings, self.outcomes.as_ref(), self.origin())
    }

    pub fn origin(&self) -> Origin<'_> {
        Origin::of(&self.sources().standards, self.outcomes.as_ref(), self.inputs.disk())
    }

    pub fn outcome(&self, clause: ClauseIndex) -> Option<Outcome> {
        self.outcomes.as_ref()?.of(clause)
    }

    pub fn refuted(&self) -> Refuted {
        Refuted::of(self.coverage(), self.outcomes.as_ref())
    }

    pub fn findings_of_results(&self) -> &[Finding] {
        self.outcomes.as_ref().map_or(&[], |outcomes| &outcomes.findings)
    }

    /// What `check` and `update` both start from. The plan holds all of the project's findings.
    pub fn plan(&self) -> Result<Plan> {
        let Plan { writes, findings } = pages::plan(&self.joined, &self.findings, &self.inputs)?;
        let mut findings = self.at_their_levels([self.findings.clone(), findings].concat());
        findings.extend(self.at_their_levels(self.gate(&findings).of_findings()));
        Ok(Plan { writes, findings })
    }

    pub fn gate<'a>(&'a self, findings: &'a [Finding]) -> Gate<'a> {
        Gate::new(self.config(), self.coverage(), findings)
    }

    pub fn at_their_levels(&self, findings: Vec<Finding>) -> Vec<Finding> {
        apply_policy(findings, |code| self.config().policy(code))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    AsConfigured,
    /// Every warning is an error, and `check` looks for orphans in the whole project.
    Release,
}

impl Strictness {
    pub fn apply(self, mut findings: Vec<Finding>) -> Vec<Finding> {
        if self == Self::Release {
            for finding in &mut findings {
                finding.level = Level::Error;
            }
        }
        findings
    }
}

impl Project {
    pub fn check(&self, strictness: Strictness) -> Result<Vec<Finding>> {
        let mut findings = self.plan()?.findings;
        if strictness == Strictness::Release {
            let orphans = Outputs::new(self.config(), &self.inputs).orphans_anywhere(&findings)?;
            findings.extend(self.at_their_levels(orphans));
        }
        // The pages follow from the ledger, so they are stale for as long as that is.
        if findings.iter().any(|finding| {
            finding.is_error()
                && (finding.code.is_change() || finding.clause.is_some() || !finding.at_stake.is_empty())
        }) {
            findings.retain(|finding| finding.code != Code::StalePage);
        }
        findings.extend_from_slice(self.findings_of_results());
        Ok(strictness.apply(findings))
    }
}
