//! Differences between two texts, for a person to read.

use std::hash::Hash;

use similar::{Algorithm, DiffTag, TextDiff};

/// What happened to a stretch of words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordChange {
    Kept,
    Removed,
    Added,
}

/// It bounds its search by counting steps, as git does, and settles for a coarser diff beyond that. So it
/// needs no deadline, and gives the same diff on every machine.
const ALGORITHM: Algorithm = Algorithm::Myers;
/// How many words of a long unchanged stretch are shown next to each change.
const CONTEXT_WORDS: usize = 12;
/// Leaving out fewer words saves too little to be worth the gap.
const FEWEST_LEFT_OUT: usize = 13;
const CONTEXT_LINES: usize = 1;
const CLOSING_MARKS: [char; 4] = ['.', ',', ';', ':'];

/// A word diff, with each stretch as `show` gives it. `split` cuts a text into its words.
pub fn marked(
    old: &str,
    new: &str,
    split: fn(&str) -> Vec<&str>,
    show: impl Fn(WordChange, &str) -> String,
) -> String {
    let old = pieces(old, split);
    let new = pieces(new, split);
    let mut out = String::new();
    for op in similar::capture_diff_slices(ALGORITHM, &texts(&old), &texts(&new)) {
        let before = &old[op.old_range()];
        let after = &new[op.new_range()];
        let (first, shown) = match op.tag() {
            DiffTag::Equal => (after.first(), show(WordChange::Kept, &joined(after))),
            DiffTag::Insert => (after.first(), show(WordChange::Added, &joined(after))),
            DiffTag::Delete => (before.first(), show(WordChange::Removed, &joined(before))),
            DiffTag::Replace => {
                let removed = show(WordChange::Removed, &joined(before));
                let added = show(WordChange::Added, &joined(after));
                (before.first(), format!("{removed} {added}"))
            }
        };
        let Some(first) = first else { continue };
        if first.follows_space && !out.is_empty() {
            out.push(' ');
        }
        out.push_str(&shown);
    }
    out
}

/// `Names MUST {+NOT+} be [-unique-] {+equal+}`, with long unchanged stretches left out.
pub fn words(old: &str, new: &str) -> String {
    marked_words(old, new, |change, words| match change {
        WordChange::Kept => abridged(words),
        WordChange::Removed => format!("[-{words}-]"),
        WordChange::Added => format!("{{+{words}+}}"),
    })
}

/// [`marked`], for words that white space separates.
pub fn marked_words(old: &str, new: &str, show: impl Fn(WordChange, &str) -> String) -> String {
    marked(old, new, |text| text.split_whitespace().collect(), show)
}

/// The parts that only one of the two lists has at that place, each as removed or added.
pub fn differing<'a, Part: Hash + Ord>(old: &'a [Part], new: &'a [Part]) -> Vec<(WordChange, &'a Part)> {
    let mut parts = Vec::new();
    for op in similar::capture_diff_slices(ALGORITHM, old, new) {
        if op.tag() != DiffTag::Equal {
            parts.extend(old[op.old_range()].iter().map(|part| (WordChange::Removed, part)));
            parts.extend(new[op.new_range()].iter().map(|part| (WordChange::Added, part)));
        }
    }
    parts
}

/// How many lines the two start with alike, and the number of the line of `old` that is nearest to their difference.
pub fn first_difference(old: &str, new: &str) -> (usize, usize) {
    let alike = old.lines().zip(new.lines()).take_while(|(was, is)| was == is).count();
    (alike, old.lines().count().clamp(1, alike + 1))
}

/// A unified diff without file headers.
pub fn lines(old: &str, new: &str) -> String {
    let diff = TextDiff::configure().algorithm(ALGORITHM).diff_lines(old, new);
    diff.unified_diff().context_radius(CONTEXT_LINES).to_string()
}

/// A word, or the closing marks after one.
struct Piece<'a> {
    text: &'a str,
    follows_space: bool,
}

fn pieces(text: &str, split: fn(&str) -> Vec<&str>) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for word in split(text) {
        let (core, marks) = word.split_at(word.trim_end_matches(CLOSING_MARKS).len());
        if !core.is_empty() {
            pieces.push(Piece { text: core, follows_space: true });
        }
        if !marks.is_empty() {
            pieces.push(Piece { text: marks, follows_space: core.is_empty() });
        }
    }
    pieces
}

fn texts<'a>(pieces: &[Piece<'a>]) -> Vec<&'a str> {
    pieces.iter().map(|piece| piece.text).collect()
}

fn joined(pieces: &[Piece<'_>]) -> String {
    let mut text = String::new();
    for piece in pieces {
        if piece.follows_space {
            text.push(' ');
        }
        text.push_str(piece.text);
    }
    text.trim_start().to_owned()
}

/// Without the middle, if it is long.
pub fn abridged(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    if words.len() < 2 * CONTEXT_WORDS + FEWEST_LEFT_OUT {
        return text.to_owned();
    }
    let head = words[..CONTEXT_WORDS].join(" ");
    let tail = words[words.len() - CONTEXT_WORDS..].join(" ");
    format!("{head} … {tail}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Far more edits than the search follows exactly.
    const HUGE: usize = 20_000;

    #[track_caller]
    fn check(old: &str, new: &str, expected: &str) {
        assert_eq!(words(old, new), expected);
    }

    fn numbers(numbers: impl Iterator<Item = usize>, after_each: char) -> String {
        numbers.map(|number| format!("{number}{after_each}")).collect()
    }

    #[test]
    fn a_closing_mark_is_no_part_of_its_word() {
        check("A kiln MUST:", "A kiln MUST NOT:", "A kiln MUST {+NOT+}:");
        check("It fits.", "It fits;", "It fits[-.-] {+;+}");
    }

    #[test]
    fn a_word_diff_marks_both_sides() {
        check("It MUST fit well", "It MUST NOT fit badly", "It MUST {+NOT+} fit [-well-] {+badly+}");
    }

    #[test]
    fn only_a_long_unchanged_stretch_is_abridged() {
        let short = numbers(0..36, ' ');
        check(&short, &short, short.trim_end());
        let long = numbers(0..37, ' ');
        check(&long, &long, &format!("{}… {}", numbers(0..12, ' '), numbers(25..37, ' ').trim_end()));
    }

    #[test]
    fn a_small_edit_of_a_huge_text_has_a_small_diff() {
        let old = numbers(0..HUGE, '\n');
        assert_eq!(
            lines(&old, &old.replace("\n500\n", "\nx\n")),
            "@@ -500,3 +500,3 @@\n 499\n-500\n+x\n 501\n"
        );
    }

    #[test]
    fn a_huge_rewrite_has_a_diff_that_holds_both_texts() {
        let different: fn(usize) -> usize = |n| n + HUGE;
        let shuffled = |n| n * 7_919 % HUGE;
        let repetitive = |n| n * n / 7 % 3;
        let old = numbers(0..HUGE, '\n');
        for rewrite in [different, shuffled, repetitive] {
            let new = numbers((0..HUGE).map(rewrite), '\n');
            let without = |hidden: WordChange| {
                let show =
                    |change, words: &str| if change == hidden { String::new() } else { words.to_owned() };
                marked(&old, &new, |text| text.lines().collect(), show)
            };
            assert!(without(WordChange::Added).split_whitespace().eq(old.lines()));
            assert!(without(WordChange::Removed).split_whitespace().eq(new.lines()));
            let diff = lines(&old, &new);
            assert_eq!(diff.matches("\n+").count(), diff.matches("\n-").count());
        }
    }
}
