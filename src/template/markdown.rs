//! Writing users' text into Markdown so that it stays text, in the form that Prettier would give it.

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::links::{self, Destination};
use crate::document::markdown::inline;
use crate::document::markdown::inline::code_span;
use crate::path::FilePath;
use crate::text::fold;

/// Plain text as Markdown that shows just that text. Its code spans stay code spans.
pub fn text(plain: &str) -> String {
    let is_folded = !has_breaks(plain) && plain.trim().len() == plain.len();
    let plain = if is_folded { plain } else { &fold(plain) };
    let (mut out, mut rest) = (String::with_capacity(plain.len() + 16), plain);
    // The lengths of backtick runs that are known to have no partner further on.
    let mut unpaired: Vec<usize> = Vec::new();
    while let Some(at) = memchr::memchr(b'`', rest.as_bytes()) {
        escape(&rest[..at], &mut out, Urls::Linked);
        let inner = rest[at..].trim_start_matches('`');
        let ticks = rest.len() - at - inner.len();
        match (!unpaired.contains(&ticks)).then(|| closing_ticks(inner, ticks)).flatten() {
            Some(end) => {
                match &inner[..end] {
                    plain if ticks == 1 && plain.trim().len() == end && !plain.contains('`') => {
                        out.extend(["`", plain, "`"])
                    }
                    other => out.push_str(&code(other)),
                }
                rest = &inner[end + ticks..];
            }
            None => {
                unpaired.push(ticks);
                out.push_str(&"\\`".repeat(ticks));
                rest = inner;
            }
        }
    }
    escape(rest, &mut out, Urls::Linked);
    out
}

/// The same, for a place that is not the start of a line, where `1.` needs no escape.
pub fn inline(plain: &str) -> String {
    let mut markdown = text(plain);
    let digits = markdown.bytes().take_while(u8::is_ascii_digit).count();
    if digits > 0 && (markdown[digits..].starts_with("\\.") || markdown[digits..].starts_with("\\)")) {
        markdown.remove(digits);
    }
    markdown
}

/// The text as one code span.
pub fn code(text: &str) -> String {
    // markdownlint allows a space at the edge of a code span only if that is all that it holds.
    let trimmed = text.trim();
    let text = if trimmed.is_empty() { " " } else { trimmed };
    if has_breaks(text) { code_span(&fold(text)) } else { code_span(text) }
}

