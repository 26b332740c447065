//! What changed in the obligations, as Markdown for a pull request or release notes.

use std::borrow::Cow;
use std::sync::LazyLock;

use minijinja::{Value, context};
use regex::{Captures, Regex};
use serde::Serialize;

use super::bullets;
use super::changes::{self, Change, ChangeKind, Shift, Version};
use super::parts::PartChange;
use crate::base::Wording;
use crate::base::diff::{self, WordChange};
use crate::base::finding::{Result, Source};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::coverage::results::Refuted;
use crate::render::json::ClauseView;
use crate::render::json::figures::Summary;
use crate::render::template::context::of;
use crate::render::template::{self, filters, links, markdown};
use crate::sources::standard::Standards;

pub struct Changelog<'a> {
    changes: Vec<Change<'a>>,
    parts: Vec<PartChange>,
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
    /// A clause's id or, for a change of its basis, what `accept` calls the part.
    id: &'a str,
    shift: Option<Shift>,
    before: Option<ClauseView<'a>>,
    after: Option<ClauseView<'a>>,
    /// The wording as Markdown, with the words that went struck through and the new ones in bold.
    markdown: String,
}

impl<'a> Changelog<'a> {
    pub fn between(old: Version<'a>, new: Version<'a>, parts: Vec<PartChange>, compared: Compared) -> Self {
        let mut changes = changes::between(old, new);
        if compared != Compared::Revision {
            changes.retain(|change| change.kind != ChangeKind::Disposition);
        }
        Self {
            changes,
            parts,
            compared,
            today: new.standards,
            before: Summary::of(old.clauses, &Refuted::default()),
            after: Summary::of(new.clauses, &Refuted::default()),
        }
    }

    pub fn views(&self) -> Vec<ChangeView<'_>> {
        let of_clauses = self.changes.iter().filter_map(ChangeView::new);
        of_clauses
            .chain(self.parts.iter().filter(|change| change.is_in_basis).map(ChangeView::of_part))
            .collect()
    }

    /// `since` names the old side, in Markdown.
    pub fn markdown(&self, since: &str) -> Result<String> {
        let mut environment = template::environment();
        environment.add_filter("text", |value: &Value| filters::with_text(value, text));
        environment.add_filter("inline", |value: &Value| filters::with_text(value, inline));
        let (in_basis, elsewhere): (Vec<_>, Vec<_>) =
            self.parts.iter().partition(|change| change.is_in_basis);
        let variables = context! {
            since,
            has_verdicts => self.compared == Compared::Revision,
            groups => of(bullets::groups(&self.changes, self.today)),
            surroundings => of(in_basis.iter().flat_map(|change| bullets::of_part(change, self.compared)).collect::<Vec<_>>()),
            elsewhere => of(elsewhere.iter().flat_map(|change| bullets::of_part(change, self.compared).next()).collect::<Vec<_>>()),
            before => of(&self.before),
            after => of(&self.after),
        };
        template::render_own(&environment, "diff", include_str!("../../../templates/diff.md.j2"), variables)
    }
}

impl<'a> ChangeView<'a> {
    fn of_part(change: &'a PartChange) -> Self {
        let edits: Vec<String> =
            change.edits.iter().map(|edit| whole_diff(&edit.before, &edit.after)).collect();
        let markdown = edits.join(" … ");
        Self { kind: ChangeKind::Context, id: &change.name, shift: None, before: None, after: None, markdown }
    }

