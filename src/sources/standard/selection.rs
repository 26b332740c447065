//! What `[[standard.rule]]` selects: the words that are rules although they have no keyword.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use super::reading::DraftClause;
use super::sentence::sentences;
use super::{Stretch, excluded, selects};
use crate::base::index::each;
use crate::base::text::{is_within, range_in};
use crate::base::{Strength, Text};
use crate::config::{BuiltInExclusion, Container, RuleSelector, StandardConfig};
use crate::markup::{BlockIndex, BlockKind, Document, TextOffset, TextSpan};

/// Words that are to be a clause.
pub struct Selection {
    /// A paragraph, a term, a row or a piece of code.
    pub block: BlockIndex,
    /// What it takes of that block's text. Code has none.
    pub text: TextSpan,
    /// The further blocks of its element.
    pub items: Range<BlockIndex>,
    pub strength: Strength,
    pub id: Option<(usize, Text)>,
}

/// Parts of the plain text and pieces of code.
#[derive(Default)]
struct Taken {
    /// Where each starts and ends. They lie apart.
    text: BTreeMap<TextOffset, TextOffset>,
    code: HashSet<BlockIndex>,
}

struct Selector<'a> {
    document: &'a Document,
    settings: &'a StandardConfig,
    /// The text of the clauses that keywords make.
    by_keywords: Taken,
    /// Their whole wording, and what is selected already.
    wording: Taken,
    /// The text of those clauses, and what is selected already.
    own: Taken,
    selections: Vec<Selection>,
}

/// The selections in reading order, and the positions of the rules that select anything. What is one of the
/// `clauses` already becomes no second one.
pub fn all(
    document: &Document,
    settings: &StandardConfig,
    clauses: &[DraftClause],
) -> (Vec<Selection>, HashSet<usize>) {
    if settings.rule.is_empty() {
        return Default::default();
    }
    let footprints = clauses.iter().filter_map(|clause| clause.footprint.as_ref());
    let own = || Taken::of(document, footprints.clone().map(|footprint| Stretch::Text(footprint.own)));
    let wording = Taken::of(document, footprints.clone().flat_map(|footprint| footprint.stretches()));
    let mut selector =
        Selector { document, settings, by_keywords: own(), wording, own: own(), selections: Vec::new() };
    // The narrower selectors come first, so that a wider one takes only what they leave.
    let mut rules: Vec<_> = settings.rule.iter().enumerate().collect();
    rules.sort_by_key(|(_, rule)| (rule.id.is_none(), rule.text.is_none()));
    let used =
        rules.into_iter().filter(|(_, rule)| selector.apply(rule)).map(|(position, _)| position).collect();
    let mut selections = selector.selections;
    selections.sort_by_key(|selection| (selection.block, selection.text.start, selection.text.end));
    selections.dedup_by_key(|selection| (selection.block, selection.text, selection.items.clone()));
    (selections, used)
}

impl Selector<'_> {
    /// Returns whether the rule fits anything, be that a clause already or not.
    fn apply(&mut self, rule: &RuleSelector) -> bool {
        let document = self.document;
        let strength = rule.level.unwrap_or(Strength::Must);
        let selectors = rule.selectors();
        let is_in_place = |block: BlockIndex| {
            selects(&selectors, document, document.blocks[block].within, document.blocks[block].source.start)
        };
        let whole =
            |block: BlockIndex, text| Selection { block, text, items: block..block, strength, id: None };
        let mut fits = false;
        if let Some(pattern) = &rule.id {
            for (source, id) in document.identified(|id| pattern.is_match(id)).iter() {
                let Some((block, text, items)) = words_in(document, source.clone()) else { continue };
                if is_in_place(block) && selectors.hold_for(words_of(document, block, text)) {
                    fits = true;
                    self.element(Selection {
                        items,
                        id: Some((source.start, id.clone())),
                        ..whole(block, text)
                    });
                }
            }
            return fits;
        }
        for (block, kind) in document.blocks.iter_enumerated().map(|(index, block)| (index, block.kind)) {
            let text = document.blocks[block].text;
            let is_in_table = document.blocks[block].within.holds(Container::Table);
            let is_unit = match kind {
                _ if rule.text.is_some() => kind.is_prose(),
                BlockKind::Row => {
                    !text.is_empty()
                        && document.children(block).any(|cell| document.kind(cell) == BlockKind::Cell)
                }
                BlockKind::Paragraph | BlockKind::Code(_) => !is_in_table,
                _ => false,
            };
            if !is_unit || !is_in_place(block) {
                continue;
            }
            let units = if kind.is_prose() { sentences(document, text) } else { vec![text] };
            let mut units: Vec<_> =
                units.into_iter().filter(|unit| selectors.hold_for(&document.text[*unit])).collect();
            fits |= !units.is_empty();
            let muted = if units.is_empty() { Vec::new() } else { self.muted(block) };
            let taken = if rule.text.is_some() { &self.own } else { &self.wording };
            units.retain(|unit| {
                let is_muted =
                    is_within(&muted, unit.start - text.start) || self.is_informative(block, *unit);
                !is_muted
                    && !taken.overlaps(block, *unit)
                    && !words_of(document, block, *unit).trim().is_empty()
            });
            let are_one =
                |before: &TextSpan, next: &TextSpan| rule.text.is_none() && next.start <= before.end + 1;
            for run in units.chunk_by(are_one) {
                self.add(whole(block, run[0].start.to(run[run.len() - 1].end)));
            }
        }
        fits
    }

    /// An element is one rule, so a keyword in it makes its clause. Even an example is a rule, if it has such an id.
    fn element(&mut self, selection: Selection) {
        let document = self.document;
        let Selection { block, text, ref items, .. } = selection;
        let has_keyword = self.by_keywords.overlaps(block, text)
            || document
                .siblings(items.clone())
                .any(|item| self.by_keywords.overlaps(item, document.blocks[item].text));
        if !has_keyword && !is_within(&self.muted(block), text.start - document.blocks[block].text.start) {
            self.add(selection);
        }
    }

    fn add(&mut self, selection: Selection) {
        let items = self
            .document
            .siblings(selection.items.clone())
            .flat_map(|item| each(self.document.subtree(item)));
        let pieces = items.map(|item| (item, self.document.blocks[item].text));
        for (block, text) in [(selection.block, selection.text)].into_iter().chain(pieces) {
            self.own.add(block, text);
            self.wording.add(block, text);
        }
        self.selections.push(selection);
    }

    /// The bytes of a block's text that the configured exclusions select. A row goes by its first paragraph.
    fn muted(&self, block: BlockIndex) -> Vec<Range<usize>> {
        let document = self.document;
        let first = each(document.subtree(block)).find(|inner| document.kind(*inner).is_prose());
        excluded(document, first.unwrap_or(block), &self.settings.exclude)
    }

    fn is_informative(&self, block: BlockIndex, text: TextSpan) -> bool {
        let document = self.document;
        let start = if text.is_empty() {
            document.blocks[block].source.start
        } else {
            document.source_of(text).start
        };
        is_within(&document.directions.informative, start)
            && !self.settings.include.contains(&BuiltInExclusion::Informative)
    }
}

