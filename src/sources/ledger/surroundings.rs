//! The record of what stands in a section besides the wording of its clauses.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Origin;
use crate::base::path::FilePath;
use crate::base::{Digest, Text};

/// What a reader saw in one section, besides the wording of its clauses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SurroundingsRecord {
    pub file: FilePath,
    /// The heading path, without numbers. The text before the first heading has none.
    #[serde(default)]
    pub section: Vec<Text>,
    /// A line for each block and each clause, in order. A section that bears on no clause has no such list.
    #[schemars(with = "Option<Vec<String>>")]
    pub blocks: Option<Vec<Line>>,
    #[serde(skip)]
    pub origin: Option<Origin>,
}

/// `3f9a2c1d Hot is 100 degrees.`, or `clause 9c1e77aa 1b2c3d4e`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Line {
    pub print: Fingerprint,
    /// They are for people, and are never compared.
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fingerprint {
    Block(Digest),
    /// `rest` is of what lies in the clause but is not in its wording, such as a link's target.
    Clause {
        order: Order,
        wording: Digest,
        rest: Digest,
    },
}

/// Whether it matters in which order a clause and the clauses next to it stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Order {
    Any,
    Numbered,
}

impl SurroundingsRecord {
    pub fn lines(&self) -> &[Line] {
        self.blocks.as_deref().unwrap_or_default()
    }

    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}

impl Fingerprint {
    /// The wording of the clause that it stands for, if it stands for one.
    pub fn wording(self) -> Option<Digest> {
        match self {
            Self::Block(_) => None,
            Self::Clause { wording, .. } => Some(wording),
        }
    }
}

impl Order {
    fn keyword(self) -> &'static str {
        match self {
            Self::Any => "clause",
            Self::Numbered => "step",
        }
    }
}

impl Line {
    fn parse(text: &str) -> Option<Self> {
        let (first, after) = text.split_once(' ').unwrap_or((text, ""));
        let Some(order) = [Order::Any, Order::Numbered].into_iter().find(|order| order.keyword() == first)
        else {
            return Some(Self { print: Fingerprint::Block(Digest::parse(first)?), words: after.to_owned() });
        };
        let (wording, rest) = after.split_once(' ')?;
        let print =
            Fingerprint::Clause { order, wording: Digest::parse(wording)?, rest: Digest::parse(rest)? };
        Some(Self { print, words: String::new() })
    }
}

impl TryFrom<String> for Line {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text)
            .ok_or("this is no line that mustcov wrote; delete it, and run `mustcov accept --context`")
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.print {
            Fingerprint::Block(digest) => write!(f, "{digest} {}", self.words),
            Fingerprint::Clause { order, wording, rest } => write!(f, "{} {wording} {rest}", order.keyword()),
        }
    }
}
