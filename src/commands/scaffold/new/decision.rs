//! `new adr`

use serde_json::json;

use super::{Scaffolded, Scaffolder};
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::commands::scaffold::Scaffold;
use crate::files::Walk;
use crate::sources::decisions::{self, DecisionFile};

/// The characters of a title that go into the file's name, well within what file systems allow.
const SLUG_LENGTH: usize = 80;
/// Stands for the highest id where there is none yet, so that the first is `0001`.
const ID_BEFORE_THE_FIRST: &str = "0000";

const WRITE: &str = "Write the decision. Its rulings bind once its status is Accepted.";
const CONFIGURE: &str = "Add `[decisions]` with `path = \"docs/adr\"` to the config, and write the decision.";

impl Scaffolder<'_> {
    pub fn decision(mut self, title: &str) -> Result<Scaffolded> {
        let configured = self.config.decisions.as_ref();
        let next = if configured.is_some() { WRITE } else { CONFIGURE };
        let folder = configured.map_or_else(|| FilePath::new("docs/adr"), |settings| settings.path.base());
        let existing = self.inputs.list(&folder, Walk::DEEP)?;
        let (existing, _) = decisions::sort_files(&existing, &folder);
        let title = fold(title);
        let slug: String = slug::slugify(&title).chars().take(SLUG_LENGTH).collect();
        if let Some(same) = existing.iter().find(|file| slug_of(file) == Some(&slug)) {
            let help = "edit it, or choose another title";
            return Err(Refusal::new(format!("`{}` already has this title", same.path), help));
        }
        let highest =
            existing.iter().filter_map(|file| Some((decisions::number_of(file.id)?, file.id))).max();
        let (last_number, last_id) = highest.unwrap_or((0, ID_BEFORE_THE_FIRST));
        let number = last_number.saturating_add(1);

        // The new id takes the form of the highest: `0008` after `0007`, and `ADR-8` after `ADR-7`.
        let prefix = last_id.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = last_id.len() - prefix.len();
        let slug = if slug.is_empty() { "decision" } else { &slug };
        let path = folder.join(&format!("{prefix}{number:0digits$}-{slug}.md"));
        self.create(&path, &Scaffold::Decision.render(json!({ "number": number, "title": title }))?)?;
        self.finish(next)
    }
}

/// The `level-shelves` of `0007-level-shelves.md`.
fn slug_of<'a>(file: &DecisionFile<'a>) -> Option<&'a str> {
    file.name.strip_prefix(file.id)?.strip_prefix('-')
}
