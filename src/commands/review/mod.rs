//! `review`: saving an answer, and taking it back.

mod question;

use super::edit::{Edit, Patch};
use super::set::Rest;
use super::workspace::Workspace;
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::files::outputs::{Batch, Lock};
use crate::files::{Disk, Existing, Inputs};
use crate::project::Project;
pub use question::{Question, Topic};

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
    let today = Workspace { shown: Some(project.state), ..root.clone().into() }.load()?;
    let mut edit = today.edit();
    today.apply(&mut edit, question, answer)?;
    let ledger = today.config().ledger.clone();
    let saved = Saved {
        before: bytes_of(&ledger, root)?,
        after: today.ledger_bytes(&edit)?,
        done: edit.done,
        ledger,
    };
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

impl Project {
    fn apply(&self, edit: &mut Edit<'_>, question: Question<'_>, answer: &Answer) -> Result<()> {
        match (question, answer) {
            (Question::Clause(index, _), Answer::Set(patch)) => self.patch(edit, index, patch, Rest::Dropped),
            (Question::Clause(_, joined), _) => edit.accept(&[joined.id.to_string()]),
            (Question::Removal(entry), _) => edit.accept(&[entry.id.to_string()]),
            (Question::Change(name, _), _) => edit.accept(&[name.to_owned()]),
            (Question::Exclusion(index, _), _) => {
                edit.accept_exclusion(index);
                Ok(())
            }
            (Question::Uncarried(joined), Answer::CarriedBy(name)) => {
                let coverage = self.coverage();
                coverage.all_named(std::slice::from_ref(name))?.into_iter().try_for_each(|clause| {
                    let carried =
                        coverage.clauses[clause].verdict().into_iter().flat_map(|verdict| &verdict.rulings);
                    let rulings = carried.chain([&joined.ruling.id]).map(ToString::to_string).collect();
                    self.patch(
                        edit,
                        clause,
                        &Patch { rulings: Some(rulings), ..Patch::default() },
                        Rest::Kept,
                    )
                })
            }
            (Question::Uncarried(joined), answer) => {
                let note = if let Answer::Applied(note) = answer { note.as_str() } else { "" };
                self.mark_applied(edit, joined.ruling.id.as_str(), note)
            }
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
