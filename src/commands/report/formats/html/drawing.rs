//! A document as a list of tags and text, before anything in it is highlighted.

use super::escape;
use crate::markup::{Origin, Piece};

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
