//! This repository's chores, run as `cargo xtask TASK`.
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "these are a person's chores at a terminal")]
#![expect(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "chores write files, and run and time programs"
)]

mod bench;
mod dist;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const HELP: &str = "\
cargo xtask TASK

  update-masters   Regenerate the pages
  masters-check    The read-only gate
  check            Format, lint, tests and masters-check
  gate             Run the tests with cargo-nextest, and hold the standard's clauses against their results
  prove            Run mustcov's own checks on their fixtures, and its tests on their breaks
  prepublish       Format, lint, gate, prove and cargo package
  dist             Leave an archive, a wheel and npm packages in target/dist, as docs/install.md describes
  bench            Time mustcov beside Duvet; --large adds an input of 21 MB, --standard FILE uses yours

Anything else goes to mustcov, as in `cargo xtask list --disposition gap`.";

/// Where `.config/nextest.toml` has the results written.
const RESULTS: &str = "target/nextest/default/junit.xml";

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let outcome = match args.first().map_or("help", String::as_str) {
        "help" => {
            println!("{HELP}");
            Ok(())
        }
        task @ ("update-masters" | "masters-check" | "check" | "gate" | "prepublish") if args.len() > 1 => {
            Err(format!("`{task}` takes no arguments; to give some to mustcov, use `cargo run -- ARGS`")
                .into())
        }
        "update-masters" => mustcov(&["update"]),
        "masters-check" => mustcov(&["check"]),
        "check" => {
            lint().and_then(|()| cargo("test --workspace --locked")).and_then(|()| mustcov(&["check"]))
        }
        "gate" => gate(),
        "prove" => prove(&args[1..]),
        "prepublish" => lint()
            .and_then(|()| cargo("test --workspace --locked --doc"))
            .and_then(|()| gate())
            .and_then(|()| prove(&[]))
            .and_then(|()| cargo("package --locked --package mustcov")),
        "dist" => dist::run(&args[1..]),
        "bench" => bench::run(&args[1..]),
        bench::PEAK_MEMORY => bench::peak_memory(&args[1..]),
        _ => return mustcov::run(args),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn lint() -> Result {
    cargo("fmt --all --check")?;
    cargo("clippy --workspace --all-targets --locked -- -D warnings")
}

/// `cargo test` writes no results, and a release needs them.
fn gate() -> Result {
    cargo("nextest --version")
        .map_err(|_| "this needs cargo-nextest: run `cargo install --locked cargo-nextest`")?;
    cargo("nextest run --workspace --locked")?;
    mustcov(&["check", "--release", "--junit", RESULTS])
}

/// The config names `mustcov` as the tool of its own checks, so the one just built has to come first on the PATH.
fn prove(args: &[String]) -> Result {
    cargo("build --locked --bin mustcov")?;
    let binary = built("debug", "mustcov")?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path =
        env::join_paths(binary.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited)))?;
    succeed(
        Command::new(&binary).args(["prove", "--release"]).args(args).current_dir(root()).env("PATH", path),
    )
}

fn mustcov(args: &[&str]) -> Result {
    let whole = ["mustcov".into(), "-C".into(), root().into_os_string()]
        .into_iter()
        .chain(args.iter().map(Into::into));
    if mustcov::run(whole) == ExitCode::SUCCESS {
        Ok(())
    } else {
        Err(format!("`mustcov {}` failed", args.join(" ")).into())
    }
}

fn cargo(args: &str) -> Result {
    eprintln!("$ cargo {args}");
    succeed(&mut cargo_command(args))
}

fn cargo_command(args: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    without_own_package(&mut command).args(args.split(' ')).current_dir(root());
    command
}

/// Build scripts watch these variables, so passing on xtask's own would rebuild their crates every time.
fn without_own_package(command: &mut Command) -> &mut Command {
    for (name, _) in env::vars_os().filter(|(name, _)| {
        name.to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    }) {
        command.env_remove(name);
    }
    command
}

fn succeed(command: &mut Command) -> Result {
    let status = command.status()?;
    let args: Vec<_> = command.get_args().map(|arg| arg.to_string_lossy()).collect();
    if status.success() {
        Ok(())
    } else {
        Err(format!("`{} {}` failed", command.get_program().display(), args.join(" ")).into())
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A binary in the target folder that this one is in.
fn built(profile: &str, name: &str) -> Result<PathBuf> {
    let own = env::current_exe()?;
    let target = own.ancestors().nth(2).ok_or("xtask is not in a target folder")?;
    Ok(target.join(profile).join(name).with_extension(env::consts::EXE_EXTENSION))
}
