//! `App`, the state that every command works with.
//!
//! A *session* holds one command's thread pool, cancellation, temporary folder and build cache. A
//! *package* is a problem's folder in the format of Kattis or Polygon.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use etcetera::BaseStrategy;
use gridcheck_engine::Problem;
use gridcheck_exec::{Launch, Session, SessionOptions};
use gridcheck_package::Package;
use gridcheck_report::console;

use crate::catalog::Catalog;
use crate::options::SubjectOptions;
use crate::package::OpenPackage;
use crate::progress::Spinners;
use crate::signals::Signals;

/// Each job may hold a program with a large memory limit, so more jobs than this only do harm.
const JOBS_PER_CORE: usize = 16;

/// Where builds are kept, within the user's cache folder.
const BUILD_CACHE: &str = "gridcheck/builds";

/// The state of one command: the built-in puzzles, the session that runs programs, and the signals.
pub struct App {
    pub catalog: Catalog,
    pub session: Session,
    pub signals: Signals,
    /// The extra compiler flags that a package's sources turned out to need, by source path.
    pub added_flags: Mutex<HashMap<PathBuf, String>>,
}

impl App {
    /// Starts a session with `jobs` threads, or one for each core. `janitor` starts the process
    /// that cleans up if gridcheck is killed.
    pub fn new(
        catalog: Catalog,
        signals: Signals,
        jobs: Option<usize>,
        janitor: Option<Launch>,
    ) -> Result<Self> {
        let spinners = Spinners::default();
        let session = Session::new(SessionOptions {
            jobs: jobs.map(capped_jobs),
            cancellation: signals.cancellation.clone(),
            janitor,
            cache_folder: etcetera::choose_base_strategy()
                .ok()
                .map(|folders| folders.cache_dir().join(BUILD_CACHE)),
            on_progress: Box::new(move |progress| spinners.show(progress)),
        })?;
        Ok(Self { catalog, session, signals, added_flags: Mutex::default() })
    }

    /// Returns the command-line argument as a path, if it names a package and not a built-in puzzle.
    pub fn package_path<'w>(&self, name: &'w str) -> Option<&'w Path> {
        let path = Path::new(name);
        (self.catalog.named(name).is_none() && Package::is_package(path)).then_some(path)
    }

    /// Loads the problem that `name` refers to, with the programs and limits that the options give it.
    pub fn problem(&self, name: &str, options: &SubjectOptions) -> Result<Problem> {
        Ok(self.problems(Some(name), options)?.remove(0))
    }

    /// Like [`Self::problem`], but with no `name` it returns the built-in puzzles. If the options
    /// select a planted bug, only the puzzle with that bug is returned.
    pub fn problems(&self, name: Option<&str>, options: &SubjectOptions) -> Result<Vec<Problem>> {
        if let Some(path) = name.and_then(|name| self.package_path(name)) {
            let package = OpenPackage::open_for_judging(self, path, &options.helpers)?;
            return Ok(vec![package.problem_with_reference(options)?]);
        }
        self.problems_outside_packages(name, options)
    }

    /// Like [`Self::problems`], for a command that judges no solution. A package then needs no
    /// checker, and none of its submissions is built as the reference.
    pub fn problems_to_inspect(
        &self,
        name: Option<&str>,
        options: &SubjectOptions,
    ) -> Result<Vec<Problem>> {
        match name.and_then(|name| self.package_path(name)) {
            Some(path) => Ok(vec![OpenPackage::open(self, path)?.problem(options)?]),
            None => self.problems_outside_packages(name, options),
        }
    }

    fn problems_outside_packages(
        &self,
        name: Option<&str>,
        options: &SubjectOptions,
    ) -> Result<Vec<Problem>> {
        let problems = options.narrow(self.catalog, self.catalog.select(&self.signals, name)?)?;
        problems.into_iter().map(|problem| options.apply(problem)).collect()
    }
}

/// Caps `--jobs` at [`JOBS_PER_CORE`] for each core, and tells the user if that lowers it.
fn capped_jobs(jobs: usize) -> usize {
    let max_jobs = JOBS_PER_CORE * std::thread::available_parallelism().map_or(1, usize::from);
    if jobs > max_jobs {
        console::note(&format!(
            "using {max_jobs} jobs, since more would only fill this machine's memory"
        ));
    }
    jobs.min(max_jobs)
}
