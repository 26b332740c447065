//! `migrate`: from the config and the ledger of an earlier release to today's. It cuts no clause by old rules.

mod earlier;
mod ledger;

use std::sync::Arc;

use toml_edit::{DocumentMut, Item, TableLike};

use self::earlier::Earlier;
use super::Workspace;
use super::edit::write::comments;
use super::edit::{Edit, Sweep};
use super::update::{Copies, Orphans, Updated, update_locked};
use crate::base::finding::{Code, Policy, Result, Source};
use crate::base::path::FilePath;
use crate::commands::edit::{self};
use crate::config::{self, Config};
use crate::files::output::Lock;
use crate::files::{self, Inputs, Memory};
use crate::project::Project;

pub enum Migration {
    NotNeeded,
    Done {
        /// What was put on record, a line for each thing.
        recorded: Vec<String>,
        /// The errors that the config turns into warnings, or allows.
        lowered: Vec<Code>,
        /// What became of the pages, with the findings that are left. The migration stands even if this is a refusal.
        updated: Result<Updated>,
    },
}

/// A project's files, with its config and its ledger as today's mustcov reads them. Nothing is put on record yet.
pub(super) struct Converted {
    files: Memory,
    /// None if the config needs no change.
    config: Option<String>,
    /// None if there is no ledger, or if it has today's format.
    ledger: Option<Earlier>,
}

pub fn migrate(workspace: &Workspace) -> Result<Migration> {
    let lock = Lock::wait_for(&workspace.disk)?;
    let Converted { files, config, ledger } = Converted::of(workspace.files())?;
    if config.is_none() && ledger.is_none() {
        return Ok(Migration::NotNeeded);
    }
    let project = Project::load(files)?;
    edit::refuse_broken_account(&project, "migrated")?;
    edit::refuse_unread(&project, "nothing is migrated without the clauses for", |_| true)?;
    let mut edit = Edit::new(&project);
    match &ledger {
        Some(earlier) => earlier.carry_over(&mut edit),
        None => edit.sweep(Sweep::New),
    }
    // After a kill between the two, the project is still refused, and a second run completes it.
    let as_stored = Inputs::new(workspace.files());
    let mut batch = workspace.batch();
    if ledger.is_some() || !edit.done.is_empty() {
        let path = &project.config().ledger;
        batch.add(path, &as_stored.rewritten(path, &edit.ledger_text()?)?)?;
    }
    if let Some(text) = config {
        let path = FilePath::new(files::CONFIG_FILE);
        batch.add(&path, &as_stored.rewritten(&path, &text)?)?;
    }
    batch.commit()?;
    let is_lowered = |code: &Code| {
        code.default_policy() == Policy::Error && project.config().policy(*code) != Policy::Error
    };
    Ok(Migration::Done {
        recorded: edit.done,
        lowered: Code::ALL.iter().copied().filter(is_lowered).collect(),
        updated: update_locked(&lock, workspace, Orphans::Reported, Copies::Kept),
    })
}

impl Converted {
    /// A file that is malformed, or of a later format, stays as it is, for its reader to refuse.
    pub fn of(mut files: Memory) -> Result<Self> {
        let config =
            without_retired_keys(&Inputs::new(files.clone()).required(&FilePath::new(files::CONFIG_FILE))?);
        if let Some(text) = &config {
            files = files.with(files::CONFIG_FILE, text.as_str());
        }
        let mut inputs = Inputs::new(files.clone());
        let path = Config::load(&mut inputs)?.ledger;
        let Some((ledger, text)) =
            inputs.optional(&path)?.and_then(|source| ledger::in_todays_format(&source))
        else {
            return Ok(Self { files, config, ledger: None });
        };
        Ok(Self { files: files.with(path.as_str(), text), config, ledger: Some(ledger) })
    }

    /// The project as `migrate` would leave it, as `load` reads it.
    pub fn project(self, load: impl Fn(Inputs) -> Result<Project>) -> Result<Project> {
        let project = load(Inputs::new(self.files.clone()))?;
        let Some(earlier) = self.ledger else { return Ok(project) };
        let mut edit = Edit::new(&project);
        earlier.carry_over(&mut edit);
        load(Inputs::new(self.files.with(project.config().ledger.as_str(), edit.ledger_text()?)))
    }
}

/// None if the config has none. The comments around such a key stay.
fn without_retired_keys(config: &Arc<Source>) -> Option<String> {
    let mut document: DocumentMut = config.text().parse().ok()?;
    let mut comments = String::new();
    let mut has_changed = false;
    for (table, key) in config::RETIRED_KEYS {
        let table: Option<&mut dyn TableLike> = match table {
            Some(name) => document.get_mut(name).and_then(Item::as_table_like_mut),
            None => Some(document.as_table_mut()),
        };
        let Some(table) = table else { continue };
        if let Some((written, Item::Value(value))) = table.get_key_value(key) {
            comments += &comments::comments_of_field(written, value);
            has_changed |= table.remove(key).is_some();
        }
    }
    has_changed.then(|| comments + &document.to_string())
}