/// Markdown that is safe in a table's cell.
pub fn cell(markdown: &str) -> String {
    let (mut out, mut is_escaped) = (String::with_capacity(markdown.len()), false);
    for c in markdown.chars() {
        match c {
            '|' if !is_escaped => out.push_str("\\|"),
            '\n' | '\r' => out.push(' '),
            _ => out.push(c),
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    out
}

/// Inline Markdown from the file `from`, for a page in `folder`. Raw HTML and unsafe links show as text.
pub fn rewritten(markdown: &str, from: &FilePath, folder: &FilePath) -> String {
    let mut out = String::with_capacity(markdown.len() + 16);
    // For each open link, what closes it.
    let mut closers: Vec<String> = Vec::new();
    // Where each open emphasis starts in the output.
    let mut emphases: Vec<usize> = Vec::new();
    let mut closed_emphasis: Option<usize> = None;
    inline::each_event(markdown, |event, source| {
        // Underscores do not work in mid-word.
        if let (Some(start), Event::Text(next)) = (closed_emphasis.take(), &event)
            && next.starts_with(char::is_alphanumeric)
        {
            use_asterisks(&mut out, start);
        }
        match event {
            Event::Text(words) | Event::InlineHtml(words) => {
                escape(&words, &mut out, if closers.is_empty() { Urls::Linked } else { Urls::Plain })
            }
            Event::Code(words) => out.push_str(&code(&words)),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => out.push_str("**"),
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => out.push_str("~~"),
            Event::Start(Tag::Emphasis) => {
                emphases.push(out.len());
                out.push('_');
            }
            Event::End(TagEnd::Emphasis) => {
                out.push('_');
                closed_emphasis = emphases.pop();
                if let Some(start) =
                    closed_emphasis.take_if(|start| out[..*start].ends_with(char::is_alphanumeric))
                {
                    use_asterisks(&mut out, start);
                }
            }
            Event::Start(Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. }) => {
                let url = if link_type == LinkType::Email {
                    format!("mailto:{dest_url}")
                } else {
                    dest_url.into_string()
                };
                let mut closer = String::new();
                match Destination::of(&url, from) {
                    Destination::Unsafe => escape(&format!("]({url})"), &mut closer, Urls::Plain),
                    _ if !closers.is_empty() || source.starts_with("[]") || source.starts_with("![]") => {}
                    destination => closer = format!("]({})", destination.seen_from(folder)),
                }
                if closer.starts_with(']') && out.ends_with('!') {
                    out.insert(out.len() - 1, '\\');
                }
                out.push_str(if closer.starts_with('\\') {
                    "\\["
                } else if closer.is_empty() {
                    ""
                } else {
                    "["
                });
                closers.push(closer);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => out.push_str(&closers.pop().unwrap_or_default()),
            _ => {}
        }
    });
    out
}

/// Aligns the rows of a table, the first of which is its header, and adds the row of dashes.
pub fn table(rows: &str) -> String {
    const WIDEST_PADDING: usize = 2_000;
    let rows: Vec<Vec<&str>> = crate::document::lines::lines(rows)
        .filter_map(|line| line.cells())
        .filter(|cells| !cells.is_empty())
        .collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width_of = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..columns).map(|column| width_of(column).clamp(3, WIDEST_PADDING)).collect();
    let dashes: Vec<String> = widths.iter().map(|width| "-".repeat(*width)).collect();
    let dashes: Vec<&str> = dashes.iter().map(String::as_str).collect();
    let mut out = String::new();
    for row in rows.first().into_iter().flat_map(|header| [header, &dashes]).chain(rows.iter().skip(1)) {
        out.push_str(if out.is_empty() { "|" } else { "\n|" });
        for (column, width) in widths.iter().enumerate() {
            let cell = row.get(column).copied().unwrap_or("");
            out.extend([" ", cell]);
            out.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width())));
            out.push_str(" |");
        }
    }
    out
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Urls {
    /// A bare web address becomes a link.
    Linked,
    Plain,
}

fn has_breaks(text: &str) -> bool {
    memchr::memchr3(b'\n', b'\r', b'\t', text.as_bytes()).is_some()
}

fn use_asterisks(out: &mut String, start: usize) {
    out.replace_range(start..=start, "*");
    out.replace_range(out.len() - 1.., "*");
}

fn closing_ticks(text: &str, ticks: usize) -> Option<usize> {
    let mut done = 0;
    loop {
        let start = done + memchr::memchr(b'`', &text.as_bytes()[done..])?;
        done = text.len() - text[start..].trim_start_matches('`').len();
        if done - start == ticks {
            return Some(start);
        }
    }
}

fn escape(plain: &str, out: &mut String, urls: Urls) {
    let (bytes, mut done) = (plain.as_bytes(), 0);
    if out.is_empty() {
        done = escape_block_opener(plain, out);
    }
    let mut at = done;
    while let Some(byte) = bytes.get(at) {
        if byte.is_ascii_alphanumeric() || (*byte == b' ' && bytes.get(at + 1) != Some(&b' ')) {
            at += 1;
            continue;
        }
        let is_word = |c: char| c.is_alphanumeric();
        let is_special = match byte {
            b'\\' | b'*' | b'[' | b']' | b'<' | b'`' | b'~' | b'$' | b'|' => true,
            b'_' => !(plain[..at].ends_with(is_word) && plain[at + 1..].starts_with(is_word)),
            b'&' => {
                bytes[at + 1..].iter().take(34).find(|next| !next.is_ascii_alphanumeric() && **next != b'#')
                    == Some(&b';')
            }
            // Each of these would make a link of its word.
            b'@' => plain[..at].ends_with(is_word) && plain[at + 1..].starts_with(is_word),
            b'.' => plain[..at].ends_with("www"),
            b'#' => at + 1 == bytes.len(),
            b' ' if bytes.get(at + 1) == Some(&b' ') => {
                out.push_str(&plain[done..at]);
                done = at + 1;
                false
            }
            b':' if urls == Urls::Linked && plain[at..].starts_with("://") => {
                match links::bare_url(plain, at).filter(|url| url.start >= done) {
                    Some(url) => {
                        out.extend([&plain[done..url.start], "<", &plain[url.clone()], ">"]);
                        (done, at) = (url.end, url.end);
                        continue;
                    }
                    None => false,
                }
            }
            _ => false,
        };
        if is_special {
            out.extend([&plain[done..at], "\\"]);
            done = at;
        }
        at += 1;
    }
    out.push_str(&plain[done..]);
}

