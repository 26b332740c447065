//! Holding the parts of a basis against the lines of its entry.

use foldhash::HashMap;

use super::prose::Prose;
use super::sections::Reading;
use super::{Basis, Content, Detail, OutlineIndex, Part, PartKey, digest_of};
use crate::base::{ClauseIndex, Digest};
use crate::sources::ledger::{Entry, PartKind, Seal, Stamp, Verdict};

/// A part of today, a line of the entry, or both.
#[derive(Clone)]
pub struct Held<'a> {
    /// None if it is gone.
    pub part: Option<Part<'a>>,
    /// None if it is not on record.
    pub stamp: Option<&'a Stamp>,
    pub state: State,
    /// False if only its line is left, even if the part is still there.
    pub is_in_basis: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// No verdict rests on it yet.
    Unjudged,
    Confirmed,
    Changed,
    /// A test that has begun to cite the clause.
    NewCitation,
    /// It is on record and cannot be read, for a cause that has a finding of its own or needs none.
    Unread,
}

/// It reads each part once, however many verdicts rest on it.
pub struct Comparer<'b> {
    basis: &'b Basis<'b>,
    digests: HashMap<PartKey, Digest>,
    /// The digest is None for a section with no heading and no text. The prose has only its positions.
    surroundings: HashMap<(OutlineIndex, Reading), (Option<Digest>, Prose)>,
    subsections: HashMap<(OutlineIndex, Reading), Option<Digest>>,
}

impl<'a> Held<'a> {
    pub fn unjudged(part: Part<'a>) -> Self {
        Self { part: Some(part), stamp: None, state: State::Unjudged, is_in_basis: true }
    }
}

impl<'b> Comparer<'b> {
    pub fn new(basis: &'b Basis<'b>) -> Self {
        Self {
            basis,
            digests: HashMap::default(),
            surroundings: HashMap::default(),
            subsections: HashMap::default(),
        }
    }

    /// The line for a part as it is today, under the verdict with this digest. An empty section needs none.
    pub fn stamp(&mut self, clause: ClauseIndex, part: &Part<'_>, verdict: Digest) -> Option<Stamp> {
        let digest = *self.digests(clause, part, Reading::TODAY).first()?;
        Some(Stamp { part: part.name.clone(), digest: verdict.and(digest) })
    }

