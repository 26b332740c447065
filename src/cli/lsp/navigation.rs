//! Going from a name to what it names, and from there to all that cites it.

use lsp_types::Location;

use super::cursor::Cursor;
use crate::base::ClauseIndex;
use crate::base::finding::Place;
use crate::coverage::{JoinedClause, Named};
use crate::project::Project;

/// From a clause itself, the way leads to its entry.
pub fn definitions(cursor: &Cursor<'_>) -> Vec<Location> {
    let project = cursor.project;
    match cursor.clause() {
        Some(clause) => locations(cursor, entry(&project.coverage().clauses[clause], project)),
        None => locations(cursor, cursor.subjects().into_iter().map(|named| definition(named, project))),
    }
}

pub fn references(cursor: &Cursor<'_>) -> Vec<Location> {
    locations(cursor, cursor.subjects().into_iter().flat_map(|named| citing(named, cursor.project)))
}

/// The line of the ledger that holds its verdict.
pub fn entry(joined: &JoinedClause<'_>, project: &Project) -> Option<Place> {
    Some(project.read().ledger.place(joined.entry?.origin, "disposition"))
}

fn definition(named: Named, project: &Project) -> Place {
    let coverage = project.coverage();
    match named {
        Named::Clause(index) => coverage.clauses[index].place(),
        Named::Check(index) => coverage.checks[index].check.place.clone(),
        Named::Ruling(index) => coverage.rulings[index].ruling.place.clone(),
    }
}

fn citing(named: Named, project: &Project) -> Vec<Place> {
    let coverage = project.coverage();
    let places =
        |clauses: &[ClauseIndex]| clauses.iter().map(|clause| coverage.clauses[*clause].place()).collect();
    match named {
        Named::Clause(index) => {
            let joined = &coverage.clauses[index];
            let citations = joined.evidence.all.iter().map(|cite| cite.annotation.place.clone());
            let checks = joined.checks().iter().filter_map(|id| coverage.check(id.as_str()));
            citations
                .chain(checks.map(|cited| cited.check.place.clone()))
                .chain(entry(joined, project))
                .collect()
        }
        Named::Check(index) => places(&coverage.checks[index].clauses),
        Named::Ruling(index) => places(&coverage.rulings[index].clauses),
    }
}

fn locations(cursor: &Cursor<'_>, places: impl IntoIterator<Item = Place>) -> Vec<Location> {
    places.into_iter().filter_map(|place| cursor.served.folder.location(&place)).collect()
}
