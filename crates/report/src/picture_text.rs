//! Pictures as text, side by side where they fit. Colour helps, but every mark shows without it.

use crate::console::{DIM, KEY, PLAIN, Styled, printable};
use crate::picture::{Mark, Picture, Tile};

const PAGE_WIDTH: usize = 96;
const GAP: usize = 4;

/// A picture that is larger is cut, since the HTML page can show it better.
const MOST: (usize, usize) = (64, 260);

pub fn render(pictures: &[Picture]) -> Styled {
    let (mut text, mut shelf) = (Styled::new(), Vec::<Vec<Styled>>::new());
    for block in pictures.iter().map(block) {
        if shelf.iter().chain([&block]).map(|it| GAP + width(it)).sum::<usize>() > PAGE_WIDTH {
            text.extend(side_by_side(&std::mem::take(&mut shelf)));
        }
        shelf.push(block);
    }
    text.extend(side_by_side(&shelf));
    text
}

/// One picture on its own, with no indent.
pub fn alone(picture: &Picture) -> String {
    let line = |tiles: Vec<Tile>| String::from_iter(tiles.into_iter().map(|tile| tile.0)) + "\n";
    [format!("{}:\n", picture.caption)]
        .into_iter()
        .chain(picture.lines().into_iter().map(line))
        .collect()
}

fn line_width(line: &Styled) -> usize {
    line.iter().map(|(_, piece)| piece.chars().count()).sum()
}

fn width(block: &[Styled]) -> usize {
    block.iter().map(line_width).max().unwrap_or(0)
}

fn block(picture: &Picture) -> Vec<Styled> {
    let mut block = vec![vec![(PLAIN, format!("{}:", picture.caption))]];
    let (lines, mut is_cut) = (picture.lines(), false);
    for tiles in lines.iter().take(MOST.0) {
        let (mut line, mut pointers) = (Styled::new(), String::new());
        for Tile(label, mark) in tiles {
            let label = printable(label);
            let length = label.chars().count();
            if pointers.len() + length > MOST.1 {
                is_cut = true;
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
            block.push(vec![(PLAIN, pointers.trim_end().into())]);
        }
    }
    if is_cut || lines.len() > MOST.0 {
        block.push(vec![(PLAIN, "… --html shows more".into())]);
    }
    block
}

fn side_by_side(shelf: &[Vec<Styled>]) -> Styled {
    let mut text = Styled::new();
    for row in 0..shelf.iter().map(Vec::len).max().unwrap_or(0) {
        text.extend((row == 0).then(|| (PLAIN, "\n".into())));
        let mut blanks = 0;
        for block in shelf {
            blanks += GAP;
            let line = block.get(row).filter(|line| !line.is_empty());
            if let Some(line) = line {
                text.push((PLAIN, " ".repeat(std::mem::take(&mut blanks))));
                text.extend(line.iter().cloned());
            }
            blanks += width(block) - line.map_or(0, line_width);
        }
        text.push((PLAIN, "\n".into()));
    }
    text
}
