//! Building a document, block by block and word by word. Every reader goes through this.

use std::ops::Range;

use super::section::{Anchoring, Outline};
use super::{Aside, Block, BlockKind, Closure, Document, NESTING_LIMIT, Run, TooDeep, Within};
use crate::config::BuiltInExclusion;
use crate::text::is_unspaced_script;

#[derive(Default)]
pub(super) struct Builder {
    document: Document,
    outline: Outline,
    /// The containers that are open, outermost first.
    open: Vec<usize>,
    /// The paragraph that takes the next words. It opens with its first word, so none is ever empty.
    paragraph: Option<usize>,
    gap: Gap,
}

/// What lies between the last word and the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    LineBreak,
}

impl Builder {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The kinds of the open containers, outermost first.
    pub fn open_kinds(&self) -> impl DoubleEndedIterator<Item = &BlockKind> + ExactSizeIterator {
        self.open.iter().map(|index| &self.document.blocks[*index].kind)
    }

    pub fn open(&mut self, kind: BlockKind, at: usize) -> Result<(), TooDeep> {
        // A list and its item are one level to a reader, as are a table, its row and its cell.
        let is_level =
            |kind: &&BlockKind| !matches!(kind, BlockKind::List | BlockKind::Table | BlockKind::Row);
        let is_too_deep = || self.open_kinds().chain([&kind]).filter(is_level).count() > NESTING_LIMIT;
        if self.depth() >= 3 * NESTING_LIMIT || (self.depth() >= NESTING_LIMIT && is_too_deep()) {
            return Err(TooDeep(at));
        }
        let index = self.add(kind);
        self.open.push(index);
        Ok(())
    }

    /// Closes containers until `depth` are left open.
    pub fn close_to(&mut self, depth: usize) {
        self.end_paragraph();
        let (text_end, end) = (self.document.text.len(), self.document.blocks.len());
        for index in self.open.drain(depth.min(self.open.len())..) {
            let block = &mut self.document.blocks[index];
            (block.text.end, block.end) = (text_end, end);
        }
    }

    /// Adds a block that holds no others.
    pub fn add(&mut self, kind: BlockKind) -> usize {
        self.end_paragraph();
        let (index, at) = (self.document.blocks.len(), self.document.text.len());
        let within = self.within().entering(&kind);
        self.document.blocks.push(Block { kind, text: at..at, end: index + 1, within });
        index
    }

    pub fn end_paragraph(&mut self) {
        self.end_paragraph_as(BlockKind::Paragraph);
    }

    pub fn end_paragraph_as(&mut self, kind: BlockKind) {
        self.gap = Gap::None;
        if let Some(index) = self.paragraph.take() {
            let block = &mut self.document.blocks[index];
            (block.text.end, block.kind) = (self.document.text.len(), kind);
            self.document.text.push('\n');
        }
    }

    /// Makes a term of the paragraph that has just ended.
    pub fn mark_term(&mut self) {
        if let Some(last) = self.document.blocks.last_mut().filter(|last| last.kind == BlockKind::Paragraph) {
            last.kind = BlockKind::Term;
        }
    }

    pub fn heading(&mut self, source: Range<usize>, depth: usize, text: &str, anchoring: Anchoring) {
        self.add(BlockKind::Break);
        self.outline.add(source.start, depth, text, anchoring);
        self.aside(source, BuiltInExclusion::Heading);
    }

    pub fn aside(&mut self, source: Range<usize>, reason: BuiltInExclusion) {
        self.aside_with(source, reason, Closure::Closed);
    }

    pub fn aside_with(&mut self, source: Range<usize>, reason: BuiltInExclusion, closure: Closure) {
        if !source.is_empty() {
            self.document.asides.push(Aside { source, reason, within: self.within(), closure });
        }
    }

    pub fn furniture(&mut self, source: Range<usize>) {
        self.aside(source.clone(), BuiltInExclusion::Markup);
        self.document.furniture.push(source);
    }

