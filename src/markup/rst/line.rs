//! Lines, and how far each is indented.

const TAB_STOP: usize = 8;

/// Its texts are slices of the source.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// In columns.
    pub indent: usize,
    /// Without white space at either end.
    pub text: &'a str,
    /// With its indentation.
    pub written: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(written: &'a str) -> Self {
        let written = written.trim_ascii_end();
        let text = written.trim_ascii_start();
        let advance = |column: usize, byte: u8| {
            if byte == b'\t' { (column / TAB_STOP + 1) * TAB_STOP } else { column + 1 }
        };
        Self { indent: written.bytes().take(written.len() - text.len()).fold(0, advance), text, written }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// The sign of which the whole line is made.
    pub fn adornment(&self) -> Option<char> {
        let sign = self.text.chars().next().filter(char::is_ascii_punctuation)?;
        (self.text.chars().all(|c| c == sign) && !matches!(self.text, "::" | "..")).then_some(sign)
    }
}

/// How many of the first lines are indented further than the margin, without the blank ones after the last.
pub(super) fn indented(lines: &[Line<'_>], margin: usize) -> usize {
    let length = lines.iter().take_while(|line| line.is_blank() || line.indent > margin).count();
    lines[..length].iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1)
}

/// Takes so many bytes off the first line, and lines up what is left with the lines below it.
pub(super) fn take_marker(lines: &mut [Line<'_>], length: usize) {
    let Some((first, further)) = lines.split_first_mut() else { return };
    let text = first.text.get(length..).unwrap_or_default().trim_ascii_start();
    let column = first.indent + first.text.len() - text.len();
    // A line that follows at once goes on with the sentence, even if it is indented a little too far.
    let next =
        further.first().filter(|next| !next.is_blank() && next.indent <= column + 1 && !text.is_empty());
    let margin = further.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min();
    let indent = next.map_or(margin.map_or(column, |margin| margin.min(column)), |next| next.indent);
    *first = Line { indent, text, written: text };
}
