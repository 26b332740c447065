//! AsciiDoc's lines: what each is, what it says of the block below, and under which condition it stands.

use super::inline::{anchor_id, is_name};
use super::{ADMONITIONS, Item};
use crate::base::Text;
use crate::base::finding::Source;
use crate::markup::compose::{Composer, Element, Role, separated};
use crate::markup::lines::plain_lines;
use crate::markup::{NESTING_LIMIT, Status};

const DEEPEST_HEADING: usize = 6;
const SHORTEST_DELIMITER: usize = 4;
/// The signs under a title of the older form, from the document's own down.
const UNDERLINES: [char; 5] = ['=', '-', '~', '^', '+'];
const BLOCK_MACROS: [&str; 6] = ["include", "image", "video", "audio", "toc", "bibliography"];

pub(super) enum Line<'a> {
    Blank,
    Comment,
    /// A `+`, which attaches the next block to an item.
    Continuation,
    /// `:name: value`
    Entry {
        name: &'a str,
        value: &'a str,
    },
    /// What stands between the outer brackets.
    Attributes(&'a str),
    /// A block's.
    Title(&'a str),
    Heading {
        depth: usize,
        title: &'a str,
        lines: usize,
    },
    Delimiter(Delimited),
    Macro {
        name: &'a str,
        target: &'a str,
    },
    Rule,
    Item(Item<'a>),
    Words,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimited {
    Code,
    Comment,
    Example,
    Quote,
    Table,
    Sidebar,
    /// Paragraphs, however their lines start. What is passed through to the page is read so too.
    Verse,
    /// A style may make another kind of it.
    Open,
}

impl<'a> Line<'a> {
    /// The first of these lines. The second may underline it.
    pub fn classify(lines: &[&'a str]) -> Self {
        let line = lines.first().copied().unwrap_or_default();
        let found = match line.as_bytes() {
            [] => Some(Self::Blank),
            _ if line == "+" => Some(Self::Continuation),
            b"'''" | b"---" | b"***" => Some(Self::Rule),
            b"<<<" => Some(Self::Macro { name: line, target: "" }),
            [b'/', b'/', ..] if !line.starts_with("///") => Some(Self::Comment),
            [b':', ..] => entry(line),
            [b'[', .., b']'] => attributes(line),
            [b'.', next, ..] if !b". \t".contains(next) => Some(Self::Title(&line[1..])),
            [b'=' | b'#', ..] => heading(line),
            [.., b']'] => block_macro(line),
            _ => None,
        };
        found
            .or_else(|| delimiter(line).map(Self::Delimiter))
            .or_else(|| Item::parse(line).map(Self::Item))
            .or_else(|| underlined(line, lines.get(1)?))
            .unwrap_or(Self::Words)
    }
}

fn entry(line: &str) -> Option<Line<'_>> {
    let (name, value) = line[1..].split_once(':')?;
    let is_entry = is_name(name.trim_matches('!')) && (value.is_empty() || value.starts_with([' ', '\t']));
    is_entry.then_some(Line::Entry { name, value })
}

/// A sentence that opens and ends with brackets of its own is none, and nor is `[-5, 5]`.
fn attributes(line: &str) -> Option<Line<'_>> {
    let inner = &line[1..line.len() - 1];
    let anchor = inner.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let starts_well = anchor.and_then(anchor_id).is_some()
        || !inner.starts_with(|c: char| !c.is_alphanumeric() && !"_.#%{,\"'".contains(c));
    let has_more_brackets =
        anchor.unwrap_or(inner).split(['"', '\'']).step_by(2).any(|part| part.contains(']'));
    (starts_well && !has_more_brackets).then_some(Line::Attributes(inner))
}

fn heading(line: &str) -> Option<Line<'_>> {
    let (marks, title) = line.split_once([' ', '\t'])?;
    let is_heading = marks.len() <= DEEPEST_HEADING && is_run(marks);
    let title = title.trim().strip_suffix(marks).filter(|rest| rest.ends_with(' ')).unwrap_or(title).trim();
    is_heading.then_some(Line::Heading { depth: marks.len(), title, lines: 1 })
}

fn underlined<'a>(title: &'a str, next: &str) -> Option<Line<'a>> {
    let level = UNDERLINES.iter().position(|sign| next.starts_with(*sign))?;
    let fits = is_run(next) && next.len() > "--".len() && title.chars().count().abs_diff(next.len()) <= 1;
    (fits && title.starts_with(char::is_alphanumeric)).then_some(Line::Heading {
        depth: level + 1,
        title,
        lines: 2,
    })
}

