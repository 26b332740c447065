//! The edit that gives a quote which is one character off the standard's words, and leaves its layout alone.

use std::ops::Range;

use crate::evidence::Quote;

pub struct Correction {
    /// In the annotation's file.
    pub span: Range<usize>,
    pub replacement: String,
}

/// A text's characters other than white space, each with its span.
type Characters = Vec<(Range<usize>, char)>;

/// None if the quote is not written letter for letter, as in a TOML string with escapes.
pub fn correction(quote: &Quote, correct_words: &str, file: &str) -> Option<Correction> {
    let correct_words = without_stray_end(correct_words, &quote.words);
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

/// A quote that ends a sentence early is cut there, and does not gain the bracket with which the standard goes on.
/// That holds only if the bracket stands in place of the end of the quote's last word.
fn without_stray_end<'a>(correct_words: &'a str, quoted: &str) -> &'a str {
    let Some((rest, last)) = correct_words.rsplit_once(' ') else { return correct_words };
    let length = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
    let ends_in_longer_word = quoted.split_whitespace().next_back().is_some_and(|word| length(word) > 1);
    let replaces_the_end = length(correct_words) == length(quoted) && !quoted.ends_with(last);
    if length(last) == 1 && replaces_the_end && ends_in_longer_word { rest } else { correct_words }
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
