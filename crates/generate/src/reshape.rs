//! Changes the sizes of a case while it stays one whole: a row goes from every grid that shares it,
//! the field that counts it follows, and so do the coordinates that point past it.

use std::ops::Range;

use gridcheck_description::{Case, Description, Memo, Number, Role, Round, RoundPath, Size, Slot};

use super::refit::Refit;

/// Something with a length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Axis {
    /// All that this number is the size of.
    Stated(Slot),
    /// The rows (0) or columns (1) of a table whose size the input does not state.
    Free(Slot, usize),
    /// The same for the items of a list that is this block, in a round of its parent.
    Items(usize, Round),
}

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

/// Rows, columns or rounds whose number changes.
#[derive(Clone, Copy)]
pub(super) struct Resizing {
    /// The table, or the first field of the block.
    pub field: usize,
    /// Rows and rounds are 0, and columns 1.
    pub dimension: usize,
    /// The index of the first.
    pub first: Number,
    pub old: usize,
    pub new: usize,
}

/// Gives the old line that each new one is a copy of, or none for one that is blank.
pub(super) type Sources<'a> = &'a dyn Fn(Resizing) -> Vec<Option<usize>>;

pub(super) fn axes<'a>(
    description: &'a Description,
    case: &'a Case,
) -> impl Iterator<Item = Axis> + 'a {
    description.fields.iter().enumerate().flat_map(|(place, field)| {
        let slots =
            (0..case.round_count(field.block)).map(move |round| Slot { field: place, round });
        let sizes = field.shape.iter().flat_map(|shape| &shape.sizes).enumerate();
        let free = Vec::from_iter(sizes.filter(|it| matches!(it.1, Size::Free(_))).map(|it| it.0));
        let has_any = field.is_size() || !free.is_empty();
        let own = slots.take_while(move |_| has_any).flat_map(move |slot| {
            Vec::from_iter(
                field
                    .is_size()
                    .then_some(Axis::Stated(slot))
                    .into_iter()
                    .chain(free.iter().map(|&it| Axis::Free(slot, it))),
            )
        });
        let block = &description.blocks[field.block];
        let lists = if block.counts().len() == 2 { case.round_count(block.parent) } else { 0 };
        (0..lists)
            .map(|number| Axis::Items(field.block, Round { block: block.parent, number }))
            .chain(own)
    })
}

impl Axis {
    pub fn length(self, case: &Case) -> usize {
        match self {
            Self::Stated(slot) => case.number(slot).clamp(0, 1 << 40) as usize,
            Self::Free(slot, dimension) => <[usize; 2]>::from(case.table(slot).shape())[dimension],
            Self::Items(block, outer) => case.rounds(block, outer).len(),
        }
    }

    /// The lengths that its own bounds allow.
    pub fn lengths(
        self,
        description: &Description,
        case: &Case,
    ) -> Option<std::ops::RangeInclusive<usize>> {
        let (fields, memo) = (&description.fields, Memo::default());
        let context = description.context(case, &memo);
        let lengths = match self {
            Self::Free(slot, dimension) => {
                context.beside(slot).lengths(&fields[slot.field].shape.as_ref()?.sizes[dimension])
            }
            Self::Stated(slot) => context.beside(slot).lengths(&Size::Free(
                <&[_; 2]>::try_from(fields[slot.field].bounds()).ok()?.clone(),
            )),
            Self::Items(block, outer) => context.counts(block, outer),
        };
        lengths.ok()
    }
}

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
