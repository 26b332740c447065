//! Cutting a document's prose into clauses, each with the words that its keyword governs.

mod items;
mod paragraph;
mod table;

use std::ops::Range;
use std::sync::Arc;

use super::exclude::Excluder;
use super::scan::{Force, Hit};
use super::{Reason, Shape, sentence, stem};
use crate::config::StandardConfig;
use crate::document::{BlockKind, Document, Section};
use crate::vocabulary::{Text, Wording, shared_text};

/// A raw token that stands in the plain text.
#[derive(Clone, Copy)]
pub struct Spot<'k> {
    /// Its index among the raw tokens.
    pub token: usize,
    /// With its offset in the plain text.
    pub hit: Hit<'k>,
}

/// The raw tokens that a clause or an exclusion holds, by index.
pub type Held = Vec<(usize, Force)>;

pub struct DraftClause {
    pub span: Range<usize>,
    pub wording: Wording,
    pub force: Force,
    pub shape: Shape,
    pub tokens: Held,
}

pub struct DraftExclusion {
    pub reason: Reason,
    pub text: Text,
    pub tokens: Held,
}

#[derive(Default)]
pub struct Drafts {
    pub clauses: Vec<DraftClause>,
    pub exclusions: Vec<DraftExclusion>,
}

pub struct Cutter<'a, 's> {
    pub source: &'a str,
    pub document: &'a Document,
    /// The sections of the whole file, of which `document` may be a part.
    pub sections: &'a dyn Fn(usize) -> &'a Arc<Section>,
    /// In the order of the plain text.
    pub spots: &'a [Spot<'a>],
    pub settings: &'s StandardConfig,
    pub excluder: &'a mut Excluder<'s>,
    pub drafts: &'a mut Drafts,
}

/// The state of one walk through the blocks.
struct Walk<'a, 's> {
    cutter: Cutter<'a, 's>,
    /// The stems above the block being read.
    context: Vec<Text>,
    lead: Option<Lead>,
}

/// What a paragraph hands to the block that it introduces.
#[derive(Clone)]
struct Lead {
    blocks: Range<usize>,
    stem: Text,
    /// The force that each bullet inherits, if the stem is split.
    governor: Option<Force>,
}

/// How many blocks pay for a thread.
const STRETCH: usize = 4_000;

/// Ranges of a document's blocks that can be cut apart, because no stem reaches over a heading or a rule.
pub fn stretches(document: &Document) -> Vec<Range<usize>> {
    let (mut stretches, mut start, end) = (Vec::new(), 0, document.blocks.len());
    for index in document.siblings(0..end) {
        if index - start >= STRETCH && document.blocks[index].kind == BlockKind::Break {
            stretches.push(start..index);
            start = index;
        }
    }
    stretches.push(start..end);
    stretches
}

impl Cutter<'_, '_> {
    pub fn cut(self, stretch: Range<usize>) {
        Walk { cutter: self, context: Vec::new(), lead: None }.blocks(stretch);
    }

    fn text(&self, range: Range<usize>) -> &str {
        &self.document.text[range]
    }

    /// The indices of the spots in a range of the plain text.
    fn spots_in(&self, range: &Range<usize>) -> Range<usize> {
        let before = |end: usize| self.spots.partition_point(|spot| spot.hit.offset < end);
        before(range.start)..before(range.end)
    }

    fn has_spots(&self, block: usize) -> bool {
        let text = &self.document.blocks[block].text;
        let next = self.spots.partition_point(|spot| spot.hit.offset < text.start);
        self.spots.get(next).is_some_and(|spot| spot.hit.offset < text.end)
    }
}

