//! Collecting what a program prints, up to a limit.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// The most that is kept of each stream.
pub const OUTPUT_LIMIT_MIB: u64 = 32;
/// How long a stream may stay open after its program has ended, held by a child that left the process group.
const GRACE: Duration = Duration::from_secs(2);

pub struct Captured {
    pub bytes: Vec<u8>,
    pub is_whole: bool,
}

pub enum Stream {
    Open(Receiver<Captured>),
    Closed(Captured),
}

impl Stream {
    pub fn capture(pipe: Option<impl Read + Send + 'static>) -> io::Result<Self> {
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            let is_read = pipe.by_ref().take(OUTPUT_LIMIT_MIB << 20).read_to_end(&mut bytes).is_ok();
            // The rest is drained, or the tool would block on a full pipe.
            let is_whole = is_read && io::copy(&mut pipe, &mut io::sink()).is_ok_and(|rest| rest == 0);
            sender.send(Captured { bytes, is_whole })
        })?;
        Ok(Self::Open(receiver))
    }

    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open(_))
    }

    /// Waits for it to close, for at most this long.
    pub fn wait(&mut self, longest: Duration) {
        if let Self::Open(receiver) = self
            && let Ok(captured) = receiver.recv_timeout(longest)
        {
            *self = Self::Closed(captured);
        }
    }

    pub fn finish(mut self) -> Captured {
        self.wait(GRACE);
        match self {
            Self::Closed(captured) => captured,
            Self::Open(_) => Captured { bytes: Vec::new(), is_whole: false },
        }
    }
}
