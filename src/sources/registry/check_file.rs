//! Check files: `## ID — title`, then labels at column 0 with indented continuations.

use std::sync::Arc;

use super::Family;
use crate::base::finding::{Place, Source};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::markup::lines::{Line, lines};

pub struct CheckFile {
    pub family: Option<Family>,
    pub checks: Vec<Described>,
}

pub struct Described {
    pub id: String,
    pub title: Option<String>,
    pub place: Place,
    pub why: Option<String>,
    pub passes: Option<String>,
    pub severity: Option<Field>,
    pub method: Option<Field>,
    /// All else that the section says, such as when the check fails, on one line.
    pub rest: String,
}

/// A label's value, on one line and without comments.
pub struct Field {
    pub value: String,
    pub place: Place,
}

/// Whether the name starts with two digits and a hyphen.
pub fn is_check_file(path: &FilePath) -> bool {
    path.is_markdown() && matches!(path.name().as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'-', ..])
}

pub fn read(source: &Arc<Source>) -> CheckFile {
    let lines: Vec<Line<'_>> = lines(source.text()).collect();
    let family = lines.iter().find_map(|line| family(source, line));
    let sections = lines.chunk_by(|_, next| next.heading().is_none_or(|(depth, _)| depth != 2));
    CheckFile { family, checks: sections.filter_map(|section| described(source, section)).collect() }
}

/// A value's first word, without its markup. Prose may follow it.
pub fn first_word(value: &str) -> &str {
    let mut words = value.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_' && c != '/');
    words.find(|word| !word.is_empty()).unwrap_or("")
}

/// Whether a written value starts with the declared one, in any letter case.
pub fn opens_with(value: &str, declared: &str) -> bool {
    let split = value.trim_start_matches(['`', '*', '_']).split_at_checked(declared.len());
    split.is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(declared) && !rest.starts_with(char::is_alphanumeric)
    })
}

/// The family that a line such as ``# Clay (`CLAY`)`` names.
fn family(source: &Source, line: &Line<'_>) -> Option<Family> {
    let (1, title) = line.heading()? else { return None };
    let (name, code) = title.strip_suffix(')')?.rsplit_once('(')?;
    Some(Family {
        code: code.trim_matches('`').to_owned(),
        name: Some(name.trim().to_owned()),
        scope: Vec::new(),
        conditions: Vec::new(),
        file: Some(source.path().clone()),
    })
}

fn described(source: &Arc<Source>, section: &[Line<'_>]) -> Option<Described> {
    let (first, body) = section.split_first()?;
    let (2, heading) = first.heading()? else { return None };
    let (id, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    let title =
        ["—", "–", "--", "-"].iter().find_map(|dash| rest.trim_start().strip_prefix(dash)).map(str::trim);
    let field = |label| field(source, body, label);
    let why = field("Why it matters").map(|why| why.value);
    let passes = field("Rubric").and_then(|rubric| pass_clause(&rubric.value));
    let severity = field("Severity");
    let method = field("Method");
    let words = [&severity, &method].into_iter().flatten().map(|field| first_word(&field.value));
    Some(Described {
        rest: rest_of(body, why.iter().chain(&passes).map(String::as_str).chain(words)),
        id: id.trim_matches(['`', ':']).to_owned(),
        title: title.map(str::to_owned),
        place: source.place_of(heading),
        why,
        passes,
        severity,
        method,
    })
}

/// A section's text without the values that were read from it, so that an edit is reported as one part's.
fn rest_of<'a>(body: &[Line<'_>], values: impl Iterator<Item = &'a str>) -> String {
    // A rule comes to stand below a section when the next check is added.
    let is_rule =
        |line: &Line<'_>| line.is_prose() && line.text.trim_matches(['-', '*', '_', ' ']).is_empty();
    let lines: Vec<&str> = body.iter().filter(|line| !is_rule(line)).map(|line| line.text).collect();
    let mut rest = fold(&without_comments(&lines.join(" ")));
    for value in values {
        rest = rest.replacen(value, "", 1);
    }
    rest
}

/// The first field with this label, unless it is empty.
fn field(source: &Arc<Source>, lines: &[Line<'_>], label: &str) -> Option<Field> {
    let (index, start) =
        lines.iter().enumerate().find_map(|(index, line)| Some((index, after_label(line.text, label)?)))?;
    let mut written = start.to_owned();
    for line in
        lines[index + 1..].iter().take_while(|line| line.is_blank() || line.text.starts_with([' ', '\t']))
    {
        written.push(' ');
        written.push_str(line.text);
    }
    let value = fold(&without_comments(&written));
    if value.is_empty() {
        return None;
    }
    Some(Field { value, place: source.place_of(lines[index].text) })
}

fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(label.len())?;
    let is_whole = rest.is_empty() || rest.starts_with([' ', '\t', ':']);
    (is_whole && start.eq_ignore_ascii_case(label)).then(|| rest.trim_start_matches(':'))
}

fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    let mut backticks = 0;
    while let Some((before, opened)) = rest.split_once("<!--")
        && let Some((comment, after)) = opened.split_once("-->")
    {
        kept.push_str(before);
        backticks += before.matches('`').count();
        let is_in_code_span = backticks % 2 == 1;
        if is_in_code_span {
            kept.extend(["<!--", comment, "-->"]);
            backticks += comment.matches('`').count();
        }
        rest = after;
    }
    kept + rest
}

fn pass_clause(rubric: &str) -> Option<String> {
    let (_, onward) = rubric.split_once("PASS:")?;
    let ends =
        ["PARTIAL:", "FAIL:", "NOT_APPLICABLE:", "UNKNOWN when:"].iter().filter_map(|next| onward.find(next));
    Some(onward[..ends.min().unwrap_or(onward.len())].trim().to_owned()).filter(|text| !text.is_empty())
}
