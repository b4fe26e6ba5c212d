//! Finds the edges that a sentence about "the graph" means.

use super::bounds::{Bounded, Bounds, Side};
use crate::statement::math::{Op, Term};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    OneWay,
    BothWays,
}

/// Two variables that could be the ends of edges.
struct Edges {
    ends: [usize; 2],
    sequence: usize,
    /// The first and the last.
    vertices: [Term; 2],
}

impl Bounds<'_> {
    pub(super) fn graph_claims(&self, op: Op, direction: Option<Direction>) -> Option<Vec<Term>> {
        let mut all = Vec::from_iter(
            (1..self.format.variables.len()).filter_map(|second| self.edges([second - 1, second])),
        );
        all.dedup_by_key(|it| it.sequence);
        let count = |edges: &Edges| self.format.sequences[edges.sequence].length();
        if op == Op::Tree {
            all.retain(|it| it.vertices[1].excess(&count(it)) == it.vertices[0].constant());
            if all.is_empty() && self.has_parents() {
                return Some(Vec::new());
            }
        }
        // Where several pairs could be edges, custom tells: those are `u v`, and there are `Q` queries.
        let is_named = |variable: usize, name: &str| {
            self.format.variables[variable].name.eq_ignore_ascii_case(name)
        };
        if all.len() > 1 {
            all.retain(|it| !count(it).variable().is_some_and(|count| is_named(count, "q")));
        }
        if all.len() > 1 {
            all.retain(|it| is_named(it.ends[0], "u"));
        }
        let [Edges { ends, sequence, vertices }] = <[_; 1]>::try_from(all).ok()?;
        let ends = ends.map(|it| self.format.term(it));
        let over = |op, terms: &[Term]| Term::Over(op, vec![sequence], terms.into());
        Some(match (op, direction) {
            (Op::Loopless, _) => vec![Op::Unequal.of(ends)],
            (Op::Simple, Some(Direction::OneWay)) => {
                vec![over(Op::Distinct, &ends), Op::Unequal.of(ends)]
            }
            (Op::Simple, Some(Direction::BothWays)) | (Op::Acyclic, Some(Direction::OneWay)) => {
                vec![over(op, &ends)]
            }
            (Op::Tree, _) | (Op::Connected, Some(Direction::BothWays)) => {
                vec![over(op, &[&[Op::Range.of(vertices)], &ends[..]].concat())]
            }
            _ => return None,
        })
    }

    fn number_bound(&self, variable: usize, side: Side) -> Option<Term> {
        self.bound(Bounded { variable, is_length: false }, side)
    }

    /// A list whose items are below their indices is a tree by its bounds.
    fn has_parents(&self) -> bool {
        self.format.variables.iter().enumerate().any(|(variable, own)| {
            let bound = self.number_bound(variable, Side::Above);
            bound
                .zip(own.sequences.last())
                .is_some_and(|(bound, &sequence)| bound.excess(&Term::Index(sequence)).is_some())
        })
    }

    fn edges(&self, ends: [usize; 2]) -> Option<Edges> {
        let [tail, head] = ends.map(|it| &self.format.variables[it]);
        let (&[sequence], &[other]) = (&tail.sequences[..], &head.sequences[..]) else {
            return None;
        };
        (self.format.are_alike(sequence, other) && tail.branch.or(head.branch).is_none())
            .then_some(())?;
        let [least, greatest] =
            [Side::Below, Side::Above].map(|side| ends.map(|it| self.number_bound(it, side)));
        let first = least.iter().map(|it| Some(self.extremes(it.as_ref()?).0)).min()??;
        let last = match greatest {
            [Some(a), Some(b)] if b.open_indices().is_empty() && b.excess(&a)? >= 0 => b,
            [a, b] => b.and(a)?,
        };
        let is_counted = last.constant().is_none_or(|it| it < 100);
        (is_counted && (0..=1).contains(&first)).then_some(Edges {
            ends,
            sequence,
            vertices: [Term::Number(first), last],
        })
    }
}
