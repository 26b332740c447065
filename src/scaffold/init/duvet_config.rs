//! Carrying over a Duvet project's `.duvet/config.toml`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::discover::FoundStandard;
use crate::config::{At, DuvetStyle, EvidenceConfig, EvidenceKind};
use crate::evidence::{self, Target};
use crate::finding::Result;
use crate::inputs::{Glob, Ignored, Inputs, Kind, Walk, parse};
use crate::path::FilePath;
use crate::vocabulary::Format;

#[derive(Default)]
pub struct CarriedOver {
    pub standards: Vec<FoundStandard>,
    pub evidence: Vec<FoundEvidence>,
    /// What could not be carried over, for the user.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct FoundEvidence {
    path: String,
    prefixes: Option<[String; 2]>,
    default_type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DuvetConfig {
    #[serde(alias = "sources")]
    source: Vec<Sources>,
    #[serde(alias = "specifications")]
    specification: Vec<Specification>,
    #[serde(alias = "requirements")]
    requirement: Vec<Sources>,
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

#[derive(Deserialize)]
struct Specification {
    source: String,
    format: Option<String>,
}

const COPIES: &str = ".duvet/specifications";

pub fn read(inputs: &Inputs) -> Result<Option<CarriedOver>> {
    let Some(source) = inputs.optional(&FilePath::new(".duvet/config.toml"))? else { return Ok(None) };
    let config: DuvetConfig = parse::toml(&source)?;
    let copies = inputs.list(&FilePath::new(COPIES), Walk::DEEP)?;
    let mut notes = Vec::new();

    // The config is among the files of this glob, so it matches even before the first exception is written.
    let own_tables =
        Sources { pattern: ".duvet/**/*.toml".to_owned(), default_type: None, comment_style: None };
    let mut evidence = Vec::new();
    let mut cited = BTreeSet::new();
    for sources in config.source.into_iter().chain(config.requirement).chain([own_tables]) {
        let found = FoundEvidence::from(sources);
        let paths = inputs.find(&found.glob(), Ignored::Skipped)?;
        if paths.is_empty() {
            notes.push(format!("left out `{}`, which matches no file", found.path));
        } else {
            cited.extend(found.cited_documents(&paths, inputs)?);
            evidence.push(found);
        }
    }

    let mut standards = Vec::new();
    for listed in config.specification {
        match listed.standard(&copies, inputs) {
            Some(standard) => standards.push(standard),
            None => notes.push(format!(
                "left out `{}`, which has no local copy; `duvet report` fetches one",
                listed.source
            )),
        }
    }
    // Duvet also reads whatever annotations cite, listed or not.
    let unlisted = cited.into_iter().map(|source| Specification { source, format: None });
    standards.extend(unlisted.filter_map(|specification| specification.standard(&copies, inputs)));
    let mut seen = BTreeSet::new();
    standards.retain(|standard| seen.insert(standard.path.clone()));
    Ok(Some(CarriedOver { standards, evidence, notes }))
}

impl From<Sources> for FoundEvidence {
    fn from(Sources { pattern, default_type, comment_style }: Sources) -> Self {
        let prefixes = comment_style
            .map(|style| [style.meta.unwrap_or("//=".to_owned()), style.content.unwrap_or("//#".to_owned())]);
        Self { path: pattern, prefixes, default_type: default_type.map(|name| name.to_lowercase()) }
    }
}

impl FoundEvidence {
    fn glob(&self) -> Glob {
        Glob::or_literal(FilePath::new(&self.path))
    }

    /// The addresses and paths of the documents that the annotations in these files quote.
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
        for annotation in evidence::scan(&settings, Format::LATEST, paths, inputs)?.annotations {
            if let Target::Quote(quote) = annotation.target {
                cited.push(quote.document);
            }
        }
        Ok(cited)
    }
}

impl Specification {
    /// None if the repository holds neither the document nor a copy of it.
    fn standard(&self, copies: &[FilePath], inputs: &Inputs) -> Option<FoundStandard> {
        let url = self.url();
        let path = match url {
            Some(url) => copies.iter().find(|copy| is_copy_of(copy, url))?.clone(),
            None => FilePath::new(&self.source),
        };
        if inputs.kind(&path) != Some(Kind::File) {
            return None;
        }
        Some(FoundStandard {
            path: path.to_string(),
            url: url.map(str::to_owned),
            syntax: self.syntax(&path),
        })
    }

    fn url(&self) -> Option<&str> {
        self.source.contains("://").then_some(&self.source)
    }

    /// None if the file's extension tells it. Duvet stores every download as `.txt`, Markdown too.
    fn syntax(&self, path: &FilePath) -> Option<&'static str> {
        let is_txt = path.has_extension("txt");
        match self.format.as_deref() {
            Some("ietf") if is_txt => None,
            Some("ietf") => Some("text"),
            Some("markdown" | "md") if is_txt => Some("markdown"),
            _ if is_txt && self.url().is_some_and(|url| url.ends_with(".md")) => Some("markdown"),
            _ => None,
        }
    }
}

/// A copy lies under its address, but an RFC under that of rfc-editor.org whichever site was named.
fn is_copy_of(copy: &FilePath, url: &str) -> bool {
    let address = FilePath::new(url.split_once("://").map_or(url, |(_, rest)| rest));
    let bare = |path: &FilePath| {
        if ["txt", "html", "md"].contains(&path.extension()) {
            path.folder().join(path.stem())
        } else {
            path.clone()
        }
    };
    let copy = bare(copy);
    let address = bare(&address);
    copy.as_str().ends_with(address.as_str())
        || (address.name().starts_with("rfc") && copy.name() == address.name())
}
