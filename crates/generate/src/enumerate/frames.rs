//! Every way to settle the sizes and branches of a small case.
//!
//! A walk follows a list of choices, and halts at the first that is still open. Each answer to that
//! is then walked in turn.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use gridcheck_description::{
    Case, Description, Expr, Extremes, Field, Memo, Node, Number, Round, Slot, Table, Walker,
};

/// The most settlements to look at, whole or in part.
const MAX_STEPS: usize = 300_000;

/// The most values of one size to look at, in search of those that leave the case small.
const MAX_VALUES: usize = 2000;

#[derive(Clone)]
pub(super) struct Frame {
    /// A case of these sizes.
    pub template: Case,
    /// Its other slots, each with all that it could hold, whatever the rest does.
    pub open: Vec<(Slot, RangeInclusive<Number>)>,
}

/// The frames of at most so many cells, and the fields whose values may not all be in them.
pub(super) fn all(
    description: &Description,
    cells: usize,
) -> Result<(Vec<Frame>, BTreeSet<String>)> {
    let mut search =
        FrameSearch { description, cells, frames: Vec::new(), limited: BTreeSet::new(), steps: 0 };
    search.explore(&mut Vec::new());
    ensure!(search.steps <= MAX_STEPS, "cases of up to {cells} cells have too many shapes to list");
    Ok((search.frames, search.limited))
}

struct FrameSearch<'a> {
    description: &'a Description,
    cells: usize,
    frames: Vec<Frame>,
    limited: BTreeSet<String>,
    steps: usize,
}

/// Why a walk did not settle a whole frame.
enum Unsettled {
    TooLarge,
    /// A count, a length or a branch is one of these.
    Among(RangeInclusive<usize>),
    /// A size is in this range, which may be far too long to go through.
    Size(Slot, RangeInclusive<Number>),
}

impl FrameSearch<'_> {
    fn explore(&mut self, choices: &mut Vec<Number>) {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return;
        }
        let frame = Frame { template: Case::blank(self.description), open: Vec::new() };
        let (description, cells) = (self.description, self.cells);
        let mut settling = Settling {
            description,
            cells,
            frame,
            choices: choices.iter(),
            limited: &mut self.limited,
        };
        let (result, frame) = (description.walk(&mut settling), settling.frame);
        match result {
            Ok(()) if frame.template.cells() <= cells => self.frames.push(frame),
            Ok(()) | Err(Unsettled::TooLarge) => {}
            Err(Unsettled::Among(all)) => all.for_each(|it| self.follow(choices, it as Number)),
            Err(Unsettled::Size(slot, range)) => self.try_sizes(choices, &frame, slot, range),
        }
    }

    fn follow(&mut self, choices: &mut Vec<Number>, choice: Number) {
        choices.push(choice);
        self.explore(choices);
        choices.pop();
    }

    /// Goes up until all later values make too many cells. If it has to stop sooner, it says so.
    fn try_sizes(
        &mut self,
        choices: &mut Vec<Number>,
        frame: &Frame,
        slot: Slot,
        range: RangeInclusive<Number>,
    ) {
        let mut fruitful = 0;
        for (tried, size) in range.clone().enumerate() {
            if frame.fewest_cells(self.description, slot, (size, *range.end()))
                > self.cells as Number
            {
                return;
            }
            if tried == MAX_VALUES || fruitful == self.cells + 3 {
                self.limited.insert(self.description.fields[slot.field].name.clone());
                return;
            }
            let before = self.frames.len();
            self.follow(choices, size);
            fruitful += usize::from(self.frames.len() > before);
        }
    }
}

impl Frame {
    /// The least and the greatest that a leaf can be in a round that has had its turn up to there.
    fn leaf(&self, description: &Description, round: Round, leaf: &Node) -> Option<Extremes> {
        let memo = Memo::default();
        let context = description.context(&self.template, &memo).at(round);
        let number = match leaf {
            Node::Field(access) if access.path.is_here() => {
                let slot = context.slot_of(access.field);
                match self.open.iter().rfind(|it| it.0 == slot) {
                    Some((_, range)) => return Some(range.clone().into_inner()),
                    None => self.template.number(slot),
                }
            }
            Node::Index(block) => {
                description.blocks[*block].repeat.as_ref()?.first.constant()?;
                context.index(*block).ok()?
            }
            _ => return None,
        };
        Some((number, number))
    }

