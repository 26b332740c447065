//! Findings as rustc would show them. The text is styled; the stream that prints it strips colour as needed.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use foldhash::HashMap;

use super::{Code, Finding, Level, Place, Refusal};
use crate::text::phrase;
use crate::text::phrase::{count, printable, shorten};

/// How much of a long run is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    FirstFew,
    All,
}

const FEW_OF_A_CODE: usize = 5;
const FEW_OF_A_GROUP: usize = 8;
const FEW_DIFF_LINES: usize = 40;
const EXCERPT_LINES: usize = 4;
const EXCERPT_MARGIN: usize = 160;
const LONGEST_NOTE: usize = 2_000;

/// Warnings first, so that the errors are what remains on the screen.
pub fn findings(findings: &[Finding], extent: Extent) -> String {
    let mut groups = by_cause(findings);
    groups.sort_by_key(|group| (group[0].level, group[0].code.is_drift(), group[0].code));
    // Beside other errors a page's diff mostly repeats them.
    let is_only_drift = findings.iter().all(|finding| finding.code.is_drift() || !finding.is_error());
    let diff_lines = match extent {
        Extent::All => usize::MAX,
        Extent::FirstFew if is_only_drift => FEW_DIFF_LINES,
        Extent::FirstFew => FEW_DIFF_LINES / 5,
    };
    let mut out = String::new();
    for of_one_code in groups.chunk_by(|a, b| a[0].code == b[0].code) {
        let is_cut = extent == Extent::FirstFew && of_one_code.len() > 2 * FEW_OF_A_CODE;
        let (shown, hidden) = of_one_code.split_at(if is_cut { FEW_OF_A_CODE } else { of_one_code.len() });
        for group in shown {
            out.push_str(&one_group(group, extent));
            group[0].diff.iter().for_each(|diff| push_diff(&mut out, diff, diff_lines));
            out.push('\n');
        }
        if let Some(first) = hidden.first() {
            let more = hidden.iter().map(Vec::len).sum::<usize>();
            let _ = writeln!(out, "… and {more} more of `{}`; `--all-findings` shows them\n", first[0].code);
        }
    }
    out
}

/// `2 errors, 1 warning`, or nothing.
pub fn tally(findings: &[Finding]) -> Option<String> {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let counts = [(errors, "error"), (findings.len() - errors, "warning")];
    let parts =
        counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
    (!findings.is_empty()).then(|| phrase::list(parts))
}

pub fn refusal(refusal: &Refusal) -> String {
    let title = annotate_snippets::Level::ERROR.primary_title(printable(&refusal.message));
    let group = located(Group::with_title(title), refusal.place.as_ref());
    render(group.element(annotate_snippets::Level::HELP.message(printable(&refusal.help)))) + "\n"
}

fn by_cause(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let mut positions: HashMap<(Code, &str), usize> = HashMap::default();
    for finding in findings {
        let key = finding.cause.as_ref().map(|cause| (finding.code, cause.summary.as_str()));
        let position = key.map_or(groups.len(), |key| *positions.entry(key).or_insert(groups.len()));
        match groups.get_mut(position) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn one_group(members: &[&Finding], extent: Extent) -> String {
    let (first, others) = (members[0], &members[1..]);
    let level = match first.level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let title = level.primary_title(printable(&first.message)).id(first.code.name());
    let mut group = located(Group::with_title(title), Some(&first.place));
    let note = |label: &'static str, text: &str| {
        annotate_snippets::Level::NOTE.with_name(label).message(printable(text).into_owned())
    };
    for (label, text) in &first.notes {
        let longest = if extent == Extent::All { usize::MAX } else { LONGEST_NOTE };
        group = group.element(note(label, &shorten(text, longest)));
    }
    let mut help = first.remedy().to_owned();
    if let (Some(cause), false) = (&first.cause, others.is_empty()) {
        let shown = if extent == Extent::All { others.len() } else { FEW_OF_A_GROUP };
        let mut list = format!("{} more with the same cause ({}):", others.len(), cause.summary);
        for other in others.iter().take(shown) {
            let id = other.cause.as_ref().and_then(|cause| cause.accept.as_deref());
            let name = id.or(other.clause.as_ref().map(|clause| clause.as_str())).unwrap_or_default();
            let _ = write!(list, "\n{}  {name}", other.place);
        }
        list.push_str(if others.len() > shown { "\n…" } else { "" });
        group = group.element(note("also", &list));
        let ids = members.iter().filter_map(|member| member.cause.as_ref()?.accept.as_deref());
        let arguments: Vec<_> = ids.map(phrase::argument).collect();
        if !arguments.is_empty() {
            help = format!("if that is right for them all, run `mustcov accept {}`", arguments.join(" "));
        }
    }
    render(group.element(annotate_snippets::Level::HELP.message(printable(&help)))) + "\n"
}

fn push_diff(out: &mut String, diff: &str, shown: usize) {
    let mut lines = diff.lines();
    for line in lines.by_ref().take(shown) {
        let style = match line.as_bytes().first() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        let _ = writeln!(out, "    {style}{}{style:#}", printable(line));
    }
    if let more @ 1.. = lines.count() {
        let _ = writeln!(out, "    … and {}; `--all-findings` shows them", count(more, "more line"));
    }
}

/// Adds the place, with an excerpt that stays small however long the span or its line is.
fn located<'a>(group: Group<'a>, place: Option<&'a Place>) -> Group<'a> {
    let Some(place) = place else { return group };
    let path = printable(place.file().as_str());
    let origin = |path| match (place.line(), place.column()) {
        (Some(line), Some(column)) => Origin::path(path).line(line).char_column(column),
        (Some(line), None) => Origin::path(path).line(line),
        _ => Origin::path(path),
    };
    let Place::Span(source, span) = place else { return group.element(origin(path)) };
    let (text, line) = (source.text(), source.line(span.start));
    let line_start = source.line_span(span.start).start;
    let boundary =
        |at: usize| (0..=at.min(text.len())).rev().find(|at| text.is_char_boundary(*at)).unwrap_or(0);
    let start = boundary(span.start);
    if start - line_start > LONGEST_NOTE {
        return group.element(origin(path));
    }
    let last_shown = source.line_span(source.line_start(line + EXCERPT_LINES - 1)).end;
    let end = boundary(span.end.min(last_shown).min(start + LONGEST_NOTE)).max(start);
    let excerpt = &text[line_start..boundary(source.line_span(end).end.min(end + EXCERPT_MARGIN)).max(end)];
    let marked = AnnotationKind::Primary.span(start - line_start..end - line_start);
    group.element(Snippet::source(excerpt).path(path).line_start(line).fold(false).annotation(marked))
}

fn render(group: Group<'_>) -> String {
    Renderer::styled().render(&[group])
}
