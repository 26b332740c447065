//! Pairing clauses whose words have changed. Each is compared with a few candidates only, so the cost is linear.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::{Match, Pairer, Side};
use crate::text::words;

/// How many clauses with its rarest words, and how many on each side of its position, an old clause meets.
const BY_WORDS: usize = 24;
const BY_POSITION: usize = 3;
/// Those who lose their candidates to better matches get new ones, this many times.
const ROUNDS: usize = 4;

/// The hashes of a clause's words, sorted.
struct Bag {
    text: Vec<u64>,
    whole: Vec<u64>,
}

/// What two bags have in common.
struct Overlap {
    shared: usize,
    old: usize,
    new: usize,
}

struct Candidate {
    old: usize,
    new: usize,
    likeness: f64,
    /// How far apart they are in the order of the unpaired.
    distance: usize,
    /// Whether the new text is mostly made of the old one's words.
    is_part: bool,
    survives: bool,
    text_survives: bool,
}

impl Pairer<'_> {
    pub(super) fn pair_reworded(&mut self) {
        let mut met = Vec::new();
        for _ in 0..ROUNDS {
            let mut candidates = self.candidates();
            candidates.sort_by(|a, b| {
                b.likeness
                    .total_cmp(&a.likeness)
                    .then((a.distance, a.old, a.new).cmp(&(b.distance, b.old, b.new)))
            });
            let mut has_paired = false;
            for candidate in candidates.iter().filter(|candidate| candidate.survives) {
                if !self.is_taken[candidate.old] && self.pairing.partners[candidate.new].is_none() {
                    self.take(candidate.old, candidate.new, Match::Changed);
                    has_paired = true;
                }
            }
            met.append(&mut candidates);
            if !has_paired {
                break;
            }
        }
        self.pair_split(&met);
        self.note_splits_and_merges(&met);
    }

    /// A clause that was cut into small parts survives in none of them alone, so the likest one takes its entry.
    fn pair_split(&mut self, met: &[Candidate]) {
        let mut likest_parts = HashMap::<usize, usize>::default();
        for Candidate { old, new, .. } in met.iter().filter(|candidate| candidate.is_part) {
            let is_free = |new: usize| self.pairing.partners[new].is_none();
            if !self.is_taken[*old] && is_free(*new) {
                let likest = *likest_parts.entry(*old).or_insert(*new);
                if likest != *new && is_free(likest) {
                    self.take(*old, likest, Match::Changed);
                }
            }
        }
    }

    fn note_splits_and_merges(&mut self, met: &[Candidate]) {
        let mut is_noted = vec![false; self.old.len()];
        for Candidate { old, new, is_part, text_survives, .. } in met {
            match (self.is_taken[*old], self.pairing.partners[*new]) {
                (false, Some(_)) if *text_survives && !std::mem::replace(&mut is_noted[*old], true) => {
                    self.pairing.merged.entry(*new).or_default().push(*old);
                }
                (true, None) if *is_part => drop(self.pairing.split.entry(*new).or_insert(*old)),
                _ => {}
            }
        }
    }

    fn candidates(&self) -> Vec<Candidate> {
        let (olds, news): (Vec<usize>, Vec<usize>) = (self.free_old().collect(), self.free_new().collect());
        if olds.is_empty() || news.is_empty() {
            return Vec::new();
        }
        let bags: Vec<Bag> = news.iter().map(|new| Bag::of(&self.new[*new])).collect();
        let (mut by_word, mut by_section) =
            (HashMap::<u64, Vec<usize>>::default(), HashMap::<_, Vec<usize>>::default());
        for (rank, (new, bag)) in news.iter().zip(&bags).enumerate() {
            bag.distinct().for_each(|word| by_word.entry(word).or_default().push(rank));
            by_section.entry(self.new[*new].location()).or_default().push(rank);
        }
        let (mut candidates, mut seen_in_section) = (Vec::new(), HashMap::<_, usize>::default());
        for (rank, old) in olds.iter().copied().enumerate() {
            let (bag, location) = (Bag::of(&self.old[old]), self.old[old].location());
            let mut holders: Vec<&Vec<usize>> =
                bag.distinct().filter_map(|word| by_word.get(&word)).collect();
            holders.sort_by_key(|ranks| (ranks.len(), ranks[0]));
            let near = |ranks: &'_ [usize], position: usize, reach: usize| {
                let start = position.saturating_sub(reach).min(ranks.len().saturating_sub(2 * reach + 1));
                ranks[start..ranks.len().min(start + 2 * reach + 1)].to_vec()
            };
            let by_rarity = holders
                .iter()
                .flat_map(|ranks| near(ranks, ranks.partition_point(|other| *other < rank), BY_WORDS / 3));
            let position = *seen_in_section.entry(location).and_modify(|seen| *seen += 1).or_default();
            let neighbours =
                by_section.get(&location).map(|ranks| near(ranks, position, BY_POSITION)).unwrap_or_default();
            let mut ranks: Vec<usize> = by_rarity.take(BY_WORDS).chain(neighbours).collect();
            ranks.sort_unstable();
            ranks.dedup();
            candidates.extend(ranks.into_iter().filter_map(|other| {
                self.compare((old, &bag), (news[other], &bags[other]), rank.abs_diff(other))
            }));
        }
        candidates
    }

    fn compare(
        &self,
        (old, before): (usize, &Bag),
        (new, after): (usize, &Bag),
        distance: usize,
    ) -> Option<Candidate> {
        let (text, whole) =
            (Overlap::of(&before.text, &after.text), Overlap::of(&before.whole, &after.whole));
        let stays = self.old[old].location() == self.new[new].location();
        // Elsewhere, a short clause would "survive" in any long one, so there the new words count too.
        let holds = |overlap: &Overlap| {
            if stays { 2 * overlap.shared >= overlap.old } else { overlap.likeness() >= 0.5 }
        };
        let (survives, is_part) = (holds(&text) || holds(&whole), stays && 3 * text.shared >= 2 * text.new);
        let likeness = text.likeness() + whole.likeness() + if stays { 0.5 } else { 0.0 };
        (survives || is_part).then_some(Candidate {
            old,
            new,
            likeness,
            distance,
            is_part,
            survives,
            text_survives: 3 * text.shared >= 2 * text.old,
        })
    }
}

