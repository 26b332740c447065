//! Running templates: strictly, with fuel, and with escaping only where a template asks for it.

use std::io;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Rest, ValueKind, ValueOrKwargs};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior, Value, filters};

use super::clause_value::ClauseValue;
use super::context::Context;
use super::markdown;
use crate::config::BuiltIn;
use crate::coverage::Coverage;
use crate::finding::{Place, Refusal, Result, Source};
use crate::inputs::{Inputs, SIZE_LIMIT};
use crate::outputs::Batch;
use crate::path::FilePath;
use crate::text::{phrase, spelling};

pub fn built_in_source(template: BuiltIn) -> &'static str {
    match template {
        BuiltIn::StandardCoverage => include_str!("../../templates/standard-coverage.md.j2"),
        BuiltIn::AuditMaster => include_str!("../../templates/audit-master.md.j2"),
        BuiltIn::ImplementMaster => include_str!("../../templates/implement-master.md.j2"),
        BuiltIn::Summary => include_str!("../../templates/summary.md.j2"),
        BuiltIn::Badge => include_str!("../../templates/badge.svg.j2"),
    }
}

/// An environment with the filters that need no project.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build().unwrap_or_default());
    environment.add_filter("text", text_filter(markdown::text));
    environment.add_filter("inline", text_filter(markdown::inline));
    environment.add_filter("code", text_filter(markdown::code));
    environment.add_filter("cell", text_filter(markdown::cell));
    environment.add_filter("table", text_filter(markdown::table));
    add_strict_filters(&mut environment);
    environment.add_filter("plural", |number: usize, noun: &str| phrase::count(number, noun));
    environment
}

/// A filter on text, which takes none for the empty text, and any other value as it prints.
pub fn text_filter(
    apply: impl Fn(&str) -> String + Send + Sync + 'static,
) -> impl Fn(&Value) -> std::result::Result<String, Error> + Send + Sync + 'static {
    move |value| with_text(value, &apply)
}

pub fn with_text<T>(value: &Value, apply: impl Fn(&str) -> T) -> std::result::Result<T, Error> {
    match value.as_str() {
        Some(text) => Ok(apply(text)),
        None if value.is_undefined() => Err(ErrorKind::UndefinedError.into()),
        None if value.is_none() => Ok(apply("")),
        None => Ok(apply(&value.to_string())),
    }
}

/// Adds `clause_by_id`, `check_by_id` and `ruling_by_id`, each of which gives none for an unknown id.
pub fn add_lookups(environment: &mut Environment<'_>, context: &Arc<Context>) {
    type Lookup = fn(&Context, &str) -> Option<Value>;
    let lookups: [(&str, Lookup); 3] = [
        ("clause", |context, id| {
            context.coverage.position(id).map(|clause| ClauseValue::of(&context.coverage, clause))
        }),
        ("check", |context, id| {
            context.coverage.read.registry.position(id).map(|check| context.check(check))
        }),
        ("ruling", |context, id| {
            context.coverage.read.decisions.find(id).map(|ruling| context.ruling(ruling))
        }),
    ];
    for (name, lookup) in lookups {
        let context = Arc::clone(context);
        environment
            .add_function(format!("{name}_by_id"), move |id: &str| lookup(&context, id).unwrap_or(().into()));
    }
}

/// Lets templates be loaded by name: a built-in one, or a file inside the project.
pub fn add_loader(environment: &mut Environment<'_>, inputs: &Arc<Inputs>, coverage: &Coverage) {
    let read = &coverage.read;
    // Far more than any template that is linear in the project needs.
    let size = read.standards.tokens.len()
        + coverage.clauses.len()
        + read.registry.checks.len()
        + read.annotations.len()
        + read.decisions.rulings.len();
    environment.set_fuel(Some(5_000_000 + 5_000 * size as u64));
    let (loading, joining) = (Arc::clone(inputs), Arc::clone(inputs));
    environment.set_loader(move |name| match BuiltIn::named(name) {
        Some(built_in) => Ok(Some(built_in_source(built_in).to_owned())),
        None => load(&loading, name).map(Some).map_err(|refusal| {
            Error::new(ErrorKind::BadInclude, refusal.message.clone()).with_source(refusal)
        }),
    });
    environment.set_path_join_callback(move |name, parent| {
        let beside = FilePath::new(parent).folder().join(name);
        if joining.files().kind(&beside).is_some() { beside.to_string().into() } else { name.into() }
    });
}

