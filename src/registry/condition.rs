//! The conditions under which a check applies to a repository, and the signs by which each is known.

use crate::config::Config;
use crate::text::spelling;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    /// Holds if any of these is there.
    BuiltIn(&'static str, &'static [Sign]),
    /// One of the config's `[conditions]`.
    Own(String),
    Unknown(String),
}

/// Something in a repository. A depth of 1 is its root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// A file or a folder whose name matches one of these globs, no deeper than this.
    Named(&'static str, usize),
    /// One of these folders, from the root.
    Folder(&'static [&'static str]),
    /// A file that matches the glob, and holds all of these words.
    Holding(&'static str, &'static [&'static str]),
}

use Sign::{Folder, Holding, Named};

const DOCKERFILE: Sign = Named("{Dockerfile,Dockerfile.*}", 3);
const COMPOSE: Sign = Named("docker-compose.{yml,yaml}", 1);
const XCODE: Sign = Named("*.{xcodeproj,xcworkspace}", 3);
const MIGRATIONS: Sign = Folder(&[
    "supabase/migrations",
    "prisma/migrations",
    "db/migrate",
    "db/migrations",
    "database/migrations",
]);
const KUBERNETES: Sign =
    Holding("{k8s,manifests,.k8s}/{,*/,*/*/,*/*/*/,*/*/*/*/}*.{yml,yaml}", &["kind:", "apiVersion:"]);
const CLOUDFORMATION: Sign = Holding("{,*/,*/*/,*/*/*/}*.{yml,yaml,json}", &["AWSTemplateFormatVersion"]);

const BUILT_IN: [(&str, &[Sign]); 25] = [
    ("has_migrations", &[MIGRATIONS]),
    ("has_dockerfile", &[DOCKERFILE, COMPOSE]),
    ("has_workflows", &[Folder(&[".github/workflows"])]),
    ("has_iac", &[DOCKERFILE, COMPOSE, Named("*.{tf,tf.json}", 4), KUBERNETES, CLOUDFORMATION]),
    ("is_extension", &[Holding("manifest.json", &["\"manifest_version\""])]),
    ("is_mobile", &[XCODE, Folder(&["ios", "android"]), Named("{Podfile,pubspec.yaml}", 1)]),
    ("language:c", &[Named("*.c", 4)]),
    ("language:cpp", &[Named("*.{cc,cpp,cxx}", 4)]),
    ("language:csharp", &[Named("*.{cs,csproj}", 4)]),
    ("language:dart", &[Named("pubspec.yaml", 1)]),
    ("language:docker", &[DOCKERFILE]),
    ("language:elixir", &[Named("mix.exs", 1)]),
    ("language:go", &[Named("go.mod", 1)]),
    ("language:java", &[Named("{pom.xml,build.gradle,build.gradle.kts}", 1)]),
    ("language:javascript", &[Named("package.json", 1)]),
    ("language:kotlin", &[Named("*.kt", 4)]),
    ("language:php", &[Named("composer.json", 1), Named("*.php", 4)]),
    ("language:python", &[Named("{pyproject.toml,setup.py,setup.cfg}", 1), Named("requirements*.txt", 3)]),
    ("language:ruby", &[Named("Gemfile", 1), Named("*.gemspec", 2)]),
    ("language:rust", &[Named("Cargo.toml", 1)]),
    ("language:shell", &[Named("*.sh", 4)]),
    ("language:sql", &[MIGRATIONS, Named("*.sql", 4)]),
    ("language:swift", &[XCODE, Named("Package.swift", 1), Named("*.swift", 4)]),
    ("language:terraform", &[Named("*.tf", 4)]),
    ("language:typescript", &[Named("tsconfig.json", 1), Named("*.{ts,tsx}", 4)]),
];

impl Condition {
    /// The config's own conditions come first, so that they can redefine a built-in one.
    pub fn named(name: &str, config: &Config) -> Self {
        match BUILT_IN.iter().find(|(known, _)| *known == name) {
            _ if config.conditions.contains_key(name) => Self::Own(name.to_owned()),
            Some((name, signs)) => Self::BuiltIn(name, signs),
            None if name == "always" => Self::Always,
            None => Self::Unknown(name.to_owned()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Always => "always",
            Self::BuiltIn(name, _) => name,
            Self::Own(name) | Self::Unknown(name) => name,
        }
    }

    pub(super) fn suggest(name: &str, config: &Config) -> String {
        let short_names =
            [("js", "javascript"), ("ts", "typescript"), ("py", "python"), ("sh", "shell"), ("rs", "rust")];
        let full = short_names.iter().find(|(short, _)| name.strip_prefix("language:") == Some(short));
        let meant = full.map_or(name.to_owned(), |(_, full)| format!("language:{full}"));
        let known = BUILT_IN
            .iter()
            .map(|(name, _)| *name)
            .chain(["always"])
            .chain(config.conditions.keys().map(String::as_str));
        spelling::suggest(&meant, known, "add it to `[conditions]` in the config")
    }
}
