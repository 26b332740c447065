//! `mustcov.toml`. It is parsed into tables with spans, and those are turned into values that cannot be invalid.

mod evidence;
mod gate;
mod page;
mod registry;
mod settings;
mod standard;
mod test_runner;
mod tool;
mod value;
mod verdicts;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use toml::de::DeTable;

use self::value::ConfigFile;
use crate::base::Strength;
use crate::base::finding::{Code, Place, Policy, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::files::{Bulk, CONFIG_FILE, Glob, Ignored, Inputs, NamedBy, parse};
pub use evidence::{DuvetStyle, DuvetType, EvidenceConfig, EvidenceKind};
pub use gate::{Bound, BoundKind, Counted};
pub use page::{BuiltIn, PageConfig, Template};
pub use registry::{Area, CatalogueFolders, RegistryConfig, RegistryKind, Severity};
pub use settings::{DecisionWords, Decisions, Globs, ImplementationConfig, Links, Settings};
pub use standard::{
    BuiltInExclusion, Container, ExcludeRule, Keyword, Keywords, RuleSelector, SplitLists, StandardConfig,
    Syntax, TextSelectors,
};
pub use test_runner::TestRunner;
pub use tool::{FromCommand, MODEL, Tool, ToolArgument, ToolOutput};
pub use value::{At, Pattern};
pub use verdicts::{Classify, Dispositions, Selectors, Tag};

const DEFAULT_LEDGER: &str = "mustcov.ledger.toml";
const DEFAULT_REGENERATE: &str = "mustcov update";

#[derive(Debug)]
pub struct Config {
    pub ledger: FilePath,
    /// The command that brings the pages up to date.
    pub regenerate: String,
    /// Where no orphans are looked for.
    pub skip: Vec<Glob>,
    pub standard: Vec<StandardConfig>,
    pub standard_commands: Vec<FromCommand>,
    pub registry: Vec<RegistryConfig>,
    pub decisions: Option<Decisions>,
    pub evidence: Vec<EvidenceConfig>,
    pub tests: Vec<TestRunner>,
    pub page: Vec<PageConfig>,
    pub dispositions: Dispositions,
    pub implementation: Vec<ImplementationConfig>,
    pub links: Links,
    pub tag: Vec<Tag>,
    pub classify: Vec<Classify>,
    /// The weakest level that the headline and the bounds count.
    pub gate_level: Option<Strength>,
    pub bounds: Vec<Bound>,
    pub area: Vec<Area>,
    pub severity: Vec<Severity>,
    pub methods: BTreeMap<String, String>,
    pub tools: BTreeMap<String, Tool>,
    pub conditions: BTreeMap<String, Globs>,
    policies: BTreeMap<Code, Policy>,
    source: Arc<Source>,
}

impl Config {
    /// It also tells the boundary what the config names.
    pub fn load(inputs: &mut Inputs) -> Result<Self> {
        let source = inputs.required(&FilePath::new(CONFIG_FILE))?;
        let settings =
            parse::toml(&source).map_err(|malformed| refuse_retired_keys(&source).unwrap_or(malformed))?;
        let config = Self::new(settings, &source)?;
        config.name_paths(inputs);
        Ok(config)
    }

    fn name_paths(&self, inputs: &mut Inputs) {
        let mut listed: Vec<&At<Glob>> = self.standard.iter().map(|standard| &standard.path).collect();
        listed.extend(self.decisions.iter().map(|decisions| &decisions.path));
        let mut sources: Vec<&At<Glob>> = self.evidence.iter().map(|evidence| &evidence.path).collect();
        let mut files = vec![&self.ledger];
        files.extend(self.implementation.iter().map(|implementation| &*implementation.report));
        files.extend(self.page.iter().filter_map(|page| page.template.file()));
        for registry in &self.registry {
            let is_source = matches!(registry.kind, RegistryKind::Pattern(_));
            if is_source { &mut sources } else { &mut listed }.push(&registry.path);
            files.extend(registry.further_paths());
        }
        inputs.name(files.into_iter().cloned().map(Glob::literal), NamedBy::Config(Ignored::Listed));
        for (globs, ignored) in [(listed, Ignored::Listed), (sources, Ignored::Skipped)] {
            inputs.name(globs.into_iter().map(|glob| (**glob).clone()), NamedBy::Config(ignored));
        }
    }

    fn new(settings: Settings, source: &Arc<Source>) -> Result<Self> {
        let file = ConfigFile(source);
        if settings.standard.is_empty() && settings.registry.is_empty() && settings.decisions.is_none() {
            let message = "the config names no standard and no registry, so there is nothing to guard";
            let place = Place::File(source.path().clone());
            return Err(Refusal::at(place, message, "add a `[[standard]]` with a `path`"));
        }
        standard::validate(&settings.standard, file)?;
        let dispositions = Dispositions::new(settings.dispositions, file)?;
        dispositions.validate_rules(&settings.classify, file)?;
        verdicts::validate_selections(&settings.tag, &settings.classify, file)?;
        settings::validate_implementations(&settings.implementation, file)?;
        settings.links.validate(file)?;
        if let Some(decisions) = &settings.decisions {
            decisions.words.validate(file)?;
        }
        let gate_level = settings.gate.level;
        let bounds = settings.gate.validated(&dispositions, file)?;
        let policies = policies(&settings.findings, &bounds, file)?;
        registry::validate_areas(&settings.area, file)?;
        page::validate(&settings.page, file)?;
        let tools = settings
            .tools
            .into_iter()
            .map(|(name, table)| table.validated(&name, file).map(|tool| (name, tool)));
        Ok(Self {
            ledger: settings.ledger.unwrap_or_else(|| FilePath::new(DEFAULT_LEDGER)),
            regenerate: settings.regenerate.unwrap_or_else(|| DEFAULT_REGENERATE.to_owned()),
            standard_commands: settings
                .standard
                .iter()
                .filter_map(|table| {
                    FromCommand::new(&table.from, &table.timeout, &table.path, file).transpose()
                })
                .collect::<Result<_>>()?,
            standard: settings.standard,
            skip: settings.skip,
            registry: settings
                .registry
                .into_iter()
                .map(|table| table.validated(file))
                .collect::<Result<_>>()?,
            decisions: settings.decisions,
            evidence: settings
                .evidence
                .into_iter()
                .map(|table| table.validated(file))
                .collect::<Result<_>>()?,
            tests: settings.tests.into_iter().map(|table| table.validated(file)).collect::<Result<_>>()?,
            page: settings.page,
            implementation: settings.implementation,
            links: settings.links,
            tag: settings.tag,
            classify: settings.classify,
            gate_level,
            bounds,
            dispositions,
            area: settings.area,
            severity: settings.severity,
            methods: settings.methods,
            tools: tools.collect::<Result<_>>()?,
            conditions: settings.conditions,
            policies,
            source: Arc::clone(source),
        })
    }

    /// This config with nothing to read but the standards whose path is wanted.
    pub fn only_standards(mut self, is_wanted: impl Fn(&Glob) -> bool) -> Self {
        self.standard.retain(|standard| is_wanted(&standard.path));
        Self {
            registry: Vec::new(),
            decisions: None,
            evidence: Vec::new(),
            implementation: Vec::new(),
            ..self
        }
    }

    pub fn place<T>(&self, value: &At<T>) -> Place {
        self.source.place(value.span())
    }

    /// The file's text, in which the spans of its values lie.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn whole_file(&self) -> Place {
        Place::File(self.source.path().clone())
    }

    /// The files of a `path` setting, less those that `skip` names.
    pub fn find(
        &self,
        inputs: &Inputs,
        path: &At<Glob>,
        skip: &[Glob],
        ignored: Ignored,
    ) -> Result<Vec<FilePath>> {
        let at_the_setting = |refusal: Refusal| refusal.or_at(self.place(path));
        let found = inputs.find_except(path, skip, ignored).map_err(at_the_setting)?;
        if found.is_empty() {
            inputs.matching(path, ignored).map_err(at_the_setting)?;
            let message = format!("`{}` matches no file that `skip` leaves", **path);
            return Err(Refusal::at(self.place(path), message, "narrow `skip`, or correct the path"));
        }
        Ok(found)
    }

    pub fn catalogue_commands(&self) -> impl Iterator<Item = &FromCommand> {
        self.registry.iter().filter_map(RegistryConfig::command)
    }

    /// The commands that standards and catalogues come from.
    pub fn commands(&self) -> impl Iterator<Item = &FromCommand> {
        self.standard_commands.iter().chain(self.catalogue_commands())
    }

    pub fn policy(&self, code: Code) -> Policy {
        self.policies.get(&code).copied().unwrap_or(code.default_policy())
    }
}

