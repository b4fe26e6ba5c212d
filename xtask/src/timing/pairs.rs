//! Runs two sides in alternation, so that what the machine does to one it does to the other.

use std::time::{Duration, Instant};

use anyhow::Result;
use gridcheck_engine::{Matching, clip};

const TIME: Duration = Duration::from_secs(5);

/// Fewer pairs than eight can have no 99% interval.
const PAIRS: std::ops::RangeInclusive<usize> = 10..=400;

/// Moving a function in memory changes a time by about this much, so less shows nothing.
const LAYOUT_NOISE: f64 = 0.01;

#[derive(Default)]
pub struct SpeedRatio {
    /// The medians for one case: the new side's, and the baseline's.
    pub seconds: [f64; 2],
    /// The median over the pairs of the new time to the baseline's.
    pub ratio: f64,
    /// Holds the true median 99 times in 100, whatever the distribution.
    pub interval: [f64; 2],
    pub pairs: usize,
    /// How their answers differ. Then nothing was timed.
    pub disagreement: Option<String>,
}

impl SpeedRatio {
    pub(super) fn of_outputs(matching: Matching, new: &str, baseline: &str) -> Option<Self> {
        let (place, theirs, ours) = matching.first_difference(baseline, new)?;
        let how = format!(
            "token {} is {:?}, but {:?} in the baseline",
            place + 1,
            clip(ours, 40),
            clip(theirs, 40)
        );
        Some(Self { disagreement: Some(how), ..Self::default() })
    }

    pub fn is_shown(&self) -> bool {
        self.pairs > 0
            && (self.interval[0] > 1.0 + LAYOUT_NOISE || self.interval[1] < 1.0 - LAYOUT_NOISE)
    }

    fn of_pairs(pairs: &[[f64; 2]]) -> Self {
        let sorted = |value: fn(&[f64; 2]) -> f64| {
            let mut values = Vec::from_iter(pairs.iter().map(value));
            values.sort_by(f64::total_cmp);
            values
        };
        let (ratios, count) = (sorted(|pair| pair[0] / pair[1]), pairs.len());
        // The sign test: as many ratios lie below the true median as heads come up in so many tosses.
        let (mut outside, mut chance, mut tail) = (0, 0.5f64.powi(count as i32), 0.0);
        while tail + chance <= 0.005 {
            tail += chance;
            chance *= (count - outside) as f64 / (outside + 1) as f64;
            outside += 1;
        }
        Self {
            seconds: [sorted(|pair| pair[0])[count / 2], sorted(|pair| pair[1])[count / 2]],
            ratio: ratios[count / 2],
            interval: [ratios[outside - 1], ratios[count - outside]],
            pairs: count,
            disagreement: None,
        }
    }
}

/// `time` runs the new side (0) or the baseline (1) once.
pub(super) fn alternate(mut time: impl FnMut(usize) -> Result<f64>) -> Result<SpeedRatio> {
    let (started, mut pairs) = (Instant::now(), Vec::new());
    while pairs.len() < *PAIRS.start() || (pairs.len() < *PAIRS.end() && started.elapsed() < TIME) {
        let (first, mut pair) = (pairs.len() % 2, [0.0; 2]);
        pair[first] = time(first)?;
        pair[1 - first] = time(1 - first)?;
        pairs.push(pair);
    }
    Ok(SpeedRatio::of_pairs(&pairs))
}

#[test]
fn the_interval_is_that_of_the_sign_test() {
    // Of 20 tosses, at most 3 are heads with a chance of 0.13%, and at most 4 with 0.59%.
    let comparison =
        SpeedRatio::of_pairs(&Vec::from_iter((1..=20).map(|time| [f64::from(time), 10.0])));
    assert_eq!((comparison.interval, comparison.is_shown()), ([0.4, 1.7], false));
    assert!(SpeedRatio::of_pairs(&[[1.1, 1.0]; 10]).is_shown());
}
