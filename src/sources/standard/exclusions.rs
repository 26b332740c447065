//! Deciding which keywords are no rules, and why.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use memchr_n::MemchrN;

use super::keywords::negation_length;
use super::sentence::sentences;
use super::{Reason, WHOLE};
use crate::base::text::{self, is_within, range_in, words};
use crate::config::{BuiltInExclusion, ExcludeRule, Keywords, StandardConfig, TextSelectors};
use crate::markup::{BlockIndex, Document, Section, TextSpan, Within};

/// One standard's rules of exclusion.
pub struct Excluder<'a> {
    settings: &'a StandardConfig,
    /// The indices of the configured rules that have matched.
    pub used: HashSet<usize>,
}

impl<'a> Excluder<'a> {
    pub fn new(settings: &'a StandardConfig) -> Self {
        Self { settings, used: HashSet::default() }
    }

    pub fn applies(&self, reason: BuiltInExclusion) -> bool {
        !self.settings.include.contains(&reason)
    }

    /// The reason of the first configured rule that matches a sentence with keywords.
    pub fn configured(
        &mut self,
        text: &str,
        within: Within,
        section: impl Fn() -> Arc<Section>,
    ) -> Option<Reason> {
        let mut first = None;
        for (index, rule) in self.settings.exclude.iter().enumerate() {
            let section = section();
            let headings = section.lineage().map(|above| &*above.heading);
            if rule.selectors().hold_in(|container| within.holds(container), headings)
                && rule.selectors().hold_for(text)
            {
                self.used.insert(index);
                first.get_or_insert_with(|| Reason::Configured(rule.reason.as_str().into()));
            }
        }
        first
    }

    /// The reason that covers a whole sentence.
    pub fn for_sentence(&self, sentence: &str) -> Option<Reason> {
        let is_definition =
            self.applies(BuiltInExclusion::KeyWords) && is_definition(sentence, &self.settings.keywords);
        is_definition.then_some(Reason::BuiltIn(BuiltInExclusion::KeyWords))
    }

    /// The reason that covers one keyword of a sentence.
    pub fn for_keyword(&self, document: &Document, sentence: TextSpan, keyword: TextSpan) -> Option<Reason> {
        let text = &document.text[sentence];
        let bytes = keyword.bytes_in(sentence);
        let is_informative =
            || is_within(&document.directions.informative, document.source_of(keyword).start);
        let reason = if document.is_in_code_span(keyword.start) {
            BuiltInExclusion::CodeSpan
        } else if is_in_url(text, bytes.clone()) {
            BuiltInExclusion::Markup
        } else if is_quoted(text, bytes.clone()) {
            BuiltInExclusion::Quoted
        } else if is_listed_kind(text, bytes) {
            BuiltInExclusion::KeyWords
        } else if !document.directions.informative.is_empty() && is_informative() {
            BuiltInExclusion::Informative
        } else {
            return None;
        };
        self.applies(reason).then_some(Reason::BuiltIn(reason))
    }
}

// What the configured exclusions select, with or without a keyword.

/// An exclusion covers the sentences that it selects, whether or not they have a keyword.
pub fn excluded(document: &Document, index: BlockIndex, rules: &[ExcludeRule]) -> Vec<Range<usize>> {
    let block = &document.blocks[index];
    let selected: Vec<_> = rules
        .iter()
        .filter(|rule| selects(&rule.selectors(), document, block.within, block.source.start))
        .collect();
    if selected.iter().any(|rule| rule.text.is_none()) {
        return vec![WHOLE];
    }
    if selected.is_empty() || !block.kind.is_prose() {
        return Vec::new();
    }
    let is_covered = |sentence: &TextSpan| {
        selected.iter().any(|rule| rule.selectors().hold_for(&document.text[*sentence]))
    };
    let covered = sentences(document, block.text).into_iter().filter(is_covered);
    covered.map(|sentence| sentence.bytes_in(block.text)).collect()
}

pub fn selects(selectors: &TextSelectors<'_>, document: &Document, within: Within, offset: usize) -> bool {
    let sections = document.section_at(offset).into_iter().flat_map(|section| section.lineage());
    selectors.hold_in(|container| within.holds(container), sections.map(|section| &*section.heading))
}