/// Escapes what would start a list, a heading or a quote at the start of a line. Returns how much it wrote.
fn escape_block_opener(plain: &str, out: &mut String) -> usize {
    let digits = plain.bytes().take_while(u8::is_ascii_digit).count();
    let opens = match &plain.as_bytes()[digits..] {
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => digits > 0,
        [b'-' | b'+'] | [b'-' | b'+', b' ' | b'-', ..] | [b'#' | b'>', ..] => digits == 0,
        _ => false,
    };
    if opens {
        out.extend([&plain[..digits], "\\", &plain[digits..=digits]]);
    }
    if opens { digits + 1 } else { 0 }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn html(markdown: &str) -> String {
        let mut options = comrak::Options::default();
        (options.extension.table, options.extension.strikethrough, options.render.r#unsafe) =
            (true, true, true);
        comrak::markdown_to_html(markdown, &options)
    }

    fn rebased(markdown: &str) -> String {
        rewritten(markdown, &FilePath::new("checks/a.md"), &FilePath::new("docs/out"))
    }

    #[test]
    fn code_spans_stay_and_markup_does_not() {
        assert_eq!(text("a `<b>|*` <b> *c* a_b _d"), "a `<b>|*` \\<b> \\*c\\* a_b \\_d");
        assert_eq!(text("1. See https://example.org/a_b."), "1\\. See <https://example.org/a_b>.");
    }

    #[test]
    fn links_are_rebased_and_unsafe_ones_shown() {
        assert_eq!(
            rebased("*See* [it](../docs/g.md#x), [here](#y)"),
            "_See_ [it](../g.md#x), [here](../../checks/a.md#y)"
        );
        assert_eq!(rebased("[x](JavaScript:alert(1)) <i>"), "\\[x\\](JavaScript:alert(1)) \\<i>");
        assert_eq!(rebased("un*believ*able"), "un*believ*able");
    }

    #[test]
    fn a_table_is_aligned_and_keeps_its_columns() {
        let made = table(&format!("| A | B |\n| {} | 窯 |", cell(&text("a|b `c|d`"))));
        assert_eq!(made, "| A           | B   |\n| ----------- | --- |\n| a\\|b `c\\|d` | 窯  |");
        assert!(html(&made).contains("<td>a|b <code>c|d</code></td>"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_renders_as_itself(plain in r"[-a1 .#>*_\[\]()<&;!|~\\+=:@$]{1,24}") {
            let wanted = fold(&plain).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            prop_assume!(!wanted.is_empty());
            prop_assert_eq!(html(&text(&plain)), format!("<p>{wanted}</p>\n"));
        }

        #[test]
        fn no_note_becomes_html_or_a_script_link(note in r"(<b>|<|>|\[|\]|\(|\)|`|\\|!|\*|_|javascript:|x| ){1,16}") {
            let shown = html(&rebased(&note));
            prop_assert!(!shown.contains("<b>") && !shown.contains("<x") && !shown.contains("=\"javascript:") && !shown.contains("<img"), "{shown}");
        }
    }
}
