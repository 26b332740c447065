//! Okapi BM25 over texts that each have a title and a body.

use foldhash::HashMap;

use crate::base::index::{TiVec, index_type};
use crate::base::text::words;

/// BM25's usual constants: how soon a repeated term stops counting, and how much a long text is marked down.
const SATURATION: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.75;
/// A word of a title counts as so many of a body.
const TITLE_WEIGHT: f64 = 3.0;
/// That of a query's own terms. Lighter ones only add to the score.
pub const FULL_WEIGHT: f64 = 1.0;

index_type! {
    /// A text's position among those that are ranked.
    TextIndex
}

/// How often each term stands in one text.
pub struct Counts {
    title: HashMap<String, usize>,
    body: HashMap<String, usize>,
}

pub struct Ranking {
    postings: HashMap<String, Vec<Posting>>,
    /// The summed rarity of each title's terms.
    title_rarities: TiVec<TextIndex, f64>,
}

/// What one term is worth in one text.
struct Posting {
    text: TextIndex,
    score: f64,
    /// The term's rarity if the title has it, and else 0.
    title_rarity: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Fit {
    pub score: f64,
    /// How much of the title the query's own terms are, from 0 to 1. Rare terms count for more.
    pub title_share: f64,
    /// How many of them the title has.
    pub title_terms: usize,
}

impl Counts {
    pub fn new<'a>(title: &str, body: impl IntoIterator<Item = &'a str>) -> Self {
        Self { title: counted(terms(title)), body: counted(body.into_iter().flat_map(terms)) }
    }

    fn body_length(&self) -> f64 {
        self.body.values().sum::<usize>() as f64
    }

    /// Each once, and sorted, so that sums do not depend on a map's order.
    fn terms(&self) -> Vec<&String> {
        let mut all: Vec<&String> = self.title.keys().chain(self.body.keys()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

fn counted(terms: impl Iterator<Item = String>) -> HashMap<String, usize> {
    let mut counts = HashMap::default();
    for term in terms {
        *counts.entry(term).or_default() += 1;
    }
    counts
}

impl Ranking {
    pub fn new(texts: &[Counts]) -> Self {
        let total = texts.len() as f64;
        let usual_length = (texts.iter().map(Counts::body_length).sum::<f64>() / total).max(1.0);
        let mut holders: HashMap<&String, usize> = HashMap::default();
        for term in texts.iter().flat_map(Counts::terms) {
            *holders.entry(term).or_default() += 1;
        }
        let mut postings: HashMap<String, Vec<Posting>> = HashMap::default();
        let mut title_rarities = TiVec::new();
        for counts in texts {
            let text = title_rarities.push_and_get_key(0.0);
            let stretch = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * counts.body_length() / usual_length;
            for term in counts.terms() {
                let times =
                    |counts: &HashMap<String, usize>| counts.get(term).map_or(0.0, |times| *times as f64);
                let holders = holders[term] as f64;
                let rarity = (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln();
                let weight = TITLE_WEIGHT * times(&counts.title) + times(&counts.body) / stretch;
                let score = rarity * weight * (SATURATION + 1.0) / (weight + SATURATION);
                let title_rarity = if counts.title.contains_key(term) { rarity } else { 0.0 };
                title_rarities[text] += title_rarity;
                postings.entry(term.clone()).or_default().push(Posting { text, score, title_rarity });
            }
        }
        Self { postings, title_rarities }
    }

    /// How well each text fits. The query has each term once, with its weight.
    pub fn fits<'q>(&self, query: impl Iterator<Item = (&'q str, f64)>) -> TiVec<TextIndex, Fit> {
        let mut fits: TiVec<TextIndex, Fit> = vec![Fit::default(); self.title_rarities.len()].into();
        for (term, weight) in query {
            for Posting { text, score, title_rarity } in self.postings.get(term).into_iter().flatten() {
                let fit = &mut fits[*text];
                fit.score += weight * score;
                if *title_rarity > 0.0 && weight >= FULL_WEIGHT {
                    fit.title_share += title_rarity / self.title_rarities[*text];
                    fit.title_terms += 1;
                }
            }
        }
        fits
    }
}

// The terms by which a text is indexed and searched.

/// Words that say nothing of what a rule or a test is about.
const COMMON_WORDS: [&str; 47] = [
    "a",
    "all",
    "an",
    "and",
    "any",
    "are",
    "as",
    "at",
    "be",
    "but",
    "by",
    "each",
    "every",
    "for",
    "from",
    "has",
    "have",
    "if",
    "in",
    "is",
    "it",
    "its",
    "may",
    "must",
    "no",
    "not",
    "of",
    "on",
    "optional",
    "or",
    "recommended",
    "required",
    "shall",
    "should",
    "test",
    "than",
    "that",
    "the",
    "their",
    "then",
    "this",
    "to",
    "was",
    "when",
    "where",
    "which",
    "with",
];
/// The first that fits is cut off, so that "locks" meets "locked" and "locking".
const ENDINGS: [&str; 6] = ["ies", "ing", "ed", "es", "s", "e"];
const SHORTEST_ROOT: usize = 3;
/// Words are compared by so many letters, so that "validate" meets "validation".
const LONGEST_ROOT: usize = 5;

/// An identifier counts as its words: `maxLidSize`, `max_lid_size` and "max lid size" are alike.
pub fn terms(text: &str) -> impl Iterator<Item = String> {
    let parts = words(text).flat_map(split_at_capitals).map(str::to_lowercase);
    parts.filter(|word| !COMMON_WORDS.contains(&word.as_str())).map(|word| root(&word))
}

/// `HTTPServer` is `HTTP` and `Server`, but `URLs` is one word.
fn split_at_capitals(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        let starts_a_word = |(at, c): &(usize, char)| {
            let after = &rest[at + c.len_utf8()..];
            c.is_uppercase()
                && (rest[..*at].ends_with(char::is_lowercase)
                    || (after.starts_with(char::is_lowercase) && after != "s"))
        };
        let end = rest.char_indices().skip(1).find(starts_a_word).map_or(rest.len(), |(at, _)| at);
        let (part, after) = rest.split_at(end);
        rest = after;
        (!part.is_empty()).then_some(part)
    })
}

fn root(word: &str) -> String {
    if word.contains(char::is_numeric) {
        return word.to_owned();
    }
    let cut = ENDINGS
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|rest| rest.len() >= SHORTEST_ROOT));
    cut.unwrap_or(word).trim_end_matches('y').chars().take(LONGEST_ROOT).collect()
}

#[cfg(test)]
mod tests {
    use super::terms;

    #[test]
    fn spellings_of_the_same_words_are_alike() {
        let wanted: Vec<String> =
            terms("It MUST validate the HTTP servers' locked entries, and URLs").collect();
        for spelling in ["testValidationHTTPServerLocksEntryURL", "valid_http_server_locking-entry.url"] {
            assert_eq!(terms(spelling).collect::<Vec<_>>(), wanted, "{spelling}");
        }
    }
}
