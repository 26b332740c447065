//! The classes of a file that inherit, and so may run the tests of another; and the namespaces that they stand in.

use std::sync::{Arc, OnceLock};

use regex::bytes::Regex;

use super::{Language, MOST_SUITES, Mask, TestFile, Title, compile};
use crate::base::path::FilePath;
use crate::sources::evidence::names::words;

#[derive(Clone)]
pub struct Class {
    /// The classes around it, outermost first, and then its own name.
    pub path: Vec<Title>,
    /// The words among which the names of its base classes, interfaces and mixins are.
    pub bases: Vec<String>,
    pub file: FilePath,
    pub namespace: Option<Arc<str>>,
}

/// Each with where it is declared, in order.
pub(super) struct Namespaces(Vec<(usize, Arc<str>)>);

impl Language {
    /// A match without the group `name` adds its `mixins` to the class that it stands in.
    fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Python => r"^[ \t]*class +(?<name>\w+)(?:\[[^\]]*\])?(?:\((?<bases>[^:]*)\))? *:",
            Self::Java | Self::CSharp => {
                r"\b(?:class|interface|object) +(?<name>\w+)(?<bases>(?:(?:extends|implements|[,:])\s+|\n\s*(?:extends|implements|:)\s*|[^{;\n])*)"
            }
            Self::Php => r"\b(?:class|trait) +(?<name>\w+)(?<bases>[^{;]*)|^[ \t]+use +(?<mixins>[\w\\, ]+)",
            Self::Ruby => {
                r"^[ \t]*(?:class|module) +(?<name>[A-Z][\w:]*)(?<bases>.*)|^[ \t]+include +(?<mixins>.*)"
            }
            // The test that runs a suite of testify stands before its methods in their results, as an heir does.
            Self::Go => r"^func (?<name>Test\w*)\(.*\{(?:\n\t.*|\n)*?\s*suite\.Run\((?<bases>.*)",
            _ => return None,
        })
    }

    fn namespace(self) -> Option<&'static str> {
        match self {
            Self::Java => Some(r"^[ \t]*package +([\w.]+)"),
            Self::CSharp | Self::Php => Some(r"\bnamespace +([\w.\\]+)"),
            Self::C => Some(r"BOOST_(?:AUTO|FIXTURE)_TEST_SUITE\(\s*(\w+)"),
            _ => None,
        }
    }
}

impl TestFile<'_> {
    /// Those that name a base.
    pub fn heirs(&self) -> Vec<Class> {
        static PATTERNS: [OnceLock<Regex>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
        let Some(pattern) = self.language.class() else { return Vec::new() };
        let mut classes: Vec<Class> = Vec::new();
        // The indentation and the position of each class that is still open.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for groups in
            PATTERNS[self.language as usize].get_or_init(|| compile(pattern)).captures_iter(self.mask.bytes())
        {
            let start = groups.get_match().start();
            let indent = self.lines.indent_at(start);
            while open.pop_if(|(outer, _)| *outer >= indent).is_some() {}
            let group = |name| groups.name(name).map(|group| String::from_utf8_lossy(group.as_bytes()));
            if let Some(name) = group("name") {
                let outer = open.last().map_or(&[][..], |(_, outer)| &classes[*outer].path);
                let mut path = outer[outer.len().saturating_sub(MOST_SUITES)..].to_vec();
                path.push(Title::Written(name.into_owned()));
                open.push((indent, classes.len()));
                let (file, namespace) = (self.source.path().clone(), self.namespaces.at(start));
                classes.push(Class { path, bases: Vec::new(), file, namespace });
            }
            if let Some(((_, class), bases)) = open.last().zip(group("bases").or_else(|| group("mixins"))) {
                classes[*class].bases.extend(words(&bases).map(str::to_owned));
            }
        }
        classes.retain(|class| !class.bases.is_empty());
        classes
    }
}

impl Namespaces {
    pub fn of(text: &str, language: Language, mask: &Mask) -> Self {
        static PATTERNS: [OnceLock<Regex>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
        let Some(pattern) = language.namespace() else { return Self(Vec::new()) };
        let found = PATTERNS[language as usize].get_or_init(|| compile(pattern)).captures_iter(mask.bytes());
        let names = found.filter_map(|groups| groups.get(1));
        Self(names.filter_map(|name| Some((name.start(), text.get(name.range())?.into()))).collect())
    }

    pub fn at(&self, offset: usize) -> Option<Arc<str>> {
        let last_begun = self.0.partition_point(|(start, _)| *start <= offset).checked_sub(1)?;
        Some(Arc::clone(&self.0[last_begun].1))
    }
}
