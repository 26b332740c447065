//! A decision's status and its successors, from what its fields say.

use serde::Serialize;

use super::fields::{Field, Label, fields};
use super::{id_of, number_of};
use crate::document::Document;
use crate::document::markdown::inline;
use crate::finding::Source;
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

pub(super) fn read(source: &Source, document: &Document) -> Stated {
    let fields = fields(source.text(), document);
    let mut successors = Vec::new();
    let mut said: Vec<(Status, usize)> = Vec::new();
    for Field { label, plain, markdown, offset } in &fields {
        // "Accepted. Superseded by 7." says two things, and "Partly superseded" neither.
        let firsts =
            plain.split(['.', ';', ',']).filter_map(|part| words(part).find(|word| !is_preamble(word)));
        let mut statuses: Vec<Status> =
            firsts.filter(|first| !is_relation(first)).map(Status::of_word).collect();
        let named = match label {
            Label::SupersededBy => self::successors(plain, markdown),
            Label::Status if statuses.contains(&Status::Superseded) => {
                self::successors(after_by(plain), after_by(markdown))
            }
            Label::Status => Vec::new(),
        };
        if *label == Label::SupersededBy {
            statuses = Vec::from_iter((!named.is_empty()).then_some(Status::Superseded));
        }
        said.extend(statuses.into_iter().map(|status| (status, *offset)));
        successors.extend(named);
    }
    // Where a history is told, in whatever order, the status is the one that comes last in a decision's life.
    let life = [
        Status::Other,
        Status::Proposed,
        Status::Accepted,
        Status::Rejected,
        Status::Deprecated,
        Status::Superseded,
    ];
    let latest = said.into_iter().max_by_key(|(status, _)| life.iter().position(|stage| stage == status));
    let (status, offset) = latest.unwrap_or((Status::Accepted, 0));
    Stated { status, offset, successors }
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
fn successors(plain: &str, markdown: &str) -> Vec<Successor> {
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
    let is_date = |word: &str| word.len() == 10 && word.split('-').map(str::len).eq([4, 2, 2]);
    let mut numbered = names
        .filter(|word| !is_date(word))
        .filter_map(|word| Some(named(word, id_of(&FilePath::new(&format!("{word}.md")))?)));
    // Any further number is more likely part of the successor's title, unless the value is a list.
    let is_list =
        !plain.contains(char::is_lowercase) || plain.contains(" and ADR") || plain.contains(", ADR");
    numbered.next().into_iter().chain(numbered.filter(|_| is_list)).collect()
}
