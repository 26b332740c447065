//! The words of a governed block, as a clause's items.

use std::ops::Range;

use super::Cutter;
use crate::config::Container;
use crate::document::BlockKind;
use crate::text::fold;
use crate::vocabulary::{Text, composed_text};

impl Cutter<'_, '_> {
    /// One item for each paragraph, table row and piece of code in these blocks.
    pub(super) fn items(&self, blocks: Range<usize>) -> Vec<Text> {
        let (mut items, mut index) = (Vec::new(), blocks.start);
        while index < blocks.end {
            let block = &self.document.blocks[index];
            let text = match &block.kind {
                BlockKind::Row => self.row_text(index),
                BlockKind::Code { .. } | BlockKind::Paragraph | BlockKind::Term => self.words_of(index),
                _ => {
                    index += 1;
                    continue;
                }
            };
            items.extend((!text.is_empty()).then(|| composed_text(&text)));
            index = block.end;
        }
        items
    }

    /// The cells of a row that are not empty, between pipes.
    pub(super) fn row_text(&self, row: usize) -> String {
        let cells = self.document.children(row).map(|cell| self.words_of(cell));
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" | ")
    }

    /// All the words of a block, on one line.
    pub(super) fn words_of(&self, index: usize) -> String {
        let block = &self.document.blocks[index];
        match &block.kind {
            BlockKind::Code { source } if block.within.holds(Container::Quote) => {
                let lines =
                    self.source[source.clone()].lines().map(|line| line.trim_start_matches([' ', '>']));
                fold(&lines.collect::<Vec<_>>().join(" "))
            }
            BlockKind::Code { source } => fold(&self.source[source.clone()]),
            _ => self.text(block.text.clone()).trim_end().replace('\n', " "),
        }
    }
}
