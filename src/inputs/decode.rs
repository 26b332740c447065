//! From bytes to text and back, in the forms that editors save.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A file's text with its own line endings, and how it was stored.
#[derive(Default)]
pub struct Decoded {
    pub text: String,
    pub encoding: Encoding,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Marked,
    Utf16(ByteOrder),
    Utf16Marked(ByteOrder),
    /// The guess for whatever is not Unicode.
    Windows1252,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Newline {
    #[default]
    Lf,
    CrLf,
    Cr,
}

/// The text in the bytes, or nothing if they are binary data.
pub fn decode(mut bytes: Vec<u8>) -> Option<Decoded> {
    match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => return utf16(rest, ByteOrder::Little, Encoding::Utf16Marked),
        [0xFE, 0xFF, rest @ ..] => return utf16(rest, ByteOrder::Big, Encoding::Utf16Marked),
        all if memchr::memchr(0, all).is_some() => return unmarked_utf16(all),
        _ => {}
    }
    let is_marked = bytes.starts_with(b"\xEF\xBB\xBF");
    if is_marked {
        bytes.drain(..3);
    }
    Some(match String::from_utf8(bytes) {
        Ok(text) => Decoded { text, encoding: if is_marked { Encoding::Utf8Marked } else { Encoding::Utf8 } },
        Err(error) => {
            let text = WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned();
            Decoded { text, encoding: Encoding::Windows1252 }
        }
    })
}

fn utf16(bytes: &[u8], order: ByteOrder, encoding: fn(ByteOrder) -> Encoding) -> Option<Decoded> {
    let decoder = if order == ByteOrder::Little { UTF_16LE } else { UTF_16BE };
    let text = decoder.decode_without_bom_handling_and_without_replacement(bytes)?;
    (!text.contains('\0')).then(|| Decoded { text: text.into_owned(), encoding: encoding(order) })
}

/// Without a mark, the zero bytes of ASCII characters show the byte order.
fn unmarked_utf16(bytes: &[u8]) -> Option<Decoded> {
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    let order = if zeros(1) >= zeros(0) { ByteOrder::Little } else { ByteOrder::Big };
    let decoded = utf16(bytes, order, Encoding::Utf16)?;
    // Much binary data is valid UTF-16 by chance, but it has control characters, or next to no ASCII.
    let is_text = !decoded.text.contains(|c: char| c.is_control() && !c.is_whitespace());
    let ascii = decoded.text.bytes().filter(u8::is_ascii).count();
    (is_text && ascii > 1 && ascii * 100 >= bytes.len()).then_some(decoded)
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
    /// The text's bytes, or nothing if this encoding lacks one of its characters.
    pub fn encode(self, text: String) -> Option<Vec<u8>> {
        let wide = |order, mark: &str| {
            let units = mark.encode_utf16().chain(text.encode_utf16());
            units
                .flat_map(if order == ByteOrder::Little { u16::to_le_bytes } else { u16::to_be_bytes })
                .collect()
        };
        Some(match self {
            Self::Utf8 => text.into_bytes(),
            Self::Utf8Marked => format!("\u{FEFF}{text}").into_bytes(),
            Self::Utf16(order) => wide(order, ""),
            Self::Utf16Marked(order) => wide(order, "\u{FEFF}"),
            Self::Windows1252 => match WINDOWS_1252.encode(&text) {
                (bytes, _, false) => bytes.into_owned(),
                (_, _, true) => return None,
            },
        })
    }
}

impl Newline {
    /// The ending of the text's first line.
    pub fn of(text: &str) -> Self {
        match memchr::memchr2(b'\r', b'\n', text.as_bytes()).map(|at| &text.as_bytes()[at..]) {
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

impl Decoded {
    /// The bytes of `text` as the next version of this file: with its line endings, and its encoding if that can be.
    pub fn rewrite(&self, text: &str) -> Vec<u8> {
        let text = Newline::of(&self.text).apply(text);
        self.encoding.encode(text.to_string()).unwrap_or_else(|| text.into_owned().into_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_survives_a_round_trip() {
        let orders = [ByteOrder::Little, ByteOrder::Big];
        let wide =
            orders.into_iter().flat_map(|order| [Encoding::Utf16(order), Encoding::Utf16Marked(order)]);
        for encoding in wide.chain([Encoding::Utf8, Encoding::Utf8Marked, Encoding::Windows1252]) {
            let decoded = decode(encoding.encode("A café — open.\r\n".to_owned()).unwrap()).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.encoding), ("A café — open.\r\n", encoding));
        }
    }

    #[test]
    fn binary_data_is_no_text() {
        for bytes in
            [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], b"It MUST\0 fit.", b"It MUST fit.\n\0", b"\x01\0\x02\0"]
        {
            assert!(decode(bytes.to_vec()).is_none(), "{bytes:?}");
        }
    }
}
