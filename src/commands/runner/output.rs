//! Reading what a tool said. An answer that cannot be read is never a pass.
//!
//! Each error completes a sentence that starts with the tool's name.

use std::path::Path;

use super::process::{Finished, OUTPUT_LIMIT_MIB};
use super::{ToolFinding, sarif};
use crate::base::path::FilePath;
use crate::base::phrase::shorten;
use crate::base::text::fold;
use crate::config::{Pattern, Tool, ToolOutput};
use crate::files::{Decoded, decode};

/// From this exit code up, a shell reports that it could not start a program, or that a signal ended one.
pub const FIRST_SHELL_CODE: i32 = 126;
/// The characters of a tool's own words that a message quotes.
pub const QUOTE_LENGTH: usize = 300;
/// The characters from which a quote is made. They are more, since folding the white space leaves fewer.
const QUOTE_SOURCE_LENGTH: usize = 2_000;

pub fn read(tool: &Tool, finished: &Finished, folder: &Path) -> Result<Vec<ToolFinding>, String> {
    let failed = |cause: String| with_its_words(cause, finished);
    let code = exit_code(finished)?;
    require_answer(tool, code).map_err(failed)?;
    let found = match &tool.output {
        ToolOutput::ExitCode => Vec::from_iter(by_exit_code(code, finished)),
        ToolOutput::Sarif => {
            sarif::read(&printed(finished)?.text, folder).map_err(|failure| match failure {
                sarif::Failure::Explained(cause) => cause,
                sarif::Failure::Unexplained(cause) => failed(cause),
            })?
        }
        ToolOutput::Pattern(pattern) => read_matching_lines(pattern, &printed(finished)?.text, folder),
        ToolOutput::FindingBlocks => read_finding_blocks(&printed(finished)?.text, folder)?,
    };
    if code != 0 && found.is_empty() {
        return Err(failed(format!("exited with {code}, but printed no finding")));
    }
    Ok(found)
}

/// A process that a signal ended has none.
pub fn exit_code(finished: &Finished) -> Result<i32, String> {
    finished.status.code().ok_or_else(|| with_its_words(format!("crashed ({})", finished.status), finished))
}

/// The cause of a failure, and then the start of what the process printed.
pub fn with_its_words(cause: String, finished: &Finished) -> String {
    match quote(&finished.stderr.bytes, &finished.stdout.bytes) {
        Some(words) => format!("{cause}: {words}"),
        None => cause,
    }
}

/// Whether a tool that exits with this code has done its work.
fn require_answer(tool: &Tool, code: i32) -> Result<(), String> {
    let has_answered = match (&tool.exits, &tool.output) {
        (Some(listed), _) => listed.contains(&code),
        (None, ToolOutput::ExitCode) => matches!(code, 0 | 1),
        (None, _) => code < FIRST_SHELL_CODE,
    };
    if has_answered {
        return Ok(());
    }
    let remark = if tool.exits.is_some() { ", which its `exits` do not list" } else { "" };
    Err(format!("exited with {code}{remark}"))
}

fn by_exit_code(code: i32, finished: &Finished) -> Option<ToolFinding> {
    if code == 0 {
        return None;
    }
    let words = quote(&finished.stdout.bytes, &finished.stderr.bytes);
    let message = words.unwrap_or_else(|| format!("the tool exited with {code}"));
    Some(ToolFinding { file: None, line: None, message, rule: None })
}

/// All of standard output, as text.
pub fn printed(finished: &Finished) -> Result<Decoded, String> {
    if !finished.stdout.is_whole {
        return Err(format!(
            "printed more than the limit of {OUTPUT_LIMIT_MIB} MiB, or never closed its output"
        ));
    }
    decode(finished.stdout.bytes.clone()).map_err(|_| "printed binary data".to_owned())
}

/// The start of one stream or, if that is blank, of the other.
pub fn quote(preferred: &[u8], other: &[u8]) -> Option<String> {
    let bytes = if preferred.trim_ascii().is_empty() { other } else { preferred };
    let text = String::from_utf8_lossy(bytes);
    let words = shorten(&fold(&shorten(&text, QUOTE_SOURCE_LENGTH)), QUOTE_LENGTH).into_owned();
    if words.is_empty() { None } else { Some(words) }
}

pub fn relative(file: &str, folder: &Path) -> FilePath {
    let path = Path::new(file.trim());
    FilePath::of(path.strip_prefix(folder).unwrap_or(path))
}

// `output = "finding-blocks"`: the lines `FINDING: id`, `file: path:line` and `message: text`.

/// A line of the form `label: value`.
struct Field<'a> {
    /// In lower case.
    label: String,
    value: &'a str,
}

pub fn read_finding_blocks(text: &str, folder: &Path) -> Result<Vec<ToolFinding>, String> {
    let fields: Vec<Field<'_>> = text.lines().filter_map(Field::of).collect();
    if let Some(error) = fields.iter().find(|field| matches!(field.label.as_str(), "error" | "fatal")) {
        return Err(format!("printed an error: {}", shorten(error.value, QUOTE_LENGTH)));
    }
    let blocks = fields.chunk_by(|_, next| !next.opens_block()).filter_map(<[_]>::split_first);
    blocks
        .filter(|(first, _)| first.opens_block())
        .map(|(first, rest)| finding_of_block(first.value, rest, folder))
        .collect()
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

/// `title` is what follows `FINDING:`.
fn finding_of_block(title: &str, fields: &[Field<'_>], folder: &Path) -> Result<ToolFinding, String> {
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

// `output = "pattern"`: each line that the pattern matches is a finding.

pub(super) fn read_matching_lines(pattern: &Pattern, text: &str, folder: &Path) -> Vec<ToolFinding> {
    text.lines().filter_map(|line| finding_of_match(pattern, line, folder)).collect()
}

fn finding_of_match(pattern: &Pattern, line: &str, folder: &Path) -> Option<ToolFinding> {
    let groups = pattern.captures(line)?;
    let group = |name| groups.name(name).map(|found| found.as_str());
    Some(ToolFinding {
        file: group("file").map(|file| relative(file, folder)),
        line: group("line").and_then(|line| line.parse().ok()),
        message: group("message").unwrap_or(line).to_owned(),
        rule: group("rule").or(group("check")).map(str::to_owned),
    })
}