    /// `parts` are today's.
    pub fn compare<'a>(
        &mut self,
        clause: ClauseIndex,
        parts: Vec<Part<'a>>,
        entry: &'a Entry,
    ) -> Vec<Held<'a>> {
        let Some(Seal { verdict, .. }) = entry.judged else {
            let is_citation =
                |part: &Part<'_>| part.name.kind == PartKind::Test && !entry.verdict.disposition.is_verdict();
            let state =
                |part: &Part<'_>| if is_citation(part) { State::NewCitation } else { State::Unjudged };
            return parts
                .into_iter()
                .map(|part| Held { state: state(&part), ..Held::unjudged(part) })
                .collect();
        };
        let mut left: Vec<&Stamp> = entry.basis.iter().collect();
        let mut all = Vec::with_capacity(parts.len());
        for part in parts {
            // Two parts may read alike, as a test and its copy do. Then each takes the line with its own name.
            let position = self.readings_of(&part).find_map(|reading| {
                let mut digests = self.digests(clause, &part, reading);
                digests.iter_mut().for_each(|digest| *digest = verdict.and(*digest));
                let fits = |stamp: &&Stamp| digests.contains(&stamp.digest);
                left.iter()
                    .position(|stamp| fits(stamp) && stamp.part == part.name)
                    .or_else(|| left.iter().position(fits))
            });
            let stamp = position.map(|position| left.remove(position));
            let is_confirmed = stamp.is_some()
                || self.readings_of(&part).any(|reading| self.digests(clause, &part, reading).is_empty());
            all.push(Held {
                stamp,
                state: if is_confirmed { State::Confirmed } else { State::Changed },
                ..Held::unjudged(part)
            });
        }
        left.retain(|stamp| !self.still_holds(clause, stamp, verdict));
        pair(&mut all, &mut left, |part, stamp| part.name == stamp.part);
        pair(&mut all, &mut left, |part, stamp| {
            part.name.kind == stamp.part.kind && may_be_renamed(stamp.part.kind)
        });
        for held in all.iter_mut().filter(|held| held.state == State::Changed && held.stamp.is_none()) {
            // A test that the verdict names is never merely new, or `accept --new` would confirm it.
            if held.part.as_ref().is_some_and(|part| part.name.kind == PartKind::Test)
                && entry.verdict.tests.is_empty()
            {
                held.state = State::NewCitation;
            }
        }
        for stamp in left {
            let state =
                if self.is_only_unread(stamp, &entry.verdict) { State::Unread } else { State::Changed };
            all.push(Held {
                part: self.basis.find(&stamp.part),
                stamp: Some(stamp),
                state,
                is_in_basis: false,
            });
        }
        all
    }

    /// What a verdict names and cannot be found has a finding of its own, and a citation takes its derived verdict with it.
    fn is_only_unread(&self, stamp: &Stamp, verdict: &Verdict) -> bool {
        let tests = &self.basis.sources.attachments.tests;
        let is_lacking = |name: &String| tests.running(name).next().is_none();
        match stamp.part.kind {
            PartKind::Check | PartKind::Guard | PartKind::Ruling => true,
            PartKind::Test => !verdict.disposition.is_verdict() || verdict.tests.iter().any(is_lacking),
            PartKind::Reference | PartKind::File => {
                verdict.depends.iter().any(|name| name.as_str() == &*stamp.part.name)
            }
            PartKind::Section | PartKind::Subsections | PartKind::Term => false,
        }
    }

    /// Whether a section or a term that is no longer in the basis is as it was, as when a longer term is defined.
    fn still_holds(&mut self, clause: ClauseIndex, stamp: &Stamp, verdict: Digest) -> bool {
        let part = self.basis.find(&stamp.part).filter(|part| part.name.kind != PartKind::Section);
        part.is_some_and(|part| {
            self.stamp(clause, &part, verdict).is_some_and(|today| today.digest == stamp.digest)
        })
    }

    fn readings_of(&self, part: &Part<'_>) -> impl Iterator<Item = Reading> + use<> {
        let is_cut = matches!(part.name.kind, PartKind::Section | PartKind::Subsections);
        self.basis.readings().take(if is_cut { usize::MAX } else { 1 })
    }

    /// Any of them confirms the part, and the first is today's. There is none for an empty section.
    fn digests(&mut self, clause: ClauseIndex, part: &Part<'_>, reading: Reading) -> Vec<Digest> {
        let basis = self.basis;
        if let Content::Subsections(section) = part.content {
            let digest = self.subsections.entry((section, reading)).or_insert_with(|| {
                let passages = basis.prose_below(section, reading, Detail::Whole);
                (!passages.is_empty()).then(|| digest_of(PartKind::Subsections, &passages))
            });
            return Vec::from_iter(*digest);
        }
        let Content::Surroundings(section) = part.content else {
            return vec![*self.digests.entry(part.key()).or_insert_with(|| basis.digest(part))];
        };
        let (digest, prose) = self.surroundings.entry((section, reading)).or_insert_with(|| {
            let mut prose = basis.surrounding_prose(section, reading, Detail::Whole);
            let passages = std::mem::take(&mut prose.passages);
            ((!passages.is_empty()).then(|| digest_of(PartKind::Section, &passages)), prose)
        });
        let own = basis.outline.section_of[clause];
        if own == section
            || (basis.outline.sections[own].is_included()
                && basis.outline.lineage(own).first() == Some(&section))
        {
            basis
                .own_digests(clause, prose)
                .into_iter()
                .map(|own| digest.unwrap_or_default().and(own))
                .collect()
        } else {
            Vec::from_iter(*digest)
        }
    }
}

/// Gives each changed part without a line the first one that is left and fits.
fn pair<'a>(all: &mut [Held<'a>], left: &mut Vec<&'a Stamp>, fits: impl Fn(&Part<'_>, &Stamp) -> bool) {
    for held in all.iter_mut().filter(|held| held.state == State::Changed && held.stamp.is_none()) {
        let position = held.part.as_ref().and_then(|part| left.iter().position(|stamp| fits(part, stamp)));
        held.stamp = position.map(|position| left.remove(position));
    }
}

/// A check, a guard or a ruling is named by the verdict, so one with another name is another.
fn may_be_renamed(kind: PartKind) -> bool {
    !matches!(kind, PartKind::Check | PartKind::Guard | PartKind::Ruling | PartKind::Term)
}
