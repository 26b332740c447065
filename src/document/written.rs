//! Paragraphs as they are written, for formats that give their markup a meaning.

use super::lines::plain_lines;
use super::{Block, BlockIndex, Document};
use crate::config::Container;

impl Document {
    /// The inline Markdown of a paragraph, or of the paragraphs in a cell or an item, on one line.
    #[cfg_attr(not(test), expect(dead_code, reason = "only tests call it"))]
    pub fn inline_markdown(&self, block: BlockIndex) -> String {
        self.written_lines(block).collect::<Vec<_>>().join(" ")
    }

    /// The lines of a paragraph, or of the paragraphs in a block, without the markers of the lists and quotes
    /// around them. Each is a slice of the source, and so knows its place.
    pub fn written_lines(&self, block: BlockIndex) -> impl Iterator<Item = &str> {
        let paragraphs = self.blocks[self.subtree(block)].iter().filter(|block| block.kind.is_prose());
        paragraphs.flat_map(|paragraph| self.lines_of(paragraph))
    }

    fn lines_of(&self, paragraph: &Block) -> impl Iterator<Item = &str> {
        let is_quoted = paragraph.within.holds(Container::Quote);
        let written = self.source.text().get(paragraph.source.clone()).unwrap_or("");
        plain_lines(written).map(move |(_, line)| {
            if is_quoted { line.trim_start_matches([' ', '\t', '>']).trim_end() } else { line.trim() }
        })
    }
}
