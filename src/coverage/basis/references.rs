//! The sections and files that a clause refers to: by a link, by a section's number, or in kramdown's braces.

use foldhash::HashMap;
use memchr_n::MemchrN;

use super::outline::{Outline, OutlineIndex};
use crate::base::DocumentIndex;
use crate::base::index::{TiVec, each};
use crate::base::path::FilePath;
use crate::base::text::{Signs, between_spaces, chars_at};
use crate::config::Syntax;
use crate::markup::Document;
use crate::sources::standard::{Clause, Link, Standards};

/// The words that a section's number may follow.
#[rustfmt::skip]
const NOUNS: &[&str] = &[
    "annex", "annexes", "appendices", "appendix", "chapter", "chapters", "clause", "clauses", "sec", "sec.", "secs",
    "secs.", "section", "sections",
];

/// What may stand before one of those.
const OPENERS: [char; 4] = ['(', '[', '"', '“'];

/// What a reference leads to.
#[derive(Clone, PartialEq, Eq)]
pub enum Target {
    Section(OutlineIndex),
    /// A place that is no heading: a document, and an offset in it.
    Within(DocumentIndex, usize),
    File(FilePath),
}

pub struct Anchors<'a> {
    standards: &'a Standards,
    documents: HashMap<&'a FilePath, DocumentIndex>,
    /// The targets of each anchor in lower case, in any document.
    by_anchor: HashMap<String, Vec<(DocumentIndex, Target)>>,
    by_number: HashMap<&'a str, Vec<(DocumentIndex, Target)>>,
    /// For each document, its title's section or else what stands before its first heading.
    openings: TiVec<DocumentIndex, OutlineIndex>,
}

impl<'a> Anchors<'a> {
    pub fn of(standards: &'a Standards, outline: &Outline<'a>) -> Self {
        let documents = standards
            .documents
            .iter_enumerated()
            .rev()
            .map(|(index, document)| (document.source.path(), index))
            .collect();
        let mut anchors = Self {
            standards,
            documents,
            by_anchor: HashMap::default(),
            by_number: HashMap::default(),
            openings: TiVec::new(),
        };
        for (index, document) in standards.documents.iter_enumerated() {
            anchors.add(index, &document.content, outline);
        }
        anchors
    }

    /// Those that the clause's wording names. Its links are apart, since many clauses may share them.
    pub fn named_by(&self, clause: &Clause) -> Vec<Target> {
        let mut targets = Vec::new();
        for part in clause.wording.parts() {
            let numbered =
                section_numbers(part).into_iter().filter_map(|number| self.by_number.get(number.as_str()));
            targets.extend(numbered.filter_map(|sections| self.nearest(sections, clause.document)));
            let Some(brace) = part.find('{') else { continue };
            let braced = part[brace..].split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
            targets.extend(braced.filter_map(|anchor| {
                self.anchored(anchor.trim_start_matches(['<', '!', '?']), clause.document)
            }));
        }
        targets
    }

    /// None for a place in a standard that is not there.
    pub fn follow(&self, Link { file, fragment }: &Link, from: DocumentIndex) -> Option<Target> {
        let Some(file) = file else { return self.anchored(fragment.as_ref()?, from) };
        let Some(document) = self.document_at(file) else { return Some(Target::File(file.clone())) };
        match fragment {
            None => Some(Target::Section(self.openings[document])),
            Some(anchor) => self.in_document(anchor, document),
        }
    }

    pub fn is_document(&self, file: &FilePath) -> bool {
        self.documents.contains_key(file)
    }

    /// `FILE#ANCHOR`, or `FILE#` for what stands before the first heading.
    pub fn section_named(&self, name: &str, outline: &Outline<'_>) -> Option<OutlineIndex> {
        let (file, anchor) = name.rsplit_once('#')?;
        let document = *self.documents.get(&FilePath::new(file))?;
        match self.in_document(anchor, document) {
            _ if anchor.is_empty() => Some(outline.top_of(document)),
            Some(Target::Section(section)) => Some(section),
            Some(Target::Within(document, offset)) => Some(outline.at(document, offset)),
            Some(Target::File(_)) | None => outline.named(name),
        }
    }

    /// A site's links may lack the extension, or have that of the page that is made.
    fn document_at(&self, file: &FilePath) -> Option<DocumentIndex> {
        let stem = file.as_str().strip_suffix(".html").unwrap_or(file.as_str());
        let endings = [".md", ".mdx", ".adoc", ".rst", "/README.md", "/index.md", "/index.mdx"];
        let spellings = endings.into_iter().map(|ending| FilePath::new(&format!("{stem}{ending}")));
        [file.clone()].into_iter().chain(spellings).find_map(|path| self.documents.get(&path).copied())
    }

