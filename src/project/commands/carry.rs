//! For `migrate`: following each clause of a document that is now read in its own syntax, by its keywords.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::edit::Carried;
use crate::index::each;
use crate::path::FilePath;
use crate::project::Project;
use crate::standard::{Placement, StandardDocument, Standards};
use crate::vocabulary::ClauseIndex;

/// The files that the two projects read in different syntaxes.
pub fn reread<'a>(before: &'a Project, after: &Project) -> HashSet<&'a FilePath> {
    let syntaxes: HashMap<_, _> = after
        .read()
        .standards
        .documents
        .iter()
        .map(|document| (document.source.path(), document.content.syntax))
        .collect();
    let documents = before.read().standards.documents.iter();
    let changed = documents.filter(|old| syntaxes.get(old.source.path()) != Some(&old.content.syntax));
    changed.map(|old| old.source.path()).collect()
}

/// For each clause of those files, the entries of the old clauses that held its keywords.
pub fn carried<'a>(before: &'a Project, after: &Project, files: &HashSet<&FilePath>) -> Vec<Carried<'a>> {
    let old = &before.read().standards;
    let new = &after.read().standards;
    let old_documents: HashMap<_, _> =
        old.documents.iter().map(|document| (document.source.path(), document)).collect();
    let mut carried = Vec::new();
    for document in new.documents.iter().filter(|document| files.contains(document.source.path())) {
        let Some(old_document) = old_documents.get(document.source.path()) else { continue };
        for clause in each(document.clauses.clone()) {
            let mut holders: BTreeSet<Option<ClauseIndex>> = new
                .keywords_of(clause)
                .map(|token| holder_of_keyword(old, old_document, token.span()))
                .collect();
            if holders.is_empty() {
                holders.insert(bullet_at(old, old_document, new.clauses[clause].span.start));
            }
            let entries =
                holders.into_iter().map(|holder| before.coverage().clauses[holder?].entry).collect();
            carried.push(Carried { clause, entries });
        }
    }
    carried
}

fn holder_of_keyword(
    old: &Standards,
    document: &StandardDocument,
    span: std::ops::Range<usize>,
) -> Option<ClauseIndex> {
    let tokens = &old.tokens[document.tokens.clone()].raw;
    let token = tokens.get(tokens.partition_point(|token| token.offset < span.start))?;
    match token.placement {
        Placement::Clause(clause) if token.offset < span.end => Some(clause),
        _ => None,
    }
}

/// A bullet or a row has no keyword of its own, and so goes by where it stands.
fn bullet_at(old: &Standards, document: &StandardDocument, offset: usize) -> Option<ClauseIndex> {
    let clauses = &old.clauses[document.clauses.clone()].raw;
    let position = clauses.partition_point(|clause| clause.span.start <= offset).checked_sub(1)?;
    let clause = each(document.clauses.clone()).nth(position)?;
    (offset < clauses[position].span.end && old.keywords_of(clause).next().is_none()).then_some(clause)
}
