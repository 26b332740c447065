//! The config file as a whole, and its smaller tables.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::registry::Severity;
use super::{Area, At, PageConfig, Pattern, RegistryConfig, StandardConfig, Tool};
use crate::finding::{Code, Policy};
use crate::inputs::Glob;
use crate::path::FilePath;
use crate::vocabulary::{Disposition, Need};

/// The settings of a mustcov project. Paths are relative to this file.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
#[cfg_attr(feature = "cli", schemars(title = "mustcov.toml"))]
pub struct Settings {
    /// The version of this file's format.
    #[cfg_attr(feature = "cli", schemars(range(min = 1, max = 1)))]
    format: Option<i64>,
    /// Where the verdicts are kept. Default: `mustcov.ledger.toml`.
    pub ledger: Option<At<FilePath>>,
    /// The command that banners and findings give for regenerating the pages. Default: `mustcov update`.
    pub regenerate: Option<String>,
    pub standard: Vec<StandardConfig>,
    pub classify: Vec<Classify>,
    pub registry: Vec<RegistryConfig>,
    pub decisions: Option<Decisions>,
    pub evidence: Vec<EvidenceConfig>,
    pub page: Vec<PageConfig>,
    pub gate: Gate,
    /// The level of each finding, by its code.
    pub findings: BTreeMap<Code, At<Policy>>,
    /// Dispositions of your own, by name.
    pub dispositions: BTreeMap<String, OwnDisposition>,
    pub area: Vec<Area>,
    pub severity: Vec<Severity>,
    /// The label that the pages show for each `method` of a check.
    pub methods: BTreeMap<String, String>,
    /// The tools that checks name.
    pub tools: BTreeMap<String, Tool>,
    /// Further names for `applies_when`. Each holds if its glob, or one of its globs, matches a file.
    pub conditions: BTreeMap<String, Globs>,
}

/// Gives a disposition to the clauses whose own text matches.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Classify {
    pub text: Pattern,
    pub disposition: At<Disposition>,
}

/// Where the decision records are.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Decisions {
    /// Their folder, or a glob.
    pub path: At<Glob>,
}

/// Files that cite clauses.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct EvidenceConfig {
    pub kind: EvidenceKind,
    /// The files. Those that `.gitignore` names are left out.
    pub path: At<Glob>,
    /// Files that `path` matches but that are not to be read.
    #[serde(default)]
    pub skip: Vec<Glob>,
    /// For Duvet: what starts a line of keys, and a line of quoted text. Default: `//=` and `//#`.
    pub prefixes: Option<At<[String; 2]>>,
    /// For Duvet: the type of an annotation that gives none. Default: `implementation`.
    #[serde(rename = "type")]
    pub default_type: Option<At<DuvetType>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum EvidenceKind {
    /// `mustcov: tests ID` and `mustcov: implements ID`.
    Comments,
    /// Duvet's annotations, exceptions and to-dos.
    Duvet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum DuvetType {
    #[default]
    #[serde(alias = "citation")]
    Implementation,
    Test,
    Implication,
    Exception,
    Todo,
    Spec,
}

/// Limits on the verdicts.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct Gate {
    /// The most clauses that may have each disposition.
    pub max: BTreeMap<String, At<usize>>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct OwnDisposition {
    /// What the pages say that it means.
    pub meaning: At<String>,
    /// What an entry with it has to hold.
    #[serde(default)]
    pub needs: Vec<Need>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a glob, or a list of globs")]
pub enum Globs {
    One(Glob),
    Several(Vec<Glob>),
}

impl Globs {
    pub fn matches(&self, path: &FilePath) -> bool {
        match self {
            Self::One(glob) => glob.matches(path),
            Self::Several(globs) => globs.iter().any(|glob| glob.matches(path)),
        }
    }
}