impl Bag {
    fn of(side: &Side<'_>) -> Self {
        // Fixed, so that the same edit pairs the same way on every run.
        let hasher = fnv::FnvBuildHasher::default();
        let hashes = |parts: &mut dyn Iterator<Item = &str>| {
            let mut hashes: Vec<u64> =
                parts.flat_map(words).map(|word| hasher.hash_one(word.to_lowercase())).collect();
            hashes.sort_unstable();
            hashes
        };
        Self {
            text: hashes(&mut [&*side.wording.text].into_iter()),
            whole: hashes(&mut side.wording.parts()),
        }
    }

    fn distinct(&self) -> impl Iterator<Item = u64> {
        self.whole.chunk_by(u64::eq).map(|equal| equal[0])
    }
}

impl Overlap {
    /// Walks the smaller bag, so that one huge clause does not slow every comparison.
    fn of(old: &[u64], new: &[u64]) -> Self {
        let (small, mut large) = if old.len() <= new.len() { (old, new) } else { (new, old) };
        let shared = small.iter().filter(|word| {
            large = &large[large.partition_point(|other| other < word)..];
            large.strip_prefix(std::slice::from_ref(*word)).map(|rest| large = rest).is_some()
        });
        Self { shared: shared.count(), old: old.len(), new: new.len() }
    }

    fn likeness(&self) -> f64 {
        2.0 * self.shared as f64 / (self.old + self.new).max(1) as f64
    }
}
