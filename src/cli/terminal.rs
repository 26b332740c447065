//! Keeping control characters from the terminal, whichever command prints them.

use crate::base::text::phrase::{printable, without_commands};

const ESCAPE: char = '\u{1B}';

/// The text with no control character but those of mustcov's own styles, and with no command for a CI runner.
pub fn only_styles(text: &str) -> String {
    let text = without_commands(text);
    let mut pieces = text.split(ESCAPE);
    let mut safe = printable(pieces.next().unwrap_or("")).into_owned();
    for piece in pieces {
        safe.push(if starts_with_style(piece) { ESCAPE } else { char::REPLACEMENT_CHARACTER });
        safe.push_str(&printable(piece));
    }
    safe
}

/// Plain, bold, faint, underlined or a colour that is not black: none can hide text or move the cursor.
fn starts_with_style(after_escape: &str) -> bool {
    matches!(
        after_escape.as_bytes(),
        [b'[', b'0'..=b'2' | b'4', b'm', ..] | [b'[', b'3' | b'9', b'1'..=b'7', b'm', ..]
    )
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
