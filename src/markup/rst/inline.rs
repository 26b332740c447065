//! reStructuredText's inline markup, which does not nest.

use crate::base::text::{fold, range_in};
use crate::markup::MarkKind;
use crate::markup::compose::{Content, Notation, Span, closer_of};

/// The roles of docutils and Sphinx that are set as code, without a domain such as `py:`.
const CODE_ROLES: [&str; 21] = [
    "code", "literal", "file", "samp", "command", "program", "option", "envvar", "kbd", "math", "func",
    "class", "meth", "mod", "attr", "data", "exc", "obj", "const", "macro", "type",
];
const LONGEST_ROLE: usize = 40;

pub(super) struct Markup;

impl Notation for Markup {
    fn is_special(&self, byte: u8) -> bool {
        matches!(byte, b'*' | b'`' | b'|' | b'[' | b'_' | b'\\')
    }

    fn span_at(&self, text: &str, at: usize) -> Option<Span> {
        match &text.as_bytes()[at..] {
            [b'\\', b' ' | b'\n', ..] => Some(Span::respelt(at..at + 2, "")),
            [b'\\', next, ..] if next.is_ascii_punctuation() => {
                Some(Span::between(at..at + 2, 1, 0, Content::Verbatim))
            }
            [b'\\', _, ..] => Some(Span::respelt(at..at + 1, "")),
            [b'*', b'*', ..] => Some(enclosed(text, at, at, "**")?.marked(MarkKind::Strong)),
            [b'*', ..] => Some(enclosed(text, at, at, "*")?.marked(MarkKind::Emphasis)),
            [b'`', b'`', ..] => Some(enclosed(text, at, at, "``")?.marked(MarkKind::Code)),
            [b'`', ..] => interpreted(text, at),
            [b'|', ..] => {
                let span = with_underscores(text, enclosed(text, at, at, "|")?);
                Some(Span {
                    content: Content::Reference(substitution_key(&text[span.inner.clone()])),
                    ..span
                })
            }
            [b'[', ..] => citation(text, at),
            // `word_` links to the target of that name.
            [b'_', ..] if text[..at].ends_with(char::is_alphanumeric) => {
                let end = with_underscores(text, Span::respelt(at..at, "")).whole.end;
                (!text[end..].starts_with(|c: char| c.is_alphanumeric() || c == '*'))
                    .then(|| Span::respelt(at..end, ""))
            }
            _ => None,
        }
    }
}

/// What a substitution's definition and its references have in common, whatever their case and white space.
pub(super) fn substitution_key(name: &str) -> String {
    fold(name).to_lowercase()
}

/// The signs stand at the outer edges of words. A role stands from `start` on.
fn enclosed(text: &str, start: usize, at: usize, sign: &str) -> Option<Span> {
    let inner = at + sign.len();
    if text[..start].ends_with(char::is_alphanumeric) || text[inner..].starts_with(char::is_whitespace) {
        return None;
    }
    let end = closer_of(text, inner + 1, sign, |end| {
        let after = &text[end + sign.len()..];
        !text[..end].ends_with(char::is_whitespace)
            && !after.starts_with(|c: char| c.is_alphanumeric() || sign.starts_with(c))
    })?;
    Some(Span::new(start..end + sign.len(), inner..end, Content::Verbatim))
}

fn with_underscores(text: &str, span: Span) -> Span {
    let count = text[span.whole.end..].bytes().take("__".len()).take_while(|byte| *byte == b'_').count();
    Span { whole: span.whole.start..span.whole.end + count, ..span }
}

/// `` `words` ``, `` `words <target>`_ ``, or either with a role before it.
fn interpreted(text: &str, tick: usize) -> Option<Span> {
    let is_in_role = |byte: &u8| byte.is_ascii_alphanumeric() || b":-_+".contains(byte);
    let before =
        &text[tick - text[..tick].bytes().rev().take(LONGEST_ROLE).take_while(is_in_role).count()..tick];
    let role = before.strip_suffix(':').and_then(|rest| rest.split_once(':')).map(|(_, role)| role);
    let start = match role {
        Some(role) => tick - role.len() - "::".len(),
        // An inline target, as in _`name`.
        None if before == "_" => tick - before.len(),
        None => tick,
    };
    let span = with_underscores(text, enclosed(text, start, tick, "`")?);
    let inner = &text[span.inner.clone()];
    let role = role.and_then(|role| role.rsplit(':').next()).unwrap_or_default().to_lowercase();
    let titled = inner
        .strip_suffix('>')
        .and_then(|rest| rest.rsplit_once('<'))
        .filter(|(words, _)| words.is_empty() || words.ends_with(char::is_whitespace));
    Some(match (titled, role.as_str()) {
        (_, role) if CODE_ROLES.contains(&role) => {
            let shown = titled.map_or(inner, |(words, _)| words.trim_end()).trim_start_matches(['~', '!']);
            Span { inner: range_in(text, shown), ..span }.marked(MarkKind::Code)
        }
        (Some(("", target)), _) => Span { inner: range_in(text, target), content: Content::Target, ..span },
        (Some((words, target)), _) => Span { inner: range_in(text, words.trim_end()), ..span }.linked(target),
        (None, "ref" | "doc" | "numref") => Span { content: Content::Target, ..span },
        (None, "pep") => span.around("PEP ", ""),
        (None, "rfc") => span.around("RFC ", ""),
        (None, "sup" | "superscript") => span.around("^", ""),
        (None, _) => span,
    })
}

/// `[RFC2119]_` is shown, and a footnote's `[#name]_` or `[1]_` is not: its number is formatting.
fn citation(text: &str, at: usize) -> Option<Span> {
    let end = closer_of(text, at, "]_", |_| true)
        .filter(|end| !text[at + 1..*end].contains(|c: char| c.is_whitespace() || c == '['))?;
    let label = &text[at + 1..end];
    if label.starts_with(['#', '*']) || label.parse::<u32>().is_ok() {
        let start = text[..at].strip_suffix([' ', '\n']).map_or(at, str::len);
        return Some(Span::respelt(start..end + "]_".len(), ""));
    }
    Some(Span::between(at..end + "]_".len(), "[".len(), "]_".len(), Content::Target).around("[", "]"))
}
