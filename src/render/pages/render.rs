//! Rendering one page.

use std::borrow::Cow;
use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::links;
use crate::base::finding::{Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::base::text::phrase::printable;
use crate::config::{BuiltIn, Config, PageConfig};
use crate::files::{self, Inputs};
use crate::markup::markdown::front_matter;
use crate::render::schema::SchemaName;
use crate::render::signature::BANNER;
use crate::render::template::context::{Context, of};
use crate::render::template::links::Destination;
use crate::render::template::site::{self, Dialect};
use crate::render::template::{engine, filters, loader, markdown};
use crate::sources::registry::prose;

pub(super) fn page(page: &PageConfig, context: &Arc<Context>, inputs: &Arc<Inputs>) -> Result<String> {
    let config = &context.read().config;
    let mut environment = engine::environment();
    environment.set_fuel(Some(engine::fuel(context.read())));
    context.add_lookups(&mut environment);
    loader::add(&mut environment, inputs);
    filters::add_for_text(&mut environment, dialect_of(page));
    links::add(&mut environment, page, context);
    environment.add_function("schema", |name: Serde<SchemaName>| name.text());
    let variables = context.with(context! { page => page_variable(page, config)? });
    let text = engine::render(environment, page.template.name(), variables, inputs)
        .map_err(|refusal| refusal.or_at(config.place(&page.template)))?;
    with_front_matter(page, made_safe(text, page), config)
}

pub(super) fn dialect_of(page: &PageConfig) -> Dialect {
    if page.output.has_extension("mdx") { Dialect::Mdx } else { Dialect::Markdown }
}

fn made_safe(text: String, page: &PageConfig) -> String {
    let text = if let Cow::Owned(replaced) = printable(&text) { replaced } else { text };
    // Any other template may write Liquid on purpose.
    let is_like_built_in = BuiltIn::all().any(|built_in| page.template.stands_for(built_in));
    if is_like_built_in && page.output.is_markdown() && dialect_of(page) == Dialect::Markdown {
        site::hidden_from_liquid(text)
    } else {
        text
    }
}

fn with_front_matter(page: &PageConfig, text: String, config: &Config) -> Result<String> {
    match &page.front_matter {
        None => Ok(text),
        Some(table) if front_matter::find(&text).is_some() => Err(Refusal::at(
            config.place(table),
            format!("the template `{}` writes front matter too", page.template.name()),
            "keep only one of the two",
        )),
        Some(table) => Ok(site::front_matter(table) + &text),
    }
}

fn page_variable(page: &PageConfig, config: &Config) -> Result<Value> {
    let folder = page.output.folder();
    let config_file = FilePath::new(files::CONFIG_FILE);
    let intro = intro_passages(page, config)?.into_iter();
    let links = page.links.iter().map(|link| {
        let url = Destination::of(&link.url, &config_file).seen_from(&folder);
        context! { title => link.title.as_str(), url }
    });
    let regenerate = fold(&config.regenerate);
    let dialect = dialect_of(page);
    // The command must not end the comment that the banner stands in.
    let command = match dialect {
        Dialect::Markdown => regenerate.replace("-->", "-- >"),
        Dialect::Mdx => regenerate.replace("*/", "* /"),
    };
    Ok(context! {
        output => page.output.as_str(),
        region => of(page.region.as_deref()),
        title => of(&page.title),
        intro => intro.map(|paragraph| dialect.adapt(markdown::rewritten(&paragraph, &config_file, &folder))).collect::<Value>(),
        links => links.collect::<Value>(),
        lines => page.shows_lines(),
        totals => page.totals,
        mdx => dialect == Dialect::Mdx,
        front_matter => of(page.front_matter.as_deref().unwrap_or(&toml::Table::new())),
        banner => format!("{BANNER}: run `{command}`."),
        regenerate,
    })
}

fn intro_passages(page: &PageConfig, config: &Config) -> Result<Vec<String>> {
    let Some(intro) = &page.intro else { return Ok(Vec::new()) };
    let source = Source::new(FilePath::default(), (**intro).clone());
    // The reader's own refusal counts lines from the start of the string, not of the config.
    let blocks = prose::read(&source)
        .map_err(|_| Refusal::at(config.place(intro), "the intro nests too deeply", "flatten its lists"))?;
    Ok(prose::passages(&blocks))
}
