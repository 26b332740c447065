//! Markdown, such as notes and the texts of checks, as HTML that runs nothing and loads nothing.

use comrak::nodes::NodeValue;
use comrak::{Arena, Options};

use super::escape;
use crate::base::path::FilePath;
use crate::render::template::links::Destination;

/// One paragraph of Markdown without its `<p>`. Raw HTML in it is shown as text.
pub(super) fn inline(markdown: &str) -> String {
    render(markdown, &options()).trim().trim_start_matches("<p>").trim_end_matches("</p>").to_owned()
}

/// A whole page, which may have tables.
pub(super) fn document(markdown: &str) -> String {
    let mut options = options();
    options.extension.table = true;
    render(markdown, &options)
}

fn render(markdown: &str, options: &Options<'_>) -> String {
    let arena = Arena::new();
    let root = comrak::parse_document(&arena, markdown, options);
    for node in root.descendants() {
        disarm(&mut node.data_mut().value);
    }
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = comrak::format_html(root, options, &mut html);
    html
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.strikethrough = true;
    options.render.escape = true;
    options
}

fn disarm(node: &mut NodeValue) {
    /// An empty tag shows its children and nothing else.
    const ONLY_TEXT: NodeValue = NodeValue::EscapedTag("");
    match node {
        NodeValue::HtmlInline(html) => *node = NodeValue::Raw(escape(html)),
        NodeValue::Image(_) => *node = ONLY_TEXT,
        NodeValue::Link(link) if !is_on_the_web(&link.url) => *node = ONLY_TEXT,
        _ => {}
    }
}

fn is_on_the_web(url: &str) -> bool {
    matches!(Destination::of(url, &FilePath::default()), Destination::Web(_))
}
