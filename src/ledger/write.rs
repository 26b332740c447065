//! Rewriting the ledger, with its comments and with every value that did not change as it was written.

use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, RawString, Table, Value};

use super::{CheckRecord, Entry, ExclusionRecord, FORMAT, Ledger, Origin, RulingRecord};
use crate::finding::{Place, Refusal, Result};
use crate::text::fold;
use crate::text::phrase::printable;

/// One thing in the ledger's next version.
pub enum Row<'a> {
    /// A comment that names a file or a section. It parts the entries of neighbouring sections, so that
    /// branches which add to each of them merge.
    Landmark(&'a str),
    Entry(&'a Entry),
    Exclusion(&'a ExclusionRecord),
    Check(&'a CheckRecord),
    Ruling(&'a RulingRecord),
}

const LANDMARK: &str = "# mustcov › ";
const KINDS: [&str; 4] = ["clause", "excluded", "check", "ruling"];
const HEAD: &str = "# The verdict on each clause, and the wording that it was given for.\n\
                    # Edit it with `mustcov set` and `mustcov accept`, or by hand. Your comments are kept.\n";

type Fields = Vec<(&'static str, Option<Value>)>;

impl Ledger {
    /// The text of a ledger that holds exactly these rows, in this order.
    pub fn rewrite(&self, rows: &[Row<'_>], reader: i64) -> Result<String> {
        let text = if self.source.text().trim().is_empty() {
            &format!("{HEAD}format = {FORMAT}\n")
        } else {
            self.source.text()
        };
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            Refusal::at(
                Place::File(self.path().clone()),
                format!("cannot edit the ledger: {}", error.message()),
                "correct the file",
            )
        })?;
        document.entry("format").or_insert(FORMAT.into());
        document.entry("reader").or_insert(reader.into());
        // Tables that were written inline become headed ones, and the comments between them go to the end.
        let between: String =
            KINDS.iter().filter_map(|kind| document.get(kind)?.as_value()).map(inner_comments).collect();
        let mut old = KINDS.map(|kind| {
            let tables = document.remove(kind).and_then(|item| item.into_array_of_tables().ok());
            tables.into_iter().flatten().map(Some).collect::<Vec<_>>()
        });
        tie_trailing_comments(old.iter_mut().flatten().flatten().collect());
        let mut kept: Vec<(usize, Table, String)> = Vec::new();
        let mut landmarks = String::new();
        for row in rows {
            let (kind, origin, fields) = match row {
                Row::Landmark(name) => {
                    landmarks.extend([LANDMARK, &printable(&fold(name)), "\n"]);
                    continue;
                }
                Row::Entry(entry) => (0, entry.origin, entry_fields(entry)),
                Row::Exclusion(record) => (1, record.origin, exclusion_fields(record)),
                Row::Check(record) => (2, record.origin, check_fields(record)),
                Row::Ruling(record) => (3, record.origin, ruling_fields(record)),
            };
            let table = origin.and_then(|Origin { index, .. }| old[kind].get_mut(index)?.take());
            let mut table = table.unwrap_or_default();
            fill(&mut table, fields);
            kept.push((kind, table, std::mem::take(&mut landmarks)));
        }
        let orphaned = adopt_comments(old.into_iter().flatten().flatten().collect(), &mut kept);
        let mut arrays = KINDS.map(|_| ArrayOfTables::new());
        for (position, (kind, mut table, landmarks)) in kept.into_iter().enumerate() {
            let prefix = format!(
                "\n{landmarks}{}{}",
                if landmarks.is_empty() { "" } else { "\n" },
                comments(table.decor().prefix())
            );
            table.decor_mut().set_prefix(prefix);
            table.set_position(isize::try_from(position + 1).ok());
            arrays[kind].push(table);
        }
        for (kind, array) in KINDS.into_iter().zip(arrays) {
            document.insert(kind, Item::ArrayOfTables(array));
        }
        let closing = [landmarks, orphaned, between, comments(Some(document.trailing()))].concat();
        document.set_trailing(if closing.is_empty() { closing } else { format!("\n{closing}") });
        Ok(document.to_string())
    }
}

/// The parser gives each comment to the table below it. One that touches the table above belongs to that.
fn tie_trailing_comments(mut tables: Vec<&mut Table>) {
    tables.sort_by_key(|table| table.position());
    for index in 1..tables.len() {
        let prefix = tables[index].decor().prefix().and_then(RawString::as_str).unwrap_or("").to_owned();
        let Some((touching, rest)) =
            prefix.split_once("\n\n").filter(|(touching, _)| touching.starts_with('#'))
        else {
            continue;
        };
        if let Some(last) = tables[index - 1].iter_mut().filter_map(|(_, item)| item.as_value_mut()).last() {
            let beside = last.decor().suffix().and_then(RawString::as_str).unwrap_or("");
            let suffix = format!("{beside}\n{}", comments(Some(&touching.into())));
            last.decor_mut().set_suffix(suffix.trim_end());
            tables[index].decor_mut().set_prefix(rest);
        }
    }
}

fn all_comments(table: &Table) -> String {
    let of_keys = table.get_values().into_iter().map(|(keys, value)| {
        let above = keys.last().map(|key| comments(key.leaf_decor().prefix())).unwrap_or_default();
        above + &inner_comments(value) + &comments(value.decor().suffix())
    });
    [table.decor().prefix(), table.decor().suffix()].map(comments).into_iter().chain(of_keys).collect()
}

/// Hands the comments of each dropped table to the next table that stays. Returns those that have none.
fn adopt_comments(mut dropped: Vec<Table>, kept: &mut [(usize, Table, String)]) -> String {
    let mut by_old_position: Vec<&mut Table> =
        kept.iter_mut().map(|(_, table, _)| table).filter(|table| table.position().is_some()).collect();
    by_old_position.sort_by_key(|table| table.position());
    dropped.sort_by_key(|table| std::cmp::Reverse(table.position()));
    let mut orphaned = String::new();
    for table in dropped {
        let own = all_comments(&table);
        let next = by_old_position.partition_point(|kept| kept.position() < table.position());
        match by_old_position.get_mut(next) {
            Some(next) if !own.is_empty() => {
                let prefix = own + &comments(next.decor().prefix());
                next.decor_mut().set_prefix(prefix);
            }
            _ => orphaned.insert_str(0, &own),
        }
    }
    orphaned
}

/// The user's own comment lines in some decoration.
fn comments(decoration: Option<&RawString>) -> String {
    let lines = decoration.and_then(RawString::as_str).unwrap_or("").lines().map(str::trim);
    lines
        .filter(|line| line.starts_with('#') && !line.starts_with(LANDMARK.trim_end()))
        .flat_map(|line| [line, "\n"])
        .collect()
}

fn fill(table: &mut Table, fields: Fields) {
    let order: Vec<&str> = fields.iter().map(|(key, _)| *key).collect();
    let (had_keys, mut has_grown) = (!table.is_empty(), false);
    for (key, new) in fields {
        match (table.get_mut(key).and_then(Item::as_value_mut), new) {
            (Some(old), Some(new)) if is_same(old, &new) => {}
            (Some(old), Some(mut new)) => {
                let inner = inner_comments(old);
                *new.decor_mut() = old.decor().clone();
                *old = new;
                keep_above(table, &inner);
            }
            (None, Some(new)) => has_grown |= table.insert(key, new.into()).is_none(),
            (Some(old), None) => {
                let beside = inner_comments(old) + &comments(old.decor().suffix());
                let above = table.remove_entry(key).map(|(key, _)| comments(key.leaf_decor().prefix()));
                keep_above(table, &(above.unwrap_or_default() + &beside));
            }
            (None, None) => {}
        }
    }
    if had_keys && has_grown {
        let rank = |key: &toml_edit::Key| order.iter().position(|known| *known == key.get());
        table.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
    }
}

/// Moves the comments of a value that is going to the top of its table.
fn keep_above(table: &mut Table, moved: &str) {
    let prefix = comments(table.decor().prefix()) + moved;
    table.decor_mut().set_prefix(prefix);
}

fn inner_comments(value: &Value) -> String {
    let around = |decor: &Decor| comments(decor.prefix()) + &comments(decor.suffix());
    value.as_array().map_or_else(String::new, |array| {
        array.iter().map(|element| around(element.decor())).collect::<String>()
            + &comments(Some(array.trailing()))
    })
}

fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            old.iter().map(Value::as_str).eq(new.iter().map(Value::as_str))
        }
        _ => (old.as_str(), old.as_bool()) == (new.as_str(), new.as_bool()),
    }
}

fn array<'a>(items: impl IntoIterator<Item = &'a str>) -> Option<Value> {
    const WIDEST_ON_ONE_LINE: usize = 100;
    let mut array: toml_edit::Array = items.into_iter().collect();
    if array.len() > 1
        && array.iter().filter_map(Value::as_str).map(|item| item.len() + 4).sum::<usize>()
            > WIDEST_ON_ONE_LINE
    {
        array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
        array.set_trailing("\n");
        array.set_trailing_comma(true);
    }
    (!array.is_empty()).then(|| array.into())
}

