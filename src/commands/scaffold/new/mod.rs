//! Starting a pack, a check, a decision or a template. A file that exists is at most added to.

mod catalogue;
mod check;
mod decision;
mod json;
mod pack;

use std::sync::Arc;

use crate::base::finding::{Result, Source};
use crate::base::path::FilePath;
use crate::config::{BuiltIn, Config};
use crate::files::outputs::{Batch, Lock};
use crate::files::{Disk, Inputs};
use crate::render::template::loader::built_in_source;
use crate::render::template::parts::Part;

/// Writes the files of one new thing, all or none, under the project's lock.
pub struct Scaffolder<'a> {
    inputs: Inputs,
    config: Config,
    batch: Batch<'a>,
    files: Vec<FilePath>,
    _lock: Lock,
}

pub struct Scaffolded {
    pub files: Vec<FilePath>,
    /// What the user does next.
    pub next: String,
}

const FILL_IN: &str = "Fill it in; `mustcov check` lists what is missing.";

impl<'a> Scaffolder<'a> {
    pub fn new(disk: &'a Disk) -> Result<Self> {
        let lock = Lock::wait_for(disk)?;
        let mut inputs = Inputs::new(disk.clone());
        let config = Config::load(&mut inputs)?;
        Ok(Self { inputs, config, batch: Batch::new(disk), files: Vec::new(), _lock: lock })
    }

    pub fn template(mut self, template: BuiltIn) -> Result<Scaffolded> {
        let extension = if template == BuiltIn::Badge { "svg" } else { "md" };
        let path = FilePath::new(&format!("templates/{}.{extension}.j2", template.name()));
        self.create(&path, built_in_source(template))?;
        self.finish(&format!("Use it with `template = \"{path}\"` in a `[[page]]`."))
    }

    pub fn part(mut self, part: Part) -> Result<Scaffolded> {
        self.create(&part.own_path(), part.source)?;
        self.finish("Every page now uses this copy. Edit it, and run `mustcov update`.")
    }

    fn create(&mut self, path: &FilePath, text: &str) -> Result<()> {
        self.files.push(path.clone());
        self.batch.add_new(path, text.as_bytes())
    }

    fn extend(
        &mut self,
        path: &FilePath,
        extended: impl FnOnce(&Arc<Source>) -> Result<String>,
    ) -> Result<()> {
        let text = extended(&self.inputs.required(path)?)?;
        self.files.push(path.clone());
        self.batch.add(path, &self.inputs.rewritten(path, &text)?)
    }

    fn finish(self, next: &str) -> Result<Scaffolded> {
        self.batch.commit()?;
        Ok(Scaffolded { files: self.files, next: next.to_owned() })
    }
}
