//! A document as passages, with or without the wording of its clauses. Ledgers hold digests of these, so how they are
//! made is part of the format.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;

use super::cuts::{Cut, Cuts, Cutting};
use super::diagram::diagram;
use super::{Detail, Passage, Piece};
use crate::base::index::{TiVec, each};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::base::{ClauseIndex, composed};
use crate::markup::{
    BlockIndex, BlockKind, Document, Mark, MarkIndex, MarkKind, Numbering, Unread, UnreadRole, abridged,
};
use crate::sources::standard::sentence::sentences;
use crate::sources::standard::{Stretch, WHOLE};

/// In bytes.
const USUAL_FRAME: usize = 48;

/// What is worked out once for a document.
pub struct Layout {
    cuts: Cuts,
    /// For each block, the one that it stands in and its position there.
    parents: TiVec<BlockIndex, Option<(BlockIndex, usize)>>,
    /// The things that make a passage each, in the order of the source.
    units: Vec<(Range<usize>, Unit)>,
    /// What each footnote says, by its name in lower case.
    footnotes: HashMap<String, String>,
}

enum Unit {
    /// A paragraph, a piece of code, a table's row or a heading.
    Block(BlockIndex),
    /// A paragraph without prose, such as an image.
    Marks(Range<MarkIndex>),
    /// Markup outside all paragraphs, by its position among the document's.
    Unread(usize),
}

/// What becomes of the front matter, besides the status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Housekeeping {
    Watched,
    Muted,
}

/// Makes passages of one document.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub document: &'a Document,
    pub layout: &'a Layout,
    pub cutting: Cutting<'a>,
    pub detail: Detail,
}

#[derive(Default)]
pub struct Prose {
    pub passages: Vec<Passage>,
    /// For each clause that was cut out, how many letters are left before it.
    pub positions: HashMap<ClauseIndex, usize>,
    letters: usize,
}

/// A passage in the making.
#[derive(Default)]
struct Draft {
    words: String,
    /// What is compared besides the words.
    shape: String,
    pieces: Vec<Piece>,
}

impl Layout {
    pub fn new(document: &Document, cuts: Cuts, housekeeping: Housekeeping) -> Self {
        let units = units(document, &cuts, housekeeping);
        let mut layout = Self { cuts, parents: parents(document), units, footnotes: HashMap::default() };
        // Footnotes may cite each other in a circle, so one that cites another answers for them all.
        let own_words = layout.footnotes(document);
        if !own_words.is_empty() {
            let mut all: Vec<&str> = own_words.values().map(String::as_str).collect();
            all.sort_unstable();
            let all = abridged(&all.join(" "));
            layout.footnotes = own_words.keys().map(|name| (name.clone(), all.clone())).collect();
            layout.footnotes = layout.footnotes(document);
        }
        layout
    }

    fn footnotes(&self, document: &Document) -> HashMap<String, String> {
        let writer = Writer { document, layout: self, cutting: Cutting::Clauses, detail: Detail::Whole };
        let labels = document.blocks.keys().filter(|block| document.kind(*block) == BlockKind::FootnoteLabel);
        let says = |label| {
            let mut draft = Draft::default();
            each(footnote(document, label))
                .for_each(|block| writer.add_block(block, &mut draft, &mut Prose::default()));
            (document.footnote_name(label).to_lowercase(), abridged(&draft.words))
        };
        // Of two with one name, the first counts.
        labels.rev().map(says).collect()
    }

    /// Whether the block is in a numbered list.
    pub fn is_step(&self, document: &Document, block: BlockIndex) -> bool {
        self.around(block)
            .any(|(parent, _)| matches!(document.kind(parent), BlockKind::List(Numbering::From(..))))
    }

    /// The innermost block that holds this offset of the source.
    fn block_around(&self, document: &Document, offset: usize) -> Option<BlockIndex> {
        let begun = document.blocks.partition_point(|block| block.source.start <= offset);
        let last = document.blocks[..begun].last_key();
        std::iter::successors(last, |inner| Some(self.parents[*inner]?.0))
            .find(|block| offset < document.blocks[*block].source.end)
    }

