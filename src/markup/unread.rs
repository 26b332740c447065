//! The markup that no reader turns into words or marks. All of it is watched, but for what is known to be formatting.
//!
//! So an unknown attribute, the name of a directive or the words of a drawing cannot change unseen. Ledgers hold
//! digests of these words, so how they are made is part of the format.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::entities::decoded;
use super::html::Attributes;
use super::{Aside, Block, BlockIndex, Document};
use crate::base::text::{code_tokens, fold, is_within, words};
use crate::config::{BuiltInExclusion, Syntax};

/// One piece of markup, in a form that a formatter leaves as it is.
pub struct Unread {
    pub source: Range<usize>,
    pub words: String,
    pub role: UnreadRole,
}

#[derive(PartialEq, Eq)]
pub enum UnreadRole {
    Markup,
    /// It links to this target, for which its reader makes no mark.
    Link(String),
    /// A line of the front matter other than the status, such as a date.
    Housekeeping,
}

/// The blocks, the marks or the front matter say all that these do.
#[rustfmt::skip]
const PLAIN_TAGS: &[&str] = &[
    "a", "article", "b", "back", "bcp14", "blockquote", "body", "br", "c", "cite", "code", "col", "colgroup", "dd", "dfn",
    "div", "dl", "dt", "em", "eref", "front", "h1", "h2", "h3", "h4", "h5", "h6", "head", "hr", "i", "img", "kbd", "li",
    "list", "main", "middle", "name", "nobr", "ol", "p", "pre", "samp", "section", "span", "spanx", "strong", "t",
    "table", "tbody", "td", "tfoot", "th", "thead", "tr", "tt", "ttcol", "ul", "var", "vspace", "wbr", "xref",
];
/// Neither they nor their attributes are seen: an index entry, a comment, and what belongs to the page as a whole.
const UNSEEN_TAGS: [&str; 9] = ["cref", "html", "iref", "link", "meta", "nav", "rfc", "script", "style"];
/// Ids, numbers and styles, and the targets that are marks already.
#[rustfmt::skip]
const PLAIN_ATTRIBUTES: &[&str] = &[
    "align", "alt", "anchor", "border", "class", "derivedcontent", "derivedcounter", "format", "hangindent", "height",
    "href", "id", "indent", "keepwithnext", "markdown", "name", "newline", "numbered", "pn", "rel", "slugifiedname",
    "spacing", "start", "style", "target", "toc", "valign", "width",
];
/// A class or a style with one of these hides or strikes its words.
const HIDING: [&str; 4] = ["display:none", "hidden", "line-through", "strike"];
/// In bytes. A quote that is not closed within them opens no string.
const LONGEST_VALUE: usize = 2_000;
/// In characters. A digest stands for a longer definition, since one may be used very often.
const LONGEST_DEFINITION: usize = 200;

/// In AsciiDoc and reStructuredText: an item's number, an id, a class, an index entry, a table of contents, and a
/// definition that counts where it is used.
static FORMATTING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let patterns = [
        r"\(?\w{1,4}[.)]",
        r"\[\[.*\]\]|\[[#.%][^\],]*\]\W*|anchor:.*|\(\(\(.*|indexterm:.*|toc::.*",
        r"\.\. +(_[^_].*|\[\S+\]|\|[^|]+\| +(replace|unicode)::.*)",
        r"\.\. +(index|contents|sectnum|highlight|class|rst-class)::.*|:(class|name):[^\n]*",
    ];
    Regex::new(&format!(r"(?s)^({})$", patterns.join("|"))).ok()
});

struct Gatherer<'a> {
    document: &'a Document,
    /// reStructuredText's targets, footnotes and citations, by their names in lower case.
    targets: HashMap<String, String>,
    /// xml2rfc's `<reference>`s, by their anchors.
    references: HashMap<&'a str, String>,
}

impl Document {
    /// In the order of the source.
    pub fn unread(&self) -> &[Unread] {
        self.unread.get_or_init(|| {
            let mut gatherer =
                Gatherer { document: self, targets: HashMap::default(), references: HashMap::default() };
            match self.syntax {
                Syntax::Rst => gatherer.targets = rst_targets(self),
                Syntax::Xml2rfc => gatherer.references = bibliography(self),
                _ => {}
            }
            let mut all = Vec::new();
            for aside in &self.asides {
                gatherer.add(aside, &mut all);
            }
            all
        })
    }

