//! Guessing which name a person meant.

use super::phrase::shorten;

/// The known name most like `name`, if one is near enough to be what was meant.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 120;
    let comparable = |text: &str| shorten(text, LONGEST_COMPARED).to_lowercase();
    let name = comparable(name);
    let scored = known.into_iter().map(|candidate| {
        let other = comparable(candidate);
        let is_start = name.len() > 2 && other.starts_with(&name);
        let likeness = strsim::normalized_damerau_levenshtein(&name, &other);
        (if is_start { likeness.max(0.8) } else { likeness }, candidate)
    });
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.5).then_some(best.1)
}

/// `otherwise`, after a guess at the name that was meant if there is one.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    match nearest(name, known) {
        Some(near) => format!("did you mean `{near}`? Otherwise {otherwise}"),
        None => otherwise.to_owned(),
    }
}

/// Suggestions for the first few unknown names only: each one is a search through all known names.
#[derive(Default)]
pub struct Suggester {
    given: usize,
}

impl Suggester {
    const MOST: usize = 20;

    /// Whether one more search is affordable.
    pub fn may_search(&mut self) -> bool {
        self.given += 1;
        self.given <= Self::MOST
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(nearest("templat", ["output", "template"]), Some("template"));
        assert_eq!(nearest("zebra", ["output", "template"]), None);
    }
}
