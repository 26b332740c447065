//! Finding a template or one of its parts by name: a built-in one, or a file of the project.

use std::sync::{Arc, LazyLock};

use minijinja::{Environment, Error, ErrorKind};
use regex::Regex;

use crate::base::finding::{Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::config::BuiltIn;
use crate::files::{Inputs, Route};

pub fn built_in_source(template: BuiltIn) -> &'static str {
    match template {
        BuiltIn::StandardCoverage => include_str!("../../../templates/standard-coverage.md.j2"),
        BuiltIn::CoverageTable => include_str!("../../../templates/coverage-table.md.j2"),
        BuiltIn::AuditMaster => include_str!("../../../templates/audit-master.md.j2"),
        BuiltIn::ImplementMaster => include_str!("../../../templates/implement-master.md.j2"),
        BuiltIn::Summary => include_str!("../../../templates/summary.md.j2"),
        BuiltIn::Badge => include_str!("../../../templates/badge.svg.j2"),
        BuiltIn::Matrix => include_str!("../../../templates/matrix.md.j2"),
    }
}

/// A template or a part that is compiled in.
pub fn compiled_in(name: &str) -> Option<&'static str> {
    BuiltIn::named(name).map(built_in_source).or_else(|| Some(body(Part::named(name)?.source)))
}

pub fn add(environment: &mut Environment<'_>, inputs: &Arc<Inputs>) {
    let for_loading = Arc::clone(inputs);
    environment.set_loader(move |name| match compiled_in(name) {
        Some(source) => Ok(Some(source.to_owned())),
        None => load(&for_loading, name).map(Some).map_err(|refusal| {
            Error::new(ErrorKind::BadInclude, refusal.message.clone()).with_source(refusal)
        }),
    });
    let for_joining = Arc::clone(inputs);
    let replaced = replaced_parts(inputs);
    environment.set_path_join_callback(move |name, parent| {
        // A part is included once for each clause, which is too often to ask the disk.
        if compiled_in(parent).is_none() {
            let beside = FilePath::new(parent).folder().join(name);
            if for_joining.kind(&beside).is_some() {
                return beside.to_string().into();
            }
        }
        match replaced.iter().find(|part| part.name == name) {
            Some(part) => part.own_path().to_string().into(),
            None => name.into(),
        }
    });
}

/// Those that the project has a file for.
pub fn replaced_parts(inputs: &Inputs) -> Vec<Part> {
    if inputs.kind(&FilePath::new(PARTS_FOLDER)).is_none() {
        return Vec::new();
    }
    Part::ALL.iter().copied().filter(|part| inputs.kind(&part.own_path()).is_some()).collect()
}

fn load(inputs: &Inputs, name: &str) -> Result<String> {
    let path = FilePath::new(name);
    inputs.admit(&path, Route::Included)?;
    let source = inputs.required(&path)?;
    refuse_anchor(&source)?;
    let is_part = Part::ALL.iter().any(|part| part.own_path() == path);
    Ok(if is_part { body(source.text()) } else { source.text() }.to_owned())
}

/// `## Title {#anchor}` opens a comment, and would delete all up to the next `#}` without a word.
fn refuse_anchor(source: &Arc<Source>) -> Result<()> {
    /// An anchor, or else what may hold one harmlessly: a comment, a raw block or a tag with its strings.
    static TAGS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let code = r#"(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^"'])*?"#;
        let raw = r"\{%[-+]?\s*raw\b.*?\{%[-+]?\s*endraw";
        Regex::new(&format!(r"(?s)(\{{#)[\w-]+\}}|\{{#.*?#\}}|{raw}|\{{\{{{code}\}}\}}|\{{%{code}%\}}")).ok()
    });
    let mut tags = TAGS.iter().flat_map(|tags| tags.captures_iter(source.text()));
    match tags.find_map(|tag| tag.get(1)) {
        Some(opener) => Err(Refusal::at(
            source.place(opener.range()),
            "this `{#` opens a comment, not an anchor",
            "write it as `{{ \"{#\" }}`",
        )),
        None => Ok(()),
    }
}

// The pieces that the built-in templates are made of. A project can replace each with a file of its own.

/// Where a project keeps its own.
pub const PARTS_FOLDER: &str = "templates/parts";

#[derive(Clone, Copy)]
pub struct Part {
    /// As an `include` names it.
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! parts {
    ($($name:literal),* $(,)?) => {
        &[$(Part {
            name: concat!("parts/", $name),
            source: include_str!(concat!("../../../templates/parts/", $name, ".md.j2")),
        }),*]
    };
}

impl Part {
    pub const ALL: &[Self] = parts![
        "account",
        "areas",
        "audit-headline",
        "check",
        "clause",
        "dispositions",
        "evidence",
        "exclusions",
        "family",
        "headline",
        "levels",
        "looks-for",
        "open-work",
        "playbook",
        "read-more",
        "rulings",
        "sections",
        "themes",
        "top",
        "uncited-checks"
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|part| part.name == name)
    }

    /// The file that takes its place, if the project has that.
    pub fn own_path(self) -> FilePath {
        FilePath::new(&format!("templates/{}.md.j2", self.name))
    }
}

/// A part starts with the line breaks that it needs, so the one that ends its file is dropped.
pub(super) fn body(source: &str) -> &str {
    source.strip_suffix('\n').unwrap_or(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused_line(template: &str) -> Option<usize> {
        refuse_anchor(&Source::new(FilePath::new("t.j2"), template.to_owned())).err()?.place?.line()
    }

    #[test]
    fn an_anchor_is_refused_only_where_it_opens_a_comment() {
        for (before, after) in [
            ("{# ", " #}"),
            ("{%- raw %}", "{% endraw %}"),
            ("{{ '}}\\'", "' }}"),
            ("{% set a = \"", "\" %}"),
        ] {
            assert_eq!(refused_line(&format!("{before}{{#lids}}{after}")), None, "{before}");
            assert_eq!(refused_line(&format!("{before}{after}\n# Lids {{#lids}}")), Some(2), "{before}");
        }
    }
}
