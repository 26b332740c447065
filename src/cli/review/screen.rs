//! What is shown of one question, and fitting that to the terminal.

use std::fmt::Write;

use crate::base::Text;
use crate::base::finding::human::{self, Extent};
use crate::base::text::phrase::{printable, shorten};
use crate::cli::output::{BAD, BOLD, DOUBTFUL, FAINT, NAME, paint};
use crate::cli::{list, show};
use crate::commands::review::Question;
use crate::coverage::JoinedClause;
use crate::coverage::demotions::{self, Certainty};
use crate::project::Project;
use crate::sources::ledger::Entry;
use crate::sources::standard::Exclusion;

/// How many characters of its paragraph are shown on each side of a clause.
const AROUND: usize = 200;
const MOST_AT_STAKE: usize = 5;
const BAR_WIDTH: usize = 24;
/// However small the terminal is, so many lines of the question are shown.
const FEWEST_LINES: usize = 6;

pub fn progress(done: usize, waiting: usize) -> String {
    let filled = BAR_WIDTH * done / (done + waiting).max(1);
    let bar = paint(BOLD, "━".repeat(filled)) + &paint(FAINT, "─".repeat(BAR_WIDTH - filled));
    format!("\n{bar} {}\n", paint(BOLD, format_args!("{} of {}", done + 1, done + waiting)))
}

pub fn question(project: &Project, question: Question<'_>) -> String {
    match question {
        Question::Clause(_, joined) => clause(joined, project),
        Question::Removal(entry) => removal(entry, project),
        Question::Exclusion(_, excluded) => exclusion(excluded, project),
        Question::Change(_, finding) => {
            let at_stake = question.clauses_at_stake();
            let rows = list::rows(&at_stake[..at_stake.len().min(MOST_AT_STAKE)], project, "  ");
            human::findings(std::slice::from_ref(finding), Extent::FirstFew) + &rows
        }
        Question::Uncarried(joined) => show::ruling(joined, project),
    }
}

/// No line ends within an id such as `lid-fit`.
pub fn wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// Each line is wrapped below its own indentation.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let wrap = |line: &str| {
        let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
        let options = wrapping(width).subsequent_indent(indent);
        textwrap::wrap(line, options).into_iter().map(String::from).collect::<Vec<_>>()
    };
    text.trim_end().lines().flat_map(wrap).collect()
}

/// Without its middle, if it has more lines than these. The end holds what changed, and the verdict.
pub fn fitted(lines: &[String], room: usize) -> String {
    let room = room.max(FEWEST_LINES);
    if lines.len() <= room {
        return lines.join("\n");
    }
    let at_end = room / 3;
    let at_start = room - at_end - 1;
    let gap =
        paint(DOUBTFUL, format_args!("  … {} more lines; [v] shows them", lines.len() - at_start - at_end));
    format!(
        "{}{}\n{gap}\n{}",
        lines[..at_start].join("\n"),
        anstyle::Reset,
        lines[lines.len() - at_end..].join("\n")
    )
}

fn clause(joined: &JoinedClause<'_>, project: &Project) -> String {
    let clause = joined.clause;
    let document = &project.read().standards.documents[clause.document].content;
    let paragraph = document.block_at(clause.span.start).map_or("", |block| document.text_of(block));
    let (before, after) = paragraph.split_once(&*clause.wording.text).unwrap_or_default();
    let before = last_words(before);
    // A paragraph's own title is part of the context, and need not be shown twice.
    let context: Vec<Text> =
        clause.wording.context.iter().filter(|stem| !before.starts_with(&***stem)).cloned().collect();
    let text =
        paint(FAINT, before) + &paint(BOLD, &clause.wording.text) + &paint(FAINT, shorten(after, AROUND));
    let mut screen = show::clause(joined, project.coverage(), &context, &text);
    for fault in project.faults_of_verdicts().get(&joined.id).into_iter().flatten() {
        let _ = writeln!(screen, "  {}", paint(BAD, &fault.message));
    }
    screen
}

fn last_words(text: &str) -> String {
    let cut = text.char_indices().rev().nth(AROUND).and_then(|(start, _)| text[start..].split_once(' '));
    cut.map_or(text.to_owned(), |(_, rest)| format!("… {rest}"))
}

fn removal(entry: &Entry, project: &Project) -> String {
    let demotions = demotions::find(project.read(), &project.coverage().stale_entries);
    let demotion = demotions.get(&entry.id);
    let fate = match demotion.map(|demotion| demotion.certainty) {
        Some(Certainty::Sure) => "demoted",
        Some(Certainty::Guess) | None => "no longer in the standard",
    };
    let id = paint(NAME.bold(), &entry.id);
    let fate = paint(BAD, format_args!("{fate}; it was {}", entry.verdict.disposition));
    let mut screen = format!("{id}  {fate}\n\n  {}\n\n", printable(&entry.wording.line()));
    if let Some(demotion) = demotion {
        let _ = writeln!(screen, "{}\n", printable(&demotion.describe(entry)).replace('\n', "\n  "));
    }
    screen
}

fn exclusion(Exclusion { document, span, reason, text, .. }: &Exclusion, project: &Project) -> String {
    let place = project.read().standards.source(*document).place(span.clone());
    format!(
        "{}\n{}\n\n  {}\n\n  If it is a rule, skip it, and move it into the standard's prose.\n",
        paint(DOUBTFUL, format_args!("excluded as `{}`", reason.name())),
        paint(FAINT, place),
        paint(BOLD, text),
    )
}
