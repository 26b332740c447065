//! Printing. Results go to standard output, and chatter to standard error.
#![expect(clippy::disallowed_methods, reason = "this is the module that prints")]

use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use terminal_size::{Height, Width};

use super::{github, sarif};
use crate::base::finding::human::{self, Extent};
use crate::base::finding::{Finding, FindingView, Refusal, Result};
use crate::base::phrase::{printable, without_commands};
use crate::base::{Disposition, Outcome};
use crate::commands::report::EscapedJson;
use crate::files::Disk;
use crate::render::json::FORMAT;

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NAME: Style = AnsiColor::Cyan.on_default();

/// Standard output would otherwise be flushed after every line of a long report.
const JSON_BUFFER_SIZE: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct Output {
    colour: ColorChoice,
    pub extent: Extent,
}

/// A command's JSON: `format`, then its own fields.
#[derive(Serialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    fields: T,
}

impl Output {
    pub fn new(colour: clap::ColorChoice, extent: Extent) -> Self {
        let colour = match colour {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        Self { colour, extent }
    }

    /// A result for people. Its styles are stripped unless colour is wanted.
    pub fn styled(self, text: &str) -> Result<()> {
        let colour =
            if self.colour == ColorChoice::Auto { AutoStream::choice(&io::stdout()) } else { self.colour };
        let text = only_styles(text);
        if colour == ColorChoice::Never {
            self.raw(&anstream::adapter::strip_str(&text).to_string())
        } else {
            written(AutoStream::new(io::stdout().lock(), colour).write_all(text.as_bytes()))
        }
    }

    /// A result without styles.
    pub fn raw(self, text: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        written(stdout.write_all(printable(text).as_bytes()).and_then(|()| stdout.flush()))
    }

    pub fn json(self, fields: impl Serialize) -> Result<()> {
        self.document(Versioned { format: FORMAT, fields })
    }

    /// JSON that has a version of its own.
    pub fn document(self, document: impl Serialize) -> Result<()> {
        let mut stdout = BufWriter::with_capacity(JSON_BUFFER_SIZE, EscapedJson(io::stdout().lock()));
        let serialized = serde_json::to_writer_pretty(&mut stdout, &document).map_err(io::Error::from);
        written(serialized.and_then(|()| stdout.write_all(b"\n")).and_then(|()| stdout.flush()))
    }

    /// One line of chatter. It may hold users' text, but no styles.
    pub fn say(self, line: &str) {
        self.chatter(&format!("{}\n", printable(line)));
    }

    /// Findings, from a command whose result is something else.
    pub fn findings(self, findings: &[Finding]) {
        self.chatter(&human::findings(findings, self.extent));
    }

    pub fn refusal(self, refusal: &Refusal) {
        self.chatter(&human::refusal(refusal));
    }

    /// A count that overwrites itself, and is gone once it is full. It shows only at a terminal.
    pub fn progress(self, verb: &str, done: usize, total: usize) {
        if io::stderr().is_terminal() {
            let line = format!("{verb} {done} of {total}");
            let _ =
                write!(io::stderr(), "\r{}", if done < total { line } else { " ".repeat(line.len()) + "\r" });
        }
    }

    /// Sets a further run apart from the last. At a terminal, it clears the screen.
    pub fn start_afresh(self) {
        const CLEAR_SCREEN: &str = "\u{1B}[2J\u{1B}[H";
        let _ =
            io::stderr().write_all(if io::stderr().is_terminal() { CLEAR_SCREEN } else { "\n" }.as_bytes());
    }

    /// With nowhere to complain to, a failure to write chatter is let go.
    pub fn chatter(self, text: &str) {
        let _ = AutoStream::new(io::stderr().lock(), self.colour).write_all(only_styles(text).as_bytes());
    }
}

pub fn views(findings: &[Finding]) -> Vec<FindingView<'_>> {
    findings.iter().map(Finding::view).collect()
}

/// Users' text in a style.
pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

pub fn outcome_style(outcome: Outcome) -> Style {
    if outcome == Outcome::Passed { GOOD } else { BAD }
}

pub fn disposition_style(disposition: Option<&Disposition>) -> Style {
    match disposition {
        Some(known) if known.is_enforced() => GOOD,
        Some(known) if !known.is_enforceable() => FAINT,
        Some(Disposition::Gap | Disposition::Unreviewed) | None => BAD,
        Some(_) => DOUBTFUL,
    }
}

/// A reader that has seen enough and closed the pipe is no failure.
fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Refusal::new(format!("cannot write the output: {error}"), "make room for it"))
        }
        _ => Ok(()),
    }
}

// Keeping control characters from the terminal, whichever command prints them.

const ESCAPE: char = '\u{1B}';

/// The text with no control character but those of mustcov's own styles, and with no command for a CI runner.
pub fn only_styles(text: &str) -> String {
    let text = without_commands(text);
    let mut pieces = text.split(ESCAPE);
    let mut safe = printable(pieces.next().unwrap_or("")).into_owned();
    for piece in pieces {
        safe.push(if starts_with_style(piece) { ESCAPE } else { char::REPLACEMENT_CHARACTER });
        safe.push_str(&printable(piece));
    }
    safe
}

/// Plain, bold, faint, underlined or a colour that is not black: none can hide text or move the cursor.
fn starts_with_style(after_escape: &str) -> bool {
    matches!(
        after_escape.as_bytes(),
        [b'[', b'0'..=b'2' | b'4', b'm', ..] | [b'[', b'3' | b'9', b'1'..=b'7', b'm', ..]
    )
}

// The size of the terminal.

#[derive(Clone, Copy)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    /// A terminal that does not tell its size is taken for a classic one.
    pub fn of_terminal() -> Self {
        match terminal_size::terminal_size() {
            Some((Width(columns), Height(rows))) => Self { columns: columns.into(), rows: rows.into() },
            None => Self { columns: 80, rows: 24 },
        }
    }

    /// None if standard output goes elsewhere.
    pub fn of_output() -> Option<Self> {
        std::io::stdout().is_terminal().then(Self::of_terminal)
    }
}

// Printing the result of a command that passes or fails by its findings.

/// The forms of a command whose result is findings.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GateFormat {
    Human,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Workflow commands, which annotate a pull request
    Github,
}

pub fn print_findings<T: Serialize>(
    format: GateFormat,
    findings: &[Finding],
    json: impl FnOnce() -> T,
    root: &Disk,
    output: Output,
) -> Result<()> {
    match format {
        GateFormat::Human => output.styled(&human::findings(findings, output.extent)),
        GateFormat::Json => output.json(json()),
        GateFormat::Github => output.raw(&github::commands(findings, &root.within_repository())),
        GateFormat::Sarif => {
            let results: Vec<_> = findings.iter().map(|finding| (finding.code.into(), finding)).collect();
            output.document(sarif::log(&results, &root.within_repository()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use super::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME, paint};

    #[test]
    fn styles_pass_and_nothing_else_does() {
        let painted = [BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME].map(|style| paint(style, "a\tb\n")).concat();
        assert_eq!(only_styles(&painted), painted);
        assert_eq!(only_styles("\u{1B}[8m \u{1B}]0;a\u{7} \u{9B}2J\r\u{1B}"), "�[8m �]0;a� �2J��");
    }
}
