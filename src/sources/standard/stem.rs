//! How a sentence bears on the words after it.

use std::ops::Range;

use super::scan::{ADJECTIVES, negation_length};
use crate::base::text::words;
use crate::config::Keywords;

/// With more words, a bullet's first sentence says something of its own.
const MOST_WORDS_IN_A_TITLE: usize = 3;

/// How a paragraph's last sentence leads into the next block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It ends in a colon.
    Colon,
    /// It breaks off without any stop.
    Unfinished,
    /// It is whole, but speaks of "the following".
    Pointing,
    Closed,
}

pub fn ending(sentence: &str) -> Ending {
    let bare = sentence.trim_end_matches([')', '"', '”', '\'', '’']);
    if sentence.ends_with([':', '：']) {
        Ending::Colon
    } else if !bare.ends_with(['.', '!', '?', '。', '！', '？']) {
        Ending::Unfinished
    } else if ["the following", "The following", "as follows", " below"]
        .iter()
        .any(|words| sentence.contains(words))
    {
        Ending::Pointing
    } else {
        Ending::Closed
    }
}

/// Whether bullets have to supply the verb: "A plugin MUST:", or "MUST, in addition to X:".
/// `keyword` is the sentence's last.
pub fn is_bare(sentence: &str, keyword: Range<usize>) -> bool {
    const ADVERBS: [&str; 7] = ["also", "additionally", "then", "further", "instead", "always", "therefore"];
    if ADJECTIVES.contains(&&sentence[keyword.clone()]) {
        return false;
    }
    let after = &sentence[keyword.end..];
    let rest = after[negation_length(after)..].trim_end_matches([':', '：', ',', ' ']).trim_start();
    let is_parenthesis = rest.starts_with('(') && rest.ends_with(')');
    let is_aside = is_parenthesis || rest.strip_prefix(',').is_some_and(|aside| !aside.contains(','));
    let offers_choice = || words(rest).any(|word| ["one", "either", "any"].contains(&word));
    rest.is_empty()
        || ADVERBS.contains(&rest)
        || (is_aside && ending(sentence) == Ending::Colon && !offers_choice())
}

/// Whether a bullet is joined to its neighbour by "or", so that neither binds alone.
pub fn is_alternative(bullet: &str) -> bool {
    let is_or = |word: Option<&str>| {
        word.is_some_and(|word| word.trim_matches([',', ':', ';']).eq_ignore_ascii_case("or"))
    };
    is_or(bullet.split_whitespace().next()) || is_or(bullet.split_whitespace().next_back())
}

/// Whether the sentence only names what follows: "Pinned grading (MUST).", "name: OPTIONAL.", or "REQUIRED.".
/// `first_keyword` is an offset in it.
pub fn is_label(sentence: &str, first_keyword: usize) -> bool {
    let bare = sentence.trim_end_matches(['.', ':']);
    let ends_in_keyword = |text: &str| {
        text.trim_end_matches(" NOT").rsplit([' ', '(']).next().is_some_and(Keywords::is_rfc_2119)
    };
    let is_bracketed = bare.ends_with(')')
        && bare.rfind('(').is_some_and(|open| {
            open < first_keyword && (ends_in_keyword(bare.trim_end_matches(')')) || open + 1 == first_keyword)
        });
    let follows_name =
        sentence[..first_keyword].ends_with(": ") && is_only_keywords(&sentence[first_keyword..]);
    is_bracketed || follows_name || is_only_keywords(sentence)
}

/// Whether a paragraph goes on with a sentence that a list or a block has interrupted.
pub fn is_resumption(paragraph: &str) -> bool {
    const OPENERS: [&str; 12] =
        ["then", "which", "where", "and", "or", "but", "unless", "otherwise", "it", "the", "a", "in"];
    paragraph.split([' ', ',']).next().is_some_and(|first| OPENERS.contains(&first))
}

/// Whether the text holds nothing but keywords, as a cell of a "Level" column does.
pub fn is_only_keywords(text: &str) -> bool {
    // A single word may be a configured keyword.
    let is_one_word = words(text).nth(1).is_none();
    is_one_word || words(text).all(|word| Keywords::is_rfc_2119(word) || word == "NOT")
}

/// Whether a bullet's first sentence is a title for the rest: "Hooks documented."
pub fn is_title(sentence: &str) -> bool {
    sentence.starts_with(char::is_uppercase) && words(sentence).nth(MOST_WORDS_IN_A_TITLE).is_none()
}
