//! The flags that name the subject, which is the program under test, and set its limits.
//!
//! A *submission* is one of the solutions in a Kattis or Polygon package. A *mutant* is a built-in
//! puzzle's solver with a planted bug. *Helpers* are the programs that help to judge, such as a
//! checker.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::{ArgGroup, Args};
use gridcheck_engine::{Problem, ProgramKind, ProgramSpec, Solution};
use gridcheck_exec::Source;

use super::{HelperOptions, parse_size, parse_time, path_argument};
use crate::catalog::{Catalog, names};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "The solution to test", group = ArgGroup::new("subject").multiple(true))]
pub struct SubjectOptions {
    /// The solution's source file, in C, C++, Python, Java, Rust, Go or JavaScript. May be repeated. With no reference, the majority's answer counts as right
    #[arg(long, value_name = "FILE", group = "subject")]
    pub source: Vec<PathBuf>,
    /// Like --source, for a program that is run as a command. No shell is used. May be repeated
    #[arg(long, value_name = "'PROGRAM ARGS'", group = "subject")]
    pub cmd: Vec<String>,
    /// One of a package's own submissions, such as accepted/fast.cpp. May be repeated
    #[arg(long, value_name = "NAME", group = "subject", conflicts_with = "mutant")]
    pub submission: Vec<String>,
    /// Test the built-in solver with this planted bug. `gridcheck list` shows the bugs
    #[arg(long, value_name = "NAME", group = "subject", conflicts_with_all = ["cmd", "source"])]
    pub mutant: Option<String>,
    /// Run every test of a C or C++ solution with sanitizers too, and fail on every overflow in signed arithmetic
    #[arg(long, requires = "subject", conflicts_with = "mutant")]
    pub sanitize: bool,
    /// Do not use sanitizers to look for undefined behaviour in C or C++
    #[arg(long, conflicts_with = "sanitize")]
    pub no_sanitize: bool,
    /// The compiler or interpreter, such as clang++ or pypy3. It applies to each --source in the language of the first
    #[arg(long, value_name = "'PROGRAM ARGS'", requires = "source")]
    pub compiler: Option<String>,
    /// Extra flags for that compiler or interpreter, such as -std=c++20. They override the defaults
    #[arg(long, value_name = "'FLAGS'", allow_hyphen_values = true, requires = "source")]
    pub flags: Option<String>,
    /// For wind, run the source's own main function even if it has TopCoder's class DesertWind
    #[arg(long, requires = "source")]
    pub no_driver: bool,
    /// The time limit for one run of the solution, such as 2s. For thief, wind and `cases until`, it is for each test case [default: the problem's limit, or 5s; 2s for a built-in solver]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub timeout: Option<Duration>,
    /// The memory limit, which is also the stack size [default: the problem's limit, or 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// The output limit [default: 256MiB, or 16MiB for thief and wind]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub output_limit: Option<u64>,
    /// Also fail on a difference that the judge would let pass, such as an integer that is off by less than the allowed error. By default it gets a warning
    #[arg(long)]
    pub strict: bool,
    /// Put only one test case into each input
    #[arg(long)]
    pub alone: bool,
    /// Start a new process for every run, which is slower than reusing one
    #[arg(long)]
    pub cold: bool,
    #[command(flatten)]
    pub helpers: HelperOptions,
}

impl SubjectOptions {
    /// Options that select the planted bug of this name, or the built-in solver for `None`.
    pub fn mutant(name: Option<&str>) -> Self {
        Self { mutant: name.map(Into::into), ..Self::default() }
    }

    /// Whether the user has named a program with `--source` or `--cmd`.
    pub fn has_external_subject(&self) -> bool {
        !self.cmd.is_empty() || !self.source.is_empty()
    }

    /// Copies these options, with the given sources and commands as the only subjects.
    pub fn with_subjects(&self, source: Vec<PathBuf>, cmd: Vec<String>) -> Self {
        Self { source, cmd, submission: Vec::new(), ..self.clone() }
    }

    /// Copies these options, with only those sources and commands whose names `is_kept` accepts.
    pub fn keeping_solutions(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let mut kept = self.clone();
        kept.cmd.retain(|command| is_kept(command));
        kept.source.retain(|path| is_kept(&path.display().to_string()));
        // `--compiler` and `--flags` apply to the language of the first source, which must not change.
        let is_in_first_language =
            |path: &PathBuf| Source::are_same_language(path, &self.source[0]);
        kept.source.sort_by_key(|path| !is_in_first_language(path));
        if !kept.source.first().is_some_and(is_in_first_language) {
            kept.compiler = None;
            kept.flags = None;
        }
        kept.no_driver &= !kept.source.is_empty();
        kept
    }

    /// Whether any subject is named.
    pub fn has_subjects(&self) -> bool {
        self.has_external_subject() || !self.submission.is_empty()
    }

    /// All subjects: the user's programs, and the submissions that have been chosen from a package.
    pub fn subjects_of(&self, problem: &Problem) -> Vec<Solution> {
        [self.solutions(), problem.submissions.clone()].concat()
    }

