//! MyST's directives, which are written as fences: "```{note}". Each is prose, unless it is known to be for code.

use std::ops::Range;

use super::html::as_words;
use super::{Fragment, MarkdownReader};
use crate::base::Text;
use crate::base::finding::Result;
use crate::base::text::range_in;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Element, Role};
use crate::markup::directive::Kind;
use crate::markup::lines::plain_lines;
use crate::markup::mapped::MappedText;
use crate::markup::{BlockKind, Included, Lookup, Status, rst};

/// Notebooks and R Markdown name a cell's language in the same braces.
#[rustfmt::skip]
const CELLS: [&str; 16] = [
    "code-cell", "jupyter-execute", "ipython", "r", "python", "julia", "ojs", "bash", "sh", "sql", "js", "css", "dot",
    "stan", "rcpp", "verbatim",
];

#[derive(Clone, Copy)]
pub(super) struct Directive<'a> {
    name: &'a str,
    kind: Kind,
}

impl<'a> Directive<'a> {
    /// The one that a fence's info string names, if any.
    pub fn named_in(info: &'a str) -> Option<Self> {
        let (name, _) = info.strip_prefix('{')?.split_once('}')?;
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
        let lower = name.to_ascii_lowercase();
        is_name.then(|| Self {
            name,
            kind: if CELLS.contains(&&*lower) { Kind::Code } else { Kind::of(&lower) },
        })
    }

    pub fn holding_prose(info: &'a str) -> Option<Self> {
        Self::named_in(info).filter(|directive| directive.kind != Kind::Code)
    }
}

impl MarkdownReader<'_> {
    /// `range` is the whole fence's, and `content` is what stands between its first line and its last.
    pub(super) fn directive(
        &mut self,
        Directive { name, kind }: Directive<'_>,
        input: &MappedText<'_>,
        range: Range<usize>,
        content: &MappedText<'_>,
    ) -> Result<()> {
        let first_line = input.text[range.clone()].lines().next().unwrap_or_default();
        let argument = first_line.split_once('}').map_or(first_line, |(_, rest)| rest).trim();
        let argument_range = range_in(&input.text, argument);
        let whole = input.source_range(range.clone());
        let (options, body_start) = if name == "eval-rst" { (Vec::new(), 0) } else { options(&content.text) };
        let option = |name: &str| options.iter().find(|(key, _)| *key == name).map(|(_, value)| *value);
        let element = Element {
            role: if kind == Kind::Note { Role::Container(BlockKind::Quote) } else { Role::Division },
            id: option("id").or(option("name")).or(option("label")).map(Text::from),
            names: Element::names_among(options.iter().copied()),
            status: Status::of_classes(option("class").unwrap_or_default().split(' ').chain([name])),
        };
        self.open(element, whole.clone())?;
        let hides_argument = matches!(kind, Kind::Setting | Kind::Wrapper | Kind::Condition | Kind::Include);
        let head_end = if hides_argument { argument_range.end } else { argument_range.start };
        self.tree.composer.directive(input.source_range(range.start..head_end));
        self.tree.composer.directive(content.source_range(0..body_start));
        if !hides_argument {
            self.read_again(Fragment::Directive, &as_words(input, argument_range))?;
        }
        let mut body = MappedText::default();
        body.copy_from(content, body_start..content.text.len());
        let composer = &mut self.tree.composer;
        let source = composer.source.text();
        let lines = plain_lines(&body.text).map(|(at, line)| &source[body.source_range(at..at + line.len())]);
        match kind {
            _ if name == "eval-rst" => rst::read_lines(lines, composer)?,
            Kind::Contents => rst::contents(lines, composer),
            Kind::Setting if name == "literalinclude" => {
                composer.include_as(Included::Code, argument, whole.clone())
            }
            Kind::Setting => composer.hide(whole.clone(), BuiltInExclusion::Markup),
            Kind::Include => {
                let is_shown = option("literal").or(option("code")).is_some();
                let content = if is_shown { Included::Code } else { Included::Document };
                composer.include_by(Lookup::Sphinx, content, argument, whole.clone());
            }
            _ => {
                match (kind, option("file")) {
                    (Kind::Condition, _) => composer.condition(&format!("if {argument}"), whole.clone()),
                    (Kind::CsvTable, Some(file)) => composer.include_as(Included::Cells, file, whole.clone()),
                    _ => {}
                }
                self.read_again(Fragment::Directive, &body)?;
            }
        }
        self.close(whole.end);
        Ok(())
    }
}

/// The lines `:key: value` that open the content, or its YAML between two `---`; and where the body starts.
fn options(content: &str) -> (Vec<(&str, &str)>, usize) {
    let lines = plain_lines(content).map(|(at, line)| (at + line.len(), line.trim()));
    let is_rule = |(_, line): &(usize, &str)| *line == "---";
    let head: Vec<(usize, &str)> = match lines.clone().next() {
        Some(first) if is_rule(&first) => {
            let length = lines.clone().skip(1).position(|line| is_rule(&line));
            lines.take(length.map_or(0, |inner| inner + 2)).collect()
        }
        _ => lines.take_while(|(_, line)| line.starts_with(':') && !line.starts_with("::")).collect(),
    };
    let entries = head.iter().filter_map(|(_, line)| line.trim_start_matches(':').split_once(':'));
    let entries = entries.map(|(key, value)| (key.trim(), value.trim().trim_matches('"')));
    (entries.collect(), head.last().map_or(0, |(end, _)| *end))
}
