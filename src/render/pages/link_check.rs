//! Whether anything is there where a link in users' Markdown leads.

use comrak::nodes::NodeValue;
use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use crate::base::finding::{Code, Finding, Place};
use crate::base::path::FilePath;
use crate::config::{Config, PageConfig, Syntax, Template};
use crate::files::{Existing, Inputs, Kind};
use crate::markup::Document;
use crate::markup::markdown::inline;
use crate::markup::markdown::tag::Tag;
use crate::render::template::links::Destination;
use crate::sources::Readings;
use crate::sources::ledger::Ledger;
use crate::sources::registry::Registry;

/// How many bytes after the start of its text a link is looked for, to point at it.
const LINK_SEARCH: usize = 8_000;

/// Looks up the links of many texts, reading each target once.
pub(super) struct LinkChecker<'a> {
    config: &'a Config,
    inputs: &'a Inputs,
    /// In lower case. None for a file that cannot be read, so that nothing can be said.
    anchors: HashMap<FilePath, Option<HashSet<String>>>,
    pub findings: Vec<Finding>,
}

/// The broken links in every text that a page may copy.
pub fn in_sources(read: &Readings, inputs: &Inputs) -> Vec<Finding> {
    let config = &read.config;
    let mut checker = LinkChecker::new(config, inputs);
    checker.ledger(&read.ledger);
    checker.registry(&read.registry);
    for page in &config.page {
        if let Some(intro) = &page.intro {
            checker.markdown([&**intro], || config.place(intro));
        }
        for link in &page.links {
            checker.url(&link.url, config.place(link));
        }
    }
    checker.findings
}

impl<'a> LinkChecker<'a> {
    pub fn new(config: &'a Config, inputs: &'a Inputs) -> Self {
        Self { config, inputs, anchors: HashMap::default(), findings: Vec::new() }
    }

    /// Reads back what a user's template wrote, as GitHub would. Tests hold the built-in templates to the same.
    pub fn page(&mut self, page: &PageConfig, text: &str, first_line: usize) {
        let is_users = matches!(*page.template, Template::File(_));
        if !is_users || !page.output.is_markdown() || !(text.contains("](") || text.contains("]:")) {
            return;
        }
        let mut options = comrak::Options::default();
        options.extension.table = true;
        options.extension.footnotes = true;
        let arena = comrak::Arena::new();
        for node in comrak::parse_document(&arena, text, &options).descendants() {
            let data = node.data();
            if let NodeValue::Link(link) | NodeValue::Image(link) = &data.value {
                let line = first_line + data.sourcepos.start.line.saturating_sub(1);
                self.url(&link.url, Place::Line((*page.output).clone(), line));
            }
        }
    }

    fn ledger(&mut self, ledger: &Ledger) {
        for entry in &ledger.entries {
            self.markdown(&entry.verdict.note, || ledger.place(entry.origin, "note"));
        }
        for record in &ledger.rulings {
            self.markdown(&record.note, || ledger.place(record.origin, "note"));
        }
    }

    fn registry(&mut self, registry: &Registry) {
        for check in &registry.checks {
            let details = &check.details;
            let texts =
                [&details.why, &details.passes, &details.severity_rationale, &details.confidence_rationale];
            self.markdown(texts.into_iter().flatten().chain(&details.description), || check.prose.clone());
        }
        for family in &registry.families {
            let Some(file) = &family.file else { continue };
            let reasons = family.conditions.iter().flat_map(|rationale| &rationale.reason);
            self.markdown(family.scope.iter().chain(reasons), || Place::File(file.clone()));
        }
        for playbook in &registry.playbooks {
            self.markdown(playbook.goal.iter().chain(&playbook.do_not), || {
                Place::File(playbook.file.clone())
            });
            for step in &playbook.steps {
                self.markdown([&step.text], || step.place.clone());
            }
        }
    }

    fn markdown<'t>(&mut self, texts: impl IntoIterator<Item = &'t String>, place: impl Fn() -> Place) {
        for url in texts.into_iter().flat_map(|text| inline::links(text)) {
            self.url(&url, place());
        }
    }

    /// `place` is in the file that the link stands in, at or before the link.
    fn url(&mut self, url: &str, place: Place) {
        if let Destination::Local(path, rest) = Destination::of(url, place.file())
            && let Some(message) = self.fault(&path, rest)
        {
            self.findings
                .push(Finding::new(Code::BrokenLink, narrowed(place, url), message).note("link", url));
        }
    }

    /// What is wrong with a link to this file. `rest` is its query and fragment.
    fn fault(&mut self, path: &FilePath, rest: &str) -> Option<String> {
        // A page may not be written yet, and its old headings say nothing about its new ones.
        if self.config.page.iter().any(|page| *page.output == *path) {
            return None;
        }
        let Some(kind) = self.inputs.kind(path) else {
            return Some(format!("this link leads to `{path}`, which does not exist"));
        };
        let anchor = percent_decode_str(rest.strip_prefix('#')?).decode_utf8_lossy().to_lowercase();
        if anchor.is_empty() || kind != Kind::File || !path.is_markdown() {
            return None;
        }
        let anchors =
            self.anchors.entry(path.clone()).or_insert_with(|| anchors_in(self.inputs, path)).as_ref()?;
        (!anchors.contains(&anchor)).then(|| format!("`{path}` has no heading with the anchor `#{anchor}`"))
    }
}

/// The link's own place, if it can be found shortly after the given one.
fn narrowed(place: Place, url: &str) -> Place {
    let Place::Span(source, span) = &place else { return place };
    let bytes = source.text().as_bytes();
    match memchr::memmem::find(&bytes[span.start..bytes.len().min(span.start + LINK_SEARCH)], url.as_bytes())
    {
        Some(at) => source.place(span.start + at..span.start + at + url.len()),
        None => place,
    }
}

fn anchors_in(inputs: &Inputs, path: &FilePath) -> Option<HashSet<String>> {
    let Ok(Existing::Text(file)) = inputs.consult(path) else { return None };
    let source = file.into_source();
    let document = Document::parse(&source, Syntax::Markdown).ok()?;
    let headings = document.sections.iter().flat_map(|section| section.anchors()).map(|anchor| &**anchor);
    let text = source.text();
    let tagged = text.match_indices('<').filter_map(|(at, _)| Tag::parse(&text[at..])?.anchor());
    Some(headings.chain(tagged).map(str::to_lowercase).collect())
}
