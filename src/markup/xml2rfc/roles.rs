//! What each element of xml2rfc is to a reader.

use super::{Open, TOP_DEPTH};
use crate::config::BuiltInExclusion;
use crate::markup::compose::Role;
use crate::markup::html::Attributes;
use crate::markup::{BlockKind, CellSpan, MarkKind, Numbering};

/// `open` are the elements around it, outermost first.
pub(super) fn role(name: &str, attributes: &Attributes<'_>, open: &[Open<'_>]) -> Role {
    let parent = open.last().map_or("", |parent| parent.name);
    let cell = |kind| Role::Cell(kind, CellSpan::parse(attributes.get("rowspan"), attributes.get("colspan")));
    match (name, parent) {
        _ if is_section(name) || name == "abstract" => Role::Section,
        ("name", _) if is_section(parent) => Role::Heading(TOP_DEPTH),
        ("title", "front") => Role::Title,
        ("toc", _) => Role::Hidden(BuiltInExclusion::Heading),
        ("boilerplate", _) => Role::Division,
        // Even in the front, where it may bring the abstract.
        ("xi:include", _) => Role::Inline,
        (_, "front") | ("author", _) => Role::Hidden(BuiltInExclusion::FrontMatter),
        ("reference" | "referencegroup", _) => Role::Hidden(BuiltInExclusion::Markup),
        ("cref", _) => Role::Hidden(BuiltInExclusion::Comment),
        ("t", "list") if list_style(open) == "hanging" => Role::Container(BlockKind::Definition),
        ("t", "list") | ("li", _) => Role::Container(BlockKind::Item),
        ("list", _) => match attributes.get("style").unwrap_or_else(|| list_style(open)) {
            "hanging" => Role::Division,
            "symbols" | "empty" => Role::Container(BlockKind::List(Numbering::Unnumbered)),
            _ => Role::Container(BlockKind::List(Numbering::From(1))),
        },
        ("ul", _) => Role::Container(BlockKind::List(Numbering::Unnumbered)),
        ("ol", _) => Role::Container(BlockKind::List(Numbering::starting_at(attributes.get("start")))),
        ("dt", _) => Role::Term,
        ("dd", _) => Role::Container(BlockKind::Definition),
        ("blockquote" | "aside", _) => Role::Container(BlockKind::Quote),
        ("table" | "texttable", _) => Role::Container(BlockKind::Table),
        ("tr", _) => Role::Container(BlockKind::Row),
        ("th" | "ttcol", _) => cell(BlockKind::HeaderCell),
        ("td" | "c", _) => cell(BlockKind::Cell),
        ("artwork" | "sourcecode", _) => Role::Preformatted,
        ("tt", _) => Role::Marked(MarkKind::Code),
        ("spanx", _) if attributes.get("style") == Some("verb") => Role::Marked(MarkKind::Code),
        ("em" | "spanx", _) => Role::Marked(MarkKind::Emphasis),
        ("strong", _) => Role::Marked(MarkKind::Strong),
        ("xref" | "relref", _) => cross_reference(attributes),
        ("eref", _) => {
            let target = attributes.text("target").unwrap_or_default();
            Role::Reference { name: target.clone(), target: target.into() }
        }
        (
            "t" | "name" | "dl" | "figure" | "preamble" | "postamble" | "rfc" | "front" | "middle" | "back",
            _,
        ) => Role::Division,
        _ => Role::Inline,
    }
}

/// Whether the element has a title of its own, and a place in the numbering.
pub(super) fn is_section(name: &str) -> bool {
    matches!(name, "section" | "appendix" | "references" | "note")
}

/// A list without a style has that of the list around it.
fn list_style<'a>(open: &[Open<'a>]) -> &'a str {
    let lists = open.iter().rev().filter(|open| open.name == "list");
    lists.filter_map(|list| list.attributes.get("style")).next().unwrap_or("empty")
}

/// It shows its target and not the target's number, so that renumbering is no change.
fn cross_reference(attributes: &Attributes<'_>) -> Role {
    let target = attributes.text("target").unwrap_or_default();
    match attributes.text("section") {
        Some(section) => Role::Reference {
            name: format!("Section {section} of [{target}]"),
            target: format!("#{target}-{section}").into(),
        },
        None => Role::Reference { name: format!("[{target}]"), target: format!("#{target}").into() },
    }
}
