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

// The pack format fixes the depths: others would change which repositories a pack applies to.
const ROOT: usize = 1;
const TOP_FOLDERS: usize = 2;
/// Reaches a project within a repository, as in `services/api/Dockerfile`.
const PROJECT_DEPTH: usize = 3;
/// Reaches the code of such a project, as in `services/api/src/main.ts`.
const SOURCE_DEPTH: usize = 4;

const DOCKERFILE: Sign = Named("{Dockerfile,Dockerfile.*}", PROJECT_DEPTH);
const COMPOSE: Sign = Named("docker-compose.{yml,yaml}", ROOT);
const XCODE: Sign = Named("*.{xcodeproj,xcworkspace}", PROJECT_DEPTH);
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
    ("has_iac", &[DOCKERFILE, COMPOSE, Named("*.{tf,tf.json}", SOURCE_DEPTH), KUBERNETES, CLOUDFORMATION]),
    ("is_extension", &[Holding("manifest.json", &["\"manifest_version\""])]),
    ("is_mobile", &[XCODE, Folder(&["ios", "android"]), Named("{Podfile,pubspec.yaml}", ROOT)]),
    ("language:c", &[Named("*.c", SOURCE_DEPTH)]),
    ("language:cpp", &[Named("*.{cc,cpp,cxx}", SOURCE_DEPTH)]),
    ("language:csharp", &[Named("*.{cs,csproj}", SOURCE_DEPTH)]),
    ("language:dart", &[Named("pubspec.yaml", ROOT)]),
    ("language:docker", &[DOCKERFILE]),
    ("language:elixir", &[Named("mix.exs", ROOT)]),
    ("language:go", &[Named("go.mod", ROOT)]),
    ("language:java", &[Named("{pom.xml,build.gradle,build.gradle.kts}", ROOT)]),
    ("language:javascript", &[Named("package.json", ROOT)]),
    ("language:kotlin", &[Named("*.kt", SOURCE_DEPTH)]),
    ("language:php", &[Named("composer.json", ROOT), Named("*.php", SOURCE_DEPTH)]),
    (
        "language:python",
        &[Named("{pyproject.toml,setup.py,setup.cfg}", ROOT), Named("requirements*.txt", PROJECT_DEPTH)],
    ),
    ("language:ruby", &[Named("Gemfile", ROOT), Named("*.gemspec", TOP_FOLDERS)]),
    ("language:rust", &[Named("Cargo.toml", ROOT)]),
    ("language:shell", &[Named("*.sh", SOURCE_DEPTH)]),
    ("language:sql", &[MIGRATIONS, Named("*.sql", SOURCE_DEPTH)]),
    ("language:swift", &[XCODE, Named("Package.swift", ROOT), Named("*.swift", SOURCE_DEPTH)]),
    ("language:terraform", &[Named("*.tf", SOURCE_DEPTH)]),
    ("language:typescript", &[Named("tsconfig.json", ROOT), Named("*.{ts,tsx}", SOURCE_DEPTH)]),
];

impl Condition {
    /// The config's own conditions come first, so that they can redefine a built-in one.
    pub fn named(name: &str, config: &Config) -> Self {
        if config.conditions.contains_key(name) {
            return Self::Own(name.to_owned());
        }
        match BUILT_IN.iter().find(|(known, _)| *known == name) {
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
