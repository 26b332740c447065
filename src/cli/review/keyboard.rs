//! Single keys and edited lines. One editor reads both, so that nothing typed ahead is lost between them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::completion::Completer;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{
    Behavior, Cmd, CompletionType, ConditionalEventHandler, Config, Context, Editor, Event, EventContext,
    EventHandler, Helper, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

/// How long Esc waits for the rest of a sequence, such as an arrow key's.
const ESCAPE_MILLISECONDS: u16 = 100;
pub const ESCAPE: char = '\u{1B}';

pub struct Keyboard {
    editor: Editor<Names, MemHistory>,
    listener: Listener,
}

/// Why there is no input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Esc, in a line.
    Cancel,
    /// Ctrl-C, Ctrl-D, or a terminal that has gone away.
    Quit,
}

/// What Tab completes.
#[derive(Default)]
struct Names(Vec<String>);

#[derive(Clone, Default)]
struct Listener(Arc<Mutex<State>>);

#[derive(Default)]
enum State {
    #[default]
    WantsLine,
    WantsKey,
    Pressed(char),
}

impl Keyboard {
    pub fn new() -> rustyline::Result<Self> {
        let config = Config::builder()
            .behavior(Behavior::PreferTerm)
            .completion_type(CompletionType::List)
            .keyseq_timeout(Some(ESCAPE_MILLISECONDS))
            .build();
        let mut editor = Editor::with_history(config, MemHistory::new())?;
        let listener = Listener::default();
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(listener.clone())));
        Ok(Self { editor, listener })
    }

    pub fn key(&mut self, prompt: &str) -> Result<char, Stop> {
        match self.read(prompt, State::WantsKey) {
            (Ok(_), State::Pressed(key)) => Ok(key),
            // A terminal without cursor keys gives whole lines.
            (Ok(line), _) => Ok(line.chars().next().unwrap_or('\n')),
            (Err(_), _) => Err(Stop::Quit),
        }
    }

    /// The arrow keys recall earlier lines.
    pub fn line(&mut self, label: &str, completions: Vec<String>) -> Result<String, Stop> {
        self.editor.set_helper(Some(Names(completions)));
        match self.read(&format!("{label}: "), State::WantsLine) {
            (Ok(_), State::Pressed(_)) => Err(Stop::Cancel),
            (Ok(line), _) => {
                // A history in memory cannot fail.
                let _ = self.editor.add_history_entry(line.trim());
                Ok(line.trim().to_owned())
            }
            (Err(_), _) => Err(Stop::Quit),
        }
    }

    fn read(&mut self, prompt: &str, wanted: State) -> (rustyline::Result<String>, State) {
        *self.listener.state() = wanted;
        let line = self.editor.readline(prompt);
        (line, std::mem::take(&mut self.listener.state()))
    }
}

impl Listener {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Listener {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext<'_>) -> Option<Cmd> {
        let mut state = self.state();
        let key = match (event.get(0)?, &*state) {
            (KeyEvent(KeyCode::Esc, _), _) => ESCAPE,
            (_, State::WantsLine) | (KeyEvent(KeyCode::Char('C' | 'D' | 'Z'), Modifiers::CTRL), _) => {
                return None;
            }
            (KeyEvent(KeyCode::Char(key), Modifiers::NONE), _) => *key,
            _ => return Some(Cmd::Noop),
        };
        *state = State::Pressed(key);
        Some(Cmd::AcceptLine)
    }
}

impl Completer for Names {
    type Candidate = String;

    /// The last name of a list: those that start with it, or else those that hold it.
    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..cursor].rsplit(',').next().unwrap_or_default().trim_start();
        let wanted = typed.to_lowercase();
        let holding = self.0.iter().filter(|name| name.to_lowercase().contains(&wanted)).cloned();
        let (starting, others): (Vec<_>, Vec<_>) =
            holding.partition(|name| name.to_lowercase().starts_with(&wanted));
        Ok((cursor - typed.len(), if starting.is_empty() { others } else { starting }))
    }
}

impl Hinter for Names {
    type Hint = String;
}

impl Highlighter for Names {}
impl Validator for Names {}
impl Helper for Names {}
