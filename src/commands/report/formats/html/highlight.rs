//! What is highlighted in a document: its clauses, and the keywords that are in none.

use std::ops::Range;

use super::{class, escape, facts};
use crate::base::ClauseIndex;
use crate::base::index::{TiVec, each, index_type};
use crate::config::BuiltInExclusion;
use crate::coverage::Joined;
use crate::sources::standard::{Placement, Reason, StandardDocument};

index_type! {
    /// A highlight's position in the order of the source. Of two that start together, the longer is first.
    HighlightIndex
}

pub(super) type Highlights = TiVec<HighlightIndex, Highlight>;

pub(super) struct Highlight {
    pub kind: HighlightKind,
    pub source: Range<usize>,
    /// The `<mark>` tag before each stretch of its text.
    pub opener: String,
    /// The HTML after its text: a clause's disposition, or why a keyword is in no clause.
    pub label: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HighlightKind {
    Clause,
    Keyword,
}

pub(super) fn all_in(joined: &Joined, document: &StandardDocument) -> Highlights {
    let standards = &joined.read().standards;
    let mut highlights: Highlights =
        each(document.clauses.clone()).map(|clause| of_clause(joined, clause)).collect();
    for token in &standards.tokens[document.tokens.clone()] {
        let why = match token.placement {
            Placement::Clause(_) => continue,
            Placement::Unreconciled => "unreconciled",
            Placement::Excluded(exclusion) => match &standards.exclusions[exclusion].reason {
                // Nobody takes a word in an address or a tag for a rule.
                Reason::BuiltIn(BuiltInExclusion::Markup) => continue,
                reason => reason.name(),
            },
        };
        highlights.push(of_keyword(token.span(), why));
    }
    highlights.sort_by_key(|highlight| (highlight.source.start, std::cmp::Reverse(highlight.source.end)));
    highlights
}

fn of_clause(joined: &Joined, clause: ClauseIndex) -> Highlight {
    let covered = &joined.coverage().clauses[clause];
    let class = class(covered.disposition.as_ref());
    let name = escape(facts::standing(covered));
    let id = escape(covered.id.as_str());
    let number = usize::from(clause);
    Highlight {
        kind: HighlightKind::Clause,
        source: joined.read().standards.clauses[clause].span.clone(),
        opener: format!("<mark class=\"{class}\" data-c=\"{number}\">"),
        label: format!("<a class=\"label {class}\" data-c=\"{number}\" href=\"#{id}\">{name}</a>"),
    }
}

fn of_keyword(source: Range<usize>, why: &str) -> Highlight {
    Highlight {
        kind: HighlightKind::Keyword,
        source,
        opener: "<mark class=\"excluded\">".to_owned(),
        label: format!("<small class=\"why\">{}</small>", escape(why)),
    }
}
