//! Wiring for a project with a `Cargo.toml`.

use super::{makefile, text_of};
use crate::commands::scaffold::init::Recipe;
use crate::files::Inputs;

pub struct CargoProject {
    /// A workspace may have no package at its root, and so no tests there.
    is_package: bool,
    xtask: Option<Xtask>,
    has_xtask_alias: bool,
}

/// What the project's xtask hands to mustcov.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Xtask {
    Nothing,
    /// The arguments after the task `mustcov`.
    OneTask,
    AllArguments,
}

const TESTS: &str = r#"#[test]
fn standard_is_covered() {
    mustcov::assert_fresh(env!("CARGO_MANIFEST_DIR"));
}

#[test]
#[ignore = "only before a release"]
fn standard_is_releasable() {
    mustcov::assert_releasable(env!("CARGO_MANIFEST_DIR"));
}"#;

/// It ends the process itself, so that it fits a `main` of any return type.
const TASK: &str = r#"if std::env::args().nth(1).as_deref() == Some("mustcov") {
    let exit = mustcov::run(std::env::args_os().skip(1));
    std::process::exit(i32::from(exit != std::process::ExitCode::SUCCESS));
}"#;

const ALIAS: &str = "[alias]\nxtask = \"run --quiet --manifest-path xtask/Cargo.toml --\"";
const WITH_TASK: &str = "cargo xtask mustcov";
const PACKAGE: &str = "cargo publish --dry-run";

impl CargoProject {
    pub fn find(inputs: &Inputs) -> Option<Self> {
        let manifest = text_of(inputs, "Cargo.toml")?;
        let settings = text_of(inputs, ".cargo/config.toml").or_else(|| text_of(inputs, ".cargo/config"));
        Some(Self {
            is_package: manifest.contains("[package]"),
            xtask: text_of(inputs, "xtask/src/main.rs").as_deref().map(Xtask::with_main),
            has_xtask_alias: settings.is_some_and(|settings| settings.contains("xtask")),
        })
    }

    /// None unless the xtask starts mustcov already.
    pub fn command(&self) -> Option<&'static str> {
        match self.xtask? {
            Xtask::Nothing => None,
            Xtask::OneTask => Some(WITH_TASK),
            Xtask::AllArguments => Some("cargo xtask"),
        }
    }

    pub fn recipes(&self, command: &str) -> Vec<Recipe> {
        match self.xtask {
            None => self.with_tests(command),
            Some(xtask) => self.with_xtask(xtask),
        }
    }

    fn with_tests(&self, command: &str) -> Vec<Recipe> {
        let place = if self.is_package { "" } else { ", in the folder of one package" };
        let release_test = "cargo test --test standard -- --ignored";
        vec![
            Recipe::new(
                format!("Add the library{place}"),
                format!("cargo add --dev --no-default-features {}", this_crate()),
            ),
            Recipe::new(format!("As a drift guard, in tests/standard.rs{place}"), TESTS),
            makefile(command, &format!("{release_test}\n\t{PACKAGE}")),
        ]
    }

    fn with_xtask(&self, xtask: Xtask) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        if xtask == Xtask::Nothing {
            let add = format!("cargo add --manifest-path xtask/Cargo.toml {}", this_crate());
            recipes.push(Recipe::new("Add the library", add));
            recipes.push(Recipe::new("At the start of `main`, in xtask/src/main.rs", TASK));
        }
        if !self.has_xtask_alias {
            recipes.push(Recipe::new("In .cargo/config.toml", ALIAS));
        }
        let command = self.command().unwrap_or(WITH_TASK);
        recipes.push(makefile(command, &format!("{command} check --release\n\t{PACKAGE}")));
        recipes
    }
}

impl Xtask {
    fn with_main(source: &str) -> Self {
        if !source.contains("mustcov::run") {
            Self::Nothing
        } else if source.contains("Some(\"mustcov\")") {
            Self::OneTask
        } else {
            Self::AllArguments
        }
    }
}

/// What `cargo add` takes for this mustcov. A release needs a `repository`, so one without is only where it was built.
fn this_crate() -> String {
    if !env!("CARGO_PKG_REPOSITORY").is_empty() {
        return concat!("mustcov@", env!("CARGO_PKG_VERSION")).to_owned();
    }
    let folder = env!("CARGO_MANIFEST_DIR");
    format!("--path {}", shlex::try_quote(folder).unwrap_or(folder.into()))
}
