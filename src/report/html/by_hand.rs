//! Drawing a document that is laid out by hand: each section as it stands, less its page breaks.

use std::ops::Range;

use super::addresses::Addresses;
use super::drawing::{Drawing, Element};
use crate::document::Document;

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
        let lines = document.source_piece(start..start + onward.trim_end().len());
        if lines.text.is_empty() {
            continue;
        }
        if drawing.depth() == 0 {
            drawing.open(Element::Block("pre"), &[("class", "plain")]);
        } else {
            drawing.filler("\n\n");
        }
        drawing.text(lines);
    }
    drawing.close_to(0);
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
