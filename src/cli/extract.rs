//! `mustcov extract`

use std::fmt::Write;
use std::io::{IsTerminal, Read};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::output::{BOLD, FAINT, NAME, paint, views};
use super::{Exit, Format, Session};
use crate::config::{BuiltInExclusion, Keywords, SplitLists, StandardConfig, Syntax};
use crate::finding::{FindingView, Refusal, Result, Source};
use crate::inputs::{Glob, Ignored, Inputs, Kind, Memory, SIZE_LIMIT, too_large};
use crate::path::FilePath;
use crate::standard::{Account, Clause, Standards, fresh_ids};
use crate::text::phrase::{count, printable, shorten};
use crate::views::overview::reasons;
use crate::views::{ClauseView, ExclusionView, TokenView};
use crate::vocabulary::{ClauseId, Disposition};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov extract STANDARD.md
  mustcov extract rfc9110.txt --keywords all --format json
  mustcov extract spec/ --keywords must,shall")]
pub struct Args {
    /// Markdown or plain-text documents, or folders of them; `-` is standard input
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
    /// How to read the files [default: text for .txt, otherwise markdown]
    #[arg(long)]
    syntax: Option<Syntax>,
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Serialize)]
struct Extraction<'a, T, C> {
    account: Account,
    tokens: T,
    clauses: C,
    exclusions: Vec<ExclusionView<'a>>,
    findings: Vec<FindingView<'a>>,
}

/// A list that is made as it is written.
struct Streamed<F>(F);

const STDIN: &str = "-";

pub fn run(args: Args, session: &Session) -> Result<Exit> {
    let mut files = Memory::over(session.here.clone());
    if args.files.iter().any(|file| file.as_os_str() == STDIN) {
        files = files.with(STDIN, standard_input()?);
    }
    let inputs = Inputs::new(files);
    let sources = read(&args.files, &inputs, session)?;
    let Args { keywords, include, split_semicolons, split_lists, syntax, format, .. } = args;
    let settings = StandardConfig {
        keywords: keywords.unwrap_or_default(),
        include,
        split_semicolons,
        split_lists,
        syntax,
        ..StandardConfig::for_path(FilePath::default())
    };
    let (mut standards, mut findings) = (Standards::default(), inputs.findings());
    standards.add(&settings, &sources, &mut findings)?;
    let ids = fresh_ids(&standards.clauses);
    match format {
        Format::Human => {
            session.output.styled(&(clauses(&standards, &ids.raw) + &account(&standards)))?;
            session.output.findings(&findings);
        }
        Format::Json => {
            let structural: Vec<Option<Disposition>> =
                standards.clauses.iter().map(|clause| clause.shape.disposition()).collect();
            let tokens = Streamed(|| {
                standards.tokens.iter().map(|token| TokenView::new(&standards, token, |clause| &ids[clause]))
            });
            let each = || standards.clauses.iter().zip(&ids).zip(&structural);
            let clauses = Streamed(|| {
                each().map(|((clause, id), disposition)| {
                    ClauseView::alone(standards.source(clause.document), clause, id, disposition.as_ref())
                })
            });
            session.output.json(Extraction {
                account: standards.account(),
                tokens,
                clauses,
                exclusions: ExclusionView::all(&standards),
                findings: views(&findings),
            })?;
        }
    }
    Ok(Exit::after(&findings))
}

fn standard_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(SIZE_LIMIT + 1).read_to_end(&mut bytes);
    read.map_err(|error| {
        Refusal::new(format!("cannot read standard input: {error}"), "name a file instead")
    })?;
    if bytes.len() as u64 > SIZE_LIMIT { Err(too_large(&FilePath::new(STDIN))) } else { Ok(bytes) }
}

