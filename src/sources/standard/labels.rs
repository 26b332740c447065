//! Each clause's label: the name that the standard itself gives to the rule. A label that is only mentioned is none.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashSet;

use super::sentence::sentences;
use super::{Clause, Standards, Stretch};
use crate::base::index::{TiVec, each};
use crate::base::text::{is_within, words};
use crate::base::{DocumentIndex, Label};
use crate::config::{Keywords, Pattern, StandardConfig};
use crate::markup::{BlockIndex, BlockKind, Document, MarkKind, Regions, TextOffset, TextSpan, labels_in};

/// One of these may stand before a label, in any case: "Requirement R1:", `r[lid]`.
const NOUNS: [&str; 6] = ["id", "r", "req", "requirement", "rule", "label"];

/// A label, and the offset of the source at which it is given.
#[derive(Clone, Copy)]
struct Given<'a> {
    label: &'a str,
    at: usize,
}

/// How a label stands in its sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stand {
    Alone,
    Opening,
    InBrackets,
}

/// The labels that the text and the markup of one document give.
struct Labels<'a> {
    document: &'a Document,
    pattern: &'a Pattern,
    of_headings: &'a HashSet<&'a str>,
    /// The source of the links, in order.
    links: Vec<Range<usize>>,
    /// The sentences that have a label of their own, in order.
    of_sentences: Vec<(TextSpan, Given<'a>)>,
    /// The text after each label that opens a sentence, to the end of its paragraph, in order.
    of_paragraphs: Vec<(TextSpan, Given<'a>)>,
    /// For each block, that of its row, of its item or of the line above it.
    of_blocks: TiVec<BlockIndex, Option<Given<'a>>>,
    ids: Regions,
}

impl Standards {
    /// Labels the clauses of one standard, which is made of the documents from `first` on.
    pub(super) fn add_labels(&mut self, first: DocumentIndex, settings: &StandardConfig) {
        let documents = &self.documents[first..];
        let sections = documents.iter().flat_map(|document| &document.content.sections);
        let of_headings = sections.filter_map(|section| section.label.as_ref()).map(Label::as_str).collect();
        for index in each(first..self.documents.next_key()) {
            let document = &self.documents[index];
            let labels =
                settings.label.as_ref().map(|pattern| Labels::new(&document.content, pattern, &of_headings));
            let selecting = document.content.identified(|id| selecting_label(id, settings).is_some());
            let mut given = HashSet::default();
            for position in each(document.clauses.clone()) {
                let clause = &self.clauses[position];
                let at = self.keywords_of(position).next().map_or(clause.span.start, |token| token.offset);
                let by_id = clause
                    .selected_by
                    .as_ref()
                    .map(|(at, id)| (*at, id))
                    .or(selecting.starts_around(at).next());
                let by_id =
                    by_id.and_then(|(at, id)| Some(Given { label: selecting_label(id, settings)?, at }));
                let found = labels.as_ref().map_or(by_id, |labels| labels.of(clause, at, by_id));
                if let Some((label, at)) = found.map(|Given { label, at }| (Label::from(label), at)) {
                    given.insert(label.clone());
                    (self.clauses[position].label, self.clauses[position].labelled_at) = (Some(label), at);
                }
            }
            let others = labels.iter().flat_map(|labels| labels.of_untracked_rules(&settings.keywords));
            let others = others.map(|Given { label, at }| (Label::from(label), index, at));
            self.other_labels.extend(others.filter(|(label, ..)| !given.contains(label)));
        }
    }
}

/// The label of a rule that `[[standard.rule]]` selects by this id.
fn selecting_label<'a>(id: &'a str, settings: &StandardConfig) -> Option<&'a str> {
    let found = settings.rule.iter().find_map(|rule| rule.id.as_ref()?.captures(id))?;
    let by_the_standard = || Some(labels_in(id, settings.label.as_ref()?).next()?.1);
    Some(found.name("label").map(|label| label.as_str()).or_else(by_the_standard).unwrap_or(id))
}

