//! Kinds of value that several settings have.

use std::ops::{Deref, Range};
use std::sync::Arc;

use regex::{Captures, Match, Regex};
use serde::{Deserialize, Deserializer};

use crate::base::finding::{self, Refusal, Source};

/// A value of a TOML file, and where it stands there.
#[derive(Clone, Debug)]
pub struct At<T> {
    value: T,
    span: Range<usize>,
}

/// A regular expression, compiled as it is read so that a bad one is reported at its place.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

/// The config's text, for refusing a value at its place.
#[derive(Clone, Copy)]
pub(super) struct ConfigFile<'a>(pub &'a Arc<Source>);

/// The default of a switch that is on.
pub(super) fn yes() -> bool {
    true
}

impl ConfigFile<'_> {
    pub fn refuse<T, Never>(
        self,
        value: &At<T>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> finding::Result<Never> {
        Err(Refusal::at(self.0.place(value.span()), message, help))
    }

    /// Refuses a key that is given, although it belongs with another `setting`.
    pub fn refuse_key<T>(self, key: &str, value: &Option<At<T>>, setting: &str) -> finding::Result<()> {
        match value {
            Some(value) => {
                self.refuse(value, format!("`{key}` has a meaning only with `{setting}`"), "remove it")
            }
            None => Ok(()),
        }
    }
}

impl<T> At<T> {
    /// A value that stands in no file.
    pub fn nowhere(value: T) -> Self {
        Self { value, span: 0..0 }
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn into_parts(self) -> (T, Range<usize>) {
        (self.value, self.span)
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        toml::Spanned::deserialize(deserializer)
            .map(|found| Self { span: found.span(), value: found.into_inner() })
    }
}

impl Pattern {
    pub fn has_group(&self, name: &str) -> bool {
        self.capture_names().any(|group| group == Some(name))
    }

    /// What each match is about: the group of this name, or else the first group, or else all of it.
    pub fn parts<'t>(&self, name: &str, text: &'t str) -> impl Iterator<Item = Match<'t>> {
        let part = move |found: Captures<'t>| found.name(name).or(found.get(1)).or(found.get(0));
        self.captures_iter(text).filter_map(part).filter(|part| !part.is_empty())
    }
}

impl Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Patterns run over whole files too, where `^` and `$` are expected to mean a line's ends.
        let built = regex::RegexBuilder::new(&String::deserialize(deserializer)?).multi_line(true).build();
        built.map(Self).map_err(|error| {
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
            serde::de::Error::custom(format!("this is no regular expression: {cause}"))
        })
    }
}
