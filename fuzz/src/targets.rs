//! What the fuzz targets assert. A fuzz engine learns of a finding by the panic.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;

use crate::subject::Native;
use crate::{Case, PUZZLES, Puzzle, bytes};

/// Names a planted bug for the fuzz target to test in place of the built-in solver.
pub const MUTANT_VARIABLE: &str = "GRIDCHECK_MUTANT";

/// Names a folder in which each fuzzing process keeps the case that it is working on.
pub const TRAIL_VARIABLE: &str = "GRIDCHECK_TRAIL";

/// The solver's witness holds, and its answer is the true one.
pub fn assert_agreement(puzzle: &dyn Puzzle, case: &Case) {
    static MUTANT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var(MUTANT_VARIABLE).ok());
    leave_trail(puzzle, case);
    let reply = Native::new(puzzle, MUTANT.as_deref()).unwrap().solve(case);
    assert_eq!(reply.flaw, None, "on\n{}", puzzle.show(case));
    let certified = || if MUTANT.is_some() { puzzle.solve(case).answer } else { reply.answer };
    let truth = puzzle.oracle(case).unwrap().unwrap_or_else(certified);
    assert_eq!(reply.answer, truth, "on\n{}", puzzle.show(case));
}

/// libFuzzer's signal handler needs stack, so a stack overflow leaves no artifact but this.
fn leave_trail(puzzle: &dyn Puzzle, case: &Case) {
    static TRAIL: LazyLock<Option<File>> = LazyLock::new(|| {
        let folder = PathBuf::from(std::env::var_os(TRAIL_VARIABLE)?);
        Some(File::create(folder.join(format!("last-of-{}", std::process::id()))).unwrap())
    });
    if let Some(file) = &*TRAIL {
        // Bytes left over from a longer case change nothing.
        file.write_all_at(&bytes::encode(puzzle, case).unwrap(), 0).unwrap();
    }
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
