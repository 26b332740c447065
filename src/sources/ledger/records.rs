//! The kinds of table in a ledger.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Seal, Stamp};
use crate::base::path::FilePath;
use crate::base::phrase::shorten;
use crate::base::{CheckId, ClauseId, Digest, Disposition, Label, RulingId, Text, Wording};

/// Where a table stands in the file. One that is not written yet has none.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// Its position among the tables of its kind.
    pub index: usize,
    /// Where its header starts, in bytes.
    pub offset: usize,
}

/// A clause as it was when it was last judged or accepted.
#[derive(Clone, Debug)]
pub struct Entry {
    pub id: ClauseId,
    pub file: FilePath,
    pub section: Vec<Text>,
    pub label: Option<Label>,
    pub wording: Wording,
    pub verdict: Verdict,
    /// None if no verdict was confirmed, as when it was written by hand.
    pub judged: Option<Seal>,
    pub basis: Vec<Stamp>,
    pub origin: Option<Origin>,
}

/// What a person has said about a clause.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    pub disposition: Disposition,
    pub checks: Vec<CheckId>,
    pub rulings: Vec<RulingId>,
    pub guards: Vec<FilePath>,
    pub tests: Vec<String>,
    pub depends: Vec<FilePath>,
    pub breaks: Vec<Break>,
    pub note: Option<String>,
}

/// A small edit of the implementation that violates a clause, so that its tests have to fail.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Break {
    /// Relative to the config.
    pub file: FilePath,
    /// Text that stands in the file exactly once.
    pub find: String,
    pub replace: String,
}

/// One clause and its verdict.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Entry")]
pub struct WrittenEntry {
    /// It never changes by itself, and you may rename it.
    id: ClauseId,
    file: FilePath,
    /// The heading path, without numbers.
    #[serde(default)]
    section: Vec<Text>,
    /// The standard's own id for it.
    label: Option<Label>,
    /// The stems above the clause.
    #[serde(default)]
    context: Vec<Text>,
    text: Text,
    /// The words after the clause that its keyword governs.
    #[serde(default)]
    items: Vec<Text>,
    #[serde(default)]
    disposition: Disposition,
    #[serde(default)]
    checks: Vec<CheckId>,
    #[serde(default)]
    rulings: Vec<RulingId>,
    /// Files of the project that enforce it, relative to the config.
    #[serde(default)]
    guards: Vec<String>,
    /// Tests of the evidence files. A name may have its suite or its file before it.
    #[serde(default)]
    tests: Vec<String>,
    /// Other sections, as `FILE#ANCHOR`, and files that the verdict rests on.
    #[serde(default)]
    depends: Vec<String>,
    /// Edits of the implementation that `mustcov prove` tries, each of which has to make its tests fail.
    #[serde(default)]
    breaks: Vec<Break>,
    /// Inline Markdown.
    note: Option<String>,
    /// Written by mustcov: digests of the wording that the verdict was given for, and of the verdict.
    #[schemars(with = "Option<String>")]
    judged: Option<Seal>,
    /// Written by mustcov: a line for each part that the verdict rests on.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    basis: Vec<Stamp>,
}

/// A sentence or line whose keywords are excluded.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExclusionRecord {
    pub file: FilePath,
    pub reason: Text,
    pub text: Text,
    #[serde(skip)]
    pub origin: Option<Origin>,
}

/// A ruling that has been carried out, so that no clause need carry it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RulingRecord {
    pub id: RulingId,
    /// Written by mustcov: a digest of what it said then.
    #[schemars(with = "Option<String>")]
    pub digest: Option<Digest>,
    /// Without it, the table says nothing.
    #[serde(default)]
    pub applied: bool,
    /// How it was carried out.
    pub note: Option<String>,
    #[serde(skip)]
    pub origin: Option<Origin>,
}

/// On one line. A long one is shown from where its two sides begin to differ.
impl fmt::Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// In characters.
        const LONGEST_CODE: usize = 80;
        let sides = [&self.find, &self.replace].map(|code| {
            let later = code.split('\n').skip(1).flat_map(|line| [" ⏎ ", line.trim_start()]);
            code.split('\n').take(1).chain(later).collect::<String>()
        });
        let same = sides[0].chars().zip(sides[1].chars()).take_while(|(old, new)| old == new).count();
        let skipped = if same > LONGEST_CODE / 2 { same - LONGEST_CODE / 4 } else { 0 };
        let [find, replace] = sides.map(|code| {
            let start = if skipped > 0 { "…" } else { "" };
            format!("{start}{}", shorten(&String::from_iter(code.chars().skip(skipped)), LONGEST_CODE))
        });
        write!(f, "`{find}` → `{replace}` in {}", self.file)
    }
}

impl WrittenEntry {
    pub fn into_entry(self, origin: Option<Origin>) -> Entry {
        let Self {
            id,
            file,
            section,
            label,
            context,
            text,
            items,
            disposition,
            checks,
            rulings,
            guards,
            tests,
            depends,
            breaks,
            note,
            judged,
            basis,
        } = self;
        let [guards, depends] =
            [guards, depends].map(|names| names.iter().map(|name| FilePath::with_words(name)).collect());
        let verdict = Verdict { disposition, checks, rulings, guards, tests, depends, breaks, note };
        Entry {
            id,
            file,
            section,
            label,
            wording: Wording { context, text, items },
            verdict,
            judged,
            basis,
            origin,
        }
    }
}

impl ExclusionRecord {
    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}

impl RulingRecord {
    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}

impl Entry {
    /// Neighbours mostly stand in the same sections, whose names would otherwise take a third of a ledger's memory.
    pub(super) fn share_names_of(&mut self, other: &Self) {
        let parts =
            self.basis.iter_mut().zip(&other.basis).map(|(own, its)| (&mut own.part.name, &its.part.name));
        for (own, its) in
            self.section.iter_mut().zip(&other.section).chain(parts).filter(|(own, its)| own == its)
        {
            own.clone_from(its);
        }
    }

    /// Whether its verdict was given for other wording than it holds, as a merge can bring about.
    pub fn is_misjoined(&self) -> bool {
        self.judged.is_some_and(|seal| seal.wording != self.wording.digest())
    }

    /// Whether its verdict was written by hand, or edited by hand to one that raises the enforced share.
    pub fn is_unconfirmed(&self) -> bool {
        let disposition = &self.verdict.disposition;
        let raises_share = disposition.is_enforced() || !disposition.is_enforceable();
        disposition.is_verdict()
            && self.judged.is_none_or(|seal| raises_share && seal.verdict != self.verdict.digest(disposition))
    }
}

impl Verdict {
    /// Whether it says the same. A sheet loses the white space around a note.
    pub fn is_like(&self, other: &Self) -> bool {
        let trimmed = |verdict: &Self| Self {
            note: verdict.note.as_deref().map(|note| note.trim().to_owned()),
            ..verdict.clone()
        };
        trimmed(self) == trimmed(other)
    }

    /// Of all but its note and its breaks. `given` is its disposition, or the one that is derived in its place.
    pub fn digest(&self, given: &Disposition) -> Digest {
        let Self { disposition: _, checks, rulings, guards, tests, depends, breaks: _, note: _ } = self;
        let lists: [Vec<&str>; 6] = [
            vec![given.name()],
            checks.iter().map(CheckId::as_str).collect(),
            rulings.iter().map(RulingId::as_str).collect(),
            guards.iter().map(FilePath::as_str).collect(),
            tests.iter().map(String::as_str).collect(),
            depends.iter().map(FilePath::as_str).collect(),
        ];
        Digest::of(lists.map(|list| list.join("\0")))
    }
}
