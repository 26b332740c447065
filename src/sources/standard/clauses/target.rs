//! Which blocks a paragraph introduces, and whether their bullets are clauses of their own.

use std::ops::Range;

use super::Cutter;
use super::rules::Rule;
use crate::config::{Container, SplitLists};
use crate::markup::{BlockIndex, BlockKind, TextSpan};
use crate::sources::standard::stem::{self, Ending};

/// The blocks that a paragraph introduces.
pub(super) struct Target {
    /// One block, or the parts of a list that is broken in several.
    pub blocks: Range<BlockIndex>,
    /// How the paragraph's last sentence ends.
    pub ending: Ending,
}

impl Cutter<'_, '_> {
    /// The blocks after a paragraph, if its last sentence leads into them.
    pub(super) fn target(
        &self,
        paragraph: BlockIndex,
        last_sentence: TextSpan,
        siblings_end: BlockIndex,
    ) -> Option<Target> {
        let document = self.document;
        let next = paragraph.next();
        let kind = document.blocks.get(next)?.kind;
        let ending = stem::ending(&document.text[last_sentence]);
        let is_display = matches!(kind, BlockKind::List(_) | BlockKind::Table | BlockKind::Code(_));
        let leads_into_it = if next < siblings_end {
            match (ending, kind) {
                (Ending::Closed, _) => false,
                (Ending::Colon, BlockKind::Quote | BlockKind::Inset) => true,
                (Ending::Colon, BlockKind::Paragraph) => {
                    stem::ending(document.text_of(next)) != Ending::Colon
                }
                (Ending::Unfinished, BlockKind::Inset) => true,
                _ => is_display,
            }
        } else {
            // A fence or a list often follows the item or quote that introduces it, without being indented into it.
            ending == Ending::Colon
                && is_display
                && !document.blocks[paragraph].within.holds(Container::Table)
        };
        leads_into_it.then(|| Target { blocks: self.with_continuations(next, siblings_end), ending })
    }

    /// Whether a paragraph without keywords could still be the stem of some.
    pub(super) fn may_introduce_tokens(&self, paragraph: BlockIndex, siblings_end: BlockIndex) -> bool {
        let next = paragraph.next();
        match self.document.blocks.get(next) {
            Some(block) if block.kind != BlockKind::Paragraph => {
                let blocks = self.with_continuations(next, siblings_end);
                self.document.siblings(blocks).any(|block| self.has_tokens(block))
            }
            _ => false,
        }
    }

    /// Whether each bullet under a stem is a clause of its own.
    pub(super) fn splits(&self, stem: &Rule, target: &Target) -> bool {
        let Some(bullets) = self.bullets(target) else { return false };
        let text = &self.document.text[stem.span];
        let is_bare = stem.keywords.last().is_some_and(|last| stem::is_bare(text, last.bytes_in(stem.span)));
        match self.settings.split_lists {
            SplitLists::Never => false,
            SplitLists::Always => is_bare || target.ending == Ending::Colon,
            SplitLists::Auto => is_bare && !bullets.into_iter().any(stem::is_alternative),
        }
    }

    /// The first paragraph of each item, if the target is a list and all of its items open with one.
    fn bullets(&self, target: &Target) -> Option<Vec<&str>> {
        let document = self.document;
        if !document.kind(target.blocks.start).is_list() {
            return None;
        }
        let mut bullets = Vec::new();
        for item in document.siblings(target.blocks.clone()).flat_map(|list| document.children(list)) {
            if document.kind(item) != BlockKind::Item {
                return None;
            }
            bullets.push(document.text_of(self.opening_paragraph(item)?));
        }
        if bullets.is_empty() { None } else { Some(bullets) }
    }

    /// A block and, if it is a list, the lists that go on with it at once or after a piece of code.
    fn with_continuations(&self, first: BlockIndex, siblings_end: BlockIndex) -> Range<BlockIndex> {
        let document = self.document;
        let mut blocks = document.subtree(first);
        if document.kind(first).is_list() {
            while let Some(list) = self.continuation(blocks.end..siblings_end) {
                blocks.end = document.blocks[list].end;
            }
        }
        blocks
    }

    fn continuation(&self, after_list: Range<BlockIndex>) -> Option<BlockIndex> {
        let mut siblings = self.document.siblings(after_list);
        let mut next = siblings.next()?;
        if self.document.kind(next).is_code() {
            next = siblings.next()?;
        }
        self.document.kind(next).is_list().then_some(next)
    }
}