    /// What stands in some bytes of a block's text or at their end, each with its offset in that text.
    pub fn unread_in(
        &self,
        block: BlockIndex,
        bytes: &Range<usize>,
    ) -> impl Iterator<Item = (usize, &Unread)> + use<'_> {
        let Block { source, text, .. } = &self.blocks[block];
        let offset_of = move |unread: &Unread| {
            self.text_from(unread.source.start..unread.source.start).start.clamp(text.start, text.end)
                - text.start
        };
        let onward =
            &self.unread()[self.unread().partition_point(|unread| unread.source.start < source.start)..];
        let within = &onward[..onward.partition_point(|unread| unread.source.start < source.end)];
        let onward = &within[within.partition_point(|unread| offset_of(unread) < bytes.start)..];
        onward[..onward.partition_point(|unread| offset_of(unread) <= bytes.end)]
            .iter()
            .map(move |unread| (offset_of(unread), unread))
    }

    fn is_component(&self, source: &Range<usize>) -> bool {
        let onward = &self.components[self.components.partition_point(|other| other.start < source.start)..];
        onward.first().is_some_and(|first| first.start < source.end)
    }
}

impl Gatherer<'_> {
    fn add(&self, Aside { source, reason, .. }: &Aside, all: &mut Vec<Unread>) {
        let document = self.document;
        let written = document.source.text()[source.clone()].trim();
        let (words, role) = match (reason, document.syntax) {
            (BuiltInExclusion::FrontMatter, _) if !document.is_component(source) => {
                return all.extend(written.lines().filter_map(|line| self.metadata(line)));
            }
            (BuiltInExclusion::Markup, Syntax::Asciidoc) if self.is_in_header(source.start) => {
                return all.extend(self.metadata(written));
            }
            (BuiltInExclusion::Markup, Syntax::Asciidoc) => (self.of_asciidoc(written), UnreadRole::Markup),
            (BuiltInExclusion::Markup, Syntax::Rst) => self.of_rst(written),
            _ if document.is_component(source) => (without_layout(written), UnreadRole::Markup),
            (BuiltInExclusion::Markup, _)
                if written.starts_with('<') && !is_within(&document.furniture, source.start) =>
            {
                (self.of_tag(written), UnreadRole::Markup)
            }
            // CommonMark's own markup is all understood, and plain text has only its page headers.
            (_, Syntax::Markdown | Syntax::Text) => return,
            (BuiltInExclusion::Markup, _) => (if_worded(written), UnreadRole::Markup),
            _ => return,
        };
        if !words.is_empty() || role != UnreadRole::Markup {
            all.push(Unread { source: source.clone(), words, role });
        }
    }

    /// `Status: Draft`, `status = "draft"`, `:status: draft`, or another such line.
    fn metadata(&self, line: &str) -> Option<Unread> {
        let is_status = words(line).next()?.eq_ignore_ascii_case("status");
        let start = self.document.source.offset_of(line);
        let role = if is_status { UnreadRole::Markup } else { UnreadRole::Housekeeping };
        Some(Unread { source: start..start + line.len(), words: without_layout(line), role })
    }

    /// Whether an attribute is set here, directly below the document's title or above it.
    fn is_in_header(&self, offset: usize) -> bool {
        let (before, onward) = self.document.source.text().split_at(offset);
        let title = self.document.sections.first().filter(|first| first.depth == 1);
        let is_below = |title: usize| before.get(title..).is_none_or(|between| !between.contains("\n\n"));
        onward.starts_with(':') && title.is_some_and(|title| is_below(title.start))
    }

    fn of_tag(&self, tag: &str) -> String {
        let named = tag.trim_start_matches(['<', '/']);
        let (name, rest) = named.split_at(named.find([' ', '\t', '\n', '/', '>']).unwrap_or(named.len()));
        let name = name.to_ascii_lowercase();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || UNSEEN_TAGS.contains(&&*name) {
            return String::new();
        }
        let (attributes, inner) = Attributes::parse(rest);
        let mut parts: Vec<String> =
            attributes.iter().filter_map(|(key, value)| attribute(&name, key, value)).collect();
        parts.sort_unstable();
        if !PLAIN_TAGS.contains(&&*name) {
            parts.insert(0, if tag.starts_with("</") { format!("/{name}") } else { name });
        }
        parts.extend(attributes.get("target").and_then(|target| self.references.get(target)).cloned());
        // An element that is hidden whole, such as a `<template>`.
        parts.push(if_worded(inner));
        match parts.join(" ").trim() {
            "" => String::new(),
            parts => format!("<{parts}>"),
        }
    }

    /// With the value of each attribute that it names.
    fn of_asciidoc(&self, written: &str) -> String {
        let names = written.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let values = names.filter_map(|name| self.document.definition(&name.to_lowercase()));
        values.fold(unless_formatting(written), |words, value| format!("{words} {}", abridged(value)))
    }

    /// With the text of the target or the footnote that it names.
    fn of_rst(&self, written: &str) -> (String, UnreadRole) {
        let source = &self.document.source;
        let before = &source.text()[..source.offset_of(written)];
        let name = match written.strip_suffix('_') {
            Some("`") => before.rsplit('`').next(),
            Some("") => before.rsplit(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next(),
            Some(bracketed) if bracketed.starts_with('[') => Some(bracketed),
            _ => None,
        };
        if let Some(name) = name {
            // `words <name_>`_ stands for name_.
            let name = name.strip_suffix("_>").and_then(|rest| rest.rsplit('<').next()).unwrap_or(name);
            let name = fold(name).to_lowercase();
            return match self.targets.get(&name) {
                Some(text) if name.starts_with('[') => (text.clone(), UnreadRole::Markup),
                Some(address) => (format!("<{address}>"), UnreadRole::Link(address.clone())),
                None => (String::new(), UnreadRole::Link(format!("#{name}"))),
            };
        }
        let target = match written.strip_suffix('`').and_then(|role| role.split_once(":`")) {
            Some((":ref" | ":numref", label)) => Some(format!("#{label}")),
            Some((":doc", name)) => Some(format!("{name}.rst")),
            _ => None,
        };
        (unless_formatting(written), target.map_or(UnreadRole::Markup, UnreadRole::Link))
    }
}

