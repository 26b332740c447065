//! `diff`: how the obligations changed since a git revision.

use crate::changes::Version;
use crate::config::{self, Config};
use crate::finding::{Refusal, Result};
use crate::inputs::{Disk, Files, Glob, Ignored, Inputs, Memory, Revision};
use crate::path::FilePath;
use crate::project::Project;
use crate::report::changelog::Changelog;

/// A project as it was at a revision.
pub struct Earlier {
    project: Project,
    pub read_with: ReadWith,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadWith {
    ItsOwnConfig,
    /// The revision is from before mustcov was adopted, so only its standards are read.
    TodaysConfig,
}

impl Project {
    pub fn at_revision(&self, root: &Disk, name: &str) -> Result<Earlier> {
        let revision = Revision::open(root, name)?;
        let config = FilePath::new(config::FILE_NAME);
        let dated = |refusal: Refusal| Refusal {
            message: format!("at the revision `{name}`, {}", refusal.message),
            ..refusal
        };
        if revision.kind(&config).is_some() {
            let project = Self::load(revision).map_err(dated)?;
            return Ok(Earlier { project, read_with: ReadWith::ItsOwnConfig });
        }
        let files = Memory::over(revision).with(config::FILE_NAME, self.inputs.required(&config)?.text());
        let project = Self::load_standards(Inputs::new(files)).map_err(dated)?;
        Ok(Earlier { project, read_with: ReadWith::TodaysConfig })
    }

    pub fn changes_since<'a>(&'a self, earlier: &'a Earlier) -> Result<Changelog<'a>> {
        let old = &earlier.project;
        Ok(Changelog::between(&old.version()?, &self.version()?))
    }

    /// Reads only those standards of the config that exist.
    fn load_standards(inputs: Inputs) -> Result<Self> {
        let config = Config::load(&inputs)?;
        let inputs = inputs.in_format(config.format);
        let exists = |path: &Glob| inputs.matching(path, Ignored::Listed).is_ok();
        Self::load_with(config.only_standards(exists), inputs)
    }

    fn version(&self) -> Result<Version<'_>> {
        Ok(Version {
            config: self.config(),
            standards: &self.read().standards,
            coverage: self.coverage(),
            widened: self.read().standards.widened(self.config())?,
        })
    }
}
