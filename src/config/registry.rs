//! `[[registry]]`, and the labels by which its checks are arranged.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tool::FromCommand;
use super::value::ConfigFile;
use super::{At, Pattern};
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::files::Glob;

#[derive(Debug)]
pub struct RegistryConfig {
    pub kind: RegistryKind,
    pub path: At<Glob>,
    pub skip: Vec<Glob>,
    pub fixtures: Option<At<FilePath>>,
}

#[derive(Debug)]
pub enum RegistryKind {
    Catalogue {
        folders: CatalogueFolders,
        from: Option<FromCommand>,
    },
    Packs {
        rubric: Option<At<FilePath>>,
    },
    /// The pattern has a group `id`.
    Pattern(At<Pattern>),
}

/// The folders that describe a catalogue's checks.
#[derive(Debug)]
pub struct CatalogueFolders {
    pub checks: Option<At<FilePath>>,
    pub playbooks: Option<At<FilePath>>,
}

/// A source of checks.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "RegistryConfig")]
#[serde(deny_unknown_fields)]
pub struct RegistryTable {
    kind: KindName,
    /// The catalogue, the folder of packs, or the source files.
    path: At<Glob>,
    /// Files and folders that `path` matches but that are no part of the registry.
    #[serde(default)]
    skip: Vec<Glob>,
    /// For a catalogue: the folder of check files.
    checks: Option<At<FilePath>>,
    /// For a catalogue: the folder of playbooks.
    playbooks: Option<At<FilePath>>,
    /// For a catalogue: the program that prints it, and its arguments. Only `--run` starts it, and no shell is used.
    from: Option<At<Vec<String>>>,
    /// Seconds until the program of `from` and its children are ended. Default: 60.
    timeout: Option<At<NonZeroU32>>,
    /// For packs: the severity rubric.
    rubric: Option<At<FilePath>>,
    /// For a pattern: matches one check. The group `id` is required, and other groups become fields.
    pattern: Option<At<Pattern>>,
    /// The folder that holds `ID/positive/` and `ID/negative/` for `mustcov prove`.
    fixtures: Option<At<FilePath>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[schemars(rename = "RegistryKind")]
#[serde(rename_all = "lowercase")]
enum KindName {
    /// A JSON or TOML list of checks.
    #[serde(alias = "catalog")]
    Catalogue,
    /// Folders with `pack.json` and `checks.md`.
    Packs,
    /// Checks found in source code by a regular expression.
    Pattern,
}

/// A group of families on the audit master list.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub name: String,
    /// The question that its checks answer.
    pub question: Option<String>,
    pub families: Vec<At<String>>,
}

/// A severity that checks may have. List the gravest first.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Severity {
    pub name: String,
    #[serde(default)]
    pub meaning: String,
}

impl RegistryConfig {
    /// The files and folders that it names besides its `path`.
    pub(super) fn further_paths(&self) -> impl Iterator<Item = &FilePath> {
        let of_kind = match &self.kind {
            RegistryKind::Catalogue { folders, .. } => vec![&folders.checks, &folders.playbooks],
            RegistryKind::Packs { rubric } => vec![rubric],
            RegistryKind::Pattern(_) => Vec::new(),
        };
        of_kind.into_iter().chain([&self.fixtures]).filter_map(|path| path.as_deref())
    }

    pub fn command(&self) -> Option<&FromCommand> {
        match &self.kind {
            RegistryKind::Catalogue { from, .. } => from.as_ref(),
            RegistryKind::Packs { .. } | RegistryKind::Pattern(_) => None,
        }
    }
}

impl RegistryTable {
    pub(super) fn validated(self, file: ConfigFile<'_>) -> Result<RegistryConfig> {
        self.refuse_keys_of_other_kinds(file)?;
        let from = FromCommand::new(&self.from, &self.timeout, &self.path, file)?;
        let help = "give a `pattern` with a group such as `(?<id>\\w+)`";
        let kind = match (self.kind, self.pattern) {
            (KindName::Catalogue, _) => {
                let folders = CatalogueFolders { checks: self.checks, playbooks: self.playbooks };
                RegistryKind::Catalogue { folders, from }
            }
            (KindName::Packs, _) => RegistryKind::Packs { rubric: self.rubric },
            (KindName::Pattern, None) => {
                return file.refuse(&self.path, "this registry has no `pattern`", help);
            }
            (KindName::Pattern, Some(pattern)) => {
                if !pattern.has_group("id") {
                    return file.refuse(&pattern, "the pattern has no group `id`", help);
                }
                RegistryKind::Pattern(pattern)
            }
        };
        Ok(RegistryConfig { kind, path: self.path, skip: self.skip, fixtures: self.fixtures })
    }

    fn refuse_keys_of_other_kinds(&self, file: ConfigFile<'_>) -> Result<()> {
        if self.kind != KindName::Catalogue {
            file.refuse_key("checks", &self.checks, "kind = \"catalogue\"")?;
            file.refuse_key("playbooks", &self.playbooks, "kind = \"catalogue\"")?;
            file.refuse_key("from", &self.from, "kind = \"catalogue\"")?;
        }
        if self.kind != KindName::Packs {
            file.refuse_key("rubric", &self.rubric, "kind = \"packs\"")?;
        }
        if self.kind != KindName::Pattern {
            file.refuse_key("pattern", &self.pattern, "kind = \"pattern\"")?;
        }
        Ok(())
    }
}

pub(super) fn validate_areas(areas: &[Area], file: ConfigFile<'_>) -> Result<()> {
    let mut placed = foldhash::HashSet::default();
    for family in areas.iter().flat_map(|area| &area.families) {
        if !placed.insert(family.as_str()) {
            let message = format!("the family `{}` is placed twice", **family);
            return file.refuse(family, message, "keep it in one area");
        }
    }
    Ok(())
}
