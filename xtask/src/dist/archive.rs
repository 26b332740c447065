//! The archive with the binary, the licences and the completions, and its checksum.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use sha2::{Digest, Sha256};

use super::{Dist, emptied};
use crate::{Result, succeed};

/// Each shell, and the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "mustcov.bash"),
    ("elvish", "mustcov.elv"),
    ("fish", "mustcov.fish"),
    ("powershell", "_mustcov.ps1"),
    ("zsh", "_mustcov"),
];

pub fn build(dist: &Dist, mut tar: Command, binary: &Path) -> Result {
    let name = format!("mustcov-{}-{}", dist.package.version, dist.platform.target);
    let staging = emptied("dist-archive")?;
    let folder = staging.join(&name);
    dist.stage(&folder)?;
    fs::copy(binary, folder.join(binary.file_name().unwrap_or_default()))?;
    let completions = folder.join("completions");
    fs::create_dir(&completions)?;
    for (shell, file) in COMPLETIONS {
        succeed(
            Command::new(binary).args(["completions", shell]).stdout(File::create(completions.join(file))?),
        )?;
    }

    let archive = format!("{name}.tar.gz");
    // GNU tar would take the `C:` of an absolute path for a remote host.
    succeed(tar.args(["-czf", &archive, &name]).current_dir(&staging))?;
    let digest = Sha256::digest(fs::read(staging.join(&archive))?);
    fs::rename(staging.join(&archive), dist.output.join(&archive))?;
    Ok(fs::write(dist.output.join(format!("{archive}.sha256")), format!("{digest:x}  {archive}\n"))?)
}
