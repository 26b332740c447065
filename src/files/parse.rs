//! JSON and TOML into typed values, with errors that point into the file.

use std::sync::Arc;

use serde::Deserialize;

use super::Bulk;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::{phrase, spelling};

pub fn toml<'a, T: Deserialize<'a>>(source: &'a Arc<Source>) -> Result<T> {
    Bulk::admit(source)?;
    toml::from_str(source.text()).map_err(|error| {
        let place =
            error.span().map_or_else(|| Place::File(source.path().clone()), |span| source.place(span));
        malformed(source, place, error.message())
    })
}

/// Reads a file that has to hold an object. serde alone would take a list for one, field by field.
pub fn json_object<'a, T: Deserialize<'a>>(source: &'a Arc<Source>) -> Result<T> {
    Bulk::admit(source)?;
    let text = source.text().trim_start();
    if text.starts_with('[') {
        return Err(malformed(
            source,
            source.place_of(&text[..1]),
            "it holds a list, where an object belongs",
        ));
    }
    json(source, source.text())
}

/// Reads `part`, which is the source's text or a slice of it.
pub fn json<'a, T: Deserialize<'a>>(source: &'a Arc<Source>, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        let before: usize =
            part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = source.offset_of(part) + before + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        malformed(source, source.place(at..at), cause)
    })
}

/// Refuses a file in which a merge left its markers.
pub fn refuse_conflict(source: &Arc<Source>, help: &str) -> Result<()> {
    let text = source.text();
    let starts_line = |at: &usize| *at == 0 || text.as_bytes()[at - 1] == b'\n';
    let marker = |marker: &str| memchr::memmem::find_iter(text.as_bytes(), marker).find(starts_line);
    let Some(at) = marker("<<<<<<<").or_else(|| marker(">>>>>>>")) else { return Ok(()) };
    let message = format!("`{}` holds an unresolved merge conflict", source.path());
    Err(Refusal::at(source.line_place(at), message, help))
}

/// Refuses a file written by a later mustcov. It is asked first, since such a file may fail to parse for that reason.
pub fn refuse_unknown_version(source: &Arc<Source>, key: &str, latest: i64) -> Result<()> {
    let head = source.text().lines().take_while(|line| !line.trim_start().starts_with('['));
    for line in head.filter(|line| line.trim_start().starts_with(key)) {
        let table = line.parse::<toml::Table>().unwrap_or_default();
        let Some(version) = table.get(key).and_then(toml::Value::as_integer) else { continue };
        let refusal = |cause: &str, remedy: &str| {
            let message = format!("`{}` has `{key} = {version}`, but {cause}", source.path());
            Refusal::at(source.place_of(line), message, remedy)
        };
        if version < 1 {
            return Err(refusal(
                "the first is 1",
                &format!("restore the `{key}` that the file was written with"),
            ));
        }
        if version > latest {
            let cause = format!("the latest that this mustcov knows is {latest}");
            return Err(refusal(&cause, "use the mustcov that wrote it, or a later one"));
        }
    }
    Ok(())
}

fn malformed(source: &Arc<Source>, place: Place, cause: &str) -> Refusal {
    if let Err(conflict) =
        refuse_conflict(source, "keep what is right of both sides, and delete the marker lines")
    {
        return conflict;
    }
    let path = source.path();
    // serde words these as "unknown field `a`, expected one of `b`, `c`".
    for (opening, noun) in [("unknown field", "key"), ("unknown variant", "value")] {
        let mut names = cause.split('`').skip(1).step_by(2);
        if cause.starts_with(opening)
            && let Some(name) = names.next()
        {
            let choices = format!("use one of: {}", phrase::list(names.clone()));
            let message = format!("`{path}` has the unknown {noun} `{name}`");
            return Refusal::at(place, message, spelling::suggest(name, names, &choices));
        }
    }
    Refusal::at(place, format!("`{path}` is malformed: {}", cause.trim()), "correct the file at this place")
}
