//! A catalogue in JSON or TOML, and a check as it is declared there.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::condition::Condition;
use super::probe::Probe;
use super::reader::RegistryReader;
use super::rules::Rules;
use super::{Check, Details, Detection, Fixtures};
use crate::base::CheckId;
use crate::base::finding::{Code, Finding, Place, Result, Source};
use crate::config::{At, CatalogueFolders, RegistryConfig};
use crate::files::{Ignored, parse};

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of `checks`")]
pub struct Catalogue<T> {
    pub checks: Vec<T>,
    pub expressions: Option<Value>,
    #[serde(alias = "catalog_version")]
    catalogue_version: Option<Value>,
    version: Option<Value>,
}

impl RegistryReader<'_> {
    pub fn catalogue(&mut self, settings: &RegistryConfig, folders: &CatalogueFolders) -> Result<()> {
        let declarations = self.declarations_in(settings)?;
        let mut descriptions = match &folders.checks {
            Some(folder) => self.check_files(folder, &declarations)?,
            None => HashMap::default(),
        };
        let first = self.checks.next_key();
        for declaration in declarations {
            let check = match descriptions.remove(declaration.id.as_str()) {
                Some(described) => self.described_check(declaration, described, settings),
                None => self.undescribed_check(declaration, settings),
            };
            self.checks.push(check);
        }
        if let Some(folder) = &folders.playbooks {
            self.playbooks(folder, first)?;
        }
        self.lint_tools(first, &[]);
        Ok(())
    }

    fn declarations_in(&mut self, settings: &RegistryConfig) -> Result<Vec<Declaration>> {
        settings.command().map_or(Ok(()), |command| command.refuse_unwritten(self.inputs))?;
        let mut catalogues = Vec::new();
        for path in self.config.find(self.inputs, &settings.path, &settings.skip, Ignored::Listed)? {
            let source = self.inputs.required(&path)?;
            catalogues.push((Catalogue::parse(&source)?, source));
        }
        let tables = catalogues
            .iter()
            .filter_map(|(catalogue, source)| Some((source, catalogue.expressions.as_ref()?)));
        self.share(&tables.collect::<Vec<_>>());
        let mut declarations = Vec::new();
        for (catalogue, source) in catalogues {
            if self.version.is_none() {
                self.version = catalogue.version();
            }
            for entry in catalogue.checks {
                let offset = entry.offset;
                let Some(plain) = self.declare(entry, &source) else { continue };
                let declaration = self.with_probe(plain, &source, offset);
                if self.claim_id(&declaration) {
                    declarations.push(declaration);
                }
            }
        }
        Ok(declarations)
    }
}

impl Catalogue<Entry> {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        if source.path().has_extension("toml") { from_toml(source) } else { from_json(source) }
    }

    pub fn version(&self) -> Option<String> {
        match self.catalogue_version.as_ref().or(self.version.as_ref())? {
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }
}

fn from_json(source: &Arc<Source>) -> Result<Catalogue<Entry>> {
    let Catalogue { checks, expressions, catalogue_version, version } = parse::json_object(source)?;
    Ok(Catalogue { checks: Entry::all_in_json(source, &checks)?, expressions, catalogue_version, version })
}

fn from_toml(source: &Arc<Source>) -> Result<Catalogue<Entry>> {
    let Catalogue::<At<Keys>> { checks, expressions, catalogue_version, version } = parse::toml(source)?;
    let entries =
        checks.into_iter().map(At::into_parts).map(|(keys, span)| Entry { keys, offset: span.start });
    Ok(Catalogue { checks: entries.collect(), expressions, catalogue_version, version })
}

// A check as a catalogue, a `pack.json` or a pattern declares it, before any Markdown describes it.

/// How many bytes into a declaration a value is looked for, so that a long file is not searched once a check.
const LONGEST_DECLARATION: usize = 4_000;

pub struct Declaration {
    pub id: CheckId,
    pub place: Place,
    pub family: String,
    pub details: Details,
    pub applies_when: Vec<Condition>,
    /// Those that stand in the declaration itself.
    pub fixtures: Option<Fixtures>,
}

/// A declaration that is not yet validated.
pub struct Entry {
    pub keys: Keys,
    /// Where it starts in its file.
    pub offset: usize,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, expecting = "an object that describes a check")]
