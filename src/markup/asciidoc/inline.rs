//! AsciiDoc's inline markup.

use crate::base::text::range_in;
use crate::markup::MarkKind;
use crate::markup::compose::{Content, Notation, Span, closer_of, is_balanced};
use crate::markup::entities::entity;

/// The attributes that every document has.
const CHARACTERS: [(&str, &str); 26] = [
    ("blank", ""),
    ("empty", ""),
    ("sp", " "),
    ("nbsp", " "),
    ("zwsp", ""),
    ("wj", ""),
    ("apos", "'"),
    ("quot", "\""),
    ("lsquo", "‘"),
    ("rsquo", "’"),
    ("ldquo", "“"),
    ("rdquo", "”"),
    ("deg", "°"),
    ("plus", "+"),
    ("vbar", "|"),
    ("amp", "&"),
    ("lt", "<"),
    ("gt", ">"),
    ("startsb", "["),
    ("endsb", "]"),
    ("caret", "^"),
    ("asterisk", "*"),
    ("tilde", "~"),
    ("backslash", "\\"),
    ("backtick", "`"),
    ("cpp", "C++"),
];
/// Khronos's macros for its keywords, as in `must: not`, and for names in code, as in `pname:size`.
const KHRONOS_KEYWORDS: [&str; 9] =
    ["must", "should", "may", "can", "cannot", "optional", "optionally", "required", "undefined"];
const KHRONOS_NAMES: [&str; 16] = [
    "pname", "ptext", "ename", "elink", "etext", "fname", "flink", "ftext", "sname", "slink", "stext",
    "tname", "tlink", "dlink", "code", "apiext",
];
const LONGEST_MACRO_NAME: usize = 12;
/// A page shows each as one sign unless it is escaped. Here they stay as written, lest `<=` become an arrow.
const REPLACED: [&str; 10] = ["(C)", "(R)", "(TM)", "--", "...", "->", "=>", "<-", "<=", "'"];
const SCHEMES: [&str; 4] = ["http", "https", "ftp", "irc"];

pub(super) struct Markup {
    pub is_khronos: bool,
    /// What separates the cells of the table that is being read.
    pub bar: Option<char>,
}

impl Notation for Markup {
    fn is_special(&self, byte: u8) -> bool {
        matches!(byte, b'#' | b'$' | b'&' | b'(' | b'*' | b'+' | b':' | b'<' | b'['..=b'`' | b'{' | b'~')
    }

    fn span_at(&self, text: &str, at: usize) -> Option<Span> {
        let enclosed = |opener: &str, closer: &str, content| {
            let end = closer_of(text, at + opener.len(), closer, |_| true)?;
            Some(Span::between(at..end + closer.len(), opener.len(), closer.len(), content))
        };
        match &text.as_bytes()[at..] {
            [b'\\', ..] => self.escaped(text, at),
            [b'&', ..] => entity(&text[at..]).map(|(length, text)| Span::respelt(at..at + length, text)),
            [b'{', ..] => attribute(text, at),
            [b'<', b'<', ..] => cross_reference(text, enclosed("<<", ">>", Content::Target)?),
            [b'[', b'[', b'[', ..] => enclosed("[[[", "]]]", Content::Target)
                .filter(|span| anchor_id(&text[span.inner.clone()]).is_some())
                .map(|span| span.around("[", "]")),
            [b'[', b'[', ..] => {
                let span = enclosed("[[", "]]", Content::Respelt(String::new()))?;
                let id = anchor_id(&text[span.inner.clone()])?;
                Some(span.marked(MarkKind::Anchor { id: id.into() }))
            }
            [b'[', ..] => with_roles(text, at),
            // An index term, which is not seen. With brackets of its own it is a formula.
            [b'(', b'(', b'(', ..] => enclosed("(((", ")))", Content::Aside)
                .filter(|span| !text[span.inner.clone()].contains(['(', ')'])),
            [b'+'] | [b'+', b'\n', ..] if text[..at].ends_with([' ', '\n']) => {
                Some(Span::respelt(at..at + 1, "").marked(MarkKind::HardBreak))
            }
            [b'$', b'$', ..] => enclosed("$$", "$$", Content::Verbatim),
            [b'+', b'+', b'+', ..] => enclosed("+++", "+++", Content::Verbatim),
            [b'`', ..] if text[..at].ends_with('"') => curved(text, at, "`\"", ["“", "”"]),
            [b'`', ..] if text[..at].ends_with('\'') => curved(text, at, "`'", ["‘", "’"]),
            [b'^' | b'~', ..] => raised_or_lowered(text, at),
            [b':', ..] => self.inline_macro(text, at),
            [b'*' | b'_' | b'`' | b'#' | b'+', ..] => formatted(text, at, at),
            _ => None,
        }
    }
}

