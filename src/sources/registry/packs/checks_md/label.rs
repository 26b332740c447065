//! The labels of `checks.md`. Real packs vary them, so each is known by how it starts.

use crate::markup::lines::list_marker;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    PackId,
    AppliesWhen,
    SeverityRationale,
    ConfidenceRationale,
    Severity,
    Confidence,
    Detection,
    Instruction,
    Positive,
    Negative,
    /// One whose value `pack.json` alone gives. It only ends the value before it.
    Unread,
}

/// A name comes before any shorter one that it starts with.
const NAMES: [(&str, Label); 14] = [
    ("pack id", Label::PackId),
    ("applies when", Label::AppliesWhen),
    ("severity rationale", Label::SeverityRationale),
    ("confidence rationale", Label::ConfidenceRationale),
    ("severity", Label::Severity),
    ("confidence", Label::Confidence),
    ("detection", Label::Detection),
    ("llm instruction", Label::Instruction),
    ("true positive", Label::Positive),
    ("true negative", Label::Negative),
    ("tool", Label::Unread),
    ("rubric entry", Label::Unread),
    ("rule / rule-id", Label::Unread),
    ("fallback when", Label::Unread),
];

/// `**Tool (hybrid):** kit` has the name `tool`, the qualifier `(hybrid):` and the value `kit`.
struct Spelling<'a> {
    name: &'static str,
    label: Label,
    qualifier: &'a str,
    value: &'a str,
}

/// The label that opens a line or a list item, and its value on that line.
pub(super) fn split(line: &str) -> Option<(Label, &str)> {
    let text = list_marker(line).map_or(line.trim(), |(_, item)| item);
    let Spelling { label, qualifier, value, .. } = match text.strip_prefix("**") {
        Some(inside) => in_bold(inside)?,
        None => in_plain(text)?,
    };
    // As in **True positive (`a.sh`):**
    let names_file = label == Label::Positive && qualifier.starts_with("(`");
    let value = if names_file { qualifier } else { value };
    Some((label, value.trim_start_matches(':').trim()))
}

/// Whether a line opens with any label in bold, also one that mustcov does not know, such as `**Note:**`.
pub(super) fn opens_with_any(line: &str) -> bool {
    line.starts_with("**") && (line.contains(":**") || line.contains("**:"))
}

/// A name of one word has to stand alone, or `**Tooling**` would be a label.
fn in_bold(text: &str) -> Option<Spelling<'_>> {
    let spelling = Spelling::of(text, "**")?;
    (spelling.has_several_words() || spelling.stands_alone()).then_some(spelling)
}

/// Without bold, a label must not be mistaken for a wrapped sentence: it has a capital and several words.
fn in_plain(text: &str) -> Option<Spelling<'_>> {
    let spelling = Spelling::of(text, ":")?;
    if !text.starts_with(char::is_uppercase) || !spelling.has_several_words() {
        return None;
    }
    // `Fallback when tool absent:` goes on after its name.
    (spelling.stands_alone() || spelling.label == Label::Unread).then_some(spelling)
}

impl<'a> Spelling<'a> {
    fn of(text: &'a str, closer: &str) -> Option<Self> {
        let (name, label) = NAMES
            .into_iter()
            .find(|(name, _)| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)))?;
        let (qualifier, value) = text[name.len()..].split_once(closer)?;
        Some(Self { name, label, qualifier: qualifier.trim_start(), value })
    }

    fn has_several_words(&self) -> bool {
        self.name.contains(' ')
    }

    /// Whether no more than a colon or a parenthesis follows the name.
    fn stands_alone(&self) -> bool {
        self.qualifier.is_empty() || self.qualifier.starts_with([':', '('])
    }
}
