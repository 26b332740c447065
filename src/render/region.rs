//! Generated regions of hand-written files.

use std::ops::Range;

use crate::markup::lines::{Line, indentation, lines};

/// What every marker holds.
pub const MARKER: &str = "mustcov:";

/// What is wrong with a region's markers, and on which line.
pub struct BadMarker {
    pub message: String,
    pub line: Option<usize>,
}

/// The lines between a region's two markers. Markers in code fences are examples, and do not count.
pub fn locate(text: &str, name: &str) -> Result<Range<usize>, BadMarker> {
    let fault = |what: &str, line| Err(BadMarker { message: format!("the region `{name}` {what}"), line });
    let mut state = State::Before;
    let mut all = lines(text).zip(1..).peekable();
    while let Some((line, number)) = all.next() {
        let Some((edge, found)) = marker(&line) else { continue };
        if found != name {
            if let State::Inside { .. } = state {
                return fault(&format!("has not ended at this marker of `{found}`"), Some(number));
            }
            continue;
        }
        state = match (state, edge) {
            (State::Before, Edge::Begin) => State::Inside {
                start: all.peek().map_or(text.len(), |(next, _)| next.start),
                marker_line: number,
            },
            (State::Before, Edge::End) => return fault("ends before it begins", Some(number)),
            (State::Inside { start, .. }, Edge::End) => State::After(start..line.start),
            (State::After(_), Edge::End) => return fault("ends a second time", Some(number)),
            (_, Edge::Begin) => return fault("begins a second time", Some(number)),
        };
    }
    match state {
        State::Before => fault("has no markers in this file", None),
        State::Inside { marker_line, .. } => fault("never ends", Some(marker_line)),
        State::After(region) => Ok(region),
    }
}

/// The names of the regions that hold more than white space, as slices of their begin markers.
pub fn filled(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut open = None;
    for line in lines(text) {
        match marker(&line) {
            Some((Edge::Begin, name)) => open = Some((name, line.start + line.text.len())),
            Some((Edge::End, ended)) => {
                if let Some((name, start)) = open.take()
                    && name == ended
                    && !text[start..line.start].trim().is_empty()
                {
                    names.push(name);
                }
            }
            None => {}
        }
    }
    names
}

pub fn has_markers(text: &str) -> bool {
    text.contains(MARKER) && lines(text).any(|line| marker(&line).is_some())
}

/// Where a walk through the file stands to the region.
enum State {
    Before,
    Inside { start: usize, marker_line: usize },
    After(Range<usize>),
}

enum Edge {
    Begin,
    End,
}

fn marker<'a>(line: &Line<'a>) -> Option<(Edge, &'a str)> {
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
