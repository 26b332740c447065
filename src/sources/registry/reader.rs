//! What the readers of all kinds of registry share, and the registry that it ends as.

use foldhash::{HashMap, HashSet};

use super::catalogue::Declaration;
use super::probe::Shared;
use super::{Check, Details, Family, Fixtures, Playbook, Registry, rules};
use crate::base::finding::{Code, Finding, Place, Refusal, Result};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::phrase::list;
use crate::base::spelling::Suggester;
use crate::base::{CheckId, CheckIndex};
use crate::config::{At, Config, RegistryConfig, RegistryKind};
use crate::files::{Inputs, Kind, Walk};

pub struct RegistryReader<'a> {
    pub config: &'a Config,
    pub inputs: &'a Inputs,
    pub checks: TiVec<CheckIndex, Check>,
    pub playbooks: Vec<Playbook>,
    pub version: Option<String>,
    pub findings: Vec<Finding>,
    pub shared: Shared,
    pub faulty: HashMap<CheckId, Code>,
    sources: Vec<FilePath>,
    declared_at: HashMap<CheckId, Place>,
    /// Families as their files describe them, whether or not they have checks.
    families: HashMap<String, Family>,
}

impl<'a> RegistryReader<'a> {
    pub fn new(config: &'a Config, inputs: &'a Inputs) -> Self {
        Self {
            config,
            inputs,
            checks: TiVec::new(),
            playbooks: Vec::new(),
            version: None,
            findings: Vec::new(),
            shared: Shared::default(),
            sources: Vec::new(),
            declared_at: HashMap::default(),
            faulty: HashMap::default(),
            families: HashMap::default(),
        }
    }

