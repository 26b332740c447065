//! From bytes to text, and the line endings of a text.

use std::borrow::Cow;

use encoding_rs::UTF_8;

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

/// The text in the bytes, or nothing if they are binary data. They are UTF-8, unless a byte-order mark says UTF-16.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let (text, encoding, has_errors) = UTF_8.decode(bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return None;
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
    Some(Decoded { text: text.into_owned(), encoding })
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
            let decoded = decode(bytes).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.encoding), (text, encoding));
        }
    }

    #[test]
    fn binary_data_and_unmarked_utf16_are_no_text() {
        let saved: [&[u8]; 3] = [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"It MUST\0 fit.", b"I\0t\0"];
        for bytes in saved {
            assert!(decode(bytes).is_none(), "{bytes:?}");
        }
    }
}
