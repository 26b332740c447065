//! `[[evidence]]`: the files that cite clauses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::value::ConfigFile;
use super::{At, Pattern};
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::files::Glob;

#[derive(Debug)]
pub struct EvidenceConfig {
    pub kind: EvidenceKind,
    pub path: At<Glob>,
    pub skip: Vec<Glob>,
    pub declares: Option<Pattern>,
}

#[derive(Debug)]
pub enum EvidenceKind {
    Comments,
    Duvet(DuvetStyle),
    /// Each match cites the clause that its group `id` names.
    Pattern {
        pattern: At<Pattern>,
        role: DuvetType,
    },
}

/// How a project writes Duvet's annotations.
#[derive(Debug)]
pub struct DuvetStyle {
    /// What starts a line of keys.
    pub key_prefix: String,
    /// What starts a line of quoted text.
    pub quote_prefix: String,
    pub default_type: DuvetType,
}

/// Files that cite clauses.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "EvidenceConfig")]
#[serde(deny_unknown_fields)]
pub struct EvidenceTable {
    kind: KindName,
    /// The files. Those that `.gitignore` names are left out.
    path: At<Glob>,
    /// Files that `path` matches but that are not to be read.
    #[serde(default)]
    skip: Vec<Glob>,
    /// For Duvet: what starts a line of keys, and a line of quoted text. Default: `//=` and `//#`.
    prefixes: Option<At<[String; 2]>>,
    /// For a pattern: matches one citation, with the group `id`.
    pattern: Option<At<Pattern>>,
    /// For Duvet and a pattern: the type of an annotation that gives none. Default: `implementation`.
    #[serde(rename = "type")]
    default_type: Option<At<DuvetType>>,
    /// Matches the declaration of a test that mustcov does not know, with the group `name`.
    declares: Option<At<Pattern>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[schemars(rename = "EvidenceKind")]
#[serde(rename_all = "lowercase")]
enum KindName {
    /// `mustcov: tests ID` and `mustcov: implements ID`.
    Comments,
    /// Duvet's annotations, exceptions and to-dos.
    Duvet,
    /// Citations as the project already writes them.
    Pattern,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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

impl EvidenceConfig {
    /// Its `declares`, if this is one of its files.
    pub fn declares_in(&self, file: &FilePath) -> Option<&Pattern> {
        let is_own = || self.path.matches(file) && !self.skip.iter().any(|glob| glob.matches(file));
        self.declares.as_ref().filter(|_| is_own())
    }
}

impl Default for DuvetStyle {
    fn default() -> Self {
        Self {
            key_prefix: "//=".to_owned(),
            quote_prefix: "//#".to_owned(),
            default_type: DuvetType::default(),
        }
    }
}

impl EvidenceTable {
    pub(super) fn validated(self, file: ConfigFile<'_>) -> Result<EvidenceConfig> {
        if self.kind != KindName::Duvet {
            file.refuse_key("prefixes", &self.prefixes, "kind = \"duvet\"")?;
        }
        if self.kind != KindName::Pattern {
            file.refuse_key("pattern", &self.pattern, "kind = \"pattern\"")?;
        }
        let kind = match self.kind {
            KindName::Comments => {
                if let Some(given) = &self.default_type {
                    let message = "`type` has a meaning only with `kind = \"duvet\"` or `kind = \"pattern\"`";
                    return file.refuse(given, message, "remove it");
                }
                EvidenceKind::Comments
            }
            KindName::Duvet => EvidenceKind::Duvet(self.duvet_style(file)?),
            KindName::Pattern => self.pattern_kind(file)?,
        };
        if let Some(pattern) = self.declares.as_ref().filter(|pattern| !pattern.has_group("name")) {
            let help = r"give it one, as in `declares = 'func (?<name>test\w+)'`";
            return file.refuse(pattern, "this pattern has no group `name`", help);
        }
        let declares = self.declares.map(|pattern| pattern.into_parts().0);
        Ok(EvidenceConfig { kind, path: self.path, skip: self.skip, declares })
    }

    fn role(&self) -> DuvetType {
        self.default_type.as_deref().copied().unwrap_or_default()
    }

    fn pattern_kind(&self, file: ConfigFile<'_>) -> Result<EvidenceKind> {
        let help = r"give one with the group `id`, as in `pattern = '@spec-(?<id>[\d.]*\d)'`";
        let Some(pattern) = &self.pattern else {
            return file.refuse(&self.path, "this evidence has no `pattern`", help);
        };
        if !pattern.has_group("id") {
            return file.refuse(pattern, "this pattern has no group `id`", help);
        }
        Ok(EvidenceKind::Pattern { pattern: pattern.clone(), role: self.role() })
    }

    fn duvet_style(&self, file: ConfigFile<'_>) -> Result<DuvetStyle> {
        let default_type = self.role();
        let Some(prefixes) = &self.prefixes else {
            return Ok(DuvetStyle { default_type, ..DuvetStyle::default() });
        };
        let [key_prefix, quote_prefix] = prefixes.each_ref().map(|prefix| prefix.trim().to_owned());
        if key_prefix.is_empty() || quote_prefix.is_empty() || key_prefix == quote_prefix {
            let help = "give two, such as `[\"//=\", \"//#\"]`";
            return file.refuse(prefixes, "the prefixes are empty or equal", help);
        }
        Ok(DuvetStyle { key_prefix, quote_prefix, default_type })
    }
}
