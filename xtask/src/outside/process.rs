//! Runs one process to its end or its limit. No stream can block us or fill our memory.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, poll};

use super::Group;
use crate::interrupt;

/// How often limits and signals are looked at.
const TICK: Duration = Duration::from_millis(10);

/// A pipe holds no more than this, and this much of standard error is kept.
const CHUNK: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    /// For our own tools, such as compilers.
    pub const GENEROUS: Self =
        Self { time: Duration::from_secs(30 * 60), memory: u64::MAX, output: 1 << 30 };
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    Flooded,
}

pub struct Finished {
    pub end: End,
    pub elapsed: Duration,
    pub stdout: String,
    /// Only the end of it.
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        matches!(self.end, End::Exited(status) if status.success())
    }
}

/// `label` is the [`Group`]'s.
pub fn run(mut command: Command, label: &str, input: &[u8], limits: Limits) -> Result<Finished> {
    interrupt::check()?;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = Instant::now();
    let mut group = Group::spawn(command, label)?;
    let mut pipes = Pipes::new(&mut group.child, input)?;
    let end = loop {
        interrupt::check()?;
        if group.has_exited()? {
            let status = group.finish()?;
            pipes.drain()?;
            break End::Exited(status);
        }
        if started.elapsed() > limits.time {
            // Judges ignore standard error, so a flood there matters only if it never ends.
            break if pipes.stderr_total > limits.output { End::Flooded } else { End::OutOfTime };
        }
        if group.exceeds_memory(limits.memory) {
            break End::OutOfMemory;
        }
        // With its pipes closed the child is about to exit, and nothing would wake us for that.
        pipes.pump(if pipes.are_closed() { TICK.min(started.elapsed() / 32) } else { TICK })?;
        if pipes.stdout.len() as u64 > limits.output {
            break End::Flooded;
        }
    };
    let end = if pipes.stdout.len() as u64 > limits.output { End::Flooded } else { end };
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ok(Finished {
        end,
        elapsed: started.elapsed(),
        stdout: text(&pipes.stdout),
        stderr: text(&pipes.stderr),
    })
}

struct Pipes<'a> {
    /// Standard input, output and error, each until it closes.
    files: [Option<File>; 3],
    unsent: &'a [u8],
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    stderr_total: u64,
}

impl<'a> Pipes<'a> {
    fn new(child: &mut Child, unsent: &'a [u8]) -> Result<Self> {
        let ends: [Option<OwnedFd>; 3] = [
            child.stdin.take().map(Into::into),
            child.stdout.take().map(Into::into),
            child.stderr.take().map(Into::into),
        ];
        for end in ends.iter().flatten() {
            rustix::io::ioctl_fionbio(end, true)?;
        }
        let files = ends.map(|end| end.map(File::from));
        Ok(Self { files, unsent, stdout: Vec::new(), stderr: Vec::new(), stderr_total: 0 })
    }

    fn are_closed(&self) -> bool {
        self.files.iter().all(Option::is_none)
    }

    /// Waits for a pipe to be ready, and moves what it can. Says whether anything was read.
    fn pump(&mut self, patience: Duration) -> Result<bool> {
        let wanted = self.files.iter().zip([PollFlags::OUT, PollFlags::IN, PollFlags::IN]);
        let mut wanted = Vec::from_iter(
            wanted.filter_map(|(file, flags)| Some(PollFd::new(file.as_ref()?, flags))),
        );
        match poll(&mut wanted, Some(&patience.try_into()?)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [stdin, stdout, stderr] = &mut self.files;
        match stdin.as_mut().map(|pipe| pipe.write(self.unsent)) {
            Some(Ok(sent)) if sent < self.unsent.len() => self.unsent = &self.unsent[sent..],
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
            // All is sent, or the program does not want the rest, which is its own affair.
            _ => *stdin = None,
        }
        let printed = read_some(stdout, &mut self.stdout)?;
        let complained = read_some(stderr, &mut self.stderr)?;
        self.stderr_total += complained as u64;
        self.stderr.drain(..self.stderr.len().saturating_sub(CHUNK));
        Ok(printed + complained > 0)
    }

    /// Reads what an exited child left. A stray descendant may write for ever, hence the bound.
    fn drain(&mut self) -> Result<()> {
        for _ in 0..64 {
            if self.are_closed() || !self.pump(Duration::ZERO)? {
                break;
            }
        }
        Ok(())
    }
}

fn read_some(pipe: &mut Option<File>, into: &mut Vec<u8>) -> Result<usize> {
    let before = into.len();
    match pipe.as_ref().map(|pipe| pipe.take(CHUNK as u64).read_to_end(into)) {
        Some(Ok(read)) if read < CHUNK => *pipe = None,
        Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => return Err(error.into()),
        _ => {}
    }
    Ok(into.len() - before)
}
