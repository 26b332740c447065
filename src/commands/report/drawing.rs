//! A document as a list of tags and text, before anything in it is highlighted.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use super::html::escape;
use crate::base::DocumentIndex;
use crate::base::path::FilePath;
use crate::config::Container;
use crate::markup::{BlockKind, Document, MarkKind, Origin, Piece};
use crate::render::template::links::{self, Destination};
use crate::sources::standard::Standards;

/// Tags can only be closed in the order in which they were opened, so every drawing is balanced.
#[derive(Default)]
pub(super) struct Drawing<'a> {
    pub strokes: Vec<Stroke<'a>>,
    open: Vec<Element>,
}

pub(super) enum Stroke<'a> {
    /// With its attributes as HTML, each after a space.
    Open(Element, String),
    Close(Element),
    /// An element that has no content and no closing tag.
    Void(&'static str),
    Text(Piece<'a>),
    /// The next `<section>` starts here.
    NewPart,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Block(&'static str),
    Inline(&'static str),
    Link,
}

impl<'a> Drawing<'a> {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_in_link(&self) -> bool {
        self.open.iter().rev().take_while(|open| !open.is_block()).any(|open| *open == Element::Link)
    }

    pub fn open(&mut self, element: Element, attributes: &[(&'static str, &str)]) {
        let written = attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escape(value)));
        self.strokes.push(Stroke::Open(element, written.collect()));
        self.open.push(element);
    }

    /// Closes elements until `depth` are left open.
    pub fn close_to(&mut self, depth: usize) {
        self.strokes.extend(self.open.drain(depth..).rev().map(Stroke::Close));
    }

    pub fn void(&mut self, name: &'static str) {
        self.strokes.push(Stroke::Void(name));
    }

    /// A place to which links may lead.
    pub fn anchor(&mut self, id: &str) {
        let outside = self.depth();
        self.open(Element::Inline("span"), &[("id", id)]);
        self.close_to(outside);
    }

    pub fn text(&mut self, piece: Piece<'a>) {
        self.strokes.push(Stroke::Text(piece));
    }

    /// Text that does not come from the source.
    pub fn filler(&mut self, text: &'static str) {
        self.text(Piece { text, origin: Origin::Unplaced });
    }

    /// Does nothing inside an element, which a part cannot cut in two.
    pub fn new_part(&mut self) {
        if self.open.is_empty() {
            self.strokes.push(Stroke::NewPart);
        }
    }
}

impl Element {
    pub fn name(self) -> &'static str {
        match self {
            Self::Block(name) | Self::Inline(name) => name,
            Self::Link => "a",
        }
    }

    pub fn is_block(self) -> bool {
        matches!(self, Self::Block(_))
    }
}

// Drawing a document that is laid out by hand: each section as it stands, less its page breaks.

const FORM_FEED: char = '\u{C}';

pub(super) fn draw_by_hand<'a>(document: &'a Document, addresses: Addresses<'_>) -> Drawing<'a> {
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

// The ids in the report's view of the standard, and where the standard's links lead there.

/// The documents that the report shows, by their paths, and the anchors of each.
pub(super) struct Shown<'a>(HashMap<&'a FilePath, (DocumentIndex, HashSet<&'a str>)>);

/// Addresses as seen from one document.
#[derive(Clone, Copy)]
pub(super) struct Addresses<'a> {
    pub shown: &'a Shown<'a>,
    pub document: DocumentIndex,
    pub path: &'a FilePath,
}

impl<'a> Shown<'a> {
    pub fn of(standards: &'a Standards) -> Self {
        let documents = standards.documents.iter_enumerated();
        Self(
            documents
                .map(|(index, document)| (document.source.path(), (index, anchors(&document.content))))
                .collect(),
        )
    }
}

impl Addresses<'_> {
    /// The id of one of the document's anchors. The empty anchor is its top.
    pub fn id(self, anchor: &str) -> String {
        id_in(self.document, anchor)
    }

    /// A footnote's name matches in any case. The colon keeps it apart from the anchors.
    pub fn footnote_id(self, name: &str) -> String {
        format!("d{}:{}", usize::from(self.document), name.to_lowercase())
    }

    pub fn footnote_href(self, name: &str) -> String {
        format!("#{}", links::fragment(&self.footnote_id(name)))
    }

    /// Where a link leads, if that is on the web or in the report.
    pub fn href(self, target: &str) -> Option<String> {
        match Destination::of(target, self.path) {
            Destination::Web(url) => Some(links::fragment(url)),
            Destination::Local(path, rest) => {
                let (document, anchors) = self.shown.0.get(&path)?;
                let anchor = rest.split_once('#').map_or("", |(_, anchor)| anchor);
                let decoded = percent_decode_str(anchor).decode_utf8_lossy();
                let found =
                    [anchor, &decoded].into_iter().find(|name| !name.is_empty() && anchors.contains(name));
                // The top of another document is near enough.
                let anchor = found.or((*document != self.document).then_some(""))?;
                Some(format!("#{}", id_in(*document, &links::fragment(anchor))))
            }
            Destination::Unsafe => None,
        }
    }
}

fn anchors(document: &Document) -> HashSet<&str> {
    let of_sections = document.sections.iter().flat_map(|section| section.anchors());
    let of_elements = document.directions.ids.iter().map(|(_, id)| id);
    let of_marks = document.marks.iter().filter_map(|mark| match &mark.kind {
        MarkKind::Anchor { id } => Some(&**id),
        _ => None,
    });
    of_sections.chain(of_elements).map(|id| &**id).chain(of_marks).collect()
}

pub(super) fn id_in(document: DocumentIndex, anchor: &str) -> String {
    format!("d{}-{anchor}", usize::from(document))
}
