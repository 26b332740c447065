//! The findings, with all that the terminal tells of each.

use foldhash::{HashMap, HashSet};
use minijinja::{Value, context};

use super::{escape, safe};
use crate::base::finding::note::{Content, Note};
use crate::base::finding::{Code, Finding, Place};
use crate::base::text::diff::{self, WordChange};
use crate::base::text::phrase::shorten;
use crate::coverage::Coverage;
use crate::render::template::context::of;
use crate::render::template::markdown;

/// In characters.
const LONGEST_EXCERPT: usize = 600;

pub(super) fn all(findings: &[Finding], coverage: &Coverage<'_>) -> Value {
    let stale: HashMap<_, _> = coverage.stale_entries.iter().map(|entry| (&entry.id, entry)).collect();
    let mut linked = HashSet::default();
    let each = findings.iter().enumerate().map(|(index, finding)| {
        let clause = finding.clause.as_ref();
        let present = clause.filter(|id| coverage.position(id.as_str()).is_some());
        let gone = clause.filter(|_| finding.code == Code::StaleEntry).and_then(|id| stale.get(id));
        // A link to a clause that is gone leads to the finding that says so.
        let id = match gone.filter(|entry| present.is_none() && linked.insert(&entry.id)) {
            Some(entry) => entry.id.to_string(),
            None => format!("finding:{}", index + 1),
        };
        let shows_clause = gone.is_some() || present.is_some_and(|_| is_in_standard(finding, coverage));
        let notes = finding.notes.iter().map(|note| context! { label => note.label, html => html_of(note) });
        context! {
            id,
            clause => of(present),
            gone => gone.map(|entry| entry.wording.line().to_string()),
            excerpt => excerpt(&finding.place).filter(|_| !shows_clause),
            notes => notes.collect::<Value>(),
            ..of(finding.view())
        }
    });
    each.collect()
}

fn is_in_standard(finding: &Finding, coverage: &Coverage<'_>) -> bool {
    let clause = finding.clause.as_ref().and_then(|id| coverage.clause(id.as_str()));
    clause.is_some_and(|clause| clause.source.path() == finding.place.file())
}

fn excerpt(place: &Place) -> Option<String> {
    let Place::Span(source, span) = place else { return None };
    let lines = source.line_span(span.start).start..source.line_span(span.end).end;
    let shown = if lines.len() > LONGEST_EXCERPT { span.clone() } else { lines };
    Some(shorten(source.text().get(shown)?, LONGEST_EXCERPT).into_owned())
}

fn html_of(note: &Note) -> Value {
    Value::from_safe_string(match &note.content {
        Content::Words(words) => safe::inline(&markdown::text(words)),
        Content::Edit { old, new } => diff::marked_words(old, new, |change, words| match change {
            WordChange::Kept => escape(words),
            WordChange::Removed => format!("<del>{}</del>", escape(words)),
            WordChange::Added => format!("<ins>{}</ins>", escape(words)),
        }),
    })
}
