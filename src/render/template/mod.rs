//! Running templates: strictly, with fuel, and with escaping only where a template asks for it.

pub mod citations;
mod clause;
pub mod context;
pub mod filters;
pub mod links;
pub mod loader;
pub mod markdown;
mod outline;
pub mod site;
mod slices;
mod values;

use std::error::Error as _;
use std::io;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value, context};

use self::context::Context;
use self::loader::compiled_in;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::{printable, shorten};
use crate::base::{parallel, spelling};
use crate::config::BuiltIn;
use crate::files::{Inputs, SIZE_LIMIT};
use crate::sources::Sources;

/// The steps that a template may take: far more than any needs that is linear in the project.
const BASE_FUEL: u64 = 5_000_000;
const FUEL_FOR_EACH_ITEM: u64 = 5_000;
/// A template that includes itself would overflow the stack of a test's thread. Only what is used takes memory.
const STACK_SIZE: usize = 256 << 20;

/// A page in the making, which cannot outgrow the limit for a file.
struct Capped(Vec<u8>);

/// An environment with the filters that need no project.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build().unwrap_or_default());
    filters::add(&mut environment);
    environment
}

pub fn fuel(sources: &Sources) -> u64 {
    let items = sources.standards.tokens.len()
        + sources.standards.clauses.len()
        + sources.registry.checks.len()
        + sources.annotations.len()
        + sources.decisions.rulings.len();
    BASE_FUEL + FUEL_FOR_EACH_ITEM * items as u64
}

/// Renders the template that the environment's loader gives for this name.
pub fn render(
    mut environment: Environment<'_>,
    name: &str,
    (context, page): (&Arc<Context>, Value),
    inputs: &Inputs,
) -> Result<String> {
    let variables = context.with(context! { page => page.clone() });
    match BuiltIn::named(name).filter(|_| loader::replaced_parts(inputs).is_empty()) {
        Some(built_in) => {
            environment.set_fuel(None);
            match built_in {
                BuiltIn::StandardCoverage => slices::render(environment, context, &page, inputs),
                _ => render_here(&environment, name, variables, inputs),
            }
        }
        None => {
            parallel::with_stack(STACK_SIZE, || render_here(&environment, name, variables.clone(), inputs))
        }
    }
}

fn render_here(
    environment: &Environment<'_>,
    name: &str,
    variables: Value,
    inputs: &Inputs,
) -> Result<String> {
    let mut page = Capped(Vec::new());
    let template = environment.get_template(name);
    let rendered = template.and_then(|template| template.render_captured_to(variables, &mut page).map(drop));
    rendered.map_err(|error| template_refusal(&error, name, inputs))?;
    String::from_utf8(page.0)
        .map_err(|error| Refusal::new(format!("`{name}` wrote no text: {error}"), "correct the template"))
}

/// Renders a template that is compiled into the binary, but is no page. The result has no control character.
pub fn render_own(
    environment: &Environment<'static>,
    name: &'static str,
    source: &'static str,
    variables: Value,
) -> Result<String> {
    let text = environment.render_named_str(name, source, variables).map_err(|error| {
        Refusal::new(format!("the built-in template failed: {error}"), "this is a fault in mustcov")
    })?;
    Ok(printable(&text).into_owned())
}

impl Capped {
    fn admit(length: usize) -> io::Result<()> {
        if length as u64 > SIZE_LIMIT { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }
}

impl io::Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::admit(self.0.len() + bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

// Telling a template's author what failed, and where.

/// In characters.
const LONGEST_EXPRESSION_SHOWN: usize = 80;

/// `name` is the page's own template, which may have included the one that failed.
fn template_refusal(outer: &Error, name: &str, inputs: &Inputs) -> Refusal {
    let causes = || std::iter::successors(outer.source(), |error| (*error).source());
    let inner = causes().filter_map(|cause| cause.downcast_ref::<Error>());
    let error = inner.filter(|error| error.name().is_some()).last().unwrap_or(outer);
    let path = FilePath::new(error.name().unwrap_or(name));
    let source = match compiled_in(path.as_str()) {
        Some(source) => Some(Source::new(path.clone(), source.to_owned())),
        None => error.name().and_then(|_| inputs.optional(&path).ok().flatten()),
    };
    let expression = source.as_ref().zip(error.range()).and_then(|(source, range)| source.text().get(range));
    let place = match (&source, expression, error.line()) {
        (Some(source), Some(expression), _) => Some(source.place_of(expression)),
        (Some(source), None, Some(line)) => Some(source.line_place(source.line_start(line))),
        _ => None,
    };
    if let Some(refusal) = causes().find_map(|cause| cause.downcast_ref::<Refusal>()) {
        return Refusal { place: refusal.place.clone().or(place), ..refusal.clone() };
    }
    // Where a filter meets an undefined value, minijinja points at the filter's name.
    let is_filter = |expression: &str| {
        source
            .as_ref()
            .is_some_and(|source| source.text()[..source.offset_of(expression)].trim_end().ends_with('|'))
    };
    let help = help(error, expression.filter(|expression| !is_filter(expression)));
    let message = format!("the template `{path}` failed: {}", cause(error, expression));
    Refusal::at(place.unwrap_or(Place::File(path)), message, help)
}

fn cause(error: &Error, expression: Option<&str>) -> String {
    match (error.kind(), expression) {
        (ErrorKind::OutOfFuel, _) => "it ran out of fuel, the limit on a template's steps".to_owned(),
        (ErrorKind::WriteFailure, _) => format!("its output passed the limit of {} MiB", SIZE_LIMIT >> 20),
        (ErrorKind::UndefinedError, Some(expression)) => {
            format!("`{}` meets an undefined value", shorten(expression, LONGEST_EXPRESSION_SHOWN))
        }
        (ErrorKind::UndefinedError, None) => "a value is undefined".to_owned(),
        (kind, _) => error.detail().map_or(kind.to_string(), |detail| format!("{kind}: {detail}")),
    }
}

fn help(error: &Error, expression: Option<&str>) -> String {
    match error.kind() {
        ErrorKind::OutOfFuel | ErrorKind::WriteFailure => "look for a loop that is far too long".to_owned(),
        ErrorKind::UndefinedError => {
            let otherwise = "compare the name with the fields of `mustcov report --format json`";
            let mut names = expression.unwrap_or("").split(|c: char| !c.is_alphanumeric() && c != '_');
            match names.next().filter(|variable| Context::names().all(|known| known != *variable)) {
                Some(unknown) => spelling::suggest(unknown, Context::names().chain(["page"]), otherwise),
                None => otherwise.to_owned(),
            }
        }
        _ => "correct the template at this place".to_owned(),
    }
}
