//! `mustcov review`

mod dialogue;
mod menu;

use std::io::{self, IsTerminal};

use foldhash::HashSet;

use self::dialogue::{Dialogue, Reply};
use super::output::{BOLD, GOOD, paint};
use super::{Exit, Session};
use crate::finding::{Refusal, Result};
use crate::project::{Project, Question};
use crate::text::phrase::count;
use crate::vocabulary::ClauseId;

/// The length of the line that sets one question apart from the last.
const RULE_LENGTH: usize = 40;

pub fn run(session: &Session) -> Result<Exit> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        let help = "in a script, use `mustcov list --disposition unreviewed`, `mustcov set ID --disposition …` and `mustcov accept ID`";
        return Err(Refusal::new("`review` needs a terminal", help));
    }
    let output = session.output;
    let root = session.root()?;
    let dialogue = Dialogue::new(output);
    let mut skipped: HashSet<ClauseId> = HashSet::default();
    let mut answered = 0;
    // The project is read again after each answer, so the standard can be edited alongside.
    let left = loop {
        let project = Project::open(&root)?;
        let open = project.questions();
        let waiting: Vec<Question<'_>> =
            open.iter().copied().filter(|question| !skipped.contains(question.id())).collect();
        let Some(question) = waiting.first().copied() else { break open.len() };
        output.chatter(&heading(answered + skipped.len(), waiting.len()));
        match dialogue.ask(&project, question) {
            Ok(Reply::Answer(answer)) => match project.save_answer(&root, question, answer) {
                Ok(done) => {
                    for line in done {
                        output.chatter(&format!("{}\n", paint(GOOD, line)));
                    }
                    answered += 1;
                }
                Err(refusal) => output.refusal(&refusal),
            },
            Ok(Reply::Skip) => {
                skipped.insert(question.id().clone());
            }
            // A terminal that has gone away ends the review as `q` does.
            Ok(Reply::Quit) | Err(_) => break open.len(),
        }
    };
    output.say(&closing_line(answered, left));
    Ok(Exit::Clean)
}

fn heading(done: usize, waiting: usize) -> String {
    let rule = "─".repeat(RULE_LENGTH);
    format!("\n{}\n", paint(BOLD, format_args!("── {} of {} {rule}", done + 1, done + waiting)))
}

fn closing_line(answered: usize, left: usize) -> String {
    let rest = match left {
        0 => "Nothing is left to review.".to_owned(),
        _ => format!("{left} left; `mustcov review` goes on from there."),
    };
    let reminder = if answered > 0 { " Regenerate the pages when you are done." } else { "" };
    format!("\n{} saved. {rest}{reminder}", count(answered, "answer"))
}
