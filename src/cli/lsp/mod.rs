//! `mustcov lsp`: the findings, the join and the fixes, for the text that an editor shows.

mod actions;
mod completion;
mod cursor;
mod diagnostics;
mod documents;
mod hover;
mod navigation;
mod places;
mod projects;
mod served;
mod server;
pub mod transport;

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use self::server::Server;
use super::Exit;
use crate::base::finding::Result;
use crate::files::POLL_INTERVAL;

/// Keystrokes that follow each other more closely than this are checked once.
const PAUSE: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
#[command(
    after_help = "An editor starts it, and talks to it on standard input and output. It never runs a tool."
)]
pub struct Args {
    /// Some editors pass this, though there is no other way to talk
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run() -> Result<Exit> {
    let messages = transport::incoming()?;
    let mut server = Server::default();
    loop {
        let wait = if server.is_behind() { PAUSE } else { POLL_INTERVAL };
        match messages.recv_timeout(wait) {
            Ok(message) => {
                if server.take(message).is_break() {
                    return Ok(server.exit());
                }
            }
            Err(RecvTimeoutError::Timeout) if server.is_behind() => server.catch_up(),
            Err(RecvTimeoutError::Timeout) => server.look_at_disk(),
            Err(RecvTimeoutError::Disconnected) => return Ok(server.exit()),
        }
    }
}
