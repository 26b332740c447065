//! Tags and their attributes, as a browser finds them.

use std::borrow::Cow;
use std::ops::Range;

use crate::markup::compose::closer_of;
use crate::markup::entities::decoded;

pub struct Tag<'a> {
    /// In lower case.
    pub name: Cow<'a, str>,
    pub form: Form,
    pub attributes: Attributes<'a>,
    pub source: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Start,
    End,
    Empty,
    /// The file ends inside it.
    Unfinished,
}

/// Names and values, as they are written.
#[derive(Default)]
pub struct Attributes<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Tag<'a> {
    /// The tag whose `<` stands at this offset.
    pub fn at(text: &'a str, start: usize) -> Option<Self> {
        let inner = text[start..].strip_prefix('<')?;
        let named = inner.strip_prefix('/').unwrap_or(inner);
        if !named.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let (name, rest) = split_before(named, ends_name);
        let (attributes, rest) = Attributes::parse(rest);
        let (form, closer) = match rest {
            "" => (Form::Unfinished, ""),
            _ if rest.starts_with("/>") => (Form::Empty, "/>"),
            _ => (Form::Start, ">"),
        };
        let form = if inner.starts_with('/') && form != Form::Unfinished { Form::End } else { form };
        let has_capitals = name.contains(|c: char| c.is_ascii_uppercase());
        let name = if has_capitals { name.to_ascii_lowercase().into() } else { name.into() };
        Some(Self { name, form, attributes, source: start..text.len() - rest.len() + closer.len() })
    }

    /// The same, if its `>` is near, so that a stray `<` costs little.
    pub fn nearby(text: &'a str, start: usize) -> Option<Self> {
        Self::at(&text[..=closer_of(text, start, ">", |_| true)?], start)
    }

    /// What stands for it in plain text. Without it, a raised 32 after a 2 would read as 232.
    pub fn sign(&self) -> &'static str {
        match (&*self.name, self.form) {
            ("sup", Form::Start) => "^",
            ("q", Form::Start) => "“",
            ("q", Form::End) => "”",
            ("br", Form::End) => " ",
            _ => "",
        }
    }

    /// Whether `<` opens no tag after it, up to its own end tag.
    pub fn opens_raw_text(&self) -> bool {
        self.form == Form::Start && ["script", "style", "xmp", "textarea", "title"].contains(&&*self.name)
    }

    /// The source of the next end tag with this one's name, whatever stands in between.
    pub fn end_tag_in(&self, text: &str) -> Option<Range<usize>> {
        let has_name = |start: &usize| {
            text[start + "</".len()..].split_at_checked(self.name.len()).is_some_and(|(name, rest)| {
                name.eq_ignore_ascii_case(&self.name) && rest.chars().next().is_none_or(ends_name)
            })
        };
        let starts = text[self.source.end..].match_indices("</").map(|(at, _)| self.source.end + at);
        starts.filter(has_name).find_map(|start| Tag::at(text, start)).map(|tag| tag.source)
    }
}

impl<'a> Attributes<'a> {
    /// Those that the text starts with, and the rest from the tag's `>` or `/>` on.
    pub fn parse(text: &'a str) -> (Self, &'a str) {
        let mut attributes = Self::default();
        let mut rest = text;
        loop {
            rest = rest.trim_ascii_start();
            if rest.is_empty() || rest.starts_with('>') || rest.starts_with("/>") {
                return (attributes, rest);
            }
            if let Some(after) = rest.strip_prefix(['/', '=']) {
                rest = after;
                continue;
            }
            let (name, after) = split_before(rest, |c| ends_name(c) || c == '=');
            let (value, after) = match after.trim_ascii_start().strip_prefix('=') {
                Some(onward) => split_value(onward.trim_ascii_start()),
                None => (&after[..0], after),
            };
            attributes.0.push((name, value));
            rest = after;
        }
    }

    /// As it is written.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| *value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().copied()
    }

    /// With its entities decoded.
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(decoded)
    }

    pub fn classes(&self) -> impl Iterator<Item = &'a str> {
        self.get("class").unwrap_or_default().split_ascii_whitespace()
    }
}

fn ends_name(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, '/' | '>')
}

fn split_value(text: &str) -> (&str, &str) {
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).unwrap_or((text, "")),
        _ => match expression_length(text) {
            Some(length) => text.split_at(length),
            None => split_before(text, |c| c.is_ascii_whitespace() || c == '>'),
        },
    }
}

/// That of MDX's `{a > b}`, if the text starts with such a value.
fn expression_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 4_000;
    let mut open = 0_usize;
    let closes = |byte: u8| {
        open = (open + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        open == 0
    };
    text.starts_with('{').then(|| text.bytes().take(LONGEST).position(closes))?.map(|last| last + 1)
}

fn split_before(text: &str, is_end: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_end).unwrap_or(text.len()))
}
