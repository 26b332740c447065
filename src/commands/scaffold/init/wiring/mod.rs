//! How to call mustcov from the kind of project that `init` finds.

mod cargo;
mod npm;

use self::cargo::CargoProject;
use self::npm::NpmProject;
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
            recipes.push(makefile(INSTALLED, "mustcov check --release"));
        }
        recipes
    }
}

impl Recipe {
    fn new(title: impl Into<String>, snippet: impl Into<String>) -> Self {
        Self { title: title.into(), snippet: snippet.into() }
    }
}

fn makefile(command: &str, prepublish: &str) -> Recipe {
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
