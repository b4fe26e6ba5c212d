//! Searches for what a package's tests miss. A *submission* is one of the package's solutions,
//! filed under the verdict that it should get. There are two kinds of search:
//!
//! - For a valid input on which an accepted submission fails.
//! - For an input that fails a *survivor*, which is a submission that is meant to be wrong but
//!   passes every test.
//!
//! The *reference* is the solution that is taken to be right. With no reference, the accepted
//! submissions are compared with each other.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{Culprit, Failure, HelperRole, Problem, Solution, TrialOptions};
use gridcheck_package::{Verdict, VerdictMismatch};

use gridcheck_report::SMALL_TESTS_STAGE;
use gridcheck_report::console::{self, PLAIN};

use super::answers::why_unjudgeable;
use super::jury::{Jury, SubmissionResult};
use super::{OpenPackage, table};
use crate::options::{GeneratorOptions, SubjectOptions};
use crate::stages::{Finding, LineSearch, Roles, Stages};
use crate::{advice, store, test_set};

/// The stage name that the report shows when a search is skipped.
const STAGE: &str = "check";

/// A search that follows a failure gets at least this share of the time, however long that failure took to shrink. The
/// remaining submissions could otherwise pass with hardly a case run.
const MIN_TIME_SHARE: f64 = 0.25;

/// The settings of a `check` on a package.
pub struct PackageCheck<'a> {
    pub options: &'a SubjectOptions,
    pub generator_options: &'a GeneratorOptions,
    pub seed: u64,
    /// The number of cases of each search.
    pub cases: Option<u64>,
    /// The time for the accepted submissions, and as much again for all the wrong ones that pass the tests.
    pub time: Option<Duration>,
    /// Whether the failures of earlier runs are tried first.
    pub uses_saved: bool,
}

