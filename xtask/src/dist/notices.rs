//! The licences of the crates that are compiled into the binary, which have to travel with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::package::Package;
use super::platform::Platform;
use crate::{Result, cargo_command};

pub const FILE: &str = "LICENSE-THIRD-PARTY";
const FILE_STARTS: [&str; 6] = ["licen", "copying", "copyright", "notice", "unlicense", "patents"];
const OPENING: &str = "mustcov holds Rust's standard library (MIT OR Apache-2.0) and the crates below.\n\
    After their list comes each of their licence files, under the crates that have it.\n\n";

pub fn text(platform: &Platform) -> Result<String> {
    let mut text = OPENING.to_owned();
    let mut crates_by_file = BTreeMap::<String, Vec<String>>::new();
    for package in linked(platform)? {
        let name = format!("{} {}", package.name, package.version);
        let licence = package.license.as_ref().ok_or(format!("the crate {name} names no licence"))?;
        text += &format!("{name}: {licence} {}\n", package.repository.as_deref().unwrap_or(""));
        for entry in fs::read_dir(package.manifest_path.with_file_name(""))? {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().to_lowercase();
            if FILE_STARTS.iter().any(|start| file.starts_with(start)) && entry.path().is_file() {
                let words = String::from_utf8_lossy(&fs::read(entry.path())?).trim().to_owned();
                crates_by_file.entry(words).or_default().push(name.clone());
            }
        }
    }
    for (words, crates) in crates_by_file {
        text += &format!("\n==== {} ====\n\n{words}\n", crates.join(", "));
    }
    Ok(text)
}

/// `cargo metadata` alone would add what only the tests and the xtask use.
fn linked(platform: &Platform) -> Result<Vec<Package>> {
    let target = platform.target;
    let tree = format!("tree --locked --package mustcov --edges normal --prefix none --target {target}");
    let answer = cargo_command(&tree).output()?;
    if !answer.status.success() {
        return Err(format!("`cargo {tree}` failed: {}", String::from_utf8_lossy(&answer.stderr)).into());
    }
    let tree = String::from_utf8(answer.stdout)?;
    // Each line is like `memchr v2.7.4 (*)`, and the first is mustcov's own.
    let names: BTreeSet<Vec<&str>> =
        tree.lines().skip(1).map(|line| line.split(' ').take(2).collect()).collect();
    let mut packages = Package::all(&format!("--locked --filter-platform {target}"))?;
    packages.retain(|package| names.contains(&vec![&package.name, &*format!("v{}", package.version)]));
    Ok(packages)
}
