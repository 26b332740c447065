//! What an expression can ask of the repository.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;
use globset::{Glob, GlobBuilder, GlobSet};
use minijinja::value::{DynObject, Object};
use minijinja::{Environment, Error, ErrorKind, State, Value};
use regex::bytes::{Regex, RegexBuilder};

use super::repository::{Barred, Content, Repository};
use super::{Evaluation, data};
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::files::Kind;

/// Up to so many files that a glob takes are named; more are counted.
const FEW_FILES: usize = 3;

pub fn add(environment: &mut Environment<'_>, evaluation: &Arc<Evaluation>) {
    for (name, ask) in
        [("exists", Evaluation::exists as fn(&Evaluation, &str) -> _), ("ignored", Evaluation::ignored)]
    {
        let this = Arc::clone(evaluation);
        let ask = move |path: &str| ask(&this, path);
        environment.add_test(name, ask.clone());
        environment.add_function(name, ask);
    }
    for (name, open) in [("read", Evaluation::read as fn(&Evaluation, &str) -> _), ("data", Evaluation::data)]
    {
        let this = Arc::clone(evaluation);
        let open = move |path: &str| open(&this, path);
        environment.add_filter(name, open.clone());
        environment.add_function(name, open);
    }
    let this = Arc::clone(evaluation);
    environment.add_function("files", move |globs: &Value| -> Result<Value, Error> {
        Ok(this.files(globs)?.iter().map(|file| file.as_str()).collect())
    });
    let this = Arc::clone(evaluation);
    environment.add_function("grep", move |state: &State<'_, '_>, globs: &Value, pattern: &str| {
        this.grep(state, globs, pattern)
    });
    let this = Arc::clone(evaluation);
    environment.add_test("matching", move |text: &Value, pattern: &str| this.matching(text, pattern));
}

impl Evaluation {
    fn exists(&self, path: &str) -> Result<bool, Error> {
        let is_there = self
            .repository()
            .has(&PathArgument::new(path, self.repository()))
            .map_err(|barred| self.barred(path, barred))?;
        self.note(path, if is_there { "" } else { "absent" });
        Ok(is_there)
    }

    fn ignored(&self, path: &str) -> Result<bool, Error> {
        let is_ignored = self
            .repository()
            .ignores(&PathArgument::new(path, self.repository()))
            .map_err(|barred| self.barred(path, barred))?;
        self.note(path, if is_ignored { "ignored" } else { "not ignored" });
        Ok(is_ignored)
    }

    fn read(&self, path: &str) -> Result<Value, Error> {
        Ok(self.text(path)?.map_or_else(|| "".into(), Value::from))
    }

    /// Like an empty table, if the file is absent.
    fn data(&self, path: &str) -> Result<Value, Error> {
        match self.text(path)? {
            Some(text) => data::parse(&self.repository().path(path), &text).map_err(failure),
            None => Ok(minijinja::context! {}),
        }
    }

    fn files(&self, globs: &Value) -> Result<Vec<&FilePath>, Error> {
        if self.repository().is_hidden {
            return Err(failure(
                "a `.gitignore` in or above the audited folder names all of its files".to_owned(),
            ));
        }
        let globs = strings(globs)?;
        let selection = Selection::new(&globs, self.repository()).map_err(|bad| match bad {
            BadGlob::Outside(glob) => self.barred(glob, Barred::Outside),
            BadGlob::Malformed(glob, kind) => failure(format!("{} is no glob: {kind}", self.quoted(glob))),
        })?;
        let files: Vec<&FilePath> =
            self.repository().files.iter().filter(|file| selection.takes(file)).collect();
        match files.as_slice() {
            [] => {
                globs.iter().filter(|glob| !glob.starts_with('!')).for_each(|glob| self.note_unmatched(glob))
            }
            [first, others @ ..] if files.len() > FEW_FILES => {
                self.note(first.as_str(), &format!("with {}", count(others.len(), "other file")));
            }
            few => few.iter().for_each(|file| self.note(file.as_str(), "")),
        }
        Ok(files)
    }

