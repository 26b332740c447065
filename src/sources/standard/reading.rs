//! Reading one document: its prose is cut into clauses, and the keywords outside the prose are excluded.

use std::ops::Range;
use std::sync::Arc;

use super::budget::{Budget, OverLimit};
use super::clauses::Cutter;
use super::exclusions::Excluder;
use super::keywords::{self, Force, Occurrence, ProseToken, RawIndex, RawTokens};
use super::{Footprint, Part, Reason, Shape, Stretch, Used, selection};
use crate::base::finding::{Code, Finding, Refusal};
use crate::base::index::{TiVec, each, index_type};
use crate::base::parallel::{self, Cores};
use crate::base::phrase::count;
use crate::base::text::fold;
use crate::base::{Text, Wording, composed_text};
use crate::config::{BuiltInExclusion, StandardConfig};
use crate::markup::{Aside, BlockIndex, Closure, Document, Section, Within};

pub const FEWEST_FOR_THREADS: usize = 2;
/// From this many on, cutting a document pays for threads.
const MANY_BLOCKS: usize = 500;

#[derive(Clone, Copy)]
enum Threads {
    /// A document of this many blocks is cut in runs side by side.
    From(usize),
    Never,
}

/// One document, read. Its lists are in the order of the source.
pub struct Reading<'k> {
    pub document: Document,
    pub raw: TiVec<RawIndex, Occurrence<'k>>,
    pub clauses: Vec<DraftClause>,
    pub exclusions: Vec<DraftExclusion>,
    pub findings: Vec<Finding>,
    pub used: Used,
}

struct DraftReader<'a> {
    document: &'a Document,
    settings: &'a StandardConfig,
    raw: &'a RawTokens<'a>,
    excluder: Excluder<'a>,
    drafts: Drafts<'a>,
    findings: Vec<Finding>,
}

pub fn read_all<'k>(
    parts: &[Part],
    settings: &'k StandardConfig,
    budget: &Budget,
) -> Result<Vec<Reading<'k>>, Refusal> {
    let unspent = budget.clone();
    let side_by_side = parallel::map(parts, FEWEST_FOR_THREADS, |part| {
        read(part, settings, budget, Threads::From(MANY_BLOCKS))
    });
    side_by_side.into_iter().collect::<Result<_, _>>().map_err(|refusal| {
        // Where a limit is passed depends on the threads, so the refusal comes from reading in order.
        parts.iter().find_map(|part| read(part, settings, &unspent, Threads::Never).err()).unwrap_or(refusal)
    })
}

pub fn parse(part: &Part, settings: &StandardConfig) -> Result<Document, Refusal> {
    let document = part.parse()?;
    Ok(match &settings.label {
        Some(pattern) => document.with_labels(pattern),
        None => document,
    })
}

fn read<'k>(
    part: &Part,
    settings: &'k StandardConfig,
    budget: &Budget,
    threads: Threads,
) -> Result<Reading<'k>, Refusal> {
    let document = parse(part, settings)?;
    let raw = keywords::all_tokens(&document, settings);
    let refusal = |over_limit: OverLimit| over_limit.refusal(&part.source);
    budget.hold(&document, raw.len()).map_err(refusal)?;
    let prose = keywords::tokens_in_prose(&document, &raw, RawIndex::from(0)..raw.next_key());
    let mut reader = DraftReader {
        document: &document,
        settings,
        raw: &raw,
        excluder: Excluder::new(settings),
        drafts: Drafts::new(&document, budget),
        findings: Vec::new(),
    };
    let cores = match threads {
        Threads::From(many) => Cores::for_items(document.blocks.len(), many),
        Threads::Never => Cores::ONE,
    };
    let (cut, lookalikes) = cores.both(
        || reader.cut_prose(&prose, cores),
        || keywords::lookalikes(&document, &prose, &settings.keywords),
    );
    cut.map_err(refusal)?;
    reader.place_other_tokens(&prose).map_err(refusal)?;
    let (selections, rules) = selection::all(&document, settings, &reader.drafts.clauses.raw);
    if !selections.is_empty() {
        let cutter = Cutter::new(&document, &[], settings, &mut reader.excluder, &mut reader.drafts);
        cutter.selecting(&selections).cut().map_err(refusal)?;
    }
    let DraftReader { excluder, drafts, mut findings, .. } = reader;
    findings.extend(lookalikes);
    let (clauses, exclusions) = drafts.finish();
    let used = Used { exclusions: excluder.used, rules };
    Ok(Reading { document, raw, clauses, exclusions, findings, used })
}

