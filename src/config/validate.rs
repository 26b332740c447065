//! The rules that tie one setting to another.

use foldhash::HashSet;

use super::{At, Config, EvidenceKind, RegistryConfig, RegistryKind, Tool, ToolOutput};
use crate::finding::{Policy, Refusal, Result};
use crate::text::spelling;
use crate::vocabulary::Disposition;

pub(super) fn config(config: &Config) -> Result<()> {
    let rules = Rules(config);
    if config.standard.is_empty() && config.registry.is_empty() && config.decisions.is_none() {
        let message = "the config names no standard and no registry, so there is nothing to guard";
        return Err(Refusal::at(config.whole_file(), message, "add a `[[standard]]` with a `path`"));
    }
    for rule in config.standard.iter().flat_map(|standard| &standard.exclude) {
        let selects = rule.block.is_some() || rule.section.is_some() || rule.text.is_some();
        rules.require(
            selects,
            &rule.reason,
            "this exclusion has no selector",
            "add `block`, `section` or `text`",
        )?;
        rules.require(
            !rule.reason.trim().is_empty(),
            &rule.reason,
            "the reason is empty",
            "say why these are no rules",
        )?;
    }
    rules.dispositions()?;
    for (code, policy) in &config.findings {
        let message = format!("`{code}` is an error of the account, which cannot be lowered");
        rules.require(!code.is_fixed() || **policy == Policy::Error, policy, &message, "remove this line")?;
    }
    config.registry.iter().try_for_each(|registry| rules.registry(registry))?;
    let mut placed = HashSet::default();
    for family in config.area.iter().flat_map(|area| &area.families) {
        let message = format!("the family `{}` is placed twice", **family);
        rules.require(placed.insert(family.as_str()), family, &message, "keep it in one area")?;
    }
    for evidence in &config.evidence {
        let is_duvet = evidence.kind == EvidenceKind::Duvet;
        rules.only_for(is_duvet, "prefixes", &evidence.prefixes, "`kind = \"duvet\"`")?;
        rules.only_for(is_duvet, "type", &evidence.default_type, "`kind = \"duvet\"`")?;
        if let Some(prefixes) = &evidence.prefixes {
            let [keys, quote] = prefixes.each_ref().map(|prefix| prefix.trim());
            let differ = !keys.is_empty() && !quote.is_empty() && keys != quote;
            rules.require(
                differ,
                prefixes,
                "the prefixes are empty or equal",
                "give two, such as `[\"//=\", \"//#\"]`",
            )?;
        }
    }
    rules.pages()?;
    config.tools.values().try_for_each(|tool| rules.tool(tool))
}

struct Rules<'a>(&'a Config);

impl Rules<'_> {
    fn require<T>(&self, holds: bool, value: &At<T>, message: &str, help: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(Refusal::at(self.0.place(value), message, help)) }
    }

    fn only_for<T>(&self, applies: bool, key: &str, value: &Option<At<T>>, owner: &str) -> Result<()> {
        let message = format!("`{key}` has a meaning only with {owner}");
        value.as_ref().map_or(Ok(()), |value| self.require(applies, value, &message, "remove it"))
    }

    fn dispositions(&self) -> Result<()> {
        let config = self.0;
        for (name, own) in &config.dispositions {
            let is_new = Disposition::from(name.as_str()).built_in_terms().is_none();
            self.require(
                is_new,
                &own.meaning,
                &format!("`{name}` is a built-in disposition"),
                "choose another name",
            )?;
            let is_plain =
                !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
            let help = "use letters, digits and hyphens";
            self.require(is_plain, &own.meaning, &format!("`{name}` is no name for a disposition"), help)?;
        }
        for rule in &config.classify {
            self.declared(&rule.disposition, &rule.disposition)?;
            let message = format!("`{}` is found by structure alone", *rule.disposition);
            self.require(!rule.disposition.is_structural(), &rule.disposition, &message, "choose another")?;
        }
        config.gate.max.iter().try_for_each(|(name, ceiling)| self.declared(&name.as_str().into(), ceiling))
    }

    fn declared<T>(&self, disposition: &Disposition, value: &At<T>) -> Result<()> {
        if self.0.terms(disposition).is_some() {
            return Ok(());
        }
        let known = self.0.known_dispositions();
        let otherwise = "declare it under `[dispositions]`";
        let help = spelling::suggest(disposition.name(), known.iter().map(Disposition::name), otherwise);
        Err(Refusal::at(self.0.place(value), format!("no disposition is called `{disposition}`"), help))
    }

    fn registry(&self, registry: &RegistryConfig) -> Result<()> {
        let is = |kind| registry.kind == kind;
        self.only_for(is(RegistryKind::Catalogue), "checks", &registry.checks, "`kind = \"catalogue\"`")?;
        self.only_for(
            is(RegistryKind::Catalogue),
            "playbooks",
            &registry.playbooks,
            "`kind = \"catalogue\"`",
        )?;
        self.only_for(is(RegistryKind::Packs), "rubric", &registry.rubric, "`kind = \"packs\"`")?;
        self.only_for(is(RegistryKind::Pattern), "pattern", &registry.pattern, "`kind = \"pattern\"`")?;
        let help = "give a `pattern` with a group such as `(?<id>\\w+)`";
        match &registry.pattern {
            Some(pattern) => {
                let has_id = pattern.capture_names().any(|name| name == Some("id"));
                self.require(has_id, pattern, "the pattern has no group `id`", help)
            }
            None => self.require(
                !is(RegistryKind::Pattern),
                &registry.path,
                "this registry has no `pattern`",
                help,
            ),
        }
    }

    fn pages(&self) -> Result<()> {
        for (index, page) in self.0.page.iter().enumerate() {
            let clashes =
                self.0.page[..index].iter().filter(|other| *other.output == *page.output).any(|other| {
                    page.region
                        .as_deref()
                        .zip(other.region.as_deref())
                        .is_none_or(|(ours, theirs)| ours == theirs)
                });
            let message = format!("two pages write to `{}`", *page.output);
            self.require(
                !clashes,
                &page.output,
                &message,
                "give each its own `output`, or its own `region`",
            )?;
            if let Some(region) = &page.region {
                let is_word = !region.is_empty() && !region.contains(|c: char| c.is_whitespace() || c == '>');
                self.require(
                    is_word,
                    region,
                    "a region's name is one word",
                    "use a name such as `coverage`",
                )?;
            }
        }
        Ok(())
    }

    fn tool(&self, tool: &Tool) -> Result<()> {
        let has_program = tool.run.first().is_some_and(|program| !program.is_empty());
        self.require(
            has_program,
            &tool.run,
            "`run` names no program",
            "give the program, then its arguments",
        )?;
        let stands_alone =
            tool.run.iter().all(|argument| argument == "{files}" || !argument.contains("{files}"));
        self.require(
            stands_alone,
            &tool.run,
            "`{files}` is part of an argument",
            "make it an argument of its own",
        )?;
        let reads_lines = tool.output == ToolOutput::Pattern;
        self.only_for(reads_lines, "pattern", &tool.pattern, "`output = \"pattern\"`")?;
        let help = "add a `pattern` that matches one line of its findings";
        self.require(!reads_lines || tool.pattern.is_some(), &tool.run, "this tool has no `pattern`", help)
    }
}
