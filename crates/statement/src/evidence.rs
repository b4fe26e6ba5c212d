//! Looks in the samples for structure, such as sorted lists or trees, that is unlikely to be chance and that no rule
//! states. The samples are either the statement's small examples or all of a judge's tests.

use std::collections::HashSet;

use gridcheck_description::Components;

use crate::facts::{Bounds, Edges};
use crate::format::SampleKind;
use crate::math::Op;
use crate::text::GLUE;

/// People write samples by hand, and like to write them in order and without repeats. So a structure counts only
/// if random values would have it less often than this.
const UNLIKELY: f64 = 1e-4;

/// If a graph has one edge fewer than it has vertices, any of these words in the statement is taken to mean that it is
/// a tree.
const TREE_WORDS: &[&str] =
    &["tree", "any two", "any other", "every other", "unique path", "each other", "any pair"];

/// A structure that every sample has.
pub(crate) struct Structure {
    /// A claim that states the structure, and some keywords. The claim is made only if the statement contains one of
    /// the keywords.
    pub claim: Option<(String, &'static [&'static str])>,
    /// The open question to ask if no rule ends up stating the structure.
    pub question: String,
}

/// Finds the structures that all samples have and that no rule states yet.
pub(crate) fn unexplained(bounds: &Bounds) -> Vec<Structure> {
    let edges = bounds.possible_edges();
    // People tend to write an example's edges in order, each to a new vertex, so sorted or distinct endpoints mean
    // nothing there. In all of a judge's tests they are by design, as when the edges of a tree lead away from its root.
    let is_edge_endpoint = |variable: &usize| {
        bounds.format.sample_kind == SampleKind::Examples
            && edges.iter().any(|edges| edges.ends.contains(variable))
    };
    let lists = (0..bounds.format.variables.len()).filter(|variable| !is_edge_endpoint(variable));
    let graph_structures = edges.iter().filter_map(|edges| graph_structure(bounds, edges));
    graph_structures.chain(lists.filter_map(|variable| list_structure(bounds, variable))).collect()
}

/// A promise that is common in statements, and that all of a judge's tests may satisfy.
pub(crate) struct LikelyPromise {
    pub claim: String,
    /// What the claim says, for the user.
    pub wording: String,
}

/// The common promises that are worth trying on a judge's tests when some sentence is not understood.
///
/// Tests are many and large, so a property that they all share is very likely what that sentence promises. Without
/// a rule for it, nearly every large input that we generate would be invalid.
pub(crate) fn likely_promises(bounds: &Bounds) -> Vec<LikelyPromise> {
    let edges = bounds.possible_edges();
    let mut promises = Vec::new();
    for (variable, declared) in bounds.format.variables.iter().enumerate() {
        let is_edge_endpoint = edges.iter().any(|edges| edges.ends.contains(&variable));
        let Some(lists) = numbers(bounds, variable).filter(|_| !is_edge_endpoint) else { continue };
        // If the list strictly increases in every test, evidence that it is sorted or that it is distinct gives both rules.
        let is_increasing = are_distinct(&lists) && lists.iter().all(|list| list.is_sorted());
        let has_evidence = [is_sorted_by_design(&lists), is_distinct_by_design(&lists)];
        let [is_sorted, is_distinct] = match is_increasing && has_evidence.contains(&true) {
            true => [true, true],
            false => has_evidence,
        };
        for (holds, op, word) in
            [(is_sorted, Op::Sorted, "sorted"), (is_distinct, Op::Distinct, "distinct")]
        {
            if holds && !bounds.facts.says_of_list(variable, op) {
                promises.push(LikelyPromise {
                    claim: format!("{GLUE}{}{GLUE} are {word}", declared.formula()),
                    wording: format!("{} is always {word}", declared.name),
                });
            }
        }
    }
    if !edges.is_empty() && !bounds.facts.says_of_graph(&[Op::Tree, Op::Connected, Op::Reaches]) {
        promises.push(LikelyPromise {
            claim: "connected()".into(),
            wording: "the graph is always connected".into(),
        });
    }
    promises
}

/// The values of a list variable, with one `Vec` for each time that the list occurs in the samples. Returns `None`
/// unless it is a list of whole numbers that does not belong to one kind of query.
fn numbers(bounds: &Bounds, variable: usize) -> Option<Vec<Vec<i64>>> {
    let declared = &bounds.format.variables[variable];
    if bounds.is_word(variable)
        || declared.sequences.is_empty()
        || declared.branch.is_some()
        || declared.seen.is_empty()
    {
        return None;
    }
    declared.seen.iter().map(|list| list.iter().map(|word| word.parse().ok()).collect()).collect()
}

/// The probability that `draws` uniform draws from `values` possible values are all different.
fn chance_of_distinct(draws: usize, values: f64) -> f64 {
    (0..draws).map(|earlier| (1.0 - earlier as f64 / values).max(0.0)).product()
}

/// Whether it is unlikely that all `lists` have some property by accident. `chance` gives the probability for one
/// list, and equal lists count once.
fn is_unlikely(lists: &[Vec<i64>], chance: impl Fn(&[i64]) -> f64) -> bool {
    let different = HashSet::<&Vec<i64>>::from_iter(lists);
    different.into_iter().map(|list| chance(list)).product::<f64>() < UNLIKELY
}

/// The number of integers from a list's least item to its greatest, inclusive.
fn range_size(list: &[i64]) -> f64 {
    let extremes = list.iter().max().zip(list.iter().min());
    extremes.map_or(1.0, |(&most, &least)| most as f64 - least as f64 + 1.0)
}

