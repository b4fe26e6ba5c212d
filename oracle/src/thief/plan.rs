//! The museum as the bit-sliced oracle walks it: a list of open cells with their neighbours.

use arrayvec::ArrayVec;

use super::flood::Flood;
use super::{MAX_CELLS, Museum, each};

/// An open cell. The sealable ones are numbered as subsets number them, and the doors follow.
#[derive(Clone, Copy)]
pub(super) struct OpenCell {
    number: u8,
    neighbours: [u8; 4],
    /// The moves from the entrance, if nothing is sealed.
    distance: u8,
    pub is_jewel: bool,
}

// The remainders change nothing, but spare the inner loop its bounds checks.
impl OpenCell {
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
pub(super) struct FloorPlan {
    pub entrance: usize,
    pub exit: usize,
    pub time_limit: u64,
    /// The cells at an even distance, and those at an odd one, nearest first.
    colours: [ArrayVec<OpenCell, MAX_CELLS>; 2],
}

impl FloorPlan {
    pub fn new(museum: &Museum, members: &[u8]) -> Self {
        let mut numbers = [0; MAX_CELLS];
        let doors = [museum.entrance as u8, museum.exit as u8];
        for (number, &cell) in (0..).zip(members.iter().chain(&doors)) {
            numbers[usize::from(cell)] = number;
        }
        let mut plan = Self {
            entrance: members.len(),
            exit: members.len() + 1,
            time_limit: museum.time_limit,
            colours: Default::default(),
        };
        let flood = Flood::new(museum, |cells| cells);
        let (mut nearer, mut ring, mut distance) = (0, 1 << museum.entrance, 0);
        while ring != 0 {
            for cell in each(ring) {
                plan.colours[usize::from(distance % 2)].push(OpenCell {
                    number: numbers[cell],
                    neighbours: museum.neighbours(cell).map(|next| numbers[next]),
                    distance,
                    is_jewel: museum.jewels >> cell & 1 == 1,
                });
            }
            nearer |= ring;
            (ring, distance) = (flood.with_neighbours(ring) & !nearer, distance + 1);
        }
        plan
    }

    /// The same museum with one cell sealed for good: nothing leads into it. It stays in the plan,
    /// so that a walk still clears what its neighbours read of it.
    pub fn with_sealed(&self, number: usize) -> Self {
        let mut plan = self.clone();
        for spot in plan.colours.iter_mut().flatten().filter(|spot| spot.number() == number) {
            spot.neighbours = [spot.number; 4];
        }
        plan
    }

    /// All that he can reach if nothing is sealed.
    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = &OpenCell> {
        self.colours.iter().flatten()
    }

    /// The cells that a move in this minute can end on. Every move changes his distance by one, so
    /// they have one colour of a chessboard, and their neighbours the other. That lets a minute
    /// work in place.
    #[inline(always)]
    pub fn entered_in(&self, minute: u64) -> impl Iterator<Item = &OpenCell> {
        let colour = self.colours[(minute % 2) as usize].iter();
        colour.take_while(move |spot| u64::from(spot.distance) <= minute)
    }
}
