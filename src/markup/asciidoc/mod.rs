//! AsciiDoc, as Asciidoctor reads it, but with every branch of each conditional.

mod inline;
mod line;
mod table;

use std::sync::Arc;

use self::inline::Markup;
use self::line::{BlockAttributes, Delimited, Line, is_run};
use super::compose::{Composer, Element, Inlines, Role, passage};
use super::{BlockKind, Closure, Document, Inheritance, MarkKind, Numbering, Numerals, Status};
use crate::base::finding::{Result, Source};
use crate::config::BuiltInExclusion;

const ADMONITIONS: [&str; 5] = ["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"];
/// In bytes. Beyond this and its own length, a file's attributes are not copied into each other.
const BASE_ROOM: usize = 128 << 10;

struct AsciidocReader<'a> {
    composer: Composer<'a>,
    markup: Markup,
    /// How many more bytes of one attribute's value may be copied into another's.
    room: usize,
}

pub(super) fn read(source: &Arc<Source>, inheritance: &Inheritance) -> Result<Document> {
    let opens_word = |(at, _): (usize, &str)| !source.text()[..at].ends_with(char::is_alphanumeric);
    let markup = Markup { is_khronos: source.text().match_indices("pname:").any(opens_word), bar: None };
    let room = BASE_ROOM + source.text().len();
    let mut reader = AsciidocReader { composer: Composer::new(source, inheritance), markup, room };
    let lines = line::lines_with_conditions(source, &mut reader.composer);
    reader.blocks(&lines)?;
    Ok(reader.composer.finish())
}

