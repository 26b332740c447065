//! Generated regions of hand-written files.

use std::ops::Range;

use crate::document::lines::{Line, indentation, lines};

/// What is wrong with a region's markers, and on which line.
pub struct BadMarker {
    pub message: String,
    pub line: Option<usize>,
}

/// The lines between a region's two markers. Markers in code fences are examples, and do not count.
pub fn locate(text: &str, name: &str) -> Result<Range<usize>, BadMarker> {
    let (mut begin, mut end) = (None::<usize>, None::<usize>);
    let mut begin_line = None;
    let mut all = lines(text).zip(1..).peekable();
    while let Some((line, number)) = all.next() {
        let fault = |what: &str| {
            Err(BadMarker { message: format!("the region `{name}` {what}"), line: Some(number) })
        };
        match (marker(&line), begin, end) {
            (Some((Edge::Begin, found)), None, _) if found == name => {
                (begin, begin_line) =
                    (Some(all.peek().map_or(text.len(), |(next, _)| next.start)), Some(number));
            }
            (Some((Edge::Begin, found)), Some(_), _) if found == name => {
                return fault("begins a second time");
            }
            (Some((Edge::End, found)), None, _) if found == name => return fault("ends before it begins"),
            (Some((Edge::End, found)), Some(_), None) if found == name => end = Some(line.start),
            (Some((Edge::End, found)), Some(_), Some(_)) if found == name => {
                return fault("ends a second time");
            }
            (Some((_, other)), Some(_), None) => {
                return fault(&format!("has not ended at this marker of `{other}`"));
            }
            _ => {}
        }
    }
    match (begin, end) {
        (Some(begin), Some(end)) => Ok(begin..end),
        (Some(_), None) => {
            Err(BadMarker { message: format!("the region `{name}` never ends"), line: begin_line })
        }
        (None, _) => {
            Err(BadMarker { message: format!("the region `{name}` has no markers in this file"), line: None })
        }
    }
}

pub fn has_markers(text: &str) -> bool {
    text.contains("mustcov:begin") && lines(text).any(|line| marker(&line).is_some())
}

enum Edge {
    Begin,
    End,
}

fn marker<'a>(line: &Line<'a>) -> Option<(Edge, &'a str)> {
    let comment = line.text[indentation(line.text)..]
        .trim_end()
        .strip_prefix("<!--")?
        .strip_suffix("-->")
        .filter(|_| line.is_prose())?;
    let (edge, name) = comment.trim().strip_prefix("mustcov:")?.trim_start().split_once([' ', '\t'])?;
    let edge = match edge {
        "begin" => Edge::Begin,
        "end" => Edge::End,
        _ => return None,
    };
    Some((edge, name.trim()))
}
