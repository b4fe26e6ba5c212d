use std::time::Duration;

use anyhow::Result;
use clap::Args;
use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::campaign::Campaign;
use gridcheck_fuzz::enumerate::Enumeration;
use gridcheck_fuzz::generate::Generator;
use gridcheck_fuzz::source::Source;

use crate::libfuzzer::{Fuzzer, Target};
use crate::options::{self, RunOptions, SubjectOptions};
use crate::rig::Rig;
use crate::session::{self, Policy};
use crate::{Puzzles, Verdict, corpus};

const CELLS: usize = 9;
const CASES: u64 = 200_000;
const FUZZ_TIME: Duration = Duration::from_secs(30);

type SourceFor<'a> = &'a dyn Fn(&dyn Puzzle) -> Result<Source>;

/// The gate for a solver change: replay, exhaust, check and fuzz, in about a minute
#[derive(Args)]
#[command(after_help = "\
Examples:
  cargo xtask validate
  cargo xtask validate --seed \"$GITHUB_SHA\" --junit report.xml")]
pub struct Validate {
    /// A number, or a commit hash
    #[arg(long, value_name = "N", default_value = "1", value_parser = options::parse_seed)]
    seed: u64,
    /// Put a planted bug through the gate
    #[arg(long, value_name = "NAME")]
    mutant: Option<String>,
    #[command(flatten)]
    run: RunOptions,
}

impl Validate {
    pub fn run(self, all: Puzzles) -> Result<Verdict> {
        let subject = SubjectOptions::mutant(self.mutant.as_deref());
        let puzzles = subject.narrow(all.into())?;
        let stages: [(_, SourceFor); 3] = [
            ("replay", &|puzzle| corpus::built_in(puzzle).map(Source::Listed)),
            ("exhaust", &|puzzle| {
                Ok(Source::Exhaustive(Enumeration::new(puzzle, 1..=CELLS, None)))
            }),
            ("check", &|puzzle| Ok(Source::Generated(Generator::new(puzzle, self.seed), CASES))),
        ];
        session::conduct(&self.run, Some(self.seed), Policy::First, |session| {
            for (name, source) in stages {
                for &puzzle in &puzzles {
                    session.hunt(
                        &Rig::new(puzzle, &subject)?,
                        [(name, Campaign::new(source(puzzle)?))],
                    )?;
                }
            }
            let targets = puzzles.iter().copied().map(Target::Puzzle).chain([Target::Readers(all)]);
            match session.admits("fuzz", "").then(Fuzzer::find) {
                Some(Ok(fuzzer)) => Fuzzer { subject, ..fuzzer }.run(
                    session,
                    &Vec::from_iter(targets),
                    FUZZ_TIME,
                )?,
                Some(Err(why)) => session.skip("fuzz", "", &why.to_string()),
                None => {}
            }
            Ok(())
        })
    }
}