impl Markup {
    /// A backslash is seen unless markup follows it, so `\d\+` keeps both.
    fn escaped(&self, text: &str, at: usize) -> Option<Span> {
        let start = at + 1;
        let next = text[start..].chars().next().filter(|next| *next != '\\')?;
        let end = match self.span_at(text, start).filter(|span| span.whole.start == start) {
            _ if REPLACED.iter().any(|signs| text[start..].starts_with(signs)) => start + 1,
            _ if self.bar == Some(next) => start + next.len_utf8(),
            span => span?.inner.start.max(start + 1),
        };
        Some(Span::between(at..end, 1, 0, Content::Verbatim))
    }

    /// `name:target[text]`, whose colon stands at this offset. With a target that the name does not take, it is prose.
    fn inline_macro(&self, text: &str, colon: usize) -> Option<Span> {
        let start = colon
            - text[..colon].bytes().rev().take(LONGEST_MACRO_NAME).take_while(u8::is_ascii_lowercase).count();
        let name = &text[start..colon];
        if self.is_khronos && KHRONOS_KEYWORDS.contains(&name) {
            return Some(Span::respelt(colon..colon + 1, ""));
        }
        if self.is_khronos && KHRONOS_NAMES.contains(&name) {
            let length = text[colon + 1..]
                .bytes()
                .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                .count();
            let span = Span::new(start..colon + 1 + length, colon + 1..colon + 1 + length, Content::Verbatim);
            return (length > 0).then(|| span.marked(MarkKind::Code));
        }
        // A footnote follows its word without a space.
        let name = if name.ends_with("footnote") { "footnote" } else { name };
        let start = colon - name.len();
        let content = match name {
            "pass" if text[colon..].starts_with(":[") => Content::Verbatim,
            "link" | "xref" | "mailto" | "footnote" | "pass" => Content::Markup,
            "kbd" | "btn" | "stem" | "latexmath" | "asciimath" => Content::Verbatim,
            "image" | "anchor" | "indexterm" => Content::Aside,
            _ if SCHEMES.contains(&name) && text[colon..].starts_with("://") => Content::Markup,
            _ => return None,
        };
        let bracket = closer_of(text, colon, "[", |_| true)
            .filter(|at| !text[colon..*at].contains(char::is_whitespace) && !text[..start].ends_with('\\'))?;
        let end = closer_of(text, bracket, "]", |end| {
            !text[..end].ends_with('\\') && (name == "pass" || is_balanced(&text[bracket..=end], ['[', ']']))
        })?;
        let target = if SCHEMES.contains(&name) { start..bracket } else { colon + 1..bracket };
        let span = Span::new(start..end + 1, bracket + 1..end, content);
        Some(match (name, &text[colon + 1..bracket]) {
            ("footnote", _) if span.inner.is_empty() => span,
            ("footnote", _) => span.around(" (", ")"),
            ("pass", _) | ("kbd" | "btn" | "indexterm", "") => span,
            ("stem" | "latexmath" | "asciimath", "") => span.marked(MarkKind::Code),
            ("kbd" | "btn" | "indexterm" | "stem" | "latexmath" | "asciimath", _) | (_, "" | "//") => {
                return None;
            }
            ("image", file) => span.marked(MarkKind::Image { target: file.into() }),
            ("anchor", id) => span.marked(MarkKind::Anchor { id: anchor_id(id)?.into() }),
            _ if span.inner.is_empty() => Span::new(span.whole, target, Content::Target),
            _ => {
                // A caret at the end asks for a new window.
                let words = range_in(text, text[span.inner.clone()].trim_end_matches('^'));
                Span { inner: words, ..span }.linked(&text[target])
            }
        })
    }
}

