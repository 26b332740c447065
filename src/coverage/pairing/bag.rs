//! A clause as a bag of words, and how much two of those share.

use std::hash::BuildHasher;

use crate::base::Wording;
use crate::base::text::words;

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
