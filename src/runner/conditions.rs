//! Whether a condition holds of a repository.

use foldhash::HashMap;
use globset::{GlobBuilder, GlobMatcher};

use crate::config::Config;
use crate::inputs::{Inputs, Kind};
use crate::path::FilePath;
use crate::registry::condition::{Condition, Sign};

/// The repository under audit, with the answers that are known so far.
pub(super) struct Conditions<'a> {
    inputs: &'a Inputs,
    files: &'a [FilePath],
    config: &'a Config,
    known: HashMap<String, Option<bool>>,
}

impl<'a> Conditions<'a> {
    pub fn new(inputs: &'a Inputs, files: &'a [FilePath], config: &'a Config) -> Self {
        Self { inputs, files, config, known: HashMap::default() }
    }

    /// None for a condition that does not exist.
    pub fn holds(&mut self, condition: &Condition) -> Option<bool> {
        if let Some(known) = self.known.get(condition.name()) {
            return *known;
        }
        let holds = match condition {
            Condition::Always => Some(true),
            Condition::BuiltIn(_, signs) => Some(signs.iter().any(|sign| self.shows(*sign))),
            Condition::Own(name) => self
                .config
                .conditions
                .get(name)
                .map(|globs| self.files.iter().any(|file| globs.matches(file))),
            Condition::Unknown(_) => None,
        };
        self.known.insert(condition.name().to_owned(), holds);
        holds
    }

    fn shows(&self, sign: Sign) -> bool {
        match sign {
            Sign::Folder(folders) => {
                folders.iter().any(|folder| self.inputs.kind(&FilePath::new(folder)) == Some(Kind::Folder))
            }
            Sign::Named(names, depth) => matcher(names).is_some_and(|names| {
                self.files.iter().any(|file| file.parts().take(depth).any(|name| names.is_match(name)))
            }),
            Sign::Holding(glob, words) => matcher(glob).is_some_and(|glob| {
                let mut texts = self
                    .files
                    .iter()
                    .filter(|file| glob.is_match(file.as_str()))
                    .filter_map(|file| self.inputs.consult(file).ok()?.into_text(file).ok());
                texts.any(|decoded| words.iter().all(|word| decoded.text.contains(word)))
            }),
        }
    }
}

fn matcher(glob: &str) -> Option<GlobMatcher> {
    GlobBuilder::new(glob)
        .literal_separator(true)
        .empty_alternates(true)
        .build()
        .ok()
        .map(|glob| glob.compile_matcher())
}
