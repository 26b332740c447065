//! Headings, and the sections that they open.

use std::sync::Arc;

use super::Anchors;
use crate::vocabulary::{Text, shared_text};

/// A heading and all that follows it, up to the next heading of any depth.
#[derive(Debug, Default)]
pub struct Section {
    /// Where the heading starts in the source.
    pub start: usize,
    /// The heading as plain text, number included.
    pub heading: Text,
    /// Its own number, or else the nearest above it.
    pub number: Option<Text>,
    pub title: Text,
    /// The explicit anchor if it has one, otherwise GitHub's.
    pub anchor: Text,
    /// GitHub's anchor, or an RFC's.
    pub generated_anchor: Text,
    /// The titles from the outermost heading down to this one.
    pub path: Vec<Text>,
    pub parent: Option<Arc<Section>>,
    depth: usize,
}

/// Where a heading's anchor comes from.
pub(super) enum Anchoring {
    Generated,
    Explicit(String),
    /// `section-4.2` or `appendix-A.1`.
    Rfc,
}

/// Makes sections of a document's headings, in order.
#[derive(Default)]
pub(super) struct Outline {
    pub sections: Vec<Arc<Section>>,
    anchors: Anchors,
}

impl Section {
    /// This section and those around it, from the inside out.
    pub fn lineage(&self) -> impl Iterator<Item = &Section> {
        std::iter::successors(Some(self), |section| section.parent.as_deref())
    }

    /// The number that opens this very heading.
    pub fn own_number(&self) -> Option<&str> {
        split_number(&self.heading).map(|(number, _)| number)
    }
}

impl Outline {
    pub fn add(&mut self, start: usize, depth: usize, heading: &str, anchoring: Anchoring) {
        let mut parent = self.sections.last().cloned();
        while let Some(deeper) = parent.take_if(|section| section.depth >= depth) {
            parent = deeper.parent.clone();
        }
        let heading = shared_text(heading);
        let numbered = split_number(&heading);
        let title: Text = numbered
            .map(|(_, title)| title)
            .filter(|title| !title.is_empty())
            .map_or(heading.clone(), Text::from);
        let generated_anchor: Text = match (&anchoring, numbered) {
            (Anchoring::Rfc, Some((number, _))) => match number.rsplit(' ').next().unwrap_or(number) {
                digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                    format!("section-{digits}").into()
                }
                letters => format!("appendix-{letters}").into(),
            },
            _ => self.anchors.next(&heading).into(),
        };
        let anchor = match anchoring {
            Anchoring::Explicit(anchor) => shared_text(&anchor),
            Anchoring::Generated | Anchoring::Rfc => generated_anchor.clone(),
        };
        let number = numbered.map(|(number, _)| number.into()).or_else(|| parent.as_ref()?.number.clone());
        let path = parent.iter().flat_map(|parent| &parent.path).chain([&title]).cloned().collect();
        self.sections.push(Arc::new(Section {
            start,
            heading,
            number,
            title,
            anchor,
            generated_anchor,
            path,
            parent,
            depth,
        }));
    }
}

/// The number that opens a heading (`3.10`, `A.1`, `Appendix A`), and the title after it.
pub(super) fn split_number(heading: &str) -> Option<(&str, &str)> {
    let heading = heading.trim_start_matches(['§', ' ']);
    let (first, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    let is_appendix = ["appendix", "annex"].iter().any(|word| first.eq_ignore_ascii_case(word));
    let (label, title) = if is_appendix { rest.split_once(' ').unwrap_or((rest, "")) } else { (first, rest) };
    let bare = label.trim_end_matches(['.', ':', ')']);
    let is_digits =
        |part: &str| (1..=6).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = |part: &str| matches!(part.as_bytes(), [b'A'..=b'Z']);
    let mut parts = bare.split('.');
    let head = parts.next()?;
    // Without a dot, "A kiln" and "404 Not Found" open with a word.
    let is_marked = is_appendix || label.contains(['.', ')']);
    let opens =
        if is_marked { is_digits(head) || is_letter(head) } else { is_digits(head) && head.len() <= 2 };
    let number_end = if is_appendix { first.len() + 1 + bare.len() } else { bare.len() };
    let title = ["- ", "– ", "— "].iter().find_map(|dash| title.strip_prefix(dash)).unwrap_or(title);
    (opens && parts.all(is_digits)).then(|| (&heading[..number_end], title))
}

#[cfg(test)]
mod tests {
    use super::split_number;

    #[test]
    fn a_number_opens_its_heading() {
        assert_eq!(split_number("3.10 Lids"), Some(("3.10", "Lids")));
        assert_eq!(split_number("7. Lids"), Some(("7", "Lids")));
        assert_eq!(split_number("A.1. Lids"), Some(("A.1", "Lids")));
        assert_eq!(split_number("Appendix A - Log"), Some(("Appendix A", "Log")));
        for title in ["Requirement 1.1", "A kiln", "404 Not Found", "1.x series", "Appendix", "3D parts"] {
            assert_eq!(split_number(title), None, "{title}");
        }
    }
}
