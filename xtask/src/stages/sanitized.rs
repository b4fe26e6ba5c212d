//! Gives some small cases to a sanitized build of a C or C++ subject that has passed. Undefined
//! behaviour can print the right answer here, and another on the judge.

use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{Alone, Culprit, Deadline, Effort, Failure, Plan, Programs, reduce};
use gridcheck_exec::{Session, sanitizers_cause, stop_line};
use gridcheck_generate::{Entry, Generator, NoInput, Supply};
use gridcheck_report::{console, text};

use super::{Roles, Stages};

/// It gets one case in so many, or that part of the time.
const SHARE: u32 = 10;

/// Past these, a longer run is better spent on answers.
const MOST_CASES: u64 = 2000;
const MOST_TIME: Duration = Duration::from_secs(20);

/// Fewer cases are not worth a second build.
const FEWEST_CASES: u64 = 20;

const MOST_CELLS: usize = 2000;

/// What stops only a sanitized build, whose frames are larger and whose allocator is stricter.
const OWN_LIMITS: [&str; 3] = ["stack-overflow", "requested allocation size", "out of memory"];

/// The part of a run that the sanitized build gets.
#[derive(Clone, Copy)]
pub struct SanitizedShare {
    cases: u64,
    time: Option<Duration>,
}

impl SanitizedShare {
    /// Takes it from a run of so many cases or so much time, if the subject can have one.
    pub fn take(roles: &Roles, cases: Option<u64>, time: &mut Option<Duration>) -> Option<Self> {
        let cases = cases.map_or(MOST_CASES, |it| (it / u64::from(SHARE)).min(MOST_CASES));
        (roles.can_sanitize() && cases >= FEWEST_CASES).then_some(())?;
        let share = time.map(|it| (it / SHARE).min(MOST_TIME));
        *time = time.zip(share).map(|(whole, share)| whole - share);
        Some(Self { cases, time: share })
    }
}

impl Stages<'_> {
    /// Warns of the first input that a sanitizer stops, unless the run has failed already.
    pub fn sanitize(
        &mut self,
        roles: &Roles,
        share: SanitizedShare,
        mut generator: Generator,
    ) -> Result<()> {
        if self.has_failed() {
            return Ok(());
        }
        let session = &self.app.session;
        let sanitized = roles.sanitized_subject();
        session.check_cancelled()?;
        let Some(subject) = sanitized else {
            console::note(
                "undefined behaviour is not looked for, since the source does not build with sanitizers; --sanitize shows why",
            );
            return Ok(());
        };
        let programs = Programs {
            subject: Some(subject),
            alone: Alone::Never,
            ..roles.programs().without_truth()
        };
        generator.scope.max_cells = MOST_CELLS;
        let inputs =
            roles.problem.tests.samples.iter().map(|it| Entry { recorded: None, ..it.clone() });
        let stored = Plan::new(Supply::Stored(inputs.collect()));
        let plans = [stored, roles.generated(generator, Some(share.cases), None)];
        let Some(mut failure) = first_failure(session, &programs, plans, share.time)? else {
            return Ok(());
        };
        let cause = sanitizers_cause(&failure.detail);
        if failure.culprit != Culprit::Subject
            || cause.is_none_or(|it| OWN_LIMITS.iter().any(|limit| it.contains(limit)))
        {
            // A sanitizer makes a program slower and larger, and may not start at all.
            console::note(&format!(
                "the search for undefined behaviour ended early, at a {}",
                failure.symptom
            ));
            return Ok(());
        }
        let time = self.options.shrink_time.min(Duration::from_secs(2));
        let effort = Effort { keep_symptom: true, ..Effort::until(session.deadline(time)) };
        let input = roles.problem.read(&failure.input.text)?;
        reduce(&programs, &mut failure, input, effort)?;
        self.reporter.warn(warning(&roles.options.name(), &failure));
        Ok(())
    }
}

fn first_failure(
    session: &Session,
    programs: &Programs,
    plans: [Plan; 2],
    time: Option<Duration>,
) -> Result<Option<Failure>> {
    let (deadline, mut failure) = (time.map(|it| session.deadline(it)), None);
    for plan in plans {
        let mut plan = Plan { time: deadline.map(Deadline::left), ..plan };
        plan.request.limit = Some(programs.time_limit().min(Duration::from_secs(1)));
        let ran = programs.run(&plan, |findings| {
            failure = findings.failures.into_iter().next();
            failure.is_none()
        });
        match ran.and(session.check_cancelled()) {
            Err(error) if !error.is::<NoInput>() => return Err(error),
            _ if failure.is_some() => break,
            _ => {}
        }
    }
    Ok(failure)
}

fn warning(source: &str, failure: &Failure) -> String {
    let line = stop_line(source, &failure.detail);
    let place = line.map_or(source.into(), |line| format!("line {line} of {source}"));
    let cause = sanitizers_cause(&failure.detail);
    format!(
        "a sanitized build stops at {place} on this input: {}. Undefined behaviour may give another answer on the judge; --sanitize makes it a failure.\n{}",
        gridcheck_engine::clip(cause.unwrap_or(&failure.actual), 200),
        console::indent(&text::excerpt(&failure.input.text)),
    )
}
