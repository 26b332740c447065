//! Finding a template by its name: a built-in one, or a file inside the project.

use std::sync::Arc;

use minijinja::{Environment, Error, ErrorKind};

use crate::config::BuiltIn;
use crate::finding::{Refusal, Result};
use crate::inputs::{Inputs, refuse_outside};
use crate::path::FilePath;

pub fn built_in_source(template: BuiltIn) -> &'static str {
    match template {
        BuiltIn::StandardCoverage => include_str!("../../templates/standard-coverage.md.j2"),
        BuiltIn::AuditMaster => include_str!("../../templates/audit-master.md.j2"),
        BuiltIn::ImplementMaster => include_str!("../../templates/implement-master.md.j2"),
        BuiltIn::Summary => include_str!("../../templates/summary.md.j2"),
        BuiltIn::Badge => include_str!("../../templates/badge.svg.j2"),
    }
}

pub fn add(environment: &mut Environment<'_>, inputs: &Arc<Inputs>) {
    let for_loading = Arc::clone(inputs);
    environment.set_loader(move |name| match BuiltIn::named(name) {
        Some(built_in) => Ok(Some(built_in_source(built_in).to_owned())),
        None => load(&for_loading, name).map(Some).map_err(|refusal| {
            Error::new(ErrorKind::BadInclude, refusal.message.clone()).with_source(refusal)
        }),
    });
    let for_joining = Arc::clone(inputs);
    environment.set_path_join_callback(move |name, parent| {
        let beside = FilePath::new(parent).folder().join(name);
        if for_joining.kind(&beside).is_some() { beside.to_string().into() } else { name.into() }
    });
}

fn load(inputs: &Inputs, name: &str) -> Result<String> {
    let path = FilePath::new(name);
    refuse_outside(&path, &inputs.resolve(&path))?;
    let source = inputs.required(&path)?;
    let text = source.text();
    match text.match_indices("{#").find(|(at, _)| is_anchor(&text[*at..]) && !is_quoted(&text[..*at])) {
        Some((_, opener)) => {
            let help = "write it as `{{ \"{#\" }}`";
            Err(Refusal::at(source.place_of(opener), "this `{#` opens a comment, not an anchor", help))
        }
        None => Ok(text.to_owned()),
    }
}

/// `## Title {#anchor}` opens a comment, and would delete all up to the next `#}` without a word.
fn is_anchor(text: &str) -> bool {
    let inner = text.trim_start_matches("{#");
    let after_name = inner.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    after_name.starts_with('}') && after_name.len() < inner.len()
}

/// Whether what follows this text stands in a string or in a `raw` block.
fn is_quoted(before: &str) -> bool {
    before.ends_with(['"', '\'']) || before.rfind("raw %}").is_some_and(|raw| !before[..raw].ends_with("end"))
}
