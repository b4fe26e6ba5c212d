//! The report for programs. These fields are public: add to them, but never change one.

use serde_json::{Value, json};

use super::{Finding, Report, Stage, Status};

pub fn render(report: &Report) -> Value {
    let (total, _) = report.total(|_| true);
    json!({
        "seed": report.seed,
        "cases": total.cases(),
        "oracle_cases": total.by_oracle,
        "certificate_cases": total.by_certificate,
        "skipped": total.skipped,
        "stages": Vec::from_iter(report.stages.iter().map(stage)),
        "warnings": report.warnings,
        "failures": Vec::from_iter(report.findings.iter().map(finding)),
        "interrupted": report.interrupted,
        "error": report.error,
    })
}

fn stage(stage: &Stage) -> Value {
    json!({
        "name": stage.name,
        "puzzle": Some(stage.puzzle).filter(|name| !name.is_empty()),
        "status": stage.status.name(),
        "reason": if let Status::Skipped(why) = &stage.status { Some(why) } else { None },
        "cases": stage.tally.cases(),
        "fuzz_runs": stage.fuzz_runs,
        "seconds": stage.time.as_secs_f64(),
        "answers": stage.tally.answers,
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "puzzle": finding.puzzle,
        "kind": finding.kind.to_string(),
        "culprit": finding.culprit,
        "input": finding.input,
        "expected": finding.expected,
        "actual": finding.actual,
        "detail": finding.detail,
        "smallest": finding.smallest,
        "flaky": finding.flaky,
        "carried_state": finding.carried_state,
        "origin": finding.origin,
        "file": finding.file,
        "command": finding.command,
    })
}
