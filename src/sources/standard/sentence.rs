//! Where sentences end. Ledgers depend on these rules: see [`super::READER`].

use std::iter::Peekable;
use std::vec;

use memchr_n::MemchrN;

use crate::base::text::{Signs, chars_at, words};
use crate::config::Keywords;
use crate::markup::{Document, TextOffset, TextSpan};

/// After these a stop never ends a sentence.
const ABBREVIATIONS: [&str; 19] = [
    "e.g", "i.e", "eg", "ie", "cf", "vs", "viz", "w.r.t", "a.k.a", "approx", "incl", "excl", "resp", "esp",
    "Mr", "Mrs", "Ms", "Dr", "Prof",
];
/// After these it does not if a number follows.
const BEFORE_A_NUMBER: [&str; 19] = [
    "no", "nos", "sec", "sect", "fig", "eq", "tab", "app", "ch", "chap", "art", "para", "p", "pp", "vol",
    "rev", "ver", "max", "min",
];
/// After these it does only if a capital follows.
const MAY_END: [&str; 6] = ["etc", "al", "Inc", "Ltd", "Corp", "Co"];
/// Straight quotes can pair up wrongly, so only a short quotation holds its stops.
const LONGEST_QUOTATION: usize = 120;
/// With the space after it, a citation such as `[RFC8446]` has no more bytes.
const LONGEST_CITATION: usize = 24;
/// A longer number before a stop is a year or a value, not the marker of a list.
const LONGEST_LIST_NUMBER: usize = 3;

/// The brackets and quotations of a passage, asked about from left to right.
struct Enclosures {
    ahead: Peekable<vec::IntoIter<TextSpan>>,
    /// Where the last of those that have opened so far closes.
    open_until: TextOffset,
}

pub fn sentences(document: &Document, paragraph: TextSpan) -> Vec<TextSpan> {
    let text = &document.text;
    let code = document.code_spans_in(paragraph);
    // Most paragraphs are one sentence, so these are looked for only once a sentence seems to end.
    let mut enclosures = None;
    let mut sentences = Vec::new();
    let mut start = paragraph.start;
    for (position, stop) in stops(&text[paragraph]) {
        let at = paragraph.start + position;
        let onward = &text[(at + stop.len_utf8()).to(paragraph.end)];
        let after = past_citation(onward.trim_start_matches(is_closer));
        let end = paragraph.start + (paragraph.len() - after.len());
        if at < start || after.is_empty() || code.contain(at) {
            continue;
        }
        if !ends_sentence(&text[start.to(at)], stop, &text[at.to(end)], after) {
            continue;
        }
        let enclosures = enclosures.get_or_insert_with(|| Enclosures::of(document, paragraph));
        // A bracket that opens its sentence may hold several sentences.
        enclosures.skip_to(start + 1);
        if enclosures.open_until(at) <= end {
            sentences.push(start.to(end));
            start = past_space(end, after);
        }
    }
    if start < paragraph.end {
        sentences.push(start.to(paragraph.end));
    }
    sentences
}

/// Divides a sentence after each semicolon outside brackets and code that has a keyword on both sides.
pub fn split_at_semicolons(document: &Document, sentence: TextSpan, keywords: &[TextSpan]) -> Vec<TextSpan> {
    let count_before = |offset| keywords.partition_point(|keyword| keyword.start < offset);
    let mut enclosures = Enclosures::of(document, sentence);
    let mut parts = Vec::new();
    let mut start = sentence.start;
    for (position, semicolon) in document.text[sentence].match_indices([';', '；']) {
        let at = sentence.start + position;
        let end = at + semicolon.len();
        let is_between_keywords = count_before(start) < count_before(at) && count_before(at) < keywords.len();
        if is_between_keywords && enclosures.open_until(at) <= at && !document.is_in_code_span(at) {
            parts.push(start.to(end));
            start = past_space(end, &document.text[end.to(sentence.end)]);
        }
    }
    parts.push(start.to(sentence.end));
    parts
}

impl Enclosures {
    /// Those outside code.
    fn of(document: &Document, passage: TextSpan) -> Self {
        let text = &document.text[passage];
        let code = document.code_spans_in(passage);
        let mut found = Vec::new();
        let mut brackets = Vec::new();
        let mut quote = None;
        for (at, mark) in possible_marks(text).filter(|(at, _)| !code.contain(passage.start + *at)) {
            let opener = match mark {
                '(' | '[' | '（' | '「' => {
                    brackets.push(at);
                    continue;
                }
                '“' | '"' if mark == '“' || at == 0 || text[..at].ends_with([' ', '(', '[']) => {
                    quote = Some(at);
                    continue;
                }
                ')' | ']' | '）' | '」' => brackets.pop(),
                '"' | '”' => quote.take().filter(|start| at - start <= LONGEST_QUOTATION),
                _ => continue,
            };
            if let Some(start) = opener {
                found.push(passage.part(start..at + mark.len_utf8()));
            }
        }
        found.sort_by_key(|enclosure| enclosure.start);
        Self { ahead: found.into_iter().peekable(), open_until: passage.start }
    }

