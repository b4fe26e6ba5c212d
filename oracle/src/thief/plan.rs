//! The museum as the bit-sliced oracle walks it: a list of open cells with their neighbours.

use super::{MAX_CELLS, Museum};

/// An open cell. The sealable ones are numbered as subsets number them, and the doors follow.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    number: u8,
    neighbours: [u8; 4],
    /// Rows plus columns from the entrance.
    distance: u8,
    pub is_jewel: bool,
}

// The remainders change nothing, but spare the inner loop its bounds checks.
impl Spot {
    #[inline(always)]
    pub fn number(&self) -> usize {
        usize::from(self.number) % MAX_CELLS
    }

    #[inline(always)]
    pub fn neighbours(&self) -> [usize; 4] {
        self.neighbours.map(|number| usize::from(number) % MAX_CELLS)
    }
}

#[derive(Clone)]
pub(super) struct Plan {
    pub entrance: usize,
    pub exit: usize,
    pub time_limit: u64,
    /// The cells at an even distance, and those at an odd one, nearest first.
    colours: [Vec<Spot>; 2],
}

impl Plan {
    pub fn new(museum: &Museum) -> Self {
        let Museum { grid, entrance, exit, .. } = museum;
        let open = || museum.sealable.iter().chain([entrance, exit]).copied();
        let mut numbers = [0; MAX_CELLS];
        for (number, cell) in (0..).zip(open()) {
            numbers[cell] = number;
        }
        let home = grid.position(*entrance);
        let mut colours = [(); 2].map(|()| Vec::with_capacity(MAX_CELLS));
        for cell in open() {
            let (row, column) = grid.position(cell);
            let distance = row.abs_diff(home.0) + column.abs_diff(home.1);
            colours[distance % 2].push(Spot {
                number: numbers[cell],
                neighbours: museum.neighbours[cell].map(|next| numbers[usize::from(next)]),
                distance: distance as u8,
                is_jewel: grid.symbols[cell] == b'J',
            });
        }
        for colour in &mut colours {
            colour.sort_unstable_by_key(|spot| spot.distance);
        }
        let (entrance, exit) = (numbers[*entrance].into(), numbers[*exit].into());
        Self { entrance, exit, time_limit: museum.time_limit, colours }
    }

    /// The same museum with one cell sealed for good.
    pub fn without(&self, number: usize) -> Self {
        let mut plan = self.clone();
        for colour in &mut plan.colours {
            colour.retain(|spot| spot.number() != number);
        }
        plan
    }

    /// The cells that a move in this minute can end on. Every move changes his distance by one, so
    /// they have one colour of a chessboard, and their neighbours the other. That lets a minute
    /// work in place.
    #[inline(always)]
    pub fn entered_in(&self, minute: u64) -> impl Iterator<Item = &Spot> {
        let colour = self.colours[(minute % 2) as usize].iter();
        colour.take_while(move |spot| u64::from(spot.distance) <= minute)
    }
}
