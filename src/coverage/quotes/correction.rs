//! A quote that is one character off: whether it still says the same, and the edit that mends it.

use std::ops::Range;

use crate::sources::evidence::Quote;

pub struct Correction {
    /// In the annotation's file.
    pub span: Range<usize>,
    pub replacement: String,
}

/// A text's characters other than white space, each with its span.
type Characters = Vec<(Range<usize>, char)>;

/// What opens or closes a comment or a string in some language, or escapes the next character.
const DELIMITERS: [&str; 24] = [
    "/*", "*/", "(*", "*)", "{-", "-}", "#=", "=#", "#|", "|#", "<#", "#>", "#}", "*}", "/+", "+/", "--",
    "?>", "%>", "]]", "\"\"\"", "'''", "??/", "\\",
];

/// Whether the two differ in nothing but case, and punctuation that is no part of a number.
pub(super) fn says_the_same(quoted: &str, correct_words: &str) -> bool {
    meaning(quoted) == meaning(correct_words)
}

fn meaning(text: &str) -> String {
    const PUNCTUATION: &str = ".,;:!?…'\"‘’“”«»()[]-–—_*`|/\\#。，、；：";
    let characters: Vec<char> = text.chars().collect();
    let is_beside =
        |at: Option<usize>, is: fn(&char) -> bool| at.and_then(|at| characters.get(at)).is_some_and(is);
    let counts = |(at, c): &(usize, &char)| {
        // `1.5`, `-1` and `!=`, but not `RFC-2119`.
        let opens_number = is_beside(Some(at + 1), |next| next.is_numeric() || *next == '=')
            && !(is_beside(at.checked_sub(1), |last| last.is_alphabetic()) && **c == '-');
        !c.is_whitespace()
            && (c.is_ascii_alphanumeric()
                || !PUNCTUATION.contains(**c)
                || (opens_number && ".,:!-–/*".contains(**c)))
    };
    characters.iter().enumerate().filter(counts).flat_map(|(_, c)| c.to_lowercase()).collect()
}

/// None if the quote is not written letter for letter, as in a TOML string with escapes; or if the new words could
/// end its comment, or continue its line.
pub fn correction(quote: &Quote, correct_words: &str, file: &str) -> Option<Correction> {
    edit(quote, correct_words, file).filter(|Correction { span, replacement }| {
        let before = file[..span.start].rsplit('\n').next().unwrap_or_default();
        let after = file[span.end..].split('\n').next().unwrap_or_default();
        let delimiters = |words: &str| {
            let line = [before, words, after].concat();
            (DELIMITERS.map(|delimiter| line.matches(delimiter).count()), line.trim_end().ends_with('\\'))
        };
        delimiters(replacement) == delimiters(&file[span.clone()])
    })
}

/// It leaves the quote's layout alone.
fn edit(quote: &Quote, correct_words: &str, file: &str) -> Option<Correction> {
    let written = characters_in_file(quote, file)?;
    let correct = characters(correct_words, 0);
    let before = written.iter().zip(&correct).take_while(|((_, ours), (_, theirs))| ours == theirs).count();
    let after = written.len().max(correct.len()).checked_sub(before + 1)?;
    let span = gap(&written, before, after)?;
    let wanted = correct_words.get(gap(&correct, before, after)?)?;
    let Some(line_end) = file[span.clone()].find('\n').map(|at| span.start + at) else {
        return Some(Correction { span, replacement: wanted.to_owned() });
    };
    // The line break and the next comment marker stay, and stand for a space.
    let wrong = written.get(before..written.len() - after)?.first().map(|(wrong, _)| wrong.clone());
    let span = match wrong {
        Some(wrong) => wrong,
        None if wanted.starts_with(' ') => span.end..span.end,
        None => span.start..span.start,
    };
    let replacement = if span.start <= line_end { wanted.trim_end() } else { wanted.trim_start() };
    Some(Correction { span, replacement: replacement.to_owned() })
}

/// The words that a quote stands for, where its slip lies at an end and has matched a piece of the next word.
pub(super) fn without_stray_ends<'a>(correct_words: &'a str, quoted: &str) -> &'a str {
    without_stray_start(without_stray_end(correct_words, quoted), quoted)
}

/// A quote that opens with a stray `|` loses that, and does not gain the last letter of the word before.
fn without_stray_start<'a>(correct_words: &'a str, quoted: &str) -> &'a str {
    let Some((first, rest)) = correct_words.split_once(' ') else { return correct_words };
    let mut quoted = quoted.chars().filter(|c| !c.is_whitespace());
    let is_stray = quoted.next().is_some_and(|c| c.is_ascii_punctuation())
        && quoted.eq(rest.chars().filter(|c| !c.is_whitespace()));
    if is_stray && first.chars().all(char::is_alphabetic) { rest } else { correct_words }
}

/// A quote that ends a sentence early is cut there, and does not gain the bracket with which the standard goes on.
/// That holds only if the bracket stands in place of the end of the quote's last word, or a letter in place of a mark.
fn without_stray_end<'a>(correct_words: &'a str, quoted: &str) -> &'a str {
    let Some((rest, last)) = correct_words.rsplit_once(' ') else { return correct_words };
    let length = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
    let is_letter = last.chars().all(char::is_alphabetic);
    let may_lose_its_end =
        |word: &str| length(word) > 1 || (is_letter && !word.starts_with(char::is_alphanumeric));
    let has_stray_end = quoted.split_whitespace().next_back().is_some_and(may_lose_its_end);
    let replaces_the_end = length(correct_words) == length(quoted) && !quoted.ends_with(last);
    if length(last) == 1 && replaces_the_end && has_stray_end { rest } else { correct_words }
}

