//! What happens to a failure once it is found: it is saved, shrunk, saved again and explained.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::run::{Answer, Culprit, Deadline, Failure, Kind, Slowest, UNKNOWN};
use gridcheck_fuzz::shrink::{Effort, reduce};

use super::progress::Spinner;
use super::{Policy, Roles, Stages, explain};
use crate::interrupt::InterruptibleClock;
use crate::options::{SubjectOptions, path_word};
use crate::store::{self, StoredCase};
use crate::{checkout, console, interrupt};

/// Shrinks a failure for so long, with no proof.
pub fn shrink(roles: &Roles, failure: &mut Failure, time: Duration) -> Result<()> {
    shrink_until(roles, failure, Deadline::after(&InterruptibleClock, time), false, false)
}

fn shrink_until(
    roles: &Roles,
    failure: &mut Failure,
    deadline: Deadline,
    prove: bool,
    keep_symptom: bool,
) -> Result<()> {
    if deadline.has_passed() || failure.culprit == Culprit::Generator || failure.contradicts_record
    {
        return Ok(());
    }
    // The solver that could not certify a case is then the subject.
    if failure.culprit == Culprit::Solver {
        let (solver, symptom) =
            (Roles::new(roles.puzzle, &SubjectOptions::default())?, failure.symptom.clone());
        failure.culprit = Culprit::Subject;
        let result = shrink_until(&solver, failure, deadline, prove, keep_symptom);
        (failure.culprit, failure.symptom) = (Culprit::Solver, symptom);
        return result;
    }
    let (input, first, spinner) =
        (roles.puzzle.read(&failure.input)?, failure.cells, Spinner::new("shrinking"));
    let progress = |cells| {
        if cells < first {
            spinner.show(&format!(
                "{}, from {first}",
                console::count(cells as u64, roles.puzzle.description.unit())
            ));
        }
    };
    reduce(
        &roles.programs(),
        failure,
        input,
        Effort { deadline, prove, keep_symptom, progress: &progress },
    )
}

