//! `--junit`, which several commands take.

use std::path::PathBuf;

use super::Session;
use crate::finding::Result;
use crate::inputs::Glob;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Results {
    /// Test results as JUnit XML: a file, a folder or a glob; repeatable
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
}

impl Results {
    pub fn join(&self, project: Project, session: &Session) -> Result<Project> {
        let globs: Vec<Glob> =
            self.junit.iter().map(|path| Glob::or_literal(session.here.name_of(path))).collect();
        project.with_results(&globs, &session.here)
    }
}