// Telling a keyword that is talked about from one that is used.

const QUOTES: [(char, char); 8] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」'), ('«', '»'), ('„', '“'), ('”', '”')];
/// No sentence that defines the keywords is longer.
const LONGEST_DEFINITION: usize = 2_000;
/// How many different keywords in a row make a list of them: "MUST and SHOULD".
const SHORT_LIST: usize = 2;
/// A list so long that it outweighs a keyword that is used as a verb in the same sentence.
const LONG_LIST: usize = 4;
/// A list so long that it needs no other sign.
const FULL_LIST: usize = 5;
/// How many different keywords, anywhere in a sentence that cites RFC 2119, make it a definition.
const SEVERAL: usize = 3;
/// How many words beside a keyword can belong to the same list.
const NEARBY_WORDS: usize = 12;
/// How far before a keyword the start of its address is looked for.
const LONGEST_URL: usize = 500;

/// The signs by which a sentence defines the keywords, or uses one.
#[derive(Default)]
struct Signs {
    different_keywords: usize,
    /// The most different keywords in a row.
    longest_list: usize,
    cites_rfc_2119: bool,
    /// "words", "terms" and the like.
    speaks_of_words: bool,
    /// "the keyword MUST".
    names_a_keyword: bool,
    /// "MUST be".
    uses_a_keyword: bool,
}

/// Whether the sentence defines the keywords. `tracked` are the user's own.
pub fn is_definition(sentence: &str, tracked: &Keywords) -> bool {
    if sentence.len() > LONGEST_DEFINITION || is_plainly_a_rule(sentence, tracked) {
        return false;
    }
    let signs = Signs::of(sentence, tracked);
    if signs.uses_a_keyword {
        signs.longest_list >= LONG_LIST && (signs.cites_rfc_2119 || signs.speaks_of_words)
    } else if signs.cites_rfc_2119 {
        signs.longest_list >= SHORT_LIST || signs.different_keywords >= SEVERAL || signs.names_a_keyword
    } else {
        signs.longest_list >= FULL_LIST || (signs.longest_list >= SHORT_LIST && signs.speaks_of_words)
    }
}

/// Most sentences are settled by having one keyword, and citing nothing.
fn is_plainly_a_rule(sentence: &str, tracked: &Keywords) -> bool {
    static CAPITALS: text::Signs = text::Signs::new(|| MemchrN::from_range(b'A'..=b'Z'));
    let is_telling = |start: &usize| {
        let onward = &sentence[*start..];
        let word =
            &onward[..onward.bytes().take("RECOMMENDED".len()).take_while(u8::is_ascii_uppercase).count()];
        Keywords::is_rfc_2119(word) || matches!(word, "RFC" | "BCP")
    };
    tracked.iter().all(|keyword| Keywords::is_rfc_2119(&keyword.word))
        && CAPITALS.iter(sentence.as_bytes()).filter(is_telling).nth(1).is_none()
        && !sentence.contains("2119")
}

impl Signs {
    fn of(sentence: &str, tracked: &Keywords) -> Self {
        const SOURCES: [&str; 6] = ["2119", "8174", "RFC2119", "RFC8174", "BCP", "BCP14"];
        const NAMES: [&str; 8] =
            ["word", "words", "keyword", "keywords", "term", "terms", "capitalized", "interpreted"];
        let mut signs = Self::default();
        let mut seen = Vec::new();
        let mut list = Vec::new();
        let mut previous = "";
        for word in words(sentence) {
            if Keywords::is_rfc_2119(word) || tracked.iter().any(|keyword| *keyword.word == *word) {
                let end = range_in(sentence, word).end;
                signs.names_a_keyword |= NAMES.contains(&previous);
                signs.uses_a_keyword |= governs_a_verb(word, &sentence[end..]);
                if !seen.contains(&word) {
                    seen.push(word);
                    signs.different_keywords += 1;
                }
                if !list.contains(&word) {
                    list.push(word);
                    signs.longest_list = signs.longest_list.max(list.len());
                }
            } else if !["NOT", "not", "and", "or"].contains(&word) {
                list.clear();
                signs.cites_rfc_2119 |= SOURCES.contains(&word);
                signs.speaks_of_words |= NAMES.contains(&word);
            }
            previous = word;
        }
        signs
    }
}

