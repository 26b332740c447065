//! The pages as they should be, compared with the files as they are. This alone decides what is fresh.

pub mod links;
pub mod orphans;
mod regions;
pub mod signature;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{Value, context};

use self::links::LinkChecker;
use self::orphans::Outputs;
use self::signature::BANNER;
use super::schema::SchemaName;
use super::template::context::{Context, of};
use super::template::links::Destination;
use super::template::site::{self, Dialect};
use super::template::{self, filters, loader, markdown};
use crate::base::diff;
use crate::base::finding::{Code, Finding, Fix, Place, Refusal, Remedy, Result};
use crate::base::path::FilePath;
use crate::base::phrase::printable;
use crate::base::text::fold;
use crate::config::{BuiltIn, Config, PageConfig};
use crate::coverage::Joined;
use crate::coverage::results::Refuted;
use crate::files::output::{self, Authorship, Occupant, refuse_outside};
use crate::files::{self, Inputs, unify_newlines};
use crate::markup::markdown::front_matter;
use crate::sources::registry::prose;

/// What `update` would write, and what `check` would say.
#[derive(Default)]
pub struct Plan {
    /// One for each stale file.
    pub writes: Vec<Write>,
    pub findings: Vec<Finding>,
}

pub struct Write {
    pub path: FilePath,
    pub bytes: Vec<u8>,
}

/// A page as it should be.
struct Rendered<'a> {
    page: &'a PageConfig,
    text: String,
}

struct Planner<'a> {
    config: &'a Config,
    inputs: &'a Inputs,
    /// How to bring a stale page up to date.
    remedy: Remedy,
    links: LinkChecker<'a>,
    plan: Plan,
}

/// `findings` are those of the join.
pub fn plan(joined: &Joined, findings: &[Finding], inputs: &Arc<Inputs>) -> Result<Plan> {
    let config = &joined.sources().config;
    let context = Context::new(joined, findings, Refuted::default());
    // All are rendered first, since only then are their templates on record as inputs.
    let mut files: Vec<Vec<Rendered<'_>>> = Vec::new();
    let texts = joined.sources().cores().map(&config.page, |page| render_page(page, &context, inputs));
    for (page, text) in config.page.iter().zip(texts) {
        let rendered = Rendered { page, text: text? };
        match files.iter_mut().find(|pages| *pages[0].page.output == *page.output) {
            Some(pages) => pages.push(rendered),
            None => files.push(vec![rendered]),
        }
    }
    let when =
        if findings.iter().any(Finding::is_error) { "once the other errors are fixed, run" } else { "run" };
    let remedy = Remedy::offer(when, Fix::Regenerate(config.regenerate.clone()));
    let mut planner =
        Planner { config, inputs, remedy, links: LinkChecker::new(config, inputs), plan: Plan::default() };
    let mut outputs = BTreeSet::new();
    for pages in &files {
        let first = &pages[0];
        planner.claim_output(first.page, &mut outputs)?;
        if first.page.region.is_some() { planner.regions(pages)? } else { planner.whole_file(first)? }
    }
    let mut plan = planner.plan;
    plan.findings.extend(planner.links.findings);
    plan.findings.extend(Outputs::new(config, inputs).orphans_beside()?);
    Ok(plan)
}

