//! The inline shorthands of ReSpec and Bikeshed, and the inline Markdown that Bikeshed adds.

use std::collections::BTreeMap;

use super::bikeshed::opens_markup;
use super::{Dialect, Tag};
use crate::base::text::range_in;
use crate::markup::MarkKind;
use crate::markup::compose::{Content, Notation, Span, closer_of, is_balanced};
use crate::markup::entities::entity;
use crate::markup::syntax::has_bikeshed_metadata;

/// The openers that each name in `Markup Shorthands` stands for. Longer ones come first, here and below.
const BIKESHEDS: [(&str, &[&str]); 10] = [
    ("dfn", &["[=", "[$"]),
    ("http", &["[:"]),
    ("biblio", &["[["]),
    ("idl", &["{{"]),
    ("cddl", &["{^"]),
    ("markup", &["<{"]),
    ("css", &["''", "<<"]),
    ("algorithm", &["|"]),
    ("markdown", &["`", "*", "["]),
    ("markdown-escapes", &["\\"]),
];
const RESPECS: [&str; 7] = ["[[[", "[[", "[=", "[^", "{{", "|", "`"];
const RESPECS_MARKDOWN: [&str; 5] = ["*", "_", "![", "[", "\\"];
/// What Bikeshed takes after the name of a document.
const MODIFIERS: [&str; 6] = ["current", "snapshot", "inline", "index", "direct", "obsolete"];

pub(super) struct Shorthands {
    is_bikeshed: bool,
    /// Those that the document has turned on.
    openers: Vec<&'static str>,
}

impl Notation for Shorthands {
    fn is_special(&self, byte: u8) -> bool {
        matches!(byte, b'[' | b'{' | b'|' | b'`' | b'*' | b'_' | b'\\' | b'<' | b'&' | b'\'' | b'!')
    }

    fn span_at(&self, text: &str, at: usize) -> Option<Span> {
        let span =
            if text[at..].starts_with('\\') { self.escape(text, at) } else { self.shorthand(text, at) };
        span.or_else(|| self.is_bikeshed.then(|| macro_or_its_markup(text, at))?)
    }
}

impl Shorthands {
    pub fn new(dialect: Dialect, text: &str) -> Self {
        let openers = match dialect {
            Dialect::Published => Vec::new(),
            Dialect::ReSpec => RESPECS.to_vec(),
            Dialect::ReSpecMarkdown => [&RESPECS[..], &RESPECS_MARKDOWN].concat(),
            Dialect::Bikeshed => turned_on(text),
        };
        Self { is_bikeshed: dialect == Dialect::Bikeshed, openers }
    }

