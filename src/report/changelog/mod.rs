//! What changed in the obligations, as Markdown for a pull request or release notes.

mod bullets;
mod markup;

use minijinja::context;
use serde::Serialize;

use crate::changes::{Change, ChangeKind, Shift};
use crate::coverage::Coverage;
use crate::finding::Result;
use crate::standard::Standards;
use crate::template::context::of;
use crate::template::{engine, markdown};
use crate::views::ClauseView;
use crate::views::overview::Summary;
use crate::vocabulary::ClauseId;

pub struct Changelog<'a> {
    changes: Vec<Change<'a>>,
    today: &'a Standards,
    before: Summary,
    after: Summary,
}

/// A change in JSON.
#[derive(Serialize)]
pub struct ChangeView<'a> {
    kind: ChangeKind,
    id: &'a ClauseId,
    shift: Option<Shift>,
    before: Option<ClauseView<'a>>,
    after: Option<ClauseView<'a>>,
    /// The wording as Markdown, with the words that went struck through and the new ones in bold.
    markdown: String,
}

impl<'a> Changelog<'a> {
    pub fn new(
        changes: Vec<Change<'a>>,
        old: &Coverage<'_>,
        new: &Coverage<'_>,
        today: &'a Standards,
    ) -> Self {
        Self { changes, today, before: Summary::of_all(old), after: Summary::of_all(new) }
    }

    pub fn views(&self) -> Vec<ChangeView<'a>> {
        self.changes.iter().filter_map(ChangeView::new).collect()
    }

    pub fn markdown(&self, revision: &str) -> Result<String> {
        let variables = context! {
            revision,
            groups => of(bullets::groups(&self.changes, self.today)),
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
    fn new(change: &Change<'a>) -> Option<Self> {
        let latest = change.latest()?;
        let markdown = match change.edit() {
            Some((was, is)) => markup::whole_diff(&was.line(), &is.line()),
            None => markdown::text(&latest.clause.wording.line()),
        };
        Some(Self {
            kind: change.kind,
            id: &latest.id,
            shift: change.shift,
            before: change.old.map(ClauseView::new),
            after: change.new.map(ClauseView::new),
            markdown,
        })
    }
}