impl PackageCheck<'_> {
    /// Validates the tests, judges every submission on them, and then searches for what they miss.
    pub fn run(&self, stages: &mut Stages, open: &OpenPackage) -> Result<()> {
        let package = &open.package;
        let are_tests_valid = open.validate(stages, self.options)?;
        let judged =
            Jury::new(open.app, package, self.options)?.judge(package.submissions.clone())?;
        let unexpected = table::report(stages, package, self.options, &judged)?;
        if let Some(warning) = why_strength_is_unknown(&judged.results) {
            stages.reporter.warn(warning);
        }
        let (survivors, others): (Vec<_>, Vec<_>) =
            unexpected.into_iter().partition(|(index, _)| is_survivor(&judged.results[*index]));
        stages.findings.extend(others.into_iter().map(|(_, finding)| finding));

        let mut accepted = Vec::from_iter(
            judged
                .results
                .iter()
                .filter(|result| result.submission.is_accepted() && passes_all(result)),
        );
        // The quickest submission comes first, since it becomes the reference if there is none.
        accepted.sort_by_key(|result| {
            result.runs.iter().flatten().flatten().map(|run| run.time).sum::<Duration>()
        });
        let accepted =
            Vec::from_iter(accepted.iter().filter_map(|result| result.submission.solution()));
        let mut still_passing = Vec::from_iter(
            survivors.iter().filter_map(|(index, _)| judged.results[*index].submission.solution()),
        );
        let mut result = Ok(());
        if !are_tests_valid {
            stages.reporter.skip(STAGE, &package.name, "the tests must be valid first");
        } else if accepted.is_empty() {
            stages.reporter.skip(STAGE, &package.name, "no accepted submission passes the tests");
        } else {
            result = self.search_all(stages, open, judged.time_limit, accepted, &mut still_passing);
        }
        // A survivor for which the search found a failing input has been reported with that input.
        // The other survivors are reported for passing every test.
        let is_still_passing = |index: usize| {
            still_passing
                .iter()
                .any(|solution| solution.name == judged.results[index].submission.program.name)
        };
        stages.findings.extend(
            survivors
                .into_iter()
                .filter(|(index, _)| is_still_passing(*index))
                .map(|(_, finding)| finding),
        );
        result
    }

    /// Searches for failures of the accepted submissions, and then of each survivor. A survivor
    /// that fails is removed from `survivors`.
    fn search_all(
        &self,
        stages: &mut Stages,
        open: &OpenPackage,
        time_limit: Duration,
        accepted: Vec<Solution>,
        survivors: &mut Vec<Solution>,
    ) -> Result<()> {
        let mut problem = open.problem(self.options)?;
        problem.limits.time = Some(time_limit);
        let tests =
            problem.tests.all().chain(&problem.tests.of_other_groups).map(|test| &test.cases[..]);
        let unreached = test_set::unreached_limits(&problem.description, tests);
        if !unreached.is_empty() {
            stages.reporter.warn(format!(
                "no test reaches these limits, so add a test for each that a valid input can reach:\n  {}",
                unreached.join("\n  ")
            ));
        }
        // Every submission that is searched has passed the tests already.
        problem.tests.larger.clear();
        problem.tests.of_other_groups.clear();
        if self.uses_saved {
            stages.load_regressions(&mut problem)?;
            // A saved answer was only the output of some submissions, which may have been fixed since.
            problem.tests.saved.iter_mut().for_each(|entry| entry.recorded = None);
        }
        self.generator_options.lower_maximums(&mut problem)?;

        problem.submissions = accepted;
        if let Some(why) = why_unjudgeable(open.app, &problem, &problem.submissions[0])? {
            stages.reporter.skip(STAGE, &problem.name, &why);
            return Ok(());
        }
        // `unchecked_answers` means that an answer file need not be a valid output. With no
        // reference, the answer is an output on which all submissions agree, and `why_unjudgeable`
        // has shown that an output can serve as an answer file. So the setting is kept only if
        // there is a reference.
        problem.description.setup.unchecked_answers &= problem.has_reference();
        let accepted_disagree = self.search_accepted(stages, &mut problem)?;
        if accepted_disagree && !survivors.is_empty() {
            stages.reporter.leave_out(
                "the search for tests that fail the wrong submissions: the right answers are not known".into(),
            );
            return Ok(());
        }
        let needs_reference = !problem.has_reference() && !problem.has_kattis_interactor();
        if let [quickest, ..] = &problem.submissions[..]
            && needs_reference
        {
            // The others have just been compared with this one, so none is asked for a second opinion.
            problem.use_accepted_as_reference(quickest.clone(), Vec::new());
        }
        // Undefined behaviour that gives the right answer would not fail the submission on a judge.
        let options = SubjectOptions { no_sanitize: true, sanitize: false, ..self.options.clone() };
        let time = self.time.map(|time| time / survivors.len().max(1) as u32);
        // The setter knows the bug of a submission that is meant to be wrong.
        if matches!(stages.line_search, LineSearch::Offer) {
            stages.line_search = LineSearch::None;
        }
        for survivor in survivors.clone() {
            problem.submissions = vec![survivor.clone()];
            let roles = Roles::with_solver(open.app, &problem, &options)?;
            stages
                .reporter
                .say(PLAIN, &format!("\n{} is meant to be wrong but passes every test. Searching for a test that it fails", survivor.name));
            let submission = open
                .package
                .submissions
                .iter()
                .find(|submission| submission.program.name == survivor.name);
            let has_expected_verdict = |Finding { failure, .. }: &&Finding| {
                failure.culprit == Culprit::Subject
                    && submission
                        .is_some_and(|submission| submission.requires(Verdict::of(failure.kind)))
            };
            // A certain failure is preferred to an inconclusive one.
            let found = self
                .search(stages, &roles, time, self.seed)?
                .iter()
                .filter(has_expected_verdict)
                .min_by_key(|finding| finding.is_inconclusive);
            if found.is_some_and(|finding| !finding.is_inconclusive) {
                survivors.retain(|other| *other != survivor);
            }
            let advice = advice_on_survivor(&survivor.name, found);
            stages.reporter.warn(advice);
        }
        Ok(())
    }

    /// Searches for failures of the problem's submissions. Each submission that fails is removed,
    /// and the rest are searched again. Returns whether a failure was found that cannot be blamed
    /// on any one of them.
    fn search_accepted(&self, stages: &mut Stages, problem: &mut Problem) -> Result<bool> {
        let original = problem.clone();
        let mut roles = Roles::with_solver(stages.app, &original, self.options)?;
        stages.reporter.add_questions(problem);
        let source = problem
            .description_file
            .as_ref()
            .map_or("the statement and the tests".into(), |file| file.display().to_string());
        stages.reporter.say(
            PLAIN,
            &format!(
                "\nThe input format and its limits are read from {source}. All tests fit them."
            ),
        );
        let deadline = stages.app.session.deadline(self.time.unwrap_or_default());
        let first_finding = stages.findings.len();
        for round in 0.. {
            let count = console::count(roles.subjects().len() as u64, "accepted submission");
            let start = if round == 0 { "Testing" } else { "\nTesting the remaining" };
            let against = if roles.is_vote() { " against each other" } else { "" };
            stages.reporter.say(PLAIN, &format!("{start} {count}{against} on new inputs"));
            let time = self.time.map(|time| deadline.left().max(time.mul_f64(MIN_TIME_SHARE)));
            let findings = self.search(stages, &roles, time, self.seed.wrapping_add(round))?;
            // A failure is inconclusive if it may come from a gap in the problem's description,
            // such as an input that may be invalid. It would recur for one submission after
            // another, and prove nothing.
            if findings.iter().any(|finding| finding.is_inconclusive) {
                return Ok(true);
            }
            // If a failure names no submission, none can be removed, and another round would only
            // find the same failure.
            let names = findings.iter().map(|finding| finding.failure.program.clone());
            let Some(failed) = names.collect::<Option<Vec<_>>>() else { return Ok(true) };
            problem.submissions.retain(|solution| !failed.contains(&solution.name));
            let failed_count = original.submissions.len() - problem.submissions.len();
            let have_most_failed = failed_count > 1 && failed_count > problem.submissions.len();
            if have_most_failed && !problem.helpers.contains_key(&HelperRole::Validator) {
                // Nothing has checked the new inputs, and one missing rule is likelier than a bug in
                // most of the jury's solutions.
                stages.findings[first_finding..]
                    .iter_mut()
                    .for_each(|finding| finding.is_inconclusive = true);
                stages.reporter.add_question(format!(
                    "whether the failing inputs above are valid. Most accepted submissions fail, so the description probably lacks a rule, and none of those failures is certain. \
                     Compare the inputs with the whole statement, including its story. {}",
                    advice::for_missing_rule(problem)
                ));
                return Ok(true);
            }
            if have_most_failed && problem.submissions.is_empty() {
                stages.reporter.warn(
                    "every accepted submission has failed, so the validator may accept invalid inputs. \
                     Compare the failing inputs with the statement"
                        .into(),
                );
            }
            if failed.is_empty() || problem.submissions.is_empty() {
                break;
            }
            roles = roles.with_subjects(
                roles
                    .subjects()
                    .iter()
                    .filter(|subject| !failed.contains(&subject.name))
                    .cloned()
                    .collect(),
            );
        }
        Ok(false)
    }

    /// Runs the stages of a check, and returns what they have found.
    fn search<'s>(
        &self,
        stages: &'s mut Stages,
        roles: &Roles,
        time: Option<Duration>,
        seed: u64,
    ) -> Result<&'s [Finding]> {
        stages.start_search();
        let generator =
            self.generator_options.generator(roles.problem, roles.programs().space, seed)?;
        let mut stored = roles.stored(self.generator_options.max_side);
        stored.retain(|(stage, _)| *stage != SMALL_TESTS_STAGE);
        stages.check(
            roles,
            stored,
            roles.generated(generator, self.cases, time),
            roles.limits_stage(),
        )?;
        let out = stages.out_for(roles.problem);
        for finding in stages.new_findings() {
            let lacks_answer =
                finding.failure.expected.is_none() && finding.failure.culprit == Culprit::Subject;
            // A failure on one of the package's own tests points to that test's file. Nothing may
            // be written there, so only files in the output folder get an answer.
            let saved_file = finding
                .saved
                .as_ref()
                .and_then(|saved| saved.file.as_deref())
                .map(Path::new)
                .filter(|file| file.starts_with(&out));
            if let Some(file) = saved_file.filter(|_| lacks_answer) {
                save_answer(roles, &finding.failure, file)?;
            }
        }
        Ok(stages.new_findings())
    }
}

