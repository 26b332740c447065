//! What changed in the obligations, as Markdown for a pull request or release notes.

mod bullets;
mod markup;

use minijinja::{Value, context};
use serde::Serialize;

use super::changes::context::ContextChange;
use super::changes::{self, Change, ChangeKind, Shift, Version};
use crate::base::finding::Result;
use crate::coverage::outcomes::Refuted;
use crate::render::json::ClauseView;
use crate::render::json::overview::Summary;
use crate::render::template::context::of;
use crate::render::template::{engine, filters};
use crate::sources::standard::Standards;

pub struct Changelog<'a> {
    changes: Vec<Change<'a>>,
    context: Vec<ContextChange>,
    compared: Compared,
    today: &'a Standards,
    before: Summary,
    after: Summary,
}

/// What today's standards are compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compared {
    /// The only kind with a ledger of its own, and so with other verdicts.
    Revision,
    Copy,
    Record,
}

/// A change in JSON.
#[derive(Serialize)]
pub struct ChangeView<'a> {
    kind: ChangeKind,
    /// A clause's id or, for a change of context, `FILE#ANCHOR`.
    id: &'a str,
    shift: Option<Shift>,
    before: Option<ClauseView<'a>>,
    after: Option<ClauseView<'a>>,
    /// The wording as Markdown, with the words that went struck through and the new ones in bold.
    markdown: String,
}

impl<'a> Changelog<'a> {
    pub fn between(
        old: Version<'a>,
        new: Version<'a>,
        context: Vec<ContextChange>,
        compared: Compared,
    ) -> Self {
        let mut changes = changes::between(old, new);
        if compared != Compared::Revision {
            changes.retain(|change| change.kind != ChangeKind::Disposition);
        }
        Self {
            changes,
            context,
            compared,
            today: new.standards,
            before: Summary::of(old.clauses, &Refuted::default()),
            after: Summary::of(new.clauses, &Refuted::default()),
        }
    }

    pub fn views(&self) -> Vec<ChangeView<'_>> {
        let of_clauses = self.changes.iter().filter_map(ChangeView::new);
        of_clauses.chain(self.context.iter().map(ChangeView::of_context)).collect()
    }

    /// `since` names the old side, in Markdown.
    pub fn markdown(&self, since: &str) -> Result<String> {
        let mut environment = engine::environment();
        environment.add_filter("text", |value: &Value| filters::with_text(value, markup::text));
        environment.add_filter("inline", |value: &Value| filters::with_text(value, markup::inline));
        let variables = context! {
            since,
            has_verdicts => self.compared == Compared::Revision,
            groups => of(bullets::groups(&self.changes, self.today)),
            surroundings => of(self.context.iter().flat_map(|change| bullets::of_context(change, self.compared)).collect::<Vec<_>>()),
            before => of(&self.before),
            after => of(&self.after),
        };
        engine::render_own(&environment, "diff", include_str!("../../../../templates/diff.md.j2"), variables)
    }
}

impl<'a> ChangeView<'a> {
    fn of_context(change: &'a ContextChange) -> Self {
        let edits: Vec<String> =
            change.edits.iter().map(|edit| markup::whole_diff(&edit.before, &edit.after)).collect();
        let markdown = edits.join(" … ");
        Self {
            kind: ChangeKind::Context,
            id: &change.section,
            shift: None,
            before: None,
            after: None,
            markdown,
        }
    }

    fn new(change: &Change<'a>) -> Option<Self> {
        let latest = change.latest()?;
        let markdown = match change.edit() {
            Some((was, is)) => markup::whole_diff(&was.line(), &is.line()),
            None => markup::text(&latest.clause.wording.line()),
        };
        Some(Self {
            kind: change.kind,
            id: latest.id.as_str(),
            shift: change.shift,
            before: change.old.map(ClauseView::as_judged),
            after: change.new.map(ClauseView::new),
            markdown,
        })
    }
}
