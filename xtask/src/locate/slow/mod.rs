//! Why a program is slow: how its time grows, and where that goes.

mod growth;
pub(super) mod hot;

use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::run::{Deadline, Slowest};

use super::source::Source;
use crate::interrupt::{self, InterruptibleClock};
use crate::stages::{Roles, Spinner};

/// Measures both for so long.
pub fn explain(roles: &Roles, slowest: &mut Slowest, time: Duration) -> Result<()> {
    let (deadline, spinner) =
        (Deadline::after(&InterruptibleClock, time), Spinner::new("measuring"));
    spinner.show("how the time grows");
    growth::measure(&roles.programs(), slowest, deadline.within(time.mul_f64(0.65)))?;
    if Source::is_supported(&roles.options) && slowest.seconds >= hot::LEAST_SECONDS {
        spinner.show("where the time goes");
        slowest.hot_lines = hot::lines(roles, &Source::read(roles)?, &slowest.input, deadline)?;
    }
    interrupt::check()
}