    /// No case has fewer cells than this in the fields that follow, while the size is within `ends`.
    fn fewest_cells(&self, description: &Description, size: Slot, ends: Extremes) -> Number {
        let (Description { fields, blocks, .. }, round) = (description, description.round_at(size));
        let is_open = |block| description.is_within(round.block, block);
        let leaf = |leaf: &Node| match leaf {
            Node::Field(access) if access.field == size.field && access.path.is_here() => {
                Some(ends)
            }
            Node::Field(access) if access.field < size.field && is_open(access.path.block) => {
                self.leaf(description, round, leaf)
            }
            _ => description.leaf_extremes(leaf),
        };
        let least = |expr: &Expr| expr.extremes(&leaf).map_or(0, |it| it.0.clamp(0, 1 << 30));
        let cells = |field: &Field| {
            let sizes = field.shape.as_ref().map(|shape| &shape.sizes);
            let items = sizes.map_or(0, |it| least(&it[0].exprs()[0]) * least(&it[1].exprs()[0]));
            let to_come = description.ancestry(field.block).filter(|&it| !is_open(it));
            to_come.fold(items, |cells, block| {
                let each = if block == field.block { cells.max(1) } else { cells };
                (each * blocks[block].counts().first().map_or(0, least)).min(1 << 60)
            })
        };
        fields[size.field + 1..].iter().map(cells).sum()
    }
}

struct Settling<'a> {
    description: &'a Description,
    cells: usize,
    frame: Frame,
    choices: std::slice::Iter<'a, Number>,
    limited: &'a mut BTreeSet<String>,
}

impl Settling<'_> {
    fn extremes(&self, expr: &Expr, round: Round) -> Option<Extremes> {
        expr.extremes(&|leaf| self.frame.leaf(self.description, round, leaf))
    }

    fn choose(&mut self, among: RangeInclusive<usize>) -> Result<usize, Unsettled> {
        if among.start() == among.end() {
            return Ok(*among.start());
        }
        self.choices.next().map(|&it| it as usize).ok_or(Unsettled::Among(among))
    }

    /// The first few lengths that these ends allow, for some values of the open slots.
    fn lengths(&self, ends: &[Expr], round: Round) -> RangeInclusive<usize> {
        let least = self.extremes(&ends[0], round).map_or(0, |it| it.0.max(0));
        let most = least + self.cells as Number;
        let greatest =
            self.extremes(&ends[ends.len() - 1], round).map_or(most, |it| it.1.min(most));
        let ends = usize::try_from(least).ok().zip(usize::try_from(greatest).ok());
        ends.map_or(RangeInclusive::new(1, 0), |(least, greatest)| least..=greatest)
    }

    fn range(&mut self, field: &Field, round: Round) -> RangeInclusive<Number> {
        match Vec::from_iter(field.bounds().iter().map(|end| self.extremes(end, round)))[..] {
            [] => 0..=0,
            [Some((least, _)), Some((_, greatest))] => {
                least.max(i64::MIN.into())..=greatest.min(i64::MAX.into())
            }
            _ => {
                self.limited.insert(field.name.clone());
                0..=2 * self.cells as Number
            }
        }
    }

    fn require_small(&self, is_small: bool) -> Result<(), Unsettled> {
        if is_small && self.frame.template.cells() <= self.cells {
            Ok(())
        } else {
            Err(Unsettled::TooLarge)
        }
    }
}

impl Walker<'_> for Settling<'_> {
    type Halt = Unsettled;

    fn repeat(
        &mut self,
        block: usize,
        outer: Round,
        walk: impl Fn(&mut Self, Round) -> Result<(), Unsettled>,
    ) -> Result<(), Unsettled> {
        let count = self.choose(self.lengths(self.description.blocks[block].counts(), outer))?;
        self.require_small(count <= self.cells)?;
        self.frame.template.add_rounds(block, count).try_for_each(|round| walk(self, round))
    }

    fn either(
        &mut self,
        branches: &[usize],
        _: Round,
        walk: impl Fn(&mut Self, Round) -> Result<(), Unsettled>,
    ) -> Result<(), Unsettled> {
        self.require_small(true)?;
        let taken = branches[self.choose(0..=branches.len() - 1)?];
        let round = self.frame.template.add_branch(branches, taken);
        walk(self, round)
    }

    fn field(&mut self, slot: Slot) -> Result<(), Unsettled> {
        self.require_small(true)?;
        let (field, round) =
            (&self.description.fields[slot.field], self.description.round_at(slot));
        let range = self.range(field, round);
        if field.is_size() {
            let size = self.choices.next().ok_or(Unsettled::Size(slot, range))?;
            self.frame.template.set_number(slot, *size);
            return Ok(());
        }
        self.frame.open.push((slot, range.clone()));
        let Some(shape) = &field.shape else {
            self.frame.template.set_number(slot, *range.start());
            return Ok(());
        };
        let [rows, columns] = shape.sizes.each_ref().map(|size| self.lengths(size.exprs(), round));
        // Rows with no columns have no cells, so there is no end to them.
        let is_endless =
            rows.end() - rows.start().min(rows.end()) == self.cells || *rows.end() > MAX_VALUES;
        if *columns.start() == 0 && is_endless && shape.is_grid {
            self.limited.insert(field.name.clone());
        }
        let shape = (self.choose(rows)?, self.choose(columns)?);
        self.require_small(shape.0.saturating_mul(shape.1) <= self.cells && shape.0 <= MAX_VALUES)?;
        self.frame
            .template
            .set_table(slot, Table::from_fn(field.alphabet().is_some(), shape, |_, _| 0));
        Ok(())
    }
}
