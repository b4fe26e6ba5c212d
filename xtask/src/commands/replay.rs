//! The `replay` command, which runs the programs on stored inputs and compares them with the stored
//! answers.
//!
//! An [`Entry`] is one stored input with its answers. The *subject* is the solution under test, and
//! the *corpus* is a problem's folder of regression tests.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridcheck_engine::Problem;
use gridcheck_generate::Entry;
use gridcheck_package::Package;
use gridcheck_report::console;

use crate::app::App;
use crate::describe;
use crate::options::{RunOptions, SubjectOptions};
use crate::package::OpenPackage;
use crate::stages::{self, Policy, Roles, Stages};
use crate::store::{self, File};
use crate::{Exit, catalog, checkout};

/// Run a solution on stored tests, or judge a package's submissions on its tests
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck replay rooms.puzzle tests/ --source mine.cpp
  gridcheck replay
  gridcheck replay thief --source mine.cpp
  gridcheck replay gridcheck-failures --junit report.xml
  gridcheck replay --bytes wind fuzz/corpus/wind")]
pub struct Replay {
    /// The PUZZLE, and then NAME.in files with NAME.ans beside them, or folders of those. For thief
    /// and wind the PUZZLE is optional [default: the samples, regression tests and saved failures]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read the files as libFuzzer's inputs for this built-in puzzle
    #[arg(long, value_name = "PUZZLE", requires = "paths")]
    bytes: Option<String>,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    pub(super) run: RunOptions,
}

/// The inputs to replay, by the name of their problem.
type Entries = HashMap<String, Vec<Entry>>;

impl Replay {
    pub fn run(self, app: &App) -> Result<Exit> {
        if let [first, paths @ ..] = &self.paths[..]
            && Package::is_package(first)
        {
            let package = OpenPackage::open_for_judging(app, first, &self.subject.helpers)?;
            return self.replay_package(app, &package, paths);
        }
        // Whether an argument names the problem, and not an input. A `.txt` file may well be an
        // input, so it counts as a statement only if a `.puzzle` file of the same name is beside
        // it.
        let names_puzzle = |path: &Path| {
            catalog::is_description(path)
                || (describe::is_statement(path)
                    && (path.extension() != Some("txt".as_ref())
                        || path.with_extension("puzzle").exists()))
                || (!path.is_dir() && app.catalog.named(&path.to_string_lossy()).is_some())
        };
        let (puzzle_argument, paths) = match &self.paths[..] {
            [first, rest @ ..] if names_puzzle(first) => (Some(first.to_string_lossy()), rest),
            paths => (None, paths),
        };
        stages::report_on(
            app,
            &self.run,
            None,
            Policy::Replay { as_bytes: self.bytes.is_some() },
            |stages| {
                let problems = app
                    .catalog
                    .select(&app.signals, self.bytes.as_deref().or(puzzle_argument.as_deref()))?;
                let mut problems = problems
                    .into_iter()
                    .map(|problem| self.subject.apply(problem))
                    .collect::<Result<Vec<_>>>()?;
                let mut entries = match (&self.bytes, paths) {
                    (Some(_), _) => load_bytes(app, &problems[0], paths)?,
                    (None, []) => load_default(stages, &problems)?,
                    (None, _) => load(stages, &problems, paths)?,
                };
                problems.retain(|problem| {
                    entries.get(&problem.name).is_some_and(|entries| !entries.is_empty())
                });
                ensure!(!problems.is_empty(), "there is no stored test to replay");

                let subject_problems = self.subject.narrow(app.catalog, problems.clone())?;
                for problem in &problems {
                    if subject_problems.iter().any(|other| other.name == problem.name) {
                        let roles = Roles::with_solver(app, problem, &self.subject)?;
                        let entries = entries.remove(&problem.name).unwrap_or_default();
                        stages.replay(&roles, "replay", entries)?;
                    } else {
                        stages.reporter.skip(
                            "replay",
                            &problem.name,
                            "the solver under test is for another puzzle",
                        );
                    }
                }
                Ok(())
            },
        )
    }

