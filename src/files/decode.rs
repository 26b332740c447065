//! From bytes to text, and back to bytes that are stored as the file was.

use std::borrow::Cow;
use std::string::FromUtf8Error;
use std::sync::Arc;

use encoding_rs::UTF_8;
use memchr::memmem::Finder;

use super::{no_text, not_utf8};
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::path::FilePath;

/// A text with its own line endings, and how it was stored.
pub struct Decoded {
    /// It has U+FFFD for what was not valid.
    pub text: String,
    pub encoding: Encoding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16,
    /// With the first line that is not valid.
    Invalid(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Newline {
    Lf,
    CrLf,
    Cr,
}

pub const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The text in the bytes, or the bytes if they are binary data. They are UTF-8, unless a byte-order mark says UTF-16.
pub fn decode(bytes: Vec<u8>) -> Result<Decoded, Vec<u8>> {
    let (text, encoding, has_errors) = UTF_8.decode(&bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(bytes);
    }
    let encoding = if has_errors {
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        Encoding::Invalid(1 + unify_newlines(valid.to_owned()).matches('\n').count())
    } else if encoding != UTF_8 {
        Encoding::Utf16
    } else if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        Encoding::Utf8WithMark
    } else {
        Encoding::Utf8
    };
    // Where they are the text already, a large file needs no second copy.
    let text = if encoding == Encoding::Utf8 { String::from_utf8(bytes) } else { Ok(text.into_owned()) };
    Ok(Decoded { text: text.map_err(FromUtf8Error::into_bytes)?, encoding })
}

/// The text with LF for CRLF and CR.
pub fn unify_newlines(text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}

impl Newline {
    /// The ending of the text's first line.
    pub fn of(text: &str) -> Self {
        match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => Self::CrLf,
            Some([b'\r', ..]) => Self::Cr,
            _ => Self::Lf,
        }
    }

    /// The text, which has LF endings, with these.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Lf => text.into(),
            Self::CrLf => text.replace('\n', "\r\n").into(),
            Self::Cr => text.replace('\n', "\r").into(),
        }
    }
}

// A file as it is stored, so that its next version can be stored in the same way.

pub enum Existing {
    Absent,
    Binary,
    Text(Stored),
}

pub struct Stored {
    path: FilePath,
    /// With the file's own line endings.
    pub text: String,
    encoding: Encoding,
}

impl Existing {
    pub(super) fn of(path: &FilePath, bytes: Vec<u8>) -> Self {
        let Ok(Decoded { text, encoding }) = decode(bytes) else { return Self::Binary };
        Self::Text(Stored { path: path.clone(), text, encoding })
    }

    /// The file to be edited. One that is absent is edited as an empty one.
    pub fn into_text(self, path: &FilePath) -> Result<Stored> {
        match self {
            Self::Absent => Ok(Stored::empty(path)),
            Self::Binary => Err(no_text(path)),
            Self::Text(stored) => Ok(stored),
        }
    }
}

impl Stored {
    pub fn empty(path: &FilePath) -> Self {
        Self { path: path.clone(), text: String::new(), encoding: Encoding::Utf8 }
    }

    /// Whether the file holds this text. Line endings make no difference.
    pub fn holds(&self, text: &str) -> bool {
        self.text == text || unify_newlines(self.text.clone()) == unify_newlines(text.to_owned())
    }

    pub fn into_source(self) -> Arc<Source> {
        Source::new(self.path, unify_newlines(self.text))
    }

    /// The bytes of a next version that has LF endings, with the line endings and the byte-order mark of this one.
    pub fn rewrite(&self, text: &str) -> Result<Vec<u8>> {
        self.encode(&Newline::of(&self.text).apply(text))
    }

    /// The bytes of a next version. Only UTF-8 is written, and a file is never converted.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>> {
        let path = &self.path;
        match self.encoding {
            Encoding::Utf8 => Ok(text.into()),
            Encoding::Utf8WithMark => Ok([BYTE_ORDER_MARK, text].concat().into()),
            Encoding::Invalid(line) => Err(not_utf8(path, line)),
            Encoding::Utf16 => {
                let message = format!("`{path}` is in UTF-16, and only a file in UTF-8 is rewritten");
                Err(Refusal::at(Place::File(path.clone()), message, "save it as UTF-8, and run this again"))
            }
        }
    }
}

// Looking for words in a file before it is decoded, since most source files hold none of them.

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

    pub(super) fn are_in(&self, bytes: &[u8]) -> bool {
        self.utf8.is_empty() || self.utf8.iter().chain(&self.utf16).any(|marker| marker.find(bytes).is_some())
    }

    /// Binary data may hold a marker in UTF-16 too, but unlike a text it has NUL characters.
    pub(super) fn are_in_utf16_text(&self, bytes: &[u8]) -> bool {
        self.utf16.iter().any(|marker| marker.find(bytes).is_some())
            && !bytes.chunks(2).any(|unit| unit == [0, 0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_picks_the_encoding_and_nothing_is_guessed() {
        let saved: [(&[u8], &str, Encoding); 6] = [
            (b"\xC3\xA9\r\n", "é\r\n", Encoding::Utf8),
            (b"\xEF\xBB\xBF\xC3\xA9", "é", Encoding::Utf8WithMark),
            (b"\xFF\xFE\xE9\0", "é", Encoding::Utf16),
            (b"\xFE\xFF\0\xE9", "é", Encoding::Utf16),
            (b"\xC3\xA9\r\xE9", "é\r�", Encoding::Invalid(2)),
            (b"\xEF\xBF\xBD\r\n\r\n\xE9", "�\r\n\r\n�", Encoding::Invalid(3)),
        ];
        for (bytes, text, encoding) in saved {
            let decoded = decode(bytes.to_vec()).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.encoding), (text, encoding));
        }
    }

    #[test]
    fn binary_data_and_unmarked_utf16_are_no_text() {
        let saved: [&[u8]; 3] = [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"It MUST\0 fit.", b"I\0t\0"];
        for bytes in saved {
            assert!(decode(bytes.to_vec()).is_err(), "{bytes:?}");
        }
    }
}
