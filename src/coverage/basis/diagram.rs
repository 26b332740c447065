//! Diagrams in plain text, in which it matters where each thing stands.

use std::sync::LazyLock;

use regex::Regex;

use crate::config::Container;
use crate::markup::lines::plain_lines;
use crate::markup::{BlockIndex, BlockKind, Document, Typesetting};

/// Prose has none of these. Four spaces are a gap between columns.
static STROKES: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"---|\+-\+|->|<-|\||    ").ok());
/// The border of a packet's diagram, where a table has a plain line. Its cells' widths are numbers of bits.
const RULER: &str = "+-+-+";

/// The columns of a paragraph or a row, if it is part of a drawing.
pub fn diagram(document: &Document, index: BlockIndex) -> Option<String> {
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
    let is_drawn = |line: &str| STROKES.as_ref().is_some_and(|strokes| strokes.is_match(line.trim()));
    let is_drawing = match block.kind {
        BlockKind::Row => source.text()[source.line_span(start.saturating_sub(1))].contains(RULER),
        BlockKind::Paragraph if !block.within.holds(Container::Table) => lines().any(is_drawn),
        _ => false,
    };
    is_drawing.then(|| lines().map(skeleton).collect::<Vec<_>>().join("\n"))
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
