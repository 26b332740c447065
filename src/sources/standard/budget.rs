//! The limits on all that a project's standards hold, which keep each command within 2 GiB.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::Text;
use crate::base::finding::{Place, Refusal, Source};
use crate::markup::Document;

/// In bytes. Every clause repeats the headings and stems above it, so a small document can have a vast wording.
const WORDING_LIMIT: usize = 64 << 20;
/// What a heading, a stem or an item takes besides its letters, so that countless tiny ones reach the limit too.
const BYTES_PER_PART: usize = 16;
/// Of clauses and exclusions together.
const ENTRY_LIMIT: usize = 110_000;
/// Of blocks, marks such as emphasis, and keywords. Each takes some hundred bytes until the run ends.
const PIECE_LIMIT: usize = 1_000_000;
const PIECES_IN_A_SECTION: usize = 2;

/// How much more a project may have. Documents that are read side by side share it.
pub struct Budget {
    bytes_left: AtomicUsize,
    entries_left: AtomicUsize,
    pieces_left: AtomicUsize,
}

/// A limit is passed at this offset of the source.
pub enum OverLimit {
    Wording(usize),
    Entries(usize),
    Pieces,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { bytes_left: bytes.into(), entries_left: ENTRY_LIMIT.into(), pieces_left: PIECE_LIMIT.into() }
    }

    pub fn hold(&self, document: &Document, keywords: usize) -> Result<(), OverLimit> {
        let sections = PIECES_IN_A_SECTION * document.sections.len();
        take(&self.pieces_left, document.blocks.len() + document.marks.len() + sections + keywords)
            .ok_or(OverLimit::Pieces)
    }

    /// Counts a clause or an exclusion that stands at this offset of the source, with its texts.
    pub fn enter<'t>(&self, parts: impl IntoIterator<Item = &'t Text>, at: usize) -> Result<(), OverLimit> {
        take(&self.entries_left, 1).ok_or(OverLimit::Entries(at))?;
        self.spend(parts, at)
    }

    /// Counts texts that go on record for what stands at this offset of the source.
    pub fn spend<'t>(&self, parts: impl IntoIterator<Item = &'t Text>, at: usize) -> Result<(), OverLimit> {
        let bytes: usize = parts.into_iter().map(|part| part.len() + BYTES_PER_PART).sum();
        take(&self.bytes_left, bytes).ok_or(OverLimit::Wording(at))
    }
}

fn take(left: &AtomicUsize, amount: usize) -> Option<()> {
    left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(amount)).ok().map(drop)
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(WORDING_LIMIT)
    }
}

impl Clone for Budget {
    fn clone(&self) -> Self {
        let copy = |left: &AtomicUsize| left.load(Ordering::Relaxed).into();
        Self {
            bytes_left: copy(&self.bytes_left),
            entries_left: copy(&self.entries_left),
            pieces_left: copy(&self.pieces_left),
        }
    }
}

impl OverLimit {
    pub fn refusal(self, source: &Arc<Source>) -> Refusal {
        match self {
            Self::Wording(at) => Refusal::at(
                source.place(at..at),
                format!(
                    "the wording of the project's clauses passes the limit of {} MiB here",
                    WORDING_LIMIT >> 20
                ),
                "each clause repeats the headings, stems and table headers above it, and the items below it: \
                 shorten or flatten those, or divide the documents among several projects",
            ),
            Self::Pieces => Refusal::at(
                Place::File(source.path().clone()),
                format!(
                    "with `{}`, the standards pass the limit of {PIECE_LIMIT} blocks, marks and keywords",
                    source.path()
                ),
                "divide the documents among several projects",
            ),
            Self::Entries(at) => Refusal::at(
                source.place(at..at),
                format!("the project passes the limit of {ENTRY_LIMIT} clauses and exclusions here"),
                "divide the documents among several projects",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::path::FilePath;
    use crate::config::StandardConfig;
    use crate::sources::standard::{Part, Standards};

    const SMALL_LIMIT: usize = 100_000;

    /// Reads each list of documents as one standard, and returns the place of the refusal.
    fn refused_at(standards: &[&[&str]]) -> Option<(String, usize)> {
        let settings = StandardConfig::for_path(FilePath::default());
        let mut read = Standards { budget: Budget::new(SMALL_LIMIT), ..Standards::default() };
        let refusal = standards.iter().find_map(|texts| {
            let source = |(number, text): (usize, &&str)| {
                Part::alone(
                    Source::new(FilePath::new(&format!("{number}.md")), (*text).to_owned()),
                    &settings,
                )
                .unwrap()
            };
            let sources: Vec<_> = texts.iter().enumerate().map(source).collect();
            read.add(&settings, &sources, &mut Vec::new()).err()
        })?;
        assert!(refusal.message.contains("limit of 64 MiB"), "{}", refusal.message);
        let place = refusal.place.unwrap();
        Some((place.file().to_string(), place.line().unwrap()))
    }

    #[track_caller]
    fn check_refused(text: &str) {
        assert!(text.len() < SMALL_LIMIT / 5, "only repetition should pass the limit");
        assert!(refused_at(&[&[text]]).is_some());
    }

    fn nested(item: &str, depth: usize) -> String {
        (0..depth).map(|level| format!("{}- {item}{level}:\n", "  ".repeat(level))).collect()
    }

    #[test]
    fn each_kind_of_repetition_counts() {
        let long = "kiln ".repeat(200);
        let rules = "It MUST fit. ".repeat(200);
        check_refused(&format!("{long}:\n- {rules}"));
        check_refused(&format!("# {long}\n{rules}"));
        check_refused(&format!("# {long}\n{}", "Write `MUST`. ".repeat(200)));
        check_refused(&format!("| {long} MUST |\n|-|\n{}", "| dry |\n".repeat(200)));
        check_refused(&format!("| Id | {long} |\n|-|-|\n{}", "| a | It MUST fit. |\n".repeat(200)));
        check_refused(&format!("{}{}- {}", nested("It MUST be ", 20), "  ".repeat(20), long.repeat(10)));
    }

    #[test]
    fn tiny_stems_count_for_more_than_their_letters() {
        check_refused(&format!("{}{}- {}", nested("", 50), "  ".repeat(50), "It MUST fit. ".repeat(200)));
    }

    #[test]
    fn all_documents_share_the_limit_and_the_first_to_pass_it_is_named() {
        // Each clause takes 1,000 bytes.
        let text =
            format!("It MUST {}.\n\n", "x".repeat(1_000 - "It MUST .".len() - BYTES_PER_PART)).repeat(40);
        let text = text.as_str();
        assert_eq!(refused_at(&[&[text, text]]), None);
        assert_eq!(refused_at(&[&[text; 8]]), Some(("2.md".to_owned(), 41)));
        assert_eq!(refused_at(&[&[text, text], &[text]]), Some(("0.md".to_owned(), 41)));
    }
}
