//! A check's trials: it has to fire on its true positives, and stay quiet on its true negatives.

use super::fixture::{Case, Fixture};
use super::invocation::{self, Invocation};
use super::model::ModelAnswer;
use super::probe::Prober;
use super::{InstalledTool, Runner, ToolFinding};
use crate::files::Disk;
use crate::sources::registry::Check;

/// The trials of one check.
pub struct Trials<'r, 'a> {
    runner: &'r Runner<'a>,
    check: &'a Check,
    /// Without one, the check's probe decides.
    tool: Option<&'r InstalledTool<'a>>,
    pub answers: Vec<ModelAnswer>,
}

/// Why a check is not proved.
pub enum Unproved {
    Silent(String),
    Noisy(String),
    Error(String),
    NotRun(String),
    /// It has no fixture for this case.
    Untried(Case),
}

/// A check's run on one fixture.
struct Trial {
    /// What a message calls the fixture, such as "the true positive".
    name: String,
    /// None if the check's `when` does not hold there.
    found: Option<Vec<ToolFinding>>,
}

impl<'r, 'a> Trials<'r, 'a> {
    pub fn new(runner: &'r Runner<'a>, check: &'a Check, tool: Option<&'r InstalledTool<'a>>) -> Self {
        Self { runner, check, tool, answers: Vec::new() }
    }

    pub fn positives(&mut self) -> Result<(), Unproved> {
        for Trial { name, found } in self.try_case(Case::Positive)? {
            match found {
                None => return Err(Unproved::Silent(format!("its `when` does not hold in {name}"))),
                Some(found) if found.is_empty() => {
                    return Err(Unproved::Silent(format!("{} found nothing in {name}", self.finder())));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    pub fn negatives(&mut self) -> Result<(), Unproved> {
        let negatives = self.try_case(Case::Negative)?;
        for Trial { name, found } in &negatives {
            if let Some(first) = found.iter().flatten().next() {
                return Err(Unproved::Noisy(format!("{} fired on {name}: {}", self.finder(), first.message)));
            }
        }
        if negatives.iter().all(|trial| trial.found.is_none()) {
            let reason = "its `when` holds in no true negative, so it was never seen to pass";
            return Err(Unproved::NotRun(reason.to_owned()));
        }
        Ok(())
    }

    fn finder(&self) -> String {
        self.tool.map_or_else(|| "its probe".to_owned(), |tool| format!("`{}`", tool.name))
    }

    fn try_case(&mut self, case: Case) -> Result<Vec<Trial>, Unproved> {
        let kind = case.name();
        let fixtures = self.check.fixtures.as_ref().ok_or(Unproved::Untried(case))?;
        let laid_out = Fixture::lay_out(fixtures, case, &self.runner.project.inputs, self.runner.root)
            .map_err(|error| Unproved::Error(format!("its {kind} fixture cannot be laid out: {error}")))?;
        if laid_out.is_empty() {
            return Err(Unproved::Untried(case));
        }
        let trial = |(number, fixture): (usize, &Fixture)| {
            let name = if laid_out.len() == 1 {
                format!("the true {kind}")
            } else {
                format!("true {kind} {number}")
            };
            Ok(Trial { name, found: self.try_fixture(fixture, case)? })
        };
        (1..).zip(&laid_out).map(trial).collect()
    }

    fn try_fixture(&mut self, fixture: &Fixture, case: Case) -> Result<Option<Vec<ToolFinding>>, Unproved> {
        let check = self.check;
        let prober = Disk::open(&fixture.folder).and_then(|folder| Prober::new(&folder));
        let prober = prober.map_err(|refusal| Unproved::Error(refusal.message))?;
        let probe = &check.details.probe;
        if !prober.applies(probe).map_err(Unproved::Error)? {
            return Ok(None);
        }
        let Some(tool) = self.tool else { return prober.findings(probe).map(Some).map_err(Unproved::Error) };
        let Some(files) = tool.files(&fixture.files) else {
            let reason =
                format!("the `files` of `{}` match nothing in its {} fixture", tool.name, case.name());
            return Err(Unproved::NotRun(reason));
        };
        let invocation = Invocation::new(tool, check, &fixture.folder).map_err(Unproved::Error)?;
        let outcome = invocation.run(tool, &prober, &files);
        self.answers.extend(outcome.answers(case.examined()));
        let found = outcome.found.map_err(Unproved::Error)?;
        Ok(Some(invocation::findings_for(check, tool, &found, &self.runner.project.sources().registry)))
    }
}
