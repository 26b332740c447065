//! From the words that an annotation quotes to the clauses that they cover.

pub mod correction;
mod locate;
mod search;

use std::ops::Range;

use foldhash::HashMap;

use self::search::Fit;
use crate::base::ClauseIndex;
use crate::base::finding::{Code, Finding, Fix, Place, Remedy};
use crate::base::index::each;
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::base::spelling::Suggester;
use crate::sources::evidence::Quote;
use crate::sources::standard::{Placement, Shape, StandardDocument, Standards};
pub use locate::{Location, Locator};

/// A table's row starts before the clauses of its cells, so the search for it starts this many clauses early.
const MOST_CLAUSES_IN_A_ROW: usize = 32;

/// Turns the places of quotes into clauses and findings. Those depend on the order in which it is asked.
pub struct Coverer<'a> {
    standards: &'a Standards,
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
    /// The clauses that it may mean: those of its section if its words are not there, or those of its words if its section is not.
    pub may_mean: Vec<ClauseIndex>,
}

impl<'a> Coverer<'a> {
    pub fn new(standards: &'a Standards) -> Self {
        Self { standards, unknown: HashMap::default() }
    }

    /// `place` is that of the annotation.
    pub fn cover(
        &mut self,
        quote: &'a Quote,
        location: Location<'a>,
        place: &'a Place,
        suggester: &mut Suggester,
    ) -> Covered {
        match location {
            Location::UnknownDocument => {
                let order = self.unknown.len();
                let first = UnknownDocument { order, name: &quote.document, first: place, citations: 0 };
                self.unknown.entry(address(&quote.document)).or_insert(first).citations += 1;
                Covered::default()
            }
            Location::UnknownSection(name, documents) => {
                Covered::by_nothing(no_such_section(&documents, name, place, suggester))
            }
            Location::NoWords => Covered::default(),
            Location::NotIn(document, section) => {
                let finding =
                    not_in_section(&document.source.text()[section.clone()], &quote.words, place, suggester);
                Covered { may_mean: self.clauses_in(document, section), ..Covered::by_nothing(finding) }
            }
            Location::At(document, span, fit) => self.cover_span(quote, document, span, fit, place),
        }
    }

    pub fn clauses_at(&self, location: Location<'_>) -> Vec<ClauseIndex> {
        let Location::At(document, span, fit) = location else { return Vec::new() };
        [span].into_iter().chain(fit.again()).flat_map(|span| self.clauses_in(document, span)).collect()
    }

    fn cover_span(
        &self,
        quote: &Quote,
        document: &StandardDocument,
        span: Range<usize>,
        fit: Fit,
        place: &Place,
    ) -> Covered {
        let mut clauses = self.clauses_in(document, span.clone());
        let again = fit.again();
        let words = match fit {
            Fit::OneCharacterOff(words, _) => {
                Some(correction::without_stray_ends(&words, &quote.words).to_owned())
            }
            Fit::Exact | Fit::Twice(_) => None,
        };
        let others = again.clone().map(|again| self.clauses_in(document, again));
        // Where both places cite the same, it does not matter which is meant.
        if let Some((again, others)) = again.zip(others.filter(|others| *others != clauses)) {
            let [first, second] = [span.clone(), again].map(|span| with_column(&document.source.place(span)));
            let message = "the quoted words stand twice in that section, so they cite neither place";
            let finding = Finding::new(Code::AmbiguousQuote, place.clone(), message)
                .note("at", first)
                .note("and", second);
            clauses.extend(others);
            clauses.sort_unstable();
            clauses.dedup();
            return Covered { clauses, span: Some(span), ..Covered::by_nothing(finding) };
        }
        let finding = words.as_ref().map(|words| one_character_off(quote, words, place));
        Covered { clauses, span: Some(span), correct_words: words, finding, may_mean: Vec::new() }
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

fn one_character_off(quote: &Quote, words: &str, place: &Place) -> Finding {
    let (code, message, condition) = if correction::says_the_same(&quote.words, words) {
        (Code::InexactQuote, "the quote is off by case or punctuation", "rewrite all such quotes with")
    } else {
        let condition = "if this code meets the standard's words too, rewrite all such quotes with";
        (
            Code::BrokenAnnotation,
            "the quote is off by a letter, a digit or a sign, so it cites nothing",
            condition,
        )
    };
    let finding = Finding::new(code, place.clone(), message).edit("standard", &quote.words, words);
    finding.help(Remedy::offer(condition, Fix::AcceptQuotes))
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
    let bare = [".txt", ".html", ".xml", ".pdf"]
        .iter()
        .find_map(|ending| located.strip_suffix(ending))
        .unwrap_or(located);
    let path = FilePath::new(bare);
    let host = path.parts().next().unwrap_or("");
    let is_ietf = host.ends_with("rfc-editor.org") || host.ends_with("ietf.org");
    if is_ietf { format!("ietf:{}", path.name()) } else { path.to_string() }
}

/// Two sentences often share a line.
fn with_column(place: &Place) -> String {
    place.column().map_or_else(|| place.to_string(), |column| format!("{place}:{column}"))
}
