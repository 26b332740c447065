//! Where in the standards the words of a quote stand.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::address;
use super::search::{Fit, Squeezed};
use super::sections::{self, SectionNames};
use crate::base::index::TiVec;
use crate::markup::SectionIndex;
use crate::sources::evidence::Quote;
use crate::sources::standard::{StandardDocument, Standards};

/// Looks up many quotes, from any number of threads, and prepares each document and section once.
pub struct Locator<'a> {
    /// By [`address`]. A document comes before the files that it includes, which may share its url.
    documents: HashMap<String, Vec<Arc<Searchable<'a>>>>,
}

pub enum Location<'a> {
    UnknownDocument,
    /// None of these documents, which share one address, has a section of this name.
    UnknownSection(&'a str, Vec<&'a StandardDocument>),
    /// The annotation names a section, and quotes nothing of it.
    NoWords,
    /// The words are not in this span, which is the likeliest of the sections that the name may mean.
    NotIn(&'a StandardDocument, Range<usize>),
    At(&'a StandardDocument, Range<usize>, Fit),
}

struct Searchable<'a> {
    document: &'a StandardDocument,
    names: OnceLock<SectionNames>,
    whole: Prepared,
    sections: TiVec<SectionIndex, Prepared>,
}

/// Boxed, since most sections are never searched.
#[derive(Default)]
struct Prepared {
    written: OnceLock<Box<Squeezed>>,
    shown: OnceLock<Box<Squeezed>>,
}

impl<'a> Locator<'a> {
    pub fn new(standards: &'a Standards) -> Self {
        let mut documents = HashMap::<String, Vec<_>>::default();
        for document in standards.untracked.iter().chain(&standards.documents) {
            let searchable = Arc::new(Searchable::new(document));
            documents.insert(address(document.source.path().as_str()), vec![Arc::clone(&searchable)]);
            if let Some(url) = &document.url {
                let sharing = documents.entry(address(url)).or_default();
                if !document.is_included {
                    sharing.clear();
                }
                sharing.push(searchable);
            }
        }
        Self { documents }
    }

    pub fn locate(&self, quote: &'a Quote) -> Location<'a> {
        let Some(sharing) = self.documents.get(&address(&quote.document)) else {
            return Location::UnknownDocument;
        };
        let name = quote.section.as_deref();
        let mut passages = Vec::new();
        for searchable in sharing {
            passages.extend(searchable.passages(name).into_iter().map(|section| (searchable, section)));
        }
        let Some((likeliest, its_section)) = passages.first() else {
            let documents = sharing.iter().map(|searchable| searchable.document).collect();
            return Location::UnknownSection(name.unwrap_or_default(), documents);
        };
        if quote.words.trim().is_empty() {
            return Location::NoWords;
        }
        let found = passages.iter().find_map(|(searchable, section)| {
            let (span, fit) = searchable.find(*section, &quote.words)?;
            Some(Location::At(searchable.document, span, fit))
        });
        let document = likeliest.document;
        found.unwrap_or_else(|| Location::NotIn(document, sections::extent(document, *its_section)))
    }
}

impl<'a> Searchable<'a> {
    fn new(document: &'a StandardDocument) -> Self {
        let sections = document.content.sections.iter().map(|_| Prepared::default()).collect();
        Self { document, names: OnceLock::new(), whole: Prepared::default(), sections }
    }

    /// The sections that a name may mean, the likeliest first. Without a name, the document whole.
    fn passages(&self, name: Option<&str>) -> Vec<Option<SectionIndex>> {
        match name {
            Some(name) => {
                self.names.get_or_init(|| SectionNames::of(self.document)).get(name).map(Some).collect()
            }
            None => vec![None],
        }
    }

    /// Nobody reads a markup language as it is written, so a quote of one may also be of what it shows.
    fn find(&self, section: Option<SectionIndex>, words: &str) -> Option<(Range<usize>, Fit)> {
        let StandardDocument { source, content, .. } = self.document;
        let prepared = section.map_or(&self.whole, |section| &self.sections[section]);
        let extent = || sections::extent(self.document, section);
        if content.syntax.is_markup_language() {
            let shown = prepared.shown.get_or_init(|| Squeezed::as_shown(content, extent()).into());
            if let Some(found @ (_, Fit::Exact | Fit::Twice(_))) = shown.find(words) {
                return Some(found);
            }
        }
        prepared
            .written
            .get_or_init(|| Squeezed::new(source.text(), extent(), &content.furniture).into())
            .find(words)
    }
}
