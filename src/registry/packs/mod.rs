//! Check packs: `pack.json`, `checks.md` and the severity rubric, held against each other.

mod checks_md;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use serde::Deserialize;
use serde_json::value::RawValue;

use self::checks_md::{ChecksMd, Fixture, Written};
use super::catalogue::{declared_in_json, value_place};
use super::check_file::{first_word, opens_with};
use super::{Check, Detection, Family, Fixtures, Rationale, Reader};
use crate::config::At;
use crate::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::inputs::{Glob, Ignored, parse};
use crate::path::FilePath;
use crate::text::phrase::list;
use crate::vocabulary::CheckIndex;

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object that describes a pack")]
struct Manifest<'a> {
    id: String,
    name: String,
    version: String,
    applies_when: Vec<String>,
    tools: Vec<String>,
    #[serde(borrow)]
    checks: Vec<&'a RawValue>,
}

struct Rubric {
    source: Arc<Source>,
    /// Each with its offset.
    entries: BTreeMap<String, (Rating, usize)>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a `severity` and a `confidence`")]
struct Rating {
    severity: Option<String>,
    confidence: Option<String>,
    fix_confidence: Option<String>,
}

const MANIFEST: &str = "pack.json";
const PROSE: &str = "checks.md";

impl Reader<'_> {
    pub(super) fn packs(&mut self, path: &At<Glob>, rubric: Option<&At<FilePath>>) -> Result<()> {
        let rubric =
            rubric.map(|path| self.rubric(path).map_err(|refusal| refusal.or_at(self.config.place(path))));
        let rubric = rubric.transpose()?;
        // The path names the folder of packs, a pack's own folder, or their manifests.
        let pattern = path.as_path();
        let root = if pattern.name() == MANIFEST { pattern.folder() } else { pattern.clone() };
        let mut folders: BTreeMap<FilePath, Vec<FilePath>> = BTreeMap::new();
        for glob in
            ["*", "*/*"].iter().filter_map(|below| Glob::try_from(root.join(below).as_str().to_owned()).ok())
        {
            for path in self.inputs.find(&glob, Ignored::Listed)? {
                let is_part = [MANIFEST, PROSE].iter().any(|name| path.name().eq_ignore_ascii_case(name));
                if is_part && !path.folder().name().eq_ignore_ascii_case("_TEMPLATE") {
                    folders.entry(path.folder()).or_default().push(path);
                }
            }
        }
        if folders.is_empty() {
            let help = "correct the path, or start a pack with `mustcov new pack NAME`";
            return Err(Refusal::at(self.config.place(path), format!("`{}` matches no pack", **path), help));
        }
        for (folder, paths) in &folders {
            let named = |name| {
                paths
                    .iter()
                    .find(|path| path.name().eq_ignore_ascii_case(name))
                    .map(|path| self.inputs.required(path))
                    .transpose()
            };
            let (manifest, prose) = (named(MANIFEST)?, named(PROSE)?);
            if manifest.is_none() || prose.is_none() {
                let missing = if manifest.is_none() { MANIFEST } else { PROSE };
                let finding = Finding::new(
                    Code::RegistryMismatch,
                    Place::File(paths[0].clone()),
                    format!("the pack `{folder}` has no `{missing}`"),
                );
                self.findings.push(finding.help(format!("write `{}`", folder.join(missing))));
            }
            if let Some(manifest) = manifest {
                self.pack(&manifest, prose.as_ref(), rubric.as_ref())?;
            }
        }
        Ok(())
    }

