//! A project as it was at a git revision.

use super::Earlier;
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::commands::migrate::Converted;
use crate::config::Config;
use crate::files::{self, Disk, Files, Glob, Ignored, Inputs, Memory, Revision};
use crate::project::Project;

impl Project {
    pub(super) fn at_revision(&self, root: &Disk, name: &str) -> Result<Earlier> {
        let revision = Revision::open(root, name)?;
        let dated = |refusal: Refusal| Refusal {
            message: format!("at the revision `{name}`, {}", refusal.message),
            ..refusal
        };
        for document in &self.read().standards.documents {
            revision.refuse_unreadable(document.source.path()).map_err(dated)?;
        }
        let config = FilePath::new(files::CONFIG_FILE);
        if revision.kind(&config).is_some() {
            let files = Converted::of(Memory::over(revision)).map_err(dated)?.files;
            let project = Self::load_committed(Inputs::new(files)).map_err(dated)?;
            return Ok(Earlier { project, notes: Vec::new() });
        }
        let files = Memory::over(revision).with(files::CONFIG_FILE, self.inputs.required(&config)?.text());
        Self::load_standards(Inputs::new(files), name).map_err(dated)
    }

    fn load_committed(mut inputs: Inputs) -> Result<Self> {
        let config = Config::load(&mut inputs)?;
        if let Some(absent) = config.standard.iter().find(|standard| !exists(&standard.path, &inputs)) {
            let message = format!("the standard `{}` matches no file: git does not hold it", *absent.path);
            let help =
                "commit it, or compare without git: `mustcov diff --ledger`, or `mustcov diff --from PATH`";
            return Err(Refusal::new(message, help));
        }
        Self::load_with(config, inputs)
    }

    /// The revision is from before mustcov was adopted, so only those of today's standards that it has are read.
    fn load_standards(mut inputs: Inputs, name: &str) -> Result<Earlier> {
        let config = Config::load(&mut inputs)?;
        let mut notes = vec![format!(
            "`{name}` has no `{}` here, so its standards are read with today's",
            files::CONFIG_FILE
        )];
        for absent in
            config.standard.iter().filter(|standard| standard.track && !exists(&standard.path, &inputs))
        {
            notes.push(format!(
                "`{name}` lacks the standard `{}`, so all its clauses count as added",
                *absent.path
            ));
        }
        let config = config.only_standards(|path| exists(path, &inputs));
        Ok(Earlier { project: Self::load_with(config, inputs)?, notes })
    }
}

fn exists(path: &Glob, inputs: &Inputs) -> bool {
    inputs.matching(path, Ignored::Listed).is_ok()
}
