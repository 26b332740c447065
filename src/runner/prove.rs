//! Showing that each check fires on its true positive, and not on its true negative.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;

use super::invocation::Ready;
use super::{Hit, Runner};
use crate::finding::{Code, Finding, Result};
use crate::inputs::{Files, Kind, Walk};
use crate::path::FilePath;
use crate::registry::{Check, Fixtures};
use crate::vocabulary::{CheckId, Disposition};

#[derive(Serialize)]
pub struct Proof<'a> {
    pub check: &'a CheckId,
    pub result: Outcome,
    /// Why it is not proved.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Proved,
    Silent,
    Noisy,
    Error,
    NotRun,
}

pub struct Proofs<'a> {
    pub proofs: Vec<Proof<'a>>,
    pub findings: Vec<Finding>,
    /// The `checked` clauses, and those of them whose checks are all proved.
    pub checked_clauses: usize,
    pub proved_clauses: usize,
}

#[derive(Clone, Copy)]
enum Case {
    Positive,
    Negative,
}

/// Why a check is not proved.
type Unproved = (Outcome, String);

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Silent => "silent",
            Self::Noisy => "noisy",
            Self::Error => "error",
            Self::NotRun => "not-run",
        }
    }
}

impl Case {
    fn name(self) -> &'static str {
        match self {
            Self::Positive => "positive",
            Self::Negative => "negative",
        }
    }
}

impl<'a> Runner<'a> {
    pub fn prove(&self) -> Result<Proofs<'a>> {
        let (coverage, checks) = (self.joined.coverage(), &self.joined.read().registry.checks);
        let proofs = self.each(&self.checks, |index| {
            let (result, reason) = self.prove_one(&checks[*index]).err().unzip();
            Proof { check: &checks[*index].id, result: result.unwrap_or(Outcome::Proved), reason }
        })?;
        let failures = proofs.iter().zip(&self.checks).filter_map(|(proof, index)| {
            let code = match proof.result {
                Outcome::Proved => return None,
                Outcome::Silent => Code::SilentCheck,
                Outcome::Noisy => Code::NoisyCheck,
                Outcome::Error => Code::ToolError,
                Outcome::NotRun => Code::NotRun,
            };
            let reason = proof.reason.as_deref()?;
            let finding = Finding::new(
                code,
                checks[*index].place.clone(),
                format!("`{}` is not proved: {reason}", proof.check),
            );
            Some(if code == Code::NotRun { finding.caused_by(reason) } else { finding })
        });
        let mut findings: Vec<Finding> = failures.collect();
        if proofs.iter().all(|proof| proof.result == Outcome::NotRun) {
            findings.push(Finding::new(
                Code::NothingRan,
                self.joined.read().config.whole_file(),
                "no check ran, so nothing is proved",
            ));
        }
        let proved: foldhash::HashSet<&CheckId> =
            proofs.iter().filter(|proof| proof.result == Outcome::Proved).map(|proof| proof.check).collect();
        let checked =
            coverage.clauses.iter().filter(|clause| clause.disposition == Some(Disposition::Checked));
        let is_proved = |clause: &&crate::coverage::JoinedClause<'_>| {
            clause.verdict().is_some_and(|verdict| {
                !verdict.checks.is_empty() && verdict.checks.iter().all(|id| proved.contains(id))
            })
        };
        Ok(Proofs {
            checked_clauses: checked.clone().count(),
            proved_clauses: checked.filter(is_proved).count(),
            proofs,
            findings,
        })
    }

    fn prove_one(&self, check: &'a Check) -> std::result::Result<(), Unproved> {
        let ready = self.tool_for(check).map_err(|reason| (Outcome::NotRun, reason))?;
        let fixtures = check.fixtures.as_ref().ok_or((Outcome::NotRun, "it has no fixtures".to_owned()))?;
        if self.try_case(check, &ready, fixtures, Case::Positive)?.is_empty() {
            return Err((Outcome::Silent, format!("`{}` found nothing in the true positive", ready.name)));
        }
        match self.try_case(check, &ready, fixtures, Case::Negative)?.first() {
            Some(hit) => {
                Err((Outcome::Noisy, format!("`{}` fired on the true negative: {}", ready.name, hit.message)))
            }
            None => Ok(()),
        }
    }

    /// The folder is removed as this returns, whatever the tool did.
    fn try_case(
        &self,
        check: &'a Check,
        ready: &Ready<'a>,
        fixtures: &Fixtures,
        case: Case,
    ) -> std::result::Result<Vec<Hit>, Unproved> {
        let failed = |error: io::Error| {
            (Outcome::Error, format!("its {} fixture cannot be laid out: {error}", case.name()))
        };
        let scratch = tempfile::Builder::new().prefix("mustcov-").tempdir().map_err(failed)?;
        let folder = scratch.path().canonicalize().map_err(failed)?;
        let all = self
            .lay_out(fixtures, case, &folder)
            .map_err(failed)?
            .ok_or((Outcome::NotRun, format!("it has no {} fixture", case.name())))?;
        let files = ready.files(&all).ok_or((
            Outcome::NotRun,
            format!("the `files` of `{}` match nothing in its {} fixture", ready.name, case.name()),
        ))?;
        let hits = ready
            .invocation(check, &folder)
            .and_then(|invocation| self.execute(ready, &invocation, &folder, &files));
        make_removable(&folder);
        Ok(self.hits_of(check, ready, &hits.map_err(|reason| (Outcome::Error, reason))?))
    }

    /// Writes a fixture into the folder, and returns its files. None if there is no such fixture.
    fn lay_out(&self, fixtures: &Fixtures, case: Case, folder: &Path) -> io::Result<Option<Vec<FilePath>>> {
        let target = |name: &str| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder)).map(|()| path)
        };
        match fixtures {
            Fixtures::Inline { name, positive, negative } => {
                fs::write(target(name)?, if matches!(case, Case::Positive) { positive } else { negative })?;
                Ok(Some(vec![FilePath::new(name)]))
            }
            Fixtures::Folder(both) => {
                let source = both.join(case.name());
                if self.disk.kind(&source) != Some(Kind::Folder) {
                    return Ok(None);
                }
                let files = self.disk.list(&source, Walk::DEEP).map_err(io::Error::other)?;
                let copied =
                    files.iter().filter_map(|file| Some((file, file.below(&source)?))).map(|(file, name)| {
                        fs::copy(self.disk.full_path(file), target(name)?).map(|_| FilePath::new(name))
                    });
                copied.collect::<io::Result<_>>().map(Some)
            }
        }
    }
}

/// A tool may leave folders that cannot be emptied, as Go's module cache does.
fn make_removable(folder: &Path) {
    #[cfg(unix)]
    for entry in
        walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_dir())
    {
        // Where this fails, so does the removal, and the system clears its temporary folder later.
        let _ = fs::set_permissions(entry.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700));
    }
}
