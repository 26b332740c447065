//! `review`: what waits for a person, saving an answer, and taking it back.

use foldhash::HashMap;

use super::Workspace;
use super::edit::{Edit, Patch};
use super::set::Omitted;
use crate::base::finding::{Code, Finding, Fix, Refusal, Result};
use crate::base::parallel::Cores;
use crate::base::path::FilePath;
use crate::base::{ClauseId, ClauseIndex, Disposition, ExclusionIndex};
use crate::commands::edit::{self};
use crate::commands::set;
use crate::coverage::{JoinedClause, JoinedRuling, Standing};
use crate::files::output::{Batch, Lock};
use crate::files::{Disk, Existing, Inputs};
use crate::project::Project;
use crate::sources::ledger::Entry;
use crate::sources::standard::Exclusion;

pub enum Answer {
    Set(Patch),
    /// The change is recorded, as by `accept`.
    Accept,
    /// How the ruling was carried out.
    Applied(String),
    /// The name of a clause that is to carry the ruling.
    CarriedBy(String),
}

/// An answer that is in the ledger.
pub struct Saved {
    /// What was done, a line each.
    pub done: Vec<String>,
    ledger: FilePath,
    /// None if there was no ledger.
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

/// `question` is one of `project`, which is read again to see that it is still as it was shown.
pub fn save_answer(root: &Disk, project: &Project, question: Question<'_>, answer: &Answer) -> Result<Saved> {
    let _lock = Lock::wait_for(root)?;
    let as_shown = Workspace { shown: Some(project.state), ..root.clone().into() };
    let draft = || -> Result<Saved> {
        let mut edit = Edit::new(project);
        apply(project, &mut edit, question, answer)?;
        let ledger = project.config().ledger.clone();
        Ok(Saved {
            before: bytes_of(&ledger, root)?,
            after: edit::ledger_bytes(project, &edit)?,
            done: edit.done,
            ledger,
        })
    };
    let (saved, is_unchanged) = Cores::all().both(draft, || as_shown.load().map(drop));
    let saved = is_unchanged.and(saved)?;
    put(root, &saved.ledger, Some(&saved.after))?;
    Ok(saved)
}

impl Saved {
    pub fn undo(&self, root: &Disk) -> Result<()> {
        let _lock = Lock::wait_for(root)?;
        if bytes_of(&self.ledger, root)?.as_ref() != Some(&self.after) {
            let message = format!("`{}` has been edited since that answer", self.ledger);
            return Err(Refusal::new(message, "correct the verdict with `mustcov set`"));
        }
        put(root, &self.ledger, self.before.as_deref())
    }
}

fn apply(project: &Project, edit: &mut Edit<'_>, question: Question<'_>, answer: &Answer) -> Result<()> {
    match (question, answer) {
        (Question::Clause(index, _), Answer::Set(patch)) => {
            set::patch_verdict(project, edit, index, patch, Omitted::Dropped)
        }
        (Question::Clause(_, joined), _) => edit.accept(&[joined.id.to_string()]),
        (Question::Removal(entry), _) => edit.accept(&[entry.id.to_string()]),
        (Question::Change(name, _), _) => edit.accept(&[name.to_owned()]),
        (Question::Unjudged, _) => {
            let Unjudged { clauses, entries } = Unjudged::of(project);
            edit::refuse_broken_account(project, "accepted in bulk")?;
            edit::refuse_unread(project, "this would drop", |entry| !has_verdict(entry))?;
            let ids = clauses.iter().map(|clause| &clause.id).chain(entries.iter().map(|entry| &entry.id));
            edit.accept(&Vec::from_iter(ids.map(ToString::to_string)))?;
            edit.done.clear();
            edit.report(clauses.len(), "clause", "recorded");
            edit.report(entries.len(), "stale entry", "dropped");
            Ok(())
        }
        (Question::NewParts, _) => {
            edit.accept_new_parts();
            Ok(())
        }
        (Question::Exclusion(index, _), _) => {
            edit.accept_exclusion(index);
            Ok(())
        }
        (Question::Uncarried(joined), Answer::CarriedBy(name)) => {
            let coverage = project.coverage();
            coverage.all_named(std::slice::from_ref(name))?.into_iter().try_for_each(|clause| {
                let carried =
                    coverage.clauses[clause].verdict().into_iter().flat_map(|verdict| &verdict.rulings);
                let rulings = carried.chain([&joined.ruling.id]).map(ToString::to_string).collect();
                set::patch_verdict(
                    project,
                    edit,
                    clause,
                    &Patch { rulings: Some(rulings), ..Patch::default() },
                    Omitted::Kept,
                )
            })
        }
        (Question::Uncarried(joined), answer) => {
            let note = if let Answer::Applied(note) = answer { note.as_str() } else { "" };
            set::mark_ruling_applied(project, edit, joined.ruling.id.as_str(), note)
        }
    }
}

fn bytes_of(path: &FilePath, root: &Disk) -> Result<Option<Vec<u8>>> {
    match Inputs::new(root.clone()).consult(path)? {
        Existing::Text(file) => file.encode(&file.text).map(Some),
        Existing::Absent | Existing::Binary => Ok(None),
    }
}

/// Without bytes, the file goes.
fn put(root: &Disk, path: &FilePath, bytes: Option<&[u8]>) -> Result<()> {
    let mut batch = Batch::new(root);
    match bytes {
        Some(bytes) => batch.add(path, bytes)?,
        None => batch.remove(path)?,
    }
    batch.commit()
}

// What waits for a person.

#[derive(Clone, Copy)]
pub enum Question<'a> {
    Clause(ClauseIndex, &'a JoinedClause<'a>),
    Removal(&'a Entry),
    Exclusion(ExclusionIndex, &'a Exclusion),
    /// Of a part of some verdicts' basis, which `accept` takes by this name.
    Change(&'a str, &'a Finding),
    Uncarried(&'a JoinedRuling<'a>),
    /// All of [`Unjudged`] at once.
    Unjudged,
    /// The citations and the checks that are not on record.
    NewParts,
}

/// What has changed, moved or gone, but had no verdict. After an upgrade of the standard, that is most.
pub struct Unjudged<'a> {
    pub clauses: Vec<&'a JoinedClause<'a>>,
    pub entries: Vec<&'a Entry>,
}

impl<'a> Unjudged<'a> {
    pub fn of(project: &'a Project) -> Self {
        let coverage = project.coverage();
        let has_changed = |clause: &&JoinedClause<'_>| {
            matches!(clause.standing, Standing::Changed | Standing::Moved) && !is_at_stake(clause)
        };
        Self {
            clauses: coverage.clauses.iter().filter(has_changed).collect(),
            entries: coverage.stale_entries.iter().copied().filter(|entry| !has_verdict(entry)).collect(),
        }
    }
}

