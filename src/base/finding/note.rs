//! A labelled line of background to a finding, such as `was: …`.

use std::borrow::Cow;

use crate::base::text::diff;

#[derive(Clone, Debug)]
pub struct Note {
    pub label: &'static str,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Words(String),
    /// Each form of a finding shows the difference in its own way.
    Edit {
        old: String,
        new: String,
    },
}

impl Note {
    pub fn text(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Words(words) => words.into(),
            Content::Edit { old, new } => diff::words(old, new).into(),
        }
    }
}
