//! One document as lines for the record. Ledgers hold their digests, so how they are made is part of the format.

use std::ops::Range;

use foldhash::HashSet;

use super::OutlineSection;
use super::cuts::{self, Cut, Cuts, Reason, Uncut, Unworded, WHOLE};
use super::marks::{self, Footnotes};
use crate::base::index::{TiVec, each};
use crate::base::text::{fold, words};
use crate::base::{ClauseIndex, Digest, DocumentIndex, composed_text};
use crate::config::{BuiltInExclusion, ExcludeRule, Keywords};
use crate::markup::{BlockIndex, BlockKind, Document, MarkIndex, Numbering};
use crate::sources::ledger::{Fingerprint, Line, Order};
use crate::sources::standard::sentence::sentences;
use crate::sources::standard::{Clause, Standards};

/// A line of today, and what it stands for.
#[derive(Clone)]
pub struct SectionLine {
    pub line: Line,
    pub source: Range<usize>,
    pub clause: Option<ClauseIndex>,
}

/// An edit of a clause can move words between its wording and the prose. This is what tells that from an edit of
/// the prose.
pub struct ClauseEdits<'a> {
    pub recorded: HashSet<Fingerprint>,
    /// The [`gist`] of each piece of the wording that was changed or removed.
    pub released: Option<&'a HashSet<String>>,
}

/// Which cuts are made.
#[derive(Clone, Copy)]
enum Cutting<'a> {
    AsToday,
    AlsoReleased(&'a HashSet<String>),
    NotJustBorrowed,
}

pub struct View<'a> {
    standards: &'a Standards,
    document: &'a Document,
    rules: &'a [ExcludeRule],
    frames: Frames,
    cuts: Cuts,
    footnotes: Footnotes,
    units: Vec<Unit>,
    first_clause: ClauseIndex,
    /// For each clause of the document.
    rests: Vec<Unworded>,
}

impl<'a> View<'a> {
    pub fn new(
        standards: &'a Standards,
        index: DocumentIndex,
        is_unchanged: impl Fn(ClauseIndex) -> bool,
    ) -> Self {
        let document = &standards.documents[index].content;
        let rules = &standards.standard_of(index).settings.exclude;
        let indices = standards.documents[index].clauses.clone();
        let clauses = &standards.clauses[indices.clone()].raw;
        let frames = Frames::of(document);
        let cuts = Cuts::new(document, &frames, each(indices.clone()).zip(clauses), rules, is_unchanged);
        let footnotes = marks::footnotes_of(document, &frames, &cuts);
        let units = units_of(document, clauses, &cuts);
        let rests = cuts::unworded_parts(document, clauses, &frames, &footnotes);
        Self {
            standards,
            document,
            rules,
            frames,
            cuts,
            footnotes,
            units,
            first_clause: indices.start,
            rests,
        }
    }

    pub fn lines(
        &self,
        section: &OutlineSection<'_>,
        leniency: Option<&ClauseEdits<'_>>,
    ) -> Vec<SectionLine> {
        let mut lines = Vec::new();
        for (position, extent) in section.extents.iter().enumerate() {
            // The heading of one labelled rule comes and goes with its clause.
            let is_of_a_rule =
                || self.document.section_at(extent.start).is_some_and(|own| own.label.is_some());
            if position > 0 && !is_of_a_rule() {
                lines.push(self.repeated_heading(section, extent.start));
            }
            let onward = &self.units[self.units.partition_point(|unit| unit.source.start < extent.start)..];
            for unit in onward.iter().take_while(|unit| unit.source.start < extent.end) {
                match &unit.content {
                    Content::Block(block) => lines.extend(self.block(*block, leniency)),
                    Content::Marks(marks) => {
                        let words = marks::describe(
                            self.document,
                            &self.document.marks[marks.clone()],
                            &self.footnotes,
                        );
                        lines.extend(self.outside_blocks(unit, Digest::of([&*composed_text(&words)]), words));
                    }
                    Content::Markup => {
                        let written = &self.document.source.text()[unit.source.clone()];
                        lines.extend(self.outside_blocks(unit, Digest::of_markup(written), fold(written)));
                    }
                }
            }
        }
        lines
    }

    fn repeated_heading(&self, section: &OutlineSection<'_>, start: usize) -> SectionLine {
        let title = section.location.title().map(ToString::to_string).unwrap_or_default();
        SectionLine::block(Digest::of(["heading"]), title, self.document.source.line_span(start))
    }

    fn outside_blocks(&self, unit: &Unit, digest: Digest, words: String) -> Option<SectionLine> {
        let around = self.frames.around(self.document, unit.source.start);
        let within = around.map(|block| self.document.blocks[block].within).unwrap_or_default();
        if words.is_empty() || cuts::is_excluded(self.document, self.rules, within, unit.source.start) {
            return None;
        }
        let frame = around.map(|block| self.frames.get(block).digest).unwrap_or_default();
        Some(SectionLine::block(digest.and(frame), words, unit.source.clone()))
    }