/// Lines are slices of the source. Recursion is bounded by the composer's limit on nesting.
impl<'a> AsciidocReader<'a> {
    fn blocks(&mut self, lines: &[&'a str]) -> Result<()> {
        let mut lists = Lists::default();
        let mut attributes = BlockAttributes::default();
        let mut rest = lines;
        let is_nested = self.composer.depth() > 0;
        while let Some(first) = rest.first() {
            let source = self.composer.range_of(first);
            // A block or an item holds no sections, so there `Use:` over `----` opens code.
            let may_be_heading = (!is_nested && lists.next != Next::Attached)
                || matches!(attributes.style, Some("discrete" | "float"));
            let line = match Line::classify(rest) {
                Line::Heading { .. } if !may_be_heading => Line::Words,
                line => line,
            };
            lists.meet(&line, source.start, &mut self.composer);
            let taken = match line {
                Line::Blank | Line::Continuation => 1,
                Line::Comment => {
                    self.composer.hide(source, BuiltInExclusion::Comment);
                    1
                }
                Line::Entry { name, value } => self.attribute_entry(name, value, rest),
                Line::Attributes(list) => {
                    attributes.add(list, source.start);
                    self.composer.hide(source, BuiltInExclusion::Markup);
                    1
                }
                Line::Title(title) => {
                    attributes.titles.push(title);
                    1
                }
                line => self.block(line, &std::mem::take(&mut attributes), &mut lists, rest)?,
            };
            rest = &rest[taken..];
        }
        self.titles(&attributes)?;
        lists.close(self.end_of(lines), &mut self.composer);
        Ok(())
    }

    /// Returns how many lines it took.
    fn block(
        &mut self,
        line: Line<'a>,
        attributes: &BlockAttributes<'a>,
        lists: &mut Lists<'a>,
        lines: &[&'a str],
    ) -> Result<usize> {
        let source = self.composer.range_of(lines[0]);
        let start = attributes.start.unwrap_or(source.start);
        if let Line::Heading { depth, title, lines: taken } = line {
            self.titles(attributes)?;
            self.holding(
                attributes.element(Role::Heading(depth)),
                source.start,
                title,
                self.end_of(&lines[..taken]),
            )?;
            return Ok(taken);
        }
        if let Line::Item(item) = line {
            self.titles(attributes)?;
            return self.item(&item, attributes, lists, lines);
        }
        // A role makes something else of an example block, such as a requirement.
        let is_example = matches!(line, Line::Delimiter(Delimited::Example))
            && !attributes.has_role
            && !attributes.has_option("collapsible");
        let status = if is_example { Some(Status::Informative) } else { attributes.status };
        let outside =
            self.composer.open(Element { status, ..attributes.element(Role::Division) }, start..start)?;
        if !matches!(line, Line::Delimiter(Delimited::Table)) {
            self.titles(attributes)?;
        }
        let (taken, closure) = match line {
            Line::Delimiter(kind) => self.delimited(kind, attributes, lines)?,
            Line::Rule => {
                self.composer.rule(source);
                (1, Closure::Closed)
            }
            Line::Macro { name, target } => {
                self.block_macro(name, target, lines[0]);
                (1, Closure::Closed)
            }
            _ => (self.paragraph(attributes, lists, lines)?, Closure::Closed),
        };
        let end = self.end_of(&lines[..taken]);
        self.composer.close_to(outside + 1, end);
        self.composer.close(end..end, closure);
        Ok(taken)
    }

    fn delimited(
        &mut self,
        kind: Delimited,
        attributes: &BlockAttributes<'a>,
        lines: &[&'a str],
    ) -> Result<(usize, Closure)> {
        let closer = line::closer_of(lines[0]);
        let (inner, taken, closure) = match lines[1..].iter().position(|line| *line == closer) {
            Some(length) => (&lines[1..=length], length + 2, Closure::Closed),
            None => (&lines[1..], lines.len(), Closure::Unclosed),
        };
        let whole = self.composer.range_of(lines[0]).start..self.end_of(&lines[..taken]);
        match attributes.kind_of(kind) {
            Delimited::Code => {
                for line in inner {
                    if let Some((target, _)) =
                        line.strip_prefix("include::").and_then(|rest| rest.split_once('['))
                    {
                        self.composer.include_as(
                            crate::markup::Included::Code,
                            target,
                            self.composer.range_of(line),
                        );
                    }
                }
                self.composer.code_lines(whole, inner, closure);
            }
            Delimited::Comment => self.composer.hide_with(whole, BuiltInExclusion::Comment, closure),
            Delimited::Table => self.table(lines[0], attributes, inner)?,
            Delimited::Quote => {
                self.composer.open(BlockKind::Quote, whole.start..whole.start)?;
                self.blocks(inner)?;
            }
            Delimited::Verse => self.paragraphs(inner)?,
            Delimited::Example | Delimited::Sidebar | Delimited::Open => self.blocks(inner)?,
        }
        Ok((taken, closure))
    }

    fn paragraph(
        &mut self,
        attributes: &BlockAttributes<'a>,
        lists: &Lists<'a>,
        lines: &[&'a str],
    ) -> Result<usize> {
        let lines = &lines[..lists.paragraph_length(lines)];
        let whole = self.composer.range_of(lines[0]).start..self.end_of(lines);
        let is_literal =
            lines[0].starts_with([' ', '\t']) && attributes.style.is_none() && !lists.awaits_definition();
        let label = lines[0].split_once(": ").filter(|(label, _)| ADMONITIONS.contains(label));
        match (attributes.kind_of(if is_literal { Delimited::Code } else { Delimited::Open }), label) {
            (Delimited::Code, _) => self.composer.code_lines(whole, lines, Closure::Closed),
            (Delimited::Comment, _) => self.composer.hide(whole, BuiltInExclusion::Comment),
            (_, Some((label, first))) => {
                self.composer.open(BlockKind::Quote, self.composer.range_of(label))?;
                self.words(first, &lines[1..])?;
            }
            (Delimited::Open, None) if lines[0].starts_with("> ") => {
                self.composer.open(BlockKind::Quote, whole.start..whole.start)?;
                // All levels become one, so that each line is read twice at most.
                let unmarked = |line: &&'a str| match line.trim_start_matches("> ") {
                    ">" => &line[line.len()..],
                    words => words,
                };
                self.blocks(&lines.iter().map(unmarked).collect::<Vec<_>>())?;
            }
            _ if attributes.style == Some("pass") || attributes.get("subs") == Some("none") => {
                self.literally(lines)
            }
            (kind, None) => {
                if kind == Delimited::Quote {
                    self.composer.open(BlockKind::Quote, whole.start..whole.start)?;
                }
                self.words(lines[0], &lines[1..])?;
            }
        }
        Ok(lines.len())
    }

    /// Writes lines in which no block can start.
    fn paragraphs(&mut self, lines: &[&'a str]) -> Result<()> {
        let lines = self.without_includes(lines);
        let mut paragraphs = lines.split(|line| line.is_empty()).filter_map(<[&str]>::split_first);
        paragraphs.try_for_each(|(first, further)| self.words(first, further))
    }

    /// Writes prose in which nothing is markup.
    fn literally(&mut self, lines: &[&'a str]) {
        let passage = passage(self.composer.source, self.without_includes(lines));
        self.composer.passage(&passage, 0..passage.text.len());
    }

    /// Writes a paragraph, less the comments and includes among its further lines.
    fn words(&mut self, first: &'a str, further: &[&'a str]) -> Result<()> {
        let further = self.without_comments(further);
        let shown = [first].into_iter().chain(self.without_includes(&further)).map(str::trim_start);
        Inlines::new(&self.markup, &passage(self.composer.source, shown)).write_all(&mut self.composer)?;
        self.composer.end_paragraph();
        Ok(())
    }

    /// An element that holds one line of words, and reaches from `start` to `end`.
    fn holding(&mut self, element: Element, start: usize, line: &'a str, end: usize) -> Result<()> {
        let outside = self.composer.open(element, start..start)?;
        Inlines::new(&self.markup, &passage(self.composer.source, [line])).write_all(&mut self.composer)?;
        self.composer.close_to(outside, end);
        Ok(())
    }

    fn titles(&mut self, attributes: &BlockAttributes<'a>) -> Result<()> {
        attributes.titles.iter().try_for_each(|title| self.words(title, &[]))
    }

    fn block_macro(&mut self, name: &str, target: &str, line: &str) {
        let source = self.composer.range_of(line);
        match name {
            "include" => {
                self.composer.directive(source.clone());
                let target = self.with_present_values(target);
                self.composer.include(&target, source);
            }
            "image" => {
                self.composer.hide(source.clone(), BuiltInExclusion::Markup);
                self.composer.mark(MarkKind::Image { target: target.into() }, "", source);
            }
            _ => self.composer.hide(source, BuiltInExclusion::Markup),
        }
    }

    /// Returns how many lines it took. A backslash continues the value, as a plus sign once did.
    fn attribute_entry(&mut self, name: &str, value: &str, lines: &[&'a str]) -> usize {
        let sign = if value.ends_with(" +") { " +" } else { " \\" };
        let continued = lines.iter().take_while(|line| line.ends_with(sign)).count();
        let lines = &lines[..lines.len().min(continued + 1)];
        let parts = [value].into_iter().chain(lines[1..].iter().copied());
        let value = parts.map(|part| part.trim_end_matches(sign).trim()).collect::<Vec<_>>().join(" ");
        let value = self.with_present_values(value.trim_end());
        self.composer
            .hide(self.composer.range_of(lines[0]).start..self.end_of(lines), BuiltInExclusion::Markup);
        self.composer.define(&name.to_lowercase(), &value);
        lines.len()
    }

    /// A value takes those of other attributes as they are now, so `{size} mm` may add to `size`.
    /// An undefined one waits until the value is used, since another document may define it.
    fn with_present_values(&mut self, value: &str) -> String {
        let mut parts = value.split('{');
        let mut done = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once('}').filter(|_| !done.ends_with('\\')).unwrap_or_default();
            match self.composer.definition(&name.to_lowercase()).filter(|value| value.len() <= self.room) {
                Some(value) => {
                    self.room -= value.len();
                    done.extend([&*value, rest]);
                }
                None => done.extend(["{", part]),
            }
        }
        done
    }

    fn end_of(&self, lines: &[&str]) -> usize {
        lines.last().map_or(0, |last| self.composer.range_of(last).end)
    }
}

// Lists, which nest by their markers and not by indentation.

const TERM_ENDS: [&str; 4] = ["::::", ":::", "::", ";;"];
/// The styles of a list, in the order in which `.`, `..` and so on have them.
const NUMERALS: [(&str, Numerals); 5] = [
    ("arabic", Numerals::Decimal),
    ("loweralpha", Numerals::LowerLetters),
    ("lowerroman", Numerals::LowerRoman),
    ("upperalpha", Numerals::UpperLetters),
    ("upperroman", Numerals::UpperRoman),
];

struct Item<'a> {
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
struct Lists<'a> {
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
        let label = || Numbering::of_label(written.strip_suffix(['.', ')'])?);
        let letter = |letter: &u8, numerals| {
            Numbering::From(u64::from(letter.to_ascii_lowercase() - b'a') + 1, numerals)
        };
        let (marker, numbering) = match written.as_bytes() {
            _ if matches!(written, "-" | "•") => (written, Numbering::Unnumbered),
            [b'*', ..] if is_run(written) => (written, Numbering::Unnumbered),
            [b'.', more @ ..] if is_run(written) => {
                (written, Numbering::From(1, NUMERALS.get(more.len()).unwrap_or(&NUMERALS[0]).1))
            }
            [first @ b'a'..=b'z', b'.'] => ("a.", letter(first, Numerals::LowerLetters)),
            [first @ b'A'..=b'Z', b'.'] => ("A.", letter(first, Numerals::UpperLetters)),
            [b'i' | b'v' | b'x', .., b')'] => ("i)", label()?),
            [b'I' | b'V' | b'X', .., b')'] => ("I)", label()?),
            [b'<', b'0'..=b'9' | b'.', b'>'] | [b'<', b'0'..=b'9', b'0'..=b'9', b'>'] => {
                ("<1>", Numbering::From(1, Numerals::Decimal))
            }
            [b'0'..=b'9', .., b'.'] => ("1.", label()?),
            _ => return None,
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

impl<'a> AsciidocReader<'a> {
    /// Returns how many lines it took. The item stays open for what is attached to it.
    fn item(
        &mut self,
        item: &Item<'a>,
        attributes: &BlockAttributes<'a>,
        lists: &mut Lists<'a>,
        lines: &[&'a str],
    ) -> Result<usize> {
        let start = self.composer.range_of(lines[0].trim_start()).start;
        let continued = lists.open.iter().position(|(marker, _)| *marker == item.marker);
        // The attributes before a list's first item are the list's.
        let own = |role: Role| if continued.is_some() { attributes.element(role) } else { role.into() };
        if let Some(position) = continued {
            self.composer.close_to(lists.open[position].1 + 1, start);
            lists.open.truncate(position + 1);
        } else {
            let role = match item.kind {
                Kind::Listed(Numbering::From(first, numerals)) => {
                    let first = attributes.get("start").and_then(|start| start.parse().ok()).unwrap_or(first);
                    let styled = NUMERALS.iter().find(|(style, _)| attributes.style == Some(style));
                    let numerals = styled.map_or(numerals, |(_, numerals)| *numerals);
                    Role::Container(BlockKind::List(Numbering::From(first, numerals)))
                }
                Kind::Listed(numbering) => Role::Container(BlockKind::List(numbering)),
                Kind::Term(_) => Role::Division,
            };
            lists.open.push((item.marker, self.composer.open(attributes.element(role), start..start)?));
        }
        let text_start = self.composer.range_of(item.text).start;
        if let Kind::Term(term) = item.kind {
            self.holding(own(Role::Term), start, term, text_start)?;
            self.composer.open(BlockKind::Definition, text_start..text_start)?;
        } else {
            self.composer.open(own(Role::Container(BlockKind::Item)), start..text_start)?;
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
