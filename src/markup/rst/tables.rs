//! The four ways to write a table. Each is first cut into the lines of its cells.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::directives::Options;
use super::{Line, Marker, RstReader, indented, take_marker};
use crate::base::finding::Result;
use crate::markup::compose::{Role, records};
use crate::markup::{BlockKind, CellSpan};

/// Each line is cut at every column, so a wider border makes no table, and its lines are prose.
const MOST_COLUMNS: usize = 200;

struct Table<'a> {
    rows: Vec<Vec<Cell<'a>>>,
    header_rows: usize,
}

struct Cell<'a> {
    lines: Vec<Line<'a>>,
    span: CellSpan,
}

/// A line, and the byte at which each of its columns on the screen starts.
struct Ruled<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> RstReader<'a, '_> {
    /// A grid or a simple table, if the lines start with one.
    pub(super) fn table(&mut self, lines: &[Line<'a>]) -> Result<Option<usize>> {
        let Some((table, taken)) = grid(lines).or_else(|| simple(lines)) else { return Ok(None) };
        self.write_table(table, self.source_of(&lines[..1]).start)?;
        Ok(Some(taken))
    }

    /// A list of lists. Anything else is read as it stands.
    pub(super) fn list_table(&mut self, options: &Options<'a>, body: &mut [Line<'a>]) -> Result<()> {
        let cells_of = |row: Vec<Line<'a>>| Some(items(&row)?.into_iter().map(Cell::single).collect());
        let Some(rows) = items(body).and_then(|rows| rows.into_iter().map(cells_of).collect()) else {
            return self.blocks(body);
        };
        self.write_table(Table { rows, header_rows: header_rows(options) }, self.source_of(body).start)
    }

    pub(super) fn csv_table(&mut self, options: &Options<'a>, body: &[Line<'a>]) -> Result<()> {
        let header = options.get("header");
        let lines: Vec<&str> = header.into_iter().chain(body.iter().map(|line| line.text)).collect();
        let separator = options.get("delim").and_then(|sign| sign.parse().ok()).unwrap_or(',');
        let cell = |lines: Vec<&'a str>| Cell::single(lines.into_iter().map(Line::new).collect());
        let rows =
            records(&lines, separator).into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
        let start = lines.first().map_or(0, |first| self.composer.range_of(first).start);
        let header_rows = header_rows(options) + if header.is_some() { 1 } else { 0 };
        self.write_table(Table { rows, header_rows }, start)
    }

    fn write_table(&mut self, table: Table<'a>, start: usize) -> Result<()> {
        if table.rows.is_empty() {
            return Ok(());
        }
        let outside = self.composer.open(BlockKind::Table, start..start)?;
        for (position, row) in table.rows.into_iter().enumerate() {
            let kind = if position < table.header_rows { BlockKind::HeaderCell } else { BlockKind::Cell };
            let start = row.first().map_or(start, |cell| self.source_of(&cell.lines).start.max(start));
            self.composer.open(BlockKind::Row, start..start)?;
            for Cell { mut lines, span } in row {
                self.holding_blocks(
                    Role::Cell(kind, span).into(),
                    self.source_of(&lines).start.max(start),
                    &mut lines,
                )?;
            }
            self.composer.close_to(outside + 1, start);
        }
        self.composer.close_to(outside, start);
        Ok(())
    }
}

impl<'a> Cell<'a> {
    fn single(lines: Vec<Line<'a>>) -> Self {
        Self { lines, span: CellSpan::SINGLE }
    }
}

impl<'a> Ruled<'a> {
    fn new(text: &'a str) -> Self {
        let columns = text.char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.width().unwrap_or(1)));
        Self { text, starts: columns.collect() }
    }

    fn part(&self, columns: Range<usize>) -> &'a str {
        let byte = |column: usize| self.starts.get(column).copied().unwrap_or(self.text.len());
        &self.text[byte(columns.start)..byte(columns.end.max(columns.start))]
    }

    fn has(&self, column: usize, signs: &[char]) -> bool {
        self.part(column..column + 1).starts_with(signs)
    }
}

fn header_rows(options: &Options<'_>) -> usize {
    options.get("header-rows").and_then(|count| count.parse::<u8>().ok()).map_or(0, usize::from)
}

/// The content of each item, if the lines are nothing but one list.
fn items<'a>(lines: &[Line<'a>]) -> Option<Vec<Vec<Line<'a>>>> {
    let mut items = Vec::new();
    let mut rest = lines;
    while let Some(first) = rest.first() {
        let mut length = 1;
        if !first.is_blank() {
            let marker = Marker::of(rest).filter(|marker| marker.numbering().is_some())?;
            length += indented(&rest[1..], first.indent);
            let mut item = rest[..length].to_vec();
            take_marker(&mut item, marker.length);
            items.push(item);
        }
        rest = &rest[length..];
    }
    Some(items)
}

/// Between two lines with a `+` at a column's edge lies a row. A cell goes on into the next row where no border ends it.
fn grid<'a>(lines: &[Line<'a>]) -> Option<(Table<'a>, usize)> {
    let is_border =
        |text: &str| text.starts_with("+-") && text.bytes().all(|byte| matches!(byte, b'+' | b'-'));
    lines.first().filter(|top| is_border(top.text))?;
    let length = lines
        .iter()
        .take_while(|line| line.text.starts_with(['+', '|']) && line.indent == lines[0].indent)
        .count();
    let mut grid = Grid::new(column_edges(&lines[..length])?);
    for line in &lines[..length] {
        grid.add_line(&Ruled::new(line.text));
    }
    Some((grid.table, length))
}

