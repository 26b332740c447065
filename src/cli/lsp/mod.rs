//! `mustcov lsp`: the findings, the join and the fixes, for the text that an editor shows.

mod findings;
mod lookup;
mod places;
mod projects;
mod server;

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, RequestId};
use lsp_types::notification::{LogMessage, ShowMessage};
use lsp_types::{LogMessageParams, MessageType, ShowMessageParams};

use self::server::Server;
use super::Exit;
use crate::base::finding::{Refusal, Result};
use crate::files::{POLL_INTERVAL, SIZE_LIMIT};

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

// Messages on standard input and output.
//
// lsp-server's own reader stops at the first malformed message, and sets aside as much memory as a header asks for.

const LENGTH_HEADER: &str = "content-length:";

/// It ends when the input does.
pub fn incoming() -> Result<Receiver<Message>> {
    let (sender, receiver) = mpsc::channel();
    let read_all = move || {
        let mut input = io::stdin().lock();
        while let Some(body) = next_body(&mut input) {
            match serde_json::from_slice(&body) {
                Ok(message) => drop(sender.send(message)),
                Err(error) => log(format!("a malformed message is passed over: {error}")),
            }
        }
    };
    let started = std::thread::Builder::new().spawn(read_all);
    started.map_err(|error| {
        Refusal::new(format!("cannot start a thread: {error}"), "end some other programs")
    })?;
    Ok(receiver)
}

/// Whatever stands before the next usable length is passed over, so one bad message does not spoil those after it.
pub fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    for line in input.by_ref().split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH_HEADER) {
            length = number.trim().parse().ok().filter(|length| *length <= SIZE_LIMIT);
        } else if line.trim().is_empty() && length.is_some() {
            break;
        }
    }
    let mut body = Vec::new();
    input.take(length?).read_to_end(&mut body).ok()?;
    Some(body)
}

/// If the editor has gone, the input ends too, and with it the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify<N: lsp_types::notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.to_owned(), params));
}

/// The editor's answer is not needed.
pub fn ask<R: lsp_types::request::Request>(id: RequestId, params: R::Params) {
    send(Request::new(id, R::METHOD.to_owned(), params));
}

pub fn show(typ: MessageType, message: String) {
    notify::<ShowMessage>(ShowMessageParams { typ, message });
}

pub fn log(message: String) {
    notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
}
