//! The keywords of a wording, each with the words that it governs.

use crate::config::Keywords;
use crate::sources::standard::scan::{self, Force};

pub struct Duty<'a> {
    pub force: Force,
    /// From the keyword to the next.
    pub words: &'a str,
}

pub fn duties<'a>(text: &'a str, keywords: &Keywords) -> Vec<Duty<'a>> {
    let found = scan::scan(text, keywords).occurrences;
    let ends = found.iter().skip(1).map(|next| next.offset).chain([text.len()]);
    let duties = found.iter().zip(ends).map(|(occurrence, end)| {
        let span = occurrence.span();
        Duty {
            force: scan::force(&text[..span.start], occurrence.keyword, &text[span.end..]),
            words: &text[span.end..end],
        }
    });
    duties.collect()
}
