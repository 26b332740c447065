//! Holds a pack's `checks.md` against its `pack.json`.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::check::{Wired, WrittenCheck};
use super::checks_md::{ChecksMd, code_or_all, condition_names};
use super::json::Manifest;
use super::{MANIFEST, NOT_GIVEN};
use crate::base::finding::{Code, Finding, Place};
use crate::base::phrase::list;
use crate::base::text::fold;
use crate::config::MODEL;
use crate::sources::registry::Detection;
use crate::sources::registry::catalogue::Declaration;
use crate::sources::registry::check_file::{first_word, opens_with};
use crate::sources::registry::rules::Rules;

/// How the titles of the `##` headings that every `checks.md` has start, in any letter case.
const REQUIRED_SECTIONS: [&str; 4] = ["Scope", "applies_when Rationale", "Checks", "Quality Checklist"];

struct Comparison<'a> {
    manifest: &'a Manifest,
    file: &'a ChecksMd<'a>,
    findings: Vec<Finding>,
}

/// All that is missing from `checks.md`, or at odds with the manifest.
pub(super) fn findings(manifest: &Manifest, file: &ChecksMd<'_>) -> Vec<Finding> {
    let mut comparison = Comparison { manifest, file, findings: Vec::new() };
    comparison.placeholders();
    comparison.outline();
    comparison.scope();
    comparison.pack_id();
    comparison.conditions();
    comparison.checks();
    comparison.findings
}

