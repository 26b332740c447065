//! Probes: checks that are expressions over the audited files. Here they are read; the runner evaluates them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::catalogue::Declaration;
use super::expression::{self, Fault};
use super::reader::RegistryReader;
use super::{Details, FileTable, Fixtures};
use crate::base::finding::{Code, Finding, Place, Source};
use crate::base::path::FilePath;
use crate::base::spelling::Suggester;

/// What an expression can call, besides minijinja's own functions.
pub const FUNCTIONS: [&str; 6] = ["data", "exists", "files", "grep", "ignored", "read"];
/// minijinja recurses to compile an expression. Only what is used of this takes memory.
pub const STACK_SIZE: usize = 64 << 20;

#[derive(Default, Serialize, JsonSchema)]
pub struct Probe {
    /// Unless this holds, the check does not apply.
    pub when: Option<Expression>,
    /// If this does not hold, that is a finding.
    pub require: Option<Expression>,
    /// Each item of this is a finding.
    pub forbid: Option<Expression>,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Expression {
    pub text: String,
    /// The shared expressions that it needs, however indirectly; or why it cannot be evaluated.
    #[serde(skip, default = "Expression::needs_nothing")]
    pub needs: Result<BTreeMap<String, String>, String>,
}

impl Probe {
    /// With only a `when`, a check is still decided by its tool.
    pub fn decides(&self) -> bool {
        self.require.is_some() || self.forbid.is_some()
    }
}

impl Expression {
    /// One of mustcov's own, which needs no other.
    pub fn built_in(text: &str) -> Self {
        Self { text: text.to_owned(), needs: Self::needs_nothing() }
    }

    /// Its own text, and those of all that it needs.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let needed = self.needs.iter().flat_map(BTreeMap::values);
        [&self.text].into_iter().chain(needed).map(String::as_str)
    }

    fn needs_nothing() -> Result<BTreeMap<String, String>, String> {
        Ok(BTreeMap::new())
    }
}

// Reading a catalogue's `[expressions]`, and each check's `when`, `require` and `forbid`.

/// Of the shared expressions that one needs. It bounds how deep an evaluation recurses.
const MOST_NEEDED: usize = 100;
/// Any other key of a check is allowed, unless it is nearly one of these.
const KEYS: [&str; 5] = ["when", "require", "forbid", "positive", "negative"];

/// The shared expressions of all catalogues so far.
#[derive(Default)]
pub struct Shared {
    names: BTreeSet<String>,
    /// Those that parse, each with the names that it uses itself.
    parsed: BTreeMap<String, (String, BTreeSet<String>)>,
    suggester: Suggester,
}

