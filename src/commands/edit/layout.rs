//! The order of the ledger's tables. It follows the standard, so that edits in different sections lie apart.

use foldhash::HashSet;

use super::Edit;
use super::basis::Sealed;
use super::write::Row;
use crate::base::DocumentIndex;
use crate::base::finding::Result;
use crate::sources::ledger::{Entry, Origin, PartName, PartRecord};
use crate::sources::standard::READER;

/// Where in the standards a table belongs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    At { document: DocumentIndex, offset: usize },
    End,
}

struct Table<'a> {
    row: Row<'a>,
    /// None for a table that stays behind the one that it follows now.
    position: Option<Position>,
    origin: Option<Origin>,
}

impl Edit<'_> {
    /// The text of the new ledger.
    pub fn ledger_text(&self) -> Result<String> {
        let sealed = self.sealed()?;
        let entries = self.kept_entries(&sealed).map(|(entry, position)| Table {
            row: Row::Entry(entry),
            position,
            origin: entry.origin,
        });
        let mut tables: Vec<Table<'_>> = entries.chain(self.exclusion_tables()).collect();
        tables.extend(self.ruling_tables());
        let mut at_headings = Vec::new();
        for (record, first_use) in self.parts_in_order(&sealed) {
            match self.heading_of(&record.name) {
                Some(heading) => at_headings.push((heading, Row::Part(record))),
                None => tables.push(Table::of_record(Row::Part(record), record.origin, first_use)),
            }
        }
        tables.sort_by_key(|table| table.origin.map_or(usize::MAX, |origin| origin.offset));
        let mut rows = self.landmarks();
        rows.extend(at_headings);
        let mut position = Position::At { document: 0.into(), offset: 0 };
        for table in tables {
            position = table.position.unwrap_or(position);
            rows.push((position, table.row));
        }
        rows.sort_by_key(|(position, _)| *position);
        let rows: Vec<Row<'_>> = rows.into_iter().map(|(_, row)| row).collect();
        self.sources.ledger.rewrite(&rows, READER)
    }

    fn landmarks(&self) -> Vec<(Position, Row<'_>)> {
        let mut landmarks = Vec::new();
        for (document, sources) in self.sources.standards.documents.iter_enumerated() {
            landmarks
                .push((Position::At { document, offset: 0 }, Row::Landmark(sources.source.path().as_str())));
            for section in &sources.content.sections {
                landmarks
                    .push((Position::At { document, offset: section.start }, Row::Landmark(&section.title)));
            }
        }
        landmarks
    }

    fn heading_of(&self, PartName { kind, name }: &PartName) -> Option<Position> {
        let basis = &self.coverage.basis;
        let section = &basis.outline.sections[kind.is_section().then(|| basis.section_named(name))??];
        Some(Position::At { document: section.document, offset: section.start() })
    }

    /// Every entry that stays, with the position of its clause if it has one.
    fn kept_entries<'s>(&'s self, sealed: &'s Sealed) -> impl Iterator<Item = (&'s Entry, Option<Position>)> {
        let attached =
            sealed.entries.iter().zip(&self.sources.standards.clauses).filter_map(|(entry, clause)| {
                Some((
                    entry.as_ref()?,
                    Some(Position::At { document: clause.document, offset: clause.span.start }),
                ))
            });
        attached.chain(self.unattached.iter().flatten().map(|entry| (entry, None)))
    }

    fn exclusion_tables(&self) -> impl Iterator<Item = Table<'_>> {
        self.exclusions.iter().map(|recorded| {
            let today = recorded.today.map(|index| &self.sources.standards.exclusions[index]);
            Table {
                row: Row::Exclusion(&recorded.record),
                position: today
                    .map(|today| Position::At { document: today.document, offset: today.span.start }),
                origin: recorded.record.origin,
            }
        })
    }

    /// Each with the position of the first entry that rests on it. Those of no entry come last, by their names.
    fn parts_in_order<'s>(&'s self, sealed: &'s Sealed) -> Vec<(&'s PartRecord, Position)> {
        let used = self
            .kept_entries(sealed)
            .flat_map(|(entry, position)| entry.basis.iter().map(move |stamp| (&stamp.part, position)));
        let mut names: Vec<&PartName> = sealed.parts.keys().collect();
        names.sort_unstable();
        let mut seen = HashSet::default();
        let all =
            used.chain(names.into_iter().map(|name| (name, None))).filter(|(name, _)| seen.insert(*name));
        all.filter_map(|(name, position)| Some((sealed.parts.get(name)?, position.unwrap_or(Position::End))))
            .collect()
    }

    /// Once each, since a merge can leave several.
    fn ruling_tables(&self) -> impl Iterator<Item = Table<'_>> {
        let mut seen = HashSet::default();
        let distinct =
            self.rulings.iter().filter(move |record| seen.insert((&record.id, record.digest, &record.note)));
        distinct.map(|record| Table::of_record(Row::Ruling(record), record.origin, Position::End))
    }
}

impl<'a> Table<'a> {
    /// A new record goes behind the first entry that cites it. An old one stays where it is, unless none does.
    fn of_record(row: Row<'a>, origin: Option<Origin>, first_citation: Position) -> Self {
        Self {
            row,
            position: Some(first_citation).filter(|first| origin.is_none() || *first == Position::End),
            origin,
        }
    }
}
