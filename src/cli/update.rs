//! `mustcov update`

use serde_json::json;

use super::output::{Output, views};
use super::{Exit, Format, Session};
use crate::base::finding::{Result, human};
use crate::commands::update::{self, Copies, Orphans, Pages, Updated};

#[derive(clap::Args)]
#[command(
    after_help = "It writes only the pages that changed, and never the ledger. With any error but drift, it writes no page."
)]
pub struct Args {
    /// Also delete the generated files that no page produces any more
    #[arg(long)]
    prune: bool,
    /// First rewrite each standard or catalogue that comes `from` a command; this starts what the config names
    #[arg(long)]
    run: bool,
    /// Fail while git does not track a page, as a hook before a commit should
    #[arg(long)]
    tracked: bool,
    #[arg(long, default_value = "human")]
    format: Format,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let orphans = if args.prune { Orphans::Deleted } else { Orphans::Reported };
    let copies = if args.run { Copies::Renewed } else { Copies::Kept };
    let workspace = session.root()?.into();
    let updated = update::update(&workspace, orphans, copies)?;
    let Updated { renewed, written, removed, findings, .. } = &updated;
    match args.format {
        Format::Json => {
            let written: Vec<_> = renewed.iter().map(|renewal| &renewal.path).chain(written).collect();
            session
                .output
                .json(json!({ "written": written, "removed": removed, "findings": views(findings) }))?;
        }
        Format::Human => tell(&updated, session.output),
    }
    let untracked = if args.tracked { update::untracked_pages(&workspace)? } else { Vec::new() };
    for page in &untracked {
        session.output.say(&format!("git does not track {page}; add it, and commit again."));
    }
    Ok(if untracked.is_empty() { Exit::after(findings) } else { Exit::Errors })
}

pub(super) fn tell(Updated { state, renewed, written, removed, findings }: &Updated, output: Output) {
    output.findings(findings);
    for renewal in renewed {
        output.say(&format!("Wrote {}", renewal.path));
        for (label, ids) in renewal.notes() {
            output.say(&format!("  {label}: {ids}"));
        }
    }
    for path in written {
        output.say(&format!("Wrote {path}"));
    }
    for path in removed {
        output.say(&format!("Deleted {path}"));
    }
    match state {
        Pages::Blocked => {
            let unwritten = if renewed.is_empty() { "Nothing" } else { "No page" };
            output.say(&format!("{unwritten} was written: {}.", human::tally(findings).unwrap_or_default()));
        }
        Pages::NoneConfigured => output.say("The config has no `[[page]]`, so there is no page to write."),
        Pages::Fresh if written.is_empty() => output.say("Every page is up to date."),
        Pages::Fresh => {}
    }
}
