//! What stands for a text where the text itself is not kept. Both kinds are the same on every machine.

use std::fmt;
use std::hash::Hasher;

use serde::{Deserialize, Deserializer};
use sha2::{Digest as _, Sha256};

use super::stable_hash;
use super::text::parsed;

/// The first 80 bits of a SHA-256. A verdict rests on these, so nobody must be able to fit a text to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest([u8; DIGEST_BYTES]);

/// 32 bits of FNV. It shows an edit where nothing depends on that, and is no defence against a forger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Checksum(u32);

const DIGEST_BYTES: usize = 10;

impl Digest {
    pub const DIGITS: usize = 2 * DIGEST_BYTES;

    pub fn of<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.as_ref().len() as u64).to_le_bytes());
            hasher.update(part);
        }
        let hash = hasher.finalize();
        Self(std::array::from_fn(|position| hash[position]))
    }

    /// A digest of this one and then the other.
    pub fn and(self, other: Self) -> Self {
        Self::of([self, other])
    }

    pub fn parse(text: &str) -> Option<Self> {
        parse_hex(text.as_bytes()).map(Self)
    }
}

impl Checksum {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::folded(stable_hash(parts))
    }

    /// A checksum of this one and then the other.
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
        parse_hex(text.as_bytes()).map(u32::from_be_bytes).map(Self)
    }

    /// Its last 16 bits.
    pub fn shortened(self) -> u16 {
        self.0 as u16
    }

    fn folded(hash: u64) -> Self {
        Self((hash ^ (hash >> u32::BITS)) as u32)
    }
}

pub fn parse_hex<const BYTES: usize>(digits: &[u8]) -> Option<[u8; BYTES]> {
    let is_hex =
        digits.len() == 2 * BYTES && digits.iter().fold(true, |all, digit| all & digit.is_ascii_hexdigit());
    // Without a branch: a letter's low bits are 9 less than its value, and only letters have the seventh bit.
    let value = |digit: u8| (digit & 0xF) + 9 * (digit >> 6);
    is_hex.then(|| std::array::from_fn(|at| value(digits[2 * at]) << 4 | value(digits[2 * at + 1])))
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        parsed(from, Self::parse, "this is no digest that mustcov wrote; delete its line")
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ledgers hold these, so they cannot change. The value is that of `printf '\3\0\0\0\0\0\0\0lid' | sha256sum`.
    #[test]
    fn a_digest_is_the_start_of_a_sha_256() {
        let digest = Digest::of(["lid"]);
        assert_eq!(digest.to_string(), "0da167acc5fb58fa722b");
        assert_eq!(Digest::parse(&digest.to_string()), Some(digest));
        assert_ne!(Digest::of(["li", "d"]), digest);
    }
}
