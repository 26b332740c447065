//! What is left out of a section's text: the wording of its clauses, and what is muted.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::base::index::{TiVec, each};
use crate::base::text::words;
use crate::base::{ClauseIndex, DocumentIndex};
use crate::config::{Container, ExcludeRule, Keywords};
use crate::markup::{BlockIndex, BlockKind, Document, MarkKind, TextSpan};
use crate::sources::standard::sentence::sentences;
use crate::sources::standard::{Standards, Stretch, WHOLE, excluded, selects};

pub struct Cuts {
    /// For each block. They may overlap.
    blocks: TiVec<BlockIndex, Vec<(Cut, Reason)>>,
    /// The exclusions that select all that stands in some place.
    muting: Vec<ExcludeRule>,
}

#[derive(Clone)]
pub struct Cut {
    /// Of a paragraph's plain text, or of the source inside a piece of code.
    pub bytes: Range<usize>,
    /// The clause whose text starts here.
    pub clause: Option<ClauseIndex>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    Wording,
    /// It is context or items, but only of clauses that are new or changed.
    NewlyBorrowed,
    /// An exclusion selects it, or it is the version or an entry in a table of contents.
    Muted,
}

/// An edit of a clause can move words between its wording and the prose, as when a new bullet makes a stem of the
/// sentence above, or a MUST becomes an untracked SHOULD. The last two cut the prose as it was before such an edit.
#[derive(Clone, Copy)]
pub enum Cutting<'a> {
    /// Only what is muted.
    Nothing,
    Clauses,
    ButNotNewlyBorrowed,
    /// Also each sentence with one of these [`gist`]s, which are of the wording that was changed or removed.
    AlsoReleased(&'a HashSet<String>),
}

impl Cuts {
    pub fn none(document: &Document) -> Self {
        Self { blocks: vec![Vec::new(); document.blocks.len()].into(), muting: Vec::new() }
    }

    pub fn new(
        standards: &Standards,
        index: DocumentIndex,
        is_unchanged: impl Fn(ClauseIndex) -> bool,
    ) -> Self {
        let document = &standards.documents[index].content;
        let settings = &standards.standard_of(index).settings;
        let mut cuts = Self::none(document);
        let mut borrowed = HashMap::<&Stretch, Reason>::default();
        for index in each(standards.documents[index].clauses.clone()) {
            let clause = &standards.clauses[index];
            let Some(footprint) = &clause.footprint else {
                cuts.add_in_code(document, index, &clause.span);
                continue;
            };
            cuts.add(document, &Stretch::Text(footprint.own), Some(index), Reason::Wording);
            for stretch in &footprint.borrowed {
                let reason = borrowed.entry(stretch).or_insert(Reason::NewlyBorrowed);
                if is_unchanged(index) {
                    *reason = Reason::Wording;
                }
            }
        }
        for (stretch, reason) in borrowed {
            cuts.add(document, stretch, None, reason);
        }
        if let Some(version) =
            settings.version.as_ref().and_then(|pattern| pattern.find(document.source.text()))
        {
            let span = document.text_from(version.range());
            cuts.add(document, &Stretch::Text(span), None, Reason::Muted);
        }
        for (block, of_block) in cuts.blocks.iter_mut_enumerated() {
            let muted = if is_in_contents(document, block) {
                vec![WHOLE]
            } else {
                excluded(document, block, &settings.exclude)
            };
            of_block.extend(muted.into_iter().map(|bytes| (Cut { bytes, clause: None }, Reason::Muted)));
        }
        Self { muting: settings.exclude.iter().filter(|rule| rule.text.is_none()).cloned().collect(), ..cuts }
    }

