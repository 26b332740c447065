//! What the server answers about a place: hovers, inlay hints, definitions, references and completions.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionTextEdit, Hover, HoverContents, InlayHint,
    InlayHintLabel, Location, MarkupContent, MarkupKind, Position, TextEdit,
};

use super::places::{Cursor, QUOTES, position_at, range_in};
use crate::base::ClauseIndex;
use crate::base::finding::Place;
use crate::base::text::words;
use crate::cli::list::disposition_name;
use crate::cli::show::Facts;
use crate::commands::suggest;
use crate::coverage::{Coverage, JoinedClause, Named};
use crate::project::Project;
use crate::render::template::markdown::{code, text};
use crate::sources::evidence::test_text_at;

pub fn hover(cursor: &Cursor<'_>) -> Option<Hover> {
    let coverage = cursor.project.coverage();
    let cards: Vec<String> = cursor.subjects().into_iter().map(|named| card(named, coverage)).collect();
    let value = cards.join("\n---\n\n");
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    (!cards.is_empty()).then_some(Hover { contents, range: None })
}

/// Those from the cursor up to `end`.
pub fn hints(cursor: &Cursor<'_>, end: Position) -> Option<Vec<InlayHint>> {
    let start = position_at(&cursor.source, cursor.offset);
    let clauses = cursor.served.current()?.coverage().clauses.iter();
    let hints = clauses.filter(|joined| joined.source.path() == cursor.source.path()).map(hint);
    Some(hints.filter(|hint| (start..=end).contains(&hint.position)).collect())
}

/// What `show` says, as Markdown.
fn card(named: Named, coverage: &Coverage<'_>) -> String {
    let (head, Facts(facts)) = match named {
        Named::Clause(index) => {
            let joined = &coverage.clauses[index];
            let wording = text(&joined.clause.wording.line());
            let head =
                format!("**{}** {}\n\n{wording}", text(disposition_name(joined)), code(joined.id.as_str()));
            (head, Facts::of_clause(joined, coverage))
        }
        Named::Check(index) => {
            let check = coverage.checks[index].check;
            let title = text(check.details.title.as_deref().unwrap_or(""));
            (format!("{} {title}", code(check.id.as_str())), Facts::of_check(check))
        }
        Named::Ruling(index) => {
            let joined = &coverage.rulings[index];
            (code(joined.ruling.id.as_str()), Facts::of_ruling(joined))
        }
    };
    let items: String = facts.iter().map(|(label, value)| format!("- {label}: {}\n", text(value))).collect();
    format!("{head}\n\n{items}")
}

fn hint(joined: &JoinedClause<'_>) -> InlayHint {
    InlayHint {
        position: position_at(joined.source, joined.clause.span.end),
        label: InlayHintLabel::String(disposition_name(joined).to_owned()),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    }
}

// Going from a name to what it names, and from there to all that cites it.

/// From a clause itself, the way leads to its entry.
pub fn definitions(cursor: &Cursor<'_>) -> Vec<Location> {
    let project = cursor.project;
    match cursor.clause() {
        Some(clause) => locations(cursor, entry(&project.coverage().clauses[clause], project)),
        None => locations(cursor, cursor.subjects().into_iter().map(|named| definition(named, project))),
    }
}

pub fn references(cursor: &Cursor<'_>) -> Vec<Location> {
    locations(cursor, cursor.subjects().into_iter().flat_map(|named| citing(named, cursor.project)))
}

/// The line of the ledger that holds its verdict.
pub fn entry(joined: &JoinedClause<'_>, project: &Project) -> Option<Place> {
    Some(project.sources().ledger.place(joined.entry?.origin, "disposition"))
}

fn definition(named: Named, project: &Project) -> Place {
    let coverage = project.coverage();
    match named {
        Named::Clause(index) => coverage.clauses[index].place(),
        Named::Check(index) => coverage.checks[index].check.place.clone(),
        Named::Ruling(index) => coverage.rulings[index].ruling.place.clone(),
    }
}

fn citing(named: Named, project: &Project) -> Vec<Place> {
    let coverage = project.coverage();
    let places =
        |clauses: &[ClauseIndex]| clauses.iter().map(|clause| coverage.clauses[*clause].place()).collect();
    match named {
        Named::Clause(index) => {
            let joined = &coverage.clauses[index];
            let citations = joined.evidence.all.iter().map(|cite| cite.annotation.place.clone());
            let checks = joined.checks().iter().filter_map(|id| coverage.check(id.as_str()));
            citations
                .chain(checks.map(|cited| cited.check.place.clone()))
                .chain(entry(joined, project))
                .collect()
        }
        Named::Check(index) => places(&coverage.checks[index].clauses),
        Named::Ruling(index) => places(&coverage.rulings[index].clauses),
    }
}

fn locations(cursor: &Cursor<'_>, places: impl IntoIterator<Item = Place>) -> Vec<Location> {
    places.into_iter().filter_map(|place| cursor.served.folder.location(&place)).collect()
}

// Completing a clause's id in a citation, and ids and verdicts in the ledger.

