//! Drives cargo-fuzz, and turns what it finds back into grids.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_fuzz::source::{Entry, Source};
use gridcheck_fuzz::targets::MUTANT_VARIABLE;
use gridcheck_fuzz::{Puzzle, bytes};

use crate::options::{self, SubjectOptions};
use crate::outside::{self, Limits};
use crate::report::{Finding, Stage, Status};
use crate::rig::Rig;
use crate::session::Session;
use crate::{Puzzles, checkout, console, corpus, store};

pub const READERS: &str = "readers";

#[derive(Clone, Copy)]
pub enum Target {
    Puzzle(&'static dyn Puzzle),
    Readers(Puzzles),
}

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Puzzle(puzzle) => puzzle.name(),
            Self::Readers(_) => READERS,
        }
    }

    /// The corpus, in the form that this target reads.
    fn seeds(self) -> Result<Vec<Vec<u8>>> {
        let mut seeds = Vec::new();
        match self {
            Self::Puzzle(puzzle) => {
                let cases = corpus::built_in(puzzle)?.into_iter().flat_map(|entry| entry.cases);
                seeds.extend(cases.filter_map(|case| bytes::encode(puzzle, &case)));
            }
            Self::Readers(puzzles) => {
                for &puzzle in puzzles {
                    seeds.extend(
                        corpus::built_in(puzzle)?
                            .iter()
                            .map(|entry| puzzle.write(&entry.cases).into()),
                    );
                }
            }
        }
        Ok(seeds)
    }
}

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
        let version =
            outside::run(fuzzer.cargo_fuzz(&["--version"]), "cargo", &[], Limits::GENEROUS);
        ensure!(
            version.is_ok_and(|it| it.succeeded()),
            "cargo-fuzz is missing; install it with `cargo install cargo-fuzz`"
        );
        Ok(fuzzer)
    }

    /// Splits the `time` between the targets.
    pub fn run(&self, session: &mut Session, targets: &[Target], time: Duration) -> Result<()> {
        console::note("building the fuzz targets");
        let built = outside::run(
            self.cargo_fuzz(&["build", "--sanitizer", "none"]),
            "cargo",
            &[],
            Limits::GENEROUS,
        )?;
        ensure!(built.succeeded(), "the fuzz targets do not build\n{}", built.stderr);
        // To libFuzzer, no seconds mean for ever.
        let seconds = (time.as_secs() / targets.len() as u64).clamp(1, i32::MAX as u64);
        targets.iter().try_for_each(|&target| {
            if session.admits("fuzz", target.name()) {
                self.fuzz(session, target, seconds)
            } else {
                Ok(())
            }
        })
    }

    fn fuzz(&self, session: &mut Session, target: Target, seconds: u64) -> Result<()> {
        console::note(&format!("fuzzing {} for {seconds} s", target.name()));
        let scratch = tempfile::tempdir()?;
        let command = self.prepare(target, seconds, scratch.path())?;
        let time = Limits::GENEROUS.time + Duration::from_secs(seconds);
        let finished = outside::run(command, "cargo", &[], Limits { time, ..Limits::GENEROUS });

        // With several jobs the exit status is only the last one's, so the artifacts decide.
        let mut artifacts = corpus::files_below(&scratch.path().join("artifacts"))?;
        artifacts.retain(|path| {
            path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"slow-unit"))
        });
        let status = match &finished {
            _ if !artifacts.is_empty() => Status::Failed,
            Ok(finished) if finished.succeeded() => Status::Passed,
            _ => Status::Stopped,
        };
        let (log, time) =
            finished.as_ref().map_or(("", Duration::ZERO), |it| (&it.stderr, it.elapsed));
        session.add_stage(Stage {
            fuzz_runs: runs(log),
            time,
            ..Stage::new("fuzz", target.name(), status.clone())
        });
        if let Some(artifact) = artifacts.first() {
            return self.follow_up(session, target, artifact, log);
        }
        let log = finished?.stderr;
        ensure!(status == Status::Passed, "cargo-fuzz failed without a finding\n{log}");
        Ok(())
    }

    fn prepare(&self, target: Target, seconds: u64, scratch: &Path) -> Result<Command> {
        let [seeds, artifacts, forgotten] =
            ["seeds", "artifacts", "finds"].map(|name| scratch.join(name));
        // What libFuzzer learns about a planted bug is of no use to the next run.
        let is_kept = !self.from_scratch && self.subject.mutant.is_none();
        let finds =
            if is_kept { self.root.join("fuzz/corpus").join(target.name()) } else { forgotten };
        [&seeds, &artifacts, &finds].into_iter().try_for_each(fs::create_dir_all)?;
        if !self.from_scratch {
            for (number, seed) in target.seeds()?.iter().enumerate() {
                fs::write(seeds.join(number.to_string()), seed)?;
            }
        }
        let mut command = self.cargo_fuzz(&["run", "--sanitizer", "none", target.name()]);
        command
            .args([finds, seeds])
            .arg("--")
            .arg(format!("-artifact_prefix={}/", artifacts.display()));
        command.arg(format!("-max_total_time={seconds}")).args([
            "-timeout=5",
            "-max_len=2600",
            "-print_final_stats=1",
        ]);
        if self.jobs > 1 {
            command
                .arg(format!("-fork={}", self.jobs))
                .args(["-ignore_timeouts=0", "-ignore_ooms=0"]);
        }
        match &self.subject.mutant {
            Some(mutant) => command.env(MUTANT_VARIABLE, mutant),
            None => command.env_remove(MUTANT_VARIABLE),
        };
        Ok(command)
    }

    /// Keeps the artifact, and shrinks its grid. If it has none that fails here, it is shown raw.
    fn follow_up(
        &self,
        session: &mut Session,
        target: Target,
        artifact: &Path,
        log: &str,
    ) -> Result<()> {
        let bytes = fs::read(artifact)?;
        let name = artifact.file_name().unwrap_or_default();
        let kept =
            std::path::absolute(session.out().join(".artifacts").join(target.name()).join(name))?;
        let saved = store::write_atomically(&kept, &bytes)
            .map_err(|error| session.warn(format!("{error:#}")));
        let origin = format!(
            "libFuzzer's {}",
            if saved.is_ok() { kept.display() } else { Path::new(name).display() }
        );
        let mut shrunk = Ok(());
        let input = match target {
            Target::Readers(_) => bytes.escape_ascii().to_string(),
            Target::Puzzle(puzzle) => {
                let (rig, cases) =
                    (Rig::new(puzzle, &self.subject)?, vec![bytes::decode(puzzle, &bytes)]);
                let input = puzzle.write(&cases);
                let entry = Entry { name: origin.clone(), cases, recorded: Vec::new() };
                shrunk =
                    session.hunt(&rig, [("shrink", rig.campaign(Source::Listed(vec![entry])))]);
                input
            }
        };
        // The fuzz build also checks for overflow, so it can crash where this one does not.
        if !session.is_over() {
            let is_noise = |line: &&str| !line.contains("panicked") && !line.contains("ERROR");
            let detail = Vec::from_iter(log.lines().skip_while(is_noise).take(20)).join("\n");
            let file = saved.ok().map(|()| options::path_word(&kept));
            let command = file.as_ref().map(|file| {
                shell_words::join([
                    "cargo",
                    "fuzz",
                    "run",
                    "--sanitizer",
                    "none",
                    target.name(),
                    file,
                ])
            });
            session.add_finding(Finding {
                detail,
                file,
                command,
                ..Finding::raw_crash(target.name(), input, origin)
            });
        }
        shrunk
    }

    fn cargo_fuzz(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("cargo");
        command.arg("fuzz").args(arguments).current_dir(&self.root);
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
