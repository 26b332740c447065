//! The fingerprints that the ledger holds in place of texts.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hasher;

use schemars::JsonSchema;
use serde::Deserialize;

use super::stable_hash;

/// The same on every machine and in every release. It shows an edit, but is no defence against a forger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest(u32);

const DIGITS: usize = 8;

impl Digest {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::folded(stable_hash(parts))
    }

    /// Of a tag or of front matter, which a formatter may wrap, and whose quotes and commas it may change.
    pub fn of_markup(written: &str) -> Self {
        Self::of([written.replace(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ','), "").as_str()])
    }

    /// A digest of this one and then the other.
    pub fn and(self, other: Self) -> Self {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.0.to_le_bytes());
        hasher.write(&other.0.to_le_bytes());
        Self::folded(hasher.finish())
    }

    pub fn and_number(self, number: usize) -> Self {
        self.and(Self::folded(number as u64))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_whole = text.len() == DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u32::from_str_radix(text, 16).ok().filter(|_| is_whole).map(Self)
    }

    fn folded(hash: u64) -> Self {
        Self((hash ^ (hash >> u32::BITS)) as u32)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0DIGITS$x}", self.0)
    }
}

// What the ledger records of a check, besides the fields that it spells out.

/// A short digest for each part that a check has, by the part's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CheckDigests(BTreeMap<String, String>);

impl CheckDigests {
    /// A part without pieces is one that the check does not have. Ledgers hold the result, so it is fixed.
    pub fn add<T: AsRef<str>>(&mut self, part: &str, pieces: impl IntoIterator<Item = T>) {
        let pieces: Vec<T> = pieces.into_iter().collect();
        if !pieces.is_empty() {
            self.0.insert(part.to_owned(), Digest::of(pieces.iter().map(AsRef::as_ref)).to_string());
        }
    }

    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(part, digest)| (part.as_str(), digest.as_str()))
    }

    /// The parts that both have, with different digests.
    pub fn differing_from<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let differs =
            |(part, digest): &(&str, &str)| other.0.get(*part).is_some_and(|theirs| theirs != digest);
        self.iter().filter(differs).map(|(part, _)| part).collect()
    }

    pub fn missing_from<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        self.iter().map(|(part, _)| part).filter(|part| !other.0.contains_key(*part)).collect()
    }
}
