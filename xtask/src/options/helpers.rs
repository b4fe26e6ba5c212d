//! The flags for the samples and the *helpers*, which are the programs that help to judge a
//! solution: the reference solution, the validator, the checker, the generator and the interactor.
//!
//! Each flag overrides a line of the problem's *description*, which is its `.puzzle` file. For a
//! package, a validator is added to the package's own.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridcheck_engine::{HelperRole, Problem, ProgramKind, ProgramSpec};
use gridcheck_exec::Source;

use super::path_argument;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Judging (each FILE is a source file or an executable)")]
pub struct HelperOptions {
    /// A solution that is known to be right, such as a brute force. It may be slow
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// Like --reference, for a program that is run as a command
    #[arg(long, value_name = "'PROGRAM ARGS'", conflicts_with = "reference")]
    pub reference_cmd: Option<String>,
    /// The reference's compiler, or for Python its interpreter, such as pypy3
    #[arg(long, value_name = "'PROGRAM ARGS'", conflicts_with = "reference_cmd")]
    pub reference_compiler: Option<String>,
    /// Extra flags for the reference's compiler or interpreter
    #[arg(
        long,
        value_name = "'FLAGS'",
        allow_hyphen_values = true,
        conflicts_with = "reference_cmd"
    )]
    pub reference_flags: Option<String>,
    /// A program that reads an input, and exits with 0 or 42 if the input is valid
    #[arg(long, value_name = "FILE")]
    pub validator: Option<PathBuf>,
    /// Like --validator, for a program that is run as a command
    #[arg(long, value_name = "'PROGRAM ARGS'", conflicts_with = "validator")]
    pub validator_cmd: Option<String>,
    /// A program that judges an output, if many answers are right. As in testlib, its arguments are: input output answer
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
    /// Like --checker, for a program that is run as a command
    #[arg(long, value_name = "'PROGRAM ARGS'", conflicts_with = "checker")]
    pub checker_cmd: Option<String>,
    /// The judge's program of an interactive problem. As in testlib, its arguments are: input output answer
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,
    /// Like --interactor, for a program that is run as a command
    #[arg(long, value_name = "'PROGRAM ARGS'", conflicts_with = "interactor")]
    pub interactor_cmd: Option<String>,
    /// The checker or interactor follows Kattis's convention, and not testlib's. This is implied if it replaces a Kattis program
    #[arg(long)]
    pub kattis: bool,
    /// Your own test generator, which gets a seed as its argument and prints one input. Its inputs are mixed with gridcheck's own, unless you add --family generator
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// Like --generator, for a program that is run as a command
    #[arg(long, value_name = "'PROGRAM ARGS'", conflicts_with = "generator")]
    pub generator_cmd: Option<String>,
    /// A folder of sample tests: NAME.in files, each with NAME.ans or NAME.out
    #[arg(long, value_name = "DIR")]
    pub samples: Option<PathBuf>,
}

impl HelperOptions {
    /// Returns the problem with the helpers and samples of these flags in place of its own.
    pub(super) fn apply(&self, mut problem: Problem) -> Result<Problem> {
        for role in HelperRole::ALL {
            let Some(program) = self.program(role) else { continue };
            ensure!(
                role == HelperRole::Reference || !problem.is_built_in(),
                "thief and wind take no {role}"
            );
            // A package's validators define which inputs are valid, so none of them is replaced.
            if role == HelperRole::Validator && problem.package.is_some() {
                problem.add_validator(ProgramSpec::new(program));
                continue;
            }
            // If the description marks a helper as `kattis`, the program that replaces it keeps the
            // mark.
            let is_kattis = problem.helpers.get(&role).is_some_and(|helper| helper.is_kattis);
            problem.helpers.insert(role, ProgramSpec { is_kattis, ..ProgramSpec::new(program) });
        }
        for role in [HelperRole::Checker, HelperRole::Interactor] {
            problem.helpers.entry(role).and_modify(|judge| judge.is_kattis |= self.kattis);
        }
        ensure!(
            !problem.is_interactive() || problem.description.setup.files.is_none(),
            "an interactive solution uses its standard streams, so remove the description's `files` line"
        );
        ensure!(
            !problem.has_kattis_interactor() || !problem.helpers.contains_key(&HelperRole::Checker),
            "a Kattis interactor gives the verdict itself and writes nothing for a checker, so remove the checker"
        );
        if self.reference_compiler.is_some() || self.reference_flags.is_some() {
            let is_source = |helper: &&mut ProgramSpec| matches!(&helper.kind, ProgramKind::File(path) if Source::is_supported(path));
            let reference = problem.helpers.get_mut(&HelperRole::Reference).filter(is_source);
            let reference = reference
                .context("--reference-compiler and --reference-flags work only for a reference that is a source file")?;
            reference.compiler = self.reference_compiler.clone();
            reference.flags = self.reference_flags.clone();
        }
        problem.samples_folder = self.samples.clone().or(problem.samples_folder);
        Ok(problem)
    }

    /// Removes all flags about the reference.
    pub fn remove_reference(&mut self) {
        self.reference = None;
        self.reference_cmd = None;
        self.reference_compiler = None;
        self.reference_flags = None;
    }

    /// The program that the flags name for a role, if they name one.
    pub fn program(&self, role: HelperRole) -> Option<ProgramKind> {
        let (file, command) = match role {
            HelperRole::Reference => (&self.reference, &self.reference_cmd),
            HelperRole::Validator => (&self.validator, &self.validator_cmd),
            HelperRole::Checker => (&self.checker, &self.checker_cmd),
            HelperRole::Generator => (&self.generator, &self.generator_cmd),
            HelperRole::Interactor => (&self.interactor, &self.interactor_cmd),
        };
        command.clone().map(ProgramKind::Command).or(file.clone().map(ProgramKind::File))
    }

    /// Each flag that takes a value, with its value if it was given.
    pub(super) fn values(&self) -> [(&'static str, Option<String>); 13] {
        let argument = |path: &Option<PathBuf>| path.as_deref().map(path_argument);
        [
            ("--reference", argument(&self.reference)),
            ("--reference-cmd", self.reference_cmd.clone()),
            ("--reference-compiler", self.reference_compiler.clone()),
            ("--reference-flags", self.reference_flags.clone()),
            ("--validator", argument(&self.validator)),
            ("--validator-cmd", self.validator_cmd.clone()),
            ("--checker", argument(&self.checker)),
            ("--checker-cmd", self.checker_cmd.clone()),
            ("--generator", argument(&self.generator)),
            ("--generator-cmd", self.generator_cmd.clone()),
            ("--interactor", argument(&self.interactor)),
            ("--interactor-cmd", self.interactor_cmd.clone()),
            ("--samples", argument(&self.samples)),
        ]
    }
}
