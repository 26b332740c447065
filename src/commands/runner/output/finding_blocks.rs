//! `output = "finding-blocks"`: the lines `FINDING: id`, `file: path:line` and `message: text`.

use std::path::Path;

use super::{QUOTE_LENGTH, relative};
use crate::base::text::phrase::shorten;
use crate::commands::runner::ToolFinding;

/// A line of the form `label: value`.
struct Field<'a> {
    /// In lower case.
    label: String,
    value: &'a str,
}

pub fn read(text: &str, folder: &Path) -> Result<Vec<ToolFinding>, String> {
    let fields: Vec<Field<'_>> = text.lines().filter_map(Field::of).collect();
    let mut found = Vec::new();
    for block in fields.chunk_by(|_, next| !next.opens_block()) {
        match block {
            [first, rest @ ..] if first.opens_block() => found.push(finding(first.value, rest, folder)?),
            preamble => refuse_error(preamble)?,
        }
    }
    Ok(found)
}

impl<'a> Field<'a> {
    /// Models dress their answers in bullets, bold and backticks, so those are looked past.
    fn of(line: &'a str) -> Option<Self> {
        let (label, value) = line.split_once(':')?;
        Some(Self {
            label: label.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase(),
            value: value.trim_matches(['*', '`', '"', ' ', '\t']),
        })
    }

    fn opens_block(&self) -> bool {
        self.label == "finding"
    }
}

fn refuse_error(preamble: &[Field<'_>]) -> Result<(), String> {
    match preamble.iter().find(|field| matches!(field.label.as_str(), "error" | "fatal")) {
        Some(error) => Err(format!("printed an error: {}", shorten(error.value, QUOTE_LENGTH))),
        None => Ok(()),
    }
}

/// `title` is what follows `FINDING:`.
fn finding(title: &str, fields: &[Field<'_>], folder: &Path) -> Result<ToolFinding, String> {
    let first_word = title.split([' ', '`', '*']).next().unwrap_or("");
    let id = first_word.trim_end_matches([':', ',', '.']);
    if id.is_empty() {
        return Err("printed a `FINDING:` without an id".to_owned());
    }
    let last = |label: &str| fields.iter().rfind(|field| field.label == label).map(|field| field.value);
    let place = last("file");
    Ok(ToolFinding {
        file: place.and_then(|place| place.split(':').next()).map(|file| relative(file, folder)),
        line: place.and_then(first_line),
        message: last("message").unwrap_or(title).to_owned(),
        rule: Some(id.to_owned()),
    })
}

/// The 4 of `a.txt:4`, `a.txt:4-7` or `a.txt:4:2`.
fn first_line(place: &str) -> Option<usize> {
    let lines = place.split(':').nth(1)?;
    lines.split('-').next()?.trim().parse().ok()
}
