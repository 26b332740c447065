//! A document as a sequence of the things that get a line each on record.

use std::ops::Range;

use super::cuts::Cuts;
use crate::base::index::each;
use crate::config::BuiltInExclusion;
use crate::markup::{BlockIndex, BlockKind, Document, MarkIndex};
use crate::sources::standard::Clause;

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
pub(super) fn of(document: &Document, clauses: &[Clause], cuts: &Cuts) -> Vec<Unit> {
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
