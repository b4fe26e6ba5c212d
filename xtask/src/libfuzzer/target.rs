//! The fuzz targets, and their seeds.

use anyhow::Result;
use gridcheck_fuzz::{Puzzle, bytes};

use crate::{Puzzles, corpus};

pub const READERS: &str = "readers";

#[derive(Clone, Copy)]
pub enum Target {
    Puzzle(&'static dyn Puzzle),
    Readers(Puzzles),
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Puzzle(puzzle) => puzzle.name(),
            Self::Readers(_) => READERS,
        }
    }

    /// The corpus, in the form that this target reads.
    pub fn seeds(self) -> Result<Vec<Vec<u8>>> {
        let mut seeds = Vec::new();
        match self {
            Self::Puzzle(puzzle) => {
                let cases = corpus::built_in(puzzle)?.into_iter().flat_map(|entry| entry.cases);
                seeds.extend(cases.filter_map(|case| bytes::encode(puzzle, &case)));
            }
            Self::Readers(puzzles) => {
                for &puzzle in puzzles {
                    seeds.extend(
                        corpus::built_in(puzzle)?
                            .iter()
                            .map(|entry| puzzle.write(&entry.cases).into()),
                    );
                }
            }
        }
        Ok(seeds)
    }
}
