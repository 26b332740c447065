//! Version histories and changelogs, whose keywords tell of rules and state none.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::RegexSet;
use serde::Serialize;

use crate::base::path::FilePath;
use crate::base::text::phrase::count;
use crate::config::Container;
use crate::markup::Section;
use crate::sources::standard::{Clause, StandardDocument, Standards};

/// The title of a history, and how one of its entries opens.
static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let title = r"(?i)^(?:change ?logs?|changes|history|release notes|history of changes|(?:version|revision|document|change) (?:history|log)|(?:summary of |list of |major |substantive )?changes (?:since|from|between) .*|what's new.*)$";
    let entry = r"(?i)^\W*(?:v|version |revision |draft )\d+(?:\.\d+)+(?: \([^)]*\))?:";
    RegexSet::new([title, entry]).unwrap_or_default()
});
const TITLE: usize = 0;
const ENTRY: usize = 1;

/// Clauses that seem to be history, and the selectors of an exclusion for them.
#[derive(Serialize)]
pub struct History {
    /// The position of its `[[standard]]` in the config.
    pub table: usize,
    #[serde(flatten)]
    selector: Selector,
    #[serde(skip)]
    pub note: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
enum Selector {
    File { file: FilePath },
    Section { section: String, block: Option<&'static str> },
}

pub fn find(standards: &Standards, tables: &[&str]) -> Vec<History> {
    let mut found: BTreeMap<(usize, Selector), Vec<&Clause>> = BTreeMap::new();
    for clause in &standards.clauses {
        let path = standards.standard_of(clause.document).settings.path.as_path();
        if let Some(table) = tables.iter().position(|known| FilePath::new(known) == *path)
            && let Some(selector) = selector(clause, &standards.documents[clause.document], path)
        {
            found.entry((table, selector)).or_default().push(clause);
        }
    }
    let histories = found.into_iter().filter_map(|((table, selector), clauses)| {
        let first = clauses.first()?;
        let place = standards.source(first.document).place(first.span.clone());
        let note = format!(
            "what looks like a version history has {}, from {place} on; the config has a commented exclusion for it",
            count(clauses.len(), "clause")
        );
        Some(History { table, selector, note })
    });
    histories.collect()
}

fn selector(clause: &Clause, document: &StandardDocument, glob: &FilePath) -> Option<Selector> {
    let is = |pattern: usize, text: &str| PATTERNS.matches(text).matched(pattern);
    let in_section = |section: &Section, block| Selector::Section {
        section: format!("^{}$", regex::escape(&section.heading)),
        block,
    };
    let file = document.source.path();
    if file != glob && is(TITLE, &file.stem().replace(['-', '_'], " ")) {
        return Some(Selector::File { file: file.clone() });
    }
    if let Some(section) = clause.section.lineage().filter(|section| is(TITLE, &section.title)).last() {
        return Some(in_section(section, None));
    }
    let paragraph = document.content.block_at(clause.span.start)?;
    let within = document.content.blocks[paragraph].within;
    let containers = [(Container::Quote, "quote"), (Container::List, "list"), (Container::Table, "table")];
    let block = containers.into_iter().find(|(container, _)| within.holds(*container)).map(|(_, name)| name);
    let opens_as_entry = |text: &str| is(ENTRY, text);
    let is_entry = opens_as_entry(document.content.text_of(paragraph))
        || clause.wording.context.iter().any(|stem| opens_as_entry(stem));
    is_entry.then(|| in_section(&clause.section, block))
}
