//! All that the join is made from, each from files to values. Once this is loaded, the join needs no file.

pub mod attachments;
pub mod breaks;
pub mod decisions;
pub mod evidence;
pub mod implementations;
pub mod ledger;
pub mod registry;
pub mod standard;

use self::attachments::Attachments;
use self::decisions::Decisions;
use self::evidence::{Annotation, Evidence, TestFiles};
use self::implementations::Implementation;
use self::ledger::Ledger;
use self::registry::Registry;
use self::standard::{READER, Standards};
use crate::base::finding::{Finding, Result};
use crate::base::parallel::{Cores, MANY_ITEMS};
use crate::base::path::FilePath;
use crate::config::Config;
use crate::files::Inputs;

/// In bytes, with its share of the parts.
const USUAL_ENTRY: usize = 800;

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
        let ledger_size = inputs.disk().and_then(|disk| disk.size(&config.ledger)).unwrap_or(0);
        let cores = if config.evidence.is_empty() {
            Cores::for_items(ledger_size / USUAL_ENTRY, MANY_ITEMS)
        } else {
            Cores::all()
        };
        let ((standards, decisions), ((evidence, registry), ledger)) = cores.both(
            || (standard::load(&config, inputs), decisions::load(&config, inputs)),
            || {
                let code = || (evidence::load(&config, inputs), registry::load(&config, inputs));
                cores.both(code, || Ledger::load(&config, inputs, READER))
            },
        );
        let (standards, of_standards) = standards?;
        let (registry, of_registry) = registry?;
        let (decisions, of_decisions) = decisions?;
        let (Evidence { annotations, files }, of_evidence) = evidence?;
        let ledger = ledger?;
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

    /// Those for a pass over its clauses or its citations.
    pub fn cores(&self) -> Cores {
        Cores::for_items(self.standards.clauses.len() + self.annotations.len(), MANY_ITEMS)
    }

    pub fn test_files<'a>(&'a self, inputs: &'a Inputs) -> TestFiles<'a> {
        TestFiles { paths: &self.evidence_files, tables: &self.config.evidence, inputs }
    }
}
