//! Draws a failing input with the values that the failure needs, and a neighbour that passes.

use std::ops::ControlFlow;

use gridcheck_description::{Case, Description, Piece, Spot};
use gridcheck_engine::{InputSpot, Sensitivity};

use crate::picture::{Mark, Picture, Row, Tile, Topic};

pub(super) fn pictures(
    description: &Description,
    input: &[Case],
    found: Sensitivity,
) -> Vec<Picture> {
    let mut pictures = Vec::new();
    if !found.is_needed.is_empty() {
        let all_matter = found.is_needed.values().all(|&is_needed| is_needed);
        let caption = if all_matter {
            "what matters (all of it)"
        } else {
            "what matters (· may be anything)"
        };
        pictures.push(draw(caption, description, input, |spot| match found.is_needed.get(&spot) {
            Some(true) => Mark::Key,
            Some(false) => Mark::Free,
            None => Mark::Plain,
        }));
    }
    if let Some((changed, passing)) = found.passing {
        let mark = |spot| if spot == changed { Mark::Key } else { Mark::Plain };
        let picture = draw("this passes, with one change", description, &passing, mark);
        pictures.push(Picture { topic: Topic::Passing, needs_pointers: true, ..picture });
    }
    pictures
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