fn attribute(text: &str, at: usize) -> Option<Span> {
    let end = closer_of(text, at, "}", |_| true).filter(|end| is_name(&text[at + 1..*end]))?;
    let name = text[at + 1..end].to_lowercase();
    Some(match CHARACTERS.iter().find(|(known, _)| *known == name) {
        Some((_, character)) => Span::respelt(at..end + 1, *character),
        None => Span::between(at..end + 1, 1, 1, Content::Reference(name)),
    })
}

/// A target starts at once, so `x << 8, not y >> 2` has none.
fn cross_reference(text: &str, span: Span) -> Option<Span> {
    let inner = &text[span.inner.clone()];
    let (id, words) = inner.split_once(',').unwrap_or((inner, ""));
    let (shown, content) = match words.trim() {
        "" => (id, Content::Target),
        words => (words, Content::Markup),
    };
    id.starts_with(|c: char| c.is_alphanumeric() || "_#/.:{".contains(c))
        .then(|| Span { inner: range_in(text, shown), content, ..span }.linked(&format!("#{id}")))
}

/// The id in `id,words`, if it can be one, as that of `[[1,2],[3,4]]` cannot.
pub(super) fn anchor_id(inner: &str) -> Option<&str> {
    let id = inner.split(',').next()?;
    let starts_well = id.starts_with(|c: char| c.is_alphabetic() || "_:{".contains(c));
    (starts_well && !id.contains(|c: char| c.is_whitespace() || "[]".contains(c))).then_some(id)
}

/// That of an attribute, which `{2,3}` is not.
pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

/// `[.role]#text#`, or `[#id]*text*`.
fn with_roles(text: &str, at: usize) -> Option<Span> {
    let end = closer_of(text, at, "]", |_| true).filter(|end| !text[at + 1..*end].contains('['))?;
    let span = formatted(text, at, end + 1).filter(|span| matches!(span.content, Content::Markup))?;
    let id = text[at + 1..end].split('#').nth(1).and_then(|rest| rest.split(['.', ',']).next());
    Some(Span { id: id.map(Into::into), ..span })
}

/// A doubled sign may stand anywhere, and a single one only at the edges of words. Roles stand from `start` on.
fn formatted(text: &str, start: usize, at: usize) -> Option<Span> {
    let (content, mark) = match text.as_bytes().get(at)? {
        b'*' => (Content::Markup, Some(MarkKind::Strong)),
        b'_' => (Content::Markup, Some(MarkKind::Emphasis)),
        b'`' => (Content::Markup, Some(MarkKind::Code)),
        b'#' => (Content::Markup, None),
        b'+' => (Content::Verbatim, None),
        _ => return None,
    };
    let is_word = |c: char| c.is_alphanumeric();
    // An underscore is part of its word, as in `MAX_*`.
    let before = text[..start].strip_suffix('_').unwrap_or(&text[..start]);
    let single = &text[at..=at];
    let doubled = text.get(at..at + 2).filter(|pair| pair.ends_with(single));
    let (sign, end) =
        match doubled.and_then(|pair| Some((pair, closer_of(text, at + pair.len() + 1, pair, |_| true)?))) {
            Some(found) => found,
            None if before.ends_with(is_word)
                || text[..start].ends_with([';', ':', '}'])
                || text[at + 1..].starts_with(char::is_whitespace) =>
            {
                return None;
            }
            None => {
                let ends_word = |end: usize| {
                    let after = text[end + 1..].strip_prefix('_').unwrap_or(&text[end + 1..]);
                    !text[..end].ends_with(char::is_whitespace) && !after.starts_with(is_word)
                };
                (single, closer_of(text, at + 2, single, ends_word)?)
            }
        };
    Some(Span { mark, ..Span::new(start..end + sign.len(), at + sign.len()..end, content) })
}

fn curved(text: &str, tick: usize, closer: &str, [before, after]: [&'static str; 2]) -> Option<Span> {
    let Some(end) = closer_of(text, tick + 1, closer, |_| true) else { return formatted(text, tick, tick) };
    Some(Span::new(tick - 1..end + closer.len(), tick + 1..end, Content::Markup).around(before, after))
}

fn raised_or_lowered(text: &str, at: usize) -> Option<Span> {
    let sign = &text[at..=at];
    let end = closer_of(text, at + 2, sign, |_| true)
        .filter(|end| !text[at..*end].contains(char::is_whitespace))?;
    Some(Span::between(at..end + 1, 1, 1, Content::Markup).around(if sign == "^" { "^" } else { "" }, ""))
}
