//! Entities, attributes, macros and substitutions, which may expand only so far.

use std::ops::Range;

use super::Composer;
use super::words::Destination;
use crate::base::Text;
use crate::base::finding::{Refusal, Result, Source};
use crate::markup::directions::Expansion;

/// In bytes. A file's references may stand for this much text, and so many times its own length.
const BASE_ALLOWANCE: usize = 128 << 10;
const ALLOWANCE_PER_BYTE: usize = 4;
/// How many definitions may lead from a reference to its words.
const DEEPEST_EXPANSION: usize = 32;

pub(super) struct Allowance {
    bytes_left: usize,
    depth: usize,
    /// The reference in the document's own text that is being expanded.
    outermost: Range<usize>,
}

impl Allowance {
    pub fn for_file(source: &Source) -> Self {
        Self {
            bytes_left: BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * source.text().len(),
            depth: 0,
            outermost: 0..0,
        }
    }
}

impl Composer<'_> {
    pub fn define(&mut self, name: &str, value: &str) {
        self.directions.definitions.insert(name.to_owned(), value.into());
    }

    pub fn definition(&self, name: &str) -> Option<Text> {
        self.directions.definitions.get(name).or_else(|| self.inheritance.definitions.get(name)).cloned()
    }

    /// Puts the words that `write` makes of a definition's value in the place of a reference to it.
    pub fn expand(
        &mut self,
        value: &str,
        reference: Range<usize>,
        write: impl FnOnce(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        if self.allowance.depth == 0 {
            self.allowance.outermost = reference.clone();
        }
        let bytes_left = self.allowance.bytes_left.checked_sub(value.len());
        let Some(bytes_left) = bytes_left.filter(|_| self.allowance.depth < DEEPEST_EXPANSION) else {
            let message = format!(
                "this expands past the limit of {DEEPEST_EXPANSION} levels, or of {} KiB and {ALLOWANCE_PER_BYTE} times the file's size",
                BASE_ALLOWANCE >> 10
            );
            let help = "look for a definition that refers to itself, or repeats another many times";
            return Err(Refusal::at(self.source.place(self.allowance.outermost.clone()), message, help));
        };
        self.allowance.bytes_left = bytes_left;
        self.allowance.depth += 1;
        self.destinations.push(Destination::Line(String::new()));
        write(self, value)?;
        let words = self.gathered();
        self.allowance.depth -= 1;

        let start = self.builder.text_end();
        self.markup(reference.clone());
        self.respelt(&words, reference.clone());
        if self.is_prose() {
            self.directions.expansions.push(Expansion { reference, text: start.to(self.builder.text_end()) });
        }
        Ok(())
    }
}
