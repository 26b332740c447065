//! Charging for `{{ value }}` before the value is written.
//!
//! minijinja charges for a list or a map only afterwards. That is too late for one that holds itself, or that
//! holds the same list twice on each of sixty levels.

use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, State, Value, escape_formatter};

use crate::markup::NESTING_LIMIT;

pub(super) fn charge_for_writing(environment: &mut Environment<'_>) {
    environment.set_formatter(|out, state, value| {
        pay_for_items(state, value, 0)?;
        escape_formatter(out, state, value)
    });
}

fn pay_for_items(state: &State<'_, '_>, value: &Value, depth: usize) -> Result<(), Error> {
    if !matches!(value.kind(), ValueKind::Seq | ValueKind::Map | ValueKind::Iterable) {
        return Ok(());
    }
    if depth >= NESTING_LIMIT {
        let message = format!("a value holds itself, or nests deeper than the limit of {NESTING_LIMIT}");
        return Err(Error::new(ErrorKind::InvalidOperation, message));
    }
    let Ok(items) = value.try_iter() else { return Ok(()) };
    for item in items {
        state.consume_fuel(1)?;
        pay_for_items(state, &item, depth + 1)?;
        if value.kind() == ValueKind::Map {
            pay_for_items(state, &value.get_item(&item)?, depth + 1)?;
        }
    }
    Ok(())
}
