//! An outside program as a subject: cases go in as text, and its fate becomes a verdict.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use gridcheck_fuzz::failure::{Fault, Kind};
use gridcheck_fuzz::subject::{Outcome, Reply, Subject};
use gridcheck_fuzz::{Answer, Case, Puzzle};

use super::launch::{LABEL, Launch};
use super::process::{self, End, Finished, Limits};
use crate::console;

/// How a program takes cases and gives answers.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// As the puzzle's judge has it.
    Judge,
    /// `gridcheck solve`: like the judge, but always with many cases a process.
    Solve,
    /// `gridcheck solve --replies`, which also tells of bad witnesses and panics.
    Replies,
}

#[derive(Clone)]
pub struct Program {
    pub puzzle: &'static dyn Puzzle,
    pub launch: Arc<Launch>,
    pub dialect: Dialect,
    pub limits: Limits,
}

impl Subject for Program {
    fn run(&self, cases: &[Case]) -> Result<Outcome> {
        Ok(self.timed_run(cases)?.0)
    }

    fn takes_many(&self) -> bool {
        self.dialect != Dialect::Judge || self.puzzle.habits().many_cases
    }
}

impl Program {
    /// Also gives the process's wall time.
    pub fn timed_run(&self, cases: &[Case]) -> Result<(Outcome, Duration)> {
        let mut limits = self.limits;
        limits.memory = limits.memory.saturating_add(self.launch.overhead);
        if self.dialect == Dialect::Replies {
            // Our solver takes grids far past any statement, and checks its witness on them too.
            let cells = cases.iter().map(|case| case.grid.len() as u64).sum();
            limits.time = limits.time.saturating_add(Duration::from_micros(cells));
        }
        let input = self.puzzle.write(cases);
        let finished = process::run(self.launch.command(), LABEL, input.as_bytes(), limits)?;
        let outcome = self.interpret(&finished, cases.len()).map_err(|mut fault| {
            fault.detail += &last_lines(&finished.stderr);
            fault
        });
        Ok((outcome, finished.elapsed))
    }

    fn interpret(&self, finished: &Finished, cases: usize) -> Outcome {
        let Limits { time, memory, output } = self.limits;
        let exceeded = |kind, actual: String| {
            Err(Fault { symptom: String::new(), ..Fault::new(kind, actual) })
        };
        match finished.end {
            End::OutOfTime => exceeded(Kind::Timeout, format!("no answer within {time:?}")),
            End::Flooded => {
                exceeded(Kind::OutputLimit, format!("more than {} of output", ByteSize(output)))
            }
            End::OutOfMemory => {
                exceeded(Kind::MemoryLimit, format!("more than {} of memory", ByteSize(memory)))
            }
            End::Exited(status) if !status.success() => {
                if OUT_OF_MEMORY.iter().any(|sign| finished.stderr.contains(sign)) {
                    return exceeded(Kind::MemoryLimit, "it ran out of memory".into());
                }
                Err(crash(status, &finished.stderr))
            }
            // Earlier lines are debugging text from a solver that someone is working on.
            End::Exited(_) if self.dialect == Dialect::Replies => {
                let replies =
                    serde_json::from_str(finished.stdout.lines().last().unwrap_or_default());
                replies.unwrap_or_else(|_| {
                    Err(bad_output(&finished.stdout, "it exited without a reply".into()))
                })
            }
            End::Exited(_) => read_answers(&finished.stdout, cases),
        }
    }
}

/// How the JVM, Python, C++ and Rust say that an allocation failed.
const OUT_OF_MEMORY: [&str; 3] = ["MemoryError", "std::bad_alloc", "memory allocation of"];

/// Words on the line of standard error that says what went wrong.
const HEADLINES: [&str; 6] =
    ["SUMMARY:", "panicked at", "runtime error", "Error", "Exception", "Assertion"];

fn crash(status: ExitStatus, stderr: &str) -> Fault {
    let actual = match status.signal() {
        Some(signal) => format!(
            "signal {signal} ({})",
            signal_hook::low_level::signal_name(signal).unwrap_or("unknown")
        ),
        None => format!("exit status {}", status.code().unwrap_or_default()),
    };
    let headline =
        HEADLINES.iter().find_map(|word| stderr.lines().rfind(|line| line.contains(word)));
    // Words with digits are indices, addresses and process ids, which differ from run to run.
    let words = headline
        .unwrap_or_default()
        .split_whitespace()
        .filter(|word| !word.contains(char::is_numeric));
    let symptom = format!("{actual} {}", Vec::from_iter(words.take(12)).join(" "));
    Fault { symptom, ..Fault::new(Kind::Crash, actual) }
}

fn read_answers(stdout: &str, cases: usize) -> Outcome {
    let mut replies = Vec::with_capacity(cases);
    for token in stdout.split_ascii_whitespace().take(cases + 1) {
        // A judge compares text, so to it `+4` and `04` are not 4.
        let answer = token.parse::<Answer>().ok().filter(|answer| answer.to_string() == token);
        let Some(answer) = answer else {
            return Err(bad_output(
                stdout,
                format!("{:?} is not a plain whole number", clip(token)),
            ));
        };
        replies.push(Reply::from(answer));
    }
    if replies.len() != cases {
        let (wanted, found) =
            (console::count(cases as u64, "answer"), stdout.split_ascii_whitespace().count());
        return Err(bad_output(stdout, format!("expected {wanted}, found {found}")));
    }
    Ok(replies)
}

fn bad_output(stdout: &str, why: String) -> Fault {
    Fault {
        kind: Kind::BadOutput,
        actual: clip(stdout.trim()),
        detail: why + "\n",
        symptom: String::new(),
    }
}

fn clip(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

fn last_lines(stderr: &str) -> String {
    let mut lines = Vec::from_iter(stderr.trim_end().lines().rev().take(20).map(clip));
    if !lines.is_empty() {
        lines.push("standard error ends:".into());
    }
    lines.into_iter().rev().map(|line| line + "\n").collect()
}
