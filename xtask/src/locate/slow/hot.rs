//! Samples where a program is while it runs on the slowest input.
//!
//! A driver takes the milliseconds for which it may sample from `GRIDCHECK_SAMPLING`. It writes a line for
//! each sample to the file `GRIDCHECK_SAMPLES`: the number of a line, or a stack of addresses.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::run::{Deadline, HotLine};

use crate::locate::source::Source;
use crate::locate::toolchain::{self, Compiler};
use crate::program::{self, Launch, Limits, janitor, run_tool};
use crate::stages::Roles;

/// A quicker run gives too few samples.
pub(super) const LEAST_SECONDS: f64 = 0.02;

const MOST_TIME: Duration = Duration::from_secs(3);
const SHOWN: usize = 3;
const LEAST_SHARE: f64 = 0.05;

pub(in crate::locate) fn lines(
    roles: &Roles,
    source: &Source,
    input: &str,
    deadline: Deadline,
) -> Result<Vec<HotLine>> {
    let sample = |mut launch: Launch| {
        let (path, time) = (
            janitor::new_folder()?.join("samples"),
            deadline.left().clamp(MOST_TIME / 10, MOST_TIME),
        );
        launch.environment.push(("GRIDCHECK_SAMPLING", time.as_millis().to_string().into()));
        launch.environment.push(("GRIDCHECK_SAMPLES", path.clone().into()));
        let file =
            roles.puzzle.description.setup.files.as_ref().map(|[name, _]| (name.as_str(), input));
        program::run_once(
            &launch,
            input.as_bytes(),
            file.as_slice(),
            Limits { time: time + MOST_TIME, ..roles.limits() },
        )?;
        anyhow::Ok(std::fs::read_to_string(path).unwrap_or_default())
    };
    let lines = if source.language.is_c() {
        let (compiler, driver) =
            (Compiler::new(&roles.options, source)?, include_str!("../drivers/sampled.c"));
        // The build is not what the time is for, and without it nothing could be said.
        let unhurried =
            Deadline::after(&crate::interrupt::InterruptibleClock, Limits::GENEROUS.time);
        let Ok(program) =
            compiler.build(&source.text, driver, &["-O2", "-g", "-no-pie"], unhurried)?
        else {
            return Ok(Vec::new());
        };
        own_lines(&sample(Launch::new(vec![program.clone().into()]))?, &program, compiler.name())
    } else {
        let samples = sample(toolchain::python(
            &roles.options,
            source,
            include_str!("../drivers/sampled.py"),
        )?)?;
        samples.lines().filter_map(|it| it.parse().ok()).collect()
    };
    let mut counts = HashMap::<usize, usize>::new();
    lines.iter().for_each(|&line| *counts.entry(line).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(line, count)| (std::cmp::Reverse(count), line));
    let hot = |(line, count): (usize, usize)| HotLine {
        line,
        share: (100.0 * count as f64 / lines.len() as f64).round() / 100.0,
        source: source.line(line).trim().into(),
    };
    Ok(counts.into_iter().take(SHOWN).map(hot).filter(|it| it.share >= LEAST_SHARE).collect())
}

/// For each sample, a stack of addresses, the innermost line that is the source's own.
fn own_lines(samples: &str, program: &Path, name: &str) -> Vec<usize> {
    let mut command = Command::new("addr2line");
    command
        .args(["--addresses", "--inlines", "--exe"])
        .arg(program)
        .args(BTreeSet::from_iter(samples.split_whitespace()));
    let printed = run_tool(command, Limits::GENEROUS).map(|it| it.stdout).unwrap_or_default();
    let (mut address, mut lines) = ("", HashMap::new());
    for line in printed.lines() {
        if let Some(digits) = line.strip_prefix("0x") {
            address = digits.trim_start_matches('0');
        } else if let Some(line) = program::stop_line(name, line) {
            lines.entry(address).or_insert(line);
        }
    }
    samples
        .lines()
        .filter_map(|stack| stack.split(' ').find_map(|it| lines.get(it).copied()))
        .collect()
}
