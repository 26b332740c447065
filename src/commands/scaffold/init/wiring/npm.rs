//! Wiring for a project with a `package.json`.

use serde_json::Value;

use super::text_of;
use crate::commands::scaffold::init::Recipe;
use crate::files::Inputs;

pub struct NpmProject {
    manifest: Value,
}

const RELEASE_GATE: &str = "mustcov check --release";

impl NpmProject {
    pub fn find(inputs: &Inputs) -> Option<Self> {
        // A malformed manifest is for npm to report, and is no reason to keep mustcov from starting.
        let parse = |text: String| Self { manifest: serde_json::from_str(&text).unwrap_or_default() };
        text_of(inputs, "package.json").map(parse)
    }

    /// None unless mustcov is a dependency, since `npx` would otherwise download whatever has that name.
    pub fn command(&self) -> Option<&'static str> {
        let depends = |table: &&str| self.manifest[table]["mustcov"].is_string();
        ["dependencies", "devDependencies"].iter().any(depends).then_some("npx mustcov")
    }

    pub fn scripts(&self) -> Recipe {
        let before_publishing = match self.manifest["scripts"]["prepublishOnly"].as_str() {
            Some(own) if own.contains(RELEASE_GATE) => own.to_owned(),
            Some(own) => format!("{RELEASE_GATE} && {own}"),
            None => RELEASE_GATE.to_owned(),
        };
        let lines = [
            r#""update-masters": "mustcov update""#.to_owned(),
            r#""masters-check": "mustcov check""#.to_owned(),
            format!(r#""prepublishOnly": {}"#, Value::from(before_publishing)),
        ];
        Recipe::new("Among the `scripts` of package.json", lines.join(",\n"))
    }
}
