//! Reading back what a user's template wrote. The built-in templates are held to the same by tests.

use comrak::nodes::NodeValue;
use comrak::{Arena, Options};

use crate::finding::Place;
use crate::path::FilePath;
use crate::template::links::LinkChecker;

/// Looks up each link of a Markdown page. `first_line` is the number that its first line has in the file.
pub(super) fn links(page: &str, output: &FilePath, first_line: usize, checker: &mut LinkChecker<'_>) {
    if !output.is_markdown() || !(page.contains("](") || page.contains("]:")) {
        return;
    }
    let (arena, mut options) = (Arena::new(), Options::default());
    (options.extension.table, options.extension.footnotes) = (true, true);
    for node in comrak::parse_document(&arena, page, &options).descendants() {
        let data = node.data();
        if let NodeValue::Link(link) | NodeValue::Image(link) = &data.value {
            checker.url(
                &link.url,
                Place::Line(output.clone(), first_line + data.sourcepos.start.line.saturating_sub(1)),
            );
        }
    }
}
