//! Turns the runs of a package's submissions into the report's table, and any unexpected verdict
//! into a failure.
//!
//! A *submission* is one of the package's solutions, filed under the verdict that it should get. A
//! [`Finding`] is a failure with the details that the report shows, such as the command that
//! reproduces it.

use anyhow::{Result, ensure};
use gridcheck_engine::{Culprit, Failure, Fault, Kind, Outcome};
use gridcheck_package::{Package, Test, Verdict, VerdictMismatch};
use gridcheck_report::{
    GroupResult, SUBMISSIONS_STAGE, Stage, Status, SubmissionRow, SubmissionTable,
};

use super::jury::{Judged, NotRun, SubmissionResult, TestRun};
use crate::checkout;
use crate::options::{SubjectOptions, path_argument};
use crate::stages::{Finding, Saved, Stages};

/// Adds the table to the report. Returns a finding for each submission that did not get its
/// expected verdict, with the submission's index.
pub fn report(
    stages: &mut Stages,
    package: &Package,
    options: &SubjectOptions,
    judged: &Judged,
) -> Result<Vec<(usize, Finding)>> {
    let mut stage = Stage {
        seconds: judged.seconds,
        ..Stage::new(SUBMISSIONS_STAGE, &package.name, Status::Passed)
    };
    let mut findings = Vec::new();
    let mut rows = Vec::new();
    for (index, result) in judged.results.iter().enumerate() {
        let unexpected = unexpected_failure(package, result);
        rows.push(row(package, result, unexpected.is_some()));
        // The stage counts each run as one case, and at most one failure for each submission.
        let run_count = result.runs.iter().flatten().flatten().count() as u64;
        let failed = u64::from(unexpected.is_some());
        stage.ledger.count(Outcome::Compared, run_count.saturating_sub(failed));
        stage.ledger.count(Outcome::Failed(()), failed);
        findings.extend(unexpected.map(|(test, failure)| {
            (index, finding(package, options, SUBMISSIONS_STAGE, test, failure))
        }));
    }
    if !findings.is_empty() {
        stage.status = Status::Failed;
    }
    let has_run = stage.ledger.cases > 0;
    stages.reporter.add_stage(stage);
    stages.reporter.add_table(SubmissionTable {
        package: package.name.clone(),
        time_limit: judged.time_limit.as_secs_f64(),
        is_time_limit_derived: judged.is_limit_derived,
        groups: package.groups().into_iter().map(String::from).collect(),
        submissions: rows,
    });
    for result in judged
        .results
        .iter()
        .filter(|result| result.needed_extra_time && result.verdict_mismatch().is_none())
    {
        stages.reporter.warn(format!(
            "{} exceeds the time limit here. With more time, it gets its expected verdict",
            result.submission.label
        ));
    }
    let is_skipped_accepted =
        |result: &SubmissionResult| result.submission.is_accepted() && result.runs.is_err();
    if judged.is_limit_derived && judged.results.iter().any(is_skipped_accepted) {
        stages.reporter.warn(
            "the time limit is derived without the accepted submissions that could not run, so it may be too low".into(),
        );
    }
    ensure!(
        has_run,
        "nothing was judged: {} has no submission that can run here",
        package.path.display()
    );
    Ok(findings)
}

/// Makes the finding for a failure on one of the package's own files. Such a failure is neither
/// shrunk nor saved.
pub fn finding(
    package: &Package,
    options: &SubjectOptions,
    stage: &str,
    test: Option<&Test>,
    failure: Failure,
) -> Finding {
    let origin = test.map_or("the package's tests".into(), |test| package.display_test(test));
    let words =
        ["replay".into(), path_argument(&package.path)].into_iter().chain(options.to_arguments());
    let command = format!("{} {}", checkout::program_name(), shell_words::join(words));
    let file = test.map(|test| package.display_test(test));
    Finding {
        saved: Some(Saved { file, transcript: None, command }),
        ..Finding::new(&package.name, stage, Failure { origin, ..failure })
    }
}

