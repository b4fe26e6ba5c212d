//! The programs that take part in a run, each in its role.
//!
//! - A *subject* is a solution under test.
//! - The *reference* is the solution that is taken to be right. With no reference, several subjects
//!   *vote*, and the majority's answer counts.
//! - A *helper* is a reference, validator, checker, generator or interactor.
//! - A built-in puzzle also has a fast *solver* and an *oracle*, which is a brute force. For a case
//!   that is too large for the oracle, the solver acts as its *certifier*: it gives the answer with
//!   a proof. A *mutant* is the solver with a planted bug.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gridcheck_engine::{
    CaseIsolation, Culprit, Failure, HelperRole, Kind, Problem, Program, ProgramKind, ProgramSpec,
    Programs, Protocol, SharedProgram, Solution,
};
use gridcheck_exec::{Executable, Limits, SourceProgram};
use gridcheck_fuzz::{BuiltInPuzzle, Oracle};
use gridcheck_generate::{Entry, Literals, Weakness};
use rayon::prelude::*;

use super::build::{self, Builder, Built};
use super::interactive;
use super::subject::{Sanitizer, SanitizerUse, Subject};
use crate::app::App;
use crate::options::SubjectOptions;
use crate::worker::Worker;

/// The default limits of a puzzle's own solver. A built-in solver needs far less time, so a short limit only makes a
/// hang show sooner.
const SOLVER_LIMITS: Limits = Limits { time: Duration::from_secs(2), ..Limits::DEFAULT };

/// The built programs of one problem and its subjects. Clones share the programs.
#[derive(Clone)]
pub struct Roles<'a> {
    pub app: &'a App,
    pub problem: &'a Problem,
    pub options: SubjectOptions,
    /// The user's subjects. Methods that deal with a single subject use the first.
    subjects: Vec<Subject>,
    /// The programs of all subjects but the first, as the engine takes them.
    other_programs: Vec<SharedProgram>,
    helpers: BTreeMap<HelperRole, Built>,
    /// The interactor. It is kept so that a reference which is built later can talk with it.
    interactor: Option<Arc<Executable>>,
    /// The package's accepted submission that is the reference, if one is.
    accepted_reference: Option<&'a Solution>,
    /// A built-in puzzle's own programs. They serve as the subject and the reference where the user
    /// names none.
    pub built_in: Option<Arc<BuiltInPrograms>>,
}

/// A built-in puzzle's solver and oracle. The solver may hang, so it runs in a [`Worker`] and never
/// in this process.
pub struct BuiltInPrograms {
    /// The puzzle's solver, or the planted bug.
    pub solver: Worker,
    oracle: Oracle,
}

impl<'a> Roles<'a> {
    /// Builds the subjects and all of the problem's helpers.
    pub fn new(app: &'a App, problem: &'a Problem, options: &SubjectOptions) -> Result<Self> {
        Self::with_helpers(app, problem, options, &HelperRole::ALL)
    }

    /// Builds the subjects, and of the helpers only those that are `wanted`. Fails if the validator
    /// refuses a sample.
    pub fn with_helpers(
        app: &'a App,
        problem: &'a Problem,
        options: &SubjectOptions,
        wanted: &[HelperRole],
    ) -> Result<Self> {
        Self::build(app, problem, options, wanted, SanitizerUse::WhenNeeded)
    }

    /// Like [`Self::new`], but fails if there is no solution to run, or if the problem needs a
    /// checker and has none. Unless `--no-sanitize` is given, the builds with sanitizers start at
    /// once.
    pub fn with_solver(
        app: &'a App,
        problem: &'a Problem,
        options: &SubjectOptions,
    ) -> Result<Self> {
        let sanitizer_use =
            if options.no_sanitize { SanitizerUse::WhenNeeded } else { SanitizerUse::InOwnStage };
        let roles = Self::build(app, problem, options, &HelperRole::ALL, sanitizer_use)?;
        let Programs { subject, reference, protocol, .. } = roles.programs();
        ensure!(
            subject.or(reference).is_some(),
            "there is nothing to run: name your solution with --source or --cmd{}",
            if problem.is_interactive() { "" } else { ", and a brute force with --reference" }
        );
        let needs_checker = problem.description.setup.unchecked_answers
            && subject.is_some()
            && !problem.is_interactive();
        ensure!(
            !needs_checker || protocol.checker().is_some(),
            "with `answers unchecked` only a checker can judge an output, so name one with --checker"
        );
        Ok(roles)
    }

