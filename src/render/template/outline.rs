//! The clauses of a section as a nested list, so that a page says each stem and each table's header once.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashSet;
use minijinja::Value;
use minijinja::value::{Enumerator, Object};

use super::clause::list;
use crate::base::{Text, Wording};

/// Where one clause stands in that list, and which of its words are left to show.
#[derive(Debug)]
pub struct Outline {
    /// How many items it stands under, its own `stems` included.
    depth: usize,
    /// Those that it is the first to stand under. Each is an item of its own, above the clause.
    stems: Value,
    /// Its context that no other clause shares.
    lead: Value,
    /// Its items that are no clauses themselves.
    items: Value,
    /// Whether it is a table's cell with nothing but a keyword, whose items are the other cells.
    is_cell: bool,
}

impl Object for Outline {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        Some(match key {
            "depth" => self.depth.into(),
            "stems" => self.stems.clone(),
            "lead" => self.lead.clone(),
            "items" => self.items.clone(),
            "is_cell" => self.is_cell.into(),
            _ => return None,
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Str(&["depth", "stems", "lead", "items", "is_cell"])
    }
}

/// The most characters of a keyword that stands alone, as `NOT RECOMMENDED` may.
const LONGEST_KEYWORD: usize = 15;

pub fn outlines(wordings: &[&Wording]) -> Vec<Outline> {
    let texts = LazyCell::new(|| wordings.iter().map(|wording| &wording.text).collect::<HashSet<&Text>>());
    let mut above = 0;
    let mut outlines = Vec::with_capacity(wordings.len());
    for (position, Wording { context, text, items }) in wordings.iter().copied().enumerate() {
        let next = wordings.get(position + 1).map_or(&[][..], |next| &next.context);
        let shared = context.iter().chain([text]).zip(next).take_while(|(own, other)| own == other).count();
        let depth = shared.clamp(above, context.len());
        let mut lead = &context[depth..];
        let is_cell = lead.len() > 1 && text.len() <= LONGEST_KEYWORD && *text.to_uppercase() == **text;
        // The header "Required" adds nothing to `REQUIRED`, whereas "Server" would.
        if let [rest @ .., header] = lead
            && is_cell
            && header.to_lowercase().starts_with("requir")
        {
            lead = rest;
        }
        let items = list(items.iter().filter(|item| !texts.contains(item)).cloned());
        let [stems, lead] = [&context[above..depth], lead].map(|texts| list(texts.iter().cloned()));
        outlines.push(Outline { depth, stems, lead, items, is_cell });
        above = shared;
    }
    outlines
}
