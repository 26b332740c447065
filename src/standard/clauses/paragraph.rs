//! The clauses of one paragraph.

use std::ops::Range;

use super::{DraftExclusion, Held, Lead, Walk, strongest};
use crate::config::{Container, SplitLists};
use crate::document::{BlockKind, Within};
use crate::standard::scan::Force;
use crate::standard::stem::Opening;
use crate::standard::{Reason, Shape, scan, sentence, stem};
use crate::vocabulary::{Text, composed_text, shared_text};

#[derive(Clone, Copy)]
pub(super) enum Role {
    Plain,
    /// The first paragraph of a list item, with the force of a split stem above it.
    Opener(Option<Force>),
}

/// A sentence, or a part of one, and those of its keywords that are not excluded.
pub(super) struct Part {
    pub text: Range<usize>,
    /// In the plain text.
    pub keywords: Vec<Range<usize>>,
    pub tokens: Held,
    /// Whether a configured rule or the definition of the keywords covers it.
    is_excluded: bool,
}

/// The blocks that a paragraph introduces.
#[derive(Clone, Copy)]
struct Target {
    index: usize,
    /// Past the last block, which is a later one if a list is broken in two.
    end: usize,
    opening: Opening,
}

impl Walk<'_, '_> {
    /// `siblings_end` is the index past the last block of the paragraph's parent.
    pub(super) fn paragraph(&mut self, index: usize, siblings_end: usize, role: Role) {
        let document = self.cutter.document;
        let block = &document.blocks[index];
        let governor = if let Role::Opener(governor) = role { governor } else { None };
        let is_opener = matches!(role, Role::Opener(_));
        let may_lead = || {
            let is_before_block = document
                .blocks
                .get(index + 1)
                .is_some_and(|next| !matches!(next.kind, BlockKind::Paragraph | BlockKind::Break));
            is_before_block
                && document
                    .siblings(index + 1..self.list_end(index + 1, siblings_end))
                    .any(|block| self.cutter.has_spots(block))
        };
        if !is_opener && !self.cutter.has_spots(index) && !may_lead() {
            return;
        }
        let sentences = sentence::split(document, block.text.clone());
        let target = sentences.last().and_then(|last| self.target(index, siblings_end, last.clone()));
        for (number, sentence) in sentences.iter().enumerate() {
            let is_last = number + 1 == sentences.len();
            let mut split_force = None;
            let has_rule = self.binds(sentence) || (number == 0 && governor.is_some());
            let parts = if has_rule { self.parts(sentence.clone(), block.within) } else { Vec::new() };
            let last_part = parts.len().saturating_sub(1);
            for (position, part) in parts.into_iter().enumerate() {
                let opens = number == 0 && position == 0;
                let inherited = governor.filter(|_| opens && !part.is_excluded);
                let Some(force) = force_of(&part, inherited) else { continue };
                let mut shape = if part.tokens.is_empty() { Shape::Governed } else { Shape::Sentence };
                let is_label = opens && !is_last && position == last_part && self.is_label(&part);
                let mut items = Vec::new();
                if is_label {
                    items.push(composed_text(self.cutter.text(sentences[1].start..block.text.end)));
                    let governed = target.filter(|target| target.opening == Opening::Colon);
                    items.extend(
                        governed
                            .map(|target| self.cutter.items(target.index..target.end))
                            .unwrap_or_default(),
                    );
                } else if let Some(target) = target.filter(|_| is_last && position == last_part) {
                    if self.splits(&part, target) {
                        (shape, split_force) =
                            (Shape::ListStem, Some(part.tokens.last().map_or(force, |(_, last)| *last)));
                    } else {
                        items = self.cutter.items(target.index..target.end);
                    }
                }
                let words = composed_text(self.cutter.text(part.text.clone()));
                self.add(part.text, words, items, force, shape, part.tokens);
            }
            let stem = || -> Text { shared_text(&document.text[sentence.clone()]) };
            if number == 0 && is_opener && (!is_last || index + 1 < siblings_end) {
                self.context.push(stem());
            }
            if let Some(target) = target.filter(|target| {
                is_last
                    && (target.opening != Opening::Pointing || split_force.is_some() || self.binds(sentence))
            }) {
                self.lead =
                    Some(Lead { blocks: target.index..target.end, stem: stem(), governor: split_force });
            }
        }
    }

    /// Sorts a sentence's keywords into those excluded, which are recorded here, and those that count.
    pub(super) fn live_part(&mut self, sentence: Range<usize>, within: Within) -> Part {
        let cutter = &mut self.cutter;
        let mut part =
            Part { text: sentence.clone(), keywords: Vec::new(), tokens: Vec::new(), is_excluded: false };
        let spots = &cutter.spots[cutter.spots_in(&sentence)];
        let Some(first) = spots.first() else { return part };
        let (document, text) = (cutter.document, &cutter.document.text[sentence.clone()]);
        let sections = cutter.sections;
        let section = || &**sections(document.source_of(first.hit.span()).start);
        let whole =
            cutter.excluder.configured(text, within, section).or_else(|| cutter.excluder.for_sentence(text));
        part.is_excluded = whole.is_some();
        let mut excluded: Vec<(Reason, Held)> = Vec::new();
        for spot in spots {
            let span = spot.hit.offset..spot.hit.span().end.min(sentence.end);
            let force = scan::force(
                &document.text[sentence.start..span.start],
                spot.hit.keyword,
                &document.text[span.end..sentence.end],
            );
            match whole
                .clone()
                .or_else(|| cutter.excluder.for_keyword(document, sentence.clone(), span.clone()))
            {
                Some(reason) => match excluded.iter_mut().find(|(known, _)| *known == reason) {
                    Some((_, tokens)) => tokens.push((spot.token, force)),
                    None => excluded.push((reason, vec![(spot.token, force)])),
                },
                None => {
                    part.keywords.push(span);
                    part.tokens.push((spot.token, force));
                }
            }
        }
        let drafts = excluded.into_iter().map(|(reason, tokens)| DraftExclusion {
            reason,
            text: composed_text(text),
            tokens,
        });
        cutter.drafts.exclusions.extend(drafts);
        part
    }

