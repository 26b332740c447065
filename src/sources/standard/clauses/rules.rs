//! The rules of one sentence: which of its keywords count, and how strongly they bind.

use super::Cutter;
use crate::base::composed_text;
use crate::markup::{TextSpan, Within};
use crate::sources::standard::draft::{Claim, DraftExclusion, strongest};
use crate::sources::standard::limit::OverLimit;
use crate::sources::standard::scan::{self, Force};
use crate::sources::standard::tokens::ProseToken;
use crate::sources::standard::{Reason, sentence};

/// Words that bind: a sentence, a part of one between semicolons, or a table's row.
pub(super) struct Rule {
    pub span: TextSpan,
    /// Those of its keywords that are not excluded. It has none if it only inherits its force.
    pub keywords: Vec<TextSpan>,
    pub claims: Vec<Claim>,
    pub force: Force,
}

/// The keywords of a sentence that are excluded for one reason.
struct Excluded<'k> {
    reason: Reason,
    first: ProseToken<'k>,
    claims: Vec<Claim>,
}

impl Cutter<'_, '_> {
    /// The rules of a sentence. Its excluded keywords are recorded on the way.
    pub(super) fn rules(
        &mut self,
        sentence: TextSpan,
        within: Within,
        inherited: Option<Force>,
    ) -> Result<Vec<Rule>, OverLimit> {
        let tokens = self.tokens_in(sentence);
        let whole_reason = self.reason_for_sentence(sentence, tokens, within);
        let mut keywords = Vec::new();
        let mut claims = Vec::new();
        let mut excluded: Vec<Excluded<'_>> = Vec::new();
        for token in tokens {
            // A configured keyword can hold a stop, and so run on past the sentence.
            let keyword = token.span.start.to(token.span.end.min(sentence.end));
            let before = &self.document.text[sentence.start.to(keyword.start)];
            let after = &self.document.text[keyword.end.to(sentence.end)];
            let claim = Claim { token: token.raw, force: scan::force(before, token.keyword, after) };
            let reason =
                whole_reason.clone().or_else(|| self.excluder.for_keyword(self.document, sentence, keyword));
            let Some(reason) = reason else {
                keywords.push(keyword);
                claims.push(claim);
                continue;
            };
            match excluded.iter_mut().find(|group| group.reason == reason) {
                Some(group) => group.claims.push(claim),
                None => excluded.push(Excluded { reason, first: *token, claims: vec![claim] }),
            }
        }
        for group in excluded {
            self.add_exclusion(sentence, group)?;
        }
        if whole_reason.is_some() {
            Ok(Vec::new())
        } else if self.settings.split_semicolons && keywords.len() > 1 {
            Ok(self.split_at_semicolons(sentence, &keywords, &claims, inherited))
        } else {
            Ok(Vec::from_iter(Rule::new(sentence, keywords, claims, inherited)))
        }
    }

    /// A configured exclusion, or the definition of the keywords, covers a sentence as a whole.
    fn reason_for_sentence(
        &mut self,
        sentence: TextSpan,
        tokens: &[ProseToken<'_>],
        within: Within,
    ) -> Option<Reason> {
        let first = tokens.first()?;
        let text = &self.document.text[sentence];
        let section = || self.drafts.section_at(first.source_start);
        self.excluder.configured(text, within, section).or_else(|| self.excluder.for_sentence(text))
    }

    fn add_exclusion(&mut self, sentence: TextSpan, excluded: Excluded<'_>) -> Result<(), OverLimit> {
        self.drafts.add_exclusion(DraftExclusion {
            span: excluded.first.source(),
            section: self.drafts.section_at(excluded.first.source_start),
            reason: excluded.reason,
            text: composed_text(&self.document.text[sentence]),
            claims: excluded.claims,
        })
    }

    /// Only the first part inherits a force.
    fn split_at_semicolons(
        &self,
        sentence: TextSpan,
        keywords: &[TextSpan],
        claims: &[Claim],
        mut inherited: Option<Force>,
    ) -> Vec<Rule> {
        let count_before = |offset| keywords.partition_point(|keyword| keyword.start < offset);
        let mut rules = Vec::new();
        for part in sentence::split_at_semicolons(self.document, sentence, keywords) {
            let own = count_before(part.start)..count_before(part.end);
            rules.extend(Rule::new(
                part,
                keywords[own.clone()].to_vec(),
                claims[own].to_vec(),
                inherited.take(),
            ));
        }
        rules
    }
}

impl Rule {
    /// A bullet that opens with a keyword of its own speaks for itself; any other is at least as strong as its stem.
    pub fn new(
        span: TextSpan,
        keywords: Vec<TextSpan>,
        claims: Vec<Claim>,
        inherited: Option<Force>,
    ) -> Option<Self> {
        let opens_with_keyword = keywords.first().is_some_and(|first| first.start == span.start);
        let force = match (strongest(&claims), inherited) {
            (Some(own), Some(stem)) if !opens_with_keyword && stem.strength > own.strength => stem,
            (Some(own), _) => own,
            (None, stem) => stem?,
        };
        Some(Self { span, keywords, claims, force })
    }
}
