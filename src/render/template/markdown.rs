//! Writing users' text into Markdown so that it stays text, in the form that Prettier would give it.

use std::ops::Range;

use memchr_n::MemchrN;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::links::{self, Destination};
use crate::base::path::FilePath;
use crate::base::text::{Signs, fold, has_two_spaces};
use crate::files::SIZE_LIMIT;
use crate::markup::entities::entity_shape;
use crate::markup::lines::lines;
use crate::markup::markdown::inline::{self, code_span};

/// Prettier writes at least three dashes below a header.
const NARROWEST_COLUMN: usize = 3;
/// One huge cell would otherwise make every row as wide.
const WIDEST_PADDING: usize = 2_000;
/// Spare capacity, so that a few escapes need no second allocation.
const ROOM_FOR_ESCAPES: usize = 16;

/// Those that `treatment` has a rule for, the space apart.
static MARKS: Signs = Signs::new(|| MemchrN::new(br"\*[]<`~$|_&@.#:"));
/// Stopping at each space is slow, so this is only for a text that has two in a row.
static MARKS_AND_SPACE: Signs = Signs::new(|| MemchrN::new(br"\*[]<`~$|_&@.#: "));

/// Plain text as Markdown that shows just that text. Its code spans stay code spans.
pub fn text(plain: &str) -> String {
    let is_folded = !has_breaks(plain) && plain.trim().len() == plain.len();
    let mut rest = if is_folded { plain } else { &fold(plain) };
    let mut out = String::with_capacity(rest.len() + ROOM_FOR_ESCAPES);
    // The lengths of backtick runs that are known to have no partner further on.
    let mut unpaired: Vec<usize> = Vec::new();
    while let Some(at) = memchr::memchr(b'`', rest.as_bytes()) {
        escape(&rest[..at], &mut out, Urls::Linked);
        let inner = rest[at..].trim_start_matches('`');
        let ticks = rest.len() - at - inner.len();
        let closing = if unpaired.contains(&ticks) { None } else { closing_ticks(inner, ticks) };
        match closing {
            Some(end) => {
                push_code(&mut out, &inner[..end]);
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

/// Like `text`, for a place that is not the start of a line, where `1.` needs no escape.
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

/// A link that shows its own address.
pub(super) fn link_to(url: &str) -> String {
    let mut link = "[".to_owned();
    escape(url, &mut link, Urls::Plain);
    format!("{link}]({})", links::fragment(url))
}

/// Markdown that is safe in a table's cell.
pub fn cell(markdown: &str) -> String {
    let mut out = String::with_capacity(markdown.len());
    let mut is_escaped = false;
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
    let mut rewriter = Rewriter {
        from,
        folder,
        out: String::with_capacity(markdown.len() + ROOM_FOR_ESCAPES),
        link_closers: Vec::new(),
        open_emphases: Vec::new(),
        closed_emphasis: None,
    };
    inline::each_event(markdown, |event, source| rewriter.push(event, source));
    rewriter.out
}

/// Aligns the rows of a table, the first of which is its header, and adds the row of dashes.
///
/// Gives none if the padding would make it too large for a file.
pub fn table(rows: &str) -> Option<String> {
    let rows: Vec<Vec<&str>> =
        lines(rows).filter_map(|line| line.cells()).filter(|cells| !cells.is_empty()).collect();
    let Some((header, body)) = rows.split_first() else { return Some(String::new()) };
    let widths = column_widths(&rows);
    if widths.iter().sum::<usize>().saturating_mul(rows.len()) as u64 > SIZE_LIMIT {
        return None;
    }
    let dashes: Vec<String> = widths.iter().map(|width| "-".repeat(*width)).collect();
    let mut out = String::new();
    push_row(&mut out, header, &widths);
    out.push('\n');
    push_row(&mut out, &dashes, &widths);
    for row in body {
        out.push('\n');
        push_row(&mut out, row, &widths);
    }
    Some(out)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Urls {
    /// A bare web address becomes a link.
    Linked,
    Plain,
}

/// What a byte of plain text needs in Markdown.
enum Treatment {
    Keep,
    Escape,
    Drop,
    /// It is part of this bare web address, which goes in angle brackets.
    Link(Range<usize>),
}

/// Writes the events of inline Markdown back as Markdown.
struct Rewriter<'a> {
    from: &'a FilePath,
    folder: &'a FilePath,
    out: String,
    /// For each open link, what closes it.
    link_closers: Vec<String>,
    /// Where each open emphasis starts in the output.
    open_emphases: Vec<usize>,
    /// Where an emphasis starts that the previous event closed with an underscore.
    closed_emphasis: Option<usize>,
}

impl Rewriter<'_> {
    fn push(&mut self, event: Event<'_>, source: &str) {
        if let Some(start) = self.closed_emphasis.take()
            && let Event::Text(next) = &event
            && next.starts_with(char::is_alphanumeric)
        {
            self.use_asterisks(start);
        }
        match event {
            Event::Text(words) | Event::InlineHtml(words) => {
                let urls = if self.link_closers.is_empty() { Urls::Linked } else { Urls::Plain };
                escape(&words, &mut self.out, urls);
            }
            Event::Code(words) => self.out.push_str(&code(&words)),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.out.push_str("**"),
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => self.out.push_str("~~"),
            Event::Start(Tag::Emphasis) => {
                self.open_emphases.push(self.out.len());
                self.out.push('_');
            }
            Event::End(TagEnd::Emphasis) => self.close_emphasis(),
            Event::Start(Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. }) => {
                let closer = match link_type {
                    LinkType::Email => self.open_link(&format!("mailto:{dest_url}"), source),
                    _ => self.open_link(&dest_url, source),
                };
                self.link_closers.push(closer);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                self.out.push_str(&self.link_closers.pop().unwrap_or_default());
            }
            _ => {}
        }
    }

    fn close_emphasis(&mut self) {
        self.out.push('_');
        let Some(start) = self.open_emphases.pop() else { return };
        if self.out[..start].ends_with(char::is_alphanumeric) {
            self.use_asterisks(start);
        } else {
            self.closed_emphasis = Some(start);
        }
    }

    /// Changes the marks of the emphasis that ends the output. Underscores do not work in mid-word.
    fn use_asterisks(&mut self, start: usize) {
        self.out.replace_range(start..=start, "*");
        self.out.replace_range(self.out.len() - 1.., "*");
    }

    /// Writes what opens a link, and returns what closes it.
    fn open_link(&mut self, url: &str, source: &str) -> String {
        let is_nested = !self.link_closers.is_empty();
        let has_no_text = source.starts_with("[]") || source.starts_with("![]");
        match Destination::of(url, self.from) {
            Destination::Unsafe => {
                self.out.push_str("\\[");
                let mut closer = String::new();
                escape(&format!("]({url})"), &mut closer, Urls::Plain);
                closer
            }
            _ if is_nested || has_no_text => String::new(),
            destination => {
                // After a `!` the link would be an image.
                if self.out.ends_with('!') {
                    self.out.insert(self.out.len() - 1, '\\');
                }
                self.out.push('[');
                format!("]({})", destination.seen_from(self.folder))
            }
        }
    }
}

fn column_widths(rows: &[Vec<&str>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![NARROWEST_COLUMN; columns];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().clamp(*width, WIDEST_PADDING);
        }
    }
    widths
}

fn push_row(out: &mut String, cells: &[impl AsRef<str>], widths: &[usize]) {
    out.push('|');
    for (column, width) in widths.iter().enumerate() {
        let cell = cells.get(column).map_or("", AsRef::as_ref);
        out.extend([" ", cell]);
        out.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width())));
        out.push_str(" |");
    }
}