    /// The block as it is today or, if another way of cutting it agrees with the record, in that way.
    fn block(&self, block: BlockIndex, leniency: Option<&ClauseEdits<'_>>) -> Vec<SectionLine> {
        let today = self.cut_block(block, Cutting::AsToday);
        let Some(ClauseEdits { recorded, released }) = leniency else { return today };
        let is_recorded =
            |lines: &[SectionLine]| prose_in(lines).is_some_and(|prose| recorded.contains(&prose));
        if is_recorded(&today) {
            return today;
        }
        let mut cuts = each(self.document.subtree(block)).flat_map(|inner| self.cuts.of(inner));
        if cuts.any(|cut| cut.reason == Reason::JustBorrowed) {
            let unborrowed = self.cut_block(block, Cutting::NotJustBorrowed);
            if is_recorded(&unborrowed) {
                return unborrowed;
            }
        }
        let without_released =
            released.map(|released| self.cut_block(block, Cutting::AlsoReleased(released)));
        without_released.filter(|lines| prose_in(lines).is_none() || is_recorded(lines)).unwrap_or(today)
    }

    /// A line for the block's prose if it has any left, and then one for each clause in it.
    fn cut_block(&self, block: BlockIndex, cutting: Cutting<'_>) -> Vec<SectionLine> {
        let document = self.document;
        let is_released_whole = match cutting {
            Cutting::AlsoReleased(released) => released.contains(&gist(document.text_of(block))),
            Cutting::AsToday | Cutting::NotJustBorrowed => false,
        };
        let mut remains = Uncut::default();
        for inner in each(document.subtree(block)) {
            let mut cuts = self.cuts.of(inner).to_vec();
            match cutting {
                Cutting::AsToday => {}
                Cutting::NotJustBorrowed => cuts.retain(|cut| cut.reason != Reason::JustBorrowed),
                Cutting::AlsoReleased(released) => {
                    let parts = if is_released_whole {
                        vec![WHOLE]
                    } else {
                        released_parts(document, inner, released)
                    };
                    cuts.extend(parts.into_iter().map(|bytes| Cut { bytes, reason: Reason::Settled }));
                    cuts.sort_by_key(|cut| cut.bytes.start);
                }
            }
            remains.add(document, inner, self.frames.get(inner).digest, &cuts, &self.footnotes);
        }
        let mut lines = Vec::new();
        if !remains.words.is_empty() {
            let layout = marks::diagram_layout(document, block).unwrap_or_default();
            let digest = Digest::of([&*composed_text(&remains.words)]).and(remains.shape).and(layout);
            lines.push(SectionLine::block(digest, remains.words, document.blocks[block].source.clone()));
        }
        lines
            .extend(remains.clauses.into_iter().map(|(clause, letters)| self.clause(clause, block, letters)));
        lines
    }

    fn clause(&self, index: ClauseIndex, block: BlockIndex, letters_before: usize) -> SectionLine {
        let clause = &self.standards.clauses[index];
        let rest = &self.rests[usize::from(index) - usize::from(self.first_clause)];
        let print = Fingerprint::Clause {
            order: self.frames.get(block).order,
            wording: clause.wording.digest(),
            rest: rest.digest.and_number(letters_before),
        };
        let words = [&clause.wording.text, rest.words.as_str()].join(" ");
        SectionLine { line: Line { print, words }, source: clause.span.clone(), clause: Some(index) }
    }
}

impl SectionLine {
    fn block(digest: Digest, words: String, source: Range<usize>) -> Self {
        Self { line: Line { print: Fingerprint::Block(digest), words }, source, clause: None }
    }
}

/// The words of a text without its keywords, by which a sentence is known again after it was demoted.
pub fn gist(text: &str) -> String {
    words(text)
        .filter(|word| !Keywords::is_rfc_2119(&word.to_ascii_uppercase()))
        .collect::<Vec<_>>()
        .join(" ")
}

fn prose_in(lines: &[SectionLine]) -> Option<Fingerprint> {
    lines.first().filter(|first| first.clause.is_none()).map(|first| first.line.print)
}

fn released_parts(document: &Document, block: BlockIndex, released: &HashSet<String>) -> Vec<Range<usize>> {
    let is_released = |text: &str| released.contains(&gist(text));
    let text = document.blocks[block].text;
    match document.kind(block) {
        BlockKind::Code(code) if is_released(document.code_content(code)) => vec![WHOLE],
        kind if !kind.is_prose() => Vec::new(),
        _ if is_released(&document.text[text]) => vec![WHOLE],
        _ => {
            let found =
                sentences(document, text).into_iter().filter(|span| is_released(&document.text[*span]));
            found.map(|span| span.bytes_in(text)).collect()
        }
    }
}

// A document as a sequence of the things that get a line each on record.

pub(super) struct Unit {
    pub source: Range<usize>,
    pub content: Content,
}

pub(super) enum Content {
    /// A paragraph, a piece of code, a table's row or a heading.
    Block(BlockIndex),
    /// A paragraph without prose, such as an image.
    Marks(Range<MarkIndex>),
    /// A component's tag, or the front matter.
    Markup,
}

