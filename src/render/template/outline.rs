//! The clauses of a section as a nested list, so that a page says each stem and each table's header once.

use std::cell::LazyCell;

use foldhash::HashSet;
use minijinja::Value;

use super::values::{list, record};
use crate::base::{Text, Wording};

/// The most characters of a keyword that stands alone, as `NOT RECOMMENDED` may.
const LONGEST_KEYWORD: usize = 15;

/// For each clause, where it stands in that list, and which of its words are left to show.
pub fn outlines(wordings: &[&Wording]) -> Vec<Value> {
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
        outlines.push(record([
            // How many items it stands under, its own `stems` included.
            ("depth", depth.into()),
            // Those that it is the first to stand under. Each is an item of its own, above the clause.
            ("stems", list(context[above..depth].iter().cloned())),
            // Its context that no other clause shares.
            ("lead", list(lead.iter().cloned())),
            // Its items that are no clauses themselves.
            ("items", list(items.iter().filter(|item| !texts.contains(item)).cloned())),
            // Whether it is a table's cell with nothing but a keyword, whose items are the other cells.
            ("is_cell", is_cell.into()),
        ]));
        above = shared;
    }
    outlines
}
