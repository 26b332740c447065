//! What is wrong, where, and what to do about it.

mod code;
pub mod human;
mod place;
mod remedy;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::path::FilePath;
use super::{Checksum, ClauseId, ClauseIndex, Digest, diff};
pub use code::{Code, Level, Policy};
pub use place::{Place, Source};
pub use remedy::{Example, Fix, Remedy};

/// Something wrong that does not stop the run.
#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub level: Level,
    pub message: String,
    pub place: Place,
    pub clause: Option<ClauseId>,
    /// The clauses whose verdicts it puts in doubt. They are pending, whatever its level.
    pub at_stake: Vec<ClauseIndex>,
    pub notes: Vec<Note>,
    /// A unified diff, for a page.
    pub diff: Option<String>,
    /// The edit that it goes back to. A person is shown the findings of one code and cause together, and
    /// only its first line.
    pub cause: Option<String>,
    remedy: Option<Remedy>,
}

/// A finding in JSON.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Finding")]
pub struct FindingView<'a> {
    code: Code,
    level: Level,
    message: &'a str,
    file: &'a FilePath,
    /// Null when the finding is about a whole file.
    line: Option<usize>,
    column: Option<usize>,
    clause: Option<&'a ClauseId>,
    notes: Vec<String>,
    help: String,
    diff: Option<&'a str>,
}

impl Finding {
    pub fn new(code: Code, place: Place, message: impl Into<String>) -> Self {
        let level = if code.default_policy() == Policy::Error { Level::Error } else { Level::Warning };
        let message = message.into();
        Self {
            code,
            level,
            message,
            place,
            clause: None,
            at_stake: Vec::new(),
            notes: Vec::new(),
            diff: None,
            cause: None,
            remedy: None,
        }
    }

    /// Replaces the code's general remedy with one for this very case.
    pub fn help(mut self, remedy: impl Into<Remedy>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    pub fn note(mut self, label: &'static str, text: impl Into<String>) -> Self {
        self.notes.push(Note { label, content: Content::Words(text.into()) });
        self
    }

    pub fn with_notes(self, notes: Vec<(&'static str, String)>) -> Self {
        notes.into_iter().fold(self, |finding, (label, text)| finding.note(label, text))
    }

    /// A note that shows how one text became another.
    pub fn edit(mut self, label: &'static str, old: &str, new: &str) -> Self {
        self.notes.push(Note { label, content: Content::Edit { old: old.to_owned(), new: new.to_owned() } });
        self
    }

    pub fn about(mut self, clause: &ClauseId) -> Self {
        self.clause = Some(clause.clone());
        self
    }

    pub fn doubting(mut self, clauses: &[ClauseIndex]) -> Self {
        self.at_stake.extend(clauses);
        self
    }

    pub fn caused_by(mut self, cause: impl Into<String>) -> Self {
        self.cause = Some(cause.into());
        self
    }

    /// Its cause is an edit with these words, wherever else that was made too.
    pub fn caused_by_same_edit<'w>(self, words: impl IntoIterator<Item = &'w str>) -> Self {
        self.caused_by(format!("the same edit\n{}", Digest::of(words)))
    }

    pub fn with_diff(mut self, diff: String) -> Self {
        self.diff = Some(diff);
        self
    }

    pub fn remedy(&self) -> String {
        self.remedy.as_ref().map_or_else(|| self.code.remedy().to_owned(), Remedy::to_string)
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.remedy.iter().flat_map(Remedy::fixes)
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }

    /// The message, the notes and the remedy, for forms that have one field for them all.
    pub fn full_text(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("\n{}: {}", note.label, note.text()));
        format!("{}{}\nhelp: {}", self.message, notes.collect::<String>(), self.remedy())
    }

    pub fn view(&self) -> FindingView<'_> {
        FindingView {
            code: self.code,
            level: self.level,
            message: &self.message,
            file: self.place.file(),
            line: self.place.line(),
            column: self.place.column(),
            clause: self.clause.as_ref(),
            notes: self.notes.iter().map(|note| format!("{}: {}", note.label, note.text())).collect(),
            help: self.remedy(),
            diff: self.diff.as_deref(),
        }
    }
}

/// Gives each finding the level that `policy` sets for its code, and drops those that it allows. A ceiling holds for
/// all of a run's findings together, so this is done again whenever more have come.
pub fn apply_policy(mut findings: Vec<Finding>, policy: impl Fn(Code) -> Policy) -> Vec<Finding> {
    const CEILING: &str = "ceiling";
    let mut counts = BTreeMap::<Code, usize>::new();
    findings.retain(|finding| policy(finding.code) != Policy::Allow);
    for finding in &findings {
        *counts.entry(finding.code).or_default() += 1;
    }
    let at_its_level = |mut finding: Finding| match (policy(finding.code), counts[&finding.code]) {
        (Policy::Ceiling(most), count) if count > most => {
            finding.notes.retain(|note| note.label != CEILING);
            let note = format!("`gate.max` lets {most} of these pass as warnings, but there are {count}");
            Finding { level: Level::Error, ..finding.note(CEILING, note) }
        }
        (Policy::Error, _) => Finding { level: Level::Error, ..finding },
        _ => Finding { level: Level::Warning, ..finding },
    };
    findings.into_iter().map(at_its_level).collect()
}

// A labelled line of background to a finding, such as `was: …`.

#[derive(Clone, Debug)]
pub struct Note {
    pub label: &'static str,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Words(String),
    /// Each form of a finding shows the difference in its own way.
    Edit {
        old: String,
        new: String,
    },
}

impl Note {
    pub fn text(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Words(words) => words.into(),
            Content::Edit { old, new } => diff::words(old, new).into(),
        }
    }
}

// The reason why a command could not do what was asked.

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// A cause and a remedy. A command that meets one stops with exit code 2 and changes nothing.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub message: String,
    pub place: Option<Place>,
    pub help: String,
}

impl Refusal {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: help.into() }
    }

    pub fn at(place: Place, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(message, help).or_at(place)
    }

    /// Of a file that an earlier release wrote.
    pub fn unmigrated(place: Place, message: String) -> Self {
        Self::at(place, message, "run `mustcov migrate`, which keeps every id, verdict, note and comment")
    }

    /// Adds the place that asked for the failed thing, unless the refusal has a better one.
    pub fn or_at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }
}

impl From<Finding> for Refusal {
    fn from(finding: Finding) -> Self {
        Self::at(finding.place.clone(), &finding.message, finding.remedy())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}; {}", self.message, self.help)
    }
}

impl std::error::Error for Refusal {}

/// Names for findings that stay the same when lines move, or when other findings come and go.
#[derive(Default)]
pub struct Fingerprints(BTreeMap<String, usize>);

impl Fingerprints {
    /// `rule` is what the finding is filed under.
    pub fn next(&mut self, rule: &str, finding: &Finding) -> String {
        let subject = finding.clause.as_ref().map_or(finding.message.as_str(), |clause| clause.as_str());
        let digest = Checksum::of([rule, finding.place.file().as_str(), subject]).to_string();
        let occurrence = self.0.entry(digest.clone()).or_default();
        *occurrence += 1;
        format!("{digest}:{occurrence}")
    }
}
