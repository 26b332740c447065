//! The last pass: pairing clauses whose words have changed. Each is compared with a few candidates only, so
//! the cost is linear.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use super::{Location, Match, Pairer};
use crate::base::index::{Index, TiVec, index_type};
use crate::base::text::words;
use crate::base::{ClauseIndex, Wording};

/// An old clause meets this many new ones that share its rarest words.
const MET_BY_WORDS: usize = 24;
/// Of the holders of one word it meets this many on each side, so that a common word leaves room for others.
const REACH_BY_WORD: usize = 8;
/// In its own section it meets this many on each side of its position.
const REACH_IN_SECTION: usize = 3;
/// Those who lose their candidates to better matches get new ones, this many times.
const ROUNDS: usize = 4;
/// In another section, a clause has to be this much alike to count as the same one.
const LEAST_LIKENESS_ELSEWHERE: f64 = 0.5;
/// What staying in its section adds to a likeness of up to 2, so that a neighbour wins over a stranger.
const BONUS_FOR_STAYING: f64 = 0.5;

index_type! {
    /// A position among the clauses that are still free.
    Rank
}

/// An old and a new clause that may be the same.
struct Candidate<Old> {
    old: Old,
    new: ClauseIndex,
    likeness: f64,
    /// How far apart their ranks are.
    distance: usize,
    /// Whether enough of the old one is left for the two to pair.
    survives: bool,
    /// Whether the new text is mostly made of the old one's words, as after a split.
    new_is_part: bool,
    /// Whether the old text is mostly within the new one, as after a merge.
    old_is_part: bool,
}

/// The free new clauses, ready to be looked up.
struct FreeClauses<'a> {
    clauses: TiVec<Rank, (ClauseIndex, Bag)>,
    by_word: HashMap<Word, Vec<Rank>>,
    by_location: HashMap<Location<'a>, Vec<Rank>>,
}

impl<'a, Old: Index> Pairer<'a, Old>
where
    usize: From<Old>,
{
    pub(super) fn pair_reworded(&mut self) {
        let mut met = Vec::new();
        for _ in 0..ROUNDS {
            let mut candidates = self.candidates();
            let paired = self.pair_survivors(&candidates);
            met.append(&mut candidates);
            if paired == 0 {
                break;
            }
        }
        self.pair_split(&met);
        self.note_splits_and_merges(&met);
    }

    /// Returns how many pairs it made.
    fn pair_survivors(&mut self, candidates: &[Candidate<Old>]) -> usize {
        let mut paired = 0;
        for &Candidate { old, new, survives, .. } in candidates {
            if survives && !self.is_taken[old] && self.is_free(new) {
                self.take(old, new, Match::Changed);
                paired += 1;
            }
        }
        paired
    }

    /// A clause that was cut into small parts survives in none of them alone, so the likest one takes its entry.
    fn pair_split(&mut self, met: &[Candidate<Old>]) {
        let mut likest_parts = HashMap::default();
        for &Candidate { old, new, new_is_part, .. } in met {
            if !new_is_part || self.is_taken[old] || !self.is_free(new) {
                continue;
            }
            let likest = *likest_parts.entry(old).or_insert(new);
            if likest != new && self.is_free(likest) {
                self.take(old, likest, Match::Changed);
            }
        }
    }

    fn note_splits_and_merges(&mut self, met: &[Candidate<Old>]) {
        let mut merged = HashSet::default();
        for &Candidate { old, new, new_is_part, old_is_part, .. } in met {
            if old_is_part && !self.is_taken[old] && !self.is_free(new) && merged.insert(old) {
                self.pairing.merged.entry(new).or_default().push(old);
            }
            if new_is_part && self.is_taken[old] && self.is_free(new) {
                self.pairing.split.entry(new).or_insert(old);
            }
        }
    }

    /// The likest first.
    fn candidates(&self) -> Vec<Candidate<Old>> {
        if self.free_old().next().is_none() || self.free_new().next().is_none() {
            return Vec::new();
        }
        let free = self.free_clauses();
        let mut candidates = Vec::new();
        let mut passed_in_section = HashMap::<Location<'a>, usize>::default();
        for (rank, old) in self.free_old().enumerate() {
            let side = self.old[old];
            let bag = Bag::of(side.wording);
            let position = passed_in_section.entry(side.location).or_default();
            let mut ranks = free.sharing_rare_words(&bag, rank.into());
            ranks.extend(free.near_in_section(side.location, *position));
            ranks.sort_unstable();
            ranks.dedup();
            *position += 1;
            for other in ranks {
                let distance = rank.abs_diff(other.into());
                candidates.extend(self.compare(old, &bag, &free.clauses[other], distance));
            }
        }
        let order = |candidate: &Candidate<Old>| (candidate.distance, candidate.old, candidate.new);
        candidates.sort_by(|a, b| b.likeness.total_cmp(&a.likeness).then(order(a).cmp(&order(b))));
        candidates
    }

    fn free_clauses(&self) -> FreeClauses<'a> {
        let clauses: TiVec<Rank, _> =
            self.free_new().map(|new| (new, Bag::of(self.new[new].wording))).collect();
        let mut by_word = HashMap::<Word, Vec<Rank>>::default();
        let mut by_location = HashMap::<Location<'a>, Vec<Rank>>::default();
        for (rank, (new, bag)) in clauses.iter_enumerated() {
            for word in bag.distinct() {
                by_word.entry(word).or_default().push(rank);
            }
            by_location.entry(self.new[*new].location).or_default().push(rank);
        }
        FreeClauses { clauses, by_word, by_location }
    }

    fn compare(
        &self,
        old: Old,
        before: &Bag,
        free: &(ClauseIndex, Bag),
        distance: usize,
    ) -> Option<Candidate<Old>> {
        let (new, after) = free;
        let text = Overlap::of(&before.text, &after.text);
        let whole = Overlap::of(&before.whole, &after.whole);
        let stays = self.old[old].location == self.new[*new].location;
        // Elsewhere, a short clause would survive in any long one, so there the new words count too.
        let survives = if stays {
            text.keeps_half_of_old() || whole.keeps_half_of_old()
        } else {
            text.likeness().max(whole.likeness()) >= LEAST_LIKENESS_ELSEWHERE
        };
        let new_is_part = stays && text.makes_two_thirds_of_new();
        let bonus = if stays { BONUS_FOR_STAYING } else { 0.0 };
        (survives || new_is_part).then(|| Candidate {
            old,
            new: *new,
            likeness: text.likeness() + whole.likeness() + bonus,
            distance,
            survives,
            new_is_part,
            old_is_part: text.keeps_two_thirds_of_old(),
        })
    }
}

