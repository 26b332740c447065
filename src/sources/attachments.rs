//! The files and tests that verdicts rest on, besides the standards: what a clause links to, and what a verdict or a
//! check names.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::breaks::{Breakable, Misfit};
use super::evidence::{Inventory, TestFiles};
use super::ledger::{Break, Verdict};
use super::registry::Registry;
use super::standard::Standards;
use crate::base::Digest;
use crate::base::finding::{Place, Result, Source};
use crate::base::path::FilePath;
use crate::config::{Config, Syntax};
use crate::files::{Glob, Ignored, Inputs, Whole};
use crate::markup::lines::{indentation, plain_lines};
use crate::markup::region::without_regions;
use crate::markup::{self, Document};

pub struct Attachments {
    /// By the name that a link, a verdict or a check has for them. What is absent or out of reach has no entry.
    files: HashMap<FilePath, Vec<Attachment>>,
    /// Empty if the ledger names none, since then they are not sought.
    pub tests: Inventory,
    /// The breaks that do not fit their files.
    pub misfits: HashMap<Break, Misfit>,
}

pub enum Attachment {
    /// A whole file, or some lines of it.
    Code(Place),
    Document(Box<Document>),
    Binary(FilePath, Digest),
    /// A page or the ledger. Those follow from the verdicts, so none can rest on what they say.
    Generated,
}

struct Reader<'a> {
    config: &'a Config,
    inputs: &'a Inputs,
}

impl Attachments {
    pub fn load<'a>(
        verdicts: impl Iterator<Item = &'a Verdict> + Clone,
        (config, standards, registry): (&Config, &Standards, &Registry),
        evidence_files: &[FilePath],
        inputs: &Inputs,
    ) -> Result<Self> {
        let reader = Reader { config, inputs };
        let of_verdicts = verdicts.clone().flat_map(|verdict| verdict.guards.iter().chain(&verdict.depends));
        let named = of_verdicts.chain(registry.checks.iter().flat_map(|check| &check.source_files));
        let mut files = HashMap::default();
        for name in named {
            files.entry(name.clone()).or_insert_with(|| reader.named(name));
        }
        let own: foldhash::HashSet<_> =
            standards.documents.iter().map(|document| document.source.path()).collect();
        for path in standards.linked_files().into_iter().filter(|path| !own.contains(path)) {
            files.entry(path).or_insert_with_key(|path| Vec::from_iter(reader.whole(path)));
        }
        files.retain(|_, attached| !attached.is_empty());
        let mut names = verdicts.clone().flat_map(|verdict| &verdict.tests).peekable();
        let test_files = TestFiles { paths: evidence_files, tables: &config.evidence, inputs };
        let tests =
            if names.peek().is_some() { Inventory::load(names, test_files)? } else { Inventory::default() };
        Ok(Self { files, tests, misfits: reader.misfits(verdicts.flat_map(|verdict| &verdict.breaks)) })
    }

    pub fn get(&self, name: &FilePath) -> Option<&[Attachment]> {
        self.files.get(name).map(Vec::as_slice)
    }

    /// Whether a guard, a `depends` or a check's `source` with this name would find anything.
    pub fn exists(name: &FilePath, config: &Config, inputs: &Inputs) -> bool {
        !Reader { config, inputs }.named(name).is_empty()
    }
}

impl Reader<'_> {
    fn misfits<'b>(&self, breaks: impl Iterator<Item = &'b Break>) -> HashMap<Break, Misfit> {
        let mut files = HashMap::default();
        let misfit = |edit: &'b Break| {
            let file = files
                .entry(&edit.file)
                .or_insert_with(|| Breakable::load(&edit.file, self.config, self.inputs));
            Some((
                edit.clone(),
                file.as_ref().map_err(|misfit| *misfit).and_then(|file| file.span(edit)).err()?,
            ))
        };
        breaks.filter_map(misfit).collect()
    }

    /// A file, a folder, a glob, or `FILE#WORDS`.
    fn named(&self, name: &FilePath) -> Vec<Attachment> {
        if name.as_str().is_empty() {
            return Vec::new();
        }
        if let Some(whole) = self.whole(name) {
            return vec![whole];
        }
        if let Some((path, words)) = name.as_str().split_once('#') {
            let Some(Whole::Text(source)) = self.inputs.whole(&FilePath::new(path)) else {
                return Vec::new();
            };
            return lines_with(words, &source)
                .into_iter()
                .map(|span| Attachment::Code(source.place(span)))
                .collect();
        }
        let found = self.inputs.find(&Glob::or_literal(name.clone()), Ignored::Skipped).unwrap_or_default();
        found.iter().filter_map(|path| self.whole(path)).collect()
    }

    fn whole(&self, path: &FilePath) -> Option<Attachment> {
        let page = self.config.page.iter().find(|page| *page.output == *path);
        if *path == self.config.ledger || page.is_some_and(|page| page.region.is_none()) {
            return Some(Attachment::Generated);
        }
        let whole = match self.inputs.whole(path)? {
            Whole::Text(host) if page.is_some() => {
                Whole::Text(Source::new(path.clone(), without_regions(host.text())))
            }
            whole => whole,
        };
        Some(match whole {
            Whole::Binary(bytes) => Attachment::Binary(path.clone(), Digest::of([bytes])),
            Whole::Text(source) => match as_document(&source) {
                Some(document) => Attachment::Document(document.into()),
                None => Attachment::Code(source.place(0..source.text().len())),
            },
        })
    }
}

/// Prose is read as prose, so that wrapping it is no change. A `.txt` or an `.html` file may as well be code.
fn as_document(source: &Arc<Source>) -> Option<Document> {
    let is_prose = |syntax: &Syntax| {
        matches!(syntax, Syntax::Markdown | Syntax::Asciidoc | Syntax::Rst | Syntax::Bikeshed)
    };
    Syntax::named_by(source.path()).filter(is_prose)?;
    Document::parse(source, markup::syntax_of(source).ok()?).ok()
}

/// Each line that holds the words, with those that are indented under it.
fn lines_with(words: &str, source: &Source) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut open_indent = None;
    for (start, line) in plain_lines(source.text()).filter(|(_, line)| !line.trim().is_empty()) {
        match spans.last_mut() {
            Some(span) if open_indent.is_some_and(|open| indentation(line) > open) => {
                span.end = start + line.len()
            }
            _ if !words.is_empty() && line.contains(words) => {
                open_indent = Some(indentation(line));
                spans.push(start..start + line.len());
            }
            _ => open_indent = None,
        }
    }
    spans
}
