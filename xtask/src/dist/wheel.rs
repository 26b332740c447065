//! The wheel. maturin compiles it, since it knows how to make a binary that older systems can run.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::Command;

use zip::ZipArchive;

use super::{Dist, emptied};
use crate::{Result, root, succeed, without_own_package};

/// Returns the binary that is in the wheel.
pub fn build(dist: &Dist, mut maturin: Command, args: &[String]) -> Result<PathBuf> {
    // As deep as `packaging/python`, so that the `manifest-path` holds in both.
    let folder = emptied("dist-wheel")?;
    dist.stage(&folder)?;
    fs::copy(root().join("packaging/python/pyproject.toml"), folder.join("pyproject.toml"))?;
    maturin.args(["build", "--locked", "--out"]).arg(&dist.output).args(args).current_dir(&folder);
    succeed(without_own_package(&mut maturin))?;

    let wheel = fs::read_dir(&dist.output)?.next().ok_or("maturin left no wheel")??;
    let mut wheel = ZipArchive::new(File::open(wheel.path())?)?;
    let name = format!("mustcov{EXE_SUFFIX}");
    let script = format!(".data/scripts/{name}");
    let entry = wheel.file_names().position(|entry| entry.is_ok_and(|entry| entry.ends_with(&script)));
    let binary = folder.join(name);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    let mut file = options.write(true).create_new(true).open(&binary)?;
    io::copy(&mut wheel.by_index(entry.ok_or("the wheel holds no binary")?)?, &mut file)?;
    Ok(binary)
}