impl<'a> FreeClauses<'a> {
    fn sharing_rare_words(&self, bag: &Bag, rank: Rank) -> Vec<Rank> {
        let mut holders: Vec<&Vec<Rank>> =
            bag.distinct().filter_map(|word| self.by_word.get(&word)).collect();
        holders.sort_by_key(|ranks| (ranks.len(), ranks[0]));
        let nearest = holders
            .into_iter()
            .flat_map(|ranks| around(ranks, ranks.partition_point(|other| *other < rank), REACH_BY_WORD));
        nearest.take(MET_BY_WORDS).copied().collect()
    }

    fn near_in_section(&self, location: Location<'a>, position: usize) -> &[Rank] {
        self.by_location.get(&location).map_or(&[], |ranks| around(ranks, position, REACH_IN_SECTION))
    }
}

/// The window with `reach` items on each side of a position, pushed inward at either end of the list.
fn around(ranks: &[Rank], position: usize, reach: usize) -> &[Rank] {
    let width = 2 * reach + 1;
    let start = position.saturating_sub(reach).min(ranks.len().saturating_sub(width));
    &ranks[start..ranks.len().min(start + width)]
}

// A clause as a bag of words, and how much two of those share.

/// A word in lower case, hashed.
pub(super) type Word = u64;

/// Each list is sorted, and keeps repeated words.
pub(super) struct Bag {
    /// The words of the clause's own text.
    pub text: Vec<Word>,
    /// Those of its context and its items too.
    pub whole: Vec<Word>,
}

/// Numbers of words.
pub(super) struct Overlap {
    shared: usize,
    old: usize,
    new: usize,
}

impl Bag {
    pub fn of(wording: &Wording) -> Self {
        Self { text: sorted_words([&*wording.text]), whole: sorted_words(wording.parts()) }
    }

    pub fn distinct(&self) -> impl Iterator<Item = Word> {
        self.whole.chunk_by(Word::eq).map(|equal| equal[0])
    }
}

fn sorted_words<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Word> {
    // A fixed hash, so that the same edit pairs the same way on every run.
    let hasher = fnv::FnvBuildHasher::default();
    let all = texts.into_iter().flat_map(words);
    let mut hashes: Vec<Word> = all.map(|word| hasher.hash_one(word.to_lowercase())).collect();
    hashes.sort_unstable();
    hashes
}

impl Overlap {
    /// Walks the smaller bag, so that one huge clause does not slow every comparison.
    pub fn of(old: &[Word], new: &[Word]) -> Self {
        let (smaller, mut larger) = if old.len() <= new.len() { (old, new) } else { (new, old) };
        let mut shared = 0;
        for word in smaller {
            larger = &larger[larger.partition_point(|other| other < word)..];
            if larger.first() == Some(word) {
                shared += 1;
                larger = &larger[1..];
            }
        }
        Self { shared, old: old.len(), new: new.len() }
    }

    /// From 0 for no word in common to 1 for the same words.
    pub fn likeness(&self) -> f64 {
        2.0 * self.shared as f64 / (self.old + self.new).max(1) as f64
    }

    pub fn keeps_half_of_old(&self) -> bool {
        2 * self.shared >= self.old
    }

    pub fn keeps_two_thirds_of_old(&self) -> bool {
        3 * self.shared >= 2 * self.old
    }

    pub fn makes_two_thirds_of_new(&self) -> bool {
        3 * self.shared >= 2 * self.new
    }
}
