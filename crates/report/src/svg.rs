//! Pictures as SVG. A mark is a frame or a hatching as well as a colour.

use maud::{Markup, html};

use crate::console::printable;
use crate::picture::{Mark, Picture, Row, Tile};

/// The side of a cell, in the drawing's own units.
const CELL: usize = 20;

/// The space between two tables, so that a line of sizes is not taken for a row of the grid.
const GAP: usize = 8;

/// The most rows and columns of an input that are drawn.
const MOST: usize = 204;

/// An input with no marks. A line of one word is drawn as a row of symbols.
pub(super) fn of_input(input: &str) -> Picture {
    let is_row = |line: &str| {
        !line.contains(' ')
            && (line.parse::<i64>().is_err()
                || input.lines().filter(|it| it.len() == line.len()).nth(1).is_some()
                    && line.len() > 1)
    };
    let row = |line: &str| {
        let spaced = !is_row(line);
        let labels: Vec<String> = if spaced {
            line.split(' ').take(MOST).map(Into::into).collect()
        } else {
            line.chars().take(MOST).map(Into::into).collect()
        };
        Row { spaced, tiles: labels.into_iter().map(|label| Tile(label, Mark::Plain)).collect() }
    };
    let rows = Vec::from_iter(input.lines().take(MOST).map(row));
    let is_cut = rows.len() == MOST || rows.iter().any(|row| row.tiles.len() == MOST);
    Picture {
        caption: if is_cut { "the input's top left corner" } else { "the input" }.into(),
        topic: crate::picture::Topic::Input,
        needs_pointers: false,
        rows,
    }
}

/// Whether it is a list of sentences, which reads better as text.
pub(super) fn is_prose(picture: &Picture) -> bool {
    picture.rows.iter().all(|row| row.tiles.len() == 1 && row.tiles[0].0.contains(' '))
}

/// Walls, and the like, are dark.
fn class(Tile(label, mark): &Tile) -> String {
    let ground = match label.as_str() {
        "#" | "X" => "wall",
        "x" => "seal",
        _ if label.chars().count() > 1
            || label.chars().all(|c| c.is_ascii_digit() || ".-_".contains(c)) =>
        {
            "floor"
        }
        _ => "piece",
    };
    format!("{ground} {}", format!("{mark:?}").to_lowercase())
}

pub(super) fn render(picture: &Picture) -> Markup {
    // Rows of one length in a run are a table, and share a cell width.
    let runs = picture.rows.chunk_by(|a, b| (a.spaced, a.tiles.len()) == (b.spaced, b.tiles.len()));
    let layouts = runs.enumerate().flat_map(|(table, run)| {
        let longest = run
            .iter()
            .flat_map(|row| &row.tiles)
            .map(|tile| printable(&tile.0).chars().count())
            .max();
        std::iter::repeat_n((table * GAP, CELL.max(8 * longest.unwrap_or(1) + 6)), run.len())
    });
    let rows = Vec::from_iter(
        (picture.rows.iter().zip(layouts).enumerate())
            .map(|(place, (row, (gaps, width)))| (row, place * CELL + gaps, width)),
    );
    let (width, height) = (
        rows.iter().map(|(row, _, width)| row.tiles.len() * width).max().unwrap_or(0) + 2,
        rows.last().map_or(0, |(_, y, _)| y + CELL) + 2,
    );
    // Small grids are enlarged, and large ones shrunk for as long as a cell stays a few pixels wide.
    let scale = (1000.0 / width as f64)
        .min(1000.0 / height as f64)
        .clamp(0.25, if width.max(height) < 200 { 1.7 } else { 1.2 });
    let has_labels = scale >= 0.45;
    html! {
        svg role="img" aria-label=(printable(&picture.caption)) viewBox={ "-1 -1 " (width) " " (height) }
            width=((width as f64 * scale).round()) height=((height as f64 * scale).round()) {
            @for &(row, y, width) in &rows {
                // With no labels, equal neighbours are one rectangle, which keeps the page small.
                @let runs = row.tiles.chunk_by(|a, b| !has_labels && class(a) == class(b));
                @for (x, run) in runs.scan(0, |x, run| Some((std::mem::replace(x, *x + run.len() * width), run))) {
                    @let inset = usize::from(run[0].1 == Mark::Key && has_labels);
                    g class=(class(&run[0])) {
                        rect x=(x + inset) y=(y + inset) width=(run.len() * width - 2 * inset) height=(CELL - 2 * inset) {}
                        @if has_labels { text x=(x + width / 2) y=(y + 14) { (printable(&run[0].0)) } }
                    }
                }
            }
        }
    }
}
