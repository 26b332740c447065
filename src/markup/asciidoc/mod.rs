//! AsciiDoc, as Asciidoctor reads it, but with every branch of each conditional.

mod attributes;
mod conditionals;
mod inline;
mod line;
mod lists;
mod table;

use std::sync::Arc;

use self::attributes::BlockAttributes;
use self::inline::Markup;
use self::line::{Delimited, Line};
use self::lists::Lists;
use super::compose::{Composer, Element, Inlines, Role, passage};
use super::{BlockKind, Closure, Document, Inheritance, MarkKind, Status};
use crate::base::finding::{Result, Source};
use crate::config::BuiltInExclusion;

const ADMONITIONS: [&str; 5] = ["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"];

struct Reader<'a> {
    composer: Composer<'a>,
    markup: Markup,
}

pub(super) fn read(source: &Arc<Source>, inheritance: &Inheritance) -> Result<Document> {
    let mut reader =
        Reader { composer: Composer::new(source, inheritance), markup: Markup::of(source.text()) };
    let lines = conditionals::lines(source, &mut reader.composer);
    reader.blocks(&lines)?;
    Ok(reader.composer.finish())
}

/// Lines are slices of the source. Recursion is bounded by the composer's limit on nesting.
impl<'a> Reader<'a> {
    fn blocks(&mut self, lines: &[&'a str]) -> Result<()> {
        let mut lists = Lists::default();
        let mut attributes = BlockAttributes::default();
        let mut rest = lines;
        while let Some(first) = rest.first() {
            let source = self.composer.range_of(first);
            let line = Line::classify(rest);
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
        let status = match line {
            Line::Delimiter(Delimited::Example) if attributes.style.is_none() => Status::Informative,
            _ => attributes.status,
        };
        let outside =
            self.composer.open(Element { status, ..attributes.element(Role::Division) }, start..start)?;
        self.titles(attributes)?;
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
            Delimited::Code => self.composer.code_lines(whole, inner, closure),
            Delimited::Comment => self.composer.hide_with(whole, BuiltInExclusion::Comment, closure),
            Delimited::Table => self.table(lines[0], attributes, inner)?,
            Delimited::Quote => {
                self.composer.open(BlockKind::Quote, whole.start..whole.start)?;
                self.blocks(inner)?;
            }
            Delimited::Example | Delimited::Open => self.blocks(inner)?,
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
            (kind, None) => {
                if kind == Delimited::Quote {
                    self.composer.open(BlockKind::Quote, whole.start..whole.start)?;
                }
                self.words(lines[0], &lines[1..])?;
            }
        }
        Ok(lines.len())
    }

    /// Writes a paragraph, less the comments and includes among its further lines.
    fn words(&mut self, first: &'a str, further: &[&'a str]) -> Result<()> {
        let mut shown = vec![first.trim_start()];
        for line in further {
            match Line::classify(&[line]) {
                Line::Comment => self.composer.hide(self.composer.range_of(line), BuiltInExclusion::Comment),
                Line::Macro { name: name @ "include", target } => self.block_macro(name, target, line),
                _ => shown.push(line.trim_start()),
            }
        }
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
                self.composer.include(target, source);
            }
            "image" => {
                self.composer.hide(source.clone(), BuiltInExclusion::Markup);
                self.composer.mark(MarkKind::Image { target: target.into() }, "", source);
            }
            _ => self.composer.hide(source, BuiltInExclusion::Markup),
        }
    }

    /// Returns how many lines it took. A backslash continues the value.
    fn attribute_entry(&mut self, name: &str, value: &str, lines: &[&'a str]) -> usize {
        let continued = lines.iter().take_while(|line| line.ends_with(" \\")).count();
        let lines = &lines[..lines.len().min(continued + 1)];
        let parts = [value].into_iter().chain(lines[1..].iter().copied());
        let value = parts.map(|part| part.trim_end_matches('\\').trim()).collect::<Vec<_>>().join(" ");
        self.composer
            .hide(self.composer.range_of(lines[0]).start..self.end_of(lines), BuiltInExclusion::Markup);
        self.composer.define(&name.to_lowercase(), &value);
        lines.len()
    }

    fn end_of(&self, lines: &[&str]) -> usize {
        lines.last().map_or(0, |last| self.composer.range_of(last).end)
    }
}
