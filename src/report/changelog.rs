//! What changed in the obligations, as Markdown for a pull request or release notes.

use minijinja::context;
use serde::Serialize;

use crate::changes::{Change, Kind, Shift};
use crate::coverage::Coverage;
use crate::finding::Result;
use crate::template::context::of;
use crate::template::{engine, markdown};
use crate::text::diff;
use crate::text::diff::Edit;
use crate::views::overview::Summary;
use crate::views::report::ClauseView;
use crate::vocabulary::ClauseId;

/// A change in JSON.
#[derive(Serialize)]
pub struct ChangeView<'a> {
    kind: Kind,
    id: &'a ClauseId,
    shift: Option<Shift>,
    before: Option<ClauseView<'a>>,
    after: Option<ClauseView<'a>>,
    /// The wording as Markdown, with the words that went struck through and the new ones in bold.
    markdown: String,
}

pub fn views<'a>(changes: &[Change<'a>], old: &'a Coverage, new: &'a Coverage) -> Vec<ChangeView<'a>> {
    let views = changes.iter().filter_map(|change| {
        let id = change
            .new
            .map(|clause| &new.clauses[clause].id)
            .or(change.old.map(|clause| &old.clauses[clause].id))?;
        let (was, is) =
            (change.old.map(|clause| old.clause(clause)), change.new.map(|clause| new.clause(clause)));
        let markdown = match (was.or(change.untracked), is.or(change.untracked)) {
            (Some(was), Some(is)) if change.kind != Kind::Disposition => {
                marked(&was.wording.line(), &is.wording.line())
            }
            (was, is) => markdown::text(&is.or(was)?.wording.line()),
        };
        let (before, after) = (
            change.old.map(|clause| ClauseView::new(old, clause)),
            change.new.map(|clause| ClauseView::new(new, clause)),
        );
        Some(ChangeView { kind: change.kind, id, shift: change.shift, before, after, markdown })
    });
    views.collect()
}

pub fn markdown(
    revision: &str,
    changes: &[ChangeView<'_>],
    old: &Coverage,
    new: &Coverage,
) -> Result<String> {
    let variables = context! { revision, changes => of(changes), before => of(Summary::of_all(old)), after => of(Summary::of_all(new)) };
    engine::render_own(&engine::environment(), "diff", include_str!("../../templates/diff.md.j2"), variables)
}

fn marked(old: &str, new: &str) -> String {
    diff::marked(old, new, words_and_code_spans, |edit, words| {
        let mark = match edit {
            Edit::Kept => "",
            Edit::Removed => "~~",
            Edit::Added => "**",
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
