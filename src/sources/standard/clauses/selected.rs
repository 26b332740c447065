//! The clauses that `[[standard.rule]]` selects. They get their context and their items as any other does.

use std::ops::Range;

use super::paragraph::Rule;
use super::stem::Ending;
use super::{Cut, Cutter};
use crate::base::composed_text;
use crate::markup::{BlockIndex, BlockKind};
use crate::sources::standard::keywords::Force;
use crate::sources::standard::reading::{DraftClause, Items};
use crate::sources::standard::selection::Selection;
use crate::sources::standard::sentence::sentences;
use crate::sources::standard::{Shape, Stretch};

impl<'a> Cutter<'a, '_> {
    pub(super) fn selections_in(&self, blocks: Range<BlockIndex>) -> &'a [Selection] {
        let onward =
            &self.selections[self.selections.partition_point(|selection| selection.block < blocks.start)..];
        &onward[..onward.partition_point(|selection| selection.block < blocks.end)]
    }

    /// Adds those that start in this block. `siblings_end` is the index past the last block of its parent.
    pub(super) fn selected(&mut self, index: BlockIndex, siblings_end: BlockIndex) -> Cut {
        let selections = self.selections_in(index..index.next());
        if selections.is_empty() {
            return Ok(());
        }
        let document = self.document;
        let block = &document.blocks[index];
        let sentences = if block.kind.is_prose() { sentences(document, block.text) } else { Vec::new() };
        for selection in selections {
            let Selection { text: span, strength, ref id, .. } = *selection;
            // In "If it is hot, [#a]#a lid is open#", the start of the sentence is the context.
            let sentence = sentences.get(sentences.partition_point(|sentence| sentence.end <= span.start));
            let opening = sentence.map(|sentence| sentence.start.to(span.start.max(sentence.start)));
            let opening = opening.map(|words| words.part(0..document.text[words].trim_end().len()));
            let outer_context = self.context.len();
            self.context.extend(opening.filter(|words| !words.is_empty()).map(|words| self.excerpt(words)));

            let target = sentences.last().filter(|last| last.end <= span.end + ":".len());
            let target = target.and_then(|last| self.target(index, *last, siblings_end));
            let (mut items, shape) = match target {
                _ if !selection.items.is_empty() => (self.items(selection.items.clone()), Shape::Governed),
                _ if block.kind == BlockKind::Term && index.next() < siblings_end && id.is_some() => {
                    (self.items(document.subtree(index.next())), Shape::Governed)
                }
                Some(target) if self.selections_in(target.blocks.clone()).is_empty() => {
                    (self.items(target.blocks), Shape::Governed)
                }
                // It only leads into blocks that are clauses of their own.
                Some(target) if target.ending == Ending::Colon && sentences.len() == 1 && id.is_none() => {
                    (Items::default(), Shape::ListStem)
                }
                _ => (Items::default(), Shape::Governed),
            };
            let (text, source) = match block.kind {
                BlockKind::Code(code) => {
                    items.stretches.push(Stretch::Blocks(document.subtree(index)));
                    (self.words_of(index), document.code_blocks[code].inner_source.clone())
                }
                BlockKind::Row => (self.row_text(index), document.source_of(span)),
                _ => (document.text[span].to_owned(), document.source_of(span)),
            };
            let rule = Rule {
                span,
                keywords: Vec::new(),
                claims: Vec::new(),
                force: Force { strength, negated: false },
            };
            let draft = self.draft(rule, source, composed_text(&text), items, shape);
            self.drafts.add_clause(DraftClause { selected_by: id.clone(), ..draft })?;
            self.context.truncate(outer_context);
        }
        Ok(())
    }
}
