//! `[[standard]]`: which documents to read, and the keywords that their rules are found by.

use std::num::NonZeroU32;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::value::{ConfigFile, yes};
use super::{At, Pattern};
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::base::{Strength, Text};
use crate::files::Glob;

/// A standard: one document, or several with one account.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct StandardConfig {
    /// The documents.
    pub path: At<Glob>,
    /// Files that `path` matches but that are no part of the standard.
    #[serde(default)]
    pub skip: Vec<Glob>,
    /// What the pages call it. Default: its title, or else its `path`.
    pub name: Option<String>,
    /// Finds the standard's version in its text: the first group, or the whole match.
    pub version: Option<At<Pattern>>,
    /// Finds the standard's own ids of its rules, as the group `label`.
    pub label: Option<At<Pattern>>,
    /// With `false`, its words may be quoted, but it has no clauses.
    #[serde(default = "yes")]
    pub track: bool,
    /// Makes each of its documents a standard of its own.
    #[serde(default)]
    pub separate: bool,
    /// The tracked keywords. Default: MUST, SHALL and REQUIRED.
    #[serde(default)]
    pub keywords: Keywords,
    /// Divide a sentence at a semicolon where both sides hold a keyword.
    #[serde(default)]
    pub split_semicolons: bool,
    /// Whether the bullets under a stem are clauses of their own.
    #[serde(default)]
    pub split_lists: SplitLists,
    /// Built-in exclusions to switch off.
    #[serde(default)]
    pub include: Vec<BuiltInExclusion>,
    /// How Duvet annotations name this document; for several files, their folder.
    pub url: Option<String>,
    /// Default: what each file's extension says.
    pub syntax: Option<Syntax>,
    /// Rules that exclude keywords. They come before the built-in ones.
    #[serde(default)]
    pub exclude: Vec<ExcludeRule>,
    /// Where the standard states rules without a keyword.
    #[serde(default)]
    pub rule: Vec<At<RuleSelector>>,
    /// The program that prints the document, and its arguments. Only `--run` starts it, and no shell is used.
    pub from: Option<At<Vec<String>>>,
    /// Seconds until the program of `from` and its children are ended. Default: 60.
    pub timeout: Option<At<NonZeroU32>>,
}

/// Makes clauses of the words for which every selector given holds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleSelector {
    /// Matches the id of an element or an anchor. Each is a clause, whose label is the id or its group `label`.
    pub id: Option<Pattern>,
    /// Matches a sentence. Each is a clause.
    pub text: Option<Pattern>,
    /// A block that the words stand in. Without `id` and `text`, each paragraph, row and piece of code is a clause.
    pub block: Option<Container>,
    /// Matches any heading above the words, as written, number included. Alone, it selects as `block` does.
    pub section: Option<Pattern>,
    /// Default: must.
    pub level: Option<Strength>,
}

/// Excludes the keywords for which every selector given holds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExcludeRule {
    /// Why these are no rules. The pages show it.
    pub reason: At<String>,
    /// A block that the keyword stands in.
    pub block: Option<Container>,
    /// Matches any heading above the keyword, as written, number included.
    pub section: Option<Pattern>,
    /// Matches the sentence.
    pub text: Option<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Container {
    Quote,
    Table,
    List,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Deserialize,
    JsonSchema,
    VariantArray,
    IntoStaticStr,
    EnumMessage,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SplitLists {
    /// Split under a bare stem such as "A plugin MUST:".
    #[default]
    Auto,
    /// Split under every stem.
    Always,
    /// Keep the bullets as the stem's items.
    Never,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    VariantArray,
    IntoStaticStr,
    EnumMessage,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Syntax {
    Markdown,
    /// Plain text, laid out as an RFC.
    #[serde(alias = "ietf")]
    Text,
    /// Published pages, and ReSpec's sources.
    Html,
    Bikeshed,
    /// Versions 2 and 3.
    Xml2rfc,
    Asciidoc,
    /// reStructuredText.
    Rst,
}

/// The reasons for which mustcov itself excludes a keyword.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    VariantArray,
    IntoStaticStr,
    EnumMessage,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BuiltInExclusion {
    KeyWords,
    Quoted,
    CodeSpan,
    CodeBlock,
    Comment,
    FrontMatter,
    Heading,
    StruckThrough,
    Markup,
    Informative,
}

/// What exclusions and rules both select by. One that is None holds everywhere.
pub struct TextSelectors<'a> {
    pub block: Option<Container>,
    pub section: Option<&'a Pattern>,
    pub text: Option<&'a Pattern>,
}

impl ExcludeRule {
    pub fn selectors(&self) -> TextSelectors<'_> {
        TextSelectors { block: self.block, section: self.section.as_ref(), text: self.text.as_ref() }
    }
}

