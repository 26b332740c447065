//! The clauses of a table.

use super::paragraph::Rule;
use super::{Cut, Cutter, Excerpt, stem};
use crate::base::index::each;
use crate::base::{composed_text, shared_text};
use crate::markup::{BlockIndex, BlockKind, CellSpan, Document};
use crate::sources::standard::budget::OverLimit;
use crate::sources::standard::keywords::Force;
use crate::sources::standard::reading::Items;
use crate::sources::standard::{Shape, Stretch, sentence};

/// A child of a table.
enum TablePart {
    HeaderRow,
    BodyRow,
    EmptyRow,
    Caption,
    /// HTML lets other blocks stand between rows.
    Other,
}

/// A header row with keywords, which makes a clause of each row below it.
struct BindingHeader {
    words: Excerpt,
    force: Force,
}

impl Cutter<'_, '_> {
    pub(super) fn table(&mut self, table: BlockIndex) -> Cut {
        let document = self.document;
        let has_body = document.children(table).any(|row| matches!(self.table_part(row), TablePart::BodyRow));
        let header_shape = if has_body { Shape::TableHeader } else { Shape::Sentence };
        let mut column_names: Vec<Excerpt> = Vec::new();
        let mut binding_header = None;
        // A header of several rows binds as one, up to the next header.
        let mut is_below_body = false;
        let mut grid = Grid::default();
        for row in document.children(table) {
            let columns =
                if document.kind(row) == BlockKind::Row { grid.columns(document, row) } else { Vec::new() };
            match self.table_part(row) {
                TablePart::HeaderRow => {
                    column_names = columns.iter().map(|cell| self.name_in(*cell)).collect();
                    if !self.selections.is_empty() {
                        self.blocks(document.descendants(row))?;
                    }
                    binding_header =
                        self.header(row, header_shape)?.or(binding_header.filter(|_| !is_below_body));
                    is_below_body = false;
                }
                TablePart::BodyRow => {
                    is_below_body = true;
                    if let Some(header) = &binding_header {
                        self.governed_row(row, header)?;
                    }
                    self.selected_row(row, &column_names)?;
                    self.cells(row, &columns, &column_names)?;
                }
                TablePart::Caption => self.caption(row, table)?,
                TablePart::EmptyRow => {}
                TablePart::Other => self.blocks(document.subtree(row))?,
            }
        }
        Ok(())
    }

    fn table_part(&self, index: BlockIndex) -> TablePart {
        let document = self.document;
        if document.kind(index) == BlockKind::Caption {
            TablePart::Caption
        } else if document.kind(index) != BlockKind::Row {
            TablePart::Other
        } else if !document.descendants(index).is_empty()
            && document.children(index).all(|cell| document.kind(cell) == BlockKind::HeaderCell)
        {
            TablePart::HeaderRow
        } else if document.blocks[index].text.is_empty() {
            TablePart::EmptyRow
        } else {
            TablePart::BodyRow
        }
    }

    /// A caption is the stem of the rows, unless it holds their table's number, which may change.
    fn caption(&mut self, caption: BlockIndex, table: BlockIndex) -> Cut {
        let document = self.document;
        let first_clause = self.drafts.next_clause();
        self.blocks(document.subtree(caption))?;
        let Some(words) = self.opening_paragraph(caption).map(|paragraph| document.blocks[paragraph].text)
        else {
            return Ok(());
        };
        let text = &document.text[words];
        if stem::ending_of(text) != stem::Ending::Closed && !text.starts_with("Table ") {
            if let Some(last) = each(first_clause..self.drafts.next_clause()).next_back() {
                let rows = self.items(document.blocks[caption].end..document.blocks[table].end);
                self.drafts.replace_items(last, rows)?;
            }
            self.context.push(self.excerpt(words));
        }
        Ok(())
    }

    /// All the rules in a header row make one clause.
    fn header(&mut self, row: BlockIndex, shape: Shape) -> Result<Option<BindingHeader>, OverLimit> {
        let document = self.document;
        let mut keywords = Vec::new();
        let mut claims = Vec::new();
        for paragraph in document.blocks[document.subtree(row)].iter().filter(|block| block.kind.is_prose()) {
            for sentence in sentence::sentences(document, paragraph.text) {
                for rule in self.rules(sentence, paragraph.within, None)? {
                    keywords.extend(rule.keywords);
                    claims.extend(rule.claims);
                }
            }
        }
        let Some(rule) = Rule::new(document.blocks[row].text, keywords, claims, None) else {
            return Ok(None);
        };
        let text = self.row_text(row);
        let words = Excerpt { text: shared_text(&text), stretch: Stretch::Text(rule.span) };
        let header = BindingHeader { words, force: rule.force };
        self.add_clause(rule, composed_text(&text), Items::default(), shape)?;
        Ok(Some(header))
    }

