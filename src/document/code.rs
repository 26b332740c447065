//! Blocks of code.

use std::ops::Range;

use super::Document;
use crate::index::index_type;

index_type! {
    /// A code block's position among those of its document.
    CodeIndex
}

pub struct Code {
    pub form: CodeForm,
    /// The source between its fences or tags, with the markers of any list or quote around it.
    pub inner_source: Range<usize>,
    /// Its content, if that is not the inner source as it stands.
    cleaned: Option<Box<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CodeForm {
    Fenced {
        /// What follows the opening fence, such as `rust,ignore`.
        info: Box<str>,
    },
    Indented,
    /// HTML's `<pre>`.
    Preformatted,
}

impl Code {
    pub(super) fn new(form: CodeForm, inner_source: Range<usize>, content: &str, source: &str) -> Self {
        let is_as_written = source.get(inner_source.clone()) == Some(content);
        let cleaned = if is_as_written { None } else { Some(content.into()) };
        Self { form, inner_source, cleaned }
    }

    /// The first word of a fence's info string.
    #[expect(dead_code, reason = "no reader asks for it")]
    pub fn language(&self) -> Option<&str> {
        let CodeForm::Fenced { info } = &self.form else { return None };
        info.split([' ', ',']).next().filter(|word| !word.is_empty())
    }
}

impl Document {
    /// The code as a reader would copy it, without the indentation and markers of the blocks around it.
    #[cfg_attr(not(test), expect(dead_code, reason = "only tests call it"))]
    pub fn code_content(&self, code: CodeIndex) -> &str {
        let code = &self.code_blocks[code];
        match &code.cleaned {
            Some(content) => content,
            None => &self.source.text()[code.inner_source.clone()],
        }
    }
}
