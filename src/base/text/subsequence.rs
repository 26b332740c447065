//! How many characters two texts share in the same order, in one step for each character of the second.

use foldhash::HashMap;

/// A text that is to be compared with many others.
pub struct Pattern {
    /// For each character, a bit for each position at which the text has it.
    ascii: [u128; ASCII_CHARACTERS],
    other: HashMap<char, u128>,
    /// How many characters at the end have no bit.
    excess: usize,
}

const ASCII_CHARACTERS: usize = 128;

impl Pattern {
    pub fn new(text: &str) -> Self {
        let mut ascii = [0; ASCII_CHARACTERS];
        let mut other = HashMap::default();
        let mut characters = text.chars();
        for (position, c) in (0..u128::BITS).zip(&mut characters) {
            match ascii.get_mut(c as usize) {
                Some(positions) => *positions |= 1 << position,
                None => *other.entry(c).or_default() |= 1 << position,
            }
        }
        Self { ascii, other, excess: characters.count() }
    }

    /// The length of the longest common subsequence. For a pattern of over 128 characters it may be more.
    pub fn most_shared(&self, text: &str) -> usize {
        // This is a row of the usual table, with a zero bit wherever the length goes up by one.
        let mut row = u128::MAX;
        for c in text.chars() {
            let matches = row & self.positions(c);
            row = row.wrapping_add(matches) | (row - matches);
        }
        row.count_zeros() as usize + self.excess
    }

    fn positions(&self, c: char) -> u128 {
        match self.ascii.get(c as usize) {
            Some(positions) => *positions,
            None => self.other.get(&c).copied().unwrap_or(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_characters_count_only_in_order() {
        assert_eq!(Pattern::new("café noir").most_shared("a été nor"), 6);
        assert_eq!(Pattern::new("abc").most_shared("cba"), 1);
        assert_eq!(Pattern::new("").most_shared("abc"), 0);
    }

    #[test]
    fn a_long_pattern_is_never_underrated() {
        let long = "ab".repeat(100);
        assert_eq!(Pattern::new(&long).most_shared(&long), long.len());
    }
}
