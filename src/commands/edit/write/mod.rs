//! Rewriting the ledger, with its comments and with every value that did not change as it was written.

pub mod comments;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Key, Table, TomlError, Value};

use crate::base::finding::{Place, Refusal, Result};
use crate::sources::ledger::{
    Break, Entry, ExclusionRecord, FORMAT, Ledger, Origin, PartRecord, RulingRecord,
};

/// One thing in the ledger's next version.
pub enum Row<'a> {
    /// A comment that names a file or a section. It parts the entries of neighbouring sections, so that
    /// branches which add to each of them merge.
    Landmark(&'a str),
    Entry(&'a Entry),
    Exclusion(&'a ExclusionRecord),
    Ruling(&'a RulingRecord),
    Part(&'a PartRecord),
}

const HEAD: &str = "# The verdict on each clause, and what it rests on.\n\
                    # Edit it with `mustcov set` and `mustcov accept`, and check it in. Your comments are kept.\n";

impl Ledger {
    /// The text of a ledger that holds exactly these rows, in this order.
    pub fn rewrite(&self, rows: &[Row<'_>], reader: i64) -> Result<String> {
        let mut document = self.document()?;
        document.entry("reader").or_insert(reader.into());

        // Tables that were written inline become headed ones, which have no room for these comments.
        let of_inline_tables: String =
            Kind::ALL.iter().map(|kind| comments::of_inline_tables(&document, kind.key())).collect();
        let mut old = OldTables::take_from(&mut document);
        comments::tie_to_table_above(old.iter_mut());

        let mut new = Vec::new();
        let mut landmarks = String::new();
        for row in rows {
            let (kind, origin, fields) = match row {
                Row::Landmark(name) => {
                    landmarks.push_str(&comments::landmark(name));
                    continue;
                }
                Row::Entry(entry) => (Kind::Clause, entry.origin, fields_of_entry(entry)),
                Row::Exclusion(record) => (Kind::Excluded, record.origin, fields_of_exclusion(record)),
                Row::Ruling(record) => (Kind::Ruling, record.origin, fields_of_ruling(record)),
                Row::Part(record) => (Kind::Part, record.origin, fields_of_part(record)),
            };
            let mut table = old.take(kind, origin).unwrap_or_default();
            fill(&mut table, fields);
            new.push(NewTable { kind, table, landmarks: std::mem::take(&mut landmarks) });
        }

        let of_dropped_tables = comments::hand_on(old.iter(), new.iter_mut().map(|new| &mut new.table));
        let below_last_table = new.last_mut().map(|last| comments::untie(&mut last.table));
        put_into(&mut document, new);

        let closing = [
            landmarks,
            below_last_table.unwrap_or_default(),
            of_dropped_tables,
            of_inline_tables,
            comments::in_space(Some(document.trailing())),
        ]
        .concat();
        document.set_trailing(if closing.is_empty() { closing } else { format!("\n{closing}") });
        Ok(document.to_string())
    }

    fn document(&self) -> Result<DocumentMut> {
        let text = self.source.text();
        let text = if text.trim().is_empty() { &format!("{HEAD}format = {FORMAT}\n") } else { text };
        text.parse().map_err(|error: TomlError| {
            Refusal::at(
                Place::File(self.path().clone()),
                format!("cannot edit the ledger: {}", error.message()),
                "correct the file",
            )
        })
    }
}

// Taking the tables out of a ledger's document, and putting them back in a new order.

/// A kind of table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Clause,
    Excluded,
    Ruling,
    Part,
}

/// The tables of the file that no row has taken yet, by kind and by `Origin::index`.
pub struct OldTables(BTreeMap<(Kind, usize), Table>);

/// A table of the ledger's next version.
pub struct NewTable {
    pub kind: Kind,
    pub table: Table,
    /// The lines of the landmarks that stand right before it.
    pub landmarks: String,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Clause, Self::Excluded, Self::Ruling, Self::Part];

    /// The name in the table's header.
    pub fn key(self) -> &'static str {
        match self {
            Self::Clause => "clause",
            Self::Excluded => "excluded",
            Self::Ruling => "ruling",
            Self::Part => "part",
        }
    }
}

impl OldTables {
    pub fn take_from(document: &mut DocumentMut) -> Self {
        let mut tables = BTreeMap::new();
        for kind in Kind::ALL {
            let Some(Ok(array)) = document.remove(kind.key()).map(Item::into_array_of_tables) else {
                continue;
            };
            for (index, table) in array.into_iter().enumerate() {
                tables.insert((kind, index), table);
            }
        }
        Self(tables)
    }

    /// The table that a row was read from. A new row has none.
    pub fn take(&mut self, kind: Kind, origin: Option<Origin>) -> Option<Table> {
        self.0.remove(&(kind, origin?.index))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Table> {
        self.0.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Table> {
        self.0.values_mut()
    }
}

/// Adds the tables in this order, each below a blank line, its landmarks and its comments.
pub fn put_into(document: &mut DocumentMut, tables: Vec<NewTable>) {
    let mut arrays: BTreeMap<Kind, ArrayOfTables> = BTreeMap::new();
    // Position 0 is that of the keys at the top of the file.
    for (position, NewTable { kind, mut table, landmarks }) in (1..).zip(tables) {
        let above = comments::above(&table);
        let prefix =
            if landmarks.is_empty() { format!("\n{above}") } else { format!("\n{landmarks}\n{above}") };
        table.decor_mut().set_prefix(prefix);
        table.set_position(Some(position));
        arrays.entry(kind).or_default().push(table);
    }
    for (kind, array) in arrays {
        document.insert(kind.key(), Item::ArrayOfTables(array));
    }
}

// The fields of each kind of table, and writing them into a table that may hold them already.

/// Every key of a kind of table, in order. One without a value is left out of the file.
pub type Fields = Vec<(&'static str, Option<Value>)>;

/// A wider array gets a line for each item, so that a diff shows which one changed.
const WIDEST_ARRAY_ON_ONE_LINE: usize = 100;
/// Two quotes, a comma and a space.
const WIDTH_AROUND_ITEM: usize = 4;

pub fn fields_of_entry(entry: &Entry) -> Fields {
    let Entry { id, file, section, label, wording, verdict, judged, basis, .. } = entry;
    vec![
        ("id", string(id.as_str())),
        ("file", string(file.as_str())),
        ("section", array(section.iter().map(|title| &**title))),
        ("label", label.as_ref().and_then(|label| string(label.as_str()))),
        ("context", array(wording.context.iter().map(|stem| &**stem))),
        ("text", string(&wording.text)),
        ("items", array(wording.items.iter().map(|item| &**item))),
        // Not last, where adding it to a hand-written entry would conflict with a branch that adds the next one.
        ("judged", judged.and_then(|seal| string(&seal.to_string()))),
        ("disposition", string(verdict.disposition.name())),
        ("checks", array(verdict.checks.iter().map(|check| check.as_str()))),
        ("rulings", array(verdict.rulings.iter().map(|ruling| ruling.as_str()))),
        ("guards", array(verdict.guards.iter().map(|guard| guard.as_str()))),
        ("tests", array(verdict.tests.iter().map(String::as_str))),
        ("depends", array(verdict.depends.iter().map(|name| name.as_str()))),
        ("breaks", breaks(&verdict.breaks)),
        ("note", verdict.note.as_deref().and_then(string)),
        ("basis", spaced_array(basis)),
    ]
}

pub fn fields_of_part(PartRecord { name, lines, .. }: &PartRecord) -> Fields {
    vec![("name", string(&name.to_string())), ("lines", spaced_array(lines))]
}

pub fn fields_of_exclusion(ExclusionRecord { file, reason, text, .. }: &ExclusionRecord) -> Fields {
    vec![("file", string(file.as_str())), ("reason", string(reason)), ("text", string(text))]
}

pub fn fields_of_ruling(RulingRecord { id, digest, note, .. }: &RulingRecord) -> Fields {
    vec![
        ("id", string(id.as_str())),
        ("digest", digest.and_then(|digest| string(&digest.to_string()))),
        ("applied", Some(true.into())),
        ("note", note.as_deref().and_then(string)),
    ]
}

/// Makes the table hold exactly these fields. The user's order of keys stays, unless a key is added.
pub fn fill(table: &mut Table, fields: Fields) {
    let order: Vec<&str> = fields.iter().map(|(key, _)| *key).collect();
    let needs_sorting =
        !table.is_empty() && fields.iter().any(|(key, value)| value.is_some() && !table.contains_key(key));
    for (key, value) in fields {
        match value {
            Some(value) => set(table, key, value),
            None => remove(table, key),
        }
    }
    if needs_sorting {
        let rank = |key: &Key| order.iter().position(|known| *known == key.get());
        table.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
    }
}

pub fn set(table: &mut Table, key: &str, mut new: Value) {
    let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) else {
        table.insert(key, new.into());
        return;
    };
    if is_same(old, &new) {
        return;
    }
    let displaced = comments::inside(old);
    *new.decor_mut() = old.decor().clone();
    *old = new;
    comments::add_above(table, &displaced);
}

pub fn remove(table: &mut Table, key: &str) {
    if let Some((key, Item::Value(old))) = table.remove_entry(key) {
        comments::add_above(table, &comments::comments_of_field(&key, &old));
    }
}

/// Whether two values mean the same, however they are spelt.
fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::String(old), Value::String(new)) => old.value() == new.value(),
        (Value::Boolean(old), Value::Boolean(new)) => old.value() == new.value(),
        (Value::Integer(old), Value::Integer(new)) => old.value() == new.value(),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
        }
        (Value::InlineTable(old), Value::InlineTable(new)) => {
            old.len() == new.len()
                && old.iter().all(|(key, old)| new.get(key).is_some_and(|new| is_same(old, new)))
        }
        _ => false,
    }
}

