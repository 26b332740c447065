//! Looking for words in a file before it is decoded, since most source files hold none of them.

use memchr::memmem::Finder;

pub struct Markers {
    utf8: Vec<Finder<'static>>,
    utf16: Vec<Finder<'static>>,
}

impl Markers {
    /// The words are ASCII.
    pub fn new(words: &[&str]) -> Self {
        let finder = |bytes: &[u8]| Finder::new(bytes).into_owned();
        // With a zero byte between its letters, a word is found in UTF-16 of either byte order.
        let spread = |word: &str| word.bytes().map(|byte| [byte]).collect::<Vec<_>>().join(&0);
        Self {
            utf8: words.iter().map(|word| finder(word.as_bytes())).collect(),
            utf16: words.iter().map(|word| finder(&spread(word))).collect(),
        }
    }

    /// For a search that no word can narrow, and that takes every text.
    pub fn none() -> Self {
        Self::new(&[])
    }

    /// Where the last of them starts.
    pub fn last_in(&self, text: &str) -> Option<usize> {
        self.utf8.iter().filter_map(|marker| marker.find_iter(text.as_bytes()).last()).max()
    }

    pub(super) fn are_in(&self, bytes: &[u8]) -> bool {
        self.utf8.is_empty() || self.utf8.iter().chain(&self.utf16).any(|marker| marker.find(bytes).is_some())
    }

    /// Binary data may hold a marker in UTF-16 too, but unlike a text it has NUL characters.
    pub(super) fn are_in_utf16_text(&self, bytes: &[u8]) -> bool {
        self.utf16.iter().any(|marker| marker.find(bytes).is_some())
            && !bytes.chunks(2).any(|unit| unit == [0, 0])
    }
}
