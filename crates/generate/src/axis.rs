//! The parts of a case that have a length, and the terms in which a change of length is stated.

use gridcheck_description::{Case, Description, Memo, Number, Round, Size, Slot};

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

/// Every axis of the case, in the order of the description's fields.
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