fn are_distinct(lists: &[Vec<i64>]) -> bool {
    lists.iter().all(|list| HashSet::<&i64>::from_iter(list).len() == list.len())
}

/// Whether no list has a repeated value, and chance is unlikely to be the reason.
fn is_distinct_by_design(lists: &[Vec<i64>]) -> bool {
    are_distinct(lists)
        && is_unlikely(lists, |list| chance_of_distinct(list.len(), range_size(list)))
}

/// Whether every list is sorted, and chance is unlikely to be the reason.
fn is_sorted_by_design(lists: &[Vec<i64>]) -> bool {
    // k different values in random order are sorted with a chance of 1/k!. People type runs with equal steps, such as
    // 10 20 30, for any list, so such a run counts as a single step.
    let chance_of_sorted = |list: &[i64]| {
        let mut steps = Vec::from_iter(list.windows(2).map(|pair| pair[1].saturating_sub(pair[0])));
        steps.retain(|&step| step != 0);
        steps.dedup();
        (1..=steps.len() + 1).map(|rank| 1.0 / rank as f64).product()
    };
    lists.iter().all(|list| list.is_sorted()) && is_unlikely(lists, chance_of_sorted)
}

/// Checks whether a list is a permutation, distinct or sorted in all samples without a rule that says so.
fn list_structure(bounds: &Bounds, variable: usize) -> Option<Structure> {
    let lists = numbers(bounds, variable)?;
    let declared = &bounds.format.variables[variable];
    let question = |what: &str| {
        format!("whether {} is always {what}, as it is in every sample", declared.name)
    };
    // A rule that names an endpoint of edges is about the graph, so it does not explain why the endpoints are sorted or
    // distinct.
    let is_edge_endpoint =
        bounds.possible_edges().iter().any(|edges| edges.ends.contains(&variable));
    let has_rule =
        |ignored: &[Op]| bounds.facts.has_rule_on(variable, ignored) && !is_edge_endpoint;
    if is_distinct_by_design(&lists) && !has_rule(&[Op::Sorted]) {
        let is_permutation =
            lists.iter().all(|list| range_size(list) == list.len() as f64 && list.contains(&1));
        let claim = format!("{GLUE}{}{GLUE} is a permutation", declared.formula());
        return Some(match is_permutation {
            true => Structure {
                claim: Some((claim, &["permutation"])),
                question: question("a permutation"),
            },
            false => Structure { claim: None, question: question("distinct") },
        });
    }
    (is_sorted_by_design(&lists) && !has_rule(&[Op::Distinct]))
        .then(|| Structure { claim: None, question: question("sorted") })
}

/// Checks whether the edges form a tree or a simple graph in all samples without a rule that says so.
fn graph_structure(bounds: &Bounds, edges: &Edges) -> Option<Structure> {
    let [starts, ends] = edges.ends.map(|end| numbers(bounds, end));
    let graphs = Vec::from_iter(
        starts?
            .into_iter()
            .zip(ends?)
            .map(|(starts, ends)| Vec::from_iter(starts.into_iter().zip(ends))),
    );
    let names = edges.ends.map(|end| &*bounds.format.variables[end].name).join(" ");
    let question = |what: &str| {
        format!("whether the edges {names} always form {what}, as they do in every sample")
    };
    if bounds.facts.says_of_graph(&[Op::Tree]) {
        return None;
    }
    // A format with one edge fewer than there are vertices is no accident, so no probability is needed.
    if bounds.has_size_of_tree(edges) {
        let first = edges.vertices[0].constant()? as i64;
        let is_stated = bounds.facts.says_of_graph(&[Op::Connected, Op::Reaches]);
        return (!is_stated && graphs.iter().all(|graph| is_tree(graph, first))).then(|| {
            Structure { claim: Some(("tree()".into(), TREE_WORDS)), question: question("a tree") }
        });
    }
    let pairs = |graph: &[(i64, i64)]| {
        HashSet::<_>::from_iter(graph.iter().map(|&(one, other)| (one.min(other), one.max(other))))
    };
    let is_simple = |graph: &Vec<_>| {
        pairs(graph).len() == graph.len() && graph.iter().all(|(one, other)| one != other)
    };
    // This is the chance that random edges without loops are all different, among the n(n-1)/2 pairs of vertices.
    let chance = |graph: &Vec<(i64, i64)>| {
        let vertices =
            graph.iter().map(|&(one, other)| one.max(other)).max().unwrap_or(2).max(2) as f64;
        chance_of_distinct(graph.len(), vertices * (vertices - 1.0) / 2.0)
    };
    let is_stated = bounds.facts.says_of_graph(&[Op::Simple, Op::NoParallelEdges])
        || bounds.facts.has_rule_on(edges.ends[0], &[]);
    (!is_stated
        && graphs.iter().all(is_simple)
        && graphs.iter().map(chance).product::<f64>() < UNLIKELY)
        .then(|| Structure { claim: None, question: question("a simple graph") })
}

/// Whether `n` edges form a tree on the `n + 1` vertices that are numbered from `first`.
fn is_tree(edges: &[(i64, i64)], first: i64) -> bool {
    let mut components = Components::new(edges.len() + 1);
    let vertex = |label: i64| {
        usize::try_from(label.checked_sub(first)?).ok().filter(|&vertex| vertex <= edges.len())
    };
    edges.iter().all(|&(one, other)| {
        vertex(one).zip(vertex(other)).is_some_and(|(one, other)| components.join(one, other))
    })
}
