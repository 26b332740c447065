//! The changes as a person reads them: under headings, with one bullet for each edit.

use std::hash::Hash;

use foldhash::HashMap;
use serde::Serialize;

use super::changelog::{self, Compared};
use super::changes::{Change, ChangeKind, Shift};
use super::parts::PartChange;
use crate::base::diff::WordChange;
use crate::base::finding::{Place, Source};
use crate::base::{ClauseId, Text};
use crate::coverage::JoinedClause;
use crate::coverage::pairing::{Edits, Location, Relocation};
use crate::markup::Section;
use crate::render::json::ClauseView;
use crate::sources::standard::Standards;

#[derive(Serialize)]
pub struct Group<'a> {
    heading: Heading,
    /// How many clauses its bullets tell of.
    count: usize,
    bullets: Vec<Bullet<'a>>,
}

/// In the order of the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
enum Heading {
    Added,
    Removed,
    Reversed,
    Strengthened,
    Weakened,
    Reworded,
    Moved,
    #[serde(rename = "Judged again")]
    JudgedAgain,
}

/// Its strings are Markdown.
#[derive(Serialize)]
struct Bullet<'a> {
    text: String,
    /// For a move, a link to the file or the heading that differs.
    link: Option<String>,
    clauses: Vec<Line<'a>>,
}

/// One clause of a bullet.
#[derive(Serialize)]
struct Line<'a> {
    id: &'a ClauseId,
    before: Option<ClauseView<'a>>,
    after: Option<ClauseView<'a>>,
    /// None if its section is gone too.
    link: Option<String>,
    /// How its location differs, if it does.
    moved: Option<String>,
}

/// One edit of a section or another part. Its strings are Markdown.
#[derive(Serialize)]
pub struct PartBullet {
    text: String,
    link: String,
    heading: Option<String>,
    has_same_words: bool,
}

/// Where each of today's sections starts.
type Sections<'a> = HashMap<Location<'a>, (&'a Source, usize)>;

pub fn groups<'a>(changes: &[Change<'a>], today: &'a Standards) -> Vec<Group<'a>> {
    let sections = sections(today);
    let mut under_headings = gathered(changes.iter().map(|change| (Heading::of(change), change)));
    under_headings.sort_by_key(|(heading, _)| *heading);
    let group = |(heading, changes): (Heading, Vec<&Change<'a>>)| {
        let bullets = if heading == Heading::Moved {
            let (relocated, relabelled): (Vec<_>, Vec<_>) =
                changes.iter().partition(|change| relocation(change).is_some());
            let mut bullets = by_relocation(&relocated, &sections);
            bullets.extend(by_edit(&relabelled, &sections));
            bullets
        } else {
            by_edit(&changes, &sections)
        };
        Group { heading, count: changes.len(), bullets }
    };
    under_headings.into_iter().map(group).collect()
}

pub fn of_part(change: &PartChange, compared: Compared) -> impl Iterator<Item = PartBullet> {
    change.edits.iter().map(move |edit| PartBullet {
        text: match compared {
            // The ledger has only the opening words of a block, so a word diff would show the rest as new.
            Compared::Record if edit.before != edit.after => replaced(&edit.before, &edit.after),
            _ => changelog::trimmed_diff(&edit.before, &edit.after),
        },
        link: match &edit.place {
            Place::Span(source, span) => changelog::link(source, span.start),
            other => changelog::text(&other.to_string()),
        },
        heading: change.title.as_deref().map(changelog::inline),
        has_same_words: edit.before == edit.after,
    })
}

impl Heading {
    fn of(change: &Change<'_>) -> Self {
        match (change.shift, change.kind) {
            (Some(Shift::Reversed), _) => Self::Reversed,
            (Some(Shift::Strengthened), _) => Self::Strengthened,
            (Some(Shift::Weakened), _) => Self::Weakened,
            (None, ChangeKind::Added) => Self::Added,
            (None, ChangeKind::Removed) => Self::Removed,
            (None, ChangeKind::Changed | ChangeKind::Context) => Self::Reworded,
            (None, ChangeKind::Moved) => Self::Moved,
            (None, ChangeKind::Disposition) => Self::JudgedAgain,
        }
    }
}

