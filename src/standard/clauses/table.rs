//! The clauses of a table.

use super::{Held, Walk, strongest};
use crate::document::BlockKind;
use crate::standard::scan::Force;
use crate::standard::{Shape, sentence, stem};
use crate::vocabulary::{Text, composed_text, shared_text};

impl Walk<'_, '_> {
    pub(super) fn table(&mut self, table: usize) {
        let document = self.cutter.document;
        let mut headers: Vec<Text> = Vec::new();
        // A header with keywords: its text and its force.
        let mut governor: Option<(Text, Force)> = None;
        let is_row = |index: &usize| document.blocks[*index].kind == BlockKind::Row;
        let is_header = |row: usize| {
            document.children(row).all(|cell| document.blocks[cell].kind == BlockKind::HeaderCell)
        };
        let has_body = document
            .children(table)
            .filter(is_row)
            .any(|row| !is_header(row) && !document.blocks[row].text.is_empty());
        for row in document.children(table) {
            let block = &document.blocks[row];
            if !is_row(&row) {
                self.blocks(row..block.end);
            } else if is_header(row) {
                headers =
                    document.children(row).map(|cell| shared_text(&self.cutter.words_of(cell))).collect();
                governor = self
                    .header(row, if has_body { Shape::TableHeader } else { Shape::Sentence })
                    .or(governor);
            } else {
                if let Some((header, force)) = governor.clone().filter(|_| !block.text.is_empty()) {
                    self.context.push(header);
                    let words = composed_text(&self.cutter.row_text(row));
                    self.add(block.text.clone(), words, Vec::new(), force, Shape::Governed, Held::new());
                    self.context.pop();
                }
                if self.cutter.has_spots(row) {
                    self.cells(row, &headers);
                }
            }
        }
    }

    fn header(&mut self, row: usize, shape: Shape) -> Option<(Text, Force)> {
        let document = self.cutter.document;
        let mut tokens = Held::new();
        for block in &document.blocks[row..document.blocks[row].end] {
            if matches!(block.kind, BlockKind::Paragraph | BlockKind::Term) {
                for sentence in sentence::split(document, block.text.clone()) {
                    tokens.extend(self.live_part(sentence, block.within).tokens);
                }
            }
        }
        let (force, text) = (strongest(&tokens)?, self.cutter.row_text(row));
        self.add(document.blocks[row].text.clone(), composed_text(&text), Vec::new(), force, shape, tokens);
        Some((shared_text(&text), force))
    }

    fn cells(&mut self, row: usize, headers: &[Text]) {
        let document = self.cutter.document;
        let cells: Vec<usize> = document.children(row).collect();
        let subject = cells.first().map(|first| shared_text(&self.cutter.words_of(*first)));
        let is_bare = |cell: &&usize| {
            self.cutter.has_spots(**cell)
                && stem::is_only_keywords(self.cutter.text(document.blocks[**cell].text.clone()))
        };
        let bare: Vec<usize> = cells.iter().filter(is_bare).copied().collect();
        for (column, cell) in cells.iter().copied().enumerate() {
            if !self.cutter.has_spots(cell) {
                continue;
            }
            let (outer, first_clause) = (self.context.len(), self.cutter.drafts.clauses.len());
            let stems = subject.iter().filter(|_| column > 0).chain(headers.get(column));
            self.context.extend(stems.filter(|stem| !stem.is_empty()).cloned());
            let is_cell = matches!(document.blocks[cell].kind, BlockKind::Cell | BlockKind::HeaderCell);
            self.blocks(cell + usize::from(is_cell)..document.blocks[cell].end);
            self.context.truncate(outer);
            // The row's only bare keyword, as in `| R1 | MUST | wait |`, governs the other cells.
            if bare == [cell] {
                let others = cells
                    .iter()
                    .skip(1)
                    .filter(|other| **other != cell)
                    .map(|other| self.cutter.words_of(*other));
                let items = others.filter(|text| !text.is_empty()).map(|text| composed_text(&text)).collect();
                if let Some(clause) = self.cutter.drafts.clauses.get_mut(first_clause) {
                    clause.wording.items = items;
                }
            }
        }
    }
}
