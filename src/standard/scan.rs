//! Finding keywords in text. This knows no Markdown, so nothing that a parser overlooks is hidden from it.

use std::ops::Range;

use crate::config::{Keyword, Keywords};
use crate::parallel;
use crate::vocabulary::Strength;

/// A keyword as a whole word.
#[derive(Clone, Copy)]
pub struct Hit<'k> {
    pub offset: usize,
    pub keyword: &'k Keyword,
}

/// How a keyword reads with the words around it.
#[derive(Clone, Copy)]
pub struct Force {
    pub strength: Strength,
    pub negated: bool,
}

#[derive(Default)]
pub struct Scan<'k> {
    /// In order, and not overlapping.
    pub hits: Vec<Hit<'k>>,
    /// Words such as `MUSTNOT`, which are no tokens but were meant as one.
    pub run_together: Vec<Range<usize>>,
}

impl Hit<'_> {
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.keyword.word.len()
    }
}

/// From this many bytes on, the keywords are looked for side by side.
const LONG_TEXT: usize = 1 << 20;

pub fn scan<'k>(text: &str, keywords: &'k Keywords) -> Scan<'k> {
    let (mut scan, keywords) = (Scan::default(), keywords.iter().collect::<Vec<_>>());
    let worth_it = if text.len() < LONG_TEXT { usize::MAX } else { 2 };
    for mut found in parallel::map(&keywords, worth_it, |keyword| scan_for(text, keyword)) {
        scan.hits.append(&mut found.hits);
        scan.run_together.append(&mut found.run_together);
    }
    scan.hits.sort_by_key(|hit| (hit.offset, std::cmp::Reverse(hit.keyword.word.len())));
    scan.hits.dedup_by(|later, earlier| later.offset < earlier.span().end);
    scan.run_together.sort_by_key(|span| span.start);
    scan
}

fn scan_for<'k>(text: &str, keyword: &'k Keyword) -> Scan<'k> {
    let (mut scan, word) = (Scan::default(), &*keyword.word);
    for offset in memchr::memmem::find_iter(text.as_bytes(), word) {
        let after = &text[offset + word.len()..];
        if word.starts_with(is_joining) && joins(text[..offset].chars().rev()) {
            continue;
        }
        if !word.ends_with(is_joining) || !joins(after.chars()) {
            scan.hits.push(Hit { offset, keyword });
        } else if let Some(not) = ["NOT", "N'T", "N’T"]
            .iter()
            .find(|not| after.strip_prefix(**not).is_some_and(|rest| !joins(rest.chars())))
        {
            scan.run_together.push(offset..offset + word.len() + not.len());
        }
    }
    scan
}

/// The force of a keyword that stands between these two texts.
pub fn force(before: &str, keyword: &Keyword, after: &str) -> Force {
    let is_adjective = matches!(&*keyword.word, "REQUIRED" | "RECOMMENDED" | "OPTIONAL");
    let is_denied = is_adjective && {
        let previous = before.trim_end_matches(is_between_words);
        let ends_in =
            |word: &&str| previous.strip_suffix(word).is_some_and(|rest| !rest.ends_with(is_joining));
        ["NOT", "not", "Not", "never", "NEVER", "no longer"].iter().any(ends_in)
            || previous.ends_with("n't")
            || previous.ends_with("n’t")
    };
    let strength = match &*keyword.word {
        "REQUIRED" if is_denied => Strength::May,
        "OPTIONAL" if is_denied => Strength::Must,
        _ => keyword.strength,
    };
    // In "REQUIRED not OPTIONAL" the negation belongs to the second keyword.
    let (negation, rest) = after.split_at(negation_length(after));
    let is_of_next = is_adjective
        && ["REQUIRED", "RECOMMENDED", "OPTIONAL"].iter().any(|next| rest.trim_start().starts_with(next));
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
