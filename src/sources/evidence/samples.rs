//! Fenced samples in comments and documents, which show a citation without making one.

use std::ops::Range;

use crate::base::text::is_within;

/// A line of three backticks or tildes, after any comment marker.
#[derive(Clone, Copy)]
struct Fence<'a> {
    start: usize,
    marker: &'a str,
    signs: &'a str,
}

pub(super) struct Samples(Vec<Range<usize>>);

impl Samples {
    /// A fence that is not closed within its comment opens no sample.
    pub fn of(text: &str) -> Self {
        let mut spans = Vec::new();
        let mut open: Option<Fence<'_>> = None;
        let mut start = 0;
        for line in text.split('\n') {
            open = open.filter(|opener| line.trim_start().starts_with(opener.marker));
            match (open, Fence::on(line, start)) {
                (Some(opener), Some(closer)) if closer.signs.starts_with(opener.signs) => {
                    spans.push(opener.start..start);
                    open = None;
                }
                (None, fence) => open = fence,
                (Some(_), _) => {}
            }
            start += line.len() + 1;
        }
        Self(spans)
    }

    pub fn hold(&self, offset: usize) -> bool {
        is_within(&self.0, offset)
    }
}

impl<'a> Fence<'a> {
    fn on(line: &'a str, start: usize) -> Option<Self> {
        let (marker, onward) = line.split_at(line.find(['`', '~'])?);
        let info = onward.trim_start_matches(['`', '~']);
        let signs = &onward[..onward.len() - info.len()];
        // A longer row of tildes is a banner or an underline.
        let is_fence = (signs.starts_with("```") || signs == "~~~") && !info.contains('`');
        let is_marker = marker.chars().all(|c| c.is_ascii_punctuation() || c.is_whitespace());
        (is_fence && is_marker).then_some(Self { start, marker: marker.trim(), signs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fence_that_its_own_comment_closes_makes_a_sample() {
        for (text, is_sample) in [
            ("```\nCITE\n```", true),
            ("/// ```rust\n/// CITE\n/// ```", true),
            ("````\n```\nCITE\n````", true),
            ("```\na\n```\nCITE\n```\nb\n```", false),
            ("// ```\ncode\n// CITE\n// ```", false),
            ("# ~~~~~~~~\n# CITE\n# ~~~~~~~~", false),
            ("```\nCITE", false),
        ] {
            assert_eq!(Samples::of(text).hold(text.find("CITE").unwrap()), is_sample, "{text}");
        }
    }
}
