//! Carrying over a Duvet project's `.duvet/config.toml`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::discover::FoundStandard;
use crate::config::{At, DuvetStyle, EvidenceConfig, EvidenceKind};
use crate::evidence;
use crate::evidence::Target;
use crate::finding::Result;
use crate::inputs::{Glob, Ignored, Inputs, Kind, Walk, parse};
use crate::path::FilePath;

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
    let mut carried = CarriedOver::default();
    let copies = inputs.list(&FilePath::new(COPIES), Walk::DEEP)?;
    // The config is among the files of this glob, so it matches even before the first exception is written.
    let own_tables =
        Sources { pattern: ".duvet/**/*.toml".to_owned(), default_type: None, comment_style: None };
    let mut cited = BTreeSet::new();
    for Sources { pattern, default_type, comment_style } in
        config.source.into_iter().chain(config.requirement).chain([own_tables])
    {
        let path = Glob::or_literal(FilePath::new(&pattern));
        let paths = inputs.find(&path, Ignored::Skipped)?;
        if paths.is_empty() {
            carried.notes.push(format!("left out `{pattern}`, which matches no file"));
            continue;
        }
        let prefixes = comment_style
            .map(|style| [style.meta.unwrap_or("//=".to_owned()), style.content.unwrap_or("//#".to_owned())]);
        let settings = EvidenceConfig {
            kind: EvidenceKind::Duvet(prefixes.clone().map_or_else(DuvetStyle::default, |[keys, quote]| {
                DuvetStyle {
                    key_prefix: keys.trim().to_owned(),
                    quote_prefix: quote.trim().to_owned(),
                    ..DuvetStyle::default()
                }
            })),
            path: At::nowhere(path),
            skip: Vec::new(),
        };
        for annotation in evidence::scan(&settings, &paths, inputs)?.annotations {
            if let Target::Quote(quote) = annotation.target {
                cited.insert(quote.document);
            }
        }
        carried.evidence.push(FoundEvidence {
            path: pattern,
            prefixes,
            default_type: default_type.map(|name| name.to_lowercase()),
        });
    }
    // Duvet also reads whatever annotations cite, listed or not.
    let listed = config.specification.len();
    let unlisted = cited.into_iter().map(|source| Specification { source, format: None });
    for (index, Specification { source, format }) in
        config.specification.into_iter().chain(unlisted).enumerate()
    {
        let (local, url) = (FilePath::new(&source), source.contains("://").then_some(&source));
        let path = match url {
            Some(url) => copies.iter().find(|copy| is_copy_of(copy, url)),
            None => (inputs.kind(&local) == Some(Kind::File)).then_some(&local),
        };
        match path {
            Some(path) if carried.standards.iter().any(|known| known.path == path.as_str()) => {}
            Some(path) => carried.standards.push(standard(path, url.cloned(), format.as_deref())),
            None if index < listed => carried
                .notes
                .push(format!("left out `{source}`, which has no local copy; `duvet report` fetches one")),
            None => {}
        }
    }
    Ok(Some(carried))
}

fn standard(path: &FilePath, url: Option<String>, format: Option<&str>) -> FoundStandard {
    // Duvet stores every download as `.txt`, Markdown too.
    let is_markdown = matches!(format, Some("markdown" | "md"))
        || (format != Some("ietf") && url.as_ref().is_some_and(|url| url.ends_with(".md")));
    let syntax = match path.has_extension("txt") {
        true => is_markdown.then_some("markdown"),
        false => (format == Some("ietf")).then_some("text"),
    };
    FoundStandard { path: path.to_string(), url, syntax }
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
    let (copy, address) = (bare(copy), bare(&address));
    copy.as_str().ends_with(address.as_str())
        || (address.name().starts_with("rfc") && copy.name() == address.name())
}
