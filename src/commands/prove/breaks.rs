//! Showing that a clause's tests fail when the clause is broken, and pass when it is not.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::ProofResult;
use crate::base::finding::{Code, Finding, Place, Result};
use crate::base::phrase::{count, first_few};
use crate::base::{ClauseId, ClauseIndex, Outcome};
use crate::commands::results;
use crate::commands::runner::scratch::Scratch;
use crate::commands::runner::testing::{Batch, Breakdown, Ran, Site, Testing};
use crate::commands::runner::{Runner, signals};
use crate::coverage::results::{Fate, Owners, Reliance};
use crate::files::unify_newlines;
use crate::sources::breaks::Breakable;
use crate::sources::evidence::Inventory;
use crate::sources::ledger::Break;

/// No language takes this, and no format of data.
const GARBAGE: &[u8] = b")]}\x01 \"mustcov has put this here, to see whether the tests notice\n";
const MOST_NAMED: usize = 5;

/// It is called with a line on each run of the tests, as that starts.
pub type Announce<'a> = &'a dyn Fn(&str);

#[derive(Serialize)]
pub struct BreakProof<'a> {
    pub clause: &'a ClauseId,
    #[serde(flatten)]
    pub edit: &'a Break,
    /// The names of the clause's tests.
    pub tests: Vec<String>,
    pub result: ProofResult,
    /// Why it is not proved.
    pub reason: Option<String>,
    /// If it is proved, which test failed and what that said. Otherwise, what the tests printed.
    pub message: Option<String>,
    #[serde(skip)]
    help: Option<&'static str>,
    #[serde(skip)]
    place: Place,
}

/// One break of one clause, on its way to a result.
struct Attempt<'a, 'i> {
    proof: BreakProof<'a>,
    tests: Vec<Reliance<'i>>,
}

/// The attempts that share a break.
struct Trial {
    /// The whole file, with the break.
    broken: Vec<u8>,
    attempts: Vec<usize>,
    batches: Vec<Batch>,
}

struct Prover<'a, 'i> {
    runner: &'i Runner<'a>,
    inventory: &'i Inventory,
    testing: Testing<'i>,
    attempts: Vec<Attempt<'a, 'i>>,
    announce: Announce<'i>,
}

impl<'a> Runner<'a> {
    /// In the order of the clauses.
    pub(super) fn prove_breaks(
        &self,
        clauses: &[ClauseIndex],
        announce: Announce<'_>,
    ) -> Result<Vec<BreakProof<'a>>> {
        let (sources, coverage) = (self.project.sources(), self.project.coverage());
        let clauses = clauses.iter().map(|index| &coverage.clauses[*index]);
        let breaks = Vec::from_iter(clauses.flat_map(|clause| {
            clause.verdict().into_iter().flat_map(|verdict| &verdict.breaks).map(move |edit| (clause, edit))
        }));
        if breaks.is_empty() {
            return Ok(Vec::new());
        }
        let inventory = results::inventory(self.project)?;
        let attempts = breaks.into_iter().map(|(clause, edit)| {
            let place = sources.ledger.place(clause.entry.and_then(|entry| entry.origin), "breaks");
            let mut tests = clause.reliances(&inventory);
            tests.retain(|reliance| reliance.test.runs());
            let proof = BreakProof {
                clause: &clause.id,
                edit,
                tests: tests.iter().map(|reliance| reliance.name.to_owned()).collect(),
                result: ProofResult::NotRun,
                reason: None,
                message: None,
                help: None,
                place,
            };
            Attempt { proof, tests }
        });
        let testing = Testing::new(&sources.config.tests, &inventory);
        let mut prover =
            Prover { runner: self, inventory: &inventory, testing, attempts: attempts.collect(), announce };
        let trials = prover.trials();
        if !trials.is_empty() {
            let link = Vec::from_iter(sources.config.tests.iter().flat_map(|runner| &runner.link));
            let mut scratch = Scratch::open(self.root, &link)?;
            announce(&format!(
                "Trying {} in {}",
                count(trials.len(), "break"),
                scratch.project().root().display()
            ));
            signals::watch(|| prover.try_all(&trials, &mut scratch))?;
        }
        Ok(prover.attempts.into_iter().map(|attempt| attempt.proof).collect())
    }
}

