use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::libfuzzer::{Fuzzer, READERS, Target};
use crate::options::{self, RunOptions, SubjectOptions};
use crate::session::{self, Policy};
use crate::{Puzzles, Verdict};

/// Run cargo-fuzz, seeded from the corpus, and shrink any crash (needs the checkout)
#[derive(Args)]
#[command(after_help = "\
Examples:
  cargo xtask fuzz
  cargo xtask fuzz thief --time 10m --jobs 4
  cargo xtask fuzz --mutant no-ties

It runs one libFuzzer process unless --jobs says more.")]
pub struct Fuzz {
    /// A puzzle, or `readers` [default: all]
    target: Option<String>,
    /// Fuzz a planted bug instead of the built-in solver
    #[arg(long, value_name = "NAME")]
    mutant: Option<String>,
    /// How long, split between the targets
    #[arg(long, default_value = "60s", value_parser = options::parse_time)]
    time: Duration,
    /// Start from nothing: no seeds, and none of libFuzzer's earlier finds
    #[arg(long)]
    no_corpus: bool,
    #[command(flatten)]
    run: RunOptions,
}

impl Fuzz {
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        let subject = SubjectOptions::mutant(self.mutant.as_deref());
        let mut targets = Vec::new();
        if self.target.as_deref() != Some(READERS) {
            let chosen = options::select_puzzles(puzzles, self.target.as_deref())
                .context("a target is a puzzle or `readers`")?;
            targets.extend(subject.narrow(chosen)?.into_iter().map(Target::Puzzle));
        }
        if self.mutant.is_none() && self.target.as_deref().is_none_or(|name| name == READERS) {
            targets.push(Target::Readers(puzzles));
        }
        ensure!(!targets.is_empty(), "the readers have no planted bugs");
        let fuzzer = Fuzzer {
            subject,
            jobs: self.run.jobs.unwrap_or(1),
            from_scratch: self.no_corpus,
            ..Fuzzer::find()?
        };
        session::conduct(&self.run, None, Policy::First, |session| {
            fuzzer.run(session, &targets, self.time)
        })
    }
}
