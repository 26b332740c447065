//! Finding keywords, and following each from the source into the plain text.
//!
//! The scan knows no markup, so nothing that a parser overlooks can hide a keyword from it.

use std::cmp::Reverse;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::base::Strength;
use crate::base::finding::{Code, Finding};
use crate::base::index::{TiSlice, TiVec, each, index_type};
use crate::base::text::{is_within, range_in};
use crate::config::{Keyword, Keywords, StandardConfig};
use crate::markup::{Document, TextOffset, TextSpan};

/// The keywords that describe something, where the others are verbs.
pub const ADJECTIVES: [&str; 3] = ["REQUIRED", "RECOMMENDED", "OPTIONAL"];

/// A keyword as a whole word, at an offset of the text that was scanned.
#[derive(Clone, Copy)]
pub struct Occurrence<'k> {
    pub offset: usize,
    pub end: usize,
    /// Where it stands in the plain text, if the source does not have it as it is tracked.
    pub respelt: Option<TextOffset>,
    pub keyword: &'k Keyword,
}

/// How a keyword reads with the words around it.
#[derive(Clone, Copy)]
pub struct Force {
    pub strength: Strength,
    pub negated: bool,
}

pub struct Scan<'k> {
    /// In order, and not overlapping.
    pub occurrences: Vec<Occurrence<'k>>,
    /// Words such as `MUSTNOT`, which are no tokens but were meant as one.
    pub run_together: Vec<Range<usize>>,
}

impl Occurrence<'_> {
    pub fn span(&self) -> Range<usize> {
        self.offset..self.end
    }
}

pub fn scan<'k>(text: &str, keywords: &'k Keywords) -> Scan<'k> {
    let mut occurrences = Vec::new();
    let mut run_together = Vec::new();
    for keyword in keywords.iter() {
        let word = &*keyword.word;
        for offset in memchr::memmem::find_iter(text.as_bytes(), word) {
            let after = &text[offset + word.len()..];
            if word.starts_with(is_joining) && joins(text[..offset].chars().rev()) {
                continue;
            }
            if !word.ends_with(is_joining) || !joins(after.chars()) {
                occurrences.push(Occurrence { offset, end: offset + word.len(), respelt: None, keyword });
            } else if let Some(negation) = attached_negation(after) {
                run_together.push(offset..offset + word.len() + negation.len());
            }
        }
    }
    // Of keywords that overlap, the first counts, and of those the longest.
    occurrences.sort_by_key(|found| (found.offset, Reverse(found.keyword.word.len())));
    occurrences.dedup_by(|later, earlier| later.offset < earlier.span().end);
    run_together.sort_by_key(|span| span.start);
    Scan { occurrences, run_together }
}

fn attached_negation(after: &str) -> Option<&'static str> {
    let ends_word = |negation: &&str| after.strip_prefix(negation).is_some_and(|rest| !joins(rest.chars()));
    ["NOT", "N'T", "N’T"].into_iter().find(ends_word)
}

/// The force of a keyword that stands between these two texts.
pub fn force(before: &str, keyword: &Keyword, after: &str) -> Force {
    let is_adjective = ADJECTIVES.contains(&&*keyword.word);
    let is_denied = is_adjective && ends_in_negation(before);
    let strength = match &*keyword.word {
        "REQUIRED" if is_denied => Strength::May,
        "OPTIONAL" if is_denied => Strength::Must,
        _ => keyword.strength,
    };
    // In "REQUIRED not OPTIONAL" the negation belongs to the second keyword.
    let (negation, rest) = after.split_at(negation_length(after));
    let is_of_next = is_adjective && ADJECTIVES.iter().any(|next| rest.trim_start().starts_with(next));
    Force { strength, negated: is_denied || (!negation.is_empty() && !is_of_next) }
}

/// How much of the text after a keyword negates it.
pub fn negation_length(after: &str) -> usize {
    let next = after.strip_prefix("-").filter(|rest| rest.starts_with("NOT"));
    let next = next.unwrap_or_else(|| after.trim_start_matches(is_between_words));
    let rest = ["NOT", "not", "Not", "NEVER", "never"].iter().find_map(|not| next.strip_prefix(not));
    // "MUST not only wait but also retry" is no ban.
    let negates =
        |rest: &&str| !joins(rest.chars()) && !rest.starts_with('-') && !next.starts_with("not only ");
    rest.filter(negates).map_or(0, |rest| after.len() - rest.len())
}

