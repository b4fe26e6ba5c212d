//! Lattices, stripes, chequers, rings and tilings. They make many cells do the same at the same
//! time, which fills buffers and counters that chance never does.

use gridcheck_description::Grid;
use rand::prelude::*;

use super::Dice;

/// A pattern of the classes 0, 1 and 2, where 0 is the background.
pub fn pattern(dice: &mut Dice, shape: (usize, usize)) -> Grid {
    let mut period = || *[2, 2, 3, 3, 3, 4, 5, 7].choose(dice).expect("not empty");
    let (tall, wide) = (period(), period());
    let (top, left) = (dice.random_range(0..tall), dice.random_range(0..wide));
    let has_third = dice.random_ratio(1, 3);
    let class =
        move |phase: usize| if phase == 0 { 1 } else { 2 * u8::from(has_third && phase == 2) };
    let tile = match dice.random_range(0..10) {
        ..3 => Grid::from_fn((tall, wide), |row, column| ((row, column) == (top, left)).into()),
        3 => Grid::from_fn((tall, 1), |row, _| class((row + top) % tall)),
        4 => Grid::from_fn((1, wide), |_, column| class((column + left) % wide)),
        5 => Grid::from_fn((2, 2), |row, column| class((row + column + top) % 2)),
        6 => {
            let diagonals =
                Grid::from_fn((tall, tall), |row, column| class((row + column + top) % tall));
            diagonals.turned(dice.random_range(0..2))
        }
        7 => {
            return Grid::from_fn(shape, |row, column| {
                let depth = row.min(column).min(shape.0 - 1 - row).min(shape.1 - 1 - column);
                class((depth + top) % tall)
            });
        }
        _ => Grid::from_fn((tall, wide), |_, _| class(dice.random_range(0..3))),
    };
    let band = Grid::from_fn((tile.shape().0, shape.1), |row, column| {
        tile.row(row)[column % tile.shape().1]
    });
    Grid::new(shape, band.iter().copied().cycle().take(shape.0 * shape.1).collect())
}
