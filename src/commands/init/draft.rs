//! What goes into a project's first config.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use regex::RegexSet;
use serde::Serialize;

use super::conversion::Conversion;
use super::discover::{FoundRegistry, FoundStandard, Repository};
use super::duvet::{self, CarriedOver, FoundEvidence, FoundLinks, FoundRule, Requirement};
use super::wiring::INSTALLED;
use super::{Discovered, Wiring};
use crate::base::Strength;
use crate::base::finding::{Code, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::base::text::words;
use crate::commands::new::Scaffold;
use crate::config::{BuiltIn, BuiltInExclusion, Container, Keywords, StandardConfig, Syntax};
use crate::files::Inputs;
use crate::markup::Section;
use crate::sources::Sources;
use crate::sources::standard::{Clause, Part, Placement, Reason, StandardDocument, Standards};

/// What the repository's files show.
#[derive(Serialize)]
pub struct Draft {
    /// What starts mustcov, where that is not its bare name.
    command: Option<&'static str>,
    standards: Vec<FoundStandard>,
    pub conversions: Vec<Conversion>,
    rules: Vec<FoundRule>,
    /// What Duvet lists as requirements, though it has no keyword.
    #[serde(skip)]
    requirements: Vec<Requirement>,
    keywords: Vec<String>,
    /// Whether those are RFC 2119's seven.
    has_all_keywords: bool,
    /// Duvet tracks every level, but the first question is about the MUSTs.
    gate_level: Option<Strength>,
    registries: Vec<FoundRegistry>,
    decisions: Option<FilePath>,
    evidence: Vec<FoundEvidence>,
    links: FoundLinks,
    pages: Vec<&'static str>,
    /// What could not be carried over, for the user.
    #[serde(skip)]
    notes: Vec<String>,
    #[serde(skip)]
    seen: Discovered,
}

/// What only a first reading shows, such as what the config has to tolerate for the gate to pass today.
#[derive(Default, Serialize)]
pub struct Baseline {
    pub unreviewed: usize,
    /// The errors that the project starts with, and how many of each.
    pub ceilings: BTreeMap<Code, usize>,
    pub histories: Vec<History>,
}

#[derive(Serialize)]
struct Variables<'a> {
    #[serde(flatten)]
    draft: &'a Draft,
    #[serde(flatten)]
    baseline: &'a Baseline,
}

const NAME_THE_STANDARD: &str =
    "name it, as in `mustcov init docs/spec.md`; for other keywords, add `--keywords must,shall`";

impl Draft {
    pub fn discover(
        inputs: &Inputs,
        given: &[FilePath],
        conversions: Vec<Conversion>,
        keywords: Option<&Keywords>,
        wiring: &Wiring,
    ) -> Result<Self> {
        let repository = Repository::list(inputs)?;
        let all_seven = Keywords::default().widened();
        let CarriedOver { standards: of_duvet, documents, evidence, links, requirements, notes } =
            duvet::carry_over(&repository, inputs, given, keywords.unwrap_or(&all_seven))?;
        let follows_duvet = keywords.is_none() && !evidence.is_empty();
        let keywords = if follows_duvet { Some(&all_seven) } else { keywords };
        let tracked = keywords.cloned().unwrap_or_default();
        let others: Vec<FilePath> = given.iter().filter(|path| !documents.contains(path)).cloned().collect();
        let mut named = of_duvet;
        let (copies, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|path| conversions.iter().any(|copy| copy.path == *path));
        named.extend(
            copies.iter().map(FoundStandard::at).chain(repository.given_standards(&others, &tracked)),
        );
        let seen = Discovered {
            documents: if named.is_empty() { repository.surveys(&tracked) } else { Vec::new() },
            keywords: tracked,
            registry_files: repository.registry_files().collect(),
            decision_folders: repository.decision_folders().collect(),
        };
        let standards = if named.is_empty() { FoundStandard::among(&seen.documents) } else { named };
        let registries = repository.registries();
        if standards.is_empty() && registries.is_empty() {
            let mut help = notes;
            help.extend(seen.notes_without_project());
            help.push(NAME_THE_STANDARD.to_owned());
            return Err(Refusal::new("found no document with MUST clauses here", help.join("\n")));
        }
        Ok(Self {
            command: Some(wiring.command()).filter(|command| *command != INSTALLED),
            pages: pages(&standards, &registries),
            standards,
            conversions,
            rules: Vec::new(),
            requirements,
            keywords: keywords.into_iter().flat_map(Keywords::iter).map(ToString::to_string).collect(),
            has_all_keywords: keywords == Some(&all_seven),
            gate_level: follows_duvet.then_some(Strength::Must),
            registries,
            decisions: repository.decisions(),
            evidence,
            links,
            notes,
            seen,
        })
    }

    /// All that the user should know about what the project does not read.
    pub fn all_notes(&self, sources: &Sources) -> Vec<String> {
        [self.notes.clone(), self.seen.notes(sources)].concat()
    }

    /// Gives a `[[standard.rule]]` to each of Duvet's requirements that is no clause yet. Returns whether there are any.
    pub fn add_rules(&mut self, standards: &Standards) -> bool {
        self.rules = duvet::rules(&self.requirements, standards, &self.standard_paths());
        !self.rules.is_empty()
    }

    pub fn standard_paths(&self) -> Vec<&str> {
        self.standards.iter().map(|standard| standard.path.as_str()).collect()
    }

    pub fn config(&self, baseline: &Baseline) -> Result<String> {
        Scaffold::Config.render(Variables { draft: self, baseline })
    }
}

fn pages(standards: &[FoundStandard], registries: &[FoundRegistry]) -> Vec<&'static str> {
    let mut pages = Vec::new();
    if !standards.is_empty() {
        pages.push(BuiltIn::StandardCoverage.name());
    }
    if !registries.is_empty() {
        pages.push(BuiltIn::AuditMaster.name());
    }
    if registries.iter().any(FoundRegistry::has_playbooks) {
        pages.push(BuiltIn::ImplementMaster.name());
    }
    pages
}

// How a document states its rules.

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

// Version histories and changelogs, whose keywords tell of rules and state none.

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

pub fn histories(standards: &Standards, tables: &[&str]) -> Vec<History> {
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
