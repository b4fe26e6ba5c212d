use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use gridcheck_fuzz::run::Plan;
use gridcheck_fuzz::{Corpus, Puzzle};
use gridcheck_generate::{Entry, Supply};

use crate::catalog::{self, Catalog};
use crate::options::{RunOptions, SubjectOptions};
use crate::stages::{self, Policy, Roles, Stages};
use crate::store::{File, corpus};
use crate::{Exit, checkout, console};

/// Hold the subject and the reference to recorded answers
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck replay rooms.puzzle tests/ --source mine.cpp
  gridcheck replay
  gridcheck replay thief --source mine.cpp
  gridcheck replay gridcheck-failures --junit report.xml
  gridcheck replay --bytes wind fuzz/corpus/wind")]
pub struct Replay {
    /// NAME.in files beside their NAME.ans, or folders of them. A puzzle may come first, and a
    /// described one must [default: corpus/, or else the built-in corpus; for a described puzzle,
    /// its samples, corpus and saved failures]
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

type Entries = Vec<(&'static Puzzle, Entry)>;

impl Replay {
    pub fn run(self, catalog: Catalog) -> Result<Exit> {
        let names_puzzle = |path: &Path| {
            catalog::is_description(path)
                || (!path.is_dir() && catalog.extras(&path.to_string_lossy()).is_some())
        };
        let (named, paths) = match &self.paths[..] {
            [first, rest @ ..] if names_puzzle(first) => (Some(first.to_string_lossy()), rest),
            paths => (None, paths),
        };
        stages::report_on(&self.run, None, Policy::Every, |stages| {
            let puzzles = catalog.select(self.bytes.as_deref().or(named.as_deref()))?;
            let entries = match (&self.bytes, paths) {
                (Some(_), _) => load_bytes(puzzles[0], paths)?,
                (None, []) => self.load_default(stages, catalog, &puzzles)?,
                (None, _) => self.load(stages, &puzzles, paths)?,
            };
            let entries_of = |puzzle: &Puzzle| {
                Vec::from_iter(
                    entries.iter().filter(|it| it.0.name == puzzle.name).map(|it| it.1.clone()),
                )
            };
            let present = Vec::from_iter(
                puzzles
                    .into_iter()
                    .filter(|puzzle| entries.iter().any(|it| it.0.name == puzzle.name)),
            );
            ensure!(!present.is_empty(), "there is no case to replay");
            let solved = self.subject.narrow(present.clone())?;
            for puzzle in present {
                if solved.iter().any(|solved| solved.name == puzzle.name) {
                    let roles = Roles::with_solver(puzzle, &self.subject)?;
                    stages
                        .run(&roles, [("replay", Plan::new(Supply::Stored(entries_of(puzzle))))])?;
                } else {
                    stages.reporter.skip(
                        "replay",
                        &puzzle.name,
                        "the subject solves another puzzle",
                    );
                }
            }
            Ok(())
        })
    }

    fn load_default(
        &self,
        stages: &mut Stages,
        catalog: Catalog,
        puzzles: &[&'static Puzzle],
    ) -> Result<Entries> {
        if let Corpus::Folder(corpus) = puzzles[0].corpus() {
            let mut paths = Vec::from_iter(
                [corpus, stages.out().join(&puzzles[0].name)].into_iter().filter(|it| it.is_dir()),
            );
            let samples = stages::samples_folder(puzzles[0], &self.subject);
            paths.extend(samples.map(|it| corpus::inputs_in(&it)).transpose()?.unwrap_or_default());
            return self.load(stages, puzzles, &paths);
        }
        let mut folders = [Some(PathBuf::new()), checkout::root()]
            .into_iter()
            .flatten()
            .map(|root| root.join("corpus"));
        if let Some(folder) = folders.find(|folder| folder.is_dir()) {
            return self.load(stages, &catalog.all(), &[folder]);
        }
        console::note("there is no corpus/ here, so this replays the built-in corpus");
        let mut entries = Entries::new();
        for &puzzle in puzzles {
            entries.extend(corpus::embedded(puzzle)?.into_iter().map(|entry| (puzzle, entry)));
        }
        Ok(entries)
    }

    fn load(
        &self,
        stages: &mut Stages,
        puzzles: &[&'static Puzzle],
        paths: &[PathBuf],
    ) -> Result<Entries> {
        let listing = corpus::list(paths)?;
        for stray in listing.strays {
            stages.reporter.warn(format!(
                "{} belongs to no NAME.in file, so it is not replayed",
                stray.display()
            ));
        }
        let samples =
            stages::samples_folder(puzzles[0], &self.subject).and_then(|it| it.canonicalize().ok());
        let is_sample = |path: &Path| {
            samples.is_some()
                && std::path::absolute(path)
                    .and_then(|it| it.with_file_name("").canonicalize())
                    .ok()
                    == samples
        };
        let load = |path: &PathBuf| match is_sample(path) {
            true => Ok((puzzles[0], corpus::load_sample(puzzles[0], path)?)),
            false => corpus::load_any(puzzles, path),
        };
        listing.inputs.iter().map(load).collect()
    }
}

fn load_bytes(puzzle: &'static Puzzle, paths: &[PathBuf]) -> Result<Entries> {
    let mut entries = Entries::new();
    for path in paths {
        for file in corpus::files_below(path)? {
            let File { name, bytes } = File::read(&file)?;
            entries.push((
                puzzle,
                Entry { name, cases: vec![puzzle.decode(&bytes)?], recorded: None },
            ));
        }
    }
    Ok(entries)
}
