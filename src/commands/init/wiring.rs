//! How to call mustcov from the kind of project that `init` finds.

use serde_json::Value;

use crate::base::path::FilePath;
use crate::files::Inputs;

/// A snippet to paste, and where it goes.
pub struct Recipe {
    pub title: String,
    pub snippet: String,
}

/// A repository may be several kinds of project at once, or none.
pub struct Wiring {
    npm: Option<NpmProject>,
    cargo: Option<CargoProject>,
    is_python: bool,
}

pub const INSTALLED: &str = "mustcov";
const PYTHON_FILES: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];
const PYTEST: &str = r#"import pathlib
import shutil
import subprocess
import sysconfig


def test_standard_is_covered():
    mustcov = shutil.which("mustcov", path=sysconfig.get_path("scripts")) or "mustcov"
    subprocess.run([mustcov, "check"], cwd=pathlib.Path(__file__).parent, check=True)"#;

impl Wiring {
    pub fn discover(inputs: &Inputs) -> Self {
        Self {
            npm: NpmProject::find(inputs),
            cargo: CargoProject::find(inputs),
            is_python: PYTHON_FILES.iter().any(|name| inputs.kind(&FilePath::new(name)).is_some()),
        }
    }

    /// What starts mustcov at a prompt today, before any recipe is pasted.
    pub fn command(&self) -> &'static str {
        let through_xtask = self.cargo.as_ref().and_then(CargoProject::command);
        through_xtask.or(self.npm.as_ref().and_then(NpmProject::command)).unwrap_or(INSTALLED)
    }

    pub fn recipes(&self) -> Vec<Recipe> {
        let mut recipes: Vec<Recipe> = self.npm.iter().map(NpmProject::scripts).collect();
        if self.is_python {
            recipes.push(Recipe::new("As a drift guard for pytest, in tests/test_standard.py", PYTEST));
        }
        if let Some(cargo) = &self.cargo {
            recipes.extend(cargo.recipes(self.command()));
        } else if self.npm.is_none() {
            recipes.push(makefile(INSTALLED, &[]));
        }
        recipes
    }
}

impl Recipe {
    fn new(title: impl Into<String>, snippet: impl Into<String>) -> Self {
        Self { title: title.into(), snippet: snippet.into() }
    }
}

/// The whole gate, and then the proofs.
fn release_steps(command: &str) -> [String; 2] {
    [format!("{command} check --release --run"), format!("{command} prove --if-present")]
}

fn makefile(command: &str, further_steps: &[&str]) -> Recipe {
    let prepublish =
        [&release_steps(command).each_ref().map(String::as_str), further_steps].concat().join("\n\t");
    let targets = format!(
        ".PHONY: update-masters masters-check prepublish\n\
         update-masters:\n\t{command} update\n\
         masters-check:\n\t{command} check\n\
         prepublish:\n\t{prepublish}"
    );
    Recipe::new("In the Makefile", targets)
}

fn text_of(inputs: &Inputs, path: &str) -> Option<String> {
    inputs.skim(&FilePath::new(path)).map(|file| file.text().to_owned())
}

// Wiring for a project with a `Cargo.toml`.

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
        vec![
            Recipe::new(
                format!("Add the library{place}"),
                format!("cargo add --dev --no-default-features {}", this_crate()),
            ),
            Recipe::new(format!("As a drift guard, in tests/standard.rs{place}"), TESTS),
            makefile(command, &[PACKAGE]),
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
        recipes.push(makefile(command, &[PACKAGE]));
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

// Wiring for a project with a `package.json`.

pub struct NpmProject {
    manifest: Value,
}

impl NpmProject {
    pub fn find(inputs: &Inputs) -> Option<Self> {
        // A malformed manifest is for npm to report, and is no reason to keep mustcov from starting.
        let parse = |text: String| Self { manifest: serde_json::from_str(&text).unwrap_or_default() };
        text_of(inputs, "package.json").map(parse)
    }

    /// None unless mustcov is a dependency, since `npx` would otherwise download whatever has that name.
    pub fn command(&self) -> Option<&'static str> {
        let depends = |table: &&str| self.manifest[table]["mustcov"].is_string();
        ["dependencies", "devDependencies"].iter().any(depends).then_some("npx mustcov")
    }

    pub fn scripts(&self) -> Recipe {
        let gate = release_steps(INSTALLED).join(" && ");
        let before_publishing = match self.manifest["scripts"]["prepublishOnly"].as_str() {
            Some(own) if own.contains(&gate) => own.to_owned(),
            Some(own) => format!("{gate} && {own}"),
            None => gate,
        };
        let lines = [
            r#""update-masters": "mustcov update""#.to_owned(),
            r#""masters-check": "mustcov check""#.to_owned(),
            format!(r#""prepublishOnly": {}"#, Value::from(before_publishing)),
        ];
        Recipe::new("Among the `scripts` of package.json", lines.join(",\n"))
    }
}
