//! The editions of the config and the ledger.

use serde::Deserialize;

/// A project keeps the behaviour of its format until it is migrated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "i64")]
pub enum Format {
    /// That of a file which names none.
    #[default]
    One = 1,
    Two = 2,
}

impl Format {
    pub const LATEST: Self = Self::Two;

    pub fn number(self) -> i64 {
        self as i64
    }
}

impl TryFrom<i64> for Format {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let known = [Self::One, Self::Two].into_iter().find(|format| format.number() == number);
        known.ok_or_else(|| format!("there is no format {number}"))
    }
}