    fn rubric(&self, path: &FilePath) -> Result<Rubric> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with the `checks` that it rates")]
        struct File<'a> {
            #[serde(borrow)]
            checks: BTreeMap<String, &'a RawValue>,
        }
        let source = self.inputs.required(path)?;
        let rated = parse::json_object::<File<'_>>(&source)?.checks.into_iter();
        let entries = rated
            .map(|(id, raw)| Ok((id, (parse::json(&source, raw.get())?, source.offset_of(raw.get())))))
            .collect::<Result<_>>()?;
        Ok(Rubric { source: Arc::clone(&source), entries })
    }

    fn pack(
        &mut self,
        source: &Arc<Source>,
        prose: Option<&Arc<Source>>,
        rubric: Option<&Rubric>,
    ) -> Result<()> {
        let mut manifest: Manifest<'_> = parse::json_object(source)?;
        let is_blank = |text: &str| text.trim().is_empty();
        let required = [
            ("id", is_blank(&manifest.id)),
            ("name", is_blank(&manifest.name)),
            ("version", is_blank(&manifest.version)),
            ("applies_when", manifest.applies_when.is_empty()),
            ("checks", manifest.checks.is_empty()),
        ];
        for (key, _) in required.iter().filter(|(_, is_missing)| *is_missing) {
            self.report(
                Code::IncompleteCheck,
                value_place(source, 0, key),
                format!("the pack has no `{key}`"),
            );
        }
        let code = if is_blank(&manifest.id) {
            source.path().folder().name().to_owned()
        } else {
            manifest.id.clone()
        };
        let (first, applies_when) =
            (self.registry.checks.next_key(), self.conditions(&manifest.applies_when, source, 0));
        for (declared, offset) in declared_in_json(source, std::mem::take(&mut manifest.checks))? {
            if let Some(check) = self.declare(declared, source, offset) {
                let applies_when = [applies_when.clone(), check.applies_when].concat();
                let mut check = Check { family: code.clone(), applies_when, ..check };
                self.rate(&mut check, rubric);
                self.add(check);
            }
        }
        self.lint_tools(first, &manifest.tools);
        let written = prose.map(|prose| (prose, checks_md::read(prose.text())));
        let reason = |name: &String| {
            written
                .iter()
                .flat_map(|(_, file)| &file.rationale)
                .find(|(known, reason)| known == name && !reason.is_empty())
        };
        let conditions = manifest.applies_when.iter().map(|name| Rationale {
            condition: name.clone(),
            reason: reason(name).map(|(_, reason)| reason.clone()),
        });
        let mut family = Family {
            code,
            name: Some(manifest.name.clone()).filter(|name| !is_blank(name)),
            conditions: conditions.collect(),
            ..Family::default()
        };
        if let Some((prose, mut file)) = written {
            (family.scope, family.file) = (std::mem::take(&mut file.scope), Some(prose.path().clone()));
            self.compare_heads(prose, &file, &family);
            self.compare_checks(prose, file.checks, first);
        }
        self.described.entry(family.code.clone()).or_insert(family);
        Ok(())
    }

    fn rate(&mut self, check: &mut Check, rubric: Option<&Rubric>) {
        let (id, details) = (&check.id, &mut check.details);
        let needs_tool = matches!(details.detection, Some(Detection::Tool | Detection::Hybrid));
        let required = [
            ("severity", details.severity.is_none()),
            ("confidence", details.confidence.is_none()),
            ("detection", details.detection.is_none()),
            ("tool", needs_tool && details.tool.is_none()),
        ];
        for (key, _) in required.iter().filter(|(_, is_missing)| *is_missing) {
            self.report(Code::IncompleteCheck, check.place.clone(), format!("`{id}` has no `{key}`"));
        }
        let Some(rubric) = rubric else { return };
        let Some((rating, offset)) = rubric.entries.get(id.as_str()) else {
            let finding = Finding::new(
                Code::RegistryMismatch,
                check.place.clone(),
                format!("`{id}` is not in the rubric"),
            );
            return self.findings.push(
                finding.help(format!("add its severity and confidence to `{}`", rubric.source.path())),
            );
        };
        for (name, declared, rated) in [
            ("severity", &details.severity, &rating.severity),
            ("confidence", &details.confidence, &rating.confidence),
        ] {
            let rated = rated.as_deref().unwrap_or("not given");
            if let Some(declared) = declared.as_ref().filter(|declared| !declared.eq_ignore_ascii_case(rated))
            {
                let message =
                    format!("the {name} of `{id}` is `{rated}` here, but `{declared}` at {}", check.place);
                self.report(Code::RegistryMismatch, value_place(&rubric.source, *offset, rated), message);
            }
        }
        check.rated.clone_from(&rating.severity);
        details
            .extra
            .extend(rating.fix_confidence.clone().map(|value| ("fix_confidence".to_owned(), value.into())));
    }

    fn compare_heads(&mut self, source: &Arc<Source>, file: &ChecksMd<'_>, family: &Family) {
        let place =
            |part: Option<&str>| part.map_or_else(|| source.line_place(0), |part| source.place_of(part));
        for placeholder in &file.placeholders {
            self.report(
                Code::Placeholder,
                source.place_of(placeholder),
                "this comment of the template is still here",
            );
        }
        if family.scope.is_empty() {
            self.report(
                Code::IncompleteCheck,
                place(file.scope_heading),
                "the pack has no text under `## Scope`",
            );
        }
        let written_id = file.pack_id.map(checks_md::code_or_all);
        if written_id != Some(&family.code) {
            let message = format!(
                "`Pack ID` is `{}` here, but `{}` in `{MANIFEST}`",
                written_id.unwrap_or("not given"),
                family.code
            );
            self.report(Code::RegistryMismatch, place(file.pack_id), message);
        }
        let written = BTreeSet::from_iter(file.applies_when.map(checks_md::names).unwrap_or_default());
        let declared: BTreeSet<String> =
            family.conditions.iter().map(|rationale| rationale.condition.clone()).collect();
        if written != declared {
            let message = format!(
                "`Applies when` is [{}] here, but [{}] in `{MANIFEST}`",
                list(written),
                list(declared)
            );
            self.report(Code::RegistryMismatch, place(file.applies_when), message);
        }
        for Rationale { condition, .. } in
            family.conditions.iter().filter(|rationale| rationale.reason.is_none())
        {
            let finding = Finding::new(
                Code::IncompleteCheck,
                place(file.applies_when),
                format!("the condition `{condition}` has no rationale"),
            );
            self.findings.push(finding.help("give it a row under `## applies_when Rationale`"));
        }
    }

    fn compare_checks(&mut self, source: &Arc<Source>, written: Vec<Written<'_>>, first: CheckIndex) {
        let mut seen = HashSet::default();
        for written in written {
            let (id, place) = (written.id, source.place_of(written.id));
            match self.registry.position(id).filter(|position| *position >= first) {
                _ if !seen.insert(id) => {
                    self.report(Code::DuplicateCheck, place, format!("`{id}` is described twice"))
                }
                Some(position) => {
                    self.findings.extend(complete(&mut self.registry.checks[position], written, source))
                }
                None => self.report(
                    Code::RegistryMismatch,
                    place,
                    format!("`{id}` is not among the checks of `{MANIFEST}`"),
                ),
            }
        }
        for check in self.registry.checks[first..].iter().filter(|check| !seen.contains(check.id.as_str())) {
            let finding = Finding::new(
                Code::RegistryMismatch,
                check.place.clone(),
                format!("`{}` does not describe `{}`", source.path(), check.id),
            );
            self.findings.push(finding.help(format!("add a section ### `{}` under `## Checks`", check.id)));
        }
    }
}

