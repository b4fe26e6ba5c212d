//! What the fuzz targets assert. A fuzz engine learns of a finding by the panic.

use std::sync::LazyLock;

use anyhow::Result;

use crate::subject::Native;
use crate::{Case, PUZZLES, Puzzle};

/// Names a planted bug for the fuzz target to test in place of the built-in solver.
pub const MUTANT_VARIABLE: &str = "GRIDCHECK_MUTANT";

/// The solver's witness holds, and its answer is the true one.
pub fn assert_agreement(puzzle: &dyn Puzzle, case: &Case) {
    static MUTANT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var(MUTANT_VARIABLE).ok());
    let reply = Native::new(puzzle, MUTANT.as_deref()).unwrap().solve(case);
    assert_eq!(reply.flaw, None, "on\n{}", puzzle.show(case));
    let certified = || if MUTANT.is_some() { puzzle.solve(case).answer } else { reply.answer };
    let truth = puzzle.oracle(case).unwrap().unwrap_or_else(certified);
    assert_eq!(reply.answer, truth, "on\n{}", puzzle.show(case));
}

/// No reader panics, and what one accepts prints and reads back the same.
pub fn assert_round_trip(bytes: &[u8]) {
    for puzzle in PUZZLES {
        let read = |text: &str| puzzle.read(text).collect::<Result<Vec<_>>>();
        if let Ok(cases) = read(&gridcheck_solver::decode(bytes)) {
            assert_eq!(read(&puzzle.write(&cases)).unwrap(), cases);
        }
    }
}
