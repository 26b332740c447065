//! What opens with two dots: directives, substitutions, targets, footnotes and comments.

use super::inline::is_name;
use super::{Line, RstReader, field, indented, take_label};
use crate::base::Text;
use crate::base::finding::Result;
use crate::base::text::fold;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Composer, Element, Role};
use crate::markup::directive::Kind;
use crate::markup::{BlockKind, Included, Lookup, Status, entities};

/// The name of each, and the lines of its value.
pub(super) struct Options<'a>(Vec<(&'a str, Vec<&'a str>)>);

impl<'a> RstReader<'a, '_> {
    pub(super) fn explicit(&mut self, lines: &mut [Line<'a>]) -> Result<usize> {
        let first = lines[0].text;
        let text = first["..".len()..].trim_start();
        let is_target = text.starts_with('_') || first.starts_with("__");
        // What is indented after a blank line is no part of a target or of an empty comment.
        let is_short = is_target || (text.is_empty() && lines.get(1).is_none_or(Line::is_blank));
        let margin = lines[0].indent;
        let unbroken = lines[1..].iter().take_while(|line| !line.is_blank() && line.indent > margin);
        let length = 1 + if is_short { unbroken.count() } else { indented(&lines[1..], margin) };
        let lines = &mut lines[..length];
        let whole = self.source_of(lines);
        let opener_length = |rest: &str| first.len() - rest.len();
        if let Some(name) =
            text.strip_prefix('_').and_then(|rest| rest.strip_suffix(':')).filter(|_| length == 1)
        {
            self.label = Some(name.trim_matches('`').into());
            self.composer.hide(whole, BuiltInExclusion::Markup);
        } else if is_target {
            self.composer.directive(whole);
        } else if let Some(rest) = text.strip_prefix('|') {
            let further: String = lines[1..].iter().flat_map(|line| ["\n", line.text]).collect();
            self.substitutions.extend(substitution(&[rest, &further].concat()));
            self.composer.hide(whole, BuiltInExclusion::Markup);
        } else if let Some((label, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']'))
            && !label.contains(' ')
        {
            self.composer.hide(whole.start..whole.start + opener_length(rest), BuiltInExclusion::Markup);
            take_label(lines, opener_length(rest));
            self.holding_blocks(BlockKind::Inset.into(), whole.start, lines)?;
        } else if let Some((name, rest)) = text
            .split_once("::")
            .filter(|(name, rest)| is_name(name.trim_end()) && !rest.starts_with(|c| c != ' ' && c != '\t'))
        {
            self.composer.hide(whole.start..whole.start + opener_length(rest), BuiltInExclusion::Markup);
            take_label(lines, opener_length(rest));
            self.directive(&name.trim_end().to_lowercase(), whole.start, lines)?;
        } else {
            self.composer.hide(whole, BuiltInExclusion::Comment);
        }
        Ok(length)
    }

    /// The first line is what follows the directive's name.
    fn directive(&mut self, name: &str, start: usize, lines: &mut [Line<'a>]) -> Result<()> {
        let kind = Kind::of(name);
        let whole = start..self.source_of(lines).end;
        let head = 1 + lines[1..].iter().take_while(|line| !line.is_blank()).count();
        let first_option = (1..head).find(|position| field(lines[*position].text).is_some());
        let (options, options_length) = Options::of(&lines[first_option.unwrap_or(head)..head]);
        let is_table = name == "table" || matches!(kind, Kind::ListTable | Kind::CsvTable);
        let mut argument: Vec<&str> = Vec::new();
        if matches!(name, "versionadded" | "versionchanged" | "versionremoved" | "deprecated") {
            // The version is no part of the sentence that may follow it.
            argument.push(lines[0].first_word());
            take_label(lines, argument[0].len());
        }
        let argument_length = match first_option {
            Some(first_option) => {
                self.composer.directive(self.source_of(&lines[first_option..][..options_length]));
                first_option
            }
            None if kind == Kind::Setting || (is_table && head < lines.len() && !lines[0].is_blank()) => head,
            None if kind == Kind::Note || !argument.is_empty() => 0,
            None if kind == Kind::Other && !is_table && head > 1 => 0,
            // The path may stand on the line below.
            None if kind == Kind::Include && lines[0].is_blank() => head,
            None => 1,
        };
        argument.extend(lines[..argument_length].iter().map(|line| line.text));
        let body = &mut lines[argument_length + options_length..];
        let first_argument = argument.iter().copied().find(|line| !line.is_empty()).unwrap_or_default();
        let classes = options.get("class").unwrap_or_default().split(' ').chain([name]);
        let named_classes =
            first_argument.split(' ').filter(|_| matches!(name, "container" | "class" | "rst-class"));
        let element = Element {
            role: if kind == Kind::Note { Role::Container(BlockKind::Quote) } else { Role::Division },
            id: options.get("id").or(options.get("name")).map(Text::from).or(self.label.take()),
            names: Element::names_among(options.0.iter().map(|(name, lines)| (*name, lines[0]))),
            status: Status::of_classes(classes.chain(named_classes)),
        };
        let outside = self.composer.open(element, start..start)?;
        if !is_table && matches!(kind, Kind::Note | Kind::Other) {
            self.holding_words(Role::Division.into(), &argument)?;
        } else if let Some(last) = argument.last().filter(|_| !is_table) {
            self.composer.directive(start..self.composer.range_of(last).end);
        }
        // These options are words on the page. A `toctree`'s caption is only the title of a menu.
        if let Some(title) = options.lines("caption").or(options.lines("subtitle"))
            && !is_table
            && kind != Kind::Contents
        {
            self.holding_words(Role::Division.into(), title)?;
        }
        if name == "literalinclude" {
            self.composer.include_as(Included::Code, first_argument, whole.clone());
        }
        match kind {
            _ if is_table => {
                if let Some(target) = options.get("file").or(options.get("url")) {
                    self.composer.include_as(Included::Cells, target, whole.clone());
                }
                self.titled_table(kind, &argument, &options, body)?;
            }
            Kind::Code => self.code(body),
            Kind::Include if first_argument.starts_with('<') => {}
            Kind::Include if options.get("literal").or(options.get("code")).is_some() => {
                self.composer.include_as(Included::Code, first_argument, whole.clone());
            }
            Kind::Include => self.composer.include(first_argument, whole.clone()),
            Kind::Contents => contents(body.iter().map(|line| line.text), self.composer),
            Kind::Condition => {
                self.composer.condition(&format!("if {first_argument}"), whole.clone());
                self.blocks(body)?;
            }
            _ => self.blocks(body)?,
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
    /// Returns how many lines they have too. One that is no option and continues none is prose.
    fn of(lines: &[Line<'a>]) -> (Self, usize) {
        let mut options = Vec::new();
        let mut done = 0;
        while let Some((name, value)) = lines.get(done).and_then(|line| field(line.text)) {
            let further = &lines[done + 1..][..indented(&lines[done + 1..], lines[done].indent)];
            options.push((name, [value].into_iter().chain(further.iter().map(|line| line.text)).collect()));
            done += 1 + further.len();
        }
        (Self(options), done)
    }

    /// The first line of a value.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.lines(name)?.first().copied()
    }

    pub fn lines(&self, name: &str) -> Option<&[&'a str]> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, lines)| &lines[..])
    }
}

/// The name and the value of `name| directive:: argument`.
fn substitution(definition: &str) -> Option<(String, String)> {
    let (name, rest) = definition.split_once('|')?;
    let (directive, content) = rest.split_once("::")?;
    let value = match directive.trim().to_lowercase().as_str() {
        "replace" => content.to_owned(),
        "unicode" => {
            // Two dots start a comment.
            let codes = content.split("\n:").next()?.split_whitespace().take_while(|code| *code != "..");
            escaped(&codes.map(|code| code_point(code).map_or(code.into(), String::from)).collect::<String>())
        }
        "raw" if content.trim_start().starts_with("html") => {
            let (_, html) = content.split_once('\n')?;
            let texts = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
            escaped(&entities::decoded(&texts.collect::<String>()))
        }
        _ => escaped(content.lines().find_map(|line| line.strip_prefix(":alt:")).unwrap_or(name)),
    };
    Some((fold(name), fold(&value)))
}

/// So that none of its signs is markup.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
}

/// `8804`, `U+2264`, `0x2264` or `&#x2264;`.
pub(super) fn code_point(written: &str) -> Option<char> {
    const PREFIXES: [&str; 7] = ["u+", "u", "\\u", "0x", "x", "\\x", "&#x"];
    let code = written.trim_end_matches(';').to_ascii_lowercase();
    let digits = PREFIXES.iter().find_map(|prefix| code.strip_prefix(prefix));
    char::from_u32(digits.map_or(code.parse(), |digits| u32::from_str_radix(digits, 16)).ok()?)
}
