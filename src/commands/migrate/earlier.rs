//! What a ledger of format 1 or 2 knew of its verdicts' bases. Today's go on record, but for what that shows to have
//! changed.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use crate::base::finding::Place;
use crate::base::path::FilePath;
use crate::base::text::{code_tokens, fold, words};
use crate::base::{Checksum, Text};
use crate::commands::edit::{Edit, Sweep};
use crate::coverage::JoinedClause;
use crate::coverage::basis::{OutlineIndex, Passage};
use crate::coverage::pairing::{Location, Side};
use crate::markup::Typesetting;
use crate::markup::lines::indentation;
use crate::sources::ledger::{PartKind, PartName};
use crate::sources::registry::Check;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Earlier {
    pub format: Option<i64>,
    /// In the order of the entries.
    clause: Vec<OldEntry>,
    check: Vec<OldCheck>,
    ruling: Vec<OldRuling>,
    surroundings: Vec<OldSection>,
}

#[derive(Deserialize)]
struct OldEntry {
    /// It opens with a checksum of the wording.
    judged: Option<String>,
}

#[derive(Deserialize)]
struct OldCheck {
    id: String,
    /// Of each field that is not spelt out. Format 1 has none.
    digests: Option<BTreeMap<String, String>>,
    #[serde(flatten)]
    spelt_out: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct OldRuling {
    id: String,
    text: String,
}

#[derive(Deserialize)]
struct OldSection {
    file: FilePath,
    #[serde(default)]
    section: Vec<Text>,
    /// `CHECKSUM Opening words…`, or a line for a clause.
    blocks: Option<Vec<String>>,
}

const SPELT_OUT: [&str; 5] = ["severity", "tool", "rule", "passes", "instruction"];
/// So many of a block's words are sought in today's source, before it counts as gone.
const TELLING_WORDS: usize = 3;

impl Earlier {
    pub fn carry_over(&self, edit: &mut Edit<'_>) {
        let (sources, coverage) = (edit.sources, edit.coverage);
        let changed_sections: HashSet<OutlineIndex> = self.changed_sections(edit).collect();
        let checks: HashMap<&str, &OldCheck> = self.check.iter().map(|old| (&*old.id, old)).collect();
        let rulings: HashMap<_, _> =
            self.ruling.iter().map(|old| (sources.decisions.find(&old.id), &old.text)).collect();
        let is_as_it_was =
            |ruling| rulings.get(&Some(ruling)) == Some(&&sources.decisions.rulings[ruling].text);
        let mut seen = HashSet::default();
        let mut changed: HashSet<PartName> = HashSet::default();
        for part in coverage.parts().filter(|part| seen.insert(&part.name)) {
            let name = &*part.name.name;
            let has_changed = match part.name.kind {
                PartKind::Section | PartKind::Subsections => {
                    coverage.basis.sections_of(part).iter().any(|section| changed_sections.contains(section))
                }
                PartKind::Check => checks
                    .get(name)
                    .zip(sources.registry.get(name))
                    .is_none_or(|(old, check)| !old.is_of(check, edit)),
                PartKind::Ruling => !sources.decisions.find(name).is_some_and(is_as_it_was),
                _ => false,
            };
            changed.extend(has_changed.then(|| part.name.clone()));
        }
        for (index, _) in coverage
            .rulings
            .iter_enumerated()
            .filter(|(index, ruling)| ruling.applied().is_some() && is_as_it_was(*index))
        {
            edit.record_applied(index, None);
        }
        let holding = coverage.clauses.iter_enumerated().filter(|(_, clause)| self.holds_wording(clause));
        edit.confirm_unseen(holding.map(|(index, _)| index), changed);
        edit.sweep(Sweep::New);
    }

    /// Whether the entry's verdict was given for today's wording.
    fn holds_wording(&self, clause: &JoinedClause<'_>) -> bool {
        let Some(entry) =
            clause.entry.filter(|entry| clause.verdict().is_some() && entry.wording == clause.clause.wording)
        else {
            return false;
        };
        let judged = entry.origin.and_then(|origin| self.clause.get(origin.index)?.judged.as_ref());
        let checksum = Checksum::of(entry.wording.parts()).and_number(entry.wording.context.len());
        clause.doubted_citation.is_none()
            && judged.is_none_or(|judged| judged.starts_with(&checksum.to_string()))
    }

