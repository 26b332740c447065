//! The npm packages: a launcher, and the one that holds this platform's binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde::Serialize;

use super::platform::Platform;
use super::{Dist, emptied};
use crate::{Result, root, succeed};

#[derive(Serialize)]
struct Manifest<'a> {
    name: String,
    version: &'a str,
    description: Option<&'a str>,
    license: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repository: Option<&'a str>,
    #[serde(flatten)]
    role: Role<'a>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Role<'a> {
    Launcher {
        keywords: &'a [String],
        bin: &'a str,
        optional_dependencies: BTreeMap<String, &'a str>,
    },
    /// npm installs an optional dependency only where `os`, `cpu` and `libc` fit.
    Binary {
        os: [&'a str; 1],
        cpu: [&'a str; 1],
        #[serde(skip_serializing_if = "Option::is_none")]
        libc: Option<[&'a str; 1]>,
        /// Yarn would otherwise leave the binary in a zip file.
        prefer_unplugged: bool,
    },
}

const LAUNCHER: &str = "mustcov.js";

pub fn build(dist: &Dist, mut npm: Command, binary: &Path) -> Result {
    let staging = emptied("dist-npm")?;
    let launcher = root().join("packaging/npm").join(LAUNCHER);
    stage(dist, &staging.join("launcher"), &launcher, "mustcov".to_owned(), Role::launcher(dist))?;
    stage(dist, &staging.join("binary"), binary, dist.platform.npm_package(), Role::binary(dist.platform))?;
    npm.args(["pack", "--loglevel=error", "./launcher", "./binary", "--pack-destination"]).arg(&dist.output);
    succeed(npm.current_dir(staging).stdout(std::process::Stdio::null()))
}

fn stage(dist: &Dist, folder: &Path, program: &Path, name: String, role: Role<'_>) -> Result {
    let package = &dist.package;
    let manifest = Manifest {
        name,
        version: &package.version,
        description: package.description.as_deref(),
        license: package.license.as_deref(),
        repository: package.repository.as_deref(),
        role,
    };
    dist.stage(folder)?;
    fs::copy(program, folder.join(program.file_name().unwrap_or_default()))?;
    Ok(fs::write(folder.join("package.json"), serde_json::to_string_pretty(&manifest)? + "\n")?)
}

impl<'a> Role<'a> {
    fn launcher(dist: &'a Dist) -> Self {
        let same_version = |platform: &Platform| (platform.npm_package(), dist.package.version.as_str());
        Self::Launcher {
            keywords: &dist.package.keywords,
            bin: LAUNCHER,
            optional_dependencies: dist.offered.iter().map(same_version).collect(),
        }
    }

    fn binary(platform: &'a Platform) -> Self {
        Self::Binary {
            os: [platform.os],
            cpu: [platform.cpu],
            libc: platform.target.ends_with("-gnu").then_some(["glibc"]),
            prefer_unplugged: true,
        }
    }
}
