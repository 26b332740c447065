//! Markdown as HTML that runs nothing and loads nothing.

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use super::escape;
use super::marks::is_mark;
use crate::document::lines::plain_lines;
use crate::document::markdown::tag::{Closed, Form, Role, Tag};
use crate::path::FilePath;
use crate::template::links::Destination;

struct Cleaner<'a> {
    /// What a heading's id starts with. Without it, links within the text lead nowhere and are dropped.
    id_prefix: Option<&'a str>,
    closed: Closed<'a>,
    open_tables: usize,
    /// Whether this is text from inside an HTML block, which is not looked into again.
    is_nested: bool,
}

/// A document, in parts that each start with a heading.
pub(super) fn document(markdown: &str, id_prefix: &str) -> Vec<String> {
    let mut cleaner = Cleaner {
        id_prefix: Some(id_prefix),
        closed: Closed::in_document(markdown),
        open_tables: 0,
        is_nested: false,
    };
    let (arena, options) = (Arena::new(), cleaner.options());
    let mut parts = vec![String::new()];
    for block in comrak::parse_document(&arena, markdown, &options).children() {
        if matches!(block.data().value, NodeValue::Heading(_)) && cleaner.open_tables == 0 {
            parts.push(String::new());
        }
        cleaner.clean(block);
        if let Some(part) = parts.last_mut() {
            // Writing to a string cannot fail.
            let _ = comrak::format_html(block, &options, part);
        }
    }
    parts.last_mut().into_iter().for_each(|last| last.push_str(&"</table>".repeat(cleaner.open_tables)));
    parts.retain(|part| !part.trim().is_empty());
    parts
}

/// One paragraph of Markdown whose raw HTML is escaped already, without its `<p>`.
pub(super) fn inline(markdown: &str) -> String {
    let html = Cleaner { id_prefix: None, closed: Closed::in_document(""), open_tables: 0, is_nested: true }
        .render(markdown);
    html.trim().trim_start_matches("<p>").trim_end_matches("</p>").to_owned()
}

impl Cleaner<'_> {
    fn options(&self) -> Options<'static> {
        let mut options = Options::default();
        let extension = &mut options.extension;
        (extension.table, extension.strikethrough, extension.alerts, extension.description_lists) =
            (true, true, true, true);
        (extension.footnotes, extension.tasklist) = (true, true);
        extension.header_id_prefix = self.id_prefix.map(str::to_owned);
        extension.header_id_prefix_in_href = true;
        options.parse.leave_footnote_definitions = true;
        options.render.escape = true;
        options
    }

    fn render(&mut self, markdown: &str) -> String {
        let (arena, options, mut html) = (Arena::new(), self.options(), String::new());
        let root = comrak::parse_document(&arena, markdown, &options);
        self.clean(root);
        let _ = comrak::format_html(root, &options, &mut html);
        html
    }

    fn clean(&mut self, root: Node<'_>) {
        for node in root.descendants() {
            let mut data = node.data_mut();
            data.value = match &mut data.value {
                NodeValue::HtmlBlock(block) if !self.is_nested => {
                    NodeValue::Raw(self.html(&block.literal, Self::prose))
                }
                NodeValue::HtmlInline(html) => NodeValue::Raw(self.html(html, |_, text| escape(text))),
                // Rendered in place, a footnote needs none of the list that comrak would open for it.
                NodeValue::FootnoteDefinition(_) => NodeValue::BlockQuote,
                NodeValue::FootnoteReference(note) => {
                    NodeValue::Raw(format!("<sup>{}</sup>", escape(&note.name)))
                }
                // An empty tag shows its children and nothing else.
                NodeValue::Image(_) => NodeValue::EscapedTag(""),
                NodeValue::Link(link) => match (
                    link.url.strip_prefix('#').zip(self.id_prefix),
                    Destination::of(&link.url, &FilePath::default()),
                ) {
                    (Some((anchor, prefix)), _) => {
                        link.url = format!("#{prefix}{anchor}");
                        continue;
                    }
                    (None, Destination::Web(_)) => {
                        link.url.retain(|c| !is_mark(c));
                        continue;
                    }
                    _ => NodeValue::EscapedTag(""),
                },
                _ => continue,
            };
        }
    }

    /// Keeps the tags that give structure, without their attributes, and hands what lies between to `show`.
    fn html(&mut self, html: &str, show: fn(&mut Self, &str) -> String) -> String {
        if html.trim_start().starts_with("<!--") {
            return if html.contains(is_mark) {
                format!("<span class=\"comment\">{}</span>", escape(html))
            } else {
                String::new()
            };
        }
        let (mut out, mut done) = (String::new(), 0);
        for (at, _) in html.match_indices('<') {
            let Some(tag) = Tag::parse(&html[at..])
                .filter(|tag| at >= done && tag.is_markup(&self.closed) && tag.role() != Role::Hidden)
            else {
                continue;
            };
            if tag.role() == Role::Inline && !tag.is_component() && html.len() > tag.len {
                continue;
            }
            out.push_str(&show(self, &html[done..at]));
            out.push_str(&self.kept(tag));
            done = at + tag.len;
        }
        out + &show(self, &html[done..])
    }

    fn kept(&mut self, tag: Tag<'_>) -> String {
        let name = match (tag.role(), tag.form) {
            (Role::Table, Form::Open) => {
                self.open_tables += 1;
                "table"
            }
            (Role::Table, Form::Close) if self.open_tables > 0 => {
                self.open_tables -= 1;
                "table"
            }
            (Role::Row, _) if self.open_tables > 0 => "tr",
            (Role::Cell, _) if self.open_tables > 0 => "td",
            (Role::HeaderCell, _) if self.open_tables > 0 => "th",
            (Role::List, _) => "ul",
            (Role::Item, _) => "li",
            (Role::LineBreak, _) => "br",
            (Role::Code, _) => return "`".to_owned(),
            _ => return String::new(),
        };
        format!("<{}{name}>", if tag.form == Form::Close { "/" } else { "" })
    }

    fn prose(&mut self, text: &str) -> String {
        if text.trim().is_empty() {
            return String::new();
        }
        // The zero-width space keeps a tag at the start of a line from opening another HTML block.
        let lines = plain_lines(text)
            .map(|(_, line)| line.trim_start())
            .flat_map(|line| [if line.starts_with('<') { "\u{200B}" } else { "" }, line, "\n"]);
        let markdown: String = lines.collect();
        let was_nested = std::mem::replace(&mut self.is_nested, true);
        let html = self.render(&markdown);
        self.is_nested = was_nested;
        html
    }
}
