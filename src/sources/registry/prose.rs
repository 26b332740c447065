//! The Markdown of packs, playbooks and intros, as a flat list of blocks that keep their markup.

use crate::markup::Closure;
use crate::markup::lines::{LineKind, cells, heading, lines, list_marker, opening_fence};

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

pub fn read(text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    for line in lines(text) {
        match (line.kind, blocks.last_mut()) {
            (LineKind::Code, Some(Block::Fence(fence))) => fence.lines.push(line.text),
            (LineKind::Closer, Some(Block::Fence(fence))) => fence.closure = Closure::Closed,
            (LineKind::Opener, _) => blocks.push(Block::Fence(Fence {
                opener: line.text,
                lines: Vec::new(),
                closure: Closure::Unclosed,
            })),
            _ if line.is_rule() => blocks.push(Block::Break),
            _ => blocks.push(Heading::of_line(line.text).map_or(Block::of_line(line.text), Block::Heading)),
        }
    }
    blocks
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
        let info = opening_fence(self.opener).map_or("", |(_, info)| info);
        info.split([' ', ',']).next().unwrap_or("")
    }

    /// Its lines, less the indentation and the marks of the quotes and items around it.
    pub fn content(&self) -> String {
        let before_fence = &self.opener[..self.opener.find(['`', '~']).unwrap_or(0)];
        let mut content = String::new();
        for line in &self.lines {
            let is_margin =
                |(own, opener): &(u8, u8)| matches!(own, b' ' | b'\t') || (*own == b'>' && own == opener);
            content.push_str(&line[line.bytes().zip(before_fence.bytes()).take_while(is_margin).count()..]);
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

fn unquoted(line: &str) -> &str {
    line.trim_start_matches([' ', '>']).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    // mustcov: tests fenced-instructions-must-be-taken-without-85e2
    #[test]
    fn a_fence_has_its_own_lines_wherever_it_stands() {
        for text in ["```\na\n  > b\n```", "> ```\n> a\n>   > b\n> ```", "- ```\n  a\n    > b\n  ```"] {
            let contents: Vec<_> = fences(&read(text)).map(Fence::content).collect();
            assert_eq!(contents, ["a\n  > b\n"], "{text}");
        }
    }
}