fn by_edit<'a>(changes: &[&Change<'a>], sections: &Sections<'a>) -> Vec<Bullet<'a>> {
    let mut edits = Edits::new();
    let shown_by = changes.iter().enumerate().map(|(position, change)| match change.edit() {
        Some((was, is)) => (edits.shown_by(position, was, is), *change),
        None => (position, *change),
    });
    let bullet = |(first, together): (usize, Vec<&Change<'a>>)| {
        let text = match changes[first].edit() {
            Some((was, is)) => changelog::trimmed_diff(&was.line(), &is.line()),
            None => changelog::trimmed_wording(&changes[first].latest()?.clause.wording),
        };
        Some(Bullet { text, link: None, clauses: lines(&together, sections) })
    };
    gathered(shown_by).into_iter().filter_map(bullet).collect()
}

fn by_relocation<'a>(changes: &[&Change<'a>], sections: &Sections<'a>) -> Vec<Bullet<'a>> {
    let relocations = changes.iter().filter_map(|change| Some((relocation(change)?, *change)));
    let bullet = |(relocation, together): (Relocation<'a>, Vec<&Change<'a>>)| {
        let first = together.first()?.new?;
        let clauses = lines(&together, sections);
        if together.len() == 1 {
            return Some(Bullet {
                text: changelog::trimmed_wording(&first.clause.wording),
                link: None,
                clauses,
            });
        }
        let depth = relocation.above.len() + relocation.new_titles.len();
        let is_deep_enough = |section: &&Section| section.path.len() >= depth;
        let heading = first.clause.section.lineage().take_while(is_deep_enough).last()?;
        let link = changelog::link(first.source, heading.start);
        Some(Bullet { text: marked_relocation(relocation), link: Some(link), clauses })
    };
    gathered(relocations).into_iter().filter_map(bullet).collect()
}

fn lines<'a>(changes: &[&Change<'a>], sections: &Sections<'a>) -> Vec<Line<'a>> {
    let line = |change: &&Change<'a>| {
        Some(Line {
            id: &change.latest()?.id,
            before: change.old.map(ClauseView::as_judged),
            after: change.new.map(ClauseView::new),
            link: link(change, sections),
            moved: relocation(change).map(marked_relocation),
        })
    };
    changes.iter().filter_map(line).collect()
}

/// To the clause, or else to the sentence that it became, or else to the section that it stood in.
fn link(change: &Change<'_>, sections: &Sections<'_>) -> Option<String> {
    if let Some(JoinedClause { source, clause, .. }) = change.new {
        return Some(changelog::link(source, clause.span.start));
    }
    if let Some(untracked) = &change.untracked {
        return Some(changelog::link(&untracked.source, untracked.start));
    }
    let (source, start) = sections.get(&change.old?.side().location)?;
    Some(changelog::link(source, *start))
}

fn relocation<'a>(change: &Change<'a>) -> Option<Relocation<'a>> {
    let was = change.old?.side().location;
    let now = change.new?.side().location;
    (was != now).then(|| Relocation::between(was, now))
}

/// `Pots › ~~Kilns~~ **Firing**`, after the two files if those differ.
fn marked_relocation(relocation: Relocation<'_>) -> String {
    let Relocation { old_file, new_file, above, old_titles, new_titles } = relocation;
    let mut steps = Vec::new();
    if old_file != new_file {
        steps.push(replaced(old_file.as_str(), new_file.as_str()));
    }
    steps.extend(above.last().map(|title| changelog::text(title)));
    if old_titles != new_titles {
        let path = |titles: &[Text]| titles.join(" › ");
        steps.push(replaced(&path(old_titles), &path(new_titles)));
    }
    steps.join(" › ")
}

fn replaced(old: &str, new: &str) -> String {
    let sides = [(WordChange::Removed, old), (WordChange::Added, new)];
    let present = sides.into_iter().filter(|(_, words)| !words.is_empty());
    present
        .map(|(change, words)| changelog::marked(change, words).trim_start().to_owned())
        .collect::<Vec<_>>()
        .join(" ")
}

fn sections(today: &Standards) -> Sections<'_> {
    let mut sections = Sections::default();
    for document in &today.documents {
        for section in &document.content.sections {
            let location = Location { file: document.source.path(), section: &section.path };
            sections.entry(location).or_insert((&document.source, section.start));
        }
    }
    sections
}

/// The values of each key, in the order in which the keys first come.
fn gathered<Key: Copy + Hash + Eq, Value>(
    pairs: impl Iterator<Item = (Key, Value)>,
) -> Vec<(Key, Vec<Value>)> {
    let mut groups: Vec<(Key, Vec<Value>)> = Vec::new();
    let mut positions = HashMap::default();
    for (key, value) in pairs {
        let position = *positions.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}
