//! The README for a registry's page, where a relative link leads nowhere.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

/// The files of one release on GitHub.
pub struct Tagged<'a> {
    pub repository: &'a str,
    pub version: &'a str,
}

#[derive(Clone, Copy)]
enum Kind {
    Link,
    Image,
}

pub fn for_registry(readme: &str, home: Option<&Tagged<'_>>) -> String {
    let mut rewritten = readme.to_owned();
    // From the end, so that the earlier ranges stay true.
    for (range, kind, path) in relative_links(readme).into_iter().rev() {
        let written = readme[range.clone()].trim_start_matches(['!', '[']);
        let Some((label, _)) = written.rsplit_once("](") else { continue };
        let replacement = match (home, kind) {
            (Some(home), Kind::Link) => format!("[{label}]({})", home.address("blob", &path)),
            (Some(home), Kind::Image) => format!("![{label}]({})", home.address("raw", &path)),
            (None, _) => format!("{label} (`{path}` in the source)"),
        };
        rewritten.replace_range(range, &replacement);
    }
    rewritten
}

fn relative_links(markdown: &str) -> Vec<(Range<usize>, Kind, String)> {
    let mut links = Vec::new();
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let (kind, address) = match event {
            Event::Start(Tag::Link { dest_url, .. }) => (Kind::Link, dest_url),
            Event::Start(Tag::Image { dest_url, .. }) => (Kind::Image, dest_url),
            _ => continue,
        };
        if !address.contains(':') && !address.starts_with('#') {
            links.push((range, kind, address.into_string()));
        }
    }
    links
}

impl Tagged<'_> {
    fn address(&self, view: &str, path: &str) -> String {
        format!("{}/{view}/v{}/{path}", self.repository, self.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOME: Tagged<'_> = Tagged { repository: "https://example.org/kiln", version: "1.2.0" };
    const SAMPLE: &str =
        "![Share](a.svg) [`docs/`](docs#top) [Elsewhere](https://example.org) `[code](b.md)`";

    #[test]
    fn links_and_images_lead_to_the_tag() {
        assert_eq!(
            for_registry(SAMPLE, Some(&HOME)),
            "![Share](https://example.org/kiln/raw/v1.2.0/a.svg) \
             [`docs/`](https://example.org/kiln/blob/v1.2.0/docs#top) \
             [Elsewhere](https://example.org) `[code](b.md)`"
        );
    }

    #[test]
    fn without_a_repository_they_name_their_files() {
        let rewritten = for_registry(SAMPLE, None);
        assert!(
            rewritten.starts_with("Share (`a.svg` in the source) `docs/` (`docs#top` in the source) [Else")
        );
    }

    // mustcov: tests readme-package-must-not-hold-relative-195f
    #[test]
    fn our_own_readme_keeps_no_relative_link() {
        let readme = include_str!("../../../README.md");
        assert!(!relative_links(readme).is_empty());
        for home in [Some(&HOME), None] {
            assert!(relative_links(&for_registry(readme, home)).is_empty());
        }
    }
}