    /// With no `paths`, judges the package's submissions on its own tests. Otherwise runs the
    /// inputs at `paths` on the named subjects, or on the package's accepted submissions if none is
    /// named.
    fn replay_package(&self, app: &App, package: &OpenPackage, paths: &[PathBuf]) -> Result<Exit> {
        ensure!(self.bytes.is_none(), "--bytes works only for thief and wind");
        if paths.is_empty() {
            return stages::report_on(app, &self.run, None, Policy::Unshrunk, |stages| {
                package.replay(stages, &self.subject)
            });
        }
        let mut options = self.subject.clone();
        if !options.has_subjects() {
            options.submission = package.accepted_names()?;
        }
        let mut problem = package.problem(&options)?;
        stages::report_on(app, &self.run, None, Policy::Replay { as_bytes: false }, |stages| {
            let entries = load(stages, std::slice::from_ref(&problem), paths)?
                .remove(&problem.name)
                .context("there is no stored test to replay")?;
            let mut replay = |problem: &Problem, entries: Vec<Entry>| {
                let roles = Roles::with_solver(app, problem, &options)?;
                entries.iter().try_for_each(|entry| roles.require_valid(entry))?;
                stages.replay(&roles, "replay", entries)
            };
            // A solution of the user's is compared with an accepted submission where no answer is
            // stored. No submission runs on the other inputs, since an audit may have saved one
            // because that very submission fails on it.
            let lacks_reference = options.has_external_subject() && !problem.has_reference();
            let (unanswered, others): (Vec<_>, Vec<_>) =
                entries.into_iter().partition(|entry| lacks_reference && entry.recorded.is_none());
            if !others.is_empty() {
                replay(&problem, others)?;
            }
            if !unanswered.is_empty() {
                package.choose_reference(&mut problem, &options)?;
                replay(&problem, unanswered)?;
            }
            Ok(())
        })
    }
}

/// Loads the inputs that are replayed when no path is given.
fn load_default(stages: &mut Stages, problems: &[Problem]) -> Result<Entries> {
    if let [problem] = problems
        && !problem.is_built_in()
    {
        let folders = [store::corpus_folder(problem), stages.out().join(&problem.name)];
        let mut paths = Vec::from_iter(folders.into_iter().filter(|folder| folder.is_dir()));
        if let Some(samples) = &problem.samples_folder {
            paths.extend(store::inputs_in(samples)?);
        }
        return load(stages, problems, &paths);
    }
    let roots = [Some(PathBuf::new()), checkout::root()].into_iter().flatten();
    if let Some(folder) = roots.map(|root| root.join("corpus")).find(|folder| folder.is_dir()) {
        return load(stages, &stages.app.catalog.all(), &[folder]);
    }
    console::note("there is no corpus/ folder here, so the built-in regression tests are replayed");
    problems
        .iter()
        .map(|problem| Ok((problem.name.clone(), store::built_in_corpus(problem)?)))
        .collect()
}

/// Loads the inputs at these paths, and warns of files that belong to no input.
fn load(stages: &mut Stages, problems: &[Problem], paths: &[PathBuf]) -> Result<Entries> {
    let signals = &stages.app.signals;
    let listing = store::list(paths)?;
    for stray in listing.strays {
        stages.reporter.warn(format!(
            "{} is skipped, since there is no .in file of that name",
            stray.display()
        ));
    }
    let mut entries = Entries::new();
    for path in &listing.inputs {
        let (problem, entry) = store::load_for_any(signals, problems, path)?;
        entries.entry(problem.name.clone()).or_default().push(entry);
    }
    Ok(entries)
}

/// Loads libFuzzer's raw inputs, and decodes each into a case of the built-in puzzle.
fn load_bytes(app: &App, problem: &Problem, paths: &[PathBuf]) -> Result<Entries> {
    let puzzle = app.catalog.built_in(problem).context("--bytes works only for thief and wind")?;
    let mut entries = Vec::new();
    for path in paths {
        for file in store::files_below(path)? {
            let File { name, bytes } = File::read(&app.signals, &file)?;
            entries.push(Entry { name, cases: vec![puzzle.decode(&bytes)?], recorded: None });
        }
    }
    Ok(Entries::from([(problem.name.clone(), entries)]))
}