    /// In order.
    pub fn of(&self, document: &Document, block: BlockIndex, cutting: Cutting<'_>) -> Vec<Cut> {
        let is_made = |reason: Reason| match cutting {
            Cutting::Nothing => reason == Reason::Muted,
            Cutting::ButNotNewlyBorrowed => reason != Reason::NewlyBorrowed,
            Cutting::Clauses | Cutting::AlsoReleased(_) => true,
        };
        let mut cuts: Vec<Cut> = self.blocks[block]
            .iter()
            .filter(|(_, reason)| is_made(*reason))
            .map(|(cut, _)| cut.clone())
            .collect();
        if let Cutting::AlsoReleased(released) = cutting {
            cuts.extend(
                released_parts(document, block, released)
                    .into_iter()
                    .map(|bytes| Cut { bytes, clause: None }),
            );
        }
        cuts.sort_by_key(|cut| cut.bytes.start);
        cuts
    }

    pub fn has_clause(&self, block: BlockIndex) -> bool {
        self.blocks[block].iter().any(|(cut, _)| cut.clause.is_some())
    }

    /// Whether an exclusion selects what stands at this offset of the source, outside all paragraphs.
    pub fn mutes(&self, document: &Document, offset: usize) -> bool {
        let within = || document.aside_at(offset).map(|aside| aside.within).unwrap_or_default();
        self.muting.iter().any(|rule| selects(&rule.selectors(), document, within(), offset))
    }

    fn add(
        &mut self,
        document: &Document,
        stretch: &Stretch,
        mut clause: Option<ClauseIndex>,
        reason: Reason,
    ) {
        for (block, bytes) in stretch.pieces(document) {
            self.blocks[block].push((Cut { bytes, clause: clause.take() }, reason));
        }
    }

    fn add_in_code(&mut self, document: &Document, clause: ClauseIndex, source: &Range<usize>) {
        if let Some(block) = document.block_at(source.start)
            && let BlockKind::Code(code) = document.kind(block)
        {
            let start = document.code_blocks[code].inner_source.start;
            let bytes = source.start.saturating_sub(start)..source.end.saturating_sub(start);
            self.blocks[block].push((Cut { bytes, clause: Some(clause) }, Reason::Wording));
        }
    }
}

/// The words of a text without its keywords, by which a sentence is known again after it was demoted.
pub fn gist(text: &str) -> String {
    words(text)
        .filter(|word| !Keywords::is_rfc_2119(&word.to_ascii_uppercase()))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Whether it is an item that holds nothing but a link within the page, and perhaps a number.
fn is_in_contents(document: &Document, index: BlockIndex) -> bool {
    let block = &document.blocks[index];
    if block.kind != BlockKind::Paragraph || !block.within.holds(Container::List) {
        return false;
    }
    document.marks[block.marks.clone()].iter().any(|mark| {
        let has_letters = |span: TextSpan| document.text[span].contains(char::is_alphabetic);
        matches!(&mark.kind, MarkKind::Link { target } if target.starts_with('#'))
            && !has_letters(block.text.start.to(mark.text.start.max(block.text.start)))
            && !has_letters(mark.text.end.min(block.text.end).to(block.text.end))
    })
}

fn released_parts(document: &Document, block: BlockIndex, released: &HashSet<String>) -> Vec<Range<usize>> {
    let is_released = |text: &str| released.contains(&gist(text));
    let text = document.blocks[block].text;
    // A row is an item as a whole.
    let row = || {
        each(0.into()..block)
            .rev()
            .take_while(|_| document.blocks[block].within.holds(Container::Table))
            .find(|above| document.kind(*above) == BlockKind::Row)
    };
    match document.kind(block) {
        BlockKind::Code(code) if is_released(document.code_content(code)) => vec![WHOLE],
        kind if !kind.is_prose() => Vec::new(),
        _ if is_released(&document.text[text])
            || row().is_some_and(|row| is_released(document.text_of(row))) =>
        {
            vec![WHOLE]
        }
        _ => {
            let found =
                sentences(document, text).into_iter().filter(|span| is_released(&document.text[*span]));
            found.map(|span| span.bytes_in(text)).collect()
        }
    }
}
