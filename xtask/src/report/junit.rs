//! The report for CI servers: a test for each stage that did not fail, and one for each failure.

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, Status, text};
use crate::console::printable;

pub fn render(report: &Report) -> Result<String> {
    let mut suite = TestSuite::new("gridcheck");
    suite.add_properties(report.seed.map(|seed| ("seed".to_string(), seed.to_string())));
    suite.set_system_out(printable(&report.warnings.join("\n")));
    let mut add = |name: &str, mut status: TestCaseStatus, message: &str, time| {
        status.set_message(printable(message));
        let mut test = TestCase::new(printable(name), status);
        test.set_classname("gridcheck").set_time(time);
        suite.add_test_case(test);
    };
    for stage in &report.stages {
        let status = match stage.status {
            Status::Passed => TestCaseStatus::success(),
            Status::Stopped | Status::Skipped(_) => TestCaseStatus::skipped(),
            Status::Failed => continue,
        };
        add(&stage.label(), status, &text::stage(stage), stage.time);
    }
    for finding in &report.findings {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_type(finding.kind.to_string())
            .set_description(printable(&text::finding(finding)));
        let name = format!("{} {} in {}", finding.puzzle, finding.kind, finding.origin);
        add(&name, status, &text::headline(finding), Default::default());
    }
    if let Some(error) = &report.error {
        add(
            "the run",
            TestCaseStatus::non_success(NonSuccessKind::Error),
            error,
            Default::default(),
        );
    }
    let mut junit = quick_junit::Report::new("gridcheck");
    junit.add_test_suite(suite);
    Ok(junit.to_string()?)
}
