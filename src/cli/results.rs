//! `--junit`, which several commands take.

use std::path::PathBuf;

use super::Session;
use crate::base::finding::Result;
use crate::files::Glob;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Results {
    /// Test results as JUnit XML: a file, a folder or a glob; repeatable
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
}

impl Results {
    pub fn join(&self, project: Project, session: &Session) -> Result<Project> {
        project.with_results(&self.globs(session), session.here.clone())
    }

    pub fn globs(&self, session: &Session) -> Vec<Glob> {
        self.junit.iter().map(|path| Glob::or_literal(session.here.name_of(path))).collect()
    }
}
