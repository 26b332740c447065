//! A text that indexes itself once it has been searched often enough to pay for that.
//!
//! An index lists where each window (each run of so many bytes) of the text starts. A needle can only stand
//! where its rarest window does. Wide windows are rare even in a repetitive text, but do not fit in a short
//! needle, so there is an index for each of a few widths.

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::fast::FixedState;
use memchr::memmem;

/// Its answers are the same with an index and without.
pub struct IndexedText {
    text: String,
    /// One for each of `WIDTHS`.
    indexes: [LazyIndex; WIDTHS.len()],
}

/// Building an index costs about as much as this many scans of the text.
pub const SCANS_BEFORE_INDEX: usize = 128;
const WIDTHS: [usize; 7] = [1, 2, 4, 8, 16, 32, 64];
/// Fewer buckets save memory, and give a search more places to rule out.
const WINDOWS_TO_A_BUCKET: usize = 4;
/// Comparing the needle at each listed place may read the text this many times over. Beyond that, as in
/// `aaaa…`, a scan is quicker.
const MOST_READINGS: usize = 16;

#[derive(Default)]
struct LazyIndex {
    searches: AtomicUsize,
    index: OnceLock<Index>,
}

/// The offsets of all windows of one width, grouped into buckets by a hash of their bytes.
struct Index {
    width: usize,
    /// Ascending within each bucket.
    offsets: Vec<u32>,
    /// Where each bucket starts in `offsets`, and then where the last one ends.
    bounds: Vec<u32>,
}

/// The places where a needle may stand.
struct Candidates<'a> {
    /// The offsets in the text of one window of the needle, and of others with its hash.
    offsets: &'a [u32],
    /// That window's offset in the needle.
    lead: usize,
}

impl IndexedText {
    pub fn new(text: String) -> Self {
        Self { text, indexes: Default::default() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where the needle starts, from left to right and without overlaps.
    pub fn occurrences<'a>(&'a self, needle: &'a str) -> Box<dyn Iterator<Item = usize> + 'a> {
        let text = self.text.as_bytes();
        let needle = needle.as_bytes();
        if let Some(index) = self.index_for(needle)
            && let Some(candidates) = index.candidates(needle)
            && candidates.offsets.len().saturating_mul(needle.len()) / MOST_READINGS <= text.len()
        {
            return Box::new(candidates.confirmed(text, needle));
        }
        Box::new(memmem::find_iter(text, needle))
    }

    /// Counts one more search, and gives the widest index that fits the needle if that has paid for itself.
    fn index_for(&self, needle: &[u8]) -> Option<&Index> {
        let (width, lazy) =
            WIDTHS.into_iter().zip(&self.indexes).rfind(|(width, _)| *width <= needle.len())?;
        let searches = lazy.searches.fetch_add(1, Ordering::Relaxed);
        let offsets_fit = u32::try_from(self.text.len()).is_ok();
        if searches < SCANS_BEFORE_INDEX || !offsets_fit {
            return None;
        }
        Some(lazy.index.get_or_init(|| Index::new(self.text.as_bytes(), width)))
    }
}

impl Index {
    /// A counting sort of the offsets by bucket.
    fn new(text: &[u8], width: usize) -> Self {
        let buckets = text.len() / WINDOWS_TO_A_BUCKET + 1;
        let mut bounds = vec![0_u32; buckets + 1];
        for window in text.windows(width) {
            bounds[bucket_of(window, buckets)] += 1;
        }
        let mut total = 0;
        for bound in &mut bounds {
            total += *bound;
            *bound = total;
        }
        // Each bucket is filled from its end, which leaves its bound at its start.
        let mut offsets = vec![0; total as usize];
        for (offset, window) in (0..total).zip(text.windows(width)).rev() {
            let bound = &mut bounds[bucket_of(window, buckets)];
            *bound -= 1;
            offsets[*bound as usize] = offset;
        }
        Self { width, offsets, bounds }
    }

    fn candidates(&self, needle: &[u8]) -> Option<Candidates<'_>> {
        let by_window = needle.windows(self.width).enumerate().map(|(lead, window)| {
            let bucket = bucket_of(window, self.bounds.len() - 1);
            let offsets = &self.offsets[self.bounds[bucket] as usize..self.bounds[bucket + 1] as usize];
            Candidates { offsets, lead }
        });
        by_window.min_by_key(|candidates| candidates.offsets.len())
    }
}

impl<'a> Candidates<'a> {
    fn confirmed(self, text: &'a [u8], needle: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        let mut end_of_previous = 0;
        self.offsets.iter().filter_map(move |offset| {
            let start = (*offset as usize).checked_sub(self.lead)?;
            if start < end_of_previous || !text[start..].starts_with(needle) {
                return None;
            }
            end_of_previous = start + needle.len();
            Some(start)
        })
    }
}

fn bucket_of(window: &[u8], buckets: usize) -> usize {
    FixedState::default().hash_one(window) as usize % buckets
}
