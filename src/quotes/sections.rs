//! The names by which an annotation can point at a section.

use std::ops::Range;

use foldhash::HashMap;
use slug::slugify;

use crate::document::SectionIndex;
use crate::standard::StandardDocument;

/// Every name of every section of a document, in lower case.
#[derive(Default)]
pub(super) struct SectionNames(HashMap<String, SectionIndex>);

impl SectionNames {
    /// A name that fits two sections goes to the first. Anchors come first of all, since they are unique.
    pub fn of(document: &StandardDocument) -> Self {
        let sections = || document.content.sections.iter_enumerated();
        let mut names = Self::default();
        for (index, section) in sections() {
            if let Some(explicit) = &section.explicit_anchor {
                names.add(explicit, index);
            }
            names.add(&section.plain_anchor, index);
        }
        // Duvet makes its slug of the heading's source, links and tags included.
        let mut repeats = HashMap::<String, usize>::default();
        for (index, section) in sections() {
            let slug = slugify(&document.source.text()[document.source.line_span(section.start)]);
            let earlier = repeats.entry(slug.clone()).or_default();
            names.add(&if *earlier == 0 { slug } else { format!("{slug}-{earlier}") }, index);
            *earlier += 1;
        }
        for (index, section) in sections() {
            let Some(number) = section.own_number().and_then(|number| number.rsplit(' ').next()) else {
                continue;
            };
            for prefix in ["", "section-", "appendix-"] {
                names.add(&format!("{prefix}{number}"), index);
            }
        }
        for (index, section) in sections() {
            names.add(&slugify(&*section.heading), index);
            names.add(&format!("name-{}", slugify(&*section.title)), index);
        }
        // Where markup makes GitHub's anchor differ, it takes no name that cites another section in format 1.
        for (index, section) in sections() {
            section.anchors().for_each(|anchor| names.add(anchor, index));
        }
        names
    }

    pub fn get(&self, name: &str) -> Option<SectionIndex> {
        self.0.get(&name.to_lowercase()).copied()
    }

    fn add(&mut self, name: &str, section: SectionIndex) {
        self.0.entry(name.to_lowercase()).or_insert(section);
    }
}

/// A section's source. Without a section, it is the whole document.
pub(super) fn extent(document: &StandardDocument, section: Option<SectionIndex>) -> Range<usize> {
    let end = document.source.text().len();
    let Some(position) = section.map(usize::from) else { return 0..end };
    let start_of =
        |position: usize| document.content.sections.raw.get(position).map_or(end, |section| section.start);
    start_of(position)..start_of(position + 1)
}
