//! What happens to a failure once it is found: it is saved, shrunk, saved again and explained.
//!
//! A failure's *culprit* is the program that is blamed, which is usually the *subject*, the
//! solution under test. The *reference* is the solution that is taken to be right. With no
//! reference, several subjects *vote*, and the majority's answer counts. A failure *contradicts the
//! record* if the reference disagrees with the stored answer of a test.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{
    Answer, Culprit, Deadline, Failure, Kind, Proof, Rerun, ShrinkOptions, Slowest, UNKNOWN_ANSWER,
    shrink_failure,
};
use gridcheck_report::{Explanation, FailurePrinter, console};

use super::{Finding, LineSearch, Policy, Roles, Saved, Stages, explain};
use crate::checkout;
use crate::options::{SubjectOptions, path_argument};
use crate::store::{self, StoredCase};

/// The most time for shrinking a wrong answer that the judge accepts, since it only gets a warning.
const EXCUSED_SHRINK_TIME: Duration = Duration::from_secs(2);

/// The length to which a warning clips each output that it quotes. An output may have megabytes,
/// and the warning must stay readable.
const QUOTED_OUTPUT_LENGTH: usize = 200;

/// Shrinks a failure for at most `time`, without trying to prove that the result is the smallest.
pub fn shrink(roles: &Roles, failure: &mut Failure, time: Duration) -> Result<()> {
    shrink_with(roles, failure, ShrinkOptions::until(roles.app.session.deadline(time))).map(drop)
}

/// Shrinks a failure in place, and returns which smaller inputs were tried in vain. A generator's
/// bad output is not shrunk, and nor is a disputed stored answer, which holds only for its own
/// input.
fn shrink_with(
    roles: &Roles,
    failure: &mut Failure,
    shrink_options: ShrinkOptions,
) -> Result<Option<Proof>> {
    if shrink_options.deadline.has_passed()
        || failure.culprit == Culprit::Generator
        || failure.contradicts_record
    {
        return Ok(None);
    }
    // For a case that is too large for a built-in puzzle's brute force, the built-in solver
    // supplies the answer and must prove it. If the solver fails at that, it takes the place of the
    // subject during shrinking, with none of the user's options.
    if failure.culprit == Culprit::Solver
        && let Some(puzzle) = roles.app.catalog.built_in(roles.problem)
    {
        let problem = puzzle.problem();
        let solver = Roles::new(roles.app, &problem, &SubjectOptions::default())?;
        let symptom = failure.symptom.clone();
        failure.culprit = Culprit::Subject;
        let result = shrink_with(&solver, failure, shrink_options);
        failure.culprit = Culprit::Solver;
        failure.symptom = symptom;
        return result;
    }
    let input = roles.problem.read(&failure.input.text)?;
    let original_cells = failure.input.cells;
    let activity = roles.app.session.activity("shrinking");
    let progress = |cells| {
        if cells < original_cells {
            activity.step(&format!(
                "trying a smaller input, with {} in all",
                console::count(cells as u64, roles.problem.description.unit())
            ));
        }
    };
    shrink_failure(
        &roles.programs_for(failure),
        failure,
        input,
        ShrinkOptions { progress: &progress, ..shrink_options },
    )
}

