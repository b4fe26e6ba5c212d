//! The one shape in which the harness carries any puzzle's cases.

use serde::{Deserialize, Serialize};

use crate::Grid;

/// What a judge expects to see printed.
pub type Answer = i64;

/// A valid input of some puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Case {
    /// The map.
    pub grid: Grid,
    /// The number that comes with the map, such as a time limit. It is 0 in a puzzle without one.
    pub limit: u64,
}

impl From<Grid> for Case {
    fn from(grid: Grid) -> Self {
        Self { grid, limit: 0 }
    }
}
