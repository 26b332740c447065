//! The XML of RFCs and Internet-Drafts, in versions 2 (RFC 7749) and 3 (RFC 7991).

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use quick_xml::events::Event;
use regex::Regex;

use super::compose::{Composer, Content, Element, Inlines, Notation, Role, Span, closer_of};
use super::entities::entity;
use super::html::{Attributes, Form, Tag};
use super::mapped::MappedText;
use super::{BlockKind, CellSpan, Closure, Document, Included, Inheritance, MarkKind, Numbering};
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
    /// What a cross reference shows after its own words.
    after: Option<String>,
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
        // The document chooses the prefix.
        let name = if name.ends_with(":include") { "include" } else { name };
        let attributes = Attributes::parse(rest).0;
        let onward = &self.composer.source.text()[source.end..];
        let mut after = None;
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
                    let role =
                        if name == "figure" { Role::Division } else { Role::Container(BlockKind::Caption) };
                    self.attribute_as(role, title, source.clone())?;
                }
            }
            _ if is_heading => self.composer.respelt(&self.numbers.prefix(), source.clone()),
            "br" | "vspace" if attributes.get("blankLines").is_none_or(|lines| lines == "0") => {
                self.composer.hard_break(source.clone())
            }
            "vspace" => self.composer.end_paragraph(),
            "sup" => self.composer.respelt("^", source.start..source.start),
            "xref" | "relref" if !tag.ends_with("/>") && !onward.trim_start().starts_with("</") => {
                let [before, rest] = citation(&attributes);
                self.composer.name(&before, source.clone());
                after = Some(rest).filter(|rest| !rest.is_empty());
            }
            "contact" => self.composer.name(&attributes.text("fullname").unwrap_or_default(), source.clone()),
            "artwork" | "sourcecode" => {
                self.composer.include_as(
                    Included::Code,
                    attributes.get("src").unwrap_or_default(),
                    source.clone(),
                );
            }
            "include" => self.include(attributes.get("href").unwrap_or_default(), source.clone()),
            _ => {}
        }
        self.open.push(Open { name, attributes, start: source.start, outside, columns: 0, cells: 0, after });
        Ok(())
    }

    fn end(&mut self, source: Range<usize>) {
        let Some(Open { name, outside, after, .. }) = self.open.pop() else { return };
        if let Some(after) = after {
            self.composer.name(&format!(" {after}"), source.clone());
        }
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
        self.entities.write(value, start, &mut self.composer)?;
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
            None => self.entities.write(written, source.start, &mut self.composer),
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
        ("include", _) => Role::Inline,
        (_, "front") | ("author", _) => Role::Hidden(BuiltInExclusion::FrontMatter),
        ("annotation" | "reference" | "referencegroup", _) => Role::Division,
        (_, "reference") => Role::Hidden(BuiltInExclusion::Markup),
        ("name", "table") => Role::Container(BlockKind::Caption),
        ("cref", _) => Role::Hidden(BuiltInExclusion::Comment),
        ("t", "list") if list_style(open) == "hanging" => Role::Container(BlockKind::Definition),
        ("t", "list") | ("li", _) => Role::Container(BlockKind::Item),
        ("list", _) => match attributes.get("style").unwrap_or_else(|| list_style(open)) {
            "hanging" => Role::Division,
            "symbols" | "empty" => Role::Container(BlockKind::List(Numbering::Unnumbered)),
            style => numbered_list(None, style),
        },
        ("ul", _) => Role::Container(BlockKind::List(Numbering::Unnumbered)),
        ("ol", _) => numbered_list(attributes.get("start"), attributes.get("type").unwrap_or_default()),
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
            let name = attributes.get("brackets").filter(|it| *it == "angle").map(|_| format!("<{target}>"));
            Role::Reference { name: name.unwrap_or(target.clone()), target: target.into() }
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

/// `style` is one of HTML's, version 2's `letters`, or a pattern such as `(%c)`.
fn numbered_list(start: Option<&str>, style: &str) -> Role {
    let samples = [("%c", "a"), ("letters", "a"), ("%C", "A"), ("%i", "i"), ("%I", "I")];
    let sample = samples.iter().find(|(sign, _)| style.contains(sign)).map_or(style, |(_, sample)| sample);
    Role::Container(BlockKind::List(Numbering::of_list(start, Some(sample))))
}

fn cross_reference(attributes: &Attributes<'_>) -> Role {
    let parts: Vec<String> = ["target", "section"].iter().filter_map(|name| attributes.text(name)).collect();
    Role::Reference { name: citation(attributes).concat(), target: format!("#{}", parts.join("-")).into() }
}

/// What a cross reference shows before and after its own words. It has its target and not the target's number, so
/// that renumbering is no change.
fn citation(attributes: &Attributes<'_>) -> [String; 2] {
    let target = attributes.text("target").unwrap_or_default();
    let Some(number) = attributes.text("section") else {
        let is_shown = attributes.get("format") != Some("none");
        return [String::new(), if is_shown { format!("[{target}]") } else { String::new() }];
    };
    let label = if number.starts_with(|c: char| c.is_ascii_digit()) { "Section" } else { "Appendix" };
    match attributes.get("sectionFormat").or(attributes.get("displayFormat")) {
        Some("comma") => [String::new(), format!("[{target}], {label} {number}")],
        Some("parens") => [String::new(), format!("[{target}] ({label} {number})")],
        Some("bare") => [String::new(), number],
        _ => [format!("{label} {number} of "), format!("[{target}]")],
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

/// Each declared reference, with its address if it is external. Internal values are the composer's definitions.
#[derive(Default)]
struct Entities(HashMap<String, Option<String>>);

impl Entities {
    pub fn declare(&mut self, doctype: &str, composer: &mut Composer<'_>) {
        composer.hide(composer.range_of(doctype), BuiltInExclusion::Markup);
        for found in DECLARATION.iter().flat_map(|pattern| pattern.captures_iter(doctype)) {
            let Some((name, quoted)) = found.get(1).zip(found.get(3)) else { continue };
            let value = &quoted.as_str()[1..quoted.len() - 1];
            // The first declaration holds.
            let Entry::Vacant(entry) = self.0.entry(format!("&{};", name.as_str())) else { continue };
            if entry.insert(found.get(2).map(|_| value.to_owned())).is_none() {
                // XML decodes a value when it is declared, and again when it is used.
                composer.define(name.as_str(), &value.replace("&#38;", "&"));
            }
        }
    }

    pub fn file_of(&self, reference: &str) -> Option<&str> {
        self.0.get(reference)?.as_deref()
    }

    /// Writes text of the source that may have references. One that nothing defines stays as it is written.
    fn write(&self, text: &str, start: usize, composer: &mut Composer<'_>) -> Result<()> {
        let mut passage = MappedText::default();
        passage.copy(text, start);
        Inlines::new(self, &passage).write_all(composer)
    }
}

/// References, and the tags that an entity's value may hold.
impl Notation for Entities {
    fn is_special(&self, byte: u8) -> bool {
        matches!(byte, b'&' | b'<')
    }

    fn span_at(&self, text: &str, at: usize) -> Option<Span> {
        if text[at..].starts_with('<') {
            let tag = Tag::nearby(text, at)?;
            let shown = match role(&tag.name, &tag.attributes, &[]) {
                Role::Reference { name, .. } if tag.form == Form::Empty => name,
                role if role.is_inline() && tag.name != "br" => tag.sign().to_owned(),
                _ => " ".to_owned(),
            };
            return Some(Span::respelt(tag.source, shown));
        }
        let whole = at..closer_of(text, at, ";", |_| true)? + 1;
        let written = &text[whole.clone()];
        let built_in = BUILT_IN.iter().find(|(name, _)| written == *name).map(|(_, text)| (*text).to_owned());
        Some(match built_in.or_else(|| Some(entity(written).filter(|_| !self.0.contains_key(written))?.1)) {
            Some(meaning) => Span::respelt(whole, meaning),
            None => Span::between(whole, 1, 1, Content::Reference(written[1..written.len() - 1].to_owned())),
        })
    }
}
