//! `[[registry]]`, and the labels by which its checks are arranged.

use serde::{Deserialize, Serialize};

use super::{At, Pattern};
use crate::inputs::Glob;
use crate::path::FilePath;

/// A source of checks.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RegistryConfig {
    pub kind: RegistryKind,
    /// The catalogue, the folder of packs, or the source files.
    pub path: At<Glob>,
    /// For a catalogue: the folder of check files.
    pub checks: Option<At<FilePath>>,
    /// For a catalogue: the folder of playbooks.
    pub playbooks: Option<At<FilePath>>,
    /// For packs: the severity rubric.
    pub rubric: Option<At<FilePath>>,
    /// For a pattern: matches one check. The group `id` is required, and other groups become fields.
    pub pattern: Option<At<Pattern>>,
    /// The folder that holds `ID/positive/` and `ID/negative/` for `mustcov prove`.
    pub fixtures: Option<At<FilePath>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum RegistryKind {
    /// A JSON or TOML list of checks.
    #[serde(alias = "catalog")]
    Catalogue,
    /// Folders with `pack.json` and `checks.md`.
    Packs,
    /// Checks found in source code by a regular expression.
    Pattern,
}

/// A group of families on the audit master list.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub name: String,
    /// The question that its checks answer.
    pub question: Option<String>,
    pub families: Vec<At<String>>,
}

/// A severity that checks may have. List the gravest first.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Severity {
    pub name: String,
    #[serde(default)]
    pub meaning: String,
}
