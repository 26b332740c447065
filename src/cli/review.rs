//! `mustcov review`

use std::fmt::Write;
use std::io::{self, IsTerminal};

use console::{Key, Term};
use foldhash::HashSet;

use super::output::{BAD, BOLD, FAINT, GOOD, NAME, Output, paint};
use super::{Exit, Session, show};
use crate::coverage::{Coverage, JoinedClause, Standing};
use crate::finding::{Refusal, Result};
use crate::inputs::Disk;
use crate::ledger::{Entry, Verdict};
use crate::likely;
use crate::path::FilePath;
use crate::project::{Project, edit_ledger};
use crate::text::phrase::{count, printable, shorten};
use crate::vocabulary::{CheckId, ClauseId, Disposition, Need};

const KEYS: [(char, Disposition); 9] = [
    ('c', Disposition::Checked),
    ('p', Disposition::Partial),
    ('t', Disposition::Tested),
    ('h', Disposition::House),
    ('m', Disposition::Manual),
    ('r', Disposition::Ruled),
    ('g', Disposition::Gap),
    ('f', Disposition::GraderFacing),
    ('n', Disposition::NotApplicable),
];

/// Something that waits for a person.
#[derive(Clone, Copy)]
enum Question<'a> {
    Clause(&'a JoinedClause<'a>),
    Removal(&'a Entry),
}

enum Answer {
    Set(Verdict),
    Accept,
    Skip,
    Quit,
}

struct Reviewer {
    terminal: Term,
    output: Output,
}

pub fn run(session: &Session) -> Result<Exit> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        let help = "in a script, use `mustcov list --disposition unreviewed`, `mustcov set ID --disposition …` and `mustcov accept ID`";
        return Err(Refusal::new("`review` needs a terminal", help));
    }
    let (root, reviewer) = (session.root()?, Reviewer { terminal: Term::stderr(), output: session.output });
    let (mut skipped, mut answered) = (HashSet::<ClauseId>::default(), 0);
    // The project is read again after each answer, so the standard can be edited alongside.
    let left = loop {
        let project = Project::open(&root)?;
        let coverage = project.coverage();
        let open = questions(coverage);
        let waiting: Vec<Question<'_>> =
            open.iter().copied().filter(|question| !skipped.contains(question.id())).collect();
        let Some(question) = waiting.first().copied() else { break open.len() };
        let done = answered + skipped.len();
        reviewer.output.chatter(&format!(
            "\n{}\n",
            paint(BOLD, format_args!("── {} of {} {}", done + 1, done + waiting.len(), "─".repeat(40)))
        ));
        let verdict = match reviewer.ask(&project, question) {
            Ok(Answer::Set(verdict)) => Some(verdict),
            Ok(Answer::Accept) => None,
            Ok(Answer::Skip) => {
                skipped.insert(question.id().clone());
                continue;
            }
            // A terminal that has gone away ends the review as `q` does.
            Ok(Answer::Quit) | Err(_) => break open.len(),
        };
        match save(&root, coverage, question, verdict) {
            Ok(done) => {
                done.iter().for_each(|line| reviewer.output.chatter(&format!("{}\n", paint(GOOD, line))));
                answered += 1;
            }
            Err(refusal) => reviewer.output.refusal(&refusal),
        }
    };
    let rest = if left == 0 {
        "Nothing is left to review.".to_owned()
    } else {
        format!("{left} left; `mustcov review` goes on from there.")
    };
    session.output.say(&format!(
        "\n{} saved. {rest}{}",
        count(answered, "answer"),
        if answered > 0 { " Regenerate the pages when you are done." } else { "" }
    ));
    Ok(Exit::Clean)
}

/// What fails the gate comes first, then what is merely unreviewed.
fn questions<'a>(coverage: &'a Coverage<'a>) -> Vec<Question<'a>> {
    let with = |holds: fn(&JoinedClause<'_>) -> bool| {
        coverage.clauses.iter().filter(move |clause| holds(clause)).map(Question::Clause)
    };
    let unrecorded = with(|clause| clause.standing != Standing::Current);
    let unreviewed = with(|clause| {
        clause.standing == Standing::Current && clause.disposition == Some(Disposition::Unreviewed)
    });
    unrecorded
        .chain(coverage.stale_entries.iter().copied().map(Question::Removal))
        .chain(unreviewed)
        .collect()
}

/// An answer holds only for the wording that was shown.
fn save(
    root: &Disk,
    shown: &Coverage,
    question: Question<'_>,
    verdict: Option<Verdict>,
) -> Result<Vec<String>> {
    let id = question.id().as_str();
    edit_ledger(root, |project, edit| {
        let coverage = project.coverage();
        let wording_in =
            |coverage: &Coverage| coverage.clause(id).map(|joined| joined.clause.wording.clone());
        if wording_in(coverage) != wording_in(shown) {
            return Err(Refusal::new("the clause changed while it was on the screen", "look at it again"));
        }
        match verdict {
            Some(verdict) => project.set(edit, id, verdict),
            None => edit.accept(&[id.to_owned()]),
        }
    })
}

impl<'a> Question<'a> {
    fn id(self) -> &'a ClauseId {
        match self {
            Self::Clause(clause) => &clause.id,
            Self::Removal(entry) => &entry.id,
        }
    }
}

