//! Running the command that prints a catalogue.

use std::process::Command;

use super::signals::{self, Interruption};
use super::{output, process, tool};
use crate::config::CatalogueCommand;
use crate::files::{Decoded, Disk, Encoding};

/// What the command prints in the project's folder. An error completes a sentence that starts with the command.
pub fn print(settings: &CatalogueCommand, root: &Disk) -> Result<String, String> {
    let Some(program) = tool::locate(&settings.program, root) else {
        return Err(format!("could not be run: `{}` is not installed", settings.program));
    };
    let mut command = Command::new(program);
    command.args(&settings.arguments).current_dir(root.root()).env("PWD", root.root());
    let interruption = Interruption::default();
    let finished =
        signals::watch(&interruption, || process::run(command, None, settings.timeout, &interruption))
            .unwrap_or_else(|error| Err(error.into()))
            .map_err(|failure| failure.to_string())?;
    match output::exit_code(&finished)? {
        0 => match output::printed(&finished)? {
            Decoded { encoding: Encoding::Invalid(line), .. } => {
                Err(format!("printed a line {line} that is not valid UTF-8"))
            }
            Decoded { text, .. } => Ok(text),
        },
        code => Err(output::with_its_words(format!("exited with {code}"), &finished)),
    }
}
