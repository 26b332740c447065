//! `new`: starting a pack, a check, a decision, a template or the skill. A file that exists is at most added to.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use minijinja::Value;
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::base::finding::{Fix, Refusal, Remedy, Result, Source};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::config::{BuiltIn, CatalogueFolders, Config, FromCommand, RegistryConfig, RegistryKind};
use crate::files::output::{Batch, Lock};
use crate::files::{Disk, Ignored, Inputs, Walk, parse};
use crate::markup::lines::{Line, lines};
use crate::render::template;
use crate::render::template::context::of;
use crate::render::template::loader::{Part, built_in_source};
use crate::sources::decisions::{self, DecisionFile};
use crate::sources::registry::check_file::is_check_file;
use crate::sources::registry::{self, Check, Registry};

/// Writes the files of one new thing, all or none, under the project's lock.
pub struct Scaffolder<'a> {
    inputs: Inputs,
    config: Config,
    batch: Batch<'a>,
    files: Vec<FilePath>,
    _lock: Lock,
}

pub struct Scaffolded {
    pub files: Vec<FilePath>,
    /// What the user does next.
    pub next: String,
}

const FILL_IN: &str = "Fill it in; `mustcov check` lists what is missing.";

impl<'a> Scaffolder<'a> {
    pub fn new(disk: &'a Disk) -> Result<Self> {
        let lock = Lock::wait_for(disk)?;
        let mut inputs = Inputs::new(disk.clone());
        let config = Config::load(&mut inputs)?;
        Ok(Self { inputs, config, batch: Batch::new(disk), files: Vec::new(), _lock: lock })
    }

    pub fn template(mut self, template: BuiltIn) -> Result<Scaffolded> {
        let extension = if template == BuiltIn::Badge { "svg" } else { "md" };
        let path = FilePath::new(&format!("templates/{}.{extension}.j2", template.name()));
        self.create(&path, built_in_source(template))?;
        self.finish(&format!("Use it with `template = \"{path}\"` in a `[[page]]`."))
    }

    pub fn part(mut self, part: Part) -> Result<Scaffolded> {
        self.create(&part.own_path(), part.source)?;
        self.finish("Every page now uses this copy. Edit it, and run `mustcov update`.")
    }

    pub fn skill(mut self) -> Result<Scaffolded> {
        let text = include_str!("../../templates/scaffolds/SKILL.md");
        self.create(&FilePath::new(".agents/skills/mustcov/SKILL.md"), text)?;
        self.finish("Ask your coding agent to judge clauses with it. If it looks for skills elsewhere, move it there.")
    }

    fn create(&mut self, path: &FilePath, text: &str) -> Result<()> {
        self.files.push(path.clone());
        self.batch.add_new(path, text.as_bytes())
    }

    fn extend(
        &mut self,
        path: &FilePath,
        extended: impl FnOnce(&Arc<Source>) -> Result<String>,
    ) -> Result<()> {
        let text = extended(&self.inputs.required(path)?)?;
        self.files.push(path.clone());
        self.batch.add(path, &self.inputs.rewritten(path, &text)?)
    }

    fn finish(self, next: &str) -> Result<Scaffolded> {
        self.batch.commit()?;
        Ok(Scaffolded { files: self.files, next: next.to_owned() })
    }
}

// The first versions of files that people then edit.

#[derive(Clone, Copy)]
pub enum Scaffold {
    Config,
    PackManifest,
    PackChecks,
    /// One check's section of a pack's `checks.md`.
    PackCheck,
    /// One check's section of a check file.
    Check,
    Decision,
}

const PACK_CHECK: &str = include_str!("../../templates/scaffolds/pack-check.md.j2");

