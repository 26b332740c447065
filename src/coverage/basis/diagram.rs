//! Diagrams in plain text, in which it matters where each thing stands.

use memchr_n::MemchrN;

use crate::base::text::Signs;
use crate::config::Container;
use crate::markup::lines::plain_lines;
use crate::markup::{BlockIndex, BlockKind, Document, Typesetting};

/// Prose has none of these.
const STROKES: [&str; 5] = ["|", "---", "+-+", "->", "<-"];
/// Nor has it so wide a gap, which parts columns.
const GAP: &str = "    ";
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
        all.filter(|(_, line)| !line.trim().is_empty())
    };
    let is_printed = |(at, line): &(usize, &str)| {
        document.aside_at(start + at + line.len() - line.trim_start().len()).is_none()
    };
    let is_drawing = match block.kind {
        BlockKind::Row => source.text()[source.line_span(start.saturating_sub(1))].contains(RULER),
        BlockKind::Paragraph if !block.within.holds(Container::Table) => {
            lines().any(|line| is_drawn(line.1) && is_printed(&line))
        }
        _ => false,
    };
    is_drawing
        .then(|| lines().filter(is_printed).map(|(_, line)| skeleton(line)).collect::<Vec<_>>().join("\n"))
}

fn is_drawn(line: &str) -> bool {
    static FIRST_SIGNS: Signs =
        Signs::new(|| STROKES.iter().map(|stroke| stroke.as_bytes()[0]).collect::<MemchrN>());
    let line = line.trim();
    let starts_stroke = |at: usize| STROKES.iter().any(|stroke| line[at..].starts_with(stroke));
    FIRST_SIGNS.iter(line.as_bytes()).any(starts_stroke) || line.contains(GAP)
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
