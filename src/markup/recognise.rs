//! Which syntax a file is in, and which files are in none that can be read.

use super::xml2rfc;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::config::Syntax;

/// The extension, the name and the conversion of each kind of document that has no reader.
const FOREIGN: [(&str, &str, &str); 8] = [
    ("docx", "Word", "pandoc -t gfm"),
    ("doc", "Word", "soffice --convert-to html"),
    ("odt", "OpenDocument", "pandoc -t gfm"),
    ("rtf", "RTF", "pandoc -t gfm"),
    ("pdf", "PDF", "pdftotext -layout"),
    ("tex", "LaTeX", "pandoc -t gfm"),
    ("latex", "LaTeX", "pandoc -t gfm"),
    ("typ", "Typst", "pandoc -t gfm"),
];

/// The syntax of a file's content, if it has a reader.
pub fn syntax_of(source: &Source) -> Result<Syntax> {
    let path = source.path();
    refuse_foreign(path)?;
    match Syntax::named_by(path) {
        Some(Syntax::Xml2rfc) => match xml2rfc::root_of(source.text()) {
            // What is malformed before its first element gets a better message from the reader.
            None => Ok(Syntax::Xml2rfc),
            Some(root) if root == "rfc" => Ok(Syntax::Xml2rfc),
            Some(root) if root == "html" => Ok(Syntax::Html),
            Some(root) => {
                Err(foreign(path, &format!("XML with the root <{root}>"), "pandoc -f docbook -t gfm"))
            }
        },
        Some(Syntax::Html | Syntax::Markdown) if has_bikeshed_metadata(source.text()) => Ok(Syntax::Bikeshed),
        named => Ok(named.unwrap_or(Syntax::Markdown)),
    }
}

/// It goes by the name alone, since most of these are no text.
pub fn refuse_foreign(path: &FilePath) -> Result<()> {
    match FOREIGN.iter().find(|(extension, ..)| path.has_extension(extension)) {
        Some((_, name, command)) => Err(foreign(path, name, command)),
        None => Ok(()),
    }
}

fn foreign(path: &FilePath, kind: &str, command: &str) -> Refusal {
    let help = format!(
        "convert it, as with `{command}`, and read the result; if it is no part of the standard, name it in `skip`"
    );
    Refusal::at(Place::File(path.clone()), format!("`{path}` is {kind}, which mustcov cannot read"), help)
}

/// A block that opens a line, and not one that a fence shows as an example.
fn has_bikeshed_metadata(text: &str) -> bool {
    let is_opener = |line: &str| {
        let tag = line.trim().replace(['"', '\''], "");
        tag == "<pre class=metadata>" || tag == "<xmp class=metadata>"
    };
    text.contains("class=")
        && super::lines::lines(text)
            .any(|line| line.is_prose() && line.text.contains("metadata") && is_opener(line.text))
}
