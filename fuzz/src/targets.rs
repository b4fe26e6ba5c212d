//! What the fuzz targets assert. A fuzz engine learns of a finding by the panic.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use gridcheck_description::Description;
use gridcheck_engine::Problem;
use gridcheck_generate::Generator;
use gridcheck_statement as statement;

use crate::boards::bytes;
use crate::{BuiltInPuzzle, Native};

/// Names a planted bug for the fuzz target to test in place of the built-in solver.
pub const MUTANT_VARIABLE: &str = "GRIDCHECK_MUTANT";

/// Names a folder in which each fuzzing process keeps the case that it is working on.
pub const TRAIL_VARIABLE: &str = "GRIDCHECK_TRAIL";

/// On the case that the bytes stand for, the solver's witness holds and its answer is the true one.
pub fn assert_agreement(built_in: &BuiltInPuzzle, bytes: &[u8]) {
    static MUTANT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var(MUTANT_VARIABLE).ok());
    let families = built_in.families.expect("a fuzzed puzzle has families of its own");
    let case = bytes::decode(families, bytes);
    leave_trail(|| bytes::encode(families, &case).unwrap());
    let shown = || (built_in.tolerated)().write_case(&case);
    let solution = (Native::new(built_in, MUTANT.as_deref()).unwrap().solve)(&case);
    assert_eq!(solution.flaw, None, "on\n{}", shown());
    if (built_in.proven)(&case) == Some(solution.answer) {
        return;
    }
    let certified =
        || if MUTANT.is_some() { (built_in.solve)(&case).answer } else { solution.answer };
    let truth = (built_in.oracle)(&case).unwrap().unwrap_or_else(certified);
    assert_eq!(solution.answer, truth, "on\n{}", shown());
}

/// libFuzzer's signal handler needs stack, so a stack overflow leaves no artifact but this.
fn leave_trail(bytes: impl FnOnce() -> Vec<u8>) {
    static TRAIL: LazyLock<Option<File>> = LazyLock::new(|| {
        let folder = PathBuf::from(std::env::var_os(TRAIL_VARIABLE)?);
        Some(File::create(folder.join(format!("last-of-{}", std::process::id()))).unwrap())
    });
    if let Some(file) = &*TRAIL {
        // Bytes left over from a longer case change nothing.
        file.write_all_at(&bytes(), 0).unwrap();
    }
}

/// No reader panics, and what one accepts prints and reads back the same.
pub fn assert_round_trip(bytes: &[u8]) {
    static PUZZLES: LazyLock<Vec<Problem>> =
        LazyLock::new(|| crate::PUZZLES.iter().map(|it| it.problem()).collect());
    for puzzle in &*PUZZLES {
        if let Ok(cases) = puzzle.read(&encoding_rs::UTF_8.decode(bytes).0) {
            assert_eq!(puzzle.read(&puzzle.write(&cases)).unwrap(), cases);
        }
    }
}

/// The bytes are a description, a zero byte, and an input. Neither the parser nor the reader panics,
/// and an input that is read or generated is valid and reads back the same.
pub fn assert_described_round_trip(bytes: &[u8]) {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let (description, input) = text.split_once('\0').unwrap_or((&text, ""));
    let Ok(description) = Description::parse(description) else { return };
    let read = description.read(input).ok();
    let puzzle = Problem::described(String::new(), None, description);
    let (space, description) = (puzzle.legal(), &puzzle.description);
    let mut generator = Generator::new(space, 0);
    (generator.scope.max_cells, generator.max_draws) = (64, 20);
    let is_tried = *description.case_counts().start() == 1;
    let generated =
        is_tried.then(|| generator.case(space, 0).ok()).flatten().map(|(case, _)| vec![case]);
    for cases in read.into_iter().chain(generated) {
        assert_eq!(description.check(&cases), Ok(()));
        assert_eq!(description.read(&description.write(&cases)).unwrap(), cases);
    }
}

/// The reader of statements does not panic, and what it writes loads and takes the statement's samples.
pub fn assert_statement_read(bytes: &[u8]) {
    let Ok(statement) = statement::from_statement(&encoding_rs::UTF_8.decode(bytes).0, &[]) else {
        return;
    };
    let description = Description::parse(&statement.description).unwrap();
    for sample in statement.samples {
        description.read(&sample.input).unwrap();
    }
}
