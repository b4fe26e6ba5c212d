//! Climbs towards the museum that is slowest for the thief solver, and prints each new record.
//!
//! `cargo run --release --example slowest -- SECONDS SEED`

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gridcheck_fuzz::generate::{Dice, Generator};
use gridcheck_fuzz::{Case, Puzzle, thief::Thief};
use gridcheck_solver::thief::{self, Museum};
use rand::prelude::*;

const STEPS_A_CLIMB: usize = 20_000;

fn main() -> Result<()> {
    let argument = |n| std::env::args().nth(n)?.parse::<u64>().ok();
    let (seconds, seed) = argument(1).zip(argument(2)).context("usage: slowest SECONDS SEED")?;
    let mut dice = Dice::seed_from_u64(seed);
    let mut generators = ["hall", "open"].into_iter().cycle();
    let (started, mut record) = (Instant::now(), Duration::ZERO);
    while started.elapsed().as_secs() < seconds {
        let generator = Generator::new(&Thief, dice.random())
            .only(&Thief, generators.next().unwrap_or("hall"))?;
        let mut starts = (0..).map(|index| generator.case(&Thief, index));
        let start =
            starts.find(|case| case.grid.len() == 64 && case.limit < 99).context("no start")?;
        let peak = climb(start, &mut dice);
        let time = time(&peak, 50);
        if time > record {
            record = time;
            println!("{time:?}\n{}", Thief.write(&[peak]));
        }
    }
    Ok(())
}

/// Accepts a slightly quicker neighbour too, to get off plateaus.
fn climb(mut case: Case, dice: &mut Dice) -> Case {
    let mut height = time(&case, 3);
    for _ in 0..STEPS_A_CLIMB {
        let mut next = case.clone();
        for _ in 0..dice.random_range(1..=3) {
            let (cell, other) = (dice.random_range(0..64), dice.random_range(0..64));
            match dice.random_range(0..8) {
                0 => next.limit = next.limit.saturating_add_signed(dice.random_range(-3..=3)),
                3.. if !b"SE".contains(&next.grid[cell]) => next.grid[cell] = b"..#J"[other % 4],
                _ => next.grid.swap(cell, other),
            }
        }
        let bar = height.mul_f64(0.97);
        // One run is noisy, so a promising one is measured again.
        if let Some(again) =
            (time(&next, 1) > bar).then(|| time(&next, 3)).filter(|&time| time > bar)
        {
            (case, height) = (next, again);
        }
    }
    case
}

/// The best of so many runs.
fn time(case: &Case, runs: usize) -> Duration {
    let museum = Museum::new(&case.grid.rows(), case.limit).expect("a case is valid");
    let run = |_| {
        let started = Instant::now();
        black_box(thief::solve(black_box(&museum)));
        started.elapsed()
    };
    (0..runs).map(run).min().unwrap_or_default()
}
