//! A pack's `checks.md`.
//!
//! Its blocks are cut into parts, at each heading and each label. The parts are grouped into sections, at each
//! `#` or `##` heading. A section has some text of its own, and then perhaps checks.

use std::sync::Arc;

use super::check::WrittenCheck;
use crate::base::finding::{Result, Source};
use crate::markup::lines::list_marker;
use crate::markup::markdown::inline;
use crate::sources::registry::prose::{self, Block, Heading, passages};

/// Every `&str` is a slice of the source, and so knows its place.
pub(super) struct ChecksMd<'a> {
    pub source: &'a Arc<Source>,
    pub pack_id: Option<&'a str>,
    pub applies_when: Option<&'a str>,
    /// The titles of its `##` headings.
    pub outline: Vec<&'a str>,
    pub scope_heading: Option<&'a str>,
    pub scope: Vec<String>,
    pub checks: Vec<WrittenCheck<'a>>,
    /// Each `<!--` outside a fixture, up to the end of its line.
    pub placeholders: Vec<&'a str>,
    reasons: Vec<Reason>,
}

/// Why the pack has some conditions.
struct Reason {
    conditions: Vec<String>,
    text: String,
}

struct Section<'a, 'b> {
    /// Empty before the first heading.
    title: &'a str,
    /// What stands before its first check.
    own: &'b [Part<'a, 'b>],
    checks: Vec<CheckParts<'a, 'b>>,
}

struct CheckParts<'a, 'b> {
    id: &'a str,
    heading: &'b Part<'a, 'b>,
    parts: &'b [Part<'a, 'b>],
}

/// Which `###` headings open a check, besides those under a heading `Checks`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Elsewhere {
    /// The file has a section `## Checks`, and others may repeat its ids.
    None,
    /// Those that start with a code span.
    InBackticks,
}

impl<'a> ChecksMd<'a> {
    pub fn read(source: &'a Arc<Source>) -> Result<Self> {
        let blocks = prose::read(source.text());
        let parts = cut_into_parts(&blocks);
        let sections = sections(&parts);
        let last_value = |label| labelled(&parts, label).next_back().map(|(value, _)| value);
        let scopes = || sections.iter().filter(|section| section.name() == "scope");
        let rationales = sections.iter().filter(|section| section.name().contains("rationale"));
        let checks = sections.iter().flat_map(|section| &section.checks);
        let main_headings = parts.iter().filter_map(Part::heading).filter(|heading| heading.depth == 2);
        Ok(Self {
            source,
            outline: main_headings.map(|heading| heading.title).collect(),
            pack_id: last_value(Label::PackId),
            applies_when: last_value(Label::AppliesWhen),
            scope_heading: scopes().next_back().map(|section| section.title),
            scope: scopes().flat_map(Section::text).flat_map(passages).collect(),
            checks: checks.map(|check| WrittenCheck::read(check.id, check.parts)).collect(),
            placeholders: sections.iter().flat_map(Section::placeholders).collect(),
            reasons: rationales.flat_map(Section::text).flatten().flat_map(Reason::all_in).collect(),
        })
    }

    pub fn reason_for(&self, condition: &String) -> Option<String> {
        let reason = self.reasons.iter().find(|reason| reason.conditions.contains(condition))?;
        Some(reason.text.clone())
    }
}

/// The first code span of a text that starts with one, or else all of it.
pub(super) fn code_or_all(text: &str) -> &str {
    text.strip_prefix('`').and_then(|rest| rest.split('`').next()).unwrap_or(text).trim()
}

/// The names in `` `a`, `b` ``, `["a", "b"]` or `a and b`.
pub(super) fn condition_names(text: &str) -> Vec<String> {
    let listed = if text.contains('`') {
        let code_spans: Vec<&str> = text.split('`').skip(1).step_by(2).collect();
        code_spans.join(" ")
    } else {
        inline::plain(text.split('(').next().unwrap_or(text))
    };
    let words = listed.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | ':' | '-'));
    words
        .filter(|word| word.contains(char::is_alphanumeric) && !word.eq_ignore_ascii_case("and"))
        .map(str::to_owned)
        .collect()
}

fn sections<'a, 'b>(parts: &'b [Part<'a, 'b>]) -> Vec<Section<'a, 'b>> {
    let has_checks_section =
        parts.iter().filter_map(Part::heading).any(|heading| heading.depth == 2 && is_checks(heading.title));
    let elsewhere = if has_checks_section { Elsewhere::None } else { Elsewhere::InBackticks };
    let groups = parts.chunk_by(|_, next| !next.heading().is_some_and(Heading::opens_section));
    groups.map(|parts| Section::new(parts, elsewhere)).collect()
}

/// Whether a title is `Checks`, `Checks: all` or `Checks (3)`.
fn is_checks(title: &str) -> bool {
    title.split([':', '(']).next().is_some_and(|name| name.trim().eq_ignore_ascii_case("checks"))
}

impl<'a, 'b> Section<'a, 'b> {
    fn new(parts: &'b [Part<'a, 'b>], elsewhere: Elsewhere) -> Self {
        let title = match parts.first().and_then(Part::heading) {
            Some(heading) if heading.opens_section() => heading.title,
            _ => "",
        };
        let is_for_checks = is_checks(&title.replace('`', ""));
        let check_id = |part: &Part<'a, 'b>| {
            let Heading { depth: 3, title, .. } = part.heading()? else { return None };
            let may_be_check =
                is_for_checks || (elsewhere == Elsewhere::InBackticks && title.starts_with('`'));
            let id = code_or_all(title);
            (may_be_check && !id.contains(' ')).then_some(id)
        };
        let first_check = parts.iter().position(|part| check_id(part).is_some());
        let (own, rest) = parts.split_at(first_check.unwrap_or(parts.len()));
        let checks = rest.chunk_by(|_, next| check_id(next).is_none()).filter_map(|group| {
            let (heading, parts) = group.split_first()?;
            Some(CheckParts { id: check_id(heading)?, heading, parts })
        });
        Self { title, own, checks: checks.collect() }
    }

