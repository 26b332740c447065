//! Telling the headings of plain text from its numbered paragraphs and its table of contents.

use foldhash::HashSet;

use super::blocks::{Bullet, has_keyword};
use super::pages::{Gap, Layout, TextLine};
use crate::base::text::fold;
use crate::markup::section::split_number;

/// A longer line is a paragraph that was never wrapped.
const LONGEST_HEADING: usize = 200;
/// A longer line comes so near an RFC's right margin that the next line may continue it.
const LONGEST_SHORT_LINE: usize = 55;
/// A numbered paragraph goes on for more lines than a title does.
const MOST_WRAPPED_LINES: usize = 3;
/// An RFC's body starts at this column, so only a deeper line can be the rest of a title.
pub(super) const BODY_INDENT: usize = 3;
const SHORTEST_UNDERLINE: usize = 3;

/// How many of these lines make a heading, if they start with one.
pub(super) fn length(lines: &[TextLine<'_>], layout: Layout) -> Option<usize> {
    let first = lines.first()?;
    if first.gap == Gap::None || has_leader(first.text) || first.text.len() > LONGEST_HEADING {
        return None;
    }
    let next = adjoining(lines, 1);
    if first.indent > 0 {
        return (next.is_none() && is_subheading(first.text)).then_some(1);
    }
    if next.is_some_and(|next| is_underline(next.text)) {
        return Some(2);
    }
    let folded = fold(first.text);
    match split_number(&folded) {
        Some((_, title)) if !title.is_empty() => numbered_length(lines, title, layout),
        _ => (next.is_none() && (is_contents(&folded) || is_unnumbered_title(first, layout))).then_some(1),
    }
}

/// The words of a heading's lines.
pub(super) fn text(lines: &[TextLine<'_>]) -> String {
    let words: Vec<&str> = lines.iter().map(|line| line.text).filter(|text| !is_underline(text)).collect();
    fold(&words.join(" "))
}

pub(super) fn is_contents(heading: &str) -> bool {
    heading.eq_ignore_ascii_case("table of contents")
}

/// Whether it is an entry of a table of contents: `Title ........ 12`.
pub(super) fn has_leader(text: &str) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    before.len() < text.len() && (before.trim_end().ends_with("....") || before.trim_end().ends_with(" . ."))
}

fn numbered_length(lines: &[TextLine<'_>], title: &str, layout: Layout) -> Option<usize> {
    let first = &lines[0];
    // A long title goes on under its own first word.
    let column = first.text.find(title.split(' ').next().unwrap_or(title)).unwrap_or(0);
    let goes_on =
        |line: &&TextLine<'_>| line.gap == Gap::None && line.indent == column && column > BODY_INDENT;
    let length = 1 + lines[1..].iter().take(MOST_WRAPPED_LINES).take_while(goes_on).count();
    let is_sentence = ends_in_punctuation(first.text);
    let is_heading = match (layout, adjoining(lines, length)) {
        (Layout::Indented, None) => !(is_sentence && title.contains(' ') && has_keyword(title)),
        (Layout::Indented, Some(body)) => {
            let is_short = length == 1 && first.text.len() <= LONGEST_SHORT_LINE;
            is_short && !is_sentence && body.indent > 0 && Bullet::of(&body).is_none()
        }
        (Layout::Flush, None) => {
            !is_sentence && !has_keyword(title) && !lines[length - 1].text.ends_with('.')
        }
        (Layout::Flush, Some(_)) => false,
    };
    is_heading.then_some(length)
}

/// The line at this position, unless a blank line or a page break comes before it.
fn adjoining<'a>(lines: &[TextLine<'a>], position: usize) -> Option<TextLine<'a>> {
    lines.get(position).copied().filter(|line| line.gap == Gap::None)
}

fn is_unnumbered_title(line: &TextLine<'_>, layout: Layout) -> bool {
    let has_columns = line.text.contains("   ");
    layout == Layout::Indented
        && !ends_in_punctuation(line.text)
        && !has_columns
        && Bullet::of(line).is_none()
}

/// Early RFCs indent the headings of subsections: `2.1.1  Title`.
fn is_subheading(text: &str) -> bool {
    let is_title = |title: &str| {
        title.starts_with(char::is_uppercase) && !ends_in_punctuation(title) && !has_keyword(title)
    };
    text.starts_with(|c: char| c.is_ascii_digit())
        && split_number(&fold(text)).is_some_and(|(number, title)| number.contains('.') && is_title(title))
}

fn is_underline(text: &str) -> bool {
    text.len() >= SHORTEST_UNDERLINE && (text.chars().all(|c| c == '=') || text.chars().all(|c| c == '-'))
}

pub(super) fn ends_in_punctuation(text: &str) -> bool {
    text.ends_with(['.', ':', ',', ';'])
}

// Telling a document's own numbered headings from those that it quotes from another.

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
        length(lines, layout)?;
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
