//! The simpler cases that a shrinker may try in place of one.
//!
//! An [`Edit`] is a few words, and costs nothing until it is applied. So a shrinker can go on from
//! the thousandth edit of a large case without making the first 999.

mod apply;
mod list;

use std::ops::Range;

use gridcheck_description::{Number, Round, Slot};
pub use list::edits;

use super::axis::Axis;
use super::graphs::Removal;
use super::reshape::Place;

/// How many edits to list.
#[derive(Clone, Copy, PartialEq)]
pub enum Sweep {
    /// The bold ones, and a few of each kind. There are few however large the case is.
    Quick,
    /// All.
    Thorough,
}

/// One way to change a case.
#[derive(Clone, Debug)]
pub struct Edit {
    change: Change,
    /// A budget of steps often has to go down with the length of the way.
    lowers: Option<(Slot, Number)>,
}

#[derive(Clone, Debug)]
enum Change {
    /// Removes lines.
    Cut {
        axis: Axis,
        at: Place,
        lines: usize,
    },
    /// The same with every number of the tables at its greatest, since an overflow needs fewer then.
    CutAndRaise {
        axis: Axis,
        at: Place,
        lines: usize,
    },
    /// A cut that keeps lists of pointers, such as a permutation, whole.
    CutAndRenumber {
        size: Slot,
        lines: Range<usize>,
        by_value: bool,
    },
    /// Takes vertices out of the graph at this place in the description.
    Graph {
        place: usize,
        round: Round,
        removal: Removal,
    },
    /// A diagonal path survives only if a row and a column go together.
    Cross {
        axes: [Axis; 2],
        at: Place,
    },
    Number(Slot, Number),
    /// Makes a number as simple as can be in every round.
    Column(usize),
    /// Gives this item to the cells of a square that have a less simple one.
    Paint {
        slot: Slot,
        at: Place,
        side: usize,
        item: i64,
    },
    /// Changes all equal items together, since their being equal may be the point.
    Rename {
        of_symbols: bool,
        /// With one, other fields stay as they are.
        field: Option<usize>,
        from: i64,
        to: i64,
    },
    /// Makes all numbers smaller and keeps their order.
    Scale(Scale),
    /// Moves an item to the next cell, which lets the line that it stood in be cut.
    Move {
        slot: Slot,
        from: usize,
        to: usize,
        behind: i64,
    },
    /// Only tidies, as does the next.
    Swap(Slot, usize, usize),
    Turn(u8),
}

#[derive(Clone, Copy, Debug)]
enum Scale {
    Ranks,
    Subtract(i64),
    Halve,
}

/// Parts of `0..length` to remove: halves, quarters and so on, then every pair and single.
pub fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    halvings(length / 2).flat_map(move |size| {
        starts(length, size, Sweep::Thorough).map(move |start| start..start + size)
    })
}

/// Rounds up, so that it passes through 2 on the way to 1.
fn halvings(from: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors((from > 0).then_some(from), |&size| (size > 1).then(|| size.div_ceil(2)))
}

/// Where a part of this size may start, from the last. A quick sweep of many tries the two ends.
fn starts(length: usize, size: usize, sweep: Sweep) -> impl Iterator<Item = usize> + Clone {
    let last = length.saturating_sub(size);
    let stride = match size {
        _ if sweep == Sweep::Quick && length > 16 && length > 8 * size => last,
        ..=2 => 1,
        _ => size,
    };
    std::iter::once(last).chain((0..last).step_by(stride.max(1)))
}