impl Scaffold {
    pub fn render(self, variables: impl Serialize) -> Result<String> {
        let source = match self {
            Self::Config => include_str!("../../templates/scaffolds/mustcov.toml.j2"),
            Self::PackManifest => include_str!("../../templates/scaffolds/pack.json.j2"),
            Self::PackChecks => include_str!("../../templates/scaffolds/pack-checks.md.j2"),
            Self::PackCheck => PACK_CHECK,
            Self::Check => include_str!("../../templates/scaffolds/check.md.j2"),
            Self::Decision => include_str!("../../templates/scaffolds/adr.md.j2"),
        };
        let mut environment = template::environment();
        environment.set_loader(|name| {
            Ok(match name {
                "pack-check" => Some(PACK_CHECK),
                "runner" => Some(include_str!("../../templates/scaffolds/runner.toml.j2")),
                _ => None,
            })
        });
        environment.add_filter("toml", |text: &str| Value::from(toml_edit::Value::from(text).to_string()));
        template::render_own(&environment, "scaffold", source, of(variables))
    }
}

// `new adr`

/// The characters of a title that go into the file's name, well within what file systems allow.
const SLUG_LENGTH: usize = 80;
/// Stands for the highest id where there is none yet, so that the first is `0001`.
const ID_BEFORE_THE_FIRST: &str = "0000";

const WRITE: &str = "Write the decision. Its rulings bind once its status is Accepted.";
const CONFIGURE_DECISIONS: &str =
    "Add `[decisions]` with `path = \"docs/adr\"` to the config, and write the decision.";

impl Scaffolder<'_> {
    pub fn decision(mut self, title: &str) -> Result<Scaffolded> {
        let configured = self.config.decisions.as_ref();
        let next = if configured.is_some() { WRITE } else { CONFIGURE_DECISIONS };
        let folder = configured.map_or_else(|| FilePath::new("docs/adr"), |settings| settings.path.base());
        let existing = self.inputs.list(&folder, Walk::DEEP)?;
        let (existing, _) = decisions::sort_files(&existing, &folder);
        let title = fold(title);
        let slug: String = slug::slugify(&title).chars().take(SLUG_LENGTH).collect();
        if let Some(same) = existing.iter().find(|file| slug_of(file) == Some(&slug)) {
            let help = "edit it, or choose another title";
            return Err(Refusal::new(format!("`{}` already has this title", same.path), help));
        }
        let highest =
            existing.iter().filter_map(|file| Some((decisions::number_of(file.id)?, file.id))).max();
        let (last_number, last_id) = highest.unwrap_or((0, ID_BEFORE_THE_FIRST));
        let number = last_number.saturating_add(1);

        // The new id takes the form of the highest: `0008` after `0007`, and `ADR-8` after `ADR-7`.
        let prefix = last_id.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = last_id.len() - prefix.len();
        let slug = if slug.is_empty() { "decision" } else { &slug };
        let path = folder.join(&format!("{prefix}{number:0digits$}-{slug}.md"));
        self.create(&path, &Scaffold::Decision.render(json!({ "number": number, "title": title }))?)?;
        self.finish(next)
    }
}

/// The `level-shelves` of `0007-level-shelves.md`.
fn slug_of<'a>(file: &DecisionFile<'a>) -> Option<&'a str> {
    file.name.strip_prefix(file.id)?.strip_prefix('-')
}

// `new pack`, and a new check in a pack.

const CONFIGURE_PACKS: &str = "Add a `[[registry]]` with `kind = \"packs\"` and `path = \"packs\"` to the config, and fill the pack in.";

impl Scaffolder<'_> {
    pub fn pack(mut self, id: &str) -> Result<Scaffolded> {
        let (namespace, name) = id.split_once('/').unwrap_or(("local", id));
        if !is_pack_name(namespace) || !is_pack_name(name) {
            let help = "use lower-case letters, digits, `-` and `_`";
            return Err(Refusal::new(format!("`{id}` is no name for a pack"), help));
        }
        let configured =
            self.config.registry.iter().find(|settings| matches!(settings.kind, RegistryKind::Packs { .. }));
        let next = if configured.is_some() { FILL_IN } else { CONFIGURE_PACKS };
        let folder =
            configured.map_or_else(|| FilePath::new("packs"), |settings| settings.path.base()).join(name);
        let variables = json!({
            "pack": format!("{namespace}/{name}"),
            "name": name,
            "id": format!("{name}/first-check"),
        });
        self.create(&folder.join("pack.json"), &Scaffold::PackManifest.render(&variables)?)?;
        self.create(&folder.join("checks.md"), &Scaffold::PackChecks.render(&variables)?)?;
        self.finish(next)
    }

    fn pack_check(mut self, id: &str, manifest: &FilePath) -> Result<Scaffolded> {
        let fields = [("id", id), ("severity", "medium"), ("confidence", "medium"), ("detection", "llm")];
        self.extend(manifest, |source| json_with_check(source, &fields))?;
        let section = Scaffold::PackCheck.render(json!({ "id": id }))?;
        self.extend(&manifest.folder().join("checks.md"), |source| {
            Ok(with_section(source.text(), &section))
        })?;
        self.finish(FILL_IN)
    }
}

