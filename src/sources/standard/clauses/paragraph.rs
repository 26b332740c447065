//! The clauses of one paragraph, sentence by sentence.

use std::ops::Range;

use super::stem::{self, Ending, Target};
use super::{Cut, Cutter, Stem};
use crate::base::composed_text;
use crate::markup::{BlockIndex, TextSpan, Within};
use crate::sources::standard::budget::OverLimit;
use crate::sources::standard::keywords::{self, Force, ProseToken};
use crate::sources::standard::reading::{Claim, DraftExclusion, Items, strongest};
use crate::sources::standard::{Reason, Shape, Stretch, sentence};

#[derive(Clone, Copy)]
pub(super) enum Role {
    Plain,
    /// Its first sentence is context for all else in the item, and inherits the force of a split stem.
    OpensItem {
        inherited: Option<Force>,
    },
}

/// What a rule governs.
enum Reach {
    /// "A lid MUST fit."
    OwnWords,
    /// "Cooling (MUST). Wait a day." The rest of the paragraph is its first item, and any blocks give the others.
    RestOfParagraph { rest: TextSpan, blocks: Option<Range<BlockIndex>> },
    /// "Glaze MUST be one of:" The blocks after it are its items.
    Blocks(Range<BlockIndex>),
    /// "A pot MUST:" Each bullet after it is a clause of its own, which inherits this force.
    EachBullet(Force),
}

impl Cutter<'_, '_> {
    /// `siblings_end` is the index past the last block of the paragraph's parent.
    pub(super) fn paragraph(&mut self, index: BlockIndex, siblings_end: BlockIndex, role: Role) -> Cut {
        self.selected(index, siblings_end)?;
        let inherited = match role {
            Role::OpensItem { inherited } => inherited,
            Role::Plain if self.has_tokens(index) || self.may_introduce_rules(index, siblings_end) => None,
            Role::Plain => return Ok(()),
        };
        let block = &self.document.blocks[index];
        let sentences = sentence::sentences(self.document, block.text);
        let Some((&last, earlier)) = sentences.split_last() else { return Ok(()) };
        let target = self.target(index, last, siblings_end);

        let Some((&first, middle)) = earlier.split_first() else {
            let rules = self.rules(last, block.within, inherited)?;
            self.last_sentence(last, rules, target)?;
            self.open_context(role, last);
            return Ok(());
        };

        let rules = self.rules(first, block.within, inherited)?;
        let reach = self.reach_of_first(&rules, sentences[1].start.to(block.text.end), target.as_ref());
        self.add_rules(rules, reach)?;
        self.open_context(role, first);
        for &sentence in middle {
            let rules = self.rules(sentence, block.within, None)?;
            self.add_rules(rules, Reach::OwnWords)?;
        }
        let rules = self.rules(last, block.within, None)?;
        self.last_sentence(last, rules, target)
    }

    /// Adds the sentence's rules, and makes it the stem of the blocks that it introduces.
    fn last_sentence(&mut self, sentence: TextSpan, rules: Vec<Rule>, target: Option<Target>) -> Cut {
        let Some(target) = target else { return self.add_rules(rules, Reach::OwnWords) };
        let reach = self.reach_of_last(&rules, &target);
        let bullet_force = match reach {
            Reach::EachBullet(force) => Some(force),
            _ => None,
        };
        // "See the following." is a whole sentence and binds nobody, so it is no context for what follows.
        let only_points = target.ending == Ending::Pointing
            && bullet_force.is_none()
            && self.tokens_in(sentence).is_empty();
        if !only_points {
            let words = self.excerpt(sentence);
            self.waiting_stem = Some(Stem { words, introduces: target.blocks, bullet_force });
        }
        self.add_rules(rules, reach)
    }

    fn open_context(&mut self, role: Role, first_sentence: TextSpan) {
        if let Role::OpensItem { .. } = role {
            self.context.push(self.excerpt(first_sentence));
        }
    }

    fn reach_of_first(&self, rules: &[Rule], rest: TextSpan, target: Option<&Target>) -> Reach {
        match rules {
            [only] if self.is_label(only) => {
                let after_colon = target.filter(|target| target.ending == Ending::Colon);
                Reach::RestOfParagraph { rest, blocks: after_colon.map(|target| target.blocks.clone()) }
            }
            _ => Reach::OwnWords,
        }
    }

    fn reach_of_last(&self, rules: &[Rule], target: &Target) -> Reach {
        match rules.last() {
            // The bullets go on from the keyword that is nearest to them.
            Some(stem) if self.splits(stem, target) => {
                Reach::EachBullet(stem.claims.last().map_or(stem.force, |nearest| nearest.force))
            }
            Some(_) => Reach::Blocks(target.blocks.clone()),
            None => Reach::OwnWords,
        }
    }

    fn is_label(&self, rule: &Rule) -> bool {
        let text = &self.document.text[rule.span];
        match rule.keywords.first() {
            Some(keyword) => stem::is_label(text, keyword.start - rule.span.start),
            None => stem::is_title(text),
        }
    }

    /// Adds the rules of one sentence. Only the last of them reaches beyond its own words.
    fn add_rules(&mut self, mut rules: Vec<Rule>, reach: Reach) -> Cut {
        let Some(last) = rules.pop() else { return Ok(()) };
        for rule in rules {
            self.add_rule(rule, Reach::OwnWords)?;
        }
        self.add_rule(last, reach)
    }

    fn add_rule(&mut self, rule: Rule, reach: Reach) -> Cut {
        let shape = match reach {
            Reach::EachBullet(_) => Shape::ListStem,
            _ if rule.claims.is_empty() => Shape::Governed,
            _ => Shape::Sentence,
        };
        let items = match reach {
            Reach::OwnWords | Reach::EachBullet(_) => Items::default(),
            Reach::Blocks(blocks) => self.items(blocks),
            Reach::RestOfParagraph { rest, blocks } => {
                let mut items = blocks.map(|blocks| self.items(blocks)).unwrap_or_default();
                items.texts.insert(0, composed_text(&self.document.text[rest]));
                items.stretches.insert(0, Stretch::Text(rest));
                items
            }
        };
        let text = composed_text(&self.document.text[rule.span]);
        self.add_clause(rule, text, items, shape)
    }
}

// The rules of one sentence: which of its keywords count, and how strongly they bind.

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
            let claim = Claim { token: token.raw, force: keywords::force(before, token.keyword, after) };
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
