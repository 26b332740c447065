//! One run of a program: bounded in time and in output, and leaving no child behind.

use std::fmt;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::signals;

/// The pauses between two looks at a program grow, so that a quick one is not waited for and a slow one costs little.
const FIRST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Captured,
    pub stderr: Captured,
}

/// Each completes a sentence that starts with the tool's name.
pub enum Failure {
    Io(io::Error),
    /// With its standard output and its standard error so far.
    Timeout(Duration, Box<[Stream; 2]>),
    Interrupted,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(f, "could not be run: {error}"),
            Self::Timeout(timeout, _) => write!(f, "was ended after its timeout of {} s", timeout.as_secs()),
            Self::Interrupted => f.write_str("was interrupted"),
        }
    }
}

/// A program that has exited. Its children may still hold its streams open.
struct Exited {
    status: ExitStatus,
    stdout: Stream,
    stderr: Stream,
}

pub fn run(mut command: Command, input: Option<&str>, timeout: Duration) -> Result<Finished, Failure> {
    if signals::has_arrived() {
        return Err(Failure::Interrupted);
    }
    let stdin = if input.is_some() { Stdio::piped() } else { Stdio::null() };
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    super::unix::set_apart(&mut command)?;
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut child = command.spawn()?;
    let exited = supervise(child.as_mut(), input, timeout);
    #[cfg(unix)]
    if exited.is_err() {
        super::unix::end_descendants(child.id());
    }
    // Ending the group fails if it is empty, as it also is once the program has moved to another.
    let _ = child.start_kill();
    let _ = child.inner_mut().kill();
    let Exited { status, stdout, stderr } = exited?;
    let stderr = stderr.finish();
    Ok(Finished { status, stdout: stdout.finish(), stderr })
}

fn supervise(
    child: &mut dyn ChildWrapper,
    input: Option<&str>,
    timeout: Duration,
) -> Result<Exited, Failure> {
    if let Some(input) = input
        && let Some(mut stdin) = child.stdin().take()
    {
        let line = format!("{input}\n");
        // A tool need not read its input.
        thread::Builder::new().spawn(move || stdin.write_all(line.as_bytes()))?;
    }
    let mut stdout = Stream::capture(child.stdout().take())?;
    let stderr = Stream::capture(child.stderr().take())?;
    let started = Instant::now();
    let mut pause = FIRST_PAUSE;
    loop {
        // The program is asked, and not its group: that loses the status where mustcov adopts orphans, as PID 1 does.
        if let Some(status) = child.inner_mut().try_wait()? {
            return Ok(Exited { status, stdout, stderr });
        }
        if signals::has_arrived() {
            return Err(Failure::Interrupted);
        }
        if started.elapsed() > timeout {
            return Err(Failure::Timeout(timeout, [stdout, stderr].into()));
        }
        if stdout.is_open() {
            // The output closes as the program ends, so waiting for that wastes no time.
            stdout.wait(LONGEST_PAUSE);
        } else {
            thread::sleep(pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}

// Collecting what a program prints, up to a limit.

/// The most that is kept of each stream.
pub const OUTPUT_LIMIT_MIB: u64 = 32;
/// How long a stream may stay open after its program has ended, held by a child that left the process group.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Default)]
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
