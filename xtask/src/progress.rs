//! A progress bar on a terminal, and an occasional plain line elsewhere.

use std::time::{Duration, Instant};

use gridcheck_fuzz::campaign::{Batch, Campaign};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::console;

const STEPS: u64 = 1000;
const LINE_EVERY: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    label: String,
    items: u64,
    time: Option<Duration>,
    cases: u64,
    started: Instant,
    last_line: Instant,
}

impl Progress {
    pub fn new(label: String, campaign: &Campaign) -> Self {
        let style =
            ProgressStyle::with_template("{prefix} [{bar:30}] {msg}").expect("a valid template");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.progress_chars("=> "))
            .with_prefix(label.clone());
        let (bar, now) = (bar.with_finish(ProgressFinish::AndClear), Instant::now());
        let items = campaign.shard.share(campaign.source.items());
        Self { bar, label, items, time: campaign.time, cases: 0, started: now, last_line: now }
    }

    pub fn advance(&mut self, batch: &Batch) {
        self.cases += batch.tally.cases();
        let by_time = self.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        let part = by_time.max(batch.items.end as f64 / self.items as f64).min(1.0);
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
