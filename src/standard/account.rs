//! Settling one document's account: each raw token is placed, by its offset, in one clause or one exclusion.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use super::clauses::{Cutter, DraftExclusion, Drafts, Spot, stretches};
use super::exclude::Excluder;
use super::scan::{self, Hit};
use super::{Clause, Exclusion, Placement, Reason, StandardDocument, Token};
use crate::config::{BuiltInExclusion, StandardConfig};
use crate::document::{Aside, Closure, Document, Section, Within};
use crate::finding::{Code, Finding, Result, Source};
use crate::parallel;
use crate::text::fold;
use crate::text::phrase::count;
use crate::vocabulary::composed_text;

/// One document, read. Its indices count from its own start.
pub struct Reading {
    pub document: StandardDocument,
    pub clauses: Vec<Clause>,
    pub tokens: Vec<Token>,
    pub exclusions: Vec<Exclusion>,
    pub findings: Vec<Finding>,
    pub used_rules: HashSet<usize>,
}

struct Accountant<'a> {
    source: &'a Arc<Source>,
    document: &'a Document,
    settings: &'a StandardConfig,
    raw: &'a [Hit<'a>],
    /// The section of whatever stands before the first heading.
    preamble: &'a Arc<Section>,
    excluder: Excluder<'a>,
    drafts: Drafts,
    findings: Vec<Finding>,
}

pub fn read(source: &Arc<Source>, settings: &StandardConfig) -> Result<Reading> {
    let syntax = settings.syntax_of(source.path());
    let document = Document::parse(source, syntax)?;
    let (raw, preamble) = (scan::scan(source.text(), &settings.keywords).hits, Arc::default());
    let (excluder, drafts, findings) = (Excluder::new(settings), Drafts::default(), Vec::new());
    let mut accountant = Accountant {
        source,
        document: &document,
        settings,
        raw: &raw,
        preamble: &preamble,
        excluder,
        drafts,
        findings,
    };
    let spots = spots(&document, &raw, 0..raw.len());
    accountant.cut(&document, &spots);
    accountant.asides(&spots);
    accountant.inspect_prose(&spots);
    let (clauses, tokens, exclusions) = accountant.settle();
    let Accountant { findings, excluder, .. } = accountant;
    let used_rules = excluder.used;
    let Document { sections, furniture, .. } = document;
    let document = StandardDocument {
        source: Arc::clone(source),
        syntax,
        url: None,
        sections,
        furniture,
        clauses: 0..0,
        tokens: 0..0,
    };
    Ok(Reading { document, clauses, tokens, exclusions, findings, used_rules })
}

/// Where in a document's plain text these raw tokens stand, for those that do.
fn spots<'k>(document: &Document, raw: &[Hit<'k>], tokens: Range<usize>) -> Vec<Spot<'k>> {
    let (mut spots, mut next, mut reached) = (Vec::new(), tokens.start, 0);
    for run in &document.runs {
        let source = run.source();
        // Only the cells of a text table go back in the source.
        if source.start < reached {
            next = tokens.start + raw[tokens.clone()].partition_point(|hit| hit.offset < source.start);
        }
        while let Some(hit) = raw[..tokens.end].get(next).filter(|hit| hit.offset < source.end) {
            if hit.offset >= source.start {
                spots.push(Spot {
                    token: next,
                    hit: Hit { offset: run.text().start + hit.offset - source.start, ..*hit },
                });
            }
            next += 1;
        }
        reached = source.end;
    }
    // A keyword of several words may run over a line break, but never over other words.
    spots.retain(|spot| document.text[spot.hit.offset..].starts_with(&*spot.hit.keyword.word));
    spots
}

