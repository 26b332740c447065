//! Cutting a document's prose into clauses, each with the words that its keyword governs.
//!
//! A stem is a sentence that introduces the blocks after it, as "A pot MUST:" does a list.

mod paragraph;
mod selected;
mod stem;
mod table;

use std::ops::Range;

use self::paragraph::{Role, Rule};
use super::budget::OverLimit;
use super::exclusions::Excluder;
use super::keywords::{Force, ProseToken};
use super::reading::{DraftClause, Drafts, Items};
use super::selection::Selection;
use super::{Footprint, Shape, Stretch, sentence};
use crate::base::{Text, Wording, shared_text};
use crate::config::StandardConfig;
use crate::markup::{BlockIndex, BlockKind, Document, TextSpan};

type Cut = Result<(), OverLimit>;

/// One walk through the blocks of a document.
pub struct Cutter<'a, 's> {
    document: &'a Document,
    /// In the order of the plain text.
    tokens: &'a [ProseToken<'a>],
    /// In reading order. A document is walked twice: with its tokens, and then with what `[[standard.rule]]` selects.
    selections: &'a [Selection],
    settings: &'a StandardConfig,
    excluder: &'a mut Excluder<'s>,
    drafts: &'a mut Drafts<'s>,
    /// The stems above the block being read.
    context: Vec<Excerpt>,
    /// The last stem, until the walk reaches the blocks that it introduces.
    waiting_stem: Option<Stem>,
}

/// Words of the document that may become context.
#[derive(Clone)]
struct Excerpt {
    text: Text,
    stretch: Stretch,
}

struct Stem {
    words: Excerpt,
    introduces: Range<BlockIndex>,
    /// The force that each bullet inherits, if each is a clause of its own.
    bullet_force: Option<Force>,
}

