//! Verdicts from a spreadsheet: which clauses each row is about, and what it says of them.

mod excerpt;
pub mod own;
mod table;

use std::cell::{OnceCell, RefCell};

use foldhash::HashSet;

use self::excerpt::{Excerpt, Likeness, Plain, Wordings};
use self::own::{RowStamp, STAMP_COLUMN, content};
use self::table::Column;
use super::edit::Patch;
use super::selection::{at_line, is_file};
use crate::base::finding::{Refusal, Result};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::phrase::{list, shorten};
use crate::base::spelling::Suggester;
use crate::base::text::fold;
use crate::base::{ClauseIndex, Disposition};
use crate::coverage::{Coverage, JoinedClause};
use crate::sources::ledger::{Break, Verdict};
pub use table::{Row, rows};

const MOST_LISTED: usize = 4;
/// In characters.
const LONGEST_TEXT: usize = 60;

pub struct Sheet<'a> {
    coverage: &'a Coverage<'a>,
    /// Made for the first row that is matched by its text.
    wordings: OnceCell<Wordings>,
    checksums: OnceCell<TiVec<ClauseIndex, crate::base::Checksum>>,
    suggester: RefCell<Suggester>,
}

type Alike<'a> = Vec<(Likeness, &'a JoinedClause<'a>)>;

/// Whether a row's clause is as it was when the sheet was written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Age {
    Current,
    Outdated,
}

impl<'a> Sheet<'a> {
    pub fn new(coverage: &'a Coverage<'a>) -> Self {
        Self {
            coverage,
            wordings: OnceCell::new(),
            checksums: OnceCell::new(),
            suggester: RefCell::default(),
        }
    }

    /// The verdict that the row gives each of its clauses. It is None where that is so already.
    pub fn verdicts(&self, row: &Row) -> Result<Vec<(ClauseIndex, Option<Verdict>)>> {
        if row.overflows {
            return Err(Refusal::new(
                "it has more cells than the header",
                "put a text that holds the separator in quotes",
            ));
        }
        let patch = self.patch(row);
        if patch == Patch::default() {
            return Ok(Vec::new());
        }
        // A row of mustcov's own that nobody has edited says what held then, and gives way to all that came since.
        let unedited = row.stamp().filter(|stamp| stamp.verdict == row.verdict_digest());
        let clauses = self.clauses(row).or_else(|refusal| unedited.map(|_| Vec::new()).ok_or(refusal))?;
        // What citations gave is theirs to give again.
        let is_derived = patch.tests.as_ref().is_none_or(Vec::is_empty)
            && matches!(patch.disposition, Some(Disposition::Tested | Disposition::Implemented));
        let mut verdicts = Vec::new();
        for clause in clauses {
            let joined = &self.coverage.clauses[clause];
            let age = match row.stamp() {
                Some(stamp) if self.has_changed_since(stamp, clause) => Age::Outdated,
                _ => Age::Current,
            };
            if unedited.is_none() || (age == Age::Current && !is_judged(joined) && !is_derived) {
                verdicts.push((clause, new_verdict(joined, &patch, row, age)?));
            }
        }
        Ok(verdicts)
    }

    /// The names in the row's cell of tests.
    pub fn tests(&self, row: &Row) -> Vec<String> {
        self.patch(row).applied_to(Verdict::default()).tests
    }

    fn has_changed_since(&self, stamp: RowStamp, clause: ClauseIndex) -> bool {
        let joined = &self.coverage.clauses[clause];
        stamp.wording != self.checksums.get_or_init(|| own::checksums(self.coverage))[clause]
            || (is_judged(joined) && stamp.verdict != own::verdict_digest(joined))
    }

    fn clauses(&self, row: &Row) -> Result<Vec<ClauseIndex>> {
        let name = row.filled(Column::Id).or(row.filled(Column::Label));
        let named = name.map(|name| self.named(name));
        match (named, quoted(row)) {
            (Some(Ok(several)), Some(excerpt)) if several.len() > 1 => {
                self.by_text(row, self.alike(row, &excerpt, several.into_iter()))
            }
            (Some(Ok(clauses)), _) => Ok(clauses),
            // A sheet may number its rows itself.
            (_, Some(excerpt)) => self.by_text(row, self.alike_of_all(row, &excerpt)),
            (Some(Err(refusal)), None) => Err(refusal),
            (None, None) => Err(Refusal::new("it names no clause", "give it an `id` or a `text`")),
        }
    }

