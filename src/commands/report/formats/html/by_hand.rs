//! Drawing a document that is laid out by hand: each section as it stands, less its page breaks.

use std::ops::Range;

use super::addresses::Addresses;
use super::drawing::{Drawing, Element};
use crate::config::Container;
use crate::markup::{BlockKind, Document};

const FORM_FEED: char = '\u{C}';

pub(super) fn draw<'a>(document: &'a Document, addresses: Addresses<'_>) -> Drawing<'a> {
    let mut drawing = Drawing::default();
    let mut start = 0;
    for section in &document.sections {
        part(document, start..section.start, &mut drawing);
        drawing.new_part();
        drawing.anchor(&addresses.id(&section.anchor));
        start = section.start;
    }
    part(document, start..document.source.text().len(), &mut drawing);
    drawing
}

fn part<'a>(document: &'a Document, source: Range<usize>, drawing: &mut Drawing<'a>) {
    for page in pages(document, source) {
        let written = document.source_piece(page.clone()).text;
        let onward = written.trim_start_matches(['\n', FORM_FEED]);
        let start = page.end - onward.len();
        let lines = start..start + onward.trim_end().len();
        if lines.is_empty() {
            continue;
        }
        if drawing.depth() == 0 {
            drawing.open(Element::Block("pre"), &[("class", "plain")]);
        } else {
            drawing.filler("\n\n");
        }
        draw_lines(document, lines, drawing);
    }
    drawing.close_to(0);
}

/// Sets paragraphs and headings apart, so that a narrow screen can wrap them anew.
fn draw_lines<'a>(document: &'a Document, lines: Range<usize>, drawing: &mut Drawing<'a>) {
    let begun = document.blocks.partition_point(|block| block.source.start <= lines.start);
    let first = usize::from(begun).saturating_sub(1);
    let mut done = lines.start;
    for block in document.blocks.raw[first..].iter().take_while(|block| block.source.start < lines.end) {
        let class = match block.kind {
            BlockKind::Heading { .. } => "title",
            kind if kind.is_prose() && !block.within.holds(Container::Table) => "prose",
            _ => continue,
        };
        let start = document.source.line_span(block.source.start).start.max(done);
        let end = block.source.end.min(lines.end);
        if start < end {
            draw_text(document, done..start, drawing);
            let outside = drawing.depth();
            drawing.open(Element::Inline("span"), &[("class", class)]);
            draw_text(document, start..end, drawing);
            drawing.close_to(outside);
            done = end;
        }
    }
    draw_text(document, done..lines.end, drawing);
}

fn draw_text<'a>(document: &'a Document, source: Range<usize>, drawing: &mut Drawing<'a>) {
    if !source.is_empty() {
        drawing.text(document.source_piece(source));
    }
}

/// What lies between the page headers and footers in this source.
fn pages(document: &Document, source: Range<usize>) -> Vec<Range<usize>> {
    let first = document.furniture.partition_point(|line| line.start < source.start);
    let mut pages = Vec::new();
    let mut start = source.start;
    for line in document.furniture[first..].iter().take_while(|line| line.start < source.end) {
        pages.push(start..line.start);
        start = line.end;
    }
    pages.push(start..source.end);
    pages
}
