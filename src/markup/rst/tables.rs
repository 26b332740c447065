//! The four ways to write a table. Each is first cut into the lines of its cells.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::directives::{Options, code_point};
use super::{Line, Marker, RstReader, indented, take_marker};
use crate::base::finding::Result;
use crate::markup::compose::{Role, records};
use crate::markup::directive::Kind;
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
        self.write_table(&[], table, self.source_of(&lines[..1]).start)?;
        Ok(Some(taken))
    }

    /// A directive whose body makes no rows is read as it stands.
    pub(super) fn titled_table(
        &mut self,
        kind: Kind,
        title: &[&'a str],
        options: &Options<'a>,
        body: &mut [Line<'a>],
    ) -> Result<()> {
        let table = match kind {
            Kind::ListTable => list_table(options, body),
            Kind::CsvTable => Some(csv_table(options, body)),
            _ => drawn_table(body),
        };
        let Some(table) = table.filter(|table| !table.rows.is_empty()) else {
            self.holding_words(Role::Division.into(), title)?;
            return self.blocks(body);
        };
        self.write_table(title, table, title.first().map_or(0, |first| self.composer.range_of(first).start))
    }

    fn write_table(&mut self, title: &[&'a str], table: Table<'a>, start: usize) -> Result<()> {
        if table.rows.is_empty() {
            return Ok(());
        }
        let outside = self.composer.open(BlockKind::Table, start..start)?;
        if title.iter().any(|line| !line.is_empty()) {
            self.holding_words(BlockKind::Caption.into(), title)?;
        }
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

/// If the body is a list of lists.
fn list_table<'a>(options: &Options<'a>, body: &[Line<'a>]) -> Option<Table<'a>> {
    let cells_of = |row: Vec<Line<'a>>| Some(items(&row)?.into_iter().map(Cell::single).collect());
    let rows = items(body)?.into_iter().map(cells_of).collect::<Option<_>>()?;
    Some(Table { rows, header_rows: header_rows(options) })
}

fn csv_table<'a>(options: &Options<'a>, body: &[Line<'a>]) -> Table<'a> {
    let separator = match options.get("delim").unwrap_or(",") {
        "space" => ' ',
        "tab" => '\t',
        sign => sign.parse().ok().or(code_point(sign)).unwrap_or(','),
    };
    let header = records(options.lines("header").unwrap_or_default(), separator);
    let header_rows = header_rows(options) + header.len();
    let body = records(&body.iter().map(|line| line.text).collect::<Vec<_>>(), separator);
    let cell = |lines: Vec<&'a str>| Cell::single(lines.into_iter().map(Line::new).collect());
    let rows = header.into_iter().chain(body).map(|row| row.into_iter().map(cell).collect()).collect();
    Table { rows, header_rows }
}

/// If the body is a grid or a simple table, and nothing else.
fn drawn_table<'a>(body: &[Line<'a>]) -> Option<Table<'a>> {
    let lines = &body[body.iter().position(|line| !line.is_blank())?..];
    grid(lines).or_else(|| simple(lines)).filter(|(_, taken)| *taken == lines.len()).map(|(table, _)| table)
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
    let ruled: Vec<Ruled<'a>> = lines[..length].iter().map(|line| Ruled::new(line.text)).collect();
    for (position, line) in ruled.iter().enumerate() {
        grid.add_line(line, &ruled[position.saturating_sub(1)..length.min(position + 2)]);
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

    /// A wall starts at a corner, or runs through the lines `around` too. Any other `|` or `+` is part of the words.
    fn add_line(&mut self, line: &Ruled<'a>, around: &[Ruled<'a>]) {
        let is_wall = |edge: &usize| {
            let column = self.edges[*edge];
            *edge == 0
                || (line.has(column, &['+']) && line.part(column - 1..column + 2).contains(['-', '=']))
                || (line.has(column, &['|', '+']) && column + 1 == line.starts.len())
                || around.iter().all(|line| line.has(column, &['|', '+']))
        };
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

/// Its columns are the runs of `=` in its first line, and a row starts where the first column has words. It ends at its
/// third border, or at one before a blank line.
fn simple<'a>(lines: &[Line<'a>]) -> Option<(Table<'a>, usize)> {
    let top = lines.first()?;
    let is_border = |line: &Line<'_>, sign: u8| {
        let is_ruled = line.text.bytes().all(|byte| byte == sign || byte == b' ');
        is_ruled && line.indent == top.indent && !line.is_blank()
    };
    let is_rule = |line: &&Line<'_>| is_border(line, b'=') || is_border(line, b'-');
    let columns = is_border(top, b'=')
        .then(|| run_starts(top))
        .filter(|starts| (2..=MOST_COLUMNS).contains(&starts.len()))?;
    let mut borders = (1..lines.len()).filter(|position| is_border(&lines[*position], b'='));
    let second = borders.next()?;
    let has_header = lines.get(second + 1).is_some_and(|next| !next.is_blank());
    let last = if has_header { borders.next().unwrap_or(second) } else { second };
    let mut table = Table { rows: Vec::new(), header_rows: 0 };
    let mut done = 1;
    while let Some((first, further)) = lines[done..last].split_first() {
        let mut length = 1;
        if is_border(first, b'=') {
            table.header_rows = table.rows.len();
        } else if !first.is_blank() && !is_rule(&first) {
            length += further.iter().take_while(|line| line.is_blank() || line.indent >= columns[1]).count();
            // A rule below a row joins the columns that it runs through.
            let joined = lines.get(done + length).filter(is_rule).map(run_starts);
            let is_start =
                |column: &&usize| joined.as_ref().is_none_or(|starts| starts.binary_search(column).is_ok());
            let starts: Vec<usize> = columns.iter().filter(is_start).copied().collect();
            table.rows.push(simple_row(&lines[done..done + length], &starts, &columns));
        }
        done += length;
    }
    Some((table, last + 1))
}

/// The columns on the screen in which the runs of a border start.
fn run_starts(border: &Line<'_>) -> Vec<usize> {
    let bytes = border.text.as_bytes();
    let starts = (0..bytes.len()).filter(|at| bytes[*at] != b' ' && (*at == 0 || bytes[at - 1] == b' '));
    starts.map(|at| border.indent + at).collect()
}

/// `starts` are those of the table's `columns` in which this row has a cell.
fn simple_row<'a>(lines: &[Line<'a>], starts: &[usize], columns: &[usize]) -> Vec<Cell<'a>> {
    let ends = starts.iter().copied().skip(1).chain([usize::MAX]);
    let ruled: Vec<_> = lines.iter().map(|line| (line.indent, Ruled::new(line.text))).collect();
    let cell = |(&start, end): (&usize, usize)| {
        let part_of = |(indent, line): &(usize, Ruled<'a>)| {
            // A column's edge in the middle of a word is none, so that no keyword is ever cut in two.
            let edge = |column: usize| {
                let mut onward = column.saturating_sub(*indent)..line.starts.len();
                onward.find(|at| *at == 0 || line.has(at - 1, &[' '])).unwrap_or(line.starts.len())
            };
            let part = Line::new(line.part(edge(start)..edge(end)));
            Line { indent: indent + edge(start) + part.indent, ..part }
        };
        let columns = columns.partition_point(|at| *at < end) - columns.partition_point(|at| *at < start);
        Cell { lines: ruled.iter().map(part_of).collect(), span: CellSpan { rows: 1, columns } }
    };
    starts.iter().zip(ends).map(cell).collect()
}
