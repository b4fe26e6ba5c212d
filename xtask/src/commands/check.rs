use std::time::Duration;

use anyhow::Result;
use clap::Args;
use gridcheck_fuzz::campaign::Campaign;
use gridcheck_fuzz::source::{Shard, Source};

use crate::options::{self, GeneratorOptions, RunOptions, SubjectOptions};
use crate::rig::Rig;
use crate::session::{self, Policy, Session};
use crate::{Puzzles, Verdict, console, corpus};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Compare on the corpus and on generated cases, then shrink, save and draw what fails
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck check
  gridcheck check thief --source mine.cpp --sanitize
  gridcheck check wind --cmd 'node wind.js' --time 1m
  gridcheck check --seed \"$GITHUB_SHA\" --cases 1000000 --shard 2/8 --junit report.xml")]
pub struct Check {
    /// The puzzle [default: all]
    puzzle: Option<String>,
    /// Generate this many cases of each puzzle, counted over all shards
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Generate for this long, split between the puzzles [default without --cases: 10s]
    #[arg(long, value_parser = options::parse_time)]
    time: Option<Duration>,
    #[command(flatten)]
    generator: GeneratorOptions,
    /// Run only part K of N
    #[arg(long, value_name = "K/N", requires = "seed")]
    shard: Option<Shard>,
    /// Do not start with the built-in corpus
    #[arg(long)]
    no_corpus: bool,
    /// Go on after a failure, and report each distinct one once
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Check {
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        let puzzles = self.generator.narrow(
            self.subject.narrow(options::select_puzzles(puzzles, self.puzzle.as_deref())?)?,
        );
        let seed = self.generator.choose_seed();
        let generators = puzzles
            .iter()
            .map(|&puzzle| self.generator.generator(puzzle, seed, self.subject.is_outside()));
        let generators = generators.collect::<Result<Vec<_>>>()?;
        let time = self
            .time
            .or(self.cases.is_none().then_some(DEFAULT_TIME))
            .map(|time| time / puzzles.len() as u32);
        let shard = self.shard.unwrap_or(Shard::WHOLE);

        let policy = if self.keep_going { Policy::Distinct } else { Policy::First };
        session::conduct(&self.run, Some(seed), policy, |session| {
            for (puzzle, generator) in puzzles.into_iter().zip(generators) {
                let rig = Rig::new(puzzle, &self.subject)?;
                let stored = (!self.no_corpus).then(|| self.corpus(session, &rig)).transpose()?;
                let stored =
                    stored.map(|source| ("corpus", Campaign { shard, ..rig.campaign(source) }));
                let generated =
                    rig.campaign(Source::Generated(generator, self.cases.unwrap_or(u64::MAX)));
                session.hunt(
                    &rig,
                    stored.into_iter().chain([("check", Campaign { shard, time, ..generated })]),
                )?;
            }
            Ok(())
        })
    }

    fn corpus(&self, session: &Session, rig: &Rig) -> Result<Source> {
        let mut entries = corpus::built_in(rig.puzzle)?;
        let all = entries.len();
        let max_side = self.generator.max_side.unwrap_or(usize::MAX);
        entries.retain(|entry| entry.cases.iter().all(|case| case.grid.side() <= max_side));
        if entries.len() < all && !session.is_over() {
            let files = console::count((all - entries.len()) as u64, "file");
            console::note(&format!(
                "--max-side leaves out {files} of the {} corpus",
                rig.puzzle.name()
            ));
        }
        Ok(Source::Listed(entries))
    }
}
