//! From documents to clauses, with every keyword accounted for.

mod account;
mod clauses;
mod draft;
mod exclude;
mod footprint;
mod id;
mod limit;
mod lookalike;
mod mention;
mod no_clauses;
mod reading;
mod scan;
mod sentence;
mod stem;
#[cfg(test)]
mod tests;
mod tokens;
mod widened;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
pub use footprint::{Footprint, Stretch};
pub use id::{fresh_ids, ids};
pub use sentence::split as sentences;
use serde::Serialize;

use self::limit::Budget;
use crate::config::{BuiltInExclusion, Config, StandardConfig};
use crate::document::{Document, Section};
use crate::finding::{Code, Finding, Refusal, Result, Source};
use crate::index::TiVec;
use crate::inputs::{Ignored, Inputs};
use crate::path::FilePath;
use crate::vocabulary::{
    ClauseIndex, Disposition, DocumentIndex, ExclusionIndex, Strength, Text, TokenIndex, Wording,
};

/// The version of the rules that cut clauses. Any change to a clause's boundaries or wording has to raise it.
pub const READER: i64 = 1;

/// All of a project's standards. The lists are in document order, and point into each other by index.
#[derive(Default)]
pub struct Standards {
    pub standards: Vec<Standard>,
    pub documents: TiVec<DocumentIndex, StandardDocument>,
    pub clauses: TiVec<ClauseIndex, Clause>,
    pub tokens: TiVec<TokenIndex, Token>,
    pub exclusions: TiVec<ExclusionIndex, Exclusion>,
    budget: Budget,
}

pub struct Standard {
    pub name: String,
    pub version: Option<String>,
    pub keywords: Vec<Text>,
    pub documents: Range<DocumentIndex>,
    pub account: Account,
}

pub struct StandardDocument {
    pub source: Arc<Source>,
    pub content: Document,
    /// The address by which annotations may name it.
    pub url: Option<String>,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A sentence with keywords of its own.
    Sentence,
    /// A bullet or a row that is bound only by the keyword above it.
    Governed,
    ListStem,
    TableHeader,
}

pub struct Token {
    pub document: DocumentIndex,
    pub offset: usize,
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

/// `raw` is the sum of the other three, settled position by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Account {
    pub raw: usize,
    pub in_clauses: usize,
    pub excluded: usize,
    pub unreconciled: usize,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Standards, Vec<Finding>)> {
    let mut standards = Standards::default();
    let mut findings = Vec::new();
    let mut seen = HashSet::default();
    for settings in &config.standard {
        let paths = config.find(inputs, &settings.path, &settings.skip, Ignored::Listed)?;
        if let Some(twice) = paths.iter().find(|path| !seen.insert((*path).clone())) {
            let message = format!("`{twice}` is part of two standards");
            return Err(Refusal::at(
                config.place(&settings.path),
                message,
                "leave it out of one with `skip`",
            ));
        }
        let sources = inputs.read_found(&paths)?;
        let used = standards.add(settings, &sources, &mut findings)?;
        for (_, rule) in settings.exclude.iter().enumerate().filter(|(index, _)| !used.contains(index)) {
            let message = format!("the exclusion `{}` matches no keyword", *rule.reason);
            findings.push(Finding::new(Code::UnusedExclusion, config.place(&rule.reason), message));
        }
        if let Some(pattern) = &settings.version
            && standards.standards.last().is_some_and(|standard| standard.version.is_none())
        {
            let message = format!("this pattern finds no version in `{}`", *settings.path);
            findings.push(Finding::new(Code::MissingVersion, config.place(pattern), message));
        }
    }
    Ok((standards, findings))
}

impl Standards {
    /// Reads documents as one standard. Returns the indices of the exclusion rules that matched.
    pub fn add(
        &mut self,
        settings: &StandardConfig,
        sources: &[Arc<Source>],
        findings: &mut Vec<Finding>,
    ) -> Result<HashSet<usize>> {
        let first_document = self.documents.next_key();
        let first_clause = self.clauses.len();
        let first_token = self.tokens.next_key();
        let mut used = HashSet::default();
        for reading in reading::read_all(sources, settings, &self.budget)? {
            used.extend(reading.used_rules.iter().copied());
            findings.extend(self.settle(reading, settings));
        }
        let account = Account::of(&self.tokens[first_token..].raw);
        let keywords: Vec<Text> = settings.keywords.iter().map(|keyword| keyword.word.clone()).collect();
        if self.clauses.len() == first_clause {
            findings.extend(no_clauses::finding(sources, account, &keywords));
        }
        let version = version_of(settings, sources);
        let name = settings.name.clone().unwrap_or_else(|| settings.path.to_string());
        self.standards.push(Standard {
            name,
            version,
            keywords,
            documents: first_document..self.documents.next_key(),
            account,
        });
        Ok(used)
    }

    pub fn account(&self) -> Account {
        Account::of(&self.tokens.raw)
    }

    pub fn source(&self, document: DocumentIndex) -> &Arc<Source> {
        &self.documents[document].source
    }

    /// The position of a document's standard, here and in the config.
    pub fn standard_of(&self, document: DocumentIndex) -> usize {
        self.standards.partition_point(|standard| standard.documents.end <= document)
    }

    pub fn file_of(&self, clause: &Clause) -> &FilePath {
        self.source(clause.document).path()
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
        self.offset..self.offset + self.keyword.len()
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
