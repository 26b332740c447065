//! The guard that keeps a page or a report from replacing what a person wrote.

use super::region;
use super::signature::Signature;
use crate::finding::{Refusal, Result};
use crate::inputs::{Existing, Inputs, Purpose, Stored};
use crate::path::FilePath;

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

/// What a text without a banner does to a file that has another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unsigned {
    SparesText,
    ReplacesText,
}

/// Decides whether `text` may replace the whole file at `path`, which `inputs` has just found `existing`.
pub fn occupant(
    existing: Existing,
    inputs: &Inputs,
    path: &FilePath,
    text: &str,
    unsigned: Unsigned,
) -> Occupant {
    let purpose = inputs.purpose_of(path);
    let old = match existing {
        _ if purpose == Some(Purpose::Read) => return Occupant::Input,
        Existing::Absent => return Occupant::Nothing,
        Existing::Binary => return Occupant::HandWritten,
        Existing::Text(old) => old,
    };
    let loses_regions = region::has_markers(&old.text) && !region::has_markers(text);
    let signature = Signature::of(text);
    let is_earlier_version = signature.is_some() && Signature::of(&old.text) == signature && !loses_regions;
    match (signature, unsigned) {
        _ if is_earlier_version || old.holds(text) || old.text.trim().is_empty() => {
            Occupant::Replaceable(old)
        }
        _ if purpose == Some(Purpose::Searched) => Occupant::Input,
        (None, Unsigned::ReplacesText) if !loses_regions => Occupant::Replaceable(old),
        (None, Unsigned::SparesText) if !loses_regions => Occupant::Unknown,
        _ => Occupant::HandWritten,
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
