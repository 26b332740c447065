//! Which syntax a file is in, and which files are in none that can be read.

use super::{lines, xml2rfc};
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::config::Syntax;

/// A kind of document that has no reader, but a command that converts it.
pub struct Foreign {
    extension: &'static str,
    name: &'static str,
    /// The words of the command, which stand before and after the file.
    command: [&'static str; 2],
    /// That of a file which holds what the command prints.
    pub converted_extension: &'static str,
}

const PANDOC: [&str; 2] = ["pandoc --to=gfm --wrap=none", ""];
const FOREIGN: [Foreign; 7] = [
    Foreign { extension: "docx", name: "Word", command: PANDOC, converted_extension: "md" },
    Foreign { extension: "odt", name: "OpenDocument", command: PANDOC, converted_extension: "md" },
    Foreign { extension: "rtf", name: "RTF", command: PANDOC, converted_extension: "md" },
    Foreign { extension: "tex", name: "LaTeX", command: PANDOC, converted_extension: "md" },
    Foreign { extension: "latex", name: "LaTeX", command: PANDOC, converted_extension: "md" },
    Foreign { extension: "typ", name: "Typst", command: PANDOC, converted_extension: "md" },
    Foreign {
        extension: "pdf",
        name: "PDF",
        command: ["pdftotext -layout", "-"],
        converted_extension: "txt",
    },
];

impl Foreign {
    pub fn named_by(path: &FilePath) -> Option<&'static Self> {
        FOREIGN.iter().find(|foreign| path.has_extension(foreign.extension))
    }

    /// The program and the arguments that print this file as text.
    pub fn command(&self, path: &FilePath) -> Vec<String> {
        let [before, after] = self.command.map(|words| words.split_whitespace().map(str::to_owned));
        // A name that opens with a hyphen would pass for a flag.
        let file = if path.as_str().starts_with('-') { format!("./{path}") } else { path.to_string() };
        before.chain([file]).chain(after).collect()
    }
}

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
                let command = ["pandoc", "--from=docbook", "--to=gfm", path.as_str()].map(str::to_owned);
                Err(foreign(path, &format!("XML with the root <{root}>"), &command))
            }
        },
        Some(Syntax::Html | Syntax::Markdown) if has_bikeshed_metadata(source.text()) => Ok(Syntax::Bikeshed),
        named => Ok(named.unwrap_or(Syntax::Markdown)),
    }
}

/// It goes by the name alone, since most of these are no text. A name without an extension is Markdown's.
pub fn refuse_foreign(path: &FilePath) -> Result<()> {
    if let Some(kind) = Foreign::named_by(path) {
        return Err(foreign(path, kind.name, &kind.command(path)));
    }
    // The end of `spec-1.2` is no extension.
    if Syntax::named_by(path).is_some() || !path.extension().starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Ok(());
    }
    let message = format!("the extension of `{path}` names no syntax that mustcov reads");
    let help = "if it is in one of them, give `syntax` or `--syntax`; or else convert it with a `from` command, \
                or name it in `skip`";
    Err(Refusal::at(Place::File(path.clone()), message, help))
}

fn foreign(path: &FilePath, kind: &str, command: &[String]) -> Refusal {
    let help = format!(
        "name a text file as the `path`, and convert it with `from = {command:?}`; \
         if it is no part of the standard, name it in `skip`"
    );
    Refusal::at(Place::File(path.clone()), format!("`{path}` is {kind}, which mustcov cannot read"), help)
}

/// A block that opens a line, and not one that a fence shows as an example.
pub(super) fn has_bikeshed_metadata(text: &str) -> bool {
    let is_opener = |line: &str| {
        let tag = line.trim().replace(['"', '\''], "");
        tag == "<pre class=metadata>" || tag == "<xmp class=metadata>"
    };
    text.contains("class=")
        && lines::lines(text)
            .any(|line| line.is_prose() && line.text.contains("metadata") && is_opener(line.text))
}