impl<'a> Labels<'a> {
    fn new(document: &'a Document, pattern: &'a Pattern, of_headings: &'a HashSet<&'a str>) -> Self {
        let links = document.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Link { .. }));
        let mut links: Vec<Range<usize>> = links.map(|link| link.source.clone()).collect();
        links.sort_by_key(|link| link.start);
        let mut labels = Self {
            document,
            pattern,
            of_headings,
            links,
            of_sentences: Vec::new(),
            of_paragraphs: Vec::new(),
            of_blocks: vec![None; document.blocks.len()].into(),
            ids: document.identified(|id| labels_in(id, pattern).next().is_some()),
        };
        labels.blocks(document.all_blocks(), None, None);
        labels
    }

    /// A clause's label: its sentence's, or else the id that selects it, or else the nearest before it. `at` is where its keyword stands.
    fn of<'s>(&'s self, clause: &'s Clause, at: usize, by_id: Option<Given<'s>>) -> Option<Given<'s>> {
        let document = self.document;
        let own = clause.footprint.as_ref().map(|footprint| footprint.own.start);
        let in_value = |(at, value): (usize, &'s str)| {
            Some(Given { label: labels_in(value, self.pattern).next()?.1, at })
        };
        let stems = clause.footprint.iter().flat_map(|footprint| &footprint.borrowed);
        let stems = stems.filter_map(|stem| match stem {
            Stretch::Text(span) => Some(span.start),
            Stretch::Blocks(blocks) => {
                // A caption may have no rows below it.
                document.blocks[blocks.clone()]
                    .raw
                    .first()
                    .filter(|first| first.kind.is_cell())
                    .map(|cell| cell.text.start)
            }
        });
        let stems = stems.filter(|stem| Some(*stem) < own).flat_map(|stem| self.around(stem));
        let of_markup = self.ids.starts_around(at).chain(document.directions.names.starts_around(at));
        let of_markup = of_markup.flat_map(|(at, values)| values.lines().map(move |value| (at, value)));
        let of_headings = clause.section.lineage().filter_map(|section| {
            let label =
                section.label.as_ref().map(|label| Given { label: label.as_str(), at: section.start });
            label.or_else(|| in_value((section.start, section.explicit_anchor.as_deref()?)))
        });
        let of_sentence = own.and_then(|own| covering(&self.of_sentences, own));
        let all: Vec<Given<'_>> = (own.into_iter().flat_map(|own| self.around(own)))
            .chain(by_id)
            .chain(stems)
            .chain(of_markup.filter_map(in_value))
            .chain(of_headings)
            .collect();
        let chosen = of_sentence.or(by_id).or(all.iter().copied().min_by_key(|given| Reverse(given.at)))?;
        // An anchor or a heading may repeat the label of its own sentence, and that is one place.
        all.into_iter().filter(|given| given.label == chosen.label).min_by_key(|given| given.at)
    }

    /// Those of the sentence at this offset, of its paragraph and of its block.
    fn around(&self, offset: TextOffset) -> impl Iterator<Item = Given<'a>> {
        let begun = self.document.blocks.partition_point(|block| block.text.start <= offset);
        let of_block = self.of_blocks[..begun].last().copied().flatten();
        [covering(&self.of_sentences, offset), covering(&self.of_paragraphs, offset), of_block]
            .into_iter()
            .flatten()
    }

    /// A rule whose keyword is not tracked still takes its label, so that no citation of it counts for a namesake.
    fn of_untracked_rules(&self, tracked: &Keywords) -> impl Iterator<Item = Given<'a>> {
        let is_untracked =
            |word| Keywords::is_rfc_2119(word) && tracked.iter().all(|keyword| *keyword.word != *word);
        let rules = self
            .of_paragraphs
            .iter()
            .filter(move |(rest, _)| words(&self.document.text[*rest]).any(is_untracked));
        rules.map(|(_, given)| *given)
    }

    /// `outer` is the label of the blocks around them. Recursion is bounded by the document's limit on nesting.
    fn blocks(&mut self, range: Range<BlockIndex>, parent: Option<BlockKind>, mut outer: Option<Given<'a>>) {
        let document = self.document;
        let column = parent
            .filter(|kind| *kind == BlockKind::Table)
            .and_then(|_| self.column_of_labels(range.clone()));
        let mut line_above = None;
        for index in document.siblings(range) {
            let kind = document.kind(index);
            let of_row = column.and_then(|column| self.opening(document.children(index).nth(column)?));
            let label = of_row.map(|(given, _)| given).or(line_above.take()).or(outer);
            self.of_blocks[index] = label;
            if !kind.is_prose() {
                self.blocks(document.descendants(index), Some(kind), label);
                continue;
            }
            match (self.paragraph(document.blocks[index].text), parent) {
                // What opens a paragraph of an item or of a quotation names all that follows in that.
                (Some((given, _)), Some(_)) => outer = Some(given),
                (Some((given, Stand::Alone)), None) => line_above = Some(given),
                _ => {}
            }
        }
    }

    /// The first column of a table, if a cell of it opens with a label; or else the first with a label alone.
    fn column_of_labels(&self, rows: Range<BlockIndex>) -> Option<usize> {
        let document = self.document;
        let cells = document.siblings(rows).flat_map(|row| document.children(row).enumerate());
        let labelled = cells.filter(|(column, cell)| {
            self.opening(*cell).is_some_and(|(_, stand)| *column == 0 || stand == Stand::Alone)
        });
        labelled.map(|(column, _)| column).min()
    }

    fn opening(&self, cell: BlockIndex) -> Option<(Given<'a>, Stand)> {
        let first =
            self.document.blocks[self.document.subtree(cell)].iter().find(|block| block.kind.is_prose())?;
        self.in_sentence(first.text).filter(|(_, stand)| *stand != Stand::InBrackets)
    }

    /// Returns the label of its first sentence.
    fn paragraph(&mut self, text: TextSpan) -> Option<(Given<'a>, Stand)> {
        let sentences = sentences(self.document, text);
        let found: Vec<_> = sentences.iter().map(|sentence| self.in_sentence(*sentence)).collect();
        // In "A lid MUST fit. [R1] It MUST shine. [R2]", each label follows the full stop of its rule.
        let trails = matches!(found[..], [None, .., Some((_, Stand::Alone))]);
        let mut start = text.start;
        for (position, (sentence, found)) in sentences.iter().zip(&found).enumerate() {
            let Some((given, stand)) = *found else { continue };
            if trails && stand != Stand::InBrackets {
                self.of_paragraphs.push((start.to(sentence.start), given));
                start = sentence.start;
                continue;
            }
            self.of_sentences.push((*sentence, given));
            if position == 0 || stand != Stand::InBrackets {
                if let Some((before, _)) = self.of_paragraphs.last_mut() {
                    before.end = before.end.min(sentence.start);
                }
                self.of_paragraphs.push((sentence.start.to(text.end), given));
            }
        }
        let (given, stand) = (*found.first()?)?;
        Some((given, if stand == Stand::Alone && sentences.len() > 1 { Stand::Opening } else { stand }))
    }

    /// The first label that opens the sentence, or that stands alone in brackets.
    fn in_sentence(&self, sentence: TextSpan) -> Option<(Given<'a>, Stand)> {
        let text = &self.document.text[sentence];
        self.pattern.captures_iter(text).find_map(|found| {
            let whole = found.get(0)?;
            let label =
                found.name("label").or(found.get(1)).or(Some(whole)).filter(|label| !label.is_empty())?;
            let (mut before, after) = (words(&text[..whole.start()]), &text[whole.end()..]);
            let is_noun = |word: &str| NOUNS.iter().any(|noun| noun.eq_ignore_ascii_case(word));
            let stand =
                match (before.next().is_none_or(is_noun) && before.next().is_none(), words(after).next()) {
                    (true, None) => Stand::Alone,
                    (true, Some(_)) => Stand::Opening,
                    _ if is_in_brackets(text, whole.range()) || is_in_brackets(text, label.range()) => {
                        Stand::InBrackets
                    }
                    _ => return None,
                };
            let given = Given {
                label: label.as_str(),
                at: self.document.source_of(sentence.part(label.range())).start,
            };
            // A link, or the label of a heading, refers to a rule elsewhere, unless a colon shows that it is given here.
            let refers = is_within(&self.links, given.at) || self.of_headings.contains(given.label);
            (!refers || (stand == Stand::Opening && after.starts_with(':'))).then_some((given, stand))
        })
    }
}

fn is_in_brackets(text: &str, bytes: Range<usize>) -> bool {
    let before = text[..bytes.start].trim_end_matches([' ', '`']);
    let after = text[bytes.end..].trim_start_matches([' ', '`']);
    [('(', ')'), ('[', ']'), ('{', '}'), ('（', '）')]
        .iter()
        .any(|(open, close)| before.ends_with(*open) && after.starts_with(*close))
}

fn covering<'a>(spans: &[(TextSpan, Given<'a>)], offset: TextOffset) -> Option<Given<'a>> {
    let (span, given) = spans[..spans.partition_point(|(span, _)| span.start <= offset)].last()?;
    (offset < span.end).then_some(*given)
}
