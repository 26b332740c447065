//! Writing a drawing as HTML, with its highlights.
//!
//! Each stretch of text between two tags gets its own `<mark>`, so the HTML stays balanced.

use std::collections::BTreeSet;

use super::drawing::{Drawing, Element, Stroke};
use super::escape;
use super::highlight::{HighlightIndex, HighlightKind, Highlights};
use super::places::{Places, Position};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    position: Position,
    highlight: HighlightIndex,
    side: Side,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Start,
    End,
}

struct Painter<'a> {
    highlights: &'a Highlights,
    parts: Vec<String>,
    /// The part that is being written.
    html: String,
    /// The highlights that have started and not ended. The last of them is the one that is seen.
    started: BTreeSet<HighlightIndex>,
    /// The highlight whose `<mark>` is open.
    marked: Option<HighlightIndex>,
    /// Clauses that have ended. Their labels are links, and so wait for the end of any link.
    unlabelled: Vec<HighlightIndex>,
    is_in_link: bool,
}

/// The HTML of each part that has any.
pub(super) fn parts(drawing: &Drawing<'_>, highlights: &Highlights) -> Vec<String> {
    let mut painter = Painter {
        highlights,
        parts: Vec::new(),
        html: String::new(),
        started: BTreeSet::new(),
        marked: None,
        unlabelled: Vec::new(),
        is_in_link: false,
    };
    let mut edges = edges(drawing, highlights).into_iter().peekable();
    for (index, stroke) in drawing.strokes.iter().enumerate() {
        match stroke {
            Stroke::Text(piece) => {
                let mut done = 0;
                while let Some(edge) = edges.next_if(|edge| edge.position.stroke == index) {
                    painter.text(&piece.text[done..edge.position.byte]);
                    painter.edge(edge);
                    done = edge.position.byte;
                }
                painter.text(&piece.text[done..]);
            }
            Stroke::Open(element, attributes) => painter.open(*element, attributes),
            Stroke::Close(element) => painter.close(*element),
            Stroke::Void(name) => painter.open(Element::Inline(name), ""),
            Stroke::NewPart => painter.end_part(),
        }
    }
    for edge in edges {
        painter.edge(edge);
    }
    painter.end_part();
    painter.parts
}

/// In order. A highlight that is nowhere in the drawing still gets its label, at the very end.
fn edges(drawing: &Drawing<'_>, highlights: &Highlights) -> Vec<Edge> {
    let places = Places::of(drawing);
    let very_end = Position { stroke: drawing.strokes.len(), byte: 0 };
    let mut edges = Vec::new();
    for (index, highlight) in highlights.iter_enumerated() {
        let found = places.find(highlight).unwrap_or(very_end..very_end);
        edges.push(Edge { position: found.start, highlight: index, side: Side::Start });
        edges.push(Edge { position: found.end, highlight: index, side: Side::End });
    }
    edges.sort_unstable();
    edges
}

impl Painter<'_> {
    fn open(&mut self, element: Element, attributes: &str) {
        self.end_mark();
        self.write_labels();
        self.html.extend(["<", element.name(), attributes, ">"]);
        if element == Element::Link {
            self.is_in_link = true;
        }
    }

    /// A label stands outside the emphasis that ends with its clause, but inside the block.
    fn close(&mut self, element: Element) {
        self.end_mark();
        if element.is_block() {
            self.write_labels();
        }
        self.html.extend(["</", element.name(), ">"]);
        match element {
            Element::Inline(_) => {}
            // It keeps the words of two blocks apart for a program that strips the tags.
            Element::Block(_) => self.html.push('\n'),
            Element::Link => self.is_in_link = false,
        }
    }

    fn end_part(&mut self) {
        self.end_mark();
        self.write_labels();
        if !self.html.is_empty() {
            self.parts.push(std::mem::take(&mut self.html));
        }
    }

    fn edge(&mut self, edge: Edge) {
        if edge.side == Side::Start {
            self.started.insert(edge.highlight);
            return;
        }
        self.started.remove(&edge.highlight);
        self.end_mark();
        let highlight = &self.highlights[edge.highlight];
        match highlight.kind {
            HighlightKind::Clause => self.unlabelled.push(edge.highlight),
            HighlightKind::Keyword => self.html.push_str(&highlight.label),
        }
    }

    /// The indentation and the ending of a line stay unmarked.
    fn text(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            self.write_labels();
            let content = line.trim_end_matches('\n');
            let words = if self.html.ends_with('\n') { content.trim_start() } else { content };
            self.write(&content[..content.len() - words.len()], None);
            self.write(words, self.started.last().copied());
            self.write(&line[content.len()..], None);
        }
    }

    fn write(&mut self, text: &str, highlight: Option<HighlightIndex>) {
        if text.is_empty() {
            return;
        }
        if self.marked != highlight {
            self.end_mark();
            self.html.push_str(highlight.map_or("", |index| &self.highlights[index].opener));
            self.marked = highlight;
        }
        self.html.push_str(&escape(text));
    }

    fn end_mark(&mut self) {
        if self.marked.take().is_some() {
            self.html.push_str("</mark>");
        }
    }

    fn write_labels(&mut self) {
        if self.is_in_link {
            return;
        }
        for clause in self.unlabelled.drain(..) {
            self.html.push_str(&self.highlights[clause].label);
        }
    }
}