/// All blocks, in about so many runs. Each but the first starts with a heading, across which no stem reaches.
fn runs(document: &Document, count: usize) -> Vec<Range<BlockIndex>> {
    let all = document.all_blocks();
    let mut headings = document.siblings(all.clone()).filter(|block| document.kind(*block).is_heading());
    let earliest = (1..count).map(|run| BlockIndex::from(run * document.blocks.len() / count));
    let starts = earliest.filter_map(|earliest| headings.find(|heading| *heading >= earliest));
    let bounds = Vec::from_iter([all.start].into_iter().chain(starts).chain([all.end]));
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

impl DraftReader<'_> {
    fn cut_prose(&mut self, prose: &[ProseToken<'_>], cores: Cores) -> Result<(), OverLimit> {
        let cut = |run: &Range<BlockIndex>| {
            let (mut excluder, mut drafts) = (Excluder::new(self.settings), self.drafts.another());
            let onward = |block: BlockIndex| {
                let start = self.document.blocks.get(block).map(|block| block.text.start);
                start.map_or(prose.len(), |start| prose.partition_point(|token| token.span.start < start))
            };
            Cutter::new(
                self.document,
                &prose[onward(run.start)..onward(run.end)],
                self.settings,
                &mut excluder,
                &mut drafts,
            )
            .blocks(run.clone())?;
            Ok((excluder.used, drafts))
        };
        for done in cores.map(&runs(self.document, cores.pieces()), cut) {
            let (used, drafts) = done?;
            self.excluder.used.extend(used);
            self.drafts.clauses.extend(drafts.clauses);
            self.drafts.exclusions.extend(drafts.exclusions);
        }
        Ok(())
    }

    fn place_other_tokens(&mut self, prose: &[ProseToken<'_>]) -> Result<(), OverLimit> {
        for example in &self.document.directions.unclosed {
            let before = |offset| self.raw.partition_point(|token| token.offset < offset);
            self.report_unclosed("block", example.start, before(example.start)..before(example.end));
        }
        let mut is_prose: TiVec<RawIndex, bool> = vec![false; self.raw.len()].into();
        for token in prose {
            is_prose[token.raw] = true;
        }
        let mut next = RawIndex::from(0);
        while let Some(token) = self.raw.get(next) {
            let first = next;
            next = next.next();
            if !is_prose[first]
                && let Some(aside) = self.aside_at(token.offset)
            {
                while self.raw.get(next).is_some_and(|token| token.offset < aside.source.end)
                    && !is_prose[next]
                {
                    next = next.next();
                }
                self.aside(&aside, first..next)?;
            }
        }
        Ok(())
    }

    fn aside_at(&self, offset: usize) -> Option<Aside> {
        self.document.aside_at(offset).cloned().or_else(|| self.link_definition(offset))
    }

    /// The parser reports only the first definition of each label.
    fn link_definition(&self, offset: usize) -> Option<Aside> {
        let source = self.document.source.line_span(offset);
        let line = self.document.source.text()[source.clone()].trim_start_matches([' ', '>']);
        let (_, after_label) = line.strip_prefix('[')?.split_once(']')?;
        let title = after_label.strip_prefix(':')?.split_whitespace().nth(1);
        let is_definition = title.is_none_or(|title| title.starts_with(['"', '\'', '(']));
        is_definition.then(|| Aside {
            source,
            reason: BuiltInExclusion::Markup,
            within: Within::default(),
            closure: Closure::Closed,
        })
    }

    fn aside(&mut self, aside: &Aside, tokens: Range<RawIndex>) -> Result<(), OverLimit> {
        if aside.closure == Closure::Unclosed {
            let what = if aside.reason == BuiltInExclusion::Comment { "comment" } else { "block" };
            self.report_unclosed(what, aside.source.start, tokens.clone());
        }
        if !self.excluder.applies(aside.reason) {
            let part = self.document.read_aside(aside);
            let tokens = keywords::tokens_in_prose(&part, self.raw, tokens);
            return Cutter::new(&part, &tokens, self.settings, &mut self.excluder, &mut self.drafts).cut();
        }
        let tokens: Vec<RawIndex> = each(tokens).collect();
        let groups: Vec<_> =
            tokens.chunk_by(|a, b| self.extent(aside, *a) == self.extent(aside, *b)).collect();
        for together in groups {
            self.exclude(aside, together)?;
        }
        Ok(())
    }

    fn report_unclosed(&mut self, what: &str, start: usize, tokens: Range<RawIndex>) {
        if !tokens.is_empty() {
            let message = format!(
                "this {what} is never closed, and swallows {}",
                count(self.raw[tokens].len(), "keyword")
            );
            self.findings.push(Finding::new(
                Code::UnclosedBlock,
                self.document.source.line_place(start),
                message,
            ));
        }
    }

    /// What is recorded with a token: its line in a block, and the whole aside where re-wrapping could move it.
    fn extent(&self, aside: &Aside, token: RawIndex) -> Range<usize> {
        match aside.reason {
            BuiltInExclusion::CodeBlock | BuiltInExclusion::Comment | BuiltInExclusion::FrontMatter => {
                self.document.source.line_span(self.raw[token].offset)
            }
            _ => aside.source.clone(),
        }
    }

    /// Records tokens of an aside as one exclusion.
    fn exclude(&mut self, aside: &Aside, tokens: &[RawIndex]) -> Result<(), OverLimit> {
        let (Some(&first), Some(&last)) = (tokens.first(), tokens.last()) else { return Ok(()) };
        let source = self.document.source.text();
        let raw = self.raw;
        let end_of = |token: RawIndex| raw[token].span().end.min(aside.source.end);
        // The last keyword's NOT may stand on the next line.
        let negation_end = end_of(last) + keywords::negation_length(&source[end_of(last)..aside.source.end]);
        let extent = self.extent(aside, first);
        let shown = extent.start.max(aside.source.start)..extent.end.min(aside.source.end).max(negation_end);
        let section = self.drafts.section_at(aside.source.start);
        let is_title = aside.reason == BuiltInExclusion::Heading && section.start == aside.source.start;
        let text =
            if is_title { section.title.clone() } else { composed_text(&fold(&source[shown.clone()])) };
        let configured = self.excluder.configured(&text, aside.within, || Arc::clone(&section));
        let claim = |&token: &RawIndex| {
            let before = &source[shown.start..raw[token].offset];
            let after = &source[end_of(token)..shown.end];
            Claim { token, force: keywords::force(before, raw[token].keyword, after) }
        };
        self.drafts.add_exclusion(DraftExclusion {
            span: raw[first].span(),
            section: self.drafts.section_at(raw[first].offset),
            reason: configured.unwrap_or(Reason::BuiltIn(aside.reason)),
            text,
            claims: tokens.iter().map(claim).collect(),
        })
    }
}

// The clauses and exclusions of one document, before its account is settled.

index_type! {
    /// A clause's position in the order in which they were cut.
    DraftIndex
}

/// All wording enters through this, and is counted against the limit as it does.
pub struct Drafts<'a> {
    document: &'a Document,
    budget: &'a Budget,
    /// The section of whatever stands before the first heading.
    preamble: Arc<Section>,
    clauses: TiVec<DraftIndex, DraftClause>,
    exclusions: Vec<DraftExclusion>,
}

pub struct DraftClause {
    pub span: Range<usize>,
    pub section: Arc<Section>,
    pub wording: Wording,
    pub footprint: Option<Footprint>,
    pub force: Force,
    pub shape: Shape,
    pub selected_by: Option<(usize, Text)>,
    pub claims: Vec<Claim>,
}

pub struct DraftExclusion {
    /// The source of its first keyword.
    pub span: Range<usize>,
    pub section: Arc<Section>,
    pub reason: Reason,
    pub text: Text,
    pub claims: Vec<Claim>,
}

/// The words after a clause that its keyword governs.
#[derive(Default)]
pub struct Items {
    pub texts: Vec<Text>,
    pub stretches: Vec<Stretch>,
}

/// A clause or an exclusion says that it holds this token, and how the token reads there.
#[derive(Clone, Copy)]
pub struct Claim {
    pub token: RawIndex,
    pub force: Force,
}

impl<'a> Drafts<'a> {
    pub fn new(document: &'a Document, budget: &'a Budget) -> Self {
        Self { document, budget, preamble: Arc::default(), clauses: TiVec::new(), exclusions: Vec::new() }
    }

    /// An empty one for the same document.
    fn another(&self) -> Self {
        Self { preamble: Arc::clone(&self.preamble), ..Self::new(self.document, self.budget) }
    }

    /// The section that holds this offset of the source.
    pub fn section_at(&self, offset: usize) -> Arc<Section> {
        Arc::clone(self.document.section_at(offset).unwrap_or(&self.preamble))
    }

    /// Whether this is the document itself, and not one of its asides that is read as prose.
    pub fn are_of(&self, part: &Document) -> bool {
        std::ptr::eq(self.document, part)
    }

    pub fn add_clause(&mut self, clause: DraftClause) -> Result<(), OverLimit> {
        let Wording { context, text, items } = &clause.wording;
        let parts = clause.section.path.iter().chain(context).chain([text]).chain(items);
        self.budget.enter(parts, clause.span.start)?;
        self.clauses.push(clause);
        Ok(())
    }

    pub fn add_exclusion(&mut self, exclusion: DraftExclusion) -> Result<(), OverLimit> {
        self.budget.enter(exclusion.section.path.iter().chain([&exclusion.text]), exclusion.span.start)?;
        self.exclusions.push(exclusion);
        Ok(())
    }

    pub fn next_clause(&self) -> DraftIndex {
        self.clauses.next_key()
    }

    /// Gives a clause other items, if there is such a clause.
    pub fn replace_items(&mut self, clause: DraftIndex, items: Items) -> Result<(), OverLimit> {
        if let Some(clause) = self.clauses.get_mut(clause) {
            self.budget.spend(&items.texts, clause.span.start)?;
            clause.wording.items = items.texts;
            if let Some(footprint) = &mut clause.footprint {
                footprint.borrowed.extend(items.stretches);
            }
        }
        Ok(())
    }

    /// The clauses and the exclusions, each in the order of the source.
    pub fn finish(mut self) -> (Vec<DraftClause>, Vec<DraftExclusion>) {
        self.clauses.sort_by_key(|clause| clause.span.start);
        self.exclusions.sort_by_key(|exclusion| exclusion.span.start);
        (self.clauses.into(), self.exclusions)
    }
}

/// The force of the first of the strongest claims.
pub fn strongest(claims: &[Claim]) -> Option<Force> {
    let forces = claims.iter().map(|claim| claim.force);
    forces.reduce(|best, next| if next.strength > best.strength { next } else { best })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::finding::Source;
    use crate::base::path::FilePath;
    use crate::sources::standard::property_tests::soup;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_document_that_is_cut_in_runs_has_the_same_clauses(sections in prop::collection::vec(soup(), 1..6)) {
            let settings = StandardConfig::for_path(FilePath::default());
            let text = sections.join("\n\nA pot MUST:\n\n# Lids\n\n- fit\n\nthen it MUST dry.\n\n");
            let part = Part::alone(Source::new(FilePath::new("a.md"), text), &settings).unwrap();
            let [in_runs, whole] = [Threads::From(0), Threads::Never].map(|threads| {
                let reading = read(&part, &settings, &Budget::default(), threads).unwrap();
                let clauses = reading.clauses.into_iter().map(|clause| (clause.span, clause.wording, clause.shape));
                (Vec::from_iter(clauses), Vec::from_iter(reading.exclusions.into_iter().map(|own| own.span)))
            });
            prop_assert_eq!(in_runs, whole);
        }
    }
}