fn breaks(breaks: &[Break]) -> Option<Value> {
    let table = |Break { file, find, replace }: &Break| {
        InlineTable::from_iter([("file", file.as_str()), ("find", find), ("replace", replace)])
    };
    let mut array: Array = breaks.iter().map(table).collect();
    spread(&mut array);
    (!array.is_empty()).then(|| array.into())
}

/// Gives each item a line.
fn spread(array: &mut Array) {
    array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
    array.set_trailing("\n");
    array.set_trailing_comma(true);
}

fn string(text: &str) -> Option<Value> {
    Some(text.into())
}

/// Git cannot merge edits of adjacent lines, so these have a blank one between them. An empty array is left out.
fn spaced_array(lines: &[impl ToString]) -> Option<Value> {
    let mut array: Array = lines.iter().map(ToString::to_string).collect();
    spread(&mut array);
    array.iter_mut().skip(1).for_each(|item| item.decor_mut().set_prefix("\n\n  "));
    (!array.is_empty()).then(|| array.into())
}

/// An empty array is left out.
fn array<'a>(items: impl IntoIterator<Item = &'a str>) -> Option<Value> {
    let mut array: Array = items.into_iter().collect();
    if array.is_empty() {
        return None;
    }
    let width: usize =
        array.iter().filter_map(Value::as_str).map(|item| item.len() + WIDTH_AROUND_ITEM).sum();
    if array.len() > 1 && width > WIDEST_ARRAY_ON_ONE_LINE {
        spread(&mut array);
    }
    Some(array.into())
}
