//! The checks: one reader for each kind of registry, into one type.

mod catalogue;
pub mod check_file;
pub mod condition;
mod lint;
mod packs;
mod pattern;
mod playbooks;

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use self::condition::Condition;
use crate::config::{At, Config, RegistryKind};
use crate::finding::{Code, Finding, Place, Refusal, Result};
use crate::index::TiVec;
use crate::inputs::{Inputs, Kind, Walk};
use crate::path::FilePath;
use crate::vocabulary::{CheckId, CheckIndex};

/// All of a project's registries, as one.
#[derive(Default)]
pub struct Registry {
    /// No two have the same id.
    pub checks: TiVec<CheckIndex, Check>,
    /// In the order of their first checks.
    pub families: Vec<Family>,
    /// In the order of their README.
    pub playbooks: Vec<Playbook>,
    /// The catalogue's version, if it states one.
    pub version: Option<String>,
    /// The files and folders that it was read from.
    pub sources: Vec<FilePath>,
    positions: HashMap<CheckId, CheckIndex>,
}

pub struct Check {
    pub id: CheckId,
    /// Where it is declared.
    pub place: Place,
    /// Where its texts are written. Links in them start from there.
    pub prose: Place,
    pub family: String,
    pub details: Details,
    /// All of these have to hold for it to run in an audit.
    pub applies_when: Vec<Condition>,
    pub fixtures: Option<Fixtures>,
    /// The severity that a rubric gives it, which an audit goes by.
    pub rated: Option<String>,
}

/// What a registry may say about a check.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Details {
    pub title: Option<String>,
    pub severity: Option<String>,
    pub method: Option<String>,
    pub scored: Option<bool>,
    /// Inline Markdown, as are `why` and the rationales.
    pub passes: Option<String>,
    pub why: Option<String>,
    pub playbooks: Vec<String>,
    pub confidence: Option<String>,
    pub detection: Option<Detection>,
    pub tool: Option<String>,
    pub rule: Option<String>,
    pub fallback: Option<String>,
    pub instruction: Option<String>,
    /// Paragraphs on how it finds what it finds.
    pub description: Vec<String>,
    pub severity_rationale: Option<String>,
    pub confidence_rationale: Option<String>,
    /// A pack's Spine Wiring block.
    pub wiring: Option<String>,
    /// The keys that mustcov does not know.
    pub extra: BTreeMap<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Detection {
    Tool,
    Llm,
    Hybrid,
}

/// A case on which a check has to fire, and one on which it must not.
pub enum Fixtures {
    /// A pack's fences, each as the content of a file with this name.
    Inline { name: String, positive: String, negative: String },
    /// The folder that holds `positive/` and `negative/`.
    Folder(FilePath),
}

/// Checks that belong together. A pack is one.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Family {
    pub code: String,
    pub name: Option<String>,
    /// Paragraphs of inline Markdown.
    pub scope: Vec<String>,
    pub conditions: Vec<Rationale>,
    /// The file that describes it.
    pub file: Option<FilePath>,
}

/// A condition of a pack, and why it has it.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Rationale {
    pub condition: String,
    pub reason: Option<String>,
}

/// How to make some checks pass. Its texts are inline Markdown.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Playbook {
    pub name: String,
    pub file: FilePath,
    pub theme: Option<String>,
    pub goal: Vec<String>,
    pub steps: Vec<Step>,
    pub do_not: Vec<String>,
}

/// What a playbook does for one check.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Step {
    pub check: CheckId,
    pub text: String,
    #[serde(skip)]
    pub place: Place,
}

