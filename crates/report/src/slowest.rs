//! The slowest input of a run, as the JSON report has it.
//!
//! The *subject* is the solution under test.

use std::collections::BTreeMap;

use gridcheck_engine::Slowest;
use serde::{Deserialize, Serialize};

/// The input that took the subject longest, and what was measured about it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SlowestReport {
    /// The subject's time on the input.
    pub seconds: f64,
    /// The text of the input.
    pub input: String,
    /// For each input size that affects the time, by name, the exponent with which the time grows. For example, `n`
    /// maps to 2 if the time is quadratic in `n`.
    pub growth: BTreeMap<String, f64>,
    /// How the time grows, as sentences such as "time grows as about n²".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub laws: Vec<String>,
    /// The source lines that take the most time, the costliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hot_lines: Vec<HotLineReport>,
}

/// A line of the subject's source that takes much of the time.
#[derive(Clone, Serialize, Deserialize)]
pub struct HotLineReport {
    /// The line's number, counted from 1.
    pub line: usize,
    /// The line's share of the time, from 0 to 1.
    pub share: f64,
    /// The line's text.
    pub source: String,
}

impl From<Slowest> for SlowestReport {
    fn from(Slowest { seconds, input, .. }: Slowest) -> Self {
        Self { seconds, input, ..Self::default() }
    }
}
