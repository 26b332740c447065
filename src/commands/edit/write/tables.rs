//! Taking the tables out of a ledger's document, and putting them back in a new order.

use std::collections::BTreeMap;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::comments;
use crate::sources::ledger::Origin;

/// A kind of table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Clause,
    Excluded,
    Check,
    Ruling,
    Surroundings,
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
    pub const ALL: [Self; 5] = [Self::Clause, Self::Excluded, Self::Check, Self::Ruling, Self::Surroundings];

    /// The name in the table's header.
    pub fn key(self) -> &'static str {
        match self {
            Self::Clause => "clause",
            Self::Excluded => "excluded",
            Self::Check => "check",
            Self::Ruling => "ruling",
            Self::Surroundings => "surroundings",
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