    /// Only the first few unknown names get a suggestion, since each takes a look at all names.
    fn named(&self, name: &str) -> Result<Vec<ClauseIndex>> {
        let is_unknown = self.coverage.in_full(name).is_ok_and(|full| self.coverage.named(full).is_empty());
        if is_unknown && !self.suggester.borrow_mut().may_search() {
            return Err(Refusal::new(
                format!("no clause has the id `{name}`"),
                "`mustcov list` shows the clauses",
            ));
        }
        self.coverage.all_named(&[name.to_owned()])
    }

    fn wordings(&self) -> &Wordings {
        self.wordings.get_or_init(|| Wordings::of(self.coverage))
    }

    /// Going through all clauses for each row would take minutes for a long sheet.
    fn alike_of_all(&self, row: &Row, excerpt: &Excerpt) -> Alike<'a> {
        match self.wordings().candidates(excerpt) {
            Some(some) => self.alike(row, excerpt, some.into_iter()),
            None => self.alike(row, excerpt, self.coverage.clauses.keys()),
        }
    }

    /// Those that fit best, at the row's line if any there fits.
    fn alike(&self, row: &Row, excerpt: &Excerpt, among: impl Iterator<Item = ClauseIndex>) -> Alike<'a> {
        let (clauses, wordings) = (&self.coverage.clauses, &self.wordings().plain);
        let in_file = among.filter(|clause| {
            row.filled(Column::File).is_none_or(|file| is_file(clauses[*clause].source.path(), file))
        });
        let mut alike: Alike<'a> = in_file
            .filter_map(|clause| Some((excerpt.likeness(&wordings[clause])?, &clauses[clause])))
            .collect();
        if let Some(line) = line_in(row) {
            let there = at_line(alike.iter().map(|(_, joined)| *joined), line);
            alike.retain(|(_, joined)| there.is_empty() || there.iter().any(|other| other.id == joined.id));
        }
        let best = alike.iter().map(|(likeness, _)| *likeness).max();
        alike.retain(|(likeness, _)| Some(*likeness) == best);
        alike
    }

    fn by_text(&self, row: &Row, alike: Alike<'a>) -> Result<Vec<ClauseIndex>> {
        let best = alike.first().map(|(likeness, _)| *likeness);
        let texts: HashSet<&str> = alike.iter().map(|(_, joined)| &*joined.clause.wording.text).collect();
        // A row that quotes several clauses is about them all.
        let quotes_each = best == Some(Likeness::Around) && texts.len() == alike.len();
        match alike[..] {
            [] => {
                let text = fold(row.cell(Column::Text).unwrap_or_default());
                let message = format!("no clause has the words \"{}\"", shorten(&text, LONGEST_TEXT));
                Err(Refusal::new(
                    message,
                    "quote today's wording, with `…` for what you leave out; or give its `id`",
                ))
            }
            _ if alike.len() == 1 || quotes_each => Ok(alike
                .iter()
                .filter_map(|(_, joined)| self.coverage.position(joined.id.as_str()))
                .collect()),
            _ => {
                let places = alike
                    .iter()
                    .take(MOST_LISTED)
                    .map(|(_, joined)| format!("`{}` at {}", joined.id, joined.place()));
                let message = format!("its text fits {} clauses, such as {}", alike.len(), list(places));
                Err(Refusal::new(message, "quote more words, or give its `line` or its `id`"))
            }
        }
    }

    fn patch(&self, row: &Row) -> Patch {
        let is_check = |cell: &str| self.coverage.check(cell).is_some();
        let is_ruling = |cell: &str| self.coverage.ruling(cell).is_some();
        // A test's title may have commas of its own, but then it has spaces too.
        let is_one_test =
            |cell: &str| cell.split([',', ';']).any(|name| name.trim().contains([' ', '[', '(']));
        let is_one_guard =
            |cell: &str| cell.split([',', ';']).next().is_some_and(|first| first.contains('#'));
        let disposition =
            row.filled(Column::Disposition).filter(|name| !name.eq_ignore_ascii_case("pending"));
        let more_breaks = Vec::from_iter(break_in(row));
        let patch = Patch {
            disposition: disposition.map(disposition_named),
            checks: row.cell(Column::Checks).map(|cell| names(cell, is_check)),
            rulings: row.cell(Column::Rulings).map(|cell| names(cell, is_ruling)),
            guards: row.cell(Column::Guards).map(|cell| names(cell, is_one_guard)),
            tests: row.cell(Column::Tests).map(|cell| names(cell, is_one_test)),
            note: row.cell(Column::Note).map(str::to_owned),
            ..Patch::default()
        };
        // A row that has nothing but a break adds that, and its empty cells clear nothing.
        let is_blank =
            patch.disposition.is_none() && patch.applied_to(Verdict::default()) == Verdict::default();
        Patch { more_breaks, ..if is_blank { Patch::default() } else { patch } }
    }
}

