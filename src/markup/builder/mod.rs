//! Building a document, block by block and word by word. Every reader goes through this.

mod words;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use self::words::Spacing;
use super::directions::Directions;
use super::marking::Marking;
use super::section::{Anchoring, Outline};
use super::{
    Aside, Block, BlockIndex, BlockKind, Closure, Code, CodeIndex, Document, MarkIndex, MarkKind,
    NESTING_LIMIT, PlainText, Run, TextOffset, TextSpan, TooDeep, Typesetting, Within,
};
use crate::base::finding::Source;
use crate::base::index::TiVec;
use crate::base::text::fold;
use crate::base::{Text, shared_text};
use crate::config::{BuiltInExclusion, Syntax};
pub use words::is_invisible;

/// A table, its row and its cell are one level to a reader. No level has more blocks.
const MOST_BLOCKS_IN_A_LEVEL: usize = 3;

pub(super) struct Builder {
    source: Arc<Source>,
    text: PlainText,
    blocks: TiVec<BlockIndex, Block>,
    outline: Outline,
    code_blocks: TiVec<CodeIndex, Code>,
    runs: Vec<Run>,
    code_spans: Vec<TextSpan>,
    marking: Marking,
    wordless_paragraphs: Vec<Range<MarkIndex>>,
    asides: Vec<Aside>,
    furniture: Vec<Range<usize>>,
    components: Vec<Range<usize>>,
    typesetting: Typesetting,
    stated_title: Option<Text>,
    /// The containers that are open, outermost first.
    open: Vec<BlockIndex>,
    /// Where the words of the next paragraph start. It starts with its first word, so none is ever empty.
    paragraph_start: Option<TextOffset>,
    /// The source of the next paragraph's words and markup so far.
    paragraph_source: Option<Range<usize>>,
    spacing: Spacing,
}

/// Blocks.
impl Builder {
    pub fn new(source: &Arc<Source>) -> Self {
        Self {
            source: Arc::clone(source),
            text: PlainText::default(),
            blocks: TiVec::new(),
            outline: Outline::default(),
            code_blocks: TiVec::new(),
            runs: Vec::new(),
            code_spans: Vec::new(),
            marking: Marking::new(),
            wordless_paragraphs: Vec::new(),
            asides: Vec::new(),
            furniture: Vec::new(),
            components: Vec::new(),
            typesetting: Typesetting::Flowed,
            stated_title: None,
            open: Vec::new(),
            paragraph_start: None,
            paragraph_source: None,
            spacing: Spacing::None,
        }
    }

    pub fn finish(mut self) -> Document {
        self.close_to(0);
        // An aside within another, such as a link in a heading, gives way to the outer one.
        self.asides.sort_by_key(|aside| (aside.source.start, Reverse(aside.source.end)));
        self.asides.dedup_by(|inner, outer| inner.source.end <= outer.source.end);
        self.components.sort_by_key(|component| component.start);
        Document {
            source: self.source,
            text: self.text,
            blocks: self.blocks,
            sections: self.outline.sections,
            code_blocks: self.code_blocks,
            runs: self.runs,
            code_spans: self.code_spans,
            marks: self.marking.marks,
            wordless_paragraphs: self.wordless_paragraphs,
            asides: self.asides,
            furniture: self.furniture,
            components: self.components,
            typesetting: self.typesetting,
            syntax: Syntax::Markdown,
            directions: Directions::default(),
            inherited_conditions: Vec::new(),
            stated_title: self.stated_title,
        }
    }

    pub fn set_typesetting(&mut self, typesetting: Typesetting) {
        self.typesetting = typesetting;
    }

    pub fn set_title(&mut self, title: Option<&str>) {
        self.stated_title = title.map(fold).filter(|title| !title.is_empty()).as_deref().map(shared_text);
    }