/// A verdict that a citation gave shows only in the entry's basis.
fn has_verdict(entry: &Entry) -> bool {
    entry.verdict.disposition.is_verdict() || !entry.basis.is_empty()
}

fn is_at_stake(clause: &JoinedClause<'_>) -> bool {
    clause.entry.is_some_and(has_verdict)
        || !clause.evidence.all.is_empty()
        || clause.doubted_citation.is_some()
}

pub fn new_parts(project: &Project) -> impl Iterator<Item = &Finding> {
    project.findings.iter().filter(|finding| matches!(finding.code, Code::NewCitation | Code::NewCheck))
}

/// What tells a question from the others when the project is read again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Clause(ClauseId),
    Exclusion(ExclusionIndex),
    Change(Code, String),
    Unjudged,
    NewParts,
}

/// Findings that only a new verdict settles.
const FAULTS_OF_A_VERDICT: [Code; 7] = [
    Code::IncompleteEntry,
    Code::UnknownDisposition,
    Code::UnknownCheck,
    Code::MissingGuard,
    Code::UnknownRuling,
    Code::InactiveRuling,
    Code::MissingTest,
];

/// Verdicts in doubt come first, then the rest of what fails the gate, and then what is merely unreviewed. A ruling
/// may be carried by any of those.
pub fn questions(project: &Project) -> Vec<Question<'_>> {
    let coverage = project.coverage();
    let faults = faults_of_verdicts(project);
    let mut questions = Vec::new();
    let mut unreviewed = Vec::new();
    for (index, clause) in coverage.clauses.iter_enumerated() {
        if clause.standing != Standing::Current || faults.contains_key(&clause.id) {
            questions.push(Question::Clause(index, clause));
        } else if clause.disposition == Some(Disposition::Unreviewed) {
            unreviewed.push(Question::Clause(index, clause));
        }
    }
    let exclusions = &project.sources().standards.exclusions;
    questions.extend(coverage.stale_entries.iter().copied().map(Question::Removal));
    questions
        .extend(coverage.new_exclusions.iter().map(|index| Question::Exclusion(*index, &exclusions[*index])));
    let fixes = project.findings.iter().flat_map(|finding| finding.fixes().map(move |fix| (finding, fix)));
    let mut uncarried = Vec::new();
    for (finding, fix) in fixes {
        match fix {
            Fix::Accept(names) if finding.clause.is_none() => {
                questions.extend(names.first().map(|name| Question::Change(name, finding)));
            }
            Fix::MarkApplied(id) => uncarried.extend(coverage.ruling(id.as_str()).map(Question::Uncarried)),
            _ => {}
        }
    }
    questions.extend(new_parts(project).next().map(|_| Question::NewParts));
    let (in_doubt, others): (Vec<_>, Vec<_>) = questions.into_iter().partition(|question| match question {
        Question::Clause(_, clause) => is_at_stake(clause),
        Question::Removal(entry) => has_verdict(entry),
        Question::Change(..) | Question::NewParts => true,
        Question::Exclusion(..) | Question::Uncarried(_) | Question::Unjudged => false,
    });
    let Unjudged { clauses, entries } = Unjudged::of(project);
    let at_once = Vec::from_iter((clauses.len() + entries.len() > 1).then_some(Question::Unjudged));
    [in_doubt, at_once, others, unreviewed, uncarried].concat()
}

