//! `accept --quotes`: rewriting the quotes that are one character off.

use std::collections::BTreeMap;

use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::text::diff;
use crate::base::text::phrase::count;
use crate::coverage::Citation;
use crate::coverage::quotes::correction::{Correction, correction};
use crate::files::outputs::Batch;
use crate::files::{Memory, unify_newlines};
use crate::project::Project;
use crate::sources::evidence::Target;

impl Project {
    /// Stages the corrected files, and returns a line for each quote. `files` are those that it was read from.
    pub(super) fn correct_quotes(&self, mut files: Memory, batch: &mut Batch<'_>) -> Result<Vec<String>> {
        let mut by_file: BTreeMap<&FilePath, Vec<&Citation<'_>>> = BTreeMap::new();
        for citation in self.inexact_quotes() {
            by_file.entry(citation.annotation.place.file()).or_default().push(citation);
        }
        if by_file.is_empty() {
            return Ok(Vec::new());
        }
        let mut done = Vec::new();
        for (path, citations) in by_file {
            let stored = self.inputs.consult(path)?.into_text(path)?;
            let text = corrected(&stored.text, &citations, &mut done);
            if text != stored.text {
                let bytes = stored.encode(&text)?;
                batch.add(path, &bytes)?;
                files = files.with(path.as_str(), bytes);
            }
        }
        let by_hand = |refusal: Refusal| Refusal {
            message: format!("with its quotes rewritten, {}", refusal.message),
            help: "correct them by hand in this file".to_owned(),
            ..refusal
        };
        let after = Self::load(files).map_err(by_hand)?;
        self.refuse_other_citations(&after)?;
        let left = after.inexact_quotes().count();
        done.push(format!(
            "{} rewritten",
            count(self.inexact_quotes().count().saturating_sub(left), "quote")
        ));
        if left > 0 {
            done.push(format!(
                "{} left to correct by hand; `mustcov check` shows where",
                count(left, "quote")
            ));
        }
        Ok(done)
    }

    pub fn inexact_quotes(&self) -> impl Iterator<Item = &Citation<'_>> {
        self.coverage().citations.iter().filter(|citation| citation.correct_words.is_some())
    }

    /// A new character could end a comment or a string, so the files are tried before they are written.
    fn refuse_other_citations(&self, after: &Self) -> Result<()> {
        let mut now = after.coverage().citations.iter();
        for before in &self.coverage().citations {
            if now.next().is_none_or(|now| now.clauses.len() < before.clauses.len()) {
                let message = "rewriting the quotes would change what this annotation cites";
                return Err(Refusal::at(
                    before.annotation.place.clone(),
                    message,
                    "correct its quote by hand",
                ));
            }
        }
        Ok(())
    }
}

/// `text` has the file's own line endings, and keeps them. The citations are in order.
fn corrected(text: &str, citations: &[&Citation<'_>], done: &mut Vec<String>) -> String {
    let unified = unify_newlines(text.to_owned());
    // Where each CRLF stands in the unified text, in which it is one byte shorter.
    let shortened: Vec<usize> =
        text.match_indices("\r\n").enumerate().map(|(earlier, (at, _))| at - earlier).collect();
    let in_text = |offset: usize| offset + shortened.partition_point(|at| *at < offset);
    let mut out = String::new();
    let mut copied = 0;
    for Citation { annotation, correct_words, .. } in citations {
        if let (Target::Quote(quote), Some(words)) = (&annotation.target, correct_words)
            && let Some(Correction { span, replacement }) = correction(quote, words, &unified)
            && let Some(before) = text.get(copied..in_text(span.start))
        {
            out.extend([before, &replacement]);
            copied = in_text(span.end);
            done.push(format!("{}: {}", annotation.place, diff::words(&quote.words, words)));
        }
    }
    out + &text[copied..]
}
