//! Ids for clauses that the ledger does not know yet. Annotations hold them, so these rules are fixed.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::Clause;
use crate::config::Keywords;
use crate::text::words;
use crate::vocabulary::{ClauseId, Wording, stable_hash};

const FILLER: [&str; 26] = [
    "a", "an", "the", "of", "to", "in", "on", "for", "and", "or", "with", "as", "at", "by", "if", "is",
    "its", "that", "this", "then", "each", "every", "any", "all", "there", "from",
];

/// An id for each clause that `needs_id`, by index. None of them `is_taken`, and no two are equal.
pub fn fresh_ids(
    clauses: &[Clause],
    needs_id: impl Fn(usize) -> bool,
    is_taken: impl Fn(&str) -> bool,
) -> Vec<Option<ClauseId>> {
    if !(0..clauses.len()).any(&needs_id) {
        return vec![None; clauses.len()];
    }
    let named: Vec<(String, u32)> =
        clauses.iter().map(|clause| (slug(&clause.wording), hash(&clause.wording))).collect();
    // Where different wordings share a short id, all of them get the long one, whichever comes first.
    let mut is_shared: HashMap<(&str, u32), (u32, bool)> = HashMap::default();
    for (slug, hash) in &named {
        let (first, shared) = is_shared.entry((slug, hash >> 16)).or_insert((*hash, false));
        *shared |= first != hash;
    }
    let mut twins: HashMap<String, usize> = HashMap::default();
    let ids = named.iter().enumerate().map(|(index, (slug, hash))| {
        if !needs_id(index) {
            return None;
        }
        let is_long = is_shared.get(&(slug.as_str(), hash >> 16)).is_some_and(|(_, shared)| *shared);
        let base = if is_long { format!("{slug}-{hash:08x}") } else { format!("{slug}-{:04x}", hash >> 16) };
        let ordinal = twins.entry(base.clone()).or_default();
        let candidates = std::iter::repeat_with(|| {
            *ordinal += 1;
            if *ordinal == 1 { base.clone() } else { format!("{base}-{ordinal}") }
        });
        candidates.into_iter().find(|id| !is_taken(id)).map(|id| id.as_str().into())
    });
    ids.collect()
}

fn hash(wording: &Wording) -> u32 {
    let context = wording.context.iter().map(|part| &**part);
    let items = wording.items.iter().map(|item| &**item);
    let whole = stable_hash(context.chain(["", &wording.text, ""]).chain(items));
    (whole ^ (whole >> 32)) as u32
}

/// The keyword with its subject and the words after it, such as `shelf-must-be-level`.
fn slug(wording: &Wording) -> String {
    const MOST_WORDS: usize = 6;
    let text = &*wording.text;
    let strength = |word: &str| {
        Keywords::RFC_2119.iter().find(|(known, _)| *known == word).map(|(_, strength)| *strength)
    };
    let keywords = words(text).take(400).filter(|word| Keywords::is_rfc_2119(word));
    let keyword = keywords.min_by_key(|word| std::cmp::Reverse(strength(word)));
    let (before, onward) =
        text.split_at(keyword.map_or(0, |word| word.as_ptr().addr() - text.as_ptr().addr()));
    let mut own = subject(before);
    own.extend(telling_words(onward).take(if own.is_empty() { 5 } else { MOST_WORDS - own.len() }));
    // A bare keyword is told apart by what it is said of.
    let stems = wording.context.iter().rev().take(if own.len() < 3 { 2 } else { 0 }).rev();
    let stems =
        stems.flat_map(|stem| telling_words(stem).filter(|word| !Keywords::is_rfc_2119(word)).take(2));
    let spelt = stems.chain(own.iter().copied()).map(|word| {
        word.nfd().filter(char::is_ascii_alphanumeric).take(16).collect::<String>().to_ascii_lowercase()
    });
    let slug = spelt.collect::<Vec<_>>().join("-");
    if slug.is_empty() { "clause".to_owned() } else { slug }
}

/// The last two words before a keyword that are outside brackets and not beyond a comma.
fn subject(before: &str) -> Vec<&str> {
    let mut pieces = before.split(['(', '[']);
    let first = pieces.next().unwrap_or("");
    let unbracketed = pieces.filter_map(|piece| Some(piece.rsplit_once([')', ']'])?.1));
    let parts = [first].into_iter().chain(unbracketed).flat_map(|part| part.split([',', ';', ':']));
    let mut parts =
        parts.map(|part| telling_words(part).collect::<Vec<_>>()).filter(|words| !words.is_empty());
    // In "A plugin, at any tier, MUST" the subject comes first.
    let mut words = if before.ends_with(", ") { parts.next() } else { parts.next_back() }.unwrap_or_default();
    words.split_off(words.len().saturating_sub(2))
}

fn telling_words(text: &str) -> impl Iterator<Item = &str> {
    let is_spellable = |word: &&str| word.is_ascii() || word.nfd().any(|c| c.is_ascii_alphanumeric());
    words(text).filter(is_spellable).filter(|word| {
        (word.len() > 1 || word.starts_with(|c: char| c.is_ascii_digit()))
            && !FILLER.iter().any(|filler| filler.eq_ignore_ascii_case(word))
    })
}
