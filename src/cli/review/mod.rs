//! `mustcov review`

mod dialogue;
mod keyboard;

use std::fmt::Write;
use std::io::{self, IsTerminal};

use foldhash::HashSet;

use self::dialogue::{Dialogue, Reply};
use self::keyboard::Keyboard;
use super::options::Filter;
use super::output::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME, Output, paint};
use super::{Exit, Session, list, show};
use crate::base::Text;
use crate::base::finding::human::{self, Extent};
use crate::base::finding::{Refusal, Result};
use crate::base::phrase::{self, count, printable, shorten};
use crate::commands::review::{self, Question, Saved, Topic, Unjudged};
use crate::commands::{accept, suggest};
use crate::coverage::JoinedClause;
use crate::coverage::demotions::{self, Certainty};
use crate::files::Disk;
use crate::project::Project;
use crate::sources::ledger::Entry;
use crate::sources::standard::Exclusion;

#[derive(clap::Args)]
#[command(
    after_help = "Each answer is saved at once, and `b` takes the last one back. In a prompt, Tab completes, the up arrow
recalls, and Esc goes back to the keys. With --disposition, --check or --outcome, it also asks about clauses that have a verdict.

Examples:
  mustcov review --section 4 --level must
  mustcov review --disposition gap"
)]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
}

/// A question that has been dealt with.
struct Step {
    topic: Topic,
    /// None if it was skipped.
    saved: Option<Saved>,
}

#[expect(clippy::disallowed_methods, reason = "it asks where its questions would be shown")]
pub fn run(Args { filter }: &Args, session: &Session) -> Result<Exit> {
    let in_a_script = "in a script, use `mustcov suggest`, `mustcov set` and `mustcov accept`";
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Err(Refusal::new("`review` needs a terminal", in_a_script));
    }
    let mut keyboard = Keyboard::new()
        .map_err(|error| Refusal::new(format!("cannot use the terminal: {error}"), in_a_script))?;
    let output = session.output;
    let root = session.root()?;
    let mut project = filter.open(session)?;
    let index = suggest::index(&project)?;
    let mut steps: Vec<Step> = Vec::new();
    loop {
        let waiting = waiting(&project, filter, &steps)?;
        let Some(question) = waiting.first().copied() else { break };
        output.chatter(&progress(steps.len(), waiting.len()));
        match (Dialogue {
            keyboard: &mut keyboard,
            output,
            root: &root,
            project: &project,
            index: &index,
            question,
        })
        .ask()
        {
            Reply::Answer(answer) => match review::save_answer(&root, &project, question, &answer) {
                Ok(saved) => {
                    output
                        .chatter(&saved.done.iter().map(|line| paint(GOOD, line) + "\n").collect::<String>());
                    steps.push(Step { topic: question.topic(), saved: Some(saved) });
                }
                Err(refusal) => output.refusal(&refusal),
            },
            Reply::Skip => steps.push(Step { topic: question.topic(), saved: None }),
            Reply::Back => go_back(&mut steps, &root, output),
            Reply::Quit => break,
        }
        // Reading it again lets the standard be edited alongside.
        project = filter.open(session)?;
    }
    let answered = steps.iter().filter(|step| step.saved.is_some()).count();
    let left = match review::questions(&project).len() {
        0 => "Nothing is left to review.".to_owned(),
        left => format!("{left} left; `mustcov review` goes on from there."),
    };
    output.say(&format!("\n{} saved. {left}", count(answered, "answer")));
    if answered > 0 {
        accept::tighten(&root.into())?.iter().for_each(|line| output.say(line));
    }
    Ok(Exit::Clean)
}

fn waiting<'a>(project: &'a Project, filter: &Filter, steps: &[Step]) -> Result<Vec<Question<'a>>> {
    let selected = filter.clauses(project)?;
    let clauses = &project.coverage().clauses;
    let mut questions = if filter.looks_at_verdicts() {
        selected.iter().map(|index| Question::Clause(*index, &clauses[*index])).collect()
    } else {
        review::questions(project)
    };
    if selected.len() < clauses.len() {
        questions.retain(|question| {
            question.clauses_at_stake().iter().any(|clause| selected.binary_search(clause).is_ok())
        });
    }
    let dealt_with: HashSet<&Topic> = steps.iter().map(|step| &step.topic).collect();
    questions.retain(|question| !dealt_with.contains(&question.topic()));
    Ok(questions)
}

