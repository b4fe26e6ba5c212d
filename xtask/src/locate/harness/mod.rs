//! Runs many edits of a source on many inputs, in one process that our driver is part of.
//!
//! A driver reads the names of the input and output files, each on a line. Then come the microseconds
//! of a run, the most bytes of its output, the numbers of edits and of inputs, the edits, and each input
//! after a line with its length. Edit 0 is the source as it is. For each run it prints a line: the edit,
//! the input, `ok`, `crash` or `timeout`, the microseconds, `x` and the output in hexadecimal, and for
//! edit 0 the lines that were reached. An edit that times out gets no further input.

mod c;
mod python;
mod switched;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::run::Deadline;
use rayon::prelude::*;

use super::edits::Edit;
use super::examples::Example;
use super::source::Source;
use crate::program::{self, Launch, Limits};
use crate::stages::Roles;

pub(super) struct Harness<'a> {
    pub edits: &'a [Edit],
    /// It has the source as it is, and every edit that is not built apart.
    together: Launch,
    apart: Option<c::Apart<'a>>,
    files: [String; 2],
    limits: Limits,
}

/// One run of one edit, or of the source as it is.
pub(super) struct Run {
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
        roles: &Roles,
        source: &'a Source,
        edits: &'a [Edit],
        deadline: Deadline,
    ) -> Result<Self> {
        let (together, apart) = match source.language.is_c() {
            true => {
                c::build(&roles.options, source, edits, deadline).map(|it| (it.0, Some(it.1)))?
            }
            false => (python::build(&roles.options, source, edits)?, None),
        };
        let files = roles.puzzle.description.setup.files.clone();
        let files = files.unwrap_or(["gridcheck-input".into(), "gridcheck-output".into()]);
        Ok(Self { edits, together, apart, files, limits: roles.limits() })
    }

    /// The runs of the source as it is.
    pub fn run_plain(
        &self,
        examples: &[&Example],
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Vec<Run>> {
        self.drive(&self.together, &[0], examples, limit, deadline)
    }

    /// As many runs of these edits as end before the deadline. Earlier edits go first.
    pub fn run(
        &self,
        edits: &[usize],
        examples: &[&Example],
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Vec<Run>> {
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
        numbers: &[usize],
        examples: &[&Example],
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Vec<Run>> {
        let longest = examples.iter().filter_map(|it| it.expected.as_ref().map(String::len)).max();
        let (bytes, [input, output]) = (2 * longest.unwrap_or(0) + 4096, &self.files);
        let (micros, counts) = (limit.as_micros(), (numbers.len(), examples.len()));
        let mut job = format!("{input}\n{output}\n{micros} {bytes} {} {}\n", counts.0, counts.1);
        job.extend(numbers.iter().map(|number| format!("{number}\n")));
        job.extend(examples.iter().map(|it| format!("{}\n{}", it.text.len(), it.text)));
        let finished = program::run_once(
            launch,
            job.as_bytes(),
            &[],
            Limits { time: deadline.left(), ..self.limits },
        )?;
        Ok(finished.stdout.split_inclusive('\n').filter_map(parse).collect())
    }
}

/// A line that the deadline cut short gives nothing.
fn parse(line: &str) -> Option<Run> {
    let mut words = line.strip_suffix('\n')?.split(' ');
    let [edit, example, end, micros, output] = [(); 5].map(|()| words.next());
    let hex = output?.strip_prefix('x')?;
    let bytes =
        (0..hex.len() / 2).map(|at| u8::from_str_radix(hex.get(2 * at..2 * at + 2)?, 16).ok());
    let output = String::from_utf8_lossy(&bytes.collect::<Option<Vec<_>>>()?).into_owned();
    Some(Run {
        edit: edit?.parse::<usize>().ok()?.checked_sub(1),
        example: example?.parse().ok()?,
        output: (end? == "ok").then_some(output),
        is_late: end? == "timeout",
        time: Duration::from_micros(micros?.parse().ok()?),
        lines: words.filter_map(|line| line.parse().ok()).collect(),
    })
}
