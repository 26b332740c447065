//! `diff`: how the obligations changed since a git revision.

use std::sync::Arc;

use crate::changes::{self, Version};
use crate::config::{self, Config, StandardConfig};
use crate::finding::{Refusal, Result};
use crate::index;
use crate::inputs::{Disk, Files, Glob, Ignored, Inputs, Memory, Revision};
use crate::path::FilePath;
use crate::project::Project;
use crate::report::changelog::Changelog;
use crate::standard::Standards;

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
        let changes = changes::between(&old.version()?, &self.version()?);
        Ok(Changelog::new(&changes, old.coverage(), self.coverage()))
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
            standards: &self.read().standards,
            coverage: self.coverage(),
            widened: self.widened_standards()?,
        })
    }

    /// The standards, read again with all of RFC 2119's keywords.
    fn widened_standards(&self) -> Result<Standards> {
        let standards = &self.read().standards;
        let mut widened = Standards::default();
        for (settings, standard) in self.config().standard.iter().zip(&standards.standards) {
            let documents = index::each(standard.documents.clone());
            let sources: Vec<_> = documents.map(|document| Arc::clone(standards.source(document))).collect();
            let settings = StandardConfig { keywords: settings.keywords.widened(), ..settings.clone() };
            widened.add(&settings, &sources, &mut Vec::new())?;
        }
        Ok(widened)
    }
}
