//! The guard that keeps a page or a report from replacing what a person wrote.

use super::region;
use super::signature::Signature;
use crate::finding::Result;
use crate::inputs::{Existing, Inputs, Purpose, Stored};
use crate::path::FilePath;

/// What stands where an output is to go.
pub enum Occupant {
    Nothing,
    /// An empty file, or an earlier version of the output.
    Replaceable(Stored),
    Input,
    HandWritten,
}

/// Decides whether `text` may replace the whole file at `path`.
pub fn occupant(inputs: &Inputs, path: &FilePath, text: &str) -> Result<Occupant> {
    let existing = inputs.consult(path)?;
    let purpose = inputs.purpose_of(path);
    let is_replaceable = match (&existing, Signature::of(text)) {
        _ if purpose == Some(Purpose::Read) => return Ok(Occupant::Input),
        (Existing::Absent, _) => return Ok(Occupant::Nothing),
        (Existing::Text(old), _) if old.holds(text) || old.text.trim().is_empty() => true,
        (Existing::Text(old), _) if region::has_markers(&old.text) && !region::has_markers(text) => false,
        (Existing::Text(old), Some(signature)) => Signature::of(&old.text) == Some(signature),
        (Existing::Binary, Some(_)) => false,
        // A user's template that prints no banner cannot be recognised, so only the record can speak against it.
        (_, None) => purpose != Some(Purpose::Searched),
    };
    Ok(match existing {
        Existing::Text(old) if is_replaceable => Occupant::Replaceable(old),
        _ if is_replaceable => Occupant::Replaceable(Stored::empty(path)),
        _ if purpose == Some(Purpose::Searched) => Occupant::Input,
        _ => Occupant::HandWritten,
    })
}
