//! The reason why a command could not do what was asked.

use std::fmt;

use super::{Finding, Place};

pub type Result<T> = std::result::Result<T, Refusal>;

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