fn is_pack_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

/// A `checks.md` with the section at the end of its `## Checks`.
fn with_section(text: &str, section: &str) -> String {
    let is_checks =
        |line: &Line<'_>| line.heading().is_some_and(|(_, title)| title.to_lowercase().starts_with("checks"));
    let main_headings = lines(text).filter(|line| matches!(line.heading(), Some((2, _))));
    match main_headings.skip_while(|line| !is_checks(line)).nth(1) {
        Some(next_heading) => {
            let (before, after) = text.split_at(next_heading.start);
            format!("{}\n\n{section}\n{after}", before.trim_end())
        }
        None => format!("{}\n\n{section}", text.trim_end()),
    }
}

// `new check`: whether the check goes into a pack or into the catalogue.

impl Scaffolder<'_> {
    pub fn check(self, id: &str, title: Option<&str>) -> Result<Scaffolded> {
        if !is_check_id(id) {
            let help = "use letters, digits, `-`, `_`, `.` and `/`";
            return Err(Refusal::new(format!("`{id}` is no id for a check"), help));
        }
        let (registry, _) = registry::load(&self.config, &self.inputs)?;
        if let Some(check) = registry.get(id) {
            let message = format!("the check `{id}` already exists");
            return Err(Refusal::at(check.place.clone(), message, "choose another id"));
        }
        let Some(sibling) = sibling_in_pack(id, &registry) else {
            return self.catalogue_check(id, &fold(title.unwrap_or("Untitled")), &registry);
        };
        let mut scaffolded = self.pack_check(id, sibling.place.file())?;
        if title.is_some() {
            scaffolded
                .next
                .insert_str(0, "note: `--title` is only for a check in a catalogue, and was not used\n");
        }
        Ok(scaffolded)
    }
}

fn is_check_id(id: &str) -> bool {
    id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
}

/// A check of the pack whose folder, or else whose checks, have the id's namespace.
fn sibling_in_pack<'a>(id: &str, registry: &'a Registry) -> Option<&'a Check> {
    let (namespace, _) = id.split_once('/')?;
    let in_packs =
        || registry.checks.iter().filter(|check| check.place.file().name().eq_ignore_ascii_case("pack.json"));
    let by_folder = in_packs().find(|check| check.place.file().folder().name() == namespace);
    by_folder.or_else(|| in_packs().find(|check| check.id.as_str().split('/').next() == Some(namespace)))
}

// A new check in the catalogue, and its section in a check file.

/// A check file's name starts with two digits.
const HIGHEST_FILE_NUMBER: u8 = 99;

