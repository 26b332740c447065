//! What `checks.md` says of one check.

use super::fixture::Fixture;
use super::label::{self, Label};
use super::part::{Opener, Part, labelled};
use super::wiring::Wiring;
use crate::sources::registry::prose::{Block, Fence, Heading, fences, passages};

/// How many characters are read to see whether an instruction only says that there is none.
const LONGEST_DENIAL: usize = 20;

pub struct WrittenCheck<'a> {
    pub id: &'a str,
    pub severity: Option<&'a str>,
    pub confidence: Option<&'a str>,
    pub detection: Option<&'a str>,
    pub description: Vec<String>,
    pub instruction: Option<String>,
    pub wiring: Option<Wiring<'a>>,
    pub severity_rationale: Option<String>,
    pub confidence_rationale: Option<String>,
    pub positive: Option<Fixture>,
    pub negative: Option<Fixture>,
}

impl<'a> WrittenCheck<'a> {
    /// Reads the parts under a check's heading. Of a rationale or a subsection that is written twice the last
    /// counts, and of any other label the first that has a value.
    pub(super) fn read(id: &'a str, parts: &[Part<'a, '_>]) -> Self {
        let word = |label| labelled(parts, label).map(|(value, _)| value).find(|value| !value.is_empty());
        let rationale =
            |label| labelled(parts, label).next_back().and_then(|(value, body)| words(value, body));
        let fixture = |label| labelled(parts, label).find_map(|(value, body)| Fixture::read(value, body));
        Self {
            id,
            severity: word(Label::Severity),
            confidence: word(Label::Confidence),
            detection: word(Label::Detection),
            description: description(subsection(parts, Subsection::Detection)),
            instruction: labelled(parts, Label::Instruction)
                .find_map(|(value, body)| instruction(value, body)),
            wiring: wiring(subsection(parts, Subsection::Wiring)),
            severity_rationale: rationale(Label::SeverityRationale),
            confidence_rationale: rationale(Label::ConfidenceRationale),
            positive: fixture(Label::Positive),
            negative: fixture(Label::Negative),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subsection {
    Detection,
    Wiring,
}

impl Subsection {
    fn opened_by(part: &Part<'_, '_>) -> Option<Self> {
        let title = part.heading()?.title.to_lowercase();
        if title.starts_with("detection") {
            Some(Self::Detection)
        } else if title.contains("wiring") {
            Some(Self::Wiring)
        } else {
            None
        }
    }
}

/// The last subsection of this kind, from its heading to the next. It is empty if there is none.
fn subsection<'a, 'b, 'c>(parts: &'c [Part<'a, 'b>], kind: Subsection) -> &'c [Part<'a, 'b>] {
    let mut subsections = parts.chunk_by(|_, next| next.heading().is_none());
    subsections.rfind(|parts| parts.first().and_then(Subsection::opened_by) == Some(kind)).unwrap_or_default()
}

/// The text before the subsection's first label.
fn description(subsection: &[Part<'_, '_>]) -> Vec<String> {
    subsection.first().map(|part| passages(part.body)).unwrap_or_default()
}

/// The first fence that wires a check. One under a label such as `LLM instruction` is that label's.
fn wiring<'a>(subsection: &[Part<'a, '_>]) -> Option<Wiring<'a>> {
    subsection
        .iter()
        .filter(|part| matches!(part.opener, Opener::Heading(_) | Opener::Label(Label::Unread, _)))
        .flat_map(|part| fences(part.body))
        .find_map(Wiring::read)
}

/// The label's own longest fence, or else its words, or else the longest fence after a label such as `**Note:**`.
fn instruction(value: &str, body: &[Block<'_>]) -> Option<String> {
    let text =
        longest_fence(own_blocks(body)).or_else(|| words(value, body)).or_else(|| longest_fence(body))?;
    let text = text.trim();
    if says_none(text) { None } else { Some(text.to_owned()) }
}

fn longest_fence(blocks: &[Block<'_>]) -> Option<String> {
    fences(blocks).map(Fence::content).max_by_key(String::len)
}

/// A label's value and the text under it, on one line.
fn words(value: &str, body: &[Block<'_>]) -> Option<String> {
    let first = Heading::of_line(value).map_or(Block::of_line(value), Block::Heading);
    let text = passages(std::iter::once(&first).chain(own_blocks(body))).join(" ");
    text.contains(char::is_alphanumeric).then(|| text.trim().to_owned())
}

/// A label's body up to any label that mustcov does not know.
fn own_blocks<'a, 'b>(body: &'b [Block<'a>]) -> &'b [Block<'a>] {
    let end = body.iter().position(|block| block.line().is_some_and(label::opens_with_any));
    &body[..end.unwrap_or(body.len())]
}

fn says_none(instruction: &str) -> bool {
    let unmarked = instruction.trim_start_matches(['`', '(', '#', ' ', '_', '*']);
    let start = unmarked.chars().take(LONGEST_DENIAL).collect::<String>().to_lowercase();
    if let Some(rest) = start.strip_prefix("none") {
        // "None of the files may…" is an instruction.
        return !rest.trim_start().starts_with(char::is_alphabetic);
    }
    start.is_empty() || ["n/a", "not applicable", "no llm"].iter().any(|denial| start.starts_with(denial))
}
