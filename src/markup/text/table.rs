//! Tables drawn with `+`, `-` and `|`.

use super::pages::{TextLine, source_of};
use crate::markup::builder::Builder;
use crate::markup::{BlockKind, TooDeep};

/// What one line holds of a cell.
struct CellLine<'a> {
    text: &'a str,
    start: usize,
}

/// A line such as `+-----+====+`.
pub(super) fn is_border(line: &TextLine<'_>) -> bool {
    line.text.len() >= "+-+".len()
        && line.text.starts_with('+')
        && line.text.chars().all(|c| matches!(c, '+' | '-' | '='))
}

/// How many of these lines make a table, if they start with one.
pub(super) fn length(lines: &[TextLine<'_>]) -> Option<usize> {
    match lines {
        [first, second, ..] if is_border(first) && second.text.starts_with('|') => {
            Some(lines.iter().take_while(|line| is_border(line) || line.text.starts_with('|')).count())
        }
        _ => None,
    }
}

pub(super) fn read(lines: &[TextLine<'_>], builder: &mut Builder) -> Result<(), TooDeep> {
    let outside = builder.depth();
    builder.open(BlockKind::Table, source_of(lines))?;
    let between_borders: Vec<_> = lines.split(is_border).filter(|lines| !lines.is_empty()).collect();
    match between_borders.as_slice() {
        [] => {}
        [body] => borderless_rows(body, builder)?,
        [header, body] => {
            row(header, BlockKind::HeaderCell, builder)?;
            borderless_rows(body, builder)?;
        }
        [header, rows @ ..] => {
            row(header, BlockKind::HeaderCell, builder)?;
            for lines in rows {
                row(lines, BlockKind::Cell, builder)?;
            }
        }
    }
    builder.close_to(outside);
    Ok(())
}

/// With no borders between them, a row starts with each filled first cell.
fn borderless_rows(lines: &[TextLine<'_>], builder: &mut Builder) -> Result<(), TooDeep> {
    let starts_row =
        |line: &TextLine<'_>| cells(line).first().is_some_and(|cell| !cell.text.trim().is_empty());
    for lines in lines.chunk_by(|_, next| !starts_row(next)) {
        row(lines, BlockKind::Cell, builder)?;
    }
    Ok(())
}

fn row(lines: &[TextLine<'_>], cell_kind: BlockKind, builder: &mut Builder) -> Result<(), TooDeep> {
    let mut columns: Vec<Vec<CellLine<'_>>> = Vec::new();
    for line in lines {
        for (column, cell) in cells(line).into_iter().enumerate() {
            match columns.get_mut(column) {
                Some(above) => above.push(cell),
                None => columns.push(vec![cell]),
            }
        }
    }
    let in_table = builder.depth();
    builder.open(BlockKind::Row, source_of(lines))?;
    let in_row = builder.depth();
    for column in columns {
        let start = column[0].start;
        builder.open(cell_kind, start..start)?;
        for line in column {
            builder.words(line.text, line.start);
            builder.line_break();
        }
        builder.close_to(in_row);
    }
    builder.close_to(in_table);
    Ok(())
}

fn cells<'a>(line: &TextLine<'a>) -> Vec<CellLine<'a>> {
    let mut cells = Vec::new();
    let mut start = line.start + "|".len();
    for text in line.text.strip_prefix('|').unwrap_or("").split_terminator('|') {
        cells.push(CellLine { text, start });
        start += text.len() + "|".len();
    }
    cells
}
