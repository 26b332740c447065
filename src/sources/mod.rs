//! All that the join is made from, each from files to values. Once this is loaded, the join needs no file.

pub mod attachments;
pub mod breaks;
pub mod decisions;
pub mod evidence;
pub mod implementations;
pub mod ledger;
pub mod registry;
pub mod standard;

use std::sync::OnceLock;

use self::attachments::Attachments;
use self::decisions::Decisions;
use self::evidence::{Annotation, Evidence, TestFiles};
use self::implementations::Implementation;
use self::ledger::Ledger;
use self::registry::Registry;
use self::standard::{READER, Standards};
use crate::base::finding::{Finding, Result};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::config::Config;
use crate::files::Inputs;

pub struct Sources {
    pub config: Config,
    pub standards: Standards,
    pub registry: Registry,
    pub decisions: Decisions,
    pub annotations: Vec<Annotation>,
    pub implementations: Vec<Implementation>,
    pub ledger: Ledger,
    pub attachments: Attachments,
    /// All that the evidence globs take in.
    pub evidence_files: Vec<FilePath>,
}

impl Sources {
    pub fn load(config: Config, inputs: &Inputs) -> Result<(Self, Vec<Finding>)> {
        // The readers know nothing of each other, so they can run at once. Refusals still come in one order.
        let ledger = OnceLock::new();
        let load_ledger = || Ledger::load(&config, inputs, READER);
        // Either side may be the long one, so the first to finish takes the ledger.
        let ((standards, decisions, _), (evidence, registry, _)) = parallel::both(
            || {
                (
                    standard::load(&config, inputs),
                    decisions::load(&config, inputs),
                    ledger.get_or_init(load_ledger),
                )
            },
            || {
                (
                    evidence::load(&config, inputs),
                    registry::load(&config, inputs),
                    ledger.get_or_init(load_ledger),
                )
            },
        );
        let (standards, of_standards) = standards?;
        let (registry, of_registry) = registry?;
        let (decisions, of_decisions) = decisions?;
        let (Evidence { annotations, files }, of_evidence) = evidence?;
        let ledger = ledger.into_inner().unwrap_or_else(load_ledger)?;
        let implementations = implementations::load(&config, inputs)?;
        let verdicts = ledger.entries.iter().map(|entry| &entry.verdict);
        let attachments = Attachments::load(verdicts, (&config, &standards, &registry), &files, inputs)?;
        let findings = [of_standards, of_registry, of_decisions, of_evidence].into_iter().flatten().collect();
        Ok((
            Self {
                config,
                standards,
                registry,
                decisions,
                annotations,
                implementations,
                ledger,
                attachments,
                evidence_files: files,
            },
            findings,
        ))
    }

    pub fn test_files<'a>(&'a self, inputs: &'a Inputs) -> TestFiles<'a> {
        TestFiles { paths: &self.evidence_files, tables: &self.config.evidence, inputs }
    }
}
