//! The kinds of table in a ledger.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::path::FilePath;
use crate::base::{CheckDigests, CheckId, ClauseId, Digest, Disposition, Label, RulingId, Text, Wording};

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
    /// The wording that the verdict says it was given for. One that was written by hand does not say.
    pub judged: Option<Digest>,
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
    pub note: Option<String>,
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
    guards: Vec<FilePath>,
    /// Tests as JUnit names them: `name` or `classname::name`.
    #[serde(default)]
    tests: Vec<String>,
    /// Inline Markdown.
    note: Option<String>,
    /// Written by mustcov: digests of the wording that the verdict was given for, and of the verdict.
    #[schemars(with = "Option<String>")]
    judged: Option<Seal>,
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

/// What a cited check said when it was cited.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckRecord {
    pub id: CheckId,
    pub severity: Option<String>,
    pub tool: Option<String>,
    pub rule: Option<String>,
    pub passes: Option<String>,
    pub instruction: Option<String>,
    /// A digest of each other part of the check, by name.
    pub digests: Option<CheckDigests>,
    #[serde(skip)]
    pub origin: Option<Origin>,
}

/// What a cited or applied ruling said when it was recorded.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RulingRecord {
    pub id: RulingId,
    pub text: String,
    /// Of all that a reader sees in a decision that is cited whole.
    pub digest: Option<String>,
    /// Whether it has been carried out, so that no clause need carry it.
    #[serde(default)]
    pub applied: bool,
    /// How it was carried out.
    pub note: Option<String>,
    #[serde(skip)]
    pub origin: Option<Origin>,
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
            note,
            judged,
        } = self;
        let verdict = Verdict { disposition, checks, rulings, guards, tests, note };
        let judged = judged.map(|Seal(wording)| wording);
        Entry { id, file, section, label, wording: Wording { context, text, items }, verdict, judged, origin }
    }
}

impl ExclusionRecord {
    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}

impl CheckRecord {
    /// Whether anything that both records hold differs.
    pub fn differs_from(&self, other: &Self) -> bool {
        let digests = self.digests.as_ref().zip(other.digests.as_ref());
        self.fields() != other.fields() || digests.is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// The fields that are spelt out, by name.
    pub fn fields(&self) -> [(&'static str, Option<&str>); 5] {
        [
            ("severity", self.severity.as_deref()),
            ("tool", self.tool.as_deref()),
            ("rule", self.rule.as_deref()),
            ("passes", self.passes.as_deref()),
            ("instruction", self.instruction.as_deref()),
        ]
    }

    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}

impl RulingRecord {
    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }
}

// The line by which a verdict names the wording that it was given for.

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
