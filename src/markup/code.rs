//! Blocks of code.

use std::ops::Range;

use super::Document;
use crate::base::index::index_type;

index_type! {
    /// A code block's position among those of its document.
    CodeIndex
}

pub struct Code {
    /// The source between its fences or tags, with the markers of any list or quote around it.
    pub inner_source: Range<usize>,
    /// Its content, if that is not the inner source as it stands.
    cleaned: Option<Box<str>>,
}

impl Code {
    pub(super) fn new(inner_source: Range<usize>, content: &str, source: &str) -> Self {
        let is_as_written = source.get(inner_source.clone()) == Some(content);
        let cleaned = if is_as_written { None } else { Some(content.into()) };
        Self { inner_source, cleaned }
    }
}

impl Document {
    /// The code as a reader would copy it, without the indentation and markers of the blocks around it.
    pub fn code_content(&self, code: CodeIndex) -> &str {
        let code = &self.code_blocks[code];
        match &code.cleaned {
            Some(content) => content,
            None => &self.source.text()[code.inner_source.clone()],
        }
    }
}