    fn build(
        app: &'a App,
        problem: &'a Problem,
        options: &SubjectOptions,
        wanted: &[HelperRole],
        sanitizer_use: SanitizerUse,
    ) -> Result<Self> {
        let activity = app.session.activity("building");
        let sanitizer_use = if options.sanitize { SanitizerUse::Always } else { sanitizer_use };
        let interactor = match wanted.contains(&HelperRole::Interactor) {
            true => interactive::interactor(app, problem, options.cold)?,
            false => None,
        };
        let build_subject = |solution: &Solution| {
            let builder = Builder::for_subject(app, problem, options, &solution.name)
                .talking_to(interactor.clone());
            Subject::build(
                &app.session,
                &builder,
                &solution.spec,
                problem.matching(),
                sanitizer_use,
            )
        };
        let build_helper = |&role: &HelperRole| {
            let spec = problem.helpers.get(&role)?;
            let builder = Builder::for_helper(app, problem, role, options.cold);
            let built = match role {
                HelperRole::Interactor => return None,
                HelperRole::Reference => {
                    build_reference(problem, builder, spec, interactor.clone()).transpose()?
                }
                _ => builder.build(spec),
            };
            Some(built.map(|built| (role, built)).with_context(|| format!("the {role}")))
        };
        let (subjects, helpers) = rayon::join(
            || options.subjects_of(problem).par_iter().map(build_subject).collect::<Vec<_>>(),
            || wanted.par_iter().filter_map(build_helper).collect::<Vec<_>>(),
        );
        drop(activity);
        let subjects = subjects.into_iter().collect::<Result<Vec<_>>>()?;
        ensure!(
            !options.sanitize || subjects.iter().any(|subject| subject.sanitizer.is_some()),
            "--sanitize works only for C and C++"
        );
        let built_in = app
            .catalog
            .built_in(problem)
            .map(|puzzle| BuiltInPrograms::new(app, puzzle, problem, options));
        let roles = Self {
            app,
            problem,
            options: options.clone(),
            subjects: Vec::new(),
            other_programs: Vec::new(),
            helpers: helpers.into_iter().collect::<Result<_>>()?,
            interactor,
            accepted_reference: problem.accepted_references().first(),
            built_in: built_in.transpose()?.map(Arc::new),
        };
        problem.tests.samples.iter().try_for_each(|sample| roles.require_valid(sample))?;
        Ok(roles.with_subjects(subjects))
    }

    /// Copies these roles, with other subjects in place of the current ones.
    pub fn with_subjects(&self, subjects: Vec<Subject>) -> Self {
        let other_programs =
            subjects.iter().skip(1).map(|subject| subject.program.clone()).collect();
        Self { subjects, other_programs, ..self.clone() }
    }

    /// Makes this subject the reference.
    pub fn with_reference(mut self, subject: &Subject) -> Self {
        let reference = Built { program: subject.program.clone(), source: subject.source.clone() };
        self.helpers.insert(HelperRole::Reference, reference);
        self
    }

    /// Builds an accepted submission of the package, and copies these roles with it as the reference.
    pub(super) fn with_submission_as_reference(&self, submission: &'a Solution) -> Result<Self> {
        let role = HelperRole::Reference;
        let builder = Builder::for_helper(self.app, self.problem, role, self.options.cold);
        let mut roles = Self { accepted_reference: Some(submission), ..self.clone() };
        match build_reference(self.problem, builder, &submission.spec, self.interactor.clone())? {
            Some(reference) => roles.helpers.insert(role, reference),
            None => roles.helpers.remove(&role),
        };
        // The commands that a report suggests must use this reference too. A file that was
        // unpacked from a zip file is deleted after the run, so it cannot be named.
        roles.options.helpers.reference = match &submission.spec.kind {
            ProgramKind::File(path) if path.as_os_str() == submission.name.as_str() => {
                Some(path.clone())
            }
            _ => None,
        };
        Ok(roles)
    }

