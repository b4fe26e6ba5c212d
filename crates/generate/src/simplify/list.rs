//! Lists the edits of a case, boldest first.

use std::collections::BTreeSet;

use gridcheck_description::{
    Case, Description, Field, Memo, Number, Role, Round, Slot, Stream, Table, regions,
};

use super::apply::{amounts, is_renamed, items};
use super::{Change, Edit, Scale, Sweep, halvings, starts};
use crate::axis::{Axis, axes};
use crate::graphs::Removal;
use crate::order::{number_rank, ranker};

/// Up to this many cells a case is cheap to run, and every cell is worth its own edits.
const SMALL: usize = 100;

/// The edits of a valid case. Not all make it simpler, or leave it valid.
pub fn edits<'a>(description: &'a Description, case: &'a Case, sweep: Sweep) -> Stream<'a, Edit> {
    let list = EditList { description, case, sweep };
    let is_small = case.cells() <= SMALL;
    let passes: [(bool, Pass<'a>); 11] = [
        (true, EditList::graphs),
        (is_small, EditList::numbers),
        (true, EditList::cuts),
        (true, EditList::scales),
        (true, EditList::paints),
        (true, EditList::renames),
        (!is_small, EditList::numbers),
        (is_small || sweep == Sweep::Thorough, EditList::cells),
        (is_small || sweep == Sweep::Thorough, EditList::moves),
        (is_small || sweep == Sweep::Thorough, EditList::crosses),
        (true, EditList::tidying),
    ];
    let is_budget = |(slot, _): &(Slot, Number)| description.fields[slot.field].role == Role::Free;
    let budgets = Vec::from_iter(case.numbers().filter(is_budget).take(2));
    let changes = passes.into_iter().filter(|pass| pass.0).flat_map(move |pass| pass.1(list));
    Box::new(changes.flat_map(move |change| {
        let steps = match change {
            Change::Cut { lines: lines @ ..=2, .. } => lines as Number,
            Change::Cross { .. } | Change::Swap(..) | Change::Move { .. } => 1,
            _ => 0,
        };
        let lowered = budgets
            .iter()
            .filter(|_| steps > 0)
            .flat_map(|&(slot, number)| [1, 2].map(|times| Some((slot, number - times * steps))));
        Vec::from_iter(
            [None].into_iter().chain(lowered).map(|lowers| Edit { change: change.clone(), lowers }),
        )
    }))
}

type Pass<'a> = fn(EditList<'a>) -> Stream<'a, Change>;

#[derive(Clone, Copy)]
struct EditList<'a> {
    description: &'a Description,
    case: &'a Case,
    sweep: Sweep,
}

/// Values to try in place of `number`. Taken in turn, the later ones make a binary search.
fn simpler_numbers(number: Number, simplest: Number) -> impl Iterator<Item = Number> {
    let (distance, sign) = ((number - simplest).abs(), (number - simplest).signum());
    let round =
        [0, 1, 2, 3, 4, 8, 16, 256, 1 << 16].into_iter().filter(move |&step| step < distance);
    let halfway = halvings((distance / 2).max(distance.min(1)).min(1 << 63) as usize)
        .map(move |step| distance - step as Number);
    let flipped = (number < 0).then_some(-number);
    round.chain(halfway).map(move |step| simplest + sign * step).chain(flipped)
}

impl<'a> EditList<'a> {
    /// How many slots of a kind get edits.
    fn most(self) -> usize {
        if self.sweep == Sweep::Quick { 24 } else { usize::MAX }
    }

    fn tables(self) -> impl Iterator<Item = (Slot, &'a Table)> {
        self.case.tables().filter(|(_, table)| table.cells() > 0).take(self.most())
    }

    fn simplest(self, slot: Slot) -> Number {
        let range = self.description.range_at(self.case, slot);
        range.map_or(0, |range| 0.min(*range.end()).max(*range.start()))
    }

    /// The two simplest items of a table: often its wall and its floor.
    fn plain_items(self, slot: Slot) -> Vec<i64> {
        match self.description.fields[slot.field].alphabet() {
            Some(alphabet) => {
                alphabet.symbols.iter().take(2).map(|&symbol| symbol.into()).collect()
            }
            None => {
                vec![self.simplest(slot) as i64, (self.simplest(slot) as i64).saturating_add(1)]
            }
        }
    }