/// Whether a verb follows, as in "MUST be", rather than the rest of a list or of a definition.
fn governs_a_verb(keyword: &str, after: &str) -> bool {
    const NO_VERBS: [&str; 16] = [
        "and",
        "or",
        "in",
        "are",
        "is",
        "as",
        "have",
        "has",
        "when",
        "that",
        "used",
        "throughout",
        "within",
        "means",
        "per",
        "etc",
    ];
    let next =
        after[negation_length(after)..].strip_prefix(' ').and_then(|rest| rest.split([' ', ',', '.']).next());
    let is_verb =
        |word: &str| word.starts_with(|c: char| c.is_ascii_lowercase()) && !NO_VERBS.contains(&word);
    ["MUST", "SHALL", "SHOULD", "MAY"].contains(&keyword) && next.is_some_and(is_verb)
}

/// Whether the keyword is one of a list that names kinds of rule: "the MUST, REQUIRED, or SHALL requirements".
pub fn is_listed_kind(sentence: &str, keyword: Range<usize>) -> bool {
    const KINDS: [&str; 8] =
        ["requirements", "level", "levels", "statements", "clauses", "provisions", "keywords", "rules"];
    let is_in_list = |word: &&str| Keywords::is_rfc_2119(word) || ["NOT", "and", "or"].contains(word);
    let following = || words(&sentence[keyword.end..]).take(NEARBY_WORDS);
    if !following().find(|word| !is_in_list(word)).is_some_and(|word| KINDS.contains(&word)) {
        return false;
    }
    // A comma and a space leave an empty piece between two words, so there are two pieces to a word.
    let preceding = sentence[..keyword.start]
        .rsplit(|c: char| !c.is_alphanumeric())
        .take(2 * NEARBY_WORDS)
        .filter(|word| !word.is_empty());
    following().take_while(is_in_list).chain(preceding.take_while(is_in_list)).any(Keywords::is_rfc_2119)
}

/// Whether the keyword stands alone in quotation marks, and is not the verb of its sentence all the same.
pub fn is_quoted(sentence: &str, keyword: Range<usize>) -> bool {
    const VERBS: [&str; 22] = [
        "be",
        "have",
        "not",
        "NOT",
        "include",
        "contain",
        "send",
        "use",
        "support",
        "set",
        "return",
        "provide",
        "ignore",
        "accept",
        "reject",
        "implement",
        "treat",
        "ensure",
        "follow",
        "respond",
        "specify",
        "validate",
    ];
    const DETERMINERS: [&str; 8] = ["a", "an", "the", "each", "every", "any", "word", "keyword"];
    let before = &sentence[..keyword.start];
    let after = &sentence[keyword.end..];
    let before = before.strip_suffix("NOT ").unwrap_or(before);
    let after = after[negation_length(after)..].trim_start_matches([',', '.', ';']);
    let outside =
        QUOTES.iter().find_map(|(open, close)| before.strip_suffix(*open).zip(after.strip_prefix(*close)));
    outside.is_some_and(|(before, after)| {
        let previous = before.trim_end().rsplit(' ').next().unwrap_or("");
        let is_verb = after.starts_with(' ') && words(after).next().is_some_and(|next| VERBS.contains(&next));
        !is_verb
            || previous.is_empty()
            || DETERMINERS.iter().any(|known| known.eq_ignore_ascii_case(previous))
    })
}

/// Whether the keyword is part of a web address.
pub fn is_in_url(sentence: &str, keyword: Range<usize>) -> bool {
    let before = &sentence.as_bytes()[keyword.start.saturating_sub(LONGEST_URL)..keyword.start];
    let word = before.rsplit(|byte| !byte.is_ascii_graphic()).next().unwrap_or_default();
    word.windows("://".len()).any(|part| part == b"://")
}
