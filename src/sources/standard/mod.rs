//! From documents to clauses, with every keyword accounted for.

mod account;
mod budget;
mod clauses;
mod exclusions;
mod id;
mod includes;
pub mod keywords;
mod labels;
mod links;
mod load;
#[cfg(test)]
pub mod property_tests;
mod reading;
mod selection;
pub mod sentence;
#[cfg(test)]
pub mod syntax_tests;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Serialize;

use self::budget::Budget;
use crate::base::finding::{Finding, Result, Source};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::base::{
    ClauseIndex, Disposition, DocumentIndex, ExclusionIndex, Label, Strength, Text, TokenIndex, Wording,
};
use crate::config::{BuiltInExclusion, Keywords, StandardConfig};
use crate::files::Bulk;
use crate::markup::{Document, Section};
pub use exclusions::{excluded, selects};
pub use id::{fresh_ids, ids};
pub use includes::{Part, gather, refuse_foreign};
pub use links::{Footprint, Link, Stretch, WHOLE};
pub use load::load;

/// The version of the rules that cut clauses. Any change to a clause's boundaries or wording has to raise it.
pub const READER: i64 = 2;

const OPENING_DOCUMENTS: [&str; 4] = ["readme", "index", "spec", "standard"];
/// A longer glob would be no use as a name.
const LONGEST_NAME: usize = 60;

/// All of a project's standards. The lists are in document order, and point into each other by index.
#[derive(Default)]
pub struct Standards {
    pub standards: Vec<Standard>,
    pub documents: TiVec<DocumentIndex, StandardDocument>,
    pub clauses: TiVec<ClauseIndex, Clause>,
    pub tokens: TiVec<TokenIndex, Token>,
    pub exclusions: TiVec<ExclusionIndex, Exclusion>,
    /// The documents that may be quoted, but have no clauses.
    pub untracked: Vec<StandardDocument>,
    /// The labels of rules whose keywords are not tracked, and where each is given.
    pub other_labels: Vec<(Label, DocumentIndex, usize)>,
    budget: Budget,
    bulk: Bulk,
}

pub struct Standard {
    pub name: String,
    pub version: Option<String>,
    pub keywords: Vec<Text>,
    pub settings: Arc<StandardConfig>,
    /// How each of its documents was read.
    pub parts: Vec<Part>,
    pub documents: Range<DocumentIndex>,
    pub clauses: Range<ClauseIndex>,
    pub account: Account,
}

pub struct StandardDocument {
    pub source: Arc<Source>,
    pub content: Document,
    /// The address by which annotations may name it.
    pub url: Option<String>,
    /// Each file that includes it, with the offset at which that does.
    pub included_at: Vec<(FilePath, usize)>,
    pub clauses: Range<ClauseIndex>,
    pub tokens: Range<TokenIndex>,
}

pub struct Clause {
    pub document: DocumentIndex,
    /// The source of its text.
    pub span: Range<usize>,
    pub section: Arc<Section>,
    pub wording: Wording,
    /// None if it was cut from what is no prose, such as code.
    pub footprint: Option<Footprint>,
    pub strength: Strength,
    /// Whether its strongest keyword is negated.
    pub negated: bool,
    pub shape: Shape,
    pub label: Option<Label>,
    /// The offset of the source at which its label is given. All clauses of one rule have the same.
    pub labelled_at: usize,
    /// The id by which `[[standard.rule]]` selects it, and the offset at which that is given.
    pub selected_by: Option<(usize, Text)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A sentence with keywords of its own.
    Sentence,
    /// A bullet or a row that is bound only by the keyword above it, or words that `[[standard.rule]]` selects.
    Governed,
    ListStem,
    TableHeader,
}

pub struct Token {
    pub document: DocumentIndex,
    pub offset: usize,
    /// Past the keyword, or past the reference that stands for it.
    pub end: usize,
    pub keyword: Text,
    pub negated: bool,
    pub strength: Strength,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Clause(ClauseIndex),
    Excluded(ExclusionIndex),
    Unreconciled,
}