    /// Binary files are passed over.
    fn grep(&self, state: &State<'_, '_>, globs: &Value, pattern: &str) -> Result<Value, Error> {
        let regex = self.regex(pattern)?;
        let mut hits = Vec::new();
        for file in self.files(globs)? {
            let content =
                self.repository().content(file).map_err(|barred| self.barred(file.as_str(), barred))?;
            let Content::Text(text) = content else { continue };
            let mut line = 1;
            let mut counted = 0;
            for groups in regex.captures_iter(text.as_bytes()) {
                state.consume_fuel(1)?;
                // No line follows the last line ending, though `^$` matches there.
                if groups.get_match().start() == text.len() && text.ends_with('\n') {
                    break;
                }
                let name = groups.name(NAME_GROUP);
                let start = name.unwrap_or_else(|| groups.get_match()).start();
                line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count();
                counted = start;
                let name = name.map(|name| String::from_utf8_lossy(name.as_bytes()).into_owned());
                hits.push(Value::from_object(Hit { file: file.clone(), line, name }));
            }
        }
        Ok(hits.into())
    }

    /// What is absent or false has no match. Nor would a list have one, which is why that is refused.
    fn matching(&self, value: &Value, pattern: &str) -> Result<bool, Error> {
        let regex = self.regex(pattern)?;
        match value.as_str() {
            Some(text) => Ok(regex.is_match(text.as_bytes())),
            None if value.is_number() => Ok(regex.is_match(value.to_string().as_bytes())),
            None if !value.is_true() => Ok(false),
            None => Err(failure(format!("`matching` takes a text or a number, not a {}", value.kind()))),
        }
    }

    fn text(&self, path: &str) -> Result<Option<Arc<str>>, Error> {
        match self
            .repository()
            .content(&self.repository().path(path))
            .map_err(|barred| self.barred(path, barred))?
        {
            Content::Binary => Err(failure(format!("{} is no text", self.quoted(path)))),
            Content::Absent => {
                self.note(path, "absent");
                Ok(None)
            }
            Content::Text(text) => {
                self.note(path, "");
                Ok(Some(text))
            }
        }
    }

    /// With Unicode on, `\b` would make it many times slower on each file that is not ASCII.
    fn regex(&self, pattern: &str) -> Result<Regex, Error> {
        // In a string of minijinja, `\b` is a backspace, which nobody searches for.
        let compile =
            || RegexBuilder::new(&pattern.replace('\u{8}', r"\b")).multi_line(true).unicode(false).build();
        self.regexes().get_or_make(pattern, compile).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let remedy = if cause.starts_with("Unicode not allowed") { "; start it with `(?u)`" } else { "" };
            failure(format!("{} is no regular expression: {cause}{remedy}", self.quoted(pattern)))
        })
    }

    fn barred(&self, path: &str, barred: Barred) -> Error {
        failure(match barred {
            Barred::Unreadable(refusal) if self.may_show(path) => refusal.message,
            Barred::Unreadable(_) => format!("{} cannot be read", self.quoted(path)),
            Barred::Outside => {
                format!(
                    "{} leads outside the audited folder, into `.git`, or by a link to an ignored file",
                    self.quoted(path)
                )
            }
        })
    }
}

/// One string, or a list of them.
fn strings(value: &Value) -> Result<Vec<String>, Error> {
    let string = |item: Value| item.as_str().map(str::to_owned);
    let all = match value.as_str() {
        Some(one) => Some(vec![one.to_owned()]),
        None if value.as_object().is_some() => value.try_iter()?.map(string).collect(),
        None => None,
    };
    all.ok_or_else(|| failure("it takes a glob, or a list of globs".to_owned()))
}

fn failure(cause: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause)
}

// How an expression names a path, or several files.

pub struct PathArgument {
    pub path: FilePath,
    /// A folder if it was written with a `/` at its end.
    pub kind: Kind,
}

/// Globs, less those that start with `!`.
pub struct Selection {
    taken: Matcher,
    left_out: Matcher,
}

