//! Tests that shrinking keeps the structure that a description requires, and reaches the least size.

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use gridcheck_description::Components;
use gridcheck_engine::{
    Deadline, Fault, Kind, Response, ShrinkOptions, TrialOptions, WallClock, shrink_failure,
};
use gridcheck_generate::order::Complexity;
use gridcheck_generate::simplify::{Sweep, edits};
use gridcheck_generate::{Generator, SizeClass};

use crate::common::*;

/// The description of a tree. In this file's descriptions, ` / ` stands for a line break.
const TREE: &str = "N: 2..5000 / repeat N-1 { u: 1..N  v: 1..N } / require tree(1..N, u, v)";

/// The numbers on each line of a text.
fn rows(text: &str) -> Vec<Vec<usize>> {
    text.lines().map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
}

/// The degree of each vertex of a graph, whose first row has the number of vertices and whose other rows are edges.
fn degrees(rows: &[Vec<usize>]) -> Vec<usize> {
    let mut degrees = vec![0; rows[0][0] + 1];
    rows[1..].iter().flatten().for_each(|&end| degrees[end] += 1);
    degrees
}

/// Does what [`shrunk_text`] does, for inputs that are rows of numbers.
fn shrunk(
    description: &str,
    is_wrong: impl Fn(&[Vec<usize>]) -> bool + Send + Sync,
) -> Vec<Vec<usize>> {
    rows(&shrunk_text(description, |text| is_wrong(&rows(text))))
}

/// The text that a failure of over 1,000 items shrinks to, if the subject is wrong wherever `is_wrong` holds.
fn shrunk_text(description: &str, is_wrong: impl Fn(&str) -> bool + Send + Sync) -> String {
    let puzzle = described(&description.replace(" / ", "\n"));
    let reference = script(|_, _| says(false));
    let subject = script(|input, _| says(is_wrong(input.text())));
    let setup = programs(&puzzle, Some(&subject), &reference);
    let generator = Generator::new(puzzle.statement_space(), 1);
    let draw_large = |index| {
        let rng = &mut generator.rng(index);
        let (case, _) =
            generator.draw_of_size(puzzle.statement_space(), SizeClass::Large, rng).unwrap();
        vec![case]
    };
    let (mut failure, input) = (0..)
        .map(draw_large)
        .filter(|input| input[0].cells() > 1000)
        .find_map(|input| {
            let failure = setup.trial(&input, TrialOptions::default()).unwrap().into_failure()?;
            Some((failure, input))
        })
        .unwrap();
    let deadline = Deadline::after(&WallClock, Duration::from_secs(60));
    shrink_failure(&setup, &mut failure, input, ShrinkOptions::until(deadline)).unwrap();
    failure.input.text
}

#[test]
fn a_vertex_of_degree_three_shrinks_to_four_vertices() {
    assert_eq!(shrunk(TREE, |rows| degrees(rows).iter().any(|&degree| degree >= 3))[0], [4]);
    let has_triplets = |rows: &[Vec<usize>]| {
        rows[1].iter().any(|one| rows[1].iter().filter(|other| *other == one).nth(2).is_some())
    };
    assert_eq!(
        shrunk("N: 2..5000 / P: list(i in 2..N, 1..i-1)", has_triplets),
        [vec![4], vec![1, 1, 1]]
    );
}

/// The text of a path of `length` vertices, in which each vertex also has a leaf. The leaves' labels and edges
/// alternate with those of the path.
fn caterpillar(length: usize) -> String {
    let edges = (1..2 * length).map(|vertex| {
        let parent = if vertex % 2 == 1 { vertex } else { vertex - 1 };
        format!("{parent} {}\n", vertex + 1)
    });
    format!("{}\n{}", 2 * length, String::from_iter(edges))
}

/// The number of vertices on the longest path from vertex 1, in a tree whose edges lead away from that vertex in order.
fn depth(rows: &[Vec<usize>]) -> usize {
    let mut depths = vec![1; rows[0][0] + 1];
    rows[1..].iter().for_each(|edge| depths[edge[1]] = depths[edge[0]] + 1);
    depths.into_iter().max().unwrap()
}

#[test]
fn a_stack_overflow_shrinks_to_the_shortest_path_that_crashes_a_fresh_process() {
    const FRESH_STACK: usize = 20;
    const WARM_STACK: usize = 17;
    let puzzle =
        described("N: 2..5000\nrepeat N-1 { u: 1..N-1  v: u+1..N }\nrequire tree(1..N, u, v)");
    let reference = script(|_, _| says(0));
    let runs_with_leaves = AtomicUsize::new(0);
    let subject = script(|input, request| {
        let rows = rows(input.text());
        let depth = depth(&rows);
        runs_with_leaves.fetch_add(usize::from(rows[0][0] > 100 && depth < rows[0][0]), Relaxed);
        match depth > if request.fresh { FRESH_STACK } else { WARM_STACK } {
            true => Response::Fault(Fault::new(Kind::Crash, "stack overflow")),
            false => says(0),
        }
    });
    let setup = programs(&puzzle, Some(&subject), &reference);
    let input = puzzle.read(&caterpillar(2000)).unwrap();
    let mut failure = setup.trial(&input, TrialOptions::default()).unwrap().into_failure().unwrap();
    let deadline = Deadline::after(&WallClock, Duration::from_secs(60));
    shrink_failure(&setup, &mut failure, input, ShrinkOptions::until(deadline)).unwrap();
    assert_eq!(rows(&failure.input.text)[0], [FRESH_STACK + 1]);
    // The leaves go in the first edit, so only the original input is run with them.
    assert!(runs_with_leaves.load(Relaxed) <= 3);
}

