//! Runs inputs near a failing one, to learn what the failure depends on. Nothing here changes a verdict.

use std::collections::HashMap;
use std::ops::ControlFlow;

use anyhow::Result;
use gridcheck_description::{Case, Description, Number, Spot};
use gridcheck_generate::{Generator, SizeClass, mutate};

use crate::run::{Deadline, Failure, Outcome, Programs};
use crate::shrink::{Effort, StillFails};

/// An input with more cells or cases could be neither tried value by value in time, nor read.
const MAX_CELLS: usize = 4000;
const MAX_CASES: usize = 8;

/// The most cases that are tried in search of similar failures.
const MAX_TRIES: u64 = 400;

/// The index of a case in an input, and a cell or number of that case.
pub type InputSpot = (usize, Spot);

/// Which values of a failing input the failure needs.
#[derive(Default)]
pub struct Sensitivity {
    /// For each spot that could be tried: whether some other value there ends the failure.
    pub is_needed: HashMap<InputSpot, bool>,
    /// An input that passes, and the one spot in which it differs from the failing input.
    pub passing: Option<(InputSpot, Vec<Case>)>,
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
    let Some(fails) = StillFails::new(programs, failure, input, Effort::until(deadline))? else {
        return Ok(None);
    };
    let mut found = Sensitivity::default();
    for spot in spots(description, input) {
        for changed in variants(description, input, spot) {
            if deadline.has_passed() {
                return Ok(None);
            }
            let outcome = fails.try_out(&changed)?;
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

/// Gives `visit` the failures of other inputs that fail in the same way, until it breaks or the search ends.
pub fn visit_similar_failures(
    programs: &Programs,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
    mut visit: impl FnMut(Failure) -> ControlFlow<()>,
) -> Result<()> {
    let Some(fails) = StillFails::new(programs, failure, input, Effort::until(deadline))? else {
        return Ok(());
    };
    let space = programs.space;
    let generator = Generator::new(space, 0);
    let mut parent = input[input.len() - 1].clone();
    for index in (0..MAX_TRIES).take_while(|_| !deadline.has_passed()) {
        // New cases differ more, but a rare failure is found again only near itself.
        let dice = &mut generator.dice(index);
        let case = match index % 3 {
            0 => generator.draft(space, SizeClass::Medium, dice).ok().map(|(case, _)| case),
            1 => generator.draft(space, SizeClass::Small, dice).ok().map(|(case, _)| case),
            _ => mutate(space.description, generator.scope, &parent, &parent, dice),
        };
        let Some(case) = case.filter(|case| space.admits(case)) else { continue };
        let Outcome::Failed(other) = fails.try_out(std::slice::from_ref(&case))? else { continue };
        if fails.accepts(&other) && other.input.text != failure.input.text {
            if visit(other).is_break() {
                break;
            }
            parent = case;
        }
    }
    Ok(())
}

/// Every cell and number of the input that is no size.
fn spots<'a>(
    description: &'a Description,
    input: &'a [Case],
) -> impl Iterator<Item = InputSpot> + 'a {
    input.iter().enumerate().flat_map(move |(place, case)| {
        let numbers = case
            .numbers()
            .filter(|it| !description.fields[it.0.field].is_size())
            .map(|it| (it.0, 1));
        let mut slots =
            Vec::from_iter(numbers.chain(case.tables().map(|(slot, table)| (slot, table.cells()))));
        slots.sort_by_key(|it| it.0.field);
        slots
            .into_iter()
            .flat_map(move |(slot, cells)| (0..cells).map(move |cell| (place, Spot { slot, cell })))
    })
}

/// The valid inputs that differ in this spot alone: a few other symbols, or near and far numbers.
fn variants<'a>(
    description: &'a Description,
    input: &'a [Case],
    (place, spot): InputSpot,
) -> impl Iterator<Item = Vec<Case>> + 'a {
    let (case, field) = (&input[place], &description.fields[spot.slot.field]);
    let (own, range) = (case.item(spot), description.range_at(case, spot.slot));
    let mut values: Vec<Number> = match (field.alphabet(), range) {
        (Some(alphabet), _) => alphabet
            .symbols
            .iter()
            .take(8)
            .chain(alphabet.symbols.last())
            .map(|&it| it.into())
            .collect(),
        (None, Some(range)) => {
            [own - 1, own + 1, *range.start(), *range.end(), range.start().midpoint(*range.end())]
                .into_iter()
                .map(|it| field.notation.fit(it, &range))
                .collect()
        }
        (None, None) => Vec::new(),
    };
    let mut seen = vec![own];
    values.retain(|value| {
        !seen.contains(value) && {
            seen.push(*value);
            true
        }
    });
    values.into_iter().filter_map(move |value| {
        let mut changed = input.to_vec();
        changed[place].set_item(spot, value);
        description.check(&changed).is_ok().then_some(changed)
    })
}
