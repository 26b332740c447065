//! The limit on the wording that a project puts on record.
//!
//! Every clause repeats the headings and stems above it, so a small document can have a vast wording.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::Text;
use crate::base::finding::{Refusal, Source};

/// In bytes. A ledger that held more would be past the limit on the size of a file.
const WORDING_LIMIT: usize = 256 << 20;
/// What a heading, a stem or an item takes besides its letters, so that countless tiny ones reach the limit too.
const BYTES_PER_PART: usize = 16;

/// How much more wording a project may have. Documents that are read side by side share it.
pub struct Budget {
    bytes_left: AtomicUsize,
}

/// The wording passes the limit at this offset of the source.
pub struct OverLimit(usize);

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { bytes_left: AtomicUsize::new(bytes) }
    }

    /// Counts texts that go on record for what stands at this offset of the source.
    pub fn spend<'t>(&self, parts: impl IntoIterator<Item = &'t Text>, at: usize) -> Result<(), OverLimit> {
        let bytes: usize = parts.into_iter().map(|part| part.len() + BYTES_PER_PART).sum();
        match self
            .bytes_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes))
        {
            Ok(_) => Ok(()),
            Err(_) => Err(OverLimit(at)),
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(WORDING_LIMIT)
    }
}

impl Clone for Budget {
    fn clone(&self) -> Self {
        Self::new(self.bytes_left.load(Ordering::Relaxed))
    }
}

impl OverLimit {
    pub fn refusal(self, source: &Arc<Source>) -> Refusal {
        let Self(at) = self;
        let message = format!(
            "the wording of the project's clauses passes the limit of {} MiB here",
            WORDING_LIMIT >> 20
        );
        let help = "each clause repeats the headings, stems and table headers above it, and the items below it: \
                    shorten or flatten those, or divide the documents among several projects";
        Refusal::at(source.place(at..at), message, help)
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
        assert!(refusal.message.contains("limit of 256 MiB"), "{}", refusal.message);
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
