//! The checks that are likely to enforce a clause, for a person to choose from.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use crate::registry::{Check, Registry};
use crate::text::words;
use crate::vocabulary::Wording;

/// Shorter words, and the common ones, say nothing about what a text is about.
const SHORTEST_WORD: usize = 4;
const COMMON_WORDS: [&str; 14] = [
    "must", "shall", "should", "that", "this", "with", "when", "from", "each", "every", "have", "which",
    "than", "their",
];
/// Words are compared by so many letters, so that "validate" meets "validation".
const ROOT_LENGTH: usize = 5;
/// What a word is worth if only one check has it. It is divided among the checks that have it.
const WORD_WEIGHT: usize = 1_000;

/// How well a check fits a clause. The first field counts for more than the second.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_named: bool,
    shared_weight: usize,
}

/// The checks that the clause names, then those whose text is closest to it.
pub fn checks<'a>(wording: &Wording, registry: &'a Registry, most: usize) -> Vec<&'a Check> {
    let is_id_character = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '/');
    let names: HashSet<&str> = wording.parts().flat_map(|part| part.split(|c| !is_id_character(c))).collect();
    let of_clause = roots(wording.parts());
    let shared: Vec<HashSet<String>> =
        registry.checks.iter().map(|check| &roots(texts(check)) & &of_clause).collect();
    let mut checks_with: HashMap<&str, usize> = HashMap::default();
    for root in shared.iter().flatten() {
        *checks_with.entry(root).or_default() += 1;
    }
    let weight = |root: &String| WORD_WEIGHT / checks_with.get(root.as_str()).unwrap_or(&1);

    let mut likely = Vec::new();
    for (check, shared) in registry.checks.iter().zip(&shared) {
        let fit = Fit {
            is_named: names.contains(check.id.as_str()),
            shared_weight: shared.iter().map(weight).sum(),
        };
        if fit.is_named || fit.shared_weight > 0 {
            likely.push((check, fit));
        }
    }
    likely.sort_by_key(|(_, fit)| Reverse(*fit));
    likely.into_iter().take(most).map(|(check, _)| check).collect()
}

fn texts(check: &Check) -> impl Iterator<Item = &str> {
    let details = &check.details;
    let described =
        [&details.title, &details.passes, &details.why].into_iter().flatten().chain(&details.description);
    [check.id.as_str()].into_iter().chain(described.map(String::as_str))
}

fn roots<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<String> {
    let is_telling = |word: &String| word.len() >= SHORTEST_WORD && !COMMON_WORDS.contains(&word.as_str());
    texts.flat_map(words).map(str::to_lowercase).filter(is_telling).map(|word| root(&word)).collect()
}

/// Without its ending, so that "locks" meets "locked".
fn root(word: &str) -> String {
    word.trim_end_matches('s').trim_end_matches("ed").chars().take(ROOT_LENGTH).collect()
}
