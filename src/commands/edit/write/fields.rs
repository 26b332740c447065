//! The fields of each kind of table, and writing them into a table that may hold them already.

use toml_edit::{Array, Item, Key, Table, Value};

use super::comments;
use crate::sources::ledger::{CheckRecord, Entry, ExclusionRecord, Line, RulingRecord, SurroundingsRecord};

/// Every key of a kind of table, in order. One without a value is left out of the file.
pub type Fields = Vec<(&'static str, Option<Value>)>;

/// A wider array gets a line for each item, so that a diff shows which one changed.
const WIDEST_ARRAY_ON_ONE_LINE: usize = 100;
/// Two quotes, a comma and a space.
const WIDTH_AROUND_ITEM: usize = 4;

pub fn of_entry(entry: &Entry) -> Fields {
    let Entry { id, file, section, label, wording, verdict, .. } = entry;
    vec![
        ("id", string(id.as_str())),
        ("file", string(file.as_str())),
        ("section", array(section.iter().map(|title| &**title))),
        ("label", label.as_ref().and_then(|label| string(label.as_str()))),
        ("context", array(wording.context.iter().map(|stem| &**stem))),
        ("text", string(&wording.text)),
        ("items", array(wording.items.iter().map(|item| &**item))),
        // Not last, where adding it to a hand-written entry would conflict with a branch that adds the next one.
        ("judged", entry.seal().as_deref().and_then(string)),
        ("disposition", string(verdict.disposition.name())),
        ("checks", array(verdict.checks.iter().map(|check| check.as_str()))),
        ("rulings", array(verdict.rulings.iter().map(|ruling| ruling.as_str()))),
        ("guards", array(verdict.guards.iter().map(|guard| guard.as_str()))),
        ("tests", array(verdict.tests.iter().map(String::as_str))),
        ("note", verdict.note.as_deref().and_then(string)),
    ]
}

pub fn of_surroundings(SurroundingsRecord { file, section, blocks, .. }: &SurroundingsRecord) -> Fields {
    vec![
        ("file", string(file.as_str())),
        ("section", array(section.iter().map(|title| &**title))),
        ("blocks", blocks.as_deref().map(spaced_array)),
    ]
}

pub fn of_exclusion(ExclusionRecord { file, reason, text, .. }: &ExclusionRecord) -> Fields {
    vec![("file", string(file.as_str())), ("reason", string(reason)), ("text", string(text))]
}

pub fn of_check(record: &CheckRecord) -> Fields {
    let mut fields = vec![("id", string(record.id.as_str()))];
    for (key, text) in record.fields() {
        fields.push((key, text.and_then(string)));
    }
    fields.push(("digests", record.digests.as_ref().map(|digests| Value::from_iter(digests.iter()))));
    fields
}

pub fn of_ruling(RulingRecord { id, text, digest, applied, note, .. }: &RulingRecord) -> Fields {
    vec![
        ("id", string(id.as_str())),
        ("text", string(text)),
        ("digest", digest.as_deref().and_then(string)),
        ("applied", flag(*applied)),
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

fn remove(table: &mut Table, key: &str) {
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

fn string(text: &str) -> Option<Value> {
    Some(text.into())
}

/// `false` is left out.
fn flag(is_set: bool) -> Option<Value> {
    if is_set { Some(true.into()) } else { None }
}

/// Git cannot merge edits of adjacent lines, so these have a blank one between them, as the blocks themselves do.
fn spaced_array(lines: &[Line]) -> Value {
    let mut array: Array = lines.iter().map(Line::to_string).collect();
    for (position, item) in array.iter_mut().enumerate() {
        item.decor_mut().set_prefix(if position == 0 { "\n  " } else { "\n\n  " });
    }
    if !array.is_empty() {
        array.set_trailing("\n");
        array.set_trailing_comma(true);
    }
    array.into()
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
        for item in array.iter_mut() {
            item.decor_mut().set_prefix("\n  ");
        }
        array.set_trailing("\n");
        array.set_trailing_comma(true);
    }
    Some(array.into())
}
