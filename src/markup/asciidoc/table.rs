//! Tables, whose cells fill the columns in turn, however they are laid out in lines.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::Regex;

use super::AsciidocReader;
use super::line::{BlockAttributes, Line};
use crate::base::finding::Result;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Role, records};
use crate::markup::{BlockKind, CellSpan};

/// What may stand before a cell's bar: its columns, its rows, whether those are spans, its alignment and its style.
static SPECIFIER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"^(?:([0-9]+)?(?:\.([0-9]+))?([*+]))?[<^>]?(?:\.[<^>])?([adehlmsv])?$").ok()
});
const LONGEST_SPECIFIER: usize = 12;
/// A cell's rows beyond these are not kept free for it.
const MOST_ROWS_SPANNED: usize = 1_000;

struct Cell<'a> {
    lines: Vec<&'a str>,
    span: CellSpan,
    /// None if its column says.
    content: Option<CellContent>,
    /// The position of the line in which it starts.
    line: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CellContent {
    Paragraphs,
    Blocks,
    Literal,
}

impl<'a> AsciidocReader<'a> {
    pub(super) fn table(
        &mut self,
        delimiter: &'a str,
        attributes: &BlockAttributes<'a>,
        lines: &[&'a str],
    ) -> Result<()> {
        let start = self.composer.range_of(attributes.titles.first().unwrap_or(&delimiter)).start;
        let lines = self.without_comments(lines);
        let format = attributes.get("format");
        let bar = match (attributes.get("separator").and_then(|sign| sign.chars().next()), format) {
            // A tab is written as `\t`.
            (None, Some("tsv")) | (Some('\\'), _) => '\t',
            (Some(sign), _) => sign,
            (None, Some("csv")) => ',',
            (None, Some("dsv")) => ':',
            (None, _) => delimiter.chars().next().unwrap_or('|'),
        };
        let cells = if matches!(format, Some("csv" | "tsv" | "dsv")) || delimiter.starts_with([',', ':']) {
            separated_cells(&self.without_includes(&lines), bar)
        } else {
            prefixed_cells(&lines, bar)
        };
        let in_first_line =
            cells.iter().take_while(|cell| cell.line == cells[0].line).map(|cell| cell.span.columns).sum();
        let columns =
            attributes.get("cols").map_or_else(|| vec![CellContent::Paragraphs; in_first_line], columns);
        let goes_on =
            |cell: &Cell<'_>| cell.line == 0 && cell.lines.iter().skip(1).any(|line| !line.is_empty());
        let stands_alone = matches!(lines[..], [first, "", ..] if !first.is_empty())
            && in_first_line == columns.len()
            && !cells.iter().any(goes_on);
        let has_header =
            attributes.has_option("header") || (stands_alone && !attributes.has_option("noheader"));

        let outside = self.composer.open(BlockKind::Table, start..start)?;
        if !attributes.titles.is_empty() {
            self.composer.open(BlockKind::Caption, start..start)?;
            self.titles(attributes)?;
            self.composer.close_to(outside + 1, self.end_of(&attributes.titles));
        }
        let outer_bar = self.markup.bar.replace(bar);
        let mut kind = if has_header { BlockKind::HeaderCell } else { BlockKind::Cell };
        // For each coming row, how many of its columns are taken by cells above it.
        let mut taken: VecDeque<usize> = VecDeque::new();
        let mut filled = 0;
        // Asciidoctor gives the cells of a row the columns' styles in turn, whatever they span.
        let mut styles = columns.iter();
        for cell in &cells {
            let at = cell.lines.first().map_or(start, |line| self.composer.range_of(line).start);
            if self.composer.depth() == outside + 1 {
                self.composer.open(BlockKind::Row, at..at)?;
                filled = taken.pop_front().unwrap_or(0);
                styles = columns.iter();
            }
            let in_row = self.composer.open(Role::Cell(kind, cell.span), at..at)?;
            let of_column = styles.next().copied().filter(|_| kind == BlockKind::Cell);
            match cell.content.or(of_column) {
                Some(CellContent::Blocks) => self.blocks(&cell.lines)?,
                Some(CellContent::Literal) => self.literally(&cell.lines),
                Some(CellContent::Paragraphs) | None => self.paragraphs(&cell.lines)?,
            }
            let rows_below = cell.span.rows.min(MOST_ROWS_SPANNED) - 1;
            taken.resize(taken.len().max(rows_below), 0);
            taken.iter_mut().take(rows_below).for_each(|columns| *columns += cell.span.columns);
            filled += cell.span.columns;
            let ends_row = filled >= columns.len();
            self.composer.close_to(if ends_row { outside + 1 } else { in_row }, self.end_of(&cell.lines));
            if ends_row {
                kind = BlockKind::Cell;
            }
        }
        self.markup.bar = outer_bar;
        Ok(())
    }

    /// Rows may come from another file. A cell of blocks finds its own includes, since one may stand in code.
    pub(super) fn without_includes(&mut self, lines: &[&'a str]) -> Vec<&'a str> {
        let mut kept = Vec::new();
        for line in lines {
            match Line::classify(&[line]) {
                Line::Macro { name: name @ "include", target } => self.block_macro(name, target, line),
                _ => kept.push(*line),
            }
        }
        kept
    }

    pub(super) fn without_comments(&mut self, lines: &[&'a str]) -> Vec<&'a str> {
        let mut kept = Vec::new();
        for line in lines {
            match Line::classify(&[line]) {
                Line::Comment => self.composer.hide(self.composer.range_of(line), BuiltInExclusion::Comment),
                _ => kept.push(*line),
            }
        }
        kept
    }
}

/// The style is the last letter of what is said of a column or a cell.
fn content_of(specifier: &str) -> CellContent {
    match specifier.trim_end().chars().next_back() {
        Some('a') => CellContent::Blocks,
        Some('l') => CellContent::Literal,
        _ => CellContent::Paragraphs,
    }
}

/// `3`, or such as `1,2a` and `2*,3a`.
fn columns(specification: &str) -> Vec<CellContent> {
    let repeated = |count: Option<&str>| CellSpan::parse(None, count).columns;
    if specification.parse::<usize>().is_ok() {
        return vec![CellContent::Paragraphs; repeated(Some(specification))];
    }
    let of_one =
        |column: &str| vec![content_of(column); repeated(column.split_once('*').map(|(count, _)| count))];
    specification.split([',', ';']).flat_map(of_one).collect()
}

fn separated_cells<'a>(lines: &[&'a str], separator: char) -> Vec<Cell<'a>> {
    let rows = records(lines, separator).into_iter().enumerate();
    let cells = rows.flat_map(|(line, row)| row.into_iter().map(move |lines| (line, lines)));
    cells.map(|(line, lines)| Cell { lines, span: CellSpan::SINGLE, content: None, line }).collect()
}

fn prefixed_cells<'a>(lines: &[&'a str], bar: char) -> Vec<Cell<'a>> {
    let mut cells: Vec<Cell<'a>> = Vec::new();
    for (position, line) in lines.iter().enumerate() {
        let mut done = 0;
        for (at, _) in line.match_indices(bar).filter(|(at, _)| !line[..*at].ends_with('\\')) {
            let (text, next) = split_specifier(&line[done..at], done == 0, position);
            if !text.trim().is_empty() {
                add_text(&mut cells, text, position);
            }
            cells.push(next);
            done = at + bar.len_utf8();
        }
        if !cells.is_empty() || !line.is_empty() {
            add_text(&mut cells, &line[done..], position);
        }
    }
    cells
}

