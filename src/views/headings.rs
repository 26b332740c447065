//! The headings of a generated page: each distinct, so that its anchor does not depend on the others.

use foldhash::HashMap;
use serde::Serialize;

use crate::document::Anchors;
use crate::text::fold;

#[derive(Clone, Default, Serialize)]
pub struct Heading {
    /// Plain text.
    pub heading: String,
    pub anchor: String,
}

#[derive(Default)]
pub struct Headings {
    anchors: Anchors,
    /// How often each heading was asked for, by its letters and digits.
    taken: HashMap<String, usize>,
}

impl Headings {
    /// `fixed` are the headings that the template writes itself.
    pub fn beside<'a>(fixed: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: fixed.into_iter().map(|heading| (letters(heading), 1)).collect(), ..Self::default() }
    }

    pub fn is_free(&self, text: &str) -> bool {
        !self.taken.contains_key(&letters(text))
    }

    pub fn add(&mut self, text: &str) -> Heading {
        let text = fold(text);
        let text = text.trim_end_matches(['.', ',', ';', ':', '!', '。', '：', ' ']);
        let (mut heading, mut key) = (text.to_owned(), letters(text));
        while key.is_empty() || self.taken.contains_key(&key) {
            let times = self.taken.entry(letters(text)).and_modify(|times| *times += 1).or_insert(1);
            heading = format!("{text} ({times})").trim_start().to_owned();
            key = letters(&heading);
        }
        self.taken.insert(key, 1);
        Heading { anchor: self.anchors.next(&heading), heading }
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
