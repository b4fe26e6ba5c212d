//! Campaigns on the built-in solver run in a child process, because it may hang or abort: no thread
//! can be killed, and `catch_unwind` does not stop a stack overflow.
//!
//! The child's standard input is a socket. It gets one [`Order`] there and writes back [`Message`]s,
//! a line of JSON each, so a solver's debugging text cannot get in the way.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use gridcheck_fuzz::campaign::{Batch, Campaign, Event};
use gridcheck_fuzz::referee::Referee;
use gridcheck_fuzz::subject::{Native, Subject};
use serde::{Deserialize, Serialize};

use crate::outside::{Group, Launch, Limits};
use crate::{Puzzles, interrupt, options};

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub puzzle: String,
    pub mutant: Option<String>,
    pub jobs: usize,
    pub campaign: Campaign,
}

#[derive(Serialize, Deserialize)]
enum Message {
    Event(Event),
    Done(Result<(), String>),
}

/// The child died, or a batch went past the limit on time or memory.
pub struct Loss {
    /// Every unfinished batch begins below this item.
    pub owed: u64,
    /// How it ended, unless we killed it.
    pub death: Option<ExitStatus>,
}

/// The parent's side. Gives each finished batch to `listen`, until that returns `false`.
pub fn supervise(
    order: &Order,
    limits: Limits,
    mut listen: impl FnMut(Batch) -> bool,
) -> Result<Option<Loss>> {
    let (socket, theirs) = UnixStream::pair()?;
    let mut command = Launch::ourselves(["worker"])?.command();
    command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
    let mut group = Group::spawn(command, "worker")?;
    send(&socket, order).context("cannot start the worker process")?;
    socket.set_read_timeout(Some(Duration::from_millis(20)))?;

    let mut socket = BufReader::new(socket);
    let mut line = Vec::new();
    let mut running = BTreeMap::new();
    let death = loop {
        interrupt::check()?;
        match socket.read_until(b'\n', &mut line) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Ok(_) if line.ends_with(b"\n") => {
                match serde_json::from_slice(&std::mem::take(&mut line))? {
                    Message::Event(Event::Started(first)) => {
                        running.insert(first, Instant::now());
                    }
                    Message::Event(Event::Finished(batch)) => {
                        running.remove(&batch.items.start);
                        if !listen(batch) {
                            return Ok(None);
                        }
                    }
                    Message::Done(result) => {
                        return result.map(|()| None).map_err(|why| anyhow!(why));
                    }
                }
            }
            _ => break Some(group.finish()?),
        }
        if running.values().any(|since| since.elapsed() > limits.time)
            || group.exceeds_memory(limits.memory)
        {
            break None;
        }
    };
    Ok(Some(Loss { owed: running.keys().last().map_or(0, |first| first + 1), death }))
}

/// The child's side.
pub fn serve(puzzles: Puzzles) -> Result<()> {
    let socket = Mutex::new(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let order: Order =
        serde_json::from_str(&line).context("`worker` is only for gridcheck's own use")?;
    // If the parent is killed, a solver that hangs must not outlive it.
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        std::process::exit(0);
    });

    options::use_threads(Some(order.jobs))?;
    let puzzle = options::find_puzzle(puzzles, &order.puzzle)?;
    let (subject, solver) =
        (Native::new(puzzle, order.mutant.as_deref())?, Native::new(puzzle, None)?);
    let certifier = order.mutant.is_some().then_some(&solver as &dyn Subject);
    let tell = |message| send(&socket.lock().expect("no panic while sending"), &message);
    let result = order.campaign.run(&Referee { puzzle, subject: &subject, certifier }, |event| {
        tell(Message::Event(event)).is_ok()
    });
    tell(Message::Done(result.map_err(|error| format!("{error:#}"))))
}

fn send(mut socket: &UnixStream, value: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(socket.write_all(&line)?)
}