/// Words before the first bar make a cell too.
fn add_text<'a>(cells: &mut Vec<Cell<'a>>, text: &'a str, line: usize) {
    match cells.last_mut() {
        Some(cell) if cell.lines.is_empty() => cell.lines.push(text.trim()),
        Some(cell) => cell.lines.push(text.trim_end()),
        None => cells.push(Cell { lines: vec![text], span: CellSpan::SINGLE, content: None, line }),
    }
}

/// The end of one cell's text, and the cell that the bar after it opens.
fn split_specifier<'a>(before: &'a str, opens_line: bool, line: usize) -> (&'a str, Cell<'a>) {
    let last_word = match before.rsplit_once([' ', '\t']) {
        Some((_, word)) => word,
        None if opens_line => before,
        None => "",
    };
    let could_be_one = (1..=LONGEST_SPECIFIER).contains(&last_word.len());
    let Some(found) =
        SPECIFIER.as_ref().filter(|_| could_be_one).and_then(|pattern| pattern.captures(last_word))
    else {
        return (before, Cell { lines: Vec::new(), span: CellSpan::SINGLE, content: None, line });
    };
    let group = |number| found.get(number).map(|group| group.as_str());
    let content = group(4).map(content_of);
    // A cell that is repeated takes as many columns as one that spans them.
    let span = CellSpan::parse(group(2), group(1));
    (&before[..before.len() - last_word.len()], Cell { lines: Vec::new(), span, content, line })
}
