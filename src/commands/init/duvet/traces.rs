//! What Duvet leaves in a repository besides its config: annotations, and tables of requirements and exceptions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{FoundEvidence, Requirement};
use crate::base::path::FilePath;
use crate::base::text::{fold, words};
use crate::base::{Strength, parallel};
use crate::config::Keywords;
use crate::files::{Inputs, Markers};
use crate::sources::evidence::Quote;

/// From this many files on, they are searched side by side.
const MANY_FILES: usize = 32;
/// A long `reason` takes a few lines between the target and the quote.
const MOST_LINES_OF_KEYS: usize = 20;

/// An annotation's first line: a comment's marker, `=`, and a document with a section.
static TARGET_LINE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"(?m)^[ \t]*(?<prefix>[/*#;%!-]{1,3}=) *(?:source *= *)?[\w.][[:graph:]&&[^#]]*#[[:graph:]]+[ \t]*$",
    )
    .ok()
});

#[derive(Default)]
pub struct Traces {
    /// By the prefix of their lines of keys.
    annotated: BTreeMap<String, Annotated>,
    /// The files of exceptions and to-dos.
    tables: Vec<FilePath>,
    /// The documents whose requirements Duvet has extracted.
    pub extracted: BTreeSet<String>,
    /// Those of them that have no keyword.
    pub requirements: Vec<Requirement>,
}

#[derive(Default)]
struct Annotated {
    files: Vec<FilePath>,
    /// How often each prefix opens the quote.
    quote_prefixes: BTreeMap<String, usize>,
}

enum Trace {
    Annotation { key_prefix: String, quote_prefix: String },
    Tables,
    Extracted(Requirement),
}

impl Traces {
    /// Documentation is left out, since it only shows annotations. So is a file that cannot be read.
    pub fn find(files: &[FilePath], inputs: &Inputs) -> Self {
        let markers = Markers::new(&["="]);
        let found = parallel::map(files, MANY_FILES, |path| {
            let is_prose = path.is_markdown() || path.has_extension("txt") || path.has_extension("rst");
            match if is_prose { Ok(None) } else { inputs.search(path, &markers) } {
                Ok(Some(file)) if path.has_extension("toml") => in_toml(file.source.text()),
                Ok(Some(file)) => in_source(file.source.text()),
                Ok(None) | Err(_) => Vec::new(),
            }
        });
        let mut traces = Self::default();
        for (path, found) in files.iter().zip(found) {
            for trace in found {
                traces.add(path, trace);
            }
        }
        traces
    }

    pub fn evidence(&self) -> Vec<FoundEvidence> {
        let mut evidence = Vec::new();
        for (key_prefix, Annotated { files, quote_prefixes }) in &self.annotated {
            let usual = quote_prefixes.iter().max_by_key(|(_, times)| **times);
            let prefixes = usual.map(|(quote_prefix, _)| [key_prefix.clone(), quote_prefix.clone()]);
            evidence.extend(globs(files).map(|glob| FoundEvidence::new(glob, prefixes.clone())));
        }
        evidence.extend(globs(&self.tables).map(|glob| FoundEvidence::new(glob, None)));
        evidence
    }

    fn add(&mut self, path: &FilePath, trace: Trace) {
        match trace {
            Trace::Annotation { key_prefix, quote_prefix } => {
                let annotated = self.annotated.entry(key_prefix).or_default();
                annotated.files.push(path.clone());
                *annotated.quote_prefixes.entry(quote_prefix).or_default() += 1;
            }
            Trace::Tables => self.tables.push(path.clone()),
            Trace::Extracted(requirement) => {
                self.extracted.insert(requirement.quote.document.clone());
                if !words(&requirement.quote.words).any(Keywords::is_rfc_2119) {
                    self.requirements.push(requirement);
                }
            }
        }
    }
}

/// Only an annotation with a quote shows both prefixes.
fn in_source(text: &str) -> Vec<Trace> {
    let targets = TARGET_LINE.iter().flat_map(|pattern| pattern.captures_iter(text));
    let traces = targets.filter_map(|found| {
        let key_prefix = found.name("prefix")?;
        let mut lines =
            text[key_prefix.end()..].lines().skip(1).take(MOST_LINES_OF_KEYS).map(str::trim_start);
        let key_prefix = key_prefix.as_str();
        let quote_prefix = lines.find(|line| !line.starts_with(key_prefix))?.get(..key_prefix.len())?;
        let last = quote_prefix.strip_prefix(key_prefix.trim_end_matches('='))?;
        last.starts_with(|c: char| c.is_ascii_punctuation()).then(|| Trace::Annotation {
            key_prefix: key_prefix.to_owned(),
            quote_prefix: quote_prefix.to_owned(),
        })
    });
    traces.collect()
}

fn in_toml(text: &str) -> Vec<Trace> {
    let Ok(file) = text.parse::<toml::Table>() else { return Vec::new() };
    let mut traces = Vec::new();
    for (name, tables) in &file {
        for table in tables.as_array().into_iter().flatten().filter(|table| table.get("quote").is_some()) {
            let target = table.get("target").or(file.get("target")).and_then(toml::Value::as_str);
            let text = |key| table.get(key).and_then(toml::Value::as_str).unwrap_or_default();
            match (name.to_lowercase().trim_end_matches('s'), target) {
                ("exception" | "todo", Some(_)) => traces.push(Trace::Tables),
                ("spec", Some(target)) => {
                    let mut levels = Keywords::RFC_2119.iter().filter(|(word, _)| *word == text("level"));
                    let level = levels.next().map_or(Strength::Must, |(_, level)| *level);
                    traces.push(Trace::Extracted(Requirement {
                        quote: Quote::new(target, fold(text("quote")), 0..0),
                        level,
                    }));
                }
                _ => {}
            }
        }
    }
    traces
}

/// One glob for these files and their like in the folders, and one for those at the root.
fn globs(files: &[FilePath]) -> impl Iterator<Item = String> {
    let (at_root, in_folders): (Vec<&FilePath>, Vec<&FilePath>) =
        files.iter().partition(|file| file.parts().count() == 1);
    let names = |files: &[&FilePath]| match choice(files.iter().map(|file| file.extension())) {
        Some(extensions) => format!("*.{extensions}"),
        None => "*".to_owned(),
    };
    let folders = choice(in_folders.iter().filter_map(|file| file.parts().next())).unwrap_or("*".to_owned());
    let below = (!in_folders.is_empty()).then(|| format!("{folders}/**/{}", names(&in_folders)));
    below.into_iter().chain((!at_root.is_empty()).then(|| names(&at_root)))
}

/// `a`, or `{a,b}`. None if one of them cannot stand in a glob.
pub fn choice<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: Vec<&str> = names.collect::<BTreeSet<_>>().into_iter().collect();
    if names.iter().any(|name| name.is_empty() || name.contains([',', '{', '}', '[', ']', '*', '?'])) {
        return None;
    }
    Some(if let [only] = names[..] { only.to_owned() } else { format!("{{{}}}", names.join(",")) })
}
