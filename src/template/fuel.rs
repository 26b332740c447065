//! Charging for the work that minijinja does inside one step, before it is done.
//!
//! minijinja charges for writing out a list or a map only afterwards. That is too late for one that holds itself,
//! or that holds the same list twice on each of sixty levels.

use minijinja::value::{Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, Value, escape_formatter, filters};

use crate::document::NESTING_LIMIT;

/// As minijinja counts.
const BYTES_FOR_ONE_FUEL: usize = 64;
/// That of `pprint`.
const DEFAULT_INDENT: usize = 4;

/// Makes `{{ value }}`, and minijinja's filters that write a value out, pay first.
pub(super) fn charge_for_writing(environment: &mut Environment<'_>) {
    environment.set_formatter(|out, state, value| {
        pay_to_write(state, value)?;
        escape_formatter(out, state, value)
    });
    let writers = [
        ("string", Value::from_function(filters::string)),
        ("join", Value::from_function(filters::join)),
        ("format", Value::from_function(filters::format)),
        ("safe", Value::from_function(filters::safe)),
        ("escape", Value::from_function(filters::escape)),
        ("e", Value::from_function(filters::escape)),
        ("lower", Value::from_function(filters::lower)),
        ("upper", Value::from_function(filters::upper)),
        ("title", Value::from_function(filters::title)),
        ("capitalize", Value::from_function(filters::capitalize)),
    ];
    for (name, filter) in writers {
        add_prepaid(environment, name, filter, pay_for_each);
    }
    add_prepaid(environment, "pprint", Value::from_function(filters::pprint), pay_for_indented);
    add_prepaid(environment, "tojson", Value::from_function(filters::tojson), pay_for_indented);
    add_prepaid(environment, "trim", Value::from_function(filters::trim), pay_for_trimming);
}

pub(super) fn pay_to_write(state: &State<'_, '_>, value: &Value) -> Result<(), Error> {
    pay_for_items(state, value, 0, 0)
}

/// Fails if a loop over so many items could not end. It uses no fuel.
pub(super) fn afford_items(state: &State<'_, '_>, count: usize) -> Result<(), Error> {
    const ITEMS_FOR_ONE_FUEL: usize = 2;
    match state.fuel_levels() {
        Some((_, left)) if (count / ITEMS_FOR_ONE_FUEL) as u64 > left => Err(ErrorKind::OutOfFuel.into()),
        _ => Ok(()),
    }
}

fn add_prepaid(
    environment: &mut Environment<'_>,
    name: &'static str,
    filter: Value,
    pay: fn(&State<'_, '_>, &[Value]) -> Result<(), Error>,
) {
    environment.add_filter(name, move |state: &mut State<'_, '_>, arguments: Rest<ValueOrKwargs>| {
        let arguments = arguments.into_values();
        pay(state, &arguments)?;
        filter.call(state, &arguments)
    });
}

fn pay_for_each(state: &State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    arguments.iter().try_for_each(|argument| pay_to_write(state, argument))
}

fn pay_for_indented(state: &State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    let [value, options @ ..] = arguments else { return Ok(()) };
    let indent_in = |option: &Value| option.as_usize().or_else(|| option.get_attr("indent").ok()?.as_usize());
    pay_for_items(state, value, 0, options.iter().filter_map(indent_in).max().unwrap_or(DEFAULT_INDENT))
}

/// `trim` looks for each character of the text among all of those that it is given.
fn pay_for_trimming(state: &State<'_, '_>, arguments: &[Value]) -> Result<(), Error> {
    pay_for_each(state, arguments)?;
    let [text, characters, ..] = arguments else { return Ok(()) };
    let comparisons = text.to_string().len().saturating_mul(characters.to_string().len());
    state.consume_fuel((comparisons / BYTES_FOR_ONE_FUEL) as u64)
}

/// Pays for all that a value holds, with `indent` more bytes before an item for each level above it.
fn pay_for_items(state: &State<'_, '_>, value: &Value, depth: usize, indent: usize) -> Result<(), Error> {
    if !matches!(value.kind(), ValueKind::Seq | ValueKind::Map | ValueKind::Iterable) {
        return Ok(());
    }
    if depth >= NESTING_LIMIT {
        let message = format!("a value holds itself, or nests deeper than the limit of {NESTING_LIMIT}");
        return Err(Error::new(ErrorKind::InvalidOperation, message));
    }
    afford_items(state, value.len().unwrap_or(0))?;
    let Ok(items) = value.try_iter() else { return Ok(()) };
    let pay_for = |item: &Value| {
        let bytes = indent.saturating_mul(depth + 1).saturating_add(item.as_str().map_or(0, str::len));
        state.consume_fuel(1 + (bytes / BYTES_FOR_ONE_FUEL) as u64)?;
        pay_for_items(state, item, depth + 1, indent)
    };
    for item in items {
        pay_for(&item)?;
        if value.kind() == ValueKind::Map {
            pay_for(&value.get_item(&item)?)?;
        }
    }
    Ok(())
}
