//! What lies inside a clause but is not in its wording: targets, cells, indentation and components.

use foldhash::HashMap;

use super::frames::Frames;
use super::marks::{self, Footnotes};
use super::{cuts, drawing, remains};
use crate::base::index::each;
use crate::base::{Digest, composed_text};
use crate::markup::{BlockKind, Document};
use crate::sources::standard::{Clause, Stretch};

pub(super) struct Rest {
    pub digest: Digest,
    /// The targets and footnotes in its own text, for people.
    pub words: String,
}

pub(super) fn of_each(
    document: &Document,
    clauses: &[Clause],
    frames: &Frames,
    footnotes: &Footnotes,
) -> Vec<Rest> {
    // Many clauses may stand under one stem.
    let mut borrowed = HashMap::<&Stretch, Digest>::default();
    let mut rests = Vec::new();
    for clause in clauses {
        let Some(footprint) = &clause.footprint else {
            rests.push(Rest { digest: Digest::default(), words: String::new() });
            continue;
        };
        let Rest { mut digest, words } =
            of_stretch(document, &Stretch::Text(footprint.own), frames, footnotes);
        for stretch in &footprint.borrowed {
            let of_it = || of_stretch(document, stretch, frames, footnotes).digest;
            digest = digest.and(*borrowed.entry(stretch).or_insert_with(of_it));
        }
        let components = &document.components;
        let onward = &components[components.partition_point(|source| source.start < clause.span.start)..];
        for source in onward.iter().take_while(|source| source.start < clause.span.end) {
            digest = digest.and(Digest::of_markup(&document.source.text()[source.clone()]));
        }
        rests.push(Rest { digest, words });
    }
    rests
}

fn of_stretch(document: &Document, stretch: &Stretch, frames: &Frames, footnotes: &Footnotes) -> Rest {
    let mut digest = Digest::default();
    let mut words = String::new();
    for (block, bytes) in cuts::pieces(document, stretch) {
        let seen = match document.kind(block) {
            BlockKind::Code(code) => remains::tidy_code(document.code_content(code)),
            _ => marks::describe(document, marks::starting_in(document, block, &bytes), footnotes),
        };
        digest = digest.and(frames.get(block).digest).and(Digest::of([&*composed_text(&seen)]));
        words.push_str(&seen);
    }
    if let Stretch::Blocks(blocks) = stretch {
        digest = each(blocks.clone())
            .filter_map(|block| drawing::layout(document, block))
            .fold(digest, Digest::and);
    }
    Rest { digest, words }
}
