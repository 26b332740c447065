//! What goes into a project's first config.

use std::collections::BTreeMap;

use serde::Serialize;

use super::conversion::Conversion;
use super::discover::{FoundRegistry, FoundStandard, Repository};
use super::duvet::{self, CarriedOver, FoundEvidence, FoundLinks, FoundRule, Requirement};
use super::history::History;
use super::notes::Discovered;
use super::test_suite::FoundTests;
use crate::base::Strength;
use crate::base::finding::{Code, Refusal, Result};
use crate::base::path::FilePath;
use crate::commands::new::Scaffold;
use crate::config::{BuiltIn, Keywords};
use crate::files::Inputs;
use crate::sources::Sources;
use crate::sources::standard::Standards;

/// What the repository's files show.
#[derive(Serialize)]
pub struct Draft {
    standards: Vec<FoundStandard>,
    pub conversions: Vec<Conversion>,
    rules: Vec<FoundRule>,
    /// What Duvet lists as requirements, though it has no keyword.
    #[serde(skip)]
    requirements: Vec<Requirement>,
    keywords: Vec<String>,
    /// Whether those are RFC 2119's seven.
    has_all_keywords: bool,
    /// Duvet tracks every level, but the first question is about the MUSTs.
    gate_level: Option<Strength>,
    registries: Vec<FoundRegistry>,
    decisions: Option<FilePath>,
    evidence: Vec<FoundEvidence>,
    pub tests: FoundTests,
    links: FoundLinks,
    pages: Vec<&'static str>,
    /// What could not be carried over, for the user.
    #[serde(skip)]
    notes: Vec<String>,
    #[serde(skip)]
    seen: Discovered,
}

/// What only a first reading shows, such as what the config has to tolerate for the gate to pass today.
#[derive(Default, Serialize)]
pub struct FirstReading {
    pub unreviewed: usize,
    /// The errors that the project starts with, and how many of each.
    pub ceilings: BTreeMap<Code, usize>,
    pub histories: Vec<History>,
}

#[derive(Serialize)]
struct Variables<'a> {
    #[serde(flatten)]
    draft: &'a Draft,
    #[serde(flatten)]
    baseline: &'a FirstReading,
}

const NAME_THE_STANDARD: &str =
    "name it, as in `mustcov init docs/spec.md`; for other keywords, add `--keywords must,shall`";

impl Draft {
    pub fn discover(
        inputs: &Inputs,
        given: &[FilePath],
        conversions: Vec<Conversion>,
        keywords: Option<&Keywords>,
    ) -> Result<Self> {
        let repository = Repository::list(inputs)?;
        let all_seven = Keywords::default().widened();
        let CarriedOver { standards: of_duvet, documents, evidence, links, requirements, notes } =
            duvet::carry_over(&repository, inputs, given, keywords.unwrap_or(&all_seven))?;
        let follows_duvet = keywords.is_none() && !evidence.is_empty();
        let keywords = if follows_duvet { Some(&all_seven) } else { keywords };
        let tracked = keywords.cloned().unwrap_or_default();
        let others: Vec<FilePath> = given.iter().filter(|path| !documents.contains(path)).cloned().collect();
        let mut named = of_duvet;
        let (copies, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|path| conversions.iter().any(|copy| copy.path == *path));
        named.extend(
            copies.iter().map(FoundStandard::at).chain(repository.given_standards(&others, &tracked)),
        );
        let seen = Discovered {
            documents: if named.is_empty() { repository.surveys(&tracked) } else { Vec::new() },
            keywords: tracked,
            registry_files: repository.registry_files().collect(),
            registry_in_code: repository.registry_in_code(),
            decision_folders: repository.decision_folders().collect(),
        };
        let standards = if named.is_empty() { FoundStandard::among(&seen.documents) } else { named };
        let registries = repository.registries();
        if standards.is_empty() && registries.is_empty() {
            let mut help = notes;
            help.extend(seen.notes_without_project());
            help.push(NAME_THE_STANDARD.to_owned());
            return Err(Refusal::new("found no document with MUST clauses here", help.join("\n")));
        }
        Ok(Self {
            tests: FoundTests::find(
                &repository,
                inputs,
                &Vec::from_iter(evidence.iter().map(FoundEvidence::glob)),
            )?,
            pages: pages(&standards, &registries),
            standards,
            conversions,
            rules: Vec::new(),
            requirements,
            keywords: keywords.into_iter().flat_map(Keywords::iter).map(ToString::to_string).collect(),
            has_all_keywords: keywords == Some(&all_seven),
            gate_level: follows_duvet.then_some(Strength::Must),
            registries,
            decisions: repository.decisions(),
            evidence,
            links,
            notes,
            seen,
        })
    }

    /// All that the user should know about what the project does not read.
    pub fn all_notes(&self, sources: &Sources) -> Vec<String> {
        [self.notes.clone(), self.seen.notes(sources)].concat()
    }

    /// Gives a `[[standard.rule]]` to each of Duvet's requirements that is no clause yet. Returns whether there are any.
    pub fn add_rules(&mut self, standards: &Standards) -> bool {
        self.rules = duvet::rules(&self.requirements, standards, &self.standard_paths());
        !self.rules.is_empty()
    }

    pub fn standard_paths(&self) -> Vec<&str> {
        self.standards.iter().map(|standard| standard.path.as_str()).collect()
    }

    pub fn config(&self, baseline: &FirstReading) -> Result<String> {
        Scaffold::Config.render(Variables { draft: self, baseline })
    }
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