    /// Leaves out of account those ahead that open before this offset.
    fn skip_to(&mut self, offset: TextOffset) {
        while self.ahead.next_if(|enclosure| enclosure.start < offset).is_some() {}
    }

    /// Where the last of those that open before this offset closes.
    fn open_until(&mut self, offset: TextOffset) -> TextOffset {
        while let Some(enclosure) = self.ahead.next_if(|enclosure| enclosure.start < offset) {
            self.open_until = self.open_until.max(enclosure.end);
        }
        self.open_until
    }
}

/// The characters that may be brackets or quotes.
fn possible_marks(text: &str) -> impl Iterator<Item = (usize, char)> {
    // In UTF-8, curly quotes start with 0xE2, corner brackets with 0xE3 and wide parentheses with 0xEF.
    static STARTS: Signs = Signs::new(|| MemchrN::new(b"()[]\"\xE2\xE3\xEF"));
    chars_at(&STARTS, text)
}

fn stops(text: &str) -> impl Iterator<Item = (usize, char)> {
    static STARTS: Signs = Signs::new(|| MemchrN::new(b".!?\xE3\xEF"));
    chars_at(&STARTS, text).filter(|(_, c)| matches!(c, '.' | '!' | '?' | '。' | '！' | '？'))
}

fn past_space(offset: TextOffset, onward: &str) -> TextOffset {
    if onward.starts_with(' ') { offset + 1 } else { offset }
}

/// The text after a mark that is stuck to a stop, such as `[RFC1]` or a raised `1`.
fn past_citation(after: &str) -> &str {
    let length = after.bytes().take(LONGEST_CITATION).position(|byte| byte == b' ').unwrap_or(0);
    let (mark, rest) = after.split_at(length);
    let is_citation = (mark.starts_with('[') && mark.ends_with(']'))
        || mark.strip_prefix('^').is_some_and(|digits| digits.parse::<u8>().is_ok());
    if is_citation { rest } else { after }
}

fn is_closer(c: char) -> bool {
    matches!(c, ')' | ']' | '"' | '\'' | '”' | '’' | '»' | '）' | '」' | '』')
}

/// `ending` is the stop with the quotes and brackets that close after it.
fn ends_sentence(before: &str, stop: char, ending: &str, after: &str) -> bool {
    if !stop.is_ascii() {
        return true;
    }
    let Some(next) = after.strip_prefix(' ') else { return false };
    let word = before.rsplit([' ', '(', '[', '"', '“', '/']).next().unwrap_or("");
    let names_the_character = word.is_empty() && !before.ends_with(['"', '/']);
    let is_list_marker =
        word == before && word.len() <= LONGEST_LIST_NUMBER && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_abbreviation = ABBREVIATIONS.contains(&word) || is_among(word, &["e.g", "i.e", "cf"]);
    let is_reference = opens_with_number(next) && is_among(word, &BEFORE_A_NUMBER);
    if names_the_character || is_list_marker || is_abbreviation || is_reference {
        return false;
    }
    let has_closer = ending.len() > 1;
    let is_doubtful =
        stop != '.' || has_closer || word.ends_with('.') || is_initialism(word) || is_among(word, &MAY_END);
    !is_doubtful || opens_with_capital(next) || (has_closer && !word.is_empty() && next.starts_with('`'))
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// `4` or `A.1`.
fn opens_with_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'A'..=b'Z', b'.', b'0'..=b'9', ..])
}

/// A keyword is in capitals wherever it stands, so it does not count.
fn opens_with_capital(text: &str) -> bool {
    let text = text.trim_start_matches(['(', '"', '“']);
    text.starts_with(char::is_uppercase) && !words(text).next().is_some_and(Keywords::is_rfc_2119)
}

/// Single letters between stops, as in `U.S`.
fn is_initialism(word: &str) -> bool {
    word.len() >= "U.S".len()
        && word.split('.').all(|part| part.len() <= 1 && !part.starts_with(|c: char| c.is_ascii_digit()))
}
