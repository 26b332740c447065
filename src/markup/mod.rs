//! A document of any syntax, read into one tree of blocks whose words keep their offsets.
//!
//! There are two kinds of offset. A `usize` counts bytes of the file, which is called the source. A
//! [`TextOffset`] counts bytes of the [`PlainText`]. [`Document::source_of`] leads from the text to the source.
//!
//! In `- A **lid** MUST fit.` the keyword is at 12 in the source, and at 6 in the plain text `A lid MUST fit.`
//!
//! The tree is one list in reading order. A block comes before its descendants, and knows the index past the last of
//! them. Only paragraphs and terms have words of their own. What a file holds besides prose, such as a comment or a
//! link's address, is an [`Aside`].
//!
//! ```text
//! # Lids                    0 Heading
//!                           1 List         ends at 4
//! - A **lid** MUST fit.     2   Item       ends at 4
//!                           3     Paragraph  "A lid MUST fit."
//! ```
//!
//! Plain text feeds `builder` itself. The other syntaxes reach it through `compose`, which holds what they share:
//! informative parts, ids, conditions, expansions and inline spans. HTML, also within Markdown, goes through `html`.

mod asciidoc;
mod block;
mod builder;
mod compose;
mod directions;
mod directive;
pub mod entities;
mod html;
pub mod lines;
mod mapped;
mod mark;
pub mod markdown;
mod plain;
pub mod region;
mod rst;
mod section;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod unread;
mod xml2rfc;

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use regex::Regex;

use self::directions::Directions;
use self::text::Wanted;
use crate::base::Text;
use crate::base::finding::{Refusal, Result, Source};
use crate::base::index::TiVec;
use crate::base::text::boundary_up_to;
use crate::config::{BuiltInExclusion, Syntax};
use crate::files::Bulk;
pub use block::{Block, BlockIndex, BlockKind, Code, CodeIndex, Numbering, Numerals, Within};
pub use directions::{
    CellSpan, Definitions, Include, Included, Inheritance, Lookup, Regions, Status, with_attributes,
};
pub use mark::{Inline, Mark, MarkIndex, MarkKind};
pub use plain::{CodeSpans, Origin, Piece, PlainText, Run, TextOffset, TextSpan};
pub use section::{Anchors, Section, SectionIndex, SectionStart, labels_in};
pub use syntax::{Foreign, refuse_foreign, syntax_of};
pub use unread::{Unread, UnreadRole, abridged};

/// The deepest that blocks may nest.
pub const NESTING_LIMIT: usize = 200;

pub struct Document {
    pub source: Arc<Source>,
    pub text: PlainText,
    /// In reading order, each before its descendants.
    pub blocks: TiVec<BlockIndex, Block>,
    pub sections: TiVec<SectionIndex, Arc<Section>>,
    pub section_starts: Vec<SectionStart>,
    pub code_blocks: TiVec<CodeIndex, Code>,
    /// Where the plain text came from, in its order.
    pub runs: Vec<Run>,
    /// With their backticks, in order.
    pub code_spans: Vec<TextSpan>,
    /// In reading order, each before those that it holds.
    pub marks: TiVec<MarkIndex, Mark>,
    /// The marks of each paragraph that has no prose and so makes no block, such as an image alone, in order.
    pub wordless_paragraphs: Vec<Range<MarkIndex>>,
    /// What the file holds besides prose, in order.
    pub asides: Vec<Aside>,
    /// The source of page headers and footers, in order.
    pub furniture: Vec<Range<usize>>,
    /// The source of markup that directs a site or a generator, such as `<Note level="2">` or an include, in order.
    pub components: Vec<Range<usize>>,
    pub typesetting: Typesetting,
    pub syntax: Syntax,
    pub directions: Directions,
    /// Those under which it is included, the outermost first.
    inherited_conditions: Vec<Text>,
    inherited_definitions: Arc<Definitions>,
    unread: OnceLock<Vec<Unread>>,
    /// For every `STRIDE`th byte of the plain text, how many blocks start before it.
    blocks_before: OnceLock<Vec<usize>>,
    /// What its metadata calls it.
    stated_title: Option<Text>,
}

/// How a document is meant to be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typesetting {
    /// Its blocks are laid out for the reader, and its source is not shown.
    Flowed,
    /// Its source is the page, line by line and column by column, as an RFC's is.
    ByHand,
}

/// Blocks nest past the limit at this offset of the source.
struct TooDeep(usize);

impl TooDeep {
    fn refusal(self, source: &Arc<Source>) -> Refusal {
        let Self(at) = self;
        let message = format!("blocks nest deeper than the limit of {NESTING_LIMIT}");
        Refusal::at(source.place(at..at), message, "flatten the lists and quotes here")
    }
}

impl Document {
    pub fn parse(source: &Arc<Source>, syntax: Syntax) -> Result<Self> {
        Self::parse_with(&Inheritance::default(), source, syntax)
    }