impl<'i> Prover<'_, 'i> {
    /// It closes the attempts that cannot be made.
    fn trials(&mut self) -> Vec<Trial> {
        let mut trials = Vec::<Trial>::new();
        let mut positions = HashMap::default();
        for position in 0..self.attempts.len() {
            let attempt = &self.attempts[position];
            let edit = attempt.proof.edit;
            match self.broken_file(edit).and_then(|broken| self.is_runnable(attempt).map(|()| broken)) {
                Ok(broken) => {
                    let trial = *positions.entry(edit).or_insert(trials.len());
                    if trial == trials.len() {
                        trials.push(Trial { broken, attempts: Vec::new(), batches: Vec::new() });
                    }
                    trials[trial].attempts.push(position);
                }
                Err(setback) => self.attempts[position].close(setback),
            }
        }
        for trial in &mut trials {
            let tests = trial.attempts.iter().flat_map(|position| &self.attempts[*position].tests);
            trial.batches = self.testing.batches(tests.map(|reliance| reliance.test));
        }
        trials
    }

    fn broken_file(&self, edit: &Break) -> Result<Vec<u8>, Setback> {
        let project = self.runner.project;
        let file = Breakable::load(&edit.file, project.config(), &project.inputs);
        let (span, file) = file
            .and_then(|file| Ok((file.span(edit)?, file)))
            .map_err(|misfit| Setback::error(format!("it {misfit}"), Code::StaleBreak.remedy()))?;
        let mut text = file.source.text().to_owned();
        text.replace_range(span, &unify_newlines(edit.replace.clone()));
        project
            .inputs
            .rewritten(&edit.file, &text)
            .map_err(|refusal| Setback::error(refusal.message, "save it as UTF-8"))
    }

    fn is_runnable(&self, attempt: &Attempt<'_, '_>) -> Result<(), Setback> {
        let not_run = |reason, help| Setback { result: ProofResult::NotRun, ..Setback::error(reason, help) };
        if attempt.tests.is_empty() {
            return Err(Setback::error(
                "the clause has no test that runs".to_owned(),
                "cite the clause from a test",
            ));
        }
        for Reliance { test, .. } in &attempt.tests {
            let runners = self.testing.runners_of(test);
            if runners.is_empty() {
                return Err(not_run(
                    format!("no `[[tests]]` runs {}", test.file),
                    "add one to `mustcov.toml`",
                ));
            }
            let site = Site { project: self.runner.root, scratch: None };
            if let Some(absent) = runners.iter().find(|runner| site.program(runner).is_none()) {
                return Err(not_run(
                    format!("`{}` is not installed", absent.program),
                    "install it, or correct `run`",
                ));
            }
        }
        Ok(())
    }

    /// Each command first runs without a break, since a test may pass only after others. Those runs share one build.
    fn try_all(&mut self, trials: &[Trial], scratch: &mut Scratch) {
        let mut by_command = HashMap::<&[Batch], Vec<usize>>::default();
        trials.iter().for_each(|trial| by_command.entry(&trial.batches).or_default().extend(&trial.attempts));
        let commands =
            BTreeMap::from_iter(by_command.into_iter().map(|(batches, attempts)| (attempts, batches)));
        for (number, (attempts, batches)) in (1..).zip(&commands) {
            self.say(&format!("Without a break, run {number} of {}", commands.len()));
            let ran = self.run(batches, scratch, None);
            self.judge(attempts, &ran, Attempt::without_the_break);
        }
        for (number, trial) in (1..).zip(trials) {
            let Some(first) = trial.attempts.iter().find(|position| self.attempts[**position].is_open())
            else {
                continue;
            };
            let edit = self.attempts[*first].proof.edit;
            self.say(&format!("Break {number} of {}: {edit}", trials.len()));
            let ran = self.run(&trial.batches, scratch, Some((edit, &trial.broken)));
            self.judge(&trial.attempts, &ran, Attempt::with_the_break);
            if trial.attempts.iter().any(|position| self.attempts[*position].is_open()) {
                self.say(&format!("The tests passed; trying whether they use {} at all", edit.file));
                let ran = self.run(&trial.batches, scratch, Some((edit, GARBAGE)));
                self.judge(&trial.attempts, &ran, Attempt::with_garbage);
            }
        }
        // The next run puts it right if this fails.
        let _ = scratch.with_only(None);
    }

    fn say(&self, line: &str) {
        if !signals::has_arrived() {
            (self.announce)(line);
        }
    }

    fn run(
        &self,
        batches: &[Batch],
        scratch: &mut Scratch,
        replaced: Option<(&Break, &[u8])>,
    ) -> Result<Ran, Breakdown> {
        let path = replaced.map(|(edit, _)| self.runner.root.full_path(&edit.file));
        scratch.with_only(path.as_deref().zip(replaced.map(|(_, bytes)| bytes))).map_err(|error| {
            Breakdown {
                cause: format!("the scratch copy could not be changed: {error}"),
                printed: String::new(),
                place: None,
            }
        })?;
        self.testing.run(batches, Site { project: self.runner.root, scratch: Some(scratch) })
    }

    fn judge(&mut self, positions: &[usize], ran: &Result<Ran, Breakdown>, step: Step) {
        let owners = ran.as_ref().map(|ran| (Owners::new(self.inventory, &ran.results), ran));
        for position in positions {
            let attempt = &mut self.attempts[*position];
            if attempt.is_open() {
                let fates = owners.as_ref().map_err(|breakdown| *breakdown).map(|(owners, ran)| Fates {
                    all: attempt
                        .tests
                        .iter()
                        .map(|each| (each.name, owners.fate(each.test, each.row)))
                        .collect(),
                    ran,
                });
                step(attempt, fates);
            }
        }
    }
}

