//! What code and tests say about clauses: comments, Duvet's annotations, test results and line coverage.

pub mod address;
mod binding;
mod comments;
mod declared;
mod duvet;
mod inventory;
pub mod junit;
pub mod measured;
pub mod names;

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use schemars::JsonSchema;
use serde::Serialize;

use self::binding::Suites;
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::{ClauseId, parallel};
use crate::config::{Config, DuvetType, EvidenceConfig, EvidenceKind};
use crate::files::{Bulk, Ignored, Inputs, Markers};
pub use binding::{Binding, test_text_at};
pub use declared::{
    Declared, Form, Hindrance, Language, Mask, Module, Naming, Paint, Test, TestFile, comments_and_strings,
};
pub use inventory::{Inventory, TestFiles, TestIndex};

/// From this many files on, they are searched side by side.
const MANY_FILES: usize = 32;
/// For one `[[evidence]]`.
const CITATION_LIMIT: usize = 200_000;

pub struct Evidence {
    pub annotations: Vec<Annotation>,
    /// All that the globs take in, whether they cite a clause or not.
    pub files: Vec<FilePath>,
}

pub struct Annotation {
    pub kind: Claim,
    /// Duvet's type. Unlike the claim, it tells an implementation from an implication.
    pub role: DuvetType,
    /// Its first line.
    pub place: Place,
    pub target: Target,
    pub remarks: Remarks,
    pub binding: Binding,
}

/// What an annotation says besides its claim.
#[derive(Default)]
pub struct Remarks {
    pub reason: Option<String>,
    pub issue: Option<String>,
    pub feature: Option<String>,
}

/// What an annotation says of its clauses. Of those for one keyword, the first in this order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Todo,
    Tests,
    Implements,
    Exception,
}

pub enum Target {
    Id(ClauseId),
    Quote(Quote),
}

pub struct Quote {
    pub document: String,
    pub section: Option<String>,
    /// If these are empty, the annotation only links to the section.
    pub words: String,
    /// Where the words are written in the annotation's file. It ends where the annotation does.
    pub written: Range<usize>,
}

/// What one file holds.
#[derive(Default)]
pub struct Found {
    pub annotations: Vec<Annotation>,
    pub findings: Vec<Finding>,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Evidence, Vec<Finding>)> {
    let mut all = Found::default();
    let mut files = Vec::new();
    let of_table = |settings: &EvidenceConfig| -> Result<_> {
        let paths = config.find(inputs, &settings.path, &settings.skip, Ignored::Skipped)?;
        Ok((scan(settings, &config.evidence, &paths, inputs)?, paths))
    };
    for (settings, searched) in config.evidence.iter().zip(parallel::map(&config.evidence, 2, of_table)) {
        let (found, paths) = searched?;
        if let EvidenceKind::Pattern { pattern, .. } = &settings.kind
            && found.annotations.is_empty()
        {
            let message = format!("this pattern finds no citation in `{}`", *settings.path);
            all.findings.push(Finding::new(Code::UnusedPattern, config.place(pattern), message));
        }
        all.append(found);
        files.extend(paths);
    }
    // Where globs overlap, a file is read twice.
    if config.evidence.len() > 1 {
        let key = |place: &Place| (place.file().clone(), place.line(), place.column());
        all.annotations.sort_by_cached_key(|annotation| (key(&annotation.place), annotation.kind));
        all.annotations.dedup_by_key(|annotation| key(&annotation.place));
        all.findings.sort_by_cached_key(|finding| key(&finding.place));
        all.findings.dedup_by_key(|finding| key(&finding.place));
        files.sort_unstable();
        files.dedup();
    }
    all.findings.extend(all.annotations.iter().filter_map(binding::unbound));
    Ok((Evidence { annotations: all.annotations, files }, all.findings))
}

/// What these files hold, in their order. `tables` say which further tests they may declare.
pub fn scan(
    settings: &EvidenceConfig,
    tables: &[EvidenceConfig],
    paths: &[FilePath],
    inputs: &Inputs,
) -> Result<Found> {
    let markers = match &settings.kind {
        EvidenceKind::Comments => Markers::new(&comments::MARKERS),
        EvidenceKind::Duvet(style) => Markers::new(&[&style.key_prefix]),
        EvidenceKind::Pattern { .. } => Markers::none(),
    };
    let count = AtomicUsize::new(0);
    let is_past_limit = || count.load(Ordering::Relaxed) > CITATION_LIMIT;
    let of_file = |path| -> Result<Found> {
        if is_past_limit() {
            return Ok(Found::default());
        }
        let found = scan_file(path, (&settings.kind, tables), &markers, inputs)?;
        count.fetch_add(found.annotations.len() + found.findings.len(), Ordering::Relaxed);
        Ok(found)
    };
    let of_files = parallel::map(paths, MANY_FILES, of_file);
    if is_past_limit() {
        let message = format!("`{}` holds more than the limit of {CITATION_LIMIT} citations", *settings.path);
        return Err(Refusal::new(
            message,
            "leave some files out with `skip`, or divide them among several projects",
        ));
    }
    let mut all = Found { annotations: Vec::with_capacity(count.into_inner()), findings: Vec::new() };
    for found in of_files {
        all.append(found?);
    }
    Ok(all)
}

