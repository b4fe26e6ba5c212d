//! Copies a case so that every table and `repeat` is as large as its sizes now say, and every
//! number is in range.

use gridcheck_description::{Case, Description, Memo, Round, Slot, Table, Walker};

use super::axis::{Axis, Resizing, Sources};

pub(super) struct Refit<'a> {
    description: &'a Description,
    old: &'a Case,
    new: Case,
    memo: Memo,
    sources: Sources<'a>,
    /// The new length of something whose size the input does not state.
    pub wanted: Option<(Axis, usize)>,
    /// For each block, the number of the old round that is being copied.
    origins: Vec<usize>,
    /// How many more cells and rounds the copy may get.
    room: usize,
}

/// The copy cannot be made.
pub(super) struct Unfit;

impl<'a> Refit<'a> {
    pub fn new(description: &'a Description, old: &'a Case, sources: Sources<'a>) -> Self {
        let (new, origins) = (Case::blank(description), vec![0; description.blocks.len()]);
        Self {
            description,
            old,
            new,
            memo: Memo::default(),
            sources,
            wanted: None,
            origins,
            room: (16 * old.cells()).max(1 << 22),
        }
    }

    /// The copy has the right sizes and bounds, but may break a rule.
    pub fn run(mut self) -> Option<Case> {
        self.description.walk(&mut self).ok().map(|()| self.new)
    }

    fn origin(&self, block: usize) -> Round {
        Round { block, number: self.origins[block] }
    }

    fn length(
        &self,
        axis: Axis,
        allowed: Option<std::ops::RangeInclusive<usize>>,
    ) -> Result<usize, Unfit> {
        let wanted =
            self.wanted.filter(|it| it.0 == axis).map_or_else(|| axis.length(self.old), |it| it.1);
        allowed.map(|it| wanted.clamp(*it.start(), *it.end())).ok_or(Unfit)
    }

    fn take_room(&mut self, cells: usize) -> Result<(), Unfit> {
        self.room.checked_sub(cells).map(|left| self.room = left).ok_or(Unfit)
    }

    fn lines(&self, resizing: Resizing) -> Vec<Option<usize>> {
        if resizing.old == resizing.new {
            (0..resizing.old).map(Some).collect()
        } else {
            (self.sources)(resizing)
        }
    }
}

impl Walker<'_> for Refit<'_> {
    type Halt = Unfit;

    fn repeat(
        &mut self,
        block: usize,
        outer: Round,
        walk: impl Fn(&mut Self, Round) -> Result<(), Unfit>,
    ) -> Result<(), Unfit> {
        let (context, origin) =
            (self.description.context(&self.new, &self.memo), self.origin(outer.block));
        let old = self.old.rounds_in(block, origin.number..origin.number + 1);
        let new = self.length(Axis::Items(block, origin), context.counts(block, outer).ok())?;
        let first = context.first_index(block, outer).map_err(|_| Unfit)?;
        self.take_room(new)?;
        let described = &self.description.blocks[block];
        let sources = self.lines(Resizing {
            field: described.fields.start,
            dimension: described.is_list().into(),
            first,
            old: old.len(),
            new,
        });
        let mut last = old.start;
        self.new.add_rounds(block, new).zip(sources).try_for_each(|(round, source)| {
            // No round is blank, so the one before stands in.
            last = source.map_or(last, |source| old.start + source);
            self.origins[block] = Some(last).filter(|it| old.contains(it)).ok_or(Unfit)?;
            walk(self, round)
        })
    }

    fn either(
        &mut self,
        branches: &[usize],
        outer: Round,
        walk: impl Fn(&mut Self, Round) -> Result<(), Unfit>,
    ) -> Result<(), Unfit> {
        let origin = self.old.branch(branches, self.origin(outer.block));
        self.origins[origin.block] = origin.number;
        let round = self.new.add_branch(branches, origin.block);
        walk(self, round)
    }

    fn field(&mut self, slot: Slot) -> Result<(), Unfit> {
        let (field, context) = (
            &self.description.fields[slot.field],
            self.description.context(&self.new, &self.memo).beside(slot),
        );
        let (origin, range) =
            (self.origin(field.block).slot(slot.field), context.bounds(slot).map_err(|_| Unfit)?);
        let Some(shape) = &field.shape else {
            let number =
                (!range.is_empty()).then(|| field.notation.fit(self.old.number(origin), &range));
            return number.map(|number| self.new.set_number(slot, number)).ok_or(Unfit);
        };
        let length = |dimension| {
            self.length(
                Axis::Free(origin, dimension),
                context.lengths(&shape.sizes[dimension]).ok(),
            )
        };
        let (old, new) = (self.old.table(origin), (length(0)?, length(1)?));
        let (least, greatest) = (*range.start() as i64, *range.end() as i64);
        if range.is_empty() && new.0 * new.1 > 0 {
            return Err(Unfit);
        }
        self.take_room(new.0 * new.1)?;
        let mut table = if new == old.shape() {
            old.clone()
        } else {
            let lines = |dimension, old, new| {
                self.lines(Resizing { field: slot.field, dimension, first: 1, old, new })
            };
            let (rows, columns) = (lines(0, old.shape().0, new.0), lines(1, old.shape().1, new.1));
            let has_blank = rows.iter().chain(&columns).any(Option::is_none);
            let blank = has_blank
                .then(|| commonest(old))
                .flatten()
                .unwrap_or(field.alphabet().map_or(least, |it| it.symbols[0].into()));
            Table::from_fn(old.has_symbols(), new, |row, column| {
                rows[row].zip(columns[column]).map_or(blank, |(row, column)| old.at(row, column))
            })
        };
        if field.alphabet().is_none() {
            table.map(|item| item.clamp(least, greatest));
        }
        self.new.set_table(slot, table);
        Ok(())
    }
}

/// Exact if one item has the majority, and else a frequent one.
fn commonest(table: &Table) -> Option<i64> {
    let vote = |(leader, lead): (Option<i64>, usize), item| match leader {
        _ if lead == 0 => (Some(item), 1),
        Some(it) if it == item => (leader, lead + 1),
        _ => (leader, lead - 1),
    };
    table.items().fold((None, 0), vote).0
}
