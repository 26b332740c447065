//! Highlighting the clauses of a drawing, and the keywords that are in none, and writing it as HTML.

use std::collections::BTreeSet;
use std::ops::Range;

use super::drawing::{Drawing, Element, Stroke};
use super::facts::{AllFacts, Facts};
use super::html::escape;
use crate::base::ClauseIndex;
use crate::base::index::{TiVec, each, index_type};
use crate::config::BuiltInExclusion;
use crate::coverage::Joined;
use crate::markup::{Document, Origin, Piece};
use crate::sources::standard::{Placement, Reason, StandardDocument};

index_type! {
    /// A highlight's position in the order of the source. Of two that start together, the longer is first.
    HighlightIndex
}

pub(super) type Highlights = TiVec<HighlightIndex, Highlight>;

pub(super) struct Highlight {
    pub kind: HighlightKind,
    pub source: Range<usize>,
    /// The `<mark>` tag before each stretch of its text.
    pub opener: String,
    /// The HTML after its text: a clause's disposition, or why a keyword is in no clause.
    pub label: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HighlightKind {
    Clause,
    Keyword,
}

pub(super) fn all_in(joined: &Joined, facts: &AllFacts<'_>, document: &StandardDocument) -> Highlights {
    let standards = &joined.sources().standards;
    let mut highlights: Highlights =
        each(document.clauses.clone()).filter_map(|clause| of_clause(joined, facts, clause)).collect();
    for token in &standards.tokens[document.tokens.clone()] {
        let why = match token.placement {
            Placement::Clause(_) => continue,
            Placement::Unreconciled => "unreconciled",
            Placement::Excluded(exclusion) => match &standards.exclusions[exclusion].reason {
                // Nobody takes a word in an address or a tag for a rule.
                Reason::BuiltIn(BuiltInExclusion::Markup) => continue,
                reason => reason.name(),
            },
        };
        highlights.push(of_keyword(token.span(), why));
    }
    highlights.sort_by_key(|highlight| (highlight.source.start, std::cmp::Reverse(highlight.source.end)));
    highlights
}

fn of_clause(joined: &Joined, facts: &AllFacts<'_>, clause: ClauseIndex) -> Option<Highlight> {
    let covered = &joined.coverage().clauses[clause];
    let Facts { standing, class, .. } = facts.get(covered.id.as_str())?;
    let name = escape(standing);
    let id = escape(covered.id.as_str());
    let number = usize::from(clause);
    Some(Highlight {
        kind: HighlightKind::Clause,
        source: joined.sources().standards.clauses[clause].span.clone(),
        opener: format!("<mark class=\"{class}\" data-c=\"{number}\">"),
        label: format!("<a class=\"label {class}\" data-c=\"{number}\" href=\"#{id}\">{name}</a>"),
    })
}

fn of_keyword(source: Range<usize>, why: &str) -> Highlight {
    Highlight {
        kind: HighlightKind::Keyword,
        source,
        opener: "<mark class=\"excluded\">".to_owned(),
        label: format!("<small class=\"why\">{}</small>", escape(why)),
    }
}

// Finding highlights, which know only their source, in a drawing.

/// The text of a drawing in the order of the source, which in a table may not be the order of reading.
pub(super) struct Places<'a>(Vec<Placed<'a>>);

/// A place between two characters of a drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub stroke: usize,
    /// An offset into that stroke's text.
    pub byte: usize,
}

struct Placed<'a> {
    piece: Piece<'a>,
    stroke: usize,
    /// Of text that is spelt in another way, only the first byte is known.
    source: Range<usize>,
}

impl<'a> Places<'a> {
    pub fn of(drawing: &Drawing<'a>) -> Self {
        let mut all = Vec::new();
        for (index, stroke) in drawing.strokes.iter().enumerate() {
            let Stroke::Text(piece) = *stroke else { continue };
            let source = match piece.origin {
                Origin::Verbatim(start) => start..start + piece.text.len(),
                Origin::Respelt(start) => start..start + 1,
                Origin::Unplaced => continue,
            };
            all.push(Placed { piece, stroke: index, source });
        }
        all.sort_by_key(|placed| placed.source.start);
        Self(all)
    }

    /// Where a highlight starts and ends, if any of its text is drawn.
    pub fn find(&self, highlight: &Highlight) -> Option<Range<Position>> {
        let onward = &self.0[self.count_before(highlight.source.start)..];
        let overlapping = &onward[..onward.partition_point(|placed| placed.starts_by_end_of(highlight))];
        let start = overlapping.first()?.start_at(highlight.source.start);
        let end = overlapping.last()?.end_at(highlight.source.end);
        Some(start.min(end)..start.max(end))
    }

    /// The source to show for highlights in what is not drawn, such as a comment or front matter. It is in order.
    pub fn excerpts(&self, document: &Document, highlights: &Highlights) -> Vec<Range<usize>> {
        let mut excerpts: Vec<Range<usize>> = Vec::new();
        for highlight in highlights.iter().filter(|highlight| self.find(highlight).is_none()) {
            let excerpt = self.excerpt_around(&highlight.source, document);
            match excerpts.last_mut() {
                Some(last) if excerpt.start < last.end => last.end = last.end.max(excerpt.end),
                _ => excerpts.push(excerpt),
            }
        }
        excerpts
    }

    /// The aside or else the line, as far as it is not drawn already.
    fn excerpt_around(&self, hidden: &Range<usize>, document: &Document) -> Range<usize> {
        let around = match document.aside_at(hidden.start) {
            Some(aside) => aside.source.clone(),
            None => document.source.line_span(hidden.start),
        };
        let (before, after) = self.0.split_at(self.count_before(hidden.start));
        let gap_start = before.last().map_or(0, |placed| placed.source.end);
        let gap_end = after.first().map_or(around.end, |placed| placed.source.start);
        let excerpt = around.start.max(gap_start).min(hidden.start)..around.end.min(gap_end).max(hidden.end);
        if document.source.text().get(excerpt.clone()).is_some() { excerpt } else { hidden.clone() }
    }

    /// How many pieces end by this offset of the source.
    fn count_before(&self, offset: usize) -> usize {
        self.0.partition_point(|placed| placed.source.end <= offset)
    }
}

impl Placed<'_> {
    fn starts_by_end_of(&self, highlight: &Highlight) -> bool {
        match (self.piece.origin, highlight.kind) {
            // The source of a clause that ends in an entity stops where the entity starts.
            (Origin::Respelt(start), HighlightKind::Clause) => start <= highlight.source.end,
            _ => self.source.start < highlight.source.end,
        }
    }

    fn start_at(&self, offset: usize) -> Position {
        Position { stroke: self.stroke, byte: self.byte_at(offset).unwrap_or(0) }
    }

    fn end_at(&self, offset: usize) -> Position {
        Position { stroke: self.stroke, byte: self.byte_at(offset).unwrap_or(self.piece.text.len()) }
    }

    /// Where an offset of the source stands in this text, if it does.
    fn byte_at(&self, offset: usize) -> Option<usize> {
        let Origin::Verbatim(start) = self.piece.origin else { return None };
        offset.checked_sub(start).filter(|byte| self.piece.text.is_char_boundary(*byte))
    }
}

// Writing a drawing as HTML, with its highlights.
//
// Each stretch of text between two tags gets its own `<mark>`, so the HTML stays balanced.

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
pub(super) fn painted_parts(drawing: &Drawing<'_>, highlights: &Highlights) -> Vec<String> {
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
