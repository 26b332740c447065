//! The terms that a standard defines, and those that a clause uses.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::outline::{Outline, OutlineIndex};
use crate::base::index::{TiVec, each, index_type};
use crate::base::text::{fold, words};
use crate::base::{DocumentIndex, Text};
use crate::config::Keywords;
use crate::markup::{BlockIndex, BlockKind, Document, MarkKind, Section};
use crate::sources::standard::{Clause, Standards};

index_type! {
    /// A term's position among those of all documents.
    TermIndex
}

/// A section with one of these words in a short title defines terms.
const GLOSSARY_WORDS: [&str; 6] =
    ["definitions", "glossary", "nomenclature", "terminology", "terms", "vocabulary"];
const LONGEST_GLOSSARY_TITLE: usize = 5;
/// In words.
const LONGEST_TERM: usize = 6;
const ARTICLES: [&str; 4] = ["a", "an", "the", "term"];

/// What follows a term that opens its definition, as in `Kiln: an oven` or `A wide gap is one of 1 mm`.
const LINKS: [&str; 10] =
    [":", " - ", " – ", " — ", " is ", " are ", " means ", " refers to ", " refer to ", " denotes "];
/// No term opens with one of these, though a paragraph or a heading of a glossary may.
#[rustfmt::skip]
const NO_TERMS: &[&str] = &[
    "example", "for", "if", "in", "it", "note", "rationale", "requirement", "see", "that", "there", "these", "they", "this",
    "we", "when", "which",
];

pub struct Term {
    pub name: Text,
    pub section: OutlineIndex,
    /// The titles of that section and those above it, from the top.
    headings: Vec<Text>,
    pub document: DocumentIndex,
    /// Of its definition.
    pub source: Range<usize>,
    /// An entry of a definition list outside a glossary is often a field, whose name means something else elsewhere.
    is_local: bool,
    /// Whether its definition holds a clause.
    has_clause: bool,
}

impl Term {
    /// A clause is no part of its neighbours' surroundings, so such a definition counts even where it stands around this one.
    pub fn is_in_other_clause(&self, clause: &Clause) -> bool {
        self.has_clause && !(self.document == clause.document && self.source.contains(&clause.span.start))
    }
}

#[derive(Default)]
pub struct Terms {
    pub all: TiVec<TermIndex, Term>,
    /// Each spelling is in lower case and in the singular.
    by_spelling: HashMap<Vec<String>, Definitions>,
    /// For the first word of a spelling, how many words the longest has.
    longest: HashMap<String, usize>,
    sieve: Sieve,
}

/// Rules out most words of a clause, by their first two letters and their length, before their singular is worked out.
#[derive(Default)]
struct Sieve([[u32; 16]; 16]);

impl Sieve {
    /// A plural has up to two more letters.
    fn add(&mut self, singular: &str) {
        let lengths = (0..=2).fold(0, |bits, more| bits | Self::bit(singular.len() + more));
        for (column, bits) in self.0[Self::letter(singular, 0)].iter_mut().enumerate() {
            if singular.len() == 1 || column == Self::letter(singular, 1) {
                *bits |= lengths;
            }
        }
    }

    /// It can tell only of a word in ASCII.
    fn may_hold(&self, word: &str) -> bool {
        self.0[Self::letter(word, 0)][Self::letter(word, 1)] & Self::bit(word.len()) != 0
    }

    /// The same for a capital, and for `i` and `y`, since the singular of `ies` is `y`.
    fn letter(word: &str, position: usize) -> usize {
        word.as_bytes().get(position).map_or(0, |letter| usize::from(letter % 16))
    }

    fn bit(length: usize) -> u32 {
        1 << (length % 32)
    }
}

/// Those of one spelling. A standard may have one in each chapter, so a clause does not go through them all.
#[derive(Default)]
struct Definitions {
    all: Vec<TermIndex>,
    by_section: HashMap<OutlineIndex, Vec<TermIndex>>,
    /// Those that are not local, by their documents and their topmost headings.
    by_chapter: HashMap<(DocumentIndex, Option<Text>), Vec<TermIndex>>,
}

impl Terms {
    pub fn of(standards: &Standards, outline: &Outline<'_>) -> Self {
        let mut terms = Self::default();
        for (index, document) in standards.documents.iter_enumerated() {
            for (name, source, is_local) in definitions(&document.content) {
                let section = outline.at(index, source.start);
                let clauses = &standards.clauses[document.clauses.clone()].raw;
                let next = clauses.get(clauses.partition_point(|clause| clause.span.start < source.start));
                terms.add(Term {
                    name: fold(&name.replace('`', "")).into(),
                    section,
                    headings: outline.sections[section].location.section.to_vec(),
                    document: index,
                    has_clause: next.is_some_and(|next| next.span.start < source.end),
                    source,
                    is_local,
                });
            }
        }
        terms
    }

