//! `mustcov update`

use serde_json::json;

use super::output::{Output, views};
use super::{Exit, Format, Session};
use crate::finding::{Result, human};
use crate::project::{self, Orphans, Pages, Updated};

#[derive(clap::Args)]
#[command(
    after_help = "It writes only the pages that changed, and never the ledger. With any error but drift, it writes nothing."
)]
pub struct Args {
    /// Also delete the generated files that no page produces any more
    #[arg(long)]
    prune: bool,
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let orphans = if args.prune { Orphans::Deleted } else { Orphans::Reported };
    let updated = project::update(&session.root()?, orphans)?;
    let Updated { written, removed, findings, .. } = &updated;
    match args.format {
        Format::Json => session
            .output
            .json(json!({ "written": written, "removed": removed, "findings": views(findings) }))?,
        Format::Human => tell(&updated, session.output),
    }
    Ok(Exit::after(findings))
}

fn tell(Updated { state, written, removed, findings }: &Updated, output: Output) {
    output.findings(findings);
    for path in written {
        output.say(&format!("Wrote {path}"));
    }
    for path in removed {
        output.say(&format!("Deleted {path}"));
    }
    match state {
        Pages::Blocked => {
            output.say(&format!("Nothing was written: {}.", human::tally(findings).unwrap_or_default()))
        }
        Pages::NoneConfigured => output.say("The config has no `[[page]]`, so there is nothing to write."),
        Pages::Fresh if written.is_empty() => output.say("Every page is up to date."),
        Pages::Fresh => {}
    }
}
