//! The links that a template makes, and whether anything is there where a link leads.

use std::sync::Arc;

use comrak::nodes::NodeValue;
use foldhash::{HashMap, HashSet};
use minijinja::{Environment, Error, ErrorKind, Value};
use percent_encoding::percent_decode_str;

use super::dialect_of;
use crate::base::finding::{Code, Finding, Place};
use crate::base::path::FilePath;
use crate::config::{BuiltIn, Config, PageConfig, Syntax, Template};
use crate::files::{Existing, Inputs, Kind};
use crate::markup::Document;
use crate::markup::markdown::inline;
use crate::render::template::citations::CitedPlace;
use crate::render::template::context::{Context, of};
use crate::render::template::links::{Destination, fragment, to_code, to_file, to_line};
use crate::render::template::{filters, markdown};
use crate::sources::Sources;
use crate::sources::ledger::Ledger;
use crate::sources::registry::Registry;

pub(super) fn add(environment: &mut Environment<'_>, page: &PageConfig, context: &Arc<Context>) {
    let config = &context.sources().config;
    add_markdown_filter(environment, page, config);
    add_file_links(environment, page);
    add_linked_filter(environment, page, config);

    let pages: Vec<_> = BuiltIn::all().map(|built_in| (built_in, to_page(built_in, page, config))).collect();
    environment.add_function("page_link", move |name: &str| {
        of(pages.iter().find(|(known, _)| known.name() == name).and_then(|(_, link)| link.as_ref()))
    });

    let audit_master = to_page(BuiltIn::AuditMaster, page, config);
    let for_checks = Arc::clone(context);
    environment.add_function("check_link", move |id: &str| {
        to_heading(audit_master.as_deref(), || for_checks.masters().check_anchors.get(id))
    });

    let implement_master = to_page(BuiltIn::ImplementMaster, page, config);
    let for_playbooks = Arc::clone(context);
    environment.add_function("playbook_link", move |name: &str| {
        to_heading(implement_master.as_deref(), || for_playbooks.masters().playbook_anchors.get(name))
    });
}

/// `text | markdown(file)` copies inline Markdown from a file, which is the ledger unless it is given.
fn add_markdown_filter(environment: &mut Environment<'_>, page: &PageConfig, config: &Config) {
    let ledger = config.ledger.clone();
    let dialect = dialect_of(page);
    let folder = page.output.folder();
    environment.add_filter("markdown", move |text: &Value, from: Option<&str>| {
        let from = from.map_or(ledger.clone(), FilePath::new);
        filters::with_text(text, |text| dialect.adapt(markdown::rewritten(text, &from, &folder)))
    });
}

fn add_file_links(environment: &mut Environment<'_>, page: &PageConfig) {
    let folder = page.output.folder();
    let shows_lines = page.shows_lines();
    environment.add_function("link", move |file: &str, line: Option<usize>, anchor: Option<&str>| {
        let file = FilePath::new(file);
        match (line.filter(|_| shows_lines), anchor.filter(|anchor| !anchor.is_empty())) {
            (Some(line), _) => to_line(&file, line, &folder),
            (None, Some(anchor)) if file.is_markdown() => {
                format!("{}#{}", to_file(&file, &folder), fragment(anchor))
            }
            (None, _) => to_file(&file, &folder),
        }
    });
}

/// `places | linked` lists the places of some citations, each with a link and its tests.
fn add_linked_filter(environment: &mut Environment<'_>, page: &PageConfig, config: &Config) {
    let (addresses, dialect, folder) = (config.links.clone(), dialect_of(page), page.output.folder());
    environment.add_filter("linked", move |places: &Value| {
        let mut list = String::new();
        for place in places.try_iter()? {
            let Some(CitedPlace { file, line, tests }) = place.downcast_object_ref() else {
                return Err(Error::new(
                    ErrorKind::InvalidOperation,
                    "it takes the `places` of `clause.citations`",
                ));
            };
            let opener = if list.is_empty() { "[" } else { ", [" };
            list.extend([opener, &dialect.adapt(markdown::text(file.as_str()))]);
            if let Some(line) = line {
                list.extend([":", itoa::Buffer::new().format(*line)]);
            }
            let local = || line.map_or_else(|| to_file(file, &folder), |line| to_line(file, line, &folder));
            list.extend(["](", &to_code(&addresses, file.as_str(), *line).unwrap_or_else(local), ")"]);
            for (position, name) in tests.iter().enumerate() {
                list.extend([if position == 0 { " by " } else { " and " }, &markdown::code(name)]);
            }
        }
        Ok(list)
    });
}

/// The way to the page that has this template, if there is one. To the page itself, the way is empty.
fn to_page(wanted: BuiltIn, from: &PageConfig, config: &Config) -> Option<String> {
    let output = &*config.page.iter().find(|other| other.template.stands_for(wanted))?.output;
    Some(if *output == *from.output { String::new() } else { to_file(output, &from.output.folder()) })
}

fn to_heading<'a>(page: Option<&str>, anchor: impl FnOnce() -> Option<&'a String>) -> Value {
    of(page.and_then(|page| Some(format!("{page}#{}", anchor()?))))
}

// Whether anything is there where a link in users' Markdown leads.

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
pub fn broken_in_sources(sources: &Sources, inputs: &Inputs) -> Vec<Finding> {
    let config = &sources.config;
    let mut checker = LinkChecker::new(config, inputs);
    checker.ledger(&sources.ledger);
    checker.registry(&sources.registry);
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
    Some(headings.chain(document.ids().map(|(_, id)| id)).map(str::to_lowercase).collect())
}