/// What the readers share.
struct Reader<'a> {
    config: &'a Config,
    inputs: &'a Inputs,
    registry: Registry,
    /// Families as their files describe them, whether or not they have checks.
    described: HashMap<String, Family>,
    findings: Vec<Finding>,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Registry, Vec<Finding>)> {
    let mut reader = Reader {
        config,
        inputs,
        registry: Registry::default(),
        described: HashMap::default(),
        findings: Vec::new(),
    };
    for settings in &config.registry {
        let first = reader.registry.checks.next_key();
        reader.registry.sources.push(settings.path.base());
        match &settings.kind {
            RegistryKind::Catalogue(folders) => reader.catalogue(&settings.path, folders)?,
            RegistryKind::Packs { rubric } => reader.packs(&settings.path, rubric.as_ref())?,
            RegistryKind::Pattern(pattern) => reader.pattern(&settings.path, pattern)?,
        }
        if !matches!(settings.kind, RegistryKind::Packs { .. }) {
            reader.lint_tools(first, &[]);
        }
        if let Some(folder) = &settings.fixtures {
            reader.require_folder(folder)?;
            reader.fixture_folders(folder, first);
        }
    }
    reader.gather_families();
    reader.lint();
    Ok((reader.registry, reader.findings))
}

impl Registry {
    pub fn position(&self, id: &str) -> Option<CheckIndex> {
        self.positions.get(id).copied()
    }

    pub fn get(&self, id: &str) -> Option<&Check> {
        self.position(id).map(|position| &self.checks[position])
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().map(|check| check.id.as_str())
    }
}

impl Check {
    /// The id's leading letters.
    pub fn default_family(id: &str) -> &str {
        id.split(|c: char| !c.is_alphabetic()).next().filter(|letters| !letters.is_empty()).unwrap_or("other")
    }

    fn new(id: &str, place: Place, family: Option<String>, details: Details) -> Self {
        let family = family.unwrap_or_else(|| Self::default_family(id).to_owned());
        Self {
            id: id.into(),
            prose: place.clone(),
            place,
            family,
            details,
            applies_when: Vec::new(),
            fixtures: None,
            rated: None,
        }
    }
}

impl Detection {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Llm => "llm",
            Self::Hybrid => "hybrid",
        }
    }

    fn named(name: &str) -> Option<Self> {
        [Self::Tool, Self::Llm, Self::Hybrid]
            .into_iter()
            .find(|detection| detection.name().eq_ignore_ascii_case(name))
    }
}

impl Reader<'_> {
    fn report(&mut self, code: Code, place: Place, message: impl Into<String>) {
        self.findings.push(Finding::new(code, place, message));
    }

    fn add(&mut self, check: Check) {
        if let Some(first) = self.registry.get(check.id.as_str()) {
            let message = format!("the check `{}` is already declared at {}", check.id, first.place);
            return self.report(Code::DuplicateCheck, check.place, message);
        }
        self.registry.positions.insert(check.id.clone(), self.registry.checks.next_key());
        self.registry.checks.push(check);
    }

    fn require_folder(&self, folder: &At<FilePath>) -> Result<()> {
        if self.inputs.kind(folder) == Some(Kind::Folder) {
            return Ok(());
        }
        Err(Refusal::at(
            self.config.place(folder),
            format!("`{}` is no folder", **folder),
            "create it, or correct the path",
        ))
    }

    /// The Markdown files directly in a configured folder.
    fn markdown_in(&mut self, folder: &At<FilePath>) -> Result<Vec<FilePath>> {
        self.require_folder(folder)?;
        self.registry.sources.push((**folder).clone());
        let mut paths = self.inputs.list(folder, Walk::FLAT)?;
        paths.retain(FilePath::is_markdown);
        Ok(paths)
    }

    fn fixture_folders(&mut self, folder: &FilePath, first: CheckIndex) {
        for check in &mut self.registry.checks[first..] {
            let own = folder.join(check.id.as_str());
            let is_inside = own.below(folder).is_some_and(|rest| !rest.starts_with(".."));
            if is_inside && self.inputs.kind(&own) == Some(Kind::Folder) {
                check.fixtures = Some(Fixtures::Folder(own));
            }
        }
    }

    fn gather_families(&mut self) {
        let mut seen = foldhash::HashSet::default();
        for check in self.registry.checks.iter().filter(|check| seen.insert(&check.family)) {
            let family = self.described.remove(&check.family);
            self.registry
                .families
                .push(family.unwrap_or_else(|| Family { code: check.family.clone(), ..Family::default() }));
        }
    }
}
