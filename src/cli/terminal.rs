//! Keeping control characters from the terminal, whichever command prints them.

use std::io::{self, Write};

use crate::text::phrase::printable;

const ESCAPE: char = '\u{1B}';
const DELETE: u8 = 0x7F;
/// In UTF-8, the controls from U+0080 to U+009F are this byte and then their number.
const C1_LEAD: u8 = 0xC2;

/// JSON in which the control characters that `serde_json` writes as they are become escapes.
///
/// Each write has to end between two characters, as those of `serde_json` do.
pub struct EscapedJson<W>(pub W);

/// The text with no control character but those of mustcov's own styles.
pub fn only_styles(text: &str) -> String {
    let mut pieces = text.split(ESCAPE);
    let mut safe = printable(pieces.next().unwrap_or("")).into_owned();
    for piece in pieces {
        safe.push(if starts_with_style(piece) { ESCAPE } else { char::REPLACEMENT_CHARACTER });
        safe.push_str(&printable(piece));
    }
    safe
}

/// Plain, bold, faint or a colour that is not black: none can hide text or move the cursor.
fn starts_with_style(after_escape: &str) -> bool {
    matches!(
        after_escape.as_bytes(),
        [b'[', b'0'..=b'2', b'm', ..] | [b'[', b'3' | b'9', b'1'..=b'7', b'm', ..]
    )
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::output::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME, paint};

    #[test]
    fn styles_pass_and_nothing_else_does() {
        let painted = [BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME].map(|style| paint(style, "a\tb\n")).concat();
        assert_eq!(only_styles(&painted), painted);
        assert_eq!(only_styles("\u{1B}[8m \u{1B}]0;a\u{7} \u{9B}2J\r\u{1B}"), "�[8m �]0;a� �2J��");
    }
}
