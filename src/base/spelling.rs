//! Guessing which name a person meant.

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
    let name = comparable(name);
    let scored = known.into_iter().map(|known| (likeness(&name, &comparable(known)), known));
    let near = scored.filter(|(likeness, _)| *likeness >= LEAST_LIKENESS);
    near.min_by(|(a, _), (b, _)| b.total_cmp(a)).map(|(_, known)| known)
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

/// From 0 to 1, which is for equal names.
fn likeness(name: &str, known: &str) -> f64 {
    let longer = name.chars().count().max(known.chars().count()).max(1);
    let likeness = 1.0 - strsim::osa_distance(name, known) as f64 / longer as f64;
    if name.len() >= SHORTEST_PREFIX && known.starts_with(name) {
        likeness.max(PREFIX_LIKENESS)
    } else {
        likeness
    }
}

fn comparable(name: &str) -> String {
    shorten(name, LONGEST_COMPARED).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn of_equally_near_names_the_first_is_suggested() {
        assert_eq!(nearest("K3", ["Z9", "k2", "K1"]), Some("k2"));
    }
}
