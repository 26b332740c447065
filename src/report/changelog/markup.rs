//! The pieces of Markdown that a change is told with.

use crate::finding::Source;
use crate::path::FilePath;
use crate::template::{links, markdown};
use crate::text::diff::{self, WordChange};
use crate::text::fold;
use crate::vocabulary::Wording;

/// How many words are kept at each end of a long stretch that did not change.
const CONTEXT_WORDS: usize = 8;
/// As [`CONTEXT_WORDS`], for the items of a clause that came or went. A whole table can be among them.
const ITEM_WORDS: usize = 25;
/// Leaving out fewer words saves too little to be worth the gap.
const FEWEST_LEFT_OUT: usize = 6;

/// All the words, with those that went struck through and the new ones in bold.
pub fn whole_diff(old: &str, new: &str) -> String {
    fold(&diff::marked(old, new, words_and_code_spans, marked))
}

/// The changed words with a few on each side, and the first and the last words of the text.
pub fn trimmed_diff(old: &str, new: &str) -> String {
    fold(&diff::marked(old, new, words_and_code_spans, |change, words| match change {
        WordChange::Kept => marked(change, &abridged(words, CONTEXT_WORDS)),
        WordChange::Removed | WordChange::Added => marked(change, words),
    }))
}

/// A clause's own sentence in full, with only the ends of long stems and of its items.
pub fn trimmed_wording(wording: &Wording) -> String {
    let context = wording.context.iter().map(|stem| abridged(stem, CONTEXT_WORDS).into()).collect();
    let items = (!wording.items.is_empty()).then(|| abridged(&wording.items.join(" • "), ITEM_WORDS).into());
    markdown::text(&Wording { context, text: wording.text.clone(), items: Vec::from_iter(items) }.line())
}

/// `[STANDARD.md:7](STANDARD.md?plain=1#L7)`, for an offset in one of today's files.
pub fn link(source: &Source, offset: usize) -> String {
    let line = source.line(offset);
    let address = links::to_line(source.path(), line, &FilePath::new(""));
    format!("[{}:{line}]({address})", markdown::inline(source.path().as_str()))
}

pub fn marked(change: WordChange, words: &str) -> String {
    let mark = match change {
        WordChange::Kept => return markdown::text(words),
        WordChange::Removed => "~~",
        WordChange::Added => "**",
    };
    // Between a letter and punctuation, as in `dry**, unless**`, a mark opens nothing.
    let gap = if words.starts_with(char::is_alphanumeric) { "" } else { " " };
    format!("{gap}{mark}{}{mark}", markdown::text(words))
}

/// The text with only so many words at each end.
fn abridged(text: &str, kept: usize) -> String {
    let words = words_and_code_spans(text);
    if words.len() < 2 * kept + FEWEST_LEFT_OUT {
        return text.to_owned();
    }
    format!("{} … {}", words[..kept].join(" "), words[words.len() - kept..].join(" "))
}

/// A code span is kept whole, so that no mark and no gap lands inside it.
fn words_and_code_spans(text: &str) -> Vec<&str> {
    let mut ticks_left = text.matches('`').count();
    let mut is_code = false;
    let parts = text.split(|c| {
        if c == '`' {
            ticks_left -= 1;
            is_code = !is_code && ticks_left > 0;
        }
        c == ' ' && !is_code
    });
    parts.collect()
}
