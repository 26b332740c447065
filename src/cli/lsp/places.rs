//! Paths and offsets, as the protocol spells them: URIs, and lines with UTF-16 columns.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::projects::Served;
use super::server::Document;
use crate::base::ClauseIndex;
use crate::base::finding::{Place, Source};
use crate::base::path::FilePath;
use crate::coverage::{Citation, Named};
use crate::files::unify_newlines;
use crate::project::Project;
use crate::sources::evidence::Target;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Those that a URI may not hold, though some editors leave them in a path.
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Makes each URI in a message's parameters one that the protocol's types take.
pub fn escape_uris(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(escape_uris),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::String(uri) if key == "uri" || key == "rootUri" => {
                        *uri = utf8_percent_encode(uri, ILLEGAL).to_string();
                    }
                    _ => escape_uris(field),
                }
            }
        }
        _ => {}
    }
}

/// None for what is no file, such as an old revision.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.as_str().strip_prefix("file:")?).decode_utf8().ok()?;
    let after_host = |host| rest.strip_prefix(host).filter(|path| path.starts_with('/'));
    let path = ["//", "//localhost"].into_iter().find_map(after_host).unwrap_or(&rest);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path).into())
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let opening = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{opening}{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}

pub fn range_of(place: &Place) -> lsp_types::Range {
    match place {
        Place::Span(source, span) => range_in(source, span.clone()),
        Place::Line(_, line) => {
            let start = Position::new(line.saturating_sub(1) as u32, 0);
            lsp_types::Range::new(start, start)
        }
        Place::File(_) => lsp_types::Range::default(),
    }
}

pub fn range_in(source: &Source, span: Range<usize>) -> lsp_types::Range {
    lsp_types::Range::new(position_at(source, span.start), position_at(source, span.end))
}

pub fn position_at(source: &Source, offset: usize) -> Position {
    Position::new(source.line(offset) as u32 - 1, source.units_in_line(offset) as u32)
}

/// A position past the end of its line stands for that end.
pub fn offset_at(source: &Source, position: Position) -> usize {
    let start = source.line_start(position.line as usize + 1);
    let end = source.line_span(start).end;
    let mut units = 0;
    for (at, character) in source.text()[start..end].char_indices() {
        units += character.len_utf16();
        if units > position.character as usize {
            return start + at;
        }
    }
    end
}

// A position in an open file, and what stands there.

pub struct Cursor<'a> {
    pub served: &'a Served,
    /// The last that could be read.
    pub project: &'a Project,
    pub source: Arc<Source>,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(served: &'a Served, file: FilePath, document: &Document, position: Position) -> Option<Self> {
        let source = Source::new(file, unify_newlines(document.text.clone()));
        Some(Self { served, project: served.latest()?, offset: offset_at(&source, position), source })
    }

    pub fn is_in_ledger(&self) -> bool {
        *self.source.path() == self.project.config().ledger
    }

    /// The line, up to the cursor and from it on.
    pub fn line(&self) -> (&str, &str) {
        let line = self.source.line_span(self.offset);
        self.source.text()[line.clone()].split_at(self.offset - line.start)
    }

    /// What the ledger or a citation names here, or else the clause that stands here.
    pub fn subjects(&self) -> Vec<Named> {
        if self.is_in_ledger() {
            return self.quoted_name().map_or_else(Vec::new, |name| self.project.coverage().named(name));
        }
        let citations = self.served.current().into_iter().flat_map(|project| &project.coverage().citations);
        let cited = citations.filter(|citation| self.is_on(citation)).flat_map(|citation| &citation.clauses);
        cited.copied().chain(self.clause()).map(Named::Clause).collect()
    }

    /// The innermost clause that stands here.
    pub fn clause(&self) -> Option<ClauseIndex> {
        let clauses = self.served.current()?.coverage().clauses.iter_enumerated();
        let here = clauses.filter(|(_, joined)| {
            let span = &joined.clause.span;
            (span.start..=span.end).contains(&self.offset) && joined.source.path() == self.source.path()
        });
        here.min_by_key(|(_, joined)| joined.clause.span.len()).map(|(index, _)| index)
    }

    fn quoted_name(&self) -> Option<&str> {
        let text = self.source.text();
        let (before, after) = self.line();
        let start = self.offset - before.len() + before.rfind(QUOTES)? + 1;
        Some(&text[start..self.offset + after.find(QUOTES)?])
    }

    fn is_on(&self, Citation { annotation, .. }: &Citation<'_>) -> bool {
        if annotation.place.file() != self.source.path() {
            return false;
        }
        let position = position_at(&self.source, self.offset);
        let range = range_of(&annotation.place);
        match &annotation.target {
            Target::Id(_) => (range.start..=range.end).contains(&position),
            Target::Quote(quote) => range.start.line == position.line || quote.written.contains(&self.offset),
        }
    }
}

/// Those of TOML's strings.
pub const QUOTES: [char; 2] = ['"', '\''];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::path::FilePath;

    #[test]
    fn columns_count_utf16_units_and_stay_in_the_text() {
        let source = Source::new(FilePath::new("a"), "a\n🔥é b\n".to_owned());
        assert_eq!(position_at(&source, 9), Position::new(1, 4));
        let offsets = [(1, 4), (1, 1), (1, 99), (99, 0)]
            .map(|(line, column)| offset_at(&source, Position::new(line, column)));
        assert_eq!(offsets, [9, 2, 10, 11]);
    }

    #[test]
    fn a_path_comes_back_from_its_uri() {
        let path = Path::new(if cfg!(windows) { r"C:\a b\é#%.md" } else { "/a b/é#%.md" });
        assert_eq!(path_of(&uri_of(path).unwrap()).unwrap(), path);
        assert_eq!(path_of(&"untitled:1".parse().unwrap()), None);
    }
}
