//! The inline shorthands of ReSpec and Bikeshed, and the inline Markdown that Bikeshed adds.

use super::Dialect;
use crate::base::text::range_in;
use crate::markup::MarkKind;
use crate::markup::compose::{Content, Notation, Span, closer_of, is_balanced};

pub(super) struct Shorthands(pub Dialect);

impl Notation for Shorthands {
    fn is_special(&self, byte: u8) -> bool {
        match byte {
            b'[' | b'{' | b'|' | b'`' => true,
            b'*' | b'_' | b'\\' | b'<' | b'\'' => self.0 == Dialect::Bikeshed,
            _ => false,
        }
    }

    fn span_at(&self, text: &str, at: usize) -> Option<Span> {
        let enclosed = |opener: &str, closer: &str| {
            let end = closer_of(text, at + opener.len(), closer, |_| true)?;
            (end > at + opener.len())
                .then(|| Span::between(at..end + closer.len(), opener.len(), closer.len(), Content::Markup))
        };
        let code = |span: Span| link_text(text, span).marked(MarkKind::Code);
        match &text.as_bytes()[at..] {
            [b'[', b'[', b'[', ..] => enclosed("[[[", "]]]").map(|span| reference(text, span, ["", ""])),
            [b'[', b'[', ..] => enclosed("[[", "]]").map(|span| reference(text, span, ["[", "]"])),
            [b'[', b'=', ..] => enclosed("[=", "=]").map(|span| link_text(text, span)),
            [b'[', b'$', ..] => enclosed("[$", "$]").map(|span| link_text(text, span)),
            [b'[', b'^', ..] => enclosed("[^", "^]").map(code),
            [b'[', b':', ..] => enclosed("[:", ":]").map(code),
            [b'{', b'{', ..] => enclosed("{{", "}}").map(code),
            [b'<', b'{', ..] => enclosed("<{", "}>").map(code),
            [b'<', b'<', ..] => {
                enclosed("<<", ">>").map(|span| Span { content: Content::Verbatim, ..span }.around("<", ">"))
            }
            [b'\'', b'\'', ..] => enclosed("''", "''").map(code),
            [b'[', ..] if self.0 == Dialect::Bikeshed => link_or_macro(text, at),
            [b'|', ..] => variable(text, enclosed("|", "|")?),
            [b'`', ..] => self.code_span(text, at),
            [b'*' | b'_', ..] => emphasis(text, at),
            [b'\\', next, ..] if b"[]{}|`*_'#".contains(next) => {
                Some(Span::between(at..at + 2, 1, 0, Content::Verbatim))
            }
            _ => None,
        }
    }
}

impl Shorthands {
    /// ReSpec looks for backticks after the browser has taken out the tags, and Bikeshed before.
    fn code_span(&self, text: &str, at: usize) -> Option<Span> {
        let ticks = run_at(text, at)?;
        let end = closer_of(text, at + ticks.len(), ticks, |end| run_at(text, end) == Some(ticks))?;
        let content = match self.0 {
            Dialect::Bikeshed if !text[at..end].contains("{{") && !text[at..end].contains("[=") => {
                Content::Verbatim
            }
            _ if text[at..end].contains('<') => return None,
            _ => Content::Markup,
        };
        Some(Span::between(at..end + ticks.len(), ticks.len(), ticks.len(), content).marked(MarkKind::Code))
    }
}

/// The run of one character that starts at this offset, if it is short enough to be markup.
fn run_at(text: &str, at: usize) -> Option<&str> {
    const LONGEST_RUN: usize = 3;
    let mark = *text.as_bytes().get(at)?;
    let length = text.as_bytes()[at..].iter().take(LONGEST_RUN + 1).take_while(|byte| **byte == mark).count();
    (length <= LONGEST_RUN && !text[..at].ends_with(char::from(mark))).then(|| &text[at..at + length])
}

/// `for/term|text` shows its text, or else its term.
fn link_text(text: &str, span: Span) -> Span {
    let inner = &text[span.inner.clone()];
    let shown = match inner.split_once('|') {
        Some((_, own)) => own,
        None if inner.contains('<') => inner,
        None => inner
            .rsplit('/')
            .find(|part| !part.is_empty())
            .unwrap_or(inner)
            .split("!!")
            .next()
            .unwrap_or(inner),
    };
    let shown = range_in(text, shown.trim());
    let span = Span { inner: shown, ..span };
    if span.inner.len() == inner.trim().len() { span } else { span.linked(inner) }
}

/// `[[!RFC2119]]`, `[[#section]]` or `[[HTML#anchor|text]]`. `brackets` are shown around a document's name.
fn reference(text: &str, span: Span, brackets: [&'static str; 2]) -> Span {
    let inner = &text[span.inner.clone()];
    if let Some((target, own)) = inner.split_once('|') {
        return Span { inner: range_in(text, own), ..span }.linked(target);
    }
    let name = Span {
        inner: range_in(text, inner.trim_start_matches(['!', '?', '#'])),
        content: Content::Target,
        ..span
    };
    if inner.starts_with('#') { name.linked(inner) } else { name.around(brackets[0], brackets[1]) }
}

fn link_or_macro(text: &str, at: usize) -> Option<Span> {
    let text_end = closer_of(text, at + 1, "]", |end| is_balanced(&text[at..=end], ['[', ']']))?;
    if !text[text_end..].starts_with("](") {
        let name = text[at + 1..text_end].trim_end_matches('?');
        return Some(Span::between(at..text_end + 1, 1, 1, Content::Reference(name.to_owned())));
    }
    let end = closer_of(text, text_end, ")", |end| is_balanced(&text[at..=end], ['(', ')']))?;
    let target = text[text_end + "](".len()..end].split_whitespace().next().unwrap_or_default();
    if text[..at].ends_with('!') {
        let image = MarkKind::Image { target: target.into() };
        return Some(Span::new(at - 1..end + 1, at + 1..text_end, Content::Aside).marked(image));
    }
    Some(Span::new(at..end + 1, at + 1..text_end, Content::Markup).linked(target))
}

/// `|name|`, or `|name: Type|`.
fn variable(text: &str, span: Span) -> Option<Span> {
    let name = text[span.inner.clone()].split(':').next()?;
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_name = name.starts_with(is_word)
        && name.ends_with(is_word)
        && name.chars().all(|c| is_word(c) || c.is_whitespace() || c == '-');
    is_name.then(|| {
        Span { inner: range_in(text, name), content: Content::Verbatim, ..span }.marked(MarkKind::Emphasis)
    })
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