impl Comparison<'_> {
    fn placeholders(&mut self) {
        for placeholder in &self.file.placeholders {
            self.report(Code::Placeholder, Some(placeholder), "this comment of the template is still here");
        }
    }

    fn outline(&mut self) {
        let titles: Vec<String> = self.file.outline.iter().map(|title| fold(title).to_lowercase()).collect();
        for section in REQUIRED_SECTIONS {
            if !titles.iter().any(|title| title.starts_with(&section.to_lowercase())) {
                let message = format!("the pack has no section `## {section}`");
                let finding = Finding::new(Code::InvalidPack, self.place(None), message);
                self.findings.push(finding.help("add it, under exactly that heading"));
            }
        }
    }

    fn scope(&mut self) {
        if self.file.scope.is_empty() {
            self.report(
                Code::IncompleteCheck,
                self.file.scope_heading,
                "the pack has no text under `## Scope`",
            );
        }
    }

    fn pack_id(&mut self) {
        let declared = self.manifest.code.as_str();
        let written = self.file.pack_id.map(code_or_all);
        if written != Some(declared) {
            let written = written.unwrap_or(NOT_GIVEN);
            let message = format!("`Pack ID` is `{written}` here, but `{declared}` in `{MANIFEST}`");
            self.report(Code::RegistryMismatch, self.file.pack_id, message);
        }
    }

    fn conditions(&mut self) {
        let value = self.file.applies_when;
        let written = BTreeSet::from_iter(value.map(condition_names).unwrap_or_default());
        let declared = BTreeSet::from_iter(self.manifest.applies_when.clone());
        if written != declared {
            let message = format!(
                "`Applies when` is [{}] here, but [{}] in `{MANIFEST}`",
                list(written),
                list(declared)
            );
            self.report(Code::RegistryMismatch, value, message);
        }
        for condition in &self.manifest.applies_when {
            if self.file.reason_for(condition).is_none() {
                let message = format!("the condition `{condition}` has no rationale");
                let finding = Finding::new(Code::IncompleteCheck, self.place(value), message);
                self.findings.push(finding.help("give it a row under `## applies_when Rationale`"));
            }
        }
    }

    fn checks(&mut self) {
        let declared: HashMap<&str, &Declaration> =
            self.manifest.checks.iter().map(|declaration| (declaration.id.as_str(), declaration)).collect();
        let mut seen = HashSet::default();
        for written in &self.file.checks {
            let id = written.id;
            if !seen.insert(id) {
                self.report(Code::DuplicateCheck, Some(id), format!("`{id}` is described twice"));
            } else if let Some(declaration) = declared.get(id) {
                self.labels(declaration, written);
                self.wiring(declaration, written);
                self.wired_tool_and_rule(declaration, written);
                self.fallback(declaration, written);
                self.own_id(written, &declared);
                self.required_parts(declaration, written);
            } else {
                let message = format!("`{id}` is not among the checks of `{MANIFEST}`");
                self.report(Code::RegistryMismatch, Some(id), message);
            }
        }
        for Declaration { id, place, .. } in &self.manifest.checks {
            if !seen.contains(id.as_str()) {
                let message = format!("`{}` does not describe `{id}`", self.file.source.path());
                let help = format!("add a section ### `{id}` under `## Checks`");
                self.findings.push(Finding::new(Code::RegistryMismatch, place.clone(), message).help(help));
            }
        }
    }

    fn labels(&mut self, declaration: &Declaration, written: &WrittenCheck<'_>) {
        let details = &declaration.details;
        for (name, declared, value) in [
            ("severity", details.severity.as_deref(), written.severity),
            ("confidence", details.confidence.as_deref(), written.confidence),
            ("detection", details.detection.map(Detection::name), written.detection),
        ] {
            let Some(declared) = declared else { continue };
            if !value.is_some_and(|value| opens_with(value, declared)) {
                let message = mismatch(name, written.id, value.map_or(NOT_GIVEN, first_word), declared);
                self.report(Code::RegistryMismatch, value.or(Some(written.id)), message);
            }
        }
    }

    fn wiring(&mut self, declaration: &Declaration, written: &WrittenCheck<'_>) {
        let Some(wiring) = &written.wiring else { return };
        let id = written.id;
        let detection = declaration.details.detection.map(Detection::name);
        for (key, value) in &wiring.entries {
            let message = match (key.as_str(), detection) {
                ("check_id", _) if value != id => mismatch("wired id", id, value, id),
                ("detection", Some(declared)) if !opens_with(value, declared) => {
                    mismatch("wired detection", id, value, declared)
                }
                _ => continue,
            };
            self.report(Code::RegistryMismatch, Some(wiring.opener), message);
        }
    }

    /// A key that the block leaves out contradicts nothing, and neither does a rule that only the block has.
    fn wired_tool_and_rule(&mut self, declaration: &Declaration, written: &WrittenCheck<'_>) {
        let Some(wiring) = &written.wiring else { return };
        let details = &declaration.details;
        let tool = details.tool.as_deref();
        if let Some(wired) = &wiring.tool
            && !wired.is(tool)
            && !(details.detection == Some(Detection::Llm) && wired.is(Some(MODEL)))
        {
            self.contradiction("tool", written.id, wired, tool);
        }
        if let Some(wired) = &wiring.rule
            && !details.rules.is_empty()
            && Rules::new(&wired.names) != details.rules
        {
            self.contradiction("rule", written.id, wired, details.rule.as_deref());
        }
    }

    /// The model needs no fallback, so naming it for a check of its own contradicts nothing.
    fn fallback(&mut self, declaration: &Declaration, written: &WrittenCheck<'_>) {
        let details = &declaration.details;
        let declared = details.fallback.as_deref();
        let is_models =
            |wired: &Wired<'_>| details.detection == Some(Detection::Llm) && wired.is(Some(MODEL));
        let in_wiring = written.wiring.iter().flat_map(|wiring| &wiring.fallback);
        for wired in written.fallback.iter().chain(in_wiring) {
            if !wired.is(declared) && !is_models(wired) {
                self.contradiction("fallback", written.id, wired, declared);
            }
        }
    }

    /// A section that was copied, or whose check was renamed, keeps an old id in these places.
    fn own_id(&mut self, written: &WrittenCheck<'_>, declared: &HashMap<&str, &Declaration>) {
        let id = written.id;
        let reports_its_own = written.reported_ids.contains(&id);
        for other in
            written.reported_ids.iter().filter(|other| !(reports_its_own && declared.contains_key(**other)))
        {
            let message = format!("the instruction of `{id}` reports its findings as `{other}`");
            self.findings.push(
                Finding::new(Code::RegistryMismatch, self.place(Some(other)), message)
                    .help(format!("write `FINDING: {id}`")),
            );
        }
        if let Some(entry) = written.rubric_entry.filter(|entry| *entry != id) {
            self.report(Code::RegistryMismatch, Some(entry), mismatch("rubric entry", id, entry, id));
        }
    }

    fn contradiction(&mut self, key: &str, id: &str, wired: &Wired<'_>, declared: Option<&str>) {
        let written = if wired.names.is_empty() { NOT_GIVEN.to_owned() } else { list(&wired.names) };
        let message = mismatch(key, id, &written, declared.unwrap_or(NOT_GIVEN));
        self.report(Code::WiringMismatch, Some(wired.line), message);
    }

    fn required_parts(&mut self, declaration: &Declaration, written: &WrittenCheck<'_>) {
        let id = written.id;
        let needs_instruction =
            matches!(declaration.details.detection, Some(Detection::Llm | Detection::Hybrid));
        for (part, is_missing) in [
            ("`True positive` with a fenced example", written.positive.is_none()),
            ("`True negative` with a fenced example", written.negative.is_none()),
            ("`Severity rationale`", written.severity_rationale.is_none()),
            ("`Confidence rationale`", written.confidence_rationale.is_none()),
            ("`LLM instruction`", needs_instruction && written.instruction.is_none()),
        ] {
            if is_missing {
                self.report(Code::IncompleteCheck, Some(id), format!("`{id}` has no {part}"));
            }
        }
    }

    fn report(&mut self, code: Code, slice: Option<&str>, message: impl Into<String>) {
        self.findings.push(Finding::new(code, self.place(slice), message));
    }

    /// The place of a slice of `checks.md`, or else its first line.
    fn place(&self, slice: Option<&str>) -> Place {
        match slice {
            Some(slice) => self.file.source.place_of(slice),
            None => self.file.source.line_place(0),
        }
    }
}

fn mismatch(name: &str, id: &str, written: &str, declared: &str) -> String {
    format!("the {name} of `{id}` is `{written}` here, but `{declared}` in `{MANIFEST}`")
}
