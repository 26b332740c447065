//! The line by which a verdict names the wording that it was given for.

use serde::Deserialize;

use super::{Entry, Verdict};
use crate::base::{Digest, Disposition};

/// The value of `judged`: a digest of the wording, and one of the verdict.
///
/// Only the first is read, since a verdict may be edited by hand. The second makes every new verdict change this
/// line too, so that git cannot merge it with another branch's new wording.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Seal(pub Digest);

impl TryFrom<String> for Seal {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let wording = text.split(' ').next().and_then(Digest::parse);
        wording.map(Self).ok_or("this is no value that mustcov wrote; delete the line if the verdict holds")
    }
}

impl Entry {
    /// Whether its verdict was given for other wording than it holds, as a merge can bring about.
    pub fn is_misjoined(&self) -> bool {
        self.verdict.is_authored() && self.judged.is_some_and(|judged| judged != self.wording.digest())
    }

    /// An entry that was written by hand is taken at its word, and sealed with the wording that it holds.
    pub fn seal(&self) -> Option<String> {
        let wording = self.judged.unwrap_or_else(|| self.wording.digest());
        self.verdict.is_authored().then(|| format!("{wording} {}", self.verdict.digest()))
    }
}

impl Verdict {
    fn is_authored(&self) -> bool {
        self.disposition != Disposition::Unreviewed
    }

    /// Whether it says the same. A sheet loses the white space around a note.
    pub fn is_like(&self, other: &Self) -> bool {
        let trimmed = |verdict: &Self| Self {
            note: verdict.note.as_deref().map(|note| note.trim().to_owned()),
            ..verdict.clone()
        };
        trimmed(self) == trimmed(other)
    }

    fn digest(&self) -> Digest {
        let Self { disposition, checks, rulings, guards, tests, note } = self;
        Digest::of([disposition.name(), note.as_deref().unwrap_or_default()])
            .and(Digest::of(checks.iter().map(|check| check.as_str())))
            .and(Digest::of(rulings.iter().map(|ruling| ruling.as_str())))
            .and(Digest::of(guards.iter().map(|guard| guard.as_str())))
            .and(Digest::of(tests.iter().map(String::as_str)))
    }
}
