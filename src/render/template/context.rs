//! What a template sees. Nothing is converted until a template asks for it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use minijinja::value::{Enumerator, Object, Serde};
use minijinja::{Environment, Value};
use serde::Serialize;

use super::clause::clause;
use super::links;
use super::outline::outlines;
use super::values::{lazy_list, list, record};
use crate::base::finding::Finding;
use crate::base::index::{self, Index, TiVec};
use crate::base::{CheckIndex, RulingIndex, Strength, TokenIndex};
use crate::coverage::results::Refuted;
use crate::coverage::{Coverage, Joined};
use crate::render::json::figures::{self, SectionOverview, Summary};
use crate::render::json::masters::Masters;
use crate::render::json::{
    AnnotationView, CheckView, DecisionView, ExclusionView, FORMAT, RulingView, StandardView, TokenView,
};
use crate::sources::Sources;

/// The variables that all of a project's pages share.
pub struct Context {
    joined: Joined,
    findings: Vec<Finding>,
    /// Only a report has any, since results never enter a page.
    refuted: Refuted,
    variables: [OnceLock<Value>; VARIABLES.len()],
    /// Kept, because a check lists its clauses and each of those may ask for the check. So may a ruling's.
    checks: TiVec<CheckIndex, OnceLock<Value>>,
    rulings: TiVec<RulingIndex, OnceLock<Value>>,
    masters: OnceLock<Masters>,
}

/// Those of one page. minijinja's own way to merge two maps is slow for a name that neither has, such as a function's.
#[derive(Debug)]
struct Variables {
    shared: Arc<Context>,
    own: Value,
}

type Make = fn(&Context) -> Value;

const VARIABLES: [(&str, Make); 24] = [
    ("format", |_| FORMAT.into()),
    ("account", |context| of(context.sources().standards.account())),
    ("standards", |context| {
        of(StandardView::all(&context.sources().standards, context.coverage(), &context.refuted))
    }),
    ("tokens", |context| context.list(0.into()..context.sources().standards.tokens.next_key(), token)),
    ("clauses", |context| context.list(0.into()..context.coverage().clauses.next_key(), clause)),
    ("exclusions", |context| of(ExclusionView::all(&context.sources().standards))),
    ("checks", |context| context.checks.keys().map(|check| context.check(check)).collect()),
    ("families", |context| of(&context.sources().registry.families)),
    ("playbooks", |context| of(&context.sources().registry.playbooks)),
    ("decisions", |context| of(DecisionView::all(&context.sources().decisions))),
    ("rulings", |context| of(RulingView::all(context.coverage()))),
    ("annotations", |context| of(AnnotationView::all(context.coverage(), None))),
    ("findings", |context| of(context.findings.iter().map(Finding::view).collect::<Vec<_>>())),
    ("summary", |context| of(Summary::of_all(context.coverage(), &context.refuted))),
    ("headline", |context| of(Summary::headline(context.coverage(), &context.refuted))),
    ("headline_noun", |context| Strength::noun_from(context.sources().config.gate_level).into()),
    ("implementations", |context| of(figures::implementations(context.sources(), context.coverage()))),
    ("sections", Context::sections),
    ("reasons", |context| of(figures::reasons(&context.sources().standards))),
    ("registry", |context| of(context.masters())),
    ("ledger", |context| context.sources().ledger.path().as_str().into()),
    ("methods", |context| of(&context.sources().config.methods)),
    ("severities", |context| of(&context.sources().config.severity)),
    ("meanings", Context::meanings),
];

pub fn of(value: impl Serialize) -> Value {
    Serde(value).into()
}

fn token(joined: &Joined, index: TokenIndex) -> Value {
    let standards = &joined.sources().standards;
    of(TokenView::new(standards, &standards.tokens[index], |clause| &joined.coverage().clauses[clause].id))
}

impl Context {
    pub fn new(joined: &Joined, findings: &[Finding], refuted: Refuted) -> Arc<Self> {
        let coverage = joined.coverage();
        Arc::new(Self {
            joined: joined.clone(),
            findings: findings.to_vec(),
            refuted,
            variables: std::array::from_fn(|_| OnceLock::new()),
            checks: vec![OnceLock::new(); coverage.checks.len()].into(),
            rulings: vec![OnceLock::new(); coverage.rulings.len()].into(),
            masters: OnceLock::new(),
        })
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        VARIABLES.iter().map(|(name, _)| *name)
    }