    fn numbers(self) -> Stream<'a, Change> {
        let is_open = move |field: usize| !self.description.fields[field].is_size();
        let is_column = move |&field: &usize| self.case.column(field).len() > 1;
        let columns =
            (0..self.description.fields.len()).filter(is_column).filter(move |&it| is_open(it));
        let numbers =
            self.case.numbers().filter(move |(slot, _)| is_open(slot.field)).take(self.most());
        Box::new(columns.map(Change::Column).chain(numbers.flat_map(move |(slot, number)| {
            simpler_numbers(number, self.simplest(slot)).map(move |to| Change::Number(slot, to))
        })))
    }

    /// Contracting edges keeps a graph connected, and keeps its long paths and its branchings.
    fn graphs(self) -> Stream<'a, Change> {
        let all = self.description.graphs.iter().enumerate().filter(|(_, graph)| {
            graph.size().is_some_and(|it| self.description.fields[it].is_size())
        });
        let rounds = all.flat_map(move |(place, graph)| {
            (0..self.case.round_count(graph.block))
                .map(move |number| (place, graph, Round { block: graph.block, number }))
        });
        Box::new(rounds.take(self.most()).flat_map(move |(place, graph, round)| {
            let memo = Memo::default();
            let context = self.description.context(self.case, &memo).at(round);
            let edges = graph.edges(context).map_or(0, |it| it.len());
            let vertices = context
                .range(&graph.vertices)
                .map_or(0, |it| (it.end() - it.start() + 1).max(0) as usize);
            let parts = move |length: usize, size: usize| {
                starts(length, size, self.sweep)
                    .filter(move |_| size <= length)
                    .map(move |start| start..start + size)
            };
            let removals = halvings(edges.max(vertices).div_ceil(2)).flat_map(move |size| {
                parts(edges, size)
                    .map(Removal::Contract)
                    .chain(parts(vertices, size).map(Removal::Drop))
            });
            removals.map(move |removal| Change::Graph { place, round, removal })
        }))
    }

    /// All axes take turns at each size of cut, so that none is ground down while another is long.
    fn cuts(self) -> Stream<'a, Change> {
        let axes = axes(self.description, self.case).take(self.most().min(1000));
        let spare = |axis: Axis| {
            Some(
                axis.length(self.case)
                    .saturating_sub(*axis.lengths(self.description, self.case)?.start()),
            )
        };
        let mut cuts = Vec::from_iter(axes.flat_map(|axis| {
            (0..).zip(halvings(spare(axis).unwrap_or(0))).map(move |it| (it, axis))
        }));
        cuts.sort_by_key(|((level, _), _): &((u32, usize), Axis)| *level);
        Box::new(cuts.into_iter().flat_map(move |((_, lines), axis)| {
            let last = axis.length(self.case) - lines;
            let places = starts(last + lines, lines, self.sweep).map(|start| [start; 2]);
            // Where one number gives rows and columns, those can go from opposite ends.
            let corners = [[0, last], [last, 0]].into_iter().filter(move |_| self.is_square(axis));
            let has_numbers = amounts(self.description).next().is_some();
            let raised = has_numbers.then_some(Change::CutAndRaise { axis, at: [last; 2], lines });
            let renumbered = self.pointed_into(axis).into_iter().flat_map(move |size| {
                starts(last + lines, lines, self.sweep).flat_map(move |start| {
                    [true, false].map(|by_value| Change::CutAndRenumber {
                        size,
                        lines: start..start + lines,
                        by_value,
                    })
                })
            });
            places
                .chain(corners)
                .map(move |at| Change::Cut { axis, at, lines })
                .chain(renumbered)
                .chain(raised)
        }))
    }

    /// The axis's size, if a list of that length points into it.
    fn pointed_into(self, axis: Axis) -> Option<Slot> {
        let Axis::Stated(slot) = axis else { return None };
        let is_list = |field: &Field| {
            let mut lengths = field.sizes().chain(self.description.blocks[field.block].counts());
            matches!(field.role, Role::Coordinate { size, .. } if size == slot.field)
                && !field.is_grid()
                && lengths.any(|it| it.offset().0.field() == Some(slot.field) && it.offset().1 == 0)
        };
        self.description.fields.iter().any(is_list).then_some(slot)
    }

    fn is_square(self, axis: Axis) -> bool {
        self.case.tables().take(8).any(|(slot, _)| self.axes_of(slot) == Some([axis; 2]))
    }

    fn axes_of(self, slot: Slot) -> Option<[Axis; 2]> {
        let shape = self.description.fields[slot.field].shape.as_ref()?;
        let axis = |dimension: usize| match shape.sizes[dimension].exprs() {
            [size] => {
                let (fields, memo) = (&self.description.fields, Memo::default());
                let is_ours = |&it: &usize| {
                    fields[it].is_size()
                        && self.description.is_within(fields[slot.field].block, fields[it].block)
                };
                let field = size.fields().find(is_ours)?;
                Some(Axis::Stated(
                    self.description.context(self.case, &memo).beside(slot).slot_of(field),
                ))
            }
            _ => Some(Axis::Free(slot, dimension)),
        };
        Some([axis(0)?, axis(1)?])
    }

    fn crosses(self) -> Stream<'a, Change> {
        Box::new(self.tables().take(1).flat_map(move |(slot, table)| {
            let (plain, columns) = (self.plain_items(slot)[0], table.shape().1);
            let cells = (0..table.cells())
                .filter(move |&cell| table.cells() <= SMALL || table.get(cell) != plain);
            cells.take(200).filter_map(move |cell| {
                Some(Change::Cross {
                    axes: self.axes_of(slot)?,
                    at: [cell / columns, cell % columns],
                })
            })
        }))
    }

    fn scales(self) -> Stream<'a, Change> {
        let room = amounts(self.description)
            .filter_map(|field| {
                Some(
                    Number::from(items(self.case, field).min()?)
                        - self.simplest(Slot { field, round: 0 }),
                )
            })
            .min();
        let scales = room.into_iter().flat_map(|room| {
            let shifts = halvings(room.max(0) as usize).map(|by| Scale::Subtract(by as i64));
            [Scale::Ranks].into_iter().chain(shifts).chain([Scale::Halve])
        });
        Box::new(scales.map(Change::Scale))
    }

    /// Ever smaller squares, from the whole table down to single cells.
    fn paints(self) -> Stream<'a, Change> {
        Box::new(self.tables().flat_map(move |(slot, table)| {
            let (rows, columns) = table.shape();
            let is_listed = move |&side: &usize| {
                self.sweep == Sweep::Thorough
                    || rows.div_ceil(side) * columns.div_ceil(side) <= SMALL
            };
            let squares = halvings(rows.max(columns)).filter(is_listed).flat_map(move |side| {
                (0..rows).step_by(side).flat_map(move |top| {
                    (0..columns).step_by(side).map(move |left| ([top, left], side))
                })
            });
            let items = self.plain_items(slot);
            squares.flat_map(move |(at, side)| {
                items.clone().into_iter().map(move |item| Change::Paint { slot, at, side, item })
            })
        }))
    }

    fn simpler_items(self, slot: Slot, item: i64) -> Vec<i64> {
        match self.description.fields[slot.field].alphabet() {
            Some(alphabet) => alphabet
                .symbols
                .iter()
                .map(|&it| i64::from(it))
                .take_while(|&it| it != item)
                .take(10)
                .collect(),
            None => simpler_numbers(item.into(), self.simplest(slot))
                .filter(|&it| number_rank(it) < number_rank(item.into()))
                .map(|it| it as i64)
                .collect(),
        }
    }

    fn renames(self) -> Stream<'a, Change> {
        let fields =
            (0..self.description.fields.len()).filter(move |&it| is_renamed(self.description, it));
        Box::new(fields.flat_map(move |field| {
            let (slot, of_symbols) =
                (Slot { field, round: 0 }, self.description.fields[field].alphabet().is_some());
            let reaches = if self.case.column(field).is_empty() {
                vec![None]
            } else {
                vec![None, Some(field)]
            };
            let olds = BTreeSet::from_iter(items(self.case, field).take(10_000))
                .into_iter()
                .take(self.most());
            let pairs = olds.flat_map(move |from| {
                self.simpler_items(slot, from).into_iter().map(move |to| (from, to))
            });
            pairs.flat_map(move |(from, to)| {
                reaches.clone().into_iter().map(move |field| Change::Rename {
                    of_symbols,
                    field,
                    from,
                    to,
                })
            })
        }))
    }

    fn cells(self) -> Stream<'a, Change> {
        Box::new(self.tables().flat_map(move |(slot, table)| {
            (0..table.cells()).flat_map(move |cell| {
                let at = [cell / table.shape().1, cell % table.shape().1];
                let items = self.simpler_items(slot, table.get(cell)).into_iter().skip(2);
                items.map(move |item| Change::Paint { slot, at, side: 1, item })
            })
        }))
    }

    fn moves(self) -> Stream<'a, Change> {
        Box::new(self.tables().filter(|(_, table)| table.has_symbols()).flat_map(
            move |(slot, table)| {
                let (field, plain) = (&self.description.fields[slot.field], self.plain_items(slot));
                let (rank, behind) = (ranker(field), [plain[0], plain[plain.len() - 1]]);
                let cells = (0..table.cells()).filter(move |&cell| {
                    rank(table.get(cell)) > 1 || field.is_piece(table.get(cell))
                });
                cells.flat_map(move |from| {
                    let steps = regions::around(table.shape(), from, true)
                        .filter(move |&to| !field.is_piece(table.get(to)));
                    steps.flat_map(move |to| {
                        behind.map(|behind| Change::Move { slot, from, to, behind })
                    })
                })
            },
        ))
    }

    fn tidying(self) -> Stream<'a, Change> {
        let swaps =
            self.tables().filter(|(_, table)| table.cells() <= 16).flat_map(|(slot, table)| {
                (0..table.cells())
                    .flat_map(move |one| (0..one).map(move |other| Change::Swap(slot, one, other)))
            });
        Box::new(swaps.chain((1..8).filter(move |_| self.description.has_grid()).map(Change::Turn)))
    }
}
