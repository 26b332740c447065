//! The markers of a generated region in a hand-written file.

use super::lines::{Line, indentation, lines};

/// What every marker holds.
pub const MARKER: &str = "mustcov:";

pub enum Edge {
    Begin,
    End,
}

/// With the name of its region.
pub fn marker<'a>(line: &Line<'a>) -> Option<(Edge, &'a str)> {
    let written = line.text[indentation(line.text)..].trim_end();
    let between = |opener, closer| written.strip_prefix(opener)?.strip_suffix(closer);
    let comment = between("<!--", "-->").or_else(|| between("{/*", "*/}")).filter(|_| line.is_prose())?;
    let (edge, name) = comment.trim().strip_prefix(MARKER)?.trim_start().split_once([' ', '\t'])?;
    let edge = match edge {
        "begin" => Edge::Begin,
        "end" => Edge::End,
        _ => return None,
    };
    Some((edge, name.trim()))
}

/// What a person wrote: the text with the lines in its regions left blank.
pub fn without_regions(text: &str) -> String {
    let mut is_inside = false;
    let kept = lines(text).flat_map(|line| {
        let was_inside = is_inside;
        is_inside = marker(&line).map_or(is_inside, |(edge, _)| matches!(edge, Edge::Begin));
        [if was_inside && is_inside { "" } else { line.text }, "\n"]
    });
    kept.collect()
}
