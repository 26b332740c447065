//! From the words that an annotation quotes to the clauses that they cover.

#[cfg(feature = "cli")]
pub mod correction;
mod search;
mod sections;

use std::ops::Range;

use foldhash::HashMap;

use self::search::{Fit, Squeezed};
use self::sections::SectionNames;
use crate::document::SectionIndex;
use crate::evidence::Quote;
use crate::finding::{Code, Finding, Fix, Place, Remedy};
use crate::index::each;
use crate::path::FilePath;
use crate::standard::{Placement, Shape, StandardDocument, Standards};
use crate::text::phrase::count;
use crate::text::spelling::Suggester;
use crate::vocabulary::ClauseIndex;

/// A table's row starts before the clauses of its cells, so the search for it starts this many clauses early.
const MOST_CLAUSES_IN_A_ROW: usize = 32;

/// Looks up many quotes, and prepares each document and section once.
pub struct QuoteFinder<'a> {
    standards: &'a Standards,
    /// By [`address`]. A document comes before the files that it includes, which may share its url.
    documents: HashMap<String, Vec<&'a StandardDocument>>,
    section_names: HashMap<&'a FilePath, SectionNames>,
    squeezed: HashMap<(&'a FilePath, Option<SectionIndex>), Squeezed>,
    shown: HashMap<(&'a FilePath, Option<SectionIndex>), Squeezed>,
    /// By [`address`].
    unknown: HashMap<String, UnknownDocument<'a>>,
}

/// A document that is cited, but not configured.
struct UnknownDocument<'a> {
    /// How many others were cited before it.
    order: usize,
    name: &'a str,
    first: &'a Place,
    citations: usize,
}

/// What became of one quote.
#[derive(Default)]
pub struct Covered {
    pub clauses: Vec<ClauseIndex>,
    /// The source of the standard that it stands for. None if an id cites the clause whole.
    pub span: Option<Range<usize>>,
    /// The standard's words, if the quote is one character off.
    pub correct_words: Option<String>,
    pub finding: Option<Finding>,
}

impl<'a> QuoteFinder<'a> {
    pub fn new(standards: &'a Standards) -> Self {
        let mut documents = HashMap::<String, Vec<_>>::default();
        for document in standards.untracked.iter().chain(&standards.documents) {
            documents.insert(address(document.source.path().as_str()), vec![document]);
            if let Some(url) = &document.url {
                let sharing = documents.entry(address(url)).or_default();
                if !document.is_included {
                    sharing.clear();
                }
                sharing.push(document);
            }
        }
        Self {
            standards,
            documents,
            section_names: HashMap::default(),
            squeezed: HashMap::default(),
            shown: HashMap::default(),
            unknown: HashMap::default(),
        }
    }

    /// `place` is that of the annotation.
    pub fn find(&mut self, quote: &'a Quote, place: &'a Place, suggester: &mut Suggester) -> Covered {
        let address = address(&quote.document);
        let Some(documents) = self.documents.get(&address).cloned() else {
            let first = UnknownDocument {
                order: self.unknown.len(),
                name: &quote.document,
                first: place,
                citations: 0,
            };
            self.unknown.entry(address).or_insert(first).citations += 1;
            return Covered::default();
        };
        let passages = self.passages(&documents, quote.section.as_deref());
        if passages.is_empty()
            && let Some(name) = &quote.section
        {
            return Covered::by_nothing(no_such_section(&documents, name, place, suggester));
        }
        if quote.words.trim().is_empty() {
            return Covered::default();
        }
        let found = passages.iter().find_map(|&(document, section)| {
            Some((document, self.find_in(document, section, &quote.words)?))
        });
        let Some((document, (span, fit))) = found else {
            let (document, section) = passages[0];
            let text = &document.source.text()[sections::extent(document, section)];
            return Covered::by_nothing(not_in_section(text, &quote.words, place, suggester));
        };
        let clauses = self.clauses_in(document, span.clone());
        let finding = match &fit {
            Fit::OneCharacterOff(words) => Some(
                Finding::new(Code::InexactQuote, place.clone(), "the quote is one character off")
                    .edit("standard", &quote.words, words)
                    .help(Remedy::offer(
                        "if that changes no meaning, rewrite all such quotes with",
                        Fix::AcceptQuotes,
                    )),
            ),
            // Where both places cite the same, it does not matter which is meant.
            Fit::Twice(again) if self.clauses_in(document, again.clone()) != clauses => {
                let message = "the quoted words stand twice in that section";
                let finding = Finding::new(Code::AmbiguousQuote, place.clone(), message)
                    .note("taken", with_column(&document.source.place(span.clone())));
                Some(finding.note("also", with_column(&document.source.place(again.clone()))))
            }
            Fit::Twice(_) | Fit::Exact => None,
        };
        let correct_words = if let Fit::OneCharacterOff(words) = fit { Some(words) } else { None };
        Covered { clauses, span: Some(span), correct_words, finding }
    }