    /// The user's programs that are the subjects. The sources come first.
    pub fn solutions(&self) -> Vec<Solution> {
        let of_source = |path: &PathBuf| {
            let mut spec = ProgramSpec::new(ProgramKind::File(path.clone()));
            if Source::are_same_language(path, &self.source[0]) {
                spec.compiler = self.compiler.clone();
                spec.flags = self.flags.clone();
            }
            Solution { name: path.display().to_string(), spec }
        };
        let of_command = |text: &String| Solution {
            name: text.clone(),
            spec: ProgramSpec::new(ProgramKind::Command(text.clone())),
        };
        self.source.iter().map(of_source).chain(self.cmd.iter().map(of_command)).collect()
    }

    /// Refuses a program that is named twice. With no reference solution the majority's answer
    /// counts as right, and that program would count twice.
    fn require_distinct(&self) -> Result<()> {
        let mut files = HashSet::new();
        for path in &self.source {
            ensure!(
                files.insert(path.canonicalize().unwrap_or(path.clone())),
                "--source {} is given twice",
                path.display()
            );
        }
        let mut commands = HashSet::new();
        for text in &self.cmd {
            ensure!(commands.insert(text), "--cmd {text:?} is given twice");
        }
        Ok(())
    }

    /// Whether the user has given a program of their own, or any helper flag that takes a value.
    pub fn has_programs(&self) -> bool {
        self.has_external_subject()
            || self.helpers.values().iter().any(|(_, value)| value.is_some())
    }

    /// Keeps only the problems that have the planted bug of `--mutant`, if that is given. Fails if
    /// none has it, or if a user's program is named and there are several problems.
    pub fn narrow(&self, catalog: Catalog, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
        if let Some(name) = &self.mutant {
            let known = names(&problems);
            problems.retain(|problem| {
                catalog.mutants(problem).iter().any(|mutant| mutant.name == name)
            });
            ensure!(
                !problems.is_empty(),
                "there is no planted bug {name:?} for {known}; `list` names them"
            );
        }
        if self.has_programs() && problems.len() > 1 {
            bail!(
                "say which problem the solution is for: give a statement, a .puzzle file, a package, or one of {}",
                names(&problems)
            );
        }
        Ok(problems)
    }

    /// Returns the problem with the limits and helpers of these options in place of its own.
    pub fn apply(&self, mut problem: Problem) -> Result<Problem> {
        self.require_distinct()?;
        ensure!(
            self.submission.is_empty() || !problem.submissions.is_empty(),
            "--submission works only for a package"
        );
        self.source.iter().try_for_each(|path| Source::require_supported(path))?;
        let limits = &mut problem.limits;
        limits.time = self.timeout.or(limits.time);
        limits.memory = self.memory_limit.or(limits.memory);
        limits.output = self.output_limit.unwrap_or(limits.output);
        self.helpers.apply(problem)
    }

    /// A text that identifies the programs of a run, by which `report` can tell that shards belong
    /// together. A shard is one machine's part of a run. Paths are cut to file names, so that
    /// different machines get the same text.
    pub fn identity(&self) -> String {
        let names = Vec::from_iter(self.solutions().into_iter().map(|solution| solution.name));
        let subject = [("--mutant", self.mutant.clone()), ("", Some(names.join(" ")))];
        let named = subject
            .into_iter()
            .chain(self.helpers.values())
            .filter_map(|(flag, value)| Some(format!("{flag} {}", value?)));
        let words = Vec::from_iter(named).join(" ");
        Vec::from_iter(words.split(' ').filter_map(|word| word.rsplit('/').next())).join(" ")
    }

    /// The command-line arguments that reproduce these options.
    pub fn to_arguments(&self) -> Vec<String> {
        let sources = self.source.iter().map(|path| ("--source", Some(path_argument(path))));
        let commands = self.cmd.iter().map(|text| ("--cmd", Some(text.clone())));
        let values = [
            ("--mutant", self.mutant.clone()),
            ("--compiler", self.compiler.clone()),
            ("--flags", self.flags.clone()),
            ("--timeout", self.timeout.map(|time| humantime::format_duration(time).to_string())),
            ("--memory-limit", self.memory_limit.map(|bytes| format!("{bytes}B"))),
            ("--output-limit", self.output_limit.map(|bytes| format!("{bytes}B"))),
        ];
        let switches = [
            ("--sanitize", self.sanitize),
            ("--no-sanitize", self.no_sanitize),
            ("--no-driver", self.no_driver),
            ("--strict", self.strict),
            ("--alone", self.alone),
            ("--cold", self.cold),
            ("--kattis", self.helpers.kattis),
        ];
        let submissions =
            self.submission.iter().map(|name| ("--submission", Some(path_argument(name.as_ref()))));
        let values = sources
            .chain(commands)
            .chain(submissions)
            .chain(values)
            .chain(self.helpers.values())
            .filter_map(|(flag, value)| Some([flag.into(), value?]));
        values
            .flatten()
            .chain(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()))
            .collect()
    }
}
