//! All that the join is made from, each from files to values. Once this is loaded, the join needs no file.

pub mod decisions;
pub mod evidence;
pub mod implementations;
pub mod ledger;
pub mod registry;
pub mod standard;

use foldhash::HashSet;

use self::decisions::Decisions;
use self::evidence::{Annotation, Evidence, Inventory};
use self::implementations::Implementation;
use self::ledger::{Ledger, Verdict};
use self::registry::Registry;
use self::standard::{READER, Standards};
use crate::base::finding::{Finding, Result};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::config::Config;
use crate::files::{Inputs, Route};

pub struct Sources {
    pub config: Config,
    pub standards: Standards,
    pub registry: Registry,
    pub decisions: Decisions,
    pub annotations: Vec<Annotation>,
    pub implementations: Vec<Implementation>,
    pub ledger: Ledger,
    pub guards: Guards,
    pub inventory: Inventory,
    /// All that the evidence globs take in.
    pub evidence_files: Vec<FilePath>,
}

/// The files that verdicts name as their guards, less those that do not exist within the boundary.
pub struct Guards(HashSet<FilePath>);

impl Sources {
    pub fn load(config: Config, inputs: &Inputs) -> Result<(Self, Vec<Finding>)> {
        // The readers know nothing of each other, so they can run at once. Refusals still come in one order.
        let (standards, (ledger, evidence, registry, decisions)) = parallel::both(
            || standard::load(&config, inputs),
            || {
                (
                    Ledger::load(&config, inputs, READER),
                    evidence::load(&config, inputs),
                    registry::load(&config, inputs),
                    decisions::load(&config, inputs),
                )
            },
        );
        let (standards, of_standards) = standards?;
        let (registry, of_registry) = registry?;
        let (decisions, of_decisions) = decisions?;
        let (Evidence { annotations, files }, of_evidence) = evidence?;
        let ledger = ledger?;
        let implementations = implementations::load(&config, inputs)?;
        let guards = Guards::look_up(ledger.entries.iter().map(|entry| &entry.verdict), inputs);
        let named_tests = ledger.entries.iter().flat_map(|entry| &entry.verdict.tests);
        let inventory = Inventory::look_up(named_tests, &files, inputs)?;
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
                guards,
                inventory,
                evidence_files: files,
            },
            findings,
        ))
    }
}

impl Guards {
    pub fn look_up<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>, inputs: &Inputs) -> Self {
        let named: HashSet<&FilePath> = verdicts.into_iter().flat_map(|verdict| &verdict.guards).collect();
        let exists = |guard: &&FilePath| {
            !guard.as_str().is_empty()
                && inputs.admit(guard, Route::Direct).is_ok()
                && inputs.kind(guard).is_some()
        };
        Self(named.into_iter().filter(exists).cloned().collect())
    }

    pub fn has(&self, guard: &FilePath) -> bool {
        self.0.contains(guard)
    }
}
