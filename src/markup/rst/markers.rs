//! What opens an item, a field, or a line of a line block.

use super::line::Line;
use crate::markup::Numbering;

#[derive(Clone, Copy)]
pub(super) struct Marker {
    kind: Kind,
    /// How many bytes of the line are not shown.
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Bullet(char),
    Number(u64),
    /// `:Name: value`, which reads as "Name: value".
    Field,
    Bar,
}

impl Marker {
    /// That of the first line. A number counts only if the second line does not go on with a sentence.
    pub fn of(lines: &[Line<'_>]) -> Option<Self> {
        let first = lines.first()?;
        let word = first.text.split([' ', '\t']).next()?;
        let kind = match word {
            "-" | "*" | "+" | "•" | "‣" | "⁃" => Kind::Bullet(word.chars().next()?),
            "|" => Kind::Bar,
            _ if field(first.text).is_some() => return Some(Self { kind: Kind::Field, length: ":".len() }),
            _ => {
                let is_next_item =
                    |next: &Line<'_>| next.text.split([' ', '\t']).next().and_then(number).is_some();
                let fits = lines
                    .get(1)
                    .is_none_or(|next| next.is_blank() || next.indent != first.indent || is_next_item(next));
                Kind::Number(number(word).filter(|_| fits && word.len() < first.text.len())?)
            }
        };
        Some(Self { kind, length: word.len() })
    }

    /// None if it makes no list.
    pub fn numbering(self) -> Option<Numbering> {
        match self.kind {
            Kind::Bullet(_) => Some(Numbering::Unnumbered),
            Kind::Number(first) => Some(Numbering::From(first)),
            Kind::Field | Kind::Bar => None,
        }
    }

    pub fn is_line_block(self) -> bool {
        self.kind == Kind::Bar
    }

    pub fn is_like(self, other: Self) -> bool {
        self.kind == other.kind || matches!((self.kind, other.kind), (Kind::Number(_), Kind::Number(_)))
    }
}

/// The name and the value of `:name: value`.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(':')?;
    let (name, value) =
        rest.split_once(": ").or_else(|| Some((rest.strip_suffix(':')?, &rest[rest.len()..])))?;
    (name.starts_with(|c| c != ' ' && c != ':') && !name.contains(":`")).then(|| (name, value.trim_start()))
}

/// `3.`, `#.`, `b)` or `(iv)`. Letters and Roman numerals count as the first.
fn number(word: &str) -> Option<u64> {
    let inner =
        word.strip_prefix('(').map_or(word.strip_suffix(['.', ')']), |rest| rest.strip_suffix(')'))?;
    let is_roman = |numerals: &str| !inner.is_empty() && inner.chars().all(|c| numerals.contains(c));
    let is_letter = matches!(inner.as_bytes(), [b'#' | b'a'..=b'z' | b'A'..=b'Z']);
    inner.parse().ok().or((is_letter || is_roman("ivx") || is_roman("IVX")).then_some(1))
}
