//! The parts of each paragraph and piece of code that are no surroundings.

use std::ops::Range;

use foldhash::HashMap;

use super::marks::{self, Footnotes};
use super::view::Frames;
use crate::base::index::{TiVec, each};
use crate::base::{ClauseIndex, Digest, composed_text};
use crate::config::ExcludeRule;
use crate::markup::{BlockIndex, BlockKind, Document, Mark, MarkKind, TextSpan, Within};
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

// What is left of some blocks once the cuts are made.

/// Stands where a cut was made in code. No decoded file holds it.
const GAP: char = '\0';

#[derive(Default)]
pub(super) struct Uncut {
    pub words: String,
    /// Of the frame of each block that has words left.
    pub shape: Digest,
    /// Each clause that was cut out, and how many letters are left before it.
    pub clauses: Vec<(ClauseIndex, usize)>,
    letters: usize,
}

impl Uncut {
    /// `frame` is the block's, and `cuts` are in order.
    pub fn add(
        &mut self,
        document: &Document,
        block: BlockIndex,
        frame: Digest,
        cuts: &[Cut],
        footnotes: &Footnotes,
    ) {
        let words = match document.kind(block) {
            BlockKind::Paragraph | BlockKind::Term => {
                let prose = self.uncut(document.text_of(block), cuts);
                let marks = marks::describe(document, uncut_marks(document, block, cuts), footnotes);
                let parts = prose.into_iter().map(str::trim).chain([marks.as_str()]);
                parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
            }
            BlockKind::Code(code) if cuts.iter().any(|cut| cut.clause().is_some()) => {
                let written = &document.source.text()[document.code_blocks[code].inner_source.clone()];
                tidy_code(&self.uncut(written, cuts).join(&GAP.to_string()))
            }
            BlockKind::Code(code) if cuts.is_empty() => tidy_code(document.code_content(code)),
            // A heading's own words are in the paths of the entries.
            BlockKind::Heading { .. } => {
                let is_target = |mark: &&Mark| !matches!(mark.kind, MarkKind::Words(_));
                marks::describe(document, uncut_marks(document, block, cuts).filter(is_target), footnotes)
            }
            _ => return,
        };
        self.add_words(&words, frame);
    }

    fn add_words(&mut self, words: &str, frame: Digest) {
        if words.is_empty() {
            return;
        }
        if !self.words.is_empty() {
            self.words.push_str(" | ");
        }
        self.words.push_str(words);
        self.shape = self.shape.and(frame);
    }

    /// The pieces between the cuts.
    fn uncut<'t>(&mut self, text: &'t str, cuts: &[Cut]) -> Vec<&'t str> {
        let mut pieces = Vec::new();
        let mut done = 0;
        for cut in cuts {
            let piece = text.get(done..cut.bytes.start).unwrap_or_default();
            self.letters += letters(piece);
            pieces.push(piece);
            done = done.max(cut.bytes.end);
            self.clauses.extend(cut.clause().map(|clause| (clause, self.letters)));
        }
        pieces.push(text.get(done..).unwrap_or_default());
        pieces
    }
}

/// The code without white space that cannot be seen, and without the lines that held only a clause.
pub(super) fn tidy_code(code: &str) -> String {
    let lines = code.lines().filter(|line| !line.contains(GAP) || letters(line) > 0);
    let tidied: Vec<String> = lines.map(|line| line.replace(GAP, "").trim_end().to_owned()).collect();
    tidied.join("\n").trim_matches('\n').to_owned()
}

/// A mark at either end of a cut goes with it, as a footnote after a full stop does.
fn uncut_marks<'a>(
    document: &'a Document,
    block: BlockIndex,
    cuts: &'a [Cut],
) -> impl Iterator<Item = &'a Mark> {
    let block = &document.blocks[block];
    let mut cuts = cuts.iter().peekable();
    let mut cut_until = None;
    document.marks[block.marks.clone()].iter().filter(move |mark| {
        let offset = marks::offset_in(block, mark);
        while let Some(cut) = cuts.next_if(|cut| cut.bytes.start <= offset) {
            cut_until = cut_until.max(Some(cut.bytes.end));
        }
        cut_until.is_none_or(|end| end < offset)
    })
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count()
}

// What lies inside a clause but is not in its wording: targets, cells, indentation and components.

pub(super) struct Unworded {
    pub digest: Digest,
    /// The targets and footnotes in its own text, for people.
    pub words: String,
}

pub(super) fn unworded_parts(
    document: &Document,
    clauses: &[Clause],
    frames: &Frames,
    footnotes: &Footnotes,
) -> Vec<Unworded> {
    // Many clauses may stand under one stem.
    let mut borrowed = HashMap::<&Stretch, Digest>::default();
    let mut rests = Vec::new();
    for clause in clauses {
        let Some(footprint) = &clause.footprint else {
            rests.push(Unworded { digest: Digest::default(), words: String::new() });
            continue;
        };
        let Unworded { mut digest, words } =
            of_stretch(document, &Stretch::Text(footprint.own), frames, footnotes);
        for stretch in &footprint.borrowed {
            let of_it = || of_stretch(document, stretch, frames, footnotes).digest;
            digest = digest.and(*borrowed.entry(stretch).or_insert_with(of_it));
        }
        let components = &document.components;
        let onward = &components[components.partition_point(|source| source.start < clause.span.start)..];
        for source in onward.iter().take_while(|source| source.start < clause.span.end) {
            digest = digest.and(Digest::of_markup(&document.source.text()[source.clone()]));
        }
        rests.push(Unworded { digest, words });
    }
    rests
}

fn of_stretch(document: &Document, stretch: &Stretch, frames: &Frames, footnotes: &Footnotes) -> Unworded {
    let mut digest = Digest::default();
    let mut words = String::new();
    for (block, bytes) in pieces(document, stretch) {
        let seen = match document.kind(block) {
            BlockKind::Code(code) => tidy_code(document.code_content(code)),
            _ => marks::describe(document, marks::starting_in(document, block, &bytes), footnotes),
        };
        digest = digest.and(frames.get(block).digest).and(Digest::of([&*composed_text(&seen)]));
        words.push_str(&seen);
    }
    if let Stretch::Blocks(blocks) = stretch {
        digest = each(blocks.clone())
            .filter_map(|block| marks::diagram_layout(document, block))
            .fold(digest, Digest::and);
    }
    Unworded { digest, words }
}