fn load(inputs: &Inputs, name: &str) -> Result<String> {
    let path = FilePath::new(name);
    Batch::refuse_outside(inputs.files(), &path)?;
    let source = inputs.required(&path)?;
    let text = source.text();
    // `## Title {#anchor}` opens a comment, and would delete all up to the next `#}` without a word.
    let anchors = text.match_indices("{#").map(|(at, _)| at).filter(|at| {
        let inner = text[at + 2..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
        inner.starts_with('}') && inner.len() < text.len() - at - 2
    });
    let is_quoted = |at: &usize| {
        text[..*at].ends_with(['"', '\''])
            || text[..*at].rfind("raw %}").is_some_and(|raw| !text[..raw].ends_with("end"))
    };
    match anchors.into_iter().find(|at| !is_quoted(at)) {
        Some(at) => Err(Refusal::at(
            source.place(at..at + 2),
            "this `{#` opens a comment, not an anchor",
            "write it as `{{ \"{#\" }}`",
        )),
        None => Ok(text.to_owned()),
    }
}

/// Renders a template that is compiled into the binary, but is no page.
pub fn render_own(
    environment: &Environment<'static>,
    name: &'static str,
    source: &'static str,
    variables: Value,
) -> Result<String> {
    environment.render_named_str(name, source, variables).map_err(|error| {
        Refusal::new(format!("the built-in template failed: {error}"), "this is a fault in mustcov")
    })
}

pub fn render(
    environment: &Environment<'_>,
    name: &str,
    variables: Value,
    inputs: &Inputs,
) -> Result<String> {
    let mut page = Capped(Vec::new());
    let rendered = environment
        .get_template(name)
        .and_then(|template| template.render_captured_to(variables, &mut page).map(drop));
    rendered.map_err(|error| refusal(&error, name, inputs))?;
    String::from_utf8(page.0)
        .map_err(|error| Refusal::new(format!("`{name}` wrote no text: {error}"), "correct the template"))
}

fn refusal(outer: &Error, name: &str, inputs: &Inputs) -> Refusal {
    let causes = || std::iter::successors(Some(outer as &dyn std::error::Error), |error| error.source());
    let error = causes()
        .filter_map(|cause| cause.downcast_ref::<Error>())
        .filter(|error| error.name().is_some())
        .last()
        .unwrap_or(outer);
    let path = FilePath::new(error.name().unwrap_or(name));
    let source = match BuiltIn::named(path.as_str()) {
        Some(built_in) => Some(Source::new(path.clone(), built_in_source(built_in).to_owned())),
        None => error.name().and_then(|_| inputs.optional(&path).ok().flatten()),
    };
    let spot = source.as_ref().zip(error.range()).and_then(|(source, range)| source.text().get(range));
    let place = source.as_ref().and_then(|source| {
        spot.map(|spot| source.place_of(spot))
            .or(error.line().map(|line| source.line_place(source.line_start(line))))
    });
    if let Some(refusal) = causes().find_map(|cause| cause.downcast_ref::<Refusal>()) {
        return Refusal { place: refusal.place.clone().or(place), ..refusal.clone() };
    }
    let (cause, help) = match error.kind() {
        ErrorKind::OutOfFuel => (
            "it ran out of fuel, the limit on a template's steps".to_owned(),
            "look for a loop that is far too long".to_owned(),
        ),
        ErrorKind::WriteFailure => (
            format!("its output passed the limit of {} MiB", SIZE_LIMIT >> 20),
            "look for a loop that is far too long".to_owned(),
        ),
        ErrorKind::UndefinedError => {
            let variable =
                spot.unwrap_or("").split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
            let known = Context::names()
                .chain(["page", "part"])
                .filter(|_| Context::names().all(|known| known != variable));
            let help = spelling::suggest(
                variable,
                known,
                "compare the name with the fields of `mustcov report --format json`",
            );
            (
                spot.map_or("a value is undefined".to_owned(), |spot| {
                    format!("`{}` meets an undefined value", phrase::shorten(spot, 80))
                }),
                help,
            )
        }
        kind => (
            error.detail().map_or(kind.to_string(), |detail| format!("{kind}: {detail}")),
            "correct the template at this place".to_owned(),
        ),
    };
    Refusal::at(
        place.unwrap_or(Place::File(path.clone())),
        format!("the template `{path}` failed: {cause}"),
        help,
    )
}

/// A page in the making, which cannot outgrow the limit for a file.
struct Capped(Vec<u8>);

impl io::Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > SIZE_LIMIT {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// minijinja's own filters take a misspelt attribute for an undefined value, and so select nothing without a word.
fn add_strict_filters(environment: &mut Environment<'_>) {
    let lenient = [
        ("selectattr", Value::from_function(filters::selectattr)),
        ("rejectattr", Value::from_function(filters::rejectattr)),
        ("groupby", Value::from_function(filters::groupby)),
        ("map", Value::from_function(filters::map)),
        ("sort", Value::from_function(filters::sort)),
    ];
    for (name, filter) in lenient {
        environment.add_filter(
            name,
            move |state: &mut State<'_, '_>, items: Value, rest: Rest<ValueOrKwargs>| {
                let arguments: Vec<Value> =
                    [items.clone()].into_iter().chain(rest.0.into_iter().map(Value::from)).collect();
                let named = |key: &str| {
                    arguments
                        .last()
                        .filter(|last| last.is_kwargs())?
                        .get_attr(key)
                        .ok()
                        .filter(|value| !value.is_undefined())
                };
                let attribute = named("attribute")
                    .or_else(|| arguments.get(1).filter(|_| !matches!(name, "map" | "sort")).cloned());
                let may_be_missing = named("default").is_some()
                    || arguments
                        .iter()
                        .any(|argument| matches!(argument.as_str(), Some("defined" | "undefined")));
                if let Some(path) = attribute.as_ref().and_then(Value::as_str).filter(|_| !may_be_missing) {
                    let field = path.split(['.', ',']).next().unwrap_or(path);
                    let lacks = |item: Value| {
                        item.kind() == ValueKind::Map
                            && item.get_attr(field).is_ok_and(|value| value.is_undefined())
                    };
                    if items.len().is_some_and(|len| len > 0) && items.try_iter()?.all(lacks) {
                        return Err(Error::new(
                            ErrorKind::InvalidOperation,
                            format!("no item has a field `{field}`"),
                        ));
                    }
                }
                filter.call(state, &arguments)
            },
        );
    }
}
