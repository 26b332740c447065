//! Links in users' Markdown: where each leads, and how to write it on a page.

use std::borrow::Cow;
use std::ops::Range;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::base::path::FilePath;
use crate::config::{Links, Syntax};

/// What would end a link's destination, or a table's cell.
const NOT_IN_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'`')
    .add(b'|')
    .add(b'[')
    .add(b']');
const NOT_IN_PATH: &AsciiSet = &NOT_IN_URL.add(b'%').add(b'#').add(b'?').add(b':').add(b'&');

pub enum Destination<'a> {
    Web(&'a str),
    /// A file of the project, and the query and fragment after its name.
    Local(FilePath, &'a str),
    /// Any other scheme, such as `javascript:`.
    Unsafe,
}

impl<'a> Destination<'a> {
    /// Where a link that stands in the file `from` leads. A leading `/` is the project's root.
    pub fn of(url: &'a str, from: &FilePath) -> Self {
        let (path, rest) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
        let scheme = path.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
        let path = percent_decode_str(path).decode_utf8_lossy();
        match scheme.map(str::to_ascii_lowercase).as_deref() {
            Some("http" | "https" | "mailto" | "ftp") => Self::Web(url),
            Some(_) => Self::Unsafe,
            None if url.starts_with("//") => Self::Web(url),
            None if path.is_empty() => Self::Local(from.clone(), rest),
            None => Self::Local(
                path.strip_prefix('/').map_or_else(|| from.folder().join(&path), FilePath::new),
                rest,
            ),
        }
    }

    /// The destination of a link on a page in `folder`.
    pub fn seen_from(&self, folder: &FilePath) -> String {
        match self {
            Self::Web(url) => fragment(url),
            Self::Local(path, rest) => to_file(path, folder) + &fragment(rest),
            Self::Unsafe => "#".to_owned(),
        }
    }
}

pub fn to_file(path: &FilePath, folder: &FilePath) -> String {
    let way = path.seen_from(folder);
    if let Cow::Owned(encoded) = utf8_percent_encode(&way, NOT_IN_PATH).into() { encoded } else { way }
}

pub fn to_line(path: &FilePath, line: usize, folder: &FilePath) -> String {
    // GitHub shows the lines of a Markdown file only in its plain view.
    let view = if matches!(Syntax::named_by(path), Some(Syntax::Markdown | Syntax::Asciidoc | Syntax::Rst)) {
        "?plain=1"
    } else {
        ""
    };
    [&to_file(path, folder), view, "#L", itoa::Buffer::new().format(line)].concat()
}

/// A file's address on the web, if the config gives one. Without a line, the part that would name it is left out.
pub fn to_code(links: &Links, file: &str, line: Option<usize>) -> Option<String> {
    let address = links.file.as_ref()?.as_str();
    let address = match (line, address.split_once(Links::LINE)) {
        (Some(line), _) => address.replace(Links::LINE, &line.to_string()),
        (None, Some((before, _))) => match before.rsplit_once(['#', '?', '&']) {
            Some((kept, _)) if kept.contains(Links::FILE) => kept.to_owned(),
            _ => address.replace(Links::LINE, "1"),
        },
        (None, None) => address.to_owned(),
    };
    Some(fragment(&address.replace(Links::FILE, &utf8_percent_encode(file, NOT_IN_PATH).to_string())))
}

/// An issue is named by its address, or by its number or key.
pub fn to_issue(links: &Links, issue: &str) -> Option<String> {
    if issue.starts_with("https://") || issue.starts_with("http://") {
        return Some(fragment(issue));
    }
    let key = issue.trim_start_matches('#');
    let is_a_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    Some(fragment(&links.issue.as_ref().filter(|_| is_a_key)?.replace(Links::ISSUE, key)))
}

/// Makes a part of an address safe in a link. Letters outside ASCII stay, so that anchors remain readable.
pub fn fragment(text: &str) -> String {
    let encoded = |c: char| {
        if c.is_ascii() {
            utf8_percent_encode(c.encode_utf8(&mut [0; 4]), NOT_IN_URL).to_string()
        } else {
            c.to_string()
        }
    };
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"#-_./".contains(&byte)) {
        text.to_owned()
    } else {
        text.chars().map(encoded).collect()
    }
}

/// The web address whose `://` is at `colon`.
pub fn bare_url(text: &str, colon: usize) -> Option<Range<usize>> {
    let start =
        colon - ["https", "http", "ftp"].iter().find(|scheme| text[..colon].ends_with(**scheme))?.len();
    let length = text[start..]
        .find(|c: char| !c.is_ascii_graphic() || matches!(c, '<' | '>' | '"' | '|' | '`' | '\\'))
        .unwrap_or(text.len() - start);
    let url =
        text[start..start + length].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'', '*']);
    (start + url.len() > colon + 3).then(|| start..start + url.len())
}
