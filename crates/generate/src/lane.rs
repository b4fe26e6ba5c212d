//! What the case at each index is made of.

use super::{ENLARGED, GENERATOR, Generator, MUTATION, SizeClass};

/// The index of the first case of the largest size. It is the most extreme, since a slow subject may
/// get no second.
pub(super) const FIRST_LARGEST: u64 = 40;

/// Those of the next two. Before that, too few answers are known to enlarge the greatest.
const FIRST_UNIFORM: u64 = 72;
const FIRST_ENLARGED: u64 = 104;

/// A kind of case. Under a time budget, each lane gets its share of the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    /// Drawn from nothing.
    Blind(SizeClass),
    /// Drawn as a naive loop would, so that a run is never much worse than one.
    Uniform(SizeClass),
    /// A change to a sample or an earlier case.
    Steered,
    /// The case with the greatest answer, at full size.
    Enlarged,
    /// From the user's own generator.
    Outside,
}

impl Lane {
    /// About how large its cases are.
    pub fn size(self) -> SizeClass {
        match self {
            Self::Blind(size) | Self::Uniform(size) => size,
            Self::Enlarged => SizeClass::Largest,
            Self::Steered | Self::Outside => SizeClass::Small,
        }
    }
}

impl Generator {
    /// The lanes that have cases.
    pub fn lanes(&self, has_generator: bool) -> Vec<Lane> {
        let mut lanes = Vec::new();
        for lane in (0..2000).map(|index| self.lane(index, has_generator)) {
            if !lanes.contains(&lane) {
                lanes.push(lane);
            }
        }
        lanes
    }

    /// The run begins small and plain, so that easy bugs fall at once, and soon tries each size.
    pub fn lane(&self, index: u64, has_generator: bool) -> Lane {
        if !self.is_steered {
            return Lane::Blind(SizeClass::Small);
        }
        let [kind, size, ..] = xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()).to_le_bytes();
        let size = match (index, size) {
            (..8, _) => SizeClass::Tiny,
            (16, _) => SizeClass::Medium,
            (24, _) => SizeClass::Large,
            (FIRST_LARGEST | FIRST_UNIFORM | FIRST_ENLARGED, _) => SizeClass::Largest,
            (_, ..100) => SizeClass::Tiny,
            (_, 100..222) => SizeClass::Small,
            (_, 222..246) => SizeClass::Medium,
            (_, 246..252) if index > 24 => SizeClass::Large,
            _ if index > FIRST_LARGEST => SizeClass::Largest,
            _ => SizeClass::Small,
        };
        let is_free = index >= 2 && size <= SizeClass::Small;
        let is_late_and_largest = index > FIRST_ENLARGED && size == SizeClass::Largest;
        let enlarges = index == FIRST_ENLARGED || is_late_and_largest && kind < 70;
        let is_uniform =
            index == FIRST_UNIFORM || (is_free || is_late_and_largest) && (90..150).contains(&kind);
        match (self.family.as_deref(), kind) {
            (Some(MUTATION), _) => Lane::Steered,
            (Some(GENERATOR), _) => Lane::Outside,
            (None, ..90) if is_free && index >= 4 && self.uses(MUTATION) => Lane::Steered,
            (None, _) if enlarges && self.uses(ENLARGED) => Lane::Enlarged,
            (None, _) if is_uniform && is_free => Lane::Uniform(SizeClass::Small),
            (None, _) if is_uniform => Lane::Uniform(size),
            (None, 200..) if is_free && has_generator && self.uses(GENERATOR) => Lane::Outside,
            _ => Lane::Blind(size),
        }
    }
}
