//! Which cell stands in each column of a row, where cells may take several rows or columns.

use crate::markup::{BlockIndex, CellSpan, Document};

/// A cell that lies further right spans nothing, so that a row's work stays bounded.
const LAST_SPANNING_COLUMN: usize = 256;

/// For each column, the cell that reaches down into it, and for how many more rows.
#[derive(Default)]
pub(super) struct Grid(Vec<Option<(BlockIndex, usize)>>);

impl Grid {
    /// The cell in each column of the next row. Those from a row above come before the row in the document.
    pub fn columns(&mut self, document: &Document, row: BlockIndex) -> Vec<BlockIndex> {
        let mut columns = Vec::new();
        for cell in document.children(row) {
            self.fill_from_above(&mut columns);
            let span =
                document.directions.cell_spans.get(&cell).filter(|_| columns.len() < LAST_SPANNING_COLUMN);
            let span = span.copied().unwrap_or(CellSpan::SINGLE);
            let taken = columns.len()..columns.len() + span.columns;
            columns.resize(taken.end, cell);
            if span.rows > 1 {
                self.0.resize(self.0.len().max(taken.end), None);
                self.0[taken].fill(Some((cell, span.rows)));
            }
        }
        self.fill_from_above(&mut columns);
        for above in &mut self.0 {
            *above = above.filter(|(_, rows)| *rows > 1).map(|(cell, rows)| (cell, rows - 1));
        }
        columns
    }

    fn fill_from_above(&self, columns: &mut Vec<BlockIndex>) {
        while let Some(Some((cell, _))) = self.0.get(columns.len()) {
            columns.push(*cell);
        }
    }
}
