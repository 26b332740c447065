//! What changed in the obligations, as Markdown for a pull request or release notes.

use minijinja::context;
use serde::Serialize;

use crate::changes::{Change, ChangeKind, Shift};
use crate::coverage::Coverage;
use crate::finding::Result;
use crate::template::context::of;
use crate::template::{engine, markdown};
use crate::text::diff::{self, WordChange};
use crate::views::ClauseView;
use crate::views::overview::Summary;
use crate::vocabulary::ClauseId;

pub struct Changelog<'a> {
    pub changes: Vec<ChangeView<'a>>,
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
    pub fn new(changes: &[Change<'a>], old: &Coverage<'_>, new: &Coverage<'_>) -> Self {
        Self {
            changes: changes.iter().filter_map(ChangeView::new).collect(),
            before: Summary::of_all(old),
            after: Summary::of_all(new),
        }
    }

    pub fn markdown(&self, revision: &str) -> Result<String> {
        let variables = context! {
            revision,
            changes => of(&self.changes),
            before => of(&self.before),
            after => of(&self.after),
        };
        engine::render_own(
            &engine::environment(),
            "diff",
            include_str!("../../templates/diff.md.j2"),
            variables,
        )
    }
}

impl<'a> ChangeView<'a> {
    fn new(change: &Change<'a>) -> Option<Self> {
        let latest = change.new.or(change.old)?;
        let was = change.old.map(|old| &old.clause.wording).or(change.untracked.as_ref());
        let is = change.new.map(|new| &new.clause.wording).or(change.untracked.as_ref());
        let markdown = match (was, is) {
            (Some(was), Some(is)) if change.kind != ChangeKind::Disposition => {
                marked(&was.line(), &is.line())
            }
            _ => markdown::text(&latest.clause.wording.line()),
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

fn marked(old: &str, new: &str) -> String {
    diff::marked(old, new, words_and_code_spans, |change, words| {
        let mark = match change {
            WordChange::Kept => "",
            WordChange::Removed => "~~",
            WordChange::Added => "**",
        };
        format!("{mark}{}{mark}", markdown::text(words))
    })
}

/// A code span is kept whole, so that no mark lands inside it.
fn words_and_code_spans(text: &str) -> Vec<&str> {
    let mut is_code = false;
    let parts = text.split(|c| {
        is_code ^= c == '`';
        c == ' ' && !is_code
    });
    parts.collect()
}
