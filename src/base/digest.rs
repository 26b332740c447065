//! A short fingerprint that the ledger holds in place of a text.

use std::fmt;
use std::hash::Hasher;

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
