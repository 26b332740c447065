//! `migrate`: from the config and the ledger of an earlier release to today's. It runs no old reader.

use std::sync::Arc;

use toml_edit::{DocumentMut, Item, TableLike};

use super::Workspace;
use super::edit::write::comments;
use super::edit::{Edit, Sweep};
use super::update::{Catalogues, Orphans, Updated, update_locked};
use crate::base::finding::{Code, Policy, Result, Source};
use crate::base::path::FilePath;
use crate::commands::edit::{self};
use crate::config::{self, Config};
use crate::files::output::Lock;
use crate::files::{self, Inputs, Memory};
use crate::project::Project;
use crate::sources::ledger::FORMAT;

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
    pub files: Memory,
    /// None if the config needs no change.
    config: Option<String>,
    /// None if there is no ledger, or if it has today's format.
    ledger: Option<OldFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OldFormat {
    /// It has no surroundings, no seals, and no digests of checks and decisions.
    One,
    Two,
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
    edit.sweep(Sweep::New);
    if ledger == Some(OldFormat::One) {
        edit.complete_records();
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
        updated: update_locked(&lock, workspace, Orphans::Reported, Catalogues::Kept),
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
        let Some((ledger, text)) = inputs.optional(&path)?.and_then(|source| in_todays_format(&source))
        else {
            return Ok(Self { files, config, ledger: None });
        };
        Ok(Self { files: files.with(path.as_str(), text), config, ledger: Some(ledger) })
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

/// The ledger's format, and its text with nothing changed but that. None unless it is of an earlier one.
fn in_todays_format(ledger: &Arc<Source>) -> Option<(OldFormat, String)> {
    let text = Some(ledger.text()).filter(|text| !text.trim().is_empty())?;
    let document = toml_edit::Document::parse(text).ok()?;
    let Some(format) = document.get("format") else {
        // Editors look for a `#:schema` line at the very top.
        let is_directive = |line: &&str| line.starts_with("#:") && line.ends_with('\n');
        let (above, rest) =
            text.split_at(text.split_inclusive('\n').take_while(is_directive).map(str::len).sum());
        return Some((OldFormat::One, format!("{above}format = {FORMAT}\n{rest}")));
    };
    let old = match format.as_integer()? {
        1 => OldFormat::One,
        2 => OldFormat::Two,
        _ => return None,
    };
    let span = format.span()?;
    Some((old, format!("{}{FORMAT}{}", &text[..span.start], &text[span.end..])))
}

// Putting on record what a ledger of format 1 says nothing about.

impl Edit<'_> {
    /// What such a ledger does hold stays, so a check's field or a ruling's text that has changed is still reported.
    pub fn complete_records(&mut self) {
        let mut checks = 0;
        for record in self.checks.iter_mut().filter(|record| record.digests.is_none()) {
            if let Some(check) = self.sources.registry.get(record.id.as_str()) {
                record.digests = Some(check.digests(&self.sources.config));
                checks += 1;
            }
        }
        let mut decisions = 0;
        for record in self.rulings.iter_mut().filter(|record| record.digest.is_none()) {
            record.digest =
                self.coverage.ruling(record.id.as_str()).and_then(|joined| joined.ruling.digest.clone());
            decisions += usize::from(record.digest.is_some());
        }
        self.sweep(Sweep::Moved);
        self.accept_changes();
        let taken = "recorded unchecked, since the old ledger";
        self.report(checks, "cited check", &format!("{taken} held only five fields of a check"));
        self.report(decisions, "cited decision", &format!("{taken} held only a part of a decision"));
        self.report(
            self.coverage.changed_surroundings.len(),
            "section",
            &format!("{taken} held no text around a clause"),
        );
    }
}
