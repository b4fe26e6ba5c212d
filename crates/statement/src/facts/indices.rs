//! Binds the indices of a claim, such as the `i` of `A_i`, to the sequences of the format. A *sequence* is a repeated
//! part of the input, such as a list.
//!
//! A *free name* is a letter in a claim that is not a variable of the input, and so is presumably an index. The result
//! is a [`Promise`], which is a claim that holds for all values of its indices. Its range is *narrowed* if it covers
//! only part of a sequence, as for `2 ≤ i ≤ N`. As a subscript, [`Term::Ellipsis`] means any character of a word.

use super::Promise;
use super::pairs::{as_distinct, as_order_of_neighbours};
use crate::format::Format;
use crate::math::{Op, Term};

/// Turns an implication `conditions ⇒ claim` into a promise. Free names become indices of sequences, and conditions
/// that the format already implies are dropped.
pub(super) fn bind_indices(implication: &Term, format: &Format) -> Option<Promise> {
    let [conditions, claim] = implication.parts() else { return None };
    let mut conditions = conditions.parts().to_vec();
    let claim = as_distinct(claim, &mut conditions)
        .or_else(|| as_order_of_neighbours(claim, &mut conditions))
        .unwrap_or(claim.clone());
    let bindings = IndexBindings::new(&claim, &conditions, format)?;
    let mut promise = Promise { claim: bindings.substituted(&claim)?, narrowed: Vec::new() };
    let mut remaining_conditions = Vec::new();
    for condition in &conditions {
        let is_range = matches!(condition.operator_and_operands().0, Some(Op::Less | Op::AtMost));
        match bindings.substituted(condition) {
            Some(substituted) if is_range && promise.narrow(&substituted, format) => {}
            Some(substituted) => remaining_conditions.push(substituted),
            None => {
                // The condition can be dropped only if it is the range of an index that this claim does not have.
                // A capital letter is taken for an unknown variable, and not for an index.
                let is_capital = |name: &&Term| {
                    name.letter().is_some_and(|letter| letter.contains(char::is_uppercase))
                };
                if !is_range || free_names(condition).iter().any(is_capital) {
                    return None;
                }
            }
        }
    }
    // An index with an offset narrows the range. `A_i < A_{i+1}` holds only up to the last `i` but one.
    for index in claim_indices(&promise.claim.clone()) {
        if let [sequence] = index.free_indices()[..]
            && let Some(offset) = index
                .constant_difference(&Term::Index(sequence))
                .filter(|_| promise.narrowed.is_empty())
        {
            let range = &format.sequences[sequence];
            let index = Term::Index(sequence);
            let sides = if offset > 0 {
                [index, range.to.plus(-offset)]
            } else {
                [range.from.plus(-offset), index]
            };
            promise.narrow(&Op::AtMost.of(sides), format);
        }
    }
    // Unless its range is narrowed, an index must run over the same values as the sequence that it indexes.
    let has_mismatched_index = |term: &&Term| {
        let Term::Variable(variable, indices) = term else { return false };
        let sequences = &format.variables[*variable].sequences;
        indices.iter().zip(sequences).any(|(index, &sequence)| {
            matches!(index, Term::Index(other) if !format.are_alike(sequence, *other))
        })
    };
    if promise.narrowed.is_empty() && promise.claim.subterms().iter().any(has_mismatched_index) {
        return None;
    }
    if !remaining_conditions.is_empty() {
        promise.claim = Op::If.of([Op::And.of(remaining_conditions), promise.claim]);
    }
    Some(promise)
}

/// The subscripts of all variables in a claim.
fn claim_indices(claim: &Term) -> impl Iterator<Item = &Term> {
    claim.subterms().into_iter().filter(|term| term.variable().is_some()).flat_map(Term::parts)
}

/// The names in a term that are not variables of the format.
pub(super) fn free_names(term: &Term) -> Vec<&Term> {
    term.subterms().into_iter().filter(|subterm| matches!(subterm, Term::Name(..))).collect()
}

/// Whether a name is an index that this crate made up, as it does to turn `A_1, …, A_N` into an indexed term. Such
/// names start with `#`.
fn is_series_index(name: &Term) -> bool {
    matches!(name, Term::Name(letter, _) if letter.starts_with('#'))
}

/// The index that each free name stands for.
struct IndexBindings<'a> {
    format: &'a Format,
    /// Each free name, with the [`Term::Index`] or [`Term::Ellipsis`] that replaces it.
    names: Vec<(Term, Term)>,
}

