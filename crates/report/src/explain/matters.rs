//! Tries each cell and number of a failing input with other values, to see which the failure needs.

use std::collections::HashMap;
use std::ops::ControlFlow;

use anyhow::Result;
use gridcheck_description::{Case, Description, Number, Piece, Spot};
use gridcheck_fuzz::run::{Deadline, Failure, Mark, Outcome, Picture, Programs, Row, Tile, Topic};
use gridcheck_fuzz::shrink::{Effort, StillFails};

/// A larger input could be neither tried in time nor read.
const MAX_CELLS: usize = 4000;

/// The place of a case in the input, and a spot in that.
type InputSpot = (usize, Spot);

/// The input with its marks, and a nearest one that passes. There are none if the time runs out.
pub(super) fn pictures(
    programs: &Programs,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
) -> Result<Vec<Picture>> {
    let description = programs.space.description;
    if failure.cells > MAX_CELLS || input.len() > 8 {
        return Ok(Vec::new());
    }
    let effort = Effort { deadline, prove: false, keep_symptom: false, progress: &drop };
    let Some(fails) = StillFails::new(programs, failure, input, effort)? else {
        return Ok(Vec::new());
    };
    let (mut marks, mut passing) = (HashMap::new(), None);
    for spot in spots(description, input) {
        for changed in variants(description, input, spot) {
            if deadline.has_passed() {
                return Ok(Vec::new());
            }
            let outcome = fails.try_out(&changed)?;
            if let Outcome::Uncompared(_) = outcome {
                continue;
            }
            let still_fails = matches!(&outcome, Outcome::Failed(it) if fails.accepts(it));
            marks.insert(spot, if still_fails { Mark::Free } else { Mark::Key });
            if outcome == Outcome::Compared {
                passing.get_or_insert((spot, changed));
            }
            if !still_fails {
                break;
            }
        }
    }
    let has_free = marks.values().any(|&mark| mark == Mark::Free);
    let caption =
        if has_free { "what matters (· may be anything)" } else { "what matters (all of it)" };
    let needed = (!marks.is_empty()).then(|| {
        draw(caption, description, input, |spot| marks.get(&spot).copied().unwrap_or_default())
    });
    let passing = passing.map(|(changed, input)| {
        let picture = draw("this passes, with one change", description, &input, |spot| {
            if spot == changed { Mark::Key } else { Mark::Plain }
        });
        Picture { topic: Topic::Passing, needs_pointers: true, ..picture }
    });
    Ok(needed.into_iter().chain(passing).collect())
}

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

/// The lines of the input's cases, tile by tile.
fn draw(
    caption: &str,
    description: &Description,
    input: &[Case],
    mark: impl Fn(InputSpot) -> Mark,
) -> Picture {
    let mut rows = Vec::new();
    for (place, case) in input.iter().enumerate() {
        let mut line = Vec::new();
        let _ = description.each_piece(case, |piece| {
            match piece {
                Piece::LineEnd => {
                    rows.extend(rows_of(description, case, &std::mem::take(&mut line), |it| {
                        mark((place, it))
                    }))
                }
                piece => line.push(piece),
            }
            ControlFlow::Continue(())
        });
    }
    Picture { caption: caption.into(), topic: Topic::WhatMatters, needs_pointers: false, rows }
}

/// A table that has a line to itself keeps its own rows and spacing. A word that shares its line is one tile.
fn rows_of(
    description: &Description,
    case: &Case,
    line: &[Piece],
    mark: impl Fn(Spot) -> Mark,
) -> Vec<Row> {
    let mut tiles = Vec::new();
    for piece in line {
        let slot = match *piece {
            Piece::Value(slot) => slot,
            Piece::Literal(word) => {
                tiles.push(Tile(word.into(), Mark::Plain));
                continue;
            }
            Piece::Gap | Piece::LineEnd => continue,
        };
        let field = &description.fields[slot.field];
        let tile = |cell| {
            let item = case.item(Spot { slot, cell });
            let label = if field.alphabet().is_some() {
                char::from(item as u8).into()
            } else {
                field.notation.show(item)
            };
            Tile(label, mark(Spot { slot, cell }))
        };
        let Some((shape, table)) = field.shape.as_ref().map(|shape| (shape, case.table(slot)))
        else {
            tiles.push(tile(0));
            continue;
        };
        let own = Vec::from_iter((0..table.cells()).map(tile));
        if line.len() == 1 {
            return own
                .chunks(table.shape().1.max(1))
                .map(|tiles| Row { spaced: shape.spaced, tiles: tiles.into() })
                .collect();
        }
        match shape.spaced {
            true => tiles.extend(own),
            false => {
                let has = |mark| own.iter().any(|tile| tile.1 == mark);
                let mark =
                    [Mark::Key, Mark::Plain].into_iter().find(|&it| has(it)).unwrap_or(Mark::Free);
                tiles.push(Tile(own.iter().map(|tile| &tile.0[..]).collect(), mark));
            }
        }
    }
    vec![Row { spaced: true, tiles }]
}