    fn name(&self) -> String {
        self.title.replace('`', "").to_lowercase()
    }

    /// The blocks of each of its own parts, less its heading and the lines `Pack ID` and `Applies when`.
    fn text(&self) -> impl Iterator<Item = &'b [Block<'a>]> {
        self.own.iter().map(|part| match part.opener {
            Opener::Heading(heading) if heading.opens_section() => part.body,
            Opener::Label(Label::PackId | Label::AppliesWhen, _) => part.body,
            _ => part.blocks,
        })
    }

    fn placeholders(&self) -> Vec<&'a str> {
        let mut lines = Vec::new();
        for part in self.own {
            lines.extend(part.blocks.iter().flat_map(written_lines));
        }
        for check in &self.checks {
            lines.extend(check.heading.blocks.iter().flat_map(written_lines));
            for part in check.parts {
                match part.opener {
                    // A fixture's fences may well hold comments.
                    Opener::Label(Label::Positive | Label::Negative, _) => {
                        lines.extend(part.blocks.iter().filter_map(Block::line));
                    }
                    _ => lines.extend(part.blocks.iter().flat_map(written_lines)),
                }
            }
        }
        lines.into_iter().filter_map(|line| line.find("<!--").map(|at| &line[at..])).collect()
    }
}

fn written_lines<'a>(block: &Block<'a>) -> Vec<&'a str> {
    match block {
        Block::Heading(heading) => vec![heading.line],
        Block::Fence(fence) => [&[fence.opener], fence.lines.as_slice()].concat(),
        Block::Line(line) => vec![line],
        Block::Break => Vec::new(),
    }
}

impl Reason {
    fn all_in(block: &Block<'_>) -> Vec<Self> {
        match block.cells().as_deref() {
            Some([conditions, text, ..]) => Vec::from_iter(Self::new(conditions, text)),
            _ => written_lines(block).into_iter().filter_map(Self::of_bullet).collect(),
        }
    }

    /// Reads a line such as ``- `always`: any shop glazes``.
    fn of_bullet(line: &str) -> Option<Self> {
        let (_, item) = list_marker(line)?;
        let (conditions, text) = item.strip_prefix('`')?.split_once('`')?;
        Self::new(conditions, text)
    }

    fn new(conditions: &str, text: &str) -> Option<Self> {
        let text = text.trim_start_matches([':', '—', '-', ' ']).replace("\\|", "|");
        if text.is_empty() {
            return None;
        }
        Some(Self { conditions: condition_names(conditions), text })
    }
}

// Cuts `checks.md` at each heading and each label.

/// A heading or a label, and all up to the next one.
pub(super) struct Part<'a, 'b> {
    pub opener: Opener<'a>,
    /// With the opener's own line.
    pub blocks: &'b [Block<'a>],
    /// Without the opener's own line.
    pub body: &'b [Block<'a>],
}

#[derive(Clone, Copy)]
pub(super) enum Opener<'a> {
    Heading(Heading<'a>),
    /// With the rest of its line.
    Label(Label, &'a str),
    StartOfFile,
}

pub(super) fn cut_into_parts<'a, 'b>(blocks: &'b [Block<'a>]) -> Vec<Part<'a, 'b>> {
    blocks.chunk_by(|_, next| Opener::of(next).is_none()).map(Part::new).collect()
}

/// The value and the body of each part with this label.
pub(super) fn labelled<'a, 'b>(
    parts: &[Part<'a, 'b>],
    wanted: Label,
) -> impl DoubleEndedIterator<Item = (&'a str, &'b [Block<'a>])> {
    parts.iter().filter_map(move |part| match part.opener {
        Opener::Label(label, value) if label == wanted => Some((value, part.body)),
        _ => None,
    })
}

impl<'a, 'b> Part<'a, 'b> {
    pub fn heading(&self) -> Option<Heading<'a>> {
        match self.opener {
            Opener::Heading(heading) => Some(heading),
            _ => None,
        }
    }

    fn new(blocks: &'b [Block<'a>]) -> Self {
        match blocks.first().and_then(Opener::of) {
            Some(opener) => Self { opener, blocks, body: &blocks[1..] },
            None => Self { opener: Opener::StartOfFile, blocks, body: blocks },
        }
    }
}

impl<'a> Opener<'a> {
    fn of(block: &Block<'a>) -> Option<Self> {
        match block {
            Block::Heading(heading) => Some(Self::Heading(*heading)),
            Block::Line(line) => split_label(line).map(|(label, value)| Self::Label(label, value)),
            Block::Fence(_) | Block::Break => None,
        }
    }
}

// The labels of `checks.md`. Real packs vary them, so each is known by how it starts.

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
    RubricEntry,
    Fallback,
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
    ("rubric entry", Label::RubricEntry),
    ("rule / rule-id", Label::Unread),
    ("fallback when", Label::Fallback),
];

/// `**Tool (hybrid):** kit` has the name `tool`, the qualifier `(hybrid):` and the value `kit`.
struct Spelling<'a> {
    name: &'static str,
    label: Label,
    qualifier: &'a str,
    value: &'a str,
}

/// The label that opens a line or a list item, and its value on that line.
pub(super) fn split_label(line: &str) -> Option<(Label, &str)> {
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
    (spelling.stands_alone()
        || matches!(spelling.label, Label::Unread | Label::Fallback | Label::RubricEntry))
    .then_some(spelling)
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