    fn opener_at(&self, text: &str, at: usize) -> Option<&'static str> {
        self.openers.iter().copied().find(|opener| text[at..].starts_with(opener))
    }

    /// Without Markdown's escapes, a backslash stays unless it stands before something that Bikeshed would act on.
    fn escape(&self, text: &str, at: usize) -> Option<Span> {
        let length = match (self.opener_at(text, at + 1), text.as_bytes().get(at + 1)?) {
            (Some(opener), _) if self.is_bikeshed => opener.len(),
            (_, b'[' | b'\'') if self.is_bikeshed => 1,
            (_, next) if next.is_ascii_punctuation() && self.openers.contains(&"\\") => 1,
            _ => return None,
        };
        Some(Span::between(at..at + 1 + length, 1, 0, Content::Verbatim))
    }

    fn shorthand(&self, text: &str, at: usize) -> Option<Span> {
        let opener = self.opener_at(text, at)?;
        let start = at + opener.len();
        let enclosed = |closer: &str| {
            let end = closer_of(text, start, closer, |end| !text[start..end].contains(opener))?;
            (end > start).then(|| Span::new(at..end + closer.len(), start..end, Content::Markup))
        };
        let link = |closer: &str| autolink(text, enclosed(closer)?);
        let code = |span: Span| span.marked(MarkKind::Code);
        match opener {
            // ReSpec has its escape after the opener.
            "[[" | "{{" if !self.is_bikeshed && text[start..].starts_with('\\') => {
                Some(Span::new(at..start + 1, at..start, Content::Verbatim))
            }
            "[[[" => reference(text, enclosed("]]]")?, ["", ""]),
            "[[" => reference(text, enclosed("]]")?, ["[", "]"]),
            "[=" => link("=]"),
            "[$" => link("$]"),
            "[^" => link("^]").map(code),
            "[:" => link(":]").map(code),
            "{{" => link("}}").map(code),
            "{^" => link("^}").map(code),
            "<{" => link("}>").map(code),
            "<<" if text[start..].starts_with(char::is_whitespace) => None,
            "<<" => Some(literal(text, enclosed(">>")?).around("<", ">")),
            "''" => Some(code(css_value(text, enclosed("''")?))),
            "|" => self.variable(text, enclosed("|")?),
            "`" => self.code_span(text, at).map(code),
            "![" | "[" => markdown_link(text, at, start),
            _ => emphasis(text, at),
        }
    }

    /// ReSpec looks for backticks after the browser has taken out the tags, and Bikeshed before.
    fn code_span(&self, text: &str, at: usize) -> Option<Span> {
        let ticks = run_at(text, at)?;
        let end = closer_of(text, at + ticks.len(), ticks, |end| run_at(text, end) == Some(ticks))?;
        let span = Span::between(at..end + ticks.len(), ticks.len(), ticks.len(), Content::Verbatim);
        let is_whole = self.is_bikeshed || !text[at..end].contains('<');
        is_whole.then(|| if self.is_bikeshed { span } else { literal(text, span) })
    }

    /// `|name|`. ReSpec also takes `|name: Type|`, but none that touches a word, as in `a|b|c`.
    fn variable(&self, text: &str, span: Span) -> Option<Span> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let has_only = |part: &str, signs: &str| part.chars().all(|c| is_word(c) || signs.contains(c));
        let inner = &text[span.inner.clone()];
        let (name, kind) = inner.split_once(':').filter(|_| !self.is_bikeshed).unwrap_or((inner, ""));
        let touches =
            text[..span.whole.start].ends_with(is_word) || text[span.whole.end..].starts_with(is_word);
        let is_variable = if self.is_bikeshed {
            has_only(name, " \t\r\n-") && name.ends_with(is_word)
        } else {
            has_only(name, " \t\r\n") && has_only(kind, " \t\r\n&;\"?<>") && !touches
        };
        let span = Span { inner: range_in(text, name.trim_end()), content: Content::Verbatim, ..span };
        (is_variable && name.starts_with(is_word)).then(|| span.marked(MarkKind::Emphasis))
    }
}

/// Markdown is off unless the metadata turns it on. An included file has none, and is taken to have Markdown.
fn turned_on(text: &str) -> Vec<&'static str> {
    let mut is_on = BTreeMap::from([("markdown", !has_bikeshed_metadata(text)), ("markdown-escapes", false)]);
    let entries = text.lines().filter_map(|line| line.split_once(':'));
    let lists = entries.filter(|(key, _)| key.trim().eq_ignore_ascii_case("markup shorthands"));
    for (name, value) in
        lists.flat_map(|(_, list)| list.split(',')).filter_map(|it| it.trim().split_once(' '))
    {
        let name = name.trim_end_matches("-inline");
        is_on.insert(name, matches!(&*value.trim().to_lowercase(), "yes" | "y" | "on" | "true"));
    }
    let families = BIKESHEDS.iter().filter(|(name, _)| is_on.get(name) != Some(&false));
    families.flat_map(|(_, openers)| *openers).copied().collect()
}

/// The run of one character that starts at this offset, if it is short enough to be markup.
fn run_at(text: &str, at: usize) -> Option<&str> {
    const LONGEST_RUN: usize = 3;
    let mark = *text.as_bytes().get(at)?;
    let length = text.as_bytes()[at..].iter().take(LONGEST_RUN + 1).take_while(|byte| **byte == mark).count();
    (length <= LONGEST_RUN && !text[..at].ends_with(char::from(mark))).then(|| &text[at..at + length])
}

/// Its text is shown as it is written, unless that has an entity or code, which take markup.
fn literal(text: &str, span: Span) -> Span {
    let is_plain = !text[span.inner.clone()].contains(['&', '`']);
    Span { content: if is_plain { Content::Verbatim } else { Content::Markup }, ..span }
}

/// It shows only this part of its inner text, which is then its target.
fn showing(text: &str, shown: &str, span: Span) -> Span {
    let inner = &text[span.inner.clone()];
    let span = Span { inner: range_in(text, shown), ..span };
    if shown.trim().len() == inner.trim().len() { span } else { span.linked(inner) }
}

