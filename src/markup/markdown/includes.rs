//! The ways in which site generators let one Markdown file take in another.

use std::ops::Range;

use memchr::memmem;

use crate::base::path::FilePath;
use crate::base::text::boundary_up_to;
use crate::config::{BuiltInExclusion, Syntax};
use crate::markup::{Document, Include, Included, Lookup};

/// In bytes, so that a stray opener costs little.
const LONGEST: usize = 1_000;
/// MkDocs' mark. On a line of its own, it opens a list of files, and closes it.
const SCISSORS: &str = "--8<--";
/// Those of MyST that may include a file. The reader finds them itself, as it does ReSpec's `data-include`.
const DIRECTIVES: [&str; 4] = ["{include}", "{toctree}", "{csv-table}", "{eval-rst}"];

/// An include, as a part of some text.
pub(super) struct Written<'a> {
    pub length: usize,
    targets: Vec<&'a str>,
    lookup: Lookup,
}

/// Whether the text has any sign of an include.
pub fn may_be_in(text: &str) -> bool {
    let opens = |at: usize, name: &str| {
        text.get(at..at + name.len()).is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    memchr::memchr_iter(b'{', text.as_bytes()).any(|at| DIRECTIVES.iter().any(|name| opens(at, name)))
        || memmem::find(text.as_bytes(), b"data-include").is_some()
        || !all_in(text).is_empty()
}

/// Generators expand an include wherever it stands, so in a block of code it shows its file as code.
pub(super) fn add_to(document: &mut Document) {
    let text = document.source.text();
    let mut includes = Vec::new();
    for (source, written) in all_in(text) {
        let content = match document.aside_at(source.start) {
            Some(aside) if aside.source.start == source.start => Included::Document,
            Some(aside) if aside.reason == BuiltInExclusion::CodeBlock => Included::Code,
            Some(aside) if aside.reason != BuiltInExclusion::Markup => continue,
            _ if document.is_in_code_span(document.text_from(source.clone()).start) => continue,
            _ => Included::Document,
        };
        // mmark's `<{{file}}` shows it as code.
        let content = if text[..source.start].ends_with('<') { Included::Code } else { content };
        let include = |target: &str| Include {
            target: target.to_owned(),
            source: source.clone(),
            content,
            lookup: written.lookup,
        };
        includes.extend(written.targets.iter().copied().filter(|target| !target.is_empty()).map(include));
    }
    document.directions.includes.extend(includes);
    document.directions.includes.sort_by_key(|include| include.source.start);
}

/// In order and apart.
fn all_in(text: &str) -> Vec<(Range<usize>, Written<'_>)> {
    let bytes = text.as_bytes();
    let of_openers =
        [SCISSORS, "[!", "<!--@", "import "].into_iter().flat_map(|sign| memmem::find_iter(bytes, sign));
    let mut starts: Vec<usize> = memchr::memchr_iter(b'{', bytes).chain(of_openers).collect();
    starts.sort_unstable();
    let mut found = Vec::new();
    let mut done = 0;
    for start in starts {
        // A backslash escapes one, and so does a semicolon for MkDocs.
        if start >= done
            && !text[..start].ends_with(['\\', ';'])
            && let Some(written) = Written::at(&text[start..])
        {
            done = start + written.length;
            found.push((start..done, written));
        }
    }
    found
}

impl<'a> Written<'a> {
    /// The include that the text starts with.
    pub fn at(text: &'a str) -> Option<Self> {
        let between = |opener: &str, closer: &str| {
            let onward = text.strip_prefix(opener)?;
            let inner =
                &onward[..memmem::find(&onward.as_bytes()[..onward.len().min(LONGEST)], closer.as_bytes())?];
            Some((opener.len() + inner.len() + closer.len(), inner.trim()))
        };
        let one = |length, target, lookup| Some(Self { length, targets: vec![target], lookup });
        if let Some((length, inner)) = between("{::include", "}") {
            // kramdown-rfc, also as `{::include-nested FILE}`.
            one(length, inner.rsplit(' ').next()?, Lookup::Above)
        } else if let Some((length, inner)) = between("{{#include ", "}}") {
            one(length, without_lines(inner), Lookup::Beside)
        } else if let Some((length, inner)) = [("{%", "%}"), ("{{<", ">}}"), ("{{%", "%}}")]
            .iter()
            .find_map(|(opener, closer)| between(opener, closer))
        {
            let (name, arguments) = inner.trim_matches('-').trim().split_once(char::is_whitespace)?;
            let lookup = match name {
                "include" | "include_cached" | "include-markdown" | "readfile" => Lookup::Liquid,
                "include_relative" => Lookup::Beside,
                _ => return None,
            };
            let first = arguments.trim_start().trim_start_matches("file=");
            one(length, quoted(first).or(first.split_whitespace().next())?, lookup)
        } else if let Some((length, inner)) = between("{{", "}}").or_else(|| between("{!", "!}")) {
            // mmark and markdown-include. Other braces hold a variable or a reference.
            let is_document = !inner.contains(' ') && Syntax::named_by(&FilePath::new(inner)).is_some();
            one(length, Some(inner).filter(|_| is_document)?, Lookup::Liquid)
        } else if let Some((length, inner)) =
            between("[!INCLUDE", ")]").or_else(|| between("[!include", ")]"))
        {
            one(length, inner.rsplit_once("](")?.1, Lookup::Beside)
        } else if let Some((length, inner)) = between("<!--@include:", "-->") {
            one(length, inner.split(['#', '{']).next()?, Lookup::Beside)
        } else if text.starts_with(SCISSORS) {
            let line = first_line(text)?;
            match line[SCISSORS.len()..].trim_start() {
                "" => {
                    let (length, inner) = between(SCISSORS, SCISSORS)?;
                    let files = inner.lines().map(str::trim).filter(|line| !line.starts_with(';'));
                    Some(Self { length, targets: files.map(without_lines).collect(), lookup: Lookup::Above })
                }
                file => one(line.len(), without_lines(quoted(file)?), Lookup::Above),
            }
        } else if text.starts_with("import ") {
            // MDX imports its components too, which are no documents.
            let line = first_line(text)?;
            let (_, file) = line.split_once(" from ")?;
            let file = quoted(file).filter(|file| FilePath::new(file).is_markdown())?;
            match file.strip_prefix("@site/") {
                Some(from_the_top) => one(line.len(), from_the_top, Lookup::Above),
                None => one(line.len(), file, Lookup::Beside),
            }
        } else {
            None
        }
    }
}

fn first_line(text: &str) -> Option<&str> {
    Some(text[..boundary_up_to(text, LONGEST)].lines().next()?.trim_end())
}

fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    text.split(quote).nth(1)
}

/// A file without the `:2:10` or `:name` that picks some of its lines.
fn without_lines(target: &str) -> &str {
    if target.contains("://") { target } else { target.split(':').next().unwrap_or(target) }
}
