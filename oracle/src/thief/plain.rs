//! The plain oracle: one subset at a time, and a queue search for each.

use arrayvec::ArrayVec;

use super::{LARGEST_SUBSET, MAX_CELLS, Museum, SealSet, subsets};

pub(super) fn first_stopping_subset(museum: &Museum) -> Option<SealSet> {
    let (members, mut seals) = (museum.members(), SealSet::new());
    let found = (0..=LARGEST_SUBSET).any(|size| {
        subsets::any(members.len(), size, |subset| {
            seals.clear();
            seals.extend(subset.iter().map(|&member| usize::from(members[member])));
            !succeeds(museum, &seals)
        })
    });
    found.then_some(seals)
}

/// Whether the thief can stand on the exit in time, having been on a jewel.
pub(super) fn succeeds(museum: &Museum, seals: &[usize]) -> bool {
    // For each cell: without a jewel, and with one. A sealed cell is closed from the start.
    let mut closed = [[false; 2]; MAX_CELLS];
    for &seal in seals {
        closed[seal] = [true; 2];
    }
    closed[museum.entrance][0] = true;
    let (mut queue, mut done) = (ArrayVec::<_, { 2 * MAX_CELLS }>::new(), 0);
    queue.push((museum.entrance, false, 0));
    while let Some(&(cell, has_jewel, minutes)) = queue.get(done) {
        done += 1;
        if cell == museum.exit && has_jewel {
            return true;
        }
        if minutes == museum.time_limit {
            continue;
        }
        for next in museum.neighbours(cell) {
            let has_jewel = has_jewel || museum.symbols[next] == b'J';
            if !closed[next][usize::from(has_jewel)] {
                closed[next][usize::from(has_jewel)] = true;
                queue.push((next, has_jewel, minutes + 1));
            }
        }
    }
    false
}
