//! From a bare repository to a passing gate. It is all tried in memory, so that a failure leaves no file.

mod discover;
mod duvet_config;

use std::collections::BTreeSet;

use serde::Serialize;

use self::discover::{FoundRegistry, FoundStandard, Repository};
use self::duvet_config::FoundEvidence;
use crate::config;
use crate::config::{BuiltIn, Keywords};
use crate::edit::Sweep;
use crate::finding::{Code, Finding, Place, Refusal, Result};
use crate::inputs::{Disk, Files, Inputs, Memory};
use crate::outputs::{Batch, Lock};
use crate::pages::Write;
use crate::path::FilePath;
use crate::project::Project;
use crate::scaffold::Scaffold;
use crate::vocabulary::Disposition;

pub struct Adoption {
    pub project: Project,
    /// Empty if the standard has errors that no config can lower.
    pub written: Vec<FilePath>,
    pub lowered: BTreeSet<Code>,
    pub notes: Vec<String>,
}

/// What goes into the config.
#[derive(Serialize)]
struct Draft {
    standards: Vec<FoundStandard>,
    keywords: Vec<String>,
    registries: Vec<FoundRegistry>,
    decisions: Option<FilePath>,
    evidence: Vec<FoundEvidence>,
    pages: Vec<&'static str>,
    unreviewed: usize,
    lowered: BTreeSet<Code>,
}

pub fn adopt(disk: &Disk, given: &[FilePath], keywords: Option<&Keywords>) -> Result<Adoption> {
    let (_lock, config_path) = (Lock::wait_for(disk)?, FilePath::new(config::FILE_NAME));
    if disk.kind(&config_path).is_some() {
        return Err(Refusal::at(
            Place::File(config_path),
            "this folder has a config already",
            "edit it, or delete it to start again",
        ));
    }
    let (mut draft, notes) = draft(disk, given, keywords)?;
    let files = |draft: &Draft| {
        Ok::<_, Refusal>(Memory::over(disk.clone()).with(config::FILE_NAME, Scaffold::Config.render(draft)?))
    };
    // The config exists only in memory, so a place in it would mislead.
    let unplaced = |refusal: Refusal| Refusal {
        place: refusal.place.filter(|place| *place.file() != config_path),
        ..refusal
    };
    let first = Project::load(files(&draft)?).map_err(unplaced)?;
    if first.findings.iter().any(|finding| finding.code.is_fixed()) {
        return Ok(Adoption { project: first, written: Vec::new(), lowered: BTreeSet::new(), notes });
    }
    let mut edit = first.edit();
    edit.sweep(Sweep::New);
    let (ledger_path, ledger) = (first.config().ledger.clone(), first.ledger_bytes(&edit)?);
    let load = |draft: &Draft| Project::load(files(draft)?.with(ledger_path.as_str(), ledger.clone()));
    let recorded = load(&draft)?;
    draft.unreviewed = recorded.coverage().count(&Disposition::Unreviewed);
    let errors = recorded.findings.iter().filter(|finding| finding.is_error() && !is_about_ledger(finding));
    draft.lowered = errors.map(|finding| finding.code).collect();
    let project = load(&draft)?;
    let mut writes = vec![Write { path: ledger_path.clone(), bytes: ledger.clone() }];
    writes.extend(project.plan().map_err(unplaced)?.writes);
    let mut batch = Batch::new(disk);
    for write in &writes {
        batch.add(&write.path, &write.bytes)?;
    }
    // Last, so that an interrupted `init` can be run again.
    batch.add_new(&config_path, Scaffold::Config.render(&draft)?.as_bytes())?;
    batch.commit()?;
    let written =
        [config_path.clone()].into_iter().chain(writes.into_iter().map(|write| write.path)).collect();
    Ok(Adoption { project, written, lowered: draft.lowered, notes })
}

fn draft(disk: &Disk, given: &[FilePath], keywords: Option<&Keywords>) -> Result<(Draft, Vec<String>)> {
    let inputs = Inputs::new(disk.clone());
    let (repository, duvet) = (Repository::list(&inputs)?, duvet_config::read(&inputs)?);
    // Duvet tracks all seven keywords.
    let keywords = keywords.cloned().or(duvet.as_ref().map(|_| Keywords::default().widened()));
    let (duvet, tracked) = (duvet.unwrap_or_default(), keywords.clone().unwrap_or_default());
    let mut standards = duvet.standards;
    let others: Vec<FilePath> = given
        .iter()
        .filter(|path| standards.iter().all(|known| known.path != path.as_str()))
        .cloned()
        .collect();
    standards.extend(repository.given_standards(&others, &tracked));
    if standards.is_empty() {
        standards = repository.standards(&tracked);
    }
    let registries = repository.registries();
    if standards.is_empty() && registries.is_empty() {
        let help =
            ["name it, as in `mustcov init docs/spec.md`; for other keywords, add `--keywords must,shall`"
                .to_owned()];
        return Err(Refusal::new(
            "found no document with MUST clauses here",
            [&duvet.notes[..], &help].concat().join("\n"),
        ));
    }
    let has_playbooks =
        registries.iter().flat_map(|registry| &registry.folders).any(|(key, _)| *key == "playbooks");
    let pages = [
        (BuiltIn::StandardCoverage, !standards.is_empty()),
        (BuiltIn::AuditMaster, !registries.is_empty()),
        (BuiltIn::ImplementMaster, has_playbooks),
    ];
    let draft = Draft {
        standards,
        keywords: keywords.iter().flat_map(Keywords::iter).map(ToString::to_string).collect(),
        registries,
        decisions: repository.decisions(),
        evidence: duvet.evidence,
        pages: pages
            .into_iter()
            .filter(|(_, is_wanted)| *is_wanted)
            .map(|(template, _)| template.name())
            .collect(),
        unreviewed: 0,
        lowered: BTreeSet::new(),
    };
    Ok((draft, duvet.notes))
}

/// A ledger that was there before may have drifted, and lowering that would switch the gate off.
fn is_about_ledger(finding: &Finding) -> bool {
    finding.clause.is_some() || matches!(finding.code, Code::OverCeiling | Code::ChangedRuling)
}