/// An empty `break-replace` deletes the code.
fn break_in(row: &Row) -> Option<Break> {
    let [file, find, replace] = [Column::BreakFile, Column::BreakFind, Column::BreakReplace]
        .map(|column| row.cell(column).unwrap_or(""));
    let is_given = [file, find, replace].iter().any(|cell| !content(cell).is_empty());
    is_given.then(|| Break { file: FilePath::new(file), find: find.to_owned(), replace: replace.to_owned() })
}

fn line_in(row: &Row) -> Option<usize> {
    row.filled(Column::Line)?.parse().ok()
}

fn quoted(row: &Row) -> Option<Excerpt> {
    let text = row.filled(Column::Text)?;
    let parts = [row.filled(Column::Context), Some(text), row.filled(Column::Items)];
    Some(Excerpt::new(&parts.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}

/// "Not applicable" is `not-applicable`.
fn disposition_named(name: &str) -> Disposition {
    Disposition::from(fold(name).replace(' ', "-").as_str())
}

/// Names stand one to a line, or else between commas or semicolons.
fn names(cell: &str, is_one_name: impl Fn(&str) -> bool) -> Vec<String> {
    let of_line = |line: &str| -> Vec<String> {
        if is_one_name(line.trim()) {
            vec![line.to_owned()]
        } else {
            line.split([',', ';']).map(str::to_owned).collect()
        }
    };
    cell.lines().flat_map(of_line).collect()
}

fn new_verdict(joined: &JoinedClause<'_>, patch: &Patch, row: &Row, age: Age) -> Result<Option<Verdict>> {
    let old = joined.verdict().cloned().unwrap_or_default();
    let mut new = patch.applied_to(old.clone());
    // An edit of the note must not turn a derived disposition into a written one.
    if !old.disposition.is_verdict() && joined.given.as_ref() == Some(&new.disposition) {
        new.disposition = old.disposition.clone();
    }
    let has_same_details = Verdict { disposition: old.disposition.clone(), ..new.clone() }.is_like(&old);
    let is_same_disposition = match (&patch.disposition, &joined.given) {
        (None, _) => true,
        (Some(given), Some(today)) => given == today || *given == old.disposition,
        (Some(_), None) => false,
    };
    if has_same_details && is_same_disposition {
        return Ok(None);
    }
    if patch.disposition.is_none() {
        joined.refuse_if_pending()?;
    }
    match quoted(row) {
        Some(excerpt) => refuse_other_wording(joined, &excerpt)?,
        None => refuse_unseen_wording(joined, row)?,
    }
    if age == Age::Outdated {
        let message = format!(
            "the wording, the text around it or the verdict of `{}` has changed since this sheet was written",
            joined.id
        );
        let help = format!(
            "look at `mustcov show {}`; if the row is to replace that, empty its cell `{STAMP_COLUMN}`",
            joined.id
        );
        return Err(Refusal::new(message, help));
    }
    if row.is_undated && is_judged(joined) {
        let message = format!("`{}` has another verdict, which may be newer than this sheet", joined.id);
        let help = format!("if the sheet is to replace such verdicts, add an empty column `{STAMP_COLUMN}`");
        return Err(Refusal::new(message, help));
    }
    Ok(Some(new))
}

/// An empty verdict is nobody's work, so any row may fill it.
fn is_judged(joined: &JoinedClause<'_>) -> bool {
    joined.verdict().is_some_and(|verdict| *verdict != Verdict::default())
}

/// A row without `text` does not show which words were judged. A new clause's whole id does, since it ends in their hash.
fn refuse_unseen_wording(joined: &JoinedClause<'_>, row: &Row) -> Result<()> {
    let is_named_whole = row.filled(Column::Id) == Some(joined.id.as_str());
    if joined.has_pending_wording() || (joined.entry.is_none() && !is_named_whole) {
        let message = format!(
            "the wording of `{}` is pending, and the row does not say which words were judged",
            joined.id
        );
        return Err(Refusal::new(message, "judge today's wording, and put that in a column `text`"));
    }
    Ok(())
}

/// A verdict holds only for the wording that it was given for.
fn refuse_other_wording(joined: &JoinedClause<'_>, excerpt: &Excerpt) -> Result<()> {
    let today = excerpt.likeness(&Plain::of(&joined.clause.wording));
    let earlier = joined.entry.filter(|entry| entry.wording != joined.clause.wording);
    let help = "judge today's wording, and put that in the row";
    if today.is_none() {
        return Err(Refusal::new(format!("its text is not what `{}` says today", joined.id), help));
    }
    if earlier.is_some_and(|entry| excerpt.likeness(&Plain::of(&entry.wording)) >= today) {
        let message =
            format!("`{}` has changed, and the row's text is also part of the old wording", joined.id);
        return Err(Refusal::new(message, help));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use snapbox::{assert_data_eq, str};

    use super::*;
    use crate::base::finding::Source;
    use crate::coverage::Joined;

    const STANDARD: &str =
        "A lid MUST hold 10 grams.\n\nA lid MUST hold 100 grams.\n\nEach *jug* MUST pour [well](a.md).\n";

    /// The lines of the clauses that the first row judges, with their verdicts.
    fn judged(sheet: &str) -> Result<Vec<(usize, Verdict)>> {
        let (joined, ..) = Joined::of(&[("mustcov.toml", "[[standard]]\npath = 'S.md'"), ("S.md", STANDARD)]);
        let rows = rows(&Source::new(FilePath::new("v.csv"), sheet.to_owned()))?;
        let line = |clause: ClauseIndex| joined.coverage().clauses[clause].place().line().unwrap();
        let verdicts = Sheet::new(joined.coverage()).verdicts(&rows[0])?;
        Ok(verdicts.into_iter().map(|(clause, verdict)| (line(clause), verdict.unwrap())).collect())
    }

    fn lines_quoted_by(text: &str) -> Result<Vec<usize>> {
        Ok(judged(&format!("text,disposition\n{text},gap\n"))?.into_iter().map(|(line, _)| line).collect())
    }

    #[test]
    fn a_row_finds_its_clauses_by_their_words_whatever_the_markup() {
        for (text, lines) in [
            ("each JUG must pour well", &[5][..]),
            ("A lid … 100 grams", &[3]),
            ("hold 10", &[1]),
            ("A lid MUST hold 10 grams. Each jug MUST pour well.", &[1, 5]),
        ] {
            assert_eq!(lines_quoted_by(text).unwrap(), lines, "{text}");
        }
    }

    #[test]
    fn words_that_fit_no_clause_or_several_are_refused() {
        assert_data_eq!(
            lines_quoted_by("A cup MUST stand").unwrap_err().to_string(),
            str![[
                r#"no clause has the words "A cup MUST stand"; quote today's wording, with `…` for what you leave out; or give its `id`"#
            ]]
        );
        assert_data_eq!(
            lines_quoted_by("A lid MUST hold").unwrap_err().to_string(),
            str![
                "its text fits 2 clauses, such as `lid-must-hold-10-grams-ec81` at S.md:1, `lid-must-hold-100-grams-2179` at S.md:3; quote more words, or give its `line` or its `id`"
            ]
        );
    }

    #[test]
    fn a_sheet_may_have_a_title_another_separator_and_any_letter_case() {
        let [(5, verdict)] =
            &judged("Our review\n\nText;Disposition;Tests\njug;Not applicable;a, b\n").unwrap()[..]
        else {
            panic!("not the jug alone");
        };
        assert_eq!(
            (&verdict.disposition, &verdict.tests),
            (&Disposition::NotApplicable, &vec!["a".to_owned(), "b".to_owned()])
        );
    }

    #[test]
    fn a_malformed_sheet_is_refused_with_its_cause() {
        let sheets = [
            "text,note\njug,No.\n",
            "text,disposition,Text\n",
            "text,disposition\n\"jug,gap\nlid,gap\n",
            "text,disposition\njug,gap,No.\n",
        ];
        let refusals: String =
            sheets.iter().map(|sheet| format!("{}\n", judged(sheet).unwrap_err())).collect();
        assert_data_eq!(
            refusals,
            str![[r#"
v.csv:1: `v.csv` has no header with the column `disposition`, and `id` or `text`; name the columns so, and save the sheet as CSV with commas, semicolons or tabs
v.csv:1: the column `Text` stands twice; rename or remove one
v.csv:2: a quotation mark in this row is not closed, so it runs into the rows below; close it, and write a quotation mark inside a cell as `""`
it has more cells than the header; put a text that holds the separator in quotes

"#]]
        );
    }
}