/// The columns on the screen in which any border has a corner.
fn column_edges(lines: &[Line<'_>]) -> Option<Vec<usize>> {
    let borders = lines.iter().filter(|line| is_rule(line.text));
    let mut edges: Vec<usize> =
        borders.flat_map(|line| line.text.match_indices('+').map(|(at, _)| at)).collect();
    edges.sort_unstable();
    edges.dedup();
    (2..=MOST_COLUMNS).contains(&edges.len()).then_some(edges)
}

fn is_rule(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| b"+-=".contains(&byte))
}

/// A grid table, as far as its lines have been read.
struct Grid<'a> {
    table: Table<'a>,
    edges: Vec<usize>,
    /// The row and the position of the cell that is open in each column.
    open: Vec<Option<(usize, usize)>>,
    starts_row: bool,
}

impl<'a> Grid<'a> {
    fn new(edges: Vec<usize>) -> Self {
        let table = Table { rows: Vec::new(), header_rows: 0 };
        Self { table, open: vec![None; edges.len()], edges, starts_row: true }
    }

    fn add_line(&mut self, line: &Ruled<'a>) {
        let is_wall = |edge: &usize| *edge == 0 || line.has(self.edges[*edge], &['|', '+']);
        let walls: Vec<usize> = (0..self.edges.len()).filter(is_wall).collect();
        let mut has_rule = false;
        for (position, &left) in walls.iter().enumerate() {
            let right = walls.get(position + 1).copied();
            let part = line.part(self.edges[left] + 1..right.map_or(usize::MAX, |right| self.edges[right]));
            let columns = left..right.unwrap_or(self.edges.len());
            if line.has(self.edges[left], &['+']) && is_rule(part) {
                self.open[columns].fill(None);
                has_rule = true;
            } else if right.is_some() || !part.trim().is_empty() {
                self.cell_in(columns).lines.push(Line::new(part));
            }
        }
        for (row, cell) in self.open.iter().flatten() {
            self.table.rows[*row][*cell].span.rows = self.table.rows.len() - row;
        }
        self.starts_row |= has_rule;
        if line.text.starts_with("+=") {
            self.table.header_rows = self.table.rows.len();
        }
    }

    /// The one that is open there, or else a new one.
    fn cell_in(&mut self, columns: Range<usize>) -> &mut Cell<'a> {
        let rows = &mut self.table.rows;
        let (row, cell) = *self.open[columns.start].get_or_insert_with(|| {
            if std::mem::take(&mut self.starts_row) {
                rows.push(Vec::new());
            }
            let row = rows.len() - 1;
            rows[row].push(Cell { lines: Vec::new(), span: CellSpan { rows: 1, columns: columns.len() } });
            (row, rows[row].len() - 1)
        });
        &mut rows[row][cell]
    }
}

/// Its columns are the runs of `=` in its first line, and a row starts where the first column has words.
fn simple<'a>(lines: &[Line<'a>]) -> Option<(Table<'a>, usize)> {
    let is_border = |line: &Line<'_>, sign: u8| {
        !line.is_blank() && line.text.bytes().all(|byte| byte == sign || byte == b' ')
    };
    let top = lines.first().filter(|top| is_border(top, b'=') && top.text.contains(' '))?;
    let starts: Vec<usize> =
        [0].into_iter().chain(top.text.match_indices(" =").map(|(at, _)| at + 1)).collect();
    let is_last = |position: &usize| {
        is_border(&lines[*position], b'=') && lines.get(position + 1).is_none_or(Line::is_blank)
    };
    let last = (1..lines.len()).find(is_last).unwrap_or(lines.len());
    let mut table = Table { rows: Vec::new(), header_rows: 0 };
    for line in &lines[1..last] {
        if is_border(line, b'=') {
            table.header_rows = table.rows.len();
        } else if !is_border(line, b'-') {
            let offset = line.indent.saturating_sub(top.indent);
            let ruled = Ruled::new(line.text);
            // A column's edge in the middle of a word is none, so that no keyword is ever cut in two.
            let edge = |column: usize| {
                let edge = starts
                    .get(column)
                    .map_or(usize::MAX, |start| start.saturating_sub(offset))
                    .min(ruled.starts.len());
                (edge..ruled.starts.len())
                    .find(|at| *at == 0 || ruled.has(at - 1, &[' ']))
                    .unwrap_or(ruled.starts.len())
            };
            let columns = starts.len().min(MOST_COLUMNS);
            let end_of = |column: usize| edge(if column + 1 == columns { usize::MAX } else { column + 1 });
            let parts: Vec<Line<'a>> = (0..columns)
                .map(|column| Line::new(ruled.part(edge(column)..end_of(column)).trim_start()))
                .collect();
            match table.rows.last_mut() {
                Some(row) if parts[0].is_blank() => {
                    row.iter_mut().zip(parts).for_each(|(cell, part)| cell.lines.push(part))
                }
                _ => table.rows.push(parts.into_iter().map(|part| Cell::single(vec![part])).collect()),
            }
        }
    }
    Some((table, lines.len().min(last + 1)))
}