impl Stages<'_> {
    /// Shrinks, saves and explains the pending failures. Each is reported, even if an interrupt or
    /// an error keeps it from being shrunk.
    pub(super) fn follow_up(&mut self, roles: &Roles) -> Result<()> {
        let mut result =
            self.excused.take().map_or(Ok(()), |excused| self.warn_of_excused(roles, excused));
        let pending = std::mem::take(&mut self.pending);
        let line_search = self.line_search.split_between(pending.len());
        for mut finding in pending {
            let failure_roles = &roles.for_failure(&finding.failure);
            // Shrinking and explaining share one budget. In a run that does not shrink, only the
            // first failure gets that budget, since explaining every one in depth would make a
            // replay many times slower.
            let gets_time = self.policy.shrinks() || self.findings.is_empty();
            let deadline = self.app.session.deadline(if gets_time {
                self.options.shrink_time
            } else {
                Duration::ZERO
            });
            result = result
                .and_then(|()| self.shrink_and_save(roles, failure_roles, &mut finding, deadline));
            // Different failures may shrink to the same one, which is then reported only once.
            let shrunk = &finding.failure;
            let is_same = |known: &Finding| {
                let known = &known.failure;
                (&known.input.text, known.kind, &known.program)
                    == (&shrunk.input.text, shrunk.kind, &shrunk.program)
            };
            if !self.policy.shrinks() || !self.findings.iter().any(is_same) {
                result = result.and_then(|()| {
                    self.ask_for_second_opinion(failure_roles, &mut finding)?;
                    self.explain_and_show(failure_roles, &mut finding, deadline, line_search)
                });
                self.findings.push(finding);
            }
        }
        result
    }

    /// Prints a shrunk failure at once, and then each thing that is found out about it.
    fn explain_and_show(
        &self,
        roles: &Roles,
        finding: &mut Finding,
        deadline: Deadline,
        line_search: LineSearch,
    ) -> Result<()> {
        finding.explanation = Explanation::new(roles.problem, &roles.programs(), &finding.failure);
        let Failure { votes, expected, .. } = &finding.failure;
        if roles.is_vote() && votes.is_empty() && expected.is_some() {
            let note = "there is no reference, so the expected output of a generated input is only what the other solutions print";
            finding.explanation.notes.push(note.into());
        }
        finding.is_shown = self.policy.shrinks();
        let mut printer = FailurePrinter::default();
        let mut show = |finding: &Finding| {
            if finding.is_shown {
                self.reporter.say_styled(&printer.unshown_part(&finding.report()));
            }
        };
        show(finding);
        let explained = explain::explain(roles, finding, deadline);
        show(finding);
        let result = explained.and_then(|()| line_search.apply(roles, finding));
        show(finding);
        if finding.is_shown {
            self.reporter.say_styled(&FailurePrinter::last_part(&finding.report()));
        }
        result
    }

    /// Shrinks a finding, saves the result, and adds it to the regression tests if `--save` asks
    /// for that. `roles` has all of the run's programs, and `failure_roles` only those that this
    /// failure needs.
    fn shrink_and_save(
        &mut self,
        roles: &Roles,
        failure_roles: &Roles,
        finding: &mut Finding,
        deadline: Deadline,
    ) -> Result<()> {
        let time = deadline.left();
        if self.policy.shrinks() && !time.is_zero() {
            let failure = &mut finding.failure;
            console::note("shrinking the failing input");
            // A tenth of the time, up to a cap, is kept for the explanation.
            let shrink_deadline = deadline.within(time - (time / 10).min(Explanation::MOST_TIME));
            let shrink_options = ShrinkOptions {
                prove: true,
                keep_symptom: self.policy == Policy::Distinct,
                ..ShrinkOptions::until(shrink_deadline)
            };
            let proof = shrink_with(failure_roles, failure, shrink_options);
            self.save(roles, finding, "shrunk");
            finding.proof = proof?;
        }
        if finding.failure.contradicts_record && self.corpus_stem.take().is_some() {
            let warning = "the input is not added to the corpus, since the reference contradicts its stored answer. Correct or remove that answer first";
            self.reporter.warn(warning.into());
        }
        if let Some(stem) = self.corpus_stem.take() {
            let path = stored_case(roles, &finding.failure).save_as(&stem)?;
            finding.saved = Some(saved_failure(roles, self.policy, &finding.failure, &path));
        }
        self.app.session.check_cancelled()
    }

    /// Shrinks a wrong answer that the problem's online judge is known to accept, and reports it as
    /// a warning.
    fn warn_of_excused(&mut self, roles: &Roles, mut failure: Failure) -> Result<()> {
        let result = shrink(
            &roles.for_failure(&failure),
            &mut failure,
            self.options.shrink_time.min(EXCUSED_SHRINK_TIME),
        );
        self.reporter.warn(format!(
            "{}. The program prints {} for this input, whose answer is {}; --strict makes that a failure.\n{}",
            failure.excuse.unwrap_or_default(),
            gridcheck_engine::clip(failure.actual.trim(), QUOTED_OUTPUT_LENGTH),
            gridcheck_engine::clip(failure.expected.map(|answer| answer.to_string()).unwrap_or_default().trim(), QUOTED_OUTPUT_LENGTH),
            console::indent(&gridcheck_report::text::excerpt(&failure.input.text)),
        ));
        result
    }

    /// Saves the slowest input in a folder that the next `check` does not read, since the input is
    /// not a failure. If the run has a failure, nothing is saved here, but an input that timed out
    /// is recorded as the slowest.
    pub(super) fn save_slowest(&mut self, roles: &Roles) -> Result<()> {
        if let Some(finding) =
            self.pending.iter().find(|finding| finding.failure.kind == Kind::Timeout)
        {
            let seconds = roles.programs().time_limit().as_secs_f64();
            let timed_out =
                Slowest { seconds, subject: 0, input: finding.failure.input.text.clone() };
            self.slowest = Slowest::of(self.slowest.take(), Some(timed_out));
        }
        let Some(Slowest { seconds, input, .. }) =
            self.slowest.as_ref().filter(|_| self.pending.is_empty())
        else {
            return Ok(());
        };
        let time = Duration::from_secs_f64(*seconds);
        let description = Some(format!("The slowest input found, at {time:.1?}.\n"));
        let case = StoredCase {
            input,
            answers: Some(roles.problem.unknown_answers(input)),
            description,
            transcript: None,
        };
        let path = case.save_in(
            &self.out_for(roles.problem).join("slowest").join(&roles.problem.name),
            "slowest",
        )?;
        self.reporter
            .say(console::PLAIN, &format!("the slowest input is saved as {}", path.display()));
        Ok(())
    }

    /// Saves a finding, with `state` (`found` or `shrunk`) at the start of its file name. An error
    /// only gives a warning, so that an unwritable folder does not lose the report too.
    pub(super) fn save(&mut self, roles: &Roles, finding: &mut Finding, state: &str) {
        let failure = &finding.failure;
        // In two situations the report points to the stored test itself, and no copy is saved. A
        // copy would lose a stored answer that the reference disputes. And where the true answer is
        // `?`, that text in a copy would be read as the mark of an unknown answer.
        let needs_original = failure.contradicts_record
            || matches!(&failure.expected, Some(Answer::Text(answer)) if answer.trim() == UNKNOWN_ANSWER);
        let saved = match (failure.rerun, failure.culprit) {
            // A replayed file needs no copy. A regression test that is compiled into gridcheck may
            // have no file, and is then saved like any other failure.
            _ if matches!(self.policy, Policy::Replay { .. })
                && Path::new(&failure.origin).exists() =>
            {
                Ok(PathBuf::from(&failure.origin))
            }
            (Rerun::StoredInput, _) if needs_original => Ok(PathBuf::from(&failure.origin)),
            // A generator's bad output is not a valid input, so it goes where `replay` does not look.
            (_, Culprit::Generator) => {
                let path = self
                    .out_for(roles.problem)
                    .join(".artifacts")
                    .join(store::name_for("generator", failure.input.text.as_bytes()));
                store::write_atomically(&path, failure.input.text.as_bytes()).map(|()| path)
            }
            _ => stored_case(roles, failure).save_in(
                &self.out_for(roles.problem).join(&roles.problem.name),
                &format!("{state}-{}", failure.kind),
            ),
        };
        match saved {
            Ok(path) => {
                finding.saved =
                    path.exists().then(|| saved_failure(roles, self.policy, failure, &path))
            }
            // `finding.saved` is left as it is, so it still names any file saved before shrinking.
            Err(error) => {
                self.reporter.warn(format!("the failing input could not be saved: {error:#}"))
            }
        }
    }
}

