//! Check files: `## ID — title`, then labels at column 0 with indented continuations.

use std::sync::Arc;

use crate::document::lines::{Line, lines};
use crate::finding::{Place, Source};
use crate::path::FilePath;
use crate::text::fold;

pub struct CheckFile {
    /// The family's code and name.
    pub family: Option<(String, String)>,
    pub checks: Vec<Described>,
}

pub struct Described {
    pub id: String,
    pub title: Option<String>,
    pub place: Place,
    pub why: Option<String>,
    pub passes: Option<String>,
    pub severity: Option<(String, Place)>,
    pub method: Option<(String, Place)>,
}

/// Whether the name starts with two digits and a hyphen.
pub fn is_check_file(path: &FilePath) -> bool {
    path.is_markdown() && matches!(path.name().as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'-', ..])
}

pub fn read(source: &Arc<Source>) -> CheckFile {
    let lines: Vec<Line<'_>> = lines(source.text()).collect();
    let family = lines.iter().find_map(|line| {
        let (name, code) =
            line.heading().filter(|(depth, _)| *depth == 1)?.1.strip_suffix(')')?.rsplit_once('(')?;
        Some((code.trim_matches('`').to_owned(), name.trim().to_owned()))
    });
    let sections = lines.chunk_by(|_, next| next.heading().is_none_or(|(depth, _)| depth != 2));
    CheckFile { family, checks: sections.filter_map(|section| described(source, section)).collect() }
}

fn described(source: &Arc<Source>, section: &[Line<'_>]) -> Option<Described> {
    let (_, heading) = section[0].heading().filter(|(depth, _)| *depth == 2)?;
    let (id, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    let title =
        ["—", "–", "--", "-"].iter().find_map(|dash| rest.trim_start().strip_prefix(dash)).map(str::trim);
    let field = |label| field(source, &section[1..], label);
    Some(Described {
        id: id.trim_matches(['`', ':']).to_owned(),
        title: title.map(str::to_owned),
        place: source.place_of(heading),
        why: field("Why it matters").map(|(value, _)| value),
        passes: field("Rubric").and_then(|(rubric, _)| pass_clause(&rubric)),
        severity: field("Severity"),
        method: field("Method"),
    })
}

/// The first value with this label, on one line and without comments.
fn field(source: &Arc<Source>, lines: &[Line<'_>], label: &str) -> Option<(String, Place)> {
    let (index, first) = lines.iter().enumerate().find_map(|(index, line)| {
        let (written, rest) = line.text.split_at_checked(label.len())?;
        let is_label =
            written.eq_ignore_ascii_case(label) && (rest.is_empty() || rest.starts_with([' ', '\t', ':']));
        is_label.then(|| (index, rest.trim_start_matches(':')))
    })?;
    let continued =
        lines[index + 1..].iter().take_while(|line| line.is_blank() || line.text.starts_with([' ', '\t']));
    let value = [first].into_iter().chain(continued.map(|line| line.text)).collect::<Vec<_>>().join(" ");
    let value = fold(&without_comments(&value));
    (!value.is_empty()).then(|| (value, source.place_of(lines[index].text)))
}

fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, (comment, after))) =
        rest.split_once("<!--").and_then(|(before, open)| Some((before, open.split_once("-->")?)))
    {
        kept.push_str(before);
        if kept.matches('`').count() % 2 == 1 {
            kept.extend(["<!--", comment, "-->"]);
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
