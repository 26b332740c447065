//! What changed in the obligations, as Markdown for a pull request or release notes.

mod bullets;
mod markup;

use minijinja::context;
use serde::Serialize;

use crate::changes::context::ContextChange;
use crate::changes::{self, Change, ChangeKind, Shift, Version};
use crate::finding::Result;
use crate::standard::Standards;
use crate::template::context::of;
use crate::template::{engine, markdown};
use crate::views::ClauseView;
use crate::views::overview::Summary;

pub struct Changelog<'a> {
    changes: Vec<Change<'a>>,
    context: Vec<ContextChange>,
    today: &'a Standards,
    before: Summary,
    after: Summary,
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
    pub fn between(old: &Version<'a>, new: &Version<'a>) -> Self {
        Self {
            changes: changes::between(old, new),
            context: changes::context::between(old, new),
            today: new.standards,
            before: Summary::of_all(old.coverage),
            after: Summary::of_all(new.coverage),
        }
    }

    pub fn views(&self) -> Vec<ChangeView<'_>> {
        let of_clauses = self.changes.iter().filter_map(ChangeView::new);
        of_clauses.chain(self.context.iter().map(ChangeView::of_context)).collect()
    }

    pub fn markdown(&self, revision: &str) -> Result<String> {
        let variables = context! {
            revision,
            groups => of(bullets::groups(&self.changes, self.today)),
            surroundings => of(self.context.iter().flat_map(bullets::of_context).collect::<Vec<_>>()),
            before => of(&self.before),
            after => of(&self.after),
        };
        engine::render_own(
            &engine::environment(),
            "diff",
            include_str!("../../../templates/diff.md.j2"),
            variables,
        )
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
            None => markdown::text(&latest.clause.wording.line()),
        };
        Some(Self {
            kind: change.kind,
            id: latest.id.as_str(),
            shift: change.shift,
            before: change.old.map(ClauseView::new),
            after: change.new.map(ClauseView::new),
            markdown,
        })
    }
}