impl RegistryReader<'_> {
    /// Takes the `expressions` of a registry's files, which may name each other in any order.
    pub fn share(&mut self, tables: &[(&Arc<Source>, &Value)]) {
        let mut defined = Vec::new();
        for (source, table) in tables {
            let whole = Key { name: "expressions", source, offset: 0 };
            let Some(table) = table.as_object() else {
                self.report_key(
                    whole,
                    "is no table",
                    "give each expression a name, as in `rust = \"files('Cargo.toml')\"`",
                );
                continue;
            };
            let offset = whole.start().unwrap_or(0);
            for (name, value) in table {
                let key = Key { name, source, offset };
                if expression::is_function(name) || !self.shared.names.insert(name.clone()) {
                    self.report_key(key, "is the name of a function or of another expression", "rename it");
                } else {
                    defined.push((key, value));
                }
            }
        }
        for (key, value) in &defined {
            if let Ok(parsed) = self.parse(*key, value) {
                self.shared.parsed.insert(key.name.to_owned(), parsed);
            }
        }
        for (key, _) in defined {
            if self.shared.is_circular(key.name) {
                self.report_key(key, "is defined by way of itself", "break the circle");
            }
        }
    }

    /// Turns the keys of a probe and of its fixtures from unknown ones into what they mean.
    pub fn with_probe(
        &mut self,
        declaration: Declaration,
        source: &Arc<Source>,
        offset: usize,
    ) -> Declaration {
        let faults_before = self.findings.len();
        let mut extra = declaration.details.extra;
        let key = |name| Key { name, source, offset };
        let mut expression = |name| extra.remove(name).map(|value| self.expression(key(name), &value));
        let probe =
            Probe { when: expression("when"), require: expression("require"), forbid: expression("forbid") };
        for (name, value) in
            [("tool", &declaration.details.tool), ("instruction", &declaration.details.instruction)]
        {
            if probe.decides() && value.is_some() {
                self.report_key(
                    key(name),
                    "would not be run, since the check has a probe",
                    "make two checks of it",
                );
            }
        }
        let mut cases =
            |name| extra.remove(name).map(|value| self.cases(key(name), &value)).unwrap_or_default();
        let positive = cases("positive");
        let negative = cases("negative");
        for name in extra.keys().filter(|_| probe.decides()) {
            if let Some(meant) = KEYS.into_iter().find(|key| strsim::osa_distance(name, key) == 1) {
                self.report_key(
                    Key { name, source, offset },
                    "is no key of a probe",
                    &format!("did you mean `{meant}`?"),
                );
            }
        }
        let is_broken = [&probe.when, &probe.require, &probe.forbid]
            .into_iter()
            .flatten()
            .any(|expression| expression.needs.is_err());
        if is_broken || self.findings.len() > faults_before {
            self.faulty.insert(declaration.id.clone(), Code::InvalidProbe);
        }
        let has_fixtures = !positive.is_empty() || !negative.is_empty();
        let fixtures = has_fixtures.then_some(Fixtures::Tables { positive, negative });
        Declaration { fixtures, details: Details { probe, extra, ..declaration.details }, ..declaration }
    }

    pub(super) fn report_key(&mut self, key: Key<'_>, cause: &str, help: &str) {
        self.report_fault(key, "", Fault { cause: cause.to_owned(), help: help.to_owned(), span: None });
    }

    fn expression(&mut self, key: Key<'_>, value: &Value) -> Expression {
        let (text, used) = match self.parse(key, value) {
            Ok(parsed) => parsed,
            Err(cause) => {
                return Expression { text: value.as_str().unwrap_or("").to_owned(), needs: Err(cause) };
            }
        };
        let reached = self.shared.reached_from(&used);
        if reached.len() > MOST_NEEDED {
            let cause = format!("needs more than the limit of {MOST_NEEDED} shared expressions");
            self.report_key(key, &cause, "split the check");
            return Expression { text, needs: Err(cause) };
        }
        let text_of = |name: &str| match self.shared.parsed.get(name) {
            Some((text, _)) if !self.shared.is_circular(name) => Ok((name.to_owned(), text.clone())),
            _ => Err(format!("needs `{name}`, which is not valid")),
        };
        Expression { needs: reached.into_iter().map(text_of).collect(), text }
    }

    /// A fault is reported, and its cause returned.
    fn parse(&mut self, key: Key<'_>, value: &Value) -> Result<(String, BTreeSet<String>), String> {
        let Some(text) = value.as_str().map(str::trim) else {
            let cause = "is no string";
            self.report_key(key, cause, "put the expression in quotes");
            return Err(cause.to_owned());
        };
        match expression::names_used_in(text, &self.shared.names, &mut self.shared.suggester) {
            Ok(used) => Ok((text.to_owned(), used)),
            Err(fault) => {
                let cause = fault.cause.clone();
                self.report_fault(key, text, fault);
                Err(cause)
            }
        }
    }

    fn report_fault(&mut self, key: Key<'_>, text: &str, Fault { cause, help, span }: Fault) {
        let within = span.and_then(|span| key.place_in(text, span));
        let message = format!("`{}` {cause}", key.name);
        self.findings.push(
            Finding::new(Code::InvalidProbe, within.unwrap_or_else(|| key.place()), message).help(help),
        );
    }
}

