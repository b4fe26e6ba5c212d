//! Finds the edges that a sentence about "the graph" means.

use super::bounds::{Bounded, Bounds};
use crate::describe::statement::math::{Op, Term};

impl Bounds<'_> {
    pub(super) fn graph_claims(&self, op: Op, is_directed: bool) -> Option<Vec<Term>> {
        let mut graphs =
            (1..self.format.variables.len()).filter_map(|second| self.graph([second - 1, second]));
        let is_tree = |(edges, [first, last]): &(usize, [Term; 2])| {
            let count = self.format.sequences[*edges].length();
            last.excess(&count) == first.constant()
        };
        let (tail, graph) = graphs.find(|it| op != Op::Tree || is_tree(&it.1))?;
        let (edges, vertices) = graph;
        let ends = [tail, tail + 1].map(|it| self.format.term(it));
        let over = |op, terms: &[Term]| Term::Over(op, vec![edges], terms.into());
        Some(match op {
            Op::Loopless => vec![Op::Unequal.of(ends)],
            Op::Simple if is_directed => vec![over(Op::Distinct, &ends), Op::Unequal.of(ends)],
            Op::Connected if is_directed => return None,
            Op::Acyclic if !is_directed => return None,
            Op::Simple | Op::Acyclic => vec![over(op, &ends)],
            _ => vec![over(op, &[&[Op::Range.of(vertices)], &ends[..]].concat())],
        })
    }

    /// The first of two variables, their sequence and the vertices, if they can be the ends of edges.
    fn graph(&self, ends: [usize; 2]) -> Option<(usize, (usize, [Term; 2]))> {
        let [tail, head] = ends.map(|it| &self.format.variables[it]);
        let (&[edges], &[other]) = (&tail.sequences[..], &head.sequences[..]) else { return None };
        (self.format.are_alike(edges, other) && tail.branch.or(head.branch).is_none())
            .then_some(())?;
        let bounds =
            |side| ends.map(|variable| self.bound(Bounded { variable, is_length: false }, side));
        let ([Some(a), Some(b)], [Some(c), Some(d)]) = (bounds(0), bounds(1)) else { return None };
        let first = self.extremes(&a).0.min(self.extremes(&b).0);
        let last = [d, c].into_iter().filter(|it| it.open_indices().is_empty());
        let last = last
            .map(Some)
            .reduce(|a, b| if a.as_ref()?.excess(b.as_ref()?)? >= 0 { a } else { b })??;
        let is_counted = last.constant().is_none_or(|it| it < 100);
        (is_counted && (0..=1).contains(&first))
            .then_some((ends[0], (edges, [Term::Number(first), last])))
    }
}
