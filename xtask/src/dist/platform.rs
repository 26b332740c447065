//! The platforms that a release has binaries for.

use std::env::consts::{ARCH, OS};

use crate::Result;

pub struct Platform {
    pub target: &'static str,
    /// As Node's `process.platform` and `process.arch` name it.
    pub os: &'static str,
    pub cpu: &'static str,
}

pub const PLATFORMS: [Platform; 5] = [
    Platform { target: "aarch64-apple-darwin", os: "darwin", cpu: "arm64" },
    Platform { target: "aarch64-unknown-linux-gnu", os: "linux", cpu: "arm64" },
    Platform { target: "x86_64-apple-darwin", os: "darwin", cpu: "x64" },
    Platform { target: "x86_64-pc-windows-msvc", os: "win32", cpu: "x64" },
    Platform { target: "x86_64-unknown-linux-gnu", os: "linux", cpu: "x64" },
];

impl Platform {
    pub fn host() -> Result<&'static Self> {
        let answer = crate::cargo_command("--version --verbose").output()?;
        let answer = String::from_utf8(answer.stdout)?;
        let host = answer.lines().find_map(|line| line.strip_prefix("host: "));
        let known = PLATFORMS.iter().find(|platform| Some(platform.target) == host);
        Ok(known
            .ok_or(format!("there are no packages for this kind of {OS} on {ARCH}; use `cargo install`"))?)
    }

    pub fn npm_package(&self) -> String {
        format!("@mustcov/{}-{}", self.os, self.cpu)
    }
}
