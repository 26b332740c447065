//! `init`: from a bare repository to a passing gate. It is all tried in memory, so that a failure writes nothing.

mod conversion;
mod discover;
mod draft;
mod duvet;
mod history;
mod notes;
mod test_suite;

use std::collections::BTreeMap;

use self::conversion::Conversion;
use self::draft::{Draft, FirstReading};
use self::history::History;
use super::edit::Sweep;
use crate::base::Disposition;
use crate::base::finding::{Code, Finding, Place, Refusal, Result};
use crate::base::path::FilePath;
use crate::commands::edit::{self, Edit};
use crate::config::{BoundKind, Counted, Keywords};
use crate::files::output::{Batch, Lock};
use crate::files::{self, Disk, Glob, Inputs, Memory, NamedBy};
use crate::project::Project;
use crate::render::pages::Write;
pub use conversion::Given;

pub struct Adoption {
    pub project: Project,
    /// Empty if the standard has errors that no config can lower.
    pub written: Vec<FilePath>,
    /// The errors that the project starts with, and how many of each.
    pub ceilings: BTreeMap<Code, usize>,
    pub notes: Vec<String>,
    /// How many the repository has.
    pub tests: usize,
}

pub fn adopt(disk: &Disk, given: &[Given], keywords: Option<&Keywords>) -> Result<Adoption> {
    let _lock = Lock::wait_for(disk)?;
    let on_disk = Inputs::new(disk.clone());
    let config_path = FilePath::new(files::CONFIG_FILE);
    if on_disk.kind(&config_path).is_some() {
        let help = "edit it, or delete it to start again";
        return Err(Refusal::at(Place::File(config_path), "this folder has a config already", help));
    }
    let mut files = Memory::over(disk.clone());
    let mut paths = Vec::new();
    let mut conversions = Vec::new();
    for given in given {
        match (Conversion::of(given, &on_disk, disk)?, given) {
            (Some(conversion), _) => {
                files = files.with(conversion.path.as_str(), conversion.text.as_str());
                paths.push(conversion.path.clone());
                conversions.push(conversion);
            }
            (None, Given::File(path)) => paths.push(path.clone()),
            (None, Given::Address(_)) => {}
        }
    }
    let mut inputs = Inputs::new(files.clone());
    inputs.name(paths.iter().cloned().map(Glob::or_literal), NamedBy::CommandLine);
    let mut draft = Draft::discover(&inputs, &paths, conversions, keywords)?;
    let tests = draft.tests.count;
    let with_config = |config: &str| files.clone().with(files::CONFIG_FILE, config);
    let unrecorded = |draft: &Draft| {
        let config = draft.config(&FirstReading::default())?;
        Ok::<_, Refusal>((Project::load(with_config(&config)).map_err(without_place_in_config)?, config))
    };

    let first = unrecorded(&draft)?;
    let (unrecorded, first_config) =
        if draft.add_rules(&first.0.sources().standards) { unrecorded(&draft)? } else { first };
    let histories = history::histories(&unrecorded.sources().standards, &draft.standard_paths());
    let mut notes = draft.all_notes(unrecorded.sources());
    if unrecorded.findings.iter().any(|finding| finding.code.is_fixed()) {
        return Ok(Adoption {
            project: unrecorded,
            written: Vec::new(),
            ceilings: BTreeMap::new(),
            notes,
            tests,
        });
    }
    notes.extend(histories.iter().map(|history| history.note.clone()));
    let ledger = first_ledger(&unrecorded)?;
    let load = |config: &str| {
        let with_ledger =
            |files: Memory, ledger: &Write| files.with(ledger.path.as_str(), ledger.bytes.clone());
        Project::load(ledger.iter().fold(with_config(config), with_ledger))
    };

    let baseline = baseline_of(&load(&first_config)?, histories);
    let config = draft.config(&baseline)?;
    let project = load(&config)?;
    let pages = project.plan().map_err(without_place_in_config)?.writes;

    let mut batch = Batch::new(disk);
    let mut written = vec![config_path.clone()];
    let copies =
        draft.conversions.into_iter().map(|copy| Write { path: copy.path, bytes: copy.text.into_bytes() });
    for write in copies.chain(ledger).chain(pages) {
        batch.add(&write.path, &write.bytes)?;
        written.push(write.path);
    }
    // Last, so that an interrupted `init` can be run again.
    batch.add_new(&config_path, config.as_bytes())?;
    batch.commit()?;
    Ok(Adoption { project, written, ceilings: baseline.ceilings, notes, tests })
}

/// None if there is nothing to record.
fn first_ledger(project: &Project) -> Result<Option<Write>> {
    let mut edit = Edit::new(project);
    edit.sweep(Sweep::New);
    if edit.done.is_empty() {
        return Ok(None);
    }
    Ok(Some(Write { path: project.config().ledger.clone(), bytes: edit::ledger_bytes(project, &edit)? }))
}

fn baseline_of(project: &Project, histories: Vec<History>) -> FirstReading {
    let mut ceilings = BTreeMap::new();
    for finding in project.findings.iter().filter(|finding| finding.is_error() && !is_about_ledger(finding)) {
        *ceilings.entry(finding.code).or_default() += 1;
    }
    let unreviewed = project.coverage().count_of(BoundKind::Ceiling, &Counted::With(Disposition::Unreviewed));
    FirstReading { unreviewed, ceilings, histories }
}

/// A ledger that was there before may have drifted, and that is for a person to settle.
fn is_about_ledger(finding: &Finding) -> bool {
    match finding.code {
        Code::ConflictingEvidence | Code::UnboundCitation => false,
        Code::UnknownRuling => true,
        code => code.is_change() || code.is_about_gate() || finding.clause.is_some(),
    }
}

/// The config exists only in memory, so a place in it would mislead.
fn without_place_in_config(refusal: Refusal) -> Refusal {
    Refusal { place: refusal.place.filter(|place| place.file().as_str() != files::CONFIG_FILE), ..refusal }
}