fn entry_fields(Entry { id, file, section, wording, verdict, .. }: &Entry) -> Fields {
    vec![
        ("id", Some(id.as_str().into())),
        ("file", Some(file.as_str().into())),
        ("section", array(section.iter().map(|title| &**title))),
        ("context", array(wording.context.iter().map(|stem| &**stem))),
        ("text", Some((&*wording.text).into())),
        ("items", array(wording.items.iter().map(|item| &**item))),
        ("disposition", Some(verdict.disposition.name().into())),
        ("checks", array(verdict.checks.iter().map(|check| check.as_str()))),
        ("rulings", array(verdict.rulings.iter().map(|ruling| ruling.as_str()))),
        ("guards", array(verdict.guards.iter().map(|guard| guard.as_str()))),
        ("tests", array(verdict.tests.iter().map(String::as_str))),
        ("note", verdict.note.as_deref().map(Value::from)),
    ]
}

fn exclusion_fields(ExclusionRecord { file, reason, text, .. }: &ExclusionRecord) -> Fields {
    [("file", file.as_str()), ("reason", reason), ("text", text)]
        .map(|(key, value)| (key, Some(value.into())))
        .into()
}

fn check_fields(record: &CheckRecord) -> Fields {
    let fields = [("id", Some(record.id.as_str()))].into_iter().chain(record.fields());
    fields.map(|(key, value)| (key, value.map(Value::from))).collect()
}

fn ruling_fields(RulingRecord { id, text, applied, note, .. }: &RulingRecord) -> Fields {
    vec![
        ("id", Some(id.as_str().into())),
        ("text", Some(text.as_str().into())),
        ("applied", applied.then(|| true.into())),
        ("note", note.as_deref().map(Value::from)),
    ]
}
