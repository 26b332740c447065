//! The guard that keeps a page or a report from replacing what a person wrote.

use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::files::{Existing, Inputs, Purpose, Stored};

/// What stands where an output is to go.
pub enum Occupant {
    Nothing,
    /// An empty file, or an earlier version of the output.
    Replaceable(Stored),
    Input,
    HandWritten,
    /// The new text has no banner, so an earlier version of it cannot be told from what a person wrote.
    Unknown,
}

/// What the marks in a file's text say about replacing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authorship {
    /// It has the signature of the text that is to replace it.
    EarlierVersion,
    /// The new text has no signature, and the config lets it replace any text.
    Waived,
    /// The new text has no signature.
    Unknown,
    HandWritten,
}

/// Decides whether `text` may replace the whole file at `path`, which `inputs` has just found `existing`.
pub fn occupant(
    existing: Existing,
    inputs: &Inputs,
    path: &FilePath,
    text: &str,
    authorship_of: impl FnOnce(&str) -> Authorship,
) -> Occupant {
    let purpose = inputs.purpose_of(path);
    let old = match existing {
        _ if purpose == Some(Purpose::Read) => return Occupant::Input,
        Existing::Absent => return Occupant::Nothing,
        Existing::Binary => return Occupant::HandWritten,
        Existing::Text(old) if old.holds(text) || old.text.trim().is_empty() => {
            return Occupant::Replaceable(old);
        }
        Existing::Text(old) => old,
    };
    match authorship_of(&old.text) {
        Authorship::EarlierVersion => Occupant::Replaceable(old),
        _ if purpose == Some(Purpose::Searched) => Occupant::Input,
        Authorship::Waived => Occupant::Replaceable(old),
        Authorship::Unknown => Occupant::Unknown,
        Authorship::HandWritten => Occupant::HandWritten,
    }
}

/// Refuses an output that leads out of the project or into `.git`, by its spelling or through a link.
pub fn refuse_outside(path: &FilePath, resolved: &FilePath) -> Result<()> {
    if path.leads_outside() || resolved.leads_outside() || resolved.is_in_git() {
        let help = "name a path below the folder of `mustcov.toml`, without `..` or a link that leaves it";
        return Err(Refusal::new(format!("`{path}` lies outside the project"), help));
    }
    Ok(())
}
