//! Findings as rustc would show them. The text is styled; the stream that prints it strips colour as needed.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Message, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use foldhash::HashMap;

use super::{Code, Finding, Fix, Level, Place, Refusal, Source};
use crate::base::phrase::{count, printable, shorten};
use crate::base::text::boundary_up_to;

/// How much of a long run is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    FirstFew,
    All,
}

/// Findings of one code with the same cause. They are shown as the first, and a list of the others.
struct SameCause<'a> {
    first: &'a Finding,
    others: Vec<&'a Finding>,
}

/// Whole lines of a source, unless they are very long, and the span to mark in them.
struct Excerpt<'a> {
    text: &'a str,
    first_line: usize,
    marked: Range<usize>,
}

// These keep a run of `Extent::FirstFew` to about a screen for each code.
const FEW_OF_A_CODE: usize = 5;
const FEW_OF_A_CAUSE: usize = 8;
const FEW_DIFF_LINES: usize = 40;
const LONGEST_NOTE: usize = 2_000;
/// Up to this many of a code are all shown, since hiding a few would save little.
const MOST_UNCUT: usize = 2 * FEW_OF_A_CODE;
/// Beside other errors a page's diff mostly repeats them.
const DIFF_LINES_BESIDE_ERRORS: usize = 8;

// These keep an excerpt small, however long its span or its line is. Lengths are in bytes.
const EXCERPT_LINES: usize = 4;
const LONGEST_BEFORE_MARK: usize = 2_000;
const LONGEST_MARK: usize = 2_000;
const LONGEST_AFTER_MARK: usize = 160;

/// Warnings first, so that the errors are what remains on the screen.
pub fn findings(findings: &[Finding], extent: Extent) -> String {
    let mut causes = by_cause(findings);
    causes.sort_by_key(|SameCause { first, .. }| {
        (first.level, first.code.is_drift(), !first.code.is_change(), first.code)
    });
    let is_only_drift = findings.iter().all(|finding| finding.code.is_drift() || !finding.is_error());
    let diff_lines = extent.limit(if is_only_drift { FEW_DIFF_LINES } else { DIFF_LINES_BESIDE_ERRORS });
    let mut out = String::new();
    for of_one_code in causes.chunk_by(|a, b| a.first.code == b.first.code) {
        let is_cut = of_one_code.len() > extent.limit(MOST_UNCUT);
        let (shown, hidden) = of_one_code.split_at(if is_cut { FEW_OF_A_CODE } else { of_one_code.len() });
        for same in shown {
            out.push_str(&same.render(extent));
            if let Some(diff) = &same.first.diff {
                push_diff(&mut out, diff, diff_lines);
            }
            out.push('\n');
        }
        if let Some(next) = hidden.first() {
            let more = hidden.iter().flat_map(SameCause::members).count();
            let _ =
                writeln!(out, "… and {more} more of `{}`; `--all-findings` shows them\n", next.first.code);
        }
    }
    out
}

/// `2 errors, 1 warning`, or nothing.
pub fn tally(findings: &[Finding]) -> Option<String> {
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = findings.len() - errors;
    match (errors, warnings) {
        (0, 0) => None,
        (_, 0) => Some(count(errors, "error")),
        (0, _) => Some(count(warnings, "warning")),
        _ => Some(format!("{}, {}", count(errors, "error"), count(warnings, "warning"))),
    }
}

pub fn refusal(refusal: &Refusal) -> String {
    let title = annotate_snippets::Level::ERROR.primary_title(printable(&refusal.message));
    let mut group = Group::with_title(title);
    if let Some(place) = &refusal.place {
        group = located(group, place);
    }
    render_with_help(group, &refusal.help)
}

/// The text without its styles or any other control character. Every escape in it starts a style.
pub fn unstyled(text: &str) -> String {
    let mut pieces = text.split('\u{1B}');
    let before_first = pieces.next();
    before_first
        .into_iter()
        .chain(pieces.filter_map(|piece| Some(piece.split_once('m')?.1)))
        .map(printable)
        .collect()
}

impl Extent {
    /// `few`, or no limit if all is to be shown.
    fn limit(self, few: usize) -> usize {
        match self {
            Self::FirstFew => few,
            Self::All => usize::MAX,
        }
    }
}