    fn anchored(&self, anchor: &str, from: DocumentIndex) -> Option<Target> {
        self.nearest(self.by_anchor.get(&anchor.to_lowercase())?, from)
    }

    fn in_document(&self, anchor: &str, document: DocumentIndex) -> Option<Target> {
        let targets = self.by_anchor.get(&anchor.to_lowercase())?;
        let first = targets.get(targets.partition_point(|(other, _)| *other < document));
        first.filter(|(other, _)| *other == document).map(|(_, target)| target.clone())
    }

    /// The first in the same document, or else the only one in its standard.
    fn nearest(&self, targets: &[(DocumentIndex, Target)], from: DocumentIndex) -> Option<Target> {
        let among = |documents: std::ops::Range<DocumentIndex>| {
            let [start, end] = [documents.start, documents.end]
                .map(|bound| targets.partition_point(|(other, _)| *other < bound));
            &targets[start..end]
        };
        match (
            among(from..(usize::from(from) + 1).into()),
            among(self.standards.standard_of(from).documents.clone()),
        ) {
            ([(_, target), ..], _) => Some(target.clone()),
            (_, [(first, target), .., (last, _)]) if first == last => Some(target.clone()),
            (_, [(_, target)]) => Some(target.clone()),
            _ => None,
        }
    }

    fn add(&mut self, index: DocumentIndex, document: &'a Document, outline: &Outline<'_>) {
        let mut add = |anchor: &str, target| {
            self.by_anchor.entry(anchor.to_lowercase()).or_default().push((index, target))
        };
        for section in &document.sections {
            let target = Target::Section(outline.at(index, section.start));
            let title = Some(&section.title).filter(|_| document.syntax == Syntax::Rst);
            let mut anchors: Vec<_> = section.anchors().chain([&section.plain_anchor]).chain(title).collect();
            anchors.dedup();
            anchors.into_iter().for_each(|anchor| add(anchor, target.clone()));
            if let Some(number) = section.bare_number() {
                self.by_number.entry(number).or_default().push((index, target));
            }
        }
        // An entry of xml2rfc's bibliography counts where it is cited, and its neighbours do not.
        let is_entry = |offset: usize| document.source.text()[offset..].starts_with("<reference");
        for (offset, id) in document.ids().filter(|(offset, _)| !is_entry(*offset)) {
            // An anchor directly above a heading stands for that.
            let next = each(
                document.blocks.partition_point(|block| block.source.start < offset)
                    ..document.blocks.next_key(),
            )
            .next();
            let heading = next
                .map(|next| &document.blocks[next])
                .filter(|next| next.kind.is_heading() && document.block_at(offset).is_none());
            add(
                id,
                heading.map_or(Target::Within(index, offset), |heading| {
                    Target::Section(outline.at(index, heading.source.start))
                }),
            );
        }
        let title = document.sections.first().filter(|first| document.title() == Some(&first.heading));
        self.openings.push(title.map_or(outline.top_of(index), |title| outline.at(index, title.start)));
    }
}

/// Those of "Section 4.2", "§§ 4 and 5" or "Sections 4 to 6", unless another document is named before or after them.
fn section_numbers(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    for start in starts_of_nouns(text) {
        let mut later = between_spaces(&text[start..]);
        let bare = later.next().unwrap_or_default().trim_start_matches(OPENERS);
        let after_sign = bare.strip_prefix('§').map(|rest| rest.trim_start_matches('§'));
        let mut onward = after_sign.filter(|rest| !rest.is_empty()).into_iter().chain(later).peekable();
        let mut numbers = Vec::new();
        let mut goes_on = true;
        while goes_on && let Some((number, ending)) = onward.peek().and_then(|word| split_number(word)) {
            onward.next();
            let range_end = match ending.strip_prefix(['-', '–']) {
                None if ending.is_empty()
                    && onward.next_if(|word| matches!(*word, "to" | "through")).is_some() =>
                {
                    onward.next().and_then(split_number)
                }
                dashed => dashed.and_then(split_number),
            };
            let (last, ending) = range_end.unwrap_or((number, ending));
            numbers.extend(range(number, last));
            goes_on = matches!(ending, "" | ",")
                && (onward.next_if(|word| matches!(*word, "and" | "or")).is_some() || ending == ",");
        }
        // "Section 2 in HTTP requests" is this document's, and "Section 2 of HTTP" is not.
        let is_of_another = match (onward.next(), onward.find(|word| *word != "the")) {
            (Some("of" | "in"), Some(name)) if name.starts_with(['`', '[']) || name.starts_with("RFC") => {
                true
            }
            (Some("of"), Some(name)) => name.starts_with(char::is_uppercase) && name != "This",
            _ => false,
        };
        if !is_of_another && !ends_with_citation(&text[..start]) {
            all.append(&mut numbers);
        }
    }
    all
}

