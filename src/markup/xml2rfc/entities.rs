//! The entities that a document declares. No DTD is fetched, so HTML's stand in for those of the usual one.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use crate::base::finding::Result;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Composer, Content, Inlines, Notation, Span, closer_of, entity};
use crate::markup::mapped::MappedText;

/// A comment, or an entity with its name, the word that makes it external, and its value or its last address.
static DECLARATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let quoted = r#"("[^"]*"|'[^']*')"#;
    Regex::new(&format!(r"(?s)<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+(SYSTEM|PUBLIC)?(?:\s*{quoted})+")).ok()
});
/// What xml2rfc defines besides HTML's.
const BUILT_IN: [(&str, &str); 3] = [("&nbhy;", "-"), ("&zwsp;", ""), ("&wj;", "")];

/// The address of each external entity. Internal ones are the composer's definitions.
#[derive(Default)]
pub(super) struct Entities(HashMap<String, String>);

/// References, and the tags that an entity's value may hold.
struct References;

impl Entities {
    pub fn declare(&mut self, doctype: &str, composer: &mut Composer<'_>) {
        composer.hide(composer.range_of(doctype), BuiltInExclusion::Markup);
        for found in DECLARATION.iter().flat_map(|pattern| pattern.captures_iter(doctype)) {
            let Some((name, quoted)) = found.get(1).zip(found.get(3)) else { continue };
            let value = &quoted.as_str()[1..quoted.len() - 1];
            if found.get(2).is_some() {
                self.0.insert(format!("&{};", name.as_str()), value.to_owned());
            } else {
                composer.define(name.as_str(), value);
            }
        }
    }

    pub fn file_of(&self, reference: &str) -> Option<&str> {
        self.0.get(reference).map(String::as_str)
    }
}

/// Writes text of the source that may have references. One that nothing defines stays as it is written.
pub(super) fn write(text: &str, start: usize, composer: &mut Composer<'_>) -> Result<()> {
    let mut passage = MappedText::default();
    passage.copy(text, start);
    Inlines::new(&References, &passage).write_all(composer)
}

impl Notation for References {
    fn is_special(&self, byte: u8) -> bool {
        matches!(byte, b'&' | b'<')
    }

    fn span_at(&self, text: &str, at: usize) -> Option<Span> {
        let onward = &text[at..];
        if onward.starts_with('<') {
            return Some(Span::respelt(at..closer_of(text, at, ">", |_| true)? + 1, ""));
        }
        let built_in = BUILT_IN.iter().find(|(name, _)| onward.starts_with(name));
        if let Some((length, text)) =
            built_in.map(|(name, text)| (name.len(), (*text).to_owned())).or_else(|| entity(onward))
        {
            return Some(Span::respelt(at..at + length, text));
        }
        let end = closer_of(text, at, ";", |_| true)?;
        Some(Span::between(at..end + 1, 1, 1, Content::Reference(text[at + 1..end].to_owned())))
    }
}
