//! `mustcov migrate`

use super::{Exit, Session, update};
use crate::base::finding::Result;
use crate::base::phrase::list;
use crate::commands::migrate::{self, Migration};
use crate::sources::ledger::FORMAT;

pub fn run(session: &Session) -> Result<Exit> {
    let output = session.output;
    let Migration::Done { recorded, lowered, updated } = migrate::migrate(&session.root()?.into())? else {
        output.say("There is nothing to migrate.");
        return Ok(Exit::Clean);
    };
    let exit = match &updated {
        Ok(updated) => {
            update::tell(updated, output);
            Exit::after(&updated.findings)
        }
        Err(refusal) => {
            output.refusal(refusal);
            Exit::Errors
        }
    };
    for line in &recorded {
        output.say(line);
    }
    if !lowered.is_empty() {
        output.say(&format!(
            "note: `[findings]` lowers these errors for good: {}. A ceiling in `gate.max` would let no further one in.",
            list(lowered)
        ));
    }
    output.say(&format!("The config and the ledger are migrated to format {FORMAT}."));
    if exit == Exit::Errors {
        output.say("Settle the errors above, and then run `mustcov update`.");
    }
    Ok(exit)
}