/// Those of `[findings]`, and the ceilings on findings.
fn policies(
    levels: &BTreeMap<Code, At<Policy>>,
    bounds: &[Bound],
    file: ConfigFile<'_>,
) -> Result<BTreeMap<Code, Policy>> {
    let mut policies = BTreeMap::new();
    for Bound { counted, number, .. } in bounds {
        if let Counted::Findings(code) = counted {
            policies.insert(*code, Policy::Ceiling(**number));
        }
    }
    for (code, policy) in levels {
        if code.is_fixed() && **policy != Policy::Error {
            let message =
                format!("`{code}` cannot be lowered, since it means that a rule may have been missed");
            return file.refuse(policy, message, "remove this line");
        }
        if policies.insert(*code, **policy).is_some() {
            return file.refuse(
                policy,
                format!("`{code}` has a ceiling in `gate.max` too"),
                "remove this line",
            );
        }
    }
    Ok(policies)
}

// A folder with a config of its own is another project.

/// The folders of the projects below this one.
pub struct NestedProjects(HashSet<FilePath>);

impl NestedProjects {
    pub fn among(files: &[FilePath]) -> Self {
        Self(files.iter().filter(|path| path.name() == CONFIG_FILE).map(FilePath::folder).collect())
    }

    pub fn hold(&self, path: &FilePath) -> bool {
        path.folders_above().any(|folder| self.0.contains(&folder))
    }
}

