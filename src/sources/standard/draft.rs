//! The clauses and exclusions of one document, before its account is settled.

use std::ops::Range;
use std::sync::Arc;

use super::limit::{Budget, OverLimit};
use super::scan::Force;
use super::tokens::RawIndex;
use super::{Footprint, Reason, Shape, Stretch};
use crate::base::index::{TiVec, index_type};
use crate::base::{Text, Wording};
use crate::markup::{Document, Section};

index_type! {
    /// A clause's position in the order in which they were cut.
    DraftIndex
}

/// All wording enters through this, and is counted against the limit as it does.
pub struct Drafts<'a> {
    document: &'a Document,
    budget: &'a Budget,
    /// The section of whatever stands before the first heading.
    preamble: Arc<Section>,
    clauses: TiVec<DraftIndex, DraftClause>,
    exclusions: Vec<DraftExclusion>,
}

pub struct DraftClause {
    pub span: Range<usize>,
    pub section: Arc<Section>,
    pub wording: Wording,
    pub footprint: Option<Footprint>,
    pub force: Force,
    pub shape: Shape,
    pub claims: Vec<Claim>,
}

pub struct DraftExclusion {
    /// The source of its first keyword.
    pub span: Range<usize>,
    pub section: Arc<Section>,
    pub reason: Reason,
    pub text: Text,
    pub claims: Vec<Claim>,
}

/// The words after a clause that its keyword governs.
#[derive(Default)]
pub struct Items {
    pub texts: Vec<Text>,
    pub stretches: Vec<Stretch>,
}

/// A clause or an exclusion says that it holds this token, and how the token reads there.
#[derive(Clone, Copy)]
pub struct Claim {
    pub token: RawIndex,
    pub force: Force,
}

impl<'a> Drafts<'a> {
    pub fn new(document: &'a Document, budget: &'a Budget) -> Self {
        Self { document, budget, preamble: Arc::default(), clauses: TiVec::new(), exclusions: Vec::new() }
    }

    /// The section that holds this offset of the source.
    pub fn section_at(&self, offset: usize) -> Arc<Section> {
        Arc::clone(self.document.section_at(offset).unwrap_or(&self.preamble))
    }

    /// Whether this is the document itself, and not one of its asides that is read as prose.
    pub fn are_of(&self, part: &Document) -> bool {
        std::ptr::eq(self.document, part)
    }

    pub fn add_clause(&mut self, clause: DraftClause) -> Result<(), OverLimit> {
        let Wording { context, text, items } = &clause.wording;
        let parts = clause.section.path.iter().chain(context).chain([text]).chain(items);
        self.budget.spend(parts, clause.span.start)?;
        self.clauses.push(clause);
        Ok(())
    }

    pub fn add_exclusion(&mut self, exclusion: DraftExclusion) -> Result<(), OverLimit> {
        self.budget.spend(exclusion.section.path.iter().chain([&exclusion.text]), exclusion.span.start)?;
        self.exclusions.push(exclusion);
        Ok(())
    }

    pub fn next_clause(&self) -> DraftIndex {
        self.clauses.next_key()
    }

    /// Gives a clause other items, if there is such a clause.
    pub fn replace_items(&mut self, clause: DraftIndex, items: Items) -> Result<(), OverLimit> {
        if let Some(clause) = self.clauses.get_mut(clause) {
            self.budget.spend(&items.texts, clause.span.start)?;
            clause.wording.items = items.texts;
            if let Some(footprint) = &mut clause.footprint {
                footprint.borrowed.extend(items.stretches);
            }
        }
        Ok(())
    }

    /// The clauses and the exclusions, each in the order of the source.
    pub fn finish(mut self) -> (Vec<DraftClause>, Vec<DraftExclusion>) {
        self.clauses.sort_by_key(|clause| clause.span.start);
        self.exclusions.sort_by_key(|exclusion| exclusion.span.start);
        (self.clauses.into(), self.exclusions)
    }
}

/// The force of the first of the strongest claims.
pub fn strongest(claims: &[Claim]) -> Option<Force> {
    let forces = claims.iter().map(|claim| claim.force);
    forces.reduce(|best, next| if next.strength > best.strength { next } else { best })
}
