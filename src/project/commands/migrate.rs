//! `migrate`: moving the config and the ledger to the latest format.

use foldhash::HashSet;
use toml_edit::DocumentMut;

use super::carry;
use crate::config::{self, Config};
use crate::coverage::Standing;
use crate::finding::{Code, Finding, Refusal, Result};
use crate::inputs::{Disk, Inputs, Memory};
use crate::outputs::{Batch, Lock};
use crate::path::FilePath;
use crate::project::{Project, Strictness};
use crate::vocabulary::Format;

pub enum Migration {
    NotNeeded,
    Done {
        /// What was put on record, a line for each thing.
        recorded: Vec<String>,
        /// Those that the old format did not report.
        findings: Vec<Finding>,
    },
}

pub fn migrate(root: &Disk) -> Result<Migration> {
    let _lock = Lock::wait_for(root)?;
    let before = Project::open(root)?;
    let has_old_ledger = before.read().ledger.format.is_some_and(|format| format < Format::LATEST);
    if before.config().format == Format::LATEST && !has_old_ledger {
        return Ok(Migration::NotNeeded);
    }
    before.refuse_pending()?;
    let config_path = FilePath::new(config::FILE_NAME);
    let config_bytes =
        before.inputs.rewritten(&config_path, &in_latest_format(before.config(), &before.inputs)?)?;
    let files = Memory::over(root.clone()).with(config::FILE_NAME, config_bytes.clone());
    let (project, mut recorded) = with_verdicts_carried(&before, &files)?;
    let mut edit = project.edit();
    edit.migrate();
    let ledger_path = &project.config().ledger;
    let ledger_bytes = project.ledger_bytes(&edit)?;
    let findings =
        Project::load(files.with(ledger_path.as_str(), ledger_bytes.clone()))?.findings_since(&before)?;
    // In this order a kill in between leaves a project that opens, and that a second run completes.
    let mut batch = Batch::new(root);
    batch.add(&config_path, &config_bytes)?;
    if !project.read().standards.documents.is_empty() || has_old_ledger {
        batch.add(ledger_path, &ledger_bytes)?;
    }
    batch.commit()?;
    recorded.extend(edit.done);
    Ok(Migration::Done { recorded, findings })
}

/// The project in the latest format, with the entries of each document that is now read in its own syntax made to fit
/// that reading; and what was done to them.
fn with_verdicts_carried(before: &Project, files: &Memory) -> Result<(Project, Vec<String>)> {
    let project = Project::load(files.clone())?;
    let reread = carry::reread(before, &project);
    if reread.is_empty() {
        return Ok((project, Vec::new()));
    }
    let mut edit = project.edit();
    edit.carry(&reread, &carry::carried(before, &project, &reread));
    let files = files.clone().with(project.config().ledger.as_str(), project.ledger_bytes(&edit)?);
    Ok((Project::load(files)?, edit.done))
}

impl Project {
    /// What a release's check finds now and did not before, at the levels of a plain check.
    fn findings_since(&self, before: &Self) -> Result<Vec<Finding>> {
        let known = before.check(Strictness::Release)?;
        let known: HashSet<(Code, &str)> =
            known.iter().map(|finding| (finding.code, finding.message.as_str())).collect();
        let mut findings = self.check(Strictness::Release)?;
        findings.retain(|finding| !known.contains(&(finding.code, &finding.message)));
        Ok(self.at_their_levels(findings))
    }

    /// What is pending would have its surroundings put on record before anyone has judged it.
    fn refuse_pending(&self) -> Result<()> {
        let help = "settle what `mustcov check` reports, and then migrate";
        self.refuse_broken_account("migrated")?;
        let coverage = self.coverage();
        let mut clauses = coverage.clauses.iter();
        if let Some(clause) =
            clauses.find(|clause| !matches!(clause.standing, Standing::Current | Standing::Moved))
        {
            let message = format!("nothing is migrated while the clause `{}` is pending", clause.id);
            return Err(Refusal::at(clause.place(), message, help));
        }
        let Some(entry) = coverage.stale_entries.first() else { return Ok(()) };
        let message = format!("nothing is migrated while the entry `{}` is stale", entry.id);
        Err(Refusal::at(self.read().ledger.place(entry.origin, "id"), message, help))
    }
}

/// The config's text with nothing changed but its `format`.
fn in_latest_format(config: &Config, inputs: &Inputs) -> Result<String> {
    let source = inputs.required(&FilePath::new(config::FILE_NAME))?;
    let text = source.text();
    let number = Format::LATEST.number();
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        Refusal::at(
            config.whole_file(),
            format!("cannot edit the config: {}", error.message()),
            "correct the file",
        )
    })?;
    if let Some(format) = document.get_mut("format").and_then(toml_edit::Item::as_value_mut) {
        let decor = format.decor().clone();
        *format = number.into();
        *format.decor_mut() = decor;
        return Ok(document.to_string());
    }
    // Editors look for a `#:schema` line at the very top.
    let directives: usize =
        text.split_inclusive('\n').take_while(|line| line.starts_with("#:")).map(str::len).sum();
    Ok(format!("{}format = {number}\n{}", &text[..directives], &text[directives..]))
}
