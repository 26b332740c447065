//! What the ledger holds of a verdict's basis: a line for each part in its entry, and a table for showing changes.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use strum::{EnumString, IntoStaticStr};

use super::Origin;
use crate::base::text::parsed;
use crate::base::{Digest, Text, parse_hex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum PartKind {
    /// One that the clause stands in or below, less the wording of its clauses.
    Section,
    /// The subsections without clauses of the section that directly holds the clause.
    Subsections,
    /// A section that the clause refers to, with its clauses.
    Reference,
    Term,
    File,
    Check,
    Test,
    Guard,
    Ruling,
}

/// `check K1`. Names are for people: a part is known by its digest, so renaming a file or renumbering changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PartName {
    pub kind: PartKind,
    pub name: Text,
}

/// `check K1 3f9a…`: a line of an entry's `basis`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub part: PartName,
    /// Of the verdict and the part together, so that no merge can lend one verdict the line of another.
    pub digest: Digest,
}

/// The value of `judged`: the wording that a verdict was given for, and the verdict that its stamps were made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seal {
    pub wording: Digest,
    pub verdict: Digest,
}

/// How a part read when its verdicts were confirmed. It only serves to show what has changed since.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PartRecord {
    /// Its kind and its name, as in `check K1`.
    #[schemars(with = "String")]
    pub name: PartName,
    /// One for each passage. A check that no clause cites has none.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub lines: Vec<Hint>,
    #[serde(skip)]
    pub origin: Option<Origin>,
}

/// `9c1e77aa A gap of 1 mm is a fit.`: enough of a passage to tell whether it has changed, and in which sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hint {
    pub whole: u16,
    /// One for each sentence or line, if it has several.
    pub pieces: Vec<u16>,
    /// Its opening words, which end in `…` unless they are all.
    pub words: String,
}

const FOREIGN_LINE: &str =
    "this is no value that mustcov wrote; delete it, and confirm the verdict with `mustcov accept ID`";
const MARK_DIGITS: usize = 4;

impl PartKind {
    /// Whether it is named `FILE#ANCHOR`.
    pub fn is_section(self) -> bool {
        matches!(self, Self::Section | Self::Subsections | Self::Reference)
    }

    /// To a reader, a section is a section however it came into the basis.
    pub fn shown(self) -> &'static str {
        if self.is_section() { Self::Section } else { self }.into()
    }

    pub fn named(self, name: impl Into<Text>) -> PartName {
        PartName { kind: self, name: name.into() }
    }
}

impl PartName {
    /// Whether it is its own name or its file's, or that of a test without its file.
    pub fn answers_to(&self, name: &str) -> bool {
        let own = &*self.name;
        match self.kind {
            _ if own == name => true,
            PartKind::Test => {
                own.split_once("::").is_some_and(|(file, _)| file == name)
                    || own.strip_suffix(name).is_some_and(|rest| rest.ends_with("::"))
            }
            kind if kind.is_section() || matches!(kind, PartKind::File | PartKind::Guard) => {
                own.split_once('#').is_some_and(|(file, _)| file == name)
            }
            _ => false,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (kind, name) = text.split_once([' '])?;
        Some(kind.parse::<PartKind>().ok()?.named(name))
    }
}

impl PartRecord {
    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}

impl<'de> Deserialize<'de> for PartName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        parsed(from, Self::parse, "this names no part; delete its table")
    }
}

impl<'de> Deserialize<'de> for Stamp {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let parse = |text: &str| {
            let (part, digest) = without_digest(text)?;
            Some(Self { part: PartName::parse(part)?, digest })
        };
        parsed(from, parse, FOREIGN_LINE)
    }
}

impl<'de> Deserialize<'de> for Seal {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let parse = |text: &str| {
            let (wording, verdict) = without_digest(text)?;
            Some(Self { wording: Digest::parse(wording)?, verdict })
        };
        parsed(from, parse, FOREIGN_LINE)
    }
}

/// Nothing rests on a hint, so one that is damaged only fits no passage.
impl<'de> Deserialize<'de> for Hint {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let parse = |text: &str| {
            let (marks, words) = text.split_once(' ').unwrap_or((text, ""));
            let mut marks = marks
                .as_bytes()
                .chunks_exact(MARK_DIGITS)
                .map(|digits| parse_hex(digits).map_or(0, u16::from_be_bytes));
            Some(Self {
                whole: marks.next().unwrap_or_default(),
                pieces: marks.collect(),
                words: words.to_owned(),
            })
        };
        parsed(from, parse, FOREIGN_LINE)
    }
}

/// What stands before the digest that ends the text, and that digest.
fn without_digest(text: &str) -> Option<(&str, Digest)> {
    let (before, digest) = text.split_at_checked(text.len().checked_sub(Digest::DIGITS)?)?;
    Some((before.strip_suffix(' ')?, Digest::parse(digest)?))
}

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", <&str>::from(self.kind), self.name)
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.part, self.digest)
    }
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.wording, self.verdict)
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [&self.whole]
            .into_iter()
            .chain(&self.pieces)
            .try_for_each(|mark| write!(f, "{mark:0MARK_DIGITS$x}"))?;
        write!(f, " {}", self.words)
    }
}
