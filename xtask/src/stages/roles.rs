//! Builds the programs that take part in a run, each for its role.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::builtin::Oracle;
use gridcheck_fuzz::run::{Alone, Culprit, Program, Programs, Starter};
use gridcheck_generate::Literals;
use rayon::prelude::*;

use crate::interrupt::InterruptibleClock;
use crate::options::SubjectOptions;
use crate::program::worker::Worker;
use crate::program::{self, BuildOptions, Convention, Executable, Language, Launch, Limits};
use crate::store::File;

const USUAL: Limits = Limits { time: Duration::from_secs(5), memory: 1 << 30, output: 256 << 20 };

/// Those of a puzzle's own solver.
const OWN: Limits = Limits { time: Duration::from_secs(2), ..USUAL };

/// Those who help to judge the subject, in the order of [`Roles::helpers`].
pub const HELPERS: [&str; 4] = ["reference", "validator", "checker", "generator"];

/// This process never calls a compiled-in solver, which may hang. It asks a [`Worker`].
pub struct Roles {
    pub puzzle: &'static Puzzle,
    pub options: SubjectOptions,
    subject: Option<Starter<Executable>>,
    helpers: Vec<Option<Starter<Executable>>>,
    /// The puzzle's own solver or the planted bug, and its oracle, for the roles that the user leaves open.
    pub own: Option<(Worker, Oracle)>,
}

impl Roles {
    pub fn new(puzzle: &'static Puzzle, options: &SubjectOptions) -> Result<Self> {
        Self::with_helpers(puzzle, options, &HELPERS)
    }

    /// Builds the subject, and of the helpers only those that are `wanted`.
    pub fn with_helpers(
        puzzle: &'static Puzzle,
        options: &SubjectOptions,
        wanted: &[&str],
    ) -> Result<Self> {
        let build = |role: &&str| match wanted.contains(role) {
            true => helper(puzzle, options, role).with_context(|| format!("the {role}")),
            false => Ok(None),
        };
        let (subject, helpers) = rayon::join(
            || subject(puzzle, options),
            || HELPERS.par_iter().map(build).collect::<Vec<_>>(),
        );
        let limits = if options.is_outside() { OWN } else { limits(puzzle, options) };
        let own = puzzle.solver().map(|solver| {
            let certifier =
                Worker::new(solver, None, if options.mutant.is_some() { OWN } else { limits })?;
            let mut worker = Worker::new(solver, options.mutant.as_deref(), limits)?;
            worker.is_alone = options.alone;
            anyhow::Ok((worker, Oracle::new(solver, Some(Box::new(certifier)))))
        });
        let (subject, helpers) = (subject?, helpers.into_iter().collect::<Result<_>>()?);
        Ok(Self { puzzle, options: options.clone(), subject, helpers, own: own.transpose()? })
    }

    /// The same, unless nothing would answer.
    pub fn with_solver(puzzle: &'static Puzzle, options: &SubjectOptions) -> Result<Self> {
        let roles = Self::new(puzzle, options)?;
        ensure!(
            roles.programs().subject.or(roles.programs().reference).is_some(),
            "there is nothing to run: name your solution with --source or --cmd, and the truth with --reference"
        );
        let Programs { subject, checker, .. } = roles.programs();
        let needs_checker = puzzle.description.setup.unchecked_answers && subject.is_some();
        ensure!(
            !needs_checker || checker.is_some(),
            "with `answers unchecked` only a checker can judge an output, so name one"
        );
        Ok(roles)
    }

    pub fn programs(&self) -> Programs<'_> {
        let [reference, validator, checker, generator] =
            [0, 1, 2, 3].map(|at| self.helpers[at].as_ref().map(|it| it as &dyn Program));
        let (puzzle, subject) = (self.puzzle, self.subject.as_ref().map(|it| it as &dyn Program));
        let (worker, oracle) = self.own.as_ref().map(|(worker, oracle)| (worker, oracle)).unzip();
        let has_users = subject.or(reference).is_some();
        Programs {
            strict: self.options.strict || !has_users,
            subject: subject.or(worker.map(|it| it as _)),
            alone: match subject {
                _ if self.options.alone => Alone::Always,
                Some(_) => Alone::Sometimes,
                None => Alone::Never,
            },
            output_limit: limits(puzzle, &self.options).output,
            reference: reference.or(oracle.map(|it| it as _)),
            // An oracle fails only through the solver that certifies for it.
            reference_culprit: match (reference, subject, &self.options.mutant) {
                (Some(_), ..) => Culprit::Reference,
                (None, None, None) => Culprit::Subject,
                _ => Culprit::Solver,
            },
            validator,
            checker,
            generator,
            supervisor: worker.filter(|_| !has_users).map(|it| it as _),
            clock: &InterruptibleClock,
            ..Programs::new(
                if has_users { puzzle.legal() } else { puzzle.tolerated() },
                puzzle.matching(),
            )
        }
    }

    /// The subject's.
    pub fn limits(&self) -> Limits {
        limits(self.puzzle, &self.options)
    }

    /// What the sources of the subject and the reference mention.
    pub fn literals(&self) -> Literals {
        let given = &self.options.helpers;
        let described = || beside(self.puzzle, &self.puzzle.description.setup.reference);
        let reference = given.reference.clone().or_else(described);
        let reference = reference.filter(|_| given.reference_cmd.is_none());
        let code =
            |path: &PathBuf| Some(Language::of(path)?.uncommented(&File::read(path).ok()?.text()));
        Literals::of(self.options.source.iter().chain(&reference).filter_map(code))
    }

    /// Why programs have gone cold since this was last asked.
    pub fn take_notices(&self) -> impl Iterator<Item = String> {
        self.subject.iter().chain(self.helpers.iter().flatten()).filter_map(Starter::take_notice)
    }
}

