//! What is left of some blocks once the cuts are made.

use super::cuts::Cut;
use super::marks::{self, Footnotes};
use crate::base::{ClauseIndex, Digest};
use crate::markup::{BlockIndex, BlockKind, Document, Mark, MarkKind};

/// Stands where a cut was made in code. No decoded file holds it.
const GAP: char = '\0';

#[derive(Default)]
pub(super) struct Remains {
    pub words: String,
    /// Of the frame of each block that has words left.
    pub shape: Digest,
    /// Each clause that was cut out, and how many letters are left before it.
    pub clauses: Vec<(ClauseIndex, usize)>,
    letters: usize,
}

impl Remains {
    /// `frame` is the block's, and `cuts` are in order.
    pub fn add(
        &mut self,
        document: &Document,
        block: BlockIndex,
        frame: Digest,
        cuts: &[Cut],
        footnotes: &Footnotes,
    ) {
        let words = match document.kind(block) {
            BlockKind::Paragraph | BlockKind::Term => {
                let prose = self.uncut(document.text_of(block), cuts);
                let marks = marks::describe(document, uncut_marks(document, block, cuts), footnotes);
                let parts = prose.into_iter().map(str::trim).chain([marks.as_str()]);
                parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
            }
            BlockKind::Code(code) if cuts.iter().any(|cut| cut.clause().is_some()) => {
                let written = &document.source.text()[document.code_blocks[code].inner_source.clone()];
                tidy_code(&self.uncut(written, cuts).join(&GAP.to_string()))
            }
            BlockKind::Code(code) if cuts.is_empty() => tidy_code(document.code_content(code)),
            // A heading's own words are in the paths of the entries.
            BlockKind::Heading { .. } => {
                let is_target = |mark: &&Mark| !matches!(mark.kind, MarkKind::Words(_));
                marks::describe(document, uncut_marks(document, block, cuts).filter(is_target), footnotes)
            }
            _ => return,
        };
        self.add_words(&words, frame);
    }

    fn add_words(&mut self, words: &str, frame: Digest) {
        if words.is_empty() {
            return;
        }
        if !self.words.is_empty() {
            self.words.push_str(" | ");
        }
        self.words.push_str(words);
        self.shape = self.shape.and(frame);
    }

    /// The pieces between the cuts.
    fn uncut<'t>(&mut self, text: &'t str, cuts: &[Cut]) -> Vec<&'t str> {
        let mut pieces = Vec::new();
        let mut done = 0;
        for cut in cuts {
            let piece = text.get(done..cut.bytes.start).unwrap_or_default();
            self.letters += letters(piece);
            pieces.push(piece);
            done = done.max(cut.bytes.end);
            self.clauses.extend(cut.clause().map(|clause| (clause, self.letters)));
        }
        pieces.push(text.get(done..).unwrap_or_default());
        pieces
    }
}

/// The code without white space that cannot be seen, and without the lines that held only a clause.
pub(super) fn tidy_code(code: &str) -> String {
    let lines = code.lines().filter(|line| !line.contains(GAP) || letters(line) > 0);
    let tidied: Vec<String> = lines.map(|line| line.replace(GAP, "").trim_end().to_owned()).collect();
    tidied.join("\n").trim_matches('\n').to_owned()
}

/// A mark at either end of a cut goes with it, as a footnote after a full stop does.
fn uncut_marks<'a>(
    document: &'a Document,
    block: BlockIndex,
    cuts: &'a [Cut],
) -> impl Iterator<Item = &'a Mark> {
    let block = &document.blocks[block];
    let mut cuts = cuts.iter().peekable();
    let mut cut_until = None;
    document.marks[block.marks.clone()].iter().filter(move |mark| {
        let offset = marks::offset_in(block, mark);
        while let Some(cut) = cuts.next_if(|cut| cut.bytes.start <= offset) {
            cut_until = cut_until.max(Some(cut.bytes.end));
        }
        cut_until.is_none_or(|end| end < offset)
    })
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count()
}