impl<'a> Accountant<'a> {
    fn section_at(&self, offset: usize) -> &'a Arc<Section> {
        self.document.section_at(offset).unwrap_or(self.preamble)
    }

    /// Cuts the prose of the document, or of a part of it that is read apart.
    fn cut(&mut self, part: &Document, spots: &[Spot<'_>]) {
        let (document, preamble) = (self.document, self.preamble);

        let (source, settings) = (self.source.text(), self.settings);
        let cut = parallel::map(&stretches(part), 2, |stretch| {
            let sections = &|offset| document.section_at(offset).unwrap_or(preamble);
            let (mut excluder, mut drafts) = (Excluder::new(settings), Drafts::default());
            Cutter {
                source,
                document: part,
                sections,
                spots,
                settings,
                excluder: &mut excluder,
                drafts: &mut drafts,
            }
            .cut(stretch.clone());
            (excluder.used, drafts)
        });
        for (used, mut drafts) in cut {
            self.excluder.used.extend(used);
            self.drafts.clauses.append(&mut drafts.clauses);
            self.drafts.exclusions.append(&mut drafts.exclusions);
        }
    }

    /// Places the tokens that stand outside the prose.
    fn asides(&mut self, spots: &[Spot<'_>]) {
        let mut is_prose = vec![false; self.raw.len()];
        spots.iter().for_each(|spot| is_prose[spot.token] = true);
        let mut next = 0;
        while let Some(hit) = self.raw.get(next) {
            let aside = (!is_prose[next]).then(|| {
                self.document.aside_at(hit.offset).cloned().or_else(|| self.link_definition(hit.offset))
            });
            let Some(aside) = aside.flatten() else {
                next += 1;
                continue;
            };
            let held = (next..self.raw.len())
                .take_while(|token| self.raw[*token].offset < aside.source.end && !is_prose[*token]);
            let tokens = next..next + held.count();
            next = tokens.end;
            if aside.closure == Closure::Unclosed {
                let what = if aside.reason == BuiltInExclusion::Comment { "comment" } else { "block" };
                let message =
                    format!("this {what} is never closed, and swallows {}", count(tokens.len(), "keyword"));
                self.findings.push(Finding::new(
                    Code::UnclosedBlock,
                    self.source.line_place(aside.source.start),
                    message,
                ));
            }
            if self.excluder.applies(aside.reason) {
                self.exclude(&aside, tokens);
            } else {
                let part = Document::of_aside(self.source.text(), &aside);
                self.cut(&part, &self::spots(&part, self.raw, tokens));
            }
        }
    }

    /// The parser reports only the first definition of each label.
    fn link_definition(&self, offset: usize) -> Option<Aside> {
        let source = self.source.line_span(offset);
        let line = self.source.text()[source.clone()].trim_start_matches([' ', '>']);
        let is_definition =
            line.starts_with('[') && line.split_once(']').is_some_and(|(_, rest)| rest.starts_with(':'));
        is_definition.then(|| Aside {
            source,
            reason: BuiltInExclusion::Markup,
            within: Within::default(),
            closure: Closure::Closed,
        })
    }

    /// Records an aside's tokens: by line in a block, and as a whole where re-wrapping could move them.
    fn exclude(&mut self, aside: &Aside, tokens: Range<usize>) {
        let text = self.source.text();
        let section = self.section_at(aside.source.start);
        let is_by_line = matches!(
            aside.reason,
            BuiltInExclusion::CodeBlock | BuiltInExclusion::Comment | BuiltInExclusion::FrontMatter
        );
        let extent =
            |hit: &Hit<'_>| if is_by_line { self.source.line_span(hit.offset) } else { aside.source.clone() };
        let tokens: Vec<usize> = tokens.collect();
        for together in tokens.chunk_by(|a, b| extent(&self.raw[*a]) == extent(&self.raw[*b])) {
            let (first, last) = (&self.raw[together[0]], &self.raw[together[together.len() - 1]]);
            let end_of = |hit: &Hit<'_>| hit.span().end.min(aside.source.end);
            let negated_until = end_of(last) + scan::negation_length(&text[end_of(last)..aside.source.end]);
            let shown = extent(first).start.max(aside.source.start)
                ..extent(first).end.min(aside.source.end).max(negated_until);
            let is_title = aside.reason == BuiltInExclusion::Heading && section.start == aside.source.start;
            let words =
                if is_title { section.title.clone() } else { composed_text(&fold(&text[shown.clone()])) };
            let reason = self
                .excluder
                .configured(&words, aside.within, || section)
                .unwrap_or(Reason::BuiltIn(aside.reason));
            let force = |hit: &Hit<'_>| {
                scan::force(&text[shown.start..hit.offset], hit.keyword, &text[end_of(hit)..shown.end])
            };
            let tokens = together.iter().map(|token| (*token, force(&self.raw[*token]))).collect();
            self.drafts.exclusions.push(DraftExclusion { reason, text: words, tokens });
        }
    }

    /// Looks for what a reader takes for a keyword, but the raw scan does not.
    fn inspect_prose(&mut self, spots: &[Spot<'_>]) {
        let document = self.document;
        let shown = scan::scan(&document.text, &self.settings.keywords);
        let mut known = spots.iter().map(|spot| spot.hit.offset).peekable();
        for hit in &shown.hits {
            while known.next_if(|offset| *offset < hit.offset).is_some() {}
            if known.peek() != Some(&hit.offset) && !document.is_code(hit.offset) {
                let message = format!("this reads as `{}`, but is not written so", hit.keyword.word);
                self.findings.push(Finding::new(
                    Code::DisguisedKeyword,
                    self.source.place(document.source_of(hit.span())),
                    message,
                ));
            }
        }
        for span in shown.run_together.into_iter().filter(|span| !document.is_code(span.start)) {
            let message =
                format!("`{}` is no keyword, so this rule is not tracked", &document.text[span.clone()]);
            let finding =
                Finding::new(Code::AmbiguousKeyword, self.source.place(document.source_of(span)), message);
            self.findings.push(finding.help("write the keyword and NOT as two words"));
        }
    }

    fn settle(&mut self) -> (Vec<Clause>, Vec<Token>, Vec<Exclusion>) {
        let Drafts { mut clauses, mut exclusions } = std::mem::take(&mut self.drafts);
        clauses.sort_by_key(|clause| clause.span.start);
        exclusions.sort_by_key(|exclusion| exclusion.tokens.first().map(|(token, _)| *token));
        let unplaced = |hit: &Hit<'_>| Token {
            document: 0,
            offset: hit.offset,
            keyword: hit.keyword.word.clone(),
            negated: false,
            strength: hit.keyword.strength,
            placement: Placement::Unreconciled,
        };
        let mut tokens: Vec<Token> = self.raw.iter().map(unplaced).collect();
        let mut claims = vec![0_u8; tokens.len()];
        let in_clauses =
            clauses.iter().enumerate().map(|(index, clause)| (Placement::Clause(index), &clause.tokens));
        let excluded = exclusions
            .iter()
            .enumerate()
            .map(|(index, exclusion)| (Placement::Excluded(index), &exclusion.tokens));
        for (placement, held) in in_clauses.chain(excluded) {
            for (index, force) in held {
                claims[*index] = claims[*index].saturating_add(1);
                let token = &mut tokens[*index];
                // A token that is claimed twice is as lost as one that is not claimed at all.
                token.placement = if claims[*index] == 1 { placement } else { Placement::Unreconciled };
                (token.negated, token.strength) = (force.negated, force.strength);
            }
        }
        self.findings.extend(tokens.iter().filter_map(|token| token_finding(self.source, token)));
        let clauses = clauses.into_iter().map(|draft| Clause {
            document: 0,
            section: Arc::clone(self.section_at(draft.span.start)),
            span: draft.span,
            wording: draft.wording,
            strength: draft.force.strength,
            negated: draft.force.negated,
            shape: draft.shape,
        });
        let exclusions = exclusions.into_iter().map(|DraftExclusion { reason, text, tokens: held }| {
            let span = held.first().map_or(0..0, |(token, _)| self.raw[*token].span());
            Exclusion {
                document: 0,
                section: Arc::clone(self.section_at(span.start)),
                span,
                reason,
                text,
                tokens: held.len(),
            }
        });
        (clauses.collect(), tokens, exclusions.collect())
    }
}

fn token_finding(source: &Arc<Source>, token: &Token) -> Option<Finding> {
    let (code, message) = match token.placement {
        Placement::Unreconciled => {
            (Code::UnreconciledToken, format!("this `{}` is in no clause and no exclusion", token.keyword))
        }
        Placement::Clause(_) if token.negated && &*token.keyword == "MAY" => {
            (Code::AmbiguousKeyword, "`MAY NOT` can mean a ban or a choice".to_owned())
        }
        Placement::Clause(_) | Placement::Excluded(_) => return None,
    };
    Some(Finding::new(code, source.place(token.span()), message))
}