impl RuleSelector {
    pub fn selectors(&self) -> TextSelectors<'_> {
        TextSelectors { block: self.block, section: self.section.as_ref(), text: self.text.as_ref() }
    }
}

impl TextSelectors<'_> {
    /// Whether those other than `text` hold in these blocks, under these headings.
    pub fn hold_in<'a>(
        &self,
        is_in: impl Fn(Container) -> bool,
        mut headings: impl Iterator<Item = &'a str>,
    ) -> bool {
        self.block.is_none_or(is_in)
            && self.section.is_none_or(|pattern| headings.any(|heading| pattern.is_match(heading)))
    }

    pub fn hold_for(&self, words: &str) -> bool {
        self.text.is_none_or(|pattern| pattern.is_match(words))
    }
}

impl StandardConfig {
    /// The defaults, for documents named on the command line.
    pub fn for_path(path: FilePath) -> Self {
        Self {
            path: At::nowhere(Glob::literal(path)),
            skip: Vec::new(),
            name: None,
            version: None,
            label: None,
            track: true,
            separate: false,
            keywords: Keywords::default(),
            split_semicolons: false,
            split_lists: SplitLists::Auto,
            include: Vec::new(),
            url: None,
            syntax: None,
            exclude: Vec::new(),
            rule: Vec::new(),
            from: None,
            timeout: None,
        }
    }

    pub fn matches(&self, path: &FilePath) -> bool {
        self.path.matches(path) && !self.skip.iter().any(|skip| skip.matches(path))
    }
}

impl Syntax {
    /// None for an extension that says nothing.
    pub fn named_by(path: &FilePath) -> Option<Self> {
        match path.extension().to_ascii_lowercase().as_str() {
            _ if path.is_markdown() => Some(Self::Markdown),
            "mkd" | "mkdn" | "mdown" | "mdwn" | "mdoc" | "myst" | "qmd" | "rmd" | "text" => {
                Some(Self::Markdown)
            }
            "txt" => Some(Self::Text),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "bs" => Some(Self::Bikeshed),
            "xml" => Some(Self::Xml2rfc),
            "adoc" | "asciidoc" => Some(Self::Asciidoc),
            "rst" => Some(Self::Rst),
            _ => None,
        }
    }

    /// Whether it is one of those that have definitions, and that nobody reads as they are written.
    pub fn is_markup_language(self) -> bool {
        !matches!(self, Self::Markdown | Self::Text)
    }
}

impl BuiltInExclusion {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::KeyWords => "in a sentence that defines or lists the keywords",
            Self::Quoted => "mentioned in quotation marks",
            Self::CodeSpan => "in a code span",
            Self::CodeBlock => "in a code block",
            Self::Comment => "in a comment",
            Self::FrontMatter => "in the front matter",
            Self::Heading => "in a heading",
            Self::StruckThrough => "struck through",
            Self::Markup => "in a URL, a link's title or a tag",
            Self::Informative => "in an example, or in a part that is marked as informative",
        }
    }
}

pub(super) fn validate(standards: &[StandardConfig], file: ConfigFile<'_>) -> Result<()> {
    if let Some(named) = standards.iter().find(|standard| standard.separate && standard.name.is_some()) {
        let help = "remove `name`, so that each goes by its title; or remove `separate`";
        return file.refuse(&named.path, "separate standards cannot share a name", help);
    }
    for rule in standards.iter().flat_map(|standard| &standard.rule) {
        if rule.id.is_none() && rule.block.is_none() && rule.section.is_none() && rule.text.is_none() {
            return file.refuse(rule, "this rule has no selector", "add `id`, `text`, `section` or `block`");
        }
    }
    for rule in standards.iter().flat_map(|standard| &standard.exclude) {
        if rule.block.is_none() && rule.section.is_none() && rule.text.is_none() {
            return file.refuse(
                &rule.reason,
                "this exclusion has no selector",
                "add `block`, `section` or `text`",
            );
        }
        if rule.reason.trim().is_empty() {
            return file.refuse(&rule.reason, "the reason is empty", "say why these are no rules");
        }
    }
    Ok(())
}

// The words that a standard's rules are found by.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyword {
    pub word: Text,
    pub strength: Strength,
}

/// The tracked keywords: at least one, and none twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keywords(Vec<Keyword>);

