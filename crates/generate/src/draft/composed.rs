//! Words and lists with a make-up: whole alphabets, palindromes, periods, pairs, runs, and strings of
//! a few shorter words. In a grid each row is one.

use gridcheck_description::Table;
use rand::prelude::*;

use super::canvas::Canvas;

pub(super) fn any(canvas: &mut Canvas) -> Table {
    let forms: [fn(&mut Canvas, usize) -> Vec<i64>; 7] =
        [alphabet, alphabet, palindrome, period, pairs, runs, parts];
    let (form, (rows, length)) = (forms.choose(canvas.dice).expect("not empty"), canvas.shape);
    let lines = Vec::from_iter((0..rows).map(|_| form(canvas, length)));
    canvas.paint(|_, row, column| lines[row][column % lines[row].len()])
}

fn word(canvas: &mut Canvas, length: usize) -> Vec<i64> {
    (0..length).map(|_| canvas.any_value()).collect()
}

/// No value comes again before all have come: in order, backwards, or shuffled.
fn alphabet(canvas: &mut Canvas, length: usize) -> Vec<i64> {
    let mut all = Vec::from_iter(canvas.values().take(length.max(canvas.symbols.len())));
    match canvas.dice.random_range(0..6) {
        0 => {}
        1 => all.reverse(),
        // The last or first permutation with a given start.
        2 => {
            all.shuffle(canvas.dice);
            let start = canvas.dice.random_range(0..all.len());
            all[start..].sort_unstable();
            if canvas.dice.random() {
                all[start..].reverse();
            }
        }
        _ => all.shuffle(canvas.dice),
    }
    all
}

/// Its halves are often palindromes too.
fn palindrome(canvas: &mut Canvas, length: usize) -> Vec<i64> {
    let half = match length / 2 {
        half @ 2.. if canvas.dice.random_ratio(1, 3) => palindrome(canvas, half),
        half => word(canvas, half),
    };
    let middle = word(canvas, length % 2);
    half.iter().chain(&middle).chain(half.iter().rev()).copied().collect()
}

fn period(canvas: &mut Canvas, length: usize) -> Vec<i64> {
    let period = match canvas.dice.random_range(1..=4) {
        1 => canvas.dice.random_range(1..=length),
        times => length.div_ceil(times),
    };
    word(canvas, period)
}

/// Every value comes an even number of times, but for one if the length is odd.
fn pairs(canvas: &mut Canvas, length: usize) -> Vec<i64> {
    let mut all = word(canvas, length.div_ceil(2)).repeat(2);
    all.shuffle(canvas.dice);
    all
}

fn runs(canvas: &mut Canvas, length: usize) -> Vec<i64> {
    let (longest, mut all) = (canvas.dice.random_range(1..=length), Vec::new());
    while all.len() < length {
        let value = canvas.any_value();
        all.resize(all.len() + canvas.dice.random_range(1..=longest), value);
    }
    all
}

fn parts(canvas: &mut Canvas, length: usize) -> Vec<i64> {
    let parts = [(); 3].map(|()| {
        let length = canvas.dice.random_range(1..=length.isqrt() + 1);
        word(canvas, length)
    });
    let mut all = Vec::new();
    while all.len() < length {
        all.extend(parts.choose(canvas.dice).expect("not empty"));
    }
    all
}
