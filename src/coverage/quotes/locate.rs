//! Where in the standards the words of a quote stand.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use slug::slugify;

use super::address;
use super::search::{Fit, Squeezed};
use crate::base::index::TiVec;
use crate::base::parallel::Cores;
use crate::base::text::line_at;
use crate::markup::{Section, SectionIndex};
use crate::sources::evidence::Quote;
use crate::sources::standard::{StandardDocument, Standards};

/// Looks up many quotes, from any number of threads, and prepares each document and section once.
pub struct Locator<'a> {
    /// By [`address`]. A document comes before the files that it includes, which may share its url.
    documents: HashMap<String, Vec<Arc<Searchable<'a>>>>,
    known: HashMap<QuoteKey<'a>, Location<'a>>,
}

/// Its document, its section and its words.
type QuoteKey<'a> = (&'a str, Option<&'a str>, &'a str);

#[derive(Clone)]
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
    anchors: OnceLock<SectionNames>,
    /// Slugs are slow to make, and most quotes name an anchor.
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
                if document.included_at.is_empty() {
                    sharing.clear();
                }
                sharing.push(searchable);
            }
        }
        Self { documents, known: HashMap::default() }
    }

    /// Seeks these side by side. The code and the tests of a rule mostly quote the same words, which are sought once.
    pub fn having_sought(self, quotes: impl Iterator<Item = &'a Quote>, cores: Cores) -> Self {
        let mut seen = HashSet::default();
        let distinct = Vec::from_iter(quotes.filter(|quote| seen.insert(key(quote))));
        let known = cores.map(&distinct, |quote| (key(quote), self.locate(quote))).into_iter().collect();
        Self { known, ..self }
    }

    pub fn locate(&self, quote: &'a Quote) -> Location<'a> {
        let known = self.known.get(&key(quote)).cloned();
        known.unwrap_or_else(|| self.locate_in(quote.section.as_deref(), quote))
    }

    /// Without a `name`, in all of the quote's document.
    pub fn locate_in(&self, name: Option<&'a str>, quote: &'a Quote) -> Location<'a> {
        let Some(sharing) = self.documents.get(&address(&quote.document)) else {
            return Location::UnknownDocument;
        };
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
        let mut found = None;
        for (searchable, section) in &passages {
            match searchable.find(*section, &quote.words) {
                // A later section may have the very words.
                Some((span, fit @ Fit::OneCharacterOff(..))) => {
                    found = found.or(Some(Location::At(searchable.document, span, fit)));
                }
                Some((span, fit)) => return Location::At(searchable.document, span, fit),
                None => {}
            }
        }
        let document = likeliest.document;
        found.unwrap_or_else(|| Location::NotIn(document, extent(document, *its_section)))
    }
}

fn key(quote: &Quote) -> QuoteKey<'_> {
    (&quote.document, quote.section.as_deref(), &quote.words)
}

impl<'a> Searchable<'a> {
    fn new(document: &'a StandardDocument) -> Self {
        let sections = document.content.sections.iter().map(|_| Prepared::default()).collect();
        Self {
            document,
            anchors: OnceLock::new(),
            names: OnceLock::new(),
            whole: Prepared::default(),
            sections,
        }
    }

    /// The sections that a name may mean, the likeliest first. Without a name, the document whole.
    fn passages(&self, name: Option<&str>) -> Vec<Option<SectionIndex>> {
        let Some(name) = name else { return vec![None] };
        let anchors = self.anchors.get_or_init(|| SectionNames::of_anchors(self.document));
        let names = if anchors.usual.contains_key(&name.to_lowercase()) {
            anchors
        } else {
            self.names.get_or_init(|| SectionNames::of(self.document))
        };
        names.get(name).map(Some).collect()
    }

    /// Nobody reads a markup language as it is written, so a quote of one may also be of what it shows.
    fn find(&self, section: Option<SectionIndex>, words: &str) -> Option<(Range<usize>, Fit)> {
        let StandardDocument { source, content, .. } = self.document;
        let prepared = section.map_or(&self.whole, |section| &self.sections[section]);
        let extent = || extent(self.document, section);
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

// The names by which an annotation can point at a section.

/// Every name of every section of a document, in lower case.
#[derive(Default)]
pub(super) struct SectionNames {
    usual: HashMap<String, Vec<SectionIndex>>,
    /// Duvet's slugs leave out the code with which a heading opens, so one may be another section's usual name.
    without_code: HashMap<String, SectionIndex>,
}

impl SectionNames {
    /// A name may fit several sections, as in a BCP that joins RFCs. Anchors come first, since they mostly fit one.
    fn of_anchors(document: &StandardDocument) -> Self {
        let sections = || document.content.sections.iter_enumerated();
        let mut names = Self::default();
        for (index, section) in sections() {
            if let Some(explicit) = &section.explicit_anchor {
                names.add(explicit, index);
            }
            names.add(&section.plain_anchor, index);
        }
        if sections().any(|(_, section)| heading_line(document, section).contains('`')) {
            names.without_code = slugs(document, after_opening_code).collect();
        }
        for (index, section) in sections() {
            let Some(number) = section.bare_number() else {
                continue;
            };
            for prefix in ["", "section-", "appendix-"] {
                names.add_number(&[prefix, number].concat(), index);
            }
        }
        names
    }

    pub fn of(document: &StandardDocument) -> Self {
        let sections = || document.content.sections.iter_enumerated();
        let mut names = Self::of_anchors(document);
        // Duvet makes its slug of the heading's source, links and tags included.
        for (slug, index) in slugs(document, |line| line) {
            names.add(&slug, index);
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
        let usual = self.usual.get(&name).map_or(&[][..], Vec::as_slice);
        usual.iter().chain(self.without_code.get(&name).filter(|other| !usual.contains(other))).copied()
    }

    fn add(&mut self, name: &str, section: SectionIndex) {
        self.usual.entry(name.to_lowercase()).or_insert_with(|| vec![section]);
    }

    /// A number names each section that has it.
    fn add_number(&mut self, name: &str, section: SectionIndex) {
        let sections = self.usual.entry(name.to_lowercase()).or_default();
        if sections.first() != Some(&section) {
            sections.push(section);
        }
    }
}

/// The slug of a part of each heading's line. One that repeats gets a number.
fn slugs(
    document: &StandardDocument,
    part: fn(&str) -> &str,
) -> impl Iterator<Item = (String, SectionIndex)> {
    let mut repeats = HashMap::<String, usize>::default();
    document.content.sections.iter_enumerated().map(move |(index, section)| {
        let slug = slugify(part(heading_line(document, section)));
        let seen = repeats.entry(slug.clone()).and_modify(|seen| *seen += 1).or_default();
        (if *seen == 0 { slug } else { format!("{slug}-{seen}") }, index)
    })
}

fn heading_line<'a>(document: &'a StandardDocument, section: &Section) -> &'a str {
    line_at(document.source.text(), section.start)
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
