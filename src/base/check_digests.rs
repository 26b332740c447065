//! What the ledger records of a check, besides the fields that it spells out.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Digest;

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