/// Says what to do about a survivor. `found` is the failure with its expected verdict, if the search found one.
fn advice_on_survivor(name: &str, found: Option<&Finding>) -> String {
    let Some(finding) = found else {
        return format!(
            "no input was found on which {name} gets its expected verdict. Add a harder test, or move the submission to another folder. If it is meant to be too slow, a lower time limit may also do"
        );
    };
    let file = finding.saved.as_ref().and_then(|saved| saved.file.as_deref());
    let input = file.unwrap_or("the failing input");
    match finding.is_inconclusive {
        true => format!(
            "the tests miss the bug in {name}. If {input} is valid, add it and its .ans file to them"
        ),
        false => format!("the tests miss the bug in {name}. Add {input} and its .ans file to them"),
    }
}

/// Returns a warning if no submission that is meant to be wrong has run.
fn why_strength_is_unknown(results: &[SubmissionResult]) -> Option<String> {
    let wrong = Vec::from_iter(results.iter().filter(|result| !result.submission.is_accepted()));
    let cause = match wrong.is_empty() {
        true => "the package has no submission that is meant to be wrong. Add some",
        false => "none of the submissions that are meant to be wrong could run. Make one run",
    };
    wrong
        .iter()
        .all(|result| result.runs.is_err())
        .then(|| format!("{cause}, to learn how strong the tests are"))
}

fn passes_all(result: &SubmissionResult) -> bool {
    result.runs.as_ref().is_ok_and(|runs| {
        runs.iter()
            .all(|run| run.as_ref().is_some_and(|run| run.verdict == Some(Verdict::Accepted)))
    })
}

/// Whether a submission is meant to be wrong, but passes every test.
fn is_survivor(result: &SubmissionResult) -> bool {
    passes_all(result) && matches!(result.verdict_mismatch(), Some(VerdictMismatch::Missing(_)))
}

/// Saves another submission's output as the answer to a failing input. A crash or a time-out is
/// found without an answer, but the input needs one to become a test.
fn save_answer(roles: &Roles, failure: &Failure, input: &Path) -> Result<()> {
    let others = roles.for_failure(failure);
    let trial = others
        .programs()
        .without_subject()
        .trial(&roles.problem.read(&failure.input.text)?, TrialOptions::FRESH)?;
    let answer = trial.truth().or(roles.problem.is_interactive().then_some(""));
    answer.map_or(Ok(()), |answer| {
        store::write_atomically(&input.with_extension("ans"), answer.as_bytes())
    })
}