    fn parts(&mut self, sentence: Range<usize>, within: Within) -> Vec<Part> {
        let whole = self.live_part(sentence.clone(), within);
        if !self.cutter.settings.split_semicolons || whole.keywords.len() < 2 {
            return vec![whole];
        }
        let offsets: Vec<usize> = whole.keywords.iter().map(|keyword| keyword.start).collect();
        let parts =
            sentence::split_at_semicolons(self.cutter.document, sentence, &offsets).into_iter().map(|text| {
                let own = offsets.partition_point(|at| *at < text.start)
                    ..offsets.partition_point(|at| *at < text.end);
                Part {
                    text,
                    keywords: whole.keywords[own.clone()].to_vec(),
                    tokens: whole.tokens[own].to_vec(),
                    is_excluded: false,
                }
            });
        parts.collect()
    }

    /// The block after a paragraph, if its last sentence leads into it.
    fn target(&self, paragraph: usize, siblings_end: usize, last: Range<usize>) -> Option<Target> {
        let blocks = &self.cutter.document.blocks;
        let (index, opening) = (paragraph + 1, stem::opening(self.cutter.text(last)));
        let next = blocks.get(index)?;
        let is_display = matches!(next.kind, BlockKind::List | BlockKind::Table | BlockKind::Code { .. });
        let is_sibling = index < siblings_end;
        let leads = match opening {
            // A fence or a list often follows the item or quote that introduces it, without being indented into it.
            Opening::Colon if !is_sibling => is_display && !blocks[paragraph].within.holds(Container::Table),
            Opening::Colon => match next.kind {
                BlockKind::Quote | BlockKind::Inset => true,
                BlockKind::Paragraph => stem::opening(self.cutter.text(next.text.clone())) != Opening::Colon,
                _ => is_display,
            },
            Opening::Unfinished => is_sibling && (is_display || next.kind == BlockKind::Inset),
            Opening::Pointing => is_sibling && is_display,
            Opening::Closed => false,
        };
        leads.then(|| Target { index, end: self.list_end(index, siblings_end), opening })
    }

    /// A list goes on where another follows it, at once or after a piece of code.
    fn list_end(&self, first: usize, siblings_end: usize) -> usize {
        let blocks = &self.cutter.document.blocks[..siblings_end.max(self.cutter.document.blocks[first].end)];
        let mut end = blocks[first].end;
        if blocks[first].kind != BlockKind::List {
            return end;
        }
        loop {
            let next = end
                + usize::from(
                    blocks.get(end).is_some_and(|block| matches!(block.kind, BlockKind::Code { .. })),
                );
            let Some(list) = blocks.get(next).filter(|block| block.kind == BlockKind::List) else { break };
            end = list.end;
        }
        end
    }

    /// Whether each bullet under a stem is a clause of its own.
    fn splits(&self, stem: &Part, target: Target) -> bool {
        let (document, text) = (self.cutter.document, self.cutter.text(stem.text.clone()));
        let opener = |item: usize| {
            let first = document.children(item).next().map(|first| &document.blocks[first]);
            first.filter(|first| {
                document.blocks[item].kind == BlockKind::Item && first.kind == BlockKind::Paragraph
            })
        };
        let bullets = document.siblings(target.index..target.end).flat_map(|list| document.children(list));
        if document.blocks[target.index].kind != BlockKind::List
            || bullets.clone().next().is_none()
            || bullets.clone().any(|item| opener(item).is_none())
        {
            return false;
        }
        let is_bare = stem.keywords.last().is_some_and(|last| {
            stem::is_bare(text, last.start - stem.text.start..last.end - stem.text.start)
        });
        match self.cutter.settings.split_lists {
            SplitLists::Never => false,
            SplitLists::Always => is_bare || target.opening == Opening::Colon,
            SplitLists::Auto => {
                is_bare
                    && !bullets
                        .filter_map(opener)
                        .any(|bullet| stem::is_alternative(self.cutter.text(bullet.text.clone())))
            }
        }
    }

    fn is_label(&self, part: &Part) -> bool {
        let text = self.cutter.text(part.text.clone());
        part.keywords
            .first()
            .map_or_else(|| stem::is_title(text), |first| stem::is_label(text, first.start - part.text.start))
    }

    fn binds(&self, sentence: &Range<usize>) -> bool {
        !self.cutter.spots_in(sentence).is_empty()
    }
}

/// A bullet that opens with a keyword of its own speaks for itself; any other is at least as strong as its stem.
fn force_of(part: &Part, inherited: Option<Force>) -> Option<Force> {
    let opens_with_keyword = part.keywords.first().is_some_and(|first| first.start == part.text.start);
    match (strongest(&part.tokens), inherited) {
        (Some(own), Some(stem)) if !opens_with_keyword && stem.strength > own.strength => Some(stem),
        (own, stem) => own.or(stem),
    }
}