impl Scaffolder<'_> {
    fn catalogue_check(mut self, id: &str, title: &str, registry: &Registry) -> Result<Scaffolded> {
        let nowhere = || {
            let help = "for a pack, give `namespace/name` with the pack's namespace; otherwise configure a catalogue";
            Refusal::new(format!("there is no catalogue or pack for `{id}`"), help)
        };
        let Some((settings, folders)) = self.catalogue() else {
            let command = self.config.registry.iter().find_map(RegistryConfig::command);
            return Err(command.map_or_else(nowhere, is_printed));
        };
        let catalogues = self.config.find(&self.inputs, &settings.path, &settings.skip, Ignored::Listed)?;
        let check_folder = folders.checks.as_deref().cloned();
        let family = Check::default_family(id);
        let sibling = registry
            .checks
            .iter()
            .rfind(|check| check.family == family && catalogues.contains(check.place.file()));
        let catalogue = match sibling {
            Some(sibling) => sibling.place.file(),
            None => catalogues.first().ok_or_else(nowhere)?,
        };

        let severity = self.config.severity.last().map(|severity| severity.name.clone());
        let mut fields = vec![("id", id), ("title", title)];
        if let Some(severity) = &severity {
            fields.push(("severity", severity));
        }
        if catalogue.has_extension("toml") {
            self.extend(catalogue, |source| with_toml_check(source, &fields))?;
        } else {
            self.extend(catalogue, |source| json_with_check(source, &fields))?;
        }

        let Some(check_folder) = check_folder else { return self.finish("Describe it in the catalogue.") };
        let section = Scaffold::Check.render(json!({ "id": id, "title": title, "severity": severity }))?;
        match sibling.map(|sibling| sibling.prose.file()) {
            Some(file) if is_check_file(file) => {
                self.extend(file, |source| Ok(format!("{}\n\n{section}", source.text().trim_end())))?;
            }
            _ => {
                let file = self.next_check_file(&check_folder, family)?;
                self.create(&file, &format!("# {family} (`{family}`)\n\n{section}"))?;
            }
        }
        self.finish(FILL_IN)
    }

    /// The first that is written by hand.
    fn catalogue(&self) -> Option<(&RegistryConfig, &CatalogueFolders)> {
        self.config.registry.iter().find_map(|settings| match &settings.kind {
            RegistryKind::Catalogue { folders, from: None } => Some((settings, folders)),
            _ => None,
        })
    }

    fn next_check_file(&self, folder: &FilePath, family: &str) -> Result<FilePath> {
        let files = self.inputs.list(folder, Walk::FLAT)?;
        let number_of = |file: &FilePath| file.name().get(..2)?.parse::<u8>().ok();
        let last = files.iter().filter(|file| is_check_file(file)).filter_map(number_of).max().unwrap_or(0);
        let number = (last + 1).min(HIGHEST_FILE_NUMBER);
        Ok(folder.join(&format!("{number:02}-{}.md", slug::slugify(family))))
    }
}

fn with_toml_check(source: &Source, fields: &[(&str, &str)]) -> Result<String> {
    let mut extended = format!("{}\n\n[[checks]]\n", source.text().trim_end());
    for (key, value) in fields {
        let _ = writeln!(extended, "{key} = {}", toml_edit::Value::from(*value));
    }
    if extended.parse::<toml::Table>().is_err() {
        let help = "add the check by hand, or write them as `[[checks]]` tables";
        return Err(Refusal::new(format!("`{}` lists its checks inline", source.path()), help));
    }
    Ok(extended)
}

fn is_printed(command: &FromCommand) -> Refusal {
    let message = format!("`{}` comes from a command, so a check added to it would be lost", command.copy);
    let help = Remedy::offer("register the check in your code, and run", Fix::RenewCopies);
    Refusal { place: command.place.clone(), ..Refusal::new(message, help.to_string()) }
}

// Adding a check to a JSON file without rewriting the rest.

/// The file with one more object at the end of its `checks`. `fields` are that object's keys and values.
pub fn json_with_check(source: &Arc<Source>, fields: &[(&str, &str)]) -> Result<String> {
    let file: BTreeMap<String, &RawValue> = parse::json_object(source)?;
    let Some(open_list) = file.get("checks").and_then(|list| list.get().strip_suffix(']')) else {
        return Err(Refusal::new(format!("`{}` has no list of `checks`", source.path()), "add one"));
    };
    let open_list = open_list.trim_end();
    let (before, after) = source.text().split_at(source.offset_of(open_list) + open_list.len());
    let comma = if open_list == "[" { "" } else { "," };
    let lines: Vec<String> =
        fields.iter().map(|(key, value)| format!("      {}: {}", json!(key), json!(value))).collect();
    Ok(format!("{before}{comma}\n    {{\n{}\n    }}{after}", lines.join(",\n")))
}
