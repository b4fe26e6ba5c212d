use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use gridcheck_fuzz::bytes;
use gridcheck_fuzz::source::{Entry, Source};

use crate::input::Input;
use crate::options::{self, RunOptions, SubjectOptions};
use crate::rig::Rig;
use crate::session::{self, Policy};
use crate::{Puzzles, Verdict, checkout, store};

/// Shrink a failing input
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck shrink thief failing.txt --source mine.cpp
  gridcheck shrink wind crash-3f7a --bytes --save narrow-pass")]
pub struct Shrink {
    /// The puzzle
    puzzle: String,
    /// One or more cases; the first that fails is shrunk [default: standard input]
    file: Option<PathBuf>,
    /// FILE is a libFuzzer artifact
    #[arg(long)]
    bytes: bool,
    /// Add the result to the checkout's corpus/, or else to the one in this folder
    #[arg(long, value_name = "NAME", value_parser = store::parse_name)]
    save: Option<String>,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Shrink {
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        let puzzle = options::find_puzzle(puzzles, &self.puzzle)?;
        self.subject.narrow(vec![puzzle])?;
        let input = Input::open(self.file.as_deref())?;
        let cases = if self.bytes {
            vec![bytes::decode(puzzle, &input.bytes)]
        } else {
            input.cases(puzzle)?
        };
        ensure!(
            !self.subject.is_outside() || cases.iter().any(|case| puzzle.is_legal(case)),
            "{} has no case within the statement's limits, and outside programs get no others",
            input.name
        );
        session::conduct(&self.run, None, Policy::First, |session| {
            let folder = checkout::root().unwrap_or_default().join("corpus").join(puzzle.name());
            session.corpus_stem = self.save.map(|name| folder.join(name));
            let rig = Rig::new(puzzle, &self.subject)?;
            let entry = Entry { name: input.name, cases, recorded: Vec::new() };
            session.hunt(&rig, [("shrink", rig.campaign(Source::Listed(vec![entry])))])?;
            if !session.is_over() {
                session.warn("the input does not fail, so nothing was shrunk or saved".into());
            }
            Ok(())
        })
    }
}
