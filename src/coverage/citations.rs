//! What the annotations that cite one clause say together.

use super::Citation;
use crate::base::{ClauseIndex, Disposition};
use crate::config::DuvetType;
use crate::sources::evidence::{Annotation, Claim};
use crate::sources::standard::Standards;

/// All of one clause's evidence.
#[derive(Default)]
pub struct Cited<'a> {
    /// In the order of the files.
    pub all: Vec<Cite<'a>>,
    pub disposition: Option<Disposition>,
    /// An exception, and a citation of the same keyword.
    pub conflict: Option<[&'a Annotation; 2]>,
}

pub struct Cite<'a> {
    pub annotation: &'a Annotation,
    pub weight: Weight,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    Full,
    /// Even with the others of its claim, it leaves out one of the clause's strongest keywords.
    Partial,
    /// It cites a test that is gone or does not run, or its quote may mean something else.
    Void,
}

impl<'a> Cited<'a> {
    pub fn new(citations: &[&Citation<'a>], clause: ClauseIndex, standards: &Standards) -> Self {
        if citations.is_empty() {
            return Self::default();
        }
        let is_void = |citation: &Citation<'_>| citation.is_doubtful || citation.annotation.lacks_its_test();
        let keywords = strongest_keywords(clause, standards);
        let citing = |keyword: Option<usize>| {
            let covering =
                citations.iter().filter(move |citation| !is_void(citation) && covers(citation, keyword));
            covering.map(|citation| citation.annotation)
        };
        let whole_claims: Vec<Claim> = Claim::ALL
            .into_iter()
            .filter(|claim| keywords.iter().all(|keyword| citing(*keyword).any(|each| each.kind == *claim)))
            .collect();
        let weight = |citation: &Citation<'_>| {
            let has_a_share = keywords.iter().any(|keyword| covers(citation, *keyword));
            if is_void(citation) {
                Weight::Void
            } else if has_a_share && whole_claims.contains(&citation.annotation.kind) {
                Weight::Full
            } else {
                Weight::Partial
            }
        };
        let claims: Option<Vec<Claim>> =
            keywords.iter().map(|keyword| citing(*keyword).map(|each| each.kind).min()).collect();
        let conflict = keywords.iter().find_map(|keyword| {
            let exception = citing(*keyword).find(|each| each.kind == Claim::Exception)?;
            Some([exception, citing(*keyword).find(|each| each.kind.is_met())?])
        });
        Self {
            all: citations
                .iter()
                .map(|citation| Cite { annotation: citation.annotation, weight: weight(citation) })
                .collect(),
            disposition: claims.as_deref().map(disposition),
            conflict,
        }
    }

    /// Those that pages and reports show.
    pub fn shown(&self) -> impl Iterator<Item = &Cite<'a>> {
        self.all.iter().filter(|cite| cite.weight != Weight::Void)
    }
}

impl Cite<'_> {
    /// In what way it is less than its claim sounds.
    pub fn caveat(&self) -> Option<&'static str> {
        match (self.annotation.role == DuvetType::Implication, self.weight == Weight::Partial) {
            (true, true) => Some("partial implication"),
            (true, false) => Some("implication"),
            (false, true) => Some("partial"),
            (false, false) => None,
        }
    }
}

/// A clause is no further than the least advanced of its keywords that apply. Each has one claim.
fn disposition(claims: &[Claim]) -> Disposition {
    if claims.contains(&Claim::Todo) {
        Disposition::Gap
    } else if claims.contains(&Claim::Implements) {
        Disposition::Implemented
    } else if claims.contains(&Claim::Tests) {
        Disposition::Tested
    } else {
        Disposition::NotApplicable
    }
}

/// Their offsets. A clause without a keyword of its own has one None, which every quote of it covers.
fn strongest_keywords(index: ClauseIndex, standards: &Standards) -> Vec<Option<usize>> {
    let strength = standards.clauses[index].strength;
    let strongest = standards.keywords_of(index).filter(|token| token.strength == strength);
    let offsets: Vec<Option<usize>> = strongest.map(|token| Some(token.offset)).collect();
    if offsets.is_empty() { vec![None] } else { offsets }
}

/// One that quotes nothing cites the clause whole.
fn covers(citation: &Citation<'_>, keyword: Option<usize>) -> bool {
    citation.span.as_ref().zip(keyword).is_none_or(|(quoted, keyword)| quoted.contains(&keyword))
}
