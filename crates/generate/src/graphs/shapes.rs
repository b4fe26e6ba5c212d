//! The shapes of graphs.

use gridcheck_description::Description;
use rand::prelude::*;

use crate::Dice;
use crate::strategy::Attempt;

/// Two of the vertices `0..n`.
pub type Link = [usize; 2];

pub struct GraphShape {
    pub name: &'static str,
    /// Its share among trees, and among other graphs.
    weights: [u32; 2],
    /// The links that it would like among so many vertices, if it may have so many edges.
    pub links: fn(usize, usize, &mut Dice) -> Vec<Link>,
}

const fn shape(
    name: &'static str,
    weights: [u32; 2],
    links: fn(usize, usize, &mut Dice) -> Vec<Link>,
) -> GraphShape {
    GraphShape { name, weights, links }
}

pub const PATH: &GraphShape = &ALL[1];

pub const ALL: &[GraphShape] = &[
    // With shuffled labels this makes every tree as likely as the next (Aldous, 1990).
    shape("uniform", [30, 22], |vertices, edges, dice| match edges + 1 >= vertices {
        true => tree(vertices, |child| dice.random_range(0..vertices).min(child - 1)),
        false => Vec::new(),
    }),
    // Further edges skip as few vertices as they can, so that the far end stays far.
    shape("path", [20, 10], |vertices, edges, _| {
        let links = (1..vertices).flat_map(|step| (step..vertices).map(move |it| [it - step, it]));
        links.take(edges).collect()
    }),
    shape("star", [12, 6], |vertices, _, _| tree(vertices, |_| 0)),
    shape("caterpillar", [14, 3], |vertices, _, dice| {
        let spine = vertices.div_ceil(dice.random_range(2..=4));
        tree(vertices, |child| if child < spine { child - 1 } else { dice.random_range(0..spine) })
    }),
    shape("broom", [10, 3], |vertices, _, _| tree(vertices, |child| (child - 1).min(vertices / 2))),
    shape("binary", [14, 3], |vertices, _, _| tree(vertices, |child| (child - 1) / 2)),
    shape("cycle", [0, 11], |vertices, edges, dice| {
        let longest = vertices.min(edges).max(1);
        let length =
            if dice.random() { longest } else { dice.random_range(longest.min(3)..=longest) };
        let mut links = tree(vertices, |child| child - 1);
        links.insert(length - 1, [0, length - 1]);
        links
    }),
    shape("complete", [0, 8], |vertices, edges, _| pairs(vertices).take(edges).collect()),
    shape("bipartite", [0, 9], bipartite),
    shape("lattice", [0, 8], |vertices, edges, _| {
        let width = vertices.min(edges / 2 + 2).isqrt().max(2);
        let links = |cell: usize| {
            let left = (!cell.is_multiple_of(width)).then(|| cell - 1);
            left.into_iter().chain(cell.checked_sub(width)).map(move |earlier| [earlier, cell])
        };
        (0..vertices).flat_map(links).collect()
    }),
    shape("components", [0, 9], components),
    shape("layers", [0, 8], layers),
];

impl GraphShape {
    /// Its share of a description's graphs, if that has any which it suits.
    pub fn weight_in(&self, description: &Description) -> Option<u32> {
        let weight = self.weights[usize::from(!description.has_only_trees())];
        Some(weight).filter(|&it| it > 0 && !description.graphs.is_empty())
    }
}

pub(crate) fn choose(attempt: &Attempt, dice: &mut Dice) -> &'static GraphShape {
    let kind = usize::from(!attempt.description.has_only_trees());
    attempt.choose(ALL, |shape| (shape.name, shape.weights[kind]), dice)
}

/// Every vertex but the first hangs on an earlier one.
fn tree(vertices: usize, mut parent: impl FnMut(usize) -> usize) -> Vec<Link> {
    (1..vertices).map(|child| [parent(child), child]).collect()
}

/// All pairs, those of the first vertices first.
pub(super) fn pairs(vertices: usize) -> impl Iterator<Item = Link> {
    (1..vertices).flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
}

/// The even vertices are one side.
fn bipartite(vertices: usize, edges: usize, dice: &mut Dice) -> Vec<Link> {
    let mut opposite = |vertex: usize, below: usize| {
        let first = 1 - vertex % 2;
        first + 2 * dice.random_range(0..(below - first).div_ceil(2))
    };
    let mut links = tree(vertices, |child| opposite(child, child));
    links.extend(
        (0..vertices).cycle().take(2 * edges).map(|vertex| [vertex, opposite(vertex, vertices)]),
    );
    links
}

/// Groups of one size, each joined within and not to the others.
fn components(vertices: usize, edges: usize, dice: &mut Dice) -> Vec<Link> {
    let least = 2 + 2 * edges / vertices;
    let size = least.max(*[2, 3, vertices.isqrt(), vertices / 2].choose(dice).expect("not empty"));
    let mut earlier = |vertex: usize| [dice.random_range(vertex - vertex % size..vertex), vertex];
    let later = Vec::from_iter((0..vertices).filter(|vertex| !vertex.is_multiple_of(size)));
    later.iter().cycle().take(later.len() + 3 * edges).map(|&vertex| earlier(vertex)).collect()
}

/// Each layer is joined whole to the next, so the shortest paths from the first vertex multiply.
fn layers(vertices: usize, edges: usize, dice: &mut Dice) -> Vec<Link> {
    let width = (edges / vertices).max(2);
    let is_narrowed = edges < 2 * vertices || dice.random();
    let (mut links, mut layer) = (Vec::new(), 0..1);
    while layer.end < vertices {
        let length = if is_narrowed && layer.len() > 1 { 1 } else { width };
        let next = layer.end..vertices.min(layer.end + length);
        links.extend(
            next.clone().flat_map(|later| layer.clone().map(move |earlier| [earlier, later])),
        );
        layer = next;
    }
    links
}
