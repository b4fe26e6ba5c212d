//! Shares out a bound on a sum, such as `sum(k) <= 2*10^5`, among the rounds as they are drawn.

use std::ops::RangeInclusive;

use gridcheck_description::{Comparison, Expr, Extremes, Fold, Node, Number, Round};

use super::Draft;

/// The draw of a round from which it may pass its share.
const BORROWS_FROM: usize = 3;

/// What is left of a sum that a rule bounds.
#[derive(Clone, Copy)]
pub(super) struct Allowance<'a> {
    pub term: &'a Expr,
    /// The block that has a term in each round.
    block: usize,
    /// Those of one term.
    extremes: Extremes,
    /// How the terms to come must compare with `left`.
    how: Comparison,
    left: Number,
}

impl<'a> Draft<'a> {
    /// Those that begin with a `repeat` in this round of its parent.
    pub(super) fn allowances_of(&self, block: usize, outer: Round) -> Vec<Allowance<'a>> {
        let description = self.description;
        let allowance = |(sum, how, bound): (&'a Expr, Comparison, &Expr)| {
            let sum = if let Node::Total { term, .. } = &sum.node { term } else { sum };
            let Node::OfTerms(Fold::Sum, all) = sum.bare() else { return None };
            let [series] = &all[..] else { return None };
            let (path, term) = (series.path()?, &series.terms[0]);
            let is_known =
                bound.fields().all(|field| field < description.blocks[block].fields.start)
                    && description.is_within(outer.block, bound.block())
                    && self.is_known_in(path.block, series);
            let is_ours = path.within == outer.block && description.is_within(path.block, block);
            (is_ours && is_known && !(how.less && how.greater)).then_some(())?;
            let strictness =
                if how.equal { 0 } else { Number::from(how.greater) - Number::from(how.less) };
            let left =
                self.context().at(outer).value(bound).ok()?.clamp(-1 << 100, 1 << 100) + strictness;
            let extremes = description.extremes(term).unwrap_or((0, 1 << 64));
            Some(Allowance { term, block: path.block, extremes, how, left })
        };
        let rules = description
            .rules
            .iter()
            .filter(|rule| rule.last_field >= description.blocks[block].fields.start);
        rules.flat_map(|rule| rule.expr.readings()).filter_map(allowance).collect()
    }

    /// The terms that end at this field, each with the values that it may have in this round.
    pub(super) fn shares(
        &self,
        field: usize,
    ) -> impl Iterator<Item = (&'a Expr, RangeInclusive<Number>)> {
        let block = self.description.fields[field].block;
        let ours = self
            .allowances
            .iter()
            .filter(move |it| it.block == block && it.term.fields().max() == Some(field));
        ours.map(|&Allowance { term, extremes: (least, greatest), how, left, .. }| {
            // A round that nothing in its share will do for takes from those to come, which may then go.
            if self.open.last().is_some_and(|it| it.draw >= BORROWS_FROM) && !how.greater {
                return (term, Number::MIN..=left);
            }
            let later = self.open.iter().fold(0, |later: Number, it| {
                (later * it.count as Number + it.later() as Number).min(1 << 32)
            });
            let fewest = if how.less { Number::MIN } else { left - later * greatest };
            let most = match self.style.is_greedy {
                _ if how.greater => Number::MAX,
                true => left - later * least,
                false => {
                    (left - later * least).min(left.div_euclid(later + 1).max(least).max(fewest))
                }
            };
            (term, fewest..=most)
        })
    }

    /// Books the terms of a round that is filled, and says whether the sums could still hold.
    pub(super) fn spend(&mut self, round: Round) -> bool {
        let (context, mut can_hold) =
            (self.description.context(&self.case, &self.repair.memo).at(round), true);
        for it in self.allowances.iter_mut().filter(|it| it.block == round.block) {
            let was_open = it.left >= 0;
            it.left -= context.value(it.term).unwrap_or(0).clamp(-1 << 96, 1 << 96);
            // Only a size is beyond a later repair.
            let is_size = it.term.fields().all(|field| self.description.fields[field].is_size())
                || matches!(it.term.node, Node::OfItems(Fold::Len, _));
            can_hold &=
                it.how.greater || it.extremes.0 < 0 || it.left >= 0 || !(is_size && was_open);
        }
        can_hold
    }
}
