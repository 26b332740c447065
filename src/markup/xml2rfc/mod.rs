//! The XML of RFCs and Internet-Drafts, in versions 2 (RFC 7749) and 3 (RFC 7991).

mod entities;
mod numbers;
mod roles;

use std::ops::Range;
use std::sync::Arc;

use quick_xml::events::Event;

use self::entities::Entities;
use self::numbers::Numbers;
use super::compose::{Composer, Element, Role};
use super::html::Attributes;
use super::{BlockKind, Closure, Document, Inheritance, Status};
use crate::base::Text;
use crate::base::finding::{Refusal, Result, Source};
use crate::base::text::boundary_up_to;
use crate::config::BuiltInExclusion;

/// The first level is the title's.
const TOP_DEPTH: usize = 2;

struct Reader<'a> {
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
    let mut reader = Reader {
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

impl<'a> Reader<'a> {
    fn start(&mut self, tag: &'a str) -> Result<()> {
        let source = self.composer.range_of(tag);
        let named = tag.trim_start_matches('<');
        let (name, rest) = named.split_at(named.find([' ', '\t', '\n', '/', '>']).unwrap_or(named.len()));
        let attributes = Attributes::parse(rest).0;
        self.arrange_table(name, source.start)?;
        let role = roles::role(name, &attributes, &self.open);
        let is_heading = matches!(role, Role::Heading(_));
        if let (Role::Container(BlockKind::Definition), Some(term)) = (&role, attributes.get("hangText")) {
            self.attribute_as(Role::Term, term, source.clone())?;
        }
        let element =
            Element { role, id: attributes.get("anchor").map(Text::from), status: Status::Normative };
        let outside = self.composer.open(element, source.clone())?;
        match name {
            "middle" | "back" => self.numbers.enter_part(name),
            _ if roles::is_section(name) => {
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
        if roles::is_section(name) {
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
        entities::write(value, start, &mut self.composer)?;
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
            None => entities::write(written, source.start, &mut self.composer),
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
        }
    }
}