impl Shared {
    /// These names and all that they lead to. It stops once they are too many.
    fn reached_from<'a>(&'a self, used: &'a BTreeSet<String>) -> BTreeSet<&'a str> {
        let mut reached = BTreeSet::new();
        let mut waiting = Vec::from_iter(used);
        while let Some(name) = waiting.pop().filter(|_| reached.len() <= MOST_NEEDED) {
            if reached.insert(name.as_str()) {
                waiting.extend(self.parsed.get(name).into_iter().flat_map(|(_, used)| used));
            }
        }
        reached
    }

    fn is_circular(&self, name: &str) -> bool {
        self.parsed.get(name).is_some_and(|(_, used)| self.reached_from(used).contains(name))
    }
}

// Fixtures that stand in a catalogue.

const HELP: &str = "give each file's path, in quotes, and its text, as in `{ \"docs/a.md\" = \"Text\" }`";

impl RegistryReader<'_> {
    /// One table of files, or a list of them. If one is at fault, none is taken.
    pub(super) fn cases(&mut self, key: Key<'_>, value: &Value) -> Vec<FileTable> {
        let tables = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        tables.iter().map(file_table).collect::<Result<_, _>>().unwrap_or_else(|cause| {
            self.report_key(key, &cause, HELP);
            Vec::new()
        })
    }
}

fn file_table(value: &Value) -> Result<FileTable, String> {
    let file = |(name, text): (&String, &Value)| {
        let path = FilePath::new(name);
        if path.leads_outside() || path.as_str().is_empty() {
            return Err(format!("has `{name}`, which is no path inside the fixture"));
        }
        Ok((path, text.as_str().ok_or_else(|| format!("gives `{name}` no text"))?.to_owned()))
    };
    value.as_object().ok_or("is no table of files")?.iter().map(file).collect()
}

// Where a key stands in a catalogue. Parsed values have no spans, so it is sought in the text.

/// What may stand around a key's name.
const PADDING: [char; 4] = ['"', '\'', ' ', '\t'];

/// A key of a catalogue, which is sought from `offset` on if something has to be said of it.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub name: &'a str,
    pub source: &'a Arc<Source>,
    pub offset: usize,
}

impl Key<'_> {
    /// It may also be part of a dotted key, or of a header such as `[checks.positive]`.
    pub fn start(self) -> Option<usize> {
        let text = self.source.text();
        let is_key = |start: &usize| {
            let after = text[start + self.name.len()..].trim_start_matches(PADDING);
            let before = text[..*start].trim_end_matches(PADDING);
            let may_start =
                before.is_empty() || before.ends_with(['\n', '{', ',', '[']) || before.ends_with("[checks.");
            may_start && after.starts_with(['=', ':', ']', '.'])
        };
        text.get(self.offset..)?.match_indices(self.name).map(|(at, _)| self.offset + at).find(is_key)
    }

    pub fn place(self) -> Place {
        self.source
            .place(self.start().map_or(self.offset..self.offset, |start| start..start + self.name.len()))
    }

    /// The place of a span of the key's expression. None if that is empty, or if the file spells it with escapes.
    pub fn place_in(self, expression: &str, span: Range<usize>) -> Option<Place> {
        if expression.is_empty() {
            return None;
        }
        let text = self.source.text();
        let after_key = self.start()? + self.name.len();
        let value = text[after_key..].trim_start_matches(|c: char| c.is_whitespace() || "=:\"'".contains(c));
        let opening_quotes = expression.len() - expression.trim_start_matches(['"', '\'']).len();
        let start = self.source.offset_of(value).checked_sub(opening_quotes)?;
        let written = text.get(start..start + expression.len()).filter(|written| *written == expression)?;
        Some(self.source.place_of(written.get(span)?))
    }
}
