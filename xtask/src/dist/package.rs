//! What Cargo.toml says of mustcov, which every other manifest repeats.

use serde::Deserialize;

use super::readme::Tagged;
use crate::{Result, cargo_command};

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub description: Option<String>,
    pub keywords: Vec<String>,
    pub license: String,
    pub repository: Option<String>,
}

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
}

impl Package {
    pub fn read() -> Result<Self> {
        let answer = cargo_command("metadata --no-deps --format-version 1").output()?;
        let workspace: Workspace = serde_json::from_slice(&answer.stdout)?;
        let own = workspace.packages.into_iter().find(|package| package.name == "mustcov");
        Ok(own.ok_or("the workspace has no package `mustcov`")?)
    }

    pub fn tagged(&self) -> Option<Tagged<'_>> {
        Some(Tagged { repository: self.repository.as_ref()?, version: &self.version })
    }
}
