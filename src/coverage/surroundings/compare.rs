//! How today's surroundings differ from the records, wherever a verdict is at stake.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag};

use super::view::{ClauseEdits, gist};
use super::{OutlineIndex, SectionLine, Surroundings, Viewer};
use crate::base::index::TiVec;
use crate::base::{ClauseIndex, Digest, RecordIndex};
use crate::coverage::pairing::Location;
use crate::sources::ledger::{Fingerprint, Line, Order};

/// What is known of each clause that was there before.
pub struct EarlierClauses<'a> {
    pub has_verdict: &'a dyn Fn(ClauseIndex) -> bool,
    /// Whether mustcov put it on record, so that its section's record has to have a line for it.
    pub needs_line: &'a dyn Fn(ClauseIndex) -> bool,
}

/// All that has changed around the clauses of one section.
pub struct Change {
    pub owner: OutlineIndex,
    /// The clauses in or below it that have a verdict.
    pub at_stake: Vec<ClauseIndex>,
    /// Those that differ, of the owner and its subsections without clauses.
    pub sections: Vec<OutlineIndex>,
    /// The records of its subsections that are gone.
    pub vanished: Vec<RecordIndex>,
    pub hunks: Vec<Hunk>,
}

/// Some lines of a record, and what stands in their place.
pub struct Hunk {
    pub gone: Vec<Line>,
    pub came: Vec<SectionLine>,
}

struct Comparison<'a> {
    surroundings: &'a Surroundings<'a>,
    stakes: &'a EarlierClauses<'a>,
    viewer: Viewer<'a>,
    /// For each section, the gist of each piece of wording that no clause there may hold any more.
    released: HashMap<OutlineIndex, HashSet<String>>,
}

impl Surroundings<'_> {
    /// In the order of the standards.
    pub fn changes(&self, stakes: &EarlierClauses<'_>) -> Vec<Change> {
        let mut comparison =
            Comparison { surroundings: self, stakes, viewer: self.viewer(), released: self.released() };
        let is_at_stake =
            |clause: &ClauseIndex| self.past.clauses[*clause].is_some() && (stakes.has_verdict)(*clause);
        let owners = self.owners(is_at_stake);
        let mut changes = BTreeMap::new();
        let unchanged = |owner: OutlineIndex| {
            let at_stake = self.outline.sections[owner].clauses.iter().copied().filter(is_at_stake).collect();
            Change { owner, at_stake, sections: Vec::new(), vanished: Vec::new(), hunks: Vec::new() }
        };
        for (section, owner) in owners.iter_enumerated() {
            let Some(owner) = *owner else { continue };
            let hunks = if self.was_out_of_sight(section) { Vec::new() } else { comparison.hunks(section) };
            if !hunks.is_empty() {
                let change = changes.entry(owner).or_insert_with(|| unchanged(owner));
                change.sections.push(section);
                change.hunks.extend(hunks);
            }
        }
        for (record, survivor) in self.vanished_prose() {
            let Some(owner) = owners[survivor] else { continue };
            let change = changes.entry(owner).or_insert_with(|| unchanged(owner));
            change.vanished.push(record);
            change.hunks.push(Hunk { gone: self.prose(record).cloned().collect(), came: Vec::new() });
        }
        changes.into_values().collect()
    }

    /// For each section, the one whose verdicts it bears on. New clauses do not count yet.
    fn owners(
        &self,
        is_at_stake: impl Fn(&ClauseIndex) -> bool,
    ) -> TiVec<OutlineIndex, Option<OutlineIndex>> {
        let sections = &self.outline.sections;
        let has_stake: TiVec<OutlineIndex, bool> =
            sections.iter().map(|section| section.clauses.iter().any(&is_at_stake)).collect();
        let owners = self.outline.owners(|clause| self.past.clauses[clause].is_some());
        owners.into_iter().map(|owner| owner.filter(|owner| has_stake[*owner])).collect()
    }

    /// Whether a section has nothing to be compared with: it bore on no clause when it was recorded, or it is new
    /// and so are its clauses.
    fn was_out_of_sight(&self, section: OutlineIndex) -> bool {
        let clauses = &self.outline.sections[section].clauses;
        match self.following.records[section].first() {
            Some(record) => {
                self.past.records[*record].blocks.is_none()
                    && !clauses.iter().any(|clause| self.is_unchanged(*clause))
            }
            None => !clauses.is_empty() && clauses.iter().all(|clause| self.past.clauses[*clause].is_none()),
        }
    }

    fn released(&self) -> HashMap<OutlineIndex, HashSet<String>> {
        let reworded = self.past.clauses.iter().zip(&self.standards.clauses);
        let reworded =
            reworded.filter_map(|(was, now)| was.as_ref().filter(|was| *was.wording != now.wording));
        let mut released = HashMap::<OutlineIndex, HashSet<String>>::default();
        for was in reworded.chain(&self.past.gone) {
            if let Some(section) = self.following.find(&self.outline, was.location) {
                released.entry(section).or_default().extend(was.wording.parts().map(gist));
            }
        }
        released
    }

    /// The records whose sections are gone but had prose, each with the section around it that is left.
    /// One that went with all its clauses is told by their stale entries.
    fn vanished_prose(&self) -> Vec<(RecordIndex, OutlineIndex)> {
        if self.following.vanished.is_empty() {
            return Vec::new();
        }
        let lost_clauses: HashSet<Location<'_>> =
            self.past.gone.iter().flat_map(|was| was.location.lineage()).collect();
        let kept_clauses: HashSet<Location<'_>> =
            self.past.clauses.iter().flatten().flat_map(|was| was.location.lineage()).collect();
        let mut found = Vec::new();
        for &record in &self.following.vanished {
            let old = self.past.location(record);
            let Some((left, survivor)) = self.following.survivor(&self.outline, old) else { continue };
            let mut removed = old.lineage().take_while(|above| *above != left);
            let went_with_clauses =
                removed.any(|above| lost_clauses.contains(&above) && !kept_clauses.contains(&above));
            if !went_with_clauses && self.prose(record).next().is_some() {
                found.push((record, survivor));
            }
        }
        found
    }

    fn prose(&self, record: RecordIndex) -> impl Iterator<Item = &Line> {
        self.past.records[record].lines().iter().filter(|line| line.print.wording().is_none())
    }
}

