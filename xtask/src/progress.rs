//! Shows progress: as a bar or spinner on a terminal, and as an occasional plain line elsewhere.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use gridcheck_engine::Findings;
use gridcheck_exec::Progress;
use gridcheck_report::console;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The resolution of the progress bar. The bar takes a whole number as its position, and any scale
/// that is finer than its width would do.
const BAR_STEPS: u64 = 1000;
/// How often a stage prints a progress line when there is no terminal. A spinner does so five times
/// as often. The lines stay in a log, so they come just often enough to show that the run is alive.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// The progress of a stage, which is one named step of a run. A stage ends after a number of items
/// or a length of time. An item is a generated or enumerated case, or a whole stored or worst-case
/// input.
pub struct StageProgress {
    bar: ProgressBar,
    label: String,
    total_items: u64,
    time: Option<Duration>,
    done_items: u64,
    /// How many test cases have run, which is the number that the user sees.
    cases: u64,
    started: Instant,
    last_line_time: Instant,
}

impl StageProgress {
    pub fn new(label: String, total_items: u64, time: Option<Duration>) -> Self {
        let style =
            ProgressStyle::with_template("{prefix} [{bar:30}] {msg}").expect("a valid template");
        let bar = ProgressBar::new(BAR_STEPS)
            .with_style(style.progress_chars("=> "))
            .with_prefix(label.clone());
        let bar = bar.with_finish(ProgressFinish::AndClear);
        let now = Instant::now();

        Self {
            bar,
            label,
            total_items,
            time,
            done_items: 0,
            cases: 0,
            started: now,
            last_line_time: now,
        }
    }

    /// Hides the bar while something is printed.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    /// Adds the counts of one finished batch of cases, and shows the new progress.
    pub fn advance(&mut self, findings: &Findings) {
        self.cases += findings.ledger.cases;
        self.done_items = self.total_items.min(self.done_items + findings.items);
        let by_time = self.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        let fraction =
            by_time.max(self.done_items as f64 / self.total_items.max(1) as f64).min(1.0);
        if !self.bar.is_hidden() {
            self.bar.set_position((fraction * BAR_STEPS as f64) as u64);
            self.bar.set_message(console::count(self.cases, "case"));
        } else if self.last_line_time.elapsed() >= LINE_INTERVAL {
            self.last_line_time = Instant::now();
            console::note(&format!(
                "{}: {:.0}% done, {} so far",
                self.label,
                100.0 * fraction,
                console::count(self.cases, "case")
            ));
        }
    }
}

/// A stack of spinners for activities whose length is not known in advance, such as building or
/// shrinking. The latest activity is on top.
#[derive(Default)]
pub struct Spinners {
    stack: Mutex<Vec<Spinner>>,
    /// The notices that have been printed. Several builds may send the same one.
    shown_notices: Mutex<HashSet<String>>,
}

impl Spinners {
    pub fn show(&self, progress: Progress) {
        let mut spinners = self.stack.lock().expect("no panic while it is held");
        match progress {
            Progress::Started(activity) => spinners.push(Spinner::new(activity)),
            Progress::Step(state) => {
                spinners.last_mut().expect("an activity has started").show(state)
            }
            Progress::Ended => drop(spinners.pop()),
            Progress::Notice(notice) if self.is_new(notice) => match spinners.last() {
                Some(spinner) => spinner.bar.suspend(|| console::note(notice)),
                None => console::note(notice),
            },
            Progress::Notice(_) => {}
        }
    }

    /// Records a notice, and returns whether this is its first time.
    fn is_new(&self, notice: &str) -> bool {
        self.shown_notices.lock().expect("no panic while it is held").insert(notice.into())
    }
}

struct Spinner {
    bar: ProgressBar,
    activity: &'static str,
    last_line_time: Instant,
}

impl Spinner {
    fn new(activity: &'static str) -> Self {
        let bar =
            ProgressBar::new_spinner().with_message(activity).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self { bar, activity, last_line_time: Instant::now() }
    }

    fn show(&mut self, state: &str) {
        let line = format!("{}: {state}", self.activity);
        if !self.bar.is_hidden() {
            self.bar.set_message(line);
        } else if self.last_line_time.elapsed() >= LINE_INTERVAL / 5 {
            self.last_line_time = Instant::now();
            console::note(&line);
        }
    }
}