    /// The package's accepted submissions that could take the place of the reference.
    pub(super) fn other_accepted(&self) -> impl Iterator<Item = &'a Solution> {
        let submissions = self.problem.accepted_references().iter();
        submissions.filter(|&submission| Some(submission) != self.accepted_reference)
    }

    pub fn subjects(&self) -> &[Subject] {
        &self.subjects
    }

    /// Whether the subjects are judged by each other.
    pub fn is_vote(&self) -> bool {
        let has_other_judge = self.built_in.is_some()
            || self.helpers.contains_key(&HelperRole::Reference)
            || self.problem.is_interactive();
        self.subjects.len() > 1 && !has_other_judge
    }

    /// The roles for judging the subject with this name. It becomes the first subject, and the
    /// others stay only if a vote needs them.
    pub fn with_first_subject(&self, name: &str) -> Self {
        let (mut subjects, others): (Vec<_>, Vec<_>) =
            self.subjects.iter().cloned().partition(|subject| subject.name == name);
        subjects.extend(others.into_iter().filter(|_| self.is_vote()));
        self.with_subjects(subjects)
    }

    /// The roles in which a failure is shrunk and explained. The failing program becomes the first
    /// subject.
    pub fn for_failure(&self, failure: &Failure) -> Self {
        match &failure.program {
            None => self.clone(),
            Some(name) if failure.kind == Kind::WrongAnswer => self.with_first_subject(name),
            // A crash or a broken limit shows without a vote. The other subjects are dropped, so
            // that their own failures cannot disturb the shrinking.
            Some(name) => self.with_first_subject(name).without_vote(failure),
        }
    }

    /// Keeps only the first subject. If there was a vote, a subject from the failure's majority
    /// becomes the reference, or else any other subject does.
    pub fn without_vote(&self, failure: &Failure) -> Self {
        let [first, others @ ..] = &self.subjects[..] else { return self.clone() };
        let majority = failure.votes.first().map_or(&[][..], |ballot| &ballot.programs);
        let stand_in =
            others.iter().find(|other| majority.contains(&other.name)).or(others.first());
        let first_only = self.with_subjects(vec![first.clone()]);
        match stand_in.filter(|_| self.is_vote()) {
            Some(stand_in) => first_only.with_reference(stand_in),
            None => first_only,
        }
    }

    /// The programs as the engine takes them.
    pub fn programs(&self) -> Programs<'_> {
        let helper = |role| self.helpers.get(&role).map(|built| &*built.program as &dyn Program);
        let subject = self.subjects.first().map(|subject| &*subject.program as &dyn Program);
        let reference = helper(HelperRole::Reference);
        let solver = self.built_in.as_ref().map(|built_in| &built_in.solver);
        let oracle = self.built_in.as_ref().map(|built_in| &built_in.oracle as &dyn Program);
        let has_users_program = subject.or(reference).is_some();
        // A user's program gets only inputs within the statement's limits. A built-in solver gets
        // every input that its reader accepts.
        let space = if has_users_program {
            self.problem.statement_space()
        } else {
            self.problem.readable_space()
        };
        Programs {
            strict: self.options.strict || !has_users_program,
            subject: subject.or(solver.map(|solver| solver as _)),
            other_subjects: &self.other_programs,
            alone: match subject {
                _ if self.options.alone => CaseIsolation::Always,
                Some(_) => CaseIsolation::Sometimes,
                None => CaseIsolation::Never,
            },
            output_limit: self.problem.limits.output,
            reference: reference.or(oracle),
            is_reference_fast: self.problem.is_reference_accepted(),
            // Who is blamed if the reference fails. An oracle can fail only through its certifier,
            // the built-in solver. With no user's subject and no mutant, that solver is also the
            // subject.
            reference_culprit: match (reference, subject, &self.options.mutant) {
                (Some(_), ..) => Culprit::Reference,
                (None, None, None) => Culprit::Subject,
                _ => Culprit::Solver,
            },
            validator: helper(HelperRole::Validator),
            protocol: match helper(HelperRole::Checker) {
                checker if self.problem.is_interactive() => Protocol::Interactor { checker },
                checker if self.is_vote() => Protocol::Vote { checker },
                checker => Protocol::comparing(checker),
            },
            generator: helper(HelperRole::Generator),
            // If only built-in programs take part, a worker process runs whole plans, which is
            // quicker than sending it one input at a time.
            supervisor: solver.filter(|_| !has_users_program).map(|solver| solver as _),
            clock: &self.app.session,
            ..Programs::new(space, self.problem.matching())
        }
    }

    /// The options that give a later command the programs needed to reproduce a failure.
    pub fn options_for(&self, failure: &Failure) -> SubjectOptions {
        let names = self.problem.submissions.iter().map(|solution| solution.name.clone());
        // Of a package's submissions only the failing one is needed, since the right answer is
        // saved with the failure. All are kept if the user's own solutions take part, or if no
        // program is named.
        let is_needed = |name: &String| {
            failure.program.as_ref().is_none_or(|failed| failed == name)
                || self.options.has_external_subject()
        };
        let majority = failure.votes.first().map_or(&[][..], |ballot| &ballot.programs);
        // Of the user's solutions, only the failing one and the majority of a vote are kept. If
        // another one failed on the same input, the later command might report that failure
        // instead.
        let options = match &failure.program {
            Some(failed) if !self.is_vote() || !majority.is_empty() => {
                self.options.keeping_solutions(|name| {
                    name == failed || majority.iter().any(|voter| voter == name)
                })
            }
            _ => self.options.clone(),
        };
        SubjectOptions { submission: names.filter(is_needed).collect(), ..options }
    }

    /// What the user calls the first subject.
    pub fn subject_name(&self) -> &str {
        self.subjects.first().map_or("", |subject| &subject.name)
    }

    /// What the first subject was built from, if it is a source.
    pub fn subject_source(&self) -> Option<&SourceProgram> {
        self.subjects.first()?.source.as_ref()
    }

    /// The sanitized builds of the first subject, if it is in C or C++.
    pub fn sanitizer(&self) -> Option<&Sanitizer> {
        self.subjects.first()?.sanitizer.as_ref()
    }

    /// The programs that reproduce a failure. Undefined behaviour needs the sanitized build.
    pub fn programs_for(&self, failure: &Failure) -> Programs<'_> {
        match self.sanitizer().filter(|_| failure.undefined_behaviour.is_some()) {
            Some(sanitizer) => Programs { subject: Some(&*sanitizer.program), ..self.programs() },
            None => self.programs(),
        }
    }

    fn subject_sources(&self) -> impl Iterator<Item = &SourceProgram> {
        self.subjects.iter().filter_map(|subject| subject.source.as_ref())
    }

    /// The kinds of input that may be hard for the subjects, judging by what their sources use.
    pub fn weaknesses(&self) -> Vec<Weakness> {
        let codes = Vec::from_iter(self.subject_sources().map(|program| program.source.code()));
        Weakness::in_source(&codes.join("\n"))
    }

    /// The literals in the sources of the subjects and the reference, which the generator tries as
    /// values.
    pub fn literals(&self) -> Literals {
        let reference =
            self.helpers.get(&HelperRole::Reference).and_then(|built| built.source.as_ref());
        Literals::of(
            self.subject_sources()
                .chain(reference)
                .map(|program| program.source.without_comments()),
        )
    }

    /// Refuses an input that the validator turns down.
    pub fn require_valid(&self, entry: &Entry) -> Result<()> {
        if let Some(why) = self.programs().validate(&entry.cases)?.refusal() {
            bail!("the validator rejects {}\n{why}", entry.name);
        }
        Ok(())
    }

    /// Takes the new notices that explain why a program no longer starts warm. A warm start reuses
    /// a process that has already loaded the program, which is quicker than starting a new one.
    pub fn take_notices(&self) -> impl Iterator<Item = String> {
        let subject_programs = self.subjects.iter().map(|subject| &subject.program);
        subject_programs
            .chain(self.helpers.values().map(|built| &built.program))
            .filter_map(|program| program.take_notice())
    }
}

