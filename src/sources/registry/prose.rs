//! The Markdown of packs, playbooks and intros, as a flat list of blocks that keep their markup.
//!
//! [`Document`] finds the headings, fences and rules. All else is kept line by line, because a label, a bullet or
//! a row counts on any line: three labels share a paragraph, and a row needs no table around it.

use std::ops::Range;

use crate::base::finding::{Result, Source};
use crate::config::Syntax;
use crate::markup::lines::{cells, fence, heading, indentation, list_marker, plain_lines};
use crate::markup::{self, BlockKind, Closure, Document};

/// Every `&str` is a slice of the file, and so knows its place.
pub enum Block<'a> {
    Heading(Heading<'a>),
    Fence(Fence<'a>),
    /// A blank line, or a rule such as `---`.
    Break,
    Line(&'a str),
}

#[derive(Clone, Copy)]
pub struct Heading<'a> {
    /// 1 for `#`.
    pub depth: usize,
    pub title: &'a str,
    pub line: &'a str,
}

pub struct Fence<'a> {
    /// The whole line that opens it.
    pub opener: &'a str,
    /// The lines between the fences.
    pub lines: Vec<&'a str>,
    closure: Closure,
}

/// A block, and the positions of the lines that it takes up.
struct Found<'a> {
    block: Block<'a>,
    lines: Range<usize>,
}

pub fn read(source: &Source) -> Result<Vec<Block<'_>>> {
    let lines: Vec<&str> = plain_lines(source.text()).map(|(_, line)| line).collect();
    let commonmark: String = lines.iter().map(|line| as_commonmark(line) + "\n").collect();
    let document = Document::parse(&Source::new(source.path().clone(), commonmark), Syntax::Markdown)?;
    let mut blocks = Vec::new();
    let mut done = 0;
    for found in document.blocks.iter().filter_map(|block| classify(&document, block, &lines)) {
        let Some(before) = lines.get(done..found.lines.start) else { continue };
        blocks.extend(before.iter().copied().map(Block::of_line));
        blocks.push(found.block);
        done = found.lines.end;
    }
    blocks.extend(lines.iter().skip(done).copied().map(Block::of_line));
    Ok(blocks)
}

/// The paragraphs, list items and headings of some blocks, each as one line of inline Markdown.
pub fn passages<'a: 'b, 'b>(blocks: impl IntoIterator<Item = &'b Block<'a>>) -> Vec<String> {
    let mut passages: Vec<Vec<&str>> = Vec::new();
    let mut open = Vec::new();
    for block in blocks {
        match block {
            Block::Break => passages.push(std::mem::take(&mut open)),
            Block::Heading(heading) => {
                passages.push(std::mem::take(&mut open));
                passages.push(vec![heading.title]);
            }
            Block::Fence(fence) => open.extend(fence.as_code_span()),
            Block::Line(line) => match list_marker(line) {
                Some((_, item)) => {
                    passages.push(std::mem::take(&mut open));
                    open.push(item.trim());
                }
                None => open.push(unquoted(line)),
            },
        }
    }
    passages.push(open);
    passages.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join(" ")).collect()
}

pub fn fences<'a, 'b>(blocks: &'b [Block<'a>]) -> impl Iterator<Item = &'b Fence<'a>> {
    blocks.iter().filter_map(|block| match block {
        Block::Fence(fence) => Some(fence),
        _ => None,
    })
}

impl<'a> Block<'a> {
    pub fn of_line(line: &'a str) -> Self {
        if line.trim().is_empty() { Self::Break } else { Self::Line(line) }
    }

    pub fn heading(&self) -> Option<Heading<'a>> {
        match self {
            Self::Heading(heading) => Some(*heading),
            _ => None,
        }
    }

    pub fn line(&self) -> Option<&'a str> {
        match self {
            Self::Line(line) => Some(line),
            _ => None,
        }
    }

    /// The cells of a table row. The row of dashes under a header has none.
    pub fn cells(&self) -> Option<Vec<&'a str>> {
        cells(self.line()?)
    }
}

impl<'a> Heading<'a> {
    pub fn of_line(line: &'a str) -> Option<Self> {
        heading(line).map(|(depth, title)| Self { depth, title, line })
    }

    /// Whether it is `#` or `##`.
    pub fn opens_section(self) -> bool {
        self.depth <= 2
    }
}

impl<'a> Fence<'a> {
    /// The first word after the opening fence, which may be empty.
    pub fn language(&self) -> &'a str {
        let info = opening_info(self.opener).unwrap_or("");
        info.split([' ', ',']).next().unwrap_or("")
    }

    /// Its lines, less the opener's indentation. Unlike [`Document::code_content`] it keeps the marks of a quote
    /// and the inset of a list item, since ledgers have instructions on record with them.
    pub fn content(&self) -> String {
        let margin = indentation(self.opener);
        let mut content = String::new();
        for line in &self.lines {
            content.push_str(&line[margin.min(indentation(line))..]);
            content.push('\n');
        }
        content
    }

    /// Words that read as a code span once they are on one line.
    fn as_code_span(&self) -> Vec<&'a str> {
        let mut words = vec!["```"];
        words.extend(self.lines.iter().copied().map(unquoted));
        if self.closure == Closure::Closed {
            words.push("```");
        }
        words
    }
}

/// Respells a line so that CommonMark reads it as these formats do. In them nothing nests: a fence or a rule
/// counts at any indentation, and nothing but a fence hides the lines after it.
fn as_commonmark(line: &str) -> String {
    let content = without_margin(line).trim_end();
    if fence(content).is_some() {
        return content.to_owned();
    }
    if let Some((marker, item)) = list_marker(content)
        && fence(item).is_some()
    {
        // With words after it, it can open a fence but close none.
        return format!("{item} {marker}");
    }
    let line = line.trim();
    if line.starts_with("---") {
        // Dashes would make a heading of the text above them, or open front matter.
        line.replace('-', "*")
    } else if line.starts_with(['<', '{', '>', '+']) {
        // These would open HTML, a shortcode, a quote or front matter in TOML.
        format!("\\{line}")
    } else {
        line.to_owned()
    }
}

/// A heading, a rule or a fence of the document, with its text taken from the lines as they are written.
fn classify<'a>(document: &Document, block: &markup::Block, lines: &[&'a str]) -> Option<Found<'a>> {
    let position = |offset| document.source.line(offset) - 1;
    let first = position(block.source.start);
    let line = *lines.get(first)?;
    let alone = |block| Found { block, lines: first..first + 1 };
    match block.kind {
        BlockKind::Heading { .. } => Some(alone(Block::Heading(Heading::of_line(line)?))),
        BlockKind::Rule => Some(alone(Block::Break)),
        BlockKind::Code(_) if opening_info(line).is_some() => {
            let closure = document.aside_at(block.source.start)?.closure;
            let closer = match closure {
                Closure::Closed => position(block.source.end),
                Closure::Unclosed => lines.len(),
            };
            let fence = Fence { opener: line, lines: lines.get(first + 1..closer)?.to_vec(), closure };
            Some(Found { block: Block::Fence(fence), lines: first..closer + 1 })
        }
        _ => None,
    }
}

/// The info string of a line that opens a fence, also in a quote or after a bullet.
fn opening_info(line: &str) -> Option<&str> {
    let content = without_margin(line);
    let (_, info) = fence(list_marker(content).map_or(content, |(_, item)| item))?;
    Some(info)
}

fn without_margin(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches([' ', '>']).trim()
}
