//! Where sentences end. Ledgers depend on these rules: see [`super::READER`].

use std::ops::Range;

use crate::config::Keywords;
use crate::document::Document;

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

/// The sentences of a paragraph, as ranges of the plain text.
pub fn split(document: &Document, paragraph: Range<usize>) -> Vec<Range<usize>> {
    let (text, mut sentences, mut start) = (&document.text, Vec::new(), paragraph.start);
    let (mut brackets, mut is_code) =
        (Brackets::new(document, paragraph.clone()), document.code_cursor(paragraph.start));
    for (at, stop) in stops(text, paragraph.clone()) {
        let after = &text[at + stop.len_utf8()..paragraph.end];
        let end = paragraph.end - past_citation(after.trim_start_matches(is_closer)).len();
        if at < start
            || end == paragraph.end
            || is_code(at)
            || !ends_sentence(&text[start..at], stop, &text[at..end], &text[end..paragraph.end])
        {
            continue;
        }
        if brackets.open_until(start, at) <= end {
            sentences.push(start..end);
            start = end + usize::from(text[end..].starts_with(' '));
        }
    }
    sentences.extend(Some(start..paragraph.end).filter(|last| !last.is_empty()));
    sentences
}

/// The brackets and quotations of a paragraph, asked about from left to right.
struct Brackets<'a> {
    document: &'a Document,
    paragraph: Range<usize>,
    /// Found only once a sentence seems to end.
    ahead: Option<std::iter::Peekable<std::vec::IntoIter<Range<usize>>>>,
    open_until: usize,
}

impl<'a> Brackets<'a> {
    fn new(document: &'a Document, paragraph: Range<usize>) -> Self {
        Self { document, paragraph, ahead: None, open_until: 0 }
    }

    /// Where the last of those that open between two offsets closes. One that opens its sentence does not count.
    fn open_until(&mut self, sentence_start: usize, at: usize) -> usize {
        let ahead = self
            .ahead
            .get_or_insert_with(|| enclosures(self.document, self.paragraph.clone()).into_iter().peekable());
        while let Some(enclosure) = ahead.next_if(|enclosure| enclosure.start < at) {
            if enclosure.start > sentence_start {
                self.open_until = self.open_until.max(enclosure.end);
            }
        }
        self.open_until
    }
}

/// The text after a mark that is stuck to a stop, such as `[RFC1]` or a raised `1`.
fn past_citation(after: &str) -> &str {
    const LONGEST: usize = 24;
    let length = after.bytes().take(LONGEST).position(|byte| byte == b' ').unwrap_or(0);
    let mark = &after[..length];
    let is_citation = (mark.starts_with('[') && mark.ends_with(']'))
        || mark.strip_prefix('^').is_some_and(|digits| digits.parse::<u8>().is_ok());
    if is_citation { &after[length..] } else { after }
}

/// Divides a sentence after each semicolon outside brackets and code that has a keyword on both sides.
/// `keywords` are the offsets of the sentence's keywords, in order.
pub fn split_at_semicolons(
    document: &Document,
    sentence: Range<usize>,
    keywords: &[usize],
) -> Vec<Range<usize>> {
    let mut enclosures = enclosures(document, sentence.clone()).into_iter().peekable();
    let (mut parts, mut start, mut enclosed_until) = (Vec::new(), sentence.start, 0);
    for (at, semicolon) in document.text[sentence.clone()].match_indices([';', '；']) {
        let (at, end) = (sentence.start + at, sentence.start + at + semicolon.len());
        while let Some(enclosure) = enclosures.next_if(|enclosure| enclosure.start < at) {
            enclosed_until = enclosed_until.max(enclosure.end);
        }
        let (first, next) = (
            keywords.partition_point(|offset| *offset < start),
            keywords.partition_point(|offset| *offset < at),
        );
        if first < next && next < keywords.len() && enclosed_until <= at && !document.is_code(at) {
            parts.push(start..end);
            start = end + usize::from(document.text[end..].starts_with(' '));
        }
    }
    parts.push(start..sentence.end);
    parts
}

fn stops(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, char)> {
    let paragraph = &text[range.clone()];
    let narrow = memchr::memchr3_iter(b'.', b'!', b'?', paragraph.as_bytes())
        .map(|at| (at, char::from(paragraph.as_bytes()[at])));
    let mut stops: Vec<(usize, char)> = narrow.collect();
    if !paragraph.is_ascii() {
        stops.extend(paragraph.char_indices().filter(|(_, c)| matches!(c, '。' | '！' | '？')));
        stops.sort_unstable();
    }
    stops.into_iter().map(move |(at, stop)| (range.start + at, stop))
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
    let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let opens_with_capital = {
        let next = next.trim_start_matches(['(', '"', '“']);
        next.starts_with(char::is_uppercase)
            && !crate::text::words(next).next().is_some_and(Keywords::is_rfc_2119)
    };
    // A stop with no word before it is a character being named; one after a lone number is a list's marker.
    let is_marker =
        word.len() == before.len() && word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_abbreviation = ABBREVIATIONS.contains(&word)
        || ["e.g", "i.e", "cf"].iter().any(|known| known.eq_ignore_ascii_case(word));
    if word.is_empty() && !before.ends_with(['"', '/']) || is_marker || is_abbreviation {
        return false;
    }
    if matches!(next.as_bytes(), [b'0'..=b'9', ..] | [b'A'..=b'Z', b'.', b'0'..=b'9', ..])
        && is_among(&BEFORE_A_NUMBER)
    {
        return false;
    }
    let is_initialism = word.len() > 2
        && word.split('.').all(|part| part.len() <= 1 && !part.starts_with(|c: char| c.is_ascii_digit()));
    let is_doubtful =
        stop != '.' || ending.len() > 1 || word.ends_with('.') || is_initialism || is_among(&MAY_END);
    !is_doubtful || opens_with_capital || (ending.len() > 1 && !word.is_empty() && next.starts_with('`'))
}

/// The bracketed and the quoted stretches outside code, by their start.
fn enclosures(document: &Document, range: Range<usize>) -> Vec<Range<usize>> {
    let (text, mut is_code) = (&document.text, document.code_cursor(range.start));
    let (mut found, mut brackets, mut quote) = (Vec::new(), Vec::new(), None);
    // Looking at bytes first is much quicker than decoding each character. The wide marks start with the last three.
    let bytes = text.as_bytes()[range.clone()].iter().zip(range.start..);
    let candidates =
        bytes.filter(|(byte, _)| matches!(byte, b'(' | b')' | b'[' | b']' | b'"' | 0xE2 | 0xE3 | 0xEF));
    for (at, mark) in candidates
        .filter(|(_, at)| !is_code(*at))
        .filter_map(|(_, at)| Some((at, text[at..].chars().next()?)))
    {
        let end = at + mark.len_utf8();
        match mark {
            '(' | '[' | '（' | '「' => brackets.push(at),
            ')' | ']' | '）' | '」' => found.extend(brackets.pop().map(|start| start..end)),
            '“' => quote = Some(at),
            '"' if at == range.start || text[..at].ends_with([' ', '(', '[']) => quote = Some(at),
            '"' | '”' => found
                .extend(quote.take().filter(|start| at - start <= LONGEST_QUOTATION).map(|start| start..end)),
            _ => {}
        }
    }
    found.sort_by_key(|enclosure| enclosure.start);
    found
}