pub struct Keys {
    id: Option<String>,
    title: Option<String>,
    fails: Option<String>,
    family: Option<String>,
    severity: Option<String>,
    method: Option<String>,
    scored: Option<bool>,
    passes: Option<String>,
    why: Option<String>,
    playbooks: Option<Vec<String>>,
    confidence: Option<String>,
    detection: Option<String>,
    tool: Option<String>,
    rule: Option<Rules>,
    fallback: Option<String>,
    instruction: Option<String>,
    applies_when: Option<Vec<String>>,
    #[serde(flatten)]
    extra: BTreeMap<String, Value>,
}

impl Keys {
    pub fn id(&self) -> Option<CheckId> {
        filled(self.id.clone()).map(|id| id.as_str().into())
    }
}

impl Entry {
    /// The entries of a JSON list.
    pub fn all_in_json(source: &Arc<Source>, list: &[&RawValue]) -> Result<Vec<Self>> {
        let entry = |raw: &&RawValue| {
            Ok(Self { keys: parse::json(source, raw.get())?, offset: source.offset_of(raw.get()) })
        };
        list.iter().map(entry).collect()
    }
}

impl RegistryReader<'_> {
    /// Validates an entry. One without an id declares nothing.
    pub fn declare(&mut self, entry: Entry, source: &Arc<Source>) -> Option<Declaration> {
        let Entry { keys, offset } = entry;
        let Some(id) = filled(keys.id) else {
            self.report(Code::IncompleteCheck, source.line_place(offset), "this check has no `id`");
            return None;
        };
        let detection = filled(keys.detection).and_then(|name| self.detection(&name, &id, source, offset));
        let rules = keys.rule.unwrap_or_default();
        let details = Details {
            title: filled(keys.title),
            fails: filled(keys.fails),
            severity: filled(keys.severity),
            method: filled(keys.method),
            scored: keys.scored,
            passes: filled(keys.passes),
            why: filled(keys.why),
            playbooks: keys.playbooks.unwrap_or_default(),
            confidence: filled(keys.confidence),
            detection,
            tool: filled(keys.tool),
            rule: rules.spelt_out(),
            rules,
            fallback: filled(keys.fallback),
            instruction: filled(keys.instruction),
            description: Vec::new(),
            severity_rationale: None,
            confidence_rationale: None,
            wiring: None,
            probe: Probe::default(),
            extra: keys.extra,
        };
        Some(Declaration {
            id: id.as_str().into(),
            place: value_place(source, offset, &id),
            family: filled(keys.family).unwrap_or_else(|| Check::default_family(&id).to_owned()),
            details,
            applies_when: self.conditions(&keys.applies_when.unwrap_or_default(), source, offset),
            fixtures: None,
        })
    }

    pub fn conditions(&mut self, names: &[String], source: &Arc<Source>, offset: usize) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for name in names {
            let condition = Condition::named(name, self.config);
            if matches!(condition, Condition::Unknown(_)) {
                let message = format!("no condition is called `{name}`");
                let finding =
                    Finding::new(Code::UnknownCondition, value_place(source, offset, name), message);
                self.findings.push(finding.help(Condition::suggest(name, self.config)));
            }
            conditions.push(condition);
        }
        conditions
    }

    fn detection(&mut self, name: &str, id: &str, source: &Arc<Source>, offset: usize) -> Option<Detection> {
        let detection = Detection::named(name);
        if detection.is_none() {
            let message = format!("`{id}` has the unknown detection `{name}`");
            let finding = Finding::new(Code::IncompleteCheck, value_place(source, offset, name), message);
            self.findings.push(finding.help("use tool, llm or hybrid"));
        }
        detection
    }
}

/// The place of the first quoted `value` in the declaration that starts at `offset`, or else that start.
pub fn value_place(source: &Arc<Source>, offset: usize, value: &str) -> Place {
    let bytes = source.text().as_bytes();
    let nearby = &bytes[offset.min(bytes.len())..bytes.len().min(offset + LONGEST_DECLARATION)];
    for at in memchr::memmem::find_iter(nearby, value) {
        let before = nearby[..at].last();
        let after = nearby.get(at + value.len());
        if matches!(before, Some(b'"' | b'\'')) && before == after {
            return source.place(offset + at..offset + at + value.len());
        }
    }
    source.place(offset..offset)
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}
