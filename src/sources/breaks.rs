//! Where in the source a break applies, or why it does not.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::evidence::{Language, Mask, TestFile};
use super::ledger::Break;
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::config::Config;
use crate::files::{Inputs, Whole, unify_newlines};

/// A file that breaks edit.
pub struct Breakable {
    pub source: Arc<Source>,
    /// The code of its tests.
    tests: Vec<Range<usize>>,
}

/// It displays as the end of a sentence that starts with the break.
#[derive(Clone, Copy)]
pub enum Misfit {
    OutOfReach,
    NotFound,
    FoundTwice { lines: [usize; 2] },
    ChangesNothing,
    EditsATest,
}

impl Breakable {
    pub fn load(file: &FilePath, config: &Config, inputs: &Inputs) -> Result<Self, Misfit> {
        let is_relative = !file.as_str().starts_with('/') && !file.as_str().contains(':');
        let Some(Whole::Text(source)) = is_relative.then(|| inputs.whole(file)).flatten() else {
            return Err(Misfit::OutOfReach);
        };
        let mask = Mask::new(source.text(), Language::of(file));
        let tests = TestFile::new(&source, &mask, &config.evidence).test_code();
        Ok(Self { source, tests })
    }

    /// What the break replaces.
    pub fn span(&self, Break { find, replace, .. }: &Break) -> Result<Range<usize>, Misfit> {
        let (text, find) = (self.source.text(), unify_newlines(find.clone()));
        let (first, last) =
            text.find(&find).zip(text.rfind(&find)).filter(|_| !find.is_empty()).ok_or(Misfit::NotFound)?;
        let span = first..first + find.len();
        if first != last {
            Err(Misfit::FoundTwice { lines: [first, last].map(|offset| self.source.line(offset)) })
        } else if find == unify_newlines(replace.clone()) {
            Err(Misfit::ChangesNothing)
        } else if self.tests.iter().any(|test| test.start < span.end && span.start < test.end) {
            Err(Misfit::EditsATest)
        } else {
            Ok(span)
        }
    }
}

impl Misfit {
    pub fn of(edit: &Break, config: &Config, inputs: &Inputs) -> Option<Self> {
        Breakable::load(&edit.file, config, inputs).and_then(|file| file.span(edit)).err()
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::OutOfReach => "name a file of the implementation, relative to `mustcov.toml`",
            Self::NotFound => "give the code exactly as the file has it, with its white space",
            Self::FoundTwice { .. } => "give more of the code around it, so that it stands there once",
            Self::ChangesNothing | Self::EditsATest => {
                "edit the implementation, so that it violates the clause"
            }
        }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfReach => f.write_str("names no text file of the project, or one that git ignores"),
            Self::NotFound => f.write_str("finds nothing to replace"),
            Self::FoundTwice { lines: [first, last] } => {
                write!(f, "finds its code more than once, from line {first} to line {last}")
            }
            Self::ChangesNothing => f.write_str("changes nothing"),
            Self::EditsATest => f.write_str("edits a test"),
        }
    }
}
