//! Finding the user's comments, and a new place for those whose table or value goes.
//!
//! Comments are passed around as text: whole lines, each with its line ending.

use toml_edit::{Decor, InlineTable, Item, Key, RawString, Table, Value};

use crate::base::phrase::printable;
use crate::base::text::fold;

/// How the comments start that mustcov writes anew each time. All others are the user's.
const LANDMARK: &str = "# mustcov ›";

/// The line of a landmark.
pub fn landmark(name: &str) -> String {
    format!("{LANDMARK} {}\n", printable(&fold(name)))
}

/// The comments in the space between two tokens.
pub fn in_space(space: Option<&RawString>) -> String {
    in_text(text_of(space))
}

/// The comments above a table's header.
pub fn above(table: &Table) -> String {
    in_space(table.decor().prefix())
}

/// Adds comments to those above a table's header.
pub fn add_above(table: &mut Table, added: &str) {
    let prefix = above(table) + added;
    table.decor_mut().set_prefix(prefix);
}

/// The comments above a key, inside its value and after it.
pub fn comments_of_field(key: &Key, value: &Value) -> String {
    around(key.leaf_decor()) + &inside(value) + &around(value.decor())
}

/// The comments between the brackets of an array.
pub fn inside(value: &Value) -> String {
    let Some(array) = value.as_array() else { return String::new() };
    let of_elements: String = array.iter().map(|element| around(element.decor())).collect();
    of_elements + &in_space(Some(array.trailing()))
}

/// The comments of `key = [{ … }, { … }]`, but for those inside a field's array, which stay with that.
pub fn of_inline_tables(root: &Table, key: &str) -> String {
    let Some((key, Item::Value(Value::Array(array)))) = root.get_key_value(key) else {
        return String::new();
    };
    let mut found = around(key.leaf_decor());
    for table in array.iter().filter_map(Value::as_inline_table) {
        found += &of_inline_table(table);
    }
    found + &in_space(Some(array.trailing())) + &around(array.decor())
}

/// The parser gives each comment to the table below it. One that touches the table above, and has a blank
/// line after it, belongs to the table above.
pub fn tie_to_table_above<'a>(tables: impl Iterator<Item = &'a mut Table>) {
    let mut tables: Vec<&mut Table> = tables.collect();
    tables.sort_by_key(|table| table.position());
    for lower in 1..tables.len() {
        let prefix = text_of(tables[lower].decor().prefix()).to_owned();
        if let Some((touching, rest)) = prefix.split_once("\n\n")
            && touching.starts_with('#')
            && let Some(last) = last_value(tables[lower - 1])
        {
            let suffix = format!("{}\n{}", text_of(last.decor().suffix()), in_text(touching));
            last.decor_mut().set_suffix(suffix.trim_end());
            tables[lower].decor_mut().set_prefix(rest);
        }
    }
}

/// Takes away the comments that are tied below a table. Below the last table they would be read back as the
/// file's closing comments, and the next rewrite would move them.
pub fn untie(table: &mut Table) -> String {
    let Some(last) = last_value(table) else { return String::new() };
    let suffix = text_of(last.decor().suffix()).to_owned();
    let Some((beside, below)) = suffix.split_once('\n') else { return String::new() };
    last.decor_mut().set_suffix(beside);
    in_text(below)
}

/// Hands the comments of each dropped table to the next kept one in the old file. Returns those that no
/// kept table follows.
pub fn hand_on<'a>(
    dropped: impl Iterator<Item = &'a Table>,
    kept: impl Iterator<Item = &'a mut Table>,
) -> String {
    let mut dropped: Vec<&Table> = dropped.collect();
    dropped.sort_by_key(|table| table.position());
    let mut kept: Vec<&mut Table> = kept.filter(|table| table.position().is_some()).collect();
    kept.sort_by_key(|table| table.position());

    let mut dropped = dropped.into_iter().peekable();
    for heir in kept {
        let mut handed = String::new();
        while let Some(table) = dropped.next_if(|table| table.position() < heir.position()) {
            handed += &of_table(table);
        }
        let prefix = handed + &above(heir);
        heir.decor_mut().set_prefix(prefix);
    }
    dropped.map(of_table).collect()
}

fn of_table(table: &Table) -> String {
    let mut found = around(table.decor());
    for (path, value) in table.get_values() {
        if let Some(key) = path.last() {
            found += &comments_of_field(key, value);
        }
    }
    found
}

fn of_inline_table(table: &InlineTable) -> String {
    let mut found = in_space(table.decor().prefix());
    for (path, value) in table.get_values() {
        if let Some(key) = path.last() {
            found += &around(key.leaf_decor());
        }
        found += &around(value.decor());
    }
    found + &in_space(Some(table.trailing())) + &in_space(table.decor().suffix())
}

fn around(decor: &Decor) -> String {
    in_space(decor.prefix()) + &in_space(decor.suffix())
}

fn in_text(space: &str) -> String {
    let mut found = String::new();
    for line in space.lines().map(str::trim) {
        if line.starts_with('#') && !line.starts_with(LANDMARK) {
            found.push_str(line);
            found.push('\n');
        }
    }
    found
}

fn text_of(space: Option<&RawString>) -> &str {
    space.and_then(RawString::as_str).unwrap_or("")
}

fn last_value(table: &mut Table) -> Option<&mut Value> {
    table.iter_mut().filter_map(|(_, item)| item.as_value_mut()).last()
}
