//! The pieces that the built-in templates are made of. A project can replace each with a file of its own.

use crate::base::path::FilePath;

/// Where a project keeps its own.
pub const FOLDER: &str = "templates/parts";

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