fn read(given: &[PathBuf], inputs: &Inputs, session: &Session) -> Result<Vec<Arc<Source>>> {
    let (mut sources, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for path in given.iter().map(|path| session.here.name_of(path)) {
        let mut found = inputs.matching(&Glob::or_literal(path.clone()), Ignored::Listed)?;
        if inputs.kind(&path) == Some(Kind::Folder) {
            found.retain(|file| file.is_markdown() || file.has_extension("txt"));
        }
        if found.is_empty() {
            return Err(Refusal::new(
                format!("`{path}` holds no Markdown or .txt file"),
                "name the documents themselves",
            ));
        }
        for file in found.into_iter().filter(|file| seen.insert(file.clone())) {
            sources.push(inputs.required(&file)?);
        }
    }
    Ok(sources)
}

fn clauses(standards: &Standards, ids: &[ClauseId]) -> String {
    let width = std::io::stdout().is_terminal().then(|| usize::from(console::Term::stdout().size().1));
    let (mut out, mut previous) = (String::new(), None::<&Clause>);
    for (clause, id) in standards.clauses.iter().zip(ids) {
        let source = standards.source(clause.document);
        let sibling = previous.filter(|previous| previous.document == clause.document);
        if sibling.is_none() {
            let _ = writeln!(
                out,
                "{}{}",
                if out.is_empty() { "" } else { "\n" },
                paint(BOLD.underline(), source.path())
            );
        }
        let sibling = sibling.filter(|sibling| Arc::ptr_eq(&sibling.section, &clause.section));
        if sibling.is_none() && !clause.section.heading.is_empty() {
            let _ = writeln!(out, "\n{}", paint(BOLD, &clause.section.heading));
        }
        // A stem is shown once, above the clauses that stand under it.
        let above = sibling
            .into_iter()
            .flat_map(|sibling| sibling.wording.context.iter().chain([&sibling.wording.text]));
        let shown = above.zip(&clause.wording.context).take_while(|(theirs, ours)| theirs == ours).count();
        let mut line = |number: &str, depth: usize, text: &str, style, tail: &str| {
            let indent = 8 + 2 * depth.min(20);
            let text = wrap(&printable(text), indent, width);
            let _ = writeln!(
                out,
                "{FAINT}{number:>6}{FAINT:#}{:gap$}{style}{text}{style:#}{tail}",
                "",
                gap = indent - 6
            );
        };
        for (depth, stem) in clause.wording.context.iter().enumerate().skip(shown) {
            line("", depth, stem, FAINT, "");
        }
        let depth = clause.wording.context.len();
        line(
            &source.line(clause.span.start).to_string(),
            depth,
            &clause.wording.text,
            anstyle::Style::new(),
            &format!("  {NAME}[{id}]{NAME:#}"),
        );
        for item in &clause.wording.items {
            line("", depth + 1, &format!("• {}", shorten(item, 400)), FAINT, "");
        }
        previous = Some(clause);
    }
    out
}

fn account(standards: &Standards) -> String {
    let Account { raw, in_clauses, excluded, unreconciled } = standards.account();
    let lost = if unreconciled > 0 { format!(" + {unreconciled} unreconciled") } else { String::new() };
    let sum = format!(
        "{} = {in_clauses} in {} + {excluded} excluded{lost}",
        count(raw, "keyword"),
        count(standards.clauses.len(), "clause")
    );
    let mut out = format!("\n{}\n", paint(BOLD, sum));
    for reason in reasons(standards) {
        let _ = writeln!(
            out,
            "\n{:>6}  {}: {}",
            reason.tokens,
            paint(BOLD, reason.name),
            reason.meaning.unwrap_or("")
        );
        for exclusion in
            standards.exclusions.iter().filter(|exclusion| exclusion.reason.name() == reason.name)
        {
            let source = standards.source(exclusion.document);
            let place = paint(FAINT, source.place(exclusion.span.clone()));
            let _ = writeln!(out, "        {place}  {}", printable(&shorten(&exclusion.text, 100)));
        }
    }
    out
}

/// Breaks the text to fit a terminal. In a pipe each clause stays one line, for grep.
fn wrap(text: &str, indent: usize, width: Option<usize>) -> String {
    let Some(room) = width.map(|width| width.saturating_sub(indent).max(30)) else { return text.to_owned() };
    let (mut out, mut used) = (String::new(), 0);
    for word in text.split(' ') {
        let length = unicode_width::UnicodeWidthStr::width(word);
        if used > 0 && used + 1 + length > room {
            let _ = write!(out, "\n{:indent$}", "");
            used = 0;
        }
        out.extend([if used > 0 { " " } else { "" }, word]);
        used += length + usize::from(used > 0);
    }
    out
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
