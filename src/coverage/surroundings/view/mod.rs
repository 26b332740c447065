//! One document as lines for the record. Ledgers hold their digests, so how they are made is part of the format.

mod cuts;
mod drawing;
mod footnotes;
mod frames;
mod marks;
mod remains;
mod rest;
mod units;

use std::ops::Range;

use foldhash::HashSet;

use self::cuts::{Cut, Cuts, Reason, WHOLE};
use self::frames::Frames;
use self::marks::Footnotes;
use self::remains::Remains;
use self::rest::Rest;
use self::units::{Content, Unit};
use super::OutlineSection;
use crate::base::index::each;
use crate::base::text::{fold, words};
use crate::base::{ClauseIndex, Digest, DocumentIndex, composed_text};
use crate::config::{ExcludeRule, Keywords};
use crate::markup::{BlockIndex, BlockKind, Document};
use crate::sources::ledger::{Fingerprint, Line};
use crate::sources::standard::Standards;
use crate::sources::standard::sentence::sentences;

/// A line of today, and what it stands for.
#[derive(Clone)]
pub struct Seen {
    pub line: Line,
    pub source: Range<usize>,
    pub clause: Option<ClauseIndex>,
}

/// An edit of a clause can move words between its wording and the prose. This is what tells that from an edit of
/// the prose.
pub struct Leniency<'a> {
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
    rests: Vec<Rest>,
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
        let footnotes = footnotes::of(document, &frames, &cuts);
        let units = units::of(document, clauses, &cuts);
        let rests = rest::of_each(document, clauses, &frames, &footnotes);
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

    pub fn lines(&self, section: &OutlineSection<'_>, leniency: Option<&Leniency<'_>>) -> Vec<Seen> {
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

    fn repeated_heading(&self, section: &OutlineSection<'_>, start: usize) -> Seen {
        let title = section.location.title().map(ToString::to_string).unwrap_or_default();
        Seen::block(Digest::of(["heading"]), title, self.document.source.line_span(start))
    }

    fn outside_blocks(&self, unit: &Unit, digest: Digest, words: String) -> Option<Seen> {
        let around = self.frames.around(self.document, unit.source.start);
        let within = around.map(|block| self.document.blocks[block].within).unwrap_or_default();
        if words.is_empty() || cuts::is_excluded(self.document, self.rules, within, unit.source.start) {
            return None;
        }
        let frame = around.map(|block| self.frames.get(block).digest).unwrap_or_default();
        Some(Seen::block(digest.and(frame), words, unit.source.clone()))
    }

    /// The block as it is today or, if another way of cutting it agrees with the record, in that way.
    fn block(&self, block: BlockIndex, leniency: Option<&Leniency<'_>>) -> Vec<Seen> {
        let today = self.cut_block(block, Cutting::AsToday);
        let Some(Leniency { recorded, released }) = leniency else { return today };
        let is_recorded = |lines: &[Seen]| prose_in(lines).is_some_and(|prose| recorded.contains(&prose));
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
    fn cut_block(&self, block: BlockIndex, cutting: Cutting<'_>) -> Vec<Seen> {
        let document = self.document;
        let is_released_whole = match cutting {
            Cutting::AlsoReleased(released) => released.contains(&gist(document.text_of(block))),
            Cutting::AsToday | Cutting::NotJustBorrowed => false,
        };
        let mut remains = Remains::default();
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
            let layout = drawing::layout(document, block).unwrap_or_default();
            let digest = Digest::of([&*composed_text(&remains.words)]).and(remains.shape).and(layout);
            lines.push(Seen::block(digest, remains.words, document.blocks[block].source.clone()));
        }
        lines
            .extend(remains.clauses.into_iter().map(|(clause, letters)| self.clause(clause, block, letters)));
        lines
    }

    fn clause(&self, index: ClauseIndex, block: BlockIndex, letters_before: usize) -> Seen {
        let clause = &self.standards.clauses[index];
        let rest = &self.rests[usize::from(index) - usize::from(self.first_clause)];
        let print = Fingerprint::Clause {
            order: self.frames.get(block).order,
            wording: clause.wording.digest(),
            rest: rest.digest.and_number(letters_before),
        };
        let words = [&clause.wording.text, rest.words.as_str()].join(" ");
        Seen { line: Line { print, words }, source: clause.span.clone(), clause: Some(index) }
    }
}

impl Seen {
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

fn prose_in(lines: &[Seen]) -> Option<Fingerprint> {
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
