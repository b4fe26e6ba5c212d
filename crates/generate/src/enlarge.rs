//! Takes a small case to full size, and keeps its pattern. If its answer was the greatest among small
//! cases, the answer at full size is likely to be past what a narrow integer holds.

use gridcheck_description::{Case, Description, Role, interrupt};
use rand::prelude::*;

use super::axis::{Axis, axes};
use super::repair::Repair;
use super::reshape::{self, Growth};
use super::{Dice, MAX_RULE_STEPS, Scope};

/// The most axes to lengthen. A case with more has them in the rounds of a `repeat`.
const MOST_AXES: usize = 6;

/// Larger cases take longer to make than they are worth.
const MOST_CELLS: usize = 1 << 21;

/// A valid case that is as large as this one or larger.
pub fn enlarge(description: &Description, scope: Scope, small: &Case, dice: &mut Dice) -> Case {
    let growth = *[Growth::Stretch, Growth::Tile, Growth::Pad].choose(dice).expect("not empty");
    let valid = |mut case: Case, dice: &mut Dice| {
        let mend = || {
            Repair::new(description).all(&mut case, dice);
            scope.admits(description, &case) && description.check_case(&case).is_ok()
        };
        interrupt::within_steps(MAX_RULE_STEPS, mend)?.then_some(case)
    };
    let mut case = small.clone();
    for axis in Vec::from_iter(axes(description, small).take(MOST_AXES)) {
        // An earlier axis may have dropped the round that this one is in.
        if !axes(description, &case).any(|it| it == axis) {
            continue;
        }
        let (old, longest) = (axis.length(&case), longest(description, scope, &case, axis));
        // A rule, such as one on a product or a sum, may allow less than the bounds do.
        let lengths = [longest, longest / 16, longest.isqrt()];
        let longer = lengths.into_iter().filter(|&it| it > old).find_map(|length| {
            let at = [(); 2].map(|()| dice.random_range(0..=old));
            valid(reshape::resize(description, &case, axis, length, at, growth)?, dice)
        });
        case = longer.unwrap_or(case);
    }
    let mut raised = case.clone();
    for (slot, _) in case.numbers().filter(|(slot, _)| {
        let field = &description.fields[slot.field];
        field.role == Role::Free && field.block == 0
    }) {
        if let Some(range) = description.range_at(&raised, slot).filter(|_| dice.random()) {
            raised.set_number(slot, *range.end());
        }
    }
    if raised == case { case } else { valid(raised, dice).unwrap_or(case) }
}

fn longest(description: &Description, scope: Scope, case: &Case, axis: Axis) -> usize {
    let cells_a_line = case.cells().div_ceil(axis.length(case).max(1)).max(1);
    let most = axis.lengths(description, case).map_or(0, |lengths| *lengths.end());
    most.min(scope.max_cells.min(MOST_CELLS) / cells_a_line)
}