impl Comparison<'_> {
    /// A section without a record is compared with an empty one.
    fn hunks(&mut self, section: OutlineIndex) -> Vec<Hunk> {
        let Surroundings { past, following, .. } = self.surroundings;
        let records = &following.records[section];
        if records.is_empty() {
            return self.hunks_since(&[], section);
        }
        let mut each = records.iter().map(|record| self.hunks_since(past.records[*record].lines(), section));
        each.find(|hunks| !hunks.is_empty()).unwrap_or_default()
    }

    fn hunks_since(&mut self, recorded: &[Line], index: OutlineIndex) -> Vec<Hunk> {
        let section = &self.surroundings.outline.sections[index];
        let leniency = ClauseEdits {
            recorded: recorded.iter().map(|line| line.print).collect(),
            released: self.released.get(&index),
        };
        let mut today = self.viewer.view(section.document).lines(section, Some(&leniency));
        today.retain(|seen| seen.clause.is_none_or(|clause| self.surroundings.is_unchanged(clause)));
        if recorded.iter().map(|line| line.print).eq(today.iter().map(|seen| seen.line.print)) {
            return Vec::new();
        }
        let comparable = self.comparable_wordings(recorded, &today);
        let is_comparable =
            |line: &Line| line.print.wording().is_none_or(|wording| comparable.contains(&wording));
        let mut recorded: Vec<Line> = recorded.iter().filter(|line| is_comparable(line)).cloned().collect();
        today.retain(|seen| is_comparable(&seen.line));
        let before = in_normal_order(&mut recorded, |line| line.print);
        let after = in_normal_order(&mut today, |seen| seen.line.print);
        let steps = similar::capture_diff_slices(Algorithm::Myers, &before, &after);
        let edits = steps.into_iter().filter(|step| step.tag() != DiffTag::Equal);
        edits
            .map(|edit| Hunk {
                gone: recorded[edit.old_range()].to_vec(),
                came: today[edit.new_range()].to_vec(),
            })
            .collect()
    }

    /// A clause that is new, changed or gone has a finding of its own, and so has one of several twins.
    fn comparable_wordings(&self, recorded: &[Line], today: &[SectionLine]) -> HashSet<Digest> {
        let before = tally(recorded.iter());
        let after = tally(today.iter().map(|seen| &seen.line));
        let is_comparable = |seen: &SectionLine, wording: &Digest| match before.get(wording) {
            None => seen.clause.is_some_and(self.stakes.needs_line),
            times => times == after.get(wording),
        };
        let wordings =
            today.iter().filter_map(|seen| seen.line.print.wording().filter(|it| is_comparable(seen, it)));
        wordings.collect()
    }
}

/// How often each clause's wording stands among the lines.
fn tally<'a>(lines: impl Iterator<Item = &'a Line>) -> HashMap<Digest, usize> {
    let mut times = HashMap::default();
    for wording in lines.filter_map(|line| line.print.wording()) {
        *times.entry(wording).or_default() += 1;
    }
    times
}

/// Sorts each run of clauses whose order means nothing, and returns the fingerprints.
fn in_normal_order<T>(lines: &mut [T], print: impl Fn(&T) -> Fingerprint) -> Vec<Fingerprint> {
    let is_free = |line: &T| matches!(print(line), Fingerprint::Clause { order: Order::Any, .. });
    for run in lines.chunk_by_mut(|a, b| is_free(a) && is_free(b)) {
        run.sort_by_key(&print);
    }
    lines.iter().map(print).collect()
}
