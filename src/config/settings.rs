//! The config file as it is written, and its smaller tables.

use std::collections::BTreeMap;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::evidence::EvidenceTable;
use super::gate::GateTable;
use super::registry::RegistryTable;
use super::test_runner::TestRunnerTable;
use super::tool::ToolTable;
use super::value::ConfigFile;
use super::verdicts::OwnDisposition;
use super::{Area, At, Classify, PageConfig, Severity, StandardConfig, Tag};
use crate::base::finding::{Code, Policy, Result};
use crate::base::path::FilePath;
use crate::base::text::words;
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
    pub tests: Vec<TestRunnerTable>,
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

// `[decisions]`: where the decision records are, and in what words they are written.

/// Where the decision records are.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Decisions {
    /// Their folder, or a glob.
    pub path: At<Glob>,
    #[serde(default)]
    pub words: DecisionWords,
}

/// Your own words and phrases, in addition to the English ones. Letter case and punctuation do not count.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct DecisionWords {
    /// The heading, label or key of the status.
    pub status: Vec<At<String>>,
    /// The heading of the section that says what was decided.
    pub decision: Vec<At<String>>,
    /// The statuses that put a decision in force.
    pub accepted: Vec<At<String>>,
    pub proposed: Vec<At<String>>,
    pub rejected: Vec<At<String>>,
    pub deprecated: Vec<At<String>>,
    pub superseded: Vec<At<String>>,
    /// What stands before a successor.
    pub superseded_by: Vec<At<String>>,
    /// What stands before a predecessor.
    pub supersedes: Vec<At<String>>,
}

impl DecisionWords {
    pub(super) fn validate(&self, file: ConfigFile<'_>) -> Result<()> {
        let lists = [
            ("status", &self.status),
            ("decision", &self.decision),
            ("accepted", &self.accepted),
            ("proposed", &self.proposed),
            ("rejected", &self.rejected),
            ("deprecated", &self.deprecated),
            ("superseded", &self.superseded),
            ("superseded-by", &self.superseded_by),
            ("supersedes", &self.supersedes),
        ];
        let mut keys: HashMap<Vec<String>, &str> = HashMap::default();
        for (key, phrases) in lists {
            for phrase in phrases {
                let its_words: Vec<String> = words(phrase).map(str::to_lowercase).collect();
                if its_words.is_empty() {
                    return file.refuse(phrase, "this has no letter or digit", "write a word, or remove it");
                }
                if let Some(other) = keys.insert(its_words, key).filter(|other| *other != key) {
                    let message = format!("`{}` stands under both `{other}` and `{key}`", **phrase);
                    return file.refuse(phrase, message, "remove one of the two");
                }
            }
        }
        Ok(())
    }
}

// `[[implementation]]`: another project's verdicts on the same standard.

/// A column of the `matrix` page.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImplementationConfig {
    pub name: At<String>,
    /// What `mustcov report --format json` wrote there.
    pub report: At<FilePath>,
}

pub(super) fn validate_implementations(
    implementations: &[ImplementationConfig],
    file: ConfigFile<'_>,
) -> Result<()> {
    for (position, ImplementationConfig { name, .. }) in implementations.iter().enumerate() {
        if name.trim().is_empty() {
            return file.refuse(name, "the implementation's name is empty", "use a name such as `go`");
        }
        if implementations[..position].iter().any(|earlier| *earlier.name == **name) {
            return file.refuse(name, format!("two implementations are called `{}`", **name), "rename one");
        }
    }
    Ok(())
}

// `[links]`: where code and issues are on the web.

/// The addresses that pages and reports link to.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Links {
    /// That of a line of code, with `{file}` and perhaps `{line}`.
    pub file: Option<At<String>>,
    /// That of an issue, with `{issue}`.
    pub issue: Option<At<String>>,
}

impl Links {
    pub const FILE: &str = "{file}";
    pub const LINE: &str = "{line}";
    pub const ISSUE: &str = "{issue}";

    pub(super) fn validate(&self, file: ConfigFile<'_>) -> Result<()> {
        validate_links(self.file.as_ref(), Self::FILE, &[Self::LINE], file)?;
        validate_links(self.issue.as_ref(), Self::ISSUE, &[], file)
    }
}

fn validate_links(
    address: Option<&At<String>>,
    needed: &str,
    optional: &[&str],
    file: ConfigFile<'_>,
) -> Result<()> {
    let Some(address) = address else { return Ok(()) };
    if !address.starts_with("https://") && !address.starts_with("http://") {
        return file.refuse(address, "this is no web address", "start it with `https://`");
    }
    if !address.contains(needed) {
        return file.refuse(
            address,
            format!("this address lacks `{needed}`"),
            "put that where the name goes",
        );
    }
    let known = [&[needed], optional].concat();
    let rest = known.iter().fold((**address).clone(), |rest, placeholder| rest.replace(placeholder, ""));
    if rest.contains(['{', '}']) {
        let help = format!("use only {}", known.join(" and "));
        return file.refuse(address, "this address has an unknown placeholder", help);
    }
    Ok(())
}