    pub fn parse_with(inheritance: &Inheritance, source: &Arc<Source>, syntax: Syntax) -> Result<Self> {
        Bulk::admit(source)?;
        let document = match syntax {
            Syntax::Markdown => markdown::read(source, inheritance),
            Syntax::Text => {
                text::read(source, Wanted::Everything).map_err(|too_deep| too_deep.refusal(source))
            }
            Syntax::Html => html::read(source, html::Dialect::of_html(source.text()), inheritance),
            Syntax::Bikeshed => html::read(source, html::Dialect::Bikeshed, inheritance),
            Syntax::Xml2rfc => xml2rfc::read(source, inheritance),
            Syntax::Asciidoc => asciidoc::read(source, inheritance),
            Syntax::Rst => rst::read(source, inheritance),
        }?;
        Ok(Self { syntax, ..document }.inheriting(inheritance))
    }

    /// Plain text without its paragraphs. It is quoted as it is written, so a quote needs only its sections.
    pub fn sections_of_text(source: &Arc<Source>) -> Result<Self> {
        let document = text::read(source, Wanted::Sections).map_err(|too_deep| too_deep.refusal(source))?;
        Ok(Self { syntax: Syntax::Text, ..document })
    }

    /// An included document is as conditional as the place that includes it.
    fn inheriting(mut self, inheritance: &Inheritance) -> Self {
        self.inherited_conditions.clone_from(&inheritance.conditions);
        self.inherited_definitions = Arc::clone(&inheritance.definitions);
        self
    }

    /// The value of an attribute or the like: its own, or else another document's.
    pub fn definition(&self, name: &str) -> Option<&Text> {
        self.directions.definitions.get(name).or_else(|| self.inherited_definitions.get(name))
    }

    /// The conditions under which this offset of the source is part of the standard, the outermost first.
    pub fn conditions_at(&self, offset: usize) -> Vec<Text> {
        let mut own: Vec<Text> = self.directions.conditions.around(offset).cloned().collect();
        own.reverse();
        [self.inherited_conditions.clone(), own].concat()
    }

    /// That of the innermost element around this offset, if no block starts in it before there.
    pub fn id_of_wordless(&self, offset: usize) -> Option<&Text> {
        let (start, id) = self.directions.ids.starts_around(offset).next()?;
        let blocks_before = |at: usize| self.blocks.raw.partition_point(|block| block.source.start < at);
        (blocks_before(start) == blocks_before(offset)).then_some(id)
    }

    /// The title that it states, or else a first heading under which all others stand.
    pub fn title(&self) -> Option<&Text> {
        let heading = || {
            let (first, others) = self.sections.split_first()?;
            (first.depth == 1 && others.iter().all(|section| section.depth > 1)).then_some(&first.heading)
        };
        self.stated_title.as_ref().or_else(heading).filter(|title| !title.is_empty())
    }

    /// Reads code or a comment as paragraphs, for when its rules are to count.
    pub fn read_aside(&self, aside: &Aside) -> Self {
        plain::read(&self.source, aside.source.clone())
    }

    /// Each id other than a heading's, with the offset of the source at which it is given.
    pub fn ids(&self) -> impl Iterator<Item = (usize, &str)> {
        let of_marks = self.marks.iter().filter_map(|mark| match &mark.kind {
            MarkKind::Anchor { id } => Some((mark.source.start, &**id)),
            _ => None,
        });
        of_marks.chain(self.directions.ids.iter().map(|(source, id)| (source.start, &**id)))
    }

    pub fn all_blocks(&self) -> Range<BlockIndex> {
        BlockIndex::from(0)..self.blocks.next_key()
    }

    /// A block and all that it holds.
    pub fn subtree(&self, block: BlockIndex) -> Range<BlockIndex> {
        block..self.blocks[block].end
    }

    pub fn descendants(&self, block: BlockIndex) -> Range<BlockIndex> {
        block.next()..self.blocks[block].end
    }

    pub fn children(&self, parent: BlockIndex) -> impl Iterator<Item = BlockIndex> + Clone {
        self.siblings(self.descendants(parent))
    }

    /// The outermost blocks of a range.
    pub fn siblings(&self, range: Range<BlockIndex>) -> impl Iterator<Item = BlockIndex> + Clone {
        let next = |index: &BlockIndex| self.blocks.get(*index).map(|block| block.end);
        std::iter::successors(Some(range.start), next).take_while(move |index| *index < range.end)
    }

    pub fn kind(&self, block: BlockIndex) -> BlockKind {
        self.blocks[block].kind
    }

    /// The plain text of a paragraph, or of all the paragraphs in a block, one to a line.
    pub fn text_of(&self, block: BlockIndex) -> &str {
        &self.text[self.blocks[block].text]
    }

