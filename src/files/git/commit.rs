//! From what a person calls a revision to its commit.

use super::repository::Repository;
use crate::base::finding::{Refusal, Result};

const NAME_A_COMMIT: &str =
    "name a commit, branch or tag of this repository; in a shallow clone, fetch it first";
/// All that `git rev-parse --verify` says of a name that it does not know.
const UNKNOWN: &str = "fatal: Needed a single revision";

/// `REV...` is the commit at which `HEAD` left `REV`.
pub fn named(repository: &Repository, revision: &str) -> Result<String> {
    let refusal =
        |cause: &str, help| Refusal::new(format!("cannot read the revision `{revision}`: {cause}"), help);
    let commit = |name: &str| {
        let answer =
            repository.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])?;
        answer.map_err(|reason| match reason.as_str() {
            UNKNOWN => refusal("git knows no commit of that name", NAME_A_COMMIT),
            reason => refusal(reason, NAME_A_COMMIT),
        })
    };
    match revision.split_once("..") {
        None => commit(revision),
        Some((start, "" | "HEAD")) => commit(start),
        Some((start, "." | ".HEAD")) => {
            repository.ask(&["merge-base", &commit(start)?, "HEAD"])?.map_err(|reason| {
                let cause = if reason.is_empty() { "it shares no commit with HEAD" } else { &reason };
                refusal(cause, "in a shallow clone, fetch more history, as with `git fetch --unshallow`")
            })
        }
        Some(_) => Err(refusal(
            "the later side is always the files as they are now",
            "check out the later revision, and name only the earlier, as `REV` or `REV...`",
        )),
    }
}
