//! What an expression has looked at, for the message of its finding.

use std::fmt;

/// More would bury the first, which tend to matter most.
const MOST_NAMED: usize = 4;
/// Of the paths, no more are kept than findings are likely to ask for.
const MOST_KEPT: usize = 32;

#[derive(Clone, Default)]
pub struct LookedAt {
    /// Each is quoted, and may have a remark in brackets.
    paths: Vec<String>,
    /// A name that would have fitted the first glob that took no file.
    missed: Option<String>,
}

impl LookedAt {
    pub fn add_path(&mut self, words: String) {
        if self.paths.len() < MOST_KEPT && !self.paths.contains(&words) {
            self.paths.push(words);
        }
    }

    pub fn add_unmatched(&mut self, glob: &str) {
        self.missed.get_or_insert_with(|| example_of(glob));
    }

    pub fn extend(&mut self, later: Self) {
        later.paths.into_iter().for_each(|words| self.add_path(words));
        self.missed = self.missed.take().or(later.missed);
    }

    /// The path with what was seen of it, as in "`.env` (not ignored)".
    pub fn remark_on(&self, path: &str) -> Option<String> {
        self.paths.iter().find(|words| words.starts_with(&format!("`{path}` ("))).cloned()
    }
}

impl fmt::Display for LookedAt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = &self.paths[..self.paths.len().min(MOST_NAMED)];
        match named {
            [] => {}
            [only] => write!(f, "it looked at {only}")?,
            _ if named.len() < self.paths.len() => write!(f, "it looked at {} and more", named.join(", "))?,
            [others @ .., last] => write!(f, "it looked at {} and {last}", others.join(", "))?,
        }
        match (&self.missed, named.is_empty()) {
            (Some(name), true) => write!(f, "there is no file such as `{name}`"),
            (Some(name), false) => write!(f, ", and there is no file such as `{name}`"),
            (None, true) => f.write_str("it looked at no file"),
            (None, false) => Ok(()),
        }
    }
}

/// The glob with the first of each choice, and without `**/`.
fn example_of(glob: &str) -> String {
    let mut example = String::new();
    // For each open choice, whether its first alternative has ended.
    let mut open: Vec<bool> = Vec::new();
    let mut chars = glob.chars();
    while let Some(c) = chars.next() {
        let shown = match (c, open.last_mut()) {
            ('{', _) => {
                open.push(false);
                None
            }
            (',', Some(has_ended)) => {
                *has_ended = true;
                None
            }
            ('}', Some(_)) => open.pop().and(None),
            ('[', _) => chars.by_ref().take_while(|c| *c != ']').reduce(|first, _| first),
            _ => Some(c),
        };
        example.extend(shown.filter(|_| !open.contains(&true)));
    }
    let example = example.replace("**/", "");
    example
        .strip_suffix('*')
        .filter(|name| !name.is_empty() && !name.ends_with(['/', '.', '*']))
        .unwrap_or(&example)
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_is_shown_as_one_name() {
        for (glob, example) in [
            ("{AGENTS,CLAUDE}.md", "AGENTS.md"),
            ("{,.github/}{[Cc]hange{log,s},NEWS}*", "Changelog"),
            ("**/{adr,rfcs}/*", "adr/*"),
            ("*", "*"),
            ("a,b}", "a,b}"),
        ] {
            assert_eq!(example_of(glob), example);
        }
    }
}
