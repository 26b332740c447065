//! The first versions of files that people then edit.

pub mod init;
pub mod new;

use minijinja::Value;
use serde::Serialize;

use crate::base::finding::Result;
use crate::render::template::context::of;
use crate::render::template::engine;

#[derive(Clone, Copy)]
enum Scaffold {
    Config,
    PackManifest,
    PackChecks,
    /// One check's section of a pack's `checks.md`.
    PackCheck,
    /// One check's section of a check file.
    Check,
    Decision,
}

const PACK_CHECK: &str = include_str!("../../../templates/scaffolds/pack-check.md.j2");

impl Scaffold {
    fn render(self, variables: impl Serialize) -> Result<String> {
        let source = match self {
            Self::Config => include_str!("../../../templates/scaffolds/mustcov.toml.j2"),
            Self::PackManifest => include_str!("../../../templates/scaffolds/pack.json.j2"),
            Self::PackChecks => include_str!("../../../templates/scaffolds/pack-checks.md.j2"),
            Self::PackCheck => PACK_CHECK,
            Self::Check => include_str!("../../../templates/scaffolds/check.md.j2"),
            Self::Decision => include_str!("../../../templates/scaffolds/adr.md.j2"),
        };
        let mut environment = engine::environment();
        environment.set_loader(|name| Ok((name == "pack-check").then_some(PACK_CHECK)));
        environment.add_filter("toml", |text: &str| Value::from(toml_edit::Value::from(text).to_string()));
        engine::render_own(&environment, "scaffold", source, of(variables))
    }
}
