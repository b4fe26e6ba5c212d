//! Lists the edits that may simplify a case. The edits that remove the most come first.
//!
//! A *line* is a row, a column or a round of a `repeat`, and an *axis* is anything that has a
//! length in lines. A table's *plain* items are its two simplest. A quick [`Sweep`] lists only a
//! few edits of each kind, and a thorough one lists all.

use std::collections::BTreeSet;

use gridcheck_description::{
    Case, Description, Field, Memo, Number, Role, Round, Slot, Stream, Table, regions,
};

use super::apply::{is_renamable, items, scalable_fields};
use super::{Change, Edit, Scale, Sweep, halvings, starts};
use crate::axis::{Axis, axes};
use crate::graphs::Removal;
use crate::order::{number_rank, ranker};

/// A case of at most this many cells is cheap to run, so edits of its single cells are always
/// listed.
const SMALL_CASE_CELLS: usize = 100;

/// Lists the edits of a valid case. Some of them may not make it simpler, or may make it invalid.
pub fn edits<'a>(description: &'a Description, case: &'a Case, sweep: Sweep) -> Stream<'a, Edit> {
    let list = EditList { description, case, sweep };
    let is_small = case.cells() <= SMALL_CASE_CELLS;
    let passes: [(bool, Pass<'a>); 12] = [
        (!is_small && !description.graphs.is_empty(), EditList::largest_cuts),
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
        (true, EditList::swaps_and_turns),
    ];
    // A number that is not a size or a coordinate may limit the steps of a walk on the grid. So an
    // edit that may shorten the walk is also tried with that number lowered.
    let is_budget = |(slot, _): &(Slot, Number)| description.fields[slot.field].role == Role::Free;
    let budgets = Vec::from_iter(case.numbers().filter(is_budget).take(2));
    let changes = passes
        .into_iter()
        .filter(|&(is_enabled, _)| is_enabled)
        .flat_map(move |(_, pass)| pass(list));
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

/// A function that lists the changes of one kind.
type Pass<'a> = fn(EditList<'a>) -> Stream<'a, Change>;

/// The case whose edits are being listed.
#[derive(Clone, Copy)]
struct EditList<'a> {
    description: &'a Description,
    case: &'a Case,
    sweep: Sweep,
}

/// The values to try in place of `number`. A few values near `simplest` come first. The next ones
/// start halfway and come ever closer to `number`, which amounts to a binary search. A negative
/// number is finally tried with its sign flipped.
fn simpler_numbers(number: Number, simplest: Number) -> impl Iterator<Item = Number> {
    let distance = (number - simplest).abs();
    let sign = (number - simplest).signum();
    let fixed_steps =
        [0, 1, 2, 3, 4, 8, 16, 256, 1 << 16].into_iter().filter(move |&step| step < distance);
    let halfway = halvings((distance / 2).max(distance.min(1)).min(1 << 63) as usize)
        .map(move |step| distance - step as Number);
    let flipped = (number < 0).then_some(-number);
    fixed_steps.chain(halfway).map(move |step| simplest + sign * step).chain(flipped)
}

impl<'a> EditList<'a> {
    /// The most slots of one kind that get edits. A quick sweep takes only the first few, since a
    /// large case has a slot for every round, and each edit costs a run.
    fn max_slots(self) -> usize {
        if self.sweep == Sweep::Quick { 24 } else { usize::MAX }
    }

    fn tables(self) -> impl Iterator<Item = (Slot, &'a Table)> {
        self.case.tables().filter(|(_, table)| table.cells() > 0).take(self.max_slots())
    }

    /// The value nearest to zero that the slot's bounds allow.
    fn simplest(self, slot: Slot) -> Number {
        let range = self.description.range_at(self.case, slot);
        range.map_or(0, |range| 0.min(*range.end()).max(*range.start()))
    }

    /// The two simplest items of a table, which in a grid are often its wall and its empty cell.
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

