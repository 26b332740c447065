//! Each clause's label: the name that the standard itself gives to the rule.

use foldhash::HashSet;

use super::{Clause, StandardDocument, Standards};
use crate::base::index::{TiSlice, each};
use crate::base::{DocumentIndex, Label};
use crate::config::Pattern;
use crate::markup::labels_in;

impl Standards {
    /// Labels the clauses of one standard, which is made of the documents from `first` on.
    pub fn add_labels(&mut self, first: DocumentIndex, pattern: &Pattern) {
        let documents = &self.documents[first..];
        let of_headings = labels_of_headings(documents);
        for document in documents {
            for index in each(document.clauses.clone()) {
                let keyword = self.keywords_of(index).next().map(|token| token.offset);
                self.clauses[index].label =
                    label(&self.clauses[index], keyword, document, pattern, &of_headings);
            }
        }
    }
}

fn labels_of_headings(documents: &TiSlice<DocumentIndex, StandardDocument>) -> HashSet<&str> {
    let sections = documents.iter().flat_map(|document| &document.content.sections);
    sections.filter_map(|section| section.label.as_ref()).map(Label::as_str).collect()
}

fn label(
    clause: &Clause,
    keyword: Option<usize>,
    document: &StandardDocument,
    pattern: &Pattern,
    of_headings: &HashSet<&str>,
) -> Option<Label> {
    let found_in = |text| labels_in(text, pattern).map(|(_, label)| label);
    let wording = [&clause.wording.text].into_iter().chain(clause.wording.context.iter().rev());
    // In a sentence, the label of a heading only refers to that section.
    let in_wording = wording.flat_map(|text| found_in(text)).filter(|label| !of_headings.contains(label));
    let in_ids = document.content.ids_at(keyword.unwrap_or(clause.span.start)).flat_map(found_in);
    let in_headings = clause.section.lineage().flat_map(|section| {
        let in_anchor = section.explicit_anchor.as_deref().into_iter().flat_map(found_in);
        section.label.as_ref().map(Label::as_str).into_iter().chain(in_anchor)
    });
    in_wording.chain(in_ids).chain(in_headings).next().map(Label::from)
}
