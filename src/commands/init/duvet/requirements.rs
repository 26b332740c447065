//! Duvet's `[[spec]]` quotes that have no keyword, as tables of `[[standard.rule]]`.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::Strength;
use crate::base::path::FilePath;
use crate::coverage::quotes::{Location, Locator};
use crate::sources::evidence::Quote;
use crate::sources::standard::sentence::sentences;
use crate::sources::standard::{Standards, Stretch};

pub struct Requirement {
    pub quote: Quote,
    pub level: Strength,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct FoundRule {
    /// The position of its `[[standard]]` in the config.
    table: usize,
    #[serde(skip)]
    at: (FilePath, usize),
    section: Option<String>,
    text: String,
    level: Strength,
}

/// One for each sentence that is quoted, and that is no clause already. `tables` are the paths of the standards.
pub fn rules(requirements: &[Requirement], standards: &Standards, tables: &[&str]) -> Vec<FoundRule> {
    let locator = Locator::new(standards);
    let exactly = |text: &str| format!("^{}$", regex::escape(text));
    let mut rules = BTreeSet::new();
    for Requirement { quote, level } in requirements {
        let Location::At(document, source, _) = locator.locate(quote) else { continue };
        let file = document.source.path();
        let mut of_its = standards.standards.iter().filter(|standard| standard.settings.matches(file));
        let table = of_its.find_map(|standard| {
            tables.iter().position(|known| FilePath::new(known) == *standard.settings.path.as_path())
        });
        let clauses = &standards.clauses[document.clauses.clone()].raw;
        let is_clause =
            clauses.iter().any(|clause| clause.span.start < source.end && source.start < clause.span.end);
        let Some(table) = table.filter(|_| !is_clause) else { continue };
        let content = &document.content;
        let quoted = content.text_from(source);
        for (block, _) in Stretch::Text(quoted).pieces(content) {
            let all = sentences(content, content.blocks[block].text).into_iter();
            for sentence in all.filter(|sentence| sentence.start < quoted.end && quoted.start < sentence.end)
            {
                let start = content.source_of(sentence).start;
                let section = content.section_at(start).map(|section| exactly(&section.heading));
                let text = exactly(&content.text[sentence]);
                rules.insert(FoundRule { table, at: (file.clone(), start), section, text, level: *level });
            }
        }
    }
    rules.into_iter().collect()
}
