//! The pipeline that every command shares: load, join, render, and then compare or write.

use std::path::Path;
use std::sync::Arc;

use crate::config::Config;
use crate::coverage::{Coverage, Readings};
use crate::edit::Edit;
use crate::finding::{Code, Finding, Policy, Refusal, Result, apply_policy};
use crate::inputs::{Disk, Files, Glob, Ignored, Inputs, decode};
use crate::ledger::Ledger;
use crate::outputs::Batch;
use crate::pages::Plan;
use crate::standard::{READER, Standards};
use crate::template::links;
use crate::{config, decisions, evidence, pages, parallel, registry, standard};

/// A project, read and joined.
pub struct Project {
    pub coverage: Arc<Coverage>,
    /// All but those about the pages, at the levels that the config gives them.
    pub findings: Vec<Finding>,
    inputs: Arc<Inputs>,
}

/// The folder of the nearest config, from `start` upward.
pub fn locate(start: &Path) -> Result<Disk> {
    let here = Disk::open(start)?;
    here.nearest_with(config::FILE_NAME).ok_or_else(|| {
        let message =
            format!("there is no `{}` in `{}` or above it", config::FILE_NAME, here.root().display());
        Refusal::new(
            message,
            "run `mustcov init` to start one, or `mustcov extract FILE` to read a document without one",
        )
    })
}

impl Project {
    pub fn open(disk: &Disk) -> Result<Self> {
        Self::load(Arc::new(disk.clone()))
    }

    pub fn load(files: Arc<dyn Files>) -> Result<Self> {
        let inputs = Arc::new(Inputs::new(Arc::clone(&files)));
        Self::read(Config::load(&inputs)?, inputs, files)
    }

    /// Reads only those standards of the config that exist, for files that the config was not written for.
    pub fn load_standards(files: Arc<dyn Files>) -> Result<Self> {
        let inputs = Arc::new(Inputs::new(Arc::clone(&files)));
        let exists = |path: &Glob| path.find(&*files, Ignored::Listed).is_ok_and(|found| !found.is_empty());
        Self::read(Config::load(&inputs)?.only_standards(exists), inputs, Arc::clone(&files))
    }

    fn read(config: Config, inputs: Arc<Inputs>, files: Arc<dyn Files>) -> Result<Self> {
        // The readers know nothing of each other, so they can run at once. Refusals still come in one order.
        let (standards, (ledger, evidence, registry, decisions)) = parallel::both(
            || standard::load(&config, &inputs),
            || {
                let (ledger, evidence) =
                    (Ledger::load(&inputs, &config.ledger_path(), READER), evidence::load(&config, &inputs));
                (ledger, evidence, registry::load(&config, &inputs), decisions::load(&config, &inputs))
            },
        );
        let mut findings = Vec::new();
        let (standards, registry) = (take(standards?, &mut findings), take(registry?, &mut findings));
        let (decisions, annotations) = (take(decisions?, &mut findings), take(evidence?, &mut findings));
        let readings =
            Readings { config, standards, registry, decisions, annotations, ledger: ledger?, files };
        let coverage = take(Coverage::join(readings), &mut findings);
        let config = &coverage.read.config;
        findings.extend(inputs.findings());
        if config.policy(Code::BrokenLink) != Policy::Allow {
            findings.extend(links::check_sources(&coverage));
        }
        apply_policy(&mut findings, |code| config.policy(code));
        Ok(Self { coverage: Arc::new(coverage), findings, inputs })
    }

    /// Frees the project on another thread. A process that is about to end need not wait for that.
    pub fn discard(self) {
        if self.coverage.clauses.len() + self.coverage.cited.len() > 1_000 {
            // If no thread can be started, it is freed here instead.
            let _ = std::thread::Builder::new().spawn(move || drop(self));
        }
    }

    pub fn config(&self) -> &Config {
        &self.coverage.read.config
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The last step that `update` and `check` share. The plan holds all of the project's findings.
    pub fn plan(&self) -> Result<Plan> {
        let mut plan = pages::plan(&self.coverage, &self.findings, &self.inputs)?;
        apply_policy(&mut plan.findings, |code| self.config().policy(code));
        if self.findings.iter().any(Finding::is_error) {
            let help =
                format!("once the other errors are fixed, run `{}`", self.config().regenerate_command());
            plan.findings = plan
                .findings
                .into_iter()
                .map(|finding| if finding.code == Code::StalePage { finding.help(&help) } else { finding })
                .collect();
        }
        plan.findings.splice(..0, self.findings.iter().cloned());
        Ok(plan)
    }

    /// The standards, read again with all of RFC 2119's keywords.
    pub fn widened_standards(&self) -> Result<Standards> {
        let (read, mut widened) = (&self.coverage.read, Standards::default());
        for (settings, standard) in read.config.standard.iter().zip(&read.standards.standards) {
            let sources: Vec<_> = standard
                .documents
                .clone()
                .map(|document| Arc::clone(read.standards.source(document)))
                .collect();
            widened.add(
                &config::StandardConfig { keywords: settings.keywords.widened(), ..settings.clone() },
                &sources,
                &mut Vec::new(),
            )?;
        }
        Ok(widened)
    }

    /// The bytes of the edited ledger, in the encoding and with the line endings that the file has.
    pub fn ledger_bytes(&self, edit: &Edit<'_>) -> Result<Vec<u8>> {
        let old =
            self.inputs.files().read(&self.config().ledger_path())?.and_then(decode).unwrap_or_default();
        Ok(old.rewrite(&edit.ledger_text()?))
    }
}

/// Edits the ledger under the project's lock, and returns what was done.
pub fn edit_ledger(
    disk: &Disk,
    change: impl FnOnce(&Coverage, &mut Edit<'_>) -> Result<()>,
) -> Result<Vec<String>> {
    let _lock = disk.lock()?;
    let project = Project::open(disk)?;
    let mut edit = Edit::new(&project.coverage);
    change(&project.coverage, &mut edit)?;
    if !edit.done.is_empty() {
        let mut batch = Batch::new(disk);
        batch.add(&project.config().ledger_path(), &project.ledger_bytes(&edit)?)?;
        batch.commit()?;
    }
    Ok(edit.done)
}

fn take<T>((value, mut found): (T, Vec<Finding>), findings: &mut Vec<Finding>) -> T {
    findings.append(&mut found);
    value
}
