//! What is shown in place: a hover, and each clause's verdict as an inlay hint.

use lsp_types::{Hover, HoverContents, InlayHint, InlayHintLabel, MarkupContent, MarkupKind, Position};

use super::cursor::Cursor;
use super::places::position_at;
use crate::cli::facts::Facts;
use crate::cli::list::disposition_name;
use crate::coverage::{Coverage, JoinedClause, Named};
use crate::render::template::markdown::{code, text};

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
