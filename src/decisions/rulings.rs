//! What a decision rules: the rows of its tables, and its outcome as a whole.

use std::sync::Arc;

use foldhash::HashMap;

use crate::document::{BlockKind, Document};
use crate::finding::{Place, Source};
use crate::text::fold;

pub(super) struct Row {
    /// The clause cell, without backticks. It is unique within the decision.
    pub clause: String,
    pub place: Place,
    /// The ruling, then the row's other cells.
    pub text: String,
}

pub(super) fn rows(source: &Arc<Source>, document: &Document) -> Vec<Row> {
    let cells = |row: usize| {
        document
            .children(row)
            .map(|cell| fold(&document.text[document.blocks[cell].text.clone()]))
            .collect::<Vec<_>>()
    };
    let (mut found, mut seen) = (Vec::new(), HashMap::<String, usize>::default());
    for table in (0..document.blocks.len()).filter(|index| document.blocks[*index].kind == BlockKind::Table) {
        let mut rows = document.children(table).filter(|row| document.blocks[*row].kind == BlockKind::Row);
        let header = rows.next().map(cells).unwrap_or_default();
        let column = |names: &[&str]| {
            let is_named = |cell: &String| {
                names.iter().any(|name| {
                    name.eq_ignore_ascii_case(cell.trim_matches(['`', ':']).trim_end_matches(['s', 'S']))
                })
            };
            header.iter().position(is_named)
        };
        let Some((clause, ruling)) = column(&["clause"]).zip(column(&["disposition", "ruling"])) else {
            continue;
        };
        for row in rows.filter(|row| !document.blocks[*row].text.is_empty()) {
            let cells = cells(row);
            let name =
                cells.get(clause).map(|cell| fold(&cell.replace('`', ""))).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| "unnamed clause".to_owned());
            let times = seen.entry(name.clone()).and_modify(|times| *times += 1).or_insert(1);
            let others = cells
                .iter()
                .enumerate()
                .filter(|(index, _)| ![clause, ruling].contains(index))
                .map(|(_, cell)| cell);
            let said: Vec<&str> = cells
                .get(ruling)
                .into_iter()
                .chain(others)
                .map(String::as_str)
                .filter(|cell| !cell.is_empty())
                .collect();
            found.push(Row {
                clause: if *times == 1 { name } else { format!("{name} ({times})") },
                place: source.line_place(document.source_of(document.blocks[row].text.clone()).start),
                text: said.join(" — "),
            });
        }
    }
    found
}

/// The prose under its `Decision` or `Decision Outcome` heading, or else its title.
pub(super) fn outcome(document: &Document, title: &str) -> String {
    let is_outcome = |offset: usize| {
        let is_named = |title: &str| {
            ["decision", "decisions", "decision outcome"].iter().any(|name| name.eq_ignore_ascii_case(title))
        };
        document.section_at(offset).is_some_and(|section| section.path.iter().any(|title| is_named(title)))
    };
    // Tables are left out, since their rows are rulings of their own.
    let prose = document
        .siblings(0..document.blocks.len())
        .map(|index| &document.blocks[index])
        .filter(|block| block.kind != BlockKind::Table);
    let said = prose
        .filter(|block| !block.text.is_empty() && is_outcome(document.source_of(block.text.clone()).start));
    let text = fold(&said.map(|block| &document.text[block.text.clone()]).collect::<Vec<_>>().join(" "));
    if text.is_empty() { title.to_owned() } else { text }
}