fn limits(puzzle: &Puzzle, options: &SubjectOptions) -> Limits {
    Limits {
        time: options
            .timeout
            .or(puzzle.description.setup.time_limit)
            .unwrap_or(if options.is_outside() { USUAL.time } else { OWN.time }),
        memory: options
            .memory_limit
            .or(puzzle.description.setup.memory_limit)
            .unwrap_or(USUAL.memory),
        output: options.output_limit.unwrap_or(puzzle.output_limit()),
    }
}

/// The folder of samples, if one is given.
pub fn samples_folder(puzzle: &Puzzle, options: &SubjectOptions) -> Option<PathBuf> {
    options.helpers.samples.clone().or_else(|| beside(puzzle, &puzzle.description.setup.samples))
}

/// A path in a description is relative to that.
fn beside(puzzle: &Puzzle, path: &Option<String>) -> Option<PathBuf> {
    Some(puzzle.path.as_ref()?.with_file_name("").join(path.as_ref()?))
}

/// A command that reads and writes files needs a folder that no other job has.
fn command(puzzle: &Puzzle, flag: &str, text: &str) -> Result<Launch> {
    let launch = Launch::command_line(flag, text)?;
    if puzzle.description.setup.files.is_some() { launch.moved() } else { Ok(launch) }
}

/// The subject, if it is a program of the user's.
pub fn subject(puzzle: &Puzzle, options: &SubjectOptions) -> Result<Option<Starter<Executable>>> {
    let limits = limits(puzzle, options);
    let build = BuildOptions {
        prefix: Some("--"),
        compiler: options.compiler.as_deref(),
        flags: options.flags.as_deref(),
        sanitize: options.sanitize,
        cold: options.cold,
        method: puzzle.method().filter(|_| !options.no_driver),
        memory: limits.memory,
    };
    let launch = match (&options.cmd, &options.source) {
        (Some(text), _) => command(puzzle, "--cmd", text)?,
        (_, Some(path)) => program::build(path, build)?,
        _ => return Ok(None),
    };
    let convention =
        Convention { files: puzzle.description.setup.files.clone(), ..Convention::default() };
    Ok(Some(Executable::program(options.name(), launch, limits, convention)))
}

fn helper(
    puzzle: &Puzzle,
    options: &SubjectOptions,
    role: &str,
) -> Result<Option<Starter<Executable>>> {
    let (setup, given, is_reference) =
        (&puzzle.description.setup, &options.helpers, role == "reference");
    let (file, text, described) = match role {
        "reference" => (&given.reference, &given.reference_cmd, &setup.reference),
        "validator" => (&given.validator, &given.validator_cmd, &setup.validator),
        "checker" => (&given.checker, &given.checker_cmd, &setup.checker),
        _ => (&given.generator, &given.generator_cmd, &setup.generator),
    };
    // A tight limit is meant for the subject, so the others get at least the usual ones.
    let tight = limits(puzzle, options);
    let limits = Limits {
        time: tight.time.max(if is_reference { USUAL.time } else { 6 * USUAL.time }),
        memory: tight.memory.max(USUAL.memory),
        output: tight.output.max(USUAL.output),
    };
    let file = file.clone().or_else(|| beside(puzzle, described));
    if text.is_some() || file.is_some() {
        puzzle.admit(role)?;
    }
    let is_kattis = if role == "validator" {
        setup.kattis_validator
    } else {
        role == "checker" && (setup.kattis || given.kattis)
    };
    let (compiler, flags) = (given.reference_compiler.as_deref(), given.reference_flags.as_deref());
    let is_source = text.is_none() && file.as_deref().is_some_and(program::is_source);
    ensure!(
        !is_reference || is_source || compiler.or(flags).is_none(),
        "--reference-compiler and --reference-flags need a source to build"
    );
    let launch = match (text, file) {
        (Some(text), _) if is_kattis && role == "checker" => {
            command(puzzle, "--checker-cmd", text)?.with_flags_last()
        }
        (Some(text), _) => command(puzzle, &format!("--{role}-cmd"), text)?,
        (_, Some(path)) if is_source => {
            let build = BuildOptions {
                cold: options.cold,
                method: puzzle.method(),
                memory: limits.memory,
                ..BuildOptions::default()
            };
            program::build(
                &path,
                if is_reference {
                    BuildOptions { prefix: Some("--reference-"), compiler, flags, ..build }
                } else {
                    build
                },
            )?
        }
        (_, Some(path)) => executable(&path, role)?,
        _ => return Ok(None),
    };
    let convention =
        Convention { files: setup.files.clone(), is_kattis, may_give_up: is_reference };
    Ok(Some(Executable::program(format!("the {role}"), launch, limits, convention)))
}

fn executable(path: &Path, role: &str) -> Result<Launch> {
    let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        metadata.is_file() && metadata.permissions().mode() & 0o111 != 0,
        "{} is neither a source that we build nor an executable; use --{role}-cmd",
        path.display()
    );
    Ok(Launch::new(vec![std::path::absolute(path)?.into()]))
}