/// An excluded sentence or, outside prose, an excluded line.
pub struct Exclusion {
    pub document: DocumentIndex,
    /// The source of its first keyword.
    pub span: Range<usize>,
    pub section: Arc<Section>,
    pub reason: Reason,
    pub text: Text,
    pub tokens: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    BuiltIn(BuiltInExclusion),
    Configured(Text),
}

/// The positions of those of a standard's exclusions and rules that select anything.
#[derive(Default)]
pub struct Used {
    exclusions: HashSet<usize>,
    rules: HashSet<usize>,
}

/// `raw` is the sum of the other three, settled position by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Account {
    pub raw: usize,
    pub in_clauses: usize,
    pub excluded: usize,
    pub unreconciled: usize,
}

impl Standards {
    /// Reads documents as one standard, or as a separate one each.
    pub fn add(
        &mut self,
        settings: &StandardConfig,
        parts: &[Part],
        findings: &mut Vec<Finding>,
    ) -> Result<Used> {
        let mut used = Used::default();
        let shared = Arc::new(settings.clone());
        parts.iter().try_for_each(|part| self.bulk.add(&part.source))?;
        let mut readings = reading::read_all(parts, settings, &self.budget)?.into_iter();
        for parts in parts.chunk_by(|_, next| next.is_included() || !settings.separate) {
            let sources: Vec<_> = parts.iter().map(|part| Arc::clone(&part.source)).collect();
            let first_document = self.documents.next_key();
            let first_clause = self.clauses.next_key();
            let first_token = self.tokens.next_key();
            for (part, reading) in parts.iter().zip(readings.by_ref()) {
                used.exclusions.extend(&reading.used.exclusions);
                used.rules.extend(&reading.used.rules);
                findings.extend(self.settle(reading, part, settings));
            }
            if settings.label.is_some() || !settings.rule.is_empty() {
                self.add_labels(first_document, settings);
            }
            let standard = Standard {
                name: name_of(settings, &self.documents[first_document..].raw, parts),
                version: version_of(settings, &sources),
                keywords: settings.keywords.iter().map(|keyword| keyword.word.clone()).collect(),
                settings: Arc::clone(&shared),
                parts: parts.to_vec(),
                documents: first_document..self.documents.next_key(),
                clauses: first_clause..self.clauses.next_key(),
                account: Account::of(&self.tokens[first_token..].raw),
            };
            if standard.clauses.is_empty() {
                findings.extend(load::no_clauses(&sources, standard.account, &standard.keywords));
            }
            self.standards.push(standard);
        }
        Ok(used)
    }

    pub fn account(&self) -> Account {
        Account::of(&self.tokens.raw)
    }

    pub fn source(&self, document: DocumentIndex) -> &Arc<Source> {
        &self.documents[document].source
    }

    pub fn standard_of(&self, document: DocumentIndex) -> &Standard {
        &self.standards[self.standards.partition_point(|standard| standard.documents.end <= document)]
    }

    /// A clause's own keywords, in order.
    pub fn keywords_of(&self, index: ClauseIndex) -> impl Iterator<Item = &Token> {
        let Clause { document, span, .. } = &self.clauses[index];
        let tokens = &self.tokens[self.documents[*document].tokens.clone()].raw;
        let onward = &tokens[tokens.partition_point(|token| token.offset < span.start)..];
        let within = onward.iter().take_while(|token| token.offset < span.end);
        within.filter(move |token| token.placement == Placement::Clause(index))
    }

    pub fn file_of(&self, clause: &Clause) -> &FilePath {
        self.source(clause.document).path()
    }
}

impl StandardDocument {
    /// A file on its own that has no clauses, and no address.
    pub fn untracked(content: Document) -> Self {
        Self {
            source: Arc::clone(&content.source),
            content,
            url: None,
            included_at: Vec::new(),
            clauses: 0.into()..0.into(),
            tokens: 0.into()..0.into(),
        }
    }
}

