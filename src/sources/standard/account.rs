//! Settling one document's account: each raw token is placed in one clause or one exclusion.

use std::sync::Arc;

use super::keywords::{Force, Occurrence, RawIndex};
use super::reading::{Claim, Reading};
use super::{Clause, Exclusion, Part, Placement, StandardDocument, Standards, Token, url_of};
use crate::base::DocumentIndex;
use crate::base::finding::{Code, Finding, Source};
use crate::base::index::TiVec;
use crate::config::StandardConfig;

/// How often a token is claimed, and how it reads in the last claim.
#[derive(Clone, Copy)]
enum Claimed {
    Never,
    Once(Placement, Force),
    Repeatedly(Force),
}

impl Standards {
    /// Adds a document with its clauses, exclusions and tokens, and returns its findings.
    pub fn settle(&mut self, reading: Reading<'_>, part: &Part, settings: &StandardConfig) -> Vec<Finding> {
        let Reading { document: content, raw, clauses, exclusions, mut findings, .. } = reading;
        let source = Arc::clone(&content.source);
        let document = self.documents.next_key();
        let first_clause = self.clauses.next_key();
        let first_token = self.tokens.next_key();
        let mut claimed: TiVec<RawIndex, Claimed> = vec![Claimed::Never; raw.len()].into();
        self.clauses.reserve(clauses.len());
        for draft in clauses {
            record(&mut claimed, &draft.claims, Placement::Clause(self.clauses.next_key()));
            self.clauses.push(Clause {
                document,
                span: draft.span,
                section: draft.section,
                wording: draft.wording,
                footprint: draft.footprint,
                strength: draft.force.strength,
                negated: draft.force.negated,
                shape: draft.shape,
                label: None,
                labelled_at: 0,
                selected_by: draft.selected_by,
            });
        }
        for draft in exclusions {
            record(&mut claimed, &draft.claims, Placement::Excluded(self.exclusions.next_key()));
            self.exclusions.push(Exclusion {
                document,
                span: draft.span,
                section: draft.section,
                reason: draft.reason,
                text: draft.text,
                tokens: draft.claims.len(),
            });
        }
        self.tokens.extend(raw.iter().zip(claimed).map(|(raw, claimed)| token(document, raw, claimed)));
        findings.extend(self.tokens[first_token..].iter().filter_map(|token| token_finding(&source, token)));
        self.documents.push(StandardDocument {
            url: url_of(settings, source.path()),
            included_at: part.included_at.clone(),
            source,
            content,
            clauses: first_clause..self.clauses.next_key(),
            tokens: first_token..self.tokens.next_key(),
        });
        findings
    }
}

fn record(claimed: &mut TiVec<RawIndex, Claimed>, claims: &[Claim], placement: Placement) {
    for claim in claims {
        claimed[claim.token] = match claimed[claim.token] {
            Claimed::Never => Claimed::Once(placement, claim.force),
            Claimed::Once(..) | Claimed::Repeatedly(_) => Claimed::Repeatedly(claim.force),
        };
    }
}

fn token(document: DocumentIndex, raw: &Occurrence<'_>, claimed: Claimed) -> Token {
    let (placement, force) = match claimed {
        Claimed::Once(placement, force) => (placement, force),
        // A token that is claimed twice is as lost as one that is not claimed at all.
        Claimed::Repeatedly(force) => (Placement::Unreconciled, force),
        Claimed::Never => (Placement::Unreconciled, Force { strength: raw.keyword.strength, negated: false }),
    };
    Token {
        document,
        offset: raw.offset,
        end: raw.end,
        keyword: raw.keyword.word.clone(),
        negated: force.negated,
        strength: force.strength,
        placement,
    }
}

fn token_finding(source: &Arc<Source>, token: &Token) -> Option<Finding> {
    let (code, message) = match token.placement {
        Placement::Unreconciled => {
            (Code::UnreconciledToken, format!("this `{}` is in no clause and no exclusion", token.keyword))
        }
        Placement::Clause(_) if token.negated && &*token.keyword == "MAY" => {
            (Code::AmbiguousKeyword, "`MAY NOT` can mean a ban or a choice".to_owned())
        }
        Placement::Clause(_) | Placement::Excluded(_) => return None,
    };
    Some(Finding::new(code, source.place(token.span()), message))
}
