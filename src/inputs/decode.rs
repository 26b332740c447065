//! From bytes to text and back.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A text with its own line endings, and how it was stored.
pub struct Decoded {
    pub text: String,
    pub(super) encoding: Encoding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Encoding {
    characters: &'static encoding_rs::Encoding,
    /// The byte-order mark that the file starts with, which may be empty.
    mark: &'static [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Newline {
    Lf,
    CrLf,
    Cr,
}

const MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// The text in the bytes, or nothing if they are binary data. What is no valid UTF-8 is read as Windows-1252.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let mark = MARKS.into_iter().find(|mark| bytes.starts_with(mark)).unwrap_or_default();
    let (text, characters) = match UTF_8.decode(bytes) {
        (text, characters, false) => (text, characters),
        (_, characters, true) if characters == UTF_8 => {
            (WINDOWS_1252.decode_without_bom_handling(&bytes[mark.len()..]).0, WINDOWS_1252)
        }
        (_, _, true) => return None,
    };
    let encoding = Encoding { characters, mark };
    memchr::memchr(0, text.as_bytes()).is_none().then(|| Decoded { text: text.into_owned(), encoding })
}

/// The text with LF for CRLF and CR.
pub fn unify_newlines(text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}

impl Encoding {
    pub const UTF_8: Self = Self { characters: &encoding_rs::UTF_8_INIT, mark: b"" };

    pub fn is_guess(self) -> bool {
        self.characters == WINDOWS_1252
    }

    /// The text's bytes, or nothing if this encoding lacks one of its characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        // encoding_rs reads UTF-16, but does not write it.
        let utf16 = |byte_order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(byte_order).collect();
        let body: Cow<'_, [u8]> = if self.characters == UTF_16LE {
            utf16(u16::to_le_bytes)
        } else if self.characters == UTF_16BE {
            utf16(u16::to_be_bytes)
        } else {
            match self.characters.encode(text) {
                (bytes, _, false) => bytes,
                (_, _, true) => return None,
            }
        };
        Some([self.mark, &body].concat())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_survives_a_round_trip() {
        let saved: [&[u8]; 6] = [
            b"\xC3\xA9\r\n",
            b"\xEF\xBB\xBF\xC3\xA9\r\n",
            b"\xFF\xFE\xE9\0\r\0\n\0",
            b"\xFE\xFF\0\xE9\0\r\0\n",
            b"\xE9\r\n",
            b"\xEF\xBB\xBF\xE9\r\n",
        ];
        for bytes in saved {
            let decoded = decode(bytes).unwrap();
            assert_eq!(decoded.text, "é\r\n");
            assert_eq!(decoded.encoding.encode(&decoded.text).unwrap(), bytes);
        }
    }

    #[test]
    fn binary_data_and_unmarked_utf16_are_no_text() {
        let saved: [&[u8]; 4] =
            [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"It MUST\0 fit.", b"I\0t\0", b"\xFF\xFE\0\xD8"];
        for bytes in saved {
            assert!(decode(bytes).is_none(), "{bytes:?}");
        }
    }
}