pub enum BadGlob<'a> {
    Outside(&'a str),
    Malformed(&'a str, globset::ErrorKind),
}

/// Plain paths are looked up and not compiled, since a list that `files` gave can have very many.
struct Matcher {
    paths: HashSet<String>,
    globs: GlobSet,
}

impl PathArgument {
    pub fn new(written: &str, repository: &Repository) -> Self {
        Self {
            path: repository.path(written),
            kind: if written.ends_with('/') { Kind::Folder } else { Kind::File },
        }
    }
}

impl Selection {
    pub fn new<'a>(globs: &'a [String], repository: &Repository) -> Result<Self, BadGlob<'a>> {
        let mut taken = Vec::new();
        let mut left_out = Vec::new();
        for written in globs {
            let path = repository.path(written);
            match written.strip_prefix('!') {
                Some(rest) if !repository.lists(&path) => {
                    left_out.push((written.as_str(), repository.path(rest)))
                }
                // Nothing in `.git` is listed, so a glob that leads there would always come back empty.
                _ if path.leads_outside() || path.is_in_git() => return Err(BadGlob::Outside(written)),
                _ => taken.push((written.as_str(), path)),
            }
        }
        Ok(Self { taken: Matcher::new(&taken, repository)?, left_out: Matcher::new(&left_out, repository)? })
    }

    pub fn takes(&self, file: &FilePath) -> bool {
        self.taken.matches(file.as_str()) && !self.left_out.matches(file.as_str())
    }
}

impl Matcher {
    /// Each path comes with how it was written.
    fn new<'a>(paths: &[(&'a str, FilePath)], repository: &Repository) -> Result<Self, BadGlob<'a>> {
        let mut globs = Vec::new();
        for (written, path) in paths {
            if path.leads_outside() {
                return Err(BadGlob::Outside(written));
            }
            globs.extend(
                as_glob(path, repository)
                    .map_err(|error| BadGlob::Malformed(written, error.kind().clone()))?,
            );
        }
        let first = paths.first().map_or("", |(written, _)| *written);
        Ok(Self {
            paths: paths.iter().map(|(_, path)| path.as_str().to_owned()).collect(),
            globs: GlobSet::new(&globs).map_err(|error| BadGlob::Malformed(first, error.kind().clone()))?,
        })
    }

    /// As in the config, a plain path also takes all that it holds.
    fn matches(&self, file: &str) -> bool {
        let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
        ["", file].into_iter().chain(folders).any(|path| self.paths.contains(path))
            || self.globs.is_match(file)
    }
}

/// None if the path stands only for itself, as `[id].tsx` does where there is such a file.
fn as_glob(path: &FilePath, repository: &Repository) -> Result<Option<Glob>, globset::Error> {
    let pattern = path.as_str();
    let glob = || GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build();
    if !pattern.contains(['*', '?', '{', '}', '[']) {
        Ok(None)
    } else if !repository.lists(path) && !repository.lists_below(path) {
        glob().map(Some)
    } else if pattern.contains(['*', '?', '{']) {
        // A file called `*` must not hide the others from a glob.
        Ok(glob().ok())
    } else {
        Ok(None)
    }
}

// A match of `grep`, as an expression sees it.

/// The group of a pattern whose text may be shown.
pub const NAME_GROUP: &str = "name";

thread_local! {
    /// Looking up a field cannot fail in minijinja, and a match may be shared by the expressions of several threads.
    static UNKNOWN_FIELD: Cell<Option<String>> = const { Cell::new(None) };
}

/// It does not hold the text that matched, which may be a secret.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    pub file: FilePath,
    pub line: usize,
    pub name: Option<String>,
}

/// The work's result, and a field that it asked of a match in vain. A filter on such a field would select nothing.
pub fn with_unknown_field<T>(work: impl FnOnce() -> T) -> (T, Option<String>) {
    let of_outer_expression = UNKNOWN_FIELD.take();
    let result = work();
    (result, UNKNOWN_FIELD.replace(of_outer_expression))
}

impl Object for Hit {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str()? {
            "file" => Some(self.file.as_str().into()),
            "line" => Some(self.line.into()),
            NAME_GROUP => Some(self.name.as_deref().into()),
            unknown => {
                UNKNOWN_FIELD.set(Some(unknown.to_owned()));
                None
            }
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }

    /// Without this, `in` and `unique` would take any two matches for the same.
    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(Self::cmp(self, other.downcast_ref()?))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
