//! The HTML report: one file that needs neither a network nor a script to be read.
//!
//! Each document of the standard is drawn from its model as tags and text. Its clauses and excluded keywords are
//! then found in that drawing by their source, and painted as it is written out.
//!
//! The script keeps the view, the filters and the selection in the address alone. `actions.js` changes the address, and
//! `render.js` shows what it says, so history, reloading and shared links need no code of their own.

use std::sync::Arc;

use comrak::nodes::NodeValue;
use comrak::{Arena, Options};
use minijinja::{AutoEscape, Environment, Value, context};

use super::drawing::{self, Addresses, Drawing, Shown};
use super::facts::{self, AllFacts};
use super::flowed;
use super::highlight::{self, Highlights, Places};
use crate::base::Disposition;
use crate::base::finding::{Finding, Result};
use crate::base::path::FilePath;
use crate::coverage::Joined;
use crate::markup::{Document, Typesetting};
use crate::project::Project;
use crate::render::pages::signature::AUDIT_BANNER;
use crate::render::template::context::{Context, of};
use crate::render::template::links::Destination;
use crate::render::template::{self, filters, markdown};
use crate::sources::registry::Playbook;
use crate::sources::standard::StandardDocument;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/report/", $name))
    };
}

/// The CSS classes of the gravest severities, in order.
const GRAVITIES: [&str; 3] = ["is-gap", "is-unreviewed", "is-partial"];
const STYLE: &str = template!("report.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    template!("address.js"),
    template!("items.js"),
    template!("search.js"),
    template!("scroll.js"),
    template!("render.js"),
    template!("actions.js"),
);

pub fn report(project: &Project, findings: &[Finding]) -> Result<String> {
    let (joined, outcomes, refuted) = (&project.joined, project.outcomes.as_ref(), project.refuted());
    let facts = facts::of_clauses(project, findings, &refuted);
    let outline = facts::outline(joined, &refuted);
    let context = Context::new(joined, findings, refuted);
    let own = context! {
        documents => documents(joined, &facts),
        made_from => of(project.origin()),
        shown_findings => super::findings::shown(findings, joined),
        doubts => of(facts::doubts(&facts)),
        facts => of(facts),
        outline => of(outline),
        steps => steps(&joined.sources().registry.playbooks),
        results => outcomes.and_then(|outcomes| outcomes.tally(joined.coverage())).map(|tally| context! { tally => of(tally) }),
        script => Value::from_safe_string(SCRIPT.to_owned()),
    };
    template::render_own(
        &environment(&context),
        "report.html",
        template!("report.html.j2"),
        context.with(own),
    )
}

/// An audit's report as a page of its own.
pub fn around_markdown(title: &str, markdown: &str) -> Result<String> {
    let body = safe_document(markdown.trim_start_matches(AUDIT_BANNER));
    template::render_own(
        &template::environment(),
        "plain.html",
        template!("plain.html.j2"),
        context! { title, body },
    )
}

fn environment(context: &Arc<Context>) -> Environment<'static> {
    let mut environment = template::environment();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_loader(|name| {
        let source = match name {
            "macros" => template!("macros.html.j2"),
            "cards" => template!("cards.html.j2"),
            "summary" => template!("summary.html.j2"),
            _ => return Ok(None),
        };
        Ok(Some(source.to_owned()))
    });
    context.add_lookups(&mut environment);
    let as_html = |markdown: fn(&str) -> String| {
        move |value: &Value| {
            filters::with_text(value, |text| Value::from_safe_string(safe_inline(&markdown(text))))
        }
    };
    environment.add_filter(
        "markdown",
        as_html(|text| markdown::rewritten(text, &FilePath::default(), &FilePath::default())),
    );
    environment.add_filter("text", as_html(markdown::text));
    environment.add_filter("class", |name: Option<&str>| class(name.map(Disposition::from).as_ref()));
    let context = Arc::clone(context);
    environment.add_filter("gravity", move |severity: Option<&str>| {
        let rank =
            context.masters().severities.iter().position(|tally| Some(tally.name.as_str()) == severity);
        rank.and_then(|rank| GRAVITIES.get(rank).copied()).unwrap_or("is-plain")
    });
    environment.add_global("style", Value::from_safe_string(STYLE.to_owned()));
    environment
}

