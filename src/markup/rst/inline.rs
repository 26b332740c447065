//! reStructuredText's inline markup, which does not nest.

use foldhash::HashSet;

use crate::base::text::{fold, range_in};
use crate::markup::MarkKind;
use crate::markup::compose::{Composer, Content, Notation, Span, closer_of};

// The roles of docutils and Sphinx, without a domain such as `py:`. Any other shows its text as it is written.
const CODE_ROLES: [&str; 8] = ["code", "literal", "file", "samp", "command", "program", "kbd", "math"];
/// Cross references that are set as code.
const OBJECT_ROLES: [&str; 17] = [
    "option", "envvar", "func", "class", "meth", "mod", "attr", "data", "exc", "obj", "const", "macro",
    "type", "member", "var", "struct", "enum",
];
/// The other roles that take `words <target>`.
const LINK_ROLES: [&str; 15] = [
    "ref", "doc", "numref", "term", "any", "download", "index", "keyword", "token", "manpage", "need", "pep",
    "rfc", "cve", "cwe",
];
/// Of a role, or of a word that is a link.
const LONGEST_NAME: usize = 80;
/// A sign between one of these pairs, as in `"*"`, opens nothing.
const PAIRS: [&str; 13] =
    ["\"\"", "''", "()", "[]", "{}", "<>", "«»", "»«", "“”", "„“", "‘’", "（）", "「」"];

pub(super) struct Markup {
    /// What stands between bars, and is the name of no substitution in just that case.
    inexact: HashSet<String>,
}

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
            [b'\\', ..] => Some(Span::respelt(at..at + 1, "")),
            [b'*', b'*', ..] => Some(unescaped(text, enclosed(text, at, at, "**")?).marked(MarkKind::Strong)),
            [b'*', ..] => Some(unescaped(text, enclosed(text, at, at, "*")?).marked(MarkKind::Emphasis)),
            [b'`', b'`', ..] => Some(enclosed(text, at, at, "``")?.marked(MarkKind::Code)),
            [b'`', ..] => interpreted(text, at),
            [b'|', ..] => {
                let span = enclosed(text, at, at, "|")?;
                let name = fold(&text[span.inner.clone()]);
                let key = if self.inexact.contains(&name) { in_any_case(&name) } else { name };
                Some(Span { content: Content::Reference(key), ..span })
            }
            [b'[', ..] => citation(text, at),
            // `word_` links to the target of that name, and `__init__` to none.
            [b'_', ..] if text[..at].ends_with(char::is_alphanumeric) => {
                let end = at + if text[at..].starts_with("__") { 2 } else { 1 };
                let start = ends_markup(&text[end..]).then(|| name_start(&text[..at], "._+"))?;
                (starts_markup(&text[..start]) && text[start..].starts_with(char::is_alphanumeric))
                    .then(|| Span::respelt(at..end, ""))
            }
            _ => None,
        }
    }
}

impl Markup {
    pub fn for_text(text: &str, composer: &Composer<'_>) -> Self {
        let names = text.split('|').skip(1).map(fold);
        Self { inexact: names.filter(|name| composer.definition(name).is_none()).collect() }
    }
}

/// A substitution's second name, by which `|Lid|` finds `|lid|` if it has no definition of its own.
pub(super) fn in_any_case(name: &str) -> String {
    format!("|{}", name.to_lowercase())
}

// Signs are markup only at the outer edges of words: not in `2*3*4`, `a=*p` or `x[1]_`.

fn starts_markup(before: &str) -> bool {
    !before.ends_with(|c| !is_edge(c, "-:/'\"<([{"))
}

fn ends_markup(after: &str) -> bool {
    !after.starts_with(|c| !is_edge(c, "-.,:;!?\\/'\")]}>"))
}

/// Outside ASCII, any punctuation counts. These ranges have it, and leave out the signs of mathematics.
fn is_edge(c: char, signs: &str) -> bool {
    let is_punctuation = matches!(c, '¡' | '«' | '·' | '»' | '¿' | '\u{600}'..='\u{205E}' | '\u{2E00}'..);
    c.is_whitespace() || signs.contains(c) || (is_punctuation && !c.is_alphanumeric())
}

