//! Finds the path along which a recursive search of a graph goes deepest.

use super::shapes::Link;

/// The vertices that are on the call stack when a recursive depth-first search from `start` is at
/// its deepest. The search follows edges both ways and in the order of the input, as most solutions
/// do. In a tree, the result is the path to a vertex farthest from `start`.
pub(super) fn deepest_path(vertices: usize, links: &[Link], start: usize) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); vertices];
    for &[u, v] in links {
        neighbours[u].push(v);
        neighbours[v].push(u);
    }
    let mut parents = vec![None; vertices];
    let mut deepest = start;
    let mut greatest_depth = 1;
    // The stack is explicit, since the path may have more vertices than the call stack has room for.
    let mut stack = vec![(start, neighbours[start].iter())];
    while let Some((vertex, untried)) = stack.last_mut() {
        let Some(&next) = untried.find(|&&next| next != start && parents[next].is_none()) else {
            stack.pop();
            continue;
        };
        parents[next] = Some(*vertex);
        stack.push((next, neighbours[next].iter()));
        if stack.len() > greatest_depth {
            greatest_depth = stack.len();
            deepest = next;
        }
    }
    let mut path = Vec::from_iter(std::iter::successors(Some(deepest), |&vertex| parents[vertex]));
    path.reverse();
    path
}