    /// Those in the clause's wording, the longest first at each word. `around` are the sections that it stands in.
    pub fn used_by(&self, clause: &Clause, around: &[OutlineIndex], standards: &Standards) -> Vec<TermIndex> {
        let mut used = Vec::new();
        let mut first = String::new();
        for part in clause.wording.parts().filter(|_| !self.all.is_empty()) {
            let mut rest = words(part);
            while let Some(word) = rest.next() {
                if !self.sieve.may_hold(word) && word.is_ascii() {
                    continue;
                }
                write_singular(word, &mut first);
                let Some(longest) = self.longest.get(&first) else { continue };
                let spelling =
                    Vec::from_iter([word].into_iter().chain(rest.clone()).take(*longest).map(singular));
                let mut lengths = (1..=spelling.len()).rev();
                if let Some((length, defined)) =
                    lengths.find_map(|length| Some((length, self.by_spelling.get(&spelling[..length])?)))
                {
                    used.extend(self.nearest(defined, clause, around, standards));
                    rest.by_ref().take(length - 1).for_each(drop);
                }
            }
        }
        used
    }

    /// The term whose definition holds this offset.
    pub fn at(&self, document: DocumentIndex, offset: usize) -> Option<TermIndex> {
        let begun = self.all.partition_point(|term| (term.document, term.source.start) <= (document, offset));
        self.all[..begun]
            .last_key()
            .filter(|last| self.all[*last].document == document && offset < self.all[*last].source.end)
    }

    /// Of several definitions, those of the clause's own document hold, and there those of its own chapter. One that
    /// stands around the clause is in its surroundings already, unless it is a clause too.
    fn nearest(
        &self,
        defined: &Definitions,
        clause: &Clause,
        around: &[OutlineIndex],
        standards: &Standards,
    ) -> Vec<TermIndex> {
        if let Some(nearby) = around.iter().find_map(|section| defined.by_section.get(section)) {
            return nearby
                .iter()
                .copied()
                .filter(|term| self.all[*term].is_in_other_clause(clause))
                .collect();
        }
        let those = |holds: &dyn Fn(&Term) -> bool| {
            let terms = Vec::from_iter(defined.all.iter().copied().filter(|term| holds(&self.all[*term])));
            (!terms.is_empty()).then_some(terms)
        };
        let settings = |document| &standards.standard_of(document).settings;
        let is_of_standard = |term: &Term| Arc::ptr_eq(settings(term.document), settings(clause.document));
        let chapter = clause.section.path.first().map(|title| (clause.document, Some(title.clone())));
        let mut terms = (chapter.and_then(|chapter| defined.by_chapter.get(&chapter)).cloned())
            .or_else(|| those(&|term| !term.is_local && term.document == clause.document))
            .or_else(|| those(&|term| !term.is_local && is_of_standard(term)))
            .or_else(|| those(&|term| term.document == clause.document).filter(|local| local.len() == 1))
            .unwrap_or_default();
        if terms.len() < 2 {
            return terms;
        }
        let shared_headings = |term: &TermIndex| {
            self.all[*term]
                .headings
                .iter()
                .zip(&clause.section.path)
                .take_while(|(own, other)| own == other)
                .count()
        };
        let most = terms.iter().map(shared_headings).max();
        terms.retain(|term| Some(shared_headings(term)) == most);
        terms
    }

    /// `Transport layer security (TLS)` has two spellings.
    fn add(&mut self, term: Term) {
        let index = self.all.next_key();
        let bracketed = term.name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        let abbreviation = bracketed.map(|(_, inner)| inner).filter(|inner| !inner.contains(' '));
        for spelling in [bracketed.map_or(&*term.name, |(name, _)| name)].into_iter().chain(abbreviation) {
            let words: Vec<String> = words(spelling).map(singular).collect();
            let words = &words[words.iter().take_while(|word| ARTICLES.contains(&word.as_str())).count()..];
            let [first, ..] = words else { continue };
            if words.len() <= LONGEST_TERM
                && !NO_TERMS.iter().any(|word| singular(word) == *first)
                && !Keywords::is_rfc_2119(&first.to_ascii_uppercase())
                && words.concat().contains(char::is_alphabetic)
            {
                let longest = self.longest.entry(first.clone()).or_default();
                *longest = words.len().max(*longest);
                self.sieve.add(first);
                let defined = self.by_spelling.entry(words.to_vec()).or_default();
                defined.all.push(index);
                defined.by_section.entry(term.section).or_default().push(index);
                if !term.is_local {
                    let chapter = (term.document, term.headings.first().cloned());
                    defined.by_chapter.entry(chapter).or_default().push(index);
                }
            }
        }
        self.all.push(term);
    }
}

