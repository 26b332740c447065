//! The standards as the ledger has them: wordings and their places, without the documents around them.

use std::sync::Arc;

use foldhash::HashMap;

use super::Version;
use crate::base::finding::{Result, Source};
use crate::base::index::TiVec;
use crate::base::{ClauseIndex, DocumentIndex, Strength};
use crate::commands::diff::duties::duties;
use crate::config::{Keywords, Syntax};
use crate::coverage::{Cited, JoinedClause, Standing};
use crate::markup::{Document, Section};
use crate::sources::Readings;
use crate::sources::ledger::Entry;
use crate::sources::standard::{Clause, Shape, StandardDocument, Standards};

/// It has one clause for each entry, in their order.
pub struct OnRecord<'a> {
    read: &'a Readings,
    standards: Standards,
}

impl<'a> OnRecord<'a> {
    pub fn of(read: &'a Readings) -> Result<Self> {
        let mut standards = Standards::default();
        let mut documents = HashMap::default();
        let default_keywords = Keywords::default().widened();
        for entry in &read.ledger.entries {
            if !documents.contains_key(&entry.file) {
                documents.insert(&entry.file, standards.documents.push_and_get_key(empty_document(entry)?));
            }
            let settings = read.config.standard.iter().find(|settings| settings.matches(&entry.file));
            let keywords = settings.map_or(&default_keywords, |settings| &settings.keywords);
            let position = standards.clauses.len();
            standards.clauses.push(clause(entry, documents[&entry.file], position, keywords));
        }
        Ok(Self { read, standards })
    }

    pub fn clauses(&self) -> TiVec<ClauseIndex, JoinedClause<'_>> {
        let joined = self.read.ledger.entries.iter().zip(&self.standards.clauses).map(|(entry, clause)| {
            JoinedClause {
                id: entry.id.clone(),
                clause,
                source: self.standards.source(clause.document),
                standing: Standing::Current,
                entry: Some(entry),
                disposition: Some(entry.verdict.disposition.clone()),
                given: Some(entry.verdict.disposition.clone()),
                doubts: Vec::new(),
                evidence: Cited::default(),
                tags: Vec::new(),
                doubted_citation: None,
                implementations: Vec::new(),
            }
        });
        joined.collect()
    }

    /// `clauses` are its own. The ledger holds no untracked sentence, so there are none to widen it by.
    pub fn version<'v>(&'v self, clauses: &'v TiVec<ClauseIndex, JoinedClause<'v>>) -> Version<'v> {
        Version { standards: &self.standards, clauses, widened: &self.standards }
    }
}

fn empty_document(entry: &Entry) -> Result<StandardDocument> {
    let source = Source::new(entry.file.clone(), String::new());
    Ok(StandardDocument::untracked(Document::parse(&source, Syntax::Text)?))
}

/// Its span only tells it from the others.
fn clause(entry: &Entry, document: DocumentIndex, position: usize, keywords: &Keywords) -> Clause {
    let title = entry.section.last().cloned().unwrap_or_default();
    let section =
        Section { heading: title.clone(), title, path: entry.section.clone(), ..Section::default() };
    let mut from_own_text = [&entry.wording.text].into_iter().chain(entry.wording.context.iter().rev());
    let force = from_own_text.find_map(|text| {
        duties(text, keywords).into_iter().rev().map(|duty| duty.force).max_by_key(|force| force.strength)
    });
    Clause {
        document,
        span: position..position + 1,
        section: Arc::new(section),
        wording: entry.wording.clone(),
        footprint: None,
        strength: force.map_or(Strength::Must, |force| force.strength),
        negated: force.is_some_and(|force| force.negated),
        shape: Shape::Sentence,
        label: entry.label.clone(),
    }
}
