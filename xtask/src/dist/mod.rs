//! `cargo xtask dist`: this platform's archive, wheel and npm packages, which all hold one binary.

mod archive;
mod notices;
mod npm;
mod package;
mod platform;
mod readme;
mod wheel;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::package::Package;
use self::platform::{PLATFORMS, Platform};
use crate::{Result, root};

const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// What every kind of package is made from.
struct Dist {
    package: Package,
    platform: &'static Platform,
    /// Those whose npm packages will be there to install. `npm ci` refuses a launcher that names any other.
    offered: &'static [Platform],
    readme: String,
    notices: String,
    output: PathBuf,
}

pub fn run(args: &[String]) -> Result {
    let platform = Platform::host()?;
    let (offered, maturin_args) = match args.split_first() {
        Some((flag, rest)) if flag == "--for-registry" => (PLATFORMS.as_slice(), rest),
        _ => (std::slice::from_ref(platform), args),
    };
    // Looked for first, so that a missing one does not show only after a long build.
    let maturin = tool("maturin", "run `pip install maturin`")?;
    let npm = tool("npm", "install Node.js")?;
    let tar = tool("tar", "install it")?;
    let package = Package::read()?;
    if package.repository.is_none() {
        eprintln!(
            "note: Cargo.toml names no `repository`, so the packages' README has paths in place of links"
        );
    }
    let dist = Dist {
        readme: readme::for_registry(
            &fs::read_to_string(root().join("README.md"))?,
            package.tagged().as_ref(),
        ),
        notices: notices::text(platform)?,
        package,
        platform,
        offered,
        output: emptied("dist")?,
    };
    let binary = wheel::build(&dist, maturin, maturin_args)?;
    archive::build(&dist, tar, &binary)?;
    npm::build(&dist, npm, &binary)?;
    for entry in fs::read_dir(&dist.output)? {
        println!("target/dist/{}", entry?.file_name().display());
    }
    Ok(())
}

impl Dist {
    /// Starts a package's folder with what they all hold.
    fn stage(&self, folder: &Path) -> Result {
        fs::create_dir_all(folder)?;
        for licence in LICENCES {
            fs::copy(root().join(licence), folder.join(licence))?;
        }
        fs::write(folder.join(notices::FILE), &self.notices)?;
        Ok(fs::write(folder.join("README.md"), &self.readme)?)
    }
}

fn tool(name: &str, remedy: &str) -> Result<Command> {
    let program = which::which(name).map_err(|_| format!("`dist` needs {name} on the PATH; {remedy}"))?;
    Ok(Command::new(program))
}

/// A folder in `target/`, without what an earlier run left there.
fn emptied(name: &str) -> Result<PathBuf> {
    let folder = root().join("target").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
