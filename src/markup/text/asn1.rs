//! ASN.1, which RFCs set at the margin, where otherwise only headings stand.

use std::ops::Range;

use super::pages::{Layout, TextLine};
use crate::base::text::is_within;

const ASSIGNMENT: &str = "::=";

/// The ASN.1 of one document.
pub(super) struct Asn1 {
    layout: Layout,
    /// The source from each `BEGIN` to its `END`, in order.
    modules: Vec<Range<usize>>,
}

impl Asn1 {
    pub fn of(lines: &[TextLine<'_>], layout: Layout) -> Self {
        let mut modules = Vec::new();
        let mut begun = None;
        for line in lines {
            if begins_module(line.text) {
                begun = Some(line.start);
            } else if ends_module(line.text)
                && let Some(start) = begun.take()
            {
                modules.push(start..line.source().end);
            }
        }
        Self { layout, modules }
    }

    /// Whether these lines start with ASN.1 that stands to the left of the body.
    pub fn is_at(&self, lines: &[TextLine<'_>]) -> bool {
        let [first, rest @ ..] = lines else { return false };
        if self.layout == Layout::Flush || first.indent > 0 {
            return false;
        }
        let is_being_defined = rest.first().is_some_and(|next| continues_definition(first.text, next.text));
        has_its_signs(first.text) || is_being_defined || is_within(&self.modules, first.start)
    }
}

fn begins_module(text: &str) -> bool {
    matches!(text, "BEGIN" | "<CODE BEGINS>") || (text.ends_with(" BEGIN") && text.contains(ASSIGNMENT))
}

fn ends_module(text: &str) -> bool {
    matches!(text, "END" | "<CODE ENDS>")
}

fn has_its_signs(text: &str) -> bool {
    text.starts_with("--")
        || text.contains(ASSIGNMENT)
        || text.ends_with(['{', '}'])
        || begins_module(text)
        || ends_module(text)
}

/// A name can have a line to itself, above its value or its module's identifier.
fn continues_definition(name: &str, next: &str) -> bool {
    let opens_module = next.starts_with("{ ") || next.starts_with("DEFINITIONS ");
    next.starts_with(ASSIGNMENT) || (opens_module && !name.contains(' '))
}
