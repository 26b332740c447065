//! The local copies of the documents that a Duvet project cites, and the fewest `[[standard]]` tables for them.

use std::collections::BTreeMap;

use super::Specification;
use super::traces::choice;
use crate::base::path::FilePath;
use crate::commands::init::discover::FoundStandard;
use crate::config::Syntax;
use crate::coverage::quotes::address;
use crate::files::{Inputs, Kind};
use crate::markup::Document;

pub struct LocalCopy {
    pub path: FilePath,
    /// None if annotations name it by its path.
    pub url: Option<String>,
    /// None if the file's name tells it.
    pub syntax: Option<Syntax>,
    pub is_tracked: bool,
}

/// What the documents of one table have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Family<'a> {
    is_untracked: bool,
    folder: FilePath,
    extension: &'a str,
    /// That of their folder, or of a document that stands alone.
    url: Option<&'a str>,
    syntax: Option<Syntax>,
}

impl LocalCopy {
    /// None if the repository holds neither the document nor a copy of it.
    pub fn of(
        Specification { source, format }: &Specification,
        files: &[FilePath],
        inputs: &Inputs,
    ) -> Option<Self> {
        let url = source.contains("://").then(|| source.clone());
        let path = match &url {
            Some(url) => by_address(url, files).or_else(|| by_rfc_number(url, files, inputs))?.clone(),
            None => Some(FilePath::new(source)).filter(|path| inputs.kind(path) == Some(Kind::File))?,
        };
        // Duvet stores every download as `.txt`, and tells Markdown by how it starts.
        let starts_as_markdown = || {
            inputs.skim(&path).is_some_and(|file| {
                ["#", "[//]:"].iter().any(|mark| file.text().trim_start().starts_with(mark))
            })
        };
        let syntax = match format.as_deref() {
            Some("ietf") => Syntax::Text,
            Some("markdown" | "md") => Syntax::Markdown,
            _ if FilePath::new(source).is_markdown() || path.is_markdown() || starts_as_markdown() => {
                Syntax::Markdown
            }
            _ => Syntax::named_by(&path).unwrap_or(Syntax::Text),
        };
        Some(Self {
            syntax: Some(syntax)
                .filter(|syntax| *syntax != Syntax::named_by(&path).unwrap_or(Syntax::Markdown)),
            path,
            url,
            is_tracked: false,
        })
    }

    fn family(&self) -> Family<'_> {
        let of_folder = |url: &'_ str| {
            let (folder, _) = url.rsplit_once('/')?;
            (address(&format!("{folder}/{}", self.path.name())) == address(url)).then_some(folder.len())
        };
        Family {
            is_untracked: !self.is_tracked,
            folder: self.path.folder(),
            extension: self.path.extension(),
            url: self.url.as_deref().map(|url| &url[..of_folder(url).unwrap_or(url.len())]),
            syntax: self.syntax,
        }
    }

    fn standard(&self) -> FoundStandard {
        let Self { path, url, syntax, is_tracked } = self;
        FoundStandard { url: url.clone(), syntax: *syntax, track: *is_tracked, ..FoundStandard::at(path) }
    }
}

/// The tracked ones first. Documents that lie side by side share a table.
pub fn standards(copies: &[LocalCopy]) -> Vec<FoundStandard> {
    let mut families: BTreeMap<Family<'_>, Vec<&LocalCopy>> = BTreeMap::new();
    for copy in copies {
        families.entry(copy.family()).or_default().push(copy);
    }
    let mut standards = Vec::new();
    for (family, members) in families {
        match choice(members.iter().map(|copy| copy.path.stem())).filter(|_| members.len() > 1) {
            Some(stems) => {
                let dot = if family.extension.is_empty() { "" } else { "." };
                standards.push(FoundStandard {
                    path: family.folder.child(&format!("{stems}{dot}{}", family.extension)).to_string(),
                    url: family.url.map(str::to_owned),
                    // Each download is a standard, but the files of a folder are chapters of one.
                    separate: family.url.is_some() && !family.is_untracked,
                    ..members[0].standard()
                });
            }
            None => standards.extend(members.into_iter().map(LocalCopy::standard)),
        }
    }
    standards
}

/// Duvet keeps a copy as `HOST/PATH.txt`, in place of any other extension.
fn by_address<'a>(url: &str, files: &'a [FilePath]) -> Option<&'a FilePath> {
    let located = FilePath::new(url.split_once("://").map_or(url, |(_, rest)| rest));
    let names = [
        format!("{}/{}.txt", located.folder(), located.stem()),
        format!("{located}.txt"),
        located.to_string(),
    ];
    let is_called = |file: &FilePath, name: &str| {
        file.as_str().strip_suffix(name).is_some_and(|above| above.is_empty() || above.ends_with('/'))
    };
    names.iter().rev().find_map(|name| files.iter().find(|file| is_called(file, name)))
}

/// An RFC is the same on each of the IETF's sites, and says itself which it is.
fn by_rfc_number<'a>(url: &str, files: &'a [FilePath], inputs: &Inputs) -> Option<&'a FilePath> {
    let address = address(url);
    let name = address.strip_prefix("ietf:")?;
    let texts = files.iter().filter(|file| file.has_extension("txt"));
    let title = format!("RFC {}:", name.strip_prefix("rfc").unwrap_or(name));
    let says_so = |file: &&FilePath| {
        let source = inputs.skim(file).filter(|source| source.text().contains("Request for Comments"));
        let document = source.and_then(|source| Document::parse(&source, Syntax::Text).ok());
        document.is_some_and(|document| document.title().is_some_and(|own| own.starts_with(&title)))
    };
    // The copies that are named after an RFC are many, and are not another's.
    let unnamed = texts.clone().filter(|file| !file.stem().starts_with("rfc"));
    texts.clone().find(|file| file.stem() == name).or_else(|| unnamed.clone().find(says_so))
}
