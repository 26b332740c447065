//! Finding a template by its name: a built-in one, or a file inside the project.

use std::sync::Arc;

use minijinja::{Environment, Error, ErrorKind};

use super::source::examine;
use crate::config::BuiltIn;
use crate::finding::Result;
use crate::inputs::{Inputs, refuse_outside};
use crate::path::FilePath;

pub fn built_in_source(template: BuiltIn) -> &'static str {
    match template {
        BuiltIn::StandardCoverage => include_str!("../../templates/standard-coverage.md.j2"),
        BuiltIn::AuditMaster => include_str!("../../templates/audit-master.md.j2"),
        BuiltIn::ImplementMaster => include_str!("../../templates/implement-master.md.j2"),
        BuiltIn::Summary => include_str!("../../templates/summary.md.j2"),
        BuiltIn::Badge => include_str!("../../templates/badge.svg.j2"),
        BuiltIn::Matrix => include_str!("../../templates/matrix.md.j2"),
    }
}

/// The pieces that the built-in templates include.
fn part_source(name: &str) -> Option<&'static str> {
    match name {
        "parts/levels" => Some(include_str!("../../templates/parts/levels.md.j2")),
        _ => None,
    }
}

pub fn add(environment: &mut Environment<'_>, inputs: &Arc<Inputs>) {
    let for_loading = Arc::clone(inputs);
    environment.set_loader(move |name| {
        match BuiltIn::named(name).map(built_in_source).or(part_source(name)) {
            Some(source) => Ok(Some(source.to_owned())),
            None => load(&for_loading, name).map(Some).map_err(|refusal| {
                Error::new(ErrorKind::BadInclude, refusal.message.clone()).with_source(refusal)
            }),
        }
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
    examine(&source)?;
    Ok(source.text().to_owned())
}
