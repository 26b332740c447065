//! The verdicts that a clause can have, and the outcomes of its tests.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::Text;

/// How a clause is enforced, or why it is not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Disposition {
    Checked,
    Tested,
    House,
    Partial,
    Implemented,
    Manual,
    Ruled,
    Gap,
    #[default]
    Unreviewed,
    GraderFacing,
    NotApplicable,
    ListStem,
    TableHeader,
    /// Any other name. It is valid only if the config declares it.
    Custom(Text),
}

/// What an entry has to hold for its disposition to stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Checks,
    Rulings,
    Guards,
    /// A test named in the entry, or an annotation that cites the clause.
    Tests,
    Note,
    /// Only `partial` has this need, so a config cannot name it.
    #[serde(skip)]
    ChecksOrTests,
}

impl Disposition {
    pub const BUILT_IN: [Self; 13] = [
        Self::Checked,
        Self::Tested,
        Self::House,
        Self::Partial,
        Self::Implemented,
        Self::Manual,
        Self::Ruled,
        Self::Gap,
        Self::Unreviewed,
        Self::GraderFacing,
        Self::NotApplicable,
        Self::ListStem,
        Self::TableHeader,
    ];

    pub fn name(&self) -> &str {
        match self {
            Self::Checked => "checked",
            Self::Tested => "tested",
            Self::House => "house",
            Self::Partial => "partial",
            Self::Implemented => "implemented",
            Self::Manual => "manual",
            Self::Ruled => "ruled",
            Self::Gap => "gap",
            Self::Unreviewed => "unreviewed",
            Self::GraderFacing => "grader-facing",
            Self::NotApplicable => "not-applicable",
            Self::ListStem => "list-stem",
            Self::TableHeader => "table-header",
            Self::Custom(name) => name,
        }
    }

    /// The meaning and the needs of a built-in disposition.
    pub fn built_in_terms(&self) -> Option<(&'static str, &'static [Need])> {
        Some(match self {
            Self::Checked => ("A named check enforces it.", &[Need::Checks]),
            Self::Tested => ("A test cites it.", &[Need::Tests]),
            Self::House => {
                ("A guard in this repository enforces it, outside the registry.", &[Need::Guards, Need::Note])
            }
            Self::Partial => (
                "A check or a test enforces part of it. The note says what is left.",
                &[Need::ChecksOrTests, Need::Note],
            ),
            Self::Implemented => ("Code cites it, but no test does.", &[Need::Tests]),
            Self::Manual => ("A person verifies it.", &[Need::Note]),
            Self::Ruled => ("A decision ruled on it, and the ruling is not applied yet.", &[Need::Rulings]),
            Self::Gap => ("Nothing enforces it, and nothing has ruled on it.", &[Need::Note]),
            Self::Unreviewed => ("Nobody has judged it yet.", &[]),
            Self::GraderFacing => ("Its subject is the tooling, not the thing graded.", &[]),
            Self::NotApplicable => ("It does not apply here.", &[Need::Note]),
            Self::ListStem => ("It introduces bullets, each a clause of its own.", &[]),
            Self::TableHeader => ("It heads table rows, each a clause of its own.", &[]),
            Self::Custom(_) => return None,
        })
    }

    /// Whether only the document's structure can give it.
    pub fn is_structural(&self) -> bool {
        matches!(self, Self::ListStem | Self::TableHeader)
    }

    /// Whether it says that somebody has judged the clause.
    pub fn is_verdict(&self) -> bool {
        *self != Self::Unreviewed && !self.is_structural()
    }

    /// Whether it counts towards the enforced share.
    pub fn is_enforced(&self) -> bool {
        matches!(self, Self::Checked | Self::House | Self::Tested)
    }

    /// Whether there is anything to enforce.
    pub fn is_enforceable(&self) -> bool {
        !self.is_structural() && !matches!(self, Self::GraderFacing | Self::NotApplicable)
    }
}

impl From<&str> for Disposition {
    fn from(name: &str) -> Self {
        let built_in = Self::BUILT_IN.into_iter().find(|known| known.name().eq_ignore_ascii_case(name));
        built_in.unwrap_or_else(|| Self::Custom(name.into()))
    }
}

impl fmt::Display for Disposition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Disposition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Disposition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| name.as_str().into())
    }
}

/// The worst is last.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    VariantArray,
    IntoStaticStr,
    EnumMessage,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Passed,
    Absent,
    Skipped,
    Failed,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
