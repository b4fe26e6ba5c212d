//! A progress bar on a terminal, and an occasional plain line elsewhere.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use gridcheck_fuzz::run::{Findings, Plan};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::console;

const STEPS: u64 = 1000;
const LINE_EVERY: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    label: String,
    items: u64,
    time: Option<Duration>,
    done: u64,
    cases: u64,
    started: Instant,
    last_line: Instant,
}

impl Progress {
    pub fn new(label: String, plan: &Plan) -> Self {
        let style =
            ProgressStyle::with_template("{prefix} [{bar:30}] {msg}").expect("a valid template");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_prefix(label.clone());
        let (bar, now) = (bar.with_finish(ProgressFinish::AndClear), Instant::now());
        let items = plan.shard.share(plan.supply.items());
        Self { bar, label, items, time: plan.time, done: 0, cases: 0, started: now, last_line: now }
    }

    pub fn advance(&mut self, findings: &Findings) {
        self.cases += findings.ledger.cases;
        self.done = self.items.min(self.done + findings.items);
        let by_time = self.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        let part = by_time.max(self.done as f64 / self.items.max(1) as f64).min(1.0);
        if !self.bar.is_hidden() {
            self.bar.set_position((part * STEPS as f64) as u64);
            self.bar.set_message(console::count(self.cases, "case"));
        } else if self.last_line.elapsed() >= LINE_EVERY {
            self.last_line = Instant::now();
            console::note(&format!(
                "{}: {:.0}%, {}",
                self.label,
                100.0 * part,
                console::count(self.cases, "case")
            ));
        }
    }
}

/// What some work has come to, where it cannot tell how much is left.
pub struct Spinner {
    bar: ProgressBar,
    work: &'static str,
    last_line: Mutex<Instant>,
}

impl Spinner {
    pub fn new(work: &'static str) -> Self {
        let bar =
            ProgressBar::new_spinner().with_message(work).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self { bar, work, last_line: Mutex::new(Instant::now()) }
    }

    pub fn show(&self, state: &str) {
        let line = format!("{}: {state}", self.work);
        let mut last_line = self.last_line.lock().expect("no panic while it is held");
        if !self.bar.is_hidden() {
            self.bar.set_message(line);
        } else if last_line.elapsed() >= LINE_EVERY / 5 {
            *last_line = Instant::now();
            console::note(&line);
        }
    }
}