    pub fn space(&mut self) {
        self.gap = self.gap.max(Gap::Space);
    }

    pub fn line_break(&mut self) {
        self.gap = Gap::LineBreak;
    }

    /// Adds text that stands at `source` letter for letter, and folds its white space.
    pub fn words(&mut self, text: &str, source: usize) {
        if is_folded(text) {
            let trimmed = text.trim_start_matches(' ');
            let word = trimmed.trim_end_matches(' ');
            self.space_if(trimmed.len() < text.len());
            self.verbatim(word, source + text.len() - trimmed.len());
            return self.space_if(word.len() < trimmed.len());
        }
        let mut start = 0;
        for (at, c) in text.char_indices() {
            // A single space between words can stay inside a run.
            let is_inner =
                c == ' ' && at > start && text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_graphic);
            if !is_inner && (c.is_whitespace() || is_invisible(c)) {
                self.verbatim(&text[start..at], source + start);
                start = at + c.len_utf8();
                if c == '\n' { self.line_break() } else { self.space_if(c.is_whitespace()) }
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

    /// Adds text as it is, and notes only where it starts.
    pub fn unmapped(&mut self, text: &str, source: usize) {
        let start = self.push(text);
        self.document.runs.push(Run::new(start, source, 0));
    }

    /// Adds text as it is.
    pub fn verbatim(&mut self, text: &str, source: usize) {
        if text.is_empty() {
            return;
        }
        let start = self.push(text);
        match self.document.runs.last_mut() {
            Some(run) if run.text().end == start && run.source().end == source => {
                run.len += text.len() as u32
            }
            _ => self.document.runs.push(Run::new(start, source, text.len())),
        }
    }

    /// The offset at which the plain text ends so far.
    pub fn text_end(&self) -> usize {
        self.document.text.len()
    }

    /// Marks the plain text from `start` on as a code span.
    pub fn code_span_from(&mut self, start: usize) {
        let start = start.max(self.document.code_spans.last().map_or(0, |last| last.end));
        self.document.code_spans.push(start..self.text_end());
    }

    pub fn finish(mut self) -> Document {
        self.close_to(0);
        self.document.sections = self.outline.sections;
        // An aside within another, such as a link in a heading, gives way to the outer one.
        let asides = &mut self.document.asides;
        asides.sort_by_key(|aside| (aside.source.start, std::cmp::Reverse(aside.source.end)));
        asides.dedup_by(|inner, outer| inner.source.end <= outer.source.end);
        self.document
    }

    fn space_if(&mut self, wanted: bool) {
        if wanted {
            self.space();
        }
    }

    fn push(&mut self, text: &str) -> usize {
        if self.paragraph.is_none() {
            self.paragraph = Some(self.add(BlockKind::Paragraph));
        }
        let plain = &mut self.document.text;
        let is_spaced = match std::mem::take(&mut self.gap) {
            Gap::None => false,
            Gap::Space => true,
            // Chinese and Japanese wrap in mid-word, so a line break there is no space.
            Gap::LineBreak => !(plain.ends_with(is_unspaced_script) && text.starts_with(is_unspaced_script)),
        };
        if is_spaced {
            plain.push(' ');
        }
        plain.push_str(text);
        plain.len() - text.len()
    }

    fn within(&self) -> Within {
        self.open.last().map_or_else(Within::default, |index| self.document.blocks[*index].within)
    }
}

/// Whether the text is printable ASCII with single spaces. Written without early exits so that it vectorises.
fn is_folded(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_odd = bytes.iter().fold(false, |found, byte| found | !(b' '..=b'~').contains(byte));
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    !is_odd && !pairs.fold(false, |found, (a, b)| found | ((*a == b' ') & (*b == b' ')))
}

/// Characters that a reader cannot see. The joiners are not among them, since some scripts spell with those.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}
