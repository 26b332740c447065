//! The terms by which a text is indexed and searched.

use crate::base::text::words;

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
