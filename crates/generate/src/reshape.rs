//! Changes the sizes of a case while it stays one whole: a row goes from every grid that shares it,
//! the field that counts it follows, and so do the coordinates that point past it.

use std::ops::Range;

use gridcheck_description::{Case, Description, Memo, Number, Role, RoundPath, Slot};

use super::axis::{Axis, Resizing, Sources};
use super::refit::Refit;

/// What new lines hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Growth {
    /// Copies of the line before them.
    Stretch,
    /// The old lines over again, at the end.
    Tile,
    /// The table's commonest item.
    Pad,
}

/// Where lines go or come, as a row and a column.
pub(super) type Place = [usize; 2];

/// The old line that each new one is a copy of.
fn source(line: usize, old: usize, new: usize, at: usize, growth: Growth) -> Option<usize> {
    let at = at.min(old.min(new));
    match growth {
        _ if old == 0 => None,
        _ if line < at => Some(line),
        _ if new <= old => Some(line + old - new),
        Growth::Tile => Some(line % old),
        _ if line >= at + new - old => Some(line - (new - old)),
        Growth::Stretch => Some(at.saturating_sub(1)),
        Growth::Pad => None,
    }
}

/// Gives an axis a new length. The result has the right sizes and bounds, but may break a rule.
pub(super) fn resize(
    description: &Description,
    case: &Case,
    axis: Axis,
    length: usize,
    at: Place,
    growth: Growth,
) -> Option<Case> {
    let Axis::Stated(size) = axis else {
        let sources = sources(at, growth);
        let mut refit = Refit::new(description, case, &sources);
        refit.wanted = Some((axis, length));
        return refit.run();
    };
    let (mut case, change) = (case.clone(), length as Number - axis.length(case) as Number);
    case.set_number(size, length as Number);
    for slot in pointers(description, &case, size) {
        let field = &description.fields[slot.field];
        if let (Role::Coordinate { dimension, .. }, None) = (field.role, &field.shape) {
            let first = field.bounds()[0].constant().unwrap_or(1).min(1) + at[dimension] as Number;
            relabel(&mut case, slot, |number| {
                if number >= first { (number + change).max(first) } else { number }
            });
        }
    }
    refit_with(description, &case, &sources(at, growth))
}

/// Cuts lines, and renumbers all that points into the size, lists too. What goes is the labels of
/// those lines, or `by_value` those that the first list has there, as a permutation needs.
pub(super) fn cut_and_renumber(
    description: &Description,
    old: &Case,
    size: Slot,
    lines: Range<usize>,
    by_value: bool,
) -> Option<Case> {
    let (mut case, pointers, length) =
        (old.clone(), pointers(description, old, size), Axis::Stated(size).length(old));
    let list = |slot: &Slot| match old.tables_of(slot.field) {
        [] => old.column(slot.field).get(slot.round..slot.round + length).map(<[_]>::to_vec),
        _ => Some(old.table(*slot).items().collect()).filter(|it: &Vec<_>| it.len() == length),
    };
    let (first, items) = pointers.iter().find_map(|slot| {
        Some((description.fields[slot.field].bounds()[0].constant()?, list(slot)?))
    })?;
    let mut gone = Vec::from_iter(
        lines
            .clone()
            .map(|line| if by_value { items[line].into() } else { first + line as Number }),
    );
    gone.sort_unstable();
    for slot in pointers {
        relabel(&mut case, slot, |label| label - gone.partition_point(|&it| it < label) as Number);
    }
    case.set_number(size, (length - lines.len()) as Number);
    refit_with(description, &case, &sources([lines.start; 2], Growth::Tile))
}

/// The numbers and tables that point into a size.
pub(super) fn pointers(description: &Description, case: &Case, size: Slot) -> Vec<Slot> {
    let (home, memo) = (description.fields[size.field].block, Memo::default());
    let context = description.context(case, &memo).beside(size);
    let slots = |field: usize| {
        let rounds = context
            .rounds(&RoundPath { within: home, ..RoundPath::at(description.fields[field].block) });
        rounds.unwrap_or_default().map(move |round| Slot { field, round })
    };
    let points = |&field: &usize| matches!(description.fields[field].role, Role::Coordinate { size: of, .. } if of == size.field);
    (0..description.fields.len()).filter(points).flat_map(slots).collect()
}

/// Changes a number, or each item of a table.
pub(super) fn relabel(case: &mut Case, slot: Slot, change: impl Fn(Number) -> Number) {
    match case.tables_of(slot.field) {
        [] => case.set_number(slot, change(case.number(slot))),
        _ => case.table_mut(slot).map(|item| change(item.into()) as i64),
    }
}

fn sources(at: Place, growth: Growth) -> impl Fn(Resizing) -> Vec<Option<usize>> {
    move |Resizing { dimension, first, old, new, .. }| {
        // A list that starts at the second vertex has that one in its first line.
        let at = at[dimension].saturating_sub((first - 1).max(0) as usize);
        (0..new).map(|line| source(line, old, new, at, growth)).collect()
    }
}

/// Makes every table and `repeat` as large as its sizes now say, at its end, and moves numbers into range.
pub(super) fn refit(description: &Description, case: &Case) -> Option<Case> {
    refit_with(description, case, &sources([usize::MAX; 2], Growth::Tile))
}

/// The same, with these lines kept.
pub(super) fn refit_with(description: &Description, case: &Case, sources: Sources) -> Option<Case> {
    Refit::new(description, case, sources).run()
}

/// Every grid in another of its [orientations](gridcheck_description::Grid::turned), with the sizes and
/// coordinates to match.
pub(super) fn turn(description: &Description, old: &Case, which: u8) -> Option<Case> {
    let (mut case, memo) = (old.clone(), Memo::default());
    let slot_of = |field, beside| description.context(old, &memo).beside(beside).slot_of(field);
    for (slot, table) in old.tables() {
        let Some(shape) = description.fields[slot.field].shape.as_ref().filter(|it| it.is_grid)
        else {
            continue;
        };
        let table = table.turned(which);
        for (size, length) in shape.sizes.iter().zip(<[usize; 2]>::from(table.shape())) {
            if let Some(field) = size.exprs()[0].field().filter(|_| size.exprs().len() == 1) {
                case.set_number(slot_of(field, slot), length as Number);
            }
        }
        case.set_table(slot, table);
    }
    for (slot, mut number) in old.numbers() {
        let field = &description.fields[slot.field];
        let Role::Coordinate { size, dimension } = field.role else { continue };
        if description.fields[size].role != Role::Side {
            continue;
        }
        if which >> dimension & 1 == 1 {
            number = old.number(slot_of(size, slot))
                + 2 * field.bounds()[0].constant().unwrap_or(1)
                - 1
                - number;
        }
        let partner = if dimension == 0 { slot.field + 1 } else { slot.field - 1 };
        let is_pair = description.fields.get(partner).is_some_and(|it| {
            (it.block, it.shape.is_none()) == (field.block, true) && matches!(it.role, Role::Coordinate { dimension: other, .. } if other != dimension)
        });
        case.set_number(
            Slot { field: if which & 4 != 0 && is_pair { partner } else { slot.field }, ..slot },
            number,
        );
    }
    refit(description, &case)
}
