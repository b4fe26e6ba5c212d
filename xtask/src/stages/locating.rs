//! Connects a run to `gridcheck_locate`, which finds the source line that causes a failure, and the
//! *hot lines* that take the most time on a slow input.
//!
//! Both searches look at the *subject*, which is the solution under test.

use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_engine::{Culprit, Kind, Plan, Problem, ProgramKind, Programs, Solution};
use gridcheck_exec::{Source, SourceProgram};
use gridcheck_generate::{CaseSource, Literals};
use gridcheck_locate::{
    HotLine, LEAST_SAMPLED_SECONDS, Subject, hot_lines, locate, measure_growth,
};
use gridcheck_report::{HotLineReport, SlowestReport};

use super::{Finding, Roles, Stages};
use crate::checkout;
use crate::options::{SubjectOptions, path_argument};

/// The default of `--locate-time`.
pub const DEFAULT_LOCATE_TIME: &str = "20s";

const UNSUPPORTED_LANGUAGE_MESSAGE: &str =
    "the faulty line can be found only in a Python, C or C++ file that is given with --source";

const INTERACTIVE_MESSAGE: &str = "the faulty line cannot be found for an interactive problem. \
    A failure is shown with its dialogue instead, and with the line of any crash";

/// Fails unless some subject is in a language in which lines can be located, and the problem is not
/// interactive.
pub fn require_locatable(problem: &Problem, subject: &SubjectOptions) -> Result<()> {
    let is_locatable = |solution: &Solution| match &solution.spec.kind {
        ProgramKind::File(path) => Source::syntax_of(path).is_some(),
        _ => false,
    };
    ensure!(subject.subjects_of(problem).iter().any(is_locatable), UNSUPPORTED_LANGUAGE_MESSAGE);
    ensure!(!problem.is_interactive(), INTERACTIVE_MESSAGE);
    Ok(())
}

impl Roles<'_> {
    /// The subject's source, if lines can be located in its language.
    fn locatable_source(&self) -> Option<&SourceProgram> {
        self.subject_source()
            .filter(|program| program.source.syntax().is_some() && !self.problem.is_interactive())
    }

    /// Gathers what `gridcheck_locate` needs to know about the subject, if lines can be located in
    /// it. `literals` are the constants in the programs' sources, which new inputs try as values.
    fn locatable_subject<'a>(
        &'a self,
        programs: Programs<'a>,
        literals: &'a Literals,
    ) -> Option<Subject<'a>> {
        Some(Subject {
            session: &self.app.session,
            source: self.locatable_source()?,
            programs,
            tests: &self.problem.tests,
            literals,
        })
    }
}

/// Whether and how the faulty line of a failure is searched for.
#[derive(Clone, Copy)]
pub enum LineSearch {
    /// Nothing is done.
    None,
    /// The line is not searched for, but the report shows the `locate` command that would do so.
    Offer,
    /// The line is searched for, for at most this long.
    Run(Duration),
}

impl LineSearch {
    /// Divides the search time evenly between this many failures.
    pub(super) fn split_between(self, failures: usize) -> Self {
        match self {
            Self::Run(time) => Self::Run(time / failures.max(1) as u32),
            other => other,
        }
    }

    /// Adds the lines that may hold the bug, or the command that finds them, to a failure for which
    /// the subject is blamed.
    pub(super) fn apply(self, roles: &Roles, finding: &mut Finding) -> Result<()> {
        // Without the checker, right outputs count as failures too, and would point to right lines.
        let lacks_checker = roles.problem.may_be_another_right_answer(&finding.failure);
        match self {
            _ if finding.failure.culprit != Culprit::Subject => {}
            Self::None => {}
            // The solution may be right, so its lines are not the next thing to look at.
            Self::Offer if finding.is_inconclusive => {}
            // The search would suggest copying a bug of the reference.
            Self::Run(_) if finding.dissenter.is_some() => {}
            Self::Run(_) if lacks_checker => finding
                .location
                .notes
                .push("the faulty line cannot be found until there is a checker".into()),
            Self::Offer => finding.locate_command = locate_command(roles, finding),
            Self::Run(time) => {
                let roles = &roles.without_vote(&finding.failure);
                let literals = roles.literals();
                let deadline = roles.app.session.deadline(time);
                match roles.locatable_subject(roles.programs_for(&finding.failure), &literals) {
                    Some(subject) => {
                        finding.location = locate(
                            subject,
                            &finding.failure,
                            finding.undefined_behaviour.as_ref(),
                            deadline,
                        );
                    }
                    None => {
                        let why = if roles.problem.is_interactive() {
                            INTERACTIVE_MESSAGE
                        } else {
                            UNSUPPORTED_LANGUAGE_MESSAGE
                        };
                        finding.location.notes.push(why.into());
                    }
                }
            }
        }
        roles.app.session.check_cancelled()
    }
}

/// The command that locates the line of a saved failure, if the subject's language allows that.
fn locate_command(roles: &Roles, finding: &Finding) -> Option<String> {
    // The command is offered only for a source in which lines can be located.
    roles.locatable_source()?;
    let problem = roles.problem.path.as_deref().map_or(roles.problem.name.clone(), path_argument);
    let file = path_argument(finding.saved.as_ref()?.file.as_ref()?.as_ref());
    let words =
        [problem, file].into_iter().chain(roles.options_for(&finding.failure).to_arguments());
    Some(format!("{} locate {}", checkout::program_name(), shell_words::join(words)))
}

impl Stages<'_> {
    /// Spends `time` on the run's slowest input, to measure which lines are hot and how the running
    /// time grows with size.
    pub fn explain_slowness(&mut self, roles: &Roles, time: Duration) -> Result<()> {
        let session = &roles.app.session;
        let has_other_failure =
            self.findings.iter().any(|finding| finding.failure.kind != Kind::Timeout);
        let Some(slowest) = self.slowest.clone().filter(|_| !has_other_failure) else {
            return Ok(());
        };
        let deadline = session.deadline(time);
        let activity = session.activity("measuring");

        let literals = Literals::default();
        let mut lines = Vec::new();
        if let Some(subject) = roles
            .locatable_subject(roles.programs(), &literals)
            .filter(|_| slowest.seconds >= LEAST_SAMPLED_SECONDS)
        {
            activity.step("where the time goes");
            // Sampling gets 60% of the time, which leaves the rest for measuring growth.
            let sampled = hot_lines(subject, &slowest.input, deadline.within(time.mul_f64(0.6)));
            session.check_cancelled()?;
            match sampled {
                Ok(sampled) => lines = sampled,
                Err(why) => self.reporter.warn(format!(
                    "the lines that take the most time could not be measured: {why:#}"
                )),
            }
        }
        activity.step("how the time grows");
        let growth = measure_growth(&roles.programs(), &slowest, deadline)?;
        drop(activity);

        let hot_line = |HotLine { line, share, source }| HotLineReport { line, share, source };
        self.reporter.report.slowest = Some(SlowestReport {
            growth: growth.exponents,
            laws: growth.laws,
            hot_lines: lines.into_iter().map(hot_line).collect(),
            ..slowest.into()
        });
        // Measuring growth runs new inputs. If one of them failed, it runs again as a stage, so
        // that it is reported like any other failure.
        if let Some(entry) = growth.failing.filter(|_| self.findings.is_empty()) {
            self.run(roles, [("growth", Plan::new(CaseSource::Stored(vec![entry])))])?;
        }
        session.check_cancelled()
    }
}
