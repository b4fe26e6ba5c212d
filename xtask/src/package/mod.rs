//! Audits a Kattis or Polygon package, and lets a package be used wherever a puzzle can.
//!
//! A *package* is a problem setter's folder of tests, validators and *submissions*. A submission is
//! a solution that is filed under the verdict that it should get. A *subject* is a solution under
//! test, and the *reference* is the solution that is taken to be right.
//!
//! `replay` validates the tests (`validation.rs`), runs the submissions on them (`jury.rs`) and
//! reports a table (`table.rs`). `check` then searches for what those tests miss (`search.rs`).

mod answers;
mod generation;
mod jury;
mod search;
mod table;
mod unrunnable;
mod validation;

use std::path::Path;

use anyhow::{Result, bail};
use gridcheck_engine::{HelperRole, Problem, ProgramKind, Solution};
use gridcheck_exec::{Launch, Source, Syntax};
use gridcheck_package::{Package, PackageProgram, Submission};
use gridcheck_report::console;
use jury::Jury;
use rayon::prelude::*;
pub use search::PackageCheck;
use unrunnable::{leave_out_other_languages, why_not_installed};

use crate::app::App;
use crate::options::{HelperOptions, SubjectOptions};
use crate::stages::Stages;
use crate::stages::build::Builder;

/// A package that is ready for use: its missing tests are generated, and its validators are built.
pub struct OpenPackage<'a> {
    app: &'a App,
    pub package: Package,
    /// How to start each of the package's validators, with `None` for one that cannot run here.
    validators: Vec<Option<Launch>>,
}

impl<'a> OpenPackage<'a> {
    /// Opens a package in order to judge solutions. Fails if it lacks its checker or its interactor,
    /// and the `helpers` name none either.
    pub fn open_for_judging(app: &'a App, path: &Path, helpers: &HelperOptions) -> Result<Self> {
        let open = Self::open(app, path)?;
        if let Some(role) = open.package.missing_helper
            && helpers.program(role).is_none()
        {
            bail!(
                "problem.yaml asks for an output validator (its name for the {role}), but {} has none. \
                 Put one in output_validators/, where exit status 42 accepts an output and 43 rejects it. \
                 Or give --{role} FILE, which `gridcheck check --help` explains",
                path.display()
            );
        }
        Ok(open)
    }

    /// Opens a package, generates its missing tests and builds its validators.
    pub fn open(app: &'a App, path: &Path) -> Result<Self> {
        let scratch = app.session.new_folder()?;
        let mut package = Package::open(path, &scratch)?;
        package
            .submissions
            .iter_mut()
            .for_each(|submission| leave_out_other_languages(&mut submission.program));
        package.validators.iter_mut().for_each(leave_out_other_languages);
        let mut open = Self { app, package, validators: Vec::new() };
        let prepared = open
            .build_validators()
            .and_then(|()| generation::complete_tests(app, &mut open.package, &scratch));
        prepared.map_err(|error| open.package.with_users_paths(error))?;
        Ok(open)
    }

    fn build_validators(&mut self) -> Result<()> {
        let _activity = self.app.session.activity("building");
        let problem = self.package.problem_for_test(self.package.template_test()?)?;
        let builder = Builder::for_helper(self.app, &problem, HelperRole::Validator, false);
        let build = |validator: &mut PackageProgram| {
            let Ok(spec) = &validator.spec else { return Ok(None) };
            let error = match builder.launch(spec) {
                Ok(launch) => return Ok(Some(launch)),
                Err(error) => error,
            };
            let Some(why) = why_not_installed(spec, &error) else {
                return Err(error.context(format!("the validator {}", validator.name)));
            };
            validator.spec = Err(why);
            Ok(None)
        };
        self.validators =
            self.package.validators.par_iter_mut().map(build).collect::<Result<_>>()?;
        Ok(())
    }

    /// Validates the tests, and reports the table of the submissions' verdicts. If the options name
    /// any subjects, only those run.
    pub fn replay(&self, stages: &mut Stages, options: &SubjectOptions) -> Result<()> {
        self.validate(stages, options)?;
        let mut submissions = match options.has_subjects() {
            true => self.named(&options.submission)?,
            false => self.package.submissions.clone(),
        };
        let as_accepted_submission =
            |Solution { name, spec }| Submission::accepted(PackageProgram { name, spec: Ok(spec) });
        submissions.extend(options.solutions().into_iter().map(as_accepted_submission));
        let mut options = options.clone();
        if options.has_subjects() {
            options.timeout = self.time_limit(&options)?;
        }
        let judged = Jury::new(self.app, &self.package, &options)?.judge(submissions)?;
        let findings = table::report(stages, &self.package, &options, &judged)?;
        stages.findings.extend(findings.into_iter().map(|(_, finding)| finding));
        Ok(())
    }

    /// Finds the submissions with these names. A name may be any trailing part of a submission's path.
    fn named(&self, names: &[String]) -> Result<Vec<Submission>> {
        let find = |name: &String| {
            let has_name = |submission: &&Submission| {
                Path::new(&submission.program.name).ends_with(name.trim_start_matches("./"))
            };
            match Vec::from_iter(self.package.submissions.iter().filter(has_name))[..] {
                [only] => Ok(only.clone()),
                [] => bail!(
                    "{} has no submission {name}; `replay` lists them",
                    self.package.path.display()
                ),
                [first, second, ..] => {
                    bail!("--submission {name} could be {} or {}", first.label, second.label)
                }
            }
        };
        names.iter().map(find).collect()
    }