/// The editor asks again with each further letter.
const MOST_ITEMS: usize = 100;
/// Where no test is known, so many lines below a citation tell what it is about.
const LINES_AT_HAND: usize = 12;

struct Choice {
    name: String,
    /// Its words, by which it can be found too.
    detail: String,
}

pub fn complete(cursor: &Cursor<'_>) -> Option<CompletionList> {
    let (before, after) = cursor.line();
    let (typed, choices) = if cursor.is_in_ledger() {
        let (opening, typed) = before.rsplit_once(QUOTES)?;
        (typed, in_ledger(cursor, opening)?)
    } else {
        (cited_name(before)?, clauses_for_code(cursor))
    };
    let rest_of_name = after.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(after.len());
    let range = range_in(&cursor.source, cursor.offset - typed.len()..cursor.offset + rest_of_name);
    let item = |(rank, Choice { name, detail }): (usize, Choice)| CompletionItem {
        kind: Some(CompletionItemKind::REFERENCE),
        sort_text: Some(format!("{rank:03}")),
        // An editor filters and ranks again by this, so each has to start with what was typed.
        filter_text: Some(format!("{typed} {name} {detail}").trim_start().to_owned()),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, name.clone()))),
        ..CompletionItem::new_simple(name, detail)
    };
    let fitting = choices.into_iter().filter(|choice| choice.fits(typed));
    Some(CompletionList {
        is_incomplete: true,
        items: fitting.take(MOST_ITEMS).enumerate().map(item).collect(),
    })
}

/// What is typed of a name, if the line so far is a citation.
fn cited_name(line: &str) -> Option<&str> {
    let lower = line.to_ascii_lowercase();
    let (verb, _) = lower.split_once("mustcov:")?.1.trim_start().split_once(char::is_whitespace)?;
    line.rsplit([' ', '\t', ',']).next().filter(|_| verb == "tests" || verb == "implements")
}

fn clauses_for_code(cursor: &Cursor<'_>) -> Vec<Choice> {
    let below = || cursor.source.text()[cursor.offset..].split_inclusive('\n').take(LINES_AT_HAND).collect();
    let code =
        test_text_at(&cursor.source, cursor.offset, &cursor.project.config().evidence).unwrap_or_else(below);
    // The ids in citations are made of their clauses' words, and would favour what is cited already.
    let code: String = code.split_inclusive('\n').filter(|line| cited_name(line).is_none()).collect();
    let all = cursor.project.coverage().clauses.iter();
    let citable: Vec<&JoinedClause<'_>> =
        all.filter(|joined| joined.clause.shape.disposition().is_none()).collect();
    let ranked = suggest::clauses_for(&code, &citable.iter().map(|joined| joined.clause).collect::<Vec<_>>());
    ranked.into_iter().map(|position| Choice::of_clause(citable[position])).collect()
}

/// `opening` is the line up to the quote that opens the name. A list may have its key on a line above.
fn in_ledger(cursor: &Cursor<'_>, opening: &str) -> Option<Vec<Choice>> {
    if !opening.trim_end().is_empty() && !opening.trim_end().ends_with(['=', '[', ',']) {
        return None;
    }
    let above = || cursor.source.text()[..cursor.offset].lines().rev().map(str::trim);
    let (key, _) = above().find_map(|line| line.split_once('='))?;
    let table = above().find(|line| line.starts_with("[["))?;
    let sources = cursor.project.sources();
    Some(match (table, key.trim()) {
        ("[[clause]]", "id") => cursor.project.coverage().clauses.iter().map(Choice::of_clause).collect(),
        (_, "checks") => {
            let checks = sources.registry.checks.iter();
            checks.map(|check| Choice::new(check.id.as_str(), check.details.title.as_deref())).collect()
        }
        ("[[ruling]]", "id") | (_, "rulings") => sources
            .decisions
            .rulings
            .iter()
            .map(|ruling| Choice::new(ruling.id.as_str(), Some(&ruling.text)))
            .collect(),
        (_, "disposition") => {
            let dispositions = &sources.config.dispositions;
            let given = dispositions.all().into_iter().filter(|each| !each.is_structural());
            given.map(|each| Choice::new(each.name(), dispositions.meaning(&each))).collect()
        }
        _ => return None,
    })
}

impl Choice {
    fn new(name: &str, detail: Option<&str>) -> Self {
        Self { name: name.to_owned(), detail: detail.unwrap_or_default().to_owned() }
    }

    fn of_clause(joined: &JoinedClause<'_>) -> Self {
        let label = joined.clause.label.iter().map(|label| format!("{label} "));
        Self {
            name: joined.id.to_string(),
            detail: label.chain([joined.clause.wording.line().to_string()]).collect(),
        }
    }

    /// Whether each typed word starts one of its own, in any order.
    fn fits(&self, typed: &str) -> bool {
        let own = format!("{} {}", self.name, self.detail).to_lowercase();
        words(&typed.to_lowercase()).all(|start| words(&own).any(|word| word.starts_with(start)))
    }
}