// The keys that only the configs of earlier releases have. `migrate` removes them.

/// Each with the table that it stands in, if any.
pub const RETIRED_KEYS: [(Option<&str>, &str); 3] =
    [(None, "format"), (Some("findings"), "wrong-syntax"), (Some("findings"), "guessed-encoding")];

/// None if the config has no such key.
fn refuse_retired_keys(source: &Arc<Source>) -> Option<Refusal> {
    Bulk::admit(source).ok()?;
    let top = DeTable::parse(source.text()).ok()?.into_inner();
    RETIRED_KEYS.into_iter().find_map(|(table, key)| {
        let table = table.map_or(Some(&top), |name| top.get(name)?.get_ref().as_table())?;
        let (written, _) = table.get_key_value(key)?;
        let cause = format!("`{}` has the key `{key}`, which only an earlier mustcov took", source.path());
        Some(Refusal::unmigrated(source.place(written.span()), cause))
    })
}

#[cfg(test)]
mod tests {
    use snapbox::{IntoData, assert_data_eq, str};

    use super::*;
    use crate::files::Memory;

    /// `more` goes on from a `[[standard]]`, and so starts at line 3.
    fn load(more: &str) -> Result<Config> {
        let files = Memory::default().with(CONFIG_FILE, format!("[[standard]]\npath = 'S.md'\n{more}"));
        Config::load(&mut Inputs::new(files))
    }

    fn refusals(configs: &[&str]) -> String {
        configs.iter().map(|more| format!("{}\n", load(more).unwrap_err())).collect()
    }

    #[test]
    fn a_standard_alone_is_a_config() {
        let config = load("").unwrap();
        assert_eq!(
            (config.ledger.as_str(), config.regenerate.as_str()),
            (DEFAULT_LEDGER, DEFAULT_REGENERATE)
        );
        assert!(Code::ALL.iter().all(|code| config.policy(*code) == code.default_policy()));
    }