    /// The time limit for solutions that are not the package's own. If none is stated, the
    /// package's submissions are run to derive it.
    fn time_limit(&self, options: &SubjectOptions) -> Result<Option<std::time::Duration>> {
        if let Some(limit) = options.timeout.or(self.package.timing.limit.stated()) {
            return Ok(Some(limit));
        }
        let limit = Jury::new(self.app, &self.package, options)?
            .derive_time_limit(self.package.submissions.clone())?;
        if let Some(limit) = limit {
            console::note(&format!(
                "the time limit is {limit:?}, as derived from the package's submissions"
            ));
        }
        Ok(limit)
    }

    /// The package as a problem, with the submissions that the options name as its subjects.
    pub fn problem(&self, options: &SubjectOptions) -> Result<Problem> {
        let mut problem = self.base_problem()?;
        for submission in self.named(&options.submission)? {
            let PackageProgram { name, spec } = submission.program;
            let spec = spec.or_else(|why| bail!("{name} cannot run: {why}"))?;
            if problem.submissions.iter().all(|known| known.name != name) {
                problem.submissions.push(Solution { name, spec });
            }
        }
        if options.has_subjects() && problem.limits.time.is_none() {
            problem.limits.time = self.time_limit(options)?;
        }
        options.apply(problem)
    }

    /// The package as a problem, before any option is applied.
    fn base_problem(&self) -> Result<Problem> {
        let _activity = self.app.session.activity("describing");
        let mut problem =
            self.package.problem().map_err(|error| self.package.with_users_paths(error))?;
        problem.left_out = self.skipped_validators().collect();
        Ok(problem)
    }

    /// Like [`Self::problem`], but if the options name no reference, an accepted submission that is
    /// not a subject becomes the reference.
    pub fn problem_with_reference(&self, options: &SubjectOptions) -> Result<Problem> {
        let mut problem = self.problem(options)?;
        if options.has_subjects() && !problem.tests.of_other_groups.is_empty() {
            let tests = console::count(problem.tests.of_other_groups.len() as u64, "test");
            problem.left_out.push(format!(
                "{tests} whose group has other validator arguments than the last group. Use `replay` to run those"
            ));
        }
        self.choose_reference(&mut problem, options)?;
        Ok(problem)
    }

    /// If the problem needs a reference and has none, gives it an accepted submission that is not a
    /// subject.
    pub fn choose_reference(&self, problem: &mut Problem, options: &SubjectOptions) -> Result<()> {
        // A Kattis interactor gives the verdict itself, so no reference is needed with one.
        if problem.has_reference() || problem.has_kattis_interactor() {
            return Ok(());
        }
        // A program that is compared with itself would always pass. The user may have named it as a
        // submission, or have given its file or a copy of it.
        let subjects = options.subjects_of(problem);
        let is_subject = |solution: &Solution| {
            if subjects.iter().any(|subject| subject.name == solution.name) {
                return true;
            }
            let copy = subjects.iter().find(|subject| have_same_source(subject, solution));
            if let Some(copy) = copy {
                console::note(&format!(
                    "{} cannot be the reference, since it has the same source as {}",
                    solution.name, copy.name
                ));
            }
            copy.is_some()
        };
        let mut candidates = self.accepted().filter(|solution| !is_subject(solution));
        if let Some(reference) = candidates.find(|solution| self.builds(problem, solution)) {
            console::note(&format!("the reference is {}", reference.name));
            problem.use_accepted_as_reference(reference.clone(), candidates.collect());
            if let Some(why) = answers::why_unjudgeable(self.app, problem, &reference)? {
                bail!(why);
            }
        }
        Ok(())
    }

    /// The names of the accepted submissions that build here.
    pub fn accepted_names(&self) -> Result<Vec<String>> {
        let problem = self.package.problem_for_test(self.package.template_test()?)?;
        let accepted = self.accepted().filter(|solution| self.builds(&problem, solution));
        Ok(accepted.map(|solution| solution.name).collect())
    }

    /// Builds a solution as a reference, and says whether that worked.
    fn builds(&self, problem: &Problem, solution: &Solution) -> bool {
        let builder = Builder::for_helper(self.app, problem, HelperRole::Reference, true);
        builder.launch(&solution.spec).is_ok()
    }

    /// The accepted submissions, best reference first.
    fn accepted(&self) -> impl Iterator<Item = Solution> {
        let mut accepted = Vec::from_iter(
            self.package.submissions.iter().filter(|submission| submission.is_accepted()),
        );
        // Polygon's main solution comes first, and then the solutions in C or C++, which are likely
        // to be quick.
        let is_c_or_cpp = |submission: &Submission| {
            let kind = submission.solution().map(|solution| solution.spec.kind);
            let Some(ProgramKind::File(path)) = kind else { return false };
            matches!(Source::syntax_of(&path), Some(Syntax::C | Syntax::Cpp))
        };
        accepted
            .sort_by_key(|submission| (submission.category != "main", !is_c_or_cpp(submission)));
        accepted.into_iter().filter_map(Submission::solution)
    }
}

/// Whether two solutions are source files with the same contents.
fn have_same_source(one: &Solution, other: &Solution) -> bool {
    let source = |solution: &Solution| match &solution.spec.kind {
        ProgramKind::File(path) => std::fs::read(path).ok(),
        _ => None,
    };
    source(one).is_some_and(|bytes| Some(bytes) == source(other))
}
