//! The HTML report: one file that needs neither a network nor a script to be read.
//!
//! Each document of the standard is drawn from its model as tags and text. Its clauses and excluded keywords are
//! then found in that drawing by their source, and painted as it is written out.

mod addresses;
mod by_hand;
mod drawing;
mod flowed;
mod highlight;
mod paint;
mod places;
mod safe;
#[cfg(test)]
mod tests;

use minijinja::{AutoEscape, Value, context};

use self::addresses::{Addresses, Shown};
use self::drawing::Drawing;
use self::highlight::Highlights;
use self::places::Places;
use crate::coverage::Joined;
use crate::coverage::outcomes::Outcomes;
use crate::document::{Document, Typesetting};
use crate::finding::{Finding, Result};
use crate::path::FilePath;
use crate::standard::StandardDocument;
use crate::template::context::{Context, of};
use crate::template::{engine, filters, markdown};
use crate::vocabulary::Disposition;

pub fn report(joined: &Joined, findings: &[Finding], outcomes: Option<&Outcomes>) -> Result<String> {
    let context = Context::new(joined, findings);
    let mut environment = engine::environment();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    context.add_lookups(&mut environment);
    let as_html = |markdown: fn(&str) -> String| {
        move |value: &Value| {
            filters::with_text(value, |text| Value::from_safe_string(safe::inline(&markdown(text))))
        }
    };
    environment.add_filter(
        "markdown",
        as_html(|text| markdown::rewritten(text, &FilePath::default(), &FilePath::default())),
    );
    environment.add_filter("text", as_html(markdown::text));
    environment.add_filter("class", |name: Option<&str>| class(name.map(Disposition::from).as_ref()));
    let standards = &joined.read().standards;
    let shown = Shown::of(standards);
    let documents = standards.documents.iter_enumerated().map(|(index, document)| {
        let path = document.source.path();
        let addresses = Addresses { shown: &shown, document: index, path };
        let parts = parts(joined, document, addresses).into_iter().map(Value::from_safe_string);
        context! { file => path.as_str(), id => addresses.id(""), parts => parts.collect::<Value>() }
    });
    let own = context! {
        documents => documents.collect::<Value>(),
        results => outcomes.map(|outcomes| results(joined, outcomes)),
        style => Value::from_safe_string(include_str!("../../../templates/report/report.css").to_owned()),
        script => Value::from_safe_string(include_str!("../../../templates/report/report.js").to_owned()),
    };
    engine::render_own(
        &environment,
        "report.html",
        include_str!("../../../templates/report/report.html.j2"),
        context.with(own),
    )
}

/// The counts of the tested clauses, and each clause's tests by its id.
fn results(joined: &Joined, outcomes: &Outcomes) -> Value {
    let coverage = joined.coverage();
    let runs = coverage
        .clauses
        .iter_enumerated()
        .map(|(index, clause)| (clause.id.as_str(), of(outcomes.runs(index))));
    context! {
        tally => of(outcomes.tally(coverage)),
        runs => Value::from_pairs(runs),
    }
}

/// A document's sections as HTML, with its clauses highlighted.
fn parts(joined: &Joined, document: &StandardDocument, addresses: Addresses<'_>) -> Vec<String> {
    let highlights = highlight::all_in(joined, document);
    let drawing = match document.content.typesetting {
        Typesetting::Flowed => flowed_with_excerpts(&document.content, addresses, &highlights),
        Typesetting::ByHand => by_hand::draw(&document.content, addresses),
    };
    paint::parts(&drawing, &highlights)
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
fn class(disposition: Option<&Disposition>) -> String {
    match disposition {
        Some(Disposition::Custom(_)) => "is-own".to_owned(),
        Some(built_in) => format!("is-{built_in}"),
        None => "is-pending".to_owned(),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    // Writing to a string cannot fail.
    let _ = comrak::html::escape(&mut escaped, text);
    escaped
}