fn block_macro(line: &str) -> Option<Line<'_>> {
    let (name, rest) = line.split_once("::").filter(|(name, _)| BLOCK_MACROS.contains(name))?;
    // With a space it is a term, as in `audio:: See [1]`.
    Some(Line::Macro { name, target: rest.split_once('[').filter(|_| !rest.starts_with(' '))?.0 })
}

pub(super) fn delimiter(line: &str) -> Option<Delimited> {
    match line.as_bytes() {
        b"--" => Some(Delimited::Open),
        [b'`', b'`', b'`', info @ ..] if !info.contains(&b'`') => Some(Delimited::Code),
        _ if line.len() < SHORTEST_DELIMITER => None,
        [b'|' | b'!' | b',' | b':', b'=', ..] if is_run(&line[1..]) => Some(Delimited::Table),
        _ if !is_run(line) => None,
        [b'-' | b'.', ..] => Some(Delimited::Code),
        [b'/', ..] => Some(Delimited::Comment),
        [b'=', ..] => Some(Delimited::Example),
        [b'_', ..] => Some(Delimited::Quote),
        [b'*', ..] => Some(Delimited::Sidebar),
        [b'+', ..] => Some(Delimited::Verse),
        _ => None,
    }
}

/// The line that ends the block which this delimiter opens.
pub(super) fn closer_of(opener: &str) -> &str {
    if opener.starts_with("```") { "```" } else { opener }
}

pub(super) fn is_run(text: &str) -> bool {
    text.as_bytes().first().is_some_and(|first| text.bytes().all(|byte| byte == *first))
}

// What the lines above a block say of it.

const CODE_STYLES: [&str; 11] = [
    "source",
    "listing",
    "literal",
    "stem",
    "latexmath",
    "asciimath",
    "plantuml",
    "ditaa",
    "graphviz",
    "mermaid",
    "wavedrom",
];

#[derive(Default)]
pub(super) struct BlockAttributes<'a> {
    /// Where its first line of attributes starts.
    pub start: Option<usize>,
    pub titles: Vec<&'a str>,
    pub style: Option<&'a str>,
    pub status: Option<Status>,
    /// A style counts as one.
    pub has_role: bool,
    id: Option<&'a str>,
    options: Vec<&'a str>,
    named: Vec<(&'a str, &'a str)>,
}

