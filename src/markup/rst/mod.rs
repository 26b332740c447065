//! reStructuredText, as docutils and Sphinx read it.

mod directives;
mod inline;
mod tables;

use std::ops::Range;
use std::sync::Arc;

use self::inline::{Markup, in_any_case};
use super::compose::{Composer, Element, Inlines, Role, passage};
use super::lines::plain_lines;
use super::{BlockKind, Closure, Document, Inheritance, Numbering, Numerals};
use crate::base::Text;
use crate::base::finding::{Result, Source};
use crate::base::text::range_in;
use crate::config::BuiltInExclusion;
pub(super) use directives::contents;

/// A shorter line of signs is a title's underline only if it is as long as the title, and is no transition.
const SHORTEST_RULE: usize = 4;

struct RstReader<'a, 'c> {
    composer: &'c mut Composer<'a>,
    /// The ways in which titles are adorned, in the order in which they were first met.
    adornments: Vec<Adornment>,
    /// The name of a target such as `.. _lids:`, for the block after it.
    label: Option<Text>,
    /// The name and the value of each that has been met.
    substitutions: Vec<(String, String)>,
}

#[derive(PartialEq, Eq)]
enum Adornment {
    Under(char),
    OverAndUnder(char),
}

pub(super) fn read(source: &Arc<Source>, inheritance: &Inheritance) -> Result<Document> {
    let mut composer = Composer::new(source, inheritance);
    read_lines(plain_lines(source.text()).map(|(_, line)| line), &mut composer)?;
    Ok(composer.finish())
}

/// The lines are slices of the composer's source. MyST has such lines within Markdown.
pub(super) fn read_lines<'a>(
    lines: impl Iterator<Item = &'a str>,
    composer: &mut Composer<'a>,
) -> Result<()> {
    let lines: Vec<Line<'_>> = lines.map(Line::new).collect();
    // A substitution holds before its definition too. Only a whole reading tells one from a sample of it in code.
    if lines.iter().any(|line| line.text.split_once("..").is_some_and(|(_, rest)| rest.contains('|'))) {
        let nothing = Inheritance::default();
        for (name, value) in RstReader::read(lines.clone(), &mut Composer::new(composer.source, &nothing))? {
            composer.define(&name, &value);
            composer.define(&in_any_case(&name), &value);
        }
    }
    RstReader::read(lines, composer).map(drop)
}

