//! `[[page]]`: what to generate, and where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::At;
use super::value::{ConfigFile, yes};
use crate::base::path::FilePath;
use crate::base::{finding, phrase, spelling};

/// A generated file, or a generated region of a hand-written one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PageConfig {
    pub template: At<Template>,
    /// The file to write, inside the project.
    pub output: At<FilePath>,
    /// Show line numbers. Without them, edits elsewhere in a file leave the page as it is. Default: as `totals`.
    lines: Option<bool>,
    /// Show counts. Without them, two branches whose pages are fresh merge into one whose pages are.
    #[serde(default = "yes")]
    pub totals: bool,
    /// Let a template that prints no banner replace whatever text the output holds.
    #[serde(default)]
    pub overwrite: bool,
    /// Fill only the region with this name.
    pub region: Option<At<String>>,
    /// Replaces the template's title.
    pub title: Option<String>,
    /// Written as YAML above the page, for a documentation site. A `title` in it takes the place of the heading.
    #[serde(rename = "front-matter")]
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub front_matter: Option<At<toml::Table>>,
    /// Markdown paragraphs for the top of the page.
    pub intro: Option<At<String>>,
    /// Links for the end of the page.
    #[serde(default)]
    pub links: Vec<At<Link>>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub title: String,
    /// A web address, or a path relative to the config.
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Template {
    BuiltIn(BuiltIn),
    File(FilePath),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, IntoStaticStr, EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum BuiltIn {
    StandardCoverage,
    CoverageTable,
    AuditMaster,
    ImplementMaster,
    Summary,
    Badge,
    Matrix,
}

impl BuiltIn {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|built_in| built_in.name() == name)
    }
}

impl Template {
    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(built_in) => built_in.name(),
            Self::File(path) => path.as_str(),
        }
    }

    pub fn file(&self) -> Option<&FilePath> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Whether this is the built-in template, or a copy that kept its name.
    pub fn stands_for(&self, wanted: BuiltIn) -> bool {
        match self {
            Self::BuiltIn(built_in) => *built_in == wanted,
            Self::File(path) => path.name().split('.').next() == Some(wanted.name()),
        }
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match BuiltIn::named(&name) {
            Some(built_in) => Ok(Self::BuiltIn(built_in)),
            None if name.contains(['.', '/', '\\']) => Ok(Self::File(FilePath::new(&name))),
            None => {
                let known = BuiltIn::all().map(BuiltIn::name);
                let otherwise =
                    format!("give the path of a .j2 file, or one of: {}", phrase::list(known.clone()));
                Err(format!(
                    "no template is called `{name}`; {}",
                    spelling::suggest(&name, known, &otherwise)
                ))
            }
        }
    }
}

impl PageConfig {
    pub fn shows_lines(&self) -> bool {
        self.lines.unwrap_or(self.totals)
    }

    /// Two pages can share a file only by filling different regions of it.
    fn clashes_with(&self, other: &Self) -> bool {
        let have_own_regions = match (self.region.as_deref(), other.region.as_deref()) {
            (Some(ours), Some(theirs)) => ours != theirs,
            _ => false,
        };
        *self.output == *other.output && !have_own_regions
    }
}

pub(super) fn validate(pages: &[PageConfig], file: ConfigFile<'_>) -> finding::Result<()> {
    for (position, page) in pages.iter().enumerate() {
        if pages[..position].iter().any(|earlier| page.clashes_with(earlier)) {
            let message = format!("two pages write to `{}`", *page.output);
            return file.refuse(&page.output, message, "give each its own `output`, or its own `region`");
        }
        if !page.totals && matches!(*page.template, Template::BuiltIn(BuiltIn::Summary | BuiltIn::Badge)) {
            let message = format!("the page `{}` is nothing but totals", page.template.name());
            return file.refuse(&page.template, message, "remove `totals`, or the page");
        }
        if let Some(front_matter) = &page.front_matter
            && (page.region.is_some() || *page.template == Template::BuiltIn(BuiltIn::Badge))
        {
            return file.refuse(
                front_matter,
                "a region or a badge can have no front matter",
                "remove `front-matter`",
            );
        }
        if let Some(region) = &page.region
            && (region.is_empty() || region.contains(|c: char| c.is_whitespace() || c == '>'))
        {
            return file.refuse(region, "a region's name is one word", "use a name such as `coverage`");
        }
    }
    Ok(())
}
