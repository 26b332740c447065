//! Differences between two texts, for a person to read.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, TextDiff};

/// After this long a diff settles for a coarser answer. Only what is shown depends on it, never a verdict.
const PATIENCE: Duration = Duration::from_millis(300);

/// How a word diff shows a stretch of words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Kept,
    Removed,
    Added,
}

/// A word diff, with each stretch as `show` gives it. `split` cuts a text into its words.
pub fn marked(
    old: &str,
    new: &str,
    split: fn(&str) -> Vec<&str>,
    show: impl Fn(Edit, &str) -> String,
) -> String {
    let (old, new) = (pieces(old, split), pieces(new, split));
    let words =
        |pieces: &[(bool, &'_ str)]| pieces.iter().map(|(_, word)| (*word).to_owned()).collect::<Vec<_>>();
    let mut out = String::new();
    let mut push = |edit, stretch: &[(bool, &str)], is_second: bool| {
        let Some((is_spaced, _)) = stretch.first() else { return };
        let text: String =
            stretch.iter().flat_map(|(is_spaced, word)| [if *is_spaced { " " } else { "" }, word]).collect();
        out.extend([
            if (*is_spaced || is_second) && !out.is_empty() { " " } else { "" },
            &show(edit, text.trim_start()),
        ]);
    };
    let deadline = Some(Instant::now() + PATIENCE);
    for op in similar::capture_diff_slices_deadline(Algorithm::Myers, &words(&old), &words(&new), deadline) {
        let (tag, before, after) = op.as_tag_tuple();
        if tag == DiffTag::Equal {
            push(Edit::Kept, &new[after], false);
        } else {
            push(Edit::Removed, &old[before.clone()], false);
            push(Edit::Added, &new[after], !before.is_empty());
        }
    }
    out
}

/// Each word, with whether a space comes before it. A closing mark is a word of its own.
fn pieces(text: &str, split: fn(&str) -> Vec<&str>) -> Vec<(bool, &str)> {
    let halves = split(text).into_iter().flat_map(|word| {
        let (core, marks) = word.split_at(word.trim_end_matches(['.', ',', ';', ':']).len());
        [(true, core), (core.is_empty(), marks)]
    });
    halves.filter(|(_, half)| !half.is_empty()).collect()
}

/// `Names MUST {+NOT+} be [-unique-] {+equal+}`, with long unchanged stretches left out.
pub fn words(old: &str, new: &str) -> String {
    const KEPT_AT_EACH_END: usize = 12;
    marked(
        old,
        new,
        |text| text.split_whitespace().collect(),
        |edit, words| {
            let each: Vec<&str> = words.split(' ').collect();
            match (edit, each.len().checked_sub(KEPT_AT_EACH_END).filter(|tail| *tail > 2 * KEPT_AT_EACH_END))
            {
                (Edit::Removed, _) => format!("[-{words}-]"),
                (Edit::Added, _) => format!("{{+{words}+}}"),
                (Edit::Kept, Some(tail)) => {
                    format!("{} … {}", each[..KEPT_AT_EACH_END].join(" "), each[tail..].join(" "))
                }
                (Edit::Kept, None) => words.to_owned(),
            }
        },
    )
}

/// A unified diff without file headers.
pub fn lines(old: &str, new: &str) -> String {
    TextDiff::configure().timeout(PATIENCE).diff_lines(old, new).unified_diff().context_radius(1).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_closing_mark_is_no_part_of_its_word() {
        assert_eq!(super::words("A kiln MUST:", "A kiln MUST NOT:"), "A kiln MUST {+NOT+}:");
    }

    #[test]
    fn a_word_diff_marks_both_sides() {
        assert_eq!(
            super::words("It MUST fit well", "It MUST NOT fit badly"),
            "It MUST {+NOT+} fit [-well-] {+badly+}"
        );
    }
}
