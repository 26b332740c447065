//! The examples of a check in `checks.md`, and the files that they stand for.

use crate::base::path::FilePath;
use crate::sources::registry::prose::{Block, Fence};
use crate::sources::registry::{FileTable, Fixtures};

/// Each name is a relative path that stays inside whatever folder it is joined to.
pub struct Fixture {
    /// The file of the fences that have no name of their own.
    main: Option<String>,
    files: FileTable,
}

impl Fixture {
    /// `labels` are the value and the body of each `True positive`, or of each `True negative`. A value may name the
    /// main file, as in ``(`src/a.ts` has no docs)``, but a negative's is the `positive`'s.
    pub fn read<'a: 'b, 'b>(
        mut labels: impl Iterator<Item = (&'a str, &'b [Block<'a>])>,
        positive: Option<&Self>,
    ) -> Option<Self> {
        labels.find_map(|(value, body)| {
            let mut main = positive.and_then(|positive| positive.main.clone()).or_else(|| named_file(value));
            let mut files = FileTable::new();
            let mut line_above = None;
            for block in body {
                match block {
                    Block::Fence(fence) => {
                        let own = own_name(fence, line_above.take());
                        let name = own.unwrap_or_else(|| {
                            main.get_or_insert_with(|| file_for_language(fence.language())).clone()
                        });
                        files.entry(FilePath::new(&name)).or_default().push_str(&fence.content());
                    }
                    Block::Break => {}
                    other => line_above = other.line(),
                }
            }
            files.values().any(|text| !text.trim().is_empty()).then_some(Self { main, files })
        })
    }

    pub fn with_negative(&self, negative: &Self) -> Fixtures {
        let [positive, negative] = [self, negative].map(|fixture| fixture.files.clone());
        match (Vec::from_iter(&positive).as_slice(), Vec::from_iter(&negative).as_slice()) {
            ([(name, bad)], [(same, good)]) if name == same => Fixtures::Inline {
                name: name.to_string(),
                positive: (*bad).clone(),
                negative: (*good).clone(),
            },
            _ => Fixtures::Tables { positive: vec![positive], negative: vec![negative] },
        }
    }
}

/// That of `title="a.ts"` after a fence's language, or of a line above it that is only `` `a.ts`: ``.
fn own_name(fence: &Fence<'_>, line_above: Option<&str>) -> Option<String> {
    let titled = fence.opener.split_once("title=\"").and_then(|(_, onward)| onward.split('"').next());
    let alone = || line_above?.trim_matches([' ', '-', '*', ':']).strip_prefix('`')?.strip_suffix('`');
    safe_name(titled.or_else(alone).filter(|name| !name.contains(['`', '(']))?)
}

fn named_file(value: &str) -> Option<String> {
    safe_name(value.strip_prefix("(`")?.split_once('`')?.0)
}

fn safe_name(code: &str) -> Option<String> {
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
