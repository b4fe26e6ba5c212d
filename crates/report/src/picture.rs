//! A drawing that explains a failure, as data that the terminal and the page both show.

use serde::{Deserialize, Serialize};

/// Rows of short labels, under a caption.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// What it shows.
    pub caption: String,
    /// What kind of thing that is.
    #[serde(default)]
    pub topic: Topic,
    /// Whether the labels alone do not show which tiles are the key ones.
    pub needs_pointers: bool,
    /// They may differ in length.
    pub rows: Vec<Row>,
}

/// What a picture is of. A page shows them in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// The failing input.
    Input,
    /// The same, with what the failure needs marked.
    WhatMatters,
    /// An input near it that passes.
    Passing,
    /// The true output, or the culprit's.
    Output,
    /// Anything else.
    #[default]
    #[serde(other)]
    Other,
}

/// One line of a picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Whether blanks stand between the tiles when they are text.
    pub spaced: bool,
    /// From left to right.
    pub tiles: Vec<Tile>,
}

/// A label, and what is special about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile(pub String, pub Mark);

/// What is special about a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// Nothing.
    #[default]
    Plain,
    /// It is what to look at.
    Key,
    /// It may be anything.
    Free,
}

/// The graph that an input has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphPicture {
    /// What it shows.
    pub caption: String,
    /// Their labels.
    pub vertices: Vec<i64>,
    /// Each has the labels of its ends, and what to write beside it.
    pub edges: Vec<(i64, i64, String)>,
    /// Whether they go from the first end to the second.
    pub is_directed: bool,
}

/// The most rows and columns of a picture.
const MAX_SIDE: usize = 200;

impl Picture {
    /// Draws a grid. If it has a `focus`, one that is too large is cropped around that, and the caption says so.
    pub fn of_grid(
        caption: &str,
        (rows, columns): (usize, usize),
        focus: Option<(usize, usize)>,
        spaced: bool,
        tile: impl Fn(usize, usize) -> Tile,
    ) -> Self {
        let window = |length: usize, centre: usize| {
            let first = centre.saturating_sub(MAX_SIDE / 2).min(length.saturating_sub(MAX_SIDE));
            first..length.min(first + MAX_SIDE)
        };
        let (down, across) = match focus {
            Some((row, column)) => (window(rows, row), window(columns, column)),
            None => (0..rows, 0..columns),
        };
        let mut caption = caption.to_string();
        if down.len() < rows || across.len() < columns {
            caption += &format!(
                " (rows {} to {}, columns {} to {})",
                down.start + 1,
                down.end,
                across.start + 1,
                across.end
            );
        }
        let row =
            |row| Row { spaced, tiles: across.clone().map(|column| tile(row, column)).collect() };
        Self { caption, rows: down.map(row).collect(), ..Self::default() }
    }

    /// Its labels, a line for each row. Those of spaced rows are aligned to the right.
    pub(crate) fn lines(&self) -> Vec<Vec<Tile>> {
        let is_table = self.rows.windows(2).all(|pair| {
            pair[0].spaced && pair[1].spaced && pair[0].tiles.len() == pair[1].tiles.len()
        });
        let labels = self.rows.iter().flat_map(|row| &row.tiles).map(|tile| tile.0.chars().count());
        let width = if is_table && self.rows.len() > 1 { labels.max().unwrap_or(0) } else { 0 };
        let line = |row: &Row| {
            let mut line = Vec::new();
            for Tile(label, mark) in &row.tiles {
                let gap = usize::from(row.spaced && !line.is_empty())
                    + width.saturating_sub(label.chars().count());
                line.extend([Tile(" ".repeat(gap), Mark::Plain), Tile(label.clone(), *mark)]);
            }
            line
        };
        self.rows.iter().map(line).collect()
    }
}
