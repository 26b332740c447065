//! The checks: one reader for each kind of registry, into one type.

pub mod catalogue;
pub mod check_file;
pub mod condition;
mod expression;
mod fields;
mod packs;
mod pattern;
mod playbooks;
pub mod probe;
pub mod prose;
mod reader;
mod rules;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use self::condition::Condition;
use self::probe::Probe;
use self::reader::RegistryReader;
use self::rules::Rules;
use crate::base::finding::{Code, Finding, Place, Result};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::{CheckId, CheckIndex};
use crate::config::{Config, MODEL};
use crate::files::Inputs;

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
    /// The checks that enforce nothing for certain, as one that cannot run or shares its id, each with its fault.
    pub faulty: HashMap<CheckId, Code>,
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
    /// Its own source code, in a `pattern` registry.
    pub source: Option<Place>,
    /// What its file holds besides its checks, and so may bear on any of them.
    pub shared_source: Arc<[Place]>,
    /// The files that its catalogue names as its `source`.
    pub source_files: Vec<FilePath>,
    /// What its section in a check file says besides its fields.
    rest_of_section: Option<String>,
}

/// What a registry may say about a check.
#[derive(Serialize, JsonSchema)]
pub struct Details {
    pub title: Option<String>,
    /// What is wrong when it fails, as the heading of an audit's failure.
    pub fails: Option<String>,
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
    /// As it is declared, with commas between the rules of a list.
    pub rule: Option<String>,
    /// The ids and globs that findings are held against: those of `rule`, or else of a pack's Spine Wiring.
    pub rules: Rules,
    pub fallback: Option<String>,
    pub instruction: Option<String>,
    /// Paragraphs on how it finds what it finds.
    pub description: Vec<String>,
    pub severity_rationale: Option<String>,
    pub confidence_rationale: Option<String>,
    /// A pack's Spine Wiring block.
    pub wiring: Option<String>,
    #[serde(flatten)]
    pub probe: Probe,
    /// The keys that mustcov does not know.
    pub extra: BTreeMap<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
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
    /// A catalogue's tables. There may be several of each.
    Tables { positive: Vec<FileTable>, negative: Vec<FileTable> },
}

/// The text of each file.
pub type FileTable = BTreeMap<FilePath, String>;

/// Checks that belong together. A pack is one.
#[derive(Clone, Serialize, JsonSchema)]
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
#[derive(Clone, Serialize, JsonSchema)]
pub struct Rationale {
    pub condition: String,
    pub reason: Option<String>,
}

/// How to make some checks pass. Its texts are inline Markdown.
#[derive(Serialize, JsonSchema)]
pub struct Playbook {
    pub name: String,
    pub file: FilePath,
    pub theme: Option<String>,
    pub goal: Vec<String>,
    pub steps: Vec<Step>,
    pub do_not: Vec<String>,
}

/// What a playbook does for one check.
#[derive(Serialize, JsonSchema)]
pub struct Step {
    pub check: CheckId,
    pub text: String,
    #[serde(skip)]
    pub place: Place,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Registry, Vec<Finding>)> {
    let mut reader = RegistryReader::new(config, inputs);
    for settings in &config.registry {
        reader.read(settings)?;
    }
    Ok(reader.finish())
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
    /// The name under `[tools]` of the tool that runs it.
    pub fn tool_name(&self) -> Option<&str> {
        let details = &self.details;
        match (details.detection, details.tool.as_deref()) {
            _ if details.probe.decides() => None,
            (Some(Detection::Llm), _) => Some(MODEL),
            (None, None) if details.instruction.is_some() => Some(MODEL),
            (_, name) => name,
        }
    }

    /// The id's leading letters.
    pub fn default_family(id: &str) -> &str {
        id.split(|c: char| !c.is_alphabetic()).next().filter(|letters| !letters.is_empty()).unwrap_or("other")
    }
}

impl Family {
    /// A family that only its checks name.
    fn undescribed(code: String) -> Self {
        Self { code, name: None, scope: Vec::new(), conditions: Vec::new(), file: None }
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
