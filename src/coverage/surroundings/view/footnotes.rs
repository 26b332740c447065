//! What each footnote says, so that it can be seen where it is cited.

use super::cuts::Cuts;
use super::frames::Frames;
use super::marks::Footnotes;
use super::remains::Remains;
use super::units;
use crate::base::index::each;
use crate::base::text::phrase::shorten;
use crate::base::{Digest, composed_text};
use crate::markup::{BlockIndex, BlockKind, Document, MarkKind};

/// In characters. A digest stands for the rest, since one footnote may be cited very often.
const LONGEST_FOOTNOTE: usize = 80;

/// Footnotes may cite each other to any depth, and in a circle. So one that cites another answers for all that are
/// cited in that way.
pub(super) fn of(document: &Document, frames: &Frames, cuts: &Cuts) -> Footnotes {
    let mut own_words = with_inner(&Footnotes::default(), document, frames, cuts);
    let blocks = labels(document).flat_map(|label| each(units::footnote(document, label)));
    let marks = blocks.flat_map(|block| &document.marks[document.blocks[block].marks.clone()]);
    let cited = marks.filter_map(|mark| match &mark.kind {
        MarkKind::FootnoteReference { name } => own_words.get(&name.to_lowercase()).map(String::as_str),
        _ => None,
    });
    let mut cited: Vec<&str> = cited.collect();
    if cited.is_empty() {
        return own_words;
    }
    cited.sort_unstable();
    let all_cited = format!(" {}", Digest::of(cited));
    own_words.values_mut().for_each(|says| says.push_str(&all_cited));
    with_inner(&own_words, document, frames, cuts)
}

/// `inner` stands for the footnotes that each one cites.
fn with_inner(inner: &Footnotes, document: &Document, frames: &Frames, cuts: &Cuts) -> Footnotes {
    let mut footnotes = Footnotes::default();
    for label in labels(document) {
        let mut remains = Remains::default();
        for block in each(units::footnote(document, label)) {
            remains.add(document, block, frames.get(block).digest, cuts.of(block), inner);
        }
        let digest = Digest::of([&*composed_text(&remains.words)]);
        let says = format!("{} {digest}", shorten(&remains.words, LONGEST_FOOTNOTE));
        footnotes.entry(document.footnote_name(label).to_lowercase()).or_insert(says);
    }
    footnotes
}

fn labels(document: &Document) -> impl Iterator<Item = BlockIndex> {
    document.blocks.keys().filter(|block| document.kind(*block) == BlockKind::FootnoteLabel)
}
