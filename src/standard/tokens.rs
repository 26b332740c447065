//! Following the raw scan's tokens from the source into a document's plain text.

use std::ops::Range;

use super::scan::Occurrence;
use crate::config::Keyword;
use crate::document::{Document, TextSpan};
use crate::index::{TiSlice, index_type};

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
}

impl RawIndex {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl ProseToken<'_> {
    pub fn source(&self) -> Range<usize> {
        self.source_start..self.source_start + self.keyword.word.len()
    }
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
            let Occurrence { offset, keyword } = raw[next];
            if offset >= source.start {
                let start = run.text.start + (offset - source.start);
                // A keyword of several words may run over a line break, but never over other words.
                if document.text[start.to(document.text.end())].starts_with(&*keyword.word) {
                    let span = start.to(start + keyword.word.len());
                    found.push(ProseToken { raw: next, keyword, span, source_start: offset });
                }
            }
            next = next.next();
        }
        reached = source.end;
    }
    found
}
