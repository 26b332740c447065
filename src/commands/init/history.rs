//! Version histories and changelogs, whose keywords tell of rules and state none.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::RegexSet;
use serde::Serialize;

use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::config::Container;
use crate::markup::{Document, Section};
use crate::sources::standard::{Clause, StandardDocument, Standards};

/// The title of a history, and how one of its entries opens.
static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let title = r"(?i)^(?:change ?logs?|changes|history|release notes|history of changes|(?:version|revision|document|change) (?:history|log)|(?:summary of |list of |major |substantive )?changes (?:since|from|between) .*|what's new.*)$";
    let entry = r"(?i)^\W*(?:v|version |revision |draft )\d+(?:\.\d+)+(?: \([^)]*\))?:";
    RegexSet::new([title, entry]).unwrap_or_default()
});
const TITLE: usize = 0;
const ENTRY: usize = 1;
/// So many characters tell a sentence of the history from the others.
const OPENING: usize = 30;

/// Clauses that seem to be history, and the selectors of an exclusion for them.
#[derive(Serialize)]
pub struct History {
    /// The position of its `[[standard]]` in the config.
    pub table: usize,
    #[serde(flatten)]
    selector: Selector,
    /// How each of its sentences opens, where the other selectors would take in more than the history.
    text: Option<String>,
    #[serde(skip)]
    pub note: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
enum Selector {
    File {
        file: FilePath,
    },
    Section {
        section: String,
    },
    /// They stand in a section that is about something else, as under the document's title.
    Entries {
        section: String,
        block: Option<&'static str>,
    },
}

pub fn histories(standards: &Standards, tables: &[&str]) -> Vec<History> {
    let mut found: BTreeMap<(usize, Selector), Vec<&Clause>> = BTreeMap::new();
    for (index, document) in standards.documents.iter_enumerated() {
        let path = standards.standard_of(index).settings.path.as_path();
        let Some(table) = tables.iter().position(|known| FilePath::new(known) == *path) else { continue };
        let entries = blocks_with_entries(&document.content);
        for clause in &standards.clauses[document.clauses.clone()] {
            if let Some(selector) = selector(clause, document, path, &entries) {
                found.entry((table, selector)).or_default().push(clause);
            }
        }
    }
    let histories = found.into_iter().filter_map(|((table, selector), clauses)| {
        let first = clauses.first()?;
        let place = standards.source(first.document).place(first.span.clone());
        let note = format!(
            "what looks like a version history has {}, from {place} on; the config has a commented exclusion for it",
            count(clauses.len(), "clause")
        );
        let text = matches!(selector, Selector::Entries { .. }).then(|| openings(&clauses));
        Some(History { table, selector, text, note })
    });
    histories.collect()
}

fn is(pattern: usize, text: &str) -> bool {
    PATTERNS.matches(text).matched(pattern)
}

/// The source of each outermost block, such as a quotation or a list, in which a paragraph opens as an entry does.
fn blocks_with_entries(document: &Document) -> Vec<Range<usize>> {
    let outermost = document.siblings(document.all_blocks());
    let with_entry = outermost.filter(|block| {
        document.blocks[document.subtree(*block)].iter().any(|inner| is(ENTRY, &document.text[inner.text]))
    });
    with_entry.map(|block| document.blocks[block].source.clone()).collect()
}

fn selector(
    clause: &Clause,
    document: &StandardDocument,
    glob: &FilePath,
    entries: &[Range<usize>],
) -> Option<Selector> {
    let pattern = |section: &Section| format!("^{}$", regex::escape(&section.heading));
    let file = document.source.path();
    if file != glob && is(TITLE, &file.stem().replace(['-', '_'], " ")) {
        return Some(Selector::File { file: file.clone() });
    }
    if let Some(section) = clause.section.lineage().filter(|section| is(TITLE, &section.title)).last() {
        return Some(Selector::Section { section: pattern(section) });
    }
    let start = clause.span.start;
    let within = document.content.blocks[document.content.block_at(start)?].within;
    let containers = [(Container::Quote, "quote"), (Container::List, "list"), (Container::Table, "table")];
    let block = containers.into_iter().find(|(container, _)| within.holds(*container)).map(|(_, name)| name);
    let next = entries.get(entries.partition_point(|entry| entry.end <= start));
    let is_entry = next.is_some_and(|entry| entry.contains(&start))
        || clause.wording.context.iter().any(|stem| is(ENTRY, stem));
    is_entry.then(|| Selector::Entries { section: pattern(&clause.section), block })
}

fn openings(clauses: &[&Clause]) -> String {
    let opening =
        |clause: &&Clause| regex::escape(&String::from_iter(clause.wording.text.chars().take(OPENING)));
    let mut all = Vec::from_iter(clauses.iter().map(opening));
    all.dedup();
    format!("^({})", all.join("|"))
}
