//! Finding keywords in text. This knows no Markdown, so nothing that a parser overlooks is hidden from it.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::Strength;
use crate::config::{Keyword, Keywords};
use crate::markup::TextOffset;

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
