//! The report of an audit, as Markdown.

use minijinja::value::merge_maps;
use minijinja::{Value, context};

use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::render::signature::AUDIT_BANNER;
use crate::render::template::{engine, filters, markdown};

pub struct Setting {
    /// Of the folder that was audited.
    pub name: String,
    /// The folders of the project and of the report, both absolute, so that links can lead from one to the other.
    pub project: FilePath,
    pub folder: FilePath,
}

pub fn markdown(outline: Value, Setting { name, project, folder }: &Setting) -> Result<String> {
    let mut environment = engine::environment();
    let project = project.clone();
    let folder = folder.clone();
    environment.add_filter("markdown", move |value: &Value, file: &str| {
        filters::with_text(value, |text| markdown::rewritten(text, &project.join(file), &folder))
    });
    let variables = merge_maps([outline, context! { name => name.as_str(), banner => AUDIT_BANNER }]);
    engine::render_own(&environment, "audit.md", include_str!("../../../../templates/audit.md.j2"), variables)
}