impl<'a> BlockAttributes<'a> {
    /// `list` is `[id]`, or such as `source#id.role%option, name="value"`.
    pub fn add(&mut self, list: &'a str, start: usize) {
        self.start.get_or_insert(start);
        if let Some(anchor) = list.strip_prefix('[') {
            self.id = anchor.split([',', ']']).next();
            return;
        }
        for (position, attribute) in separated(list, ',').into_iter().enumerate() {
            match attribute
                .split_once('=')
                .map(|(name, value)| (name.trim(), value.trim().trim_matches(['"', '\''])))
            {
                Some(("id", id)) => self.id = Some(id),
                Some(("role", roles)) => roles.split(' ').for_each(|role| self.add_role(role)),
                Some(("options" | "opts", options)) => self.options.extend(options.split(',').map(str::trim)),
                Some(named) => self.named.push(named),
                None if position == 0 => self.add_shorthand(attribute),
                None => {}
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.named.iter().rev().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    pub fn has_option(&self, option: &str) -> bool {
        self.options.contains(&option)
    }

    pub fn element(&self, role: Role) -> Element {
        let names = Element::names_among(self.named.iter().copied());
        Element { role, id: self.id.map(Text::from), names, status: self.status }
    }

    /// What the style makes of a block that is written as this kind.
    pub fn kind_of(&self, written: Delimited) -> Delimited {
        match (self.style.unwrap_or_default(), written) {
            ("comment", Delimited::Open) => Delimited::Comment,
            ("verse", Delimited::Open | Delimited::Quote) | ("pass", Delimited::Open) => Delimited::Verse,
            (style, Delimited::Open | Delimited::Verse) if CODE_STYLES.contains(&style) => Delimited::Code,
            (style, Delimited::Open | Delimited::Example)
                if style == "quote" || ADMONITIONS.contains(&style) =>
            {
                Delimited::Quote
            }
            _ => written,
        }
    }

    fn add_shorthand(&mut self, shorthand: &'a str) {
        const SIGNS: [char; 3] = ['#', '.', '%'];
        let mut parts = shorthand.split(SIGNS);
        if let Some(style) = parts.next().filter(|style| !style.is_empty()) {
            self.style = Some(style);
            self.add_role(style);
        }
        for (sign, part) in shorthand.matches(SIGNS).zip(parts) {
            match sign {
                "#" => self.id = Some(part),
                "." => self.add_role(part),
                _ => self.options.push(part),
            }
        }
    }

    fn add_role(&mut self, role: &str) {
        self.has_role = true;
        self.status = self.status.max(Status::of_classes([role].into_iter()));
    }
}

// `ifdef` and its kin. No condition is worked out: each branch is read, and its condition is put into words.

/// Where a line stands, with the line that ends the block. A conditional holds in code, but not in a comment.
#[derive(Clone, Copy)]
enum InBlock<'a> {
    Prose,
    Code(&'a str),
    Comment(&'a str),
}

impl<'a> InBlock<'a> {
    fn after(self, previous: &'a str, line: &'a str) -> Self {
        let is_underline = || matches!(Line::classify(&[previous, line]), Line::Heading { lines: 2, .. });
        match self {
            Self::Code(closer) | Self::Comment(closer) if line == closer => Self::Prose,
            Self::Code(_) | Self::Comment(_) => self,
            Self::Prose => match delimiter(line) {
                Some(Delimited::Code) if !is_underline() => Self::Code(closer_of(line)),
                Some(Delimited::Comment) => Self::Comment(line),
                _ => self,
            },
        }
    }
}

/// The lines without the conditionals' own, and without the white space at their ends.
pub(super) fn lines_with_conditions<'a>(source: &'a Source, composer: &mut Composer<'_>) -> Vec<&'a str> {
    let mut lines: Vec<&str> = Vec::new();
    let mut open: Vec<(usize, String)> = Vec::new();
    let mut within = InBlock::Prose;
    for (start, line) in plain_lines(source.text()) {
        let line = line.trim_end();
        let end = start + line.len();
        within = within.after(lines.last().copied().unwrap_or_default(), line);
        let is_in_comment = matches!(within, InBlock::Comment(_));
        let Some((directive, names, content)) = parse(line).filter(|_| !is_in_comment) else {
            lines.push(line);
            continue;
        };
        let joined = || names.replace(',', " or ").replace('+', " and ");
        let words = match directive {
            "ifdef" => format!("if {}", joined()),
            "ifndef" => format!("unless {}", joined()),
            "ifeval" => format!("if {content}"),
            _ => {
                composer.directive(start..end);
                if let Some((start, words)) = open.pop() {
                    composer.condition(&words, start..end);
                }
                continue;
            }
        };
        if directive != "ifeval" && !content.is_empty() {
            composer.directive(start..source.offset_of(content));
            composer.condition(&words, start..end);
            lines.push(content);
        } else {
            composer.directive(start..end);
            // Any deeper one is still watched, as a directive.
            if open.len() < NESTING_LIMIT {
                open.push((start, words));
            }
        }
    }
    for (start, words) in open {
        composer.condition(&words, start..source.text().len());
    }
    lines
}

/// The directive, its names, and what stands in its brackets.
fn parse(line: &str) -> Option<(&str, &str, &str)> {
    let (directive, rest) = line.strip_suffix(']')?.split_once("::")?;
    let (names, content) = rest.split_once('[').filter(|_| !rest.starts_with(' '))?;
    ["ifdef", "ifndef", "ifeval", "endif"].contains(&directive).then_some((directive, names, content))
}
