//! The words of a governed block, as a clause's items.

use std::ops::Range;

use super::Cutter;
use crate::base::text::fold;
use crate::base::{Text, composed_text};
use crate::config::Container;
use crate::markup::{BlockIndex, BlockKind};
use crate::sources::standard::Stretch;
use crate::sources::standard::draft::Items;

impl Cutter<'_, '_> {
    /// One item for each paragraph, table row and piece of code in these blocks.
    pub(super) fn items(&self, blocks: Range<BlockIndex>) -> Items {
        let mut texts = Vec::new();
        self.collect_items(blocks.clone(), &mut texts);
        Items { texts, stretches: vec![Stretch::Blocks(blocks)] }
    }

    /// The cells of a row that are not empty, between pipes.
    pub(super) fn row_text(&self, row: BlockIndex) -> String {
        let cells = self.document.children(row).map(|cell| self.words_of(cell));
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" | ")
    }

    /// All the words of a block, on one line.
    pub(super) fn words_of(&self, index: BlockIndex) -> String {
        let document = self.document;
        let BlockKind::Code(code) = document.kind(index) else {
            return document.text_of(index).trim_end().replace('\n', " ");
        };
        if document.syntax.is_markup_language() {
            return fold(document.code_content(code));
        }
        // Ledgers hold code as it is written, with the tags of a `<pre>`, so this is not its content.
        let written = &document.source.text()[document.code_blocks[code].inner_source.clone()];
        if document.blocks[index].within.holds(Container::Quote) {
            let lines = written.lines().map(|line| line.trim_start_matches([' ', '>']));
            fold(&lines.collect::<Vec<_>>().join(" "))
        } else {
            fold(written)
        }
    }

    fn collect_items(&self, blocks: Range<BlockIndex>, items: &mut Vec<Text>) {
        for index in self.document.siblings(blocks) {
            let text = match self.document.kind(index) {
                BlockKind::Row => self.row_text(index),
                BlockKind::Code(_) | BlockKind::Paragraph | BlockKind::Term => self.words_of(index),
                _ => {
                    self.collect_items(self.document.descendants(index), items);
                    continue;
                }
            };
            if !text.is_empty() {
                items.push(composed_text(&text));
            }
        }
    }
}