/// What lies between so many characters at the start and so many at the end.
fn gap(characters: &Characters, before: usize, after: usize) -> Option<Range<usize>> {
    let start = match before.checked_sub(1) {
        Some(last) => characters.get(last)?.0.end,
        None => characters.first()?.0.start,
    };
    let end = match characters.get(characters.len().checked_sub(after)?) {
        Some((next, _)) => next.start,
        None => characters.last()?.0.end,
    };
    Some(start..end)
}

fn characters(text: &str, offset: usize) -> Characters {
    let visible = text.char_indices().filter(|(_, c)| !c.is_whitespace());
    visible.map(|(at, c)| (offset + at..offset + at + c.len_utf8(), c)).collect()
}

/// Comment markers lie between the quote's lines.
fn characters_in_file(quote: &Quote, file: &str) -> Option<Characters> {
    let mut all = Vec::new();
    let mut done = quote.written.start;
    for word in quote.words.split_whitespace() {
        let start = done + file.get(done..quote.written.end)?.find(word)?;
        all.extend(characters(word, start));
        done = start + word.len();
    }
    Some(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` stands for a line break with the next comment marker.
    #[track_caller]
    fn check(quoted: &str, correct_words: &str, expected: &str) {
        let mut file = quoted.replace('|', "\n  //# ");
        let words = quoted.replace('|', " ");
        let correct_words = without_stray_ends(correct_words, &words);
        let quote = Quote { document: String::new(), section: None, words, written: 0..file.len() };
        let Correction { span, replacement } = correction(&quote, correct_words, &file).unwrap();
        file.replace_range(span, &replacement);
        assert_eq!(file.replace("\n  //# ", "|"), expected);
    }

    #[test]
    fn a_slip_within_a_line_takes_the_standards_spacing() {
        check("a glazed pot", "a glazèd pot", "a glazèd pot");
        check("a salt-glazed  pot", "a salt glazed pot", "a salt glazed  pot");
        check("a salt glazed pot", "a salt-glazed pot", "a salt-glazed pot");
        check("fire pot", "fire a pot", "fire a pot");
        check("fire a pot", "fire pot", "fire pot");
        check("Pots dry", "pots dry", "pots dry");
        check("pots dry.", "pots dry,", "pots dry,");
        check("pots dry.", "pots dry (", "pots dry");
        check("*pots dry", "t pots dry", "pots dry");
        check("pots { dry, }", "pots { dry, T", "pots { dry,");
    }

    // mustcov: tests off-letter-must-not-give-disposition-1ef0
    #[test]
    fn only_case_and_punctuation_outside_numbers_say_the_same() {
        let same = [
            ("a Lid", "a lid"),
            ("salt-glazed", "salt glazed"),
            ("RFC-21", "RFC 21"),
            ("it dries.", "it dries q"),
            ("a (5)", "a 5)"),
            ("| a lid", "t a lid"),
        ];
        for (quoted, correct_words) in same {
            assert!(says_the_same(quoted, without_stray_ends(correct_words, quoted)), "{quoted}");
        }
        let other = [
            ("5 pins", "9 pins"),
            ("a lid", "a lip"),
            ("1.5 mm", "15 mm"),
            ("to -1", "to 1"),
            ("a < b", "a > b"),
            ("a = b", "a != b"),
            ("cone 6.", "cone 60"),
        ];
        for (quoted, correct_words) in other {
            assert!(!says_the_same(quoted, without_stray_ends(correct_words, quoted)), "{quoted}");
        }
    }

    // mustcov: tests accept-quotes-must-leave-quote-alone-5d6e
    #[test]
    fn words_that_could_end_the_comment_or_continue_its_line_are_left_alone() {
        for (quoted, correct_words) in [
            ("a*b now", "a*/b now"),
            ("a*x/b", "a*/b"),
            ("a-> b", "a--> b"),
            ("in C:", "in C:\\"),
            ("in \\x", "in \\"),
        ] {
            let quote = Quote {
                document: String::new(),
                section: None,
                words: quoted.to_owned(),
                written: 0..quoted.len(),
            };
            assert!(edit(&quote, correct_words, quoted).is_some(), "{quoted}");
            assert!(correction(&quote, correct_words, quoted).is_none(), "{quoted}");
        }
    }

    #[test]
    fn a_last_word_of_one_character_is_kept() {
        check("at cone 6.", "at cone 6", "at cone 6");
        check("at cone 6", "at cone 7", "at cone 7");
    }

    #[test]
    fn a_slip_at_a_line_break_keeps_the_lines() {
        check("dry,|then fire", "dry then fire", "dry|then fire");
        check("dry|then fire", "dry, then fire", "dry,|then fire");
        check("dry|pot first", "dry a pot first", "dry|a pot first");
        check("dry|Then fire", "dry then fire", "dry|then fire");
    }
}