fn words_of(document: &Document, block: BlockIndex, text: TextSpan) -> &str {
    match document.kind(block) {
        BlockKind::Code(code) => document.code_content(code),
        _ => &document.text[text],
    }
}

/// The first words in some source, their block, and the further blocks there up to any heading.
fn words_in(document: &Document, source: Range<usize>) -> Option<(BlockIndex, TextSpan, Range<BlockIndex>)> {
    let begun = document.blocks.raw.partition_point(|block| block.source.start <= source.start);
    let onward = each(BlockIndex::from(begun.saturating_sub(1))..document.blocks.next_key());
    let mut inside = onward.take_while(|block| document.blocks[*block].source.start < source.end);
    let wanted = document.text_from(source.clone());
    let (first, text) = inside.find_map(|index| {
        let block = &document.blocks[index];
        if block.kind.is_code() && block.source.end > source.start {
            return Some((index, block.text));
        }
        // The cells of a table that is drawn by hand alternate in the source, so only a part is cut by its offsets.
        let start = if source.start <= block.source.start {
            block.text.start
        } else {
            wanted.start.max(block.text.start)
        };
        let end =
            if source.end >= block.source.end { block.text.end } else { wanted.end.min(block.text.end) };
        let shared = (block.kind.is_prose() && start < end).then(|| start.to(end))?;
        let words =
            Some(document.text[shared].trim()).filter(|words| words.contains(char::is_alphanumeric))?;
        Some((index, shared.part(range_in(&document.text[shared], words))))
    })?;
    let further = inside.take_while(|block| !document.kind(*block).is_heading()).last();
    Some((first, text, first.next()..further.unwrap_or(first).next()))
}

impl Taken {
    fn of(document: &Document, stretches: impl Iterator<Item = Stretch>) -> Self {
        let mut taken = Self::default();
        for stretch in stretches.collect::<HashSet<_>>() {
            match stretch {
                Stretch::Text(text) if text.is_empty() => {}
                Stretch::Text(text) => taken.add(0.into(), text),
                Stretch::Blocks(blocks) => {
                    each(blocks).for_each(|block| taken.add(block, document.blocks[block].text))
                }
            }
        }
        taken
    }

    /// A block without text is taken whole.
    fn add(&mut self, block: BlockIndex, mut text: TextSpan) {
        if text.is_empty() {
            self.code.insert(block);
            return;
        }
        while let Some((start, end)) = self.last_overlap(text) {
            self.text.remove(&start);
            text = text.start.min(start).to(text.end.max(end));
        }
        self.text.insert(text.start, text.end);
    }

    fn overlaps(&self, block: BlockIndex, text: TextSpan) -> bool {
        if text.is_empty() { self.code.contains(&block) } else { self.last_overlap(text).is_some() }
    }

    fn last_overlap(&self, text: TextSpan) -> Option<(TextOffset, TextOffset)> {
        let (start, end) = self.text.range(..text.end).next_back()?;
        (*end > text.start).then_some((*start, *end))
    }
}