/// Adds to a check what `checks.md` says of it, and returns what is missing or at odds.
fn complete(check: &mut Check, written: Written<'_>, source: &Arc<Source>) -> Vec<Finding> {
    let (id, details, place) = (&check.id, &mut check.details, source.place_of(written.id));
    let detection = details.detection.map(Detection::name);
    let mut findings = Vec::new();
    let mut differs = |name: &str, declared: &str, value: &str, place: Place| {
        let message = format!("the {name} of `{id}` is `{value}` here, but `{declared}` in `{MANIFEST}`");
        findings.push(Finding::new(Code::RegistryMismatch, place, message));
    };
    let headed = [
        ("severity", details.severity.as_deref(), written.severity),
        ("confidence", details.confidence.as_deref(), written.confidence),
        ("detection", detection, written.detection),
    ];
    for (name, declared, value) in headed {
        match (declared, value) {
            (Some(declared), Some(value)) if !opens_with(value, declared) => {
                differs(name, declared, first_word(value), source.place_of(value))
            }
            (Some(declared), None) => differs(name, declared, "not given", place.clone()),
            _ => {}
        }
    }
    if let Some(wiring) = &written.wiring {
        for (key, value) in &wiring.entries {
            match (key.as_str(), detection) {
                ("check_id", _) if value != id.as_str() => {
                    differs("wired id", id.as_str(), value, source.place_of(wiring.fence))
                }
                ("detection", Some(declared)) if !opens_with(value, declared) => {
                    differs("wired detection", declared, value, source.place_of(wiring.fence))
                }
                _ => {}
            }
        }
    }
    let needs_instruction = matches!(details.detection, Some(Detection::Llm | Detection::Hybrid));
    let required = [
        ("`True positive` with a fenced example", written.positive.is_none()),
        ("`True negative` with a fenced example", written.negative.is_none()),
        ("`Severity rationale`", written.severity_rationale.is_none()),
        ("`Confidence rationale`", written.confidence_rationale.is_none()),
        ("`LLM instruction`", needs_instruction && written.instruction.is_none()),
    ];
    let missing = required.iter().filter(|(_, is_missing)| *is_missing);
    findings.extend(missing.map(|(part, _)| {
        Finding::new(Code::IncompleteCheck, place.clone(), format!("`{id}` has no {part}"))
    }));
    (details.description, details.instruction) =
        (written.description, written.instruction.or(details.instruction.take()));
    (details.severity_rationale, details.confidence_rationale) =
        (written.severity_rationale, written.confidence_rationale);
    details.wiring = written.wiring.map(|wiring| wiring.text);
    check.fixtures = written.positive.zip(written.negative).map(|(positive, negative)| Fixtures::Inline {
        name: file_name(&positive),
        positive: positive.content,
        negative: negative.content,
    });
    check.prose = place;
    findings
}