/// `for/term!!type|text` shows its text, or else its term.
fn autolink(text: &str, span: Span) -> Option<Span> {
    let inner = &text[span.inner.clone()];
    let (target, own) = inner.split_once('|').unwrap_or((inner, ""));
    match own.trim() {
        _ if target.contains(['<', '{', '}']) => None,
        "" => Some(literal(text, showing(text, term(target.trim(), target.len()).trim(), span))),
        own => Some(showing(text, own, span)),
    }
}

/// Only a slash in the first word ends a property's name: `''16 / 9''` and `''ratio: 16/9''` have none.
fn css_value(text: &str, span: Span) -> Span {
    let inner = &text[span.inner.clone()];
    let first_word = inner.find(char::is_whitespace).unwrap_or(inner.len());
    if inner.contains("</") { span } else { showing(text, term(inner, first_word), span) }
}

/// What `for/term!!type` names. Only a slash before `limit` counts, and none that is escaped or ends a word.
fn term(target: &str, limit: usize) -> &str {
    let divides = |at: &usize| at + 1 < limit.min(target.len()) && !target[..*at].ends_with('\\');
    let start = target.rmatch_indices('/').map(|(at, _)| at).find(divides).map_or(0, |at| at + 1);
    target[start..].split_once("!!").map_or(&target[start..], |(term, _)| term)
}

/// `[[!RFC2119]]`, `[[#section]]` or `[[HTML#anchor|text]]`. `brackets` are shown around a document's name.
fn reference(text: &str, span: Span, brackets: [&'static str; 2]) -> Option<Span> {
    let inner = &text[span.inner.clone()];
    let (target, own) = inner.split_once('|').unwrap_or((inner, ""));
    let mut words = target.split_whitespace();
    let name = words.next()?.trim_start_matches(['!', '?', '#']);
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "_.+-/#".contains(c));
    if !is_name || !words.all(|word| MODIFIERS.contains(&word)) {
        return None;
    }
    if !own.is_empty() {
        return Some(Span { inner: range_in(text, own), ..span }.linked(target));
    }
    let name = Span { inner: range_in(text, name), content: Content::Target, ..span };
    Some(if inner.starts_with('#') { name.linked(inner) } else { name.around(brackets[0], brackets[1]) })
}

/// `[NAME]`, or a tag or an entity in a macro's value. The reader deals with those of the document itself.
fn macro_or_its_markup(text: &str, at: usize) -> Option<Span> {
    let onward = &text[at..];
    if onward.starts_with('[') {
        let end = closer_of(text, at, "]", |end| !text[at + 1..end].contains('['))?;
        let name = text[at + 1..end].trim_end_matches('?');
        Some(Span::between(at..end + 1, 1, 1, Content::Reference(name.to_owned())))
    } else if opens_markup(onward) {
        Tag::nearby(text, at).map(|tag| Span::respelt(tag.source.clone(), tag.sign()))
    } else {
        entity(onward).map(|(length, meaning)| Span::respelt(at..at + length, meaning))
    }
}

/// `[text](address "title")` or an image. `start` is that of the text.
fn markdown_link(text: &str, at: usize, start: usize) -> Option<Span> {
    let text_end = closer_of(text, start, "]", |end| is_balanced(&text[at..=end], ['[', ']']))
        .filter(|end| text[*end..].starts_with("]("))?;
    let end = closer_of(text, text_end, ")", |end| is_balanced(&text[at..=end], ['(', ')']))?;
    let mut words = text[text_end + "](".len()..end].split_whitespace();
    let target = words.next().unwrap_or_default();
    let span = |content| Span::new(at..end + 1, start..text_end, content);
    match words.next() {
        Some(title) if !title.starts_with(['"', '\'', '(']) => None,
        _ if text[at..].starts_with('!') => {
            Some(span(Content::Aside).marked(MarkKind::Image { target: target.into() }))
        }
        _ => Some(span(Content::Markup).linked(target)),
    }
}

fn emphasis(text: &str, at: usize) -> Option<Span> {
    let run = run_at(text, at)?;
    let start = at + run.len();
    if text[..at].ends_with(char::is_alphanumeric) || text[start..].starts_with(char::is_whitespace) {
        return None;
    }
    let end = closer_of(text, start, run, |end| {
        run_at(text, end) == Some(run)
            && !text[..end].ends_with(|c: char| c.is_whitespace() || c == '\\')
            && !text[end + run.len()..].starts_with(char::is_alphanumeric)
    })?;
    let mark = if run.len() == 1 { MarkKind::Emphasis } else { MarkKind::Strong };
    Some(Span::between(at..end + run.len(), run.len(), run.len(), Content::Markup).marked(mark))
}
