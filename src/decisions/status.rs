//! A decision's status and its successors, from what its fields say.

use serde::Serialize;

use super::fields::{Field, Label, fields};
use super::{id_of, number_of};
use crate::document::Document;
use crate::document::markdown::inline;
use crate::path::FilePath;
use crate::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Accepted,
    Proposed,
    Rejected,
    Deprecated,
    Superseded,
    Other,
}

/// The statuses in the order in which a decision can pass through them.
const LIFE: [Status; 6] = [
    Status::Other,
    Status::Proposed,
    Status::Accepted,
    Status::Rejected,
    Status::Deprecated,
    Status::Superseded,
];

pub(super) struct Stated {
    pub status: Status,
    pub offset: usize,
    pub successors: Vec<Successor>,
}

/// A successor as it is written: a file's stem or an id, and the number in that.
pub(super) struct Successor {
    pub name: String,
    pub number: Option<u64>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Proposed => "proposed",
            Self::Rejected => "rejected",
            Self::Deprecated => "deprecated",
            Self::Superseded => "superseded",
            Self::Other => "other",
        }
    }

    pub(super) fn of_word(word: &str) -> Self {
        match word.to_lowercase().as_str() {
            "accepted" | "approved" => Self::Accepted,
            "proposed" => Self::Proposed,
            "rejected" => Self::Rejected,
            "deprecated" => Self::Deprecated,
            "superseded" | "superceded" => Self::Superseded,
            _ => Self::Other,
        }
    }
}

pub(super) fn read(document: &Document) -> Stated {
    let mut successors = Vec::new();
    let mut said: Vec<(Status, usize)> = Vec::new();
    for Field { label, plain, markdown, offset } in fields(document) {
        match label {
            Label::Status => {
                let statuses = statuses_in(&plain);
                if statuses.contains(&Status::Superseded) {
                    successors.extend(successors_in(after_by(&plain), after_by(&markdown)));
                }
                said.extend(statuses.into_iter().map(|status| (status, offset)));
            }
            Label::SupersededBy => {
                let named = successors_in(&plain, &markdown);
                if !named.is_empty() {
                    said.push((Status::Superseded, offset));
                }
                successors.extend(named);
            }
        }
    }
    // Where a history is told, in whatever order, the status is the one that comes last in a decision's life.
    let latest = said.into_iter().max_by_key(|(status, _)| LIFE.iter().position(|stage| stage == status));
    let (status, offset) = latest.unwrap_or((Status::Accepted, 0));
    Stated { status, offset, successors }
}

/// "Accepted. Superseded by 7." gives both of those statuses, and "Partly superseded" gives `Other`.
fn statuses_in(value: &str) -> Vec<Status> {
    let first_words =
        value.split(['.', ';', ',']).filter_map(|part| words(part).find(|word| !is_preamble(word)));
    first_words.filter(|word| !is_relation(word)).map(Status::of_word).collect()
}

/// A word that may come before the status itself.
fn is_preamble(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
        || ["status", "then", "later", "now"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a line of the Status section tells of something else, as adr-tools writes them.
fn is_relation(word: &str) -> bool {
    ["supersedes", "supercedes", "amends", "amended", "date"]
        .iter()
        .any(|relation| relation.eq_ignore_ascii_case(word))
}

/// What follows "superseded … by".
fn after_by(text: &str) -> &str {
    let lower = text.to_ascii_lowercase();
    let verb = ["superseded", "superceded"].iter().find_map(|verb| lower.find(verb)).unwrap_or(0);
    &text[verb + lower[verb..].find(" by").unwrap_or(0)..]
}

/// The decisions that a value names, by link or else by number.
fn successors_in(plain: &str, markdown: &str) -> Vec<Successor> {
    let named = |name: &str, id: &str| Successor { name: name.to_owned(), number: number_of(id) };
    let linked = inline::links(markdown).into_iter().filter_map(|link| {
        let path = FilePath::new(link.split('#').next()?);
        Some(named(path.stem(), id_of(&path)?))
    });
    let linked: Vec<Successor> = linked.collect();
    if !linked.is_empty() {
        return linked;
    }
    let names = plain
        .split([' ', ',', '(', ')', '[', ']', '`', '"', '#'])
        .map(|word| word.trim_end_matches('.').trim_end_matches(".md"));
    let is_date = |word: &str| word.split('-').map(str::len).eq("YYYY-MM-DD".split('-').map(str::len));
    let numbered = names
        .filter(|word| !is_date(word))
        .filter_map(|word| Some(named(word, id_of(&FilePath::new(&format!("{word}.md")))?)));
    // Any further number is more likely part of the successor's title, unless the value is a list.
    let is_list =
        !plain.contains(char::is_lowercase) || plain.contains(" and ADR") || plain.contains(", ADR");
    if is_list { numbered.collect() } else { numbered.take(1).collect() }
}