/// Builds the reference. Returns `None` if the interactor judges a solution without one.
fn build_reference(
    problem: &Problem,
    builder: Builder,
    spec: &ProgramSpec,
    interactor: Option<Arc<Executable>>,
) -> Result<Option<Built>> {
    match interactor {
        Some(interactor) => interactive::reference(problem, builder, spec, interactor),
        None => builder.build(spec).map(Some),
    }
}

impl BuiltInPrograms {
    fn new(
        app: &App,
        puzzle: &'static BuiltInPuzzle,
        problem: &Problem,
        options: &SubjectOptions,
    ) -> Result<Self> {
        // The user's limits are for the subject, so the solver gets them only where it is the subject.
        let limits = if options.has_external_subject() {
            SOLVER_LIMITS
        } else {
            build::limits(problem, SOLVER_LIMITS)
        };
        let certifier_limits = if options.mutant.is_some() { SOLVER_LIMITS } else { limits };
        let certifier = Worker::new(&app.session, puzzle, None, certifier_limits)?;
        let mut solver = Worker::new(&app.session, puzzle, options.mutant.as_deref(), limits)?;
        solver.uses_process_per_input = options.alone;
        Ok(Self { solver, oracle: Oracle::new(puzzle, Some(Box::new(certifier))) })
    }
}
