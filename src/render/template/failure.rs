//! Telling a template's author what failed, and where.

use std::error::Error as _;

use minijinja::{Error, ErrorKind};

use super::context::Context;
use super::loader::compiled_in;
use crate::base::finding::{Place, Refusal, Source};
use crate::base::path::FilePath;
use crate::base::text::phrase::shorten;
use crate::base::text::spelling;
use crate::files::{Inputs, SIZE_LIMIT};

/// In characters.
const LONGEST_EXPRESSION_SHOWN: usize = 80;

/// `name` is the page's own template, which may have included the one that failed.
pub(super) fn refusal(outer: &Error, name: &str, inputs: &Inputs) -> Refusal {
    let causes = || std::iter::successors(outer.source(), |error| (*error).source());
    let inner = causes().filter_map(|cause| cause.downcast_ref::<Error>());
    let error = inner.filter(|error| error.name().is_some()).last().unwrap_or(outer);
    let path = FilePath::new(error.name().unwrap_or(name));
    let source = match compiled_in(path.as_str()) {
        Some(source) => Some(Source::new(path.clone(), source.to_owned())),
        None => error.name().and_then(|_| inputs.optional(&path).ok().flatten()),
    };
    let expression = source.as_ref().zip(error.range()).and_then(|(source, range)| source.text().get(range));
    let place = match (&source, expression, error.line()) {
        (Some(source), Some(expression), _) => Some(source.place_of(expression)),
        (Some(source), None, Some(line)) => Some(source.line_place(source.line_start(line))),
        _ => None,
    };
    if let Some(refusal) = causes().find_map(|cause| cause.downcast_ref::<Refusal>()) {
        return Refusal { place: refusal.place.clone().or(place), ..refusal.clone() };
    }
    let message = format!("the template `{path}` failed: {}", cause(error, expression));
    Refusal::at(place.unwrap_or(Place::File(path)), message, help(error, expression))
}

fn cause(error: &Error, expression: Option<&str>) -> String {
    match (error.kind(), expression) {
        (ErrorKind::OutOfFuel, _) => "it ran out of fuel, the limit on a template's steps".to_owned(),
        (ErrorKind::WriteFailure, _) => format!("its output passed the limit of {} MiB", SIZE_LIMIT >> 20),
        (ErrorKind::UndefinedError, Some(expression)) => {
            format!("`{}` meets an undefined value", shorten(expression, LONGEST_EXPRESSION_SHOWN))
        }
        (ErrorKind::UndefinedError, None) => "a value is undefined".to_owned(),
        (kind, _) => error.detail().map_or(kind.to_string(), |detail| format!("{kind}: {detail}")),
    }
}

fn help(error: &Error, expression: Option<&str>) -> String {
    match error.kind() {
        ErrorKind::OutOfFuel | ErrorKind::WriteFailure => "look for a loop that is far too long".to_owned(),
        ErrorKind::UndefinedError => {
            let otherwise = "compare the name with the fields of `mustcov report --format json`";
            let mut names = expression.unwrap_or("").split(|c: char| !c.is_alphanumeric() && c != '_');
            match names.next().filter(|variable| Context::names().all(|known| known != *variable)) {
                Some(unknown) => spelling::suggest(unknown, Context::names().chain(["page"]), otherwise),
                None => otherwise.to_owned(),
            }
        }
        _ => "correct the template at this place".to_owned(),
    }
}