    fn new(change: &Change<'a>) -> Option<Self> {
        let latest = change.latest()?;
        let markdown = match change.edit() {
            Some((was, is)) => whole_diff(&was.line(), &is.line()),
            None => text(&latest.clause.wording.line()),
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

// The pieces of Markdown that describe a change.

/// How many words are kept at each end of a long stretch that did not change.
const CONTEXT_WORDS: usize = 8;
/// As [`CONTEXT_WORDS`], for the items of a clause that came or went. A whole table can be among them.
const ITEM_WORDS: usize = 25;
/// Leaving out fewer words saves too little to be worth the gap.
const FEWEST_LEFT_OUT: usize = 6;

/// What a forge makes a link of, and may notify somebody for: `@name`, `@team/name`, `#12`, `kiln/pots#12`, `GH-12`.
static REFERENCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let passed_over = r"``.*?``|`[^`]*`|\w+://\S+|\w@[\w.-]+";
    Regex::new(&format!(r"{passed_over}|(?<reference>@\w[\w/-]*|(?:[\w.-]+/[\w.-]+)?#\d+\b|\bGH-\d+\b)")).ok()
});

/// Plain text as Markdown in which a pull request links nothing. Only a code span keeps it from that.
pub fn text(plain: &str) -> String {
    markdown::text(&unlinked(plain))
}

pub fn inline(plain: &str) -> String {
    markdown::inline(&unlinked(plain))
}

fn unlinked(plain: &str) -> Cow<'_, str> {
    let Some(pattern) = &*REFERENCE else { return plain.into() };
    pattern.replace_all(plain, |found: &Captures<'_>| match found.name("reference") {
        Some(reference) => format!("`{}`", reference.as_str()),
        None => found[0].to_owned(),
    })
}

/// All the words, with those that went struck through and the new ones in bold.
pub fn whole_diff(old: &str, new: &str) -> String {
    fold(&diff::marked(old, new, words_and_code_spans, marked))
}

/// The changed words with a few on each side, and the first and the last words of the text.
pub fn trimmed_diff(old: &str, new: &str) -> String {
    fold(&diff::marked(old, new, words_and_code_spans, |change, words| match change {
        WordChange::Kept => marked(change, &abridged(words, CONTEXT_WORDS)),
        WordChange::Removed | WordChange::Added => marked(change, words),
    }))
}

/// A clause's own sentence in full, with only the ends of long stems and of its items.
pub fn trimmed_wording(wording: &Wording) -> String {
    let context = wording.context.iter().map(|stem| abridged(stem, CONTEXT_WORDS).into()).collect();
    let items = (!wording.items.is_empty()).then(|| abridged(&wording.items.join(" • "), ITEM_WORDS).into());
    text(&Wording { context, text: wording.text.clone(), items: Vec::from_iter(items) }.line())
}

/// `[STANDARD.md:7](STANDARD.md?plain=1#L7)`, for an offset in one of today's files.
pub fn link(source: &Source, offset: usize) -> String {
    let line = source.line(offset);
    let address = links::to_line(source.path(), line, &FilePath::new(""));
    format!("[{}:{line}]({address})", inline(source.path().as_str()))
}

pub fn marked(change: WordChange, words: &str) -> String {
    let mark = match change {
        WordChange::Kept => return text(words),
        WordChange::Removed => "~~",
        WordChange::Added => "**",
    };
    // Between a letter and punctuation, as in `dry**, unless**`, a mark opens nothing.
    let gap = if words.starts_with(char::is_alphanumeric) { "" } else { " " };
    format!("{gap}{mark}{}{mark}", text(words))
}

/// The text with only so many words at each end.
fn abridged(whole: &str, kept: usize) -> String {
    let words = words_and_code_spans(whole);
    if words.len() < 2 * kept + FEWEST_LEFT_OUT {
        return whole.to_owned();
    }
    format!("{} … {}", words[..kept].join(" "), words[words.len() - kept..].join(" "))
}

/// A code span is kept whole, so that no mark and no gap lands inside it.
fn words_and_code_spans(text: &str) -> Vec<&str> {
    let mut ticks_left = text.matches('`').count();
    let mut is_code = false;
    let parts = text.split(|c| {
        if c == '`' {
            ticks_left -= 1;
            is_code = !is_code && ticks_left > 0;
        }
        c == ' ' && !is_code
    });
    parts.collect()
}
