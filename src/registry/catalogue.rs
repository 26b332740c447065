//! A catalogue in JSON or TOML, and the check files that describe its checks.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::check_file::{self, Described};
use super::condition::Condition;
use super::{Check, Details, Detection, Family, Reader};
use crate::config::{At, CatalogueFolders};
use crate::finding::{Code, Finding, Place, Result, Source};
use crate::inputs::{Glob, Ignored, parse};
use crate::path::FilePath;
use crate::text::fold;
use crate::vocabulary::CheckIndex;

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of `checks`")]
struct Catalogue<T> {
    checks: Vec<T>,
    #[serde(alias = "catalog_version")]
    catalogue_version: Option<Value>,
    version: Option<Value>,
}

/// A check as a catalogue, a `pack.json` or a pattern gives it.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object that describes a check")]
pub(super) struct Declared {
    id: Option<String>,
    title: Option<String>,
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
    rule: Option<String>,
    fallback: Option<String>,
    instruction: Option<String>,
    applies_when: Option<Vec<String>>,
    #[serde(flatten)]
    extra: BTreeMap<String, Value>,
}

impl Reader<'_> {
    pub(super) fn catalogue(&mut self, path: &At<Glob>, folders: &CatalogueFolders) -> Result<()> {
        let first = self.registry.checks.next_key();
        for path in self.config.find(self.inputs, path, &[], Ignored::Listed)? {
            let source = self.inputs.required(&path)?;
            let catalogue =
                if path.has_extension("toml") { from_toml(&source)? } else { from_json(&source)? };
            let version = catalogue.catalogue_version.or(catalogue.version);
            let version =
                version.map(|version| version.as_str().map_or_else(|| version.to_string(), str::to_owned));
            self.registry.version = self.registry.version.take().or(version);
            for (declared, offset) in catalogue.checks {
                if let Some(check) = self.declare(declared, &source, offset) {
                    self.add(check);
                }
            }
        }
        if let Some(folder) = &folders.checks {
            self.check_files(folder, first)?;
        }
        folders.playbooks.as_ref().map_or(Ok(()), |folder| self.playbooks(folder, first))
    }

    /// The check whose declaration starts at `offset`, unless it has no id.
    pub(super) fn declare(
        &mut self,
        declared: Declared,
        source: &Arc<Source>,
        offset: usize,
    ) -> Option<Check> {
        let filled =
            |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let Some(id) = filled(declared.id) else {
            self.report(Code::IncompleteCheck, source.line_place(offset), "this check has no `id`");
            return None;
        };
        let place = value_place(source, offset, &id);
        let named = filled(declared.detection);
        let detection = named.as_deref().and_then(Detection::named);
        if let (Some(name), None) = (&named, detection) {
            let finding = Finding::new(
                Code::IncompleteCheck,
                value_place(source, offset, name),
                format!("`{id}` has the unknown detection `{name}`"),
            );
            self.findings.push(finding.help("use tool, llm or hybrid"));
        }
        let details = Details {
            title: filled(declared.title),
            severity: filled(declared.severity),
            method: filled(declared.method),
            scored: declared.scored,
            passes: filled(declared.passes),
            why: filled(declared.why),
            playbooks: declared.playbooks.unwrap_or_default(),
            confidence: filled(declared.confidence),
            detection,
            tool: filled(declared.tool),
            rule: filled(declared.rule),
            fallback: filled(declared.fallback),
            instruction: filled(declared.instruction),
            extra: declared.extra,
            ..Details::default()
        };
        let applies_when = self.conditions(&declared.applies_when.unwrap_or_default(), source, offset);
        Some(Check { applies_when, ..Check::new(&id, place, filled(declared.family), details) })
    }

    pub(super) fn conditions(
        &mut self,
        names: &[String],
        source: &Arc<Source>,
        offset: usize,
    ) -> Vec<Condition> {
        let conditions: Vec<Condition> =
            names.iter().map(|name| Condition::named(name, self.config)).collect();
        for condition in &conditions {
            if let Condition::Unknown(name) = condition {
                let finding = Finding::new(
                    Code::UnknownCondition,
                    value_place(source, offset, name),
                    format!("no condition is called `{name}`"),
                );
                self.findings.push(finding.help(Condition::suggest(name, self.config)));
            }
        }
        conditions
    }

    /// Joins the check files to the checks from `first` on.
    fn check_files(&mut self, folder: &At<FilePath>, first: CheckIndex) -> Result<()> {
        let mut seen: HashMap<String, Place> = HashMap::default();
        for path in self.markdown_in(folder)?.iter().filter(|path| check_file::is_check_file(path)) {
            let source = self.inputs.required(path)?;
            let file = check_file::read(&source);
            if let Some((code, name)) = file.family {
                let family = Family {
                    code: code.clone(),
                    name: Some(name),
                    file: Some(path.clone()),
                    ..Family::default()
                };
                self.described.entry(code).or_insert(family);
            }
            for described in file.checks {
                let position = self.registry.position(&described.id).filter(|position| *position >= first);
                match (seen.get(&described.id), position) {
                    (Some(earlier), _) => {
                        let message = format!("`{}` is already described at {earlier}", described.id);
                        self.report(Code::DuplicateCheck, described.place, message);
                    }
                    (None, Some(position)) => {
                        seen.insert(described.id.clone(), described.place.clone());
                        self.describe(position, described);
                    }
                    // A heading without a title is a check's only if the catalogue says so.
                    (None, None) if described.title.is_none() => {}
                    (None, None) => {
                        let finding = Finding::new(
                            Code::RegistryMismatch,
                            described.place,
                            format!("`{}` is not in the catalogue", described.id),
                        );
                        self.findings.push(finding.help("add it to the catalogue, or remove this section"));
                    }
                }
            }
        }
        for check in
            self.registry.checks[first..].iter().filter(|check| !seen.contains_key(check.id.as_str()))
        {
            let finding = Finding::new(
                Code::RegistryMismatch,
                check.place.clone(),
                format!("no check file in `{}` describes `{}`", **folder, check.id),
            );
            self.findings.push(
                finding.help(format!(
                    "add a section `## {} — title` to a file named like `01-topic.md`",
                    check.id
                )),
            );
        }
        Ok(())
    }

    fn describe(&mut self, position: CheckIndex, described: Described) {
        let check = &mut self.registry.checks[position];
        let (id, details) = (&check.id, &mut check.details);
        for (name, declared, written) in [
            ("severity", &mut details.severity, &described.severity),
            ("method", &mut details.method, &described.method),
        ] {
            let Some((value, place)) = written else { continue };
            let declared = declared.get_or_insert_with(|| check_file::first_word(value).to_owned());
            if !check_file::opens_with(value, declared) {
                let message = format!(
                    "the {name} of `{id}` is `{}` here, but `{declared}` at {}",
                    check_file::first_word(value),
                    check.place
                );
                self.findings.push(Finding::new(Code::RegistryMismatch, place.clone(), message));
            }
        }
        let comparable = |title: &str| fold(&title.replace('`', ""));
        if let Some(title) = described.title {
            let declared = details.title.get_or_insert_with(|| title.clone());
            if comparable(declared) != comparable(&title) {
                let message = format!("`{id}` has the title \"{declared}\" at {}", check.place);
                self.findings.push(Finding::new(Code::TitleMismatch, described.place.clone(), message));
            }
        }
        for (part, kept, written) in [
            ("`Why it matters`", &mut details.why, described.why),
            ("`PASS:` in its `Rubric`", &mut details.passes, described.passes),
        ] {
            match written {
                Some(text) => *kept = Some(text),
                None => self.findings.push(Finding::new(
                    Code::IncompleteCheck,
                    described.place.clone(),
                    format!("`{id}` has no {part}"),
                )),
            }
        }
        check.prose = described.place;
    }
}

