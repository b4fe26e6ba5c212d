//! Bisects one number of a case to where the reference's answer flips.

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::{Case, Number, Role};
use gridcheck_generate::Dice;
use rand::prelude::*;

use super::TrialOptions;
use super::plan::Origin;
use super::probe::probe;
use super::state::BatchRun;

/// A threshold is not worth waiting for a slow reference.
const PROBE_TIME: Duration = Duration::from_millis(200);

/// Two cases that differ by one in one number, and have different answers.
pub(super) fn threshold(
    run: &mut BatchRun,
    case: &Case,
    origin: Origin,
    dice: &mut Dice,
) -> Result<Option<[Case; 2]>> {
    let description = run.programs.space.description;
    let free = case.numbers().filter(|(slot, _)| description.fields[slot.field].role == Role::Free);
    let Some((slot, own)) = free.choose(dice).filter(|_| run.programs.reference.is_some()) else {
        return Ok(None);
    };
    let Some(range) = description.range_at(case, slot) else { return Ok(None) };
    let with = |number: Number| {
        let mut case = case.clone();
        case.set_number(slot, number);
        case
    };
    let mut answer_at = |number| answer_to(run, with(number), origin);
    let Some(answer) = answer_at(own)? else { return Ok(None) };
    // Thresholds mostly lie among the small numbers, so the far end is not the greatest at once.
    let mut ends = [*range.start(), (own + 2 * case.cells() as Number).min(*range.end())];
    ends.shuffle(dice);
    for mut far in ends.into_iter().chain([*range.end()]) {
        if far == own || answer_at(far)?.is_none_or(|other| other == answer) {
            continue;
        }
        let mut near = own;
        while (far - near).abs() > 1 {
            let (low, high) = (near.min(far), near.max(far));
            let is_wide = high > 16 * low.max(1) && low >= 0;
            let middle =
                if is_wide { low.max(1) * (high / low.max(1)).isqrt() } else { low.midpoint(high) };
            match answer_at(middle)? {
                Some(other) if other == answer => near = middle,
                Some(_) => far = middle,
                None => return Ok(None),
            }
        }
        return Ok(Some([with(near), with(far)]));
    }
    Ok(None)
}

/// The reference's answer, if the case is valid and likely within its reach, and it has one.
fn answer_to(run: &mut BatchRun, case: Case, origin: Origin) -> Result<Option<String>> {
    if run.programs.space.description.check_case(&case).is_err() || run.shared.reach().doubts(&case)
    {
        return Ok(None);
    }
    let (cases, options) =
        ([case], TrialOptions { reference_wait: Some(PROBE_TIME), ..TrialOptions::default() });
    let trial =
        probe(run, &cases, origin, |run| run.programs.without_subject().trial(&cases, options))?;
    Ok(trial.and_then(|trial| Some(trial.expected()?.text.clone())))
}
