//! Rewrites a claim about every pair of a list's items, which has two indices, as a claim with one index.

use super::indices::free_names;
use crate::math::{Op, Term};

/// Rewrites `A_i ≠ A_j` as the claim that the list is distinct, and removes conditions such as `i ≠ j`. It also handles
/// tuples, as in `(x_i, y_i) ≠ (x_j, y_j)` or `x_i ≠ x_j or y_i ≠ y_j`. Returns `None` for any other claim.
pub(super) fn as_distinct(claim: &Term, conditions: &mut Vec<Term>) -> Option<Term> {
    let mut tuple = Vec::new();
    let mut differing = Vec::new();
    for choice in claim.operands(Op::Or) {
        let (Some(Op::Unequal), [left, right]) = choice.operator_and_operands() else {
            return None;
        };
        for (left, right) in left.operands(Op::List).into_iter().zip(right.operands(Op::List)) {
            if left.variable()? != right.variable()? {
                return None;
            }
            differing
                .extend(left.parts().iter().zip(right.parts()).filter(|(one, other)| one != other));
            tuple.push(left.clone());
        }
    }
    let names = Vec::from_iter(differing.iter().flat_map(|&(one, other)| [one, other]));
    if names.is_empty() || !names.iter().all(|name| matches!(name, Term::Name(..))) {
        return None;
    }
    let mentions_indices = |term: &Term| free_names(term).iter().any(|name| names.contains(name));
    // Replaces both `i` and `j` with one new index.
    let renamed = |term: Term| {
        differing.iter().enumerate().fold(term, |term, (nth, (one, other))| {
            let name = Term::name(format!("#pair{nth}"));
            term.replaced(one, &name).replaced(other, &name)
        })
    };
    let only_says_indices_differ = |condition: &Term| {
        let is_plain = |subterm: &Term| {
            names.contains(&subterm)
                || matches!(
                    subterm.operator_and_operands().0,
                    Some(Op::Unequal | Op::Less | Op::Or | Op::List)
                )
        };
        condition.subterms().into_iter().all(is_plain)
    };
    let is_range = |condition: &Term| match condition.operator_and_operands() {
        (Some(Op::Less | Op::AtMost), [less, more]) => [[less, more], [more, less]]
            .iter()
            .any(|[side, other]| names.contains(side) && !mentions_indices(other)),
        _ => false,
    };
    let others =
        Vec::from_iter(conditions.iter().filter(|condition| !only_says_indices_differ(condition)));
    // Any other condition on the indices, such as `|i - j| = 1`, means that only some pairs must differ.
    if others.iter().any(|condition| !is_range(condition) && mentions_indices(condition)) {
        return None;
    }
    *conditions = others.into_iter().cloned().map(renamed).collect();
    Some(Op::Distinct.of([renamed(Op::List.of(tuple))]))
}

/// Rewrites "`A_i < A_j` for `i < j`" as `A_i < A_{i+1}`, which says the same with one index. Returns `None` for any
/// other claim.
pub(super) fn as_order_of_neighbours(claim: &Term, conditions: &mut Vec<Term>) -> Option<Term> {
    let (Some(Op::Less | Op::AtMost), [left, right]) = claim.operator_and_operands() else {
        return None;
    };
    let ([one @ Term::Name(..)], [other @ Term::Name(..)]) = (left.parts(), right.parts()) else {
        return None;
    };
    if left.variable()? != right.variable()? {
        return None;
    }
    let order = |[earlier, later]: [&Term; 2]| Op::Less.of([earlier.clone(), later.clone()]);
    let [earlier, later] =
        [[one, other], [other, one]].into_iter().find(|&pair| conditions.contains(&order(pair)))?;
    let others = Vec::from_iter(
        conditions.iter().filter(|condition| **condition != order([earlier, later])),
    );
    // The other conditions may only limit the range, as in `1 ≤ i < j ≤ n`. Any further one, such as `j - i > 2`, would
    // leave out some pairs of neighbours.
    let is_end_of_range = |condition: &&Term| match condition.operator_and_operands() {
        (Some(Op::Less | Op::AtMost), [less, more]) => {
            (more == earlier && free_names(less).is_empty())
                || (less == later && free_names(more).is_empty())
        }
        _ => false,
    };
    if !others.iter().all(is_end_of_range) {
        return None;
    }
    // `j ≤ n` becomes `i ≤ n - 1`.
    let on_earlier_index = |condition: &Term| match condition.operator_and_operands() {
        (Some(op), [less, more]) if less == later => op.of([earlier.clone(), more.plus(-1)]),
        _ => condition.clone(),
    };
    *conditions = others.into_iter().map(on_earlier_index).collect();
    Some(claim.replaced(later, &earlier.plus(1)))
}
