//! Why a program is slow: how its time grows, and where that goes.

mod growth;
pub(super) mod hot;

use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::generate::Supply;
use gridcheck_fuzz::run::{Deadline, Plan};

use super::source::ParsedSource;
use crate::interrupt::{self, InterruptibleClock};
use crate::stages::{Roles, Spinner, Stages};

/// Measures both for so long, on the slowest input of the report.
pub fn explain(stages: &mut Stages, roles: &Roles, time: Duration) -> Result<()> {
    let Some(mut slowest) = stages.reporter.report.slowest.clone() else { return Ok(()) };
    let (deadline, spinner) =
        (Deadline::after(&InterruptibleClock, time), Spinner::new("measuring"));
    if ParsedSource::is_supported(&roles.options) && slowest.seconds >= hot::LEAST_SECONDS {
        spinner.show("where the time goes");
        let lines = ParsedSource::read(roles)
            .and_then(|it| hot::lines(roles, &it, &slowest.input, deadline));
        interrupt::check()?;
        match lines {
            Ok(lines) => slowest.hot_lines = lines,
            Err(why) => stages.reporter.warn(format!("the hot lines are not known: {why:#}")),
        }
    }
    spinner.show("how the time grows");
    let failing = growth::measure(&roles.programs(), &mut slowest, deadline)?;
    drop(spinner);
    if !failing.is_empty() && !stages.is_over() {
        stages.run(roles, [("growth", Plan::new(Supply::Stored(failing)))])?;
    }
    stages.reporter.report.slowest = Some(slowest);
    interrupt::check()
}
