//! The terms that a standard defines, and those that a clause uses.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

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

/// `Kiln: an oven`, or `A wide gap is one of 1 mm`.
static OPENING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"^["“]([^"”]+)["”]|^([^.:,]+?)(?::| [-–—] | (?:is|are|means|refers? to|denotes)\b)"#).ok()
});

pub struct Term {
    pub name: Text,
    pub section: OutlineIndex,
    pub document: DocumentIndex,
    /// Of its definition.
    pub source: Range<usize>,
    /// An entry of a definition list outside a glossary is often a field, whose name means something else elsewhere.
    is_local: bool,
}

#[derive(Default)]
pub struct Terms {
    pub all: TiVec<TermIndex, Term>,
    /// Each spelling is in lower case and in the singular.
    by_spelling: HashMap<Vec<String>, Vec<TermIndex>>,
    /// For the first word of a spelling, how many words the longest has.
    longest: HashMap<String, usize>,
}

impl Terms {
    pub fn of(standards: &Standards, outline: &Outline<'_>) -> Self {
        let mut terms = Self::default();
        for (index, document) in standards.documents.iter_enumerated() {
            for (name, source, is_local) in definitions(&document.content) {
                let section = outline.at(index, source.start);
                terms.add(Term {
                    name: fold(&name.replace('`', "")).into(),
                    section,
                    document: index,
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
            let words: Vec<&str> = words(part).collect();
            let mut rest = &words[..];
            while let Some(word) = rest.first() {
                write_singular(word, &mut first);
                let longest = self.longest.get(&first).map_or(0, |longest| rest.len().min(*longest));
                let spelling: Vec<String> = rest[..longest].iter().copied().map(singular).collect();
                let found = (1..=longest)
                    .rev()
                    .find_map(|length| Some((length, self.by_spelling.get(&spelling[..length])?)));
                used.extend(
                    found
                        .into_iter()
                        .flat_map(|(_, defined)| self.nearest(defined, clause, around, standards)),
                );
                rest = &rest[found.map_or(1, |(length, _)| length)..];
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

    /// Of several definitions, those of the clause's own document hold. One that stands around the clause is in its
    /// surroundings already.
    fn nearest(
        &self,
        defined: &[TermIndex],
        clause: &Clause,
        around: &[OutlineIndex],
        standards: &Standards,
    ) -> Vec<TermIndex> {
        if defined.iter().any(|term| around.contains(&self.all[*term].section)) {
            return Vec::new();
        }
        let those = |holds: &dyn Fn(&Term) -> bool| {
            Vec::from_iter(defined.iter().copied().filter(|term| holds(&self.all[*term])))
        };
        let settings = |document| &standards.standard_of(document).settings;
        let candidates = [
            those(&|term| !term.is_local && term.document == clause.document),
            those(&|term| {
                !term.is_local && std::sync::Arc::ptr_eq(settings(term.document), settings(clause.document))
            }),
            Some(those(&|term| term.document == clause.document))
                .filter(|local| local.len() == 1)
                .unwrap_or_default(),
        ];
        candidates.into_iter().find(|terms| !terms.is_empty()).unwrap_or_default()
    }

    /// `Transport layer security (TLS)` has two spellings.
    fn add(&mut self, term: Term) {
        let index = self.all.next_key();
        for spelling in term.name.split(['(', ')', ',']) {
            let words: Vec<String> = words(spelling).map(singular).collect();
            let words = &words[words.iter().take_while(|word| ARTICLES.contains(&word.as_str())).count()..];
            let [first, ..] = words else { continue };
            if words.len() <= LONGEST_TERM
                && !Keywords::is_rfc_2119(&first.to_ascii_uppercase())
                && words.concat().contains(char::is_alphabetic)
            {
                let longest = self.longest.entry(first.clone()).or_default();
                *longest = words.len().max(*longest);
                self.by_spelling.entry(words.to_vec()).or_default().push(index);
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
    singular.extend(word.chars().flat_map(char::to_lowercase));
    if singular.len() >= "ids".len() && singular.ends_with('s') && !singular.ends_with("ss") {
        singular.pop();
    }
    if singular.ends_with("ie") {
        singular.replace_range(singular.len() - "ie".len().., "y");
    } else if ["sse", "xe", "che", "she"].iter().any(|ending| singular.ends_with(ending)) {
        singular.pop();
    }
}

/// Each term with the source of its definition, in order, and whether it is local.
fn definitions(document: &Document) -> Vec<(String, Range<usize>, bool)> {
    let is_glossary_file = is_glossary_title(document.source.path().stem());
    let is_glossary = |section: &Section| is_glossary_title(&section.title);
    let mut found = Vec::new();
    let mut next = BlockIndex::from(0);
    let mut is_in_glossary = is_glossary_file;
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
                if is_in_glossary && !is_glossary(own) {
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
                found.extend(
                    first.map(|cell| (document.text_of(cell).to_owned(), block.source.clone(), false)),
                );
                next = block.end;
            }
            BlockKind::Paragraph if is_in_glossary => found.extend(
                opening_term(document, index)
                    .map(|term| (term, with_what_it_introduces(document, index), false)),
            ),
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

/// The words that open a paragraph in emphasis, in code or in quotes, perhaps after an article; or else those before a
/// colon or a word such as "is".
fn opening_term(document: &Document, index: BlockIndex) -> Option<String> {
    let block = &document.blocks[index];
    let text = document.text_of(index);
    let is_article = |word: &str| ARTICLES.iter().any(|article| word.eq_ignore_ascii_case(article));
    let marked = document.marks[block.marks.clone()]
        .iter()
        .find(|mark| matches!(mark.kind, MarkKind::Emphasis | MarkKind::Strong | MarkKind::Code));
    if let Some(mark) = marked.filter(|mark| {
        words(&document.text[block.text.start.to(mark.text.start.max(block.text.start))]).all(is_article)
    }) {
        return Some(document.text[mark.text].trim_end_matches([':', '.']).to_owned());
    }
    let after_articles =
        text.split_inclusive(' ').take_while(|word| is_article(word.trim_end())).map(str::len).sum::<usize>();
    let opening = OPENING.as_ref()?.captures(&text[after_articles..])?;
    let term = opening.iter().skip(1).flatten().next()?.as_str();
    let is_pronoun = ["it", "this", "these", "there", "they", "note", "that"]
        .iter()
        .any(|word| term.eq_ignore_ascii_case(word));
    (!is_pronoun).then(|| term.to_owned())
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
