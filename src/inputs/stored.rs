//! A file as it is stored, so that its next version can be stored in the same way.

use super::decode::{Decoded, Encoding, Newline, decode};
use super::{no_text, unify_newlines};
use crate::finding::{Place, Refusal, Result};
use crate::path::FilePath;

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
    /// In a file that is partly UTF-8, the line of the first byte that is not.
    stray_byte: Option<usize>,
}

impl Existing {
    pub(super) fn of(path: &FilePath, bytes: &[u8]) -> Self {
        let Some(Decoded { text, encoding }) = decode(bytes) else { return Self::Binary };
        let stray_byte = if encoding.is_guess() { stray_byte(bytes) } else { None };
        Self::Text(Stored { path: path.clone(), text, encoding, stray_byte })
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
        Self { path: path.clone(), text: String::new(), encoding: Encoding::UTF_8, stray_byte: None }
    }

    /// Whether the file holds this text. Line endings make no difference.
    pub fn holds(&self, text: &str) -> bool {
        self.text == text || unify_newlines(self.text.clone()) == unify_newlines(text.to_owned())
    }

    /// The bytes of a next version that has LF endings, with the line endings and the encoding of this one.
    pub fn rewrite(&self, text: &str) -> Result<Vec<u8>> {
        self.encode(&Newline::of(&self.text).apply(text))
    }

    /// The bytes of a next version in the encoding of this one. A file is never converted.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>> {
        let path = &self.path;
        if let Some(line) = self.stray_byte {
            let message =
                format!("`{path}` is UTF-8 but for a byte on this line, so editing it would garble it");
            let help = "type the line's accented letters and symbols again, and save the file as UTF-8";
            return Err(Refusal::at(Place::Line(path.clone(), line), message, help));
        }
        self.encoding.encode(text).ok_or_else(|| {
            let message = format!("`{path}` is in Windows-1252, which cannot hold its new text");
            Refusal::at(Place::File(path.clone()), message, "save it as UTF-8")
        })
    }
}

fn stray_byte(bytes: &[u8]) -> Option<usize> {
    if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) {
        return None;
    }
    let before = bytes.utf8_chunks().next()?.valid();
    Some(1 + before.matches('\n').count())
}