/// The failure to report if a submission did not do as the package expects, with the test that
/// shows it, if one does.
fn unexpected_failure<'p>(
    package: &'p Package,
    result: &SubmissionResult,
) -> Option<(Option<&'p Test>, Failure)> {
    let submission = &result.submission;
    let package_failure = |fault| Failure {
        program: Some(submission.program.name.clone()),
        ..Failure::new(Culprit::Package, fault)
    };
    let runs = match &result.runs {
        Ok(runs) => runs,
        Err(NotRun::Skipped(_)) => return None,
        Err(NotRun::CompileError(message)) => {
            return Some((
                None,
                package_failure(
                    Fault::new(Kind::UnexpectedVerdict, "it does not compile").with_detail(message),
                ),
            ));
        }
    };
    // A run with no verdict means that the checker or the interactor failed. That is reported
    // first.
    let judge_error =
        runs.iter().position(|run| run.as_ref().is_some_and(|run| run.verdict.is_none()));
    let index = match judge_error.map(VerdictMismatch::Forbidden).or(result.verdict_mismatch())? {
        VerdictMismatch::Forbidden(index) => index,
        VerdictMismatch::Missing(required) => {
            let required = Vec::from_iter(
                required
                    .iter()
                    .filter(|verdict| **verdict != Verdict::OutputLimit)
                    .map(Verdict::to_string),
            );
            let is_all_accepted =
                runs.iter().flatten().all(|run| run.verdict == Some(Verdict::Accepted));
            let observed = if is_all_accepted {
                "it passes every test"
            } else {
                "no test gives it that verdict"
            };
            let actual = format!("it is expected to get {}, but {observed}", required.join(" or "));
            return Some((None, package_failure(Fault::new(Kind::UnexpectedVerdict, actual))));
        }
    };
    let run = runs[index].as_ref()?;
    let verdict = verdict_name(run);
    let mut failure = run.failure.as_deref().cloned().unwrap_or_else(|| {
        package_failure(Fault::new(
            Kind::UnexpectedVerdict,
            format!("{verdict}, which is not permitted on this test"),
        ))
    });
    if failure.culprit == Culprit::Subject && !submission.is_accepted() {
        failure.detail += &format!(
            "The package lists this submission as {}, so it must not get {verdict}.\n",
            submission.category
        );
    }
    Some((Some(&package.tests[index]), failure))
}

/// The verdict's abbreviation. `JE`, for judge error, means that the checker or interactor failed.
fn verdict_name(run: &TestRun) -> String {
    run.verdict.map_or("JE".into(), |verdict| verdict.to_string())
}

/// One submission's row of the table. The verdict `CE` means a compile error.
fn row(package: &Package, result: &SubmissionResult, is_unexpected: bool) -> SubmissionRow {
    let mut row = SubmissionRow {
        name: result.submission.label.clone(),
        expected: result.submission.category.clone(),
        status: if is_unexpected { Status::Failed } else { Status::Passed },
        reason: None,
        verdict: None,
        groups: Vec::new(),
    };
    match &result.runs {
        Err(NotRun::Skipped(why)) => {
            row.status = Status::Skipped;
            row.reason = Some(why.clone());
        }
        Err(NotRun::CompileError(_)) => row.verdict = Some("CE".into()),
        Ok(runs) => {
            let with_tests = || {
                package.tests.iter().zip(runs).filter_map(|(test, run)| Some((test, run.as_ref()?)))
            };
            row.verdict = summary("", with_tests()).map(|all| all.verdict);
            row.groups = package
                .groups()
                .into_iter()
                .filter_map(|group| {
                    summary(group, with_tests().filter(|(test, _)| test.group == group))
                })
                .collect();
        }
    }
    row
}

/// Summarizes a group's runs by their first verdict that is not "accepted" and their longest time.
fn summary<'a>(
    group: &str,
    runs: impl Iterator<Item = (&'a Test, &'a TestRun)> + Clone,
) -> Option<GroupResult> {
    let first_failure = runs.clone().find(|(_, run)| run.verdict != Some(Verdict::Accepted));
    Some(GroupResult {
        group: group.into(),
        verdict: first_failure.map_or(Verdict::Accepted.to_string(), |(_, run)| verdict_name(run)),
        test: first_failure.map(|(test, _)| test.name.clone()),
        seconds: runs.map(|(_, run)| run.time).max()?.as_secs_f64(),
    })
}
