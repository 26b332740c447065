//! The names by which an annotation can point at a section.

use std::ops::Range;

use foldhash::HashMap;
use slug::slugify;

use crate::markup::SectionIndex;
use crate::sources::standard::StandardDocument;

/// Every name of every section of a document, in lower case.
#[derive(Default)]
pub(super) struct SectionNames {
    usual: HashMap<String, SectionIndex>,
    /// Duvet's slugs leave out the code with which a heading opens, so one may be another section's usual name.
    without_code: HashMap<String, SectionIndex>,
}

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
        for (slug, index) in slugs(document, |line| line) {
            names.add(&slug, index);
        }
        names.without_code = slugs(document, after_opening_code).collect();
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
        // Where markup makes GitHub's anchor differ, it comes last, and so takes no name from another section.
        for (index, section) in sections() {
            section.anchors().for_each(|anchor| names.add(anchor, index));
        }
        names
    }

    /// The sections that it may mean, the likelier first.
    pub fn get(&self, name: &str) -> impl Iterator<Item = SectionIndex> {
        let name = name.to_lowercase();
        let usual = self.usual.get(&name).copied();
        usual.into_iter().chain(self.without_code.get(&name).copied().filter(|other| Some(*other) != usual))
    }

    fn add(&mut self, name: &str, section: SectionIndex) {
        self.usual.entry(name.to_lowercase()).or_insert(section);
    }
}

/// The slug of a part of each heading's line. One that repeats gets a number.
fn slugs(
    document: &StandardDocument,
    part: fn(&str) -> &str,
) -> impl Iterator<Item = (String, SectionIndex)> {
    let mut repeats = HashMap::<String, usize>::default();
    document.content.sections.iter_enumerated().map(move |(index, section)| {
        let slug = slugify(part(&document.source.text()[document.source.line_span(section.start)]));
        let seen = repeats.entry(slug.clone()).and_modify(|seen| *seen += 1).or_default();
        (if *seen == 0 { slug } else { format!("{slug}-{seen}") }, index)
    })
}

/// A heading that is nothing but code keeps it.
fn after_opening_code(line: &str) -> &str {
    let code = line.trim_start_matches(['#', ' ', '*', '_', '[']).strip_prefix('`');
    let rest = code.and_then(|code| code.trim_start_matches('`').split_once('`')).map(|(_, rest)| rest);
    rest.filter(|rest| rest.contains(char::is_alphanumeric)).unwrap_or(line)
}

/// A section's source. Without a section, it is the whole document.
pub(super) fn extent(document: &StandardDocument, section: Option<SectionIndex>) -> Range<usize> {
    let end = document.source.text().len();
    let Some(position) = section.map(usize::from) else { return 0..end };
    let start_of =
        |position: usize| document.content.sections.raw.get(position).map_or(end, |section| section.start);
    start_of(position)..start_of(position + 1)
}
