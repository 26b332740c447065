//! Telling a document's own numbered headings from those that it quotes from another.

use foldhash::HashSet;

use super::heading;
use super::pages::{Layout, TextLine};
use crate::base::text::fold;
use crate::markup::section::split_number;

/// A line that looks like a numbered heading.
struct Candidate {
    start: usize,
    is_at_margin: bool,
    number: Number,
}

/// Appendices come after all sections.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Number {
    Section(Vec<u32>),
    /// The label of `Appendix B`, or the letter of `B.1`.
    Appendix(String),
}

/// Where the lines start that look like headings, but whose numbers have no place in this document's order.
pub(super) fn quoted_headings(lines: &[TextLine<'_>], layout: Layout) -> HashSet<usize> {
    let candidates = (0..lines.len()).filter_map(|position| Candidate::at(&lines[position..], layout));
    let mut quoted = HashSet::default();
    let mut previous: Option<Number> = None;
    let mut indented = Vec::new();
    for candidate in candidates {
        if !candidate.is_at_margin {
            indented.push(candidate);
        } else if previous.as_ref().is_some_and(|previous| candidate.number.is_foreign_to(previous)) {
            quoted.insert(candidate.start);
        } else {
            quoted.extend(out_of_order(&indented, previous.as_ref(), Some(&candidate.number)));
            indented.clear();
            previous = Some(candidate.number);
        }
    }
    quoted.extend(out_of_order(&indented, previous.as_ref(), None));
    quoted
}

/// Those of the indented headings between two at the margin whose numbers do not lie between theirs.
fn out_of_order(indented: &[Candidate], previous: Option<&Number>, next: Option<&Number>) -> Vec<usize> {
    let is_quoted = |number: &Number| match (previous, next) {
        (None, _) => false,
        (Some(appendix @ Number::Appendix(_)), _) => number.is_foreign_to(appendix),
        (Some(previous), None) => number <= previous,
        // If the two are out of order themselves, they prove nothing.
        (Some(previous), Some(next)) => previous < next && (number <= previous || next <= number),
    };
    indented.iter().filter(|heading| is_quoted(&heading.number)).map(|heading| heading.start).collect()
}

impl Candidate {
    fn at(lines: &[TextLine<'_>], layout: Layout) -> Option<Self> {
        heading::length(lines, layout)?;
        let first = &lines[0];
        let number = Number::parse(split_number(&fold(first.text))?.0)?;
        Some(Self { start: first.start, is_at_margin: first.indent == 0, number })
    }
}

impl Number {
    /// A letter alone is none, since it may be an item's or a person's initial.
    fn parse(number: &str) -> Option<Self> {
        let label = number.rsplit(' ').next()?;
        let is_named_appendix = label.len() < number.len();
        match label.split('.').map(|part| part.parse().ok()).collect() {
            Some(parts) if !is_named_appendix => Some(Self::Section(parts)),
            _ if is_named_appendix || label.contains('.') => {
                Some(Self::Appendix(label.split('.').next()?.to_owned()))
            }
            _ => None,
        }
    }

    /// Whether this numbers a subsection that an appendix cannot have. `7` and `7.0` would end the appendix.
    fn is_foreign_to(&self, above: &Self) -> bool {
        let (Self::Section(parts), Self::Appendix(label)) = (self, above) else { return false };
        !matches!(parts[..], [_] | [_, 0]) && parts.first() != label.parse().ok().as_ref()
    }
}