fn documents(joined: &Joined, facts: &AllFacts<'_>) -> Value {
    let standards = &joined.sources().standards;
    let shown = Shown::of(standards);
    let documents = standards.documents.iter_enumerated().map(|(index, document)| {
        let path = document.source.path();
        let addresses = Addresses { shown: &shown, document: index, path };
        let parts = parts(joined, facts, document, addresses).into_iter().map(Value::from_safe_string);
        context! { file => path.as_str(), id => addresses.id(""), parts => parts.collect::<Value>() }
    });
    documents.collect()
}

/// What each playbook does for each check, by the names of both.
fn steps(playbooks: &[Playbook]) -> Value {
    Value::from_pairs(playbooks.iter().map(|playbook| {
        let steps = playbook.steps.iter().filter(|step| !step.text.is_empty());
        (
            playbook.name.as_str(),
            Value::from_pairs(steps.map(|step| (step.check.as_str(), step.text.as_str()))),
        )
    }))
}

/// A document's sections as HTML, with its clauses highlighted.
fn parts(
    joined: &Joined,
    facts: &AllFacts<'_>,
    document: &StandardDocument,
    addresses: Addresses<'_>,
) -> Vec<String> {
    let highlights = highlight::all_in(joined, facts, document);
    let drawing = match document.content.typesetting {
        Typesetting::Flowed => flowed_with_excerpts(&document.content, addresses, &highlights),
        Typesetting::ByHand => drawing::draw_by_hand(&document.content, addresses),
    };
    highlight::painted_parts(&drawing, &highlights)
}

/// Only a first drawing tells which highlights a reader would not see.
fn flowed_with_excerpts<'a>(
    document: &'a Document,
    addresses: Addresses<'_>,
    highlights: &Highlights,
) -> Drawing<'a> {
    let drawing = flowed::draw(document, addresses, &[]);
    let excerpts = Places::of(&drawing).excerpts(document, highlights);
    if excerpts.is_empty() { drawing } else { flowed::draw(document, addresses, &excerpts) }
}

/// The CSS class that gives a disposition its colour.
pub fn class(disposition: Option<&Disposition>) -> String {
    match disposition {
        Some(Disposition::Custom(_)) => "is-own".to_owned(),
        Some(built_in) => format!("is-{built_in}"),
        None => "is-pending".to_owned(),
    }
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    // Writing to a string cannot fail.
    let _ = comrak::html::escape(&mut escaped, text);
    escaped
}

// Markdown, such as notes and the texts of checks, as HTML that runs nothing and loads nothing.

/// One paragraph of Markdown without its `<p>`. Raw HTML in it is shown as text.
pub(super) fn safe_inline(markdown: &str) -> String {
    render(markdown, &options()).trim().trim_start_matches("<p>").trim_end_matches("</p>").to_owned()
}

/// A whole page, which may have tables.
pub(super) fn safe_document(markdown: &str) -> String {
    let mut options = options();
    options.extension.table = true;
    options.extension.header_id_prefix = Some(String::new());
    render(markdown, &options)
}

fn render(markdown: &str, options: &Options<'_>) -> String {
    let arena = Arena::new();
    let root = comrak::parse_document(&arena, markdown, options);
    for node in root.descendants() {
        let value = &mut node.data_mut().value;
        let leads_to_heading = matches!(value, NodeValue::Link(link) if link.url.starts_with('#'));
        if !leads_to_heading || options.extension.header_id_prefix.is_none() {
            disarm(value);
        }
    }
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = comrak::format_html(root, options, &mut html);
    html
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.strikethrough = true;
    options.render.escape = true;
    options
}

fn disarm(node: &mut NodeValue) {
    /// An empty tag shows its children and nothing else.
    const ONLY_TEXT: NodeValue = NodeValue::EscapedTag("");
    match node {
        NodeValue::HtmlInline(html) => *node = NodeValue::Raw(escape(html)),
        NodeValue::Image(_) => *node = ONLY_TEXT,
        NodeValue::Link(link) if !is_on_the_web(&link.url) => *node = ONLY_TEXT,
        _ => {}
    }
}

fn is_on_the_web(url: &str) -> bool {
    matches!(Destination::of(url, &FilePath::default()), Destination::Web(_))
}