impl Clause {
    /// The words before each of its keywords and of its stems' keywords, and each stem that has none.
    pub fn subjects(&self, tracked: &Keywords) -> impl Iterator<Item = &str> {
        let before_keywords = |text: &str| {
            let mut done = 0;
            let found = keywords::scan(text, tracked).occurrences.into_iter();
            found.map(|keyword| std::mem::replace(&mut done, keyword.end)..keyword.offset).collect::<Vec<_>>()
        };
        let Wording { context, text, .. } = &self.wording;
        let mut subjects: Vec<&str> = before_keywords(text).into_iter().map(|bytes| &text[bytes]).collect();
        for stem in context {
            let before = before_keywords(stem);
            subjects.extend(before.is_empty().then_some(&**stem));
            subjects.extend(before.into_iter().map(|bytes| &stem[bytes]));
        }
        subjects.into_iter().map(str::trim)
    }
}

impl Shape {
    /// The disposition that structure alone gives.
    pub fn disposition(self) -> Option<Disposition> {
        match self {
            Self::ListStem => Some(Disposition::ListStem),
            Self::TableHeader => Some(Disposition::TableHeader),
            Self::Sentence | Self::Governed => None,
        }
    }
}

impl Token {
    pub fn span(&self) -> Range<usize> {
        self.offset..self.end
    }
}

impl Reason {
    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(built_in) => built_in.name(),
            Self::Configured(reason) => reason,
        }
    }
}

impl Account {
    fn of(tokens: &[Token]) -> Self {
        let mut account = Self { raw: tokens.len(), ..Self::default() };
        for token in tokens {
            match token.placement {
                Placement::Clause(_) => account.in_clauses += 1,
                Placement::Excluded(_) => account.excluded += 1,
                Placement::Unreconciled => account.unreconciled += 1,
            }
        }
        account
    }
}

/// Several documents have the title of the one that opens them, if there is such a one.
fn name_of(settings: &StandardConfig, documents: &[StandardDocument], parts: &[Part]) -> String {
    let documents = if parts.iter().skip(1).all(|part| part.is_included()) {
        documents.get(..1).unwrap_or_default()
    } else {
        documents
    };
    let is_opening = |document: &&StandardDocument| {
        let stem = document.source.path().stem().to_lowercase();
        let is_at_the_top = document.source.path().folder() == settings.path.base();
        documents.len() == 1 || (is_at_the_top && OPENING_DOCUMENTS.contains(&stem.as_str()))
    };
    let titled = documents.iter().find(is_opening);
    match (&settings.name, titled.and_then(|document| document.content.title()), documents) {
        (Some(name), ..) => name.clone(),
        (None, Some(title), _) => title.to_string(),
        (None, None, [only]) if settings.separate => only.source.path().to_string(),
        (None, None, [first, rest @ ..])
            if !rest.is_empty() && settings.path.as_path().as_str().len() > LONGEST_NAME =>
        {
            format!("{} and {}", first.source.path(), count(rest.len(), "other file"))
        }
        (None, None, _) => settings.path.to_string(),
    }
}

/// A standard of several files has the address of their folder.
fn url_of(settings: &StandardConfig, path: &FilePath) -> Option<String> {
    let url = settings.url.as_ref()?;
    Some(match path.below(&settings.path.base()) {
        Some(rest) => format!("{}/{rest}", url.trim_end_matches('/')),
        None => url.clone(),
    })
}

/// The first group of the pattern's first match, or all of the match if it has no group.
fn version_of(settings: &StandardConfig, sources: &[Arc<Source>]) -> Option<String> {
    let pattern = settings.version.as_ref()?;
    let found = sources.iter().find_map(|source| pattern.captures(source.text()))?;
    Some(found.get(1).or(found.get(0))?.as_str().to_owned())
}

// The standards with the sentences that a clause can be demoted to, or promoted from.

impl Standards {
    /// The same sources, read again with all of RFC 2119's keywords, in capitals or not. It opens no file.
    pub fn widened(&self) -> Result<Self> {
        let mut widened = Self::default();
        for standard in &self.standards {
            let keywords = standard.settings.keywords.widened().with_lower_case();
            let settings = StandardConfig { keywords, ..StandardConfig::clone(&standard.settings) };
            widened.add(&settings, &standard.parts, &mut Vec::new())?;
        }
        Ok(widened)
    }
}