/// The place of the first quoted `value` near `offset`, or else that line.
pub(super) fn value_place(source: &Arc<Source>, offset: usize, value: &str) -> Place {
    const NEAR: usize = 4_000;
    let bytes = source.text().as_bytes();
    let nearby = &bytes[offset.min(bytes.len())..bytes.len().min(offset + NEAR)];
    let is_quoted = |at: &usize| {
        *at > 0
            && matches!(nearby[at - 1], b'"' | b'\'')
            && nearby.get(at + value.len()) == Some(&nearby[at - 1])
    };
    let found = memchr::memmem::find_iter(nearby, value).find(is_quoted);
    found.map_or_else(
        || source.place(offset..offset),
        |at| source.place(offset + at..offset + at + value.len()),
    )
}

/// Each check of a JSON list, with its offset.
pub(super) fn declared_in_json(
    source: &Arc<Source>,
    checks: Vec<&RawValue>,
) -> Result<Vec<(Declared, usize)>> {
    checks.into_iter().map(|raw| Ok((parse::json(source, raw.get())?, source.offset_of(raw.get())))).collect()
}

fn from_json(source: &Arc<Source>) -> Result<Catalogue<(Declared, usize)>> {
    let Catalogue { checks, catalogue_version, version } = parse::json_object(source)?;
    Ok(Catalogue { checks: declared_in_json(source, checks)?, catalogue_version, version })
}

fn from_toml(source: &Arc<Source>) -> Result<Catalogue<(Declared, usize)>> {
    let Catalogue::<At<Declared>> { checks, catalogue_version, version } = parse::toml(source)?;
    let checks =
        checks.into_iter().map(At::into_parts).map(|(declared, span)| (declared, span.start)).collect();
    Ok(Catalogue { checks, catalogue_version, version })
}
