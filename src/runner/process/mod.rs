//! One run of a program: bounded in time and in output, and leaving no child behind.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// The most that is kept of each stream.
pub const OUTPUT_LIMIT: u64 = 32 << 20;
/// How long a stream may stay open after its program has ended, held by a child that left the process group.
const GRACE: Duration = Duration::from_secs(2);

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Captured,
    pub stderr: Captured,
}

#[derive(Default)]
pub struct Captured {
    pub bytes: Vec<u8>,
    pub is_whole: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("could not be run: {0}")]
    Io(#[from] io::Error),
    #[error("was ended after its timeout of {} s", .0.as_secs())]
    Timeout(Duration),
    #[error("was interrupted")]
    Interrupted,
}

pub fn run(
    mut command: Command,
    input: Option<&str>,
    timeout: Duration,
    interrupted: &AtomicBool,
) -> Result<Finished, Failure> {
    if interrupted.load(Ordering::Relaxed) {
        return Err(Failure::Interrupted);
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let stdin = if input.is_some() { Stdio::piped() } else { Stdio::null() };
    let mut child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let ended = supervise(&mut child, input, timeout, interrupted);
    if ended.is_err() {
        end_descendants(child.id());
    }
    end_all(&mut child);
    let (status, stdout, stderr) = ended?;
    let stderr = stderr.recv_timeout(GRACE).unwrap_or_default();
    Ok(Finished {
        status,
        stdout: stdout.or_else(|pending| pending.recv_timeout(GRACE)).unwrap_or_default(),
        stderr,
    })
}

/// Standard output, or if it is still open, where it will arrive.
type Stdout = Result<Captured, Receiver<Captured>>;

fn supervise(
    child: &mut Child,
    input: Option<&str>,
    timeout: Duration,
    interrupted: &AtomicBool,
) -> Result<(ExitStatus, Stdout, Receiver<Captured>), Failure> {
    if let (Some(mut stdin), Some(input)) = (child.stdin.take(), input.map(|input| format!("{input}\n"))) {
        // A tool need not read its input.
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    let (mut stdout, stderr) = (Err(capture(child.stdout.take())?), capture(child.stderr.take())?);
    let (started, mut pause) = (Instant::now(), Duration::from_micros(50));
    loop {
        match child.try_wait()? {
            Some(status) => return Ok((status, stdout, stderr)),
            None if interrupted.load(Ordering::Relaxed) => return Err(Failure::Interrupted),
            None if started.elapsed() > timeout => return Err(Failure::Timeout(timeout)),
            None => {}
        }
        // The output closes as the program ends, so waiting for that wastes no time.
        match &stdout {
            Err(pending) => stdout = pending.recv_timeout(Duration::from_millis(20)).map_or(stdout, Ok),
            Ok(_) => {
                thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(20));
            }
        }
    }
}

fn capture(stream: Option<impl Read + Send + 'static>) -> io::Result<Receiver<Captured>> {
    let (sender, receiver) = mpsc::channel();
    let mut stream = stream.ok_or(io::ErrorKind::BrokenPipe)?;
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let is_read = stream.by_ref().take(OUTPUT_LIMIT).read_to_end(&mut bytes).is_ok();
        // The rest is drained, or the tool would block on a full pipe.
        let is_whole = is_read && io::copy(&mut stream, &mut io::sink()).is_ok_and(|rest| rest == 0);
        sender.send(Captured { bytes, is_whole })
    })?;
    Ok(receiver)
}

/// Each of these fails only if there is nothing left to end.
fn end_all(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}

/// A child may have started a process group of its own, as `timeout` does. Only Linux lists them.
fn end_descendants(parent: u32) {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let listed: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    for child in listed.split_whitespace().filter_map(|pid| pid.parse::<u32>().ok()) {
        end_descendants(child);
        #[cfg(unix)]
        if let Some(pid) = i32::try_from(child).ok().and_then(rustix::process::Pid::from_raw) {
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
        }
    }
}
