//! Why a program is slow: how its time grows, and where that goes.

mod growth;
pub(super) mod hot;
mod law;

use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::run::{Deadline, Kind, Plan};
use gridcheck_generate::Supply;

use super::source::ParsedSource;
use crate::interrupt::{self, InterruptibleClock};
use crate::report::Report;
use crate::stages::{Roles, Spinner, Stages};

/// Measures both for so long, on the slowest input of the report.
pub fn explain(stages: &mut Stages, roles: &Roles, time: Duration) -> Result<()> {
    let Report { slowest, failures, .. } = &stages.reporter.report;
    let (has_failed, is_broken) =
        (!failures.is_empty(), failures.iter().any(|it| it.kind != Kind::Timeout));
    let Some(mut slowest) = slowest.clone().filter(|_| !is_broken) else { return Ok(()) };
    let (deadline, spinner) =
        (Deadline::after(&InterruptibleClock, time), Spinner::new("measuring"));
    if ParsedSource::is_supported(&roles.options) && slowest.seconds >= hot::LEAST_SECONDS {
        spinner.show("where the time goes");
        let lines = ParsedSource::read(roles).and_then(|it| {
            hot::lines(roles, &it, &slowest.input, deadline.within(time.mul_f64(0.6)))
        });
        interrupt::check()?;
        match lines {
            Ok(lines) => slowest.hot_lines = lines,
            Err(why) => stages.reporter.warn(format!("the hot lines are not known: {why:#}")),
        }
    }
    spinner.show("how the time grows");
    let failing = growth::measure(&roles.programs(), &mut slowest, deadline)?;
    drop(spinner);
    if let Some(entry) = failing.filter(|_| !has_failed) {
        stages.run(roles, [("growth", Plan::new(Supply::Stored(vec![entry])))])?;
    }
    stages.reporter.report.slowest = Some(slowest);
    interrupt::check()
}