pub fn faults_of_verdicts(project: &Project) -> HashMap<&ClauseId, Vec<&Finding>> {
    let mut faults: HashMap<&ClauseId, Vec<&Finding>> = HashMap::default();
    for finding in project.findings.iter().filter(|finding| FAULTS_OF_A_VERDICT.contains(&finding.code)) {
        if let Some(clause) = &finding.clause {
            faults.entry(clause).or_default().push(finding);
        }
    }
    faults
}

impl Question<'_> {
    /// The clauses of today whose verdicts the question is about.
    pub fn clauses_at_stake(&self) -> &[ClauseIndex] {
        match self {
            Self::Clause(index, _) => std::slice::from_ref(index),
            Self::Change(_, finding) => &finding.at_stake,
            Self::Removal(_) | Self::Exclusion(..) | Self::Uncarried(_) | Self::Unjudged | Self::NewParts => {
                &[]
            }
        }
    }

    pub fn topic(self) -> Topic {
        match self {
            Self::Clause(_, JoinedClause { id, .. }) | Self::Removal(Entry { id, .. }) => {
                Topic::Clause(id.clone())
            }
            Self::Exclusion(index, _) => Topic::Exclusion(index),
            Self::Unjudged => Topic::Unjudged,
            Self::NewParts => Topic::NewParts,
            Self::Change(name, finding) => Topic::Change(finding.code, name.to_owned()),
            Self::Uncarried(joined) => Topic::Change(Code::UncarriedRuling, joined.ruling.id.to_string()),
        }
    }
}
