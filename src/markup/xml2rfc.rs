//! The XML of RFCs and Internet-Drafts, in versions 2 (RFC 7749) and 3 (RFC 7991).

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use quick_xml::events::Event;
use regex::Regex;

use super::compose::{Composer, Content, Element, Inlines, Notation, Role, Span, closer_of};
use super::entities::entity;
use super::html::Attributes;
use super::mapped::MappedText;
use super::{BlockKind, CellSpan, Closure, Document, Included, Inheritance, MarkKind, Numbering, Numerals};
use crate::base::Text;
use crate::base::finding::{Refusal, Result, Source};
use crate::base::text::boundary_up_to;
use crate::config::BuiltInExclusion;

/// The first level is the title's.
const TOP_DEPTH: usize = 2;

struct Xml2rfcReader<'a> {
    composer: Composer<'a>,
    entities: Entities,
    numbers: Numbers,
    /// Outermost first.
    open: Vec<Open<'a>>,
}

struct Open<'a> {
    name: &'a str,
    attributes: Attributes<'a>,
    start: usize,
    /// The composer's depth outside it.
    outside: usize,
    /// Of a `texttable`.
    columns: usize,
    cells: usize,
}

/// The name of the first element, if the text is XML.
pub fn root_of(text: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().as_ref().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub(super) fn read(source: &Arc<Source>, inheritance: &Inheritance) -> Result<Document> {
    let text = source.text();
    let offset = |position: u64| boundary_up_to(text, position as usize);
    let malformed = |at: usize, cause: &dyn std::fmt::Display| {
        Refusal::at(
            source.place(at..at),
            format!("the XML is malformed: {cause}"),
            "correct it here; `xmllint` names every such fault",
        )
    };
    let mut reader = Xml2rfcReader {
        composer: Composer::new(source, inheritance),
        entities: Entities::default(),
        numbers: Numbers::default(),
        open: Vec::new(),
    };
    let mut xml = quick_xml::Reader::from_str(text);
    loop {
        let start = offset(xml.buffer_position());
        let event = xml.read_event().map_err(|error| malformed(offset(xml.error_position()), &error))?;
        let range = start..offset(xml.buffer_position());
        let written = &text[range.clone()];
        match event {
            Event::Start(_) => reader.start(written)?,
            Event::End(_) => reader.end(range),
            Event::Empty(_) => {
                reader.start(written)?;
                reader.end(range.end..range.end);
            }
            Event::Text(_) => reader.composer.words(written, start),
            Event::CData(_) => {
                let inner = written.get("<![CDATA[".len()..written.len() - "]]>".len()).unwrap_or(written);
                reader.composer.words(inner, source.offset_of(inner));
            }
            Event::GeneralRef(_) => reader.reference(written)?,
            Event::Comment(_) => reader.composer.hide(range, BuiltInExclusion::Comment),
            Event::DocType(_) => reader.entities.declare(written, &mut reader.composer),
            Event::PI(_) | Event::Decl(_) => reader.instruction(written),
            Event::Eof => break,
        }
    }
    match reader.open.last() {
        Some(Open { name, start, .. }) => {
            Err(malformed(*start, &format_args!("this <{name}> is never closed")))
        }
        None => Ok(reader.composer.finish()),
    }
}

impl<'a> Xml2rfcReader<'a> {
    fn start(&mut self, tag: &'a str) -> Result<()> {
        let source = self.composer.range_of(tag);
        let named = tag.trim_start_matches('<');
        let (name, rest) = named.split_at(named.find([' ', '\t', '\n', '/', '>']).unwrap_or(named.len()));
        let attributes = Attributes::parse(rest).0;
        self.arrange_table(name, source.start)?;
        let role = role(name, &attributes, &self.open);
        let is_heading = matches!(role, Role::Heading(_));
        if let (Role::Container(BlockKind::Definition), Some(term)) = (&role, attributes.get("hangText")) {
            self.attribute_as(Role::Term, term, source.clone())?;
        }
        let element = Element { id: attributes.get("anchor").map(Text::from), ..Element::from(role) };
        let outside = self.composer.open(element, source.clone())?;
        match name {
            "middle" | "back" => self.numbers.enter_part(name),
            _ if is_section(name) => {
                let is_numbered = attributes.get("numbered") != Some("false") && name != "note";
                self.numbers.enter_section(attributes.get("pn"), is_numbered && name != "references");
                if let Some(title) = attributes.get("title") {
                    self.attribute_as(Role::Heading(TOP_DEPTH), title, source.clone())?;
                }
            }
            "abstract" => {
                let outside = self.composer.open(Role::Heading(TOP_DEPTH), source.clone())?;
                self.composer.respelt("Abstract", source.clone());
                self.composer.close_to(outside, source.end);
            }
            "figure" | "texttable" => {
                if let Some(title) = attributes.get("title") {
                    self.attribute_as(Role::Division, title, source.clone())?;
                }
            }
            _ if is_heading => self.composer.respelt(&self.numbers.prefix(), source.clone()),
            "br" | "vspace" if attributes.get("blankLines").is_none_or(|lines| lines == "0") => {
                self.composer.hard_break(source.clone())
            }
            "vspace" => self.composer.end_paragraph(),
            "sup" => self.composer.respelt("^", source.start..source.start),
            "contact" => self.composer.name(&attributes.text("fullname").unwrap_or_default(), source.clone()),
            "artwork" | "sourcecode" => {
                self.composer.include_as(
                    Included::Code,
                    attributes.get("src").unwrap_or_default(),
                    source.clone(),
                );
            }
            "xi:include" => self.include(attributes.get("href").unwrap_or_default(), source.clone()),
            _ => {}
        }
        self.open.push(Open { name, attributes, start: source.start, outside, columns: 0, cells: 0 });
        Ok(())
    }

    fn end(&mut self, source: Range<usize>) {
        let Some(Open { name, outside, .. }) = self.open.pop() else { return };
        self.composer.close_to(outside + 1, source.start);
        self.composer.close(source, Closure::Closed);
        if is_section(name) {
            self.numbers.leave_section();
        }
    }

    /// Version 2 has no rows: its cells fill the columns in turn.
    fn arrange_table(&mut self, name: &str, at: usize) -> Result<()> {
        let Some(table) = self.open.last_mut().filter(|parent| parent.name == "texttable") else {
            return Ok(());
        };
        let is_cell = matches!(name, "ttcol" | "c");
        let goes_on_in_row = match name {
            "ttcol" => table.columns > 0,
            "c" => table.cells % table.columns.max(1) > 0,
            _ => false,
        };
        match name {
            "ttcol" => table.columns += 1,
            "c" => table.cells += 1,
            _ => {}
        }
        if !goes_on_in_row {
            self.composer.close_to(table.outside + 1, at);
            if is_cell {
                self.composer.open(BlockKind::Row, at..at)?;
            }
        }
        Ok(())
    }

    /// Version 2 has titles and terms as attributes.
    fn attribute_as(&mut self, role: Role, value: &str, tag: Range<usize>) -> Result<()> {
        let is_heading = matches!(role, Role::Heading(_));
        let outside = self.composer.open(role, tag.clone())?;
        if is_heading {
            self.composer.respelt(&self.numbers.prefix(), tag.clone());
        }
        let start = self.composer.range_of(value).start;
        write_entity(value, start, &mut self.composer)?;
        self.composer.close_to(outside, tag.end);
        Ok(())
    }

    fn reference(&mut self, written: &str) -> Result<()> {
        let source = self.composer.range_of(written);
        match self.entities.file_of(written).map(str::to_owned) {
            Some(file) => {
                self.composer.markup(source.clone());
                self.include(&file, source);
                Ok(())
            }
            None => write_entity(written, source.start, &mut self.composer),
        }
    }

    /// `<?rfc include="file"?>`
    fn instruction(&mut self, written: &str) {
        let source = self.composer.range_of(written);
        self.composer.hide(source.clone(), BuiltInExclusion::Markup);
        if let Some(target) =
            written.strip_prefix("<?rfc ").and_then(|rest| Attributes::parse(rest).0.get("include"))
        {
            let extension = if target.ends_with(".xml") { "" } else { ".xml" };
            self.include(&format!("{target}{extension}"), source);
        }
    }

    /// The entries of a bibliography state no rules, and code is no document.
    fn include(&mut self, target: &str, source: Range<usize>) {
        if self.composer.is_prose() && self.open.iter().all(|open| open.name != "references") {
            self.composer.directive(source.clone());
            self.composer.include(target, source);
            self.numbers.lose_count();
        } else if !self.composer.is_prose() {
            self.composer.include_as(Included::Code, target, source);
        }
    }
}

// What each element of xml2rfc is to a reader.

/// `open` are the elements around it, outermost first.
fn role(name: &str, attributes: &Attributes<'_>, open: &[Open<'_>]) -> Role {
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
            _ => Role::Container(BlockKind::List(Numbering::From(1, Numerals::Decimal))),
        },
        ("ul", _) => Role::Container(BlockKind::List(Numbering::Unnumbered)),
        ("ol", _) => Role::Container(BlockKind::List(Numbering::of_list(
            attributes.get("start"),
            attributes.get("type"),
        ))),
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
fn is_section(name: &str) -> bool {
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

// The numbers that xml2rfc gives to sections.

/// Counts sections as they open and close.
#[derive(Default)]
struct Numbers {
    part: Part,
    /// How many numbered sections have opened at each level, with one level more than is open.
    counts: Vec<usize>,
    /// That of each open section.
    open: Vec<Option<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    /// The front, an included file, or what follows one that may have had sections.
    #[default]
    Uncounted,
    Middle,
    Back,
}

impl Numbers {
    pub fn enter_part(&mut self, name: &str) {
        self.part = if name == "back" { Part::Back } else { Part::Middle };
        self.counts.clear();
    }

    pub fn lose_count(&mut self) {
        self.part = Part::Uncounted;
    }

    /// `stated` is the `pn` of a published RFC, such as `section-2.1` or `section-appendix.a`.
    pub fn enter_section(&mut self, stated: Option<&str>, is_numbered: bool) {
        let stated = stated
            .and_then(|name| name.strip_prefix("section-"))
            .map(|name| name.trim_start_matches("appendix."));
        let is_number =
            |number: &&str| number.split('.').all(|part| part.len() == 1 || part.parse::<u32>().is_ok());
        let counted = if is_numbered { self.count() } else { None };
        self.open.push(stated.filter(is_number).filter(|_| is_numbered).map(str::to_uppercase).or(counted));
    }

    pub fn leave_section(&mut self) {
        self.open.pop();
    }

    /// What stands before the title of the innermost section.
    pub fn prefix(&self) -> String {
        self.open.last().and_then(Option::as_ref).map(|number| format!("{number}. ")).unwrap_or_default()
    }

    fn count(&mut self) -> Option<String> {
        self.counts.resize(self.open.len() + 1, 0);
        let count = self.counts.last_mut()?;
        *count += 1;
        match (self.open.last(), self.part) {
            (_, Part::Uncounted) => None,
            (Some(above), _) => Some(format!("{}.{count}", above.as_ref()?)),
            (None, Part::Middle) => Some(count.to_string()),
            (None, Part::Back) => ('A'..='Z').nth(*count - 1).map(String::from),
        }
    }
}

// The entities that a document declares. No DTD is fetched, so HTML's stand in for those of the usual one.

/// A comment, or an entity with its name, the word that makes it external, and its value or its last address.
static DECLARATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let quoted = r#"("[^"]*"|'[^']*')"#;
    Regex::new(&format!(r"(?s)<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+(SYSTEM|PUBLIC)?(?:\s*{quoted})+")).ok()
});
/// What xml2rfc defines besides HTML's.
const BUILT_IN: [(&str, &str); 3] = [("&nbhy;", "-"), ("&zwsp;", ""), ("&wj;", "")];

/// The address of each external entity. Internal ones are the composer's definitions.
#[derive(Default)]
struct Entities(HashMap<String, String>);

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
fn write_entity(text: &str, start: usize, composer: &mut Composer<'_>) -> Result<()> {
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
