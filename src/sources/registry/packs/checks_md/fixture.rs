//! The examples of a check in `checks.md`, and the name of the file that they stand for.

use crate::sources::registry::prose::{Block, fences};

pub struct Fixture {
    /// A relative path that stays inside whatever folder it is joined to.
    pub file_name: String,
    pub content: String,
}

impl Fixture {
    /// All the fences under a label, as one file. `value` may name it, as in ``(`src/a.ts` has no docs)``.
    pub fn read(value: &str, body: &[Block<'_>]) -> Option<Self> {
        let language = fences(body).next()?.language();
        let content: String = fences(body).map(|fence| fence.content()).collect();
        if content.trim().is_empty() {
            return None;
        }
        let file_name = named_file(value).unwrap_or_else(|| file_for_language(language));
        Some(Self { file_name, content })
    }
}

fn named_file(value: &str) -> Option<String> {
    let (code, _) = value.strip_prefix("(`")?.split_once('`')?;
    let is_command_or_folder = code.contains(char::is_whitespace) || code.ends_with('/');
    if is_command_or_folder {
        return None;
    }
    let path = match code.rsplit_once(':') {
        Some((path, line)) if line.parse::<u32>().is_ok() => path,
        _ => code,
    };
    let names: Vec<&str> = path.split(['/', '\\']).filter(|name| is_safe(name)).collect();
    if names.is_empty() { None } else { Some(names.join("/")) }
}

/// Whether a part of a path leads down, as `..` and `C:` do not.
fn is_safe(name: &str) -> bool {
    name.contains(|c| c != '.') && !name.contains(|c: char| c.is_control() || c == ':')
}

fn file_for_language(language: &str) -> String {
    let language = language.to_lowercase();
    let extension = match language.as_str() {
        "dockerfile" | "docker" => return "Dockerfile".to_owned(),
        "make" | "makefile" => return "Makefile".to_owned(),
        "bash" | "shell" | "console" => "sh",
        "csharp" => "cs",
        "golang" => "go",
        "hcl" | "terraform" => "tf",
        "javascript" => "js",
        "kotlin" => "kt",
        "markdown" => "md",
        "python" => "py",
        "ruby" => "rb",
        "rust" => "rs",
        "typescript" => "ts",
        "" | "text" => "txt",
        other if other.chars().all(|c| c.is_ascii_alphanumeric()) => other,
        _ => "txt",
    };
    format!("fixture.{extension}")
}
