//! Carrying over a Duvet project, with or without Duvet's config.

mod copies;
mod requirements;
mod traces;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::copies::LocalCopy;
use self::traces::Traces;
use super::discover::{FoundStandard, Repository};
use super::notes::{Survey, named};
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::config::{At, DuvetStyle, EvidenceConfig, EvidenceKind, Keywords};
use crate::coverage::quotes::address;
use crate::files::{Glob, Ignored, Inputs, parse};
use crate::sources::evidence::{self, Target};
pub use requirements::{FoundRule, Requirement, rules};

#[derive(Default)]
pub struct CarriedOver {
    pub standards: Vec<FoundStandard>,
    /// The files of those standards.
    pub documents: BTreeSet<FilePath>,
    pub evidence: Vec<FoundEvidence>,
    pub links: FoundLinks,
    pub requirements: Vec<Requirement>,
    /// What could not be carried over, for the user.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct FoundEvidence {
    path: String,
    /// None for the usual ones.
    prefixes: Option<[String; 2]>,
    default_type: Option<String>,
}

/// A document that the project lists or cites.
struct Wanted {
    specification: Specification,
    annotations: usize,
    /// Whether Duvet finds requirements in it.
    is_tracked: bool,
}

/// The documents that the user has `given` are tracked, whatever Duvet does.
pub fn carry_over(
    repository: &Repository<'_>,
    inputs: &Inputs,
    given: &[FilePath],
    keywords: &Keywords,
) -> Result<CarriedOver> {
    let config = DuvetConfig::read(inputs)?;
    let traces = Traces::find(&repository.own_files, inputs);
    let candidates = config.as_ref().map_or_else(|| traces.evidence(), DuvetConfig::evidence);
    let mut notes = Vec::new();
    let mut wanted = BTreeMap::new();
    let listed = config.iter().flat_map(|config| config.specification.clone());
    for specification in listed.chain(traces.extracted.into_iter().map(Specification::from)) {
        want(&mut wanted, specification).is_tracked = true;
    }
    let mut evidence = Vec::new();
    for found in candidates {
        let paths = inputs.find(&found.glob(), Ignored::Skipped)?;
        if paths.is_empty() {
            notes.push(format!("left out `{}`, which matches no file", found.path));
            continue;
        }
        for document in found.cited_documents(&paths, inputs)? {
            want(&mut wanted, document.into()).annotations += 1;
        }
        evidence.push(found);
    }
    let (copies, missing) = find_copies(wanted.into_values(), repository, inputs);
    notes.extend(missing);
    if copies.is_empty() && config.is_none() {
        return Ok(CarriedOver { notes, ..CarriedOver::default() });
    }
    let copies = with_tracking(copies, given, &traces.requirements, keywords, inputs);
    Ok(CarriedOver {
        standards: copies::standards(&copies),
        documents: copies.into_iter().map(|copy| copy.path).collect(),
        evidence,
        requirements: traces.requirements,
        links: config.map(|config| config.links()).unwrap_or_default(),
        notes,
    })
}

fn want(wanted: &mut BTreeMap<String, Wanted>, specification: Specification) -> &mut Wanted {
    wanted.entry(address(&specification.source)).or_insert(Wanted {
        specification,
        annotations: 0,
        is_tracked: false,
    })
}

/// The local copy of each document, and a note that names those without one.
fn find_copies(
    wanted: impl Iterator<Item = Wanted>,
    repository: &Repository<'_>,
    inputs: &Inputs,
) -> (Vec<LocalCopy>, Option<String>) {
    let mut copies: Vec<LocalCopy> = Vec::new();
    let mut missing = Vec::new();
    for Wanted { specification, annotations, is_tracked } in wanted {
        match LocalCopy::of(&specification, &repository.all_files, inputs) {
            Some(copy) if copies.iter().any(|known| known.path == copy.path) => {}
            Some(copy) => copies.push(LocalCopy { is_tracked, ..copy }),
            None => missing.push((annotations, specification.source)),
        }
    }
    missing.sort_by_key(|(annotations, _)| std::cmp::Reverse(*annotations));
    let names = missing
        .iter()
        .map(|(annotations, source)| format!("`{source}` ({})", count(*annotations, "annotation")));
    let note = named(names.collect()).map(|names| {
        format!(
            "left out {names}, for want of a local copy; `duvet report` fetches one, or save it as `HOST/PATH.txt` in any folder"
        )
    });
    (copies, note)
}

