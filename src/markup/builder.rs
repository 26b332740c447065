//! Building a document, block by block and word by word. Every reader goes through this.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::directions::Directions;
use super::mark::Marking;
use super::section::{Anchoring, Outline};
use super::{
    Aside, Block, BlockIndex, BlockKind, Closure, Code, CodeIndex, Document, MarkIndex, MarkKind,
    NESTING_LIMIT, PlainText, Run, TextOffset, TextSpan, TooDeep, Typesetting, Within,
};
use crate::base::finding::Source;
use crate::base::index::TiVec;
use crate::base::text::{fold, is_folded, is_unspaced_script};
use crate::base::{Text, shared_text};
use crate::config::{BuiltInExclusion, Syntax};

/// A table, its row and its cell are one level to a reader. No level has more blocks.
const MOST_BLOCKS_IN_A_LEVEL: usize = 3;

pub(super) struct Builder {
    source: Arc<Source>,
    text: PlainText,
    blocks: TiVec<BlockIndex, Block>,
    pub outline: Outline,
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
            blocks_before: Default::default(),
            section_starts: self.outline.starts,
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
            inherited_definitions: Arc::default(),
            unread: Default::default(),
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
        self.spacing = Spacing::None;
        let source = self.paragraph_source.take().unwrap_or_default();
        let marks = self.marking.take(self.text.end(), source.end);
        if let Some(start) = self.paragraph_start.take() {
            self.push_block(BlockKind::Paragraph, source, start.to(self.text.end()), marks);
            self.text.push("\n");
        } else if !marks.is_empty() {
            self.wordless_paragraphs.push(marks);
        }
    }

    /// Makes a term of the last block, if that is a paragraph which starts at this offset of the source or later.
    pub fn mark_term(&mut self, start: usize) {
        if let Some(last) = self.blocks.last_mut()
            && last.kind == BlockKind::Paragraph
            && last.source.start >= start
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
        self.outline.note_block();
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
            || self.open.iter().map(|index| self.blocks[*index].kind).chain([kind]).filter(is_level).count()
                > NESTING_LIMIT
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

    pub fn aside_space(&mut self) {
        let at = self.source_end();
        self.aside_words(" ", at..at);
    }
}

fn cover(range: &mut Range<usize>, other: Range<usize>) {
    range.start = range.start.min(other.start);
    range.end = range.end.max(other.end);
}

// Adding the words of a paragraph, with their white space folded and their place in the source.

/// What lies between the last word and the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spacing {
    None,
    Space,
    LineBreak,
    /// None, whatever the source has.
    Barred,
}

impl Builder {
    pub fn space(&mut self) {
        self.add_spacing(Spacing::Space);
    }

    pub fn line_break(&mut self) {
        self.add_spacing(Spacing::LineBreak);
    }

    /// Makes the paragraph cover this source, which may be markup that has no words.
    pub fn extend_paragraph(&mut self, source: Range<usize>) {
        match &mut self.paragraph_source {
            Some(so_far) => cover(so_far, source),
            None => self.paragraph_source = Some(source),
        }
    }

