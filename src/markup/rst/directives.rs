//! What opens with two dots: directives, substitutions, targets, footnotes and comments.

use super::inline::substitution_key;
use super::{Line, RstReader, field, indented, take_marker};
use crate::base::Text;
use crate::base::finding::Result;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Composer, Element, Role};
use crate::markup::directive::Kind;
use crate::markup::{BlockKind, Included, Lookup, Status};

pub(super) struct Options<'a>(Vec<(&'a str, &'a str)>);

impl<'a> RstReader<'a, '_> {
    pub(super) fn explicit(&mut self, lines: &mut [Line<'a>]) -> Result<usize> {
        let ends_at_once = lines[0].text == ".." && lines.get(1).is_none_or(Line::is_blank);
        let length = if ends_at_once { 1 } else { 1 + indented(&lines[1..], lines[0].indent) };
        let lines = &mut lines[..length];
        let whole = self.source_of(lines);
        let first = lines[0].text;
        let text = first["..".len()..].trim_start();
        let opener_length = |rest: &str| first.len() - rest.len();
        if let Some(name) =
            text.strip_prefix('_').and_then(|rest| rest.strip_suffix(':')).filter(|_| length == 1)
        {
            self.label = Some(name.trim_matches('`').into());
            self.composer.hide(whole, BuiltInExclusion::Markup);
        } else if text.starts_with('_') || first.starts_with("__") {
            self.composer.directive(whole);
        } else if text.starts_with('|') {
            self.composer.hide(whole, BuiltInExclusion::Markup);
        } else if let Some((label, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']'))
            && !label.contains(' ')
        {
            self.composer.hide(whole.start..whole.start + opener_length(rest), BuiltInExclusion::Markup);
            take_marker(lines, opener_length(rest));
            self.holding_blocks(BlockKind::Inset.into(), whole.start, lines)?;
        } else if let Some((name, rest)) = text
            .split_once("::")
            .filter(|(name, rest)| is_name(name.trim_end()) && !rest.starts_with(|c| c != ' '))
        {
            self.composer.hide(whole.start..whole.start + opener_length(rest), BuiltInExclusion::Markup);
            take_marker(lines, opener_length(rest));
            self.directive(&name.trim_end().to_lowercase(), whole.start, lines)?;
        } else {
            self.composer.hide(whole, BuiltInExclusion::Comment);
        }
        Ok(length)
    }

    /// They hold for the whole document, wherever they stand.
    pub(super) fn substitutions(&mut self, lines: &[Line<'a>]) {
        let mut rest = lines;
        while let Some((line, later)) = rest.split_first() {
            rest = later;
            if let Some(explicit) = line.text.strip_prefix(".. ")
                && let Some(named) = explicit.trim_start().strip_prefix('|')
                && let Some((name, definition)) = named.split_once('|')
            {
                let (further, after) = later.split_at(indented(later, line.indent));
                self.substitution(name, definition.trim_start(), further);
                rest = after;
            }
        }
    }

    fn substitution(&mut self, name: &str, definition: &str, further: &[Line<'a>]) {
        let (directive, first) = definition.split_once("::").unwrap_or_default();
        let value = match directive.trim_end().to_lowercase().as_str() {
            "replace" => {
                [first].into_iter().chain(further.iter().map(|line| line.text)).collect::<Vec<_>>().join(" ")
            }
            "unicode" => first.split_whitespace().map_while(code_point).collect(),
            _ => name.to_owned(),
        };
        self.composer.define(&substitution_key(name), value.trim());
    }

    /// The first line is what follows the directive's name.
    fn directive(&mut self, name: &str, start: usize, lines: &mut [Line<'a>]) -> Result<()> {
        let kind = Kind::of(name);
        let whole = start..self.source_of(lines).end;
        let head = 1 + lines[1..].iter().take_while(|line| !line.is_blank()).count();
        let first_option = (1..head).find(|position| field(lines[*position].text).is_some());
        let options = Options(
            lines[first_option.unwrap_or(head)..head].iter().filter_map(|line| field(line.text)).collect(),
        );
        let body_start = match first_option {
            Some(first_option) => {
                self.composer.directive(self.source_of(&lines[first_option..head]));
                head
            }
            None if kind == Kind::Note || (kind == Kind::Other && head > 1) => 0,
            // The path may stand on the line below.
            None if kind == Kind::Include && lines[0].is_blank() => head,
            None => 1,
        };
        let (argument, body) = lines.split_at_mut(body_start);
        let argument: Vec<&str> =
            argument.iter().take(first_option.unwrap_or(body_start)).map(|line| line.text).collect();
        let first_argument = argument.iter().copied().find(|line| !line.is_empty()).unwrap_or_default();
        let classes = options.get("class").unwrap_or_default().split(' ').chain([name]);
        let named_classes =
            first_argument.split(' ').filter(|_| matches!(name, "container" | "class" | "rst-class"));
        let element = Element {
            role: if kind == Kind::Note { Role::Container(BlockKind::Quote) } else { Role::Division },
            id: options.get("id").or(options.get("name")).map(Text::from).or(self.label.take()),
            names: Element::names_among(options.0.iter().copied()),
            status: Status::of_classes(classes.chain(named_classes)),
        };
        let outside = self.composer.open(element, start..start)?;
        if matches!(kind, Kind::Note | Kind::Other | Kind::ListTable | Kind::CsvTable) {
            self.holding_words(Role::Division.into(), &argument)?;
        } else if let Some(last) = argument.last() {
            self.composer.directive(start..self.composer.range_of(last).end);
        }
        match kind {
            Kind::Code => self.code(body),
            Kind::Setting => {
                self.composer.hide(whole.clone(), BuiltInExclusion::Markup);
                if name == "literalinclude" {
                    self.composer.include_as(Included::Code, first_argument, whole.clone());
                }
            }
            Kind::Include if first_argument.starts_with('<') => {}
            Kind::Include if options.get("literal").or(options.get("code")).is_some() => {
                self.composer.include_as(Included::Code, first_argument, whole.clone());
            }
            Kind::Include => self.composer.include(first_argument, whole.clone()),
            Kind::Contents => contents(body.iter().map(|line| line.text), self.composer),
            Kind::ListTable => self.list_table(&options, body)?,
            Kind::CsvTable => {
                if let Some(target) = options.get("file").or(options.get("url")) {
                    self.composer.include_as(Included::Cells, target, whole.clone());
                }
                self.csv_table(&options, body)?;
            }
            Kind::Condition => {
                self.composer.condition(&format!("if {first_argument}"), whole.clone());
                self.blocks(body)?;
            }
            Kind::Note | Kind::Wrapper | Kind::Other => self.blocks(body)?,
        }
        self.composer.close_to(outside, whole.end);
        Ok(())
    }
}

/// Sphinx's `toctree` names the further documents.
pub fn contents<'a>(entries: impl Iterator<Item = &'a str>, composer: &mut Composer<'a>) {
    for entry in entries.map(str::trim).filter(|entry| !entry.is_empty()) {
        let source = composer.range_of(entry);
        composer.hide(source.clone(), BuiltInExclusion::Heading);
        let name =
            entry.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map_or(entry, |(_, name)| name);
        if !name.contains("://") && !["self", "genindex", "modindex", "search"].contains(&name) {
            composer.include_by(Lookup::SphinxDocument, Included::Document, name, source);
        }
    }
}

impl<'a> Options<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.' | '+'))
}

fn code_point(written: &str) -> Option<char> {
    let digits = ["U+", "0x", "\\u", "\\x"].iter().find_map(|prefix| written.strip_prefix(prefix))?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}
