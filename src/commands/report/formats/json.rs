//! JSON that is safe to print.

use std::io::{self, Write};

use serde::Serialize;

const DELETE: u8 = 0x7F;
/// In UTF-8, the controls from U+0080 to U+009F are this byte and then their number.
const C1_LEAD: u8 = 0xC2;

/// JSON in which the control characters that `serde_json` writes as they are become escapes.
///
/// Each write has to end between two characters, as those of `serde_json` do.
pub struct EscapedJson<W>(pub W);

/// Indented, and with a final newline.
pub fn text(document: &impl Serialize) -> String {
    let mut json = EscapedJson(Vec::new());
    // Neither a view nor a vector can fail.
    let _ = serde_json::to_writer_pretty(&mut json, document);
    String::from_utf8(json.0).unwrap_or_default() + "\n"
}

impl<W: Write> Write for EscapedJson<W> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        let mut done = 0;
        for at in memchr::memchr2_iter(DELETE, C1_LEAD, json) {
            let (control, length) = match json[at..] {
                [DELETE, ..] => (DELETE, 1),
                [C1_LEAD, control @ 0x80..=0x9F, ..] => (control, 2),
                _ => continue,
            };
            self.0.write_all(&json[done..at])?;
            write!(self.0, "\\u{control:04x}")?;
            done = at + length;
        }
        self.0.write_all(&json[done..])?;
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
