//! Which tool serves a check, and where its program is.

use std::path::PathBuf;

use super::Runner;
use crate::base::path::FilePath;
use crate::config::{Tool, ToolArgument};
use crate::files::Disk;
use crate::sources::registry::{Check, MODEL};

/// A tool of the config, whose program was found.
pub(super) struct InstalledTool<'a> {
    pub name: &'a str,
    pub settings: &'a Tool,
    pub program: PathBuf,
}

impl<'a> Runner<'a> {
    /// The check's own tool, or why it cannot be run.
    pub(super) fn tool_for(&self, check: &'a Check) -> Result<InstalledTool<'a>, String> {
        self.installed(check.tool_name().ok_or("it names no tool")?, check)
    }

    pub(super) fn fallback_for(&self, check: &'a Check) -> Option<InstalledTool<'a>> {
        self.installed(check.details.fallback.as_deref()?, check).ok()
    }

    fn installed(&self, name: &'a str, check: &Check) -> Result<InstalledTool<'a>, String> {
        let Some(settings) = self.joined.read().config.tools.get(name) else {
            return Err(format!("`[tools.{name}]` is not configured"));
        };
        if name == MODEL && check.details.instruction.is_none() {
            return Err("it has no instruction for the model".to_owned());
        }
        let Some(program) = locate(&settings.program, self.root) else {
            return Err(format!("`{}` is not installed", settings.program));
        };
        Ok(InstalledTool { name, settings, program })
    }
}

/// A program with a `/` in its name lies in the project, and any other on the PATH.
pub(super) fn locate(program: &str, root: &Disk) -> Option<PathBuf> {
    if program.contains(['/', '\\']) {
        let path = root.root().join(program);
        // On Windows, `node_modules/.bin/lint` stands for the `lint.cmd` beside it.
        return which::which(&path).ok().or_else(|| path.is_file().then_some(path));
    }
    let search_path = std::env::var_os("PATH")?;
    // Through a relative part of PATH, the folder under audit could supply the program.
    let mut folders = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute());
    folders.find_map(|folder| which::which_in(program, Some(&folder), &folder).ok())
}

impl InstalledTool<'_> {
    pub fn is_model(&self) -> bool {
        self.name == MODEL
    }

    /// The files that the tool looks at. None if it would have nothing to look at.
    pub fn files<'f>(&self, all: &'f [FilePath]) -> Option<Vec<&'f FilePath>> {
        let glob = self.settings.files.as_ref();
        let files: Vec<&FilePath> =
            all.iter().filter(|path| glob.is_none_or(|glob| glob.matches(path))).collect();
        let needs_files = glob.is_some() || self.settings.arguments.contains(&ToolArgument::Files);
        if needs_files && files.is_empty() { None } else { Some(files) }
    }
}
