//! What a reader sees in a line besides its plain text: emphasis, links, images and the like.

use std::mem::discriminant;
use std::ops::Range;

use super::{BlockIndex, Document, Piece, TextOffset, TextSpan};
use crate::base::index::{TiVec, each, index_type};

index_type! {
    /// A mark's position in reading order. Each comes before those that it holds.
    MarkIndex
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    /// The plain text that it covers. If it holds no prose, this is empty and says where it stands.
    pub text: TextSpan,
    pub source: Range<usize>,
    /// The mark directly around it.
    pub parent: Option<MarkIndex>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Emphasis,
    Strong,
    /// Its plain text has backticks at either end, which a reader does not see.
    Code,
    Struck,
    Link {
        target: Box<str>,
    },
    /// The marks in it are its alt text.
    Image {
        target: Box<str>,
    },
    FootnoteReference {
        name: Box<str>,
    },
    /// A place to which links may lead.
    Anchor {
        id: Box<str>,
    },
    HardBreak,
    /// A line across the page that, unlike [`BlockKind::Rule`](super::BlockKind::Rule), parts no clause from its stem.
    Rule,
    /// Words that are seen but are no prose, and so are not in the plain text: a heading's, struck ones, alt text.
    Words(Box<str>),
}

impl MarkKind {
    /// Whether it shows something of its own, as opposed to styling the plain text.
    pub(super) fn stands_apart(&self) -> bool {
        matches!(self, Self::Struck | Self::Image { .. } | Self::FootnoteReference { .. })
    }
}

impl Document {
    /// The name in a [`BlockKind::FootnoteLabel`](super::BlockKind::FootnoteLabel).
    pub fn footnote_name(&self, label: BlockIndex) -> String {
        let mut name = String::new();
        for mark in &self.marks[self.blocks[label].marks.clone()] {
            if let MarkKind::Words(words) = &mark.kind {
                name.push_str(words);
            }
        }
        name
    }
}

// Recording marks while a document is built, so that they nest whatever the source does.

/// A mark that lies deeper covers nothing. That keeps the search for an opener short.
const DEEPEST_MARK: usize = 32;

pub(super) struct Marking {
    pub marks: TiVec<MarkIndex, Mark>,
    /// Outermost first.
    open: Vec<MarkIndex>,
    /// The first mark that no block has taken yet.
    first_untaken: MarkIndex,
    /// The first mark after the last space.
    first_after_space: MarkIndex,
}

impl Marking {
    pub fn new() -> Self {
        let first = MarkIndex::from(0);
        Self { marks: TiVec::new(), open: Vec::new(), first_untaken: first, first_after_space: first }
    }

    pub fn add(&mut self, kind: MarkKind, at: TextOffset, source: Range<usize>) -> MarkIndex {
        let parent = self.open.last().copied();
        self.marks.push_and_get_key(Mark { kind, text: at.to(at), source, parent })
    }

    pub fn open(&mut self, kind: MarkKind, at: TextOffset, source: Range<usize>) {
        let mark = self.add(kind, at, source);
        if self.open.len() < DEEPEST_MARK {
            self.open.push(mark);
        }
    }

    /// Closes the innermost open mark of this kind, if there is one, and all that is open in it.
    pub fn close(&mut self, kind: &MarkKind, at: TextOffset, source_end: usize) {
        let is_sought = |mark: &MarkIndex| discriminant(&self.marks[*mark].kind) == discriminant(kind);
        if let Some(depth) = self.open.iter().rposition(is_sought) {
            self.close_to(depth, at, source_end);
        }
    }

    pub fn has_untaken(&self) -> bool {
        self.first_untaken < self.marks.next_key()
    }

    /// Closes all marks, and returns those since the last call.
    pub fn take(&mut self, at: TextOffset, source_end: usize) -> Range<MarkIndex> {
        self.close_to(0, at, source_end);
        let end = self.marks.next_key();
        std::mem::replace(&mut self.first_untaken, end)..end
    }

    pub fn note_space(&mut self) {
        self.first_after_space = self.marks.next_key();
    }