impl Planner<'_> {
    /// Refuses an output that no page may have, whatever it holds. `claimed` have their links resolved.
    fn claim_output(&self, page: &PageConfig, claimed: &mut BTreeSet<FilePath>) -> Result<()> {
        let output = &*page.output;
        let resolved = self.inputs.resolve(output);
        refuse_outside(output, &resolved)
            .map_err(|refusal| refusal.or_at(self.config.place(&page.output)))?;
        // A glob would take the page for a standard as soon as it exists.
        if self.config.standard.iter().any(|standard| standard.matches(output)) {
            return Err(self.is_an_input(page));
        }
        if !claimed.insert(resolved) {
            let message = format!("the output `{output}` is, through a link, the output of another page");
            return Err(Refusal::at(
                self.config.place(&page.output),
                message,
                "write the page to a file of its own",
            ));
        }
        Ok(())
    }

    fn whole_file(&mut self, Rendered { page, text }: &Rendered<'_>) -> Result<()> {
        let output = &*page.output;
        self.links.page(page, text, 1);
        let authorship_of = |old: &str| match signature::authorship(old, text) {
            Authorship::Unknown if page.overwrite => Authorship::Waived,
            authorship => authorship,
        };
        match output::occupant(self.inputs.consult(output)?, self.inputs, output, text, authorship_of) {
            Occupant::Nothing => {
                let message = format!("`{output}` has not been generated yet");
                let finding = Finding::new(Code::StalePage, Place::File(output.clone()), message);
                self.stale(finding, text.clone().into_bytes());
            }
            Occupant::Replaceable(old) if old.holds(text) => {}
            Occupant::Replaceable(old) => {
                let bytes = old.rewrite(&unify_newlines(text.clone()))?;
                self.stale(out_of_date(output, &old.text, text), bytes);
            }
            Occupant::Input => return Err(self.is_an_input(page)),
            Occupant::HandWritten => {
                let message = format!("`{output}` looks hand-written, and would be lost");
                let help =
                    "move it away or delete it; or, to fill only a part of it, give the page a `region`";
                return Err(Refusal::at(self.config.place(&page.output), message, help));
            }
            Occupant::Unknown => {
                let message = format!(
                    "`{output}` has other text, and without a banner nothing shows that it is generated"
                );
                let help = "if it may be replaced, give the page `overwrite = true`; or print `page.banner` in the template";
                return Err(Refusal::at(self.config.place(&page.output), message, help));
            }
        }
        Ok(())
    }

    fn stale(&mut self, finding: Finding, bytes: Vec<u8>) {
        self.plan.writes.push(Write { path: finding.place.file().clone(), bytes });
        self.plan.findings.push(finding.help(self.remedy.clone()));
    }

    fn is_an_input(&self, page: &PageConfig) -> Refusal {
        let message = format!("the output `{}` is also an input", *page.output);
        let help = "write the page to a file of its own, or name this one in the `skip` of what reads it";
        Refusal::at(self.config.place(&page.output), message, help)
    }
}

fn out_of_date(output: &FilePath, old: &str, new: &str) -> Finding {
    let old = unify_newlines(old.to_owned());
    let new = unify_newlines(new.to_owned());
    let (_, line) = diff::first_difference(&old, &new);
    let place = Place::Line(output.clone(), line);
    Finding::new(Code::StalePage, place, format!("`{output}` is out of date"))
        .with_diff(diff::lines(&old, &new))
}

// Rendering one page.

fn render_page(page: &PageConfig, context: &Arc<Context>, inputs: &Arc<Inputs>) -> Result<String> {
    let config = &context.sources().config;
    let mut environment = template::environment();
    environment.set_fuel(Some(template::fuel(context.sources())));
    context.add_lookups(&mut environment);
    loader::add(&mut environment, inputs);
    filters::add_for_text(&mut environment, dialect_of(page));
    links::add(&mut environment, page, context);
    environment.add_function("schema", |name: Serde<SchemaName>| name.text());
    let variables = (context, page_variable(page, config)?);
    let text = template::render(environment, page.template.name(), variables, inputs)
        .map_err(|refusal| refusal.or_at(config.place(&page.template)))?;
    with_front_matter(page, made_safe(text, page), config)
}

