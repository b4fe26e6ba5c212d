//! Runs many edits of a source on many inputs, in one process that our driver is part of.
//!
//! A driver reads the names of the input and output files, each on a line. Then come the microseconds
//! of a run, the most bytes of its output, the numbers of edits and of inputs, the edits, and each input
//! after a line with its length. Number 0 is the source as it is. For each run it prints a line: the edit,
//! the input, `ok`, `crash` or `timeout`, the microseconds, `x` and the output in hexadecimal, and for
//! edit 0 the lines that were reached. An edit that times out gets no further input.

mod c;
mod python;
mod switched;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_engine::Deadline;
use gridcheck_exec::{End, Launch, Limits, Session, Syntax, run_once};
use rayon::prelude::*;

use super::edits::SourceEdit;
use super::examples::Example;
use super::source::ParsedSource;
use crate::subject::Subject;

pub(super) struct Harness<'a> {
    pub edits: &'a [SourceEdit],
    /// It has the source as it is, and every edit that is not built apart.
    together: Launch,
    apart: Option<c::SeparateBuilds<'a>>,
    files: [String; 2],
    limits: Limits,
    session: &'a Session,
}

/// One run of one edit, or of the source as it is.
pub(super) struct EditRun {
    pub edit: Option<usize>,
    /// Its place among those that were given.
    pub example: usize,
    /// It has none if it crashed or is late.
    pub output: Option<String>,
    pub is_late: bool,
    pub time: Duration,
    pub lines: BTreeSet<usize>,
}

impl<'a> Harness<'a> {
    pub fn build(
        subject: Subject<'a>,
        source: &'a ParsedSource,
        edits: &'a [SourceEdit],
        deadline: Deadline,
    ) -> Result<Self> {
        let (together, apart) = match source.syntax {
            Syntax::C | Syntax::Cpp => {
                let (together, apart) = c::build(subject, source, edits, deadline)?;
                (together, Some(apart))
            }
            Syntax::Python => (python::build(subject, source, edits, deadline)?, None),
        };
        let files = subject.source.convention.files.clone();
        let files = files.unwrap_or(["gridcheck-input".into(), "gridcheck-output".into()]);
        Ok(Self {
            edits,
            together,
            apart,
            files,
            limits: subject.source.limits,
            session: subject.session,
        })
    }

    /// The runs of the source as it is.
    pub fn run_plain(
        &self,
        examples: &[&Example],
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Vec<EditRun>> {
        self.drive(&self.together, &[0], examples, limit, deadline)
    }

    /// As many runs of these edits as end before the deadline. Earlier edits go first.
    pub fn run(
        &self,
        edits: &[usize],
        examples: &[&Example],
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Vec<EditRun>> {
        let (apart, together): (Vec<usize>, Vec<usize>) =
            edits.iter().partition(|&&edit| self.apart.as_ref().is_some_and(|it| it.has(edit)));
        let threads = rayon::current_num_threads().min(together.len());
        let shares = (0..threads).into_par_iter().map(|thread| {
            let numbers =
                Vec::from_iter(together.iter().skip(thread).step_by(threads).map(|it| it + 1));
            self.drive(&self.together, &numbers, examples, limit, deadline)
        });
        let mut runs = shares.collect::<Result<Vec<_>>>()?;
        let alone = apart.into_iter().par_bridge().filter_map(|edit| {
            let launch = self.apart.as_ref()?.launch(edit, deadline)?;
            Some(self.drive(launch, &[edit + 1], examples, limit, deadline))
        });
        runs.extend(alone.collect::<Result<Vec<_>>>()?);
        Ok(runs.into_iter().flatten().collect())
    }

    fn drive(
        &self,
        launch: &Launch,
        mut numbers: &[usize],
        examples: &[&Example],
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Vec<EditRun>> {
        let longest = examples.iter().map(|it| it.longest_output).max();
        let (bytes, [input, output]) = (2 * longest.unwrap_or(0) + 4096, &self.files);
        let inputs =
            String::from_iter(examples.iter().map(|it| format!("{}\n{}", it.text.len(), it.text)));
        let mut runs = Vec::new();
        while !numbers.is_empty() && !deadline.has_passed() {
            let (micros, counts) = (limit.as_micros(), (numbers.len(), examples.len()));
            let mut job =
                format!("{input}\n{output}\n{micros} {bytes} {} {}\n", counts.0, counts.1);
            job.extend(numbers.iter().map(|number| format!("{number}\n")));
            let limits = Limits { time: deadline.left(), ..self.limits };
            let finished = run_once(self.session, launch, (job + &inputs).as_bytes(), &[], limits)?;
            runs.extend(finished.stdout.split_inclusive('\n').filter_map(parse));
            if !matches!(finished.end, End::OutOfMemory | End::Flooded) {
                let cause = finished.stderr.lines().last().unwrap_or_default();
                ensure!(
                    finished.succeeded() || finished.end == End::OutOfTime || numbers != [0],
                    "it does not start with our driver: {cause}"
                );
                break;
            }
            // An edit has taken the driver with it, so another goes on after that one.
            let last = runs.last().and_then(|run| {
                numbers.iter().position(|&it| run.edit.map(|edit| edit + 1) == Some(it))
            });
            numbers = numbers.get(last.map_or(1, |it| it + 2)..).unwrap_or_default();
        }
        Ok(runs)
    }
}

/// A line that the deadline cut short gives nothing.
fn parse(line: &str) -> Option<EditRun> {
    let mut words = line.strip_suffix('\n')?.split(' ');
    let [edit, example, end, micros, output] = [(); 5].map(|()| words.next());
    let hex = output?.strip_prefix('x')?;
    let bytes =
        (0..hex.len() / 2).map(|at| u8::from_str_radix(hex.get(2 * at..2 * at + 2)?, 16).ok());
    let output = String::from_utf8_lossy(&bytes.collect::<Option<Vec<_>>>()?).into_owned();
    Some(EditRun {
        edit: edit?.parse::<usize>().ok()?.checked_sub(1),
        example: example?.parse().ok()?,
        output: (end? == "ok").then_some(output),
        is_late: end? == "timeout",
        time: Duration::from_micros(micros?.parse().ok()?),
        lines: words.filter_map(|line| line.parse().ok()).collect(),
    })
}