fn by_cause(findings: &[Finding]) -> Vec<SameCause<'_>> {
    let mut causes: Vec<SameCause<'_>> = Vec::new();
    let mut positions: HashMap<(Code, &str), usize> = HashMap::default();
    for finding in findings {
        if let Some(cause) = &finding.cause {
            let key = (finding.code, cause.as_str());
            if let Some(position) = positions.get(&key) {
                causes[*position].others.push(finding);
                continue;
            }
            positions.insert(key, causes.len());
        }
        causes.push(SameCause { first: finding, others: Vec::new() });
    }
    causes
}

impl SameCause<'_> {
    fn members(&self) -> impl Iterator<Item = &Finding> {
        std::iter::once(self.first).chain(self.others.iter().copied())
    }

    fn render(&self, extent: Extent) -> String {
        let first = self.first;
        let level = match first.level {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
        };
        let title = level.primary_title(printable(&first.message)).id(first.code.name());
        let mut group = located(Group::with_title(title), &first.place);
        for one in &first.notes {
            group = group.element(note(one.label, &shorten(&one.text(), extent.limit(LONGEST_NOTE))));
        }
        if let Some(cause) = &first.cause
            && !self.others.is_empty()
        {
            group = group.element(note("also", &self.list_of_others(cause, extent)));
        }
        render_with_help(group, &self.help())
    }

    fn list_of_others(&self, cause: &str, extent: Extent) -> String {
        let shown = extent.limit(FEW_OF_A_CAUSE);
        let cause = cause.lines().next().unwrap_or(cause);
        let mut list = format!("{} more with the same cause ({cause}):", self.others.len());
        for other in self.others.iter().take(shown) {
            let clause = other.clause.as_ref().map(|clause| clause.as_str());
            let name = ids_to_accept(other).next().map(String::as_str).or(clause).unwrap_or_default();
            let _ = write!(list, "\n{}  {name}", other.place);
        }
        if self.others.len() > shown {
            list.push_str("\n…");
        }
        list
    }

    /// One command that settles them all, or else the remedy of the first.
    fn help(&self) -> String {
        let ids: Vec<String> = self.members().flat_map(ids_to_accept).cloned().collect();
        if self.others.is_empty() || ids.is_empty() {
            return self.first.remedy();
        }
        format!("if that is right for them all, run `{}`", Fix::Accept(ids))
    }
}

fn ids_to_accept(finding: &Finding) -> impl Iterator<Item = &String> {
    finding.fixes().flat_map(|fix| match fix {
        Fix::Accept(ids) => ids.as_slice(),
        _ => &[],
    })
}

fn note(label: &'static str, text: &str) -> Message<'static> {
    annotate_snippets::Level::NOTE.with_name(label).message(printable(text).into_owned())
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
    let more = lines.count();
    if more > 0 {
        let _ = writeln!(out, "    … and {}; `--all-findings` shows them", count(more, "more line"));
    }
}

/// Adds the place, with an excerpt if there is one.
fn located<'a>(group: Group<'a>, place: &'a Place) -> Group<'a> {
    let path = printable(place.file().as_str());
    if let Place::Span(source, span) = place
        && let Some(Excerpt { text, first_line, marked }) = Excerpt::of(source, span)
    {
        let mark = AnnotationKind::Primary.span(marked);
        return group
            .element(Snippet::source(text).path(path).line_start(first_line).fold(false).annotation(mark));
    }
    group.element(match (place.line(), place.column()) {
        (Some(line), Some(column)) => Origin::path(path).line(line).char_column(column),
        (Some(line), None) => Origin::path(path).line(line),
        (None, _) => Origin::path(path),
    })
}

impl<'a> Excerpt<'a> {
    /// A span that starts too far into its line has none.
    fn of(source: &'a Source, span: &Range<usize>) -> Option<Self> {
        let text = source.text();
        let start = source.line_span(span.start).start;
        let mark_start = boundary_up_to(text, span.start);
        if mark_start - start > LONGEST_BEFORE_MARK {
            return None;
        }
        let first_line = source.line(span.start);
        let last_line = source.line_span(source.line_start(first_line + EXCERPT_LINES - 1));
        let mark_end = span.end.min(last_line.end).min(mark_start + LONGEST_MARK);
        let mark_end = boundary_up_to(text, mark_end).max(mark_start);
        let end = source.line_span(mark_end).end.min(mark_end + LONGEST_AFTER_MARK);
        let end = boundary_up_to(text, end).max(mark_end);
        Some(Self { text: &text[start..end], first_line, marked: mark_start - start..mark_end - start })
    }
}

fn render_with_help<'a>(group: Group<'a>, help: &'a str) -> String {
    let group = group.element(annotate_snippets::Level::HELP.message(printable(help)));
    Renderer::styled().render(&[group]) + "\n"
}