    /// How many containers are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn next_block(&self) -> BlockIndex {
        self.blocks.next_key()
    }

    /// The kinds of the open containers, outermost first.
    pub fn open_kinds(&self) -> impl DoubleEndedIterator<Item = BlockKind> + ExactSizeIterator {
        self.open.iter().map(|index| self.blocks[*index].kind)
    }

    /// Opens a container. Its source grows to cover all that is added to it.
    pub fn open(&mut self, kind: BlockKind, source: Range<usize>) -> Result<(), TooDeep> {
        if self.would_be_too_deep(kind) {
            return Err(TooDeep(source.start));
        }
        self.add(kind, source);
        self.open.extend(self.blocks.last_key());
        Ok(())
    }

    /// Closes containers until `depth` are left open.
    pub fn close_to(&mut self, depth: usize) {
        self.end_paragraph();
        while self.depth() > depth
            && let Some(index) = self.open.pop()
        {
            self.blocks[index].end = self.blocks.next_key();
            self.blocks[index].text.end = self.text.end();
            self.blocks[index].marks.end = self.marking.marks.next_key();
            self.extend_container(self.blocks[index].source.clone());
        }
    }

    /// Makes the innermost open container cover this source.
    pub fn extend_container(&mut self, source: Range<usize>) {
        if let Some(index) = self.open.last() {
            cover(&mut self.blocks[*index].source, source);
        }
    }

    /// Adds a block that has no words of its own.
    pub fn add(&mut self, kind: BlockKind, source: Range<usize>) {
        self.end_paragraph();
        self.add_with_marks(kind, source);
    }

    pub fn footnote_label(&mut self, name: &str, source: Range<usize>) {
        self.end_paragraph();
        self.aside_words(name, source.clone());
        self.add_with_marks(BlockKind::FootnoteLabel, source);
    }

    /// Adds a heading. The marks since the last paragraph ended are how it looks; without any, it looks like `text`.
    pub fn heading(&mut self, source: Range<usize>, depth: usize, text: &str, anchoring: Anchoring) {
        let section = self.outline.add(source.start, depth, text, anchoring);
        let depth = u8::try_from(depth).unwrap_or(u8::MAX);
        if self.paragraph_start.is_some() {
            self.end_paragraph();
        }
        if !self.marking.has_untaken() {
            self.aside_words(text, source.clone());
        }
        self.add_with_marks(BlockKind::Heading { section, depth }, source.clone());
        self.aside(source, BuiltInExclusion::Heading);
    }

    pub fn code(&mut self, source: Range<usize>, inner_source: Range<usize>, content: &str) {
        let code = Code::new(inner_source, content, self.source.text());
        let index = self.code_blocks.push_and_get_key(code);
        self.add(BlockKind::Code(index), source);
    }

    pub fn end_paragraph(&mut self) {
        self.end_paragraph_as(BlockKind::Paragraph);
    }

    pub fn end_paragraph_as(&mut self, kind: BlockKind) {
        self.spacing = Spacing::None;
        let source = self.paragraph_source.take().unwrap_or_default();
        let marks = self.marking.take(self.text.end(), source.end);
        if let Some(start) = self.paragraph_start.take() {
            self.push_block(kind, source, start.to(self.text.end()), marks);
            self.text.push("\n");
        } else if !marks.is_empty() {
            self.wordless_paragraphs.push(marks);
        }
    }

    /// Makes a term of the paragraph that has just ended.
    pub fn mark_term(&mut self) {
        if let Some(last) = self.blocks.last_mut()
            && last.kind == BlockKind::Paragraph
        {
            last.kind = BlockKind::Term;
        }
    }

    pub fn aside(&mut self, source: Range<usize>, reason: BuiltInExclusion) {
        self.aside_with(source, reason, Closure::Closed);
    }

    pub fn aside_with(&mut self, source: Range<usize>, reason: BuiltInExclusion, closure: Closure) {
        if !source.is_empty() {
            self.asides.push(Aside { source, reason, within: self.within(), closure });
        }
    }

    pub fn furniture(&mut self, source: Range<usize>) {
        self.aside(source.clone(), BuiltInExclusion::Markup);
        self.furniture.push(source);
    }

    pub fn component(&mut self, source: Range<usize>) {
        self.components.push(source);
    }

    /// Adds a block without prose, which takes the marks since the last paragraph ended.
    fn add_with_marks(&mut self, kind: BlockKind, source: Range<usize>) {
        let here = self.text.end();
        let marks = self.marking.take(here, source.end);
        self.end_paragraph();
        self.push_block(kind, source, here.to(here), marks);
    }

    fn push_block(&mut self, kind: BlockKind, source: Range<usize>, text: TextSpan, marks: Range<MarkIndex>) {
        // Markdown's parser counts the blank lines after a block as part of it.
        let written = self.source.text().as_bytes().get(source.clone()).unwrap_or_default();
        let source = source.start..source.start + written.trim_ascii_end().len();
        self.extend_container(source.clone());
        let end = self.blocks.next_key().next();
        let within = self.within().entering(kind);
        self.blocks.push(Block { kind, source, text, marks, end, within });
    }

    fn would_be_too_deep(&self, kind: BlockKind) -> bool {
        if self.depth() < NESTING_LIMIT {
            return false;
        }
        let is_level =
            |kind: &BlockKind| !matches!(kind, BlockKind::List(_) | BlockKind::Table | BlockKind::Row);
        self.depth() >= MOST_BLOCKS_IN_A_LEVEL * NESTING_LIMIT
            || self.open_kinds().chain([kind]).filter(is_level).count() > NESTING_LIMIT
    }

    fn within(&self) -> Within {
        self.open.last().map_or_else(Within::default, |index| self.blocks[*index].within)
    }
}

/// Marks. The end of a paragraph closes those that are still open.
impl Builder {
    pub fn open_mark(&mut self, kind: MarkKind, source_start: usize) {
        self.keep_space_before(&kind);
        self.marking.open(kind, self.text.end(), source_start..source_start);
    }

    /// Closes the innermost open mark of this kind, whatever its target.
    pub fn close_mark(&mut self, kind: &MarkKind, source_end: usize) {
        self.marking.close(kind, self.text.end(), source_end);
    }

    /// Adds a mark that holds nothing.
    pub fn mark(&mut self, kind: MarkKind, source: Range<usize>) {
        self.keep_space_before(&kind);
        self.marking.add(kind, self.text.end(), source);
    }

    /// Adds a mark that holds only words that are no prose.
    pub fn mark_with_words(&mut self, kind: MarkKind, words: &str, source: Range<usize>) {
        self.open_mark(kind.clone(), source.start);
        self.aside_words(words, source.clone());
        self.close_mark(&kind, source.end);
    }

    /// Adds words that are seen but are no prose.
    pub fn aside_words(&mut self, words: &str, source: Range<usize>) {
        if !words.is_empty() {
            self.marking.add(MarkKind::Words(words.into()), self.text.end(), source);
        }
    }

    /// The plain text has one space for those on both sides of an image, and none if no word follows.
    fn keep_space_before(&mut self, kind: &MarkKind) {
        if kind.stands_apart() && self.spacing != Spacing::None {
            self.aside_space();
        }
    }

    fn aside_space(&mut self) {
        let at = self.source_end();
        self.aside_words(" ", at..at);
    }
}

fn cover(range: &mut Range<usize>, other: Range<usize>) {
    range.start = range.start.min(other.start);
    range.end = range.end.max(other.end);
}
