//! How the text and the code around the clauses differ between two revisions, whether or not any has a verdict.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::changes;
use crate::base::Text;
use crate::base::finding::Place;
use crate::base::text::{fold, words};
use crate::coverage::Coverage;
use crate::coverage::basis::{Detail, Hunk, OutlineIndex, Part, Passage, State, gist, hunks};
use crate::project::Project;
use crate::sources::ledger::{Hint, PartKind, PartName};

/// All that changed in one section, file, check, test or ruling.
pub struct PartChange {
    /// What `accept` calls it.
    pub name: Text,
    pub title: Option<Text>,
    pub edits: Vec<PartEdit>,
    /// Whether it is in the basis of any clause.
    pub is_in_basis: bool,
}

/// The words are the same if only their place or their indentation changed.
pub struct PartEdit {
    /// In today's files.
    pub place: Place,
    pub before: String,
    pub after: String,
}

/// What the ledger shows to have changed.
pub fn since_record(project: &Project) -> Vec<PartChange> {
    let (ledger, coverage) = (&project.sources().ledger, project.coverage());
    let changes = coverage.changes.iter().map(|change| {
        let changed = change.parts.iter().filter(|held| held.state == State::Changed);
        let hunks: Vec<Hunk> = changed.flat_map(|held| held.hunks(&coverage.basis, ledger)).collect();
        let fallback = Place::File(ledger.path().clone());
        let section = coverage.basis.section_named(&change.name);
        PartChange {
            name: change.name.clone(),
            title: section.map_or(Some(change.name.clone()), |section| heading(coverage, section)),
            edits: hunks.iter().map(|hunk| edit(hunk, &fallback)).collect(),
            is_in_basis: true,
        }
    });
    changes.filter(|change| !change.edits.is_empty()).collect()
}

pub fn between(old: &Project, new: &Project) -> Vec<PartChange> {
    let (before, after) = (old.coverage(), new.coverage());
    let (old_parts, new_parts) = (parts_of(before), parts_of(after));
    let mut in_basis: HashSet<OutlineIndex> = HashSet::default();
    let mut others = Vec::new();
    for (name, part) in &new_parts {
        if name.kind.is_section() {
            in_basis.extend(after.basis.sections_of(part));
        } else if let Some(was) =
            old_parts.get(name).filter(|was| before.basis.digest(was) != after.basis.digest(part))
        {
            in_basis.extend(after.basis.sections_of(part));
            let place = after.basis.place(part).unwrap_or(Place::File(new.config().ledger.clone()));
            let [was, is] =
                [(before, was), (after, part)].map(|(side, part)| side.basis.passages(part, Detail::Pieces));
            let edits = hunks_between(&was, &is).iter().map(|hunk| edit(hunk, &place)).collect();
            let change = PartChange {
                name: name.name.clone(),
                title: Some(name.to_string().into()),
                edits,
                is_in_basis: true,
            };
            others.extend((name.kind != PartKind::Term).then_some(change));
        }
    }
    let mut all = of_sections(old, new, &in_basis);
    all.append(&mut others);
    all
}

fn of_sections(old: &Project, new: &Project, in_basis: &HashSet<OutlineIndex>) -> Vec<PartChange> {
    let (before, after) = (old.coverage(), new.coverage());
    let (was, is) = (&before.basis.outline, &after.basis.outline);
    let earlier = earlier_sections(old, new);
    let mut wordings = HashMap::<OutlineIndex, Vec<String>>::default();
    let later: HashMap<_, _> = earlier.iter().map(|(new, old)| (*old, *new)).collect();
    let old_clauses = before
        .clauses
        .iter()
        .zip(&was.section_of)
        .filter_map(|(clause, section)| Some((clause, later.get(section)?)));
    for (clause, section) in old_clauses.chain(after.clauses.iter().zip(&is.section_of)) {
        wordings.entry(*section).or_default().extend(clause.clause.wording.parts().map(gist));
    }
    // A section that comes or goes with its clauses is shown by those.
    let [had_clauses, has_clauses] = [was, is].map(|outline| -> HashSet<OutlineIndex> {
        outline.section_of.iter().flat_map(|own| outline.lineage(*own)).collect()
    });
    let mut gone = HashMap::<OutlineIndex, Vec<Passage>>::default();
    for section in
        was.sections.keys().filter(|section| !later.contains_key(section) && !had_clauses.contains(section))
    {
        let heir = was.lineage(section).into_iter().find_map(|above| later.get(&above));
        let prose = Some(before.basis.prose_of(section)).filter(|prose| prose.len() > 1);
        heir.into_iter().zip(prose).for_each(|(heir, prose)| gone.entry(*heir).or_default().extend(prose));
    }
    let mut changes = Vec::new();
    for (index, section) in is.sections.iter_enumerated().filter(|(_, section)| !section.is_included()) {
        let mut now = after.basis.prose_of(index);
        let mut then = match earlier.get(&index) {
            Some(earlier) => before.basis.prose_of(*earlier),
            None if has_clauses.contains(&index) || now.len() <= 1 => continue,
            None => Vec::new(),
        };
        // A renamed heading is shown as the move of its clauses.
        if has_clauses.contains(&index) && !section.headings.is_empty() {
            [&mut then, &mut now].into_iter().for_each(|prose| drop(prose.drain(..prose.len().min(1))));
        }
        then.extend(gone.remove(&index).into_iter().flatten());
        let place = new.sources().standards.source(section.document).line_place(section.start());
        let edits = hunks_between(&then, &now).into_iter().map(|hunk| edit(&hunk, &place));
        let edits: Vec<PartEdit> =
            edits.filter(|edit| !edit.only_moves(wordings.get(&index).map_or(&[], Vec::as_slice))).collect();
        if !edits.is_empty() {
            changes.push(PartChange {
                name: section.name.clone(),
                title: heading(after, index),
                edits,
                is_in_basis: in_basis.contains(&index),
            });
        }
    }
    changes
}

