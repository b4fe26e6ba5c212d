//! Signals that end a run. They end the program at once, until it has something to lose.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use gridcheck_exec::Cancellation;
use signal_hook::consts::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

pub const EXIT_STATUS: u8 = 130;

/// What a signal does to a command. Clones share their state.
#[derive(Clone)]
pub struct Signals {
    /// Requested by a signal that does not end the program at once.
    pub cancellation: Cancellation,
    exit_at_once: Arc<AtomicBool>,
}

impl Signals {
    pub fn new() -> Self {
        Self { cancellation: Cancellation::default(), exit_at_once: Arc::new(true.into()) }
    }

    /// Installs the handlers.
    pub fn install(&self) -> Result<()> {
        for signal in [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(heeds_hangup().then_some(SIGHUP))
        {
            flag::register_conditional_shutdown(
                signal,
                EXIT_STATUS.into(),
                self.exit_at_once.clone(),
            )?;
            flag::register(signal, self.cancellation.flag())?;
        }
        // Under `ulimit -f` a write then fails with an error that we can name.
        flag::register(SIGXFSZ, Arc::default())?;
        // A failed allocation prints its size and aborts. That is trouble in the harness like any other.
        flag::register_conditional_shutdown(SIGABRT, 2, Arc::new(true.into()))?;
        Ok(())
    }

    /// From now on a signal only cancels the session, so that findings are saved and reported.
    pub fn defer(&self) {
        self.exit_at_once.store(false, Ordering::SeqCst);
    }

    /// Runs work that may block for ever and cannot be cancelled, such as opening a FIFO.
    pub fn without_deferring<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.exit_at_once.swap(true, Ordering::SeqCst);
        let result = work();
        self.exit_at_once.store(before, Ordering::SeqCst);
        result
    }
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
