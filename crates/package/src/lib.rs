//! Reads a Kattis or Polygon package, as a folder or a zip file. A *package* holds everything that an online judge
//! needs for one contest problem. Kattis and Polygon are the two common formats.
//!
//! A [`Package`] has the limits, the [`Test`]s in their groups, the validators, any checker or interactor, and the
//! [`Submission`]s with the [`Verdict`]s that each is expected to get. Both formats load into these same types.
//! [`Package::problem`] then gives the engine's `Problem`, whose *description* is gridcheck's specification of the
//! input format. The description comes from the package's `.puzzle` file, or is inferred from its statement and tests.
//!
//! This crate builds and runs nothing, and never writes into a package. Whatever must be unpacked or rewritten goes
//! into a scratch folder that the caller provides.
//!
//! ```
//! use std::fs;
//!
//! use gridcheck_package::{Package, Verdict};
//!
//! let folder = tempfile::tempdir()?;
//! let scratch = tempfile::tempdir()?;
//! for (name, text) in [
//!     ("problem.yaml", "limits: {memory: 256}"),
//!     ("data/secret/1.in", "21\n"),
//!     ("data/secret/1.ans", "42\n"),
//!     ("submissions/wrong_answer/same.py", "print(input())"),
//! ] {
//!     let path = folder.path().join(name);
//!     fs::create_dir_all(path.with_file_name(""))?;
//!     fs::write(path, text)?;
//! }
//! let package = Package::open(folder.path(), scratch.path())?;
//! assert_eq!((package.memory_limit, &*package.tests[0].name), (256 << 20, "secret/1"));
//! assert!(package.submissions[0].verdict_mismatch(&[Some(Verdict::WrongAnswer)]).is_none());
//! assert!(package.submissions[0].verdict_mismatch(&[Some(Verdict::Accepted)]).is_some());
//! # anyhow::Ok(())
//! ```

mod archive;
mod files;
mod kattis;
mod polygon;
mod problem;
mod programs;
mod submission;
mod test;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
pub use archive::MAX_UNPACKED_BYTES;
use gridcheck_engine::{HelperRole, ProgramSpec};
pub use programs::PackageProgram;
pub use submission::{Expectation, Strictness, Submission, Verdict, VerdictMismatch};
pub use test::{GeneratorCall, Test};
pub use timing::{TimeLimit, Timing};

/// The output limit in bytes if the package states none. Judges allow less, but their limits differ.
const DEFAULT_OUTPUT_LIMIT: u64 = 64 << 20;

/// A contest problem with its limits, tests and programs, as a judge receives it.
pub struct Package {
    /// The name of the package's folder or zip file, without an ending.
    pub name: String,
    /// The folder or zip file, as the user named it.
    pub path: PathBuf,
    /// The folder with the package's files.
    root: PathBuf,
    /// The time limit, or how to derive it.
    pub timing: Timing,
    /// The memory limit, in bytes.
    pub memory_limit: u64,
    /// The output limit, in bytes.
    pub output_limit: u64,
    /// The names of the input file and the output file, if submissions use files in place of the standard streams.
    files: Option<[String; 2]>,
    /// The input validators, all of which must accept an input.
    pub validators: Vec<PackageProgram>,
    /// The checkers, all of which must accept an output. With none, outputs are compared token by token.
    checkers: Vec<ProgramSpec>,
    /// The program that submissions talk to, if the problem is interactive.
    interactor: Option<ProgramSpec>,
    /// The checker or the interactor, if the package asks for one and has none. No output can then be judged unless the
    /// user names one.
    pub missing_helper: Option<HelperRole>,
    /// The tests, in the order in which a judge runs them.
    pub tests: Vec<Test>,
    /// Inputs that some validator must refuse.
    pub invalid_inputs: Vec<Test>,
    /// The jury's solutions, right and wrong. The first accepted one serves as the reference, whose answers are taken
    /// to be right.
    pub submissions: Vec<Submission>,
    /// A warning for the user about each part of the package that gridcheck does not use or check.
    pub unsupported: Vec<String>,
    /// The statement in English, if the package has one in a format that we read.
    statement: Option<String>,
}

impl Package {
    /// Whether a path is meant as a package: a zip file, or a folder with `problem.yaml` or `problem.xml`.
    pub fn is_package(path: &Path) -> bool {
        archive::is_archive(path) || has_manifest(path)
    }

    /// Reads the package at `path`. The folder `scratch` must be empty, and last as long as the package is used.
    pub fn open(path: &Path, scratch: &Path) -> Result<Self> {
        let is_archive = archive::is_archive(path);
        let root = match is_archive {
            true => archive::unpack(path, &scratch.join("unpacked"))
                .with_context(|| format!("cannot unpack {}", path.display()))?,
            false => path.into(),
        };
        // A path such as `.` has no name of its own.
        let canonical_path =
            path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        let name = if is_archive { canonical_path.file_stem() } else { canonical_path.file_name() };
        let mut package = Self {
            // The name is also used for the folder in which failing inputs are saved, which a leading dot would hide.
            name: name.unwrap_or_default().to_string_lossy().trim_start_matches('.').into(),
            path: path.into(),
            root,
            timing: Timing::default(),
            memory_limit: 0,
            output_limit: DEFAULT_OUTPUT_LIMIT,
            files: None,
            validators: Vec::new(),
            checkers: Vec::new(),
            interactor: None,
            missing_helper: None,
            tests: Vec::new(),
            invalid_inputs: Vec::new(),
            submissions: Vec::new(),
            unsupported: Vec::new(),
            statement: None,
        };
        let read = if package.root.join(kattis::MANIFEST).is_file() {
            kattis::read
        } else {
            polygon::read
        };
        match read(&mut package, scratch) {
            Ok(()) => Ok(package),
            Err(error) => Err(package.with_users_paths(error)),
        }
    }

    /// Whether submissions talk with an interactor.
    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// The names of the groups of tests, in their order.
    pub fn groups(&self) -> Vec<&str> {
        let mut groups = Vec::new();
        for test in &self.tests {
            if !groups.contains(&&*test.group) {
                groups.push(&*test.group);
            }
        }
        groups
    }

    /// The name of a package's file in messages. A member of a zip file is shown below the zip file's own path.
    pub fn display_path(&self, file: &Path) -> String {
        file.strip_prefix(&self.root)
            .map_or(file.into(), |inner| self.path.join(inner))
            .display()
            .to_string()
    }

    /// Rewrites the paths in an error, so that a file from a zip file appears as `problem.zip/data/1.in` and not under
    /// the scratch folder.
    pub fn with_users_paths(&self, error: anyhow::Error) -> anyhow::Error {
        anyhow!(
            format!("{error:#}")
                .replace(&*self.root.to_string_lossy(), &self.path.to_string_lossy())
        )
    }
}

fn has_manifest(folder: &Path) -> bool {
    [kattis::MANIFEST, polygon::MANIFEST].iter().any(|name| folder.join(name).is_file())
}