    pub fn sources(&self) -> &Sources {
        self.joined.sources()
    }

    /// These variables, and some of one page's own.
    pub fn with(self: &Arc<Self>, own: Value) -> Value {
        Value::from_object(Variables { shared: Arc::clone(self), own })
    }

    pub fn masters(&self) -> &Masters {
        self.masters.get_or_init(|| Masters::new(&self.sources().config, &self.sources().registry))
    }

    /// Adds the functions that look something up by its name. Each gives none for what it does not know.
    pub fn add_lookups(self: &Arc<Self>, environment: &mut Environment<'_>) {
        let mut add = |name: &'static str, look_up: fn(&Self, &str) -> Option<Value>| {
            let context = Arc::clone(self);
            environment.add_function(name, move |id: &str| Value::from(look_up(&context, id)));
        };
        add("issue_link", |context, issue| {
            links::to_issue(&context.sources().config.links, issue).map(Value::from)
        });
        add("clause_by_id", |context, id| Some(clause(&context.joined, context.coverage().position(id)?)));
        add("check_by_id", |context, id| Some(context.check(context.sources().registry.position(id)?)));
        add("ruling_by_id", |context, id| Some(context.ruling(context.sources().decisions.find(id)?)));
        let addresses = self.sources().config.links.clone();
        environment.add_function("code_link", move |file: &str, line: Option<usize>| {
            Value::from(links::to_code(&addresses, file, line))
        });
    }

    fn coverage(&self) -> &Coverage<'_> {
        self.joined.coverage()
    }

    fn check(&self, index: CheckIndex) -> Value {
        let coverage = self.coverage();
        self.checks[index].get_or_init(|| of(CheckView::new(&coverage.checks[index], coverage))).clone()
    }

    fn ruling(&self, index: RulingIndex) -> Value {
        let coverage = self.coverage();
        self.rulings[index].get_or_init(|| of(RulingView::new(&coverage.rulings[index], coverage))).clone()
    }

    fn meanings(&self) -> Value {
        let dispositions = &self.sources().config.dispositions;
        let all = dispositions.all();
        Value::from_pairs(all.iter().filter_map(|known| Some((known.name(), dispositions.meaning(known)?))))
    }

    fn sections(&self) -> Value {
        figures::sections(self.sources(), self.coverage(), &self.refuted)
            .iter()
            .map(|section| self.section(section))
            .collect()
    }

    fn section(&self, section: &SectionOverview) -> Value {
        let summary = &section.summary;
        let (joined, range) = (self.joined.clone(), section.clauses.clone());
        let outline = Value::make_iterable(move || {
            let wordings = joined.coverage().clauses[range.clone()].iter().map(|own| &own.clause.wording);
            let outlines = outlines(&Vec::from_iter(wordings));
            let joined = joined.clone();
            let pairs = index::each(range.clone()).zip(outlines);
            pairs.map(move |(index, outline)| Value::from(vec![clause(&joined, index), outline]))
        });
        let shares = summary.dispositions.iter().map(|share| {
            record([
                ("name", share.name.name().into()),
                ("count", share.count.into()),
                ("is_open", share.is_open.into()),
            ])
        });
        record([
            ("file", section.file.as_str().into()),
            ("source_anchor", Arc::clone(&section.source_anchor).into()),
            ("heading", section.heading.heading.as_str().into()),
            ("anchor", section.heading.anchor.as_str().into()),
            ("total", summary.total.into()),
            ("enforceable", summary.enforceable.into()),
            ("enforced", summary.enforced.into()),
            ("pending", summary.pending.into()),
            ("dispositions", list(shares)),
            ("clauses", self.list(section.clauses.clone(), clause)),
            ("outline", outline),
        ])
    }

    fn list<I: Index + 'static>(&self, range: Range<I>, item: fn(&Joined, I) -> Value) -> Value {
        let joined = self.joined.clone();
        lazy_list(range.start.into()..range.end.into(), move |index| item(&joined, index.into()))
    }
}

impl Object for Variables {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        self.own.as_object()?.get_value_by_str(key).or_else(|| {
            let position = Context::names().position(|name| name == key)?;
            let (_, make) = VARIABLES[position];
            Some(self.shared.variables[position].get_or_init(|| make(&self.shared)).clone())
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let own = self.own.try_iter().into_iter().flatten();
        Enumerator::Values(Context::names().map(Value::from).chain(own).collect())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(Self::names()).finish()
    }
}
