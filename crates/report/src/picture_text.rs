//! Renders pictures as text, side by side where they fit. Highlights are coloured, but also show without colour: a
//! value that does not matter is printed as `·`, and a picture can ask for `^` under its key values.
//!
//! A *block* is one rendered picture, and a *band* is a row of blocks that stand side by side.

use unicode_width::UnicodeWidthStr;

use crate::console::{DIM, KEY, PLAIN, Styled, capitalized, printable};
use crate::picture::{Mark, Picture, Tile, Topic};

/// Pictures are put side by side as long as they fit in this many columns.
const PAGE_WIDTH: usize = 96;
/// The number of blanks between two pictures, and before the rows of each.
const GAP: usize = 4;

/// A picture with more lines or columns than this is cut, since the HTML page can show it better.
const MOST_LINES: usize = 64;
const MOST_COLUMNS: usize = 260;

/// Renders the pictures in horizontal bands, each with as many as fit the page's width.
pub fn render(pictures: &[&Picture]) -> Styled {
    let mut text = Styled::new();
    let mut band = Vec::<Vec<Styled>>::new();
    for block in pictures.iter().copied().map(block) {
        if band.iter().chain([&block]).map(|block| GAP + width(block)).sum::<usize>() > PAGE_WIDTH {
            text.extend(side_by_side(&std::mem::take(&mut band)));
        }
        band.push(block);
    }
    text.extend(side_by_side(&band));
    text
}

/// Renders one picture on its own, with no indent and no styles.
pub fn picture_as_text(picture: &Picture) -> String {
    let line = |tiles: Vec<Tile>| String::from_iter(tiles.into_iter().map(|tile| tile.0)) + "\n";
    [format!("{}:\n", picture.caption)]
        .into_iter()
        .chain(picture.lines().into_iter().map(line))
        .collect()
}

fn line_width(line: &Styled) -> usize {
    line.iter().map(|(_, piece)| piece.width()).sum()
}

fn width(block: &[Styled]) -> usize {
    block.iter().map(line_width).max().unwrap_or(0)
}

/// Renders one picture as a block of styled lines, with its caption first.
fn block(picture: &Picture) -> Vec<Styled> {
    let mut block = vec![vec![(PLAIN, format!("{}:", capitalized(&picture.caption)))]];
    let indent = " ".repeat(GAP);
    let lines = picture.lines();
    let mut is_cut = false;
    for tiles in lines.iter().take(MOST_LINES) {
        let mut line = vec![(PLAIN, indent.clone())];
        let mut pointers = indent.clone();
        for Tile(label, mark) in tiles {
            let label = printable(label);
            let length = label.width();
            if pointers.len() + length > MOST_COLUMNS {
                is_cut = true;
                line.push((PLAIN, "…".into()));
                break;
            }
            pointers += &if *mark == Mark::Key { "^" } else { " " }.repeat(length);
            line.push(match mark {
                Mark::Plain => (PLAIN, label),
                Mark::Key => (KEY, label),
                Mark::Free => (DIM, format!("{:>length$}", "·")),
            });
        }
        block.push(line);
        if picture.needs_pointers && pointers.contains('^') {
            let legend = if picture.topic == Topic::Passing { " changed" } else { "" };
            block.push(vec![(PLAIN, format!("{}{legend}", pointers.trim_end()))]);
        }
    }
    if picture.topic == Topic::WhatMatters {
        block.push(vec![(PLAIN, format!("{indent}(each dot was varied, and it still failed)"))]);
    }
    if is_cut || lines.len() > MOST_LINES {
        block.push(vec![(PLAIN, indent + "(shortened; --html FILE shows more)")]);
    }
    block
}

/// Joins blocks from left to right, after an empty line.
fn side_by_side(band: &[Vec<Styled>]) -> Styled {
    let mut text = Styled::new();
    for row in 0..band.iter().map(Vec::len).max().unwrap_or(0) {
        if row == 0 {
            text.push((PLAIN, "\n".into()));
        }
        // Padding is written only when text follows it, so that no line ends in blanks.
        let mut pending_blanks = 0;
        for block in band {
            let line = block.get(row).filter(|line| !line.is_empty());
            if let Some(line) = line {
                text.push((PLAIN, " ".repeat(std::mem::take(&mut pending_blanks))));
                text.extend(line.iter().cloned());
            }
            pending_blanks += GAP + width(block) - line.map_or(0, line_width);
        }
        text.push((PLAIN, "\n".into()));
    }
    text
}
