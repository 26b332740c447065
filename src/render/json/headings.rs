//! The headings of a generated page: each distinct, so that its anchor does not depend on the others.

use foldhash::HashMap;
use serde::Serialize;

use crate::base::text::fold;
use crate::config::Config;
use crate::markup::Anchors;

#[derive(Clone, Default, Serialize)]
pub struct Heading {
    /// Plain text.
    pub heading: String,
    pub anchor: String,
}

pub struct Headings {
    anchors: Anchors,
    /// How often each heading was asked for, by its letters and digits.
    taken: HashMap<String, usize>,
}

impl Headings {
    /// `fixed` are the headings that the template writes itself. A page's title is one too.
    pub fn beside(fixed: &[&str], config: &Config) -> Self {
        let titles = config.page.iter().filter_map(|page| page.title.as_deref());
        let taken = titles.chain(fixed.iter().copied()).map(|heading| (letters(heading), 1)).collect();
        Self { anchors: Anchors::default(), taken }
    }

    pub fn is_free(&self, text: &str) -> bool {
        !self.taken.contains_key(&letters(text))
    }

    pub fn add(&mut self, text: &str) -> Heading {
        let text = fold(text);
        let text = text.trim_end_matches(['.', ',', ';', ':', '!', '。', '：', ' ']);
        let mut heading = text.to_owned();
        let mut key = letters(text);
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
