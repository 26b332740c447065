//! What a template makes links with. They all start from its page's own folder.

use std::sync::Arc;

use minijinja::{Environment, Value};

use super::render::dialect_of;
use crate::base::path::FilePath;
use crate::config::{BuiltIn, Config, PageConfig};
use crate::render::template::context::{Context, of};
use crate::render::template::links::{fragment, to_file, to_line};
use crate::render::template::{filters, markdown};

pub(super) fn add(environment: &mut Environment<'_>, page: &PageConfig, context: &Arc<Context>) {
    let config = &context.read().config;
    add_markdown_filter(environment, page, config);
    add_file_links(environment, page);

    let pages: Vec<_> = BuiltIn::all().map(|built_in| (built_in, to_page(built_in, page, config))).collect();
    environment.add_function("page_link", move |name: &str| {
        of(pages.iter().find(|(known, _)| known.name() == name).and_then(|(_, link)| link.as_ref()))
    });

    let audit_master = to_page(BuiltIn::AuditMaster, page, config);
    let for_checks = Arc::clone(context);
    environment.add_function("check_link", move |id: &str| {
        to_heading(audit_master.as_deref(), || for_checks.masters().check_anchors.get(id))
    });

    let implement_master = to_page(BuiltIn::ImplementMaster, page, config);
    let for_playbooks = Arc::clone(context);
    environment.add_function("playbook_link", move |name: &str| {
        to_heading(implement_master.as_deref(), || for_playbooks.masters().playbook_anchors.get(name))
    });
}

/// `text | markdown(file)` copies inline Markdown from a file, which is the ledger unless it is given.
fn add_markdown_filter(environment: &mut Environment<'_>, page: &PageConfig, config: &Config) {
    let ledger = config.ledger.clone();
    let dialect = dialect_of(page);
    let folder = page.output.folder();
    environment.add_filter("markdown", move |text: &Value, from: Option<&str>| {
        let from = from.map_or(ledger.clone(), FilePath::new);
        filters::with_text(text, |text| dialect.adapt(markdown::rewritten(text, &from, &folder)))
    });
}

fn add_file_links(environment: &mut Environment<'_>, page: &PageConfig) {
    let folder = page.output.folder();
    let shows_lines = page.shows_lines();
    environment.add_function("link", move |file: &str, line: Option<usize>, anchor: Option<&str>| {
        let file = FilePath::new(file);
        match (line.filter(|_| shows_lines), anchor.filter(|anchor| !anchor.is_empty())) {
            (Some(line), _) => to_line(&file, line, &folder),
            (None, Some(anchor)) if file.is_markdown() => {
                format!("{}#{}", to_file(&file, &folder), fragment(anchor))
            }
            (None, _) => to_file(&file, &folder),
        }
    });
}

/// The way to the page that has this template, if there is one. To the page itself, the way is empty.
fn to_page(wanted: BuiltIn, from: &PageConfig, config: &Config) -> Option<String> {
    let output = &*config.page.iter().find(|other| other.template.stands_for(wanted))?.output;
    Some(if *output == *from.output { String::new() } else { to_file(output, &from.output.folder()) })
}

fn to_heading<'a>(page: Option<&str>, anchor: impl FnOnce() -> Option<&'a String>) -> Value {
    of(page.and_then(|page| Some(format!("{page}#{}", anchor()?))))
}
