//! `mustcov update`

use serde_json::json;

use super::output::views;
use super::{Exit, Format, Session};
use crate::finding::{Code, Result, human};
use crate::outputs::Batch;
use crate::pages::Plan;
use crate::path::FilePath;
use crate::project::Project;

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
    let root = session.root()?;
    let _lock = root.lock()?;
    let project = Project::open(&root)?;
    let Plan { writes, mut findings } = project.plan()?;
    findings.retain(|finding| finding.code != Code::StalePage);
    let is_blocked = findings.iter().any(|finding| finding.is_error() && !finding.code.is_drift());
    let (mut written, mut removed) = (Vec::new(), Vec::<FilePath>::new());
    if !is_blocked {
        let mut batch = Batch::new(&root);
        writes.iter().try_for_each(|(path, content)| batch.add(path, content))?;
        batch.commit()?;
        written.extend(writes.iter().map(|(path, _)| path));
        let orphans = findings.extract_if(.., |finding| args.prune && finding.code == Code::OrphanPage);
        removed.extend(orphans.map(|orphan| orphan.place.file().clone()));
        removed.iter().try_for_each(|orphan| root.remove(orphan))?;
    }
    let output = session.output;
    if args.format == Format::Json {
        output.json(json!({ "written": written, "removed": removed, "findings": views(&findings) }))?;
        return Ok(Exit::after(&findings));
    }
    output.findings(&findings);
    written.iter().for_each(|path| output.say(&format!("Wrote {path}")));
    removed.iter().for_each(|path| output.say(&format!("Deleted {path}")));
    match (is_blocked, project.config().page.is_empty()) {
        (true, _) => {
            output.say(&format!("Nothing was written: {}.", human::tally(&findings).unwrap_or_default()))
        }
        (false, true) => output.say("The config has no `[[page]]`, so there is nothing to write."),
        (false, false) if written.is_empty() => output.say("Every page is up to date."),
        (false, false) => {}
    }
    Ok(Exit::after(&findings))
}
