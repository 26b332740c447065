//! Running probes and conditions on a folder. No process is started.

pub mod data;
mod functions;
mod looked_at;
mod repository;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use minijinja::value::{Object, ValueKind};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use regex::bytes::Regex;

use self::functions::Hit;
use self::looked_at::LookedAt;
use self::repository::{Barred, Content, Repository};
use super::ToolFinding;
use crate::base::finding::Refusal;
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::base::phrase::shorten;
use crate::config::Config;
use crate::files::Disk;
use crate::sources::registry::condition::Condition;
use crate::sources::registry::probe::{Expression, Probe, STACK_SIZE};

/// Asks expressions of one folder. Each error says why there is no answer.
pub struct Prober(Arc<Examination>);

/// An expression's value, and each thing that it looked at.
struct Answer {
    value: Value,
    seen: LookedAt,
}

impl Prober {
    pub fn new(folder: &Disk) -> Result<Self, Refusal> {
        Ok(Self(Examination::new(Repository::list(folder)?)))
    }

    pub fn files(&self) -> &[FilePath] {
        &self.0.repository.files
    }

    pub fn folder(&self) -> &Path {
        self.0.repository.folder.root()
    }

    /// None for binary data.
    pub fn text(&self, file: &FilePath) -> Result<Option<Arc<str>>, String> {
        match self.0.repository.content(file) {
            Ok(Content::Text(text)) => Ok(Some(text)),
            Ok(Content::Absent | Content::Binary) | Err(Barred::Outside) => Ok(None),
            Err(Barred::Unreadable(refusal)) => Err(refusal.message),
        }
    }

