//! `mustcov new`

use super::{Exit, Session};
use crate::base::finding::Result;
use crate::commands::new::{Scaffolded, Scaffolder};
use crate::config::BuiltIn;
use crate::render::template::loader::Part;

#[derive(clap::Subcommand)]
#[command(after_help = "None of these overwrites anything.

Examples:
  mustcov new pack logging
  mustcov new check LOG-04
  mustcov new adr 'Shelves need not be level'
  mustcov new template standard-coverage
  mustcov new part clause
  mustcov new skill")]
pub enum What {
    /// A pack with one check, which fails the gate until it is filled in
    Pack {
        /// Its folder's name, or its id as `namespace/name`
        name: String,
    },
    /// A check, in the catalogue and its check file, or in the pack that has its namespace
    Check {
        id: String,
        #[arg(long)]
        title: Option<String>,
    },
    /// A decision record with the next number, and an empty table of rulings
    Adr {
        #[arg(required = true)]
        title: Vec<String>,
    },
    /// A copy of a built-in template in `templates/`, to make your own
    Template { name: BuiltIn },
    /// A copy of one part of the built-in pages in `templates/parts/`, which then takes its place
    Part { name: Part },
    /// Instructions for a coding agent: how to judge a clause, cite its test and prove that with a break
    Skill,
}

pub fn run(what: What, session: &Session) -> Result<Exit> {
    let root = session.root()?;
    let scaffolder = Scaffolder::new(&root)?;
    let Scaffolded { files, next } = match what {
        What::Pack { name } => scaffolder.pack(&name),
        What::Check { id, title } => scaffolder.check(&id, title.as_deref()),
        What::Adr { title } => scaffolder.decision(&title.join(" ")),
        What::Template { name } => scaffolder.template(name),
        What::Part { name } => scaffolder.part(name),
        What::Skill => scaffolder.skill(),
    }?;
    session.output.raw(&files.iter().map(|path| format!("{path}\n")).collect::<String>())?;
    session.output.say(&next);
    Ok(Exit::Clean)
}
