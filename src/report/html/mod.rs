//! The HTML report: one file that needs neither a network nor a script to be read.

mod marks;
mod safe;

use minijinja::{AutoEscape, Value, context};

use self::marks::Marks;
use crate::config::Syntax;
use crate::coverage::Joined;
use crate::document::markdown::front_matter;
use crate::finding::{Finding, Result};
use crate::path::FilePath;
use crate::standard::StandardDocument;
use crate::template::context::Context;
use crate::template::{engine, filters, markdown};
use crate::vocabulary::{ClauseIndex, Disposition};

pub fn report(joined: &Joined, findings: &[Finding]) -> Result<String> {
    let (context, mut environment) = (Context::new(joined, findings), engine::environment());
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
    let documents = joined.read().standards.documents.iter().enumerate().map(|(index, document)| {
        let parts = parts(joined, document, index).into_iter().map(Value::from_safe_string);
        context! { file => document.source.path().as_str(), parts => parts.collect::<Value>() }
    });
    let own = context! {
        documents => documents.collect::<Value>(),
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

/// A document's sections as HTML, with its clauses highlighted.
fn parts(joined: &Joined, document: &StandardDocument, index: usize) -> Vec<String> {
    let (text, marks) = (document.source.text(), Marks::new(joined, document));
    let parts = match document.syntax {
        Syntax::Markdown => {
            let body = front_matter::find(text).map_or(0, |(_, end)| end);
            let mut marked = marks.insert(text, [0..body, body..text.len()]).into_iter();
            let head = marked
                .next()
                .filter(|head| head.contains(marks::is_mark))
                .map(|head| format!("<pre>{}</pre>", escape(&head)));
            head.into_iter()
                .chain(safe::document(&marked.next().unwrap_or_default(), &format!("d{index}-")))
                .collect()
        }
        Syntax::Text => plain_parts(document, &marks),
    };
    parts.iter().map(|part| marks.paint(part)).collect()
}

/// Each section as it is laid out, less its page breaks.
fn plain_parts(document: &StandardDocument, marks: &Marks<'_>) -> Vec<String> {
    let text = document.source.text();
    let starts = document.content.sections.iter().map(|section| (section.start, section.start));
    let mut cuts: Vec<(usize, usize)> = starts
        .chain(document.content.furniture.iter().map(|span| (span.start, span.end)))
        .chain([(text.len(), text.len())])
        .collect();
    cuts.sort_unstable();
    let kept =
        cuts.iter().scan(0, |done, (start, end)| Some(std::mem::replace(done, *end).min(*start)..*start));
    let mut parts = vec![String::new()];
    for (piece, (start, end)) in marks.insert(text, kept).iter().zip(&cuts) {
        let lines = piece.trim_start_matches(['\n', '\u{C}']).trim_end();
        if let Some(part) = parts.last_mut().filter(|_| !lines.is_empty()) {
            part.extend([if part.is_empty() { "" } else { "\n\n" }, &escape(lines)]);
        }
        parts.extend((start == end).then(String::new));
    }
    parts
        .iter()
        .filter(|part| !part.is_empty())
        .map(|part| format!("<pre class=\"plain\">{part}</pre>"))
        .collect()
}

fn class_of(joined: &Joined, clause: ClauseIndex) -> String {
    class(joined.coverage().clauses[clause].disposition.as_ref())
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