// What each of the three runs means for an attempt.

type Step = fn(&mut Attempt<'_, '_>, Result<Fates<'_>, &Breakdown>);

/// What became of each of a clause's tests in one run.
struct Fates<'r> {
    all: Vec<(&'r str, Fate<'r>)>,
    ran: &'r Ran,
}

struct Setback {
    result: ProofResult,
    reason: String,
    printed: String,
    help: &'static str,
}

impl Attempt<'_, '_> {
    fn without_the_break(attempt: &mut Attempt<'_, '_>, fates: Result<Fates<'_>, &Breakdown>) {
        let help = "see that `mustcov check --run` passes; if it does, the tests need what git ignores, which `link` in `[[tests]]` lends to the copy";
        if let Err(setback) = all_passed(fates, "without the break", help) {
            attempt.close(setback);
        }
    }

    fn with_the_break(attempt: &mut Attempt<'_, '_>, fates: Result<Fates<'_>, &Breakdown>) {
        let failed =
            fates.iter().flat_map(|fates| &fates.all).find(|(_, fate)| matches!(fate, Fate::Failed(_)));
        if let Some((name, fate)) = failed {
            let said = fate.message().map_or(String::new(), |message| format!(":\n{message}"));
            attempt.proof.result = ProofResult::Proved;
            attempt.proof.message = Some(fate.sentence(name) + &said);
            return;
        }
        attempt.proof.message = fates.as_ref().ok().map(Fates::account);
        let help = "write a break that still builds and loads, so that a test itself can fail";
        if let Err(setback) = all_passed(fates, "with the break", help) {
            attempt.close(setback);
        }
    }

