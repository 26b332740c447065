//! What goes into a project's first config.

use std::collections::BTreeSet;

use serde::Serialize;

use super::discover::{FoundRegistry, FoundStandard, Repository};
use super::duvet_config::{self, FoundEvidence};
use super::left_out::Seen;
use super::wiring::{INSTALLED, Wiring};
use crate::config::{BuiltIn, Keywords};
use crate::finding::{Code, Refusal, Result};
use crate::inputs::Inputs;
use crate::path::FilePath;
use crate::readings::Readings;
use crate::scaffold::Scaffold;

/// What the repository's files show.
#[derive(Serialize)]
pub struct Draft {
    /// What starts mustcov, where that is not its bare name.
    command: Option<&'static str>,
    standards: Vec<FoundStandard>,
    keywords: Vec<String>,
    registries: Vec<FoundRegistry>,
    decisions: Option<FilePath>,
    evidence: Vec<FoundEvidence>,
    pages: Vec<&'static str>,
    /// What could not be carried over, for the user.
    #[serde(skip)]
    notes: Vec<String>,
    #[serde(skip)]
    seen: Seen,
}

/// What the config has to tolerate for the gate to pass today.
#[derive(Default, Serialize)]
pub struct Baseline {
    pub unreviewed: usize,
    /// The errors that become warnings.
    pub lowered: BTreeSet<Code>,
}

#[derive(Serialize)]
struct Variables<'a> {
    #[serde(flatten)]
    draft: &'a Draft,
    #[serde(flatten)]
    baseline: &'a Baseline,
}

const NAME_THE_STANDARD: &str =
    "name it, as in `mustcov init docs/spec.md`; for other keywords, add `--keywords must,shall`";

impl Draft {
    pub fn discover(
        inputs: &Inputs,
        given: &[FilePath],
        keywords: Option<&Keywords>,
        wiring: &Wiring,
    ) -> Result<Self> {
        let repository = Repository::list(inputs)?;
        let duvet = duvet_config::read(inputs)?;
        let keywords = match keywords {
            Some(chosen) => Some(chosen.clone()),
            // Duvet tracks all seven keywords.
            None if duvet.is_some() => Some(Keywords::default().widened()),
            None => None,
        };
        let duvet = duvet.unwrap_or_default();
        let tracked = keywords.clone().unwrap_or_default();
        let named = named_standards(&repository, duvet.standards, given, &tracked);
        let seen = Seen {
            documents: if named.is_empty() { repository.surveys(&tracked) } else { Vec::new() },
            keywords: tracked,
            registry_files: repository.registry_files().collect(),
            decision_folders: repository.decision_folders().collect(),
        };
        let standards = if named.is_empty() { FoundStandard::among(&seen.documents) } else { named };
        let registries = repository.registries();
        if standards.is_empty() && registries.is_empty() {
            let mut help = duvet.notes;
            help.extend(seen.notes_without_project());
            help.push(NAME_THE_STANDARD.to_owned());
            return Err(Refusal::new("found no document with MUST clauses here", help.join("\n")));
        }
        Ok(Self {
            command: Some(wiring.command()).filter(|command| *command != INSTALLED),
            pages: pages(&standards, &registries),
            standards,
            keywords: keywords.iter().flat_map(Keywords::iter).map(ToString::to_string).collect(),
            registries,
            decisions: repository.decisions(),
            evidence: duvet.evidence,
            notes: duvet.notes,
            seen,
        })
    }

    /// All that the user should know about what the project does not read.
    pub fn all_notes(&self, read: &Readings) -> Vec<String> {
        [self.notes.clone(), self.seen.notes(read)].concat()
    }

    pub fn config(&self, baseline: &Baseline) -> Result<String> {
        Scaffold::Config.render(Variables { draft: self, baseline })
    }
}

/// Duvet's and those that the user named. Only if there are none is the repository searched.
fn named_standards(
    repository: &Repository<'_>,
    from_duvet: Vec<FoundStandard>,
    given: &[FilePath],
    keywords: &Keywords,
) -> Vec<FoundStandard> {
    let is_new = |path: &&FilePath| from_duvet.iter().all(|known| known.path != path.as_str());
    let others: Vec<FilePath> = given.iter().filter(is_new).cloned().collect();
    let mut standards = from_duvet;
    standards.extend(repository.given_standards(&others, keywords));
    standards
}

fn pages(standards: &[FoundStandard], registries: &[FoundRegistry]) -> Vec<&'static str> {
    let mut pages = Vec::new();
    if !standards.is_empty() {
        pages.push(BuiltIn::StandardCoverage.name());
    }
    if !registries.is_empty() {
        pages.push(BuiltIn::AuditMaster.name());
    }
    if registries.iter().any(FoundRegistry::has_playbooks) {
        pages.push(BuiltIn::ImplementMaster.name());
    }
    pages
}