/// In the order of the source. `clauses` are the document's.
pub(super) fn units_of(document: &Document, clauses: &[Clause], cuts: &Cuts) -> Vec<Unit> {
    let mut units = blocks(document, cuts);
    for marks in &document.wordless_paragraphs {
        let source = document.marks[marks.start].source.clone();
        units.push(Unit { source, content: Content::Marks(marks.clone()) });
    }
    let front_matter = document.asides.first().filter(|aside| aside.reason == BuiltInExclusion::FrontMatter);
    let components = document.components.iter().filter(|source| !is_in_a_clause(source, clauses));
    let markup = front_matter.map(|aside| &aside.source).into_iter().chain(components);
    units.extend(markup.map(|source| Unit { source: source.clone(), content: Content::Markup }));
    units.sort_by_key(|unit| unit.source.start);
    units
}

/// The blocks of the footnote that has this label.
pub(super) fn footnote(document: &Document, label: BlockIndex) -> Range<BlockIndex> {
    let next = label.next();
    if next < document.blocks.next_key() { document.subtree(next) } else { next..next }
}

fn blocks(document: &Document, cuts: &Cuts) -> Vec<Unit> {
    let holds_a_clause = |block: BlockIndex| cuts.of(block).iter().any(|cut| cut.clause().is_some());
    let mut units = Vec::new();
    let mut next = BlockIndex::from(0);
    while let Some(block) = document.blocks.get(next) {
        next = match block.kind {
            BlockKind::Paragraph
            | BlockKind::Term
            | BlockKind::Code(_)
            | BlockKind::Row
            | BlockKind::Heading { .. } => {
                units.push(Unit { source: block.source.clone(), content: Content::Block(next) });
                block.end
            }
            // A footnote is seen where it is cited, wherever it is written.
            BlockKind::FootnoteLabel if !each(footnote(document, next)).any(holds_a_clause) => {
                footnote(document, next).end
            }
            _ => next.next(),
        };
    }
    units
}

fn is_in_a_clause(source: &Range<usize>, clauses: &[Clause]) -> bool {
    let started = &clauses[..clauses.partition_point(|clause| clause.span.start <= source.start)];
    started.last().is_some_and(|clause| source.start < clause.span.end)
}

// Where each block stands among the lists, quotes and tables around it.

pub(super) struct Frames(TiVec<BlockIndex, Frame>);

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// Of its kind and those around it, its column, and whether it opens its item. An item's number is left out,
    /// so that a new item does not move those after it.
    pub digest: Digest,
    pub order: Order,
    parent: Option<BlockIndex>,
}

/// A container that the walk is in.
struct Open {
    block: BlockIndex,
    children_so_far: usize,
}

impl Frames {
    pub fn of(document: &Document) -> Self {
        let mut frames: TiVec<BlockIndex, Frame> = TiVec::with_capacity(document.blocks.len());
        let mut open: Vec<Open> = Vec::new();
        for (index, block) in document.blocks.iter_enumerated() {
            while open.pop_if(|last| document.blocks[last.block].end <= index).is_some() {}
            let own = Digest::of([name(block.kind)]);
            frames.push(match open.last_mut() {
                None => Frame { digest: own, order: Order::Any, parent: None },
                Some(Open { block: parent, children_so_far }) => {
                    let position = std::mem::replace(children_so_far, *children_so_far + 1);
                    frames[*parent].child(*parent, document.kind(*parent), position, own)
                }
            });
            open.push(Open { block: index, children_so_far: 0 });
        }
        Self(frames)
    }

    pub fn get(&self, block: BlockIndex) -> Frame {
        self.0[block]
    }

    /// The innermost block that holds this offset of the source.
    pub fn around(&self, document: &Document, offset: usize) -> Option<BlockIndex> {
        let started = document.blocks.raw.partition_point(|block| block.source.start <= offset);
        let last = started.checked_sub(1).map(BlockIndex::from);
        std::iter::successors(last, |block| self.0[*block].parent)
            .find(|block| offset < document.blocks[*block].source.end)
    }
}

impl Frame {
    fn child(self, parent: BlockIndex, parent_kind: BlockKind, position: usize, own: Digest) -> Self {
        let telling_position = match parent_kind {
            BlockKind::Row => position,
            BlockKind::Item => position.min(1),
            _ => 0,
        };
        let order = match parent_kind {
            BlockKind::List(Numbering::From(_)) => Order::Numbered,
            _ => self.order,
        };
        Self { digest: self.digest.and_number(telling_position).and(own), order, parent: Some(parent) }
    }
}

/// Ledgers hold digests of these.
fn name(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::Paragraph => "paragraph",
        BlockKind::Term => "term",
        BlockKind::Heading { .. } => "heading",
        BlockKind::Rule => "rule",
        BlockKind::Code(_) => "code",
        BlockKind::FootnoteLabel => "footnote",
        BlockKind::Quote => "quote",
        BlockKind::Inset => "inset",
        BlockKind::List(Numbering::Unnumbered) => "bullets",
        BlockKind::List(Numbering::From(_)) => "steps",
        BlockKind::Item => "item",
        BlockKind::Definition => "definition",
        BlockKind::Table => "table",
        BlockKind::Row => "row",
        BlockKind::HeaderCell => "header",
        BlockKind::Cell => "cell",
    }
}