impl<'a, 's> Cutter<'a, 's> {
    pub fn new(
        document: &'a Document,
        tokens: &'a [ProseToken<'a>],
        settings: &'a StandardConfig,
        excluder: &'a mut Excluder<'s>,
        drafts: &'a mut Drafts<'s>,
    ) -> Self {
        Self {
            document,
            tokens,
            selections: &[],
            settings,
            excluder,
            drafts,
            context: Vec::new(),
            waiting_stem: None,
        }
    }

    pub fn selecting(self, selections: &'a [Selection]) -> Self {
        Self { selections, ..self }
    }

    pub fn cut(mut self) -> Cut {
        self.blocks(self.document.all_blocks())
    }

    /// Recursion is bounded by the document's limit on nesting.
    pub fn blocks(&mut self, range: Range<BlockIndex>) -> Cut {
        let document = self.document;
        let mut stem = None;
        let mut term = None;
        let mut previous = None;
        let mut before_previous = None;
        for index in document.siblings(range.clone()) {
            let kind = document.kind(index);
            let reached = self.waiting_stem.take_if(|stem| stem.introduces.start <= index);
            stem = reached.or(stem).filter(|stem| stem.introduces.contains(&index));
            if kind == BlockKind::Term {
                term = Some(self.excerpt(document.blocks[index].text));
            } else if kind.is_divider() {
                term = None;
            }
            let outer_context = self.context.len();
            if kind.is_prose() {
                if let (Some(start), Some(interruption)) = (before_previous, previous) {
                    self.resume(start, interruption, index);
                }
                self.paragraph(index, range.end, Role::Plain)?;
            } else {
                self.container(index, stem.as_ref(), term.as_ref())?;
            }
            self.context.truncate(outer_context);
            before_previous = previous;
            previous = Some(index);
        }
        Ok(())
    }

    /// Cuts a block with the stem that introduces it, and with the last term before it.
    fn container(&mut self, index: BlockIndex, stem: Option<&Stem>, term: Option<&Excerpt>) -> Cut {
        let document = self.document;
        let kind = document.kind(index);
        let bullet_force = stem.and_then(|stem| stem.bullet_force);
        if bullet_force.is_none() && !self.has_rules(index) {
            return Ok(());
        }
        if let Some(stem) = stem {
            self.enter(&stem.words);
        }
        if let (BlockKind::Definition, Some(term)) = (kind, term) {
            self.enter(term);
        }
        match kind {
            BlockKind::List(_) if bullet_force.is_some() => {
                document.children(index).try_for_each(|item| self.item(item, bullet_force))
            }
            BlockKind::Item => self.item(index, None),
            BlockKind::Table => self.table(index),
            BlockKind::Code(_) => self.selected(index, index),
            _ => self.blocks(document.descendants(index)),
        }
    }

    fn item(&mut self, item: BlockIndex, inherited: Option<Force>) -> Cut {
        let content = self.document.descendants(item);
        let Some(opener) = self.opening_paragraph(item) else { return self.blocks(content) };
        let outer_context = self.context.len();
        self.paragraph(opener, content.end, Role::OpensItem { inherited })?;
        self.blocks(opener.next()..content.end)?;
        self.context.truncate(outer_context);
        Ok(())
    }

    /// In "If a lid:", bullets, "then it MUST fit.", the start of the sentence and the bullets are the context.
    fn resume(&mut self, start: BlockIndex, interruption: BlockIndex, paragraph: BlockIndex) {
        let document = self.document;
        let is_resumed = document.kind(start) == BlockKind::Paragraph
            && matches!(
                document.kind(interruption),
                BlockKind::List(_) | BlockKind::Code(_) | BlockKind::Inset
            )
            && stem::is_resumption(document.text_of(paragraph));
        if !is_resumed {
            return;
        }
        let Some(opening) = sentence::sentences(document, document.blocks[start].text).pop() else { return };
        self.context.push(self.excerpt(opening));
        let items = self.items(document.subtree(interruption));
        if !items.texts.is_empty() {
            let text = shared_text(&items.texts.join(" • "));
            self.context.push(Excerpt { text, stretch: Stretch::Blocks(document.subtree(interruption)) });
        }
    }

    /// An item's only sentence is both its opener and the stem of its list, and counts once.
    fn enter(&mut self, stem: &Excerpt) {
        if self.context.last().is_none_or(|last| last.text != stem.text) {
            self.context.push(stem.clone());
        }
    }

    fn excerpt(&self, span: TextSpan) -> Excerpt {
        Excerpt { text: shared_text(&self.document.text[span]), stretch: Stretch::Text(span) }
    }

    fn add_clause(&mut self, rule: Rule, text: Text, items: Items, shape: Shape) -> Cut {
        let span = self.document.source_of(rule.span);
        self.drafts.add_clause(self.draft(rule, span, text, items, shape))
    }

    /// `span` is the source of its text.
    fn draft(&self, rule: Rule, span: Range<usize>, text: Text, items: Items, shape: Shape) -> DraftClause {
        let borrowed = self.context.iter().map(|stem| stem.stretch.clone()).chain(items.stretches).collect();
        let mut context = self.document.conditions_at(span.start);
        context.extend(self.context.iter().map(|stem| stem.text.clone()));
        DraftClause {
            section: self.drafts.section_at(span.start),
            span,
            wording: Wording { context, text, items: items.texts },
            footprint: self.drafts.are_of(self.document).then_some(Footprint { own: rule.span, borrowed }),
            force: rule.force,
            shape,
            selected_by: None,
            claims: rule.claims,
        }
    }

    fn opening_paragraph(&self, item: BlockIndex) -> Option<BlockIndex> {
        self.document.children(item).next().filter(|first| self.document.kind(*first) == BlockKind::Paragraph)
    }

    fn tokens_in(&self, span: TextSpan) -> &'a [ProseToken<'a>] {
        let onward = self.tokens_from(span);
        &onward[..onward.iter().take_while(|token| token.span.start < span.end).count()]
    }

    fn has_rules(&self, block: BlockIndex) -> bool {
        self.has_tokens(block) || !self.selections_in(self.document.subtree(block)).is_empty()
    }

    fn has_tokens(&self, block: BlockIndex) -> bool {
        let span = self.document.blocks[block].text;
        self.tokens_from(span).first().is_some_and(|token| token.span.start < span.end)
    }

    fn tokens_from(&self, span: TextSpan) -> &'a [ProseToken<'a>] {
        &self.tokens[self.tokens.partition_point(|token| token.span.start < span.start)..]
    }
}
