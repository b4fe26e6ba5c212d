//! Draws the results of changing one value of a failing input at a time: which values the failure depends on, and a
//! similar input that passes.
//!
//! A picture is made of *tiles*, one for each value or symbol. The `Description` gives the input's format.

use std::ops::ControlFlow;

use gridcheck_description::{Case, Cases, Description, ItemLocation, Piece};
use gridcheck_engine::{InputItemLocation, Sensitivity};

use crate::picture::{Mark, Picture, Row, Tile, Topic};

/// A note that takes the place of the picture of what matters, if that would have nothing but dots.
pub(super) fn note(sensitivity: &Sensitivity) -> Option<String> {
    let is_none_needed = !sensitivity.is_needed.is_empty()
        && !sensitivity.is_needed.values().any(|&is_needed| is_needed);
    is_none_needed.then(|| "the values seem not to matter, since the input still failed when any one of them was changed".into())
}

/// Draws what the experiments have found: which values matter, and which single change makes the input pass.
pub(super) fn pictures(
    description: &Description,
    input: &[Case],
    sensitivity: Sensitivity,
) -> Vec<Picture> {
    let mut pictures = Vec::new();
    // If every value matters, the picture would only repeat the input. If none does, `note` says so instead.
    let has_needed_value = sensitivity.is_needed.values().any(|&is_needed| is_needed);
    let has_free_value = sensitivity.is_needed.values().any(|&is_needed| !is_needed);
    if has_needed_value && has_free_value {
        let caption = "what matters";
        pictures.push(draw(caption, description, input, |location| {
            match sensitivity.is_needed.get(&location) {
                Some(true) => Mark::Key,
                Some(false) => Mark::Free,
                None => Mark::Plain,
            }
        }));
    }
    if let Some((changed, passing)) = sensitivity.passing {
        let mark = |location| if location == changed { Mark::Key } else { Mark::Plain };
        let picture = draw("a similar input that passes", description, &passing, mark);
        pictures.push(Picture { topic: Topic::Passing, needs_pointers: true, ..picture });
    }
    pictures
}

/// Draws all lines of the input, with a tile for each value. `mark` says how each value is highlighted.
fn draw(
    caption: &str,
    description: &Description,
    input: &[Case],
    mark: impl Fn(InputItemLocation) -> Mark,
) -> Picture {
    let unmarked_row = |line: &str| {
        let tiles = line.split_whitespace().map(|word| Tile(word.into(), Mark::Plain));
        Row { spaced: true, tiles: tiles.collect() }
    };
    let mut rows =
        Vec::from_iter(description.preamble(input.len() as u64).lines().map(unmarked_row));
    for (case_index, case) in input.iter().enumerate() {
        let mut line = Vec::new();
        let _ = description.each_piece(case, |piece| {
            match piece {
                Piece::LineEnd => rows.extend(rows_of(
                    description,
                    case,
                    &std::mem::take(&mut line),
                    |location| mark((case_index, location)),
                )),
                piece => line.push(piece),
            }
            ControlFlow::Continue(())
        });
    }
    if let Cases::Until(last_line, _) = &description.cases {
        rows.push(unmarked_row(last_line));
    }
    Picture { caption: caption.into(), topic: Topic::WhatMatters, needs_pointers: false, rows }
}

/// Turns one line of the input's format into rows of tiles. A list, word or grid that is alone on its line keeps its
/// own rows and spacing. A word that shares its line with other values becomes one tile.
fn rows_of(
    description: &Description,
    case: &Case,
    line: &[Piece],
    mark: impl Fn(ItemLocation) -> Mark,
) -> Vec<Row> {
    let mut tiles = Vec::new();
    for piece in line {
        let slot = match *piece {
            Piece::Value(slot) => slot,
            Piece::Literal(word) => {
                tiles.push(Tile(word.into(), Mark::Plain));
                continue;
            }
            Piece::EmptyLine | Piece::LineEnd => continue,
        };
        let field = &description.fields[slot.field];
        let tile = |cell| {
            let item = case.item(ItemLocation { slot, cell });
            let label = if field.alphabet().is_some() {
                char::from(item as u8).into()
            } else {
                field.notation.show(item)
            };
            Tile(label, mark(ItemLocation { slot, cell }))
        };
        let Some(shape) = &field.shape else {
            tiles.push(tile(0));
            continue;
        };
        let table = case.table(slot);
        let cell_tiles = Vec::from_iter((0..table.cells()).map(tile));
        if line.len() == 1 {
            return cell_tiles
                .chunks(table.shape().1.max(1))
                .map(|tiles| Row { spaced: shape.spaced, tiles: tiles.into() })
                .collect();
        }
        match shape.spaced {
            true => tiles.extend(cell_tiles),
            false => {
                // The word takes the strongest mark that any of its letters has.
                let has_mark = |mark| cell_tiles.iter().any(|tile| tile.1 == mark);
                let mark = [Mark::Key, Mark::Plain]
                    .into_iter()
                    .find(|&mark| has_mark(mark))
                    .unwrap_or(Mark::Free);
                tiles.push(Tile(cell_tiles.iter().map(|tile| &tile.0[..]).collect(), mark));
            }
        }
    }
    vec![Row { spaced: true, tiles }]
}