    #[test]
    fn a_finding_has_one_level_or_one_ceiling() {
        let config = load("[findings]\nunused-check = 'error'\n[gate]\nmax = { missing-test = 2 }").unwrap();
        assert_eq!(config.policy(Code::UnusedCheck), Policy::Error);
        assert_eq!(config.policy(Code::MissingTest), Policy::Ceiling(2));
        let configs = [
            "[findings]\nmissing-test = 'warn'\n[gate]\nmax = { missing-test = 2 }",
            "[findings]\nunreconciled-token = 'warn'",
            "[gate]\nmin = { missing-test = 2 }",
        ];
        assert_data_eq!(
            refusals(&configs),
            str![[r#"
mustcov.toml:4: `missing-test` has a ceiling in `gate.max` too; remove this line
mustcov.toml:4: `unreconciled-token` cannot be lowered, since it means that a rule may have been missed; remove this line
mustcov.toml:4: `missing-test` can have a ceiling, but no floor; move it to `max`

"#]]
        );
    }

    #[test]
    fn a_misspelt_name_gets_a_guess() {
        let configs = [
            "split-list = 'never'",
            "syntax = 'asciidok'",
            "[[page]]\ntemplate = 'standard-coverag'\noutput = 'a.md'",
            "[[classify]]\ntext = 'lid'\ndisposition = 'not-aplicable'",
            "[[tag]]\nname = 'server'\ntext = 'server'\n[[classify]]\ntag = 'servr'\ndisposition = 'manual'",
        ];
        assert_data_eq!(
            refusals(&configs),
            str![[r#"
mustcov.toml:3: `mustcov.toml` has the unknown key `split-list`; did you mean `split-lists`? Otherwise use one of: path, skip, name, version, label, track, separate, keywords, split-semicolons, split-lists, include, url, syntax, exclude, rule, from, timeout
mustcov.toml:3: `mustcov.toml` has the unknown value `asciidok`; did you mean `asciidoc`? Otherwise use one of: markdown, ietf, text, html, bikeshed, xml2rfc, asciidoc, rst
mustcov.toml:4: `mustcov.toml` is malformed: no template is called `standard-coverag`; did you mean `standard-coverage`? Otherwise give the path of a .j2 file, or one of: standard-coverage, coverage-table, audit-master, implement-master, summary, badge, matrix; correct the file at this place
mustcov.toml:5: no disposition is called `not-aplicable`; did you mean `not-applicable`? Otherwise declare it under `[dispositions]`
mustcov.toml:7: no tag is called `servr`; did you mean `server`? Otherwise declare it as a `[[tag]]`

"#]]
        );
    }

    #[test]
    fn a_table_that_could_not_work_is_refused_at_its_line() {
        let configs = [
            "[[registry]]\nkind = 'pattern'\npath = 'a.js'",
            "[[registry]]\nkind = 'pattern'\npath = 'a.js'\npattern = 'id: .*'",
            "[[evidence]]\nkind = 'comments'\npath = 'src'\npattern = '(?<id>.)'",
            "[[tag]]\nname = 'server'",
            "[tools.lint]\nrun = []",
            "[tools.lint]\nrun = ['lint']\noutput = 'sarif'\nexits = [1]",
            "[[page]]\ntemplate = 'summary'\noutput = 'a.md'\n[[page]]\ntemplate = 'badge'\noutput = 'a.md'",
            "[links]\nfile = 'example.org/{path}'",
        ];
        assert_data_eq!(
            refusals(&configs),
            str![[r#"
mustcov.toml:5: this registry has no `pattern`; give a `pattern` with a group such as `(?<id>\w+)`
mustcov.toml:6: the pattern has no group `id`; give a `pattern` with a group such as `(?<id>\w+)`
mustcov.toml:6: `pattern` has a meaning only with `kind = "pattern"`; remove it
mustcov.toml:4: this tag has no selector; add `text`, `subject`, `context`, `section`, `file` or `level`
mustcov.toml:4: `run` names no program; give the program, then its arguments
mustcov.toml:6: `exits` lacks 0, so no check could pass; add 0 to the list
mustcov.toml:8: two pages write to `a.md`; give each its own `output`, or its own `region`
mustcov.toml:4: this is no web address; start it with `https://`

"#]]
            .raw()
        );
    }

    #[test]
    fn a_key_of_an_earlier_release_calls_for_a_migration() {
        assert_data_eq!(
            refusals(&["[findings]\nwrong-syntax = 'warn'"]),
            str![[r#"
mustcov.toml:4: `mustcov.toml` has the key `wrong-syntax`, which only an earlier mustcov took; run `mustcov migrate`, which keeps every id, verdict, note and comment

"#]]
        );
    }
}
