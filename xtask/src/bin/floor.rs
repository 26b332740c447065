//! The benchmark's floor: a process that only parses a Markdown file.
#![expect(clippy::disallowed_methods, reason = "it reads its one file")]

use pulldown_cmark::{Options, Parser};

fn main() -> std::io::Result<()> {
    let text = std::fs::read_to_string(std::env::args_os().nth(1).unwrap_or_default())?;
    std::hint::black_box(Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter().count());
    Ok(())
}