fn attribute(tag: &str, key: &str, value: &str) -> Option<String> {
    let key = key.to_ascii_lowercase();
    let is_plain = match &*key {
        "class" | "style" => !hides(value),
        "src" => tag == "img",
        "title" | "hangtext" => matches!(tag, "section" | "appendix" | "t"),
        key => PLAIN_ATTRIBUTES.contains(&key),
    };
    (!is_plain).then(|| format!("{key}=\"{}\"", fold(&decoded(value))))
}

fn hides(styles: &str) -> bool {
    let styles = styles.replace(' ', "");
    HIDING.iter().any(|hiding| styles.contains(hiding))
}

fn unless_formatting(written: &str) -> String {
    let words = if_worded(written);
    let is_formatting = || FORMATTING.as_ref().is_some_and(|formatting| formatting.is_match(written));
    if words.is_empty() || (is_formatting() && !hides(written)) { String::new() } else { words }
}

/// Signs alone, such as those of emphasis or of a table, say nothing that the blocks do not.
fn if_worded(written: &str) -> String {
    if written.contains(char::is_alphanumeric) { fold(written) } else { String::new() }
}

/// A formatter may wrap a tag or front matter, and change its quotes and its last commas.
fn without_layout(written: &str) -> String {
    let mut tokens: Vec<&str> = Vec::new();
    for token in code_tokens(written, LONGEST_VALUE).filter(|token| !token.trim().is_empty()) {
        if matches!(token, ")" | "]" | "}") {
            tokens.pop_if(|last| *last == ",");
        }
        let content = token.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\'']));
        tokens.extend(code_tokens(content.unwrap_or(token), 0).filter(|inner| !inner.trim().is_empty()));
    }
    tokens.join(" ")
}

/// Footnotes without a name, such as `[#]`, share one entry.
fn rst_targets(document: &Document) -> HashMap<String, String> {
    let mut targets = HashMap::<String, String>::default();
    for Aside { source, .. } in
        document.asides.iter().filter(|aside| aside.reason == BuiltInExclusion::Markup)
    {
        let Some(explicit) = document.source.text()[source.clone()].strip_prefix(".. ").map(str::trim) else {
            continue;
        };
        let (name, text) = if let Some((name, address)) =
            explicit.strip_prefix('_').and_then(|rest| rest.split_once(':'))
        {
            (name.trim_matches('`'), address.split_whitespace().collect())
        } else if explicit.starts_with('[') {
            let inset = BlockIndex::from(
                document.blocks.raw.partition_point(|block| block.source.start < source.start),
            );
            let end = document.blocks.get(inset).map_or(source.end, |inset| inset.source.end.max(source.end));
            (explicit, fold(&document.source.text()[source.end..end]))
        } else {
            continue;
        };
        if !text.is_empty() {
            targets.entry(fold(name).to_lowercase()).or_default().push_str(&text);
        }
    }
    targets.into_iter().map(|(name, text)| (name, abridged(&text))).collect()
}

fn bibliography(document: &Document) -> HashMap<&str, String> {
    let written = document.directions.ids.iter().map(|(source, id)| (&**id, &document.source.text()[source]));
    let entries = written
        .filter(|(_, element)| element.starts_with("<reference ") || element.starts_with("<referencegroup"));
    entries.map(|(id, element)| (id, abridged(&without_layout(element)))).collect()
}

/// A definition as it stands at each of its uses.
pub fn abridged(definition: &str) -> String {
    match definition.char_indices().nth(LONGEST_DEFINITION) {
        Some((cut, _)) => format!("{}… {}", &definition[..cut], crate::base::Digest::of([definition])),
        None => definition.to_owned(),
    }
}