    pub fn read(&mut self, settings: &RegistryConfig) -> Result<()> {
        self.sources.push(settings.path.base());
        match &settings.kind {
            RegistryKind::Catalogue { folders, .. } => self.catalogue(settings, folders)?,
            RegistryKind::Packs { rubric } => self.packs(settings, rubric.as_ref())?,
            RegistryKind::Pattern(pattern) => self.pattern(settings, pattern)?,
        }
        if let Some(folder) = &settings.fixtures {
            self.require_folder(folder)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> (Registry, Vec<Finding>) {
        self.lint();
        let mut families = Vec::new();
        let mut seen = HashSet::default();
        for check in &self.checks {
            if seen.insert(&check.family) {
                let described = self.families.remove(&check.family);
                families.push(described.unwrap_or_else(|| Family::undescribed(check.family.clone())));
            }
        }
        let positions =
            self.checks.iter_enumerated().map(|(index, check)| (check.id.clone(), index)).collect();
        let registry = Registry {
            faulty: self.faulty,
            checks: self.checks,
            families,
            playbooks: self.playbooks,
            version: self.version,
            sources: self.sources,
            positions,
        };
        (registry, self.findings)
    }

    pub fn report(&mut self, code: Code, place: Place, message: impl Into<String>) {
        self.findings.push(Finding::new(code, place, message));
    }

    /// Whether the declaration is the first with its id. A later one is reported.
    pub fn claim_id(&mut self, declaration: &Declaration) -> bool {
        let Declaration { id, place, .. } = declaration;
        if let Some(first) = self.declared_at.get(id) {
            let message = format!("the check `{id}` is already declared at {first}");
            self.report(Code::DuplicateCheck, place.clone(), message);
            self.faulty.insert(id.clone(), Code::DuplicateCheck);
            return false;
        }
        self.declared_at.insert(id.clone(), place.clone());
        true
    }

    /// The first file that describes a family counts.
    pub fn add_family(&mut self, family: Family) {
        self.families.entry(family.code.clone()).or_insert(family);
    }

    /// A check of which there is only its declaration.
    pub fn undescribed_check(&self, declaration: Declaration, settings: &RegistryConfig) -> Check {
        let Declaration { id, place, family, details, applies_when, fixtures } = declaration;
        Check {
            fixtures: fixtures.or_else(|| self.fixture_folder(&id, settings)),
            id,
            prose: place.clone(),
            place,
            family,
            source_files: source_files(&details),
            details: Details { severity: self.spelt_as_configured(details.severity), ..details },
            applies_when,
            rated: None,
            source: None,
            shared_source: Default::default(),
            rest_of_section: None,
        }
    }

    /// A severity in the letter case that the config gives it, if the config knows it.
    pub fn spelt_as_configured(&self, severity: Option<String>) -> Option<String> {
        let severity = severity?;
        let mut known = self.config.severity.iter().map(|known| known.name.as_str());
        Some(known.find(|name| name.eq_ignore_ascii_case(&severity)).unwrap_or(&severity).to_owned())
    }

    /// The folder named after a check, among the fixtures of its registry.
    pub fn fixture_folder(&self, id: &CheckId, settings: &RegistryConfig) -> Option<Fixtures> {
        let fixtures = settings.fixtures.as_ref()?;
        let own = fixtures.join(id.as_str());
        let is_inside = own.below(fixtures).is_some_and(|rest| !rest.starts_with(".."));
        (is_inside && self.inputs.kind(&own) == Some(Kind::Folder)).then_some(Fixtures::Folder(own))
    }

    /// The Markdown files directly in a configured folder.
    pub fn markdown_in(&mut self, folder: &At<FilePath>) -> Result<Vec<FilePath>> {
        self.require_folder(folder)?;
        self.sources.push((**folder).clone());
        let mut paths = self.inputs.list(folder, Walk::FLAT)?;
        paths.retain(FilePath::is_markdown);
        Ok(paths)
    }

    fn require_folder(&self, folder: &At<FilePath>) -> Result<()> {
        if self.inputs.kind(folder) == Some(Kind::Folder) {
            return Ok(());
        }
        let message = format!("`{}` is no folder", **folder);
        Err(Refusal::at(self.config.place(folder), message, "create it, or correct the path"))
    }
}

// The rules that hold for the checks of every kind of registry.

impl RegistryReader<'_> {
    /// Severities and areas are only looked at if the config lists some.
    pub fn lint(&mut self) {
        let config = self.config;
        let severities: Vec<&str> = config.severity.iter().map(|severity| severity.name.as_str()).collect();
        let placed: HashSet<&str> =
            config.area.iter().flat_map(|area| &area.families).map(|family| family.as_str()).collect();
        let mut seen = HashSet::default();
        for Check { id, place, family, details, .. } in &self.checks {
            if let Some(severity) = &details.severity
                && !severities.is_empty()
                && !severities.contains(&severity.as_str())
            {
                let message = format!("`{id}` has the severity `{severity}`");
                let help = format!("use one of {}, or {}", list(&severities), Code::UnknownSeverity.remedy());
                self.findings.push(Finding::new(Code::UnknownSeverity, place.clone(), message).help(help));
            }
            let is_first_of_family = seen.insert(family);
            if is_first_of_family && !config.area.is_empty() && !placed.contains(family.as_str()) {
                let message = format!("the family `{family}` is in no area");
                self.findings.push(Finding::new(Code::UnplacedFamily, place.clone(), message));
            }
        }
        self.findings.extend(rules::shared_rules(&self.checks.raw, config));
    }

    /// Looks at the tools of the checks from `first` on. A pack may declare some besides the config's.
    pub fn lint_tools(&mut self, first: CheckIndex, pack_tools: &[String]) {
        let declared: Vec<&str> =
            pack_tools.iter().chain(self.config.tools.keys()).map(String::as_str).collect();
        let mut suggester = Suggester::default();
        for Check { id, place, details, .. } in &self.checks[first..] {
            if let Some(tool) = details.tool.as_deref()
                && !declared.contains(&tool)
            {
                let message = format!("`{id}` names the tool `{tool}`, which nothing declares");
                let help = suggester.suggest(tool, declared.iter().copied(), Code::UnknownTool.remedy());
                self.findings.push(Finding::new(Code::UnknownTool, place.clone(), message).help(help));
                self.faulty.insert(id.clone(), Code::UnknownTool);
            }
        }
    }
}

/// `source` is one name or a list of them. An address on the web names no file.
fn source_files(details: &Details) -> Vec<FilePath> {
    let values = details.extra.get("source").into_iter();
    let names = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    names.filter_map(|name| name.as_str()).filter(|name| !name.contains("://")).map(FilePath::new).collect()
}
