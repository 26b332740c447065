//! A throwaway project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use serde_json::Value;
pub use snapbox::{IntoData, assert_data_eq, str};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mustcov");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// How long to wait for a process that goes on running. It only keeps a failing test from hanging.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const PAGE: &str = "out/coverage.md";

pub const STANDARD: &str = "\
# Pottery

## 1. Clay

Clay MUST be wedged before it goes on the wheel.
A pot MUST dry under plastic for two whole days.

## 2. Glaze

Glaze MUST be free of lead.
";

const CONFIG: &str = r#"ledger = "ledger.toml"

[[standard]]
path = "STANDARD.md"

[[registry]]
kind = "catalogue"
path = "catalogue.json"

[[page]]
template = "standard-coverage"
output = "out/coverage.md"
"#;

pub struct Project {
    scratch: TempDir,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        let project = Self { scratch: tempfile::tempdir().unwrap() };
        fs::create_dir(project.path("")).unwrap();
        project
    }

    /// A clean project, in which the check P1 enforces every clause.
    pub fn pottery() -> Self {
        Self::checked(STANDARD)
    }

    pub fn checked(standard: &str) -> Self {
        let project = Self::empty();
        let catalogue = r#"{"checks": [{"id": "P1", "title": "Wedged clay"}, {"id": "P2", "title": "No lead in the glaze"}]}"#;
        project
            .write("STANDARD.md", standard)
            .write("mustcov.toml", CONFIG)
            .write("catalogue.json", catalogue);
        for clause in project.clauses().iter().filter(|clause| clause["disposition"].is_null()) {
            project.ok(&format!("set {} --disposition checked --check P1", text(&clause["id"])));
        }
        project.ok("accept --new");
        project.ok("update");
        project
    }

    /// A clean project without pages, in which a person verifies every clause.
    pub fn watched(standard: &str) -> Self {
        Self::watched_with("STANDARD.md", standard, "")
    }

    /// `more` goes on from the config's `[[standard]]`.
    pub fn watched_with(file: &str, standard: &str, more: &str) -> Self {
        let project = Self::empty();
        let config = format!("ledger = 'ledger.toml'\n[[standard]]\npath = '{file}'\n{more}\n");
        project.write(file, standard).write("mustcov.toml", config).ok("accept --new");
        for clause in project.clauses().iter().filter(|clause| clause["disposition"] == "unreviewed") {
            project.ok(&format!("set {} --disposition manual --note 'By eye.'", text(&clause["id"])));
        }
        project
    }

    /// A project with every kind of table in it, as `migrate` leaves it.
    pub fn studio() -> Self {
        let project = Self::copy_of("tests/fixtures/format-2");
        project.with_declared_tests().ok("migrate");
        project
    }

    /// The released fixtures name and cite tests that no file of theirs declares.
    pub fn with_declared_tests(&self) -> &Self {
        let script = self.read("sweep.sh");
        self.write("sweep.sh", format!("#!/bin/sh\n{script}")).write("clay/wet.sh", "#!/bin/sh\n");
        self.configure("[[evidence]]\nkind = 'comments'\npath = 'clay/*'")
    }

    pub fn copy_of(folder: &str) -> Self {
        let project = Self::empty();
        let from = Path::new(ROOT).join(folder);
        for (name, bytes) in files_in(&from) {
            project.write(&name, bytes);
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join("project").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let content = self.read(name);
        assert!(content.contains(old), "{name} lacks {old:?}:\n{content}");
        self.write(name, content.replacen(old, new, 1))
    }

    pub fn append(&self, name: &str, more: &str) -> &Self {
        self.write(name, self.read(name) + more)
    }

    pub fn configure(&self, more: &str) -> &Self {
        self.append("mustcov.toml", &format!("\n{more}\n"))
    }

    /// Every file, also those beside the project.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.scratch.path())
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(BINARY, &self.path(""));
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// Both streams of a command that has to end with this code.
    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.code, code, "`{line}`:\n{}{}", run.stdout, run.stderr);
        run.stdout + &run.stderr
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.exits(0, line)
    }

    /// What a command says that has to exit with 2, and change no file.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        let before = self.files();
        let said = self.exits(2, line);
        assert!(self.files() == before, "`{line}` changed a file");
        said
    }

    /// Its [`refusal`](Self::refusal) has to hold all of these words.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        assert_holds(&self.refusal(line), words);
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --format json"));
        serde_json::from_str(&run.stdout)
            .unwrap_or_else(|_| panic!("`{line}` printed no JSON:\n{}", run.stderr))
    }

    pub fn clauses(&self) -> Vec<Value> {
        list(&self.json("report")["clauses"])
    }

    #[track_caller]
    pub fn clause(&self, words: &str) -> Value {
        self.clauses().into_iter().find(|clause| text(&clause["text"]).contains(words)).unwrap()
    }

    pub fn id(&self, words: &str) -> String {
        text(&self.clause(words)["id"])
    }

    /// Each clause's disposition, with `-` for none.
    pub fn dispositions(&self) -> Vec<String> {
        self.clauses().iter().map(|clause| clause["disposition"].as_str().unwrap_or("-").to_owned()).collect()
    }

    /// How many clauses count as enforced.
    pub fn enforced(&self) -> u64 {
        self.json("report")["standards"][0]["levels"]["must"]["enforced"].as_u64().unwrap()
    }

    /// The sorted codes of `check`, less the stale page that most edits also cause.
    #[track_caller]
    pub fn codes(&self) -> Vec<String> {
        let mut codes = column(&self.json("check")["findings"], "code");
        codes.retain(|code| code != "stale-page");
        codes.sort();
        codes
    }

    #[track_caller]
    pub fn git(&self, line: &str) {
        // On a machine without git, `make test` leaves tests out by their names.
        let test = std::thread::current().name().unwrap_or("main").to_owned();
        assert!(test == "main" || test.contains("with_git_"), "name `{test}` `with_git_…`");
        let mut git = command("git", &self.path(""));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]);
        let run = Run::of(git.args(shlex::split(line).unwrap()));
        assert_eq!(run.code, 0, "git {line}:\n{}{}", run.stdout, run.stderr);
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

/// A command without colour and without input, which finds the built mustcov on its PATH.
pub fn command(program: &str, folder: &Path) -> Command {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(
        Path::new(BINARY).parent().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited)),
    );
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .stdin(Stdio::null())
        .env_remove("MUSTCOV_ALLOW")
        .env("MUSTCOV_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
        .env("NO_COLOR", "1")
        .env("PATH", path.unwrap());
    command
}

pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path().strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/"),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn list(value: &Value) -> Vec<Value> {
    value.as_array().unwrap().clone()
}

/// One field of each object in a list.
pub fn column(value: &Value, key: &str) -> Vec<String> {
    list(value).iter().map(|item| text(&item[key])).collect()
}

#[track_caller]
pub fn assert_holds(output: &str, words: &[&str]) {
    for word in words {
        assert!(output.contains(word), "{word:?} is not in:\n{output}");
    }
}

pub const NONE: [&str; 0] = [];
