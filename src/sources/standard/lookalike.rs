//! What a reader takes for a keyword, but the raw scan does not.

use super::scan;
use super::tokens::ProseToken;
use crate::base::finding::{Code, Finding};
use crate::config::Keywords;
use crate::markup::Document;

/// `known` are the tokens that the raw scan did find, in the order of the plain text.
pub fn findings(document: &Document, known: &[ProseToken<'_>], keywords: &Keywords) -> Vec<Finding> {
    let mut findings = Vec::new();
    let whole = document.text.span();
    let seen = scan::scan(document.text.as_str(), keywords);
    let place = |span| document.source.place(document.source_of(span));
    for occurrence in seen.occurrences {
        let span = whole.part(occurrence.span());
        let is_known = known.binary_search_by_key(&span.start, |token| token.span.start).is_ok();
        if !is_known && !document.is_in_code_span(span.start) {
            let message = format!("this reads as `{}`, but is not written so", occurrence.keyword.word);
            findings.push(Finding::new(Code::DisguisedKeyword, place(span), message));
        }
    }
    for bytes in seen.run_together {
        let span = whole.part(bytes);
        if !document.is_in_code_span(span.start) {
            let message = format!("`{}` is no keyword, so this rule is not tracked", &document.text[span]);
            let finding = Finding::new(Code::AmbiguousKeyword, place(span), message);
            findings.push(finding.help("write the keyword and NOT as two words"));
        }
    }
    findings
}
