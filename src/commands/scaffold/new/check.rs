//! `new check`: whether the check goes into a pack or into the catalogue.

use super::{Scaffolded, Scaffolder};
use crate::base::finding::{Refusal, Result};
use crate::base::text::fold;
use crate::sources::registry::{self, Check, Registry};

impl Scaffolder<'_> {
    pub fn check(self, id: &str, title: Option<&str>) -> Result<Scaffolded> {
        if !is_check_id(id) {
            let help = "use letters, digits, `-`, `_`, `.` and `/`";
            return Err(Refusal::new(format!("`{id}` is no id for a check"), help));
        }
        let (registry, _) = registry::load(&self.config, &self.inputs)?;
        if let Some(check) = registry.get(id) {
            let message = format!("the check `{id}` already exists");
            return Err(Refusal::at(check.place.clone(), message, "choose another id"));
        }
        let Some(sibling) = sibling_in_pack(id, &registry) else {
            return self.catalogue_check(id, &fold(title.unwrap_or("Untitled")), &registry);
        };
        let mut scaffolded = self.pack_check(id, sibling.place.file())?;
        if title.is_some() {
            scaffolded
                .next
                .insert_str(0, "note: `--title` is only for a check in a catalogue, and was not used\n");
        }
        Ok(scaffolded)
    }
}

fn is_check_id(id: &str) -> bool {
    id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
}

/// A check of the pack whose folder, or else whose checks, have the id's namespace.
fn sibling_in_pack<'a>(id: &str, registry: &'a Registry) -> Option<&'a Check> {
    let (namespace, _) = id.split_once('/')?;
    let in_packs =
        || registry.checks.iter().filter(|check| check.place.file().name().eq_ignore_ascii_case("pack.json"));
    let by_folder = in_packs().find(|check| check.place.file().folder().name() == namespace);
    by_folder.or_else(|| in_packs().find(|check| check.id.as_str().split('/').next() == Some(namespace)))
}
