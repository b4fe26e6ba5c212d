//! Climbs towards the input on which the subject takes longest.
//!
//! The first part of the time draws the largest cases of every family. The rest also mutates the
//! slowest so far, and draws more from their families.

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::{self as generate, Dice, Drawn, Entry, Generator, Space, Supply};
use rand::prelude::*;
use rayon::prelude::*;

use crate::run::{Deadline, Findings, Plan, Programs};

/// How many of the slowest cases are climbed from.
const PEAKS: usize = 5;

/// A shorter run is noisy, so one that would be a peak is measured again.
const STEADY_SECONDS: f64 = 0.05;

/// Runs the subject alone until a failure or the end of the time. The findings of each case go to
/// `listen`, with a time that has been measured twice where that matters.
pub fn climb(
    programs: &Programs,
    generator: &Generator,
    samples: &[Case],
    time: Duration,
    mut listen: impl FnMut(Findings) -> bool + Send,
) -> Result<()> {
    let (programs, deadline) = (programs.without_truth(), Deadline::after(programs.clock, time));
    let (mut peaks, mut drawn) = (Vec::<(f64, Drawn)>::new(), 0);
    // Each case comes with its time, if it has been measured once.
    let mut next =
        Vec::from_iter(samples.iter().take(8).map(|case| (None, (case.clone(), "sample"))));
    loop {
        let from = if deadline.left() < time / 4 * 3 { &peaks[..] } else { &[] };
        let indices = drawn..drawn + 2 * rayon::current_num_threads() as u64;
        drawn = indices.end;
        let draw =
            |index| Ok((None, draw(programs.space, generator, from, &mut generator.dice(index))?));
        next.extend(indices.into_par_iter().map(draw).collect::<Result<Vec<_>>>()?);
        let name = format!("the climb with seed {}", generator.seed);
        let entry = |(_, (case, _)): &(_, Drawn)| Entry {
            name: name.clone(),
            cases: vec![case.clone()],
            recorded: None,
        };
        let plan = Plan {
            time: Some(deadline.left()),
            ..Plan::new(Supply::Stored(next.iter().map(entry).collect()))
        };
        let (round, mut goes_on) = (std::mem::take(&mut next), true);
        programs.run(&plan, |mut findings| {
            let (before, case): &(Option<f64>, Drawn) = &round[findings.batch as usize];
            if let Some(slowest) = &mut findings.slowest {
                slowest.seconds = slowest.seconds.min(before.unwrap_or(f64::MAX));
                let place = peaks.partition_point(|peak| peak.0 > slowest.seconds);
                if place < PEAKS
                    && before.is_none()
                    && slowest.seconds < STEADY_SECONDS
                    && !peaks.is_empty()
                {
                    next.extend(findings.slowest.take().map(|it| (Some(it.seconds), case.clone())));
                } else if place < PEAKS {
                    peaks.insert(place, (slowest.seconds, case.clone()));
                    peaks.truncate(PEAKS);
                }
            }
            goes_on = findings.failures.is_empty() & listen(findings);
            goes_on
        })?;
        if !goes_on || deadline.has_passed() {
            return Ok(());
        }
    }
}

fn draw(
    space: Space,
    generator: &Generator,
    peaks: &[(f64, Drawn)],
    dice: &mut Dice,
) -> Result<Drawn> {
    // The slowest of all is picked most often.
    let mut pick =
        || peaks.get(dice.random_range(0..PEAKS).min(dice.random_range(0..PEAKS))).map(|it| &it.1);
    match (pick().zip(pick()), dice.random_range(0..10)) {
        (Some(((parent, family), (donor, _))), ..5) => {
            if let Some(case) =
                generate::mutate(space.description, generator.scope, parent, donor, dice)
            {
                return Ok((case, family));
            }
        }
        (Some(((_, family), _)), 5..8) => {
            if let Ok(generator) = generator.clone().only(space, family) {
                return generator.largest(space, dice);
            }
        }
        _ => {}
    }
    generator.largest(space, dice)
}
