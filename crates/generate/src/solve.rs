//! Moves a number to a near value that its rules allow.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use gridcheck_description::{Context, Expr, Node, Number, Operator};
use xxhash_rust::xxh3::xxh3_64_with_seed;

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

/// What some rules say of where their solutions lie.
#[derive(Default)]
pub(super) struct Hints {
    wants_prime: bool,
    /// Both sides of each `%`, as far as they can be worked out.
    remainders: Vec<[Option<Number>; 2]>,
    /// The values that those are compared with.
    residues: Vec<Number>,
}

impl Hints {
    pub fn of(context: Context, rules: &[&Expr]) -> Self {
        let mut hints = Self::default();
        let is_remainder =
            |it: &Expr| matches!(it.bare(), Node::Arithmetic(Operator::Remainder, _));
        for expr in rules.iter().flat_map(|it| it.descendants()) {
            match &expr.node {
                Node::Prime(_) => hints.wants_prime = true,
                Node::Arithmetic(Operator::Remainder, sides) => {
                    let value =
                        |side| context.value(side).ok().filter(|it| (1..1 << 64).contains(it));
                    hints.remainders.push(sides.each_ref().map(value));
                }
                Node::Compare(_, sides) if sides.iter().any(is_remainder) => {
                    hints.residues.extend(sides.iter().filter_map(Expr::constant));
                }
                _ => {}
            }
        }
        hints
    }

    /// Values near `wish` that may leave the right remainder, as a dividend or as a divisor.
    fn congruent(&self, wish: Number, least: Number) -> Vec<Number> {
        let mut values = Vec::new();
        for &[dividend, divisor] in &self.remainders {
            if let Some(divisor) = divisor {
                // All wishes this near the bound would end on it, so they count in whole periods.
                let periods = Some(wish - least).filter(|&it| it < divisor).unwrap_or(0);
                for wish in
                    [wish.saturating_add(periods.saturating_mul(divisor)).min(1 << 70), wish]
                {
                    let base = wish - wish.rem_euclid(divisor);
                    let residues = self.residues.iter().map(|it| it.rem_euclid(divisor));
                    for residue in residues.chain([0]) {
                        values.extend([0, divisor, -divisor].map(|step| base + step + residue));
                    }
                }
            }
            if let Some(dividend) = dividend {
                let quotients = (dividend / wish.max(1)).max(1)..;
                let exact = quotients.take(64).filter(|quotient| dividend % quotient == 0);
                values.extend(exact.map(|quotient| dividend / quotient));
            }
        }
        values
    }
}

/// A value with no objection, near `wish` if that can be.
pub(super) fn nearest(
    wish: Number,
    range: &RangeInclusive<Number>,
    hints: &Hints,
    mut object: impl FnMut(Number) -> Objection,
) -> Option<Number> {
    let Some(first) = object(wish) else { return Some(wish) };
    let around =
        |centre: Number, reach| (1..=reach).flat_map(move |step| [centre - step, centre + step]);
    let (reach, is_ordered) = (if hints.wants_prime { PRIME_GAP } else { 1 }, first.1.is_ne());
    let congruent = |wish| hints.congruent(wish, *range.start());
    let mut near =
        congruent(wish).into_iter().chain(around(wish, if is_ordered { 1 } else { reach }));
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
            candidates.extend(congruent(near));
        }
    }
    let width = range.end() - range.start() + 1;
    let far_off = (0..16).map(|seed| {
        range.start() + Number::from(xxh3_64_with_seed(&wish.to_le_bytes(), seed)) % width
    });
    let mut all = candidates.into_iter().chain(around(wish, 32)).chain(far_off);
    all.find(|&it| range.contains(&it) && object(it).is_none())
}
