//! Moves a number to the nearest value that its rules allow.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::puzzle::{Context, Expr, Node, Number};

/// Below 2⁶⁴, no number is further than this from a prime.
const PRIME_GAP: Number = 1550;

/// The first rule that a value breaks, and how that rule's two sides compare.
pub(super) type Objection = Option<(usize, Ordering)>;

/// A rule that cannot be worked out is no objection. Another rule may be there to guard it, and
/// the check of the whole case will tell.
pub(super) fn objection(context: Context, rules: &[&Expr]) -> Objection {
    let place = rules.iter().position(|rule| context.holds(rule) == Ok(false))?;
    let order = if let Node::Compare(_, sides) = &rules[place].node {
        context.order(sides).ok()
    } else {
        None
    };
    Some((place, order.unwrap_or(Ordering::Equal)))
}

/// A value with no objection, near `wish` if that can be. The `rules` only say where to look.
pub(super) fn nearest(
    wish: Number,
    range: &RangeInclusive<Number>,
    rules: &[&Expr],
    mut object: impl FnMut(Number) -> Objection,
) -> Option<Number> {
    let Some(first) = object(wish) else { return Some(wish) };
    let around =
        |centre: Number, reach| (1..=reach).flat_map(move |step| [centre - step, centre + step]);
    let wants_prime =
        rules.iter().flat_map(|it| it.descendants()).any(|it| matches!(it.node, Node::Prime(_)));
    let (reach, is_ordered) = (if wants_prime { PRIME_GAP } else { 1 }, first.1.is_ne());
    let mut near = around(wish, if is_ordered { 1 } else { reach });
    if let Some(found) = near.find(|&it| range.contains(&it) && object(it).is_none()) {
        return Some(found);
    }
    // A product bound or an equation is met where its objection changes.
    let mut candidates = Vec::new();
    for end in [*range.start(), *range.end()] {
        let (mut near, mut objection) = (wish, Some(first));
        for _ in 0..4 {
            if objection.is_none() || object(end) == objection {
                break;
            }
            let mut far = end;
            while (far - near).abs() > 1 {
                let middle = near + (far - near) / 2;
                if object(middle) == objection { near = middle } else { far = middle }
            }
            (near, objection) = (far, object(far));
            candidates.extend([near].into_iter().chain(around(near, reach.max(2))));
        }
    }
    let width = range.end() - range.start() + 1;
    let far_off = (0..16).map(|seed| {
        range.start() + Number::from(xxh3_64_with_seed(&wish.to_le_bytes(), seed)) % width
    });
    let mut all = candidates.into_iter().chain(around(wish, 32)).chain(far_off);
    all.find(|&it| range.contains(&it) && object(it).is_none())
}
