//! Following the raw scan's tokens from the source into a document's plain text.

use std::ops::Range;

use super::scan::{Occurrence, scan};
use crate::base::index::{TiSlice, TiVec, each, index_type};
use crate::base::text::is_within;
use crate::config::{Keyword, Keywords, StandardConfig};
use crate::markup::{Document, TextSpan};

index_type! {
    /// A token's position among those that the raw scan finds in one document.
    RawIndex
}

pub type RawTokens<'k> = TiSlice<RawIndex, Occurrence<'k>>;

/// A raw token that stands in the plain text.
#[derive(Clone, Copy)]
pub struct ProseToken<'k> {
    pub raw: RawIndex,
    pub keyword: &'k Keyword,
    pub span: TextSpan,
    pub source_start: usize,
    source_end: usize,
}

impl RawIndex {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl ProseToken<'_> {
    pub fn source(&self) -> Range<usize> {
        self.source_start..self.source_end
    }
}

/// The keywords in the source, and those that only the prose shows.
pub fn all<'k>(document: &Document, settings: &'k StandardConfig) -> TiVec<RawIndex, Occurrence<'k>> {
    let mut tokens = scan(document.source.text(), &settings.keywords).occurrences;
    let mut respelt = in_expansions(document, &settings.keywords);
    // In `&MUST;`, the reference's name and its value are one token.
    let references: Vec<Range<usize>> = respelt.iter().map(Occurrence::span).collect();
    tokens.retain(|token| !is_within(&references, token.offset));
    respelt.extend(opening_sentences(document, &settings.keywords));
    if !respelt.is_empty() {
        tokens.extend(respelt);
        tokens.sort_by_key(|token| token.offset);
    }
    tokens.into()
}

/// In the order of the source.
fn in_expansions<'k>(document: &Document, keywords: &'k Keywords) -> Vec<Occurrence<'k>> {
    let mut found = Vec::new();
    for expansion in &document.directions.expansions {
        found.extend(scan(&document.text[expansion.text], keywords).occurrences.into_iter().map(|token| {
            Occurrence {
                offset: expansion.reference.start,
                end: expansion.reference.end,
                respelt: Some(expansion.text.start + token.offset),
                ..token
            }
        }));
    }
    found.sort_by_key(|token| token.offset);
    found
}

/// "Shall" at the start of a sentence, where "shall" is tracked.
fn opening_sentences<'k>(document: &Document, keywords: &'k Keywords) -> Vec<Occurrence<'k>> {
    let text = document.text.as_str();
    let mut found = Vec::new();
    for (keyword, capitalised) in keywords.capitalised() {
        for (at, _) in text.match_indices(&capitalised) {
            let before = text[..at].trim_end_matches(' ');
            let opens_sentence = before.is_empty()
                || before.ends_with('\n')
                || (before.len() < at && before.ends_with(['.', ':', '!', '?']));
            if opens_sentence
                && !text[at + capitalised.len()..]
                    .starts_with(|c: char| c.is_alphanumeric() || c == '-' || c == '_')
            {
                let span = document.text.span().part(at..at + capitalised.len());
                let source = document.source_of(span);
                found.push(Occurrence {
                    offset: source.start,
                    end: source.end,
                    respelt: Some(span.start),
                    keyword,
                });
            }
        }
    }
    found
}

/// Those of these raw tokens that stand in the document's plain text, in its order.
pub fn in_prose<'k>(document: &Document, raw: &RawTokens<'k>, among: Range<RawIndex>) -> Vec<ProseToken<'k>> {
    let mut found = Vec::new();
    let mut next = among.start;
    let mut reached = 0;
    for run in &document.runs {
        let source = run.source();
        // Only the cells of a text table go back in the source.
        if source.start < reached {
            next = raw.partition_point(|token| token.offset < source.start).max(among.start);
        }
        while next < among.end && raw[next].offset < source.end {
            let Occurrence { offset, end, respelt, keyword } = raw[next];
            if offset >= source.start && respelt.is_none() {
                let start = run.text.start + (offset - source.start);
                // A keyword of several words may run over a line break, but never over other words.
                if document.text[start.to(document.text.end())].starts_with(&*keyword.word) {
                    let span = start.to(start + keyword.word.len());
                    found.push(ProseToken {
                        raw: next,
                        keyword,
                        span,
                        source_start: offset,
                        source_end: end,
                    });
                }
            }
            next = next.next();
        }
        reached = source.end;
    }
    let written = found.len();
    found.extend(each(among).filter_map(|index| {
        let Occurrence { offset, end, respelt, keyword } = raw[index];
        let span = respelt?.to(respelt? + keyword.word.len());
        Some(ProseToken { raw: index, keyword, span, source_start: offset, source_end: end })
    }));
    if found.len() > written {
        found.sort_by_key(|token| token.span.start);
    }
    found
}
