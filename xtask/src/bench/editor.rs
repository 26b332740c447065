//! Times `mustcov lsp` from a keystroke to its diagnostics.

use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::set_up_judged;
use super::timing::median;
use crate::{Result, built};

const EDITS: usize = 1_000;
/// After so many, the allocator has all the memory that one check needs.
const SETTLING_EDITS: usize = 100;

/// A name, how many times 86 KB the standard has, and how many source files there are.
const CASES: [(&str, usize, usize); 2] =
    [("One standard", 1, 0), ("10 times that, and 1,000 source files", 10, 1_000)];

struct Connection {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

pub fn run() -> Result {
    println!(
        "\n| Input | Keystroke to diagnostics | Memory after {SETTLING_EDITS} edits | After {EDITS} |\n| --- | --- | --- | --- |"
    );
    for (name, scale, sources) in CASES {
        let scratch = tempfile::tempdir()?;
        super::inputs::write(scratch.path(), scale, sources)?;
        set_up_judged(scratch.path())?;
        println!("| {name} | {} |", measure(scratch.path())?);
    }
    Ok(())
}

fn measure(folder: &Path) -> Result<String> {
    let mut command = Command::new(built("release", "mustcov")?);
    let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let input = server.stdin.take().ok_or("no input")?;
    let mut connection =
        Connection { input, output: BufReader::new(server.stdout.take().ok_or("no output")?) };
    let path = folder.join("STANDARD.md");
    let standard = std::fs::read_to_string(&path)?;
    let uri = format!("file://{}", path.display());
    Message::from(Request::new(0.into(), "initialize".to_owned(), json!({ "capabilities": {} })))
        .write(&mut connection.input)?;
    let document = json!({ "uri": uri, "languageId": "markdown", "version": 0, "text": standard });
    connection.tell("textDocument/didOpen", json!({ "textDocument": document }))?;

    let mut times = Vec::new();
    let mut memory = Vec::new();
    for version in 1..=EDITS {
        let text = standard.replacen(" MUST ", &format!(" MUST {version} "), 1);
        let change = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
        let started = Instant::now();
        connection.tell("textDocument/didChange", change)?;
        connection.wait_for_diagnostics(version)?;
        times.push(started.elapsed());
        if version == SETTLING_EDITS || version == EDITS {
            memory.push(resident_memory(server.id()).unwrap_or("–".to_owned()));
        }
    }
    drop(connection);
    server.wait()?;
    Ok(format!("{:.0} ms | {}", median(&times), memory.join(" | ")))
}

/// Only Linux tells it so.
fn resident_memory(process: u32) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: u64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(format!("{} MiB", kibibytes / 1024))
}

impl Connection {
    fn tell(&mut self, method: &str, params: Value) -> Result {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn wait_for_diagnostics(&mut self, version: usize) -> Result {
        loop {
            let message = Message::read(&mut self.output)?.ok_or("the server has ended")?;
            if matches!(message, Message::Notification(told) if told.params["version"] == version) {
                return Ok(());
            }
        }
    }
}