/// Writes what `code` gives, without an allocation in the usual case.
fn push_code(out: &mut String, text: &str) {
    if text.contains('`') || text.trim().len() < text.len() {
        out.push_str(&code(text));
    } else {
        out.extend(["`", text, "`"]);
    }
}

fn has_breaks(text: &str) -> bool {
    memchr::memchr3(b'\n', b'\r', b'\t', text.as_bytes()).is_some()
}

/// Where the next run of exactly this many backticks starts.
pub(super) fn closing_ticks(text: &str, ticks: usize) -> Option<usize> {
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
    // The text before `done` is written. The rest is copied a stretch at a time.
    let mut done = 0;
    let mut at = 0;
    if out.is_empty()
        && let Some(opener) = block_opener(plain)
    {
        out.extend([&plain[..opener], "\\"]);
        done = opener;
        at = opener + 1;
    }
    let marks = if has_two_spaces(plain) { &MARKS_AND_SPACE } else { &MARKS };
    while let Some(skipped) = marks.find(&plain.as_bytes()[at.min(plain.len())..]) {
        at += skipped;
        match treatment(plain, at, urls) {
            Treatment::Escape => {
                out.extend([&plain[done..at], "\\"]);
                done = at;
            }
            Treatment::Drop => {
                out.push_str(&plain[done..at]);
                done = at + 1;
            }
            Treatment::Link(url) if url.start >= done => {
                out.extend([&plain[done..url.start], "<", &plain[url.clone()], ">"]);
                done = url.end;
            }
            Treatment::Keep | Treatment::Link(_) => {}
        }
        at = done.max(at + 1);
    }
    out.push_str(&plain[done..]);
}

fn treatment(plain: &str, at: usize, urls: Urls) -> Treatment {
    let bytes = plain.as_bytes();
    let is_in_word =
        || plain[..at].ends_with(char::is_alphanumeric) && plain[at + 1..].starts_with(char::is_alphanumeric);
    match bytes[at] {
        b'\\' | b'*' | b'[' | b']' | b'<' | b'`' | b'~' | b'$' | b'|' => Treatment::Escape,
        b'_' if !is_in_word() => Treatment::Escape,
        b'&' if entity_shape(&plain[at..]).is_some() => Treatment::Escape,
        // `a@b` and `www.` would make a link of their word.
        b'@' if is_in_word() => Treatment::Escape,
        b'.' if plain[..at].ends_with("www") => Treatment::Escape,
        // A heading would take it for its closing mark.
        b'#' if at + 1 == bytes.len() => Treatment::Escape,
        b' ' if bytes.get(at + 1) == Some(&b' ') => Treatment::Drop,
        b':' if urls == Urls::Linked && plain[at..].starts_with("://") => {
            links::bare_url(plain, at).map_or(Treatment::Keep, Treatment::Link)
        }
        _ => Treatment::Keep,
    }
}

/// The offset of the mark that would start a list, a heading or a quote at the start of a line.
fn block_opener(plain: &str) -> Option<usize> {
    let digits = plain.bytes().take_while(u8::is_ascii_digit).count();
    match &plain.as_bytes()[digits..] {
        [b'.' | b')'] | [b'.' | b')', b' ', ..] if digits > 0 => Some(digits),
        [b'-' | b'+'] | [b'-' | b'+', b' ' | b'-', ..] | [b'#' | b'>', ..] if digits == 0 => Some(0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn html(markdown: &str) -> String {
        let mut options = comrak::Options::default();
        options.extension.table = true;
        options.extension.strikethrough = true;
        options.render.r#unsafe = true;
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
        let made = table(&format!("| A | B |\n| {} | 窯 |", cell(&text("a|b `c|d`")))).unwrap();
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
