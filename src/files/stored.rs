//! A file as it is stored, so that its next version can be stored in the same way.

use std::sync::Arc;

use super::{BYTE_ORDER_MARK, Decoded, Encoding, Newline, decode, no_text, not_utf8, unify_newlines};
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::path::FilePath;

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
    pub(super) fn of(path: &FilePath, bytes: &[u8]) -> Self {
        let Some(Decoded { text, encoding }) = decode(bytes) else { return Self::Binary };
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
