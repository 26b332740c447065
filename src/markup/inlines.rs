//! A paragraph or a heading as a reader meets it: text, and marks that start and end around it.

use std::ops::Range;

use super::{BlockIndex, Document, Mark, MarkIndex, MarkKind, Piece, TextOffset, TextSpan};
use crate::base::index::each;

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
