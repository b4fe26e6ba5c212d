//! Runs inputs near a failing one, to learn what the failure depends on. Nothing here changes a verdict.
//!
//! A *spot* is one value of an input: a single number, or a cell of a list, word or grid.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use anyhow::Result;
use gridcheck_description::{Case, Description, ItemLocation, Number};
use gridcheck_generate::{Generator, SizeClass, mutate};

use crate::run::{Deadline, Failure, Outcome, Programs};
use crate::shrink::{ShrinkOptions, StillFails};

/// The most cells in an input that is tried value by value. A larger one would take too long, and nobody could read the
/// result.
const MAX_CELLS: usize = 4000;
/// The most cases in an input that is tried value by value. Each try runs all of the cases again, and the result must
/// stay readable.
const MAX_CASES: usize = 8;

/// How many of an alphabet's first symbols are tried in a cell, besides its last one. Each symbol costs a run for every
/// cell, so a whole alphabet would use up the time.
const MAX_SYMBOLS: usize = 8;

/// The most cases that are tried in search of similar failures. The bound ends the search well before its deadline
/// where such failures are rare.
const MAX_TRIES: u64 = 400;

/// The index of a case in an input, and a cell or number of that case.
pub type InputItemLocation = (usize, ItemLocation);

/// Which values of a failing input the failure needs.
#[derive(Default)]
pub struct Sensitivity {
    /// For each spot that could be tried: whether some other value there ends the failure.
    pub is_needed: HashMap<InputItemLocation, bool>,
    /// An input that passes, and the one spot in which it differs from the failing input.
    pub passing: Option<(InputItemLocation, Vec<Case>)>,
}

/// Tries each cell and number of a failing input with other values. Gives `None` if the input is too
/// large for that, or the time runs out.
pub fn sensitivity(
    programs: &Programs,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
) -> Result<Option<Sensitivity>> {
    let description = programs.space.description;
    if failure.input.cells > MAX_CELLS || input.len() > MAX_CASES {
        return Ok(None);
    }
    let Some(fails) = StillFails::new(programs, failure, input, ShrinkOptions::until(deadline))?
    else {
        return Ok(None);
    };
    let mut found = Sensitivity::default();
    for spot in spots(description, input) {
        for changed in variants(description, input, spot) {
            if deadline.has_passed() {
                return Ok(None);
            }
            let outcome = fails.run_candidate(&changed)?;
            if let Outcome::Uncompared(_) = outcome {
                continue;
            }
            let still_fails = matches!(&outcome, Outcome::Failed(other) if fails.accepts(other));
            found.is_needed.insert(spot, !still_fails);
            if outcome == Outcome::Compared {
                found.passing.get_or_insert((spot, changed));
            }
            if !still_fails {
                break;
            }
        }
    }
    Ok(Some(found))
}

/// Searches for other inputs that fail in the same way, and passes each failure to `visit`. Stops early if `visit`
/// returns `Break`.
pub fn visit_similar_failures(
    programs: &Programs,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
    mut visit: impl FnMut(Failure) -> ControlFlow<()>,
) -> Result<()> {
    let Some(fails) = StillFails::new(programs, failure, input, ShrinkOptions::until(deadline))?
    else {
        return Ok(());
    };
    let space = programs.space;
    let generator = Generator::new(space, 0);
    let mut parent = input[input.len() - 1].clone();
    for index in (0..MAX_TRIES).take_while(|_| !deadline.has_passed()) {
        // Two tries in three draw a new case, for variety. The third mutates the last failing case, since a rare
        // failure may recur only on similar inputs.
        let rng = &mut generator.rng(index);
        let case = match index % 3 {
            0 => generator.draw_of_size(space, SizeClass::Medium, rng).ok().map(|(case, _)| case),
            1 => generator.draw_of_size(space, SizeClass::Small, rng).ok().map(|(case, _)| case),
            _ => mutate(space.description, generator.scope, &parent, &parent, rng),
        };
        let Some(case) = case.filter(|case| space.admits(case)) else { continue };
        let Outcome::Failed(other) = fails.run_candidate(std::slice::from_ref(&case))? else {
            continue;
        };
        if fails.accepts(&other) && other.input.text != failure.input.text {
            if visit(other).is_break() {
                break;
            }
            parent = case;
        }
    }
    Ok(())
}

/// Every cell and number of the input, except for the numbers that give a size.
fn spots<'a>(
    description: &'a Description,
    input: &'a [Case],
) -> impl Iterator<Item = InputItemLocation> + 'a {
    input.iter().enumerate().flat_map(move |(case_index, case)| {
        let numbers = case
            .numbers()
            .filter(|(slot, _)| !description.fields[slot.field].is_size())
            .map(|(slot, _)| (slot, 1));
        let mut slots =
            Vec::from_iter(numbers.chain(case.tables().map(|(slot, table)| (slot, table.cells()))));
        slots.sort_by_key(|(slot, _)| slot.field);
        slots.into_iter().flat_map(move |(slot, cells)| {
            (0..cells).map(move |cell| (case_index, ItemLocation { slot, cell }))
        })
    })
}

/// The valid inputs that differ from `input` only in the given spot. A symbol is replaced by a few other symbols. A
/// number is replaced by its two neighbours, and by the ends and the middle of its range.
fn variants<'a>(
    description: &'a Description,
    input: &'a [Case],
    (case_index, spot): InputItemLocation,
) -> impl Iterator<Item = Vec<Case>> + 'a {
    let case = &input[case_index];
    let field = &description.fields[spot.slot.field];
    let current = case.item(spot);
    // Each entry lists the values that may serve for one variant. The first of them that is valid is taken.
    let choices: Vec<Vec<Number>> = match (field.alphabet(), description.range_at(case, spot.slot))
    {
        (Some(alphabet), _) => {
            let symbols = alphabet.symbols.iter().take(MAX_SYMBOLS).chain(alphabet.symbols.last());
            symbols.map(|&symbol| vec![symbol.into()]).collect()
        }
        (None, Some(range)) => {
            let least = *range.start();
            let greatest = *range.end();
            // A rule such as `sorted(a)` may forbid every distant value. Halving the distance then finds one that is
            // nearly as far as the rule allows, so that a value is not judged by its neighbours alone.
            let towards = |target: Number| {
                let distances =
                    std::iter::successors(Some(target - current), |distance| Some(distance / 2));
                let distances = distances.take_while(|&distance| distance != 0);
                distances.map(|distance| field.notation.fit(current + distance, &range)).collect()
            };
            [current - 1, current + 1, least, greatest, least.midpoint(greatest)]
                .map(towards)
                .into()
        }
        (None, None) => Vec::new(),
    };
    let with_value = move |value: Number| {
        let mut changed = input.to_vec();
        changed[case_index].set_item(spot, value);
        description.check(&changed).is_ok().then_some((value, changed))
    };
    let mut seen = HashSet::from([current]);
    choices.into_iter().filter_map(move |values| {
        let (value, changed) = values.into_iter().find_map(with_value)?;
        seen.insert(value).then_some(changed)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_a_rule_confines_is_also_tried_far_from_its_value() {
        let description = Description::parse("a: list(3, 1..365)\nrequire sorted(a)").unwrap();
        let input = description.read("1 2 12\n").unwrap();
        let middle = spots(&description, &input).nth(1).unwrap();
        let tried = variants(&description, &input, middle).map(|changed| changed[0].item(middle.1));
        assert_eq!(Vec::from_iter(tried), [1, 3, 7]);
    }
}
