//! What Cargo.toml says of mustcov, which every other manifest repeats.

use std::path::PathBuf;

use serde::Deserialize;

use super::readme::Tagged;
use crate::{Result, cargo_command};

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub description: Option<String>,
    pub keywords: Vec<String>,
    pub license: Option<String>,
    pub manifest_path: PathBuf,
    pub repository: Option<String>,
}

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
}

impl Package {
    pub fn read() -> Result<Self> {
        let own = Self::all("--no-deps")?.into_iter().find(|package| package.name == "mustcov");
        Ok(own.ok_or("the workspace has no package `mustcov`")?)
    }

    /// Those that `cargo metadata` lists with these flags.
    pub fn all(flags: &str) -> Result<Vec<Self>> {
        let answer = cargo_command(&format!("metadata --format-version 1 {flags}")).output()?;
        Ok(serde_json::from_slice::<Workspace>(&answer.stdout)?.packages)
    }

    pub fn tagged(&self) -> Option<Tagged<'_>> {
        Some(Tagged { repository: self.repository.as_ref()?, version: &self.version })
    }
}