fn ends_in_negation(before: &str) -> bool {
    let before = before.trim_end_matches(is_between_words);
    let ends_in = |word: &&str| before.strip_suffix(word).is_some_and(|rest| !rest.ends_with(is_joining));
    ["NOT", "not", "Not", "never", "NEVER", "no longer"].iter().any(ends_in)
        || before.ends_with("n't")
        || before.ends_with("n’t")
}

/// White space and, in text outside prose, emphasis and the markers that open a wrapped line.
fn is_between_words(c: char) -> bool {
    c.is_whitespace() || matches!(c, '*' | '_' | '>' | '#')
}

fn is_joining(c: char) -> bool {
    c.is_numeric() || c.is_uppercase() || c.is_lowercase()
}

/// Whether a cased letter or a digit comes first, directly or after underscores.
fn joins(mut neighbours: impl Iterator<Item = char>) -> bool {
    neighbours.find(|c| *c != '_').is_some_and(is_joining)
}

// Following the raw scan's tokens from the source into a document's plain text.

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
pub fn all_tokens<'k>(document: &Document, settings: &'k StandardConfig) -> TiVec<RawIndex, Occurrence<'k>> {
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
pub fn tokens_in_prose<'k>(
    document: &Document,
    raw: &RawTokens<'k>,
    among: Range<RawIndex>,
) -> Vec<ProseToken<'k>> {
    let mut found = Vec::new();
    let mut next = among.start;
    let mut reached = 0;
    for run in &document.runs {
        let source = run.source();
        // Only the cells of a drawn table go back in the source.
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

// What a reader takes for a keyword, but the raw scan does not.

/// `known` are the tokens that the raw scan did find, in the order of the plain text.
pub fn lookalikes(document: &Document, known: &[ProseToken<'_>], keywords: &Keywords) -> Vec<Finding> {
    let mut findings = Vec::new();
    let whole = document.text.span();
    let seen = scan(document.text.as_str(), keywords);
    let place = |span| document.source.place(document.source_of(span));
    for occurrence in seen.occurrences {
        let span = whole.part(occurrence.span());
        let is_known = known.binary_search_by_key(&span.start, |token| token.span.start).is_ok();
        if !is_known && !document.is_in_code_span(span.start) {
            let message = format!("this reads as `{}`, but is not written so", occurrence.keyword.word);
            findings.push(Finding::new(Code::DisguisedKeyword, place(span), message));
        }
    }
    for (word, keyword) in in_other_letters(document.text.as_str(), keywords) {
        let span = whole.part(range_in(document.text.as_str(), word));
        if !document.is_in_code_span(span.start) {
            let message =
                format!("this reads as `{}`, but is spelt `{}`", keyword.word, word.escape_default());
            findings.push(Finding::new(Code::DisguisedKeyword, place(span), message));
        }
    }
    for bytes in seen.run_together {
        let span = whole.part(bytes);
        if !document.is_in_code_span(span.start) {
            let message = format!("`{}` is no keyword, so this rule is not tracked", &document.text[span]);
            let finding = Finding::new(Code::AmbiguousKeyword, place(span), message);
            findings.push(finding.help("write the keyword and NOT as two words"));
        }
    }
    findings
}

/// The words that look like a keyword, but have letters of another script or width.
fn in_other_letters<'t, 'k>(
    text: &'t str,
    keywords: &'k Keywords,
) -> impl Iterator<Item = (&'t str, &'k Keyword)> {
    let look = |word: &str| unicode_security::skeleton(&word.nfkc().collect::<String>()).collect::<String>();
    let lines =
        (!text.is_ascii()).then(|| text.split('\n').filter(|line| !line.is_ascii())).into_iter().flatten();
    let words = lines.flat_map(|line| line.split(|c| !is_joining(c))).filter(|word| !word.is_ascii());
    words.filter_map(move |word| {
        let capitals = |word: &str| word.chars().filter(|c| c.is_uppercase()).count();
        let is_alike = |keyword: &&Keyword| {
            let own = &*keyword.word;
            own != word
                && own.chars().count() == word.chars().count()
                && capitals(own) == capitals(word)
                && look(own) == look(word)
        };
        Some((word, keywords.iter().find(is_alike)?))
    })
}
