//! How much memory some documents will take once they are read, which is judged before they are.

use std::sync::Arc;

use crate::base::finding::{Place, Refusal, Result, Source};

/// In bytes.
const TEXT_LIMIT: usize = 32 << 20;
/// Each may open a block or a mark, which takes a hundred times its size.
const SIGN_LIMIT: usize = 3_000_000;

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
        self.uncounted.push(Arc::clone(source));
        self.signs += source.text().len();
        while self.bytes <= TEXT_LIMIT
            && self.signs > SIGN_LIMIT
            && let Some(source) = self.uncounted.pop()
        {
            self.signs -= source.text().len() - signs_in(source.text());
        }
        let limit = match self {
            Self { bytes, .. } if *bytes > TEXT_LIMIT => format!("{} MiB of text", TEXT_LIMIT >> 20),
            Self { signs, .. } if *signs > SIGN_LIMIT => {
                format!("{SIGN_LIMIT} line breaks and signs of markup")
            }
            _ => return Ok(()),
        };
        let message = format!("with `{}`, the documents pass the limit of {limit}", source.path());
        let help = "leave some out with `skip`, or divide them among several projects";
        Err(Refusal::at(Place::File(source.path().clone()), message, help))
    }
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
