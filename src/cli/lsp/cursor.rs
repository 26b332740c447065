//! A position in an open file, and what stands there.

use std::sync::Arc;

use lsp_types::Position;

use super::documents::Document;
use super::places::{offset_at, position_at, range_of};
use super::served::Served;
use crate::base::ClauseIndex;
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::coverage::{Citation, Named};
use crate::files::unify_newlines;
use crate::project::Project;
use crate::sources::evidence::Target;

pub struct Cursor<'a> {
    pub served: &'a Served,
    /// The last that could be read.
    pub project: &'a Project,
    pub source: Arc<Source>,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(served: &'a Served, file: FilePath, document: &Document, position: Position) -> Option<Self> {
        let source = Source::new(file, unify_newlines(document.text.clone()));
        Some(Self { served, project: served.latest()?, offset: offset_at(&source, position), source })
    }

    pub fn is_in_ledger(&self) -> bool {
        *self.source.path() == self.project.config().ledger
    }

    /// The line, up to the cursor and from it on.
    pub fn line(&self) -> (&str, &str) {
        let line = self.source.line_span(self.offset);
        self.source.text()[line.clone()].split_at(self.offset - line.start)
    }

    /// What the ledger or a citation names here, or else the clause that stands here.
    pub fn subjects(&self) -> Vec<Named> {
        if self.is_in_ledger() {
            return self.quoted_name().map_or_else(Vec::new, |name| self.project.coverage().named(name));
        }
        let citations = self.served.current().into_iter().flat_map(|project| &project.coverage().citations);
        let cited = citations.filter(|citation| self.is_on(citation)).flat_map(|citation| &citation.clauses);
        cited.copied().chain(self.clause()).map(Named::Clause).collect()
    }

    /// The innermost clause that stands here.
    pub fn clause(&self) -> Option<ClauseIndex> {
        let clauses = self.served.current()?.coverage().clauses.iter_enumerated();
        let here = clauses.filter(|(_, joined)| {
            let span = &joined.clause.span;
            (span.start..=span.end).contains(&self.offset) && joined.source.path() == self.source.path()
        });
        here.min_by_key(|(_, joined)| joined.clause.span.len()).map(|(index, _)| index)
    }

    fn quoted_name(&self) -> Option<&str> {
        let text = self.source.text();
        let (before, after) = self.line();
        let start = self.offset - before.len() + before.rfind(QUOTES)? + 1;
        Some(&text[start..self.offset + after.find(QUOTES)?])
    }

    fn is_on(&self, Citation { annotation, .. }: &Citation<'_>) -> bool {
        if annotation.place.file() != self.source.path() {
            return false;
        }
        let position = position_at(&self.source, self.offset);
        let range = range_of(&annotation.place);
        match &annotation.target {
            Target::Id(_) => (range.start..=range.end).contains(&position),
            Target::Quote(quote) => range.start.line == position.line || quote.written.contains(&self.offset),
        }
    }
}

/// Those of TOML's strings.
pub const QUOTES: [char; 2] = ['"', '\''];