/// A relative path that stays inside whatever folder it is joined to.
fn file_name(fixture: &Fixture<'_>) -> String {
    let is_plain = |part: &&str| {
        !part.is_empty()
            && !part.chars().all(|c| c == '.')
            && !part.contains(|c: char| c.is_control() || c == ':')
    };
    let named = fixture.file.filter(|file| !file.contains(char::is_whitespace) && !file.ends_with('/'));
    let named = named.map(|file| {
        file.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(file, |(file, _)| file)
    });
    let parts: Vec<&str> = named.unwrap_or("").split(['/', '\\']).filter(is_plain).collect();
    if !parts.is_empty() {
        return parts.join("/");
    }
    let language = fixture.language.to_lowercase();
    let extension = match language.as_str() {
        "dockerfile" | "docker" => return "Dockerfile".to_owned(),
        "make" | "makefile" => return "Makefile".to_owned(),
        "bash" | "shell" | "console" => "sh",
        "csharp" => "cs",
        "golang" => "go",
        "hcl" | "terraform" => "tf",
        "javascript" => "js",
        "kotlin" => "kt",
        "markdown" => "md",
        "python" => "py",
        "ruby" => "rb",
        "rust" => "rs",
        "typescript" => "ts",
        other if other != "text" && !other.is_empty() && other.chars().all(|c| c.is_ascii_alphanumeric()) => {
            other
        }
        _ => "txt",
    };
    format!("fixture.{extension}")
}
