//! Drives cargo-fuzz.

mod crash;
mod target;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_fuzz::targets::{MUTANT_VARIABLE, TRAIL_VARIABLE};

pub use target::{READERS, Target};

use crate::options::SubjectOptions;
use crate::outside::{self, Limits};
use crate::report::{Stage, Status};
use crate::session::Session;
use crate::{checkout, console};

/// Sanitizers need nightly Rust. Tracing comparisons finds magic numbers, which grids do not have,
/// and costs up to four fifths of the speed.
const BUILD_FLAGS: [&str; 3] = ["--sanitizer", "none", "--no-trace-compares"];

/// The length is enough for the largest grid that has an encoding.
const RUN_FLAGS: [&str; 3] = ["-timeout=5", "-max_len=2600", "-print_final_stats=1"];

pub struct Fuzzer {
    pub root: PathBuf,
    pub subject: SubjectOptions,
    pub jobs: usize,
    pub from_scratch: bool,
}

impl Fuzzer {
    /// Fails, saying what to do, if fuzzing cannot run here.
    pub fn find() -> Result<Self> {
        let root = checkout::require("fuzzing")?;
        let fuzzer =
            Self { root, subject: SubjectOptions::default(), jobs: 1, from_scratch: false };
        let version = outside::run(fuzzer.cargo_fuzz("--version"), "cargo", &[], Limits::GENEROUS);
        ensure!(
            version.is_ok_and(|it| it.succeeded()),
            "cargo-fuzz is missing; install it with `cargo install cargo-fuzz`"
        );
        Ok(fuzzer)
    }

    /// Splits the `time` between the targets.
    pub fn run(&self, session: &mut Session, targets: &[Target], time: Duration) -> Result<()> {
        console::note("building the fuzz targets");
        let mut build = self.cargo_fuzz("build");
        build.args(BUILD_FLAGS);
        let built = outside::run(build, "cargo", &[], Limits::GENEROUS)?;
        ensure!(built.succeeded(), "the fuzz targets do not build\n{}", built.stderr);
        // To libFuzzer, no seconds mean for ever.
        let seconds = (time.as_secs() / targets.len() as u64).clamp(1, i32::MAX as u64);
        for &target in targets {
            if session.admits("fuzz", target.name()) {
                self.fuzz(session, target, seconds)?;
            }
        }
        Ok(())
    }

    fn fuzz(&self, session: &mut Session, target: Target, seconds: u64) -> Result<()> {
        console::note(&format!("fuzzing {} for {seconds} s", target.name()));
        let scratch = tempfile::tempdir()?;
        let [artifacts, trails] = ["artifacts", "trails"].map(|name| scratch.path().join(name));
        [&artifacts, &trails].into_iter().try_for_each(fs::create_dir)?;
        let mut command = self.prepare(target, seconds, scratch.path())?;
        command
            .arg(format!("-artifact_prefix={}/", artifacts.display()))
            .env(TRAIL_VARIABLE, &trails);
        let time = Limits::GENEROUS.time + Duration::from_secs(seconds);
        let finished = outside::run(command, "cargo", &[], Limits { time, ..Limits::GENEROUS });

        // With several jobs the exit status is only the last one's, so the artifacts decide.
        let mut suspects = crash::artifacts(&artifacts)?;
        if suspects.is_empty() && finished.as_ref().is_ok_and(|it| !it.succeeded()) {
            suspects = crash::latest_trails(&trails, self.jobs)?;
        }
        let status = match &finished {
            _ if !suspects.is_empty() => Status::Failed,
            Ok(finished) if finished.succeeded() => Status::Passed,
            _ => Status::Stopped,
        };
        let (log, time) =
            finished.as_ref().map_or(("", Duration::ZERO), |it| (&it.stderr, it.elapsed));
        let stage = Stage::new("fuzz", target.name(), status);
        session.add_stage(Stage { fuzz_runs: runs(log), time, ..stage });
        if !suspects.is_empty() {
            return crash::follow_up(session, target, &self.subject, &suspects, log);
        }
        let finished = finished?;
        ensure!(finished.succeeded(), "cargo-fuzz failed without a finding\n{}", finished.stderr);
        Ok(())
    }

    /// Writes the seeds, and gives a command that is ready for more of libFuzzer's flags.
    fn prepare(&self, target: Target, seconds: u64, scratch: &Path) -> Result<Command> {
        // What libFuzzer learns about a planted bug is of no use to the next run.
        let is_kept = !self.from_scratch && self.subject.mutant.is_none();
        let finds = if is_kept { self.root.join("fuzz/corpus") } else { scratch.into() };
        let (finds, seeds) = (finds.join(target.name()), scratch.join("seeds"));
        [&finds, &seeds].into_iter().try_for_each(fs::create_dir_all)?;
        if !self.from_scratch {
            for (number, seed) in target.seeds()?.iter().enumerate() {
                fs::write(seeds.join(number.to_string()), seed)?;
            }
        }
        let mut command = self.cargo_fuzz("run");
        command.args(BUILD_FLAGS).arg(target.name()).args([finds, seeds]).arg("--");
        command.args(RUN_FLAGS).arg(format!("-max_total_time={seconds}"));
        if self.jobs > 1 {
            command.arg(format!("-fork={}", self.jobs));
            command.args(["-ignore_timeouts=0", "-ignore_ooms=0"]);
        }
        match &self.subject.mutant {
            Some(mutant) => command.env(MUTANT_VARIABLE, mutant),
            None => command.env_remove(MUTANT_VARIABLE),
        };
        Ok(command)
    }

    fn cargo_fuzz(&self, verb: &str) -> Command {
        let mut command = Command::new("cargo");
        command.args(["fuzz", verb]).current_dir(&self.root);
        command
    }
}

/// libFuzzer starts each status line with `#` and the runs so far, and sums them up at its end.
fn runs(log: &str) -> u64 {
    let counted = |line: &str| {
        let rest = line
            .strip_prefix('#')
            .or_else(|| line.strip_prefix("stat::number_of_executed_units: "))?;
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    log.lines().filter_map(counted).max().unwrap_or(0)
}