    /// Adds text that stands at `source` letter for letter, and folds its white space.
    pub fn words(&mut self, text: &str, source: usize) {
        if is_folded(text) {
            return self.folded_words(text, source);
        }
        let mut start = 0;
        let gaps = text.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_graphic());
        for (at, c) in gaps.filter_map(|(at, _)| Some((at, text.get(at..)?.chars().next()?))) {
            // A single space between words can stay inside a run.
            let is_inner =
                c == ' ' && at > start && text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_graphic);
            if is_inner || !(c.is_whitespace() || is_invisible(c)) {
                continue;
            }
            self.verbatim(&text[start..at], source + start);
            start = at + c.len_utf8();
            if c == '\n' {
                self.line_break();
            } else if c.is_whitespace() {
                self.space();
            }
        }
        self.verbatim(&text[start..], source + start);
    }

    /// Adds text that the source spells in another way, such as an entity.
    fn decoded(&mut self, text: &str, source: usize) {
        for c in text.chars() {
            if c.is_whitespace() {
                self.space();
            } else if !is_invisible(c) {
                self.unmapped(c.encode_utf8(&mut [0; 4]), source);
            }
        }
    }

    /// Like [`Self::decoded`], but its last character stands at the end of the source, so that it spans all of that.
    pub fn respelt(&mut self, text: &str, source: Range<usize>) {
        let last = text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
        let (start, end) = text.split_at(if last == 0 { text.len() } else { last });
        self.decoded(start, source.start);
        self.decoded(end, source.end);
    }

    /// Adds a sign that no space follows. Returns where it starts in the plain text.
    pub fn opener(&mut self, sign: &str, source: usize) -> TextOffset {
        let start = self.unmapped(sign, source);
        self.spacing = Spacing::Barred;
        start
    }

    /// Adds a sign before any space that has come since the last word.
    pub fn closer(&mut self, sign: &str, source: usize) {
        let spacing = std::mem::replace(&mut self.spacing, Spacing::None);
        self.unmapped(sign, source);
        if spacing != Spacing::Barred {
            self.spacing = spacing;
        }
    }

    pub fn text_end(&self) -> TextOffset {
        self.text.end()
    }

    /// Where the paragraph's source ends so far.
    pub fn source_end(&self) -> usize {
        self.paragraph_source.as_ref().map_or(0, |source| source.end)
    }

    /// Adds text as it is, and notes only where it starts. Returns where it starts in the plain text.
    pub fn unmapped(&mut self, text: &str, source: usize) -> TextOffset {
        let start = self.push_text(text).start;
        self.extend_paragraph(source..source);
        self.runs.push(Run::new(start.to(start), source));
        start
    }

    /// Adds text as it is. Returns where it starts in the plain text.
    pub fn verbatim(&mut self, text: &str, source: usize) -> TextOffset {
        if text.is_empty() {
            return self.text.end();
        }
        let span = self.push_text(text);
        self.extend_paragraph(source..source + text.len());
        match self.runs.last_mut() {
            Some(run) if run.text.end == span.start && run.source().end == source => run.text.end = span.end,
            _ => self.runs.push(Run::new(span, source)),
        }
        span.start
    }

    /// Notes that the plain text from `start` on is a code span, in which no sentence ends.
    pub fn code_span_from(&mut self, start: TextOffset) {
        let start = self.code_spans.last().map_or(start, |previous| start.max(previous.end));
        self.code_spans.push(start.to(self.text.end()));
    }

    fn add_spacing(&mut self, spacing: Spacing) {
        self.spacing = self.spacing.max(spacing);
        // No paragraph's plain text starts with a space, but a reader sees the one after an opening image.
        if self.paragraph_start.is_none() && self.marking.has_untaken() {
            self.aside_space();
        }
        self.marking.note_space();
    }

    fn folded_words(&mut self, text: &str, source: usize) {
        let onward = text.trim_start_matches(' ');
        if text.starts_with(' ') {
            self.space();
        }
        self.verbatim(onward.trim_end_matches(' '), source + text.len() - onward.len());
        if onward.ends_with(' ') {
            self.space();
        }
    }

    fn push_text(&mut self, text: &str) -> TextSpan {
        if self.paragraph_start.is_none() {
            self.paragraph_start = Some(self.text.end());
        } else if self.needs_space_before(text) {
            self.text.push(" ");
            self.marking.move_past_space(self.text.end());
        }
        self.spacing = Spacing::None;
        self.text.push(text)
    }

    fn needs_space_before(&self, text: &str) -> bool {
        match self.spacing {
            Spacing::None | Spacing::Barred => false,
            Spacing::Space => true,
            // Chinese and Japanese wrap in mid-word, so a line break there is no space.
            Spacing::LineBreak => {
                !(self.text.as_str().ends_with(is_unspaced_script) && text.starts_with(is_unspaced_script))
            }
        }
    }
}

/// Characters that a reader cannot see. The joiners are not among them, since some scripts spell with those.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}