impl Stages<'_> {
    /// Reports every failure, even if an interrupt or error keeps some from being shrunk.
    pub(super) fn follow_up(&mut self, roles: &Roles) -> Result<()> {
        let mut result =
            self.excused.take().map_or(Ok(()), |excused| self.warn_of_excused(roles, excused));
        for mut failure in std::mem::take(&mut self.found) {
            result = result.and_then(|()| self.follow(roles, &mut failure));
            let is_same =
                |known: &Failure| (&known.input, known.kind) == (&failure.input, failure.kind);
            if self.policy == Policy::Every || !self.reporter.report.failures.iter().any(is_same) {
                self.reporter.report.failures.push(failure);
            }
        }
        result
    }

    /// Shrinking and explaining share one budget.
    fn follow(&mut self, roles: &Roles, failure: &mut Failure) -> Result<()> {
        // Explaining every stored input in depth would make a replay many times slower.
        let is_first = self.policy != Policy::Every || self.reporter.report.failures.is_empty();
        let time = if is_first { self.options.shrink_time } else { Duration::ZERO };
        let deadline = Deadline::after(&InterruptibleClock, time);
        if self.policy != Policy::Every && !time.is_zero() {
            console::note(&format!("shrinking a {} from {}", failure.kind, failure.origin));
            let shrinking = deadline.within(time - (time / 10).min(explain::MOST_TIME));
            let result =
                shrink_until(roles, failure, shrinking, true, self.policy == Policy::Distinct);
            self.save(roles, failure, "shrunk");
            result?;
        }
        if let Some(stem) = self.corpus_stem.take() {
            let path = stored(roles, failure).save_as(&stem)?;
            point_at(roles, failure, &path);
        }
        interrupt::check()?;
        explain::explain(roles, failure, deadline)
    }

    fn warn_of_excused(&mut self, roles: &Roles, mut failure: Failure) -> Result<()> {
        let result =
            shrink(roles, &mut failure, self.options.shrink_time.min(Duration::from_secs(2)));
        self.reporter.warn(format!(
            "{}. The program prints {} for this input, whose answer is {}; --strict makes that a failure.\n{}",
            failure.excuse.unwrap_or_default(),
            console::clip(failure.actual.trim(), 200),
            console::clip(failure.expected.map(|it| it.to_string()).unwrap_or_default().trim(), 200),
            console::indent(&crate::report::text::excerpt(&failure.input)),
        ));
        result
    }

    /// The slowest input is no failure, so it is kept where the next `check` does not look.
    pub(super) fn save_slowest(&mut self, roles: &Roles) -> Result<()> {
        if let Some(failure) = self.found.iter().find(|failure| failure.kind == Kind::Timeout) {
            let seconds = roles.programs().time_limit().as_secs_f64();
            self.reporter.add_slowest(Some(Slowest::new(seconds, failure.input.clone())));
        }
        let Some(Slowest { seconds, input, .. }) =
            self.reporter.report.slowest.as_ref().filter(|_| self.found.is_empty())
        else {
            return Ok(());
        };
        let time = Duration::from_secs_f64(*seconds);
        let description = Some(format!("The slowest input found, at {time:.1?}.\n"));
        let case =
            StoredCase { input, answers: Some(roles.puzzle.unknown_answers(input)), description };
        let path = case.save_in(&self.out().join("slowest").join(&roles.puzzle.name), "slowest")?;
        self.reporter.say(
            console::PLAIN,
            &format!("the slowest input takes {time:.1?}, and is saved as {}", path.display()),
        );
        Ok(())
    }

    /// A folder that cannot be written is no reason to lose the report too.
    pub(super) fn save(&mut self, roles: &Roles, failure: &mut Failure, state: &str) {
        // A copy would lose the answer that is in dispute, or have it taken for an unknown one.
        let needs_original = failure.contradicts_record
            || matches!(&failure.expected, Some(Answer::Text(it)) if it.trim() == UNKNOWN);
        let saved = match (&failure.stored, failure.culprit) {
            (Some(name), _) if needs_original => Ok(PathBuf::from(name)),
            // It is no valid input, so it goes where `replay` does not look.
            (_, Culprit::Generator) => {
                let path = self
                    .out()
                    .join(".artifacts")
                    .join(store::name_for("generator", failure.input.as_bytes()));
                store::write_atomically(&path, failure.input.as_bytes()).map(|()| path)
            }
            _ => stored(roles, failure).save_in(
                &self.out().join(&roles.puzzle.name),
                &format!("{state}-{}", failure.kind),
            ),
        };
        match saved {
            Ok(path) if path.exists() => point_at(roles, failure, &path),
            Ok(_) => {}
            Err(error) => self.reporter.warn(format!("the failure is not saved: {error:#}")),
        }
    }
}

fn stored<'a>(roles: &Roles, failure: &'a Failure) -> StoredCase<'a> {
    let culprit = match (failure.culprit, roles.options.words()) {
        (Culprit::Subject, words) if !words.is_empty() => shell_words::join(words),
        (Culprit::Subject | Culprit::Solver, _) => "the built-in solver".into(),
        (other, _) => format!("the {other}"),
    };
    StoredCase::of_failure(roles.puzzle, failure, &culprit)
}

/// Gives the failure its file, and the command that fails again.
fn point_at(roles: &Roles, failure: &mut Failure, file: &Path) {
    let (command, rest) = match failure.generated.map(|(seed, index)| (seed, index + 1)) {
        Some((seed, case)) => (
            "check",
            format!(
                "--family generator --no-corpus --seed {seed} --cases {case} --shard {case}/{case}"
            ),
        ),
        None => ("replay", shell_words::quote(&path_word(file)).into()),
    };
    let puzzle = shell_words::join(roles.puzzle.path.as_deref().map(path_word));
    let parts =
        [&checkout::our_name(), command, &puzzle, &rest, &shell_words::join(roles.options.words())];
    failure.command = Some(Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(" "));
    failure.file = Some(file.display().to_string());
}
