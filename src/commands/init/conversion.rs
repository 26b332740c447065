//! A standard that is given as an address, or as a file that has to be converted. A command makes its copy.

use serde::Serialize;

use crate::base::finding::{Place, Refusal, Result};
use crate::base::path::FilePath;
use crate::commands::copies;
use crate::config::{FromCommand, Syntax};
use crate::files::{Disk, Inputs};
use crate::markup::Foreign;

/// Where the copy of a document from the web is kept.
const FOLDER: &str = "spec";

/// A standard as the command line names it.
pub enum Given {
    File(FilePath),
    Address(String),
}

#[derive(Serialize)]
pub struct Conversion {
    pub path: FilePath,
    /// The program and its arguments.
    pub from: Vec<String>,
    pub url: Option<String>,
    #[serde(skip)]
    pub text: String,
}

impl Conversion {
    /// Starts the command. None for a file that mustcov reads as it is.
    pub fn of(given: &Given, inputs: &Inputs, disk: &Disk) -> Result<Option<Self>> {
        let conversion = match given {
            Given::Address(address) => Self::download(address, disk)?,
            Given::File(file) => {
                let Some(foreign) = Foreign::named_by(file) else { return Ok(None) };
                let path = file.folder().child(&format!("{}.{}", file.stem(), foreign.converted_extension));
                // No copy is written outside the project.
                let path = if path.leads_outside() { FilePath::new(FOLDER).child(path.name()) } else { path };
                let from = foreign.command(file);
                Self { text: printed(&from, &path, disk)?, path, from, url: None }
            }
        };
        if inputs.optional(&conversion.path)?.is_some_and(|file| file.text() != conversion.text) {
            let message = format!("the copy would replace `{}`", conversion.path);
            return Err(Refusal::at(
                Place::File(conversion.path),
                message,
                "move that file, or name it as the standard",
            ));
        }
        Ok(Some(conversion))
    }

    fn download(address: &str, disk: &Disk) -> Result<Self> {
        let located = address.split(['#', '?']).next().unwrap_or(address).trim_end_matches('/');
        let last = located.rsplit('/').next().unwrap_or_default();
        let name = FilePath::new(
            last.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-").trim_matches('.'),
        );
        if Foreign::named_by(&name).is_some() {
            let help = format!("download it, and run `mustcov init {name}`");
            return Err(Refusal::new(
                format!("`{address}` has to be converted, which takes a second command"),
                help,
            ));
        }
        let from = ["curl", "-fsSL", address].map(str::to_owned).to_vec();
        let text = printed(&from, &name, disk)?;
        let extension = match text.trim_start().chars().next() {
            _ if Syntax::named_by(&name).is_some() => "",
            Some('<') => ".html",
            Some('#') => ".md",
            _ => ".txt",
        };
        let path = FilePath::new(FOLDER).child(&format!("{name}{extension}"));
        Ok(Self { path, from, url: Some(address.to_owned()), text })
    }
}

fn printed(words: &[String], path: &FilePath, disk: &Disk) -> Result<String> {
    let (program, arguments) =
        words.split_first().map_or(("", &[][..]), |(first, rest)| (first.as_str(), rest));
    copies::document(&FromCommand::of(program, arguments.to_vec(), path.clone()), disk).map_err(|refusal| {
        Refusal {
            help: format!("see that `{program}` is installed, and run that command by hand"),
            ..refusal
        }
    })
}