impl Reviewer {
    fn ask(&self, project: &Project, question: Question<'_>) -> io::Result<Answer> {
        let (mut likely, mut accept) = (Vec::new(), Some("drop its entry"));
        let mut screen = match question {
            Question::Removal(entry) => {
                let gone = paint(
                    BAD,
                    format_args!("no longer in the standard; it was {}", entry.verdict.disposition),
                );
                format!(
                    "{}  {gone}\n\n  {}\n\n",
                    paint(NAME.bold(), &entry.id),
                    printable(&entry.wording.line())
                )
            }
            Question::Clause(clause) => {
                let mut screen = show::clause(clause, project.coverage());
                for (check, number) in
                    likely::checks(&clause.clause.wording, &project.read().registry, 5).into_iter().zip(1..)
                {
                    let title =
                        check.details.title.as_deref().or(check.details.passes.as_deref()).unwrap_or("");
                    let _ = writeln!(
                        screen,
                        "{}{} checked by {}  {}",
                        if number == 1 { "\n" } else { "" },
                        key(number),
                        paint(NAME, &check.id),
                        printable(&shorten(title, 80))
                    );
                    likely.push(check.id.clone());
                }
                accept = match clause.standing {
                    Standing::Changed | Standing::Moved => Some("accept, and keep the verdict"),
                    Standing::New if clause.disposition.is_some() => Some("accept as it is"),
                    _ => None,
                };
                let verdicts: Vec<String> = KEYS
                    .iter()
                    .map(|(letter, disposition)| format!("{} {disposition}", key(letter)))
                    .chain([format!("{} other", key('o'))])
                    .collect();
                let _ = write!(screen, "\n{}\n{}\n", verdicts[..5].join("  "), verdicts[5..].join("  "));
                screen
            }
        };
        let _ = writeln!(
            screen,
            "{}{} skip  {} quit",
            accept.map_or_else(String::new, |what| format!("{} {what}  ", key('a'))),
            key('s'),
            key('q')
        );
        self.output.chatter(&screen);
        loop {
            let (letter, clause) = match (self.terminal.read_key_raw()?, question) {
                (Key::Char('q' | '\u{4}') | Key::Escape | Key::CtrlC, _) => return Ok(Answer::Quit),
                (Key::Char('s' | ' '), _) => return Ok(Answer::Skip),
                (Key::Char('a'), _) if accept.is_some() => return Ok(Answer::Accept),
                (Key::Char(letter), Question::Clause(clause)) => (letter, clause),
                _ => continue,
            };
            // Rulings are carried whatever the disposition, and a note is a person's own words.
            let Verdict { rulings, note, .. } = clause.verdict().cloned().unwrap_or_default();
            if let Some(check) = numbered(&likely, &letter.to_string()) {
                return Ok(Answer::Set(Verdict {
                    disposition: Disposition::Checked,
                    checks: vec![check],
                    rulings,
                    note,
                    ..Verdict::default()
                }));
            }
            let disposition = match KEYS.into_iter().find(|(known, _)| *known == letter) {
                Some((_, disposition)) => disposition,
                None if letter == 'o' => self.prompt("disposition")?.as_str().into(),
                None => continue,
            };
            return self
                .complete(project, Verdict { disposition, rulings, note, ..Verdict::default() }, &likely)
                .map(Answer::Set);
        }
    }

    /// Asks for what the disposition needs.
    fn complete(&self, project: &Project, mut verdict: Verdict, likely: &[CheckId]) -> io::Result<Verdict> {
        let several = |what: &str| {
            self.prompt(what).map(|line| {
                line.split(',')
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            })
        };
        for need in project.config().dispositions.needs(&verdict.disposition) {
            match need {
                Need::Checks => {
                    verdict.checks = several("checks (ids or numbers, with commas)")?
                        .iter()
                        .map(|name| numbered(likely, name).unwrap_or(name.as_str().into()))
                        .collect()
                }
                Need::Rulings => verdict.rulings.extend(
                    Some(self.prompt("ruling")?).filter(|id| !id.is_empty()).map(|id| id.as_str().into()),
                ),
                Need::Guards => {
                    verdict.guards = several("guards (paths, with commas)")?
                        .iter()
                        .map(|path| FilePath::new(path))
                        .collect()
                }
                Need::Tests => verdict.tests = several("tests (names, with commas)")?,
                Need::Note => {
                    let typed = self.prompt(if verdict.note.is_some() {
                        "note (Enter keeps the old one)"
                    } else {
                        "note"
                    })?;
                    verdict.note = Some(typed).filter(|note| !note.is_empty()).or(verdict.note);
                }
            }
        }
        Ok(verdict)
    }

    fn prompt(&self, what: &str) -> io::Result<String> {
        self.output.chatter(&paint(FAINT, format_args!("{what}: ")));
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            Err(io::ErrorKind::UnexpectedEof.into())
        } else {
            Ok(line.trim().to_owned())
        }
    }
}

fn key(name: impl std::fmt::Display) -> String {
    paint(BOLD, format_args!("[{name}]"))
}

fn numbered(likely: &[CheckId], number: &str) -> Option<CheckId> {
    likely.get(number.parse::<usize>().ok()?.checked_sub(1)?).cloned()
}
