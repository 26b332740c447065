//! What a section says now, in place of a quotation that it no longer holds.

use foldhash::HashSet;

use crate::base::text::phrase::shorten;
use crate::base::text::words;

/// In characters: enough to recognise the passage in a note.
const LONGEST_SHOWN: usize = 600;

/// The first stretch of a section, as long as the quote, that has the most of its words.
pub fn nearest(section: &str, quote: &str) -> Option<String> {
    let quoted: HashSet<&str> = words(quote).collect();
    let all: Vec<&str> = section.split_whitespace().collect();
    let is_quoted: Vec<bool> = all.iter().map(|word| words(word).any(|word| quoted.contains(word))).collect();
    let length = quote.split_whitespace().count().min(all.len());

    let mut score = is_quoted[..length].iter().filter(|is_quoted| **is_quoted).count();
    let mut best_score = score;
    let mut best_start = 0;
    for start in 1..=all.len() - length {
        if is_quoted[start + length - 1] {
            score += 1;
        }
        if is_quoted[start - 1] {
            score -= 1;
        }
        if score > best_score {
            best_score = score;
            best_start = start;
        }
    }
    if best_score == 0 {
        return None;
    }
    let stretch = all[best_start..best_start + length].join(" ");
    Some(shorten(&stretch, LONGEST_SHOWN).into_owned())
}
