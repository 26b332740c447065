//! `mustcov lsp`: the findings, the join and the fixes, for the text that an editor shows.
//!
//! It has no rule of its own. At each pause in typing it loads the project anew, with the editor's unsaved texts in
//! front of the disk. A few times a second it asks whether any file that a load read has changed.

mod findings;
mod lookup;
mod places;
mod projects;
mod server;

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, RequestId};
use lsp_types::notification::{LogMessage, ShowMessage};
use lsp_types::{LogMessageParams, MessageType, ShowMessageParams};

use self::server::Server;
use super::Exit;
use crate::base::finding::{Refusal, Result};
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
    let messages = incoming()?;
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

/// It ends when the input does.
fn incoming() -> Result<Receiver<Message>> {
    let (sender, receiver) = mpsc::channel();
    let read_all = move || {
        let mut input = io::stdin().lock();
        loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => drop(sender.send(message)),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    log(format!("a malformed message is passed over: {error}"))
                }
                Ok(None) | Err(_) => break,
            }
        }
    };
    let started = std::thread::Builder::new().spawn(read_all);
    started.map_err(|error| {
        Refusal::new(format!("cannot start a thread: {error}"), "end some other programs")
    })?;
    Ok(receiver)
}

/// If the editor has gone, the input ends too, and with it the server.
#[expect(clippy::disallowed_methods, reason = "the editor reads standard output")]
fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

fn notify<N: lsp_types::notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.to_owned(), params));
}

/// The editor's answer is not needed.
fn ask<R: lsp_types::request::Request>(id: RequestId, params: R::Params) {
    send(Request::new(id, R::METHOD.to_owned(), params));
}

fn show(typ: MessageType, message: String) {
    notify::<ShowMessage>(ShowMessageParams { typ, message });
}

fn log(message: String) {
    notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
}
