//! `mustcov review`

mod dialogue;
mod keyboard;
mod menu;
mod screen;

use std::io::{self, IsTerminal};

use foldhash::HashSet;

use self::dialogue::{Dialogue, Reply};
use self::keyboard::Keyboard;
use super::filter::Filter;
use super::output::{DOUBTFUL, GOOD, Output, paint};
use super::{Exit, Session};
use crate::base::finding::{Code, Fix, Refusal, Result};
use crate::base::text::phrase::count;
use crate::commands::review::{self, Question, Saved, Topic};
use crate::files::Disk;
use crate::project::Project;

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
    let index = project.index()?;
    let mut steps: Vec<Step> = Vec::new();
    loop {
        let waiting = waiting(&project, filter, &steps)?;
        let Some(question) = waiting.first().copied() else { break };
        output.chatter(&screen::progress(steps.len(), waiting.len()));
        match (Dialogue { keyboard: &mut keyboard, output, project: &project, index: &index, question }).ask()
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
    output.say(&closing_line(&steps, &project));
    Ok(Exit::Clean)
}

fn waiting<'a>(project: &'a Project, filter: &Filter, steps: &[Step]) -> Result<Vec<Question<'a>>> {
    let selected = filter.clauses(project)?;
    let clauses = &project.coverage().clauses;
    let mut questions = if filter.looks_at_verdicts() {
        selected.iter().map(|index| Question::Clause(*index, &clauses[*index])).collect()
    } else {
        project.questions()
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

fn closing_line(steps: &[Step], project: &Project) -> String {
    let answered = steps.iter().filter(|step| step.saved.is_some()).count();
    let mut line = format!("\n{} saved. ", count(answered, "answer"));
    line += &match project.questions().len() {
        0 => "Nothing is left to review.".to_owned(),
        left => format!("{left} left; `mustcov review` goes on from there."),
    };
    if project.findings.iter().any(|finding| finding.code == Code::SlackCeiling) {
        line += &format!("\n`{}` lowers the ceiling to today's count.", Fix::AcceptGate);
    }
    if answered > 0 && !project.config().page.is_empty() {
        line += &format!("\n`{}` regenerates the pages.", project.config().regenerate);
    }
    line
}
