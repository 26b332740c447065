//! What is refused in a template's source before minijinja reads it.

use std::sync::Arc;

use crate::base::finding::{Refusal, Result, Source};

/// minijinja's parser recurses, without a limit of its own, for each step of `a.b.c`, `a + b + c` or `elif`.
const LONGEST_CHAIN: usize = 2_000;

/// The words, strings and signs so far between one pair of brackets.
#[derive(Default)]
struct Group {
    /// Those since the last comma, outside inner brackets.
    chain: usize,
    /// The longest chain in the inner brackets since that comma.
    inner: usize,
    /// The longest before that comma.
    earlier: usize,
}

pub(super) fn examine(source: &Arc<Source>) -> Result<()> {
    let mut rest = source.text();
    // For each open `if`, its `elif`s so far and those of the `if`s around it.
    let mut elifs: Vec<usize> = Vec::new();
    while let Some(at) = rest.find('{') {
        let tag = &rest[at..];
        let too_long = || chain_refusal(source, &tag[.."{{".len()]);
        rest = match tag.as_bytes().get(1) {
            Some(b'#') if is_anchor(tag) => {
                let message = "this `{#` opens a comment, not an anchor";
                let help = "write it as `{{ \"{#\" }}`";
                return Err(Refusal::at(source.place_of(&tag[.."{#".len()]), message, help));
            }
            Some(b'#') => tag["{#".len()..].split_once("#}").map_or("", |(_, after)| after),
            Some(b'{') => after_code(&tag["{{".len()..], "}}").ok_or_else(too_long)?,
            Some(b'%') => {
                let code = &tag["{%".len()..];
                let after = after_code(code, "%}").ok_or_else(too_long)?;
                count_elifs(statement(code), &mut elifs);
                if elifs.last().is_some_and(|count| *count > LONGEST_CHAIN) {
                    return Err(too_long());
                }
                after_raw(code, after)
            }
            _ => &tag["{".len()..],
        };
    }
    Ok(())
}

fn chain_refusal(source: &Arc<Source>, opener: &str) -> Refusal {
    let message =
        format!("a chain of operators, filters or `elif`s passes the limit of {LONGEST_CHAIN} parts");
    Refusal::at(source.place_of(opener), message, "split it, or look the value up in a map")
}

/// `## Title {#anchor}` opens a comment, and would delete all up to the next `#}` without a word.
fn is_anchor(comment: &str) -> bool {
    let inner = &comment["{#".len()..];
    let after_name = inner.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    after_name.starts_with('}') && after_name.len() < inner.len()
}

/// The word that follows a `{%`.
fn statement(code: &str) -> &str {
    let onward = code.strip_prefix(['-', '+']).unwrap_or(code).trim_start();
    &onward[..word_length(onward)]
}

fn count_elifs(statement: &str, elifs: &mut Vec<usize>) {
    match (statement, elifs.last_mut()) {
        ("if", around) => {
            let inherited = around.map_or(0, |count| *count);
            elifs.push(inherited);
        }
        ("elif", Some(count)) => *count += 1,
        ("endif", _) => drop(elifs.pop()),
        _ => {}
    }
}

/// What follows a statement or, if that is `raw`, the opener of its `endraw`.
fn after_raw<'a>(code: &str, after: &'a str) -> &'a str {
    if statement(code) != "raw" {
        return after;
    }
    let mut onward = after.match_indices("{%").map(|(at, opener)| &after[at + opener.len()..]);
    onward.find(|code| statement(code) == "endraw").unwrap_or("")
}

/// What follows the tag's closer, unless a chain in the tag is too long.
fn after_code<'a>(code: &'a str, closer: &str) -> Option<&'a str> {
    let mut around: Vec<Group> = Vec::new();
    let mut group = Group::default();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        if around.is_empty()
            && let Some(after) = rest.strip_prefix(closer)
        {
            return Some(after);
        }
        match first {
            ',' => group = Group { earlier: group.longest(), ..Group::default() },
            '(' | '[' | '{' => around.push(std::mem::take(&mut group)),
            ')' | ']' | '}' => {
                let inner = group.longest();
                group = around.pop().unwrap_or_default();
                group.inner = group.inner.max(inner);
                group.chain += 1;
            }
            _ => group.chain += 1,
        }
        if around.len() + group.longest() > LONGEST_CHAIN {
            return None;
        }
        let length = match first {
            '"' | '\'' => string_length(rest, first),
            _ => word_length(rest).max(first.len_utf8()),
        };
        rest = rest[length..].trim_start();
    }
    Some(rest)
}

impl Group {
    fn longest(&self) -> usize {
        self.earlier.max(self.chain + self.inner)
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

/// With both its quotes.
fn string_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        if c == quote {
            return at + quote.len_utf8();
        }
        if c == '\\' {
            characters.next();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::path::FilePath;

    /// The line of the refusal.
    fn refused(template: &str) -> Option<usize> {
        examine(&Source::new(FilePath::new("t.j2"), template.to_owned())).err()?.place?.line()
    }

    fn many(part: &str) -> String {
        part.repeat(LONGEST_CHAIN + 1)
    }

    #[test]
    fn a_long_chain_is_refused_whatever_it_is_made_of() {
        for part in
            ["+ 1", "not ", "-", ".a", "| abs", "()", "[0]", "(", "if 0 else 1 ", "~ '}}'", "| f(1, 2)"]
        {
            assert_eq!(refused(&format!("a\n{{{{ 1 {} }}}}", many(part))), Some(2), "{part}");
        }
        let half = "+ 1".repeat(LONGEST_CHAIN / 3);
        assert_eq!(refused(&format!("{{% set a = (1 {half}, 2) {half} %}}")), Some(1));
        assert_eq!(refused(&format!("{{% if a %}}{}", many("{%- elif a %}"))), Some(1));
    }

    #[test]
    fn what_is_only_long_passes() {
        assert_eq!(refused(&format!("{{{{ [{}] }}}}", many("{'a': 1 + 1}, "))), None);
        assert_eq!(refused(&many("{% if a %}{% elif b %}{% endif %}")), None);
        let chain = format!("{{{{ {} }}}}", many("-"));
        for (before, after) in [("{# ", " #}"), ("{%- raw %}", "{% endraw %}"), ("{{ '\\'", "' }}")] {
            assert_eq!(refused(&format!("{before}{chain}{after}")), None, "{before}");
            assert_eq!(refused(&format!("{before}{after}\n{chain}")), Some(2), "{before}");
        }
    }
}
