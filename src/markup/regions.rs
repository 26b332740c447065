//! Stretches of the source that each have a name, such as an element's id or the condition of a branch.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::Text;

/// In the order in which they start.
#[derive(Default)]
pub struct Regions(Vec<Region>);

struct Region {
    source: Range<usize>,
    name: Text,
    /// The position of the region in which it starts.
    parent: Option<usize>,
}

impl Regions {
    pub(super) fn new(mut named: Vec<(Range<usize>, Text)>) -> Self {
        named.sort_by_key(|(source, _)| (source.start, Reverse(source.end)));
        let mut regions = Self(Vec::with_capacity(named.len()));
        for (source, name) in named {
            let parent = regions.positions_around(source.start).next();
            regions.0.push(Region { source, name, parent });
        }
        regions
    }

    /// The names of those that hold this offset, the innermost first.
    pub fn around(&self, offset: usize) -> impl Iterator<Item = &Text> {
        self.positions_around(offset).map(|position| &self.0[position].name)
    }

    /// Where each starts, and its name.
    pub fn starts(&self) -> impl DoubleEndedIterator<Item = (usize, &Text)> {
        self.0.iter().map(|region| (region.source.start, &region.name))
    }

    fn positions_around(&self, offset: usize) -> impl Iterator<Item = usize> {
        let last_begun = self.0.partition_point(|region| region.source.start <= offset).checked_sub(1);
        std::iter::successors(last_begun, |position| self.0[*position].parent)
            .filter(move |position| offset < self.0[*position].source.end)
    }
}