    /// The source that a span of the plain text came from.
    pub fn source_of(&self, span: TextSpan) -> Range<usize> {
        // An empty run at the span's start is not before it: it says where an entity stands.
        let is_before = |run: &Run| run.text.end <= span.start && run.text.start < span.start;
        let onward = &self.runs[self.runs.partition_point(is_before)..];
        let Some((first, later)) = onward.split_first() else {
            let end = self.runs.last().map_or(0, |last| last.source().end);
            return end..end;
        };
        let last = later.iter().take_while(|run| run.text.start < span.end).last().unwrap_or(first);
        let start = first.source_nearest(span.start);
        start..last.source_nearest(span.end).max(start)
    }

    /// The plain text that came from a stretch of the source.
    pub fn text_from(&self, source: Range<usize>) -> TextSpan {
        let at = |offset: usize| {
            let Some(run) = self.runs.get(self.runs.partition_point(|run| run.source().end < offset)) else {
                return self.text.end();
            };
            run.text.start + boundary_up_to(&self.text[run.text], offset.saturating_sub(run.source().start))
        };
        let start = at(source.start);
        start.to(at(source.end).max(start))
    }

    /// The marks of a block that start in some bytes of its text, or at their end.
    pub fn marks_in(&self, block: BlockIndex, bytes: &Range<usize>) -> &[Mark] {
        let block = &self.blocks[block];
        let offset_of = |mark: &Mark| mark.text.start.max(block.text.start) - block.text.start;
        let marks = &self.marks[block.marks.clone()].raw;
        let onward = &marks[marks.partition_point(|mark| offset_of(mark) < bytes.start)..];
        &onward[..onward.partition_point(|mark| offset_of(mark) <= bytes.end)]
    }

    /// The section that holds this offset of the source.
    pub fn section_at(&self, offset: usize) -> Option<&Arc<Section>> {
        let next = self.section_starts.partition_point(|(start, _)| *start <= offset);
        self.sections.get(self.section_starts[..next].last()?.1)
    }

    /// The last block to start by this offset of the plain text. It is asked often, and a search of all would be slow.
    pub fn last_begun(&self, offset: TextOffset) -> BlockIndex {
        const STRIDE: usize = 256;
        let stride_of = |offset: TextOffset| (offset - TextOffset::default()) / STRIDE;
        let before = self.blocks_before.get_or_init(|| {
            let mut before = Vec::new();
            for (position, block) in self.blocks.iter().enumerate() {
                before.resize(stride_of(block.text.start) + 1, position);
            }
            before
        });
        let [start, end] =
            [0, 1].map(|more| before.get(stride_of(offset) + more).copied().unwrap_or(self.blocks.len()));
        let begun = start + self.blocks.raw[start..end].partition_point(|block| block.text.start <= offset);
        begun.saturating_sub(1).into()
    }

    /// The last block to start by this offset of the source, if it holds the offset.
    pub fn block_at(&self, offset: usize) -> Option<BlockIndex> {
        let begun = self.blocks.partition_point(|block| block.source.start <= offset);
        self.blocks[..begun].last_key().filter(|block| offset < self.blocks[*block].source.end)
    }

    pub fn aside_at(&self, offset: usize) -> Option<&Aside> {
        let next = self.asides.partition_point(|aside| aside.source.start <= offset);
        self.asides[..next].last().filter(|aside| offset < aside.source.end)
    }

    pub fn is_in_code_span(&self, offset: TextOffset) -> bool {
        CodeSpans(&self.code_spans).contain(offset)
    }

    pub fn code_spans_in(&self, span: TextSpan) -> CodeSpans<'_> {
        let onward = &self.code_spans[self.code_spans.partition_point(|code| code.end <= span.start)..];
        let count = onward.iter().take_while(|code| code.start < span.end).count();
        CodeSpans(&onward[..count])
    }
}

/// Whether the text has any sign of an include.
pub fn may_include(text: &str, syntax: Syntax) -> bool {
    static SIGNS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let signs = r"(?i)(include|toctree|csv-table)\s*::|[:-]include|include\s*=|<(pre|xmp)[^>]*include|<!ENTITY|(```|~~~)\s*include|<include";
        Regex::new(signs).ok()
    });
    match syntax {
        Syntax::Text => false,
        Syntax::Markdown => markdown::includes::may_be_in(text),
        _ => SIGNS.as_ref().is_none_or(|signs| signs.is_match(text)),
    }
}

// What a file holds besides prose: code, comments, headings and markup.

/// A part of the source that is no prose.
#[derive(Clone, Debug)]
pub struct Aside {
    pub source: Range<usize>,
    /// Why its keywords are no rules.
    pub reason: BuiltInExclusion,
    pub within: Within,
    pub closure: Closure,
}

/// Whether a fence, a comment or an element has the mark that ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    Closed,
    Unclosed,
}