fn dialect_of(page: &PageConfig) -> Dialect {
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
    let intro =
        page.intro.as_ref().map(|intro| prose::passages(&prose::read(intro))).unwrap_or_default().into_iter();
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

#[cfg(test)]
mod tests {
    use snapbox::{assert_data_eq, str};

    use super::*;

    const SIGNED: &str = "<!-- {{ page.banner }} -->\n{{ clauses | length }} clause\n";
    const FRESH: &str = "<!-- Generated by mustcov. Do not edit: run `mustcov update`. -->\n1 clause\n";

    /// What would be written over `old`, if anything, or else the fault. `more` goes on from the `[[page]]`.
    fn planned(template: &str, more: &str, old: Option<&str>) -> Result<Option<String>, String> {
        let config =
            format!("[[standard]]\npath = 'S.md'\n[[page]]\ntemplate = 't.j2'\noutput = 'p.md'\n{more}");
        let mut files =
            vec![("mustcov.toml", config.as_str()), ("S.md", "A lid MUST fit.\n"), ("t.j2", template)];
        files.extend(old.map(|old| ("p.md", old)));
        let (joined, _, inputs) = Joined::of(&files);
        let Plan { mut writes, findings } =
            plan(&joined, &[], &Arc::new(inputs)).map_err(|refusal| refusal.to_string())?;
        if let Some(fault) = findings.iter().find(|finding| finding.code != Code::StalePage) {
            return Err(format!("{}: {}", fault.place, fault.message));
        }
        assert_eq!(findings.len(), writes.len());
        Ok(writes.pop().map(|write| String::from_utf8(write.bytes).unwrap()))
    }

    #[test]
    fn only_a_page_that_differs_is_written_and_it_keeps_its_line_endings() {
        let crlf = FRESH.replace('\n', "\r\n");
        assert_eq!(planned(SIGNED, "", None), Ok(Some(FRESH.to_owned())));
        assert_eq!(planned(SIGNED, "", Some(FRESH)), Ok(None));
        assert_eq!(planned(SIGNED, "", Some(&crlf)), Ok(None));
        assert_eq!(planned(SIGNED, "", Some(&crlf.replace('1', "2"))), Ok(Some(crlf)));
    }

    #[test]
    fn what_a_person_may_have_written_is_spared() {
        assert_data_eq!(
            planned(SIGNED, "overwrite = true", Some("Mine.\n")).unwrap_err(),
            str![
                "mustcov.toml:5: `p.md` looks hand-written, and would be lost; move it away or delete it; or, to fill only a part of it, give the page a `region`"
            ]
        );
        assert_data_eq!(
            planned("Ours.\n", "", Some("Mine.\n")).unwrap_err(),
            str![
                "mustcov.toml:5: `p.md` has other text, and without a banner nothing shows that it is generated; if it may be replaced, give the page `overwrite = true`; or print `page.banner` in the template"
            ]
        );
        assert_eq!(planned("Ours.\n", "overwrite = true", Some("Mine.\n")), Ok(Some("Ours.\n".to_owned())));
    }

    #[test]
    fn a_region_is_filled_between_its_markers_outside_code() {
        let [begin, end] = ["begin", "end"].map(|edge| format!("<!-- mustcov:{edge} n -->\n"));
        let region = |old: String| planned("New.\n", "region = 'n'", Some(&old));
        let sample = format!("```\n{begin}```\n");
        assert_eq!(
            region(format!("{sample}{begin}Old.\n{end}Mine.")),
            Ok(Some(format!("{sample}{begin}New.\n{end}Mine.")))
        );
        assert_data_eq!(
            region(format!("Mine.\n{begin}")).unwrap_err(),
            str!["p.md:2: the region `n` never ends"]
        );
    }

    #[test]
    fn a_fault_of_a_template_names_its_line() {
        assert_data_eq!(
            planned("{{ clause | length }}", "", None).unwrap_err(),
            str![
                "t.j2:1: the template `t.j2` failed: `length` meets an undefined value; compare the name with the fields of `mustcov report --format json`"
            ]
        );
        assert_data_eq!(
            planned("\n{{ clause.id }}", "", None).unwrap_err(),
            str![
                "t.j2:2: the template `t.j2` failed: `clause.id` meets an undefined value; did you mean `clauses`? Otherwise compare the name with the fields of `mustcov report --format json`"
            ]
        );
        assert_data_eq!(
            planned("\n## Lids {#lids}\n", "", None).unwrap_err(),
            str![[r#"t.j2:2: this `{#` opens a comment, not an anchor; write it as `{{ "{#" }}`"#]]
        );
    }
}
