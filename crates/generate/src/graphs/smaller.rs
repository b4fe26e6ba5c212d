//! Removes vertices from a graph, and renumbers everything else in the case to match.

use std::collections::HashSet;
use std::ops::Range;

use gridcheck_description::{
    Case, Components, Description, Graph, GraphRule, Memo, Number, Round, Size, link,
};

use super::deepest_path::deepest_path;
use super::oriented;
use crate::axis::Resizing;
use crate::reshape;

/// Which vertices to remove.
#[derive(Clone, Debug)]
pub enum Removal {
    /// Contracts the edges with these indices: the two ends of each become one vertex.
    Contract(Range<usize>),
    /// Removes these vertices with their edges, which is how a leaf is dropped.
    Drop(Range<usize>),
    /// Removes every vertex that is not on the deepest path from the first vertex. A recursion that
    /// goes too deep needs only that path. The other vertices may be scattered along it, so that
    /// no range of vertices or edges could be removed without shortening it.
    KeepDeepestPath,
    /// Finds the deepest path from the first vertex, searches again from its far end, and keeps
    /// only that second path. In a tree, this leaves a diameter, which suits a solution that does
    /// not start at the first vertex.
    KeepDiameter,
}

/// Returns the case with a smaller graph in the given round. The result has the right sizes and
/// bounds, but may break a rule.
pub fn smaller(
    description: &Description,
    old: &Case,
    graph: &Graph,
    round: Round,
    removal: &Removal,
) -> Option<Case> {
    let memo = Memo::default();
    let context = description.context(old, &memo).at(round);
    let size = context.slot_of(graph.size()?);
    let labels = context.range(&graph.vertices).ok()?;
    let least = *labels.start();
    let vertices = usize::try_from(labels.end() - labels.start() + 1).ok()?;
    let edges = graph.edges(context).ok()?.into_iter().map(|edge| link(edge, &labels));
    let edges = edges.collect::<Option<Vec<_>>>()?;

    let mut merged = Components::new(vertices);
    let mut is_kept = vec![true; vertices];
    match removal {
        Removal::Contract(gone) => {
            edges[gone.clone()].iter().for_each(|&[u, v]| _ = merged.join(u, v))
        }
        Removal::Drop(gone) => is_kept[gone.clone()].fill(false),
        Removal::KeepDeepestPath | Removal::KeepDiameter => {
            let mut path = deepest_path(vertices, &edges, 0);
            if let Removal::KeepDiameter = removal {
                path = deepest_path(vertices, &edges, *path.last()?);
            }
            is_kept.fill(false);
            path.into_iter().for_each(|vertex| is_kept[vertex] = true);
        }
    }
    // The leader of a vertex is the one that stands for all the vertices that were merged with it.
    let leaders = Vec::from_iter((0..vertices).map(|vertex| merged.leader(vertex)));
    let kept_vertices = Vec::from_iter(
        (0..vertices).filter(|&vertex| leaders[vertex] == vertex && is_kept[vertex]),
    );
    let mut seen = HashSet::new();
    let kept_edges = Vec::from_iter((0..edges.len()).filter(|&edge| {
        let [u, v] = edges[edge];
        let [new_u, new_v] = edges[edge].map(|end| leaders[end]);
        let is_gone = !is_kept[u] || !is_kept[v] || (new_u == new_v && u != v);
        match graph.is(GraphRule::Simple) {
            true => !is_gone && seen.insert([new_u.min(new_v), new_u.max(new_v)]),
            false => !is_gone && (!graph.has_distinct_pairs || seen.insert([new_u, new_v])),
        }
    }));

    // Lower the numbers that count the edges and the vertices.
    let mut case = old.clone();
    let count =
        if let Size::Stated(count) = &graph.edge_count { Some(count.offset()) } else { None };
    let counter = count.and_then(|(leaf, _)| leaf.field()).map(|field| context.slot_of(field));
    if let Some(counter) = counter {
        let removed_edges = edges.len() - kept_edges.len();
        case.set_number(counter, old.number(counter) - removed_edges as Number);
    }
    let removed_vertices = vertices - kept_vertices.len();
    case.set_number(size, old.number(size) - removed_vertices as Number);
    // Renumber every number and item that refers to a vertex or to an edge.
    let mut index_slots = reshape::index_slots(description, old, size);
    if let Some(counter) = counter
        && counter != size
    {
        index_slots.extend(reshape::index_slots(description, old, counter));
    }
    for slot in index_slots {
        let bounds = description.fields[slot.field].bounds();
        let first = bounds[0].constant().unwrap_or(1);
        let (leaf, offset) = bounds[1].offset();
        let is_end = graph.fields().iter().any(|end| end.field == slot.field);
        // A field refers to edges if its range has one value for each edge, as `1..m` has for `m`
        // edges.
        let refers_to_edges = count.is_some_and(|(count_leaf, count_offset)| {
            (count_leaf.field(), count_offset) == (leaf.field(), offset - first + 1)
                && leaf.field().is_some()
        });
        reshape::relabel(&mut case, slot, |label| match label - least {
            _ if refers_to_edges && !is_end => first + rank(&kept_edges, label - first),
            vertex if labels.contains(&label) => {
                least + rank(&kept_vertices, leaders[vertex as usize] as Number)
            }
            _ => label,
        });
    }
    // Renumbering may have broken a required order of an edge's ends, such as `u < v`.
    for &edge in &kept_edges {
        if let [u, v] = graph.locations(context, edge).ok()?[..] {
            let ends = oriented(graph.order, [u, v].map(|end| case.item(end) as i64));
            [u, v].into_iter().zip(ends).for_each(|(end, label)| case.set_item(end, label.into()));
        }
    }

    // Shorten each list and `repeat` from its `old` to its `new` length. The description does not
    // say whether it has an entry for each edge or for each vertex, so that is guessed from its
    // fields and lengths. If neither fits, its end is cut off.
    let block_of_edges = description.fields[graph.fields()[0].field].block;
    reshape::refit_with(description, &case, &|Resizing { field, old, new, .. }| {
        let belongs_to_edges = graph.fields().iter().any(|end| end.field == field)
            || (block_of_edges != graph.block && description.fields[field].block == block_of_edges);
        let of_edges = (old == edges.len()).then(|| kept_edges.clone());
        // A list with an item per vertex may skip the first few, as a list of parents skips the root.
        let of_vertices = vertices.checked_sub(old).map(|skipped| {
            Vec::from_iter(kept_vertices.iter().filter_map(|vertex| vertex.checked_sub(skipped)))
        });
        let choices = if belongs_to_edges || old != vertices {
            [of_edges, of_vertices]
        } else {
            [of_vertices, of_edges]
        };
        let lines = choices.into_iter().flatten().find(|lines| lines.len() == new);
        lines.map_or_else(
            || (0..new).map(|line| (line < old).then_some(line)).collect(),
            |lines| lines.into_iter().map(Some).collect(),
        )
    })
}

/// How many of the sorted indices in `kept` are below `index`.
fn rank(kept: &[usize], index: Number) -> Number {
    kept.partition_point(|&kept_index| (kept_index as Number) < index) as Number
}
