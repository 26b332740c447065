//! The blocks of Bikeshed that are data for it, and are not shown.

use super::tag::Tag;
use super::{Dialect, Reader};
use crate::config::BuiltInExclusion;
use crate::markup::Closure;

const DATA_CLASSES: [&str; 8] = [
    "metadata",
    "anchors",
    "link-defaults",
    "ignored-specs",
    "biblio",
    "include",
    "include-code",
    "include-raw",
];

impl Reader<'_> {
    /// Returns the offset past the block, if the tag opens one.
    pub(super) fn data_block(&mut self, tag: &Tag<'_>) -> Option<usize> {
        if self.dialect != Dialect::Bikeshed || !matches!(&*tag.name, "pre" | "xmp") {
            return None;
        }
        let class = tag.attributes.classes().find(|class| DATA_CLASSES.contains(class))?;
        let (end_tag, closure) = match tag.end_tag_in(self.text) {
            Some(end_tag) => (end_tag, Closure::Closed),
            None => (self.text.len()..self.text.len(), Closure::Unclosed),
        };
        let whole = tag.source.start..end_tag.end;
        let composer = &mut self.tree.composer;
        composer.end_paragraph();
        composer.hide_with(whole.clone(), BuiltInExclusion::FrontMatter, closure);
        if class.starts_with("include") {
            composer.directive(whole.clone());
        }
        let entries =
            self.text[tag.source.end..end_tag.start].lines().filter_map(|line| line.split_once(':'));
        for (key, value) in entries {
            match (class, key.trim().to_lowercase().as_str()) {
                ("metadata", "title") => composer.set_title(value),
                ("metadata", "text macro") => {
                    let (name, value) = value.trim().split_once(' ').unwrap_or((value.trim(), ""));
                    composer.define(name, value);
                }
                ("include", "path") => composer.include(value, whole.clone()),
                _ => {}
            }
        }
        Some(whole.end)
    }
}