fn scan_file(
    path: &FilePath,
    (kind, tables): (&EvidenceKind, &[EvidenceConfig]),
    markers: &Markers,
    inputs: &Inputs,
) -> Result<Found> {
    let has_tables = matches!(kind, EvidenceKind::Duvet(_)) && path.has_extension("toml");
    let markers = if has_tables { &Markers::new(&duvet::TOML_MARKERS) } else { markers };
    let Some(candidate) = inputs.search(path, markers)? else { return Ok(Found::default()) };
    // A pattern has no markers, so any large file would come this far.
    Bulk::admit(&candidate.source).or_else(|too_large| match kind {
        EvidenceKind::Pattern { pattern, .. } if !pattern.is_match(candidate.source.text()) => Ok(()),
        _ => Err(too_large),
    })?;
    let mut found = read_source(&candidate.source, kind, tables);
    candidate.source.let_go(found.annotations.iter_mut().map(|annotation| &mut annotation.place));
    if has_tables {
        duvet::read_toml(&candidate.source, &mut found)?;
    }
    if !found.annotations.is_empty() {
        inputs.rely_on(&candidate);
        found.annotations.shrink_to_fit();
    }
    Ok(found)
}

fn read_source(source: &Arc<Source>, kind: &EvidenceKind, tables: &[EvidenceConfig]) -> Found {
    let mask = LazyCell::new(|| Mask::new(source.text(), Language::of(source.path())));
    let mut found = Found::default();
    match kind {
        EvidenceKind::Comments => comments::read(source, &|| &*mask, &mut found),
        EvidenceKind::Duvet(style) => duvet::read(source, style, &mut found),
        EvidenceKind::Pattern { pattern, role } => comments::read_pattern(source, pattern, *role, &mut found),
    }
    if found.annotations.iter().any(|each| each.role == DuvetType::Test) {
        // A project that names its rules in its tests' titles often does so in those of its suites.
        let suites =
            if matches!(kind, EvidenceKind::Pattern { .. }) { Suites::Count } else { Suites::Ignored };
        binding::bind(&mut found.annotations, source.text(), &TestFile::new(source, &mask, tables), suites);
    }
    found
}

impl Found {
    fn append(&mut self, mut more: Self) {
        // Most projects have one table, whose list need not be copied.
        if self.annotations.capacity() == 0 {
            self.annotations = more.annotations;
        } else {
            self.annotations.append(&mut more.annotations);
        }
        self.findings.append(&mut more.findings);
    }

    fn broken(&mut self, place: Place, message: impl Into<String>, help: impl Into<String>) {
        self.findings.push(Finding::new(Code::BrokenAnnotation, place, message).help(help));
    }
}

impl Annotation {
    /// None for Duvet's `spec`, which states a requirement and is no evidence for one.
    fn new(role: DuvetType, place: Place, target: Target, remarks: Remarks) -> Option<Self> {
        let kind = match role {
            DuvetType::Implementation | DuvetType::Implication => Claim::Implements,
            DuvetType::Test => Claim::Tests,
            DuvetType::Exception => Claim::Exception,
            DuvetType::Todo => Claim::Todo,
            DuvetType::Spec => return None,
        };
        Some(Self { kind, role, place, target, remarks, binding: Binding::NotSought })
    }

    /// Whether it claims a test, and stands by none that runs.
    pub fn lacks_its_test(&self) -> bool {
        self.kind == Claim::Tests && !self.binding.tests().iter().any(Test::runs)
    }
}

impl Claim {
    pub const ALL: [Self; 4] = [Self::Todo, Self::Tests, Self::Implements, Self::Exception];

    /// Whether it says that the code does what the clause asks.
    pub fn is_met(self) -> bool {
        matches!(self, Self::Tests | Self::Implements)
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
    pub fn id(&self) -> Option<&ClauseId> {
        match self {
            Self::Id(id) => Some(id),
            Self::Quote(_) => None,
        }
    }

    pub fn quote(&self) -> Option<&Quote> {
        match self {
            Self::Quote(quote) => Some(quote),
            Self::Id(_) => None,
        }
    }
}

impl Quote {
    /// `target` is Duvet's `document#section`.
    pub fn new(target: &str, words: String, written: Range<usize>) -> Self {
        let mut parts = target.splitn(2, '#').map(|part| part.trim().to_owned());
        Self { document: parts.next().unwrap_or_default(), section: parts.next(), words, written }
    }
}