impl<'a> IndexBindings<'a> {
    /// Binds each free name to the sequence that it indexes. If it indexes several variables, as in `A_i ≤ B_i`, the
    /// one that comes last in the input decides. The claim can then become a bound of that variable, since a bound can
    /// refer only to earlier variables.
    fn new(claim: &Term, conditions: &[Term], format: &'a Format) -> Option<Self> {
        let mut variables = Vec::from_iter(
            claim.subterms().into_iter().chain(conditions.iter().flat_map(Term::subterms)),
        );
        variables.sort_by_key(|term| std::cmp::Reverse(term.variable()));
        let mut names = Vec::<(Term, Term)>::new();
        for (term, variable) in
            variables.into_iter().filter_map(|term| Some((term, term.variable()?)))
        {
            for (place, index) in term.parts().iter().enumerate() {
                let Some(name) = free_names(index)
                    .into_iter()
                    .find(|name| index.constant_difference(name).is_some())
                else {
                    continue;
                };
                let binding = format.variables[variable]
                    .sequences
                    .get(place)
                    .map_or(Term::Ellipsis, |&sequence| Term::Index(sequence));
                if names.iter().all(|(known, _)| known != name) {
                    // With two indices into one sequence, as in `A_i ≤ A_j`, the rule would take quadratic time to
                    // check.
                    let clashes = names.iter().any(|(known, known_binding)| {
                        *known_binding == binding
                            && !(is_series_index(name) && is_series_index(known))
                    });
                    if clashes {
                        return None;
                    }
                    names.push((name.clone(), binding));
                }
            }
        }
        Some(Self { format, names })
    }

    /// Replaces each free name in a term by its index, and works out which sequences each aggregate, such as a sum,
    /// ranges over. Returns `None` if a name is not bound.
    fn substituted(&self, term: &Term) -> Option<Term> {
        let (op, parts) = match (term, term.operator_and_operands()) {
            (Term::Name(..), _) => {
                let (_, index) = self.names.iter().find(|(name, _)| name == term)?;
                return Some(index.clone());
            }
            (
                _,
                (
                    Some(
                        op @ (Op::Sum
                        | Op::Total
                        | Op::Count
                        | Op::Distinct
                        | Op::Unique
                        | Op::Sorted
                        | Op::Exists),
                    ),
                    parts,
                ),
            ) => (op, parts),
            _ => return term.try_map(|part| self.substituted(part)),
        };
        let (op, parts) = match (op, parts) {
            (Op::Exists, [Term::Apply(Op::Exists, inner)]) => (op, &inner[..]),
            // In "for every j there is an i such that …", only `i` belongs to the `∃`. A single `any` cannot say that.
            (Op::Exists, _) if free_names(term).windows(2).any(|pair| pair[0] != pair[1]) => {
                return None;
            }
            _ => (op, parts),
        };
        let substituted =
            parts.iter().map(|part| self.substituted(part)).collect::<Option<Vec<_>>>()?;
        let ellipsis_indices = free_names(term)
            .into_iter()
            .filter(|name| is_series_index(name))
            .filter_map(|name| self.substituted(name));
        let ellipsis_indices = Vec::from_iter(ellipsis_indices);
        let sequences = Op::List.of(substituted.clone()).free_indices();
        // These are the sequences that the aggregate runs over. If it has an ellipsis, as in `A_{i,1} + … + A_{i,K}`,
        // it runs only over the sequence of the ellipsis.
        let over = match op {
            _ if !ellipsis_indices.is_empty() => sequences
                .into_iter()
                .filter(|sequence| ellipsis_indices.contains(&Term::Index(*sequence)))
                .collect(),
            // Counting a symbol in `S_i` gives a separate count for each word. Counting it in `S` or `S_{i,j}` covers
            // all words together.
            Op::Count if !substituted.first()?.parts().contains(&Term::Ellipsis) => {
                term.free_indices()
            }
            _ => sequences,
        };
        Some(match (op, &substituted[..]) {
            // With several cases, a sum of a single value, as in "the sum of n", can only be a sum over the cases.
            (Op::Sum | Op::Total, [one])
                if self.format.cases.is_some() && (op == Op::Total || over.is_empty()) =>
            {
                Op::Total.of([if over.is_empty() {
                    one.clone()
                } else {
                    Term::Aggregate(Op::Sum, over, substituted)
                }])
            }
            (Op::Sum | Op::Total, [_]) if !over.is_empty() => {
                Term::Aggregate(Op::Sum, over, substituted)
            }
            (Op::Distinct | Op::Unique, [one]) => Term::Aggregate(
                Op::Distinct,
                over,
                one.operands(Op::List).into_iter().cloned().collect(),
            ),
            // A few terms are compared pair by pair. The number of pairs grows quadratically, so more terms use
            // `unique`.
            (Op::Distinct | Op::Unique, several)
                if ellipsis_indices.is_empty()
                    && over.len() < 2
                    && several.len() < 9
                    && (op == Op::Distinct || over.is_empty()) =>
            {
                all_differ(several)
            }
            (Op::Distinct | Op::Unique, _) => {
                let lists = Vec::from_iter(
                    substituted.iter().flat_map(|term| term.operands(Op::List)).cloned(),
                );
                Term::Aggregate(Op::Unique, Op::List.of(substituted).free_indices(), lists)
            }
            (Op::Exists, [claim]) => match claim.operator_and_operands() {
                // "Some character of S is `x`" becomes `1 ≤ count(S, "x")`.
                (Some(Op::Equal | Op::In), [item, set])
                    if item.parts().contains(&Term::Ellipsis) =>
                {
                    Op::AtMost.of([
                        Term::Number(1),
                        Term::Aggregate(Op::Count, over, vec![item.clone(), set.clone()]),
                    ])
                }
                _ => Term::Aggregate(op, over, substituted),
            },
            (Op::Count, [_, _]) | (Op::Sorted, [_]) => Term::Aggregate(op, over, substituted),
            _ => return None,
        })
    }
}