    /// A space enters the plain text only with the next word, so the marks in between have to move past it.
    pub fn move_past_space(&mut self, after_space: TextOffset) {
        for mark in &mut self.marks[self.first_after_space..] {
            mark.text = after_space.to(after_space);
        }
    }

    fn close_to(&mut self, depth: usize, at: TextOffset, source_end: usize) {
        for index in self.open.drain(depth..) {
            let mark = &mut self.marks[index];
            mark.text.end = at;
            mark.source.end = mark.source.end.max(source_end);
        }
    }
}

// A paragraph or a heading as a reader meets it: text, and marks that start and end around it.

/// Every start has its end, and they nest.
#[derive(Clone, Copy, Debug)]
pub enum Inline<'a> {
    Start(&'a Mark),
    Text(Piece<'a>),
    End,
}

struct Walk<'a> {
    document: &'a Document,
    inlines: Vec<Inline<'a>>,
    /// Outermost first.
    open: Vec<MarkIndex>,
    /// The plain text that is still to come.
    rest: TextSpan,
}

impl Document {
    /// What is seen in a block that holds no other blocks.
    pub fn inlines(&self, block: BlockIndex) -> Vec<Inline<'_>> {
        let block = &self.blocks[block];
        Walk::through(self, block.text, block.marks.clone())
    }

    /// What is seen in one of [`Document::wordless_paragraphs`].
    pub fn wordless_inlines(&self, marks: Range<MarkIndex>) -> Vec<Inline<'_>> {
        let start = TextOffset::default();
        Walk::through(self, start.to(start), marks)
    }
}

impl<'a> Walk<'a> {
    fn through(document: &'a Document, text: TextSpan, marks: Range<MarkIndex>) -> Vec<Inline<'a>> {
        let mut walk = Self { document, inlines: Vec::new(), open: Vec::new(), rest: text };
        for mark in each(marks) {
            walk.end_marks_in(document.marks[mark].parent);
            walk.start_mark(mark);
        }
        walk.end_marks_in(None);
        walk.text_up_to(text.end);
        walk.inlines
    }

    fn start_mark(&mut self, index: MarkIndex) {
        let mark = &self.document.marks[index];
        self.text_up_to(mark.text.start);
        if let MarkKind::Words(words) = &mark.kind {
            let pieces = self.document.aligned(words, mark.source.clone());
            self.inlines.extend(pieces.into_iter().map(Inline::Text));
            return;
        }
        self.inlines.push(Inline::Start(mark));
        self.open.push(index);
        self.advance_to(self.seen_text(mark).start);
    }

    fn end_marks_in(&mut self, parent: Option<MarkIndex>) {
        while let Some(index) = self.open.pop_if(|innermost| Some(*innermost) != parent) {
            let mark = &self.document.marks[index];
            self.text_up_to(self.seen_text(mark).end);
            self.advance_to(mark.text.end);
            self.inlines.push(Inline::End);
        }
    }

    /// A mark's text, less the backticks of code and the space that pads them.
    fn seen_text(&self, mark: &Mark) -> TextSpan {
        if mark.kind != MarkKind::Code {
            return mark.text;
        }
        let whole = &self.document.text[mark.text];
        let onward = whole.trim_start_matches('`');
        let start = whole.len() - onward.len();
        let code = onward.trim_end_matches('`');
        let is_padded = code.len() > "  ".len() && code.starts_with(' ') && code.ends_with(' ');
        let padding = if is_padded { " ".len() } else { 0 };
        mark.text.part(start + padding..start + code.len() - padding)
    }

    fn text_up_to(&mut self, end: TextOffset) {
        let passed = self.advance_to(end);
        if !passed.is_empty() {
            self.inlines.extend(self.document.prose_pieces(passed).into_iter().map(Inline::Text));
        }
    }

    /// Returns the text that it passes.
    fn advance_to(&mut self, offset: TextOffset) -> TextSpan {
        let passed = self.rest.start.to(offset.clamp(self.rest.start, self.rest.end));
        self.rest.start = passed.end;
        passed
    }
}
