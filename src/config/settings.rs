//! The config file as it is written, and its smaller tables.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::dispositions::OwnDisposition;
use super::evidence::EvidenceTable;
use super::gate::GateTable;
use super::registry::RegistryTable;
use super::tool::ToolTable;
use super::{
    Area, At, Classify, Decisions, ImplementationConfig, Links, PageConfig, Severity, StandardConfig, Tag,
};
use crate::base::finding::{Code, Policy};
use crate::base::path::FilePath;
use crate::files::Glob;

/// The settings of a mustcov project. Paths are relative to this file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(title = "mustcov.toml")]
pub struct Settings {
    /// Where the verdicts are kept. Default: `mustcov.ledger.toml`.
    pub ledger: Option<FilePath>,
    /// The command that banners and findings give for regenerating the pages. Default: `mustcov update`.
    pub regenerate: Option<String>,
    /// Files and folders in which no orphan pages are looked for, such as a site's versioned copies.
    pub skip: Vec<Glob>,
    pub standard: Vec<StandardConfig>,
    pub tag: Vec<Tag>,
    pub classify: Vec<Classify>,
    pub registry: Vec<RegistryTable>,
    pub decisions: Option<Decisions>,
    pub evidence: Vec<EvidenceTable>,
    pub page: Vec<PageConfig>,
    pub implementation: Vec<ImplementationConfig>,
    pub links: Links,
    pub gate: GateTable,
    /// The level of each finding, by its code.
    pub findings: BTreeMap<Code, At<Policy>>,
    /// Dispositions of your own, by name.
    pub dispositions: BTreeMap<String, OwnDisposition>,
    pub area: Vec<Area>,
    pub severity: Vec<Severity>,
    /// The label that the pages show for each `method` of a check.
    pub methods: BTreeMap<String, String>,
    /// The tools that checks name.
    pub tools: BTreeMap<String, ToolTable>,
    /// Further names for `applies_when`. Each holds if its glob, or one of its globs, matches a file.
    pub conditions: BTreeMap<String, Globs>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a glob, or a list of globs")]
pub enum Globs {
    One(Glob),
    Several(Vec<Glob>),
}

impl Globs {
    pub fn as_slice(&self) -> &[Glob] {
        match self {
            Self::One(glob) => std::slice::from_ref(glob),
            Self::Several(globs) => globs,
        }
    }

    pub fn matches(&self, path: &FilePath) -> bool {
        self.as_slice().iter().any(|glob| glob.matches(path))
    }
}