    fn with_garbage(attempt: &mut Attempt<'_, '_>, fates: Result<Fates<'_>, &Breakdown>) {
        let printed = attempt.proof.message.take().unwrap_or_default();
        let setback = if all_passed(fates, "", "").is_ok() {
            let reason = format!(
                "the tests pass even when {} is garbage, so they do not run the copy of it",
                attempt.proof.edit.file
            );
            let help = "if they should reach that file, make them load it from the copy: build it in `run`, or for an editable install set `env = { PYTHONPATH = \"{dir}/src\" }`";
            Setback::error(reason, help)
        } else {
            let names = attempt.proof.names_of_tests();
            Setback {
                result: ProofResult::Silent,
                ..Setback::error(format!("{names} still passed"), Code::SilentTest.remedy())
            }
        };
        attempt.close(Setback { printed, ..setback });
    }

    fn is_open(&self) -> bool {
        self.proof.result != ProofResult::Proved && self.proof.reason.is_none()
    }

    fn close(&mut self, Setback { result, reason, printed, help }: Setback) {
        let proof = &mut self.proof;
        (proof.result, proof.reason, proof.help) = (result, Some(reason), Some(help));
        proof.message = Some(printed.trim_end().to_owned()).filter(|printed| !printed.is_empty());
    }
}

impl Fates<'_> {
    /// What the runner printed, after any other tests that failed, since one of those may be the test to cite.
    fn account(&self) -> String {
        let failed = self.ran.results.cases.iter().filter(|case| case.outcome == Outcome::Failed);
        match Vec::from_iter(failed.map(|case| format!("`{}`", case.name))) {
            others if others.is_empty() => self.ran.printed.clone(),
            others => format!(
                "(other tests failed: {})\n{}",
                first_few(others.iter(), MOST_NAMED),
                self.ran.printed
            ),
        }
    }
}

fn all_passed(fates: Result<Fates<'_>, &Breakdown>, when: &str, help: &'static str) -> Result<(), Setback> {
    let setback = |cause: &str, printed: &str| Setback {
        printed: printed.to_owned(),
        ..Setback::error(format!("{when}, {cause}"), help)
    };
    let Fates { all, ran: Ran { printed, .. } } =
        fates.map_err(|breakdown| setback(&breakdown.cause, &breakdown.printed))?;
    match all.iter().find(|(_, fate)| !matches!(fate, Fate::Passed)) {
        Some((name, fate)) => Err(setback(&fate.sentence(name), fate.message().unwrap_or(printed))),
        None => Ok(()),
    }
}

impl Setback {
    fn error(reason: String, help: &'static str) -> Self {
        Self { result: ProofResult::Error, reason, printed: String::new(), help }
    }
}

impl BreakProof<'_> {
    pub(super) fn finding(&self) -> Option<Finding> {
        let code = match self.result {
            ProofResult::Proved => return None,
            ProofResult::Silent => Code::SilentTest,
            ProofResult::NotRun => Code::NotRun,
            ProofResult::Noisy | ProofResult::Error => Code::ToolError,
        };
        let (reason, help) = self.reason.as_deref().zip(self.help)?;
        let mut notes = vec![("break", self.edit.to_string())];
        notes.extend(
            (code == Code::ToolError && !self.tests.is_empty()).then(|| ("tests", self.names_of_tests())),
        );
        notes.extend(self.message.clone().map(|printed| ("printed", printed)));
        let finding =
            Finding::new(code, self.place.clone(), format!("`{}` is not proved: {reason}", self.clause));
        let finding = finding.about(self.clause).with_notes(notes).help(help);
        // One missing runner would otherwise be reported for every break.
        Some(if code == Code::NotRun { finding.caused_by(reason) } else { finding })
    }

    fn names_of_tests(&self) -> String {
        first_few(self.tests.iter().map(|name| format!("`{name}`")), MOST_NAMED)
    }
}