/// Where Duvet tracks nothing, every document with a clause is tracked. One without a clause never is.
fn with_tracking(
    copies: Vec<LocalCopy>,
    given: &[FilePath],
    requirements: &[Requirement],
    keywords: &Keywords,
    inputs: &Inputs,
) -> Vec<LocalCopy> {
    let tracks_none = copies.iter().all(|copy| !copy.is_tracked);
    let decided = copies.into_iter().map(|copy| {
        let has_clauses = || {
            inputs
                .required(&copy.path)
                .is_ok_and(|file| Survey::of_file(file, keywords, copy.syntax).clauses > 0)
        };
        let own = address(copy.url.as_deref().unwrap_or(copy.path.as_str()));
        let has_rules = requirements.iter().any(|rule| address(&rule.quote.document) == own);
        let is_tracked =
            given.contains(&copy.path) || has_rules || ((copy.is_tracked || tracks_none) && has_clauses());
        LocalCopy { is_tracked, ..copy }
    });
    decided.collect()
}

impl From<String> for Specification {
    fn from(source: String) -> Self {
        Self { source, format: None }
    }
}

impl FoundEvidence {
    fn new(path: String, prefixes: Option<[String; 2]>) -> Self {
        let usual = DuvetStyle::default();
        let prefixes = prefixes.filter(|prefixes| *prefixes != [usual.key_prefix, usual.quote_prefix]);
        Self { path, prefixes, default_type: None }
    }

    pub fn glob(&self) -> Glob {
        Glob::or_literal(FilePath::new(&self.path))
    }

    /// The address or path of the document that each annotation in these files quotes.
    fn cited_documents(&self, paths: &[FilePath], inputs: &Inputs) -> Result<Vec<String>> {
        let style = match &self.prefixes {
            Some([key, quote]) => DuvetStyle {
                key_prefix: key.trim().to_owned(),
                quote_prefix: quote.trim().to_owned(),
                ..DuvetStyle::default()
            },
            None => DuvetStyle::default(),
        };
        let settings = EvidenceConfig {
            kind: EvidenceKind::Duvet(style),
            path: At::nowhere(self.glob()),
            skip: Vec::new(),
            declares: None,
        };
        let mut cited = Vec::new();
        for annotation in evidence::scan(&settings, &[], paths, inputs)?.annotations {
            if let Target::Quote(quote) = annotation.target {
                cited.push(quote.document);
            }
        }
        Ok(cited)
    }
}

// Duvet's `.duvet/config.toml`.

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DuvetConfig {
    #[serde(alias = "sources")]
    source: Vec<Sources>,
    #[serde(alias = "specifications")]
    pub specification: Vec<Specification>,
    #[serde(alias = "requirements")]
    requirement: Vec<Sources>,
    report: Reports,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Sources {
    pattern: String,
    #[serde(rename = "type")]
    default_type: Option<String>,
    comment_style: Option<CommentStyle>,
}

#[derive(Deserialize)]
struct CommentStyle {
    meta: Option<String>,
    content: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Specification {
    /// An address, or a path.
    pub source: String,
    pub format: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reports {
    html: HtmlReport,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct HtmlReport {
    blob_link: Option<String>,
    issue_link: Option<String>,
}

/// The values of `[links]`.
#[derive(Default, Serialize)]
pub struct FoundLinks {
    file: Option<String>,
    issue: Option<String>,
}

impl DuvetConfig {
    pub fn read(inputs: &Inputs) -> Result<Option<Self>> {
        inputs.optional(&FilePath::new(".duvet/config.toml"))?.as_ref().map(parse::toml).transpose()
    }

    pub fn evidence(&self) -> Vec<FoundEvidence> {
        // The config is among the files of this glob, so it matches even before the first exception is written.
        let own_tables = FoundEvidence::new(".duvet/**/*.toml".to_owned(), None);
        self.source.iter().chain(&self.requirement).map(Sources::evidence).chain([own_tables]).collect()
    }

    pub fn links(&self) -> FoundLinks {
        let HtmlReport { blob_link, issue_link } = &self.report.html;
        FoundLinks {
            file: blob_link
                .as_deref()
                .and_then(fixed_address)
                .map(|base| format!("{base}/{{file}}#L{{line}}")),
            issue: issue_link.as_deref().and_then(fixed_address).map(|base| format!("{base}/{{issue}}")),
        }
    }
}

impl Sources {
    fn evidence(&self) -> FoundEvidence {
        let usual = DuvetStyle::default();
        let prefixes = self.comment_style.as_ref().map(|CommentStyle { meta, content }| {
            [meta.clone().unwrap_or(usual.key_prefix), content.clone().unwrap_or(usual.quote_prefix)]
        });
        let default_type = self.default_type.as_deref().map(str::to_lowercase);
        FoundEvidence { default_type, ..FoundEvidence::new(self.pattern.clone(), prefixes) }
    }
}

/// A page may not depend on the environment, so `${{ GITHUB_REF || 'main' }}` becomes its fallback.
fn fixed_address(address: &str) -> Option<String> {
    let mut pieces = address.split("${{");
    let mut fixed = pieces.next()?.to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}")?;
        fixed.extend([expression.split('\'').nth(1)?, rest]);
    }
    (fixed.starts_with("https://") && !fixed.contains(['{', '}']))
        .then(|| fixed.trim_end_matches('/').to_owned())
}
