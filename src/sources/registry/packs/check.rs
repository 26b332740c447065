//! What `checks.md` says of one check.

use super::checks_md::{self, Label, Opener, Part, labelled};
use super::fixture::Fixture;
use crate::markup::markdown::front_matter;
use crate::sources::registry::prose::{Block, Fence, Heading, fences, passages};
use crate::sources::registry::rules::Rules;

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
    /// The id on each line `FINDING:` of its instruction.
    pub reported_ids: Vec<&'a str>,
    pub rubric_entry: Option<&'a str>,
    pub fallback: Option<Wired<'a>>,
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
        let positive = Fixture::read(labelled(parts, Label::Positive), None);
        let negative = Fixture::read(labelled(parts, Label::Negative), positive.as_ref());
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
            reported_ids: labelled(parts, Label::Instruction)
                .flat_map(|(_, body)| reported_ids(body))
                .collect(),
            rubric_entry: word(Label::RubricEntry)
                .filter(|value| value.starts_with('`'))
                .map(checks_md::code_or_all),
            fallback: word(Label::Fallback).and_then(Wired::of_label),
            positive,
            negative,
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
        .filter(|part| {
            matches!(
                part.opener,
                Opener::Heading(_) | Opener::Label(Label::Unread | Label::Fallback | Label::RubricEntry, _)
            )
        })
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

/// A placeholder such as `<id>` is none.
fn reported_ids<'a>(body: &[Block<'a>]) -> Vec<&'a str> {
    let lines =
        fences(body).flat_map(|fence| fence.lines.iter().copied()).chain(body.iter().filter_map(Block::line));
    let named =
        lines.filter_map(|line| line.trim_start_matches([' ', '\t', '-', '>', '`']).strip_prefix("FINDING:"));
    let ids = named
        .filter_map(|rest| rest.split_whitespace().next())
        .map(|id| id.trim_matches(['`', '"', '.', ',']));
    ids.filter(|id| id.starts_with(char::is_alphanumeric) && !id.contains(['<', '{'])).collect()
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
    let end = body.iter().position(|block| block.line().is_some_and(checks_md::opens_with_any));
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

// A check's Spine Wiring block: YAML, in which people also write prose.

/// Values that say that there is no tool, or no rule.
const DENIALS: [&str; 5] = ["", "~", "null", "none", "n/a"];
/// What may follow a name, as in `kit (if it is installed)`.
const REMARK_OPENERS: [&str; 4] = [" #", " (", " — ", " - "];

pub struct Wiring<'a> {
    /// The line that opens its fence.
    pub opener: &'a str,
    pub text: String,
    /// Its keys and values.
    pub entries: Vec<(String, String)>,
    pub tool: Option<Wired<'a>>,
    pub rule: Option<Wired<'a>>,
    pub fallback: Option<Wired<'a>>,
}

/// What one key of the block names.
pub struct Wired<'a> {
    /// The key's own line.
    pub line: &'a str,
    /// There are none for a value such as `~`.
    pub names: Vec<String>,
}

impl<'a> Wiring<'a> {
    pub(super) fn read(fence: &Fence<'a>) -> Option<Self> {
        let text = fence.content();
        // Each line is read alone, since prose in the block may be no valid YAML.
        let unindented = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_alphabetic()));
        let entries: Vec<_> = unindented.flat_map(front_matter::yaml_entries).collect();
        let is_wiring = entries.iter().any(|(key, _)| key == "check_id" || key == "detection");
        let tool = Wired::read("tool:", &text, fence);
        let rule = Wired::read("rule:", &text, fence);
        let fallback = Wired::read("fallback:", &text, fence);
        is_wiring.then_some(Self { opener: fence.opener, text, entries, tool, rule, fallback })
    }

    /// The rules that it gives a check with this tool. Prose, or a form such as `kit/<kind>`, would
    /// match no finding and let the check pass, so it gives none.
    pub fn rules_for(&self, tool: Option<&str>) -> Rules {
        let is_id = |name: &String| !name.contains(|c: char| c.is_whitespace() || c == '<');
        let is_for_tool = self.tool.as_ref().is_none_or(|wired| wired.is(tool));
        match &self.rule {
            Some(Wired { names, .. }) if is_for_tool && names.iter().all(is_id) => Rules::new(names),
            _ => Rules::default(),
        }
    }
}

impl<'a> Wired<'a> {
    /// Whether it names this one thing, or for None nothing.
    pub fn is(&self, name: Option<&str>) -> bool {
        self.names.iter().map(String::as_str).eq(name)
    }

    /// A label's value, unless that is prose.
    fn of_label(value: &'a str) -> Option<Self> {
        let names = names(checks_md::code_or_all(value));
        names.iter().all(|name| !name.contains(' ')).then_some(Self { line: value, names })
    }

    /// `text` is the fence's content, without its indentation.
    fn read(key: &str, text: &str, fence: &Fence<'a>) -> Option<Self> {
        let mut lines = text.lines().zip(&fence.lines).skip_while(|(line, _)| !line.starts_with(key));
        let (first, line) = lines.next()?;
        let continues = |line: &&str| line.starts_with([' ', '\t', '-', ']']);
        let more = lines.map(|(line, _)| line).take_while(continues);
        let yaml = std::iter::once(first).chain(more).collect::<Vec<_>>().join("\n");
        let mut values: Vec<String> =
            front_matter::yaml_entries(&yaml).into_iter().map(|(_, value)| value).collect();
        let own = first[key.len()..].trim();
        // YAML wants quotes around `@scope/rule` and `*sql*`, and people leave them out.
        if values.is_empty() && !own.starts_with('[') {
            values.push(own.to_owned());
        }
        Some(Self { line: line.trim(), names: values.iter().flat_map(|value| names(value)).collect() })
    }
}

/// The names in `a, b (and why)`.
fn names(value: &str) -> Vec<String> {
    let end = REMARK_OPENERS.iter().filter_map(|opener| value.find(opener)).min();
    let listed = value[..end.unwrap_or(value.len())].split(", ").map(|name| name.trim_matches(['`', ' ']));
    let is_denial = |name: &str| DENIALS.iter().any(|denial| denial.eq_ignore_ascii_case(name));
    listed.filter(|name| !is_denial(name)).map(str::to_owned).collect()
}
