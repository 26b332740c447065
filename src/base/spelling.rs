//! Guessing which name a person meant.

use foldhash::HashMap;

use super::phrase::shorten;

/// Suggestions for the first few unknown names only: each one is a search through all known names.
#[derive(Default)]
pub struct Suggester {
    searches: usize,
}

const MOST_SEARCHES: usize = 20;
/// In characters. The edit distance takes time in the square of the length.
const LONGEST_COMPARED: usize = 120;
/// A name of which more than half has to change is another name.
const LEAST_LIKENESS: f64 = 0.5;
/// A name that was cut short counts as a near miss, however much is missing.
const PREFIX_LIKENESS: f64 = 0.8;
/// In bytes. Too many names start with any shorter prefix.
const SHORTEST_PREFIX: usize = 3;

/// The known name most like `name`, if one is near enough to be what was meant. Of equals, the first wins.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let unknown = Unknown::new(name);
    // The edit distance is slow, so the names are tried in the order of the best that each could score.
    let mut hopes: Vec<Scored<'a>> = Vec::new();
    for (position, name) in known.into_iter().enumerate() {
        let likeness = unknown.highest_likeness(name);
        if likeness >= LEAST_LIKENESS {
            hopes.push(Scored { name, position, likeness });
        }
    }
    hopes.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));

    let mut best: Option<Scored<'a>> = None;
    for hope in hopes {
        if !hope.beats(best) {
            break;
        }
        let actual = Scored { likeness: unknown.likeness(hope.name), ..hope };
        if actual.beats(best) {
            best = Some(actual);
        }
    }
    best.map(|best| best.name)
}

/// `otherwise`, after a guess at the name that was meant if there is one.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    match nearest(name, known) {
        Some(near) => format!("did you mean `{near}`? Otherwise {otherwise}"),
        None => otherwise.to_owned(),
    }
}

impl Suggester {
    /// Whether one more search is affordable.
    pub fn may_search(&mut self) -> bool {
        self.searches += 1;
        self.searches <= MOST_SEARCHES
    }

    pub fn suggest<'a>(
        &mut self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: &str,
    ) -> String {
        if self.may_search() { suggest(name, known, otherwise) } else { otherwise.to_owned() }
    }
}

/// The name that the person wrote.
struct Unknown {
    name: String,
    characters: usize,
    pattern: Pattern,
}

/// A known name, with its position among the known names.
#[derive(Clone, Copy)]
struct Scored<'a> {
    name: &'a str,
    position: usize,
    likeness: f64,
}

impl Unknown {
    fn new(name: &str) -> Self {
        let name = comparable(name);
        Self { characters: name.chars().count(), pattern: Pattern::new(&name), name }
    }

    /// From 0 to 1, which is for equal names.
    fn likeness(&self, known: &str) -> f64 {
        let known = comparable(known);
        self.raised_for_prefix(&known, strsim::normalized_damerau_levenshtein(&self.name, &known))
    }

    /// Never below `likeness`: each character of the longer name that the two do not share takes an edit.
    fn highest_likeness(&self, known: &str) -> f64 {
        let known = comparable(known);
        let longer = self.characters.max(known.chars().count());
        let fewest_edits = longer.saturating_sub(self.pattern.most_shared(&known));
        self.raised_for_prefix(&known, 1.0 - fewest_edits as f64 / longer.max(1) as f64)
    }

    fn raised_for_prefix(&self, known: &str, likeness: f64) -> f64 {
        if self.name.len() >= SHORTEST_PREFIX && known.starts_with(&self.name) {
            likeness.max(PREFIX_LIKENESS)
        } else {
            likeness
        }
    }
}

impl Scored<'_> {
    fn beats(self, best: Option<Self>) -> bool {
        match best {
            None => self.likeness >= LEAST_LIKENESS,
            Some(best) if self.likeness == best.likeness => self.position < best.position,
            Some(best) => self.likeness > best.likeness,
        }
    }
}

fn comparable(name: &str) -> String {
    shorten(name, LONGEST_COMPARED).to_lowercase()
}

// How many characters two texts share in the same order, in one step for each character of the second.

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
    use proptest::prelude::*;

    use super::*;

    /// Short names tie often. `İ` is two characters in lower case, which takes a name beyond a pattern's bits.
    const NAME: &str = "[abAé]{0,7}|[ab]{0,3}İ{62,70}[ab]{0,3}";

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(nearest("templat", ["output", "template"]), Some("template"));
        assert_eq!(nearest("zebra", ["output", "template"]), None);
    }

    #[test]
    fn a_name_that_was_cut_short_is_near() {
        assert_eq!(nearest("gla", ["glaze-must-be-free"]), Some("glaze-must-be-free"));
        assert_eq!(nearest("gl", ["glaze-must-be-free"]), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn skipping_names_changes_no_suggestion(name in NAME, known in prop::collection::vec(NAME, 0..8)) {
            let unknown = Unknown::new(&name);
            let scores: Vec<f64> = known.iter().map(|known| unknown.likeness(known)).collect();
            let highest = scores.iter().copied().fold(LEAST_LIKENESS, f64::max);
            let first = scores.iter().position(|score| *score == highest).map(|at| known[at].as_str());
            prop_assert_eq!(nearest(&name, known.iter().map(String::as_str)), first);
        }
    }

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