    fn governed_row(&mut self, row: BlockIndex, header: &BindingHeader) -> Cut {
        let span = self.document.blocks[row].text;
        let rule = Rule { span, keywords: Vec::new(), claims: Vec::new(), force: header.force };
        self.context.push(header.words.clone());
        self.add_clause(rule, composed_text(&self.row_text(row)), Items::default(), Shape::Governed)?;
        self.context.pop();
        Ok(())
    }

    fn selected_row(&mut self, row: BlockIndex, column_names: &[Excerpt]) -> Cut {
        if self.selections_in(row..row.next()).is_empty() {
            return Ok(());
        }
        let outer_context = self.context.len();
        let text = shared_text(&Vec::from_iter(column_names.iter().map(|name| &*name.text)).join(" | "));
        let ends = column_names.first().zip(column_names.last());
        if let Some((Stretch::Blocks(first), Stretch::Blocks(last))) =
            ends.map(|(first, last)| (&first.stretch, &last.stretch))
        {
            self.context.push(Excerpt {
                text,
                stretch: Stretch::Blocks(first.start.min(last.start)..last.end.max(first.end)),
            });
        }
        self.selected(row, row)?;
        self.context.truncate(outer_context);
        Ok(())
    }

    /// The context of a cell is the first cell of its row and the name of its column.
    fn cells(&mut self, row: BlockIndex, columns: &[BlockIndex], column_names: &[Excerpt]) -> Cut {
        if !self.has_rules(row) {
            return Ok(());
        }
        let cells: Vec<BlockIndex> = self.document.children(row).collect();
        let row_name = columns.first().map(|first| self.name_in(*first));
        let level_cell = self.level_cell(&cells);
        for (column, &cell) in columns.iter().enumerate() {
            let is_repeated = cell < row || columns[..column].last() == Some(&cell);
            if is_repeated || !self.has_rules(cell) {
                continue;
            }
            let first_clause = self.drafts.next_clause();
            let row_name = if column == 0 { None } else { row_name.as_ref() };
            self.cell(cell, row_name, column_names.get(column))?;
            if level_cell == Some(cell) {
                let items = self.cells_as_items(
                    cells.iter().copied().filter(|other| ![cell, columns[0]].contains(other)),
                );
                self.drafts.replace_items(first_clause, items)?;
            }
        }
        Ok(())
    }

    fn name_in(&self, cell: BlockIndex) -> Excerpt {
        let stretch = Stretch::Blocks(self.document.subtree(cell));
        Excerpt { text: shared_text(&self.words_of(cell)), stretch }
    }

    fn cells_as_items(&self, cells: impl Iterator<Item = BlockIndex>) -> Items {
        let mut items = Items::default();
        for cell in cells {
            let words = self.words_of(cell);
            if !words.is_empty() {
                items.texts.push(composed_text(&words));
                items.stretches.push(Stretch::Blocks(self.document.subtree(cell)));
            }
        }
        items
    }

    fn cell(&mut self, cell: BlockIndex, row_name: Option<&Excerpt>, column_name: Option<&Excerpt>) -> Cut {
        let document = self.document;
        let outer_context = self.context.len();
        self.context.extend(
            [row_name, column_name].into_iter().flatten().filter(|name| !name.text.is_empty()).cloned(),
        );
        // HTML lets a row hold blocks that are in no cell.
        let content =
            if document.kind(cell).is_cell() { document.descendants(cell) } else { document.subtree(cell) };
        self.blocks(content)?;
        self.context.truncate(outer_context);
        Ok(())
    }

    /// The row's only cell of bare keywords, as in `| R1 | MUST | wait |`. It governs the other cells.
    fn level_cell(&self, cells: &[BlockIndex]) -> Option<BlockIndex> {
        let is_bare = |cell: &BlockIndex| {
            self.has_tokens(*cell) && stem::is_only_keywords(self.document.text_of(*cell))
        };
        let bare: Vec<BlockIndex> = cells.iter().copied().filter(is_bare).collect();
        match bare[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

// Which cell stands in each column of a row, where cells may take several rows or columns.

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
