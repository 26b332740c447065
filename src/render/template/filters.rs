//! The filters that every template has.

use minijinja::value::{Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};

use super::markdown;
use super::site::Dialect;
use crate::base::phrase;

/// How one of minijinja's filters is told which attribute to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attribute {
    FirstArgument,
    ByKeyword,
}

pub(super) fn add(environment: &mut Environment<'_>) {
    add_for_text(environment, Dialect::Markdown);
    environment.add_filter("code", |value: &Value| with_text(value, markdown::code));
    environment.add_filter("link_title", |text: &str| {
        ["\"", &text.replace(['"', '\\', '\n', '\r'], "_"), "\""].concat()
    });
    environment.add_filter("cell", |value: &Value| with_text(value, markdown::cell));
    environment.add_filter("table", |value: &Value| {
        with_text(value, markdown::table)?.ok_or(Error::from(ErrorKind::WriteFailure))
    });
    environment.add_filter("plural", |number: usize, noun: &str| phrase::count(number, noun));
    add_strict(
        environment,
        "selectattr",
        Value::from_function(filters::selectattr),
        Attribute::FirstArgument,
    );
    add_strict(
        environment,
        "rejectattr",
        Value::from_function(filters::rejectattr),
        Attribute::FirstArgument,
    );
    add_strict(environment, "groupby", Value::from_function(filters::groupby), Attribute::FirstArgument);
    add_strict(environment, "map", Value::from_function(filters::map), Attribute::ByKeyword);
    add_strict(environment, "sort", Value::from_function(filters::sort), Attribute::ByKeyword);
}

pub fn add_for_text(environment: &mut Environment<'_>, dialect: Dialect) {
    for (name, write) in [("text", markdown::text as fn(&str) -> String), ("inline", markdown::inline)] {
        environment
            .add_filter(name, move |value: &Value| with_text(value, |text| dialect.adapt(write(text))));
    }
}

/// Applies a filter on text. It takes none for the empty text, and any other value as it prints.
pub fn with_text<T>(value: &Value, apply: impl Fn(&str) -> T) -> Result<T, Error> {
    match value.as_str() {
        Some(text) => Ok(apply(text)),
        None if value.is_undefined() => Err(ErrorKind::UndefinedError.into()),
        None if value.is_none() => Ok(apply("")),
        None => Ok(apply(&value.to_string())),
    }
}

/// minijinja's own filters take a misspelt attribute for an undefined value, and so select nothing without a word.
fn add_strict(environment: &mut Environment<'_>, name: &'static str, lenient: Value, attribute: Attribute) {
    environment.add_filter(
        name,
        move |state: &mut State<'_, '_>, items: Value, rest: Rest<ValueOrKwargs>| {
            let mut arguments = vec![items];
            arguments.extend(rest.0.into_iter().map(Value::from));
            if let Some(path) = required_attribute(&arguments, attribute).as_ref().and_then(Value::as_str) {
                refuse_unknown_field(&arguments[0], path)?;
            }
            lenient.call(state, &arguments)
        },
    );
}

/// The attribute that the arguments name, unless they also say what to do where it is missing.
fn required_attribute(arguments: &[Value], attribute: Attribute) -> Option<Value> {
    let by_keyword = |key: &str| {
        let keywords = arguments.last().filter(|last| last.is_kwargs())?;
        keywords.get_attr(key).ok().filter(|value| !value.is_undefined())
    };
    let tests_presence =
        arguments.iter().any(|argument| matches!(argument.as_str(), Some("defined" | "undefined")));
    if tests_presence || by_keyword("default").is_some() {
        return None;
    }
    match attribute {
        Attribute::FirstArgument => by_keyword("attribute").or_else(|| arguments.get(1).cloned()),
        Attribute::ByKeyword => by_keyword("attribute"),
    }
}

fn refuse_unknown_field(items: &Value, path: &str) -> Result<(), Error> {
    let field = path.split(['.', ',']).next().unwrap_or(path);
    let lacks_it = |item: Value| {
        item.kind() == ValueKind::Map && item.get_attr(field).is_ok_and(|value| value.is_undefined())
    };
    if items.len().is_some_and(|len| len > 0) && items.try_iter()?.all(lacks_it) {
        return Err(Error::new(ErrorKind::InvalidOperation, format!("no item has a field `{field}`")));
    }
    Ok(())
}
