//! Signals that end a run. They end the program at once, until it has something to lose.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_fuzz::run::{Clock, WallClock};
use signal_hook::consts::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

pub const EXIT_STATUS: u8 = 130;

static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn install() -> Result<()> {
    for signal in [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(heeds_hangup().then_some(SIGHUP)) {
        flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), EXIT_AT_ONCE.clone())?;
        flag::register(signal, INTERRUPTED.clone())?;
    }
    // Under `ulimit -f` a write then fails with an error that we can name.
    flag::register(SIGXFSZ, Arc::default())?;
    // A failed allocation prints its size and aborts. That is trouble in the harness like any other.
    flag::register_conditional_shutdown(SIGABRT, 2, Arc::new(true.into()))?;
    Ok(())
}

/// `nohup` starts us with the signal ignored, and a handler would undo that. Where that cannot be
/// told, the signal keeps its own way and the janitor tidies up.
fn heeds_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals >> (SIGHUP - 1) & 1 == 0)
}

/// From now on a signal only makes [`check`] fail, so that findings are saved and reported.
pub fn defer() {
    EXIT_AT_ONCE.store(false, Ordering::SeqCst);
}

/// For work that may block for ever without looking at [`check`], such as opening a FIFO.
pub fn without_deferring<T>(work: impl FnOnce() -> T) -> T {
    let before = EXIT_AT_ONCE.swap(true, Ordering::SeqCst);
    let result = work();
    EXIT_AT_ONCE.store(before, Ordering::SeqCst);
    result
}

/// Every loop that waits calls this.
pub fn check() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

/// Real time, on which a signal ends every budget.
pub struct InterruptibleClock;

impl Clock for InterruptibleClock {
    fn now(&self) -> Duration {
        WallClock.now()
    }

    fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}