/// For each of today's sections, the one that it was: by its place, or else by its clauses, or else by its title below
/// the one that its parent was.
fn earlier_sections(old: &Project, new: &Project) -> HashMap<OutlineIndex, OutlineIndex> {
    let (was, is) = (&old.coverage().basis.outline, &new.coverage().basis.outline);
    let mut earlier: HashMap<_, _> = is
        .sections
        .iter_enumerated()
        .filter_map(|(index, section)| Some((index, was.find(section.location)?)))
        .collect();
    let pairing = changes::pair(&old.sources().standards, &new.sources().standards);
    for (clause, partner) in
        pairing.partners.iter_enumerated().filter_map(|(clause, partner)| Some((clause, (*partner)?)))
    {
        let lineages =
            is.lineage(is.section_of[clause]).into_iter().zip(was.lineage(was.section_of[partner.old]));
        for (now, then) in lineages.filter(|(_, then)| is.find(was.sections[*then].location).is_none()) {
            earlier.entry(now).or_insert(then);
        }
    }
    for (index, section) in is.sections.iter_enumerated() {
        let siblings = section
            .parents
            .first()
            .and_then(|parent| earlier.get(parent))
            .map(|parent| &was.sections[*parent].children);
        if !earlier.contains_key(&index) {
            let namesake = siblings
                .into_iter()
                .flatten()
                .find(|old| was.sections[**old].location.title() == section.location.title());
            earlier.extend(namesake.map(|old| (index, *old)));
        }
    }
    earlier
}

fn parts_of<'c>(coverage: &'c Coverage<'c>) -> BTreeMap<&'c PartName, &'c Part<'c>> {
    coverage.parts().map(|part| (&part.name, part)).collect()
}

/// None before the first heading.
fn heading(coverage: &Coverage<'_>, section: OutlineIndex) -> Option<Text> {
    coverage.basis.outline.sections[section].headings.first().map(|own| own.heading.clone())
}

/// The old side has all its words.
pub fn hunks_between(old: &[Passage], new: &[Passage]) -> Vec<Hunk> {
    hunks(&old.iter().map(Passage::hint).collect::<Vec<Hint>>(), new)
}

pub fn edit(hunk: &Hunk, fallback: &Place) -> PartEdit {
    let joined =
        |texts: Vec<&String>| texts.into_iter().map(|words| fold(words)).collect::<Vec<_>>().join(" ¶ ");
    PartEdit {
        place: hunk.came.first().map_or(fallback, |first| &first.place).clone(),
        before: joined(hunk.gone.iter().map(|hint| &hint.words).collect()),
        after: joined(hunk.came.iter().map(|passage| &passage.words).collect()),
    }
}

impl PartEdit {
    /// Whether words have only passed between the prose and the wording of a clause, as when a MUST is demoted.
    fn only_moves(&self, wordings: &[String]) -> bool {
        let rest = |text: &str| {
            let rest = wordings
                .iter()
                .filter(|wording| !wording.is_empty())
                .fold(gist(text), |rest, wording| rest.replace(wording, ""));
            words(&rest).collect::<String>()
        };
        gist(&self.before) != gist(&self.after) && rest(&self.before) == rest(&self.after)
    }
}