#[test]
fn the_queries_about_a_large_tree_are_cut_before_any_edit_of_the_tree() {
    let queries = "Q: 1..5000 / repeat Q { x: 1..N  y: 1..N / require x != y }";
    let puzzle = described(&format!("{TREE} / {queries}").replace(" / ", "\n"));
    let tree = caterpillar(100);
    let input = puzzle.read(&format!("{tree}300\n{}", "1 2\n".repeat(300))).unwrap();
    let complexity = Complexity::of(&puzzle.description, &input[0]);
    // The largest cuts give each of the two axes a few edits.
    let mut first_candidates = edits(&puzzle.description, &input[0], Sweep::Quick)
        .take(8)
        .filter_map(|edit| edit.apply(&puzzle.description, &input[0], &complexity));
    assert!(first_candidates.any(|case| puzzle.write(&[case]) == format!("{tree}1\n1 2\n")));
}

#[test]
fn an_odd_cycle_shrinks_to_a_triangle() {
    let has_odd_cycle = |rows: &[Vec<usize>]| {
        // Each vertex has one copy for each of two colours, and an edge joins copies of opposite colours. There is an
        // odd cycle exactly if both copies of some vertex are connected.
        let mut sides = Components::new(2 * rows[0][0] + 2);
        for edge in &rows[1..] {
            sides.join(2 * edge[0], 2 * edge[1] + 1);
            sides.join(2 * edge[0] + 1, 2 * edge[1]);
        }
        (1..=rows[0][0]).any(|vertex| sides.leader(2 * vertex) == sides.leader(2 * vertex + 1))
    };
    for rules in ["simple(u, v)", "simple(u, v) and connected(1..N, u, v)"] {
        let graph = format!(
            "N: 2..5000  M: 1..5000 / repeat M {{ u: 1..N-1  v: u+1..N }} / require {rules}"
        );
        assert_eq!(shrunk(&graph, has_odd_cycle)[0], [3, 3]);
    }
}

#[test]
fn a_stale_cache_shrinks_to_a_query_an_update_and_the_same_query() {
    let queries = "N: 1..5000  Q: 1..5000 / A: list(N, 1..10^9) / repeat Q { either { \"1\"  p: 1..N  x: 1..10^9 } or { \"2\"  l: 1..N  r: l..N } }";
    // The bug is a stale cache: it shows if a range is queried, then updated, and then queried again.
    let is_stale = |rows: &[Vec<usize>]| {
        let mut asked = HashSet::new();
        let mut stale = HashSet::new();
        rows[2..].iter().any(|query| match query[..] {
            [1, position, _] => {
                stale.extend(asked.extract_if(|&(left, right)| (left..=right).contains(&position)));
                false
            }
            _ => {
                asked.insert((query[1], query[2]));
                stale.contains(&(query[1], query[2]))
            }
        })
    };
    assert_eq!(
        shrunk(queries, is_stale),
        [vec![1, 3], vec![1], vec![2, 1, 1], vec![1, 1, 1], vec![2, 1, 1]]
    );
}

#[test]
fn a_permutation_shrinks_to_the_pattern_that_fails() {
    let falls_twice = |rows: &[Vec<usize>]| {
        rows[1].windows(3).any(|triple| triple[0] > triple[1] && triple[1] > triple[2])
    };
    assert_eq!(
        shrunk("N: 1..5000 / P: list(N, 1..N) / require distinct(P)", falls_twice)[1],
        [3, 2, 1]
    );
}

#[test]
fn brackets_texts_and_long_numbers_stay_well_formed_as_they_shrink() {
    let brackets = "n: 1..5000 / s: word(n, \"()\") / require balanced(s)";
    assert_eq!(shrunk_text(brackets, |text| text.contains("(((")), "6\n((()))\n");
    assert_eq!(shrunk_text("s: text(1..5000, \"ab\")", |text| text.contains("b a")), "b a\n");
    assert_eq!(shrunk_text("a: 1..10^5000", |text| text.contains("00")), "100\n");
}

#[test]
fn segments_with_unique_ends_and_graphs_with_required_paths_shrink() {
    let segments =
        "n: 1..5000 / repeat n { l: 1..2*n  r: 1..2*n / require l < r } / require unique(l, r)";
    let has_nesting = |rows: &[Vec<usize>]| {
        rows[1..].windows(2).any(|pair| pair[0][0] < pair[1][0] && pair[1][1] < pair[0][1])
    };
    assert_eq!(shrunk(segments, has_nesting), [vec![2], vec![1, 4], vec![2, 3]]);
    for (terminals, least) in [(", 1, n", [2, 1]), (", 1", [2, 1]), ("", [2, 2])] {
        let graph = format!(
            "n: 2..5000  m: 1..5000 / repeat m {{ u: 1..n  v: 1..n }} / require reaches(1..n, u, v{terminals}) and distinct(u, v)"
        );
        assert_eq!(shrunk(&graph, |_| true)[0], least, "{graph}");
    }
}
