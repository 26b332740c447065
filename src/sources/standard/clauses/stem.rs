//! Stems: how a sentence bears on the blocks after it, and whether their bullets are clauses or its items.

use std::ops::Range;

use super::Cutter;
use super::paragraph::Rule;
use crate::base::text::{fold, words};
use crate::base::{Text, composed_text};
use crate::config::{Container, Keywords, SplitLists};
use crate::markup::{BlockIndex, BlockKind, TextSpan};
use crate::sources::standard::Stretch;
use crate::sources::standard::keywords::{ADJECTIVES, negation_length};
use crate::sources::standard::reading::Items;

/// With more words, a bullet's first sentence says something of its own.
const MOST_WORDS_IN_A_TITLE: usize = 3;

/// How a paragraph's last sentence leads into the next block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It ends in a colon.
    Colon,
    /// It breaks off without any stop.
    Unfinished,
    /// It is whole, but speaks of "the following".
    Pointing,
    Closed,
}

pub fn ending_of(sentence: &str) -> Ending {
    let bare = sentence.trim_end_matches([')', '"', '”', '\'', '’']);
    if sentence.ends_with([':', '：']) {
        Ending::Colon
    } else if !bare.ends_with(['.', '!', '?', '。', '！', '？']) {
        Ending::Unfinished
    } else if ["the following", "The following", "as follows"].iter().any(|words| sentence.contains(words))
        || (sentence.contains(" below")
            && sentence.split(" below").skip(1).any(|after| !names_a_limit(after)))
    {
        Ending::Pointing
    } else {
        Ending::Closed
    }
}

/// What follows "below" in "below 100 degrees" or "below the rim", where that word points at no block.
fn names_a_limit(after: &str) -> bool {
    let next = after.strip_prefix(' ').and_then(|rest| rest.split(' ').next()).unwrap_or_default();
    next.starts_with(|c: char| c.is_ascii_digit() || c == '`')
        || ["a", "an", "its", "the", "that", "this", "zero"].contains(&next)
}

/// Whether bullets have to supply the verb: "A plugin MUST:", or "MUST, in addition to X:".
/// `keyword` is the sentence's last.
pub fn is_bare(sentence: &str, keyword: Range<usize>) -> bool {
    const ADVERBS: [&str; 7] = ["also", "additionally", "then", "further", "instead", "always", "therefore"];
    if ADJECTIVES.contains(&&sentence[keyword.clone()]) {
        return false;
    }
    let after = &sentence[keyword.end..];
    let rest = after[negation_length(after)..].trim_end_matches([':', '：', ',', ' ']).trim_start();
    let is_parenthesis = rest.starts_with('(') && rest.ends_with(')');
    let is_aside = is_parenthesis || rest.strip_prefix(',').is_some_and(|aside| !aside.contains(','));
    let offers_choice = || words(rest).any(|word| ["one", "either", "any"].contains(&word));
    rest.is_empty()
        || ADVERBS.contains(&rest)
        || (is_aside && ending_of(sentence) == Ending::Colon && !offers_choice())
}

/// Whether a bullet is joined to its neighbour by "or", so that neither binds alone.
pub fn is_alternative(bullet: &str) -> bool {
    let is_or = |word: Option<&str>| {
        word.is_some_and(|word| word.trim_matches([',', ':', ';']).eq_ignore_ascii_case("or"))
    };
    is_or(bullet.split_whitespace().next()) || is_or(bullet.split_whitespace().next_back())
}

/// Whether the sentence only names what follows: "Pinned grading (MUST).", "name: OPTIONAL.", or "REQUIRED.".
/// `first_keyword` is an offset in it.
pub fn is_label(sentence: &str, first_keyword: usize) -> bool {
    let bare = sentence.trim_end_matches(['.', ':']);
    let ends_in_keyword = |text: &str| {
        text.trim_end_matches(" NOT").rsplit([' ', '(']).next().is_some_and(Keywords::is_rfc_2119)
    };
    let is_bracketed = bare.ends_with(')')
        && bare.rfind('(').is_some_and(|open| {
            open < first_keyword && (ends_in_keyword(bare.trim_end_matches(')')) || open + 1 == first_keyword)
        });
    let follows_name =
        sentence[..first_keyword].ends_with(": ") && is_only_keywords(&sentence[first_keyword..]);
    is_bracketed || follows_name || is_only_keywords(sentence)
}

/// Whether a paragraph goes on with a sentence that a list or a block has interrupted.
pub fn is_resumption(paragraph: &str) -> bool {
    const OPENERS: [&str; 12] =
        ["then", "which", "where", "and", "or", "but", "unless", "otherwise", "it", "the", "a", "in"];
    paragraph.split([' ', ',']).next().is_some_and(|first| OPENERS.contains(&first))
}

/// Whether the text holds nothing but keywords, as a cell of a "Level" column does.
pub fn is_only_keywords(text: &str) -> bool {
    // A single word may be a configured keyword.
    let is_one_word = words(text).nth(1).is_none();
    is_one_word || words(text).all(|word| Keywords::is_rfc_2119(word) || word == "NOT")
}

/// Whether a bullet's first sentence is a title for the rest: "Hooks documented."
pub fn is_title(sentence: &str) -> bool {
    sentence.starts_with(char::is_uppercase) && words(sentence).nth(MOST_WORDS_IN_A_TITLE).is_none()
}

// Which blocks a paragraph introduces, and whether their bullets are clauses of their own.