fn singular(word: &str) -> String {
    let mut singular = String::new();
    write_singular(word, &mut singular);
    singular
}

/// In lower case. It need not be a word, so long as the singular and the plural give the same.
fn write_singular(word: &str, singular: &mut String) {
    singular.clear();
    if word.is_ascii() {
        singular.push_str(word);
        singular.make_ascii_lowercase();
    } else {
        singular.push_str(&word.to_lowercase());
    }
    if matches!(singular.as_bytes(), [_, .., before, b's'] if *before != b's') {
        singular.pop();
    }
    match singular.as_bytes() {
        [rest @ .., b'i', b'e'] => singular.replace_range(rest.len().., "y"),
        [.., b's', b's', b'e'] | [.., b'x', b'e'] | [.., b'c' | b's', b'h', b'e'] => drop(singular.pop()),
        _ => {}
    }
}

/// Each term with the source of its definition, in order, and whether it is local.
fn definitions(document: &Document) -> Vec<(String, Range<usize>, bool)> {
    let is_glossary_file = is_glossary_title(document.source.path().stem());
    let is_glossary = |section: &Section| is_glossary_title(&section.title);
    let mut found = Vec::new();
    let mut next = BlockIndex::from(0);
    let mut is_in_glossary = is_glossary_file;
    // Its sentences are about that term, whatever they open with.
    let mut is_under_term = false;
    while let Some(block) = document.blocks.get(next) {
        let index = next;
        next = index.next();
        match block.kind {
            BlockKind::Heading { section, .. } => {
                let own = &document.sections[section];
                is_in_glossary = is_glossary_file || own.lineage().any(is_glossary);
                let end = document.sections[section..]
                    .iter()
                    .nth(1)
                    .map_or(document.source.text().len(), |next| next.start);
                is_under_term = is_in_glossary && !is_glossary(own);
                if is_under_term {
                    found.push((own.title.to_string(), own.start..end, false));
                }
            }
            BlockKind::Term => found.push((
                document.text_of(index).trim_end_matches(':').to_owned(),
                with_definitions(document, index),
                !is_in_glossary,
            )),
            BlockKind::Row if is_in_glossary => {
                let first =
                    document.children(index).next().filter(|cell| document.kind(*cell) == BlockKind::Cell);
                // One word in a table is often a value, such as `Unknown`.
                let is_local = |name: &str| !is_glossary_file && words(name).count() == 1;
                let name = first.map(|cell| document.text_of(cell));
                found.extend(name.map(|name| (name.to_owned(), block.source.clone(), is_local(name))));
                next = block.end;
            }
            BlockKind::Paragraph if is_in_glossary => {
                let term = marked_term(document, index)
                    .or_else(|| plain_term(document.text_of(index), is_under_term));
                found.extend(
                    term.map(|term| (term.to_owned(), with_what_it_introduces(document, index), false)),
                );
            }
            _ => {}
        }
    }
    for (name, offset) in dfns(document) {
        let Some(block) = document.block_at(offset) else { continue };
        let source = match document.kind(block) {
            BlockKind::Term => with_definitions(document, block),
            _ => with_what_it_introduces(document, block),
        };
        found.push((name, source, false));
    }
    found.sort_by_key(|(name, source, is_local)| (source.start, name.clone(), *is_local));
    found.dedup_by(|later, earlier| (&later.0, &later.1) == (&earlier.0, &earlier.1));
    found
}

fn is_glossary_title(title: &str) -> bool {
    let is_telling = |word: &str| GLOSSARY_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known));
    words(title).any(is_telling) && words(title).count() <= LONGEST_GLOSSARY_TITLE
}

fn is_article(word: &str) -> bool {
    ARTICLES.iter().any(|article| word.eq_ignore_ascii_case(article))
}

/// The words that open a paragraph in emphasis or in code, perhaps after an article.
fn marked_term(document: &Document, index: BlockIndex) -> Option<&str> {
    let block = &document.blocks[index];
    let mut marks = document.marks[block.marks.clone()].iter();
    let mark =
        marks.find(|mark| matches!(mark.kind, MarkKind::Emphasis | MarkKind::Strong | MarkKind::Code))?;
    let before = &document.text[block.text.start.to(mark.text.start.max(block.text.start))];
    words(before).all(is_article).then(|| document.text[mark.text].trim_end_matches([':', '.']))
}