/// Each function for a kind of block gets the lines from its first on, and returns how many it took. It may take the
/// markers off them. Recursion is bounded by the composer's limit on nesting.
impl<'a> RstReader<'a, '_> {
    /// Returns the substitutions that the lines define.
    fn read(mut lines: Vec<Line<'a>>, composer: &mut Composer<'a>) -> Result<Vec<(String, String)>> {
        let mut reader =
            RstReader { composer, adornments: Vec::new(), label: None, substitutions: Vec::new() };
        let header = reader.pep_header(&lines);
        reader.blocks(&mut lines[header..])?;
        Ok(reader.substitutions)
    }

    fn blocks(&mut self, lines: &mut [Line<'a>]) -> Result<()> {
        let margin = margin_of(lines).unwrap_or(0);
        let mut done = 0;
        while let Some(first) = lines.get(done).copied() {
            let rest = &mut lines[done..];
            done += if first.is_blank() {
                1
            } else if first.indent > margin {
                self.quote(rest, margin)?
            } else if let Some(taken) = self.title(rest)? {
                taken
            } else if matches!(first.first_word(), ".." | "__") {
                self.explicit(rest)?
            } else {
                let id = self.label.take();
                let start = self.source_of(&rest[..1]).start;
                let outside = self.composer.open(Element { id, ..Role::Division.into() }, start..start)?;
                let taken = self.block(rest)?;
                self.composer.close_to(outside, self.source_of(&rest[..taken]).end);
                taken
            };
        }
        Ok(())
    }

    fn block(&mut self, lines: &mut [Line<'a>]) -> Result<usize> {
        let first = lines[0];
        if let Some(taken) = self.table(lines)? {
            return Ok(taken);
        }
        if first.adornment().is_some() && first.text.len() >= SHORTEST_RULE {
            self.composer.rule(self.source_of(&lines[..1]));
            return Ok(1);
        }
        if first.text.starts_with(">>> ") {
            let length = lines.iter().take_while(|line| !line.is_blank()).count();
            self.code(&lines[..length]);
            return Ok(length);
        }
        if let Some(marker) = Marker::of(lines) {
            self.list(marker, lines)
        } else if let Some((name, value)) = field(first.text) {
            self.field(&first.text[1..name.len() + "::".len()], value, lines)
        } else if let Some(options) = options(first.text) {
            self.definition(options, lines)
        } else if lines.get(1).is_some_and(|next| !next.is_blank() && next.indent > first.indent) {
            self.definition(first.text, lines)
        } else {
            self.paragraph(lines)
        }
    }

    /// People indent a list below its stem, and mean no quotation by it.
    fn quote(&mut self, lines: &mut [Line<'a>], margin: usize) -> Result<usize> {
        let length = indented(lines, margin);
        let is_list = Marker::of(lines).is_some_and(|marker| !marker.is_line_block());
        let role = if is_list { Role::Division } else { Role::Container(BlockKind::Quote) };
        self.holding_blocks(role.into(), self.source_of(&lines[..1]).start, &mut lines[..length])?;
        Ok(length)
    }

    fn title(&mut self, lines: &[Line<'a>]) -> Result<Option<usize>> {
        let underlines = |line: &Line<'_>, title: &Line<'_>| {
            let is_long_enough = line.text.len() >= SHORTEST_RULE.min(title.text.chars().count());
            line.adornment().filter(|_| is_long_enough && line.indent == lines[0].indent && !title.is_blank())
        };
        let (adornment, title, taken) = match lines {
            [over, title, under, ..] if over.text == under.text && underlines(under, title).is_some() => {
                (underlines(under, title).map(Adornment::OverAndUnder), title, 3)
            }
            [title, under, ..] if title.adornment().is_none() => {
                (underlines(under, title).map(Adornment::Under), title, 2)
            }
            _ => return Ok(None),
        };
        let Some(adornment) = adornment else { return Ok(None) };
        let level =
            self.adornments.iter().position(|known| *known == adornment).unwrap_or(self.adornments.len());
        if level == self.adornments.len() {
            self.adornments.push(adornment);
        }
        let element = Element { id: self.label.take(), ..Role::Heading(level + 1).into() };
        self.holding_words(element, &[title.text])?;
        Ok(Some(taken))
    }

    fn list(&mut self, marker: Marker, lines: &mut [Line<'a>]) -> Result<usize> {
        let margin = lines[0].indent;
        let start = self.source_of(&lines[..1]).start;
        let role = marker
            .numbering()
            .map_or(Role::Division, |numbering| Role::Container(BlockKind::List(numbering)));
        let outside = self.composer.open(role, start..start)?;
        let mut done = 0;
        while lines.get(done).is_some_and(|line| line.indent == margin)
            && let Some(next) = Marker::of(&lines[done..]).filter(|next| next.is_like(marker))
        {
            let rest = &mut lines[done..];
            let length = 1 + indented(&rest[1..], margin);
            let start = self.source_of(&rest[..1]).start;
            take_marker(&mut rest[..length], next.length);
            if marker.is_line_block() {
                self.words(&rest[..length].iter().map(|line| line.text).collect::<Vec<_>>())?;
                self.composer.line_break();
            } else {
                self.holding_blocks(BlockKind::Item.into(), start, &mut rest[..length])?;
            }
            done += length
                + rest[length..].iter().take_while(|line| line.is_blank() && !marker.is_line_block()).count();
        }
        self.composer.close_to(outside, self.source_of(&lines[..done]).end);
        Ok(done)
    }

    /// `:Name: value` reads as "Name: value". Above a value that is no sentence, "Name:" is a term.
    fn field(&mut self, name: &str, value: &str, lines: &mut [Line<'a>]) -> Result<usize> {
        if value.is_empty() || value.starts_with(".. ") || Marker::of(&[Line::new(value)]).is_some() {
            return self.definition(name, lines);
        }
        let length = 1 + indented(&lines[1..], lines[0].indent);
        take_label(&mut lines[..length], ":".len());
        self.blocks(&mut lines[..length])?;
        Ok(length)
    }

    /// The term is part of the first line, and what follows it there starts the definition.
    fn definition(&mut self, term: &str, lines: &mut [Line<'a>]) -> Result<usize> {
        let length = 1 + indented(&lines[1..], lines[0].indent);
        let term_end = range_in(lines[0].text, term).end;
        take_label(&mut lines[..length], term_end);
        let blank = lines[..length].iter().take_while(|line| line.is_blank()).count();
        let body = &mut lines[blank..length];
        // A sentence that leads into bullets is no term.
        let is_stem = term.ends_with(':') && Marker::of(body).is_some();
        let [term_role, body_role] = if is_stem || body.is_empty() {
            [Role::Division, Role::Division]
        } else {
            [Role::Term, Role::Container(BlockKind::Definition)]
        };
        self.holding_words(term_role.into(), &[term])?;
        self.holding_blocks(body_role.into(), self.source_of(body).start, body)?;
        Ok(length)
    }

    /// One that ends in `::` makes code of the indented lines after it.
    fn paragraph(&mut self, lines: &[Line<'a>]) -> Result<usize> {
        let margin = lines[0].indent;
        let length = lines.iter().take_while(|line| !line.is_blank() && line.indent == margin).count();
        let mut texts: Vec<&str> = lines[..length].iter().map(|line| line.text).collect();
        let Some(before) =
            texts.last().and_then(|last| last.strip_suffix("::").filter(|rest| !rest.ends_with('\\')))
        else {
            self.words(&texts)?;
            return Ok(length);
        };
        let keeps_colon = !before.is_empty() && !before.ends_with(' ');
        texts[length - 1] = if keeps_colon { &texts[length - 1][..=before.len()] } else { before };
        self.words(&texts)?;
        let code = indented(&lines[length..], margin);
        self.code(&lines[length..length + code]);
        Ok(length + code)
    }

    fn code(&mut self, lines: &[Line<'a>]) {
        let lines: Vec<&str> =
            lines.iter().skip_while(|line| line.is_blank()).map(|line| line.written).collect();
        if let Some((first, last)) = lines.first().zip(lines.last()) {
            let whole = self.composer.range_of(first).start..self.composer.range_of(last).end;
            self.composer.code_lines(whole, &lines, Closure::Closed);
        }
    }

    fn words(&mut self, lines: &[&str]) -> Result<()> {
        let passage = passage(self.composer.source, lines.iter().copied());
        Inlines::new(&Markup::for_text(&passage.text, self.composer), &passage).write_all(self.composer)
    }

    fn holding_words(&mut self, element: Element, lines: &[&str]) -> Result<()> {
        let Some((first, last)) = lines.first().zip(lines.last()) else { return Ok(()) };
        let start = self.composer.range_of(first).start;
        let outside = self.composer.open(element, start..start)?;
        self.words(lines)?;
        self.composer.close_to(outside, self.composer.range_of(last).end);
        Ok(())
    }

    fn holding_blocks(&mut self, element: Element, start: usize, lines: &mut [Line<'a>]) -> Result<()> {
        let outside = self.composer.open(element, start..start)?;
        self.blocks(lines)?;
        self.composer.close_to(outside, self.source_of(lines).end);
        Ok(())
    }

    /// A PEP opens with the fields of an email. Returns how many lines they have.
    fn pep_header(&mut self, lines: &[Line<'a>]) -> usize {
        if lines.first().is_none_or(|first| !first.text.starts_with("PEP:")) {
            return 0;
        }
        let header = &lines[..lines.iter().take_while(|line| !line.is_blank()).count()];
        self.composer.hide(self.source_of(header), BuiltInExclusion::FrontMatter);
        self.composer
            .set_title(header.iter().find_map(|line| line.text.strip_prefix("Title:")).unwrap_or_default());
        header.len()
    }

    fn source_of(&self, lines: &[Line<'_>]) -> Range<usize> {
        let ends = lines.first().zip(lines.last());
        ends.map_or(0..0, |(first, last)| {
            self.composer.range_of(first.text).start..self.composer.range_of(last.text).end
        })
    }
}

// Lines, and how far each is indented.

const TAB_STOP: usize = 8;

/// Its texts are slices of the source.
#[derive(Clone, Copy)]
struct Line<'a> {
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
        Self { indent: column_after(0, &written[..written.len() - text.len()]), text, written }
    }

    pub fn first_word(&self) -> &'a str {
        self.text.split([' ', '\t']).next().unwrap_or_default()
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

fn column_after(start: usize, text: &str) -> usize {
    text.chars()
        .fold(start, |column, c| if c == '\t' { (column / TAB_STOP + 1) * TAB_STOP } else { column + 1 })
}

/// How many of the first lines are indented further than the margin, without the blank ones after the last.
fn indented(lines: &[Line<'_>], margin: usize) -> usize {
    let length = lines.iter().take_while(|line| line.is_blank() || line.indent > margin).count();
    lines[..length].iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1)
}

/// Takes so many bytes off the first line. What is left goes on in the lines below, however far those are indented.
fn take_label(lines: &mut [Line<'_>], length: usize) {
    let Some((first, further)) = lines.split_first_mut() else { return };
    let text = first.text.get(length..).unwrap_or_default().trim_ascii_start();
    *first = Line { indent: margin_of(further).unwrap_or(first.indent), text, written: text };
}

/// The same for a bullet or a number, after which the first word sets the item's margin.
fn take_marker(lines: &mut [Line<'_>], length: usize) {
    let Some(&marked) = lines.first() else { return };
    take_label(lines, length);
    let [first, next, ..] = lines else { return };
    let column = column_after(marked.indent, &marked.text[..marked.text.len() - first.text.len()]);
    // A line that follows at once goes on with the sentence, even if it is indented a little too far.
    first.indent =
        if !next.is_blank() && next.indent <= column + 1 { next.indent } else { first.indent.min(column) };
}

fn margin_of(lines: &[Line<'_>]) -> Option<usize> {
    lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min()
}

// What opens an item, a field, an option, or a line of a line block.

#[derive(Clone, Copy)]
struct Marker {
    kind: Kind,
    /// How many bytes of the line are not shown.
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Bullet(char),
    Number(Numbering),
    Bar,
}

impl Marker {
    /// That of the first line. A number counts only if the second line does not go on with a sentence.
    pub fn of(lines: &[Line<'_>]) -> Option<Self> {
        let first = lines.first()?;
        let word = first.first_word();
        let kind = match word {
            "-" | "*" | "+" | "•" | "‣" | "⁃" => Kind::Bullet(word.chars().next()?),
            "|" => Kind::Bar,
            _ => {
                let next = lines.get(1).filter(|next| !next.is_blank());
                let fits = next.map_or(word != first.text, |next| {
                    next.indent != first.indent || number(next.first_word()).is_some()
                });
                Kind::Number(number(word).filter(|_| fits)?)
            }
        };
        Some(Self { kind, length: word.len() })
    }

    /// None for a line block.
    pub fn numbering(self) -> Option<Numbering> {
        match self.kind {
            Kind::Bullet(_) => Some(Numbering::Unnumbered),
            Kind::Number(numbering) => Some(numbering),
            Kind::Bar => None,
        }
    }

    pub fn is_line_block(self) -> bool {
        self.kind == Kind::Bar
    }

    pub fn is_like(self, other: Self) -> bool {
        self.kind == other.kind || matches!((self.kind, other.kind), (Kind::Number(_), Kind::Number(_)))
    }
}

/// The name and the value of `:name: value`.
fn field(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(':')?;
    let (name, value) =
        rest.split_once(": ").or_else(|| Some((rest.strip_suffix(':')?, &rest[rest.len()..])))?;
    (name.starts_with(|c| c != ' ' && c != ':') && !name.contains(":`")).then(|| (name, value.trim_start()))
}

/// The `-l N, --lids=N` of a list of options, which two spaces part from what they do.
fn options(line: &str) -> Option<&str> {
    let (options, _) = line.starts_with(['-', '/']).then(|| line.split_once("  "))??;
    let is_option = |option: &str| {
        option.starts_with(['-', '/'])
            && option.ends_with(|c: char| c.is_alphanumeric() || c == '>')
            && option.split(' ').count() <= 2
    };
    options.split(", ").all(is_option).then_some(options)
}

/// `3.`, `#.`, `b)` or `(iv)`.
fn number(word: &str) -> Option<Numbering> {
    let label =
        word.strip_prefix('(').map_or(word.strip_suffix(['.', ')']), |rest| rest.strip_suffix(')'))?;
    // A numeral as long as `xviii` starts no list, but must not end one.
    let is_roman = !label.is_empty() && label.chars().all(|c| "ivxIVX".contains(c));
    Numbering::of_label(label).or((label == "#" || is_roman).then_some(Numbering::From(1, Numerals::Decimal)))
}