    /// Simplifies each repeated number in all its rounds at once, and then single numbers.
    fn numbers(self) -> Stream<'a, Change> {
        let is_not_size = move |field: usize| !self.description.fields[field].is_size();
        let is_column = move |&field: &usize| self.case.column(field).len() > 1;
        let columns = (0..self.description.fields.len())
            .filter(is_column)
            .filter(move |&field| is_not_size(field));
        let numbers = self
            .case
            .numbers()
            .filter(move |(slot, _)| is_not_size(slot.field))
            .take(self.max_slots());
        Box::new(columns.map(Change::Column).chain(numbers.flat_map(move |(slot, number)| {
            simpler_numbers(number, self.simplest(slot)).map(move |to| Change::Number(slot, to))
        })))
    }

    /// Removes vertices from graphs. Contracting edges keeps a graph connected, and keeps its long
    /// paths and its branchings.
    fn graphs(self) -> Stream<'a, Change> {
        let graphs = self.description.graphs.iter().enumerate().filter(|(_, graph)| {
            graph.size().is_some_and(|size| self.description.fields[size].is_size())
        });
        let rounds = graphs.flat_map(move |(graph_index, graph)| {
            (0..self.case.round_count(graph.block))
                .map(move |number| (graph_index, graph, Round { block: graph.block, number }))
        });
        Box::new(rounds.take(self.max_slots()).flat_map(move |(graph_index, graph, round)| {
            let memo = Memo::default();
            let context = self.description.context(self.case, &memo).at(round);
            let edges = graph.edges(context).map_or(0, |edges| edges.len());
            let vertices = context
                .range(&graph.vertices)
                .map_or(0, |labels| (labels.end() - labels.start() + 1).max(0) as usize);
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
            let paths = [Removal::KeepDeepestPath, Removal::KeepDiameter];
            let removals = paths.into_iter().filter(move |_| vertices > 0).chain(removals);
            removals.map(move |removal| Change::Graph { graph_index, round, removal })
        }))
    }

    /// Removes lines. Every axis gets its largest cut before any gets its second largest, and so
    /// on, so that no axis is cut to nothing while another is still long.
    fn cuts(self) -> Stream<'a, Change> {
        self.cuts_up_to(usize::MAX)
    }

    /// Gives each axis only its largest cut. In a large case these cuts go before the edits of a
    /// graph. While there are very many queries about the vertices, nearly every edit of the graph
    /// makes some query invalid.
    fn largest_cuts(self) -> Stream<'a, Change> {
        self.cuts_up_to(1)
    }

    /// Lists the cuts, with at most `sizes` different sizes for each axis.
    fn cuts_up_to(self, sizes: usize) -> Stream<'a, Change> {
        let axes = axes(self.description, self.case).take(self.max_slots().min(1000));
        let spare = |axis: Axis| {
            Some(
                axis.length(self.case)
                    .saturating_sub(*axis.lengths(self.description, self.case)?.start()),
            )
        };
        let mut cuts = Vec::from_iter(axes.flat_map(|axis| {
            (0..)
                .zip(halvings(spare(axis).unwrap_or(0)).take(sizes))
                .map(move |level_and_lines| (level_and_lines, axis))
        }));
        cuts.sort_by_key(|((level, _), _): &((u32, usize), Axis)| *level);
        Box::new(cuts.into_iter().flat_map(move |((_, lines), axis)| {
            let last = axis.length(self.case) - lines;
            let positions = starts(last + lines, lines, self.sweep).map(|start| [start; 2]);
            // In a square grid, the rows and the columns can also be cut from opposite ends.
            let corners = [[0, last], [last, 0]].into_iter().filter(move |_| self.is_square(axis));
            let has_numbers = scalable_fields(self.description).next().is_some();
            let raised = has_numbers.then_some(Change::CutAndRaise { axis, at: [last; 2], lines });
            let renumbered = self.size_indexed_by_list(axis).into_iter().flat_map(move |size| {
                starts(last + lines, lines, self.sweep).flat_map(move |start| {
                    [true, false].map(|by_value| Change::CutAndRenumber {
                        size,
                        lines: start..start + lines,
                        by_value,
                    })
                })
            });
            positions
                .chain(corners)
                .map(move |at| Change::Cut { axis, at, lines })
                .chain(renumbered)
                .chain(raised)
        }))
    }

    /// The slot that gives the axis's length `n`, if the description has a list of `n` indices that
    /// are bounded by `n`, such as a permutation. Otherwise the result is `None`.
    fn size_indexed_by_list(self, axis: Axis) -> Option<Slot> {
        let Axis::Stated(slot) = axis else { return None };
        let is_list = |field: &Field| {
            let mut lengths = field.sizes().chain(self.description.blocks[field.block].counts());
            matches!(field.role, Role::Coordinate { size, .. } if size == slot.field)
                && !field.is_grid()
                && lengths.any(|length| {
                    length.offset().0.field() == Some(slot.field) && length.offset().1 == 0
                })
        };
        self.description.fields.iter().any(is_list).then_some(slot)
    }

    /// Whether the axis gives both the rows and the columns of one of the first tables.
    fn is_square(self, axis: Axis) -> bool {
        self.case.tables().take(8).any(|(slot, _)| self.axes_of(slot) == Some([axis; 2]))
    }

    /// The axes of a table's rows and columns.
    fn axes_of(self, slot: Slot) -> Option<[Axis; 2]> {
        let shape = self.description.fields[slot.field].shape.as_ref()?;
        let axis = |dimension: usize| match shape.sizes[dimension].exprs() {
            [size] => {
                let fields = &self.description.fields;
                let memo = Memo::default();
                let is_enclosing_size = |&index: &usize| {
                    fields[index].is_size()
                        && self.description.is_within(fields[slot.field].block, fields[index].block)
                };
                let field = size.fields().find(is_enclosing_size)?;
                Some(Axis::Stated(
                    self.description.context(self.case, &memo).at_slot(slot).slot_of(field),
                ))
            }
            _ => Some(Axis::Free(slot, dimension)),
        };
        Some([axis(0)?, axis(1)?])
    }

    /// Removes a row and a column together, at cells of the first table.
    fn crosses(self) -> Stream<'a, Change> {
        Box::new(self.tables().take(1).flat_map(move |(slot, table)| {
            let plain = self.plain_items(slot)[0];
            let columns = table.shape().1;
            let cells = (0..table.cells())
                .filter(move |&cell| table.cells() <= SMALL_CASE_CELLS || table.get(cell) != plain);
            cells.take(200).filter_map(move |cell| {
                Some(Change::Cross {
                    axes: self.axes_of(slot)?,
                    at: [cell / columns, cell % columns],
                })
            })
        }))
    }

    /// Makes the numbers of all the [`scalable_fields`] smaller together, and keeps their order.
    fn scales(self) -> Stream<'a, Change> {
        // This is the most that can be subtracted before some number passes its simplest value.
        let room = scalable_fields(self.description)
            .filter_map(|field| {
                Some(
                    Number::from(items(self.case, field).min()?)
                        - self.simplest(Slot { field, round: 0 }),
                )
            })
            .min();
        let scales = room.into_iter().flat_map(|room| {
            let shifts =
                halvings(room.max(0) as usize).map(|amount| Scale::Subtract(amount as i64));
            [Scale::Ranks].into_iter().chain(shifts).chain([Scale::Halve])
        });
        Box::new(scales.map(Change::Scale))
    }

    /// Fills ever smaller squares with a plain item, from the whole table down to single cells.
    fn paints(self) -> Stream<'a, Change> {
        Box::new(self.tables().flat_map(move |(slot, table)| {
            let (rows, columns) = table.shape();
            let is_listed = move |&side: &usize| {
                self.sweep == Sweep::Thorough
                    || rows.div_ceil(side) * columns.div_ceil(side) <= SMALL_CASE_CELLS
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

    /// The items to try in place of `item`, simplest first.
    fn simpler_items(self, slot: Slot, item: i64) -> Vec<i64> {
        match self.description.fields[slot.field].alphabet() {
            Some(alphabet) => alphabet
                .symbols
                .iter()
                .map(|&symbol| i64::from(symbol))
                .take_while(|&symbol| symbol != item)
                .take(10)
                .collect(),
            None => simpler_numbers(item.into(), self.simplest(slot))
                .filter(|&number| number_rank(number) < number_rank(item.into()))
                .map(|number| number as i64)
                .collect(),
        }
    }

    /// Replaces every occurrence of an item with a simpler item.
    fn renames(self) -> Stream<'a, Change> {
        let fields = (0..self.description.fields.len())
            .filter(move |&field| is_renamable(self.description, field));
        Box::new(fields.flat_map(move |field| {
            let slot = Slot { field, round: 0 };
            let of_symbols = self.description.fields[field].alphabet().is_some();
            let field_filters = if self.case.column(field).is_empty() {
                vec![None]
            } else {
                vec![None, Some(field)]
            };
            let old_items = BTreeSet::from_iter(items(self.case, field).take(10_000))
                .into_iter()
                .take(self.max_slots());
            let pairs = old_items.flat_map(move |from| {
                self.simpler_items(slot, from).into_iter().map(move |to| (from, to))
            });
            pairs.flat_map(move |(from, to)| {
                field_filters.clone().into_iter().map(move |field| Change::Rename {
                    of_symbols,
                    field,
                    from,
                    to,
                })
            })
        }))
    }

    /// Gives single cells a simpler item. The two simplest are skipped, since [`Self::paints`]
    /// tries those.
    fn cells(self) -> Stream<'a, Change> {
        Box::new(self.tables().flat_map(move |(slot, table)| {
            (0..table.cells()).flat_map(move |cell| {
                let at = [cell / table.shape().1, cell % table.shape().1];
                let items = self.simpler_items(slot, table.get(cell)).into_iter().skip(2);
                items.map(move |item| Change::Paint { slot, at, side: 1, item })
            })
        }))
    }

    /// Moves a symbol to a neighbouring cell, if it is not plain or if it is a piece, which is a
    /// symbol that a rule keeps rare.
    fn moves(self) -> Stream<'a, Change> {
        Box::new(self.tables().filter(|(_, table)| table.has_symbols()).flat_map(
            move |(slot, table)| {
                let field = &self.description.fields[slot.field];
                let plain = self.plain_items(slot);
                let rank = ranker(field);
                let behind = [plain[0], plain[plain.len() - 1]];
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

    /// Swaps two cells of a tiny table, or rotates or reflects the grids. These edits only make a
    /// case tidier. A table is tiny up to 16 cells, since the number of swaps is quadratic.
    fn swaps_and_turns(self) -> Stream<'a, Change> {
        let swaps =
            self.tables().filter(|(_, table)| table.cells() <= 16).flat_map(|(slot, table)| {
                (0..table.cells())
                    .flat_map(move |one| (0..one).map(move |other| Change::Swap(slot, one, other)))
            });
        Box::new(swaps.chain((1..8).filter(move |_| self.description.has_grid()).map(Change::Turn)))
    }
}