    /// The blocks around one from the inside out, each with the position of the last in it.
    fn around(&self, block: BlockIndex) -> impl Iterator<Item = (BlockIndex, usize)> {
        std::iter::successors(self.parents[block], |(parent, _)| self.parents[*parent])
    }
}

/// All of a document that is no standard.
pub fn whole_document(document: &Document, housekeeping: Housekeeping, detail: Detail) -> Vec<Passage> {
    let layout = Layout::new(document, Cuts::none(document), housekeeping);
    let writer = Writer { document, layout: &layout, cutting: Cutting::Nothing, detail };
    let mut prose = Prose::default();
    let mut start = 0;
    for section in &document.sections {
        writer.add(start..section.start, &mut prose);
        prose.passages.push(Passage::of_words(document.source.line_place(section.start), &section.title));
        start = section.start;
    }
    writer.add(start..document.source.text().len(), &mut prose);
    prose.passages
}

impl Writer<'_> {
    /// Adds the passages that start in this stretch of the source.
    pub fn add(&self, source: Range<usize>, prose: &mut Prose) {
        let (document, units) = (self.document, &self.layout.units);
        let onward = &units[units.partition_point(|(span, _)| span.start < source.start)..];
        for (span, unit) in onward.iter().take_while(|(span, _)| span.start < source.end) {
            let mut draft = Draft::default();
            match unit {
                Unit::Block(block) => {
                    each(document.subtree(*block)).for_each(|inner| self.add_block(inner, &mut draft, prose));
                    draft.shape.extend(diagram(document, *block));
                }
                Unit::Marks(marks) => draft.words = self.describe(&document.marks[marks.clone()]),
                Unit::Unread(position) => draft.words.clone_from(&document.unread()[*position].words),
            }
            if let (Unit::Marks(_) | Unit::Unread(_), Some(outer)) =
                (unit, self.layout.block_around(document, span.start))
            {
                draft.shape.push('@');
                self.add_frame(outer, &mut draft.shape);
            }
            if !draft.words.is_empty() {
                let Draft { words, shape, pieces } = draft;
                let compared = [&composed(&words), "\0", &shape].concat();
                prose.passages.push(Passage {
                    place: document.source.place(span.clone()),
                    words,
                    compared,
                    pieces,
                });
            }
        }
    }

    /// What lies in a stretch of a clause but is not in its wording: targets, markup, cells and indentation.
    pub fn unworded(&self, stretch: &Stretch) -> String {
        let document = self.document;
        let mut all = String::new();
        for (block, bytes) in stretch.pieces(document) {
            self.add_frame(block, &mut all);
            match document.kind(block) {
                BlockKind::Code(code) => all += &tidy_code(document.code_content(code)),
                _ => all += &self.describe(document.marks_in(block, &bytes)),
            }
            for (offset, Unread { words, .. }) in document.unread_in(block, &bytes) {
                let before = document.text_of(block).get(bytes.start..offset).unwrap_or_default();
                let _ = write!(all, "\0{} {words}", letters(before));
            }
        }
        if let Stretch::Blocks(blocks) = stretch {
            all.extend(each(blocks.clone()).filter_map(|block| diagram(document, block)));
        }
        all
    }

    fn add_block(&self, block: BlockIndex, draft: &mut Draft, prose: &mut Prose) {
        let document = self.document;
        let cuts = self.layout.cuts.of(document, block, self.cutting);
        let words = match document.kind(block) {
            BlockKind::Paragraph | BlockKind::Term => self.paragraph(block, &cuts, draft, prose),
            BlockKind::Code(code) if cuts.iter().any(|cut| cut.clause.is_some()) => {
                let written = &document.source.text()[document.code_blocks[code].inner_source.clone()];
                let kept = prose.uncut(written, &cuts).into_iter().map(|bytes| &written[bytes]);
                tidy_code(&kept.collect::<Vec<_>>().join(GAP))
            }
            BlockKind::Code(code) if cuts.is_empty() => tidy_code(document.code_content(code)),
            // A heading's own words are a passage of its section.
            BlockKind::Heading { .. } if cuts.is_empty() => self.describe(
                document
                    .marks_in(block, &WHOLE)
                    .iter()
                    .filter(|mark| !matches!(mark.kind, MarkKind::Words(_))),
            ),
            _ => return,
        };
        if !words.is_empty() {
            if draft.words.is_empty() {
                draft.words = words;
            } else {
                draft.words.extend([" | ", &words]);
            }
            self.add_frame(block, &mut draft.shape);
        }
    }

    /// The words between the cuts, and then the marks and the markup there. What is at either end of a cut goes
    /// with it, as a footnote after a full stop does.
    fn paragraph(&self, block: BlockIndex, cuts: &[Cut], draft: &mut Draft, prose: &mut Prose) -> String {
        let document = self.document;
        let (span, text) = (document.blocks[block].text, document.text_of(block));
        let kept = prose.uncut(text, cuts);
        let mut parts: Vec<Cow<'_, str>> =
            kept.iter().map(|bytes| text[bytes.clone()].trim().into()).collect();
        for (position, bytes) in kept.iter().enumerate() {
            let start = if position == 0 { 0 } else { bytes.start + 1 };
            let end = if position + 1 == kept.len() { Some(bytes.end) } else { bytes.end.checked_sub(1) };
            let Some(inner) = end.filter(|end| start <= *end).map(|end| start..end) else { continue };
            parts.push(self.describe(document.marks_in(block, &inner)).into());
            for (offset, Unread { words, .. }) in document.unread_in(block, &inner) {
                let _ =
                    write!(draft.shape, "{} ", letters(text.get(bytes.start..offset).unwrap_or_default()));
                parts.push(words.into());
            }
        }
        if self.detail == Detail::Pieces {
            let is_kept = |bytes: &Range<usize>| {
                kept[kept.partition_point(|kept| kept.end <= bytes.start)..]
                    .first()
                    .is_some_and(|kept| kept.start < bytes.end)
            };
            for sentence in
                sentences(document, span).into_iter().filter(|sentence| is_kept(&sentence.bytes_in(span)))
            {
                let words = &document.text[sentence];
                let marks = self.describe(document.marks_in(block, &sentence.bytes_in(span)));
                draft.pieces.push(Piece::new(
                    document.source_of(sentence),
                    words.to_owned(),
                    &format!("{words}{marks}"),
                ));
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    /// Its kind and those around it, its column, and whether it opens its item. An item's number is left out, so
    /// that a new item does not move those after it.
    fn add_frame(&self, block: BlockIndex, shape: &mut String) {
        shape.reserve(USUAL_FRAME);
        shape.push_str(name(self.document.kind(block)));
        for (parent, position) in self.layout.around(block) {
            let kind = self.document.kind(parent);
            let telling_position = match kind {
                BlockKind::Row => position,
                BlockKind::Item => position.min(1),
                _ => 0,
            };
            shape.extend([" ", name(kind), itoa::Buffer::new().format(telling_position)]);
        }
        shape.push(';');
    }

    /// The marks in words. It is empty if they only style the text.
    fn describe<'m>(&self, marks: impl IntoIterator<Item = &'m Mark>) -> String {
        let document = self.document;
        let mut words = String::new();
        for mark in marks {
            let parent = mark.parent.map(|parent| &document.marks[parent].kind);
            let _ = match &mark.kind {
                // An address reads the same with and without its angle brackets.
                MarkKind::Link { target } if document.text[mark.text] == **target => Ok(()),
                MarkKind::Link { target } => {
                    write!(words, " <{}> ", plain_target(target, document.source.path()))
                }
                MarkKind::Image { target } => write!(words, " !<{target}> "),
                MarkKind::Struck => write!(words, " ~~ "),
                MarkKind::FootnoteReference { name } => {
                    write!(
                        words,
                        " [^{}] ",
                        self.layout.footnotes.get(&name.to_lowercase()).map_or("", String::as_str)
                    )
                }
                // Like a heading's number, a footnote's name is formatting.
                MarkKind::Words(_) if matches!(parent, Some(MarkKind::FootnoteReference { .. })) => Ok(()),
                MarkKind::Words(own) => write!(words, "{own}"),
                MarkKind::Emphasis
                | MarkKind::Strong
                | MarkKind::Code
                | MarkKind::Anchor { .. }
                | MarkKind::HardBreak
                | MarkKind::Rule => Ok(()),
            };
        }
        if words.is_empty() { words } else { fold(&words) }
    }
}

impl Prose {
    /// The bytes of the text between the cuts, which are in order.
    fn uncut(&mut self, text: &str, cuts: &[Cut]) -> Vec<Range<usize>> {
        let mut kept = Vec::new();
        let mut done = 0;
        for cut in cuts.iter().map(Some).chain([None]) {
            let end = cut.map_or(text.len(), |cut| cut.bytes.start);
            let bytes = if text.get(done..end).is_some() { done..end } else { 0..0 };
            self.letters += letters(&text[bytes.clone()]);
            kept.push(bytes);
            let Some(cut) = cut else { break };
            done = done.max(cut.bytes.end);
            self.positions.extend(cut.clause.map(|clause| (clause, self.letters)));
        }
        kept
    }
}

/// One spelling for the targets that lead to one place. `#42-lids` is `#lids`, since renumbering a heading renumbers the
/// links to it.
fn plain_target(target: &str, from: &FilePath) -> String {
    let (path, anchor) = target.split_once('#').unwrap_or((target, ""));
    let numbered =
        anchor.split_once('-').filter(|(number, _)| number.bytes().all(|byte| byte.is_ascii_digit()));
    let is_local = !path.contains(':') && !path.starts_with('/');
    let (path, anchor) = match numbered {
        Some((_, title)) if is_local => (path, title),
        _ => (path, anchor),
    };
    let folder = from.folder();
    let path = if is_local && !path.is_empty() {
        &folder.join(path).seen_from(&folder)
    } else {
        path.trim_end_matches('/')
    };
    if anchor.is_empty() { path.to_owned() } else { format!("{path}#{anchor}") }
}

fn letters(text: &str) -> usize {
    if text.is_ascii() {
        return text.bytes().map(|byte| u32::from(byte.is_ascii_alphanumeric())).sum::<u32>() as usize;
    }
    text.chars().filter(|c| c.is_alphanumeric()).count()
}

/// Stands where a cut was made in code. No decoded file holds it.
const GAP: &str = "\0";

/// The code without white space that cannot be seen, and without the lines that held only a clause.
fn tidy_code(code: &str) -> String {
    let lines = code.lines().filter(|line| !line.contains(GAP) || letters(line) > 0);
    let tidied: Vec<String> = lines.map(|line| line.replace(GAP, "").trim_end().to_owned()).collect();
    tidied.join("\n").trim_matches('\n').to_owned()
}

fn parents(document: &Document) -> TiVec<BlockIndex, Option<(BlockIndex, usize)>> {
    let mut parents: TiVec<BlockIndex, _> = vec![None; document.blocks.len()].into();
    for parent in document.blocks.keys() {
        for (position, child) in document.children(parent).enumerate() {
            parents[child] = Some((parent, position));
        }
    }
    parents
}

fn units(document: &Document, cuts: &Cuts, housekeeping: Housekeeping) -> Vec<(Range<usize>, Unit)> {
    let mut units = Vec::new();
    let mut next = BlockIndex::from(0);
    while let Some(block) = document.blocks.get(next) {
        next = match block.kind {
            BlockKind::Paragraph
            | BlockKind::Term
            | BlockKind::Code(_)
            | BlockKind::Row
            | BlockKind::Heading { .. } => {
                units.push((block.source.clone(), Unit::Block(next)));
                block.end
            }
            // A footnote is seen where it is cited, wherever it is written.
            BlockKind::FootnoteLabel
                if !each(footnote(document, next)).any(|inner| cuts.has_clause(inner)) =>
            {
                footnote(document, next).end
            }
            _ => next.next(),
        };
    }
    let wordless = document
        .wordless_paragraphs
        .iter()
        .map(|marks| (document.marks[marks.start].source.clone(), Unit::Marks(marks.clone())));
    let is_watched =
        |unread: &Unread| unread.role != UnreadRole::Housekeeping || housekeeping == Housekeeping::Watched;
    let is_in_paragraph = |unread: &Unread| {
        document.block_at(unread.source.start).is_some_and(|block| document.kind(block).is_prose())
    };
    let outside = document
        .unread()
        .iter()
        .enumerate()
        .filter(|(_, unread)| is_watched(unread) && !is_in_paragraph(unread));
    let others =
        wordless.chain(outside.map(|(position, unread)| (unread.source.clone(), Unit::Unread(position))));
    units.extend(others.filter(|(source, _)| !cuts.mutes(document, source.start)));
    units.sort_by_key(|(source, _)| source.start);
    units
}

/// The blocks of the footnote that has this label.
fn footnote(document: &Document, label: BlockIndex) -> Range<BlockIndex> {
    let next = label.next();
    if next < document.blocks.next_key() { document.subtree(next) } else { next..next }
}

/// Ledgers hold digests of these.
fn name(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::Paragraph => "paragraph",
        BlockKind::Term => "term",
        BlockKind::Heading { .. } => "heading",
        BlockKind::Rule => "rule",
        BlockKind::Code(_) => "code",
        BlockKind::FootnoteLabel => "footnote",
        BlockKind::Quote => "quote",
        BlockKind::Inset => "inset",
        BlockKind::List(Numbering::Unnumbered) => "bullets",
        BlockKind::List(Numbering::From(..)) => "steps",
        BlockKind::Item => "item",
        BlockKind::Definition => "definition",
        BlockKind::Table => "table",
        BlockKind::Caption => "caption",
        BlockKind::Row => "row",
        BlockKind::HeaderCell => "header",
        BlockKind::Cell => "cell",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::finding::Source;
    use crate::base::path::FilePath;
    use crate::config::Syntax;

    fn compared(text: &str) -> Vec<String> {
        let document =
            Document::parse(&Source::new(FilePath::new("a.md"), text.to_owned()), Syntax::Markdown).unwrap();
        whole_document(&document, Housekeeping::Watched, Detail::Whole)
            .into_iter()
            .map(|passage| passage.compared)
            .collect()
    }

    #[test]
    fn a_whole_document_is_what_a_reader_sees() {
        let record = "---\nscope: 'kilns'\n---\n# A\n\nUse *one* [lid](a.md), ~~not~~ two.\n\n- a\n- b\n\n![plan](a.png)\n\n\
                  | a | b |\n|-|-|\n| 1 | |\n\n```\nif x:\n  y\n```\n";
        let is_change = |old: &str, new: &str| {
            assert!(record.contains(old), "{old}");
            compared(record) != compared(&record.replacen(old, new, 1))
        };
        for (old, new) in [
            ("'kilns'", "\"kilns\""),
            ("# A", "A\n="),
            ("Use *one*", "Use\n**one**"),
            ("- b", "* b"),
            ("two.", "two. <!-- Ask. -->\n\n<!-- Why? -->"),
            ("| 1 | |", "|   1   |   |"),
            ("|-|-|", "| --- | --- |"),
            ("```\nif x:\n  y\n```", "~~~\nif x:\n  y\n~~~"),
        ] {
            assert!(!is_change(old, new), "{new}");
        }
        for (old, new) in [
            ("kilns", "wheels"),
            ("# A", "# B"),
            ("a.md", "b.md"),
            ("~~not~~", "not"),
            ("- b", "  - b"),
            ("a.png", "b.png"),
            ("plan", "sketch"),
            ("| 1 | |", "| | 1 |"),
            ("  y", "y"),
        ] {
            assert!(is_change(old, new), "{new}");
        }
    }
}
