//! `mustcov extract`

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anstyle::Style;
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::output::{BOLD, FAINT, NAME, Output, Size, paint, views};
use super::{Exit, Format, Session};
use crate::base::finding::{FindingView, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::{count, printable, shorten};
use crate::base::{ClauseId, Disposition};
use crate::commands::extract::{self, Extraction};
use crate::config::{BuiltInExclusion, Keywords, SplitLists, StandardConfig, Syntax};
use crate::render::json::figures::reasons;
use crate::render::json::{ClauseView, ExclusionView, TokenView};
use crate::sources::standard::{Account, Clause, Standards};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov extract STANDARD.md
  mustcov extract rfc9110.txt --keywords all --format json
  mustcov extract spec/ --keywords must,shall")]
pub struct Args {
    /// Documents, or folders of them; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The words to track, in the case given: `MUST,SHOULD`, `all`, or `MUSS,SOLL=should` [default: MUST,SHALL,REQUIRED]
    #[arg(long, value_name = "WORDS")]
    keywords: Option<Keywords>,
    /// Built-in exclusions to switch off
    #[arg(long, value_name = "REASON", value_delimiter = ',')]
    include: Vec<BuiltInExclusion>,
    /// Divide a sentence at a semicolon where both sides hold a keyword
    #[arg(long)]
    split_semicolons: bool,
    /// Whether the bullets under a stem are clauses of their own
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    split_lists: SplitLists,
    /// How to read the files [default: what the extension says]
    #[arg(long)]
    syntax: Option<Syntax>,
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(args: Args, session: &Session) -> Result<Exit> {
    let files = session.files_with_input(&args.files)?;
    let given: Vec<FilePath> = args.files.iter().map(|file| session.here.name_of(file)).collect();
    let settings = StandardConfig {
        keywords: args.keywords.unwrap_or_default(),
        include: args.include,
        split_semicolons: args.split_semicolons,
        split_lists: args.split_lists,
        syntax: args.syntax,
        ..StandardConfig::for_path(FilePath::default())
    };
    let extraction = extract::extract(files, &given, &settings)?;
    match args.format {
        Format::Human => {
            session.output.styled(&outline_and_account(&extraction))?;
            session.output.findings(&extraction.findings);
        }
        Format::Json => print_json(&extraction, session.output)?,
    }
    Ok(Exit::after(&extraction.findings))
}

// An extraction, for programs.

#[derive(Serialize)]
struct ExtractionView<'a, T, C> {
    account: Account,
    tokens: T,
    clauses: C,
    exclusions: Vec<ExclusionView<'a>>,
    findings: Vec<FindingView<'a>>,
}

/// A list that is made as it is written, so that a large standard's is never held whole.
struct Streamed<F>(F);

pub fn print_json(
    Extraction { standards, ids, findings }: &Extraction,
    output: Output,
) -> Result<(), Refusal> {
    let by_shape: Vec<Option<Disposition>> =
        standards.clauses.iter().map(|clause| clause.shape.disposition()).collect();
    let tokens =
        || standards.tokens.iter().map(|token| TokenView::new(standards, token, |clause| &ids[clause]));
    let clauses = || {
        standards.clauses.iter().zip(ids).zip(&by_shape).map(|((clause, id), disposition)| {
            ClauseView::alone(standards.source(clause.document), clause, id, disposition.as_ref())
        })
    };
    output.json(ExtractionView {
        account: standards.account(),
        tokens: Streamed(tokens),
        clauses: Streamed(clauses),
        exclusions: ExclusionView::all(standards),
        findings: views(findings),
    })
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

// An extraction, for people: the clauses as an outline, then the account.

/// The columns for a line number or a count, and those up to the text beside it.
const NUMBER_WIDTH: usize = 6;
const MARGIN: usize = NUMBER_WIDTH + 2;
const INDENT_PER_STEM: usize = 2;
/// Deeper clauses are indented no further, so that their text keeps some room.
const DEEPEST_INDENT: usize = 20;
/// Text gets so many columns even in a narrower terminal.
const LEAST_ROOM: usize = 30;
/// The characters that are shown of a clause's bullet, and of an excluded sentence.
const ITEM_LENGTH: usize = 400;
const EXCLUSION_LENGTH: usize = 100;

struct Outline {
    out: String,
    /// The terminal's. In a pipe each clause stays one line, for grep.
    width: Option<usize>,
}

pub fn outline_and_account(extraction: &Extraction) -> String {
    outline(extraction) + &account(&extraction.standards)
}

fn outline(Extraction { standards, ids, .. }: &Extraction) -> String {
    let width = Size::of_output().map(|size| size.columns);
    let mut outline = Outline { out: String::new(), width };
    let mut previous: Option<&Clause> = None;
    for (clause, id) in standards.clauses.iter().zip(ids) {
        let source = standards.source(clause.document);
        let mut stems_shown = 0;
        match previous {
            Some(previous) if previous.document == clause.document => {
                if Arc::ptr_eq(&previous.section, &clause.section) {
                    stems_shown = shared_stems(previous, clause);
                } else {
                    outline.heading(clause);
                }
            }
            _ => {
                outline.file(source);
                outline.heading(clause);
            }
        }
        outline.clause(clause, id, source, stems_shown);
        previous = Some(clause);
    }
    outline.out
}

/// A stem is shown once, above the clauses that stand under it. It may be a clause itself.
fn shared_stems(previous: &Clause, clause: &Clause) -> usize {
    let above = previous.wording.context.iter().chain([&previous.wording.text]);
    above.zip(&clause.wording.context).take_while(|(theirs, ours)| theirs == ours).count()
}

impl Outline {
    fn file(&mut self, source: &Source) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        let _ = writeln!(self.out, "{}", paint(BOLD.underline(), source.path()));
    }

    fn heading(&mut self, clause: &Clause) {
        if !clause.section.heading.is_empty() {
            let _ = writeln!(self.out, "\n{}", paint(BOLD, &clause.section.heading));
        }
    }

    fn clause(&mut self, clause: &Clause, id: &ClauseId, source: &Source, stems_shown: usize) {
        let wording = &clause.wording;
        for (depth, stem) in wording.context.iter().enumerate().skip(stems_shown) {
            self.line("", depth, stem, FAINT, "");
        }
        let depth = wording.context.len();
        let number = source.line(clause.span.start).to_string();
        self.line(&number, depth, &wording.text, Style::new(), &format!("  {NAME}[{id}]{NAME:#}"));
        for item in &wording.items {
            self.line("", depth + 1, &format!("• {}", shorten(item, ITEM_LENGTH)), FAINT, "");
        }
    }

    fn line(&mut self, number: &str, depth: usize, text: &str, style: Style, tail: &str) {
        let indent = MARGIN + INDENT_PER_STEM * depth.min(DEEPEST_INDENT);
        let gap = " ".repeat(indent - NUMBER_WIDTH);
        let text = match self.width {
            Some(width) => wrap(&printable(text), indent, width),
            None => printable(text).into_owned(),
        };
        let _ =
            writeln!(self.out, "{FAINT}{number:>NUMBER_WIDTH$}{FAINT:#}{gap}{style}{text}{style:#}{tail}");
    }
}

fn wrap(text: &str, indent: usize, width: usize) -> String {
    let room = width.saturating_sub(indent).max(LEAST_ROOM);
    let mut out = String::new();
    let mut used = 0;
    for word in text.split(' ') {
        if used > 0 && used + 1 + word.width() > room {
            let _ = write!(out, "\n{:indent$}", "");
            used = 0;
        }
        if used > 0 {
            out.push(' ');
            used += 1;
        }
        out.push_str(word);
        used += word.width();
    }
    out
}

fn account(standards: &Standards) -> String {
    let Account { raw, in_clauses, excluded, unreconciled } = standards.account();
    let keywords = count(raw, "keyword");
    let clauses = count(standards.clauses.len(), "clause");
    let mut sum = format!("{keywords} = {in_clauses} in {clauses} + {excluded} excluded");
    if unreconciled > 0 {
        let _ = write!(sum, " + {unreconciled} unreconciled");
    }
    let mut out = format!("\n{}\n", paint(BOLD, sum));
    for reason in reasons(standards) {
        let name = paint(BOLD, reason.name);
        let _ = writeln!(out, "\n{:>NUMBER_WIDTH$}  {name}: {}", reason.tokens, reason.meaning.unwrap_or(""));
        for exclusion in
            standards.exclusions.iter().filter(|exclusion| exclusion.reason.name() == reason.name)
        {
            let place = paint(FAINT, standards.source(exclusion.document).place(exclusion.span.clone()));
            let text = shorten(&exclusion.text, EXCLUSION_LENGTH);
            let _ = writeln!(out, "{:MARGIN$}{place}  {}", "", printable(&text));
        }
    }
    out
}
