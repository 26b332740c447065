//! The title of an RFC, which is no heading but a centred paragraph below the header.

use super::pages::{Gap, TextLine};
use crate::base::text::fold;

const NUMBER_LABELS: [&str; 2] = ["Request for Comments:", "RFC:"];
const DRAFT_LABELS: [&str; 2] = ["Internet-Draft", "Internet Draft"];
/// The header and the title stand within this many lines that are not blank.
const MOST_LINES: usize = 40;

/// `RFC 9000: QUIC: A UDP-Based Multiplexed and Secure Transport`
pub(super) fn of(lines: &[TextLine<'_>]) -> Option<String> {
    let top = &lines[..lines.len().min(MOST_LINES)];
    let mut paragraphs = top.chunk_by(|_, next| next.gap == Gap::None);
    let header = paragraphs.next()?;
    let number = header.iter().find_map(|line| {
        let rest = NUMBER_LABELS.iter().find_map(|label| line.text.strip_prefix(label))?;
        rest.split_whitespace().next()
    });
    let is_draft = header.iter().any(|line| DRAFT_LABELS.iter().any(|label| line.text.starts_with(label)));
    let is_title = |lines: &&[TextLine<'_>]| lines.iter().any(|line| line.indent > 0);
    let title = paragraphs.next().filter(is_title).map(words);
    match (number, title) {
        (Some(number), Some(title)) => Some(format!("RFC {number}: {title}")),
        (Some(number), None) => Some(format!("RFC {number}")),
        (None, title) => title.filter(|_| is_draft),
    }
}

/// A draft's file name stands below its title.
fn words(lines: &[TextLine<'_>]) -> String {
    let lines: Vec<&str> =
        lines.iter().map(|line| line.text).filter(|text| !text.starts_with("draft-")).collect();
    fold(&lines.join(" "))
}
