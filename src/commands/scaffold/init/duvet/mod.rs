//! Carrying over a Duvet project, with or without Duvet's config.

mod config;
mod copies;
mod traces;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::config::{DuvetConfig, Specification};
use self::copies::LocalCopy;
use self::traces::Traces;
use super::discover::{FoundStandard, Repository};
use super::left_out::named;
use super::survey::Survey;
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::base::text::phrase::count;
use crate::config::{At, DuvetStyle, EvidenceConfig, EvidenceKind, Keywords};
use crate::coverage::quotes::address;
use crate::files::{Glob, Ignored, Inputs};
use crate::sources::evidence::{self, Target};
pub use config::FoundLinks;

#[derive(Default)]
pub struct CarriedOver {
    pub standards: Vec<FoundStandard>,
    /// The files of those standards.
    pub documents: BTreeSet<FilePath>,
    pub evidence: Vec<FoundEvidence>,
    pub links: FoundLinks,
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
    let copies = with_tracking(copies, given, keywords, inputs);
    Ok(CarriedOver {
        standards: copies::standards(&copies),
        documents: copies.into_iter().map(|copy| copy.path).collect(),
        evidence,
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

/// Also returns a note on the documents that have none.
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
        let is_tracked = given.contains(&copy.path) || ((copy.is_tracked || tracks_none) && has_clauses());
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

    fn glob(&self) -> Glob {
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
        };
        let mut cited = Vec::new();
        for annotation in evidence::scan(&settings, paths, inputs)?.annotations {
            if let Target::Quote(quote) = annotation.target {
                cited.push(quote.document);
            }
        }
        Ok(cited)
    }
}
