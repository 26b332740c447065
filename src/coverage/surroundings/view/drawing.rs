//! Diagrams in plain text, in which it matters where each thing stands.

use crate::base::Digest;
use crate::config::Container;
use crate::markup::lines::plain_lines;
use crate::markup::{BlockIndex, BlockKind, Document, Typesetting};

/// Prose has none of these. Four spaces are a gap between columns.
const STROKES: [&str; 6] = ["---", "+-+", "->", "<-", "|", "    "];
/// The border of a packet's diagram, where a table has a plain line. Its cells' widths are numbers of bits.
const RULER: &str = "+-+-+";

/// A digest of the columns of a paragraph or a row, if it is part of a drawing.
pub(super) fn layout(document: &Document, index: BlockIndex) -> Option<Digest> {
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
