//! From documents to clauses, with every keyword accounted for.

mod account;
mod clauses;
mod exclude;
mod id;
mod mention;
mod scan;
mod sentence;
mod stem;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
pub use id::fresh_ids;
use serde::Serialize;

use crate::config::{BuiltInExclusion, Config, StandardConfig, Syntax};
use crate::document::Section;
use crate::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::inputs::{Ignored, Inputs};
use crate::parallel;
use crate::path::FilePath;
use crate::text::phrase::{count, list};
use crate::vocabulary::{Disposition, Strength, Text, Wording};

/// The version of the rules that cut clauses. Any change to a clause's boundaries or wording has to raise it.
pub const READER: i64 = 1;

/// All of a project's standards. The lists are in document order, and point into each other by index.
#[derive(Default)]
pub struct Standards {
    pub standards: Vec<Standard>,
    pub documents: Vec<StandardDocument>,
    pub clauses: Vec<Clause>,
    pub tokens: Vec<Token>,
    pub exclusions: Vec<Exclusion>,
}

pub struct Standard {
    pub name: String,
    pub version: Option<String>,
    pub keywords: Vec<Text>,
    pub documents: Range<usize>,
    pub account: Account,
}

pub struct StandardDocument {
    pub source: Arc<Source>,
    pub syntax: Syntax,
    /// The address by which annotations may name it.
    pub url: Option<String>,
    pub sections: Vec<Arc<Section>>,
    /// The source of its page headers and footers.
    pub furniture: Vec<Range<usize>>,
    pub clauses: Range<usize>,
    pub tokens: Range<usize>,
}

pub struct Clause {
    pub document: usize,
    /// The source of its text.
    pub span: Range<usize>,
    pub section: Arc<Section>,
    pub wording: Wording,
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
    pub document: usize,
    pub offset: usize,
    pub keyword: Text,
    pub negated: bool,
    pub strength: Strength,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Clause(usize),
    Excluded(usize),
    Unreconciled,
}

/// An excluded sentence or, outside prose, an excluded line.
pub struct Exclusion {
    pub document: usize,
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
    let (mut standards, mut findings, mut seen) = (Standards::default(), Vec::new(), HashSet::default());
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
        let sources = paths.iter().map(|path| inputs.required(path)).collect::<Result<Vec<_>>>()?;
        let used = standards.add(settings, &sources, &mut findings)?;
        for (_, rule) in settings.exclude.iter().enumerate().filter(|(index, _)| !used.contains(index)) {
            let message = format!("the exclusion `{}` matches no keyword", *rule.reason);
            findings.push(Finding::new(Code::UnusedExclusion, config.place(&rule.reason), message));
        }
        if let (Some(pattern), Some(Standard { version: None, .. })) =
            (&settings.version, standards.standards.last())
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
        let readings = parallel::map(sources, 2, |source| account::read(source, settings));
        let (first_document, first_clause, first_token) =
            (self.documents.len(), self.clauses.len(), self.tokens.len());
        let mut used = HashSet::default();
        for reading in readings {
            let mut reading = reading?;
            findings.append(&mut reading.findings);
            used.extend(reading.used_rules.iter().copied());
            reading.document.url = url_of(settings, reading.document.source.path());
            self.append(reading);
        }
        let account = Account::of(&self.tokens[first_token..]);
        let keywords: Vec<Text> = settings.keywords.iter().map(|keyword| keyword.word.clone()).collect();
        if let (Some(first), true) = (sources.first(), self.clauses.len() == first_clause) {
            findings.push(no_clauses(first, sources, account, &keywords));
        }
        let version = settings.version.as_ref().and_then(|pattern| {
            let found = sources.iter().find_map(|source| pattern.captures(source.text()))?;
            Some(found.get(1).or(found.get(0))?.as_str().to_owned())
        });
        let name = settings.name.clone().unwrap_or_else(|| settings.path.to_string());
        self.standards.push(Standard {
            name,
            version,
            keywords,
            documents: first_document..self.documents.len(),
            account,
        });
        Ok(used)
    }

    pub fn account(&self) -> Account {
        Account::of(&self.tokens)
    }

    pub fn source(&self, document: usize) -> &Arc<Source> {
        &self.documents[document].source
    }

    pub fn file_of(&self, clause: &Clause) -> &FilePath {
        self.source(clause.document).path()
    }

    pub fn place_of(&self, clause: &Clause) -> Place {
        self.source(clause.document).place(clause.span.clone())
    }

    fn append(&mut self, reading: account::Reading) {
        let (document, clauses, tokens, exclusions) =
            (self.documents.len(), self.clauses.len(), self.tokens.len(), self.exclusions.len());
        self.clauses.extend(reading.clauses.into_iter().map(|clause| Clause { document, ..clause }));
        self.exclusions
            .extend(reading.exclusions.into_iter().map(|exclusion| Exclusion { document, ..exclusion }));
        self.tokens.extend(reading.tokens.into_iter().map(|token| {
            let placement = match token.placement {
                Placement::Clause(index) => Placement::Clause(clauses + index),
                Placement::Excluded(index) => Placement::Excluded(exclusions + index),
                Placement::Unreconciled => Placement::Unreconciled,
            };
            Token { document, placement, ..token }
        }));
        let (clauses, tokens) = (clauses..self.clauses.len(), tokens..self.tokens.len());
        self.documents.push(StandardDocument { clauses, tokens, ..reading.document });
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
    Some(
        path.below(&settings.path.base())
            .map_or_else(|| url.clone(), |rest| format!("{}/{rest}", url.trim_end_matches('/'))),
    )
}

fn no_clauses(first: &Arc<Source>, sources: &[Arc<Source>], account: Account, keywords: &[Text]) -> Finding {
    let subject = if sources.len() == 1 {
        format!("`{}` holds", first.path())
    } else {
        format!("these {} hold", count(sources.len(), "document"))
    };
    let message = format!("{subject} no clause with {}", list(keywords));
    let sighting = |words: &[&'static str]| {
        sources.iter().find_map(|source| {
            let word = crate::text::words(source.text()).find(|word| words.contains(word))?;
            Some((source.place_of(word), word.to_owned()))
        })
    };
    let (place, help) = if account.raw > 0 {
        let help = "every keyword is excluded; to count some, name their reason in `include` or `--include`";
        (first.place(0..0), help.to_owned())
    } else if let Some((place, word)) = sighting(&["SHOULD", "MAY", "RECOMMENDED", "OPTIONAL"]) {
        (
            place,
            format!(
                "to track `{word}` and the like, use `--keywords all`, or `keywords = \"all\"` in the config"
            ),
        )
    } else if let Some((place, word)) = sighting(&["must", "shall", "Must", "Shall"]) {
        (
            place,
            format!(
                "keywords match in the case given: try `--keywords {word}`, or `keywords = [\"{word}\"]` in the config"
            ),
        )
    } else {
        (first.place(0..0), Code::NoClauses.remedy().to_owned())
    };
    Finding::new(Code::NoClauses, place, message).help(help)
}
