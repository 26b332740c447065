//! `mustcov migrate`

use super::{Exit, Session};
use crate::finding::{Result, human};
use crate::project::{self, Migration};
use crate::vocabulary::Format;

pub fn run(session: &Session) -> Result<Exit> {
    let output = session.output;
    let latest = Format::LATEST.number();
    match project::migrate(&session.root()?)? {
        Migration::NotNeeded => output.say(&format!("This project has format {latest} already.")),
        Migration::Done { recorded, findings } => {
            output.styled(&human::findings(&findings, output.extent))?;
            for line in &recorded {
                output.say(line);
            }
            let news = human::tally(&findings).map(|tally| format!(" That brings {tally}, shown above."));
            output.say(&format!("This project now has format {latest}.{}", news.unwrap_or_default()));
        }
    }
    Ok(Exit::Clean)
}
