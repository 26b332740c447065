//! What a reader gets from a line besides its prose: targets, footnotes, alt text and struck words.

use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;

use super::cuts::{Cuts, Uncut};
use super::view::{self, Frames};
use crate::base::index::each;
use crate::base::phrase::shorten;
use crate::base::text::fold;
use crate::base::{Digest, composed_text};
use crate::config::Container;
use crate::markup::lines::plain_lines;
use crate::markup::{Block, BlockIndex, BlockKind, Document, Mark, MarkKind, Typesetting};

/// What each footnote says, by its name in lower case.
pub(super) type Footnotes = HashMap<String, String>;

/// The marks of a block that start in some bytes of its text, or at their end.
pub(super) fn starting_in<'a>(document: &'a Document, block: BlockIndex, bytes: &Range<usize>) -> &'a [Mark] {
    let block = &document.blocks[block];
    let marks = &document.marks[block.marks.clone()].raw;
    let onward = &marks[marks.partition_point(|mark| offset_in(block, mark) < bytes.start)..];
    &onward[..onward.partition_point(|mark| offset_in(block, mark) <= bytes.end)]
}

/// Where a mark starts in its block's text.
pub(super) fn offset_in(block: &Block, mark: &Mark) -> usize {
    mark.text.start.max(block.text.start) - block.text.start
}

/// The marks in words. It is empty if they only style the text.
pub(super) fn describe<'a>(
    document: &Document,
    marks: impl IntoIterator<Item = &'a Mark>,
    footnotes: &Footnotes,
) -> String {
    let mut words = String::new();
    for mark in marks {
        let _ = match &mark.kind {
            // An address reads the same with and without its angle brackets.
            MarkKind::Link { target } if document.text[mark.text] == **target => Ok(()),
            MarkKind::Link { target } => write!(words, " <{target}> "),
            MarkKind::Image { target } => write!(words, " !<{target}> "),
            MarkKind::Struck => write!(words, " ~~ "),
            MarkKind::FootnoteReference { name } => {
                write!(words, " [^{}] ", footnotes.get(&name.to_lowercase()).map_or("", String::as_str))
            }
            MarkKind::Words(_) if names_a_footnote(document, mark) => Ok(()),
            MarkKind::Words(own) => write!(words, "{own}"),
            MarkKind::Emphasis
            | MarkKind::Strong
            | MarkKind::Code
            | MarkKind::Anchor { .. }
            | MarkKind::HardBreak
            | MarkKind::Rule => Ok(()),
        };
    }
    fold(&words)
}

/// Like a heading's number, a footnote's name is formatting.
fn names_a_footnote(document: &Document, words: &Mark) -> bool {
    words
        .parent
        .is_some_and(|parent| matches!(document.marks[parent].kind, MarkKind::FootnoteReference { .. }))
}

// What each footnote says, so that it can be seen where it is cited.

/// In characters. A digest stands for the rest, since one footnote may be cited very often.
const LONGEST_FOOTNOTE: usize = 80;

/// Footnotes may cite each other to any depth, and in a circle. So one that cites another answers for all that are
/// cited in that way.
pub(super) fn footnotes_of(document: &Document, frames: &Frames, cuts: &Cuts) -> Footnotes {
    let mut own_words = with_inner(&Footnotes::default(), document, frames, cuts);
    let blocks = labels(document).flat_map(|label| each(view::footnote(document, label)));
    let marks = blocks.flat_map(|block| &document.marks[document.blocks[block].marks.clone()]);
    let cited = marks.filter_map(|mark| match &mark.kind {
        MarkKind::FootnoteReference { name } => own_words.get(&name.to_lowercase()).map(String::as_str),
        _ => None,
    });
    let mut cited: Vec<&str> = cited.collect();
    if cited.is_empty() {
        return own_words;
    }
    cited.sort_unstable();
    let all_cited = format!(" {}", Digest::of(cited));
    own_words.values_mut().for_each(|says| says.push_str(&all_cited));
    with_inner(&own_words, document, frames, cuts)
}

/// `inner` stands for the footnotes that each one cites.
fn with_inner(inner: &Footnotes, document: &Document, frames: &Frames, cuts: &Cuts) -> Footnotes {
    let mut footnotes = Footnotes::default();
    for label in labels(document) {
        let mut remains = Uncut::default();
        for block in each(view::footnote(document, label)) {
            remains.add(document, block, frames.get(block).digest, cuts.of(block), inner);
        }
        let digest = Digest::of([&*composed_text(&remains.words)]);
        let says = format!("{} {digest}", shorten(&remains.words, LONGEST_FOOTNOTE));
        footnotes.entry(document.footnote_name(label).to_lowercase()).or_insert(says);
    }
    footnotes
}

fn labels(document: &Document) -> impl Iterator<Item = BlockIndex> {
    document.blocks.keys().filter(|block| document.kind(*block) == BlockKind::FootnoteLabel)
}

// Diagrams in plain text, in which it matters where each thing stands.

/// Prose has none of these. Four spaces are a gap between columns.
const STROKES: [&str; 6] = ["---", "+-+", "->", "<-", "|", "    "];
/// The border of a packet's diagram, where a table has a plain line. Its cells' widths are numbers of bits.
const RULER: &str = "+-+-+";

/// A digest of the columns of a paragraph or a row, if it is part of a drawing.
pub(super) fn diagram_layout(document: &Document, index: BlockIndex) -> Option<Digest> {
    if document.typesetting != Typesetting::ByHand {
        return None;
    }
    let block = &document.blocks[index];
    let source = &document.source;
    let start = source.line_span(block.source.start).start;
    let lines = || {
        let all = plain_lines(source.text().get(start..block.source.end).unwrap_or_default());
        let printed = all.filter(|(at, line)| {
            let is_furniture = document.aside_at(start + at + line.len() - line.trim_start().len()).is_some();
            !line.trim().is_empty() && !is_furniture
        });
        printed.map(|(_, line)| line)
    };
    let is_drawing = match block.kind {
        BlockKind::Row => source.text()[source.line_span(start.saturating_sub(1))].contains(RULER),
        BlockKind::Paragraph if !block.within.holds(Container::Table) => lines().any(is_drawn),
        _ => false,
    };
    is_drawing.then(|| Digest::of([lines().map(skeleton).collect::<Vec<_>>().join("\n").as_str()]))
}

fn is_drawn(line: &str) -> bool {
    STROKES.iter().any(|stroke| line.trim().contains(stroke))
}

/// The line with only its bars, and an `x` where words start after a gap.
fn skeleton(line: &str) -> String {
    let follows_gap = |at: usize| at < "  ".len() || line[..at].ends_with("  ");
    let marked = line.char_indices().map(|(at, c)| match c {
        '|' => '|',
        _ if c != ' ' && follows_gap(at) => 'x',
        _ => ' ',
    });
    marked.collect::<String>().trim_end().to_owned()
}