/// Where the words start that open with `§`, or are one of the [`NOUNS`] and may have a number after them. Cutting each
/// clause into words would be slow.
fn starts_of_nouns(text: &str) -> impl Iterator<Item = usize> {
    /// Each may be the first sign of a number, or is the first byte of `§`.
    static SIGNS: Signs = Signs::new(|| (b'0'..=b'9').chain(b'A'..=b'Z').chain([0xC2]).collect::<MemchrN>());
    let start_of_last_word = |text: &str| text.trim_end_matches(|c: char| !c.is_whitespace()).len();
    chars_at(&SIGNS, text).filter_map(move |(at, sign)| {
        let before = if sign == '§' { text[..at].trim_end_matches(OPENERS) } else { &text[..at] };
        let opens_word = before.is_empty() || before.ends_with(char::is_whitespace);
        let is_noun = |bare: &str| NOUNS.iter().any(|noun| bare.eq_ignore_ascii_case(noun));
        match sign {
            _ if !opens_word => None,
            '§' => Some(before.len()),
            _ => Some(start_of_last_word(before.trim_end()))
                .filter(|start| is_noun(before[*start..].trim_end().trim_start_matches(OPENERS))),
        }
    })
}

/// Both numbers, and those between them if they differ only in their last part.
fn range(first: &str, last: &str) -> Vec<String> {
    let [(stem, start), (other_stem, end)] = [first, last].map(|number| {
        let (stem, own) = number.split_at(number.rfind('.').map_or(0, |dot| dot + 1));
        (stem, own.parse::<u8>().ok())
    });
    let between = start
        .zip(end)
        .filter(|_| stem == other_stem)
        .into_iter()
        .flat_map(|(start, end)| (start..end).skip(1));
    let mut all = vec![first.to_owned()];
    all.extend(between.map(|own| format!("{stem}{own}")).chain((first != last).then(|| last.to_owned())));
    all
}

/// `4.2` or `A.1`, and what follows it in its word.
fn split_number(word: &str) -> Option<(&str, &str)> {
    let length = word.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(word.len());
    let number = word[..length].trim_end_matches('.');
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = number.split('.');
    let opens_well =
        parts.next().is_some_and(|first| is_digits(first) || matches!(first.as_bytes(), [b'A'..=b'Z']));
    (opens_well && parts.all(is_digits)).then(|| word.split_at(number.len()))
}

/// `[QUIC]`, `RFC9000` or `RFC 9000`.
fn ends_with_citation(text: &str) -> bool {
    let mut words = text.split_whitespace().rev();
    let [last, before] = [words.next(), words.next()].map(Option::unwrap_or_default);
    let last = last.trim_end_matches([',', '`']);
    let name = last.trim_end_matches(|c: char| c.is_ascii_digit());
    last.ends_with(']')
        || (name.len() < last.len() && if name.is_empty() { before } else { name }.ends_with("RFC"))
}

#[cfg(test)]
mod tests {
    use super::section_numbers;

    #[test]
    fn a_number_counts_unless_it_is_another_documents() {
        for (text, numbers) in [
            ("see Section 4.2.", "4.2"),
            ("(Sections 4, 5, and A.1) apply", "4 5 A.1"),
            ("as in §3 of this standard, or sec. 7", "3 7"),
            ("Section 4 of RFC 9000, or Appendix B in the [QUIC] text", ""),
            ("[QUIC], Section 4 and RFC 9000, Section 5", ""),
            ("this section is 4 pages, and Section 2. 3 lids fit", "2"),
            ("Section 2 in HTTP requests, and Section 3 of This Document", "2 3"),
            (
                "Sections 2-4, and Sections 5.1 to 5.3 but not Sections 7 through 9 of RFC 1",
                "2 3 4 5.1 5.2 5.3",
            ),
        ] {
            assert_eq!(section_numbers(text).join(" "), numbers, "{text}");
        }
    }
}