/// The files to store for a failure, with a note that names the culprit.
fn stored_case<'a>(roles: &Roles, failure: &'a Failure) -> StoredCase<'a> {
    let culprit = match (failure.culprit, roles.options.to_arguments()) {
        (Culprit::Subject, _)
            if roles.subjects().len() > 1 || !roles.problem.submissions.is_empty() =>
        {
            failure.program.clone().unwrap_or_default()
        }
        (Culprit::Subject, arguments) if !arguments.is_empty() => shell_words::join(arguments),
        (Culprit::Undecided, _) => "one of several solutions".into(),
        (Culprit::Subject | Culprit::Solver, _) => "the built-in solver".into(),
        (other, _) => format!("the {other}"),
    };
    let mut case = StoredCase::of_failure(roles.problem, failure, &culprit);
    // A majority or an accepted submission may be wrong, and its stored answer would then fail the
    // right program in every replay. So the answer is stored as unknown, and a replay asks again.
    let may_be_wrong = roles.is_vote() || roles.problem.rests_on_accepted_submission(failure);
    if may_be_wrong && roles.options.has_external_subject() {
        case.answers = Some(roles.problem.unknown_answers(case.input));
    }
    case
}

/// Records the file of a failure, and builds the command that reproduces it.
fn saved_failure(roles: &Roles, policy: Policy, failure: &Failure, file: &Path) -> Saved {
    let (command, input_arguments) = match failure.rerun {
        Rerun::Generator { seed, index } => {
            // The generator failed, so there is no input to replay. Of N cases, shard N/N is just
            // the last one, so this command generates only the case that failed.
            let case = index + 1;
            (
                "check",
                format!(
                    "--family generator --no-corpus --seed {seed} --cases {case} --shard {case}/{case}"
                ),
            )
        }
        _ if policy == (Policy::Replay { as_bytes: true }) => {
            ("replay", shell_words::join(["--bytes", &roles.problem.name, &path_argument(file)]))
        }
        Rerun::Input | Rerun::StoredInput => {
            ("replay", shell_words::quote(&path_argument(file)).into())
        }
    };
    // A reference that had no answer to this input would only keep the replay waiting for its limit.
    let is_beyond_reference = failure.culprit == Culprit::Subject
        && failure.expected.is_none()
        && matches!(failure.kind, Kind::Crash | Kind::Timeout | Kind::MemoryLimit)
        && !roles.problem.is_interactive();
    // Removing the reference's flags does not help if the replay would then use the description's reference or a
    // package's submission.
    let has_other_reference =
        roles.problem.description.setup.reference.is_some() || roles.problem.package.is_some();
    let mut options = roles.options_for(failure);
    if is_beyond_reference && !has_other_reference {
        options.helpers.remove_reference();
    }
    let puzzle = shell_words::join(roles.problem.path.as_deref().map(path_argument));
    let parts = [
        &checkout::program_name(),
        command,
        &puzzle,
        &input_arguments,
        &shell_words::join(options.to_arguments()),
    ];
    let command = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ");
    let transcript = failure
        .transcript
        .as_ref()
        .map(|_| store::transcript_of(file))
        .filter(|path| path.exists());
    Saved {
        file: Some(file.display().to_string()),
        transcript: transcript.map(|path| path.display().to_string()),
        command,
    }
}
