use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use gridcheck_fuzz::source::{Entry, Source};
use gridcheck_fuzz::{Puzzle, bytes};

use crate::corpus::{self, Stored};
use crate::input::Input;
use crate::options::{self, RunOptions, SubjectOptions};
use crate::rig::Rig;
use crate::session::{self, Policy};
use crate::{Puzzles, Verdict, checkout, console};

/// Hold the subject and the oracle to recorded answers
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck replay
  gridcheck replay thief --source mine.cpp
  gridcheck replay gridcheck-failures --junit report.xml
  gridcheck replay --bytes wind fuzz/corpus/wind")]
pub struct Replay {
    /// NAME.in files beside their NAME.ans, folders of them, or a puzzle's name for its part of
    /// the default [default: corpus/, or else the built-in corpus]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The paths hold libFuzzer's inputs for this puzzle; compare on the grids they stand for
    #[arg(long, value_name = "PUZZLE", requires = "paths")]
    bytes: Option<String>,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Replay {
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        session::conduct(&self.run, None, Policy::Every, |session| {
            let Stored { entries, strays } = self.load(puzzles)?;
            for stray in strays {
                session.warn(format!(
                    "{} belongs to no NAME.in file, so it is not replayed",
                    stray.display()
                ));
            }
            let entries_of = |puzzle: &dyn Puzzle| {
                let own = entries.iter().filter(|(owner, _)| owner.name() == puzzle.name());
                Vec::from_iter(own.map(|(_, entry)| entry.clone()))
            };
            let present = Vec::from_iter(
                puzzles.iter().copied().filter(|&puzzle| !entries_of(puzzle).is_empty()),
            );
            ensure!(!present.is_empty(), "there is no case to replay");
            let solved = self.subject.narrow(present.clone())?;
            for puzzle in present {
                if solved.iter().any(|solved| solved.name() == puzzle.name()) {
                    let rig = Rig::new(puzzle, &self.subject)?;
                    session.hunt(
                        &rig,
                        [("replay", rig.campaign(Source::Listed(entries_of(puzzle))))],
                    )?;
                } else {
                    session.skip("replay", puzzle.name(), "the subject solves another puzzle");
                }
            }
            Ok(())
        })
    }

    fn load(&self, puzzles: Puzzles) -> Result<Stored> {
        if let Some(name) = &self.bytes {
            return load_bytes(options::find_puzzle(puzzles, name)?, &self.paths);
        }
        let named = |path: &Path| {
            puzzles.iter().find(|puzzle| path == Path::new(puzzle.name()) && !path.is_dir())
        };
        match &self.paths[..] {
            [] => default_corpus(puzzles),
            [path] if named(path).is_some() => {
                let mut stored = default_corpus(puzzles)?;
                stored.entries.retain(|(puzzle, _)| path == Path::new(puzzle.name()));
                Ok(stored)
            }
            paths => corpus::load(puzzles, paths),
        }
    }
}

fn default_corpus(puzzles: Puzzles) -> Result<Stored> {
    let folders = [Some(PathBuf::new()), checkout::root()]
        .into_iter()
        .flatten()
        .map(|root| root.join("corpus"));
    if let Some(folder) = folders.into_iter().find(|folder| folder.is_dir()) {
        return corpus::load(puzzles, &[folder]);
    }
    console::note("there is no corpus/ here, so this replays the built-in corpus");
    let mut stored = Stored::default();
    for &puzzle in puzzles {
        stored.entries.extend(corpus::built_in(puzzle)?.into_iter().map(|entry| (puzzle, entry)));
    }
    Ok(stored)
}

fn load_bytes(puzzle: &'static dyn Puzzle, paths: &[PathBuf]) -> Result<Stored> {
    let mut stored = Stored::default();
    for path in paths {
        for file in corpus::files_below(path)? {
            let Input { name, bytes } = Input::file(&file)?;
            let cases = vec![bytes::decode(puzzle, &bytes)];
            stored.entries.push((puzzle, Entry { name, cases, recorded: Vec::new() }));
        }
    }
    Ok(stored)
}
