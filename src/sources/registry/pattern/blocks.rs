//! Which lines of a source file are one check's own. All its other lines may bear on any of its checks.

use std::ops::Range;

use super::code::{self, Layout};
use crate::base::CheckDigests;
use crate::base::finding::Source;
use crate::markup::lines::{indentation, plain_lines};

/// A line that is not blank.
struct Line<'a> {
    text: &'a str,
    /// Past its last byte.
    end: usize,
    indent: usize,
    follows_blank: bool,
}

/// The lines of a match, or of several that share a line.
struct Declared {
    lines: Range<usize>,
    matches: usize,
}

/// The source text of one check.
#[derive(Clone)]
pub struct OwnText {
    /// The whole file, if that holds no other check.
    pub span: Range<usize>,
    pub digests: CheckDigests,
}

/// One for each match. The matches are in order.
pub fn own_texts(source: &Source, matches: &[Range<usize>]) -> Vec<OwnText> {
    let lines = filled_lines(source.text());
    let declared = declared(&lines, matches);
    let blocks = blocks(&lines, &declared);
    let layout = Layout::of(source.path());
    let digest = |part, lines: &mut dyn Iterator<Item = &Line<'_>>| {
        let mut digests = CheckDigests::default();
        digests.add(part, code::tokens(lines.map(|line| line.text), layout));
        digests
    };
    let shared = digest("shared_source", &mut between(&blocks, lines.len()).flat_map(|gap| &lines[gap]));
    let mut all = Vec::new();
    for (block, declared) in blocks.iter().zip(&declared) {
        let mut digests = digest("source", &mut lines[block.clone()].iter());
        digests.append(shared.clone());
        let span = match &lines[block.clone()] {
            own @ [first, ..] if matches.len() > 1 => first.end - first.text.len()..own[own.len() - 1].end,
            _ => 0..source.text().len(),
        };
        all.extend(std::iter::repeat_n(OwnText { span, digests }, declared.matches));
    }
    all
}

fn filled_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut follows_blank = true;
    for (start, text) in plain_lines(text) {
        let is_blank = text.trim().is_empty();
        if !is_blank {
            lines.push(Line { text, end: start + text.len(), indent: indentation(text), follows_blank });
        }
        follows_blank = is_blank;
    }
    lines
}

/// The ranges do not overlap, and only in a blank file is one empty.
fn declared(lines: &[Line<'_>], matches: &[Range<usize>]) -> Vec<Declared> {
    let last_line = lines.len().saturating_sub(1);
    let mut all: Vec<Declared> = Vec::new();
    for span in matches {
        let first = lines.partition_point(|line| line.end <= span.start).min(last_line);
        let last = lines.partition_point(|line| line.end + 1 < span.end).clamp(first, last_line);
        let end = lines.len().min(last + 1);
        match all.last_mut() {
            Some(previous) if first < previous.lines.end || lines.is_empty() => {
                previous.lines.end = end;
                previous.matches += 1;
            }
            _ => all.push(Declared { lines: first..end, matches: 1 }),
        }
    }
    all
}

/// The lines of each declaration's own block. A file with only one is its block whole.
fn blocks(lines: &[Line<'_>], declared: &[Declared]) -> Vec<Range<usize>> {
    let mut starts: Vec<usize> = declared
        .windows(2)
        .map(|pair| start_among(lines, pair[0].lines.end..pair[1].lines.start + 1))
        .collect();
    let Some(second) = starts.first() else { return std::iter::once(0..lines.len()).collect() };
    // The first block is indented like the second. A line further out opens the list that holds them both.
    let first_match = declared[0].lines.start;
    let outer = lines[..first_match].iter().rposition(|line| line.indent < lines[*second].indent);
    starts.insert(0, start_among(lines, outer.map_or(0, |outer| outer + 1)..first_match + 1));

    let limits = starts.iter().copied().skip(1).chain([lines.len()]);
    let mut blocks = Vec::new();
    for ((start, limit), declared) in starts.iter().zip(limits).zip(declared) {
        let indent = lines[*start].indent;
        let is_outside =
            |line: &Line<'_>| line.indent < indent || (line.indent == indent && line.follows_blank);
        let end = (declared.lines.end..limit).find(|index| is_outside(&lines[*index]));
        blocks.push(*start..end.unwrap_or(limit));
    }
    blocks
}

/// Of the least indented lines that lead up to a match, the last that follows a blank one, or else the last.
fn start_among(lines: &[Line<'_>], candidates: Range<usize>) -> usize {
    let rank = |index: &usize| (std::cmp::Reverse(lines[*index].indent), lines[*index].follows_blank);
    candidates.clone().max_by_key(rank).unwrap_or(candidates.start)
}

/// The stretches before, between and after the blocks.
fn between(blocks: &[Range<usize>], end: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::once(0).chain(blocks.iter().map(|block| block.end));
    let ends = blocks.iter().map(|block| block.start).chain([end]);
    starts.zip(ends).map(|(start, end)| start..end)
}
