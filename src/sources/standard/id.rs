//! Ids for clauses that the ledger does not know yet. Citations hold the ids, so their rules are fixed.

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::Clause;
use crate::base::index::{TiSlice, TiVec};
use crate::base::text::{range_in, words};
use crate::base::{ClauseId, ClauseIndex, Wording, stable_hash};
use crate::config::Keywords;

const FILLER: [&str; 26] = [
    "a", "an", "the", "of", "to", "in", "on", "for", "and", "or", "with", "as", "at", "by", "if", "is",
    "its", "that", "this", "then", "each", "every", "any", "all", "there", "from",
];
/// The most words that a slug takes from the clause's own text.
const MOST_WORDS: usize = 6;
/// The most of those from the keyword on.
const MOST_PREDICATE_WORDS: usize = 5;
/// The most of those from before the keyword.
const MOST_SUBJECT_WORDS: usize = 2;
/// With fewer words of its own, a slug borrows from the stems above the clause.
const FEWEST_OWN_WORDS: usize = 3;
const STEMS_BORROWED_FROM: usize = 2;
const WORDS_BORROWED_PER_STEM: usize = 2;
const MOST_LETTERS_IN_A_WORD: usize = 16;
/// How far into a clause its keyword is looked for.
const WORDS_SEARCHED: usize = 400;

/// What an id is made of.
struct Name {
    slug: String,
    hash: u32,
}

/// Each clause's id: its `recorded` one, or else a fresh one. No fresh id is `taken`, and no two are equal.
pub fn ids<'a>(
    clauses: &TiSlice<ClauseIndex, Clause>,
    recorded: Vec<Option<ClauseId>>,
    taken: impl IntoIterator<Item = &'a ClauseId>,
) -> TiVec<ClauseIndex, ClauseId> {
    if recorded.iter().all(Option::is_some) {
        return recorded.into_iter().flatten().collect();
    }
    let taken: HashSet<&str> = taken.into_iter().map(ClauseId::as_str).collect();
    let names: Vec<Name> = clauses.iter().map(|clause| Name::of(&clause.wording)).collect();
    let ambiguous = ambiguous_short_names(&names);
    let mut last_ordinals: HashMap<String, usize> = HashMap::default();
    let mut fresh = |name: &Name| {
        let (slug, short_hash) = name.short();
        let base = if ambiguous.contains(&name.short()) {
            format!("{slug}-{:08x}", name.hash)
        } else {
            format!("{slug}-{short_hash:04x}")
        };
        let last_ordinal = last_ordinals.entry(base.clone()).or_default();
        next_free(&base, last_ordinal, |id| taken.contains(id))
    };
    recorded.into_iter().zip(&names).map(|(recorded, name)| recorded.unwrap_or_else(|| fresh(name))).collect()
}

/// Each clause's id where there is no ledger.
pub fn fresh_ids(clauses: &TiSlice<ClauseIndex, Clause>) -> TiVec<ClauseIndex, ClauseId> {
    ids(clauses, vec![None; clauses.len()], [])
}

impl Name {
    fn of(wording: &Wording) -> Self {
        Self { slug: slug(wording), hash: hash(wording) }
    }

    /// The slug and the upper half of the hash.
    fn short(&self) -> (&str, u32) {
        (&self.slug, self.hash >> u16::BITS)
    }
}

/// Where different wordings share a short name, all of them get the long one, whichever comes first.
fn ambiguous_short_names(names: &[Name]) -> HashSet<(&str, u32)> {
    let mut first_hashes = HashMap::default();
    let mut ambiguous = HashSet::default();
    for name in names {
        if *first_hashes.entry(name.short()).or_insert(name.hash) != name.hash {
            ambiguous.insert(name.short());
        }
    }
    ambiguous
}

/// Clauses with the same wording are `base`, `base-2` and so on.
fn next_free(base: &str, last_ordinal: &mut usize, is_taken: impl Fn(&str) -> bool) -> ClauseId {
    loop {
        *last_ordinal += 1;
        let id = if *last_ordinal == 1 { base.to_owned() } else { format!("{base}-{last_ordinal}") };
        if !is_taken(&id) {
            return id.as_str().into();
        }
    }
}

fn hash(wording: &Wording) -> u32 {
    let context = wording.context.iter().map(|part| &**part);
    let items = wording.items.iter().map(|item| &**item);
    let whole = stable_hash(context.chain(["", &wording.text, ""]).chain(items));
    (whole ^ (whole >> u32::BITS)) as u32
}

/// The keyword with its subject and the words after it, such as `shelf-must-be-level`.
fn slug(wording: &Wording) -> String {
    let (before, onward) = wording.text.split_at(keyword_offset(&wording.text).unwrap_or(0));
    let mut own = subject(before);
    own.extend(telling_words(onward).take(MOST_PREDICATE_WORDS.min(MOST_WORDS - own.len())));
    let mut chosen = Vec::new();
    // A bare keyword is told apart by what it is said of.
    if own.len() < FEWEST_OWN_WORDS {
        for stem in &wording.context[wording.context.len().saturating_sub(STEMS_BORROWED_FROM)..] {
            let borrowed = telling_words(stem).filter(|word| !Keywords::is_rfc_2119(word));
            chosen.extend(borrowed.take(WORDS_BORROWED_PER_STEM));
        }
    }
    chosen.extend(own);
    let slug = chosen.into_iter().map(in_ascii).collect::<Vec<_>>().join("-");
    if slug.is_empty() { "clause".to_owned() } else { slug }
}

/// Where the first of the strongest RFC 2119 keywords stands.
fn keyword_offset(text: &str) -> Option<usize> {
    let strength = |word: &str| {
        Keywords::RFC_2119.iter().find(|(known, _)| *known == word).map(|(_, strength)| *strength)
    };
    let keywords = words(text).take(WORDS_SEARCHED).filter(|word| Keywords::is_rfc_2119(word));
    let keyword = keywords.min_by_key(|word| std::cmp::Reverse(strength(word)))?;
    Some(range_in(text, keyword).start)
}

fn in_ascii(word: &str) -> String {
    let letters = word.nfd().filter(char::is_ascii_alphanumeric).take(MOST_LETTERS_IN_A_WORD);
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The last words before a keyword that are outside brackets and not beyond a comma.
fn subject(before: &str) -> Vec<&str> {
    let mut pieces = before.split(['(', '[']);
    let first = pieces.next().unwrap_or("");
    let unbracketed = pieces.filter_map(|piece| Some(piece.rsplit_once([')', ']'])?.1));
    let parts = [first].into_iter().chain(unbracketed).flat_map(|part| part.split([',', ';', ':']));
    let mut parts =
        parts.map(|part| telling_words(part).collect::<Vec<_>>()).filter(|words| !words.is_empty());
    // In "A plugin, at any tier, MUST" the subject comes first.
    let mut words = if before.ends_with(", ") { parts.next() } else { parts.next_back() }.unwrap_or_default();
    words.split_off(words.len().saturating_sub(MOST_SUBJECT_WORDS))
}

fn telling_words(text: &str) -> impl Iterator<Item = &str> {
    let is_spellable = |word: &&str| word.is_ascii() || word.nfd().any(|c| c.is_ascii_alphanumeric());
    words(text).filter(is_spellable).filter(|word| {
        (word.len() > 1 || word.starts_with(|c: char| c.is_ascii_digit()))
            && !FILLER.iter().any(|filler| filler.eq_ignore_ascii_case(word))
    })
}
