//! Lists, which nest by their markers and not by indentation.

use super::Reader;
use super::attributes::BlockAttributes;
use super::line::{Line, is_run};
use crate::base::finding::Result;
use crate::markup::compose::{Composer, Role};
use crate::markup::{BlockKind, Numbering};

const TERM_ENDS: [&str; 4] = ["::::", ":::", "::", ";;"];

pub(super) struct Item<'a> {
    /// The same for all items of one list.
    marker: &'a str,
    kind: Kind<'a>,
    text: &'a str,
}

enum Kind<'a> {
    Listed(Numbering),
    Term(&'a str),
}

/// The lists that are open among some lines.
#[derive(Default)]
pub(super) struct Lists<'a> {
    /// Each one's marker, and the composer's depth outside it. Outermost first.
    open: Vec<(&'a str, usize)>,
    next: Next,
}

/// Whether the next block belongs to the last item.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Next {
    #[default]
    Apart,
    /// No blank line has come since the item's text.
    Adjoining,
    Attached,
    /// The last term has no words yet, so even a blank line does not end it.
    Definition,
    /// The block that is being read is those words.
    Defining,
}

impl<'a> Item<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        Self::listed(line).or_else(|| Self::term(line))
    }

    fn listed(line: &'a str) -> Option<Self> {
        let (written, text) = line.split_once([' ', '\t'])?;
        let steps = |marker| (marker, Numbering::From(1));
        let (marker, numbering) = match written.as_bytes() {
            [b'*', ..] if is_run(written) => (written, Numbering::Unnumbered),
            b"-" => (written, Numbering::Unnumbered),
            [b'.', ..] if is_run(written) => steps(written),
            [b'a'..=b'z', b'.'] => steps("a."),
            [b'A'..=b'Z', b'.'] => steps("A."),
            [b'<', b'0'..=b'9' | b'.', .., b'>'] => steps("<1>"),
            _ => ("1.", Numbering::From(written.strip_suffix('.')?.parse().ok()?)),
        };
        Some(Self { marker, kind: Kind::Listed(numbering), text })
    }

    fn term(line: &'a str) -> Option<Self> {
        let mut words = line.split_inclusive([' ', '\t']).map(str::trim_end);
        let (word, marker) =
            words.find_map(|word| Some((word, TERM_ENDS.into_iter().find(|end| word.ends_with(end))?)))?;
        let (term, text) = line.split_at(crate::base::text::range_in(line, word).end);
        let term = term.strip_suffix(marker).filter(|term| !term.trim().is_empty())?;
        Some(Self { marker, kind: Kind::Term(term), text })
    }
}

impl Lists<'_> {
    /// Closes them, unless the line is part of them.
    pub fn meet(&mut self, line: &Line<'_>, at: usize, composer: &mut Composer<'_>) {
        self.next = match (line, self.next) {
            (Line::Continuation, _) => Next::Attached,
            (Line::Blank, Next::Definition) => Next::Definition,
            (Line::Blank, _) => Next::Apart,
            (Line::Item(_), _) => Next::Adjoining,
            (Line::Macro { name: "include", .. }, next) => next,
            (Line::Words, Next::Definition) => Next::Defining,
            (Line::Comment | Line::Attributes(_) | Line::Title(_) | Line::Entry { .. }, next)
                if next != Next::Apart =>
            {
                next
            }
            (Line::Heading { .. }, _) | (Line::Delimiter(_), Next::Adjoining) | (_, Next::Apart) => {
                self.close(at, composer);
                Next::Apart
            }
            _ => Next::Adjoining,
        };
    }

    pub fn close(&mut self, at: usize, composer: &mut Composer<'_>) {
        if let Some((_, outside)) = self.open.first() {
            composer.close_to(*outside, at);
        }
        self.open.clear();
    }

    pub fn awaits_definition(&self) -> bool {
        self.next == Next::Defining
    }

    /// How many lines the paragraph has that these start with.
    pub fn paragraph_length(&self, lines: &[&str]) -> usize {
        let goes_on = |line: &&&str| match Line::classify(&[line]) {
            Line::Blank | Line::Delimiter(_) | Line::Attributes(_) => false,
            Line::Item(_) | Line::Continuation => self.open.is_empty(),
            _ => true,
        };
        1 + lines.iter().skip(1).take_while(goes_on).count()
    }
}

impl<'a> Reader<'a> {
    /// Returns how many lines it took. The item stays open for what is attached to it.
    pub(super) fn item(
        &mut self,
        item: &Item<'a>,
        attributes: &BlockAttributes<'a>,
        lists: &mut Lists<'a>,
        lines: &[&'a str],
    ) -> Result<usize> {
        let start = self.composer.range_of(lines[0].trim_start()).start;
        if let Some(position) = lists.open.iter().position(|(marker, _)| *marker == item.marker) {
            self.composer.close_to(lists.open[position].1 + 1, start);
            lists.open.truncate(position + 1);
        } else {
            let role = match item.kind {
                Kind::Listed(numbering) => Role::Container(BlockKind::List(numbering)),
                Kind::Term(_) => Role::Division,
            };
            lists.open.push((item.marker, self.composer.open(attributes.element(role), start..start)?));
        }
        let text_start = self.composer.range_of(item.text).start;
        if let Kind::Term(term) = item.kind {
            self.holding(Role::Term.into(), start, term, text_start)?;
            self.composer.open(BlockKind::Definition, text_start..text_start)?;
        } else {
            self.composer.open(BlockKind::Item, start..text_start)?;
        }
        if item.text.is_empty() {
            lists.next = Next::Definition;
            return Ok(1);
        }
        let length = lists.paragraph_length(lines);
        self.words(item.text, &lines[1..length])?;
        Ok(length)
    }
}
