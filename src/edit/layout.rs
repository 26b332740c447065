//! The order of the ledger's tables. It follows the standard, so that edits in different sections lie apart.

use foldhash::{HashMap, HashSet};

use super::Edit;
use crate::finding::Result;
use crate::ledger::{Origin, Row};
use crate::standard::READER;

/// A document, and an offset in it.
type Position = (usize, usize);

const END: Position = (usize::MAX, 0);

struct Placed<'a> {
    row: Row<'a>,
    /// None for a table that stays behind the one that it follows now.
    position: Option<Position>,
    origin: Option<Origin>,
}

impl Edit<'_> {
    /// The text of the new ledger.
    pub fn ledger_text(&self) -> Result<String> {
        let mut placed = self.entries_and_exclusions();
        placed.extend(self.records());
        placed.sort_by_key(|table| table.origin.map_or(usize::MAX, |origin| origin.offset));
        let mut previous = (0, 0);
        let tables = placed.into_iter().map(|table| {
            previous = table.position.unwrap_or(previous);
            (previous, table.row)
        });
        let mut rows: Vec<(Position, Row<'_>)> = self.landmarks().chain(tables).collect();
        rows.sort_by_key(|(position, _)| *position);
        self.coverage.read.ledger.rewrite(&rows.into_iter().map(|(_, row)| row).collect::<Vec<_>>(), READER)
    }

    fn landmarks(&self) -> impl Iterator<Item = (Position, Row<'_>)> {
        self.coverage.read.standards.documents.iter().enumerate().flat_map(|(index, document)| {
            let sections = document
                .sections
                .iter()
                .map(move |section| ((index, section.start), Row::Landmark(&section.title)));
            [((index, 0), Row::Landmark(document.source.path().as_str()))].into_iter().chain(sections)
        })
    }

    fn position_of(&self, clause: usize) -> Position {
        let clause = self.coverage.clause(clause);
        (clause.document, clause.span.start)
    }

    fn entries_and_exclusions(&self) -> Vec<Placed<'_>> {
        let entries = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(clause, entry)| Some((entry.as_ref()?, Some(self.position_of(clause)))));
        let entries = entries.chain(self.strays.iter().flatten().map(|entry| (entry, None)));
        let exclusions = self.exclusions.iter().map(|(record, index)| {
            let exclusion = index.map(|index| &self.coverage.read.standards.exclusions[index]);
            Placed {
                row: Row::Exclusion(record),
                position: exclusion.map(|exclusion| (exclusion.document, exclusion.span.start)),
                origin: record.origin,
            }
        });
        entries
            .map(|(entry, position)| Placed { row: Row::Entry(entry), position, origin: entry.origin })
            .chain(exclusions)
            .collect()
    }

    /// The records that are still needed, once each. A new one goes behind the first entry that cites it.
    fn records(&self) -> Vec<Placed<'_>> {
        let decisions = &self.coverage.read.decisions;
        let canonical = |id| decisions.find(id).map_or(id, |ruling| decisions.rulings[ruling].id.as_str());
        let (mut cited_checks, mut rulings) =
            (HashMap::<&str, Position>::default(), HashMap::<&str, Position>::default());
        let entries = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(clause, entry)| Some((entry.as_ref()?, self.position_of(clause))));
        for (entry, position) in entries.chain(self.strays.iter().flatten().map(|entry| (entry, END))) {
            for id in &entry.verdict.checks {
                cited_checks.entry(id.as_str()).or_insert(position);
            }
            for id in &entry.verdict.rulings {
                rulings.entry(canonical(id.as_str())).or_insert(position);
            }
        }
        let place = |row, origin: Option<Origin>, first: Position| Placed {
            row,
            position: origin.is_none().then_some(first),
            origin,
        };
        let (mut seen_checks, mut seen_rulings) = (HashSet::default(), HashSet::default());
        let checks = self.checks.iter().filter(|record| seen_checks.insert((&record.id, record.fields())));
        let checks = checks.filter_map(|record| {
            Some(place(Row::Check(record), record.origin, *cited_checks.get(record.id.as_str())?))
        });
        let kept = self
            .rulings
            .iter()
            .filter(|record| seen_rulings.insert((&record.id, &record.text, record.applied, &record.note)));
        let kept = kept.filter_map(|record| {
            let first =
                rulings.get(canonical(record.id.as_str())).copied().or(record.applied.then_some(END))?;
            Some(place(Row::Ruling(record), record.origin, first))
        });
        checks.chain(kept).collect()
    }
}
