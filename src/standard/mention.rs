//! Telling a keyword that is talked about from one that is used.

use std::ops::Range;

use super::scan::negation_length;
use crate::config::Keywords;
use crate::text::words;

const QUOTES: [(char, char); 8] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」'), ('«', '»'), ('„', '“'), ('”', '”')];
/// No sentence that defines the keywords is longer.
const LONGEST_DEFINITION: usize = 2_000;

/// Whether the sentence defines the keywords. `tracked` are the user's own.
pub fn is_definition(sentence: &str, tracked: &Keywords) -> bool {
    const SOURCES: [&str; 6] = ["2119", "8174", "RFC2119", "RFC8174", "BCP", "BCP14"];
    const NAMES: [&str; 8] =
        ["word", "words", "keyword", "keywords", "term", "terms", "capitalized", "interpreted"];
    if sentence.len() > LONGEST_DEFINITION {
        return false;
    }
    let is_keyword =
        |word: &str| Keywords::is_rfc_2119(word) || tracked.iter().any(|keyword| *keyword.word == *word);
    // Most sentences are settled here, by having one keyword and no number.
    let capitals =
        || sentence.as_bytes().split(|byte| !byte.is_ascii_uppercase()).filter(|run| run.len() > 2);
    let has_own_words = tracked.iter().any(|keyword| !Keywords::is_rfc_2119(&keyword.word));
    if !has_own_words && capitals().nth(1).is_none() && !sentence.contains("2119") {
        return false;
    }
    let (mut distinct, mut run, mut longest_run) = (Vec::new(), Vec::new(), 0);
    let (mut cites, mut speaks_of_words, mut is_named, mut is_used, mut previous) =
        (false, false, false, false, "");
    for word in words(sentence) {
        if is_keyword(word) {
            is_named |= NAMES.contains(&previous);
            is_used |= governs_a_verb(
                word,
                &sentence[word.as_ptr().addr() - sentence.as_ptr().addr() + word.len()..],
            );
            for seen in [&mut distinct, &mut run] {
                if !seen.contains(&word) {
                    seen.push(word);
                }
            }
            longest_run = longest_run.max(run.len());
        } else if !["NOT", "not", "and", "or"].contains(&word) {
            run.clear();
            cites |= SOURCES.contains(&word);
            speaks_of_words |= NAMES.contains(&word);
        }
        previous = word;
    }
    match (is_used, cites) {
        (true, _) => longest_run >= 4 && (cites || speaks_of_words),
        (false, true) => longest_run >= 2 || distinct.len() >= 3 || is_named,
        (false, false) => longest_run >= 5 || (longest_run >= 2 && speaks_of_words),
    }
}

/// Whether a verb follows, as in "MUST be", rather than the rest of a list or of a definition.
fn governs_a_verb(keyword: &str, after: &str) -> bool {
    const NO_VERBS: [&str; 16] = [
        "and",
        "or",
        "in",
        "are",
        "is",
        "as",
        "have",
        "has",
        "when",
        "that",
        "used",
        "throughout",
        "within",
        "means",
        "per",
        "etc",
    ];
    let next =
        after[negation_length(after)..].strip_prefix(' ').and_then(|rest| rest.split([' ', ',', '.']).next());
    let is_verb =
        |word: &str| word.starts_with(|c: char| c.is_ascii_lowercase()) && !NO_VERBS.contains(&word);
    ["MUST", "SHALL", "SHOULD", "MAY"].contains(&keyword) && next.is_some_and(is_verb)
}

/// Whether the keyword is one of a list that names kinds of rule: "the MUST, REQUIRED, or SHALL requirements".
pub fn is_listed_kind(sentence: &str, keyword: Range<usize>) -> bool {
    const KINDS: [&str; 8] =
        ["requirements", "level", "levels", "statements", "clauses", "provisions", "keywords", "rules"];
    const NEARBY: usize = 12;
    let is_glue = |word: &&str| Keywords::is_rfc_2119(word) || ["NOT", "and", "or"].contains(word);
    let following = || words(&sentence[keyword.end..]).take(NEARBY);
    if !following().find(|word| !is_glue(word)).is_some_and(|word| KINDS.contains(&word)) {
        return false;
    }
    let preceding = sentence[..keyword.start]
        .rsplit(|c: char| !c.is_alphanumeric())
        .take(2 * NEARBY)
        .filter(|word| !word.is_empty());
    following().take_while(is_glue).chain(preceding.take_while(is_glue)).any(Keywords::is_rfc_2119)
}

/// Whether the keyword stands alone in quotation marks, and is not the verb of its sentence all the same.
pub fn is_quoted(sentence: &str, keyword: Range<usize>) -> bool {
    const VERBS: [&str; 22] = [
        "be",
        "have",
        "not",
        "NOT",
        "include",
        "contain",
        "send",
        "use",
        "support",
        "set",
        "return",
        "provide",
        "ignore",
        "accept",
        "reject",
        "implement",
        "treat",
        "ensure",
        "follow",
        "respond",
        "specify",
        "validate",
    ];
    const DETERMINERS: [&str; 8] = ["a", "an", "the", "each", "every", "any", "word", "keyword"];
    let (before, after) = (&sentence[..keyword.start], &sentence[keyword.end..]);
    let before = before.strip_suffix("NOT ").unwrap_or(before);
    let after = after[negation_length(after)..].trim_start_matches([',', '.', ';']);
    let outside =
        QUOTES.iter().find_map(|(open, close)| before.strip_suffix(*open).zip(after.strip_prefix(*close)));
    outside.is_some_and(|(before, after)| {
        let previous = before.trim_end().rsplit(' ').next().unwrap_or("");
        let is_verb = after.starts_with(' ') && words(after).next().is_some_and(|next| VERBS.contains(&next));
        !is_verb
            || previous.is_empty()
            || DETERMINERS.iter().any(|known| known.eq_ignore_ascii_case(previous))
    })
}

/// Whether the keyword is part of a web address.
pub fn is_in_url(sentence: &str, keyword: Range<usize>) -> bool {
    const LONGEST_URL: usize = 500;
    let before = &sentence.as_bytes()[keyword.start.saturating_sub(LONGEST_URL)..keyword.start];
    let word = before.rsplit(|byte| !byte.is_ascii_graphic()).next().unwrap_or_default();
    word.windows(3).any(|part| part == b"://")
}
