//! What code and tests say about clauses: comments, Duvet's annotations, and test results.

mod comments;
mod duvet;
mod duvet_toml;
pub mod junit;

use std::sync::Arc;

use memchr::memmem::Finder;
use serde::Serialize;

use crate::config::{Config, DuvetType, EvidenceConfig, EvidenceKind};
use crate::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::inputs::{Decoded, Encoding, Ignored, Inputs, decode, unify_newlines};
use crate::parallel;
use crate::path::FilePath;
use crate::vocabulary::ClauseId;

pub struct Annotation {
    pub kind: Claim,
    /// Its first line.
    pub place: Place,
    pub target: Target,
    pub reason: Option<String>,
}

/// What an annotation says of its clauses. The first in this order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Todo,
    Tests,
    Implements,
    Exception,
}

pub enum Target {
    Id(ClauseId),
    /// An empty quote only links to the section.
    Quote {
        document: String,
        section: Option<String>,
        quote: String,
    },
}

/// What one file holds.
#[derive(Default)]
pub struct Found {
    pub annotations: Vec<Annotation>,
    pub findings: Vec<Finding>,
}

/// One `[[evidence]]` table, ready to search files.
struct Scanner<'a> {
    settings: &'a EvidenceConfig,
    prefixes: [&'a str; 2],
    /// A file without any of these bytes need not be decoded.
    markers: Vec<Finder<'a>>,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Vec<Annotation>, Vec<Finding>)> {
    let mut all = Found::default();
    for settings in &config.evidence {
        all.append(scan(
            settings,
            &config.find(inputs, &settings.path, &settings.skip, Ignored::Skipped)?,
            inputs,
        )?);
    }
    // Where globs overlap, a file is read twice.
    if config.evidence.len() > 1 {
        let key = |place: &Place| (place.file().clone(), place.line(), place.column());
        all.annotations.sort_by_cached_key(|annotation| key(&annotation.place));
        all.annotations.dedup_by_key(|annotation| key(&annotation.place));
        all.findings.sort_by_cached_key(|finding| key(&finding.place));
        all.findings.dedup_by_key(|finding| key(&finding.place));
    }
    Ok((all.annotations, all.findings))
}

/// What these files hold, in their order.
pub fn scan(settings: &EvidenceConfig, paths: &[FilePath], inputs: &Inputs) -> Result<Found> {
    let (scanner, mut all) = (Scanner::new(settings), Found::default());
    for found in parallel::map(paths, 32, |path| scanner.file(path, inputs)) {
        all.append(found?);
    }
    Ok(all)
}

impl<'a> Scanner<'a> {
    fn new(settings: &'a EvidenceConfig) -> Self {
        let prefixes = settings
            .prefixes
            .as_deref()
            .map_or(["//=", "//#"], |given| given.each_ref().map(|prefix| prefix.trim()));
        let markers = match settings.kind {
            EvidenceKind::Comments => comments::MARKERS.map(Finder::new).into(),
            EvidenceKind::Duvet => vec![Finder::new(prefixes[0])],
        };
        Self { settings, prefixes, markers }
    }

    fn file(&self, path: &FilePath, inputs: &Inputs) -> Result<Found> {
        let unreadable = || {
            Refusal::new(
                format!("cannot open `{path}`, whose name may not be valid Unicode"),
                "rename it, or name it in `skip`",
            )
        };
        let bytes = inputs.files().read(path)?.ok_or_else(unreadable)?;
        let has_tables = self.settings.kind == EvidenceKind::Duvet && path.has_extension("toml");
        // UTF-16 spells the markers otherwise, and shows itself by a zero byte near its start.
        let may_be_wide =
            bytes.iter().take(256).any(|byte| *byte == 0) || matches!(bytes.first(), Some(0xFE | 0xFF));
        let is_worth_decoding =
            has_tables || may_be_wide || self.markers.iter().any(|marker| marker.find(&bytes).is_some());
        let Some(Decoded { text, encoding }) = is_worth_decoding.then(|| decode(bytes)).flatten() else {
            return Ok(Found::default());
        };
        let source = Source::new(path.clone(), unify_newlines(text));
        let mut found = Found::default();
        let default_type = self.settings.default_type.as_deref().copied().unwrap_or_default();
        match self.settings.kind {
            EvidenceKind::Comments => comments::read(&source, &mut found),
            EvidenceKind::Duvet => duvet::read(&source, self.prefixes, default_type, &mut found),
        }
        if has_tables {
            duvet_toml::read(&source, &mut found)?;
        }
        if let Some(first) = found.annotations.first() {
            inputs.note(path, (encoding == Encoding::Windows1252).then(|| first.place.clone()));
        }
        Ok(found)
    }
}

impl Found {
    fn append(&mut self, mut more: Self) {
        self.annotations.append(&mut more.annotations);
        self.findings.append(&mut more.findings);
    }

    fn broken(&mut self, place: Place, message: impl Into<String>, help: impl Into<String>) {
        self.findings.push(Finding::new(Code::BrokenAnnotation, place, message).help(help));
    }
}

impl Claim {
    fn of(kind: DuvetType) -> Option<Self> {
        match kind {
            DuvetType::Implementation => Some(Self::Implements),
            DuvetType::Test | DuvetType::Implication => Some(Self::Tests),
            DuvetType::Exception => Some(Self::Exception),
            DuvetType::Todo => Some(Self::Todo),
            DuvetType::Spec => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Todo => "todo",
            Self::Tests => "tests",
            Self::Implements => "implements",
            Self::Exception => "exception",
        }
    }
}

impl Target {
    /// From Duvet's `document#section`.
    fn quoting(target: &str, quote: String) -> Self {
        let (document, section) =
            target.split_once('#').map_or((target, None), |(document, section)| (document, Some(section)));
        Self::Quote {
            document: document.trim().to_owned(),
            section: section.map(|section| section.trim().to_owned()),
            quote,
        }
    }
}

/// Walks a file's lines by jumping from marker to marker, so that the lines between cost next to nothing.
struct Cursor<'a> {
    source: &'a Arc<Source>,
    offset: usize,
    line: usize,
}

impl<'a> Cursor<'a> {
    fn new(source: &'a Arc<Source>) -> Self {
        Self { source, offset: 0, line: 1 }
    }

    /// The line that holds `offset`.
    fn line_at(&self, offset: usize) -> &'a str {
        let (text, bytes) = (self.source.text(), self.source.text().as_bytes());
        let start = memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |at| at + 1);
        &text[start..memchr::memchr(b'\n', &bytes[offset..]).map_or(text.len(), |at| offset + at)]
    }

    /// The place of `part` of a line, which keeps only that line alive. Parts have to come in order.
    fn place(&mut self, part: &str) -> Place {
        let offset = self.source.offset_of(part).max(self.offset);
        self.line += memchr::memchr_iter(b'\n', &self.source.text().as_bytes()[self.offset..offset]).count();
        self.offset = offset;
        let line = self.line_at(offset);
        let start = offset - self.source.offset_of(line);
        let kept = crate::text::phrase::shorten(&line[start..], 200);
        let excerpt = format!("{}{kept}", &line[..start]);
        let end = excerpt.len().min(start + part.len());
        Source::excerpt(self.source.path().clone(), excerpt, self.line).place(start..end)
    }
}