/// The claim that no two of a few terms or tuples are equal. If exactly one of them has indices, its own values
/// must be distinct too.
fn all_differ(terms: &[Term]) -> Term {
    let pairs = terms.iter().enumerate().flat_map(|(index, one)| {
        terms[index + 1..].iter().map(move |other| [one.clone(), other.clone()])
    });
    let mut claims = Vec::from_iter(pairs.map(|pair| Op::Unequal.of(pair)));
    let indexed = Vec::from_iter(terms.iter().filter(|term| !term.free_indices().is_empty()));
    if let [one] = indexed[..] {
        claims.push(Term::Aggregate(
            Op::Distinct,
            one.free_indices(),
            one.operands(Op::List).into_iter().cloned().collect(),
        ));
    }
    Op::And.of(claims)
}

impl Promise {
    /// Narrows the promise's range by a comparison such as `2 ≤ i`. Returns `false`, and changes nothing, if the
    /// comparison is more than a limit on the range of an index.
    fn narrow(&mut self, comparison: &Term, format: &Format) -> bool {
        let [less, more] = comparison.parts() else { return false };
        let gap = i128::from(comparison.operator_and_operands().0 == Some(Op::Less));
        let from = less.plus(gap);
        let to = more.plus(-gap);
        let sequence_of = |term: &Term| match term {
            Term::Index(sequence) => Some(*sequence),
            _ => None,
        };
        let is_at_least = |left: &Term, right: &Term| {
            left.constant_difference(right).is_some_and(|excess| excess >= 0)
        };
        // The comparison adds nothing if it is about a position in a word, is always true, or holds for the whole
        // sequence anyway.
        let is_implied = [less, more].contains(&&Term::Ellipsis)
            || is_at_least(&to, less)
            || sequence_of(more)
                .is_some_and(|sequence| is_at_least(&format.sequences[sequence].from, &from))
            || sequence_of(less)
                .is_some_and(|sequence| is_at_least(&to, &format.sequences[sequence].to));
        // The range of an index may depend only on the indices of earlier sequences, as that of `j` does in `i < j`.
        let can_limit = |sequence: usize, bound: &Term| {
            bound.free_indices().iter().all(|&other| other < sequence)
        };
        let (sequence, is_lower_bound) = match (sequence_of(less), sequence_of(more)) {
            _ if is_implied => return true,
            (_, Some(sequence)) if can_limit(sequence, less) => (sequence, true),
            (Some(sequence), _) if can_limit(sequence, more) => (sequence, false),
            _ => return false,
        };
        let mut range = match self.narrowed.extract_if(.., |(known, _)| *known == sequence).last() {
            Some((_, range)) => range,
            None => format.sequences[sequence].clone(),
        };
        if is_lower_bound {
            range.from = from;
        } else {
            range.to = to;
        }
        self.narrowed.push((sequence, range));
        true
    }
}