impl Walk<'_, '_> {
    /// Recursion is bounded by the document's limit on nesting.
    fn blocks(&mut self, range: Range<usize>) {
        let document = self.cutter.document;
        let (mut term, mut lead, mut earlier) = (None, None::<Lead>, [None; 2]);
        for index in document.siblings(range.clone()) {
            let (block, outer) = (&document.blocks[index], self.context.len());
            let handed = self.lead.take_if(|lead| lead.blocks.start <= index);
            lead = handed.or(lead).filter(|lead| lead.blocks.contains(&index));
            let governor = lead.as_ref().and_then(|lead| lead.governor);
            match block.kind {
                BlockKind::Term => term = Some(block.text.clone()),
                BlockKind::Break => term = None,
                _ => {}
            }
            if matches!(block.kind, BlockKind::Paragraph | BlockKind::Term) {
                self.resume(index, earlier);
                self.paragraph(index, range.end, paragraph::Role::Plain);
            } else if governor.is_some() || self.cutter.has_spots(index) {
                let term = term.clone().filter(|_| block.kind == BlockKind::Definition);
                let term = term.map(|term| shared_text(self.cutter.text(term)));
                for stem in lead.iter().map(|lead| lead.stem.clone()).chain(term) {
                    self.enter(stem);
                }
                match block.kind {
                    BlockKind::List if governor.is_some() => {
                        document.children(index).for_each(|item| self.item(item, governor))
                    }
                    BlockKind::Item => self.item(index, None),
                    BlockKind::Table => self.table(index),
                    _ => self.blocks(index + 1..block.end),
                }
            }
            self.context.truncate(outer);
            earlier = [earlier[1], Some(index)];
        }
    }

    /// In "If a lid:", bullets, "then it MUST fit.", the start of the sentence and the bullets are the context.
    fn resume(&mut self, paragraph: usize, earlier: [Option<usize>; 2]) {
        let (document, [Some(start), Some(between)]) = (self.cutter.document, earlier) else { return };
        let blocks = &document.blocks;
        let is_interrupted = blocks[start].kind == BlockKind::Paragraph
            && matches!(blocks[between].kind, BlockKind::List | BlockKind::Code { .. } | BlockKind::Inset);
        if !is_interrupted || !stem::is_resumption(self.cutter.text(blocks[paragraph].text.clone())) {
            return;
        }
        if let Some(opening) = sentence::split(document, blocks[start].text.clone()).pop() {
            let items = self.cutter.items(between..blocks[between].end).join(" • ");
            self.context.extend(
                [shared_text(self.cutter.text(opening)), shared_text(&items)]
                    .into_iter()
                    .filter(|part| !part.is_empty()),
            );
        }
    }

    /// An item's first sentence is context for all else in it.
    fn item(&mut self, index: usize, governor: Option<Force>) {
        let blocks = &self.cutter.document.blocks;
        let (outer, end) = (self.context.len(), blocks[index].end);
        let opens_with_paragraph = index + 1 < end && blocks[index + 1].kind == BlockKind::Paragraph;
        if opens_with_paragraph {
            self.paragraph(index + 1, end, paragraph::Role::Opener(governor));
        }
        self.blocks(index + 1 + usize::from(opens_with_paragraph)..end);
        self.context.truncate(outer);
    }

    /// An item's only sentence is both its opener and the stem of its list, and counts once.
    fn enter(&mut self, stem: Text) {
        if self.context.last() != Some(&stem) {
            self.context.push(stem);
        }
    }

    fn add(
        &mut self,
        text: Range<usize>,
        words: Text,
        items: Vec<Text>,
        force: Force,
        shape: Shape,
        tokens: Held,
    ) {
        let wording = Wording { context: self.context.clone(), text: words, items };
        let span = self.cutter.document.source_of(text);
        self.cutter.drafts.clauses.push(DraftClause { span, wording, force, shape, tokens });
    }
}

/// The force of the first of the strongest tokens.
fn strongest(tokens: &Held) -> Option<Force> {
    tokens
        .iter()
        .map(|(_, force)| *force)
        .reduce(|best, next| if next.strength > best.strength { next } else { best })
}
