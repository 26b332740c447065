//! The parts of each paragraph and piece of code that are no surroundings.

use std::ops::Range;

use foldhash::HashMap;

use super::frames::Frames;
use crate::base::ClauseIndex;
use crate::base::index::{TiVec, each};
use crate::config::ExcludeRule;
use crate::markup::{BlockIndex, BlockKind, Document, TextSpan, Within};
use crate::sources::standard::sentence::sentences;
use crate::sources::standard::{Clause, Stretch};

/// All of a block's text, however long that is.
pub(super) const WHOLE: Range<usize> = 0..usize::MAX;

/// For each block, in order. They may overlap.
pub(super) struct Cuts(TiVec<BlockIndex, Vec<Cut>>);

#[derive(Clone)]
pub(super) struct Cut {
    /// Of a paragraph's plain text, or of the source inside a piece of code.
    pub bytes: Range<usize>,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// This clause's text starts here.
    Clause(ClauseIndex),
    /// It is other wording, or is excluded.
    Settled,
    /// It is context or items, but only of clauses that are new or changed. It may be on record as prose.
    JustBorrowed,
}

impl Cuts {
    pub fn new<'a>(
        document: &Document,
        frames: &Frames,
        clauses: impl Iterator<Item = (ClauseIndex, &'a Clause)>,
        rules: &[ExcludeRule],
        is_unchanged: impl Fn(ClauseIndex) -> bool,
    ) -> Self {
        let mut cuts = Self(vec![Vec::new(); document.blocks.len()].into());
        let mut borrowed = HashMap::<&Stretch, Reason>::default();
        for (index, clause) in clauses {
            let Some(footprint) = &clause.footprint else {
                cuts.add_in_code(document, frames, index, &clause.span);
                continue;
            };
            let mut reason = Reason::Clause(index);
            for (block, bytes) in pieces(document, &Stretch::Text(footprint.own)) {
                cuts.0[block].push(Cut { bytes, reason });
                reason = Reason::Settled;
            }
            for stretch in &footprint.borrowed {
                let reason = borrowed.entry(stretch).or_insert(Reason::JustBorrowed);
                if *reason != Reason::Settled && is_unchanged(index) {
                    *reason = Reason::Settled;
                }
            }
        }
        for (stretch, reason) in borrowed {
            for (block, bytes) in pieces(document, stretch) {
                cuts.0[block].push(Cut { bytes, reason });
            }
        }
        for (block, of_block) in cuts.0.iter_mut_enumerated() {
            let excluded = excluded(document, block, rules).into_iter();
            of_block.extend(excluded.map(|bytes| Cut { bytes, reason: Reason::Settled }));
            of_block.sort_by_key(|cut| cut.bytes.start);
        }
        cuts
    }

    pub fn of(&self, block: BlockIndex) -> &[Cut] {
        &self.0[block]
    }

    fn add_in_code(
        &mut self,
        document: &Document,
        frames: &Frames,
        clause: ClauseIndex,
        source: &Range<usize>,
    ) {
        if let Some(block) = frames.around(document, source.start)
            && let BlockKind::Code(code) = document.kind(block)
        {
            let start = document.code_blocks[code].inner_source.start;
            let bytes = source.start.saturating_sub(start)..source.end.saturating_sub(start);
            self.0[block].push(Cut { bytes, reason: Reason::Clause(clause) });
        }
    }
}

impl Cut {
    pub fn clause(&self) -> Option<ClauseIndex> {
        match self.reason {
            Reason::Clause(clause) => Some(clause),
            Reason::Settled | Reason::JustBorrowed => None,
        }
    }
}

/// The paragraphs and pieces of code in a stretch, each with the bytes of it that the stretch takes.
pub(super) fn pieces(document: &Document, stretch: &Stretch) -> Vec<(BlockIndex, Range<usize>)> {
    match stretch {
        Stretch::Text(span) => paragraphs_in(document, *span),
        Stretch::Blocks(blocks) => {
            let has_words =
                |block: &BlockIndex| document.kind(*block).is_prose() || document.kind(*block).is_code();
            each(blocks.clone()).filter(has_words).map(|block| (block, WHOLE)).collect()
        }
    }
}

/// Whether a rule that names no text covers all that stands at this offset of the source.
pub(super) fn is_excluded(document: &Document, rules: &[ExcludeRule], within: Within, offset: usize) -> bool {
    selected(document, rules, within, offset).any(|rule| rule.text.is_none())
}

fn paragraphs_in(document: &Document, span: TextSpan) -> Vec<(BlockIndex, Range<usize>)> {
    let started = document.blocks.raw.partition_point(|block| block.text.start <= span.start);
    let mut found = Vec::new();
    for index in each(BlockIndex::from(started.saturating_sub(1))..document.blocks.next_key()) {
        let block = &document.blocks[index];
        if block.text.start >= span.end {
            break;
        }
        if block.kind.is_prose() && block.text.end > span.start {
            let shared = span.start.max(block.text.start).to(span.end.min(block.text.end));
            found.push((index, shared.bytes_in(block.text)));
        }
    }
    found
}

/// An exclusion covers the sentences that it selects, whether or not they have a keyword.
fn excluded(document: &Document, index: BlockIndex, rules: &[ExcludeRule]) -> Vec<Range<usize>> {
    let block = &document.blocks[index];
    let selected: Vec<_> = selected(document, rules, block.within, block.source.start).collect();
    if selected.iter().any(|rule| rule.text.is_none()) {
        return vec![WHOLE];
    }
    if selected.is_empty() || !block.kind.is_prose() {
        return Vec::new();
    }
    let is_covered =
        |sentence: &TextSpan| selected.iter().any(|rule| rule.selects_text(&document.text[*sentence]));
    let covered = sentences(document, block.text).into_iter().filter(is_covered);
    covered.map(|sentence| sentence.bytes_in(block.text)).collect()
}

fn selected<'r>(
    document: &Document,
    rules: &'r [ExcludeRule],
    within: Within,
    offset: usize,
) -> impl Iterator<Item = &'r ExcludeRule> {
    rules.iter().filter(move |rule| {
        let sections = document.section_at(offset).into_iter().flat_map(|section| section.lineage());
        rule.selects_place(|container| within.holds(container), sections.map(|section| &*section.heading))
    })
}