fn go_back(steps: &mut Vec<Step>, root: &Disk, output: Output) {
    let said = match steps.last().map(|step| step.saved.as_ref().map(|saved| saved.undo(root))) {
        None => "There is nothing to go back to.",
        Some(None) => "Back to the question that you skipped.",
        Some(Some(Ok(()))) => "The last answer is taken back.",
        Some(Some(Err(refusal))) => return output.refusal(&refusal),
    };
    steps.pop();
    output.chatter(&(paint(DOUBTFUL, said) + "\n"));
}

// What is shown of one question, and fitting that to the terminal.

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

pub fn question_text(project: &Project, root: &Disk, question: Question<'_>) -> String {
    match question {
        Question::Clause(_, joined) => clause(joined, project),
        Question::Removal(entry) => removal(entry, project),
        Question::Exclusion(_, excluded) => exclusion(excluded, project),
        Question::Change(name, finding) => {
            let changes = project
                .coverage()
                .changes
                .iter()
                .filter(|change| (change.code, &*change.name) == (finding.code, name));
            let at_stake = question.clauses_at_stake();
            let rows = list::rows(&at_stake[..at_stake.len().min(MOST_AT_STAKE)], project, "  ");
            human::findings(std::slice::from_ref(finding), Extent::FirstFew)
                + &rows
                + &show::edits(changes, project, root)
        }
        Question::Uncarried(joined) => show::ruling(joined, project),
        Question::Unjudged => unjudged(&Unjudged::of(project)),
        Question::NewParts => {
            human::findings(&Vec::from_iter(review::new_parts(project).cloned()), Extent::All)
        }
    }
}

fn unjudged(Unjudged { clauses, entries }: &Unjudged<'_>) -> String {
    let parts = [(clauses.len(), "changed or moved clause"), (entries.len(), "removed clause")];
    let parts = parts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
    let heading = paint(DOUBTFUL, format_args!("{} had no verdict", phrase::list(parts)));
    format!("{heading}\n\n  Nothing is lost if they are recorded as they stand. Skip this to see each one.\n")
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
    let document = &project.sources().standards.documents[clause.document].content;
    let paragraph = document.block_at(clause.span.start).map_or("", |block| document.text_of(block));
    let (before, after) = paragraph.split_once(&*clause.wording.text).unwrap_or_default();
    let before = last_words(before);
    // A paragraph's own title is part of the context, and need not be shown twice.
    let context: Vec<Text> =
        clause.wording.context.iter().filter(|stem| !before.starts_with(&***stem)).cloned().collect();
    let text =
        paint(FAINT, before) + &paint(BOLD, &clause.wording.text) + &paint(FAINT, shorten(after, AROUND));
    let mut screen = show::clause(joined, project.coverage(), &context, &text);
    for fault in review::faults_of_verdicts(project).get(&joined.id).into_iter().flatten() {
        let _ = writeln!(screen, "  {}", paint(BAD, &fault.message));
    }
    screen
}

fn last_words(text: &str) -> String {
    let cut = text.char_indices().rev().nth(AROUND).and_then(|(start, _)| text[start..].split_once(' '));
    cut.map_or(text.to_owned(), |(_, rest)| format!("… {rest}"))
}

fn removal(entry: &Entry, project: &Project) -> String {
    let demotions = demotions::find(project.sources(), &project.coverage().stale_entries);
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
    let place = project.sources().standards.source(*document).place(span.clone());
    format!(
        "{}\n{}\n\n  {}\n\n  If it is a rule, skip it, and move it into the standard's prose.\n",
        paint(DOUBTFUL, format_args!("excluded as `{}`", reason.name())),
        paint(FAINT, place),
        paint(BOLD, text),
    )
}
