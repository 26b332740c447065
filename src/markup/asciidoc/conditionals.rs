//! `ifdef` and its kin. No condition is worked out: each branch is read, and its condition is put into words.

use super::line::{Delimited, Line, closer_of, delimiter};
use crate::base::finding::Source;
use crate::markup::NESTING_LIMIT;
use crate::markup::compose::Composer;
use crate::markup::lines::plain_lines;

/// Where a line stands, with the line that ends the block. A conditional holds in code, but not in a comment.
#[derive(Clone, Copy)]
enum Within<'a> {
    Prose,
    Code(&'a str),
    Comment(&'a str),
}

impl<'a> Within<'a> {
    fn after(self, previous: &'a str, line: &'a str) -> Self {
        let is_underline = || matches!(Line::classify(&[previous, line]), Line::Heading { lines: 2, .. });
        match self {
            Self::Code(closer) | Self::Comment(closer) if line == closer => Self::Prose,
            Self::Code(_) | Self::Comment(_) => self,
            Self::Prose => match delimiter(line) {
                Some(Delimited::Code) if !is_underline() => Self::Code(closer_of(line)),
                Some(Delimited::Comment) => Self::Comment(line),
                _ => self,
            },
        }
    }
}

/// The lines without the conditionals' own, and without the white space at their ends.
pub(super) fn lines<'a>(source: &'a Source, composer: &mut Composer<'_>) -> Vec<&'a str> {
    let mut lines: Vec<&str> = Vec::new();
    let mut open: Vec<(usize, String)> = Vec::new();
    let mut within = Within::Prose;
    for (start, line) in plain_lines(source.text()) {
        let line = line.trim_end();
        let end = start + line.len();
        within = within.after(lines.last().copied().unwrap_or_default(), line);
        let is_in_comment = matches!(within, Within::Comment(_));
        let Some((directive, names, content)) = parse(line).filter(|_| !is_in_comment) else {
            lines.push(line);
            continue;
        };
        let joined = || names.replace(',', " or ").replace('+', " and ");
        let words = match directive {
            "ifdef" => format!("if {}", joined()),
            "ifndef" => format!("unless {}", joined()),
            "ifeval" => format!("if {content}"),
            _ => {
                composer.directive(start..end);
                if let Some((start, words)) = open.pop() {
                    composer.condition(&words, start..end);
                }
                continue;
            }
        };
        if directive != "ifeval" && !content.is_empty() {
            composer.directive(start..source.offset_of(content));
            composer.condition(&words, start..end);
            lines.push(content);
        } else {
            composer.directive(start..end);
            // Any deeper one is still watched, as a directive.
            if open.len() < NESTING_LIMIT {
                open.push((start, words));
            }
        }
    }
    for (start, words) in open {
        composer.condition(&words, start..source.text().len());
    }
    lines
}

/// The directive, its names, and what stands in its brackets.
fn parse(line: &str) -> Option<(&str, &str, &str)> {
    let (directive, rest) = line.strip_suffix(']')?.split_once("::")?;
    let (names, content) = rest.split_once('[')?;
    ["ifdef", "ifndef", "ifeval", "endif"].contains(&directive).then_some((directive, names, content))
}
