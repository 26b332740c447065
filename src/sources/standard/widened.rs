//! The standards with the sentences that a clause can be demoted to, or promoted from.

use super::Standards;
use crate::base::finding::Result;
use crate::config::StandardConfig;

impl Standards {
    /// The same sources, read again with all of RFC 2119's keywords, in capitals or not. It opens no file.
    pub fn widened(&self) -> Result<Self> {
        let mut widened = Self::default();
        for standard in &self.standards {
            let keywords = standard.settings.keywords.widened().with_lower_case();
            let settings = StandardConfig { keywords, ..StandardConfig::clone(&standard.settings) };
            widened.add(&settings, &standard.parts, &mut Vec::new())?;
        }
        Ok(widened)
    }
}