/// The blocks that a paragraph introduces.
pub(super) struct Target {
    /// One block, or the parts of a list that is broken in several.
    pub blocks: Range<BlockIndex>,
    /// How the paragraph's last sentence ends.
    pub ending: Ending,
}

impl Cutter<'_, '_> {
    /// The blocks after a paragraph, if its last sentence leads into them.
    pub(super) fn target(
        &self,
        paragraph: BlockIndex,
        last_sentence: TextSpan,
        siblings_end: BlockIndex,
    ) -> Option<Target> {
        let document = self.document;
        let next = paragraph.next();
        let kind = document.blocks.get(next)?.kind;
        let ending = ending_of(&document.text[last_sentence]);
        let is_display = matches!(kind, BlockKind::List(_) | BlockKind::Table | BlockKind::Code(_));
        let leads_into_it = if next < siblings_end {
            match (ending, kind) {
                (Ending::Closed, _) => false,
                (Ending::Colon, BlockKind::Quote | BlockKind::Inset) => true,
                (Ending::Colon, BlockKind::Paragraph) => ending_of(document.text_of(next)) != Ending::Colon,
                (Ending::Unfinished, BlockKind::Inset) => true,
                _ => is_display,
            }
        } else {
            // A fence or a list often follows the item or quote that introduces it, without being indented into it.
            ending == Ending::Colon
                && is_display
                && !document.blocks[paragraph].within.holds(Container::Table)
        };
        leads_into_it.then(|| Target { blocks: self.with_continuations(next, siblings_end), ending })
    }

    /// Whether a paragraph without keywords could still be the stem of some rules.
    pub(super) fn may_introduce_rules(&self, paragraph: BlockIndex, siblings_end: BlockIndex) -> bool {
        let next = paragraph.next();
        match self.document.blocks.get(next) {
            Some(block) if block.kind != BlockKind::Paragraph => {
                let blocks = self.with_continuations(next, siblings_end);
                self.document.siblings(blocks).any(|block| self.has_rules(block))
            }
            _ => false,
        }
    }

    /// Whether each bullet under a stem is a clause of its own.
    pub(super) fn splits(&self, stem: &Rule, target: &Target) -> bool {
        let Some(bullets) = self.bullets(target) else { return false };
        let text = &self.document.text[stem.span];
        let is_bare = stem.keywords.last().is_some_and(|last| is_bare(text, last.bytes_in(stem.span)));
        match self.settings.split_lists {
            SplitLists::Never => false,
            SplitLists::Always => is_bare || target.ending == Ending::Colon,
            SplitLists::Auto => is_bare && !bullets.into_iter().any(is_alternative),
        }
    }

    /// The first paragraph of each item, if the target is a list and all of its items open with one.
    fn bullets(&self, target: &Target) -> Option<Vec<&str>> {
        let document = self.document;
        if !document.kind(target.blocks.start).is_list() {
            return None;
        }
        let mut bullets = Vec::new();
        for item in document.siblings(target.blocks.clone()).flat_map(|list| document.children(list)) {
            if document.kind(item) != BlockKind::Item {
                return None;
            }
            bullets.push(document.text_of(self.opening_paragraph(item)?));
        }
        if bullets.is_empty() { None } else { Some(bullets) }
    }

    /// A block and, if it is a list, the lists that go on with it at once or after a piece of code.
    fn with_continuations(&self, first: BlockIndex, siblings_end: BlockIndex) -> Range<BlockIndex> {
        let document = self.document;
        let mut blocks = document.subtree(first);
        if document.kind(first).is_list() {
            while let Some(list) = self.continuation(blocks.end..siblings_end) {
                blocks.end = document.blocks[list].end;
            }
        }
        blocks
    }

    fn continuation(&self, after_list: Range<BlockIndex>) -> Option<BlockIndex> {
        let mut siblings = self.document.siblings(after_list);
        let mut next = siblings.next()?;
        if self.document.kind(next).is_code() {
            next = siblings.next()?;
        }
        self.document.kind(next).is_list().then_some(next)
    }
}

// The words of a governed block, as a clause's items.

impl Cutter<'_, '_> {
    /// One item for each paragraph, table row and piece of code in these blocks.
    pub(super) fn items(&self, blocks: Range<BlockIndex>) -> Items {
        let mut texts = Vec::new();
        self.collect_items(blocks.clone(), &mut texts);
        Items { texts, stretches: vec![Stretch::Blocks(blocks)] }
    }

    /// The cells of a row that are not empty, between pipes.
    pub(super) fn row_text(&self, row: BlockIndex) -> String {
        let cells = self.document.children(row).map(|cell| self.words_of(cell));
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" | ")
    }

    /// All the words of a block, on one line.
    pub(super) fn words_of(&self, index: BlockIndex) -> String {
        let document = self.document;
        match document.kind(index) {
            BlockKind::Code(code) => fold(document.code_content(code)),
            _ => document.text_of(index).trim_end().replace('\n', " "),
        }
    }

    fn collect_items(&self, blocks: Range<BlockIndex>, items: &mut Vec<Text>) {
        for index in self.document.siblings(blocks) {
            let text = match self.document.kind(index) {
                BlockKind::Row => self.row_text(index),
                BlockKind::Code(_) | BlockKind::Paragraph | BlockKind::Term => self.words_of(index),
                _ => {
                    self.collect_items(self.document.descendants(index), items);
                    continue;
                }
            };
            if !text.is_empty() {
                items.push(composed_text(&text));
            }
        }
    }
}
