//! How much memory a text will take once it is parsed, which is judged before it is.

use std::sync::Arc;

use crate::base::finding::{Place, Refusal, Result, Source};

/// In bytes.
const TEXT_LIMIT: usize = 32 << 20;
/// Each may open a block, a line or a value, which takes a hundred times its size.
const SIGN_LIMIT: usize = 3_000_000;

/// Of several documents together.
#[derive(Default)]
pub struct Bulk {
    bytes: usize,
    /// Each byte of the `uncounted` is taken for one, so most projects are never counted.
    signs: usize,
    uncounted: Vec<Arc<Source>>,
}

impl Bulk {
    pub fn add(&mut self, source: &Arc<Source>) -> Result<()> {
        self.bytes += source.text().len();
        self.signs += source.text().len();
        self.uncounted.push(Arc::clone(source));
        while self.bytes <= TEXT_LIMIT
            && self.signs > SIGN_LIMIT
            && let Some(source) = self.uncounted.pop()
        {
            self.signs -= source.text().len() - signs_in(source.text());
        }
        let Some(limit) = limit_passed(self.bytes, || self.signs) else { return Ok(()) };
        let message = format!("with `{}`, the documents pass the limit of {limit}", source.path());
        let help = "leave some out with `skip`, or divide them among several projects";
        Err(Refusal::at(Place::File(source.path().clone()), message, help))
    }

    /// The same limits for a file on its own, such as code or TOML.
    pub fn admit(source: &Source) -> Result<()> {
        let Some(limit) = Self::passed_by(source.text()) else { return Ok(()) };
        let message = format!("`{}` passes the limit of {limit}", source.path());
        let help = "split it into smaller files or, if a glob has found it, name it in `skip`";
        Err(Refusal::at(Place::File(source.path().clone()), message, help))
    }

    /// The limit that this text passes on its own, if any.
    pub fn passed_by(text: &str) -> Option<String> {
        limit_passed(text.len(), || signs_in(text))
    }
}

fn limit_passed(bytes: usize, signs: impl FnOnce() -> usize) -> Option<String> {
    if bytes > TEXT_LIMIT {
        return Some(format!("{} MiB of text", TEXT_LIMIT >> 20));
    }
    (bytes > SIGN_LIMIT && signs() > SIGN_LIMIT)
        .then(|| format!("{SIGN_LIMIT} line breaks and signs of punctuation"))
}

/// ASCII's punctuation and controls. A row of dashes, full stops, equals signs or spaces counts once.
fn signs_in(text: &str) -> usize {
    // Without a branch, and with sums that fit a byte, so that it vectorises.
    let is_sign = |((first, second), third): ((&u8, &u8), &u8)| {
        let is_in_word =
            (third.to_ascii_lowercase().wrapping_sub(b'a') < 26) | third.is_ascii_digit() | !third.is_ascii();
        let is_in_row = (second == third) & ((*third == b'-') | (*third == b'.') | (*third == b'='));
        let is_lone_space = (*third == b' ') & ((*second != b' ') | (*first == b' '));
        u8::from(!(is_in_word | is_in_row | is_lone_space))
    };
    let chunks = |skipped: usize| text.as_bytes().get(skipped..).unwrap_or_default().chunks(128);
    let count =
        |((a, b), c): ((&[u8], &[u8]), &[u8])| usize::from(a.iter().zip(b).zip(c).map(is_sign).sum::<u8>());
    chunks(0).zip(chunks(1)).zip(chunks(2)).map(count).sum()
}