fn is_escaped(before: &str) -> bool {
    before.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

/// Where the letters, digits and such signs start with which the text ends.
fn name_start(text: &str, signs: &str) -> usize {
    let name =
        text.chars().rev().take(LONGEST_NAME).take_while(|c| c.is_alphanumeric() || signs.contains(*c));
    text.len() - name.map(char::len_utf8).sum::<usize>()
}

/// The `:role:` with which the text starts.
fn role_of(text: &str) -> Option<&str> {
    let is_in_role = |byte: &u8| byte.is_ascii_alphanumeric() || b":-_+.".contains(byte);
    let signs = &text[..text.bytes().take(LONGEST_NAME).take_while(is_in_role).count()];
    let role = &signs[..=signs.rfind(':')?];
    role.strip_prefix(':')?.starts_with(char::is_alphanumeric).then_some(role)
}

/// A role stands from `start` on. The span takes in a role or a link's underscores after its closer.
fn enclosed(text: &str, start: usize, at: usize, sign: &str) -> Option<Span> {
    let inner = at + sign.len();
    let (before, first) = (&text[..at], text[inner..].chars().next()?);
    let is_quoted = |pair: &&str| pair.strip_suffix(first).is_some_and(|opener| before.ends_with(opener));
    if !starts_markup(&text[..start]) || first.is_whitespace() || PAIRS.iter().any(is_quoted) {
        return None;
    }
    let end_of = |closer: usize| {
        let (words, after) = (&text[inner..closer], &text[closer + sign.len()..]);
        if words.ends_with(char::is_whitespace) || (sign != "``" && is_escaped(words)) {
            return None;
        }
        let suffixes: &[&str] = match sign {
            "`" => &[role_of(after).unwrap_or("__"), "_", ""],
            "|" => &["__", "_", ""],
            _ => &[""],
        };
        let rest =
            suffixes.iter().filter_map(|suffix| after.strip_prefix(suffix)).find(|rest| ends_markup(rest))?;
        Some(text.len() - rest.len())
    };
    let closer = closer_of(text, inner + 1, sign, |closer| end_of(closer).is_some())?;
    Some(Span::new(start..end_of(closer)?, inner..closer, Content::Verbatim))
}

/// Reads the escapes in a span. Its backslashes stay if another of its signs could then pass for markup.
fn unescaped(text: &str, span: Span) -> Span {
    let inner = &text[span.inner.clone()];
    let is_markup = |(at, sign): (usize, &str)| {
        !is_escaped(&inner[..at]) && (sign != "_" || ends_markup(&inner[at + 1..]))
    };
    let is_safe = inner.contains('\\') && !inner.match_indices(['*', '`', '|', '_']).any(is_markup);
    if is_safe { Span { content: Content::Markup, ..span } } else { span }
}

/// `` `words` `` with a role before or after it or with none, or `` `words <target>`_ ``.
fn interpreted(text: &str, tick: usize) -> Option<Span> {
    let opens = |at: &usize| {
        let prefix = &text[*at..tick];
        // An inline target has an underscore there.
        starts_markup(&text[..*at]) && (prefix == "_" || role_of(prefix) == Some(prefix))
    };
    let earliest = name_start(&text[..tick], ":-_+.");
    let mut starts = text[earliest..tick].match_indices([':', '_']).map(|(at, _)| earliest + at);
    let start = starts.find(opens).unwrap_or(tick);
    let span = enclosed(text, start, tick, "`")?;
    let suffix = &text[span.inner.end + 1..span.whole.end];
    let role = role_of(&text[start..tick]).or(role_of(suffix)).and_then(|role| role.rsplit(':').nth(1));
    let role = &*role.unwrap_or_default().trim_end_matches("-reference").to_lowercase();
    let is_object = OBJECT_ROLES.contains(&role);
    if CODE_ROLES.contains(&role) {
        return Some(span.marked(MarkKind::Code));
    } else if !is_object && !LINK_ROLES.contains(&role) && !suffix.starts_with('_') {
        let before = if matches!(role, "sup" | "superscript") { "^" } else { "" };
        return Some(unescaped(text, span).around(before, ""));
    }
    // In a role, `!` only turns the link off, and the target may follow the words at once.
    let inner = &text[span.inner.clone()];
    let inner = inner.strip_prefix('!').filter(|_| !role.is_empty()).unwrap_or(inner);
    let titled = inner.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).filter(|(words, _)| {
        words.is_empty() || words.ends_with(char::is_whitespace) || !(role.is_empty() || is_escaped(words))
    });
    let showing = |words: &str| unescaped(text, Span { inner: range_in(text, words.trim_end()), ..span });
    Some(match (titled, role) {
        (Some(("", target)), _) => Span { content: Content::Target, ..showing(target) },
        (Some((words, _)), _) if is_object => showing(words).marked(MarkKind::Code),
        (Some((words, target)), _) => showing(words).linked(target),
        // `~kiln.Lid` shows `Lid`.
        (None, _) if is_object => {
            let last = inner.strip_prefix('~').and_then(|path| path.rsplit(['.', ':']).next());
            showing(last.unwrap_or(inner)).marked(MarkKind::Code)
        }
        (None, "ref" | "doc" | "numref") => Span { content: Content::Target, ..showing(inner) },
        (None, "pep") => showing(inner).around("PEP ", ""),
        (None, "rfc") => showing(inner).around("RFC ", ""),
        (None, "cve") => showing(inner).around("CVE ", ""),
        (None, "cwe") => showing(inner).around("CWE ", ""),
        (None, _) => showing(inner),
    })
}

/// `[RFC2119]_` is shown, and a footnote's `[#name]_` or `[1]_` is not: its number is formatting.
fn citation(text: &str, at: usize) -> Option<Span> {
    let end = closer_of(text, at, "]_", |_| true)?;
    let (before, label, after) = (&text[..at], &text[at + 1..end], end + "]_".len());
    let is_label = matches!(label, "#" | "*") || is_name(label.trim_start_matches('#'));
    if !starts_markup(before) || !ends_markup(&text[after..]) || !is_label {
        return None;
    }
    if label.starts_with(['#', '*']) || label.parse::<u32>().is_ok() {
        let start = before.strip_suffix([' ', '\n']).filter(|words| !is_escaped(words)).map_or(at, str::len);
        return Some(Span::respelt(start..after, ""));
    }
    Some(Span::between(at..after, "[".len(), "]_".len(), Content::Target).around("[", "]"))
}

pub(super) fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.' | '+'))
}
