//! The conditions under which a check applies to a repository. A built-in one is a list of probes.

use crate::base::spelling;
use crate::config::Config;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// Holds if any of these expressions does.
    BuiltIn(&'static str, &'static [&'static str]),
    /// One of the config's `[conditions]`.
    Own(String),
    Unknown(String),
}

/// A probe for a file or a folder with one of these names, down to a depth.
///
/// The pack format fixes the depths: others would change which repositories a pack applies to.
macro_rules! named {
    (root $names:literal) => {
        named!("", $names)
    };
    (top_folders $names:literal) => {
        named!("{,*/}", $names)
    };
    // It reaches a project within a repository, as in `services/api/Dockerfile`.
    (project $names:literal) => {
        named!("{,*/,*/*/}", $names)
    };
    // It reaches the code of such a project, as in `services/api/src/main.ts`.
    (source $names:literal) => {
        named!("{,*/,*/*/,*/*/*/}", $names)
    };
    ($folders:literal, $names:literal) => {
        concat!("files(['", $folders, $names, "', '", $folders, $names, "/**'])")
    };
}

const DOCKERFILE: &str = named!(project "{Dockerfile,Dockerfile.*}");
const COMPOSE: &str = named!(root "docker-compose.{yml,yaml}");
const XCODE: &str = named!(project "*.{xcodeproj,xcworkspace}");
const MIGRATIONS: &str = "['supabase/migrations/', 'prisma/migrations/', 'db/migrate/', 'db/migrations/', \
    'database/migrations/'] | select('exists') | list";
const KUBERNETES: &str = "grep('{k8s,manifests,.k8s}/{,*/,*/*/,*/*/*/,*/*/*/*/}*.{yml,yaml}', \
    '(?s)kind:.*apiVersion:|apiVersion:.*kind:')";
const CLOUDFORMATION: &str = "grep('{,*/,*/*/,*/*/*/}*.{yml,yaml,json}', 'AWSTemplateFormatVersion')";

const BUILT_IN: [(&str, &[&str]); 26] = [
    ("has_migrations", &[MIGRATIONS]),
    ("has_dockerfile", &[DOCKERFILE, COMPOSE]),
    ("has_workflows", &["exists('.github/workflows/')"]),
    ("has_iac", &[DOCKERFILE, COMPOSE, named!(source "*.{tf,tf.json}"), KUBERNETES, CLOUDFORMATION]),
    ("is_extension", &["grep('manifest.json', '\"manifest_version\"')"]),
    ("is_mobile", &[XCODE, "exists('ios/') or exists('android/')", named!(root "{Podfile,pubspec.yaml}")]),
    ("language:c", &[named!(source "*.c")]),
    ("language:cpp", &[named!(source "*.{cc,cpp,cxx}")]),
    ("language:csharp", &[named!(source "*.{cs,csproj}")]),
    ("language:dart", &[named!(root "pubspec.yaml")]),
    ("language:docker", &[DOCKERFILE]),
    ("language:elixir", &[named!(root "mix.exs")]),
    ("language:go", &[named!(root "go.mod")]),
    ("language:java", &[named!(root "{pom.xml,build.gradle,build.gradle.kts}")]),
    ("language:javascript", &[named!(root "package.json")]),
    ("language:kotlin", &[named!(source "*.kt")]),
    ("language:php", &[named!(root "composer.json"), named!(source "*.php")]),
    (
        "language:python",
        &[named!(root "{pyproject.toml,setup.py,setup.cfg}"), named!(project "requirements*.txt")],
    ),
    ("language:ruby", &[named!(root "Gemfile"), named!(top_folders "*.gemspec")]),
    ("language:rust", &[named!(root "Cargo.toml")]),
    ("language:shell", &[named!(source "*.sh")]),
    ("language:sql", &[MIGRATIONS, named!(source "*.sql")]),
    ("language:swift", &[XCODE, named!(root "Package.swift"), named!(source "*.swift")]),
    ("language:terraform", &[named!(source "*.tf")]),
    ("language:typescript", &[named!(root "tsconfig.json"), named!(source "*.{ts,tsx}")]),
    ("always", &["true"]),
];

impl Condition {
    /// The config's own conditions come first, so that they can redefine a built-in one.
    pub fn named(name: &str, config: &Config) -> Self {
        if config.conditions.contains_key(name) {
            return Self::Own(name.to_owned());
        }
        match BUILT_IN.iter().find(|(known, _)| *known == name) {
            Some((name, probes)) => Self::BuiltIn(name, probes),
            None => Self::Unknown(name.to_owned()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(name, _) => name,
            Self::Own(name) | Self::Unknown(name) => name,
        }
    }

    pub fn suggest(name: &str, config: &Config) -> String {
        let short_names =
            [("js", "javascript"), ("ts", "typescript"), ("py", "python"), ("sh", "shell"), ("rs", "rust")];
        let full = short_names.iter().find(|(short, _)| name.strip_prefix("language:") == Some(short));
        let meant = full.map_or(name.to_owned(), |(_, full)| format!("language:{full}"));
        let known =
            BUILT_IN.iter().map(|(name, _)| *name).chain(config.conditions.keys().map(String::as_str));
        spelling::suggest(&meant, known, "add it to `[conditions]` in the config")
    }
}
