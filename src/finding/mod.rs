//! What is wrong, where, and what to do about it; and the forms in which that is told.

mod code;
pub mod github;
pub mod human;
mod place;
mod refusal;
pub mod sarif;

pub use code::{Code, Level, Policy};
pub use place::{Place, Source};
pub use refusal::{Refusal, Result};
use serde::Serialize;

use crate::path::FilePath;
use crate::vocabulary::ClauseId;

/// Something wrong that does not stop the run.
#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub level: Level,
    pub message: String,
    pub place: Place,
    pub clause: Option<ClauseId>,
    /// Labelled lines of background, such as `was: …`.
    pub notes: Vec<(&'static str, String)>,
    /// A unified diff, for a page.
    pub diff: Option<String>,
    pub cause: Option<Cause>,
    help: Option<String>,
}

/// An edit that several findings may go back to, so that a person is shown them together.
#[derive(Clone, Debug)]
pub struct Cause {
    /// Findings of one code with the same summary are one group.
    pub summary: String,
    /// The id to give `accept`, if the group is settled id by id.
    pub accept: Option<String>,
}

/// A finding in JSON.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Finding"))]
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
    help: &'a str,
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
            notes: Vec::new(),
            diff: None,
            cause: None,
            help: None,
        }
    }

    /// Replaces the code's general remedy with one for this very case.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn note(mut self, label: &'static str, text: impl Into<String>) -> Self {
        self.notes.push((label, text.into()));
        self
    }

    pub fn about(mut self, clause: &ClauseId) -> Self {
        self.clause = Some(clause.clone());
        self
    }

    pub fn caused_by(mut self, summary: impl Into<String>, accept: Option<&str>) -> Self {
        self.cause = Some(Cause { summary: summary.into(), accept: accept.map(str::to_owned) });
        self
    }

    pub fn remedy(&self) -> &str {
        self.help.as_deref().unwrap_or(self.code.remedy())
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }

    /// The message, the notes and the remedy, for forms that have one field for them all.
    fn full_text(&self) -> String {
        let notes = self.notes.iter().map(|(label, text)| format!("\n{label}: {text}"));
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
            notes: self.notes.iter().map(|(label, text)| format!("{label}: {text}")).collect(),
            help: self.remedy(),
            diff: self.diff.as_deref(),
        }
    }
}

/// Gives each finding the level that `policy` sets for its code, and drops those that it allows.
pub fn apply_policy(findings: &mut Vec<Finding>, policy: impl Fn(Code) -> Policy) {
    findings.retain_mut(|finding| {
        finding.level = match policy(finding.code) {
            Policy::Allow => return false,
            Policy::Warn => Level::Warning,
            Policy::Error => Level::Error,
        };
        true
    });
}

/// Makes every warning an error, as a release does.
pub fn deny_warnings(findings: &mut [Finding]) {
    findings.iter_mut().for_each(|finding| finding.level = Level::Error);
}