/// The words that open it in quotes, or before a colon or a word such as "is".
fn plain_term(text: &str, is_under_term: bool) -> Option<&str> {
    let text =
        &text[text.split_inclusive(' ').take_while(|word| is_article(word.trim_end())).map(str::len).sum()..];
    if let Some(quoted) = text.strip_prefix(['"', '“']) {
        return Some(quoted.split_once(['"', '”'])?.0);
    }
    let links = LINKS.iter().filter(|link| !is_under_term || !link.contains(char::is_alphabetic));
    let term = &text[..links.filter_map(|link| text.find(link)).min()?];
    (!term.contains(['.', ',', '(']) && !words(term).any(|word| matches!(word, "that" | "which")))
        .then_some(term)
}

/// A term, any further ones directly below it, and their definitions.
fn with_definitions(document: &Document, term: BlockIndex) -> Range<usize> {
    let onward = document.siblings(term..document.blocks.next_key());
    let definitions = onward
        .skip_while(|block| document.kind(*block) == BlockKind::Term)
        .take_while(|block| document.kind(*block) == BlockKind::Definition);
    document.blocks[term].source.start..document.blocks[definitions.last().unwrap_or(term)].source.end
}

/// A paragraph with the rest of its item, or with the list, the table or the code below it.
fn with_what_it_introduces(document: &Document, paragraph: BlockIndex) -> Range<usize> {
    let own = &document.blocks[paragraph].source;
    let item = each(0.into()..paragraph).next_back().filter(|above| document.kind(*above) == BlockKind::Item);
    let is_display =
        |kind| matches!(kind, BlockKind::List(_) | BlockKind::Table | BlockKind::Code(_) | BlockKind::Inset);
    let below = Some(paragraph.next())
        .filter(|next| document.blocks.get(*next).is_some_and(|block| is_display(block.kind)));
    own.start..item.or(below).map_or(own.end, |block| document.blocks[block].source.end)
}

/// The words of each `<dfn>`, and where they start.
fn dfns(document: &Document) -> impl Iterator<Item = (String, usize)> {
    let text = document.source.text();
    let openers = document.asides.iter().filter(|aside| text[aside.source.clone()].starts_with("<dfn"));
    openers.filter_map(move |opener| {
        let start = opener.source.end;
        let end = start
            + text[start..]
                .match_indices('<')
                .take(LONGEST_TERM * 2)
                .find(|(at, _)| text[start + at..].starts_with("</dfn"))?
                .0;
        Some((document.text[document.text_from(start..end)].to_owned(), start))
    })
}

#[cfg(test)]
mod tests {
    use crate::coverage::Joined;
    use crate::sources::ledger::PartKind;

    /// The terms in the basis of a rule with these words.
    fn used(glossary: &str, rule: &str) -> String {
        let standard = format!("# K\n\n## Glossary\n\n{glossary}\n\n## Lids\n\nIt MUST {rule}.\n");
        let (joined, ..) =
            Joined::of(&[("mustcov.toml", "standard = [{ path = 'S.md' }]"), ("S.md", &standard)]);
        let names = joined.coverage().clauses.raw[0].basis.iter().map(|held| held.name());
        crate::base::phrase::list(names.filter(|name| name.kind == PartKind::Term).map(|name| &name.name))
    }

    #[test]
    fn each_way_to_define_a_term() {
        assert_eq!(
            used("A wide gap is 1 mm.\n\nBody: clay.", "have no bodies with wide gaps"),
            "Body, wide gap"
        );
        assert_eq!(used("### Kiln log (KL)\n\nA book.", "keep a KL"), "Kiln log (KL)");
        assert_eq!(
            used("| Term | Is |\n|-|-|\n| Slip | Wet |\n\nThe \"foot\" holds it.", "have slip on its foot"),
            "Slip, foot"
        );
    }

    #[test]
    fn a_chapters_own_definition_outweighs_anothers() {
        assert_eq!(used("Gap: 1 mm.\n\n# Pots\n\n## Terms\n\ngap: 2 mm.", "leave no gap"), "gap");
    }

    #[test]
    fn a_word_that_only_opens_a_sentence_is_no_term() {
        let glossary = "A value (that is known) is 5.\n\nExample: `a`.\n\n- _See also: lids, pots_\n\n\
                        ### `map<string, any>`\n\nPottery is old.\n\n### Requirements\n\nSome.";
        assert_eq!(used(glossary, "meet any requirement that pottery has, for example on pots"), "");
    }
}
