//! Deciding which keywords are no rules, and why.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Reason, mention};
use crate::base::text::is_within;
use crate::config::{BuiltInExclusion, StandardConfig};
use crate::markup::{Document, Section, TextSpan, Within};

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
            if rule.selects_place(|container| within.holds(container), headings) && rule.selects_text(text) {
                self.used.insert(index);
                first.get_or_insert_with(|| Reason::Configured(rule.reason.as_str().into()));
            }
        }
        first
    }

    /// The reason that covers a whole sentence.
    pub fn for_sentence(&self, sentence: &str) -> Option<Reason> {
        let is_definition = self.applies(BuiltInExclusion::KeyWords)
            && mention::is_definition(sentence, &self.settings.keywords);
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
        } else if mention::is_in_url(text, bytes.clone()) {
            BuiltInExclusion::Markup
        } else if mention::is_quoted(text, bytes.clone()) {
            BuiltInExclusion::Quoted
        } else if mention::is_listed_kind(text, bytes) {
            BuiltInExclusion::KeyWords
        } else if !document.directions.informative.is_empty() && is_informative() {
            BuiltInExclusion::Informative
        } else {
            return None;
        };
        self.applies(reason).then_some(Reason::BuiltIn(reason))
    }
}
