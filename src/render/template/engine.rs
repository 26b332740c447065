//! Running templates: strictly, with fuel, and with escaping only where a template asks for it.

use std::io;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};

use super::{failure, filters, fuel, loader};
use crate::base::finding::{Refusal, Result};
use crate::base::parallel;
use crate::base::text::phrase::printable;
use crate::config::BuiltIn;
use crate::files::{Inputs, SIZE_LIMIT};
use crate::sources::Readings;

/// The steps that a template may take: far more than any needs that is linear in the project.
const BASE_FUEL: u64 = 5_000_000;
const FUEL_FOR_EACH_ITEM: u64 = 5_000;
/// minijinja recurses to compile a template and to drop a value. Only what is used of this takes memory.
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

pub fn fuel(read: &Readings) -> u64 {
    let items = read.standards.tokens.len()
        + read.standards.clauses.len()
        + read.registry.checks.len()
        + read.annotations.len()
        + read.decisions.rulings.len();
    BASE_FUEL + FUEL_FOR_EACH_ITEM * items as u64
}

/// Renders the template that the environment's loader gives for this name.
pub fn render(
    mut environment: Environment<'_>,
    name: &str,
    variables: Value,
    inputs: &Inputs,
) -> Result<String> {
    match BuiltIn::named(name).filter(|_| loader::replaced_parts(inputs).is_empty()) {
        Some(_) => render_here(&environment, name, variables, inputs),
        None => {
            fuel::charge_for_writing(&mut environment);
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
    rendered.map_err(|error| failure::refusal(&error, name, inputs))?;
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
