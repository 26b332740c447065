//! Results go to standard output, and chatter to standard error.

use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::terminal::only_styles;
use crate::base::finding::human::{self, Extent};
use crate::base::finding::{Finding, FindingView, Refusal, Result};
use crate::base::text::phrase::printable;
use crate::base::{Disposition, Outcome};
use crate::commands::report::formats::json::EscapedJson;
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
