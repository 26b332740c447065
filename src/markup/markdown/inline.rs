//! Short pieces of inline Markdown as plain text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use crate::base::text::fold;

/// Calls `visit` with each inline event of the text, and the Markdown that it came from.
pub fn each_event(markdown: &str, mut visit: impl FnMut(Event<'_>, &str)) {
    if !markdown.contains(['*', '_', '~', '`', '[', '<', '&', '\\']) {
        return visit(Event::Text(fold(markdown).into()), "");
    }
    // After this opener and on one line, nothing in the text can start a block.
    const OPENER: &str = "x ";
    let line = format!("{OPENER}{}", fold(markdown));
    let parser = Parser::new_ext(&line, Options::ENABLE_STRIKETHROUGH).into_offset_iter();
    for (event, range) in TextMergeWithOffset::new(parser) {
        match event {
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
            Event::Text(text) if range.start == 0 => {
                visit(Event::Text(text.get(OPENER.len()..).unwrap_or("").into()), "")
            }
            event => visit(event, &line[range]),
        }
    }
}

/// The words that a reader sees, without emphasis, links and struck words. Code spans keep their backticks.
pub fn plain(markdown: &str) -> String {
    let mut text = String::new();
    let mut struck = 0_usize;
    each_event(markdown, |event, _| match event {
        Event::Start(Tag::Strikethrough) => struck += 1,
        Event::End(TagEnd::Strikethrough) => struck -= 1,
        _ if struck > 0 => {}
        Event::Code(code) => text.push_str(&code_span(&code)),
        Event::InlineHtml(html) if html.starts_with("<!--") || html.starts_with("<br") => text.push(' '),
        Event::Text(words) | Event::InlineHtml(words) => text.push_str(&words),
        _ => {}
    });
    fold(&text)
}

/// The destinations of the text's links and images.
pub fn links(markdown: &str) -> Vec<String> {
    let mut found = Vec::new();
    if markdown.contains("](") {
        each_event(markdown, |event, _| {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                found.push(dest_url.into_string());
            }
        });
    }
    found
}

/// The code between the fewest backticks that can hold it.
pub fn code_span(code: &str) -> String {
    if !code.contains('`') && !code.starts_with(' ') {
        return ["`", code, "`"].concat();
    }
    let (open, close) = code_delimiters(code);
    [open.as_str(), code, &close].concat()
}

pub(super) fn code_delimiters(code: &str) -> (String, String) {
    let runs: Vec<usize> = code.split(|c| c != '`').map(str::len).filter(|length| *length > 0).collect();
    let ticks = "`".repeat((1..).find(|length| !runs.contains(length)).unwrap_or(1));
    let is_padded = code.starts_with('`')
        || code.ends_with('`')
        || (code.starts_with(' ') && code.ends_with(' ') && !code.trim().is_empty());
    if is_padded { (format!("{ticks} "), format!(" {ticks}")) } else { (ticks.clone(), ticks) }
}