    pub fn meets(&self, condition: &Condition, config: &Config) -> Result<bool, String> {
        match condition {
            Condition::BuiltIn(name, probes) => {
                for probe in *probes {
                    if self.answer(name, &Expression::built_in(probe))?.value.is_true() {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Condition::Own(name) => Ok(config
                .conditions
                .get(name)
                .is_some_and(|globs| self.files().iter().any(|file| globs.matches(file)))),
            Condition::Unknown(name) => Err(format!("no condition is called `{name}`")),
        }
    }

    /// Whether its `when` holds, if it has one.
    pub fn applies(&self, probe: &Probe) -> Result<bool, String> {
        probe.when.as_ref().map_or(Ok(true), |when| Ok(self.answer("when", when)?.value.is_true()))
    }

    pub fn findings(&self, probe: &Probe) -> Result<Vec<ToolFinding>, String> {
        let mut findings = Vec::new();
        if let Some(require) = &probe.require {
            let Answer { value, seen } = self.answer("require", require)?;
            if !value.is_true() {
                findings.push(finding(None, None, format!("the requirement is not met; {seen}")));
            }
        }
        if let Some(forbid) = &probe.forbid {
            let Answer { value, seen } = self.answer("forbid", forbid)?;
            let items = match value.try_iter() {
                Ok(items) if value.kind() == ValueKind::Seq => items.collect(),
                _ => Vec::from_iter(value.is_true().then_some(value)),
            };
            findings.extend(items.iter().map(|item| self.forbidden(item, forbid, &seen)));
            // Two matches on one line would read the same.
            findings.dedup();
        }
        Ok(findings)
    }

    fn forbidden(&self, item: &Value, forbid: &Expression, seen: &LookedAt) -> ToolFinding {
        if let Some(Hit { file, line, name }) = item.downcast_object_ref() {
            let message = name
                .as_ref()
                .map_or_else(|| "this line does not pass".to_owned(), |name| format!("found `{name}`"));
            return finding(Some(file.clone()), Some(*line), message);
        }
        let repository = &self.0.repository;
        match item.as_str().filter(|words| self.0.may_show(words, forbid.texts())) {
            Some(path) if repository.lists(&repository.path(path)) => {
                finding(Some(repository.path(path)), None, "this file does not pass".to_owned())
            }
            Some(words) => {
                finding(None, None, seen.remark_on(words).unwrap_or_else(|| format!("found `{words}`")))
            }
            None => finding(None, None, format!("found what is forbidden; {seen}")),
        }
    }

    fn answer(&self, key: &str, expression: &Expression) -> Result<Answer, String> {
        let shared = Arc::new(expression.needs.clone().map_err(|cause| format!("its `{key}` {cause}"))?);
        let Outcome { value, seen, .. } =
            parallel::with_stack(STACK_SIZE, || self.0.evaluate(&expression.text, &shared));
        Ok(Answer { value: value.map_err(|cause| format!("its `{key}` failed: {cause}"))?, seen })
    }
}

fn finding(file: Option<FilePath>, line: Option<usize>, message: String) -> ToolFinding {
    ToolFinding { file, line, message, rule: None }
}

// Evaluating one expression, and keeping track of what it looked at.

/// The steps that an expression may take. Each match of `grep` is one.
const FUEL: u64 = 1_000_000;
/// In characters.
const LONGEST_QUOTE: usize = 80;

/// All that the evaluations in one repository share.
pub struct Examination {
    pub repository: Repository,
    /// By an expression's text. A name means the same in all of a project's catalogues.
    outcomes: Memo<Outcome>,
    regexes: Memo<Result<Regex, regex::Error>>,
}

#[derive(Clone)]
pub struct Outcome {
    pub value: Result<Value, String>,
    seen: LookedAt,
    written: BTreeSet<Arc<str>>,
}

pub struct Evaluation {
    examination: Arc<Examination>,
    text: String,
    /// The shared expressions that it may name.
    shared: Arc<BTreeMap<String, String>>,
    /// Its text, and those of the shared expressions that it has come to. The rest of `shared` must not decide what a
    /// message shows, since that depends on which check asked first.
    written: Mutex<BTreeSet<Arc<str>>>,
    seen: Mutex<LookedAt>,
    /// Looking up a name cannot fail in minijinja, so the failure of a shared expression is kept here.
    failed: OnceLock<String>,
}

/// Each value is made once, even if two threads ask at the same time.
pub struct Memo<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl Examination {
    pub fn new(repository: Repository) -> Arc<Self> {
        Arc::new(Self { repository, outcomes: Memo::new(), regexes: Memo::new() })
    }

    pub fn evaluate(self: &Arc<Self>, text: &str, shared: &Arc<BTreeMap<String, String>>) -> Outcome {
        self.outcomes.get_or_make(text, || {
            let evaluation = Arc::new(Evaluation {
                examination: Arc::clone(self),
                text: text.to_owned(),
                shared: Arc::clone(shared),
                written: Mutex::new(BTreeSet::from([text.into()])),
                seen: Mutex::default(),
                failed: OnceLock::new(),
            });
            let (value, unknown_field) = functions::with_unknown_field(|| evaluation.run());
            let value = match (evaluation.failed.get(), unknown_field) {
                (Some(cause), _) => Err(cause.clone()),
                (None, Some(field)) => Err(format!(
                    "a match has only `file`, `line` and `name`, not {}",
                    evaluation.quoted(&field)
                )),
                (None, None) => value.map_err(|error| cause(&error)),
            };
            let seen = locked(&evaluation.seen).clone();
            Outcome { value, seen, written: locked(&evaluation.written).clone() }
        })
    }

    /// Whatever else an expression holds may be a part of some file, and so a secret.
    pub fn may_show<'a>(&self, words: &str, mut written: impl Iterator<Item = &'a str>) -> bool {
        self.repository.lists(&self.repository.path(words)) || written.any(|text| text.contains(words))
    }
}

impl Evaluation {
    pub fn repository(&self) -> &Repository {
        &self.examination.repository
    }

    pub fn regexes(&self) -> &Memo<Result<Regex, regex::Error>> {
        &self.examination.regexes
    }

    pub fn may_show(&self, words: &str) -> bool {
        self.examination.may_show(words, locked(&self.written).iter().map(|text| &**text))
    }

    pub fn quoted(&self, words: &str) -> String {
        if self.may_show(words) {
            format!("`{}`", shorten(words, LONGEST_QUOTE))
        } else {
            "a computed text".to_owned()
        }
    }

    /// `remark` may be empty.
    pub fn note(&self, path: &str, remark: &str) {
        let quoted = self.quoted(path);
        locked(&self.seen).add_path(if remark.is_empty() { quoted } else { format!("{quoted} ({remark})") });
    }

    pub fn note_unmatched(&self, glob: &str) {
        if self.may_show(glob) {
            locked(&self.seen).add_unmatched(glob);
        }
    }

    fn run(self: &Arc<Self>) -> Result<Value, Error> {
        let mut environment = Environment::new();
        // A key that a file lacks is an answer. A misspelt name has been refused when the catalogue was read.
        environment.set_undefined_behavior(UndefinedBehavior::Chainable);
        environment.set_fuel(Some(FUEL));
        functions::add(&mut environment, self);
        let value =
            environment.compile_expression(&self.text)?.eval(Value::from_dyn_object(Arc::clone(self)))?;
        match value.kind() {
            // It may be lazy, and so would be worked out anew by each that shares it.
            ValueKind::Iterable => {
                let mut items = value.try_iter()?;
                let list = items.by_ref().take(FUEL as usize).collect();
                if items.next().is_some() { Err(ErrorKind::OutOfFuel.into()) } else { Ok(list) }
            }
            ValueKind::Plain | ValueKind::Invalid => {
                Err(Error::new(ErrorKind::InvalidOperation, "it gives no value; call a function with `(…)`"))
            }
            _ => Ok(value),
        }
    }
}

fn cause(error: &Error) -> String {
    match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => format!("it ran out of fuel, the limit of {FUEL} steps and matches"),
        (ErrorKind::InvalidOperation, Some(detail)) => detail.to_owned(),
        (kind, Some(detail)) => format!("{kind}: {detail}"),
        (kind, None) => kind.to_string(),
    }
}

impl Object for Evaluation {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let name = key.as_str()?;
        let Outcome { value, seen, written } =
            self.examination.evaluate(self.shared.get(name)?, &self.shared);
        locked(&self.seen).extend(seen);
        locked(&self.written).extend(written);
        value.map_err(|cause| self.failed.set(format!("in `{name}`, {cause}"))).ok()
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl<T: Clone> Memo<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get_or_make(&self, key: &str, make: impl FnOnce() -> T) -> T {
        let slot = Arc::clone(locked(&self.0).entry(key.to_owned()).or_default());
        slot.get_or_init(make).clone()
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
