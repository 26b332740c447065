//! What differs between two locations.

use super::Location;
use crate::base::Text;
use crate::base::path::FilePath;

/// It leaves out the headings below the difference, so it is equal for all clauses under one renamed heading.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relocation<'a> {
    pub old_file: &'a FilePath,
    pub new_file: &'a FilePath,
    /// The headings above the difference. None if only the file differs.
    pub above: &'a [Text],
    pub old_titles: &'a [Text],
    pub new_titles: &'a [Text],
}

impl<'a> Relocation<'a> {
    pub fn between(was: Location<'a>, now: Location<'a>) -> Self {
        let mut old = was.section;
        let mut new = now.section;
        while let ([old_rest @ .., old_last], [new_rest @ .., new_last]) = (old, new)
            && old_last == new_last
        {
            old = old_rest;
            new = new_rest;
        }
        let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        Self {
            old_file: was.file,
            new_file: now.file,
            above: &new[..same],
            old_titles: &old[same..],
            new_titles: &new[same..],
        }
    }
}
