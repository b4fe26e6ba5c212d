//! Builds graphs of any size that satisfy their rules: first the edges of a shape, such as a path
//! or a star, and then as many more as are needed.
//!
//! A *link* joins two vertex indices in `0..n`, and an *edge* joins two labels as the input writes
//! them.

mod deepest_path;
pub(super) mod routes;
mod shapes;
mod smaller;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use gridcheck_description::{Components, Edge, Ends, Graph, GraphRule, Number};
use rand::prelude::*;
use shapes::Link;
pub(super) use shapes::{ALL as SHAPES, GraphShape, PATH, choose};
pub(super) use smaller::{Removal, smaller};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Rng;

/// Accepts links one at a time, and refuses any that would keep the graph from satisfying its
/// rules.
pub(super) struct LinkFilter {
    /// The accepted links, which are tracked only if none may appear twice.
    taken: Option<HashSet<Link>>,
    allows_loops: bool,
    /// The connected components, which are tracked only if the graph must be connected.
    components: Option<Components>,
    /// How many more links may lie within one component, if the graph must be connected.
    spare: usize,
}

impl LinkFilter {
    pub fn new(graph: &Graph, vertices: usize, edges: usize, is_simple: bool) -> Self {
        Self {
            taken: (is_simple && !graph.is(GraphRule::Tree)).then(HashSet::new),
            allows_loops: !is_simple && !graph.is(GraphRule::Acyclic),
            components: graph.is(GraphRule::Connected).then(|| Components::new(vertices)),
            spare: (edges + 1).saturating_sub(vertices),
        }
    }

    /// Offers a link, and returns whether it was accepted.
    pub fn add(&mut self, [one, other]: Link) -> bool {
        let key = [one.min(other), one.max(other)];
        if (one == other && !self.allows_loops)
            || self.taken.as_ref().is_some_and(|taken| taken.contains(&key))
        {
            return false;
        }
        if self.components.as_mut().is_some_and(|components| !components.join(one, other)) {
            let Some(spare) = self.spare.checked_sub(1) else { return false };
            self.spare = spare;
        }
        self.taken.as_mut().is_none_or(|taken| taken.insert(key))
    }
}

/// Draws `edges` edges among the `labels`. With `keeps_shape_order`, neither labels nor edges are
/// shuffled. `child` is the endpoint, 0 or 1, that must differ in all edges, as it does in a rooted
/// tree.
pub(super) fn draw(
    graph: &Graph,
    shape: &GraphShape,
    (labels, edges): (RangeInclusive<Number>, usize),
    keeps_shape_order: bool,
    child: Option<usize>,
    rng: &mut Rng,
) -> Vec<Edge> {
    let least = *labels.start();
    let width = (labels.end() - labels.start() + 1).clamp(1, 1 << 62) as usize;
    // The edges cannot touch many more vertices than this, however many labels there are.
    let vertices = width.min(2 * edges + 2);
    let mut links =
        if vertices < 2 { vec![[0, 0]; edges] } else { links(graph, shape, vertices, edges, rng) };
    let is_parent_list = matches!(graph.ends, Ends::Parents(_));
    let mut is_in_order =
        |percent| keeps_shape_order || is_parent_list || rng.random_ratio(percent, 100);
    let [keeps_labels, keeps_order, keeps_direction] = [25, 30, 35].map(&mut is_in_order);
    let mut label_offsets = Vec::from_iter(0..vertices);
    if !keeps_labels {
        label_offsets = shuffled(vertices, width, rng);
    }
    match (is_parent_list, keeps_order) {
        (true, _) => links.sort_unstable_by_key(|link| link[1]),
        (_, false) => links.shuffle(rng),
        (_, true) => {}
    }
    let may_reverse = !keeps_direction && !graph.is(GraphRule::Acyclic);
    let seed = rng.random();
    let edge = |link: Link| {
        let [u, v] = link.map(|vertex| (least + label_offsets[vertex] as Number) as i64);
        // The coin depends only on the two vertices. So the links `a → b` and `b → a` are reversed
        // together, and stay opposite.
        let coin_flip =
            || xxh3_64_with_seed(&(link[0] + link[1]).to_le_bytes(), seed).is_multiple_of(2);
        let is_reversed = child.map_or_else(|| may_reverse && coin_flip(), |end| end == 0);
        oriented(graph.order, if is_reversed { [v, u] } else { [u, v] })
    };
    links.into_iter().map(edge).collect()
}

/// The edge with its endpoints in the order that the graph requires, if it requires one.
pub(super) fn oriented(order: Option<Ordering>, [u, v]: Edge) -> Edge {
    if order == Some(v.cmp(&u)) { [v, u] } else { [u, v] }
}

/// Draws the label of each vertex, as a distinct offset in `0..width`. Programs often start at the
/// least label and look for the greatest. So half of the time, the shape's first and last vertex,
/// such as the ends of a path, keep those labels.
fn shuffled(vertices: usize, width: usize, rng: &mut Rng) -> Vec<usize> {
    if vertices < 3 || rng.random() {
        return rand::seq::index::sample(rng, width, vertices).into_vec();
    }
    let inner =
        rand::seq::index::sample(rng, width - 2, vertices - 2).into_iter().map(|offset| offset + 1);
    [0].into_iter().chain(inner).chain([width - 1]).collect()
}

/// Draws `edges` links, from the shape if possible and otherwise at random. The first link between
/// two vertices goes from the lower to the higher, so those links make no directed cycle.
fn links(
    graph: &Graph,
    shape: &GraphShape,
    vertices: usize,
    edges: usize,
    rng: &mut Rng,
) -> Vec<Link> {
    let is_simple =
        graph.is(GraphRule::Simple) || graph.has_distinct_pairs || rng.random_ratio(4, 5);
    let mut kept = LinkFilter::new(graph, vertices, edges, is_simple);
    let mut links = Vec::with_capacity(edges);
    let mut offer = |[one, other]: Link| {
        if links.len() < edges && kept.add([one, other]) {
            links.push([one.min(other), one.max(other)]);
        }
        links.len() == edges
    };
    let mut is_full = (shape.links)(vertices, edges, rng).into_iter().any(&mut offer) || edges == 0;
    let mut any_link = || [(); 2].map(|()| rng.random_range(0..vertices));
    is_full = is_full || (0..2 * edges).any(|_| offer(any_link()));
    // Random links are slow to join the last components and to find the last free pairs, so do both
    // directly.
    is_full = is_full || (1..vertices).any(|later| offer([any_link()[0] % later, later]));
    if !is_full && vertices * (vertices - 1) / 2 <= 8 * edges {
        shapes::pairs(vertices).any(&mut offer);
    }
    // Any links that are still missing must repeat a pair, which only a graph that is not simple
    // allows.
    let back = |&[one, other]: &Link| {
        if graph.is(GraphRule::Acyclic) { [one, other] } else { [other, one] }
    };
    let repeated = Vec::from_iter(links.iter().map(back).cycle().take(edges - links.len()));
    links.extend(repeated);
    links.resize(edges, [0, 1]);
    links
}
