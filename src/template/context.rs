//! What a template sees. Nothing is converted until a template asks for it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr, Serde, merge_maps};
use serde::Serialize;

use crate::coverage::Coverage;
use crate::finding::Finding;
use crate::template::clause_value::ClauseValue;
use crate::views::masters::Masters;
use crate::views::overview;
use crate::views::overview::{SectionOverview, Summary};
use crate::views::report::{
    AnnotationView, CheckView, DecisionView, ExclusionView, FORMAT, RulingView, StandardView, TokenView,
};

/// The variables that all of a project's pages share.
pub struct Context {
    pub coverage: Arc<Coverage>,
    findings: Vec<Finding>,
    variables: [OnceLock<Value>; VARIABLES.len()],
    checks: Vec<OnceLock<Value>>,
    rulings: Vec<OnceLock<Value>>,
    masters: OnceLock<Masters>,
}

/// A list whose items are made when they are read, so that a long one takes no memory.
struct Lazy<F> {
    len: usize,
    item: F,
}

type Make = fn(&Arc<Context>) -> Value;

const VARIABLES: [(&str, Make); 21] = [
    ("format", |_| FORMAT.into()),
    ("account", |context| of(context.coverage.read.standards.account())),
    ("standards", |context| of(StandardView::all(&context.coverage.read.standards))),
    ("tokens", |context| {
        context.list(0..context.coverage.read.standards.tokens.len(), |coverage, token| {
            of(TokenView::joined(coverage, token))
        })
    }),
    ("clauses", |context| context.clauses(0..context.coverage.clauses.len())),
    ("exclusions", |context| of(ExclusionView::all(&context.coverage.read.standards))),
    ("checks", |context| (0..context.checks.len()).map(|check| context.check(check)).collect()),
    ("families", |context| of(&context.coverage.read.registry.families)),
    ("playbooks", |context| of(&context.coverage.read.registry.playbooks)),
    ("decisions", |context| of(DecisionView::all(&context.coverage))),
    ("rulings", |context| of(RulingView::all(&context.coverage))),
    ("annotations", |context| of(AnnotationView::all(&context.coverage))),
    ("findings", |context| of(context.findings.iter().map(Finding::view).collect::<Vec<_>>())),
    ("summary", |context| of(Summary::of_all(&context.coverage))),
    ("sections", |context| {
        overview::sections(&context.coverage).iter().map(|section| context.section(section)).collect()
    }),
    ("reasons", |context| of(overview::reasons(&context.coverage.read.standards))),
    ("registry", |context| of(context.masters())),
    ("ledger", |context| context.coverage.read.ledger.path().as_str().into()),
    ("methods", |context| of(&context.coverage.read.config.methods)),
    ("severities", |context| of(&context.coverage.read.config.severity)),
    ("meanings", |context| {
        let config = &context.coverage.read.config;
        Value::from_pairs(
            config.known_dispositions().iter().filter_map(|name| Some((name.name(), config.terms(name)?.0))),
        )
    }),
];

pub fn of(value: impl Serialize) -> Value {
    Serde(value).into()
}

impl Context {
    pub fn new(coverage: &Arc<Coverage>, findings: &[Finding]) -> Arc<Self> {
        let cells = |len| std::iter::repeat_with(OnceLock::new).take(len).collect();
        Arc::new(Self {
            coverage: Arc::clone(coverage),
            findings: findings.to_vec(),
            variables: std::array::from_fn(|_| OnceLock::new()),
            checks: cells(coverage.read.registry.checks.len()),
            rulings: cells(coverage.read.decisions.rulings.len()),
            masters: OnceLock::new(),
        })
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        VARIABLES.iter().map(|(name, _)| *name)
    }

    /// These variables, and some of one page's own.
    pub fn with(self: &Arc<Self>, own: Value) -> Value {
        merge_maps([Value::from_dyn_object(Arc::clone(self)), own])
    }

    pub fn masters(&self) -> &Masters {
        self.masters.get_or_init(|| Masters::new(&self.coverage))
    }

    /// Kept, because a check lists its clauses and each of those may ask for the check.
    pub fn check(&self, index: usize) -> Value {
        self.checks[index].get_or_init(|| of(CheckView::new(&self.coverage, index))).clone()
    }

    pub fn ruling(&self, index: usize) -> Value {
        self.rulings[index].get_or_init(|| of(RulingView::new(&self.coverage, index))).clone()
    }

    fn section(&self, section: &SectionOverview) -> Value {
        let summary = &section.summary;
        minijinja::context! {
            file => section.file.as_str(),
            source_anchor => Arc::clone(&section.source_anchor),
            heading => section.heading.heading.as_str(),
            anchor => section.heading.anchor.as_str(),
            total => summary.total,
            enforceable => summary.enforceable,
            enforced => summary.enforced,
            pending => summary.pending,
            dispositions => of(&summary.dispositions),
            clauses => self.clauses(section.clauses.clone()),
        }
    }

    fn clauses(&self, range: std::ops::Range<usize>) -> Value {
        self.list(range, ClauseValue::of)
    }

    fn list(&self, range: std::ops::Range<usize>, item: fn(&Arc<Coverage>, usize) -> Value) -> Value {
        let coverage = Arc::clone(&self.coverage);
        Value::from_object(Lazy { len: range.len(), item: move |index| item(&coverage, range.start + index) })
    }
}

impl Object for Context {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let index = Self::names().position(|name| Some(name) == key.as_str())?;
        Some(self.variables[index].get_or_init(|| VARIABLES[index].1(self)).clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(Self::names().map(Value::from).collect())
    }
}

impl<F: Fn(usize) -> Value + Send + Sync + 'static> Object for Lazy<F> {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        key.as_usize().filter(|index| *index < self.len).map(&self.item)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.len)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(Self::names()).finish()
    }
}

impl<F> fmt::Debug for Lazy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{} items]", self.len)
    }
}
