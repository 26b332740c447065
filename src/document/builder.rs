//! Building a document, block by block and word by word. Every reader goes through this.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::section::{Anchoring, Outline};
use super::{
    Aside, Block, BlockIndex, BlockKind, Closure, Code, CodeForm, CodeIndex, Document, NESTING_LIMIT,
    PlainText, Run, TextOffset, TextSpan, TooDeep, Within,
};
use crate::config::BuiltInExclusion;
use crate::finding::Source;
use crate::index::TiVec;
use crate::text::is_unspaced_script;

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
    asides: Vec<Aside>,
    furniture: Vec<Range<usize>>,
    /// The containers that are open, outermost first.
    open: Vec<BlockIndex>,
    /// Where the words of the next paragraph start. It starts with its first word, so none is ever empty.
    paragraph_start: Option<TextOffset>,
    /// The source of the next paragraph's words and markup so far.
    paragraph_source: Option<Range<usize>>,
    spacing: Spacing,
}

/// What lies between the last word and the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spacing {
    None,
    Space,
    LineBreak,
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
            asides: Vec::new(),
            furniture: Vec::new(),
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
        Document {
            source: self.source,
            text: self.text,
            blocks: self.blocks,
            sections: self.outline.sections,
            code_blocks: self.code_blocks,
            runs: self.runs,
            code_spans: self.code_spans,
            asides: self.asides,
            furniture: self.furniture,
        }
    }

    /// How many containers are open.
    pub fn depth(&self) -> usize {
        self.open.len()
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
        let here = self.text.end();
        self.push_block(kind, source, here.to(here));
    }

    pub fn heading(&mut self, source: Range<usize>, depth: usize, text: &str, anchoring: Anchoring) {
        let section = self.outline.add(source.start, depth, text, anchoring);
        let depth = u8::try_from(depth).unwrap_or(u8::MAX);
        self.add(BlockKind::Heading { section, depth }, source.clone());
        self.aside(source, BuiltInExclusion::Heading);
    }

    pub fn code(&mut self, source: Range<usize>, form: CodeForm, inner_source: Range<usize>, content: &str) {
        let code = Code::new(form, inner_source, content, self.source.text());
        let index = self.code_blocks.push_and_get_key(code);
        self.add(BlockKind::Code(index), source);
    }

    pub fn end_paragraph(&mut self) {
        self.end_paragraph_as(BlockKind::Paragraph);
    }

    pub fn end_paragraph_as(&mut self, kind: BlockKind) {
        self.spacing = Spacing::None;
        let source = self.paragraph_source.take();
        if let Some(start) = self.paragraph_start.take() {
            self.push_block(kind, source.unwrap_or_default(), start.to(self.text.end()));
            self.text.push("\n");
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

    fn push_block(&mut self, kind: BlockKind, source: Range<usize>, text: TextSpan) {
        // Markdown's parser counts the blank lines after a block as part of it.
        let written = self.source.text().as_bytes().get(source.clone()).unwrap_or_default();
        let source = source.start..source.start + written.trim_ascii_end().len();
        self.extend_container(source.clone());
        let end = self.blocks.next_key().next();
        let within = self.within().entering(kind);
        self.blocks.push(Block { kind, source, text, end, within });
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

/// The words of a paragraph.
impl Builder {
    pub fn space(&mut self) {
        self.spacing = self.spacing.max(Spacing::Space);
    }

    pub fn line_break(&mut self) {
        self.spacing = Spacing::LineBreak;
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
        for (at, c) in text.char_indices() {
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
    pub fn decoded(&mut self, text: &str, source: usize) {
        for c in text.chars() {
            if c.is_whitespace() {
                self.space();
            } else if !is_invisible(c) {
                self.unmapped(c.encode_utf8(&mut [0; 4]), source);
            }
        }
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

    /// Marks the plain text from `start` on as a code span.
    pub fn code_span_from(&mut self, start: TextOffset) {
        let start = self.code_spans.last().map_or(start, |previous| start.max(previous.end));
        self.code_spans.push(start.to(self.text.end()));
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
        }
        self.spacing = Spacing::None;
        self.text.push(text)
    }

    fn needs_space_before(&self, text: &str) -> bool {
        match self.spacing {
            Spacing::None => false,
            Spacing::Space => true,
            // Chinese and Japanese wrap in mid-word, so a line break there is no space.
            Spacing::LineBreak => {
                !(self.text.as_str().ends_with(is_unspaced_script) && text.starts_with(is_unspaced_script))
            }
        }
    }
}

/// Characters that a reader cannot see. The joiners are not among them, since some scripts spell with those.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// Whether the text is printable ASCII with single spaces. Written without early exits so that it vectorises.
fn is_folded(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_odd = bytes.iter().fold(false, |found, byte| found | !(b' '..=b'~').contains(byte));
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    !is_odd && !pairs.fold(false, |found, (a, b)| found | ((*a == b' ') & (*b == b' ')))
}

fn cover(range: &mut Range<usize>, other: Range<usize>) {
    range.start = range.start.min(other.start);
    range.end = range.end.max(other.end);
}
