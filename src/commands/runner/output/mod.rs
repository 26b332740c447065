//! Reading what a tool said. An answer that cannot be read is never a pass.
//!
//! Each error completes a sentence that starts with the tool's name.

pub mod finding_blocks;
mod pattern;
pub mod sarif;

use std::path::Path;

use super::ToolFinding;
use super::process::{Finished, OUTPUT_LIMIT_MIB};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::base::text::phrase::shorten;
use crate::config::{Tool, ToolOutput};
use crate::files::{Decoded, decode};

/// From this exit code up, a shell reports that it could not start a program, or that a signal ended one.
const FIRST_SHELL_CODE: i32 = 126;
/// The characters of a tool's own words that a message quotes.
const QUOTE_LENGTH: usize = 300;
/// The characters from which a quote is made. They are more, since folding the white space leaves fewer.
const QUOTE_SOURCE_LENGTH: usize = 2_000;

pub(super) fn read(tool: &Tool, finished: &Finished, folder: &Path) -> Result<Vec<ToolFinding>, String> {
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
        ToolOutput::Pattern(pattern) => pattern::read(pattern, &printed(finished)?.text, folder),
        ToolOutput::FindingBlocks => finding_blocks::read(&printed(finished)?.text, folder)?,
    };
    if code != 0 && found.is_empty() {
        return Err(failed(format!("exited with {code}, but printed no finding")));
    }
    Ok(found)
}

/// A process that a signal ended has none.
pub(super) fn exit_code(finished: &Finished) -> Result<i32, String> {
    finished.status.code().ok_or_else(|| with_its_words(format!("crashed ({})", finished.status), finished))
}

/// The cause of a failure, and then the start of what the process printed.
pub(super) fn with_its_words(cause: String, finished: &Finished) -> String {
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
pub(super) fn printed(finished: &Finished) -> Result<Decoded, String> {
    if !finished.stdout.is_whole {
        return Err(format!(
            "printed more than the limit of {OUTPUT_LIMIT_MIB} MiB, or never closed its output"
        ));
    }
    decode(&finished.stdout.bytes).ok_or_else(|| "printed binary data".to_owned())
}

/// The start of one stream or, if that is blank, of the other.
fn quote(preferred: &[u8], other: &[u8]) -> Option<String> {
    let bytes = if preferred.trim_ascii().is_empty() { other } else { preferred };
    let text = String::from_utf8_lossy(bytes);
    let words = shorten(&fold(&shorten(&text, QUOTE_SOURCE_LENGTH)), QUOTE_LENGTH).into_owned();
    if words.is_empty() { None } else { Some(words) }
}

fn relative(file: &str, folder: &Path) -> FilePath {
    let path = Path::new(file.trim());
    FilePath::of(path.strip_prefix(folder).unwrap_or(path))
}