    fn changed_sections<'e>(&'e self, edit: &'e Edit<'_>) -> impl Iterator<Item = OutlineIndex> + 'e {
        let basis = &edit.coverage.basis;
        let moved: HashMap<Location<'_>, OutlineIndex> = (edit.coverage.clauses.iter_enumerated())
            .filter_map(|(index, clause)| {
                Some((Side::of_entry(clause.entry?).location, basis.outline.section_of[index]))
            })
            .collect();
        self.surroundings.iter().filter_map(move |old| {
            let location = Location { file: &old.file, section: &old.section };
            let index = basis.outline.find(location).or(moved.get(&location).copied())?;
            let section = &basis.outline.sections[index];
            let standards = &edit.sources.standards;
            let document = &standards.documents[section.document].content;
            let blocks = old.blocks.as_ref()?.iter().filter_map(|line| line.split_once(' '));
            let blocks: Vec<(&str, &str)> =
                blocks.filter(|(first, _)| !matches!(*first, "clause" | "step")).collect();
            let passages = basis.prose_of(index);

            let version = standards.standard_of(section.document).version.as_deref();
            let is_comparable = |passage: &&Passage| {
                let written = passage
                    .place
                    .span()
                    .and_then(|span| document.source.text().get(span))
                    .unwrap_or_default();
                passage.place.file() == location.file
                    && !version.is_some_and(|version| written.contains(version))
            };
            let is_new = |passage: &Passage| match old_checksum(passage)
                .filter(|_| document.typesetting == Typesetting::Flowed)
            {
                Some(checksum) => blocks.iter().all(|(old, _)| *old != checksum.to_string()),
                None => is_plain(passage) && blocks.iter().all(|(_, opening)| !opens(passage, opening)),
            };
            let source: HashSet<&str> = section
                .extents
                .iter()
                .flat_map(|extent| words(&document.source.text()[extent.clone()]))
                .collect();
            let is_gone = |opening: &str| {
                let telling =
                    words(opening.rsplit_once(' ').map_or(opening, |(whole, _)| whole)).take(TELLING_WORDS);
                passages.iter().all(|passage| !opens(passage, opening))
                    && !telling.into_iter().all(|word| source.contains(word))
            };
            let has_changed = passages.iter().filter(is_comparable).any(is_new)
                || blocks.iter().any(|(_, opening)| is_gone(opening));
            has_changed.then_some(index)
        })
    }
}

/// Whether it is words alone, which formats 2 and 3 read alike.
fn is_plain(passage: &Passage) -> bool {
    let shape = passage.compared.rsplit_once('\0').map_or("", |(_, shape)| shape);
    shape.starts_with(char::is_alphabetic)
        && !shape.starts_with("heading")
        && !["<", "[^", "~~"].iter().any(|sign| passage.words.contains(sign))
}

/// None unless it is a plain paragraph or a piece of code that stands in no other block.
fn old_checksum(passage: &Passage) -> Option<Checksum> {
    let (words, shape) = passage.compared.rsplit_once('\0').filter(|_| is_plain(passage))?;
    let kind = shape.strip_suffix(';').filter(|kind| matches!(*kind, "paragraph" | "code"))?;
    Some(Checksum::of([words]).and(Checksum::default().and(Checksum::of([kind]))).and(Checksum::default()))
}

fn opens(passage: &Passage, opening: &str) -> bool {
    let words = fold(&passage.words);
    opening.strip_suffix('…').map_or(words == opening, |start| words.starts_with(start))
}

impl OldCheck {
    /// Whether all that it holds is so today.
    fn is_of(&self, check: &Check, edit: &Edit<'_>) -> bool {
        let fields = check.fields(&edit.sources.config).0.into_iter();
        let (spelt_out, others): (Vec<_>, Vec<_>) =
            fields.partition(|(name, _)| SPELT_OUT.contains(&&**name));
        let mut digests: BTreeMap<String, String> = others
            .into_iter()
            .map(|(name, texts)| (name, Checksum::of(texts.iter().map(String::as_str)).to_string()))
            .collect();
        for (name, places) in [("source", check.source.as_slice()), ("shared_source", &check.shared_source)] {
            let tokens = old_tokens(places);
            digests.extend((!tokens.is_empty()).then(|| (name.to_owned(), Checksum::of(tokens).to_string())));
        }
        self.spelt_out == spelt_out.into_iter().map(|(name, texts)| (name, texts.concat())).collect()
            && self.digests.as_ref().is_none_or(|old| *old == digests)
    }
}

/// A check's source code, as format 2 made a checksum of it.
fn old_tokens(places: &[Place]) -> Vec<&str> {
    const LONGEST_STRING: usize = 1_000;
    let mut tokens = Vec::new();
    let mut open_brackets = 0_usize;
    let mut indents = Vec::new();
    for place in places {
        let Place::Span(source, span) = place else { continue };
        for line in source.text()[span.clone()].lines().filter(|line| !line.trim().is_empty()) {
            if open_brackets == 0 && crate::coverage::basis::is_indented(source.path()) {
                while indents.pop_if(|open| *open > indentation(line)).is_some() {
                    tokens.push("\n<");
                }
                if indents.last() != Some(&indentation(line)) {
                    indents.push(indentation(line));
                    tokens.push("\n>");
                }
            }
            for token in code_tokens(line, LONGEST_STRING).filter(|token| !token.trim().is_empty()) {
                if matches!(token, ")" | "]" | "}") {
                    open_brackets = open_brackets.saturating_sub(1);
                    tokens.pop_if(|last| *last == ",");
                }
                open_brackets += usize::from(matches!(token, "(" | "[" | "{"));
                tokens.push(token);
            }
        }
    }
    tokens.pop_if(|last| *last == ",");
    tokens
}
