//! How a document states its rules.

use std::sync::Arc;

use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::base::text::words;
use crate::config::{BuiltInExclusion, Keywords, StandardConfig, Syntax};
use crate::sources::standard::{Part, Placement, Reason, StandardDocument, Standards};

/// Unlike "must", this word is rare in prose that states no rule.
const SHALL: &str = "shall";

pub struct Survey {
    pub path: FilePath,
    pub clauses: usize,
    pub keywords_in_headings: usize,
    /// How often it says "shall" in lower case, if that is no keyword.
    pub untracked_shalls: usize,
}

impl Survey {
    /// A document that is past a limit has no clauses.
    pub fn of_file(source: Arc<Source>, keywords: &Keywords, syntax: Option<Syntax>) -> Self {
        let path = source.path().clone();
        let settings =
            StandardConfig { keywords: keywords.clone(), syntax, ..StandardConfig::for_path(path.clone()) };
        let mut standards = Standards::default();
        // Most files of a large repository hold no keyword, and need no parsing.
        if keywords.iter().any(|keyword| source.text().contains(&*keyword.word))
            && let Ok(part) = Part::alone(Arc::clone(&source), &settings)
            && standards.add(&settings, &[part], &mut Vec::new()).is_ok()
            && let Some(document) = standards.documents.first()
        {
            return Self::of_document(document, &standards, keywords);
        }
        Self {
            path,
            clauses: 0,
            keywords_in_headings: 0,
            untracked_shalls: untracked_shalls(&source, keywords),
        }
    }

    pub fn of_document(document: &StandardDocument, standards: &Standards, keywords: &Keywords) -> Self {
        let heading = Reason::BuiltIn(BuiltInExclusion::Heading);
        let in_headings = standards.tokens[document.tokens.clone()].iter().filter(|token| {
            matches!(token.placement, Placement::Excluded(index) if standards.exclusions[index].reason == heading)
        });
        Self {
            path: document.source.path().clone(),
            clauses: standards.clauses[document.clauses.clone()].len(),
            keywords_in_headings: in_headings.count(),
            untracked_shalls: untracked_shalls(&document.source, keywords),
        }
    }
}

fn untracked_shalls(source: &Source, keywords: &Keywords) -> usize {
    if keywords.iter().any(|keyword| *keyword.word == *SHALL) || !source.text().contains(SHALL) {
        return 0;
    }
    words(source.text()).filter(|word| *word == SHALL).count()
}
