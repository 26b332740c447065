//! The checks that are likely to enforce a clause, for a person to choose from.

use foldhash::{HashMap, HashSet};

use crate::registry::{Check, Registry};
use crate::text::words;
use crate::vocabulary::Wording;

/// The checks that the clause names, then those whose text is closest to it.
pub fn checks<'a>(wording: &Wording, registry: &'a Registry, most: usize) -> Vec<&'a Check> {
    let is_id_character = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '/');
    let names: HashSet<&str> = wording.parts().flat_map(|part| part.split(|c| !is_id_character(c))).collect();
    let ours = stems(wording.parts());
    let shared: Vec<Vec<String>> = registry
        .checks
        .iter()
        .map(|check| stems(texts(check)).into_iter().filter(|stem| ours.contains(stem)).collect())
        .collect();
    let mut spread: HashMap<&str, usize> = HashMap::default();
    shared.iter().flatten().for_each(|stem| *spread.entry(stem).or_default() += 1);
    // A word that few checks have says more than one that many have.
    let weight = |stem: &String| 1_000 / spread.get(stem.as_str()).copied().unwrap_or(1);
    let scored = registry.checks.iter().zip(&shared).map(|(check, shared)| {
        let is_named = names.contains(check.id.as_str());
        (is_named, shared.iter().map(weight).sum::<usize>(), check)
    });
    let mut likely: Vec<_> = scored.filter(|(is_named, score, _)| *is_named || *score > 0).collect();
    likely.sort_by_key(|(is_named, score, _)| std::cmp::Reverse((*is_named, *score)));
    likely.into_iter().take(most).map(|(.., check)| check).collect()
}

fn texts(check: &Check) -> impl Iterator<Item = &str> {
    let details = &check.details;
    let described =
        [&details.title, &details.passes, &details.why].into_iter().flatten().chain(&details.description);
    [check.id.as_str()].into_iter().chain(described.map(String::as_str))
}

/// The first letters of each longer word, so that "locks" meets "locked".
fn stems<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<String> {
    const COMMON: [&str; 14] = [
        "must", "shall", "should", "that", "this", "with", "when", "from", "each", "every", "have", "which",
        "than", "their",
    ];
    let telling = texts
        .flat_map(words)
        .map(str::to_lowercase)
        .filter(|word| word.len() > 3 && !COMMON.contains(&word.as_str()));
    telling.map(|word| word.trim_end_matches('s').trim_end_matches("ed").chars().take(5).collect()).collect()
}
