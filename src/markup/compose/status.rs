//! The parts of a document that it calls informative. Where parts nest, the innermost that says anything decides.

use std::cmp::Reverse;
use std::ops::Range;

use crate::markup::{BlockIndex, BlockKind, Document, Status};

/// How a section's first paragraph names it, in lower case.
const SUBJECTS: [&str; 5] =
    ["this section is ", "this appendix is ", "this annex is ", "this chapter is ", "this clause is "];
const WORDS: [(&str, Status); 4] = [
    ("non-normative", Status::Informative),
    ("not normative", Status::Informative),
    ("informative", Status::Informative),
    ("normative", Status::Normative),
];

#[derive(Default)]
pub(super) struct Statuses {
    /// The source of each element that has one.
    pub of_elements: Vec<(Range<usize>, Status)>,
    /// In order.
    headings: Vec<Heading>,
    /// The positions of those whose element is still open, in order.
    unended: Vec<usize>,
}

/// A heading whose title or first paragraph may give its section a status.
struct Heading {
    start: usize,
    status: Option<Status>,
    /// How many elements are open around it, and how often words had been written by its end.
    depth: usize,
    writings: usize,
    /// Where the element around it ends.
    end: Option<usize>,
}

impl Statuses {
    pub fn add_heading(&mut self, start: usize, status: Option<Status>, depth: usize, writings: usize) {
        self.unended.push(self.headings.len());
        self.headings.push(Heading { start, status, depth, writings, end: None });
    }

    /// An element has ended, and left `depth` open. One that holds a heading alone is only its frame.
    pub fn end_element(&mut self, depth: usize, writings: usize, end: usize) {
        let mut framed = None;
        while let Some(position) = self.unended.pop_if(|position| self.headings[*position].depth > depth) {
            let heading = &mut self.headings[position];
            if heading.writings < writings {
                heading.end = Some(end);
            } else {
                heading.depth = depth;
                framed = Some(position);
            }
        }
        self.unended.extend(framed);
    }

    /// In order and apart. `inherited` is the status of the place that includes the document.
    pub fn informative(self, document: &Document, inherited: Status) -> Vec<Range<usize>> {
        let length = document.source.text().len();
        let mut parts = self.of_sections(document);
        parts.extend(self.of_elements);
        parts.sort_by_key(|(source, status)| (source.start, Reverse(source.end), *status));

        let mut stretches: Vec<Range<usize>> = Vec::new();
        let mut open = vec![(length, inherited)];
        let mut done = 0;
        for (source, status) in parts.into_iter().chain([(length..length, inherited)]) {
            while let Some(&(end, status)) = open.last() {
                let reached = end.min(source.start).max(done);
                if status == Status::Informative && done < reached {
                    let start = stretches.pop_if(|last| last.end == done).map_or(done, |last| last.start);
                    stretches.push(start..reached);
                }
                done = reached;
                if end > source.start {
                    break;
                }
                open.pop();
            }
            open.push((source.end, status));
        }
        stretches
    }

    /// A section ends at the next heading that is not below it, or with its element.
    fn of_sections(&self, document: &Document) -> Vec<(Range<usize>, Status)> {
        let mut parts: Vec<(Range<usize>, Status)> = Vec::new();
        // The depth of each open section, and its position among the parts.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, block) in document.blocks.iter_enumerated() {
            let BlockKind::Heading { section, .. } = block.kind else { continue };
            let section = &document.sections[section];
            while let Some((_, position)) = open.pop_if(|(depth, _)| section.depth <= *depth) {
                parts[position].0.end = parts[position].0.end.min(section.start);
            }
            let Ok(position) = self.headings.binary_search_by_key(&section.start, |heading| heading.start)
            else {
                continue;
            };
            let Heading { status, end, .. } = self.headings[position];
            if let Some(status) =
                status.max(of_title(&section.heading)).max(of_opening(document, index.next()))
            {
                open.push((section.depth, parts.len()));
                parts.push((section.start..end.unwrap_or(document.source.text().len()), status));
            }
        }
        parts
    }
}

fn named(words: &str) -> Option<Status> {
    WORDS.iter().find(|(known, _)| words.eq_ignore_ascii_case(known)).map(|(_, status)| *status)
}

/// "Annex B (informative)"
fn of_title(heading: &str) -> Option<Status> {
    heading.split('(').skip(1).filter_map(|rest| named(rest.split_once(')')?.0)).max()
}

/// Only a paragraph that says nothing else counts, since one that goes on may name exceptions.
fn of_opening(document: &Document, block: BlockIndex) -> Option<Status> {
    document.blocks.get(block).filter(|block| block.kind == BlockKind::Paragraph)?;
    let sentence = document.text_of(block).trim_end_matches('.');
    SUBJECTS.iter().find_map(|subject| {
        let (start, rest) = sentence.split_at_checked(subject.len())?;
        named(rest).filter(|_| start.eq_ignore_ascii_case(subject))
    })
}
