//! The sections that a document calls informative.

use std::ops::Range;

use crate::markup::{BlockIndex, BlockKind, Document};

/// How a section's first paragraph says so, in lower case.
const SUBJECTS: [&str; 5] =
    ["this section is ", "this appendix is ", "this annex is ", "this chapter is ", "this clause is "];
const WORDS: [&str; 3] = ["non-normative", "not normative", "informative"];

/// The marked stretches and the informative sections with their subsections, in order and apart.
/// `headings` are where those start that are marked themselves, in order.
pub(super) fn stretches(
    document: &Document,
    mut marked: Vec<Range<usize>>,
    headings: &[usize],
) -> Vec<Range<usize>> {
    let mut open: Option<(usize, usize)> = None;
    for (index, block) in document.blocks.iter_enumerated() {
        let BlockKind::Heading { section, .. } = block.kind else { continue };
        let section = &document.sections[section];
        if let Some((start, _)) = open.take_if(|(_, depth)| section.depth <= *depth) {
            marked.push(start..section.start);
        }
        let is_informative = headings.binary_search(&section.start).is_ok()
            || is_titled_so(&section.heading)
            || says_so(document, index.next());
        if open.is_none() && is_informative {
            open = Some((section.start, section.depth));
        }
    }
    marked.extend(open.map(|(start, _)| start..document.source.text().len()));
    marked.sort_by_key(|stretch| stretch.start);
    marked.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    marked
}

/// "Annex B (informative)"
fn is_titled_so(heading: &str) -> bool {
    let mut in_brackets = heading.split('(').skip(1).filter_map(|rest| rest.split_once(')'));
    in_brackets.any(|(inner, _)| WORDS.iter().any(|word| inner.eq_ignore_ascii_case(word)))
}

/// Only a paragraph that says nothing else counts, since one that goes on may name exceptions.
fn says_so(document: &Document, block: BlockIndex) -> bool {
    if document.blocks.get(block).is_none_or(|block| block.kind != BlockKind::Paragraph) {
        return false;
    }
    let sentence = document.text_of(block).trim_end_matches('.');
    SUBJECTS.iter().any(|subject| {
        sentence.split_at_checked(subject.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(subject) && WORDS.iter().any(|word| rest.eq_ignore_ascii_case(word))
        })
    })
}
