//! `mustcov extract`

mod json;
mod text;

use std::path::PathBuf;

use super::{Exit, Format, Session};
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::commands::extract;
use crate::config::{BuiltInExclusion, Keywords, SplitLists, StandardConfig, Syntax};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov extract STANDARD.md
  mustcov extract rfc9110.txt --keywords all --format json
  mustcov extract spec/ --keywords must,shall")]
pub struct Args {
    /// Documents, or folders of them; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The words to track, in the case given: `MUST,SHOULD`, `all`, or `MUSS,SOLL=should` [default: MUST,SHALL,REQUIRED]
    #[arg(long, value_name = "WORDS")]
    keywords: Option<Keywords>,
    /// Built-in exclusions to switch off
    #[arg(long, value_name = "REASON", value_delimiter = ',')]
    include: Vec<BuiltInExclusion>,
    /// Divide a sentence at a semicolon where both sides hold a keyword
    #[arg(long)]
    split_semicolons: bool,
    /// Whether the bullets under a stem are clauses of their own
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    split_lists: SplitLists,
    /// How to read the files [default: what the extension says]
    #[arg(long)]
    syntax: Option<Syntax>,
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(args: Args, session: &Session) -> Result<Exit> {
    let files = session.files_with_input(&args.files)?;
    let given: Vec<FilePath> = args.files.iter().map(|file| session.here.name_of(file)).collect();
    let settings = StandardConfig {
        keywords: args.keywords.unwrap_or_default(),
        include: args.include,
        split_semicolons: args.split_semicolons,
        split_lists: args.split_lists,
        syntax: args.syntax,
        ..StandardConfig::for_path(FilePath::default())
    };
    let extraction = extract::extract(files, &given, &settings)?;
    match args.format {
        Format::Human => {
            session.output.styled(&text::of(&extraction))?;
            session.output.findings(&extraction.findings);
        }
        Format::Json => json::print(&extraction, session.output)?,
    }
    Ok(Exit::after(&extraction.findings))
}