    /// The sections of these documents that a name may mean, the likeliest first. Without a name, each document whole.
    fn passages(
        &mut self,
        documents: &[&'a StandardDocument],
        name: Option<&str>,
    ) -> Vec<(&'a StandardDocument, Option<SectionIndex>)> {
        let Some(name) = name else { return documents.iter().map(|document| (*document, None)).collect() };
        let mut passages = Vec::new();
        for &document in documents {
            let names = self
                .section_names
                .entry(document.source.path())
                .or_insert_with(|| SectionNames::of(document));
            passages.extend(names.get(name).map(|section| (document, Some(section))));
        }
        passages
    }

    /// Nobody reads a markup language as it is written, so a quote of one may also be of what it shows.
    fn find_in(
        &mut self,
        document: &'a StandardDocument,
        section: Option<SectionIndex>,
        words: &str,
    ) -> Option<(Range<usize>, Fit)> {
        if document.content.syntax.is_markup_language() {
            let shown = self.shown.entry((document.source.path(), section));
            let shown = shown.or_insert_with(|| {
                Squeezed::as_shown(&document.content, sections::extent(document, section))
            });
            if let Some(found @ (_, Fit::Exact | Fit::Twice(_))) = shown.find(words) {
                return Some(found);
            }
        }
        self.squeezed(document, section).find(words)
    }

    fn squeezed(&mut self, document: &'a StandardDocument, section: Option<SectionIndex>) -> &Squeezed {
        self.squeezed.entry((document.source.path(), section)).or_insert_with(|| {
            Squeezed::new(
                document.source.text(),
                sections::extent(document, section),
                &document.content.furniture,
            )
        })
    }

    /// One finding for each document that was cited but is not configured.
    pub fn unknown_documents(self) -> impl Iterator<Item = Finding> {
        let mut unknown: Vec<UnknownDocument<'a>> = self.unknown.into_values().collect();
        unknown.sort_by_key(|document| document.order);
        unknown.into_iter().map(|UnknownDocument { name, first, citations, .. }| {
            let citations = count(citations, "annotation");
            let message = format!("`{name}` is no standard of this project, but is cited by {citations}");
            Finding::new(Code::UnknownStandard, first.clone(), message)
        })
    }

    /// The clauses whose keywords lie in the span, and those without keywords that it overlaps.
    fn clauses_in(&self, document: &StandardDocument, span: Range<usize>) -> Vec<ClauseIndex> {
        let mut cited = Vec::new();
        let tokens = &self.standards.tokens[document.tokens.clone()].raw;
        let onward = &tokens[tokens.partition_point(|token| token.offset < span.start)..];
        for token in onward.iter().take_while(|token| token.span().end <= span.end) {
            if let Placement::Clause(clause) = token.placement {
                cited.push(clause);
            }
        }
        let clauses = &self.standards.clauses;
        let before =
            clauses[document.clauses.clone()].raw.partition_point(|clause| clause.span.start < span.start);
        let first = usize::from(document.clauses.start) + before.saturating_sub(MOST_CLAUSES_IN_A_ROW);
        let nearby = each(first.into()..document.clauses.end);
        for index in nearby.take_while(|index| clauses[*index].span.start < span.end) {
            if clauses[index].shape == Shape::Governed && clauses[index].span.end > span.start {
                cited.push(index);
            }
        }
        cited.sort_unstable();
        cited.dedup();
        cited
    }
}

impl Covered {
    pub fn by_nothing(finding: Finding) -> Self {
        Self { finding: Some(finding), ..Self::default() }
    }
}

/// `documents` share one address, and there is at least one.
fn no_such_section(
    documents: &[&StandardDocument],
    name: &str,
    place: &Place,
    suggester: &mut Suggester,
) -> Finding {
    let sections = documents.iter().flat_map(|document| &document.content.sections);
    let anchors = sections.map(|section| &*section.anchor);
    let message = format!("`{}` has no section `{name}`", documents[0].source.path());
    let help = suggester.suggest(name, anchors, "name a section by its number or its anchor");
    Finding::new(Code::BrokenAnnotation, place.clone(), message).help(help)
}

fn not_in_section(section: &str, words: &str, place: &Place, suggester: &mut Suggester) -> Finding {
    let finding =
        Finding::new(Code::BrokenAnnotation, place.clone(), "the quoted words are not in that section")
            .help("if this code still meets the rule, quote today's words; otherwise remove the annotation");
    if suggester.may_search()
        && let Some(nearest) = search::nearest(section, words)
    {
        return finding.edit("nearest", words, &nearest);
    }
    finding
}

/// One spelling for the ways of naming a document. An RFC has the same name on each of the IETF's sites.
pub fn address(name: &str) -> String {
    let located = name.split_once("://").map_or(name, |(_, rest)| rest);
    let bare = located.strip_suffix(".txt").or(located.strip_suffix(".html")).unwrap_or(located);
    let path = FilePath::new(bare);
    let host = path.parts().next().unwrap_or("");
    let is_ietf = host.ends_with("rfc-editor.org") || host.ends_with("ietf.org");
    if is_ietf { format!("ietf:{}", path.name()) } else { path.to_string() }
}

/// Two sentences often share a line.
fn with_column(place: &Place) -> String {
    place.column().map_or_else(|| place.to_string(), |column| format!("{place}:{column}"))
}