impl Keywords {
    pub const RFC_2119: [(&str, Strength); 7] = [
        ("MUST", Strength::Must),
        ("SHALL", Strength::Must),
        ("REQUIRED", Strength::Must),
        ("SHOULD", Strength::Should),
        ("RECOMMENDED", Strength::Should),
        ("MAY", Strength::May),
        ("OPTIONAL", Strength::May),
    ];

    pub fn is_rfc_2119(word: &str) -> bool {
        Self::RFC_2119.iter().any(|(known, _)| *known == word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Keyword> {
        self.0.iter()
    }

    /// These and all of RFC 2119's.
    pub fn widened(&self) -> Self {
        let mut widened = self.clone();
        for keyword in rfc_2119() {
            widened.add(keyword);
        }
        widened
    }

    /// These, and each also as `must` and `Must`. RFC 8174 gives those no force, so they count as the weakest.
    pub fn with_lower_case(&self) -> Self {
        let mut all = self.clone();
        for Keyword { word, .. } in self.iter() {
            let (initial, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
            for word in [word.to_lowercase(), format!("{initial}{}", rest.to_lowercase())] {
                all.add(Keyword { word: word.into(), strength: Strength::May });
            }
        }
        all
    }

    /// Each keyword that starts in lower case, with its spelling at the start of a sentence, unless that is one too.
    pub fn capitalised(&self) -> impl Iterator<Item = (&Keyword, String)> {
        self.iter().filter_map(|keyword| {
            let initial = keyword.word.chars().next().filter(|c| c.is_lowercase())?;
            let word = format!("{}{}", initial.to_uppercase(), &keyword.word[initial.len_utf8()..]);
            (word.len() == keyword.word.len() && self.iter().all(|known| *known.word != word))
                .then_some((keyword, word))
        })
    }

    /// Reads names such as `MUST`, `all` and `SOLLTE=should`.
    fn from_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let mut keywords = Self(Vec::new());
        for name in names.into_iter().map(str::trim) {
            if name == "all" {
                keywords = keywords.widened();
                continue;
            }
            let (word, level) =
                name.split_once('=').map_or((name, None), |(word, level)| (word, Some(level.trim())));
            // `MUST NOT` is a token of `MUST`.
            let word = word.trim().trim_end_matches(" NOT").trim_start_matches("NOT ");
            if !word.contains(char::is_alphanumeric) {
                return Err(format!("`{name}` is no keyword; name words such as MUST, or `all`"));
            }
            let strength = match level {
                None => usual_strength(word),
                Some(level) => [Strength::Must, Strength::Should, Strength::May]
                    .into_iter()
                    .find(|strength| strength.name().eq_ignore_ascii_case(level))
                    .ok_or_else(|| format!("`{level}` is no level; use must, should or may"))?,
            };
            keywords.0.retain(|earlier| *earlier.word != *word);
            keywords.add(Keyword { word: word.into(), strength });
        }
        if keywords.0.is_empty() { Err("name at least one keyword".to_owned()) } else { Ok(keywords) }
    }

    fn add(&mut self, keyword: Keyword) {
        if self.0.iter().all(|known| known.word != keyword.word) {
            self.0.push(keyword);
        }
    }
}

fn rfc_2119() -> impl Iterator<Item = Keyword> {
    Keywords::RFC_2119.into_iter().map(|(word, strength)| Keyword { word: word.into(), strength })
}

fn usual_strength(word: &str) -> Strength {
    Keywords::RFC_2119
        .iter()
        .find(|(known, _)| *known == word)
        .map_or(Strength::Must, |(_, strength)| *strength)
}

/// As it is written in a config.
impl std::fmt::Display for Keyword {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.word)?;
        if self.strength == usual_strength(&self.word) {
            Ok(())
        } else {
            write!(f, "={}", self.strength.name())
        }
    }
}

impl Default for Keywords {
    fn default() -> Self {
        Self(rfc_2119().filter(|keyword| keyword.strength == Strength::Must).collect())
    }
}

impl FromStr for Keywords {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        Self::from_names(list.split(','))
    }
}

impl<'de> Deserialize<'de> for Keywords {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a list of keywords, or \"all\"")]
        enum Written {
            List(Vec<String>),
            One(String),
        }
        let keywords = match Written::deserialize(deserializer)? {
            Written::List(names) => Self::from_names(names.iter().map(String::as_str)),
            Written::One(list) => list.parse(),
        };
        keywords.map_err(serde::de::Error::custom)
    }
}
