//! Samples where a program is while it runs on the slowest input.
//!
//! A driver takes the milliseconds for which it may sample from `GRIDCHECK_SAMPLING`. It writes a line for
//! each sample to the file `GRIDCHECK_SAMPLES`: the number of a line, or a stack of addresses.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridcheck_fuzz::run::{Deadline, HotLine};

use crate::locate::source::ParsedSource;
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
    source: &ParsedSource,
    input: &str,
    deadline: Deadline,
) -> Result<Vec<HotLine>> {
    let time = (deadline.left() / 3).min(MOST_TIME);
    let sample = |mut launch: Launch| {
        let path = janitor::new_folder()?.join("samples");
        launch.environment.push(("GRIDCHECK_SAMPLING", time.as_millis().to_string().into()));
        launch.environment.push(("GRIDCHECK_SAMPLES", path.clone().into()));
        let file =
            roles.puzzle.description.setup.files.as_ref().map(|[name, _]| (name.as_str(), input));
        let limits = Limits { time: deadline.left().min(2 * time), ..roles.limits() };
        program::run_once(&launch, input.as_bytes(), file.as_slice(), limits)?;
        anyhow::Ok(std::fs::read_to_string(path).unwrap_or_default())
    };
    let lines = if source.language.is_c() {
        let mut compiler = Compiler::new(&roles.options, source)?;
        compiler.sanitize = false;
        let built = compiler.build(
            &source.text,
            include_str!("../drivers/sampled.c"),
            &["-O2", "-g", "-no-pie"],
            deadline,
        )?;
        let launch = built.ok().context("the source does not build with our sampler")?;
        own_lines(&sample(launch.clone())?, launch.words[0].as_ref(), compiler.name())?
    } else {
        let launch =
            toolchain::python(&roles.options, source, include_str!("../drivers/sampled.py"))?;
        sample(launch)?.lines().map(|it| it.parse().ok()).collect()
    };
    ensure!(lines.iter().any(Option::is_some), "no sample fell in the source");
    let mut counts = HashMap::<usize, usize>::new();
    lines.iter().flatten().for_each(|&line| *counts.entry(line).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(line, count)| (std::cmp::Reverse(count), line));
    let hot = |(line, count): (usize, usize)| HotLine {
        line,
        share: (100.0 * count as f64 / lines.len() as f64).round() / 100.0,
        source: source.line(line).trim().into(),
    };
    Ok(counts.into_iter().take(SHOWN).map(hot).filter(|it| it.share >= LEAST_SHARE).collect())
}

/// For each sample, a stack of addresses, the innermost line that is the source's own, if one is.
fn own_lines(samples: &str, program: &Path, name: &str) -> Result<Vec<Option<usize>>> {
    let mut command = Command::new("addr2line");
    command
        .args(["--addresses", "--inlines", "--exe"])
        .arg(program)
        .args(BTreeSet::from_iter(samples.split_whitespace()));
    let printed = run_tool(command, Limits::GENEROUS).context("C and C++ need addr2line")?.stdout;
    let (mut address, mut lines) = ("", HashMap::new());
    for line in printed.lines() {
        if let Some(digits) = line.strip_prefix("0x") {
            address = digits.trim_start_matches('0');
        } else if let Some(line) = program::stop_line(name, line) {
            lines.entry(address).or_insert(line);
        }
    }
    Ok(samples
        .lines()
        .map(|stack| stack.split(' ').find_map(|it| lines.get(it).copied()))
        .collect())
}
